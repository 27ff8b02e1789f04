#!/usr/bin/env python3
"""Prints a script of random expressions, for record.py to answer: generate_expressions.py SEED COUNT [KIND...]

The kinds are calls, operators, casts, patterns, layouts, formats, zones and documents. Calls follow the
signatures of Trino's SHOW FUNCTIONS, for the functions that docs/functions.md lists.
"""
import functools
import pathlib
import random
import re
import sys

from record import Trino

pick, chance = random.choice, lambda p: random.random() < p


def text(value):
    plain = "'" + value.replace("'", "''") + "'"
    return plain if value.isprintable() else "U&" + "".join(c if c.isprintable() and c != "\\" else f"\\{ord(c):04X}" for c in plain)


def typed(name, values):
    return [f"{name} '{value}'" for value in values.split(";")]


WORDS = ["", "a", "abc", " a b  ", "Émile Ñu", "日本語", "a,b,,c", "aXbXc", "12", "-1.50", "😀x", "İß", "a\nb\n", "\ta\u2003", "1e3", "true"]
WORDS += ["2021-03-04", "day", "hour", "month", "week", "Asia/Kolkata", "http://u@a.b:80/p%20q?x=1&y=a+b#f", "YWJj", "0aFF", "1.5h", "3.2MB"]
INSTANTS = "2021-11-07 01:30:00.5 America/New_York;2021-03-28 03:00:00 Europe/Berlin;1969-12-31 23:00:00.123456 +05:45;2024-02-29 00:00:00 UTC"
VALUES = {
    "boolean": ["true", "false"],
    "tinyint": typed("TINYINT", "0;3;-128;127"),
    "smallint": typed("SMALLINT", "1;-7;32767"),
    "integer": "0 1 2 3 -1 -2 5 10 16 65 2147483647".split(),
    "bigint": typed("BIGINT", "0;1;2;3;-1;-3;7;36;64;1000;9007199254740993;-9223372036854775808;9223372036854775807"),
    "real": typed("REAL", "0;0.1;-2.5;2.675;1e20;NaN;123456.7"),
    "double": "0e0 -0e0 1e0 -1e0 0.5e0 -2.5e0 2.675e0 3e0 9e0 1234567.891e0 1e-7 1e300 nan() infinity() -infinity()".split(),
    "decimal": "0.0 0.5 -0.5 2.675 -99.99 1000.001 123456789012345678.5 0.0000000000000000000125 99999999999999999999999999999999999999.".split(),
    "varchar": [f"VARCHAR {text(word)}" if word.isprintable() else f"CAST({text(word)} AS varchar)" for word in WORDS],
    "char": ["CAST('a' AS char(3))", "CAST(' é' AS char(5))", "CHAR 'abc'", "CAST('' AS char(2))"],
    "varbinary": ["X''", "X'00'", "X'616263'", "X'FFFE0041'", "X'4000000000000001'", "X'3031'"],
    "date": typed("DATE", "1970-01-01;2024-02-29;2021-01-31;2021-01-03;1969-12-31;1582-10-10;2020-12-31"),
    "time": typed("TIME", "00:00:00;12:30:45.678;23:59:59.999999"),
    "timestamp": typed("TIMESTAMP", "2021-01-31 12:00:00;2024-02-29 23:59:59.9995;1970-01-01 00:00:00.000000001;2021-01-03 00:05:06.789"),
    "timestamp with time zone": typed("TIMESTAMP", INSTANTS),
    "interval day to second": ["INTERVAL '1' DAY", "INTERVAL '-36' HOUR", "INTERVAL '1.5' SECOND", "INTERVAL '90' MINUTE"],
    "interval year to month": ["INTERVAL '1' MONTH", "INTERVAL '-14' MONTH", "INTERVAL '4' YEAR"],
    "json": typed("JSON", '1;1.50;"a";"12";null;true;[1,"b",null];{"a":{"b":[1,2]}};[]'),
    "uuid": typed("UUID", "12151fd2-7586-11e9-8f9e-2a86e4085a59;f2151fd2-7586-11e9-8f9e-2a86e4085a59"),
}
SPELLINGS = {"decimal": "decimal(20,2)", "char": "char(3)", "timestamp with time zone": "timestamp(3) with time zone"}


def split(arguments):
    parts, depth = [""], 0
    for c in arguments:
        depth += (c == "(") - (c == ")")
        parts += [""] if c == "," and depth == 0 else [parts.pop() + c]
    return [part.strip() for part in parts if part]


