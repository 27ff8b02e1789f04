SELECT g, approx_most_frequent(2, x, 100), reduce_agg(length(x), 1, (a, b) -> a * (b + 1), (a, b) -> a * b) FROM (VALUES (1, 'a'), (1, 'bb'), (1, 'a'), (1, 'c'), (1, 'a'), (1, 'bb'), (1, NULL), (2, NULL), (3, 'z')) t (g, x) GROUP BY g;
> trino: integer, map(varchar, bigint), bigint
[2, null, null]
[1, {"bb":2,"a":3}, 144]
[3, {"z":1}, 2]
SELECT checksum(i), checksum(CAST(i AS varchar)), checksum(i / 3e0), checksum(i > 1), checksum(ARRAY[i, NULL]), checksum(i) FILTER (WHERE i < 0), checksum(DATE '2024-01-01') FROM (VALUES 1, 2, NULL, 2) t (i);
> trino: varbinary, varbinary, varbinary, varbinary, varbinary, varbinary, varbinary
["ba49c9660a0bf536", "ed0acf126dc95f5c", "d5485735bed5c23a", "4a17891488259332", "2d67d23ac399f47e", null, "d8acac6db85e0055"]
SELECT approx_distinct(i % 100), approx_distinct(CAST(i % 7 AS varchar), 0.01), approx_distinct(i) BETWEEN 47000 AND 53000, approx_distinct(i, 0.26) BETWEEN 10000 AND 150000, approx_distinct(i, 0.005) BETWEEN 49000 AND 51000 FROM TABLE(sequence(1, 50000)) t (i);
> trino: bigint, bigint, boolean, boolean, boolean
[100, 7, true, true, true]
SELECT * FROM TABLE(sequence(start => 7, stop => 1, step => -3));
> trino: bigint
[7]
[4]
[1]
SELECT * FROM TABLE(sequence(stop => 2));
> trino: bigint
[0]
[1]
[2]
SELECT * FROM TABLE(sequence(9223372036854775805, 9223372036854775807, 2));
> trino: bigint
[9223372036854775805]
[9223372036854775807]
SELECT * FROM TABLE(sequence(2, 1));
> trino refuses: Step must be negative for sequence [2, 1]
