"""PyIceberg's side of the Iceberg tests: peer.py COMMAND ARGUMENT..., with JSON on standard output."""

import datetime
import decimal
import json
import pathlib
import sys
import tempfile
import time
import uuid

import pyarrow as pa
from pyiceberg.catalog.rest import RestCatalog
from pyiceberg.catalog.sql import SqlCatalog
from pyiceberg.table import StaticTable
from pyiceberg.transforms import IdentityTransform


def text(value):
    """Spells a value as the driver does inside JSON."""
    if isinstance(value, datetime.datetime):
        return value.strftime("%Y-%m-%dT%H:%M:%S.%f").rstrip("0").rstrip(".") + "Z"
    if isinstance(value, datetime.date):
        return value.isoformat() + "T00:00:00Z"
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, (decimal.Decimal, datetime.time, uuid.UUID)):
        return str(value)
    raise TypeError(type(value))


def rows(scan):
    return sorted((list(row.values()) for row in scan.to_arrow().to_pylist()), key=lambda row: row[0])


def scratch_catalog():
    home = tempfile.TemporaryDirectory()
    catalog = SqlCatalog("peer", uri=f"sqlite:///{home.name}/catalog.db")
    catalog.home = home
    catalog.create_namespace("db")
    return catalog


def sample(first):
    return pa.table({"id": pa.array([first, first + 1], pa.int64()), "kind": ["py", None]})


def read(folder, *filters):
    """The ids that each filter finds, then all rows of the newest snapshot, then the ids in the first."""
    table = StaticTable.from_metadata(folder)
    ids = lambda scan: [row[0] for row in rows(scan)]
    return {
        "filtered": [ids(table.scan(row_filter=f)) for f in filters],
        "rows": rows(table.scan()),
        "first": ids(table.scan(snapshot_id=table.snapshots()[0].snapshot_id)),
    }


def follow():
    """Answers each folder on standard input with its table's rows."""
    for folder in sys.stdin:
        found = StaticTable.from_metadata(folder.strip()).scan().to_arrow().to_pylist()
        print(*sorted(",".join("NULL" if v is None else str(v) for v in row.values()) for row in found), flush=True)


def maintain(folder):
    """Deletes the row with id 2 and expires every other snapshot."""
    catalog = scratch_catalog()
    table = catalog.register_table("db.t", StaticTable.from_metadata(folder).metadata_location)
    table.delete("id = 2")
    table.maintenance.expire_snapshots().older_than(datetime.datetime.now(datetime.UTC)).commit()


def create(folder, version):
    """Makes a partitioned table, and names its newest file as a table without a catalog does."""
    catalog = scratch_catalog()
    table = catalog.create_table("db.t", sample(0).schema, location="file://" + folder, properties={"format-version": version})
    with table.update_spec() as spec:
        spec.add_field("kind", IdentityTransform(), "kind")
    table.append(sample(1))
    newest = pathlib.Path(table.metadata_location.removeprefix("file://"))
    number = str(int(newest.name[:5]))
    newest.rename(newest.with_name(f"v{number}.metadata.json"))
    for older in newest.parent.glob("0*.metadata.json"):
        older.unlink()
    newest.with_name("version-hint.text").write_text(number)


def append(folder, first):
    catalog = scratch_catalog()
    table = catalog.register_table("db.t", StaticTable.from_metadata(folder).metadata_location)
    table.append(sample(int(first)))
    return rows(table.scan())


def append_rest(uri, endpoint, name, first):
    table = RestCatalog("peer", uri=uri, **{"s3.endpoint": endpoint, "s3.region": "us-east-1"}).load_table(name)
    table.append(sample(int(first)))
    return rows(table.scan())


def seconds(folder, row_filter):
    """How long it takes to open the table and get one row, twice in one process."""
    times = []
    for _ in range(2):
        start = time.perf_counter()
        found = StaticTable.from_metadata(folder).scan(row_filter=row_filter, limit=1).to_arrow_batch_reader().read_next_batch()
        times.append(time.perf_counter() - start)
        assert found.num_rows == 1
    return times


if __name__ == "__main__":
    json.dump(globals()[sys.argv[1]](*sys.argv[2:]), sys.stdout, default=text, ensure_ascii=False, separators=(",", ":"))
