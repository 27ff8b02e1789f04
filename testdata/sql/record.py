#!/usr/bin/env python3
"""Fills in the missing answers of SQL scripts from Trino or DuckDB: record.py FILE...

A query with no answer, or with a bare "> trino", goes to the Trino at $LAKESQL_TEST_TRINO, which needs a
catalog called iceberg. One with a bare "> duckdb" goes to DuckDB, and needs its Python package.
The statements before it run on that engine first. To record an answer again, delete it.
"""
import base64
import ctypes
import datetime
import decimal
import json
import math
import os
import pathlib
import re
import sys
import urllib.error
import urllib.parse
import urllib.request
import uuid
import zoneinfo

QUERY = re.compile(r"(?is)\(|(SELECT|VALUES|TABLE|SHOW|DESCRIBE|EXPLAIN)\b|WITH\b(?!.*\b(INSERT|UPDATE|DELETE|MERGE)\b)")
NUMBERS = ("tinyint", "smallint", "integer", "bigint", "decimal")


class Refused(Exception):
    def __init__(self, message, line=None):
        super().__init__(message.splitlines()[0])
        self.line = line


class Type:
    """A type as Trino names it. The parts of a nested one are pairs of a name and a Type."""

    def __init__(self, kind, sizes=(), parts=()):
        self.kind, self.sizes, self.parts = kind, sizes, parts

    def __str__(self):
        if self.parts:
            plain = lambda name: name if re.fullmatch(r"[A-Za-z_]\w*", name) else '"' + name.replace('"', '""') + '"'
            return f"{self.kind}({', '.join(f'{plain(name)} {t}' if name else str(t) for name, t in self.parts)})"
        if not self.sizes or self.kind == "varchar":
            return self.kind
        first, _, rest = self.kind.partition(" ")
        return f"{first}({','.join(map(str, self.sizes))}) {rest}".strip()


def quote(text):
    return json.dumps(text, ensure_ascii=False)


def spell_float(number):
    if not math.isfinite(number):
        return quote(json.dumps(number))
    digits = decimal.Decimal(repr(number)).normalize()
    if number and not 1e-6 <= abs(number) < 1e15:
        return re.sub(r"e([-+])(\d)$", r"e\g<1>0\2", f"{digits:e}")
    return f"{digits:f}"


def shortest_real(number):
    """Java 17 gives some REALs more digits than they need."""
    candidates = (float(f"{number:.{digits}g}") for digits in range(1, 10))
    return next((c for c in candidates if ctypes.c_float(c).value == ctypes.c_float(number).value), number)


def spell_time(t, text, nested):
    trimmed = re.sub(r"(\.\d*[1-9])0+\b|\.0+\b", lambda match: match[1] or "", text)
    if t.kind == "time" or not nested:
        return trimmed if nested or t.kind != "time" else text
    day, clock, zone = (trimmed.split(" ") + ["00:00:00", "UTC"][trimmed.count(" ") :])[:3]
    whole, point, fraction = clock.partition(".")
    at = datetime.datetime.fromisoformat(f"{day}T{whole}{zone if zone[0] in '+-' else ''}")
    at = at.replace(tzinfo=at.tzinfo or zoneinfo.ZoneInfo(zone)).astimezone(datetime.timezone.utc)
    return at.replace(tzinfo=None).isoformat() + point + fraction + "Z"


def spell(t, value, nested=False):
    """Gives a value of Trino's protocol as JSON; inside a nested one, as docs/types.md says."""
    if value is None:
        return "null"
    if t.kind == "array":
        return "[" + ",".join(spell(t.parts[0][1], item, True) for item in value) + "]"
    if t.kind == "map":
        keys = [spell(t.parts[0][1], key, True) for key in value]
        return "{" + ",".join(f"{k if k[0] == chr(34) else quote(k)}:{spell(t.parts[1][1], v, True)}" for k, v in zip(keys, value.values())) + "}"
    if t.kind == "row":
        return "{" + ",".join(f"{quote(name or f'field{i}')}:{spell(part, value[i], True)}" for i, (name, part) in enumerate(t.parts)) + "}"
    if t.kind in ("real", "double"):
        return spell_float(shortest_real(float(value)) if t.kind == "real" else float(value))
    if t.kind in NUMBERS:
        return f"{decimal.Decimal(value):f}"
    if t.kind == "boolean":
        return str(value).lower()
    if t.kind == "varbinary" and not nested:
        return quote(base64.b64decode(value).hex())
    if t.kind.startswith(("date", "time")):
        return quote(spell_time(t, value, nested))
    return value if t.kind == "json" and nested else quote(value)


