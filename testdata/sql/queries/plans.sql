!include tables.sql

-- Grouping sets that are made from finer groups.
SELECT k, s, grouping(k, s), count(*), count(v), sum(v), avg(v), min(s), max(v), count_if(v > 5) FROM a GROUP BY CUBE (k, s);
> trino: integer, varchar, integer, bigint, bigint, bigint, double, varchar, bigint, bigint
[null, null, 3, 7, 5, 45, 9, "x", 20, 3]
[2, null, 1, 1, 0, null, null, "x", null, 0]
[3, null, 1, 1, 1, 10, 10, "zz", 10, 1]
[4, null, 1, 1, 1, 0, 0, "y", 0, 0]
[null, "x", 2, 2, 1, 10, 10, "x", 10, 1]
[null, null, 2, 1, 1, 5, 5, null, 5, 0]
[null, "zz", 2, 1, 1, 10, 10, "zz", 10, 1]
[null, "xy", 2, 1, 0, null, null, "xy", null, 0]
[1, "x", 0, 1, 1, 10, 10, "x", 10, 1]
[1, "y", 0, 1, 1, 20, 20, "y", 20, 1]
[3, "zz", 0, 1, 1, 10, 10, "zz", 10, 1]
[4, "y", 0, 1, 1, 0, 0, "y", 0, 0]
[null, "xy", 0, 1, 0, null, null, "xy", null, 0]
[1, null, 1, 2, 2, 30, 15, "x", 20, 2]
[null, null, 1, 2, 1, 5, 5, "xy", 5, 0]
[null, "y", 2, 2, 2, 20, 10, "y", 20, 1]
[2, "x", 0, 1, 0, null, null, "x", null, 0]
[null, null, 0, 1, 1, 5, 5, null, 5, 0]
SELECT k, s, sum(v) FILTER (WHERE id > 2), bool_and(v > 0), bitwise_or_agg(v) FROM a GROUP BY GROUPING SETS ((k), (s), (k), ());
> trino: integer, varchar, bigint, boolean, bigint
[2, null, null, null, null]
[null, null, 5, true, 5]
[3, null, 10, true, 10]
[4, null, 0, false, 0]
[2, null, null, null, null]
[null, null, 5, true, 5]
[1, null, null, true, 30]
[null, "x", null, true, 10]
[null, "y", 0, false, 20]
[null, null, 5, true, 5]
[null, "zz", 10, true, 10]
[null, "xy", null, null, null]
[1, null, null, true, 30]
[3, null, 10, true, 10]
[4, null, 0, false, 0]
[null, null, 15, false, 31]
SELECT k, count(*), sum(v), avg(v), max(s) FROM e GROUP BY ROLLUP (k);
> trino: integer, bigint, bigint, double, varchar
[null, 0, null, null, null]
SELECT k, s, count(*) FROM e GROUP BY GROUPING SETS ((k), (s));
> trino: integer, varchar, bigint
SELECT s, avg(CAST(v AS decimal(5, 1)) / 3), avg(CAST(-v AS decimal(25, 0))), sum(CAST(v AS decimal(9, 2))), sum(CAST(v AS real)), avg(CAST(k AS real)) FROM a GROUP BY ROLLUP (s);
> trino: varchar, decimal(5,1), decimal(25,0), decimal(38,2), real, real
[null, 3.0, -9, 45.00, 45, 2.2]
["x", 3.3, -10, 10.00, 10, 1.5]
["y", 3.4, -10, 20.00, 20, 2.5]
[null, 1.7, -5, 5.00, 5, null]
["zz", 3.3, -10, 10.00, 10, 3]
["xy", null, null, null, null, null]
SELECT k, count(DISTINCT s), sum(v) FROM a GROUP BY ROLLUP (k);
> trino: integer, bigint, bigint
[null, 4, 45]
[2, 1, null]
[3, 1, 10]
[4, 1, 0]
[1, 2, 30]
[null, 1, 5]
SELECT x, y, sum(v) FROM (VALUES (1, 1, 9223372036854775807), (1, 2, -9223372036854775807), (2, 1, -5)) t (x, y, v) GROUP BY GROUPING SETS ((x), (y));
> trino: integer, integer, bigint
[2, null, -5]
[null, 2, -9223372036854775807]
[1, null, 0]
[null, 1, 9223372036854775802]
SELECT x, sum(v) FROM (VALUES (1, 9223372036854775807), (2, 1)) t (x, v) GROUP BY ROLLUP (x);
> trino refuses: bigint addition overflow: 9223372036854775807 + 1
SELECT count(*), sum(n), sum(t) FROM (SELECT count(*) AS n, sum(v) AS t FROM (SELECT *, id % 2 AS p, id % 3 AS q, id > 4 AS r FROM a) GROUP BY CUBE (id, k, s, v, p, q, r));
> trino: bigint, bigint, bigint
[857, 896, 5760]
SELECT k, (SELECT max(n) FROM (SELECT count(*) AS n FROM b WHERE b.k = c.k GROUP BY GROUPING SETS ((v), (s)))) FROM c;
> duckdb: integer, bigint
[1, 2]
[3, null]
[3, null]
[5, 1]

