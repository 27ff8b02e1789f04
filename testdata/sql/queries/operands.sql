-- An operand has one value for a row, however often it is compared.
SELECT count(CASE random(3) WHEN 0 THEN 'a' WHEN 1 THEN 'b' WHEN 2 THEN 'c' END), count_if(nullif(random(2), 0) = 0), count_if(random(2) * 2 BETWEEN 1 AND 1), count_if(random(2) IN (i - i, i / i)) FROM UNNEST(sequence(1, 200)) t (i);
> trino: bigint, bigint, bigint, bigint
[200, 0, 0, 200]
SELECT nullif(nullif(nullif(nullif(nullif(nullif(nullif(nullif(nullif(nullif(nullif(nullif(nullif(nullif(nullif(nullif(nullif(nullif(nullif(nullif(nullif(nullif(nullif(nullif(nullif(i, 0), 2), 4), 6), 8), 10), 12), 14), 16), 18), 20), 22), 24), 26), 28), 30), 32), 34), 36), 38), 40), 42), 44), 46), 48) FROM UNNEST(sequence(1, 3)) t (i);
> spec: bigint
[1]
[null]
[3]
SELECT i, CASE i % 3 WHEN 0 THEN transform(ARRAY[1, 2], x -> CASE x + i WHEN 4 THEN x WHEN 5 THEN i END) WHEN cardinality(filter(ARRAY[i], y -> y > 1)) THEN ARRAY[6 / (i % 3)] END FROM UNNEST(sequence(1, 4)) t (i);
> trino: bigint, array(bigint)
[1, null]
[2, null]
[3, [1,3]]
[4, [6]]
SELECT CASE i % 2 WHEN 0 THEN 'even' WHEN 1 THEN 'odd' END, CASE count(*) + 1 WHEN 2 THEN 'one' WHEN 3 THEN 'two' END FROM UNNEST(sequence(1, 3)) t (i) GROUP BY CASE i % 2 WHEN 0 THEN 'even' WHEN 1 THEN 'odd' END;
> trino: varchar, varchar
["even", "one"]
["odd", "two"]

-- Several paths into one document.
SELECT json_extract_scalar(d, '$.a'), json_extract(d, '$.a'), coalesce(json_extract_scalar(d, '$.a.b[1]'), '-'), json_size(d, '$.a.b'), CAST(json_extract_scalar(d, '$.c') AS bigint) + 1
FROM (VALUES '{"c":1,"a":{"b":[1,"x\n"]}}', '{"a":"s","a":2}', '{"a":{"b":[1,2,', '{"c":7 x', '[1]', '', NULL, '{"\u0061":5,"c":null}') t (d);
> trino: varchar, json, varchar, bigint, bigint
[null, "{\"b\":[1,\"x\\n\"]}", "x\n", 2, 2]
["s", "\"s\"", "-", null, null]
[null, null, "2", null, null]
[null, null, "-", null, 8]
[null, null, "-", null, null]
[null, null, "-", null, null]
[null, null, "-", null, null]
["5", "5", "-", null, null]

SELECT count_if(random(2) IN (SELECT 0 UNION ALL SELECT 1)) FROM UNNEST(sequence(1, 200)) t (i);
> spec: bigint
[200]
SELECT random(2) IN (SELECT x * i FROM (VALUES 0, 1) v (x)) FROM UNNEST(sequence(1, 2)) t (i);
> error not supported: random value
SELECT count_if(r IN (SELECT x * i / i FROM (VALUES 0, 1) v (x))) FROM (SELECT i, random(2) r FROM UNNEST(sequence(1, 200)) t (i));
> spec: bigint
[200]
