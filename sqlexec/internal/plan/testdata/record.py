#!/usr/bin/env python3
"""Fill in the answers of case files from other engines: record.py TRINO_URL FILE...

A case is a line of SQL and a line with its answer:
  trino: ROWS     from Trino 434
  duckdb: ROWS    from DuckDB, for the subqueries that Trino cannot plan
  error: PATTERN  our message; Trino must refuse the query too
Lines that start with -- are comments. Needs the duckdb package.
"""
import json
import pathlib
import re
import sys
import urllib.request

import duckdb

TABLES = pathlib.Path(__file__).with_name("tables.sql").read_text().splitlines()
HEADERS = {"X-Trino-User": "lakesql", "X-Trino-Time-Zone": "UTC", "X-Trino-Client-Capabilities": "PARAMETRIC_DATETIME"}


class Refused(Exception):
    pass


def trino(url, sql):
    if not sql.startswith("WITH RECURSIVE"):
        used = [table for table in TABLES if table[0] in re.split(r"[ ,()]", sql)]
        if used:
            sql = "WITH " + ", ".join(f"{t[0]} AS ({t[5:]})" for t in used) + (", " + sql[5:] if sql.startswith("WITH") else " " + sql)
    request, rows = urllib.request.Request(url + "/v1/statement", sql.encode(), HEADERS), []
    while request:
        reply = json.load(urllib.request.urlopen(request))
        if "error" in reply:
            raise Refused(reply["error"]["message"])
        rows += reply.get("data") or []
        request = "nextUri" in reply and urllib.request.Request(reply["nextUri"], headers=HEADERS)
    return rows


def open_duckdb():
    db = duckdb.connect(config={"threads": 1})
    db.execute("SET integer_division = true")
    for table in TABLES:
        if table[0] in "abce":
            db.execute("CREATE TABLE " + table)
    return db


def spell(engine, rows):
    return f"{engine}: {json.dumps(rows, separators=(',', ':'), default=str)}"


def answer(url, db, sql):
    try:
        return spell("trino", trino(url, sql))
    except Refused as refusal:
        print(f"{sql}\n  Trino: {refusal}", file=sys.stderr)
        return spell("duckdb", db.execute(sql).fetchall())


def record(url, db, path):
    lines, out = path.read_text().splitlines() + [""], []
    for line, after in zip(lines, lines[1:]):
        out.append(line)
        if not line or line.startswith(("--", "trino:", "duckdb:", "error:")):
            continue
        if after.startswith("error:"):
            try:
                trino(url, line)
                print(f"{line}\n  Trino accepts it", file=sys.stderr)
            except Refused:
                pass
        elif not after.startswith(("trino:", "duckdb:")):
            try:
                out.append(answer(url, db, line))
            except duckdb.Error as refusal:
                print(f"  DuckDB: {refusal}", file=sys.stderr)
    path.write_text("\n".join(out) + "\n")


if __name__ == "__main__":
    database = open_duckdb()
    for name in sys.argv[2:]:
        record(sys.argv[1], database, pathlib.Path(name))