-- WITH queries that run once for uses with different filters.
WITH w AS (SELECT x.k, y.v, z.s FROM a x JOIN b y ON x.id = y.id JOIN c z ON y.id = z.id JOIN a u ON u.id = z.id) SELECT k, v, s FROM w WHERE k = 1 UNION ALL SELECT k, v, s FROM w WHERE s = 'zz' UNION ALL SELECT 9, count(*), max(s) FROM w WHERE v > 5;
> trino: integer, bigint, varchar
[9, 3, "y"]
[1, 10, "x"]
[1, 7, "x"]
[null, 5, "zz"]

-- A filter on a rank.
SELECT id FROM (SELECT id, rank() OVER (PARTITION BY s ORDER BY v) AS n FROM a) WHERE n IN (2, 3);
> trino: integer
[3]
[2]
SELECT id FROM (SELECT id, row_number() OVER (ORDER BY id DESC) AS n FROM a) WHERE n < 3 OR n = 5;
> trino: integer
[7]
[6]
[3]
SELECT id FROM (SELECT id, row_number() OVER (ORDER BY id DESC) AS n FROM a) WHERE NOT (n > 2);
> trino: integer
[7]
[6]
SELECT id FROM (SELECT id, row_number() OVER (ORDER BY id DESC) AS n FROM a) WHERE n <> 2;
> trino: integer
[7]
[5]
[4]
[3]
[2]
[1]
SELECT id FROM (SELECT id, row_number() OVER (ORDER BY id DESC) AS n FROM a) WHERE n < 2.5;
> trino: integer
[7]
[6]

-- A subquery of several columns is a ROW with their names.
SELECT (SELECT id, s, k + 1 FROM a WHERE id = 2).s, typeof((SELECT id, k + 1, s AS name FROM a WHERE id = 2));
> trino: varchar, varchar
["y", "row(id integer, integer, name varchar)"]

-- Fields of a ROW are read as columns, and are NULL where a ROW around them is.
CREATE TABLE nest WITH (table_type = '$FORMAT') AS SELECT id, CAST(r AS row(x bigint, y row(s varchar, l array(row(p integer, q integer))))) AS r FROM (VALUES (1, ROW(1, ROW('u', ARRAY[ROW(1, 2), NULL]))), (2, NULL), (3, ROW(NULL, NULL)), (4, ROW(3, ROW(NULL, ARRAY[]))), (5, ROW(3, ROW('u', NULL)))) t (id, r);
SELECT id, r.x, r.y.s, cardinality(r.y.l), r.y IS NULL FROM nest;
> trino: integer, bigint, varchar, bigint, boolean
[1, 1, "u", 2, false]
[2, null, null, null, true]
[3, null, null, null, true]
[4, 3, null, 0, false]
[5, 3, "u", null, false]
SELECT id, r FROM nest WHERE r.y.s = 'u' AND r.x > 1;
> trino: integer, row(x bigint, y row(s varchar, l array(row(p integer, q integer))))
[5, {"x":3,"y":{"s":"u","l":null}}]
SELECT id, r IS NULL FROM nest WHERE r.x IS NULL;
> trino: integer, boolean
[2, true]
[3, false]
SELECT r.y.s, count(*), sum(r.x) FROM nest GROUP BY r.y.s;
> trino: varchar, bigint, bigint
[null, 3, 3]
["u", 2, 4]
SELECT r.x, count(*) FROM (SELECT r FROM nest GROUP BY r) GROUP BY 1;
> trino: bigint, bigint
[null, 2]
[3, 2]
[1, 1]
SELECT id, t.q FROM nest, UNNEST(r.y.l) t;
> trino: integer, integer
[1, 2]
[1, null]
SELECT c.id, nest.id, r.y.s FROM c LEFT JOIN nest ON r.x = c.k;
> trino: integer, integer, varchar
[1, 1, "u"]
[2, 5, "u"]
[2, 4, null]
[3, 5, "u"]
[3, 4, null]
[4, null, null]
SELECT id FROM nest WHERE r.x IN (SELECT k FROM c);
> trino: integer
[1]
[4]
[5]

