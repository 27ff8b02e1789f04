#!/usr/bin/env python3
"""Has Trino evaluate expressions.txt, and writes answers.tsv.

Usage: ask_trino.py http://HOST:PORT

Each line of expressions.txt is an expression in which «a¦b» stands for each of a and b in turn.
Each line of answers.tsv is an expression, its type and its value as a JSON string or null; the
type is ERROR if Trino refuses it. Answers already in the file are kept.
"""
import json
import pathlib
import re
import sys
import urllib.request

HERE = pathlib.Path(__file__).parent
HEADERS = {"X-Trino-User": "lakesql", "X-Trino-Time-Zone": "UTC", "X-Trino-Client-Capabilities": "PARAMETRIC_DATETIME"}


def expand(line):
    choice = re.search("«(.*?)»", line)
    if not choice:
        return [line]
    return [e for word in choice[1].split("¦") for e in expand(line[: choice.start()] + word + line[choice.end() :])]


def select(columns):
    """Returns the value of each column, or an exception for one that fails."""
    request = urllib.request.Request(sys.argv[1] + "/v1/statement", ("SELECT " + ",\n".join(columns)).encode(), HEADERS)
    row = None
    while request:
        reply = json.load(urllib.request.urlopen(request))
        row = (reply.get("data") or [row])[0]
        request = "nextUri" in reply and urllib.request.Request(reply["nextUri"], headers=HEADERS)
    if "error" not in reply:
        return row
    if len(columns) == 1:
        return [ValueError(reply["error"]["message"])]
    if "errorLocation" in reply["error"]:
        bad = reply["error"]["errorLocation"]["lineNumber"] - 1
        rest = select(columns[:bad] + columns[bad + 1 :])
        return rest[:bad] + select([columns[bad]]) + rest[bad:]
    return select(columns[: len(columns) // 2]) + select(columns[len(columns) // 2 :])


def as_text(expression, kind):
    if re.match("array|map|row|json", kind):
        return f"json_format(CAST({expression} AS json))"
    return f"to_hex({expression})" if kind == "varbinary" else f"CAST({expression} AS varchar)"


def answer(batch):
    kinds = dict(zip(batch, select([f"if(try(({e}) IS NULL) IS NOT NULL, typeof(try({e})))" for e in batch])))
    typed = [e for e in batch if isinstance(kinds[e], str)]
    values = dict(zip(typed, select([as_text(e, kinds[e]) for e in typed]))) if typed else {}
    for e in batch:
        failed = e not in values or isinstance(values[e], Exception)
        yield e, "ERROR\tnull" if failed else kinds[e] + "\t" + json.dumps(values[e], ensure_ascii=False)


def main():
    lines = (HERE / "expressions.txt").read_text().splitlines()
    expressions = list(dict.fromkeys(e for line in lines if line and line[0] != "#" for e in expand(line)))
    file = HERE / "answers.tsv"
    known = dict(line.split("\t", 1) for line in file.read_text().split("\n") if line) if file.exists() else {}
    missing = [e for e in expressions if e not in known]
    try:
        for start in range(0, len(missing), 24):
            known.update(answer(missing[start : start + 24]))
    finally:
        file.write_text("".join(f"{e}\t{known[e]}\n" for e in expressions if e in known))


main()
