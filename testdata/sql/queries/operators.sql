-- Aggregates, windows, joins, sorting and UNNEST over awkward values.
CREATE TABLE t WITH (table_type = '$FORMAT') AS SELECT * FROM (VALUES (1, 'a', 5, 1.25, 0.5e0, 'pear', DATE '2024-01-01'), (2, 'a', NULL, 2.50, nan(), 'fig', DATE '2024-01-02'), (3, 'a', 5, NULL, -2e0, NULL, DATE '2024-01-02'), (4, 'a', 9, -7.01, NULL, 'fig', DATE '2024-01-09'), (5, 'b', -3, 0.01, 8e0, '', NULL), (6, 'b', 0, 0.02, 1e3, 'lime', DATE '2023-12-31'), (7, NULL, 7, 99.99, 4e0, 'Pear', DATE '2024-02-29'), (8, 'c', NULL, NULL, NULL, NULL, NULL), (9, 'a', 6, 3.00, 3e0, 'date', DATE '2024-01-04')) t (id, g, n, d, x, s, day);
CREATE TABLE big WITH (table_type = '$FORMAT') AS SELECT * FROM (VALUES DECIMAL '99999999999999999999999999999999999999', DECIMAL '99999999999999999999999999999999999998', DECIMAL '99999999999999999999999999999999999990', DECIMAL '99999999999999999999999999999999999999') t (v);
CREATE TABLE many WITH (table_type = '$FORMAT') AS SELECT * FROM (SELECT * FROM UNNEST(sequence(1, 3000))) t (i);