-- Joins that search by inequalities, over enough rows to do so.
CREATE TABLE spans WITH (table_type = '$FORMAT') AS SELECT n AS id, n % 3 AS k, nullif(n * 37 % 101, 5) AS lo, nullif(n * 37 % 101 + n * n % 7 + IF(n % 50 = 0, 90, -1), 9) AS hi, CAST(n * 11 % 40 AS varchar) AS s, IF(n % 17 = 0, nan(), n * 7 % 31 - 15e0) AS d FROM UNNEST(sequence(1, 300)) t (n);
SELECT count(*), sum(x.id * y.id) FROM spans x JOIN spans y ON x.id BETWEEN y.id AND y.id + 1;
> trino: bigint, bigint
[599, 18044950]
SELECT count(*), sum(x.id * y.id) FROM spans x JOIN spans y ON y.lo > x.lo AND y.lo < x.hi;
> trino: bigint, bigint
[1170, 26499670]
SELECT count(*), count(x.id), count(y.id), sum(x.id * y.id) FROM spans x FULL JOIN spans y ON x.lo < y.hi AND y.lo < x.hi AND x.id + y.id > 200;
> trino: bigint, bigint, bigint, bigint
[2032, 2012, 2012, 55547654]
SELECT count(*), count(y.id), sum(x.id * y.id) FROM spans x LEFT JOIN spans y ON x.k = y.k AND x.lo >= y.lo AND x.lo <= y.hi - 3;
> trino: bigint, bigint, bigint
[448, 318, 7921655]
SELECT count(*), sum(x.id * y.id) FROM spans x JOIN spans y ON x.s < y.s;
> trino: bigint, bigint
[43870, 993628895]
SELECT count(*), sum(x.id * y.id) FROM spans x JOIN spans y ON x.d <= y.d AND y.d < x.d + 2;
> trino: bigint, bigint
[5097, 115417408]
SELECT count(*), sum(x.id * y.id) FROM spans x JOIN spans y ON x.lo > y.hi AND x.d > y.d;
> trino: bigint, bigint
[18264, 416077148]
SELECT count(*), sum(id) FROM spans x WHERE EXISTS (SELECT 1 FROM spans y WHERE y.k = x.k AND y.lo > x.hi + 20 AND y.id < x.id);
> trino: bigint, bigint
[212, 33778]
SELECT count(*), sum(id) FROM spans x WHERE NOT EXISTS (SELECT 1 FROM spans y WHERE y.lo > x.lo AND y.hi <= x.lo);
> trino: bigint, bigint
[179, 26804]
SELECT count(*), sum(id) FROM spans WHERE d > (SELECT min(d) + 28 FROM spans) OR lo <= (SELECT max(v) FROM e);
> trino: bigint, bigint
[19, 2839]
SELECT count(*), sum(id) FROM spans WHERE lo < (SELECT max(v) FROM c);
> trino: bigint, bigint
[56, 8499]

-- A join on OR gives each pair once.
SELECT count(*), sum(x.id * y.id) FROM spans x JOIN spans y ON x.lo = y.lo OR x.hi = y.hi AND x.k > 0 OR x.s = y.s WHERE x.id <= y.id + 100;
> trino: bigint, bigint
[2470, 59332140]
SELECT count(*), sum(id) FROM spans x WHERE EXISTS (SELECT 1 FROM spans y WHERE (x.lo = y.hi OR x.hi = y.lo AND y.k = 1) AND y.id < x.id);
> trino: bigint, bigint
[214, 38740]
SELECT count(*), sum(id) FROM spans x WHERE NOT EXISTS (SELECT 1 FROM spans y WHERE y.id > 90 AND (x.lo = y.id OR x.hi = y.id));
> trino: bigint, bigint
[263, 39257]
SELECT sum(x.id * coalesce(y.id, -1)), count(*), count(y.id) FROM spans x LEFT JOIN spans y ON (x.lo = y.hi OR x.hi = y.id AND x.k > 0) AND y.id < x.id;
> trino: bigint, bigint, bigint
[10580498, 635, 570]
SELECT sum(coalesce(x.id, -1) * y.id), count(*), count(x.s) FROM spans x RIGHT JOIN spans y ON x.lo = y.id AND y.k = 1 OR x.id = y.hi + 50;
> trino: bigint, bigint, bigint
[5404195, 399, 397]
SELECT sum(coalesce(x.id, -1) * coalesce(y.id, -3)), count(*), count(x.id), count(y.id) FROM spans x FULL JOIN spans y ON x.lo = y.id OR x.id = y.hi + 50 OR x.d = y.id AND x.s = y.s;
> trino: bigint, bigint, bigint, bigint
[6914473, 598, 596, 596]
EXPLAIN SELECT 1 FROM spans x FULL JOIN spans y ON x.lo = y.id OR x.id = y.hi;
> matches: Union .*Inner join on .*Inner join on .*Mark join on .*Mark join on

-- Extremes that are sought by a sort.
SELECT min(lo), max(hi), max(s), count(*) FROM spans;
> trino: bigint, bigint, varchar, bigint
[0, 188, "9", 300]
SELECT max(v) FROM a WHERE k IS NULL;
> trino: bigint
[5]
SELECT min(lo), sum(k), max(k), count(DISTINCT s), max(hi) FILTER (WHERE k = 1), max(id) FROM spans;
> trino: bigint, bigint, bigint, bigint, bigint, bigint
[0, 300, 2, 40, 158, 300]
SELECT min(v) FROM a WHERE id = 3;
> trino: bigint
[null]
SELECT min(v), max(s), count(*) FROM e;
> trino: integer, varchar, bigint
[null, null, 0]
SELECT max(d) FROM spans;
> trino: double
[15]
