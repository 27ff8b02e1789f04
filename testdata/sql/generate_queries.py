#!/usr/bin/env python3
"""Prints a script of random joins, subqueries and set operations that DuckDB answers in few rows, for record.py: generate_queries.py SEED COUNT"""
import itertools
import pathlib
import random
import sys

from record import DuckDB, Refused, parse

aliases = itertools.count()
pick, chance = random.choice, lambda p: random.random() < p


def number(names, depth):
    column = f"{pick(names)}.{pick(['id', 'k', 'k', 'v'])}"
    if depth > 0 and chance(0.15):
        return scalar(names, depth - 1)
    if chance(0.75):
        return column
    if chance(0.2):
        return f"CASE WHEN {condition(names, 0)} THEN {column} ELSE 2 END"
    return pick([f"{column} + 1", f"coalesce({column}, 1)", f"{column} % 3"])


def condition(names, depth):
    x, roll = number(names, depth), random.random()
    if depth > 0 and roll < 0.4:
        kind = pick(["EXISTS", "NOT EXISTS", f"{x} IN", f"{x} NOT IN", f"{x} {pick(['<', '>=', '<>', '='])} {pick(['ANY', 'ALL'])}"])
        return f"{kind} (SELECT k FROM ({query(names, depth - 1)}) s{next(aliases)})"
    if roll > 0.85:
        return f"{pick(['', '', 'NOT '])}({condition(names, depth // 2)} {pick(['AND', 'OR'])} {condition(names, 0)})"
    return pick([
        f"{x} {pick(['=', '<', '>', '<=', '<>'])} {pick([1, 2, 3, 5, 10])}", f"{x} {pick(['=', '=', '<', '>=', '<>'])} {number(names, 0)}",
        f"{x} IS {pick(['', 'NOT '])}NULL", f"{x} {pick(['', 'NOT '])}IN (1, 3, {pick(['5', '10', 'NULL'])})",
        f"{x} IS {pick(['', 'NOT '])}DISTINCT FROM {number(names, 0)}",
    ])


def link(left, right):
    return f"{pick(left)}.{pick(['k', 'k', 'id'])} {pick(['='] * 6 + ['<', 'IS NOT DISTINCT FROM'])} {pick(right)}.{pick(['k', 'k', 'id'])}"


def source(outer, depth):
    """Return FROM and WHERE, and the aliases that they bring in."""
    names, text = [], ""
    for _ in range(pick([1, 1, 2, 2, 3] if not outer else [1, 1, 1, 2])):
        name, kind = f"t{next(aliases)}", pick(["", "", "LEFT ", "LEFT "] + ([] if outer else ["RIGHT ", "FULL "]))
        table = pick("aaabbbcce")
        if depth > 0 and chance(0.3):
            lateral = names and kind in ("", "LEFT ") and chance(0.4)
            table = f"{'LATERAL ' if lateral else ''}({query(names if lateral else outer, depth - 1)})"
        on = names and link(names, [name]) + (f" AND {condition(names + [name], 0)}" if chance(0.35) else "")
        text += f" {kind}JOIN {table} {name} ON {on}" if names else f"{table} {name}"
        names.append(name)
    tests = [link(outer, names)] if outer and chance(0.85) else []
    tests += [condition(names * 3 + outer, depth) for _ in range(pick([0, 0, 1, 1, 2]))]
    return f"FROM {text}" + (f" WHERE {' AND '.join(tests)}" if tests else ""), names


def scalar(outer, depth):
    clauses, names = source(outer, depth)
    if chance(0.25):
        return f"(SELECT {number(names, 0)} {clauses} ORDER BY 1 DESC LIMIT 1)"
    call = pick(["count(*)", f"count({number(names, 0)})", f"sum({number(names, 0)})", f"max({number(names, 0)}) + 1"])
    return f"(SELECT {call} {clauses}{pick(['', '', ' HAVING count(*) <> 1'])})"


def query(outer, depth):
    """Return a query with the columns id, k and v."""
    if depth > 0 and chance(0.12):
        operator = pick(["UNION", "UNION ALL", "EXCEPT", "INTERSECT", "EXCEPT ALL", "INTERSECT ALL"])
        return f"({query(outer, depth - 1)}) {operator} ({query(outer, depth - 1)})"
    clauses, names = source(outer, depth)
    x, y, roll = number(names, 0), number(names, 0), random.random()
    if roll < 0.15:
        return f"SELECT count(*) AS id, {x} AS k, max({y}) AS v {clauses} GROUP BY 2{pick(['', ' HAVING count(*) < 2'])}"
    if roll < 0.22:
        return f"SELECT count(*) AS id, min({x}) AS k, count({y}) AS v {clauses}"
    if roll < 0.32:
        return f"SELECT rank() OVER (PARTITION BY {x} ORDER BY {y}) AS id, {x} AS k, sum({y}) OVER (PARTITION BY {x}) AS v {clauses}"
    text = f"SELECT {pick(['', '', 'DISTINCT '])}{x} AS id, {number(names * 3 + outer, depth)} AS k, {pick([y, y, '1'])} AS v {clauses}"
    return text + (f" ORDER BY 1, 2 DESC, 3 LIMIT {pick([1, 2, 3])}{pick(['', ' OFFSET 1'])}" if chance(0.2) else "")


def open_duckdb():
    db = DuckDB("UTC")
    for table in parse(pathlib.Path(__file__).parent / "queries/tables.sql")[0]:
        db.replay(table.sql, "")
    return db


def main(seed, count):
    random.seed(seed)
    db = open_duckdb()
    print(f"!include tables.sql\n\n-- generate_queries.py {seed} {count}")
    while count:
        sql = query([], pick([1, 1, 2]))
        try:
            rows = db.run(sql)[1]
        except Refused:
            db = open_duckdb()
            continue
        if len(rows) <= 25 and len(sql) < 900 and (rows or chance(0.2)):
            print(f"{sql};\n> duckdb")
            count -= 1


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