SELECT g, count(*), count(n), count_if(n > 0), sum(n), avg(n), sum(d), avg(d), sum(x), avg(x), sum(CAST(x AS real)), avg(CAST(d AS real)) FROM t GROUP BY g ORDER BY g;
> trino: varchar, bigint, bigint, bigint, bigint, double, decimal(38,2), decimal(4,2), double, double, real, real
["a", 5, 4, 4, 25, 6.25, -0.26, -0.07, "NaN", "NaN", "NaN", -0.06500006]
["b", 2, 2, 0, -3, -1.5, 0.03, 0.02, 1008, 504, 1008, 0.015]
["c", 1, 0, 0, null, null, null, null, null, null, null, null]
[null, 1, 1, 1, 7, 7, 99.99, 99.99, 4, 4, 4, 99.99]
SELECT g, min(n), max(n), min(d), max(d), min(x), max(x), min(s), max(s), min(day), max(day), min(n > 0), max(CAST(d AS decimal(30, 2))) FROM t GROUP BY g ORDER BY g;
> trino: varchar, integer, integer, decimal(4,2), decimal(4,2), double, double, varchar, varchar, date, date, boolean, decimal(30,2)
["a", 5, 9, -7.01, 3.00, -2, 3, "date", "pear", "2024-01-01", "2024-01-09", true, 3.00]
["b", -3, 0, 0.01, 0.02, 8, 1000, "", "lime", "2023-12-31", "2023-12-31", false, 0.02]
["c", null, null, null, null, null, null, null, null, null, null, null, null]
[null, 7, 7, 99.99, 99.99, 4, 4, "Pear", "Pear", "2024-02-29", "2024-02-29", true, 99.99]
SELECT g, min_by(id, d), max_by(s, d), max_by(id, x), min_by(id, x), max(n, 2), min(s, 2), max_by(id, d, 2), min_by(s, id, 3) FROM t GROUP BY g ORDER BY g;
> trino: varchar, integer, varchar, integer, integer, array(integer), array(varchar), array(integer), array(varchar)
["a", 4, "date", 9, 3, [9,6], ["date","fig"], [9,2], ["pear","fig",null]]
["b", 5, "lime", 6, 5, [0,-3], ["","lime"], [6,5], ["","lime"]]
["c", null, null, null, null, null, null, null, [null]]
[null, 7, "Pear", 7, 7, [7], ["Pear"], [7], ["Pear"]]
SELECT g, bool_and(n > 0), bool_or(n > 5), every(s <> ''), bitwise_and_agg(n), bitwise_or_agg(n) FROM t GROUP BY g ORDER BY g;
> trino: varchar, boolean, boolean, boolean, bigint, bigint
["a", true, true, true, 0, 15]
["b", false, false, false, 0, -3]
["c", null, null, null, null, null]
[null, true, true, true, 7, 7]
SELECT g, var_samp(n), var_pop(n), stddev(d), stddev_pop(d), skewness(n), kurtosis(n), geometric_mean(id), geometric_mean(abs(d)) FROM t GROUP BY g ORDER BY g;
> trino approximately: varchar, double, double, double, double, double, double, double, real
["a", 3.583333333333334, 2.6875000000000004, 4.688130402054391, 4.060040024433257, 0.9575491625535639, 2.6154678204434774, 2.9301560515835217, 2.8472285]
["b", 4.5, 2.25, 0.007071067811865476, 0.005, null, null, 5.47722557505166, 0.014142135]
["c", null, null, null, null, null, null, 7.999999999999998, null]
[null, null, 0, null, 0, null, null, 6.999999999999999, 99.99]
SELECT g, corr(n, id * 1e0), covar_samp(n, id), covar_pop(d, id * 1e0), regr_slope(n, id * 1e0), regr_intercept(n, id * 1e0) FROM t GROUP BY g ORDER BY g;
> trino: varchar, double, real, double, double, double
["a", 0.19402139872220658, 1.25, 1.5624999999999991, 0.10791366906474821, 5.7913669064748206]
["b", 1, 1.5, 0.0025000000000000005, 3, -18]
["c", null, null, null, null, null]
[null, null, null, 0, null, null]
SELECT g, array_agg(s ORDER BY id DESC), array_agg(DISTINCT n ORDER BY n NULLS FIRST), listagg(s, '|') WITHIN GROUP (ORDER BY s, id), array_agg(id ORDER BY x DESC) FILTER (WHERE n > 0) FROM t GROUP BY g ORDER BY g;
> trino: varchar, array(varchar), array(integer), varchar, array(integer)
["a", ["date","fig",null,"fig","pear"], [null,5,6,9], "date|fig|fig|pear", [9,1,3,4]]
["b", ["lime",""], [-3,0], "|lime", null]
["c", [null], [null], null, null]
[null, ["Pear"], [7], "Pear", [7]]
SELECT g, histogram(s), map_agg(s, id ORDER BY id), multimap_agg(s, n ORDER BY id), map_union(MAP(ARRAY[id], ARRAY[s])) FROM t GROUP BY g ORDER BY g;
> trino: varchar, map(varchar, bigint), map(varchar, integer), map(varchar, array(integer)), map(integer, varchar)
["a", {"date":1,"pear":1,"fig":2}, {"date":9,"pear":1,"fig":2}, {"date":[6],"pear":[5],"fig":[null,9]}, {"1":"pear","2":"fig","3":null,"4":"fig","9":"date"}]
["b", {"":1,"lime":1}, {"":5,"lime":6}, {"":[-3],"lime":[0]}, {"5":"","6":"lime"}]
["c", null, null, null, {"8":null}]
[null, {"Pear":1}, {"Pear":7}, {"Pear":[7]}, {"7":"Pear"}]
SELECT g, count(DISTINCT n), sum(DISTINCT n), avg(DISTINCT d), count(DISTINCT s) FILTER (WHERE id > 1), approx_distinct(s), approx_distinct(n, 0.1) FROM t GROUP BY g ORDER BY g;
> trino: varchar, bigint, bigint, decimal(4,2), bigint, bigint, bigint
["a", 3, 20, -0.07, 2, 3, 3]
["b", 2, -3, 0.02, 2, 2, 2]
["c", 0, null, null, 0, 0, 0]
[null, 1, 7, 99.99, 1, 1, 1]
SELECT approx_percentile(n, 0.5), approx_percentile(id * 1e0, ARRAY[0, 0.25, 0.9, 1]), approx_percentile(d, 0.5) FROM t;
> trino: bigint, array(double), real
[5, [1,3,9,9], 1.25]
SELECT count(*), sum(n), avg(d), min(s), max_by(id, n), array_agg(n), histogram(s), bool_or(n > 0), stddev(n), approx_distinct(n), approx_percentile(n, 0.5), any_value(s) FROM t WHERE id < 0;
> trino: bigint, bigint, decimal(4,2), varchar, integer, array(integer), map(varchar, bigint), boolean, double, bigint, bigint, varchar
[0, null, null, null, null, null, null, null, null, 0, null, null]
SELECT g, count(*) FROM t WHERE id < 0 GROUP BY g;
> trino: varchar, bigint
SELECT g, s, count(*), sum(n) FROM t WHERE id < 0 GROUP BY ROLLUP (g, s);
> trino: varchar, varchar, bigint, bigint
[null, null, 0, null]
SELECT g, n, grouping(g, n), count(DISTINCT s), sum(d) FROM t GROUP BY CUBE (g, n) ORDER BY 3, 1, 2;
> trino: varchar, integer, integer, bigint, decimal(38,2)
["a", 5, 0, 1, 1.25]
["a", 6, 0, 1, 3.00]
["a", 9, 0, 1, -7.01]
["a", null, 0, 1, 2.50]
["b", -3, 0, 1, 0.01]
["b", 0, 0, 1, 0.02]
["c", null, 0, 0, null]
[null, 7, 0, 1, 99.99]
["a", null, 1, 3, -0.26]
["b", null, 1, 2, 0.03]
["c", null, 1, 0, null]
[null, null, 1, 1, 99.99]
[null, -3, 2, 1, 0.01]
[null, 0, 2, 1, 0.02]
[null, 5, 2, 1, 1.25]
[null, 6, 2, 1, 3.00]
[null, 7, 2, 1, 99.99]
[null, 9, 2, 1, -7.01]
[null, null, 2, 1, 2.50]
[null, null, 3, 6, 99.76]
SELECT count(*) FROM (SELECT DISTINCT v FROM (VALUES 0e0, -0e0, nan(), -nan(), NULL, NULL) AS f (v));
> trino: bigint
[3]
SELECT avg(v), avg(-v) FROM big;
> trino: decimal(38,0), decimal(38,0)
[99999999999999999999999999999999999997, -99999999999999999999999999999999999997]
SELECT sum(v) FROM big;
> trino refuses: Decimal overflow
SELECT sum(v) FROM (VALUES 9223372036854775807, 1) AS f (v);
> trino refuses: bigint addition overflow: 9223372036854775807 + 1
SELECT avg(v), sum(CAST(v AS decimal(19, 0))) FROM (VALUES 9223372036854775807, 9223372036854775807, 5) AS f (v);
> trino: double, decimal(38,0)
[6.148914691236517e+18, 18446744073709551619]
SELECT sum(v), avg(v), sum(-v) FROM (SELECT DECIMAL '999999999999999.999' AS v FROM many, t);
> trino: decimal(38,3), decimal(18,3), decimal(38,3)
[26999999999999999973.000, 999999999999999.999, -26999999999999999973.000]
SELECT avg(v), avg(-v) FROM (VALUES 0.01, 0.02) AS f (v);
> trino: decimal(2,2), decimal(2,2)
[0.02, -0.02]
SELECT sum(v), sum(-abs(v)), sum(v * sign(w)) FROM (VALUES (infinity(), 1), (1e0, 1), (infinity(), -1)) AS f (v, w);
> trino: double, double, double
["Infinity", "-Infinity", "NaN"]
SELECT CAST(sum(v) AS varchar), CAST(avg(v) AS varchar) FROM (VALUES INTERVAL '1' DAY, INTERVAL '2' SECOND, INTERVAL '0' SECOND) AS f (v);
> trino: varchar, varchar
["1 00:00:02.000", "0 08:00:00.667"]
SELECT max(n, 0) FROM t;
> trino refuses: second argument of max_n must be positive
SELECT approx_percentile(n, 1.5) FROM t;
> trino refuses: Percentile must be between 0 and 1
SELECT sum(s) FROM t;
> trino refuses: line 1:8: Unexpected parameters (varchar) for function sum. Expected: sum(bigint), sum(decimal(p,s))
SELECT id, row_number() OVER (PARTITION BY g ORDER BY n, id), rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w, ntile(3) OVER (ORDER BY id), ntile(20) OVER (ORDER BY id), ntile(4) OVER (ORDER BY id DESC) FROM t WINDOW w AS (PARTITION BY g ORDER BY n) ORDER BY id;
> trino: integer, bigint, bigint, bigint, double, double, bigint, bigint, bigint
[1, 1, 1, 1, 0, 0.4, 1, 1, 4]
[2, 5, 5, 4, 1, 1, 1, 2, 4]
[3, 2, 1, 1, 0, 0.4, 1, 3, 3]
[4, 4, 4, 3, 0.75, 0.8, 2, 4, 3]
[5, 1, 1, 1, 0, 0.5, 2, 5, 2]
[6, 2, 2, 2, 1, 1, 2, 6, 2]
[7, 1, 1, 1, 0, 1, 3, 7, 1]
[8, 1, 1, 1, 0, 1, 3, 8, 1]
[9, 3, 3, 2, 0.5, 0.6, 3, 9, 1]
SELECT id, lag(s) OVER w, lead(n, 2) OVER w, lag(n, id % 3, -1) OVER w, lag(n) IGNORE NULLS OVER w, lead(s, 2, 'none') IGNORE NULLS OVER w, lag(n, 0) IGNORE NULLS OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY id) ORDER BY id;
> trino: integer, varchar, integer, integer, integer, varchar, integer
[1, null, 5, -1, null, "fig", 5]
[2, "pear", 9, -1, 5, "date", null]
[3, "fig", 6, 5, 5, "date", 5]
[4, null, null, 5, 5, "none", 9]
[5, null, null, -1, null, "none", -3]
[6, "", null, 0, -3, "none", 0]
[7, null, null, -1, null, "none", 7]
[8, null, null, -1, null, "none", null]
[9, "fig", null, 6, 9, "none", 6]
SELECT id, first_value(n) OVER w, last_value(s) OVER w, nth_value(d, 2) OVER w, first_value(n) IGNORE NULLS OVER w, last_value(s) IGNORE NULLS OVER w, nth_value(d, 2) IGNORE NULLS OVER w FROM t WINDOW w AS (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) ORDER BY id;
> trino: integer, integer, varchar, decimal(4,2), integer, varchar, decimal(4,2)
[1, 5, "fig", 2.50, 5, "fig", 2.50]
[2, 5, null, 2.50, 5, "fig", 2.50]
[3, null, "fig", null, 5, "fig", -7.01]
[4, 5, "", -7.01, 5, "", 0.01]
[5, 9, "lime", 0.01, 9, "lime", 0.01]
[6, -3, "Pear", 0.02, -3, "Pear", 0.02]
[7, 0, null, 99.99, 0, "Pear", 99.99]
[8, 7, "date", null, 7, "date", 3.00]
[9, null, "date", 3.00, 6, "date", null]
SELECT id, sum(d) OVER (), avg(d) OVER (PARTITION BY g), count(*) OVER (ORDER BY n), max(s) OVER (ORDER BY n DESC NULLS FIRST), stddev(n) OVER (ORDER BY id), array_agg(n) OVER (PARTITION BY g ORDER BY id) FROM t ORDER BY id;
> trino: integer, decimal(38,2), decimal(4,2), bigint, varchar, double, array(integer)
[1, 99.76, -0.07, 4, "pear", null, [5]]
[2, 99.76, -0.07, 9, "fig", null, [5,null]]
[3, 99.76, -0.07, 4, "pear", 0, [5,null,5]]
[4, 99.76, -0.07, 7, "fig", 2.3094010767585034, [5,null,5,9]]
[5, 99.76, 0.02, 1, "pear", 5.033222956847166, [-3]]
[6, 99.76, 0.02, 2, "pear", 4.711687595755898, [-3,0]]
[7, 99.76, 99.99, 6, "fig", 4.490731195102493, [7]]
[8, 99.76, null, 9, "fig", 4.490731195102493, [null]]
[9, 99.76, -0.07, 5, "fig", 4.18045338165497, [5,null,5,9,6]]
SELECT id, sum(n) OVER (ORDER BY id ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING), count(*) OVER (ORDER BY id ROWS BETWEEN 2 FOLLOWING AND 1 FOLLOWING), min(n) OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING), sum(id) OVER (ORDER BY id ROWS BETWEEN id % 3 PRECEDING AND id % 2 FOLLOWING) FROM t ORDER BY id;
> trino: integer, bigint, bigint, integer, bigint
[1, null, 0, -3, 3]
[2, null, 0, -3, 3]
[3, 5, 0, -3, 7]
[4, 5, 0, -3, 7]
[5, 5, 0, -3, 18]
[6, 14, 0, 0, 6]
[7, 6, 0, 6, 21]
[8, -3, 0, 6, 21]
[9, 7, 0, 6, 9]
SELECT id, sum(id) OVER (ORDER BY n RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING), sum(id) OVER (ORDER BY n DESC RANGE BETWEEN 2 PRECEDING AND 1 PRECEDING), sum(id) OVER (ORDER BY d NULLS FIRST RANGE BETWEEN 0.5 FOLLOWING AND UNBOUNDED FOLLOWING), sum(id) OVER (ORDER BY n RANGE BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) FROM t ORDER BY id;
> trino: integer, bigint, bigint, bigint, bigint
[1, 20, 16, 18, 11]
[2, 10, 10, 16, 45]
[3, 20, 16, 45, 11]
[4, 4, null, 30, 31]
[5, 5, null, 19, null]
[6, 6, null, 19, 5]
[7, 20, 4, null, 24]
[8, 10, 10, 45, 45]
[9, 20, 7, 7, 15]
SELECT id, sum(id) OVER (ORDER BY day RANGE BETWEEN INTERVAL '2' DAY PRECEDING AND CURRENT ROW), sum(id) OVER (ORDER BY day DESC RANGE INTERVAL '1' MONTH PRECEDING), sum(id) OVER (ORDER BY x RANGE BETWEEN 1 PRECEDING AND 4 FOLLOWING) FROM t ORDER BY id;
> trino: integer, bigint, bigint, bigint
[1, 7, 19, 17]
[2, 12, 18, 2]
[3, 12, 18, 4]
[4, 4, 4, 12]
[5, 13, 13, 5]
[6, 6, 25, 6]
[7, 7, 7, 21]
[8, 13, 13, 12]
[9, 14, 13, 16]
SELECT id, sum(id) OVER (ORDER BY n GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING), sum(id) OVER (PARTITION BY g ORDER BY day GROUPS BETWEEN 2 PRECEDING AND 1 PRECEDING), sum(id) OVER (PARTITION BY g ORDER BY s GROUPS BETWEEN CURRENT ROW AND 5 FOLLOWING) FROM t ORDER BY id;
> trino: integer, bigint, bigint, bigint
[1, 19, null, 4]
[2, 14, 1, 10]
[3, 19, 1, 3]
[4, 21, 14, 10]
[5, 11, 6, 11]
[6, 15, null, 6]
[7, 20, null, 7]
[8, 14, null, 8]
[9, 20, 6, 19]
SELECT sum(a), sum(b), sum(c) FROM (SELECT max(i * 7919 % 3001) OVER w AS a, sum(i) OVER w AS b, length(min(CAST(i AS varchar)) OVER w) AS c FROM many WINDOW w AS (PARTITION BY i % 2 ORDER BY i ROWS BETWEEN 700 PRECEDING AND 33 FOLLOWING));
> trino: bigint, bigint, bigint
[8980567, 2060886931, 8442]
SELECT count(*), sum(v) FROM (SELECT i * id AS v, rank() OVER (PARTITION BY i % 7 ORDER BY i * id % 1000 DESC) AS r FROM many, t) WHERE r <= 5;
> trino: bigint, bigint
[54, 386869]
SELECT count(*), sum(v) FROM (SELECT i * id AS v, row_number() OVER (PARTITION BY i % 7 ORDER BY i * id DESC) AS r FROM many, t) WHERE r <= 5;
> trino: bigint, bigint
[35, 939645]
SELECT sum(n) OVER (ORDER BY id ROWS n PRECEDING) FROM t;
> trino refuses: Window frame offset value must not be negative or null
SELECT sum(n) OVER (ORDER BY id RANGE -1 PRECEDING) FROM t;
> trino refuses: Window frame offset value must not be negative or null
SELECT lag(n, -1) OVER (ORDER BY id) FROM t;
> trino refuses: Offset must be at least 0
SELECT ntile(0) OVER (ORDER BY id) FROM t;
> trino refuses: Buckets must be greater than 0
SELECT nth_value(n, 0) OVER (ORDER BY id) FROM t;
> trino refuses: Offset must be at least 1
SELECT a.id, b.id FROM t a JOIN t b ON a.x = b.x ORDER BY 1, 2;
> trino: integer, integer
[1, 1]
[3, 3]
[5, 5]
[6, 6]
[7, 7]
[9, 9]
SELECT a.id, b.id FROM t a FULL JOIN t b ON a.s = b.s AND a.id < b.id ORDER BY 1, 2;
> trino: integer, integer
[1, null]
[2, 4]
[3, null]
[4, null]
[5, null]
[6, null]
[7, null]
[8, null]
[9, null]
[null, 1]
[null, 2]
[null, 3]
[null, 5]
[null, 6]
[null, 7]
[null, 8]
[null, 9]
SELECT a.id, b.id FROM t a JOIN t b ON a.n IS NOT DISTINCT FROM b.n AND a.id <> b.id ORDER BY 1, 2;
> trino: integer, integer
[1, 3]
[2, 8]
[3, 1]
[8, 2]
SELECT id, n IN (SELECT n + 1 FROM t), n NOT IN (SELECT id FROM t), n IN (SELECT id FROM t WHERE id < 0) FROM t ORDER BY id;
> trino: integer, boolean, boolean, boolean
[1, null, false, false]
[2, null, null, false]
[3, null, false, false]
[4, null, false, false]
[5, null, true, false]
[6, null, true, false]
[7, true, false, false]
[8, null, null, false]
[9, true, false, false]
SELECT id, (SELECT b.id FROM t b WHERE b.g = a.g) FROM t a;
> trino refuses: Scalar sub-query has returned multiple rows
SELECT n FROM t INTERSECT ALL SELECT n FROM t WHERE id > 2 ORDER BY 1;
> trino: integer
[-3]
[0]
[5]
[6]
[7]
[9]
[null]
SELECT n FROM t EXCEPT ALL SELECT n FROM t WHERE id > 2 ORDER BY 1;
> trino: integer
[5]
[null]
SELECT x FROM t EXCEPT SELECT x FROM t WHERE id < 5 ORDER BY 1;
> trino: double
[3]
[4]
[8]
[1000]
SELECT id FROM t ORDER BY x DESC NULLS FIRST, id LIMIT 4;
> trino: integer
[4]
[8]
[6]
[5]
SELECT n FROM t ORDER BY n FETCH FIRST 3 ROWS WITH TIES;
> trino: integer
[-3]
[0]
[5]
[5]
SELECT id, k, v, e, o FROM t CROSS JOIN UNNEST(MAP(ARRAY[id], ARRAY[s]), ARRAY[n, id]) WITH ORDINALITY AS u (k, v, e, o) WHERE id < 4 ORDER BY id, o;
> trino: integer, integer, varchar, integer, bigint
[1, 1, "pear", 5, 1]
[1, null, null, 1, 2]
[2, 2, "fig", null, 1]
[2, null, null, 2, 2]
[3, 3, null, 5, 1]
[3, null, null, 3, 2]
SELECT id FROM t ORDER BY x NULLS FIRST, id;
> trino: integer
[4]
[8]
[2]
[3]
[1]
[9]
[7]
[5]
[6]
SELECT id FROM t ORDER BY x DESC, id;
> trino: integer
[2]
[6]
[5]
[7]
[9]
[1]
[3]
[4]
[8]
SELECT id, rank() OVER (ORDER BY x DESC NULLS FIRST), rank() OVER (ORDER BY x) FROM t ORDER BY id;
> trino: integer, bigint, bigint
[1, 7, 2]
[2, 9, 7]
[3, 8, 1]
[4, 1, 8]
[5, 4, 5]
[6, 3, 6]
[7, 5, 4]
[8, 1, 8]
[9, 6, 3]
SELECT max(i * 7919 % 3001, 3), min_by(i, CAST(i * 7 AS varchar), 4), cardinality(map_agg(i % 100, i)), histogram(i % 3), max(IF(i = 5, nan(), i), 2) FROM many;
> trino: array(bigint), array(bigint), bigint, map(bigint, bigint), array(double)
[[3000,2999,2998], [1429,143,1430,1431], 100, {"0":1000,"1":1000,"2":1000}, [3000,2999]]
SELECT * FROM (WITH RECURSIVE r (k, total) AS (VALUES (1, 0) UNION ALL SELECT k + 1, total + coalesce(n, 0) FROM r JOIN t ON id = k WHERE k < 5) SELECT * FROM r) ORDER BY k;
> trino: integer, integer
[1, 0]
[2, 5]
[3, 5]
[4, 10]
[5, 19]
SELECT * FROM (WITH RECURSIVE r (k) AS (VALUES 1 UNION SELECT k + id % 2 + 1 FROM r, t WHERE k < 3) SELECT * FROM r) ORDER BY k;
> trino: integer
[1]
[2]
[3]
[4]
SELECT count(*) FROM (SELECT DISTINCT i % 10 FROM many LIMIT 7);
> trino: bigint
[7]
SELECT count(*), sum(a.i) FROM many a JOIN many b ON a.i % 5 = b.i * 2 % 5 AND CAST(a.i AS varchar) = CAST(b.i * 2 AS varchar);
> trino: bigint, bigint
[1500, 2251500]
SELECT count(*), sum(a.i) FROM many a JOIN many b ON a.i * BIGINT '1000000007' = b.i * BIGINT '3000000021';
> trino: bigint, bigint
[1000, 1501500]
SELECT count(*), count(b.i), sum(a.i - b.i) FROM (SELECT id * 1000 AS i FROM t) a LEFT JOIN many b ON b.i % 2 = a.i % 2 AND b.i > a.i;
> trino: bigint, bigint, bigint
[1507, 1500, -1251500]
SELECT i % 3, max_by(CAST(i AS varchar), i), min(CAST(9999 - i AS varchar)), sum(i ORDER BY -i) FROM many GROUP BY 1 ORDER BY 1;
> trino: bigint, varchar, varchar, bigint
[0, "3000", "6999", 1501500]
[1, "2998", "7001", 1499500]
[2, "2999", "7000", 1500500]
SELECT sum(a), sum(b) FROM (SELECT bitwise_or_agg(i) OVER w AS a, bitwise_and_agg(i) OVER w AS b FROM many WINDOW w AS (ORDER BY i ROWS 100 PRECEDING));
> trino: bigint, bigint
[5162226, 3550465]
