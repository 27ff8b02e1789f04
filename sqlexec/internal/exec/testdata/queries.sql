WITH t (id, g, n, d, x, s, day) AS (VALUES (1, 'a', 5, 1.25, 0.5e0, 'pear', DATE '2024-01-01'), (2, 'a', NULL, 2.50, nan(), 'fig', DATE '2024-01-02'), (3, 'a', 5, NULL, -2e0, NULL, DATE '2024-01-02'), (4, 'a', 9, -7.01, NULL, 'fig', DATE '2024-01-09'), (5, 'b', -3, 0.01, 8e0, '', NULL), (6, 'b', 0, 0.02, 1e3, 'lime', DATE '2023-12-31'), (7, NULL, 7, 99.99, 4e0, 'Pear', DATE '2024-02-29'), (8, 'c', NULL, NULL, NULL, NULL, NULL), (9, 'a', 6, 3.00, 3e0, 'date', DATE '2024-01-04')), big (v) AS (VALUES DECIMAL '99999999999999999999999999999999999999', DECIMAL '99999999999999999999999999999999999998', DECIMAL '99999999999999999999999999999999999990', DECIMAL '99999999999999999999999999999999999999'), many (i) AS (SELECT * FROM UNNEST(sequence(1, 3000)))
SELECT g, count(*), count(n), count_if(n > 0), sum(n), avg(n), sum(d), avg(d), sum(x), avg(x), sum(CAST(x AS real)), avg(CAST(d AS real)) FROM t GROUP BY g ORDER BY g
SELECT g, min(n), max(n), min(d), max(d), min(x), max(x), min(s), max(s), min(day), max(day), min(n > 0), max(CAST(d AS decimal(30, 2))) FROM t GROUP BY g ORDER BY g
SELECT g, min_by(id, d), max_by(s, d), max_by(id, x), min_by(id, x), max(n, 2), min(s, 2), max_by(id, d, 2), min_by(s, id, 3) FROM t GROUP BY g ORDER BY g
SELECT g, bool_and(n > 0), bool_or(n > 5), every(s <> ''), bitwise_and_agg(n), bitwise_or_agg(n) FROM t GROUP BY g ORDER BY g
SELECT g, var_samp(n), var_pop(n), stddev(d), stddev_pop(d), skewness(n), kurtosis(n), geometric_mean(id), geometric_mean(abs(d)) FROM t GROUP BY g ORDER BY g
SELECT g, corr(n, id * 1e0), covar_samp(n, id), covar_pop(d, id * 1e0), regr_slope(n, id * 1e0), regr_intercept(n, id * 1e0) FROM t GROUP BY g ORDER BY g
SELECT g, array_agg(s ORDER BY id DESC), array_agg(DISTINCT n ORDER BY n NULLS FIRST), listagg(s, '|') WITHIN GROUP (ORDER BY s, id), array_agg(id ORDER BY x DESC) FILTER (WHERE n > 0) FROM t GROUP BY g ORDER BY g
SELECT g, histogram(s), map_agg(s, id ORDER BY id), multimap_agg(s, n ORDER BY id), map_union(MAP(ARRAY[id], ARRAY[s])) FROM t GROUP BY g ORDER BY g
SELECT g, count(DISTINCT n), sum(DISTINCT n), avg(DISTINCT d), count(DISTINCT s) FILTER (WHERE id > 1), approx_distinct(s), approx_distinct(n, 0.1) FROM t GROUP BY g ORDER BY g
SELECT approx_percentile(n, 0.5), approx_percentile(id * 1e0, ARRAY[0, 0.25, 0.9, 1]), approx_percentile(d, 0.5) FROM t
SELECT count(*), sum(n), avg(d), min(s), max_by(id, n), array_agg(n), histogram(s), bool_or(n > 0), stddev(n), approx_distinct(n), approx_percentile(n, 0.5), any_value(s) FROM t WHERE id < 0
SELECT g, count(*) FROM t WHERE id < 0 GROUP BY g
SELECT g, s, count(*), sum(n) FROM t WHERE id < 0 GROUP BY ROLLUP (g, s)
SELECT g, n, grouping(g, n), count(DISTINCT s), sum(d) FROM t GROUP BY CUBE (g, n) ORDER BY 3, 1, 2
SELECT count(*) FROM (SELECT DISTINCT v FROM (VALUES 0e0, -0e0, nan(), -nan(), NULL, NULL) AS f (v))
SELECT avg(v), avg(-v) FROM big
SELECT sum(v) FROM big
SELECT sum(v) FROM (VALUES 9223372036854775807, 1) AS f (v)
SELECT avg(v), sum(CAST(v AS decimal(19, 0))) FROM (VALUES 9223372036854775807, 9223372036854775807, 5) AS f (v)
SELECT sum(v), avg(v), sum(-v) FROM (SELECT DECIMAL '999999999999999.999' AS v FROM many, t)
SELECT avg(v), avg(-v) FROM (VALUES 0.01, 0.02) AS f (v)
SELECT sum(v), sum(-abs(v)), sum(v * sign(w)) FROM (VALUES (infinity(), 1), (1e0, 1), (infinity(), -1)) AS f (v, w)
SELECT CAST(sum(v) AS varchar), CAST(avg(v) AS varchar) FROM (VALUES INTERVAL '1' DAY, INTERVAL '2' SECOND, INTERVAL '0' SECOND) AS f (v)
SELECT max(n, 0) FROM t
SELECT approx_percentile(n, 1.5) FROM t
SELECT sum(s) FROM t
SELECT id, row_number() OVER (PARTITION BY g ORDER BY n, id), rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w, ntile(3) OVER (ORDER BY id), ntile(20) OVER (ORDER BY id), ntile(4) OVER (ORDER BY id DESC) FROM t WINDOW w AS (PARTITION BY g ORDER BY n) ORDER BY id
SELECT id, lag(s) OVER w, lead(n, 2) OVER w, lag(n, id % 3, -1) OVER w, lag(n) IGNORE NULLS OVER w, lead(s, 2, 'none') IGNORE NULLS OVER w, lag(n, 0) IGNORE NULLS OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY id) ORDER BY id
SELECT id, first_value(n) OVER w, last_value(s) OVER w, nth_value(d, 2) OVER w, first_value(n) IGNORE NULLS OVER w, last_value(s) IGNORE NULLS OVER w, nth_value(d, 2) IGNORE NULLS OVER w FROM t WINDOW w AS (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) ORDER BY id
SELECT id, sum(d) OVER (), avg(d) OVER (PARTITION BY g), count(*) OVER (ORDER BY n), max(s) OVER (ORDER BY n DESC NULLS FIRST), stddev(n) OVER (ORDER BY id), array_agg(n) OVER (PARTITION BY g ORDER BY id) FROM t ORDER BY id
SELECT id, sum(n) OVER (ORDER BY id ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING), count(*) OVER (ORDER BY id ROWS BETWEEN 2 FOLLOWING AND 1 FOLLOWING), min(n) OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING), sum(id) OVER (ORDER BY id ROWS BETWEEN id % 3 PRECEDING AND id % 2 FOLLOWING) FROM t ORDER BY id
SELECT id, sum(id) OVER (ORDER BY n RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING), sum(id) OVER (ORDER BY n DESC RANGE BETWEEN 2 PRECEDING AND 1 PRECEDING), sum(id) OVER (ORDER BY d NULLS FIRST RANGE BETWEEN 0.5 FOLLOWING AND UNBOUNDED FOLLOWING), sum(id) OVER (ORDER BY n RANGE BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) FROM t ORDER BY id
SELECT id, sum(id) OVER (ORDER BY day RANGE BETWEEN INTERVAL '2' DAY PRECEDING AND CURRENT ROW), sum(id) OVER (ORDER BY day DESC RANGE INTERVAL '1' MONTH PRECEDING), sum(id) OVER (ORDER BY x RANGE BETWEEN 1 PRECEDING AND 4 FOLLOWING) FROM t ORDER BY id
SELECT id, sum(id) OVER (ORDER BY n GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING), sum(id) OVER (PARTITION BY g ORDER BY day GROUPS BETWEEN 2 PRECEDING AND 1 PRECEDING), sum(id) OVER (PARTITION BY g ORDER BY s GROUPS BETWEEN CURRENT ROW AND 5 FOLLOWING) FROM t ORDER BY id
SELECT sum(a), sum(b), sum(c) FROM (SELECT max(i * 7919 % 3001) OVER w AS a, sum(i) OVER w AS b, length(min(CAST(i AS varchar)) OVER w) AS c FROM many WINDOW w AS (PARTITION BY i % 2 ORDER BY i ROWS BETWEEN 700 PRECEDING AND 33 FOLLOWING))
SELECT count(*), sum(v) FROM (SELECT i * id AS v, rank() OVER (PARTITION BY i % 7 ORDER BY i * id % 1000 DESC) AS r FROM many, t) WHERE r <= 5
SELECT count(*), sum(v) FROM (SELECT i * id AS v, row_number() OVER (PARTITION BY i % 7 ORDER BY i * id DESC) AS r FROM many, t) WHERE r <= 5
SELECT sum(n) OVER (ORDER BY id ROWS n PRECEDING) FROM t
SELECT sum(n) OVER (ORDER BY id RANGE -1 PRECEDING) FROM t
SELECT lag(n, -1) OVER (ORDER BY id) FROM t
SELECT ntile(0) OVER (ORDER BY id) FROM t
SELECT nth_value(n, 0) OVER (ORDER BY id) FROM t
SELECT a.id, b.id FROM t a JOIN t b ON a.x = b.x ORDER BY 1, 2
SELECT a.id, b.id FROM t a FULL JOIN t b ON a.s = b.s AND a.id < b.id ORDER BY 1, 2
SELECT a.id, b.id FROM t a JOIN t b ON a.n IS NOT DISTINCT FROM b.n AND a.id <> b.id ORDER BY 1, 2
SELECT id, n IN (SELECT n + 1 FROM t), n NOT IN (SELECT id FROM t), n IN (SELECT id FROM t WHERE id < 0) FROM t ORDER BY id
SELECT id, (SELECT b.id FROM t b WHERE b.g = a.g) FROM t a
SELECT n FROM t INTERSECT ALL SELECT n FROM t WHERE id > 2 ORDER BY 1
SELECT n FROM t EXCEPT ALL SELECT n FROM t WHERE id > 2 ORDER BY 1
SELECT x FROM t EXCEPT SELECT x FROM t WHERE id < 5 ORDER BY 1
SELECT id FROM t ORDER BY x DESC NULLS FIRST, id LIMIT 4
SELECT n FROM t ORDER BY n FETCH FIRST 3 ROWS WITH TIES
SELECT id, k, v, e, o FROM t CROSS JOIN UNNEST(MAP(ARRAY[id], ARRAY[s]), ARRAY[n, id]) WITH ORDINALITY AS u (k, v, e, o) WHERE id < 4 ORDER BY id, o
SELECT id FROM t ORDER BY x NULLS FIRST, id
SELECT id FROM t ORDER BY x DESC, id
SELECT id, rank() OVER (ORDER BY x DESC NULLS FIRST), rank() OVER (ORDER BY x) FROM t ORDER BY id
SELECT max(i * 7919 % 3001, 3), min_by(i, CAST(i * 7 AS varchar), 4), cardinality(map_agg(i % 100, i)), histogram(i % 3), max(IF(i = 5, nan(), i), 2) FROM many
SELECT * FROM (WITH RECURSIVE r (k, total) AS (VALUES (1, 0) UNION ALL SELECT k + 1, total + coalesce(n, 0) FROM r JOIN t ON id = k WHERE k < 5) SELECT * FROM r) ORDER BY k
SELECT * FROM (WITH RECURSIVE r (k) AS (VALUES 1 UNION SELECT k + id % 2 + 1 FROM r, t WHERE k < 3) SELECT * FROM r) ORDER BY k
SELECT count(*) FROM (SELECT DISTINCT i % 10 FROM many LIMIT 7)
SELECT count(*), sum(a.i) FROM many a JOIN many b ON a.i % 5 = b.i * 2 % 5 AND CAST(a.i AS varchar) = CAST(b.i * 2 AS varchar)
SELECT count(*), sum(a.i) FROM many a JOIN many b ON a.i * BIGINT '1000000007' = b.i * BIGINT '3000000021'
SELECT count(*), count(b.i), sum(a.i - b.i) FROM (SELECT id * 1000 AS i FROM t) a LEFT JOIN many b ON b.i % 2 = a.i % 2 AND b.i > a.i
SELECT i % 3, max_by(CAST(i AS varchar), i), min(CAST(9999 - i AS varchar)), sum(i ORDER BY -i) FROM many GROUP BY 1 ORDER BY 1
SELECT sum(a), sum(b) FROM (SELECT bitwise_or_agg(i) OVER w AS a, bitwise_and_agg(i) OVER w AS b FROM many WINDOW w AS (ORDER BY i ROWS 100 PRECEDING))
