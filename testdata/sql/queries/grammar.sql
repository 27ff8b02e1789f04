!include tables.sql
!include typed_tables.sql

-- Unusual spellings and corners of the grammar.
SELECT 1 limit, 2 offset FROM c;
> trino: integer, integer
[1, 2]
[1, 2]
[1, 2]
[1, 2]
SELECT id AS "select", k AS limit, v "offset" FROM c ORDER BY limit DESC, "select";
> trino: integer, integer, integer
[4, 5, 2]
[2, 3, 10]
[3, 3, 20]
[1, 1, 1]
SELECT * FROM (VALUES (1, 2)) t (offset, fetch) WHERE offset = 1 AND fetch = 2;
> trino: integer, integer
[1, 2]
SELECT date, time, timestamp, interval, array, map, row, position, substring, filter, over, window, first, zone FROM (VALUES (1,2,3,4,5,6,7,8,9,10,11,12,13,14)) t (date, time, timestamp, interval, array, map, row, position, substring, filter, over, window, first, zone);
> trino: integer, integer, integer, integer, integer, integer, integer, integer, integer, integer, integer, integer, integer, integer
[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14]
SELECT -2 * -k, - - k, -k % 2, -(1), +-1, 1 - -1, -1.5, -0e0 FROM c;
> trino: integer, integer, integer, integer, integer, integer, decimal(2,1), double
[2, 1, -1, -1, -1, 2, -1.5, -0]
[6, 3, -1, -1, -1, 2, -1.5, -0]
[6, 3, -1, -1, -1, 2, -1.5, -0]
[10, 5, -1, -1, -1, 2, -1.5, -0]
SELECT - 9223372036854775808, -2147483648, typeof(-2147483648), typeof(- 2147483648), typeof(-(2147483648));
> trino: bigint, integer, varchar, varchar, varchar
[-9223372036854775808, -2147483648, "integer", "integer", "bigint"]
SELECT 'a' || 'b' = 'ab', 1 + 2 IN (3), NOT NULL IS NULL, 1 BETWEEN 0 AND 2 AND true;
> trino: boolean, boolean, boolean, boolean
[true, true, false, true]
SELECT (1 = 1) = true, (k IS NULL) IS NULL FROM c;
> trino: boolean, boolean
[true, false]
[true, false]
[true, false]
[true, false]
SELECT ((SELECT 1)), ((SELECT 1) + 1), (((SELECT 1) UNION (SELECT 1)) LIMIT 1), (VALUES 5), (WITH t AS (SELECT 2) TABLE t);
> trino: integer, integer, integer, integer, integer
[1, 2, 1, 5, 2]
SELECT * FROM ((SELECT 1 x) UNION ALL (SELECT 2)) t;
> trino: integer
[2]
[1]
SELECT * FROM (((SELECT 1 x)) t CROSS JOIN ((SELECT 2 y) u));
> trino: integer, integer
[1, 2]
SELECT * FROM ((VALUES 1) t (x) JOIN (VALUES 1) u (y) ON x = y) v (p, q);
> trino: integer, integer
[1, 1]
SELECT 1 IN ((SELECT 1), 2), 1 IN ((SELECT 2)), 1 IN (((SELECT 1)));
> trino: boolean, boolean, boolean
[true, false, true]
SELECT EXISTS (VALUES 1), EXISTS ((SELECT 1) EXCEPT (SELECT 1)), NOT EXISTS (TABLE e );
> trino: boolean, boolean, boolean
[true, false, true]
SELECT (ROW(1, 'a')).* AS (x, y);
> trino: integer, varchar
[1, "a"]
SELECT ROW(1, 2).*, t.* AS (z) FROM (VALUES 3) t;
> trino: integer, integer, integer
[1, 2, 3]
SELECT CAST(ROW(1, 2) AS ROW(x bigint, y double)).y, ARRAY[ARRAY[1]][1][1], MAP(ARRAY[1], ARRAY[ROW(7)])[1][1];
> trino: double, integer, integer
[2, 1, 7]
SELECT typeof(CAST('a' AS char)), typeof(CAST(1 AS decimal(5))), typeof(CAST(NULL AS time(0))), typeof(CAST(NULL AS INTERVAL DAY TO SECOND));
> trino: varchar, varchar, varchar, varchar
["char(1)", "decimal(5,0)", "time(0)", "interval day to second"]
SELECT CHAR 'ab', VARCHAR 'x', BOOLEAN 'true', INT '3', VARBINARY 'ab' IS NULL;
> trino: char(2), varchar, boolean, integer, boolean
["ab", "x", true, 3, false]
SELECT CAST(INTERVAL '1' DAY AS varchar), CAST(INTERVAL - '1:30' HOUR TO MINUTE AS varchar), CAST(INTERVAL '2' YEAR AS varchar);
> trino: varchar, varchar, varchar
["1 00:00:00.000", "-0 01:30:00.000", "2-0"]
SELECT EXTRACT(DAY FROM INTERVAL '3' DAY), EXTRACT(TIMEZONE_HOUR FROM TIMESTAMP '2020-01-01 00:00 +02:00'), EXTRACT(YOW FROM DATE '2021-01-01'), EXTRACT(WEEK FROM DATE '2021-01-01');
> trino: bigint, bigint, bigint, bigint
[3, 2, 2020, 53]
SELECT CAST(TIMESTAMP '2020-01-01 00:00 UTC' AT TIME ZONE INTERVAL '2' HOUR AS varchar), CAST(TIMESTAMP '2020-01-01 00:00' AT TIME ZONE 'Asia/Tokyo' AS varchar);
> trino: varchar, varchar
["2020-01-01 02:00:00 +02:00", "2020-01-01 09:00:00 Asia/Tokyo"]
SELECT trim('x' FROM 'xax'), trim(BOTH FROM ' a '), trim('xax', 'x'), substring('abc' FROM -2 FOR 1), normalize('a', NFKC), position('' IN 'a');
> trino: varchar, varchar, varchar, varchar, varchar, bigint
["a", "a", "a", "b", "a", 1]
SELECT listagg(s) WITHIN GROUP (ORDER BY id), listagg(DISTINCT s, ',' ON OVERFLOW ERROR) WITHIN GROUP (ORDER BY s) FROM a;
> trino: varchar, varchar
["xyxzzyxy", "x,xy,y,zz"]
SELECT array_agg(DISTINCT k ORDER BY k DESC NULLS FIRST), array_agg(DISTINCT id + 1 ORDER BY id + 1) FROM a;
> trino: array(integer), array(integer)
[[null,4,3,2,1], [2,3,4,5,6,7,8]]
SELECT approx_percentile(v, 0.5), approx_percentile(v, ARRAY[0.0, 1.0]), max_by(s, id, 2), geometric_mean(id) FROM c;
> trino: bigint, array(bigint), array(varchar), double
[10, [1,20], ["zz","y"], 2.213363839400643]
SELECT k FROM a GROUP BY (k), (), (k, s) ORDER BY 1;
> trino: integer
[1]
[1]
[2]
[3]
[4]
[null]
[null]
SELECT k + 1 FROM c GROUP BY (k) + 1;
> trino: integer
[2]
[4]
[6]
SELECT (k, s) FROM c GROUP BY 1;
> trino: row(integer, varchar)
[{"field0":3,"field1":"x"}]
[{"field0":1,"field1":"x"}]
[{"field0":3,"field1":"y"}]
[{"field0":5,"field1":"zz"}]
SELECT (k, s) FROM c GROUP BY (k, s);
> trino: row(integer, varchar)
[{"field0":3,"field1":"x"}]
[{"field0":3,"field1":"y"}]
[{"field0":1,"field1":"x"}]
[{"field0":5,"field1":"zz"}]
SELECT count(*) FROM c GROUP BY ROW(k, s);
> trino: bigint
[1]
[1]
[1]
[1]
SELECT count(*) FROM c GROUP BY 'a', NULL, 1 + 1;
> trino: bigint
[4]
SELECT k, count(*) FROM c GROUP BY ALL k;
> trino: integer, bigint
[5, 1]
[1, 1]
[3, 2]
SELECT c.k FROM c GROUP BY k HAVING c.k > 1 AND EXISTS (SELECT 1 FROM a WHERE a.k = c.k);
> trino: integer
[3]
SELECT CASE WHEN k BETWEEN 1 AND 3 THEN 'in' END, count(*) FROM a GROUP BY k BETWEEN 1 AND 3;
> trino: varchar, bigint
["in", 4]
[null, 2]
[null, 1]
SELECT k IN (1, 3), nullif(k, 1), count(*) FROM a GROUP BY k IN (1, 3), nullif(k, 1);
> trino: boolean, integer, bigint
[false, 2, 1]
[true, 3, 1]
[true, null, 2]
[null, null, 2]
[false, 4, 1]
SELECT filter(ARRAY[1, 2], x -> x > k), count(*) FROM c GROUP BY filter(ARRAY[1, 2], x -> x > k);
> trino: array(integer), bigint
[[2], 1]
[[], 3]
SELECT id FROM c ORDER BY 'x', NULL, 1.5, id DESC;
> trino: integer
[4]
[3]
[2]
[1]
SELECT id AS k FROM c ORDER BY k + v DESC, c.k;
> trino: integer
[3]
[2]
[4]
[1]
SELECT r AS id FROM n WHERE id IN (1, 4) ORDER BY id.x DESC;
> trino: row(x integer, y row(p integer, q varchar))
[{"x":4,"y":{"p":null,"q":"b"}}]
[{"x":1,"y":{"p":2,"q":"a"}}]
SELECT r.x FROM n ORDER BY x, id;
> trino: integer
[1]
[4]
[null]
[null]
SELECT DISTINCT r.x FROM n ORDER BY r.x;
> trino: integer
[1]
[4]
[null]
SELECT DISTINCT rank() OVER (ORDER BY k) FROM c ORDER BY rank() OVER (ORDER BY k) DESC;
> trino: bigint
[4]
[2]
[1]
SELECT DISTINCT 1, k > 1 FROM c ORDER BY k > 1;
> trino: integer, boolean
[1, false]
[1, true]
SELECT DISTINCT year(ts) > 2020 FROM m ORDER BY year(ts) > 2020;
> trino: boolean
[false]
[true]
[null]
SELECT DISTINCT NULL, ARRAY[k], MAP(ARRAY[1], ARRAY[2]) IS NULL FROM c;
> trino: unknown, array(integer), boolean
[null, [1], false]
[null, [3], false]
[null, [5], false]
SELECT NULL UNION SELECT NULL;
> trino: unknown
[null]
SELECT NULL INTERSECT SELECT NULL;
> trino: unknown
[null]
SELECT * FROM (SELECT NULL x) p JOIN (SELECT NULL y) q ON x = y OR x IS NOT DISTINCT FROM y;
> trino: unknown, unknown
[null, null]
SELECT x IN (SELECT NULL), x = ANY (SELECT 1), x > ALL (SELECT NULL) FROM (VALUES NULL) t (x);
> trino: boolean, boolean, boolean
[null, null, null]
SELECT * FROM UNNEST(ARRAY[]) t (x);
> trino: unknown
SELECT * FROM UNNEST(ARRAY[NULL, NULL]) WITH ORDINALITY;
> trino: unknown, bigint
[null, 1]
[null, 2]
SELECT * FROM UNNEST(MAP(ARRAY[1], ARRAY[ROW(2, 3)]), ARRAY[ARRAY[1], ARRAY[2]]);
> trino: integer, row(integer, integer), array(integer)
[1, {"field0":2,"field1":3}, [1]]
[null, null, [2]]
SELECT x, y FROM UNNEST(ARRAY[ARRAY[1, 2], ARRAY[3]]) t (x), UNNEST(x) u (y);
> trino: array(integer), integer
[[1,2], 1]
[[1,2], 2]
[[3], 3]
SELECT id, x FROM c JOIN UNNEST(ARRAY[k, v]) t (x) ON true WHERE x > id;
> trino: integer, integer
[2, 3]
[2, 10]
[3, 20]
[4, 5]
SELECT id, x FROM c RIGHT JOIN UNNEST(ARRAY[1, 9]) t (x) ON true WHERE id = 1;
> trino: integer, integer
[1, 1]
[1, 9]
SELECT 'a' UNION ALL SELECT CHAR 'bc';
> trino: char(2)
["a "]
["bc"]
SELECT (1, 'a') EXCEPT SELECT (1, 'b');
> trino: row(integer, varchar)
[{"field0":1,"field1":"a"}]
VALUES (NULL, 1), (ROW(1, 2), 2);
> trino: row(integer, integer), integer
[null, 1]
[{"field0":1,"field1":2}, 2]
VALUES CAST(ROW(1, 2) AS row(x int, y int));
> trino: integer, integer
[1, 2]
TABLE c ORDER BY id DESC LIMIT 1;
> trino: integer, integer, integer, varchar
[4, 5, 2, "zz"]
SELECT id FROM c ORDER BY id OFFSET 1 ROW LIMIT ALL;
> trino: integer
[2]
[3]
[4]
SELECT id FROM c ORDER BY id OFFSET 9223372036854775807 LIMIT 9223372036854775807;
> trino: integer
SELECT id, ntile(2) OVER w, first_value(s) IGNORE NULLS OVER w, nth_value(k, 2) RESPECT NULLS OVER w FROM a WINDOW w AS (ORDER BY id DESC);
> trino: integer, bigint, varchar, integer
[7, 1, "xy", null]
[6, 1, "xy", 4]
[5, 1, "xy", 4]
[4, 1, "xy", 4]
[3, 2, "xy", 4]
[2, 2, "xy", 4]
[1, 2, "xy", 4]
SELECT id, sum(k) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING), count(*) OVER (PARTITION BY 1, 'a' ORDER BY 1) FROM c;
> trino: integer, bigint, bigint
[1, 12, 4]
[2, 12, 4]
[3, 12, 4]
[4, 12, 4]
SELECT id, sum(id) OVER (ORDER BY k, id RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING), array_agg(id) OVER (ORDER BY id ROWS BETWEEN 2 FOLLOWING AND 1 FOLLOWING) FROM c;
> trino: integer, bigint, array(integer)
[1, 10, null]
[2, 9, null]
[3, 7, null]
[4, 4, null]
SELECT id, count(*) OVER (ORDER BY f RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING), count(*) OVER (ORDER BY ts DESC RANGE INTERVAL '12' HOUR PRECEDING) FROM m;
> trino: integer, bigint, bigint
[5, 2, 1]
[3, 1, 1]
[2, 1, 2]
[1, 2, 2]
[4, 1, 1]
SELECT id, rank() OVER (ORDER BY (SELECT count(*) FROM a WHERE a.k = c.k)), rank() OVER (ORDER BY id) IN (SELECT k FROM b ) FROM c;
> trino: integer, bigint, boolean
[4, 1, null]
[2, 2, true]
[3, 2, null]
[1, 4, true]
SELECT id, lag(id, k, -1) OVER (ORDER BY id), lead(s, 1, 'none at all') OVER (ORDER BY id) FROM c;
> trino: integer, integer, varchar
[1, -1, "x"]
[2, -1, "y"]
[3, -1, "zz"]
[4, -1, "none at all"]
SELECT k, sum(sum(v)) OVER (ORDER BY k), rank() OVER w FROM c GROUP BY k WINDOW w AS (ORDER BY max(id) DESC);
> trino: integer, bigint, bigint
[5, 33, 1]
[3, 31, 2]
[1, 1, 3]
SELECT id FROM c WHERE (SELECT ok FROM m WHERE m.id = c.id);
> trino: integer
[1]
[4]
SELECT (k, v) = (SELECT k, v FROM c WHERE id = 2) FROM c;
> trino: boolean
[false]
[true]
[false]
[false]
SELECT (k, v) NOT IN (SELECT k, v FROM c ) FROM c;
> trino: boolean
[false]
[false]
[false]
[false]
SELECT ARRAY[k] IN (SELECT ARRAY[k] FROM c WHERE k > 1) FROM c;
> trino: boolean
[false]
[true]
[true]
[true]
SELECT d IN (SELECT ts FROM m ), tz IN (SELECT d FROM m WHERE d IS NOT NULL) FROM m;
> trino: boolean, boolean
[null, false]
[true, true]
[null, false]
[null, null]
[null, false]
SELECT CAST(s AS char(3)) IN (SELECT CAST(s AS char(5)) FROM c ), CAST(s AS char(3)) IN (SELECT s FROM c ) FROM b;
> trino: boolean, boolean
[true, true]
[true, true]
[null, null]
[true, true]
[true, true]
[false, false]
SELECT x.id, y.id FROM c x JOIN c y ON (x.k, x.s) = (y.k, y.s) AND x.id <> y.id OR (x.id, 1) < (y.id - 2, 2);
> trino: integer, integer
[1, 3]
[1, 4]
[2, 4]
SELECT * FROM c x JOIN c y USING (id) JOIN c z USING (id) WHERE id = 1;
> trino: integer, integer, integer, varchar, integer, integer, varchar, integer, integer, varchar
[1, 1, 1, "x", 1, 1, "x", 1, 1, "x"]
SELECT * FROM (SELECT 1 k) x FULL JOIN (SELECT 1.5 k) y USING (k);
> trino: decimal(11,1)
[1.0]
[1.5]
SELECT (WITH t AS (SELECT c.id AS x) SELECT x + 1 FROM t) FROM c;
> trino: integer
[2]
[3]
[4]
[5]
WITH RECURSIVE t (n, p) AS (SELECT 1, CAST('a' AS varchar) UNION ALL SELECT n + 1, p || 'b' FROM t WHERE n < 3) SELECT x.p, y.p FROM t x JOIN t y ON x.n = y.n + 1;
> trino: varchar, varchar
["ab", "a"]
["abb", "ab"]
WITH RECURSIVE t (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n IN (VALUES 1, 2) AND EXISTS (SELECT 1 FROM (VALUES 1, 2, 3) u (x) WHERE x > n)) SELECT * FROM t;
> trino: integer
[1]
[2]
[3]
SELECT current_date IS NULL, localtime(0) IS NULL, current_timestamp(6) IS NULL, current_user IS NULL, current_catalog IS NULL AND false;
> trino: boolean, boolean, boolean, boolean, boolean
[false, false, false, false, false]
SELECT json_value('{"a":1}' FORMAT JSON, 'lax $.a'), json_exists('{}', 'strict $.a' FALSE ON ERROR);
> trino: varchar, boolean
["1", false]
SELECT json_object('a' VALUE DATE '2020-01-02'), json_array(true, 1.50, 1e0, 'x"y', CAST(NULL AS int) NULL ON NULL);
> trino: varchar, varchar
["{\"a\":\"2020-01-02\"}", "[true,1.50,1.0,\"x\\\"y\",null]"]
SELECT if(true, 1), try(1 / 0), coalesce(NULL, NULL), "abs"(-1), "count"(*);
> trino: integer, integer, unknown, integer, bigint
[1, null, null, 1, 1]
SELECT format('%s', ROW(1, 2)[1]), concat_ws(',', ARRAY['a', 'b']);
> trino: varchar, varchar
["1", "a,b"]
SELECT transform(ARRAY[1], x -> transform(ARRAY[2], x -> x + 1)), transform(ARRAY[1], id -> id + k), array_sort(ARRAY[1, 2], (x, y) -> y - x) FROM c;
> trino: array(array(integer)), array(integer), array(integer)
[[[3]], [2], [2,1]]
[[[3]], [4], [2,1]]
[[[3]], [4], [2,1]]
[[[3]], [6], [2,1]]
SELECT * FROM (SELECT transform(ARRAY[1, 2], x -> x + k) AS t, k FROM c ) WHERE any_match(ARRAY[3], x -> contains(t, x + 1));
> trino: array(integer), integer
[[4,5], 3]
[[4,5], 3]
SELECT (SELECT max(c.id)) FROM c;
> error: enclosing query is not supported
