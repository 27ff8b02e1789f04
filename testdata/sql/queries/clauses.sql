!include tables.sql
!include typed_tables.sql

-- GROUP BY.
SELECT year(ts), year(ts) > 2020, count(*) FROM m GROUP BY year(ts) HAVING year(ts) <> 2022;
> trino: bigint, boolean, bigint
[2020, false, 1]
[2021, true, 2]
SELECT CAST(ts AS date), count(*) FROM m GROUP BY 1 HAVING CAST(ts AS date) = DATE '2021-01-01';
> trino: date, bigint
["2021-01-01", 2]
SELECT NOT (k > 1), (k > 1 AND v > 1) AND true, count(*) FROM a GROUP BY k > 1, k > 1 AND v > 1;
> trino: boolean, boolean, bigint
[true, false, 2]
[false, true, 1]
[false, null, 1]
[null, null, 2]
[false, false, 1]
SELECT (k + 1) * v, k + 1, count(*) FROM a GROUP BY (k + 1) * v, k + 1;
> trino: bigint, integer, bigint
[40, 2, 1]
[null, 3, 1]
[20, 2, 1]
[null, null, 2]
[40, 4, 1]
[0, 5, 1]
SELECT k + v, k, grouping(k), count(v) FROM a GROUP BY ROLLUP (k), v;
> trino: bigint, integer, integer, bigint
[null, null, 1, 2]
[21, 1, 0, 1]
[13, 3, 0, 1]
[null, null, 0, 0]
[11, 1, 0, 1]
[null, null, 1, 1]
[null, null, 1, 0]
[null, 2, 0, 0]
[null, null, 1, 1]
[null, null, 1, 1]
[null, null, 0, 1]
[4, 4, 0, 1]
SELECT k, s, grouping(s, k), sum(k) FROM a GROUP BY CUBE (k, s) HAVING k IS NULL;
> trino: integer, varchar, integer, bigint
[null, null, 2, null]
[null, "y", 1, 5]
[null, null, 0, null]
[null, null, 3, 11]
[null, "x", 1, 3]
[null, null, 1, null]
[null, "zz", 1, 3]
[null, "xy", 1, null]
[null, "xy", 0, null]
SELECT k, count(*) FROM e GROUP BY GROUPING SETS ((k), (), ());
> trino: integer, bigint
[null, 0]
[null, 0]
SELECT k, count(*) FROM c GROUP BY DISTINCT ROLLUP (k), ROLLUP (k);
> trino: integer, bigint
[1, 1]
[null, 4]
[3, 2]
[5, 1]
SELECT * FROM (SELECT k, s, count(*) FROM c GROUP BY ROLLUP ((k, s))) WHERE k IS NULL;
> trino: integer, varchar, bigint
[null, null, 4]
SELECT * FROM c GROUP BY id, k, v, s;
> trino: integer, integer, integer, varchar
[1, 1, 1, "x"]
[3, 3, 20, "y"]
[4, 5, 2, "zz"]
[2, 3, 10, "x"]
SELECT count(*) FROM e GROUP BY ();
> trino: bigint
[0]
SELECT 'x', count(*) FROM e GROUP BY 1;
> trino: varchar, bigint
SELECT 1 FROM a HAVING true;
> trino: integer
[1]
SELECT * FROM (SELECT count(*) AS n FROM a) WHERE false OR n > 100;
> trino: bigint
SELECT r.y.q, count(*) FROM n GROUP BY r.y;
> trino: varchar, bigint
["a", 1]
["b", 1]
[null, 2]
SELECT k, array_agg(s ORDER BY id DESC) FILTER (WHERE id > 1), count(DISTINCT v) FROM a GROUP BY k;
> trino: integer, array(varchar), bigint
[2, ["x"], 0]
[null, ["xy",null], 1]
[4, ["y"], 1]
[1, ["y"], 2]
[3, ["zz"], 1]
SELECT sum(100 / v) FILTER (WHERE v <> 0) FROM a;
> duckdb: bigint
[45]
SELECT transform(array_agg(id ORDER BY id), x -> x + k) FROM c GROUP BY k;
> trino: array(integer)
[[9]]
[[2]]
[[5,6]]
SELECT k FROM a GROUP BY k + 1;
> error: "k" must be in GROUP BY
SELECT count(*) FROM a GROUP BY 1;
> error: cannot be used in GROUP BY
SELECT k, grouping(v) FROM a GROUP BY k;
> error: GROUPING takes
SELECT id FROM a ORDER BY count(*);
> error: must be in GROUP BY
SELECT sum(row_number() OVER ()) FROM a;
> error: window function cannot
-- ORDER BY, DISTINCT and limits.
SELECT k AS v, v AS k FROM a ORDER BY k DESC, a.id;
> trino: integer, bigint
[1, 20]
[1, 10]
[3, 10]
[null, 5]
[4, 0]
[2, null]
[null, null]
SELECT k, sum(v) AS v FROM a GROUP BY k ORDER BY v DESC NULLS FIRST, k;
> trino: integer, bigint
[2, null]
[1, 30]
[3, 10]
[null, 5]
[4, 0]
SELECT DISTINCT k + 1, s FROM a ORDER BY k + 1 DESC, a.s;
> trino: integer, varchar
[5, "y"]
[4, "zz"]
[3, "x"]
[2, "x"]
[2, "y"]
[null, "xy"]
[null, null]
SELECT DISTINCT k, count(*) FROM a GROUP BY k, s ORDER BY count(*), 1;
> trino: integer, bigint
[1, 1]
[2, 1]
[3, 1]
[4, 1]
[null, 1]
SELECT DISTINCT k, k FROM c ORDER BY 2;
> trino: integer, integer
[1, 1]
[3, 3]
[5, 5]
SELECT id FROM a ORDER BY row_number() OVER (ORDER BY v DESC, id), id;
> trino: integer
[2]
[1]
[5]
[4]
[6]
[3]
[7]
SELECT k FROM a ORDER BY k OFFSET 1 FETCH FIRST 5 ROWS WITH TIES;
> trino: integer
[1]
[2]
[3]
[4]
[null]
[null]
SELECT k FROM a ORDER BY k FETCH FIRST ROW WITH TIES;
> trino: integer
[1]
[1]
(SELECT id FROM a ORDER BY id DESC LIMIT 3) ORDER BY id LIMIT 2;
> trino: integer
[5]
[6]
SELECT * FROM (SELECT id FROM a ORDER BY id OFFSET 2 LIMIT 3) ORDER BY id OFFSET 1;
> trino: integer
[4]
[5]
SELECT count(*) FROM (SELECT * FROM (SELECT id FROM a ORDER BY id LIMIT 3) LIMIT 2);
> trino: bigint
[2]
SELECT count(*) FROM (SELECT id FROM (SELECT id, rank() OVER () FROM (SELECT id FROM a ORDER BY id OFFSET 0)) LIMIT 2);
> trino: bigint
[2]
SELECT count(*) FROM (SELECT * FROM ((SELECT id FROM a ORDER BY id LIMIT 2) UNION ALL SELECT id FROM b) OFFSET 3 LIMIT 4);
> trino: bigint
[4]
VALUES 3, 1, 2 ORDER BY 1 LIMIT 2;
> trino: integer
[1]
[2]
SELECT k FROM a UNION SELECT k FROM b ORDER BY -k LIMIT 3;
> trino: bigint
[5]
[4]
[3]
SELECT kv FROM n ORDER BY kv;
> error: no order
SELECT a.id, b.id FROM a, b ORDER BY id;
> error: ambiguous
SELECT id FROM a LIMIT -1;
> error: negative
-- Windows.
SELECT id, sum(v) OVER (ORDER BY k DESC RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING), count(*) OVER (ORDER BY k GROUPS 1 PRECEDING) FROM a;
> trino: integer, bigint, bigint
[2, 30, 2]
[1, 30, 2]
[3, 40, 3]
[5, 10, 2]
[6, 10, 2]
[4, 5, 3]
[7, 5, 3]
SELECT id, count(*) OVER (ORDER BY d RANGE INTERVAL '1' DAY PRECEDING), count(*) OVER (ORDER BY p RANGE BETWEEN CURRENT ROW AND 0.5 FOLLOWING) FROM m;
> trino: integer, bigint, bigint
[3, 2, 1]
[1, 1, 2]
[2, 2, 1]
[5, 1, 1]
[4, 1, 1]
SELECT id, sum(v) OVER (ORDER BY id ROWS k PRECEDING), sum(v) OVER (ORDER BY id RANGE k PRECEDING) FROM c;
> trino: integer, bigint, bigint
[1, 1, 1]
[2, 11, 11]
[3, 31, 31]
[4, 33, 33]
SELECT id, sum(v) OVER (w ORDER BY id), max(v) OVER (x ROWS 1 PRECEDING) FROM a WINDOW w AS (PARTITION BY s), x AS (w ORDER BY id);
> trino: integer, bigint, bigint
[2, 20, 20]
[6, 20, 20]
[1, 10, 10]
[3, 10, 10]
[7, null, null]
[5, 10, 10]
[4, 5, 5]
SELECT id, lag(v, 1, 0.5) OVER (ORDER BY id) FROM a;
> trino: integer, decimal(20,1)
[1, 0.5]
[2, 10.0]
[3, 20.0]
[4, null]
[5, 5.0]
[6, 10.0]
[7, 0.0]
SELECT id, count(*) FILTER (WHERE v > 5) OVER (PARTITION BY k IS NULL) FROM a;
> duckdb: integer, bigint
[1, 3]
[2, 3]
[3, 3]
[4, 0]
[5, 3]
[6, 3]
[7, 0]
SELECT * FROM (SELECT id, k, rank() OVER (PARTITION BY s ORDER BY k) AS r FROM a) WHERE r < 2 AND k > 1;
> trino: integer, integer, bigint
[5, 3, 1]
SELECT k, grouping(k), rank() OVER (PARTITION BY grouping(k) ORDER BY sum(v)) FROM c GROUP BY ROLLUP (k);
> trino: integer, integer, bigint
[null, 1, 1]
[1, 0, 1]
[5, 0, 2]
[3, 0, 3]
SELECT sum(v) OVER (ORDER BY id RANGE -1 PRECEDING) FROM c;
> error: negative
SELECT rank() FROM c;
> error: OVER
-- Joins.
SELECT * FROM a JOIN b USING (k, s);
> trino: bigint, varchar, integer, bigint, integer, integer
[1, "x", 1, 10, 1, 10]
SELECT k, a.id, b.id FROM a RIGHT JOIN b USING (k);
> trino: bigint, integer, integer
[1, 2, 1]
[1, 1, 1]
[2, 3, 2]
[2, 3, 3]
[null, null, 4]
[5, null, 5]
[1, 2, 6]
[1, 1, 6]
SELECT k FROM a FULL JOIN b USING (k) FULL JOIN c USING (k) WHERE k > 2;
> trino: bigint
[3]
[3]
[4]
[5]
SELECT a.* FROM a JOIN c USING (id) WHERE id = 1;
> trino: integer, bigint, varchar
[1, 10, "x"]
SELECT a.id, b.id, c.id FROM a LEFT JOIN b JOIN c ON b.k = c.k ON a.k = b.k;
> trino: integer, integer, integer
[1, 6, 1]
[1, 1, 1]
[2, 6, 1]
[2, 1, 1]
[3, null, null]
[4, null, null]
[5, null, null]
[6, null, null]
[7, null, null]
SELECT a.id, b.id FROM a FULL JOIN b ON false WHERE a.id < 3 OR b.id < 3;
> trino: integer, integer
[1, null]
[2, null]
[null, 1]
[null, 2]
SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k WHERE a.k = 3 OR b.v = 7;
> trino: integer, integer
[3, 2]
[5, null]
SELECT x.id, y.id FROM m x JOIN m y ON x.f = y.f OR x.ts = y.d;
> trino: integer, integer
[1, 1]
[2, 2]
[3, 3]
[5, 5]
SELECT x.id, y.id FROM m x JOIN m y ON x.ts = y.tz WHERE x.ts >= DATE '2021-01-01';
> trino: integer, integer
[2, 2]
[3, 3]
[5, 5]
-- Trino fails on an array with a NULL, though the filter drops that row.
SELECT x.id, y.id FROM n x JOIN n y ON x.xs = y.xs WHERE x.id < 4;
> spec: integer, integer
[1, 1]
[2, 2]
SELECT m.id, a.id FROM m JOIN a ON m.p = a.v WHERE a.v > 2;
> trino: integer, integer
[5, 1]
[5, 5]
SELECT j.* FROM (c JOIN (SELECT 3 AS z) ON k = z) j;
> duckdb: integer, integer, integer, varchar, integer
[2, 3, 10, "x", 3]
[3, 3, 20, "y", 3]
-- Set operations and WITH.
SELECT k, s FROM a INTERSECT ALL SELECT k, s FROM b;
> trino: bigint, varchar
[1, "x"]
SELECT s FROM a EXCEPT ALL SELECT s FROM c EXCEPT ALL SELECT NULL;
> trino: varchar
["xy"]
["y"]
SELECT * FROM (SELECT k, k FROM a EXCEPT SELECT k, id FROM c) t (x, y) WHERE y > 1;
> trino: integer, integer
[2, 2]
[4, 4]
SELECT count(*) FROM (SELECT k, s FROM a UNION SELECT k, s FROM b);
> trino: bigint
[12]
WITH g AS (SELECT k, count(*) AS c FROM a GROUP BY k) SELECT * FROM g x, g y WHERE x.k = 1 AND y.k > 2;
> trino: integer, bigint, integer, bigint
[1, 2, 3, 1]
[1, 2, 4, 1]
WITH g AS (SELECT k, sum(v) AS t FROM a GROUP BY k) SELECT k FROM g WHERE t = (SELECT max(t) FROM g) OR k IN (SELECT k + 1 FROM g WHERE t IS NULL);
> trino: integer
[1]
[3]
WITH x AS (SELECT 1 AS v) SELECT * FROM (WITH x AS (SELECT v + 1 AS v FROM x) SELECT * FROM x) y, x;
> trino: integer, integer
[2, 1]
WITH RECURSIVE f (n, x, y) AS (VALUES (1, 0, 1) UNION ALL SELECT n + 1, y, x + y FROM f WHERE n < 7) SELECT x FROM f WHERE n > 3;
> trino: integer
[3]
[5]
[2]
[8]
WITH RECURSIVE edge (x, y) AS (VALUES (1, 2), (2, 3), (3, 1), (7, 8)), seen (x) AS (SELECT 1 UNION SELECT y FROM seen JOIN edge ON seen.x = edge.x) SELECT * FROM seen;
> duckdb: integer
[1]
[2]
[3]
WITH x AS (SELECT 1), x AS (SELECT 2) SELECT * FROM x;
> error: two queries
-- Filters that prune. The tests' tables skip every row outside the scan's domain.
SELECT id FROM m WHERE NOT (f < 2);
> trino: integer
[2]
[5]
SELECT id FROM m WHERE f <> 2 AND f IS DISTINCT FROM 1.5;
> trino: integer
[2]
[3]
SELECT id FROM m WHERE f NOT IN (2, -3) OR f IS NULL;
> trino: integer
[1]
[2]
[4]
SELECT id FROM m WHERE NOT ok OR ok IS NULL;
> trino: integer
[2]
[3]
[5]
SELECT id FROM m WHERE date(tz) = DATE '2021-01-01';
> trino: integer
[2]
[3]
SELECT id FROM m WHERE CAST(tz AS date) > DATE '2020-12-31' AND year(tz) < 2022;
> trino: integer
[2]
[3]
SELECT id FROM m WHERE year(tz) NOT IN (2021) AND year(d) IN (2020, 2021, 2022);
> trino: integer
[1]
[5]
SELECT id FROM m WHERE date_trunc('month', tz) >= TIMESTAMP '2020-12-01 00:00:00 UTC' AND date_trunc('day', tz) <= TIMESTAMP '2021-01-01 00:00:00 UTC';
> trino: integer
[1]
[2]
[3]
SELECT id FROM m WHERE date_trunc('day', ts) IN (TIMESTAMP '2021-01-01 00:00:00', TIMESTAMP '2022-06-15 01:00:00');
> trino: integer
[2]
[3]
SELECT id FROM m WHERE date_trunc('month', d) < DATE '2021-01-02';
> trino: integer
[1]
[2]
[3]
SELECT id FROM m WHERE date_trunc('month', d) > DATE '2020-12-15';
> trino: integer
[2]
[3]
[5]
SELECT id FROM m WHERE CAST(d AS timestamp) < TIMESTAMP '2021-01-01 00:00:01';
> trino: integer
[1]
[2]
SELECT id FROM m WHERE CAST(id AS double) > 1.5 AND CAST(id AS decimal(12, 2)) < 4.25 AND CAST(id AS bigint) <> 3;
> trino: integer
[2]
[4]
SELECT id FROM m WHERE CAST(p AS integer) = 2;
> trino: integer
[1]
[2]
SELECT id FROM m WHERE CAST(ts AS timestamp(3)) = TIMESTAMP '2021-01-01 00:00:00';
> trino: integer
[1]
[2]
SELECT id FROM a WHERE s LIKE 'x%' OR starts_with(s, 'z');
> trino: integer
[1]
[3]
[5]
[7]
SELECT id FROM a WHERE s NOT LIKE 'x_' AND CAST(s AS varchar(1)) = 'z';
> trino: integer
[5]
SELECT id, r.y.q FROM n WHERE r.y.p IS NULL AND (r.x > 1 OR r.x IS NULL);
> trino: integer, varchar
[2, null]
[3, null]
[4, "b"]
SELECT id, rs[1].q, r.y FROM n WHERE r.y.p = 2;
> trino: integer, varchar, row(p integer, q varchar)
[1, "a", {"p":2,"q":"a"}]
-- Functions with a syntax of their own.
SELECT json_object('k': k), json_array(s, k, NULL), json_array(k, s NULL ON NULL), json_object(KEY s VALUE json_array('[1]' FORMAT JSON)) FROM c;
> trino: varchar, varchar, varchar, varchar
["{\"k\":1}", "[\"x\",1]", "[1,\"x\"]", "{\"x\":[[1]]}"]
["{\"k\":3}", "[\"x\",3]", "[3,\"x\"]", "{\"x\":[[1]]}"]
["{\"k\":3}", "[\"y\",3]", "[3,\"y\"]", "{\"y\":[[1]]}"]
["{\"k\":5}", "[\"zz\",5]", "[5,\"zz\"]", "{\"zz\":[[1]]}"]
SELECT json_object('k': k), json_object('k': k ABSENT ON NULL), json_object(), json_array() FROM a WHERE id = 4;
> trino: varchar, varchar, varchar, varchar
["{\"k\":null}", "{}", "{}", "[]"]
SELECT 0b101, 0o17, 1_0.5, U&'#0041' UESCAPE '#', trim(' a '), trim(LEADING FROM ' a '), DOUBLE PRECISION '1', json_value('{"a":1}', 'lax $.a' RETURNING bigint);
> trino: integer, integer, decimal(3,1), varchar, varchar, varchar, double, bigint
[5, 15, 10.5, "A", "a", "a ", 1, 1]
