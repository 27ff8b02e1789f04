#!/usr/bin/env python3
"""Records Trino's answers to queries.sql in answers.jsonl: record.py HOST:PORT

Each line of queries.sql is a query over the tables that its first line defines.
"""
import json
import sys
import urllib.request
from pathlib import Path

HERE = Path(__file__).parent
HEADERS = {"X-Trino-User": "lakesql", "X-Trino-Time-Zone": "UTC"}


def ask(sql):
    answer, url, body = {"rows": []}, f"http://{sys.argv[1]}/v1/statement", sql.encode()
    while url:
        reply = json.load(urllib.request.urlopen(urllib.request.Request(url, body, HEADERS)))
        if "error" in reply:
            return {"error": reply["error"]["message"].splitlines()[0]}
        answer["types"] = [column["type"].split("(")[0].upper() for column in reply.get("columns", [])]
        answer["rows"] += reply.get("data", [])
        url, body = reply.get("nextUri"), None
    return answer


tables, *queries = (HERE / "queries.sql").read_text().splitlines()
with open(HERE / "answers.jsonl", "w") as out:
    for query in queries:
        print(json.dumps(ask(f"{tables} {query}"), separators=(",", ":")), file=out)