def value(kind, variables):
    """Raises KeyError for a type that has no values here."""
    if re.fullmatch("[A-Z]", kind):
        kind = variables.setdefault(kind, pick(["integer", "varchar", "double", "decimal", "date", "boolean"]))
    if kind.startswith("array("):
        return "ARRAY[" + ", ".join(value(kind[6:-1], variables) for _ in range(pick([1, 2, 3, 4]))) + "]"
    if kind.startswith("map("):
        return "MAP(" + ", ".join(f"ARRAY[{value(part, variables)}]" for part in split(kind[4:-1])) + ")"
    kind = re.sub(r"\(.*\)", "", kind)
    return f"CAST(NULL AS {SPELLINGS.get(kind, kind)})" if VALUES[kind] and chance(0.04) else pick(VALUES[kind])


@functools.cache
def signatures():
    manual = (pathlib.Path(__file__).parents[2] / "docs/functions.md").read_text()
    rows = Trino("UTC").run("SHOW FUNCTIONS")[1]
    return [(name, split(arguments)) for name, _, arguments, kind, steady, *_ in rows
            if kind == "scalar" and steady and arguments and name not in ("fail", "typeof") and re.search(rf"`{name}[`(]", manual)]


def calls():
    (name, kinds), variables = pick(signatures()), {}
    return f"{name}({', '.join(value(kind, variables) for kind in kinds)})"


def operators():
    numbers = ["tinyint", "smallint", "integer", "bigint", "real", "double", "decimal"]
    times = ["date", "timestamp", "timestamp with time zone"]
    family = pick([numbers, numbers, ["varchar", "char"], ["char"], times, ["time"], ["uuid"]])
    a, b, c = (value(pick(family), {}) for _ in range(3))
    forms = [f"{a} {pick(['=', '<', '>=', 'IS DISTINCT FROM'])} {b}", f"{a} BETWEEN {b} AND {c}", f"{a} IN ({b}, {c})", f"nullif({a}, {b})"]
    forms += [f"coalesce({a}, {b})", f"greatest({a}, {b})", f"CASE {a} WHEN {b} THEN {c} ELSE {a} END"]
    if family is numbers:
        forms += [f"{a} {operator} {b}" for operator in "+-*/%"] * 2
    elif "char" in family:
        forms += [f"{a} || {b}", f"{a} LIKE {text(pick(['a%', '_', '%  ', 'a__', '%é%']))}"] * 2
    elif family is times:
        forms += [f"{a} - {b}", f"{a} {pick('+-')} {value(pick(['interval day to second', 'interval year to month']), {})}"] * 3
    return pick(forms)


def casts():
    targets = [SPELLINGS.get(kind, kind) for kind in VALUES if "interval" not in kind] + ["varchar"] * 4 + ["json", "varchar(2)", "timestamp(0)"]
    return f"CAST({value(pick(list(VALUES)), {})} AS {pick(targets)})"


def pattern(depth):
    atoms = r"a b c é É 1 . \d \w \s \W \. \n [a-c] [^a] [a[1-2]] [\w&&[^b]] [[:alpha:]] [^[:space:]] [[:punct:]] [\x00-\x7F] \p{L} \P{Lu}"
    atoms += r" \p{Alnum} \p{Print} \p{Graph} \p{InBasicLatin} \p{Han} \x61 \u00e9 \Q.\E [+-] [\]a] \- s ss"
    atom = pick(atoms.split())
    if depth > 0 and chance(0.4):
        atom = pick(["(", "(", "(?:", "(?>", "(?i:", "(?s:"]) + "|".join(pattern(depth - 1) for _ in range(pick([1, 1, 2]))) + ")"
    atom += pick(["", "", "", "*", "+", "?", "*?", "+?", "??", "*+", "++", "{2}", "{1,2}", "{2,}", "{1,2}+", "{1,2}?"])
    before = pick(r"^ $ \b \B \A \z \Z (?=a) (?!\w) (?<=a) (?<!b|cc) (?i) (?m)^ (?m)$ (a|b)\1".split()) if chance(0.25) else ""
    return before + atom + (pattern(depth - 1) if chance(0.5) else "")


def patterns():
    subject = text("".join(pick(list("aaabbcA1 2.é\n-_ßsS日É\u00a0$]")) for _ in range(random.randrange(10))))
    source = text(pattern(1))
    return pick([
        f"regexp_replace({subject}, {source}, '<$0>')", f"regexp_replace({subject}, {source}, '<$0>')", f"regexp_split({subject}, {source})",
        f"regexp_extract_all({subject}, {source}, {int('(' in source and chance(0.5))})", f"regexp_position({subject}, {source}, {pick([1, 2, 3])}, {pick([1, 2])})",
        f"regexp_count({subject}, {source})",
    ])


