!include tables.sql
!include typed_tables.sql

-- Scalar subqueries, and the count over no rows.
SELECT id, (SELECT count(*) FROM b WHERE b.k = a.k), (SELECT count(*) + 1 FROM b WHERE b.k > a.k) FROM a;
> trino: integer, bigint, bigint
[1, 2, 4]
[3, 2, 2]
[5, 0, 2]
[6, 0, 2]
[7, 0, 1]
[2, 2, 4]
[4, 0, 1]
SELECT id, (SELECT count(*) FROM b WHERE b.k = a.k HAVING count(*) <> 2) FROM a;
> duckdb: integer, bigint
[1, null]
[2, null]
[3, null]
[4, 0]
[5, 0]
[6, 0]
[7, 0]
SELECT id, (SELECT count(*) FROM b WHERE b.k = a.k GROUP BY b.k) FROM a;
> trino: integer, bigint
[1, 2]
[2, 2]
[3, 2]
[4, null]
[5, null]
[6, null]
[7, null]
SELECT id, (SELECT coalesce(sum(b.v), a.id) FROM b WHERE b.k IS NOT DISTINCT FROM a.k) FROM a;
> trino: integer, bigint
[1, 20]
[2, 20]
[3, 27]
[4, 5]
[5, 5]
[6, 6]
[7, 5]
SELECT id, (SELECT sum(b.v + a.id) FROM b WHERE b.k = a.k + 1) FROM a;
> duckdb: integer, bigint
[1, 29]
[2, 31]
[6, null]
[3, null]
[4, null]
[5, null]
[7, null]
SELECT id, (SELECT 7 FROM c WHERE c.id = a.k), (SELECT a.id + 1), (SELECT a.id WHERE a.k = 1) FROM a;
> duckdb: integer, integer, integer, integer
[1, 7, 2, 1]
[2, 7, 3, 2]
[3, 7, 4, null]
[4, null, 5, null]
[5, 7, 6, null]
[6, 7, 7, null]
[7, null, 8, null]
SELECT id, (SELECT 100 / (c.v - 1) FROM c WHERE c.id = a.id + 1) FROM a;
> duckdb: integer, integer
[1, 11]
[2, 5]
[3, 100]
[4, null]
[5, null]
[6, null]
[7, null]
SELECT id, (SELECT (SELECT max(c.v) FROM c WHERE c.k = a.k AND c.id >= b.id) FROM b WHERE b.id = a.id) FROM a;
> duckdb: integer, integer
[1, 1]
[2, null]
[3, null]
[4, null]
[5, null]
[6, null]
[7, null]
SELECT id, (SELECT v FROM b WHERE b.k = a.k ORDER BY v DESC, id OFFSET 1 LIMIT 1) FROM a;
> duckdb: integer, integer
[1, 10]
[2, 10]
[3, 7]
[4, null]
[5, null]
[6, null]
[7, null]
SELECT (SELECT k, v FROM c WHERE id = 2)[2], (SELECT v FROM e);
> trino: integer, integer
[10, null]
SELECT id, (SELECT v FROM b WHERE b.k = a.k) FROM a;
> error: multiple rows|more than one row
SELECT k, (SELECT count(*) FROM b WHERE b.k = a.k), sum((SELECT max(v) FROM c WHERE c.id = a.id)) FROM a GROUP BY k;
> trino: integer, bigint, bigint
[1, 2, 11]
[3, 0, null]
[2, 2, 20]
[null, 0, 2]
[4, 0, null]
SELECT (SELECT count(*) FROM b WHERE b.k = a.k) AS n, count(*) FROM a GROUP BY 1;
> trino: bigint, bigint
[2, 3]
[0, 4]
SELECT k FROM a GROUP BY k HAVING count(*) IN (SELECT k FROM b);
> trino: integer
[1]
[3]
[2]
[null]
[4]
SELECT k, (SELECT count(*) FROM b WHERE b.id = a.id) FROM a GROUP BY k;
> error: must be in GROUP BY
SELECT id, (SELECT count(*) FROM m x WHERE x.f = m.f), (SELECT count(*) FROM m x WHERE x.p = m.id) FROM m;
> trino: integer, bigint, bigint
[1, 1, 0]
[2, 0, 1]
[3, 1, 0]
[4, 0, 0]
[5, 1, 0]
-- IN, ANY and ALL in three-valued logic.
SELECT id, k IN (SELECT k FROM b), k NOT IN (SELECT k FROM c), k IN (SELECT k FROM e), NULL IN (SELECT k FROM e), 3 IN (SELECT k FROM b) FROM a;
> trino: integer, boolean, boolean, boolean, boolean, boolean
[1, true, false, false, false, null]
[2, true, false, false, false, null]
[3, true, true, false, false, null]
[4, null, null, false, false, null]
[5, null, false, false, false, null]
[6, null, true, false, false, null]
[7, null, null, false, false, null]
SELECT id, v IN (SELECT v FROM b WHERE b.id >= a.id), v NOT IN (SELECT v FROM b WHERE b.k = a.k) FROM a;
> trino: integer, boolean, boolean
[3, null, null]
[5, true, true]
[6, false, true]
[1, true, false]
[2, true, true]
[4, true, true]
[7, false, true]
SELECT id FROM a WHERE v NOT IN (SELECT v FROM b WHERE b.k = a.k + 2);
> trino: integer
[1]
[2]
[3]
[4]
[6]
[7]
SELECT id, (k, v) IN (SELECT k, v FROM c) FROM a WHERE k IS NOT NULL AND v IS NOT NULL;
> trino: integer, boolean
[1, false]
[2, false]
[5, true]
[6, false]
SELECT id FROM a WHERE (k, s) IN (SELECT k, s FROM c WHERE c.id <= a.id) AND k IS NOT NULL;
> trino: integer
[1]
SELECT id, k > ALL (SELECT k FROM c WHERE k < 4), k < ANY (SELECT k FROM b), k = ALL (SELECT k FROM e), k <> ANY (SELECT k FROM c WHERE k = 3), k <> ALL (SELECT k FROM c) FROM a;
> trino: integer, boolean, boolean, boolean, boolean, boolean
[1, false, true, true, true, false]
[2, false, true, true, true, false]
[3, false, true, true, true, true]
[4, null, null, true, null, null]
[5, false, true, true, false, false]
[6, true, true, true, true, true]
[7, null, null, true, null, null]
SELECT id, v >= ALL (SELECT v FROM b WHERE b.k = a.k) FROM a;
> trino: integer, boolean
[1, true]
[2, true]
[3, null]
[4, true]
[5, true]
[6, true]
[7, true]
SELECT id, id IN (SELECT p FROM m), (id IN (SELECT k FROM c)) IN (SELECT ok FROM m WHERE ok) FROM a;
> trino: integer, boolean, boolean
[1, null, true]
[2, true, false]
[3, null, true]
[4, null, false]
[5, null, true]
[6, null, false]
[7, null, false]
SELECT id FROM a WHERE id IN ((SELECT k FROM c) UNION (SELECT 2));
> trino: integer
[1]
[2]
[3]
[5]
SELECT id FROM a WHERE id IN (SELECT id, k FROM c);
> error: 2 columns
-- EXISTS.
SELECT id FROM a WHERE EXISTS (SELECT count(*) FROM e WHERE e.k = a.k);
> trino: integer
[1]
[2]
[3]
[4]
[5]
[6]
[7]
SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k HAVING count(*) = 0);
> duckdb: integer
[4]
[5]
[6]
[7]
SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k OFFSET 1);
> duckdb: integer
[1]
[2]
[3]
SELECT id FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND NOT EXISTS (SELECT 1 FROM c WHERE c.k = b.k AND c.v < a.v));
> duckdb: integer
[1]
[2]
[4]
[5]
[6]
[7]
SELECT id FROM a WHERE EXISTS (SELECT k FROM b WHERE b.k = a.k UNION SELECT k FROM c WHERE c.id = a.k);
> duckdb: integer
[1]
[2]
[3]
[5]
[6]
SELECT * FROM (SELECT id, EXISTS (SELECT 1 FROM b WHERE b.k = a.k) AS found FROM a) WHERE NOT found;
> trino: integer, boolean
[4, false]
[5, false]
[6, false]
[7, false]
SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k AND b.v IN (SELECT v FROM c) AND a.id IN (SELECT k FROM c);
> trino: integer, integer
[1, 6]
[1, 1]
[2, null]
[3, 3]
[4, null]
[5, null]
[6, null]
[7, null]
SELECT a.id, b.id FROM a JOIN b ON b.id = (SELECT min(id) FROM b x WHERE x.k = a.k);
> trino: integer, integer
[1, 1]
[2, 1]
[3, 2]
-- LATERAL and UNNEST.
SELECT id, x, y FROM a, LATERAL (SELECT v + 1 AS x), LATERAL (SELECT x * 2 AS y);
> trino: integer, bigint, bigint
[1, 11, 22]
[2, 21, 42]
[3, null, null]
[4, 6, 12]
[5, 11, 22]
[6, 1, 2]
[7, null, null]
SELECT a.id, t.* FROM a LEFT JOIN LATERAL (SELECT 1 AS one, b.v FROM b WHERE b.k = a.k ORDER BY b.v, b.id LIMIT 1) t ON true;
> trino: integer, integer, integer
[1, 1, 10]
[2, 1, 10]
[3, 1, 7]
[4, null, null]
[5, null, null]
[6, null, null]
[7, null, null]
SELECT a.id, t.n FROM a LEFT JOIN LATERAL (SELECT count(*) AS n FROM b WHERE b.k = a.k) t ON t.n = 0;
> duckdb: integer, bigint
[4, 0]
[5, 0]
[6, 0]
[7, 0]
[1, null]
[2, null]
[3, null]
SELECT id, x FROM c, LATERAL (VALUES (k), (v)) t (x);
> duckdb: integer, integer
[1, 1]
[2, 10]
[3, 20]
[4, 2]
[1, 1]
[2, 3]
[3, 3]
[4, 5]
SELECT id, x, o FROM n LEFT JOIN UNNEST(xs) WITH ORDINALITY t (x, o) ON true;
> trino: integer, integer, bigint
[1, 1, 1]
[1, 2, 2]
[1, 2, 3]
[2, null, null]
[3, null, null]
[4, 3, 1]
[4, null, 2]
SELECT id, p, q FROM n LEFT JOIN UNNEST(rs) t (p, q) ON true;
> trino: integer, integer, varchar
[1, 1, "a"]
[1, 2, "b"]
[2, null, null]
[3, null, null]
[4, null, null]
[4, 3, null]
SELECT id, t.q FROM n, UNNEST(rs) t;
> trino: integer, varchar
[1, "a"]
[1, "b"]
[4, null]
[4, null]
SELECT id, x, key, value FROM n CROSS JOIN UNNEST(xs, kv) t (x, key, value) WHERE id < 4 OR x = 3;
> trino: integer, integer, varchar, integer
[1, 1, "a", 1]
[1, 2, null, null]
[1, 2, null, null]
[4, 3, "b", 2]
SELECT id, (SELECT count(DISTINCT x) FROM UNNEST(ARRAY[k, v]) t (x)), EXISTS (SELECT 1 FROM UNNEST(ARRAY[k, 3]) t (x) WHERE x > id) FROM a;
> duckdb: integer, bigint, boolean
[1, 2, true]
[2, 2, true]
[3, 1, false]
[4, 1, false]
[5, 2, false]
[6, 2, false]
[7, 0, false]
SELECT a.id, x FROM a, c CROSS JOIN UNNEST(ARRAY[a.k, a.v]) t (x) WHERE c.id = x;
> duckdb: integer, bigint
[1, 1]
[2, 1]
[3, 2]
[5, 3]
[6, 4]
SELECT id, x FROM c LEFT JOIN UNNEST(ARRAY[k, v]) t (x) ON x > 4;
> duckdb: integer, integer
[2, 10]
[3, 20]
[4, 5]
[1, null]
SELECT * FROM a RIGHT JOIN LATERAL (SELECT a.id) ON true;
> error: cannot refer to its left
SELECT * FROM a, (SELECT a.id);
> error: does not exist
