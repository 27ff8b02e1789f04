"""Writes the Parquet reader's test files with pyarrow. Run it in this folder.

The files in variants/ hold the same rows, which rows.jsonl.gz spells as the driver does.
"""
import base64
import datetime as dt
import decimal
import gzip
import json
import math
import os
import random
import uuid

import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 150
rng = random.Random(7)
decimal.getcontext().prec = 50
UTC = dt.timezone.utc


def maybe(make):
    return lambda: None if rng.random() < 0.2 else make()


def some(make):
    return lambda: [make() for _ in range(rng.choice([0, 1, 1, 2, 5]))]


def between(low, high):
    return lambda: rng.choice([low, high, 0, rng.randint(low, high), rng.randint(0, 9)])


def digits(precision, scale):
    whole = between(1 - 10**precision, 10**precision - 1)
    return lambda: decimal.Decimal(whole()).scaleb(-scale)


def real():
    return rng.choice([math.nan, math.inf, -math.inf, 0.0, rng.randint(-800, 800) / 8, rng.randint(0, 9) / 4])


def word():
    return rng.choice(["", "lake", "lakes", "låke", "l" * 40, "湖"]) + rng.choice(["", "", "1", "2"])


def moment(step):
    return lambda: dt.datetime(1970, 1, 1) + rng.randint(-9, 9) * dt.timedelta(days=4000, microseconds=step)


small = maybe(lambda: rng.randint(-5, 5))
POINT = pa.struct([("x", pa.int32()), ("tags", pa.list_(pa.string()))])
point = maybe(lambda: {"x": small(), "tags": maybe(some(maybe(word)))()})
COLUMNS = [
    ("flag", pa.bool_(), lambda: rng.random() < 0.5),
    ("i8", pa.int8(), between(-128, 127)),
    ("i16", pa.int16(), between(-(2**15), 2**15 - 1)),
    ("i32", pa.int32(), between(-(2**31), 2**31 - 1)),
    ("i64", pa.int64(), between(-(2**63), 2**63 - 1)),
    ("u8", pa.uint8(), between(0, 255)),
    ("u32", pa.uint32(), between(0, 2**32 - 1)),
    ("u64", pa.uint64(), between(0, 2**64 - 1)),
    ("f16", pa.float16(), real),
    ("f32", pa.float32(), real),
    ("f64", pa.float64(), real),
    ("d9", pa.decimal128(9, 2), digits(9, 2)),
    ("d18", pa.decimal128(18, 0), digits(18, 0)),
    ("d38", pa.decimal128(38, 10), digits(38, 10)),
    ("text", pa.string(), word),
    ("bytes", pa.binary(), lambda: bytes([rng.choice([0, 127, 128, 255])]) * rng.randint(0, 2)),
    ("fixed", pa.binary(3), lambda: bytes([1, rng.choice([0, 255]), rng.randint(0, 3)])),
    ("uuid", pa.uuid(), lambda: uuid.UUID(int=rng.randint(0, 15) << 124)),
    ("day", pa.date32(), lambda: dt.date(rng.choice([1, 1582, 1969, 2024, 9999]), 10, rng.randint(1, 9))),
    ("clock_ms", pa.time32("ms"), lambda: dt.time(rng.randint(0, 23), 59, 1, 123000)),
    ("clock_us", pa.time64("us"), lambda: dt.time(rng.randint(0, 23), 59, 1, 123456)),
    ("at_ms", pa.timestamp("ms"), moment(1000)),
    ("at_us", pa.timestamp("us", "UTC"), lambda: moment(1)().replace(tzinfo=UTC)),
    ("at_ns", pa.timestamp("ns"), moment(7)),
    ("nothing", pa.null(), lambda: None),
    ("grid", pa.list_(pa.list_(pa.int64())), some(maybe(some(small)))),
    ("pair", pa.struct([("n", pa.int64()), ("point", POINT)]), lambda: {"n": small(), "point": point()}),
    ("points", pa.map_(pa.string(), POINT), lambda: {key: point() for key in some(word)()}),
]


def spelt(value):
    match value:
        case dict():
            return "{" + ",".join(f"{spelt(k)}:{spelt(v)}" for k, v in value.items()) + "}"
        case list():
            return "[" + ",".join(map(spelt, value)) + "]"
        case decimal.Decimal():
            return format(value, "f")
        case float() if not math.isfinite(value):
            return '"' + json.dumps(value) + '"'
        case float():
            return format(value, ".10g")
        case bytes():
            return spelt(base64.b64encode(value).decode())
        case dt.datetime():
            return spelt(value.replace(tzinfo=None).isoformat(timespec="microseconds").rstrip("0").rstrip(".") + "Z")
        case dt.date():
            return spelt(value.isoformat() + "T00:00:00Z")
        case dt.time():
            return spelt(value.isoformat().rstrip("0"))
        case uuid.UUID():
            return spelt(str(value))
    return json.dumps(value, ensure_ascii=False)


data = {"id": list(range(ROWS))} | {name: [maybe(make)() for _ in range(ROWS)] for name, _, make in COLUMNS}
with gzip.GzipFile("rows.jsonl.gz", "wb", mtime=0) as out:
    out.writelines((spelt(list(row)) + "\n").encode() for row in zip(*data.values()))

data["uuid"] = [value and value.bytes for value in data["uuid"]]
fields = [pa.field("id", pa.int64(), False, {"PARQUET:field_id": "41"})] + [pa.field(n, t) for n, t, _ in COLUMNS]
table = pa.table(data, pa.schema(fields))

INTEGERS = "id i8 i16 i32 i64 u8 u32 u64 day clock_ms clock_us at_ms at_us at_ns grid.list.element.list.element".split()
FIXED = "f16 d9 d18 d38 fixed uuid".split()
FLAT = [name for name, kind, _ in COLUMNS if not pa.types.is_nested(kind) and name not in ("flag", "nothing")]
SMALL_PAGES = dict(data_page_size=1, write_batch_size=32)
VARIANTS = {
    "dictionary": dict(compression="snappy", row_group_size=100, store_decimal_as_integer=True),
    "indexed": dict(compression="zstd", write_page_index=True, write_page_checksum=True, **SMALL_PAGES),
    "fallback": dict(compression="lz4", dictionary_pagesize_limit=40, write_page_index=True, **SMALL_PAGES),
    "plain": dict(compression="none", use_dictionary=False, write_statistics=False, **SMALL_PAGES),
    "bloom": dict(compression="gzip", use_dictionary=False, write_statistics=False, row_group_size=75,
                  bloom_filter_options={name: dict(ndv=75, fpp=0.01) for name in ["id"] + FLAT}),
    "delta": dict(compression="brotli", use_dictionary=False, data_page_version="2.0", write_statistics=False,
                  column_encoding={name: "DELTA_BINARY_PACKED" for name in INTEGERS}
                  | {name: "DELTA_BYTE_ARRAY" for name in FIXED + ["text"]} | {"bytes": "DELTA_LENGTH_BYTE_ARRAY"}),
    "split": dict(compression="snappy", use_dictionary=False, data_page_version="2.0", write_statistics=False,
                  column_encoding={name: "BYTE_STREAM_SPLIT" for name in INTEGERS + FIXED + ["f32", "f64"]}),
    "int96": dict(compression="snappy", use_deprecated_int96_timestamps=True),
}
os.makedirs("variants", exist_ok=True)
for name, options in VARIANTS.items():
    pq.write_table(table, f"variants/{name}.parquet", store_schema=False, **options)
