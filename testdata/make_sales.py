"""Writes the catalog in sales/ with deltalake, PyIceberg and pyarrow.

    python make_sales.py sales_data stores targets    # needs deltalake and pyarrow
    python make_sales.py products                     # needs pyiceberg[sql-sqlite] and pyarrow

The rows are made up.
"""

import json
import shutil
import sys
from datetime import date, datetime, timezone
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet

ROOT = Path(__file__).resolve().parent / "sales"

SALES = pa.schema([
    ("order_id", pa.int64()),
    ("order_date", pa.date32()),
    ("country", pa.string()),
    ("product_id", pa.int32()),
    ("quantity", pa.int32()),
    ("amount", pa.decimal128(10, 2)),
])

PRODUCTS = [
    (1, "kettle", "kitchen", Decimal("39.90")),
    (2, "rice cooker", "kitchen", Decimal("89.00")),
    (3, "desk lamp", "lighting", Decimal("24.50")),
    (4, "floor lamp", "lighting", Decimal("74.00")),
    (5, "standing fan", "climate", Decimal("56.25")),
]


def orders(*rows):
    return pa.Table.from_pylist(
        [
            dict(zip(SALES.names, (order, date(2021, 11, day), country, product, quantity, quantity * PRODUCTS[product - 1][3])))
            for order, day, country, product, quantity in rows
        ],
        SALES,
    )


def delta_sales_data():
    from deltalake import DeltaTable, write_deltalake

    path = ROOT / "apac" / "sales_data"
    write_deltalake(
        path,
        orders((1, 1, "JP", 1, 2), (2, 1, "SG", 3, 1), (3, 1, "AU", 2, 1)),
        partition_by=["country"],
        configuration={"delta.enableChangeDataFeed": "true"},
    )
    write_deltalake(path, orders((4, 4, "JP", 5, 1), (5, 5, "SG", 2, 3), (6, 5, "JP", 4, 1)), mode="append")
    DeltaTable(path).update(updates={"quantity": "2", "amount": "49.00"}, predicate="order_id = 2")
    DeltaTable(path).delete("order_id = 4")
    DeltaTable(path).create_checkpoint()
    write_deltalake(path, orders((7, 16, "AU", 3, 4), (8, 17, "IN", 5, 2), (9, 18, "JP", 2, 1)), mode="append")
    write_deltalake(path, orders((10, 22, "IN", 1, 1), (11, 23, "SG", 4, 2)), mode="append")
    with_channel = orders((12, 29, "AU", 5, 3)).append_column("channel", pa.array(["web"]))
    write_deltalake(path, with_channel, mode="append", schema_mode="merge")

    # deltalake stamps commits with the time of day, so they are dated afterwards.
    for version, (day, hour) in enumerate([(1, 18), (5, 18), (9, 11), (12, 15), (18, 9), (23, 18), (29, 18)]):
        commit = path / "_delta_log" / f"{version:020}.json"
        actions = [json.loads(line) for line in commit.read_text().splitlines()]
        for action in actions:
            if "commitInfo" in action:
                action["commitInfo"]["timestamp"] = int(datetime(2021, 11, day, hour, tzinfo=timezone.utc).timestamp() * 1000)
        commit.write_text("".join(json.dumps(action, separators=(",", ":")) + "\n" for action in actions))


def iceberg_products():
    from pyiceberg.catalog.sql import SqlCatalog

    # Iceberg records absolute paths, so the table is written in a neutral place and then moved.
    staging = Path("/tmp/sales")
    staging.mkdir()
    catalog = SqlCatalog("sales", uri=f"sqlite:///{staging}/catalog.db", warehouse=staging.as_uri())
    catalog.create_namespace("apac")
    schema = pa.schema([("product_id", pa.int32()), ("name", pa.string()), ("category", pa.string()), ("price", pa.decimal128(10, 2))])
    table = catalog.create_table("apac.products", schema, location=(staging / "apac" / "products").as_uri())
    for rows in (PRODUCTS[:3], PRODUCTS[3:]):
        table.append(pa.Table.from_pylist([dict(zip(schema.names, row)) for row in rows], schema))
    shutil.move(staging / "apac" / "products", ROOT / "apac" / "products")
    shutil.rmtree(staging)


def hive_file(table, partition, name):
    folder = ROOT / "apac" / table / partition
    folder.mkdir(parents=True)
    return folder / name


def hive_stores():
    for country, stores in {
        "AU": [(1, "Sydney", date(2016, 3, 1))],
        "IN": [(2, "Mumbai", date(2021, 11, 15))],
        "JP": [(3, "Tokyo", date(2012, 4, 2)), (4, "Osaka", date(2018, 9, 10))],
        "SG": [(5, "Singapore", date(2014, 7, 7))],
    }.items():
        table = pa.table(list(zip(*stores)), names=["store_id", "city", "opened"])
        pyarrow.parquet.write_table(table, hive_file("stores", f"country={country}", "part-0.parquet"))


def hive_targets():
    for year, targets in {
        2020: {"AU": "150.00", "JP": "200.00", "SG": "300.00"},
        2021: {"AU": "300.00", "IN": "100.00", "JP": "250.00", "SG": "450.00"},
    }.items():
        table = pa.table({"country": list(targets), "target": pa.array(map(Decimal, targets.values()), pa.decimal128(10, 2))})
        pyarrow.orc.write_table(table, hive_file("targets", f"year={year}", "part-0.orc"))


TABLES = {"sales_data": delta_sales_data, "products": iceberg_products, "stores": hive_stores, "targets": hive_targets}
for name in sys.argv[1:]:
    shutil.rmtree(ROOT / "apac" / name, ignore_errors=True)
    TABLES[name]()