class Trino:
    def __init__(self, zone):
        self.zone, self.schema, self.transactions = zone, None, {}

    def type_of(self, signature):
        sizes, parts = [], []
        for argument in signature["arguments"]:
            value = argument["value"]
            if argument["kind"] == "LONG":
                sizes.append(value)
            else:
                parts.append(((value.get("fieldName") or {}).get("name"), self.type_of(value.get("typeSignature", value))))
        return Type(signature["rawType"].lower(), sizes, parts)

    def run(self, sql, connection=""):
        headers = {
            "X-Trino-User": "lakesql", "X-Trino-Time-Zone": self.zone, "X-Trino-Client-Capabilities": "PARAMETRIC_DATETIME",
            "X-Trino-Catalog": "iceberg", "X-Trino-Schema": self.schema or "default",
            "X-Trino-Transaction-Id": self.transactions.get(connection, "NONE"),
        }
        url, body, types, rows = f"http://{os.environ['LAKESQL_TEST_TRINO']}/v1/statement", sql.encode(), [], []
        while url:
            try:
                with urllib.request.urlopen(urllib.request.Request(url, body, headers)) as response:
                    reply = json.load(response)
            except urllib.error.HTTPError as failure:
                raise Refused(failure.read().decode() or str(failure)) from None
            if "X-Trino-Started-Transaction-Id" in response.headers or "X-Trino-Clear-Transaction-Id" in response.headers:
                self.transactions[connection] = response.headers.get("X-Trino-Started-Transaction-Id", "NONE")
            if "error" in reply:
                raise Refused(reply["error"].get("message") or reply["error"]["errorName"], reply["error"].get("errorLocation", {}).get("lineNumber"))
            types = [self.type_of(column["typeSignature"]) for column in reply.get("columns", [])] or types
            rows += reply.get("data") or []
            url, body = reply.get("nextUri"), None
        return types, rows

    def replay(self, sql, connection):
        if not self.schema:
            self.schema = "record_" + uuid.uuid4().hex
            self.run("CREATE SCHEMA " + self.schema)
        sql = re.sub(r"WITH \(table_type = '[^']*'\)|table_type = '[^']*',", "", sql).replace("partitioned_by", "partitioning")
        self.run(re.sub(r"(?i)^BEGIN$", "START TRANSACTION", sql), connection)

    def run_constants(self, queries):
        """Answers several SELECTs that have no FROM in one, since Trino takes long to start each."""
        if len(queries) <= 1:
            return [attempt(self, sql) for sql in queries]
        try:
            types, rows = self.run("SELECT " + ",\n".join(f"ROW({sql[7:]})" for sql in queries))
            return [([part for _, part in t.parts], [row]) for t, row in zip(types, rows[0])]
        except Refused as refusal:
            if not refusal.line:
                return self.run_constants(queries[: len(queries) // 2]) + self.run_constants(queries[len(queries) // 2 :])
            bad = refusal.line - 1
            rest = self.run_constants(queries[:bad] + queries[bad + 1 :])
            return rest[:bad] + [attempt(self, queries[bad])] + rest[bad:]

    def close(self):
        if self.schema:
            self.run(f"DROP SCHEMA {self.schema} CASCADE", "closing")


class DuckDB:
    KINDS = {
        "hugeint": Type("bigint"), "float": Type("real"), "blob": Type("varbinary"), "list": Type("array"), "struct": Type("row"),
        "time": Type("time", [6]), "timestamp": Type("timestamp", [6]),
    }

    def __init__(self, zone):
        import duckdb

        self.error, self.connections = duckdb.Error, {}
        self.db = duckdb.connect(config={"threads": 1, "integer_division": True, "autoinstall_known_extensions": False})

    def type_of(self, t):
        known = self.KINDS.get(t.id, Type(t.id))
        if t.id == "decimal":
            return Type(t.id, [size for _, size in t.children])
        if t.id in ("list", "map", "struct"):
            return Type(known.kind, parts=[(name if t.id == "struct" else None, self.type_of(part)) for name, part in t.children])
        return known

    def as_trino(self, t, value):
        if value is None or t.kind in NUMBERS + ("real", "double", "boolean"):
            return value
        if t.kind == "array":
            return [self.as_trino(t.parts[0][1], item) for item in value]
        if t.kind == "map":
            return {self.as_trino(t.parts[0][1], k): self.as_trino(t.parts[1][1], v) for k, v in value.items()}
        if t.kind == "row":
            return [self.as_trino(part, v) for (_, part), v in zip(t.parts, value.values() if isinstance(value, dict) else value)]
        if t.kind == "time":
            return value.isoformat("microseconds")
        return base64.b64encode(value).decode() if t.kind == "varbinary" else str(value)

    def run(self, sql, connection=""):
        cursor = self.connections.setdefault(connection, self.db.cursor())
        try:
            rows = cursor.execute(sql).fetchall()
        except self.error as refusal:
            raise Refused(str(refusal)) from None
        types = [self.type_of(column[1]) for column in cursor.description or []]
        return types, [[self.as_trino(t, value) for t, value in zip(types, row)] for row in rows]

    def replay(self, sql, connection):
        self.run(re.sub(r"WITH \(table_type = ([^()]|\([^()]*\))*\)", "", sql), connection)

    def close(self):
        self.db.close()


def attempt(engine, sql, connection=""):
    try:
        return engine.run(sql, connection)
    except Refused as refusal:
        return refusal


class Record:
    """A statement, with the lines up to its end and those of its answer."""

    def __init__(self, lines, sql):
        self.lines, self.answer, self.included = lines, [], False
        self.connection, self.sql = re.fullmatch(r"(?s)(?:@(\S+) )?(.*);", sql).groups("")

    def engine(self):
        """Names the engine whose answer is still missing, if any."""
        if self.included or not self.answer:
            return not self.included and QUERY.match(self.sql) and "trino"
        bare = re.fullmatch(r"> (trino|duckdb)( approximately| unordered)*", self.answer[0])
        return bare and bare[1]

    def changes_tables(self):
        return not QUERY.match(self.sql) and not re.match(r"> (error|\w+ refuses)", "".join(self.answer[:1]))

    def is_constant(self):
        return re.fullmatch(r"SELECT (?!.*\b(FROM (?!(DATE|TIME\w*|INTERVAL) ')|TABLE|OVER|UNION|WHERE|GROUP|ORDER|LIMIT)\b).*", self.sql)

    def fill(self, result):
        head = self.answer[0] if self.answer else "> trino"
        if isinstance(result, Refused):
            print(f"{self.sql}\n  refused: {result}", file=sys.stderr)
            self.answer = [f"> {head.split()[1]} refuses: {str(result)[:100]}"]
        else:
            types, rows = result
            self.answer = [f"{head}: {', '.join(map(str, types))}"] + ["[" + ", ".join(map(spell, types, row)) + "]" for row in rows]


def parse(path):
    """Returns the records of a script, and the lines after the last."""
    records, lines, sql = [], [], ""
    for line in path.read_text().rstrip("\n").split("\n"):
        if not sql and line.startswith((">", "[")):
            records[-1].answer.append(line)
            continue
        lines.append(line)
        if not sql and line.startswith("!include "):
            for other in parse(path.parent / line.split()[1])[0]:
                other.included = True
                records.append(other)
        elif sql or line and not line.startswith(("--", "!")):
            sql += "\n" * bool(sql) + line
            if line.endswith(";"):
                records.append(Record(lines, sql))
                lines, sql = [], ""
    return records, lines


def ask(engine, name, records):
    missing = [r for r in records if r.engine() == name]
    constants = [r for r in missing if r.is_constant()] if name == "trino" else []
    for start in range(0, len(constants), 32):
        batch = constants[start : start + 32]
        for r, result in zip(batch, engine.run_constants([r.sql for r in batch])):
            r.fill(result)
    missing = [r for r in missing if r.engine()]
    for r in records[: records.index(missing[-1]) + 1] if missing else []:
        if r.engine() == name:
            r.fill(attempt(engine, r.sql, r.connection))
        elif r.changes_tables():
            try:
                engine.replay(r.sql, r.connection)
            except Refused as refusal:
                table = re.match(r"CREATE TABLE (\w+)", r.sql)
                if not table or any(re.search(rf"\b(FROM|JOIN|INTO|UPDATE|,) {table[1]}\b", other.sql) for other in missing):
                    sys.exit(f"{r.sql}\n  {name} cannot run this, so what follows is not recorded: {refusal}")


def record(path):
    records, tail = parse(path)
    zone = re.search(r"(?m)^!options \S*timezone=([^&\s]+)", path.read_text())
    try:
        for name, kind in (("duckdb", DuckDB), ("trino", Trino)):
            if any(r.engine() == name for r in records):
                engine = kind(urllib.parse.unquote(zone[1]) if zone else "UTC")
                try:
                    ask(engine, name, records)
                finally:
                    engine.close()
    finally:
        path.write_text("\n".join([line for r in records if not r.included for line in r.lines + r.answer] + tail) + "\n")


if __name__ == "__main__":
    for file in sys.argv[1:]:
        record(pathlib.Path(file))
