"""Has PyIceberg write the table `events` beside this script."""

import datetime
import pathlib
import shutil

import pyarrow as pa
from pyiceberg.transforms import IdentityTransform
from pyiceberg.types import LongType, StringType

from peer import scratch_catalog

WRITTEN_AT = pathlib.Path("/tmp/warehouse/events")


def batch(day, ids, **more):
    at = [datetime.datetime(2024, 3, day, 12, i) for i in ids]
    return pa.table({"id": pa.array(ids, pa.int32()), "at": pa.array(at, pa.timestamp("us")), "at_day": [t.date() for t in at], **more})


catalog = scratch_catalog()
first = batch(1, [1, 2], label=["a", "b"])
table = catalog.create_table("db.events", first.schema, location=WRITTEN_AT.as_uri())
with table.update_spec() as spec:
    spec.add_field("at_day", IdentityTransform(), "at_day")
table.append(first)
table.manage_snapshots().create_tag(table.current_snapshot().snapshot_id, "opening").commit()
table.append(batch(2, [3, 4], label=["c", None]))
with table.update_schema() as schema:
    schema.rename_column("label", "name")
    schema.update_column("id", LongType())
with table.update_schema() as schema:
    schema.add_column("label", StringType())
with table.update_spec() as spec:
    spec.add_field("label", IdentityTransform(), "label")
table.append(batch(3, [5, 6, 7, 9], name=["e", "f", "g", "i"], label=["new", "new", "odd", "odd"]))

here = pathlib.Path(__file__).with_name("events")
shutil.rmtree(here, ignore_errors=True)
shutil.move(WRITTEN_AT, here)
for old in sorted(here.glob("metadata/*.json"))[:-2]:
    old.unlink()
