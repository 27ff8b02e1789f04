"""deltalake's side of peer_test.go: python peer.py STEP TABLE. A step fails by raising."""

import math
import os
import sys
import time
from datetime import date, datetime, timezone
from decimal import Decimal
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import CommitProperties, DeltaTable, QueryBuilder, Transaction, write_deltalake
from deltalake.exceptions import DeltaError


def query(path, sql, version=None):
    return pa.table(QueryBuilder().register("t", DeltaTable(path, version=version)).execute(sql).read_all()).to_pylist()


def ids(path, where="true", version=None):
    return sorted(row["id"] for row in query(path, f"SELECT id FROM t WHERE {where}", version))


def expect(got, want):
    assert got == want, f"got {got}, want {want}"


FIRST = {
    "id": 1, "flag": True, "tiny": 127, "small": -32768, "big": 2**63 - 1, "single": 1.5, "wide": -2.25,
    "price": Decimal("1234567.89"), "exact": Decimal("-1234567890123456789012345678.0123456789"),
    "note": "crème brûlée, and more than thirty-two characters", "bytes": b"hi", "day": date(1969, 12, 31),
    "instant": datetime(2021, 11, 18, 9, 45, 0, 123000, timezone.utc), "wall": datetime(2021, 11, 18, 9, 45, 0, 123456),
    "list": [1, None], "tags": [("k", 0.5)], "place": {"city": "Osaka", "zip": 530}, "region": "a/b c%", "extra": None,
}


def read_written(path):
    """Reads what testdata/written/delta.sql makes, then appends to it."""
    table = DeltaTable(path)
    for rows in (query(path, "SELECT * FROM t"), table.to_pyarrow_table().to_pylist()):
        rows = {row["id"]: row for row in rows}
        expect(rows[1], FIRST)
        expect(rows[2], dict.fromkeys(FIRST) | {"id": 2})
        expect((math.isnan(rows[3]["wide"]), rows[5]["note"], rows[5]["region"], rows[7]["extra"]), (True, "FIVE", "south", 70))
    for version, want in enumerate([[], [1, 2], [1, 2, 3, 4, 5], [1, 2, 3, 5], [1, 2, 3, 5], [1, 2, 3, 5], [1, 2, 3, 5, 6]]):
        expect(ids(path, version=version), want)
    for where in ("note >= 'crème brûlée, and more than thirty-two characters' AND id < 3", "wall = '2021-11-18 09:45:00.123456'", "price > 1234567.88"):
        expect(ids(path, where), [1])
    expect(sum(pq.read_table(uri, partitioning=None).num_rows for uri in data_files(path)), 6)
    changes = pa.table(table.load_cdf(starting_version=3, ending_version=4).read_all()).to_pylist()
    expect(sorted((c["_commit_version"], c["_change_type"], c["note"], c["region"]) for c in changes),
           [(3, "delete", "four", "north"), (4, "update_postimage", "FIVE", "south"), (4, "update_preimage", "five", "north")])
    write_deltalake(path, pa.Table.from_pylist([FIRST | {"id": 8}], pa.schema(table.schema().to_arrow())), mode="append")


def data_files(path):
    return [os.path.join(path, unquote(p)) for p in pa.table(DeltaTable(path).get_add_actions())["path"].to_pylist()]


def read_ids(path, *want):
    expect(ids(path), [int(n) for n in want])


def write_changes(path, feed):
    """Writes a table with every kind of change, and prints its change feed or, without one, its last rows."""
    def rows(*numbers):
        return pa.table({"id": pa.array(numbers, pa.int64()), "note": [f"n{n}" for n in numbers], "p": [f"p {n % 2}" for n in numbers]})

    write_deltalake(path, rows(1, 2, 3, 4), partition_by=["p"], configuration={"delta.enableChangeDataFeed": feed})
    write_deltalake(path, rows(5, 6), mode="append", commit_properties=CommitProperties(app_transactions=[Transaction("loader", 42)]))
    DeltaTable(path).update(updates={"note": "'changed'"}, predicate="id = 3")
    DeltaTable(path).delete("id = 2")
    DeltaTable(path).optimize.compact()
    DeltaTable(path).create_checkpoint()
    DeltaTable(path).merge(rows(5, 7), "s.id = t.id", "s", "t").when_matched_delete().when_not_matched_insert_all().execute()
    DeltaTable(path).delete("p = 'p 0'")
    write_deltalake(path, rows(8, 9), mode="overwrite")
    if feed == "true":
        print_changes(path, 1)


def print_changes(path, first):
    for c in pa.table(DeltaTable(path).load_cdf(starting_version=int(first)).read_all()).to_pylist():
        stamp = c["_commit_timestamp"].replace(tzinfo=timezone.utc)
        print(c["id"], c["note"], c["p"], c["_change_type"], c["_commit_version"], round(stamp.timestamp() * 1000), sep="|")


def read_after_checkpoint(path, *want):
    read_ids(path, *want)
    expect(DeltaTable(path).transaction_version("loader"), 42)


def read_partitions(path):
    expect(query(path, "SELECT * FROM t WHERE id = 1"), [{
        "id": 1, "flag": True, "n": -7, "x": 1.5, "price": Decimal("12.50"), "day": date(2021, 11, 18),
        "instant": datetime(2021, 11, 18, 9, 45, 0, 123000, timezone.utc), "text": "é=?#+:",
    }])
    expect(ids(path, "flag IS NULL AND n IS NULL AND instant IS NULL AND text IS NULL"), [2])


def append_ids(path, count):
    for n in range(int(count)):
        write_deltalake(path, pa.table({"id": [n + 1]}), mode="append")


def follow():
    """Answers each table's path with its rows."""
    for path in sys.stdin:
        try:
            rows = query(path.strip(), "SELECT * FROM t")
            print(*sorted(",".join("NULL" if v is None else str(v) for v in row.values()) for row in rows), flush=True)
        except Exception as error:
            print(repr(error), flush=True)


def maintain(path):
    """Writes under our rules, adds one of its own, and cleans up."""
    write_deltalake(path, pa.table({"id": [4]}), mode="append", schema_mode="merge")
    try:
        write_deltalake(path, pa.table({"id": [-1], "twice": [-2]}), mode="append")
    except DeltaError:
        pass
    DeltaTable(path).alter.add_constraint({"small": "id < 100"})
    DeltaTable(path).optimize.z_order(["id"])
    DeltaTable(path).create_checkpoint()
    DeltaTable(path).vacuum(dry_run=False)
    DeltaTable(path).cleanup_metadata()


def checkpoint(path, version):
    DeltaTable(path, version=int(version)).create_checkpoint()


def time_query(path, sql):
    """Prints the seconds of the best of three cold runs."""
    def once():
        start = time.perf_counter()
        expect(len(query(path, sql)), 1)
        return time.perf_counter() - start

    print(min(once() for _ in range(3)))


globals()[sys.argv[1]](*sys.argv[2:])
sys.stdout.flush()
os._exit(0)  # pyarrow's and deltalake's threads can abort an orderly exit
