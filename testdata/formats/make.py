"""Writes the ORC and Avro files in this folder, with pyarrow, fastavro and Trino.

usage: make.py TRINO_URL TRINO_HIVE_DIR

TRINO_HIVE_DIR is where that Trino's hive catalog keeps its tables, on this machine.
"""
import datetime
import decimal
import glob
import json
import os
import shutil
import sys
import urllib.request
import uuid

import fastavro
import pyarrow as pa
import pyarrow.orc as orc

HERE = os.path.dirname(os.path.abspath(__file__))
ROWS = 3000


def write_orc():
    """Row i is the same in every file. Each row group has the same bounds on `scattered` and `word`."""
    ids = range(ROWS)
    scattered = [i % 1000 * 3 + i // 1000 for i in ids]
    table = pa.table({
        "id": pa.array(ids, pa.int64()),
        "scattered": pa.array(scattered, pa.int32()),
        "word": [f"word number {n}" for n in scattered],
        "few": [None if i % 7 == 0 else "abc"[i % 3] for i in ids],
        "spiky": [10**12 if i % 100 == 99 else i % 13 - 6 for i in ids],
        "price": pa.array([decimal.Decimal(i % 50 - 25) / 100 for i in ids], pa.decimal128(9, 2)),
        "at": pa.array([(i % 10 - 5) * 500_000_001 for i in ids], pa.timestamp("ns")),
        "items": [[i % 5] * (i % 3) for i in ids],
    })
    for version, codec in [("0.11", "zlib"), ("0.12", "zstd")]:
        orc.write_table(table, f"{HERE}/pyarrow_{version}_{codec}.orc", file_version=version, compression=codec,
                        row_index_stride=1000, dictionary_key_size_threshold=0.5, bloom_filter_columns=[2, 3])
    choice = pa.UnionArray.from_dense(pa.array([0, 1, 0], pa.int8()), pa.array([0, 0, 1], pa.int32()),
                                      [pa.array([7, 9]), pa.array(["x"])])
    orc.write_table(pa.table({"choice": choice}), f"{HERE}/pyarrow_union.orc")


def trino(url, sql):
    headers = {"X-Trino-User": "lakesql"}
    reply = json.load(urllib.request.urlopen(urllib.request.Request(f"{url}/v1/statement", sql.encode(), headers)))
    while "nextUri" in reply:
        reply = json.load(urllib.request.urlopen(urllib.request.Request(reply["nextUri"], headers=headers)))
    if "error" in reply:
        sys.exit(reply["error"]["message"])


def write_with_trino(url, folder):
    schema = "formats_" + uuid.uuid4().hex
    trino(url, f"CREATE SCHEMA hive.{schema}")
    trino(url, f"""CREATE TABLE hive.{schema}.t WITH (format = 'ORC', orc_bloom_filter_columns = ARRAY['n', 'word', 'half']) AS
        SELECT n, 'word number ' || CAST(n AS varchar) word, n / 2e0 half, DATE '1500-03-01' day, TIMESTAMP '1969-12-31 23:59:58.250' at
        FROM UNNEST(sequence(0, 198, 2)) t(n)""")
    shutil.copyfile(glob.glob(f"{folder}/{schema}/t/*")[0], f"{HERE}/trino_bloom.orc")
    trino(url, f"DROP TABLE hive.{schema}.t")
    trino(url, f"DROP SCHEMA hive.{schema}")


def write_avro():
    def logical(base, name, **more):
        return {"type": base, "logicalType": name, **more}

    columns = [
        ("odd-name", ["int", "null"], [1, None]),
        ("choice", ["null", "long", "string"], ["x", 7]),
        ("suit", {"type": "enum", "name": "suit", "symbols": ["spades", "hearts"]}, ["hearts", "spades"]),
        ("again", ["null", "suit"], [None, "hearts"]),
        ("price", logical("bytes", "decimal", precision=22, scale=2), [decimal.Decimal("-12345678901234567890.12"), decimal.Decimal("0.05")]),
        ("day", logical("int", "date"), [datetime.date(1500, 3, 1), datetime.date(2024, 2, 29)]),
        ("clock", logical("int", "time-millis"), [datetime.time(23, 59, 59, 999000), datetime.time(0)]),
        ("instant", logical("long", "timestamp-millis"), [-1, 1]),
        ("wall", logical("long", "local-timestamp-micros"), [-1, 1]),
        ("fine", logical("long", "timestamp-nanos"), [-1, 1]),
        ("counts", {"type": "map", "values": {"type": "array", "items": "float"}}, [{"a": [1.5], "b": []}, {}]),
    ]
    schema = {"type": "record", "name": "all", "fields": [{"name": name, "type": kind} for name, kind, _ in columns]}
    rows = [{name: values[i] for name, _, values in columns} for i in range(2)]
    for codec in ["null", "deflate", "bzip2", "xz"]:
        with open(f"{HERE}/fastavro_{codec}.avro", "wb") as out:
            fastavro.writer(out, schema, rows, codec=codec, sync_interval=1)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    write_orc()
    write_avro()
    write_with_trino(sys.argv[1], sys.argv[2])