def instant():
    zone = pick(["America/New_York", "Europe/London", "Australia/Lord_Howe", "America/Sao_Paulo", "Asia/Kolkata", "UTC", "-03:30", "Asia/Tokyo"])
    day = pick("2021-11-07 2021-11-08 2021-12-07 2021-10-31 2021-11-01 2021-03-14 2021-03-13 2021-03-28 2021-04-04 2018-11-04 2018-02-17 2018-02-18 2020-02-29 2021-01-31".split())
    return f"with_timezone(TIMESTAMP '{day} {pick(['00', '01', '01', '02', '12', '23'])}:{pick(['00', '30', '45'])}:07.089', '{zone}')"


def layouts():
    joda = "yyyy yy y YYYY xxxx xx MM M MMM MMMM dd d DDD D HH H hh h kk K mm ss SSS S SSSSSS a E EEEE e ww w G C Z ZZ ZZZ z".split()
    mysql = ["%" + c for c in "abcdefHhIijklMmprSsTvWxYy%"]
    spell, read, parts = pick([("format_datetime", "parse_datetime", joda), ("date_format", "date_parse", mysql)])
    layout = text(pick([" ", " ", "-", ""]).join(random.sample(parts, pick([1, 2, 3, 4]))))
    written = f"{spell}({pick([instant(), value('timestamp with time zone', {})])}, {layout})"
    iso = pick(["2021-03-04", "2021-W09-4", "2021-063", "2021-03", "2021", "-0001-01-01"]) + pick(["", "T10", "T10:20", "T10:20:30.123456", "T24:00"])
    return pick([written, f"{read}({written}, {layout})", f"{read}({written}, {layout})", f"from_iso8601_{pick(['date', 'timestamp'])}('{iso}{pick(['', 'Z', '+01:00', '-0530'])}')"])


def formats():
    kind, verbs = pick([
        ("integer", "dxXosc"), ("bigint", "dxos"), ("double", "feEgs"), ("real", "fegs"), ("decimal", "fegs"), ("varchar", "sSb"), ("boolean", "bBs"),
        ("char", "s"), (pick(["date", "time", "timestamp", "timestamp with time zone"]), ["s"] * 8 + [pick("ttT") + c for c in "HIklMSLNpzZsQBbAaCYyjmdeRTrDFc"]),
    ])
    flags = pick(["", "", "", "", "-", "0", "+", ",", "(", "#", " "]) + pick(["", "", "8", "12"]) + pick(["", "", "", ".0", ".2", ".10"])
    return f"format('%{flags if chance(0.6) else ''}{pick(verbs)}', {value(kind, {})})"


def zones():
    unit, at = pick("second minute hour day week month quarter year".split()), instant() + pick(["", "", " + INTERVAL '1' HOUR"])
    result = pick([f"date_add('{unit}', {pick([1, -1, 2, -7])}, {at})", f"date_trunc('{unit}', {at})", f"{at} {pick('+-')} INTERVAL '1' {pick(['DAY', 'MONTH', 'YEAR'])}"])
    return pick([f"to_iso8601({result})", f"to_iso8601({result})", f"date_diff('{unit}', {at}, {instant()})"])


def document(depth):
    if depth == 0 or chance(0.25):
        return pick(['1', '-0', '1.50', '1e2', '12345678901234567890', '"x"', r'"\u00e9\n\ud83d\ude00"', '""', 'null', 'true', '"1"'])
    if chance(0.3):
        return "[" + pick([",", " , "]).join(document(depth - 1) for _ in range(random.randrange(3))) + "]"
    return "{" + ",".join(f'"{pick(["a", "a", "b", "0", chr(92) + "u0061"])}"{pick([":", " : "])}{document(depth - 1)}' for _ in range(random.randrange(4))) + "}"


def documents():
    source = document(2)
    if chance(0.2):
        cut = random.randrange(len(source))
        source = source[:cut] + pick(["", "x", ",", source[cut + 1 :]])
    source, path = f"VARCHAR {text(source)}", "$" + "".join(pick([".a", ".a", ".b", "[0]", "[1]"]) for _ in range(pick([0, 1, 1, 2])))
    return pick([f"{name}({source}, '{path}')" for name in ("json_extract_scalar", "json_extract_scalar", "json_extract", "json_size")] + [
        f"json_{pick(['value', 'query', 'exists'])}({source}, '{pick(['lax', 'strict'])} {path}')", f"json_array_length({source})", f"json_parse({source})",
        f"json_value({source}, 'lax {path}' RETURNING {pick(['integer', 'double', 'boolean', 'decimal(5,1)'])})",
    ])


def main(seed, count, kinds):
    random.seed(seed)
    print("-- generate_expressions.py", *sys.argv[1:])
    known = {kind.__name__: kind for kind in (calls, operators, casts, patterns, layouts, formats, zones, documents)}
    made = set()
    while len(made) < count:
        try:
            expression = known[pick(kinds or list(known))]()
        except KeyError:
            continue
        if expression not in made:
            made.add(expression)
            print(f"SELECT try({expression});")  # a failure would cost a query of its own


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
