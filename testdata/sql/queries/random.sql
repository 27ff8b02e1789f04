!include tables.sql

-- generate_queries.py 1 300
SELECT t0.k % 3 AS id, coalesce(t0.k, 1) AS k, 1 AS v FROM a t0 WHERE t0.v = ALL (SELECT k FROM (SELECT t1.id + 1 AS id, t0.k AS k, 1 AS v FROM b t1 WHERE t0.id = t1.k) s2);
> duckdb: integer, integer, integer
[2, 2, 1]
[null, 1, 1]
[1, 4, 1]
[null, 1, 1]
SELECT DISTINCT CASE WHEN t4.id < t3.k THEN t4.id ELSE 2 END AS id, t3.id AS k, t4.id AS v FROM c t3 RIGHT JOIN c t4 ON t3.k = t4.k WHERE (NOT EXISTS (SELECT k FROM (SELECT t8.id AS id, t8.k AS k, t8.k AS v FROM e t8 WHERE t3.id = t8.k AND NOT (t3.k IS NOT NULL OR t4.id = t8.id) ORDER BY 1, 2 DESC, 3 LIMIT 2 OFFSET 1) s9) OR t4.k >= t3.k);
> duckdb: integer, integer, integer
[2, 1, 1]
[2, 3, 2]
[2, 3, 3]
[4, 4, 4]
[2, 2, 2]
[2, 2, 3]
(SELECT rank() OVER (PARTITION BY t10.k + 1 ORDER BY CASE WHEN NOT (t10.k = 2 OR t10.id IS DISTINCT FROM t10.v) THEN t10.k ELSE 2 END) AS id, t10.k + 1 AS k, sum(CASE WHEN NOT (t10.k = 2 OR t10.id IS DISTINCT FROM t10.v) THEN t10.k ELSE 2 END) OVER (PARTITION BY t10.k + 1) AS v FROM a t10) EXCEPT (SELECT t12.id AS id, coalesce(t12.k, 1) AS k, t11.k % 3 AS v FROM b t11 JOIN b t12 ON t11.id IS NOT DISTINCT FROM t12.id WHERE t11.k + 1 IS NOT DISTINCT FROM t11.id % 3 AND t12.k <> 1 ORDER BY 1, 2 DESC, 3 LIMIT 2 OFFSET 1);
> duckdb: bigint, bigint, bigint
[1, 3, 2]
[1, 4, 2]
[1, 2, 4]
[1, null, 4]
[1, 5, 2]
SELECT rank() OVER (PARTITION BY t14.id ORDER BY t13.k) AS id, t14.id AS k, sum(t13.k) OVER (PARTITION BY t14.id) AS v FROM a t13 RIGHT JOIN c t14 ON t13.k = t14.id;
> duckdb: bigint, integer, bigint
[1, 3, 3]
[1, 4, 4]
[1, 1, 2]
[1, 1, 2]
[1, 2, 2]
SELECT count(*) AS id, CASE WHEN t15.k % 3 IS DISTINCT FROM t16.v THEN t16.id ELSE 2 END AS k, max(coalesce(t16.k, 1)) AS v FROM b t15 LEFT JOIN a t16 ON t15.k = t16.id GROUP BY 2 HAVING count(*) < 2;
> duckdb: bigint, integer, integer
[1, 5, 3]
SELECT count(*) AS id, t17.id AS k, max(t17.k) AS v FROM (SELECT count(*) AS id, min(t18.id) AS k, count(t19.k) AS v FROM e t18 LEFT JOIN b t19 ON t18.k = t19.id AND t19.v % 3 IS NULL WHERE t19.k IS NOT DISTINCT FROM t18.v) t17 WHERE (SELECT sum(t20.k) FROM e t20 WHERE t17.k = t20.k AND t17.k <> t20.k AND NOT (t20.k < 5 AND (t20.v < t17.id + 1 AND t20.v IS NOT NULL))) IS NOT DISTINCT FROM t17.k GROUP BY 2;
> duckdb: bigint, bigint, integer
[1, 0, null]
SELECT t21.id AS id, t21.k AS k, t21.id + 1 AS v FROM a t21 WHERE (SELECT count(coalesce(t22.k, 1)) FROM a t22 WHERE t21.id = t22.id AND t22.k = t21.id) NOT IN (SELECT k FROM (SELECT t23.id + 1 AS id, t21.k AS k, 1 AS v FROM a t23 WHERE t21.id = t23.k AND t23.k IS NOT NULL) s24) AND t21.v < t21.k;
> duckdb: integer, integer, integer
[6, 4, 7]
SELECT DISTINCT t25.k AS id, t25.v AS k, 1 AS v FROM c t25 WHERE coalesce(t25.v, 1) = 10 AND (t25.k <> 5 OR t25.id = 1);
> duckdb: integer, integer, integer
[3, 10, 1]
SELECT t27.k AS id, t27.k AS k, 1 AS v FROM c t26 LEFT JOIN LATERAL (SELECT DISTINCT t28.id AS id, coalesce(t28.v, 1) AS k, 1 AS v FROM a t28 WHERE t26.k = t28.id) t27 ON t26.id = t27.id WHERE (t26.v < 2 AND t27.k > 5);
> duckdb: bigint, bigint, integer
[10, 10, 1]
(SELECT t29.v AS id, t29.id AS k, t29.v AS v FROM b t29 WHERE (SELECT count(*) FROM b t30 WHERE t29.k = t30.id AND t29.id IS NULL AND t30.id IS DISTINCT FROM t29.k) = ALL (SELECT k FROM (SELECT t31.id AS id, CASE WHEN coalesce(t31.v, 1) IS DISTINCT FROM coalesce(t29.id, 1) THEN t31.id ELSE 2 END AS k, t31.id AS v FROM e t31 WHERE t29.k IS NOT DISTINCT FROM t31.k) s32)) UNION ALL (SELECT rank() OVER (PARTITION BY t35.v ORDER BY t34.k % 3) AS id, t35.v AS k, sum(t34.k % 3) OVER (PARTITION BY t35.v) AS v FROM b t33 RIGHT JOIN b t34 ON t33.id = t34.id JOIN a t35 ON t34.k = t35.id);
> duckdb: bigint, bigint, bigint
[10, 1, 10]
[7, 2, 7]
[20, 3, 20]
[5, 4, 5]
[null, 5, null]
[10, 6, 10]
[1, 20, 4]
[1, 20, 4]
[1, 10, 4]
[1, 10, 4]
[3, 10, 4]
SELECT count(*) AS id, CASE WHEN t36.v + 1 IS NOT DISTINCT FROM t36.v THEN t36.k ELSE 2 END AS k, max(t36.v + 1) AS v FROM a t36 GROUP BY 2 HAVING count(*) < 2;
> duckdb: bigint, integer, bigint
[1, null, null]
SELECT DISTINCT t37.id + 1 AS id, (SELECT max(t43.k % 3) + 1 FROM e t43 WHERE t37.id = t43.id) AS k, t37.id + 1 AS v FROM c t37 WHERE t37.k NOT IN (SELECT k FROM (SELECT t38.k AS id, t39.id AS k, 1 AS v FROM e t38 LEFT JOIN a t39 ON t38.k = t39.k WHERE t37.id = t38.k AND t38.k IN (1, 3, NULL) AND CASE WHEN t38.v IS NULL THEN t38.k ELSE 2 END = coalesce(t39.k, 1) ORDER BY 1, 2 DESC, 3 LIMIT 3 OFFSET 1) s40) AND t37.v NOT IN (SELECT k FROM (SELECT t41.v AS id, t37.id AS k, t41.k AS v FROM b t41 WHERE t37.k = t41.k) s42);
> duckdb: integer, integer, integer
[3, null, 3]
[4, null, 4]
[5, null, 5]
SELECT rank() OVER (PARTITION BY t47.k ORDER BY t47.k) AS id, t47.k AS k, sum(t47.k) OVER (PARTITION BY t47.k) AS v FROM b t47 WHERE NOT (t47.k IN (SELECT k FROM (SELECT count(*) AS id, CASE WHEN t48.id <= 1 THEN t48.k ELSE 2 END AS k, max(CASE WHEN t48.k > 1 THEN t48.k ELSE 2 END) AS v FROM b t48 WHERE t47.id = t48.k AND (coalesce(t47.k, 1) IS DISTINCT FROM t48.id AND t48.k + 1 IS NOT NULL) GROUP BY 2) s49) OR NOT (coalesce(t47.k, 1) IS DISTINCT FROM coalesce(t47.id, 1) OR t47.k >= t47.id));
> duckdb: bigint, bigint, bigint
[1, 1, 2]
[1, 1, 2]
[1, 2, 2]
[1, null, null]
[1, 5, 5]
(SELECT t55.id AS id, t56.k AS k, 1 AS v FROM b t54 RIGHT JOIN b t55 ON t54.k = t55.k AND t55.id + 1 IS NOT DISTINCT FROM t55.k LEFT JOIN b t56 ON t55.id = t56.k WHERE t56.k NOT IN (1, 3, NULL)) EXCEPT (SELECT count(*) AS id, t59.k AS k, max(t58.v + 1) AS v FROM a t57 LEFT JOIN b t58 ON t57.k = t58.k RIGHT JOIN b t59 ON t57.id IS NOT DISTINCT FROM t59.k WHERE t57.v NOT IN (1, 3, 5) AND t58.v IS DISTINCT FROM t57.v GROUP BY 2);
> duckdb: bigint, bigint, integer
SELECT CASE WHEN coalesce(t60.id, 1) NOT IN (1, 3, 10) THEN t61.k ELSE 2 END AS id, coalesce(t60.k, 1) AS k, 1 AS v FROM c t60 RIGHT JOIN a t61 ON t60.k < t61.k;
> duckdb: integer, integer, integer
[2, 1, 1]
[2, 1, 1]
[2, 1, 1]
[4, 3, 1]
[2, 3, 1]
[2, 1, 1]
[2, 1, 1]
[2, 1, 1]
[2, 1, 1]
SELECT coalesce(t73.v, 1) AS id, t73.id AS k, t73.k + 1 AS v FROM e t71 FULL JOIN a t72 ON t71.id = t72.k AND t72.id IN (1, 3, 5) RIGHT JOIN b t73 ON t72.k = t73.k;
> duckdb: integer, integer, bigint
[10, 6, 2]
[10, 6, 2]
[20, 3, 3]
[10, 1, 2]
[10, 1, 2]
[7, 2, 3]
[1, 5, 6]
[5, 4, null]
SELECT t75.v AS id, t76.v AS k, 1 AS v FROM a t74 FULL JOIN a t75 ON t74.id = t75.k LEFT JOIN a t76 ON t75.k = t76.k;
> duckdb: bigint, bigint, integer
[20, 10, 1]
[20, 20, 1]
[null, null, 1]
[10, 10, 1]
[0, 0, 1]
[10, 10, 1]
[10, 20, 1]
[5, null, 1]
[null, null, 1]
[null, null, 1]
[null, null, 1]
[null, null, 1]
SELECT CASE WHEN t82.k NOT IN (1, 3, 5) THEN t82.k ELSE 2 END AS id, t82.v AS k, coalesce(t82.k, 1) AS v FROM a t82 WHERE t82.k IS NOT NULL;
> duckdb: integer, bigint, integer
[2, 10, 1]
[2, 20, 1]
[2, null, 2]
[2, 10, 3]
[4, 0, 4]
SELECT t84.id AS id, coalesce(t84.k, 1) AS k, 1 AS v FROM b t83 LEFT JOIN b t84 ON t83.k = t84.id;
> duckdb: integer, bigint, integer
[1, 1, 1]
[2, 2, 1]
[5, 5, 1]
[1, 1, 1]
[2, 2, 1]
[null, 1, 1]
SELECT DISTINCT t90.id AS id, t92.k AS k, t92.k AS v FROM (SELECT t91.k % 3 AS id, t91.id AS k, t91.v AS v FROM b t91 WHERE t91.k < t91.k) t90 RIGHT JOIN c t92 ON t90.k = t92.k AND t92.v > 10 WHERE t92.k % 3 = 10 AND t92.k IN (1, 3, 10);
> duckdb: bigint, integer, integer
SELECT count(*) AS id, t93.k AS k, max(t93.id) AS v FROM a t93 GROUP BY 2 HAVING count(*) < 2;
> duckdb: bigint, integer, integer
[1, 2, 3]
[1, 3, 5]
[1, 4, 6]
SELECT t95.v AS id, t94.v AS k, 1 AS v FROM a t94 LEFT JOIN (SELECT t96.k AS id, t96.k AS k, t96.id AS v FROM c t96 WHERE NOT (coalesce(t96.id, 1) IN (1, 3, 10) AND t96.k IS NULL) AND t96.k <> t96.k ORDER BY 1, 2 DESC, 3 LIMIT 3 OFFSET 1) t95 ON t94.k = t95.k AND t95.v > 5 WHERE t94.id % 3 >= t94.id AND t95.v IS NOT DISTINCT FROM t95.k;
> duckdb: integer, bigint, integer
[null, 10, 1]
[null, 20, 1]
SELECT DISTINCT t109.k AS id, t109.v AS k, t109.k AS v FROM a t109 RIGHT JOIN (SELECT DISTINCT t111.k AS id, t111.k AS k, t111.v AS v FROM a t111 WHERE t111.id NOT IN (SELECT k FROM (SELECT count(*) AS id, t112.id AS k, max(t112.v) AS v FROM c t112 WHERE t111.k = t112.k GROUP BY 2 HAVING count(*) < 2) s113)) t110 ON t109.k = t110.k RIGHT JOIN c t114 ON t109.k = t114.k WHERE t114.v + 1 NOT IN (SELECT k FROM (SELECT t115.k AS id, t110.id AS k, t115.v AS v FROM e t115 WHERE t109.k = t115.k) s116);
> duckdb: integer, bigint, integer
[1, 20, 1]
[3, 10, 3]
[1, 10, 1]
[null, null, null]
SELECT count(*) AS id, t123.k AS k, max(t122.v + 1) AS v FROM e t122 RIGHT JOIN a t123 ON t122.k < t123.k WHERE (t123.id <> 3 OR coalesce(t122.v, 1) IN (1, 3, NULL)) AND t123.id NOT IN (SELECT k FROM (SELECT t125.k AS id, t122.k AS k, 1 AS v FROM a t125 WHERE t123.k = t125.id) s126) GROUP BY 2;
> duckdb: bigint, integer, integer
[2, null, null]
(SELECT t127.v AS id, t127.v AS k, t127.k AS v FROM (SELECT count(*) AS id, t129.id AS k, max(t128.id) AS v FROM b t128 FULL JOIN b t129 ON t128.id = t129.k WHERE t129.k = t129.k GROUP BY 2) t127 WHERE NOT (t127.v = t127.k OR t127.id > 10)) UNION (SELECT DISTINCT t130.v AS id, t130.k AS k, CASE WHEN t130.k <= 5 THEN t130.id ELSE 2 END AS v FROM c t130 ORDER BY 1, 2 DESC, 3 LIMIT 2 OFFSET 1);
> duckdb: integer, integer, integer
[2, 5, 4]
[10, 3, 2]
[2, 2, 3]
[1, 1, 6]
SELECT t131.k AS id, (SELECT sum(t132.k + 1) FROM b t132 WHERE t131.k < t132.k) AS k, 1 AS v FROM b t131;
> duckdb: bigint, bigint, integer
[1, 12, 1]
[2, 6, 1]
[2, 6, 1]
[null, null, 1]
[5, null, 1]
[1, 12, 1]
SELECT t137.k AS id, (SELECT count(*) FROM a t140 JOIN b t141 ON t140.id < t141.k AND t140.k IS NOT DISTINCT FROM coalesce(t140.v, 1) HAVING count(*) <> 1) AS k, 1 AS v FROM c t137 LEFT JOIN (SELECT t139.k AS id, coalesce(t139.k, 1) AS k, t139.k % 3 AS v FROM b t139 WHERE t139.k IS NOT NULL) t138 ON t137.k = t138.k AND coalesce(t138.k, 1) IN (1, 3, NULL) WHERE (t137.k <= 3 AND (t137.v + 1 NOT IN (1, 3, NULL) OR t138.v % 3 <= 10));
> duckdb: integer, bigint, integer
[1, 0, 1]
[1, 0, 1]
SELECT count(*) AS id, t142.id AS k, max(t142.v) AS v FROM b t142 FULL JOIN e t143 ON t142.id = t143.k GROUP BY 2;
> duckdb: bigint, integer, integer
[1, 1, 10]
[1, 2, 7]
[1, 3, 20]
[1, 4, 5]
[1, 5, null]
[1, 6, 10]
SELECT DISTINCT t146.k AS id, (SELECT CASE WHEN (t150.v % 3 > 5 AND t150.k IS NOT DISTINCT FROM t150.k) THEN t150.v ELSE 2 END FROM b t150 WHERE t144.k = t150.id AND t144.k NOT IN (1, 3, 5) AND NOT (t150.k % 3 IS DISTINCT FROM t144.k OR coalesce(t150.id, 1) IS NOT NULL) ORDER BY 1 DESC LIMIT 1) AS k, t144.id + 1 AS v FROM (SELECT t145.k % 3 AS id, t145.k + 1 AS k, t145.k AS v FROM c t145 WHERE t145.v >= t145.k AND (t145.k <> 10 AND t145.id % 3 IS NULL)) t144 LEFT JOIN LATERAL (SELECT count(*) AS id, min(t147.v) AS k, count(t147.k) AS v FROM a t147 WHERE t144.k = t147.k) t146 ON t144.id = t146.k WHERE NOT EXISTS (SELECT k FROM (SELECT DISTINCT t148.v AS id, CASE WHEN t148.v IS NOT DISTINCT FROM coalesce(t144.k, 1) THEN t146.k ELSE 2 END AS k, t148.k AS v FROM e t148 WHERE t144.id = t148.id AND t146.id + 1 IS NULL) s149);
> duckdb: bigint, integer, integer
SELECT t152.k AS id, t152.k AS k, CASE WHEN NOT (t152.k IS NULL OR (t152.id < 10 OR coalesce(t152.k, 1) <> t152.k)) THEN t152.id ELSE 2 END AS v FROM c t151 JOIN LATERAL (SELECT t153.v AS id, t153.v AS k, CASE WHEN t153.k <> t153.id THEN t153.id ELSE 2 END AS v FROM e t153 WHERE t151.k = t153.k) t152 ON t151.k < t152.k;
> duckdb: integer, integer, integer
SELECT rank() OVER (PARTITION BY t155.k ORDER BY t156.v) AS id, t155.k AS k, sum(t156.v) OVER (PARTITION BY t155.k) AS v FROM b t155 LEFT JOIN b t156 ON t155.k = t156.k;
> duckdb: bigint, bigint, bigint
[1, 1, 40]
[1, 1, 40]
[1, 1, 40]
[1, 1, 40]
[1, 2, 54]
[1, 2, 54]
[3, 2, 54]
[3, 2, 54]
[1, null, null]
[1, 5, null]
SELECT rank() OVER (PARTITION BY CASE WHEN t157.id >= t157.id THEN t157.v ELSE 2 END ORDER BY t157.k) AS id, CASE WHEN t157.id >= t157.id THEN t157.v ELSE 2 END AS k, sum(t157.k) OVER (PARTITION BY CASE WHEN t157.id >= t157.id THEN t157.v ELSE 2 END) AS v FROM c t157 WHERE t157.k IS NOT DISTINCT FROM t157.k % 3;
> duckdb: bigint, integer, bigint
[1, 1, 1]
SELECT count(*) AS id, min(t162.k) AS k, count(t158.v % 3) AS v FROM e t158 JOIN (SELECT DISTINCT t160.k AS id, CASE WHEN t161.v + 1 NOT IN (1, 3, NULL) THEN t161.id ELSE 2 END AS k, t160.k AS v FROM a t160 JOIN a t161 ON t160.k = t161.k AND coalesce(t161.k, 1) IS NOT NULL WHERE t161.id > 3) t159 ON t158.id = t159.k AND coalesce(t159.k, 1) IS NOT NULL JOIN b t162 ON t158.id < t162.k AND (t162.k IS NOT DISTINCT FROM t159.k OR t162.id IS DISTINCT FROM t158.k) WHERE (SELECT max(t163.v) + 1 FROM a t163 WHERE t158.id = t163.id AND t159.k + 1 IS DISTINCT FROM t158.id HAVING count(*) <> 1) IN (SELECT k FROM (SELECT count(*) AS id, t164.k AS k, max(t164.k) AS v FROM c t164 WHERE t158.k = t164.k AND t158.k IS NULL AND t162.id > 2 GROUP BY 2 HAVING count(*) < 2) s165) AND t159.v < t159.k;
> duckdb: bigint, bigint, bigint
[0, null, 0]
SELECT coalesce(t166.v, 1) AS id, t166.k AS k, 1 AS v FROM c t166 ORDER BY 1, 2 DESC, 3 LIMIT 1;
> duckdb: integer, integer, integer
[1, 1, 1]
SELECT DISTINCT coalesce(t167.id, 1) AS id, t167.k AS k, t167.id AS v FROM a t167 ORDER BY 1, 2 DESC, 3 LIMIT 3;
> duckdb: integer, integer, integer
[1, 1, 1]
[2, 1, 2]
[3, 2, 3]
(SELECT t182.k % 3 AS id, coalesce(t182.id, 1) AS k, t182.k AS v FROM a t182 WHERE t182.v IS NOT NULL AND t182.k IN (1, 3, 5)) INTERSECT (SELECT t183.k AS id, t184.id AS k, 1 AS v FROM b t183 FULL JOIN b t184 ON t183.id = t184.k LEFT JOIN c t185 ON t183.id = t185.k AND t183.v NOT IN (1, 3, NULL) WHERE t183.v + 1 <= 10 AND t183.k = coalesce(t183.id, 1) ORDER BY 1, 2 DESC, 3 LIMIT 2);
> duckdb: bigint, integer, integer
SELECT t186.id AS id, t186.v AS k, 1 AS v FROM (SELECT rank() OVER (PARTITION BY t188.k ORDER BY t187.k) AS id, t188.k AS k, sum(t187.k) OVER (PARTITION BY t188.k) AS v FROM c t187 LEFT JOIN a t188 ON t187.k = t188.k JOIN c t189 ON t188.id = t189.k WHERE t188.k NOT IN (SELECT k FROM (SELECT coalesce(t190.k, 1) AS id, t187.k AS k, 1 AS v FROM e t190 WHERE t187.k = t190.k AND (CASE WHEN NOT (NOT (t188.id = 10 OR t189.v IS DISTINCT FROM t188.k) OR t190.k IS NOT NULL) THEN t189.k ELSE 2 END IS NOT DISTINCT FROM t187.k AND t189.k + 1 IS NOT DISTINCT FROM t189.v + 1) ORDER BY 1, 2 DESC, 3 LIMIT 3) s191)) t186 ORDER BY 1, 2 DESC, 3 LIMIT 2 OFFSET 1;
> duckdb: bigint, bigint, integer
[1, 6, 1]
[1, 1, 1]
SELECT count(*) AS id, min(t195.v) AS k, count(t195.id) AS v FROM (SELECT t196.k AS id, t196.id AS k, 1 AS v FROM a t196 LEFT JOIN b t197 ON t196.id = t197.k AND t196.v IS NOT NULL WHERE (NOT (t196.v NOT IN (1, 3, 10) OR t196.id IS DISTINCT FROM coalesce(t197.k, 1)) AND t196.id <> t196.v)) t195 WHERE (SELECT t198.k FROM c t198 LEFT JOIN a t199 ON t198.id = t199.k WHERE t195.id = t198.k AND (t195.id IS NOT DISTINCT FROM t195.k OR NOT (t198.k IS NOT DISTINCT FROM t199.id AND t199.k % 3 = t195.k)) AND t198.v + 1 NOT IN (1, 3, 5) ORDER BY 1 DESC LIMIT 1) IN (SELECT k FROM (SELECT DISTINCT t200.k AS id, t200.v AS k, t200.id AS v FROM c t200 WHERE t195.k = t200.id AND t195.id = 2) s201);
> duckdb: bigint, integer, bigint
[0, null, 0]
SELECT DISTINCT t204.id AS id, t204.k AS k, 1 AS v FROM c t202 FULL JOIN c t203 ON t202.k IS NOT DISTINCT FROM t203.id JOIN a t204 ON t203.id = t204.k ORDER BY 1, 2 DESC, 3 LIMIT 2 OFFSET 1;
> duckdb: integer, integer, integer
[2, 1, 1]
[3, 2, 1]
SELECT DISTINCT t219.k AS id, t219.v + 1 AS k, 1 AS v FROM c t219 ORDER BY 1, 2 DESC, 3 LIMIT 3;
> duckdb: integer, integer, integer
[1, 2, 1]
[3, 21, 1]
[3, 11, 1]
SELECT coalesce(t220.v, 1) AS id, t220.k AS k, t220.k AS v FROM a t220;
> duckdb: bigint, integer, integer
[10, 1, 1]
[20, 1, 1]
[1, 2, 2]
[5, null, null]
[10, 3, 3]
[0, 4, 4]
[1, null, null]
SELECT DISTINCT t225.k AS id, CASE WHEN t225.v = t225.id THEN t225.k ELSE 2 END AS k, t225.id AS v FROM (SELECT t226.id AS id, t227.k AS k, t226.id AS v FROM a t226 LEFT JOIN a t227 ON t226.k = t227.k AND (t226.id + 1 > 5 OR (t226.id + 1 IS NOT NULL AND t227.k = t227.k)) WHERE (t226.id IS NULL AND (t226.k IS NULL AND t226.k <> 10)) ORDER BY 1, 2 DESC, 3 LIMIT 2) t225 WHERE t225.id < 10;
> duckdb: integer, integer, integer
SELECT coalesce(t228.k, 1) AS id, t230.k AS k, t230.k AS v FROM (SELECT DISTINCT t229.k % 3 AS id, coalesce(t229.v, 1) AS k, t229.k AS v FROM c t229 WHERE t229.k = t229.k) t228 LEFT JOIN a t230 ON t228.id = t230.k WHERE t230.k IS NOT DISTINCT FROM t228.v;
> duckdb: integer, integer, integer
[1, 1, 1]
[1, 1, 1]
SELECT rank() OVER (PARTITION BY t233.k ORDER BY t233.k % 3) AS id, t233.k AS k, sum(t233.k % 3) OVER (PARTITION BY t233.k) AS v FROM a t233;
> duckdb: bigint, integer, bigint
[1, 3, 0]
[1, 4, 1]
[1, 1, 2]
[1, 1, 2]
[1, 2, 2]
[1, null, null]
[1, null, null]
SELECT count(*) AS id, t240.k AS k, max(CASE WHEN NOT ((coalesce(t240.k, 1) IS NOT NULL OR (t240.k = t240.k AND t240.v <> t240.id)) OR coalesce(t240.v, 1) <> 3) THEN t240.k ELSE 2 END) AS v FROM (SELECT count(*) AS id, t241.k AS k, max(coalesce(t241.k, 1)) AS v FROM c t241 FULL JOIN b t242 ON t241.k < t242.k WHERE ((t241.id IS DISTINCT FROM t241.k OR t242.id = 2) OR coalesce(t242.k, 1) < 1) GROUP BY 2) t240 WHERE coalesce(t240.v, 1) = t240.k GROUP BY 2;
> duckdb: bigint, integer, integer
[1, 1, 2]
[1, 3, 2]
[1, 5, 2]
SELECT t247.k AS id, t247.k % 3 AS k, 1 AS v FROM a t247;
> duckdb: integer, integer, integer
[1, 1, 1]
[1, 1, 1]
[2, 2, 1]
[null, null, 1]
[3, 0, 1]
[4, 1, 1]
[null, null, 1]
SELECT DISTINCT t248.k AS id, t248.v % 3 AS k, t249.id AS v FROM a t248 FULL JOIN a t249 ON t248.k < t249.id AND t248.k = t249.id ORDER BY 1, 2 DESC, 3 LIMIT 3;
> duckdb: integer, bigint, integer
[1, 2, null]
[1, 1, null]
[2, null, null]
SELECT t250.k AS id, t250.id AS k, t250.v % 3 AS v FROM c t250;
> duckdb: integer, integer, integer
[1, 1, 1]
[3, 2, 1]
[3, 3, 2]
[5, 4, 2]
SELECT count(*) AS id, t251.v AS k, max(t251.k + 1) AS v FROM a t251 WHERE EXISTS (SELECT k FROM (SELECT DISTINCT t252.v % 3 AS id, t251.k AS k, t252.k AS v FROM b t252 JOIN c t253 ON t252.k < t253.k WHERE t251.k = t252.k) s254) GROUP BY 2;
> duckdb: bigint, bigint, integer
[1, null, 3]
[1, 10, 2]
[1, 20, 2]
SELECT DISTINCT t256.k AS id, t256.v + 1 AS k, CASE WHEN NOT (t255.k < t255.v AND t255.k + 1 IN (1, 3, 10)) THEN t256.k ELSE 2 END AS v FROM a t255 JOIN LATERAL (SELECT DISTINCT t257.id AS id, t258.id AS k, 1 AS v FROM b t257 LEFT JOIN a t258 ON t257.id < t258.id) t256 ON t255.id = t256.k AND t255.k NOT IN (1, 3, 5);
> duckdb: integer, integer, integer
[6, 2, 6]
[3, 2, 2]
SELECT t259.k % 3 AS id, CASE WHEN t259.id + 1 = 2 THEN t259.k ELSE 2 END AS k, t259.v % 3 AS v FROM a t259 WHERE t259.k IS NOT DISTINCT FROM t259.k AND t259.k IN (1, 3, NULL);
> duckdb: integer, integer, bigint
[1, 1, 1]
[1, 2, 2]
[0, 2, 1]
SELECT t260.id AS id, t261.k AS k, t260.id AS v FROM c t260 JOIN b t261 ON t260.id = t261.k;
> duckdb: integer, bigint, integer
[1, 1, 1]
[2, 2, 2]
[2, 2, 2]
[1, 1, 1]
(SELECT t263.v AS id, t263.id AS k, 1 AS v FROM b t262 LEFT JOIN b t263 ON t262.k = t263.id WHERE t262.v % 3 <> 3 AND t262.v IS NULL) UNION (SELECT rank() OVER (PARTITION BY coalesce(t266.k, 1) ORDER BY t266.k) AS id, coalesce(t266.k, 1) AS k, sum(t266.k) OVER (PARTITION BY coalesce(t266.k, 1)) AS v FROM a t264 LEFT JOIN a t265 ON t264.k = t265.k RIGHT JOIN a t266 ON t265.k = t266.k AND CASE WHEN NOT (t266.k = 5 OR t265.v IS NOT NULL) THEN t264.id ELSE 2 END < 2);
> duckdb: bigint, integer, bigint
[1, 3, 3]
[1, 4, 4]
[1, 1, 2]
[3, 1, 2]
[1, 2, 2]
SELECT count(*) AS id, min(coalesce(t268.k, 1)) AS k, count(t268.id) AS v FROM c t267 RIGHT JOIN b t268 ON t267.k = t268.id AND coalesce(t268.k, 1) IN (1, 3, 10) LEFT JOIN b t269 ON t267.k < t269.id WHERE (SELECT count(t270.k) FROM a t270 WHERE t269.k = t270.k AND t270.v <= 5 HAVING count(*) <> 1) IN (SELECT k FROM (SELECT CASE WHEN t272.k <> t272.id THEN t272.id ELSE 2 END AS id, t268.id AS k, t271.k AS v FROM a t271 JOIN a t272 ON t271.id = t272.k WHERE t267.k = t271.id AND t269.k IS NOT DISTINCT FROM t268.k AND t268.k <> t267.k + 1) s273);
> duckdb: bigint, bigint, bigint
[0, null, 0]
SELECT rank() OVER (PARTITION BY t274.v ORDER BY t274.id) AS id, t274.v AS k, sum(t274.id) OVER (PARTITION BY t274.v) AS v FROM (SELECT CASE WHEN t275.v = t275.k THEN t275.v ELSE 2 END AS id, t275.v + 1 AS k, t275.id AS v FROM a t275) t274;
> duckdb: bigint, integer, bigint
[1, 3, 2]
[1, 6, 2]
[1, 4, 2]
[1, 1, 2]
[1, 7, 2]
[1, 2, 2]
[1, 5, 2]
SELECT DISTINCT t276.id AS id, t278.id % 3 AS k, 1 AS v FROM (SELECT count(*) AS id, coalesce(t277.k, 1) AS k, max(t277.id) AS v FROM b t277 GROUP BY 2) t276 LEFT JOIN a t278 ON t276.id = t278.k JOIN b t279 ON t278.k < t279.k;
> duckdb: bigint, integer, integer
[1, 1, 1]
[1, 2, 1]
[2, 0, 1]
[3, 2, 1]
(SELECT DISTINCT t283.k AS id, t282.id AS k, t283.k AS v FROM a t282 JOIN c t283 ON t282.id = t283.id WHERE CASE WHEN t283.k IS NOT NULL THEN t283.v ELSE 2 END = t283.id) UNION (SELECT count(*) AS id, t284.id AS k, max(t284.v) AS v FROM c t284 WHERE t284.v IS DISTINCT FROM t284.id AND NOT (t284.k IS NULL AND t284.v IS NOT NULL) GROUP BY 2 HAVING count(*) < 2);
> duckdb: bigint, integer, integer
[1, 2, 10]
[1, 3, 20]
[1, 4, 2]
[1, 1, 1]
SELECT DISTINCT t285.k AS id, t285.k AS k, t285.k AS v FROM a t285;
> duckdb: integer, integer, integer
[1, 1, 1]
[2, 2, 2]
[null, null, null]
[3, 3, 3]
[4, 4, 4]
SELECT t286.v AS id, (SELECT count(*) FROM (SELECT count(*) AS id, t289.k AS k, max(t289.id + 1) AS v FROM b t289 WHERE t286.k = t289.id GROUP BY 2 HAVING count(*) < 2) t288 WHERE t286.k = t288.k) AS k, t286.k AS v FROM (SELECT t287.v + 1 AS id, t287.k AS k, t287.v AS v FROM a t287) t286 WHERE ((t286.id <> 3 AND coalesce(t286.id, 1) <> 5) AND t286.k <= 2);
> duckdb: bigint, bigint, integer
[10, 1, 1]
[20, 1, 1]
SELECT rank() OVER (PARTITION BY t290.id + 1 ORDER BY t290.v) AS id, t290.id + 1 AS k, sum(t290.v) OVER (PARTITION BY t290.id + 1) AS v FROM c t290;
> duckdb: bigint, integer, bigint
[1, 3, 10]
[1, 4, 20]
[1, 2, 1]
[1, 5, 2]
SELECT count(*) AS id, min(coalesce(t301.id, 1)) AS k, count(t301.id) AS v FROM c t301;
> duckdb: bigint, integer, bigint
[4, 1, 4]
(SELECT count(*) AS id, min(t309.k) AS k, count(t310.k) AS v FROM a t309 JOIN b t310 ON t309.id = t310.k WHERE t310.v IN (1, 3, NULL) AND t310.k IS DISTINCT FROM t310.k) EXCEPT (SELECT t311.id AS id, t311.id AS k, t311.id AS v FROM c t311 JOIN c t312 ON t311.k = t312.k AND t311.v NOT IN (1, 3, 10));
> duckdb: bigint, integer, bigint
[0, null, 0]
SELECT DISTINCT t313.k + 1 AS id, coalesce(t314.v, 1) AS k, t314.id AS v FROM a t313 RIGHT JOIN a t314 ON t313.id = t314.k AND t313.id IS NOT DISTINCT FROM t314.k + 1;
> duckdb: integer, bigint, integer
[null, 10, 1]
[null, 20, 2]
[null, 1, 3]
[null, 5, 4]
[null, 10, 5]
[null, 0, 6]
[null, 1, 7]
SELECT t315.k % 3 AS id, t315.v AS k, 1 AS v FROM (SELECT count(*) AS id, min(t318.id % 3) AS k, count(t317.k) AS v FROM a t316 RIGHT JOIN e t317 ON t316.k = t317.k JOIN LATERAL (SELECT t319.k AS id, t319.k AS k, 1 AS v FROM a t319 WHERE t316.k = t319.k AND (((t319.k = 1 AND coalesce(t317.k, 1) IN (1, 3, NULL)) OR t319.id <> 2) AND (t319.k IS DISTINCT FROM t319.v OR t317.k = t317.v + 1)) AND t317.id IN (1, 3, 5)) t318 ON t317.k < t318.k AND coalesce(t316.k, 1) IS NOT NULL) t315 WHERE t315.v + 1 = ALL (SELECT k FROM ((SELECT count(*) AS id, t320.id + 1 AS k, max(t320.id) AS v FROM c t320 WHERE t315.k = t320.k AND t320.v = t320.k AND t315.k >= coalesce(t320.k, 1) GROUP BY 2) UNION ALL (SELECT t321.id AS id, t315.k AS k, coalesce(t321.id, 1) AS v FROM b t321 WHERE t315.k = t321.k)) s322);
> duckdb: integer, bigint, integer
[null, 0, 1]
SELECT DISTINCT t334.k % 3 AS id, t334.id AS k, coalesce(t334.k, 1) AS v FROM (SELECT t333.k AS id, t331.k AS k, CASE WHEN t332.id + 1 < 2 THEN t333.k ELSE 2 END AS v FROM c t331 FULL JOIN c t332 ON t331.id = t332.id LEFT JOIN c t333 ON t332.k = t333.id WHERE (t332.id IS NOT NULL OR t331.k < 10)) t330 LEFT JOIN c t334 ON t330.k = t334.k AND coalesce(t330.id, 1) NOT IN (1, 3, 10);
> duckdb: integer, integer, integer
[null, null, 1]
(SELECT count(*) AS id, t336.v + 1 AS k, max(t335.v) AS v FROM a t335 LEFT JOIN b t336 ON t335.id = t336.k GROUP BY 2) UNION ALL (SELECT DISTINCT CASE WHEN t337.k = t337.id THEN t337.k ELSE 2 END AS id, t337.v % 3 AS k, CASE WHEN t337.v IN (1, 3, NULL) THEN t337.v ELSE 2 END AS v FROM b t337 WHERE coalesce(t337.k, 1) NOT IN (1, 3, 5) AND t337.v = 1);
> duckdb: bigint, integer, bigint
[5, null, 10]
[1, 8, 20]
[2, 11, 10]
[1, 21, 20]
SELECT t338.k AS id, coalesce(t339.k, 1) AS k, 1 AS v FROM c t338 LEFT JOIN (SELECT t340.k AS id, t341.k AS k, t340.k AS v FROM a t340 JOIN c t341 ON t340.id = t341.k) t339 ON t338.id = t339.id JOIN b t342 ON t338.k = t342.id WHERE (t339.v NOT IN (1, 3, NULL) AND t342.v + 1 = CASE WHEN t342.k >= t339.k THEN t338.id ELSE 2 END);
> duckdb: integer, integer, integer
SELECT t348.k AS id, (SELECT count(*) FROM a t352 WHERE t351.id = t352.id AND NOT EXISTS (SELECT k FROM (SELECT DISTINCT t354.v AS id, t348.k AS k, t354.id AS v FROM b t354 WHERE t348.k IS NOT DISTINCT FROM t354.k) s355) HAVING count(*) <> 1) AS k, 1 AS v FROM (SELECT t350.id AS id, t350.v % 3 AS k, t349.k AS v FROM a t349 LEFT JOIN b t350 ON t349.k IS NOT DISTINCT FROM t350.k ORDER BY 1, 2 DESC, 3 LIMIT 2 OFFSET 1) t348 JOIN a t351 ON t348.k < t351.id;
> duckdb: integer, bigint, integer
[1, 0, 1]
[1, 0, 1]
[1, 0, 1]
[1, 0, 1]
[1, 0, 1]
[1, 0, 1]
[1, 0, 1]
[1, 0, 1]
[1, 0, 1]
[1, 0, 1]
[1, 0, 1]
[1, 0, 1]
SELECT t357.k AS id, t358.k + 1 AS k, t356.k % 3 AS v FROM c t356 JOIN b t357 ON t356.k = t357.k LEFT JOIN (SELECT count(*) AS id, min(t359.v) AS k, count(t359.k) AS v FROM a t359) t358 ON t356.id = t358.k AND t358.v % 3 IS DISTINCT FROM t358.v WHERE (NOT EXISTS (SELECT k FROM (SELECT t361.k AS id, t357.v AS k, t360.k AS v FROM b t360 JOIN a t361 ON t360.k = t361.k) s362) OR t356.k >= coalesce(t357.k, 1));
> duckdb: bigint, bigint, integer
[1, null, 1]
[5, null, 2]
[1, null, 1]
(SELECT rank() OVER (PARTITION BY t369.v ORDER BY t369.k) AS id, t369.v AS k, sum(t369.k) OVER (PARTITION BY t369.v) AS v FROM c t369 FULL JOIN a t370 ON t369.k = t370.id AND t369.v IS NULL) EXCEPT ALL (SELECT CASE WHEN t373.k NOT IN (1, 3, 5) THEN t372.k ELSE 2 END AS id, t371.id % 3 AS k, t371.k AS v FROM c t371 RIGHT JOIN a t372 ON t371.k = t372.k FULL JOIN (SELECT t375.k AS id, t374.v AS k, t374.k AS v FROM a t374 LEFT JOIN e t375 ON t374.id = t375.id RIGHT JOIN b t376 ON t375.id IS NOT DISTINCT FROM t376.k WHERE t375.k IS NOT DISTINCT FROM t374.id) t373 ON t372.k = t373.k AND CASE WHEN t371.k <> t371.id THEN t373.v ELSE 2 END >= t373.id % 3 WHERE NOT EXISTS (SELECT k FROM (SELECT count(*) AS id, t377.k AS k, max(t377.v) AS v FROM a t377 GROUP BY 2 HAVING count(*) < 2) s378));
> duckdb: bigint, integer, bigint
[1, 20, 3]
[1, null, null]
[1, null, null]
[1, null, null]
[1, null, null]
[1, null, null]
[1, null, null]
[1, null, null]
[1, 10, 3]
[1, 1, 1]
[1, 2, 5]
SELECT CASE WHEN t382.v <> 2 THEN t382.v ELSE 2 END AS id, t382.k AS k, 1 AS v FROM b t382 WHERE t382.k + 1 NOT IN (1, 3, NULL) AND t382.id NOT IN (SELECT k FROM (SELECT DISTINCT t383.id AS id, CASE WHEN CASE WHEN t382.k NOT IN (1, 3, 5) THEN t383.k ELSE 2 END = t383.k THEN t382.id ELSE 2 END AS k, 1 AS v FROM b t383 WHERE t382.k = t383.k AND NOT (((t382.v <> t383.v AND t382.k IS NOT NULL) AND t382.v >= t383.v) OR t382.k IS NOT DISTINCT FROM t382.k) AND NOT (t382.id <= 10 AND t383.id IS DISTINCT FROM t383.k)) s384) ORDER BY 1, 2 DESC, 3 LIMIT 1 OFFSET 1;
> duckdb: integer, bigint, integer
SELECT rank() OVER (PARTITION BY coalesce(t385.k, 1) ORDER BY t388.k + 1) AS id, coalesce(t385.k, 1) AS k, sum(t388.k + 1) OVER (PARTITION BY coalesce(t385.k, 1)) AS v FROM (SELECT DISTINCT coalesce(t386.v, 1) AS id, t387.id AS k, t386.k AS v FROM a t386 FULL JOIN c t387 ON t386.k = t387.k AND t386.k >= CASE WHEN coalesce(t387.v, 1) IS NULL THEN t386.k ELSE 2 END WHERE NOT (t387.k NOT IN (1, 3, 5) OR coalesce(t387.k, 1) NOT IN (1, 3, NULL))) t385 FULL JOIN a t388 ON t385.id = t388.id AND t385.k IS NOT NULL;
> duckdb: bigint, integer, bigint
[1, 3, null]
[1, 1, 16]
[1, 1, 16]
[3, 1, 16]
[4, 1, 16]
[5, 1, 16]
[6, 1, 16]
[6, 1, 16]
[1, 2, null]
SELECT DISTINCT coalesce(t402.k, 1) AS id, t403.v AS k, t403.id AS v FROM c t402 LEFT JOIN (SELECT rank() OVER (PARTITION BY CASE WHEN t404.id IS NOT NULL THEN t404.k ELSE 2 END ORDER BY CASE WHEN NOT (t404.v <> t404.k AND coalesce(t404.k, 1) = t404.id) THEN t404.v ELSE 2 END) AS id, CASE WHEN t404.id IS NOT NULL THEN t404.k ELSE 2 END AS k, sum(CASE WHEN NOT (t404.v <> t404.k AND coalesce(t404.k, 1) = t404.id) THEN t404.v ELSE 2 END) OVER (PARTITION BY CASE WHEN t404.id IS NOT NULL THEN t404.k ELSE 2 END) AS v FROM a t404 WHERE t404.k < t404.k) t403 ON t402.id = t403.k;
> duckdb: integer, bigint, bigint
[1, null, null]
[3, null, null]
[5, null, null]
SELECT DISTINCT coalesce(t407.id, 1) AS id, t407.id AS k, 1 AS v FROM b t406 FULL JOIN (SELECT DISTINCT t408.v + 1 AS id, t408.id AS k, t408.v AS v FROM b t408 WHERE NOT (t408.k IS NULL OR t408.k IS NULL) AND t408.k IS NOT NULL) t407 ON t406.k = t407.id AND t407.k <> t407.k WHERE t407.k + 1 <> 10;
> duckdb: integer, integer, integer
[11, 11, 1]
[8, 8, 1]
[21, 21, 1]
[1, null, 1]
SELECT rank() OVER (PARTITION BY t409.v ORDER BY t409.k) AS id, t409.v AS k, sum(t409.k) OVER (PARTITION BY t409.v) AS v FROM (SELECT t411.v AS id, t410.v AS k, t410.id AS v FROM a t410 FULL JOIN b t411 ON t410.k = t411.k AND t411.id IS NOT DISTINCT FROM t410.id) t409 WHERE t409.k NOT IN (1, 3, NULL) AND t409.v NOT IN (SELECT k FROM (SELECT count(*) AS id, t412.v AS k, max(t412.v) AS v FROM b t412 WHERE t409.k < t412.k AND t409.k + 1 NOT IN (SELECT k FROM (SELECT count(*) AS id, t414.v % 3 AS k, max(t413.k) AS v FROM e t413 JOIN e t414 ON t413.k = t414.k AND t414.k NOT IN (1, 3, NULL) WHERE t412.k < t414.id GROUP BY 2) s415) GROUP BY 2) s416);
> duckdb: bigint, integer, bigint
SELECT t417.id AS id, t417.v AS k, 1 AS v FROM b t417;
> duckdb: integer, integer, integer
[1, 10, 1]
[2, 7, 1]
[3, 20, 1]
[4, 5, 1]
[5, null, 1]
[6, 10, 1]
SELECT count(*) AS id, t422.id AS k, max(t422.id) AS v FROM b t422 JOIN a t423 ON t422.k = t423.k WHERE t422.k IS NOT NULL GROUP BY 2 HAVING count(*) < 2;
> duckdb: bigint, integer, integer
[1, 2, 2]
[1, 3, 3]
SELECT CASE WHEN t424.k + 1 IN (1, 3, 5) THEN t424.v ELSE 2 END AS id, t424.id AS k, t424.id + 1 AS v FROM c t424;
> duckdb: integer, integer, integer
[2, 1, 2]
[2, 2, 3]
[2, 3, 4]
[2, 4, 5]
SELECT count(*) AS id, coalesce(t425.v, 1) AS k, max(t425.v) AS v FROM (SELECT t428.k AS id, CASE WHEN t426.id + 1 IS DISTINCT FROM t427.id + 1 THEN t426.k ELSE 2 END AS k, t427.k AS v FROM b t426 RIGHT JOIN a t427 ON t426.k = t427.k LEFT JOIN a t428 ON t426.id = t428.id AND t427.v NOT IN (1, 3, NULL) ORDER BY 1, 2 DESC, 3 LIMIT 3 OFFSET 1) t425 GROUP BY 2;
> duckdb: bigint, integer, integer
[1, 1, 1]
[2, 2, 2]
SELECT t433.v % 3 AS id, t433.v AS k, t433.k AS v FROM b t432 JOIN a t433 ON t432.k = t433.k;
> duckdb: bigint, bigint, integer
[1, 10, 1]
[2, 20, 1]
[null, null, 2]
[1, 10, 1]
[2, 20, 1]
[null, null, 2]
SELECT t434.v AS id, t435.id AS k, t435.v AS v FROM e t434 FULL JOIN b t435 ON t434.k = t435.k WHERE EXISTS (SELECT k FROM (SELECT DISTINCT t436.v AS id, t434.k AS k, 1 AS v FROM (SELECT count(*) AS id, t437.v AS k, max(t437.k) AS v FROM a t437 WHERE t434.k IS NOT DISTINCT FROM t437.k AND t435.id IS NOT DISTINCT FROM t434.k GROUP BY 2 HAVING count(*) < 2) t436 JOIN e t438 ON t436.k < t438.id WHERE t434.k = t438.k ORDER BY 1, 2 DESC, 3 LIMIT 2) s439) AND t434.id + 1 >= ALL (SELECT k FROM (SELECT count(*) AS id, t440.v AS k, max(t440.k) AS v FROM (SELECT DISTINCT t442.k AS id, t442.v + 1 AS k, t442.k AS v FROM b t441 LEFT JOIN e t442 ON t441.k = t442.k WHERE t435.k IS NOT DISTINCT FROM t441.k) t440 WHERE t434.k = t440.id AND t434.id IN (1, 3, NULL) GROUP BY 2) s443);
> duckdb: integer, integer, integer
SELECT count(*) AS id, t444.v AS k, max(t444.id) AS v FROM b t444 WHERE t444.id IN (1, 3, NULL) AND EXISTS (SELECT k FROM (SELECT t445.k AS id, t444.v AS k, t445.k AS v FROM a t445 WHERE t444.k = t445.id AND NOT (t445.id IN (1, 3, 5) OR t445.v IS NOT DISTINCT FROM t444.k + 1)) s446) GROUP BY 2;
> duckdb: bigint, integer, integer
[1, 20, 3]
SELECT CASE WHEN t448.id IS NOT DISTINCT FROM t448.k THEN t447.v ELSE 2 END AS id, t448.k + 1 AS k, 1 AS v FROM b t447 LEFT JOIN c t448 ON t447.id < t448.k WHERE NOT EXISTS (SELECT k FROM (SELECT rank() OVER (PARTITION BY t449.v ORDER BY t449.k) AS id, t449.v AS k, sum(t449.k) OVER (PARTITION BY t449.v) AS v FROM e t449 WHERE t448.k = t449.k AND (t449.v < 5 AND t447.v IS NOT DISTINCT FROM t448.v)) s450);
> duckdb: integer, integer, integer
[2, 4, 1]
[2, 4, 1]
[10, 4, 1]
[7, 4, 1]
[2, 6, 1]
[2, 6, 1]
[2, 6, 1]
[2, 6, 1]
[null, null, 1]
[10, null, 1]
SELECT t451.v AS id, coalesce(t451.v, 1) AS k, CASE WHEN t451.id % 3 IS DISTINCT FROM t452.k + 1 THEN t451.k ELSE 2 END AS v FROM b t451 LEFT JOIN a t452 ON t451.id = t452.k AND t451.k + 1 IS NOT NULL JOIN a t453 ON t451.k = t453.k;
> duckdb: integer, integer, bigint
[10, 10, 1]
[10, 10, 1]
[7, 7, 2]
[20, 20, 2]
[10, 10, 1]
[10, 10, 1]
[10, 10, 1]
[10, 10, 1]
SELECT DISTINCT t459.v + 1 AS id, t459.k AS k, t459.k AS v FROM a t454 FULL JOIN (SELECT coalesce(t457.k, 1) AS id, t456.k % 3 AS k, 1 AS v FROM a t456 JOIN e t457 ON t456.id = t457.id RIGHT JOIN c t458 ON t456.id = t458.id AND (t457.v NOT IN (1, 3, NULL) AND NOT (t457.id + 1 NOT IN (1, 3, NULL) OR t457.v <> t457.k))) t455 ON t454.id < t455.id FULL JOIN a t459 ON t454.k < t459.k;
> duckdb: bigint, integer, integer
[1, 4, 4]
[11, 3, 3]
[null, 2, 2]
[11, 1, 1]
[21, 1, 1]
[6, null, null]
[null, null, null]
SELECT t460.v AS id, (SELECT t461.id FROM c t461 LEFT JOIN c t462 ON t461.k IS NOT DISTINCT FROM t462.k ORDER BY 1 DESC LIMIT 1) AS k, 1 AS v FROM b t460 WHERE t460.k > 1 AND t460.v + 1 IS NULL;
> duckdb: integer, integer, integer
[null, 4, 1]
(SELECT t470.id AS id, t469.k AS k, 1 AS v FROM a t469 LEFT JOIN b t470 ON t469.k = t470.k AND t469.k < 1 WHERE t470.k IS NOT DISTINCT FROM t469.k AND NOT (t469.k IN (1, 3, NULL) AND t469.k = t470.k)) UNION (SELECT t471.k AS id, t471.k AS k, t471.k AS v FROM b t471 WHERE t471.k IS NOT NULL AND t471.k IS NOT DISTINCT FROM t471.id % 3);
> duckdb: bigint, bigint, bigint
[1, 1, 1]
[2, 2, 2]
SELECT count(*) AS id, t472.v AS k, max(t472.v) AS v FROM b t472 WHERE EXISTS (SELECT k FROM (SELECT DISTINCT t473.k AS id, t473.k AS k, coalesce(t473.k, 1) AS v FROM a t473 WHERE t472.k = t473.k) s474) GROUP BY 2;
> duckdb: bigint, integer, integer
[1, 7, 7]
[2, 10, 10]
[1, 20, 20]
SELECT t475.k AS id, t475.k AS k, t476.v % 3 AS v FROM e t475 RIGHT JOIN a t476 ON t475.k IS NOT DISTINCT FROM t476.id WHERE t476.id % 3 IS DISTINCT FROM t475.k % 3;
> duckdb: integer, integer, bigint
[null, null, 1]
[null, null, 2]
[null, null, null]
[null, null, 2]
[null, null, 1]
[null, null, 0]
[null, null, null]
SELECT count(*) AS id, min(CASE WHEN t477.id = t477.v THEN t477.v ELSE 2 END) AS k, count(t477.k) AS v FROM (SELECT count(*) AS id, min(t478.k) AS k, count(t478.v) AS v FROM e t478) t477;
> duckdb: bigint, bigint, bigint
[1, 0, 0]
SELECT DISTINCT t479.v AS id, t479.v AS k, coalesce(t479.v, 1) AS v FROM a t479 ORDER BY 1, 2 DESC, 3 LIMIT 1;
> duckdb: bigint, bigint, bigint
[0, 0, 0]
SELECT DISTINCT t484.k AS id, coalesce(t484.k, 1) AS k, 1 AS v FROM (SELECT t485.k AS id, t485.id AS k, t485.v AS v FROM a t485) t484;
> duckdb: integer, integer, integer
[1, 1, 1]
[2, 2, 1]
[3, 3, 1]
[4, 4, 1]
[5, 5, 1]
[6, 6, 1]
[7, 7, 1]
SELECT rank() OVER (PARTITION BY t490.v ORDER BY t489.id + 1) AS id, t490.v AS k, sum(t489.id + 1) OVER (PARTITION BY t490.v) AS v FROM (SELECT count(*) AS id, t488.k % 3 AS k, max(t488.v) AS v FROM b t487 RIGHT JOIN a t488 ON t487.k = t488.k WHERE t487.id IN (1, 3, 5) GROUP BY 2) t486 FULL JOIN a t489 ON t486.k = t489.id AND (t486.id = t486.id AND t486.id IS DISTINCT FROM t489.id) JOIN a t490 ON t489.k < t490.k WHERE CASE WHEN t486.k < 2 THEN t490.k ELSE 2 END < t486.v AND t489.v NOT IN (SELECT k FROM (SELECT t491.v AS id, t486.k AS k, 1 AS v FROM (SELECT DISTINCT t492.v AS id, coalesce(t492.k, 1) AS k, t493.id AS v FROM a t492 LEFT JOIN e t493 ON t492.k = t493.k WHERE t489.k IS NOT DISTINCT FROM t492.k) t491 WHERE t490.k IS NOT DISTINCT FROM t491.k AND t491.k = t486.k) s494);
> duckdb: bigint, bigint, bigint
[1, 10, 2]
[1, null, 2]
[1, 0, 2]
SELECT t496.v % 3 AS id, (SELECT sum(t501.k) FROM b t500 LEFT JOIN c t501 ON t500.k = t501.k WHERE t495.k < t501.id) AS k, 1 AS v FROM b t495 JOIN c t496 ON t495.k = t496.id AND t495.k <> t496.k LEFT JOIN (SELECT count(*) AS id, t498.id AS k, max(t498.k) AS v FROM c t498 FULL JOIN a t499 ON t498.k = t499.k WHERE t498.k IS NOT DISTINCT FROM t498.k AND t499.k + 1 IS NOT NULL GROUP BY 2) t497 ON t495.k = t497.id;
> duckdb: integer, bigint, integer
[1, 5, 1]
[1, 5, 1]
[1, 5, 1]
[1, 5, 1]
SELECT DISTINCT t520.k + 1 AS id, (SELECT sum(t524.k) FROM c t524 WHERE t520.k = t524.k HAVING count(*) <> 1) AS k, t520.v % 3 AS v FROM b t520 WHERE NOT EXISTS (SELECT k FROM (SELECT t522.v AS id, t521.id AS k, 1 AS v FROM b t521 JOIN b t522 ON t521.k = t522.id WHERE t520.id IS NOT DISTINCT FROM t522.k AND (NOT (t522.k + 1 NOT IN (1, 3, 5) OR t521.k IS DISTINCT FROM t521.v) AND t521.v IS NULL) ORDER BY 1, 2 DESC, 3 LIMIT 3) s523);
> duckdb: bigint, bigint, integer
[2, null, 1]
[3, null, 1]
[3, null, 2]
[null, null, 2]
[6, null, null]
SELECT coalesce(t525.k, 1) AS id, t525.v AS k, CASE WHEN (t525.k NOT IN (1, 3, 5) AND t525.v IS NOT DISTINCT FROM t525.id) THEN t525.id ELSE 2 END AS v FROM (SELECT DISTINCT t526.v AS id, t526.id AS k, t526.k % 3 AS v FROM b t526 WHERE t526.id = t526.k + 1 ORDER BY 1, 2 DESC, 3 LIMIT 3 OFFSET 1) t525 WHERE t525.k < 2;
> duckdb: integer, bigint, integer
SELECT t532.k AS id, t532.id AS k, 1 AS v FROM c t532 ORDER BY 1, 2 DESC, 3 LIMIT 3;
> duckdb: integer, integer, integer
[1, 1, 1]
[3, 3, 1]
[3, 2, 1]
(SELECT rank() OVER (PARTITION BY CASE WHEN t533.id % 3 IS NOT NULL THEN t533.id ELSE 2 END ORDER BY t533.id) AS id, CASE WHEN t533.id % 3 IS NOT NULL THEN t533.id ELSE 2 END AS k, sum(t533.id) OVER (PARTITION BY CASE WHEN t533.id % 3 IS NOT NULL THEN t533.id ELSE 2 END) AS v FROM a t533 WHERE t533.v = 1) INTERSECT (SELECT DISTINCT t534.v AS id, t534.v AS k, t534.v AS v FROM a t534);
> duckdb: bigint, bigint, bigint
(SELECT count(*) AS id, min(t542.k) AS k, count(t544.k) AS v FROM (SELECT DISTINCT t543.k AS id, t543.k AS k, t543.v AS v FROM a t543 WHERE t543.id IS NOT DISTINCT FROM t543.k AND t543.k < t543.v) t542 FULL JOIN a t544 ON t542.k IS NOT DISTINCT FROM t544.id RIGHT JOIN a t545 ON t544.k = t545.k WHERE t542.k IS NOT NULL) UNION ALL (SELECT t546.k AS id, t547.v AS k, t546.k AS v FROM a t546 LEFT JOIN a t547 ON t546.id = t547.k JOIN a t548 ON t547.id = t548.id);
> duckdb: bigint, bigint, bigint
[2, 1, 2]
[1, 10, 1]
[1, 20, 1]
[1, null, 1]
[2, 10, 2]
[null, 0, null]
SELECT t549.id % 3 AS id, t549.k AS k, coalesce(t553.id, 1) AS v FROM ((SELECT rank() OVER (PARTITION BY t550.k ORDER BY t550.k + 1) AS id, t550.k AS k, sum(t550.k + 1) OVER (PARTITION BY t550.k) AS v FROM e t550) INTERSECT ALL (SELECT t552.id AS id, t552.k AS k, t551.k AS v FROM a t551 LEFT JOIN b t552 ON t551.k = t552.k WHERE t551.k IS NOT DISTINCT FROM t552.k + 1 AND NOT (t552.id IS NOT DISTINCT FROM t551.v AND t551.id < 10) ORDER BY 1, 2 DESC, 3 LIMIT 1)) t549 FULL JOIN a t553 ON t549.id = t553.k WHERE t553.id IS DISTINCT FROM coalesce(t549.v, 1);
> duckdb: bigint, bigint, integer
[null, null, 2]
[null, null, 3]
[null, null, 4]
[null, null, 5]
[null, null, 6]
[null, null, 7]
(SELECT count(*) AS id, t557.id AS k, max(t557.id) AS v FROM b t557 WHERE coalesce(t557.id, 1) <> CASE WHEN t557.v + 1 <= 2 THEN t557.v ELSE 2 END GROUP BY 2) UNION (SELECT t558.v AS id, t559.k % 3 AS k, CASE WHEN t559.k IS NOT DISTINCT FROM t559.k THEN t558.id ELSE 2 END AS v FROM c t558 RIGHT JOIN e t559 ON t558.k < t559.id);
> duckdb: bigint, integer, integer
[1, 1, 1]
[1, 3, 3]
[1, 4, 4]
[1, 5, 5]
[1, 6, 6]
SELECT t581.v AS id, t580.k % 3 AS k, t580.k AS v FROM a t580 LEFT JOIN LATERAL (SELECT DISTINCT t582.k AS id, t582.v AS k, coalesce(t582.v, 1) AS v FROM b t582 WHERE t580.k = t582.id AND t582.id = coalesce(t580.k, 1)) t581 ON t580.id = t581.k;
> duckdb: integer, integer, integer
[null, 1, 1]
[null, 1, 1]
[null, 2, 2]
[null, null, null]
[null, 0, 3]
[null, 1, 4]
[null, null, null]
SELECT rank() OVER (PARTITION BY t591.id ORDER BY t591.k + 1) AS id, t591.id AS k, sum(t591.k + 1) OVER (PARTITION BY t591.id) AS v FROM a t591 WHERE t591.id IN (SELECT k FROM (SELECT t592.id AS id, CASE WHEN t592.k = 2 THEN t592.k ELSE 2 END AS k, coalesce(t592.id, 1) AS v FROM b t592 WHERE t591.k IS NOT DISTINCT FROM t592.k) s593);
> duckdb: bigint, integer, bigint
[1, 2, 2]
(SELECT t600.k AS id, CASE WHEN CASE WHEN t600.v + 1 < 3 THEN t600.k ELSE 2 END <> CASE WHEN (t600.v NOT IN (1, 3, NULL) AND (t600.k IS DISTINCT FROM t600.id OR (t600.id IS NULL OR t600.id IS NULL))) THEN t600.v ELSE 2 END THEN t600.id ELSE 2 END AS k, t600.id AS v FROM a t600 WHERE EXISTS (SELECT k FROM (SELECT t603.v AS id, t603.k AS k, t603.v AS v FROM b t603 WHERE t600.k IS NOT DISTINCT FROM t603.id ORDER BY 1, 2 DESC, 3 LIMIT 3) s604) AND t600.v < t600.k) UNION ALL (SELECT t606.k AS id, (SELECT sum(t608.v) FROM c t608 WHERE t606.k IS NOT DISTINCT FROM t608.id) AS k, 1 AS v FROM a t605 JOIN a t606 ON t605.k = t606.k WHERE (SELECT max(t607.id) + 1 FROM b t607 WHERE t605.k = t607.id AND t607.v % 3 IS DISTINCT FROM t606.k) IS DISTINCT FROM t605.k);
> duckdb: integer, bigint, integer
[4, 6, 6]
[1, 1, 1]
[1, 1, 1]
[2, 10, 1]
[3, 20, 1]
[4, 2, 1]
[1, 1, 1]
[1, 1, 1]
SELECT DISTINCT t609.v AS id, t609.v + 1 AS k, 1 AS v FROM c t609 LEFT JOIN c t610 ON t609.k = t610.k RIGHT JOIN c t611 ON t609.k = t611.k ORDER BY 1, 2 DESC, 3 LIMIT 2 OFFSET 1;
> duckdb: integer, integer, integer
[2, 3, 1]
[10, 11, 1]
SELECT DISTINCT t617.v AS id, t617.v AS k, t617.k AS v FROM (SELECT count(*) AS id, min(t618.v) AS k, count(t619.id) AS v FROM c t618 JOIN b t619 ON t618.k = t619.k WHERE coalesce(t618.id, 1) IN (1, 3, 10)) t617 ORDER BY 1, 2 DESC, 3 LIMIT 2;
> duckdb: bigint, bigint, integer
[2, 2, 1]
SELECT DISTINCT t620.k AS id, CASE WHEN t620.k <= 1 THEN t620.id ELSE 2 END AS k, t620.k AS v FROM b t620 WHERE (t620.id = 2 OR (t620.id + 1 IS NOT DISTINCT FROM t620.k + 1 OR t620.k IN (1, 3, 10))) AND t620.id % 3 IS DISTINCT FROM t620.k;
> duckdb: bigint, integer, bigint
[5, 2, 5]
[1, 6, 1]
SELECT t621.id AS id, t621.k AS k, t621.v AS v FROM (SELECT DISTINCT t624.k + 1 AS id, t624.v AS k, t624.k AS v FROM b t622 RIGHT JOIN c t623 ON t622.k IS NOT DISTINCT FROM t623.k LEFT JOIN e t624 ON t623.k = t624.id WHERE NOT (coalesce(t624.k, 1) = CASE WHEN t622.k IS DISTINCT FROM t623.k + 1 THEN t623.id ELSE 2 END AND t624.k IS NOT DISTINCT FROM t622.k)) t621;
> duckdb: integer, integer, integer
[null, null, null]
SELECT count(*) AS id, t630.id AS k, max(CASE WHEN t627.v IS NOT NULL THEN t627.k ELSE 2 END) AS v FROM (SELECT t626.v AS id, t626.k AS k, t626.v AS v FROM a t626 WHERE t626.k IS NULL) t625 LEFT JOIN (SELECT t628.v AS id, CASE WHEN t629.v = t629.k THEN t628.v ELSE 2 END AS k, 1 AS v FROM b t628 JOIN a t629 ON t628.k = t629.k AND (coalesce(t628.v, 1) IS NOT DISTINCT FROM t628.k OR t628.v IN (1, 3, 5)) WHERE t628.id + 1 IN (1, 3, 10)) t627 ON t625.k IS NOT DISTINCT FROM t627.k AND t625.k IN (1, 3, 10) RIGHT JOIN b t630 ON t627.k < t630.k WHERE t630.v IS NOT DISTINCT FROM t630.id % 3 AND NOT (t625.k NOT IN (1, 3, 10) AND (t630.k = t630.k AND t630.v = t627.id)) GROUP BY 2 HAVING count(*) < 2;
> duckdb: bigint, integer, integer
((SELECT t635.v + 1 AS id, t636.k AS k, t636.id AS v FROM b t635 JOIN a t636 ON t635.k = t636.k AND t635.k IS DISTINCT FROM t635.k WHERE t635.v >= coalesce(t635.k, 1)) UNION (SELECT count(*) AS id, t638.v AS k, max(t638.k) AS v FROM b t637 FULL JOIN b t638 ON t637.id < t638.k WHERE t637.id < t638.k GROUP BY 2)) UNION (SELECT CASE WHEN (t639.k >= t640.id AND t639.v NOT IN (1, 3, 10)) THEN t639.v ELSE 2 END AS id, t639.k AS k, t639.k AS v FROM c t639 RIGHT JOIN a t640 ON t639.k = t640.id WHERE (SELECT count(t641.v) FROM a t641 WHERE t640.k = t641.k AND t639.id NOT IN (1, 3, NULL) HAVING count(*) <> 1) < ANY (SELECT k FROM (SELECT count(*) AS id, min(t642.k) AS k, count(t642.k) AS v FROM c t642 WHERE t639.k = t642.id) s643));
> duckdb: bigint, integer, bigint
[4, null, 5]
[1, 7, 2]
[1, 20, 2]
[2, 1, 1]
[20, 3, 3]
[2, 3, 3]
SELECT t657.id AS id, t657.id AS k, 1 AS v FROM a t657 WHERE NOT (NOT EXISTS (SELECT k FROM (SELECT DISTINCT t660.v AS id, coalesce(t660.k, 1) AS k, t660.k AS v FROM e t660 WHERE t657.id = t660.k AND t657.k <= 3 ORDER BY 1, 2 DESC, 3 LIMIT 3 OFFSET 1) s661) OR t657.id + 1 IS DISTINCT FROM t657.k) ORDER BY 1, 2 DESC, 3 LIMIT 3 OFFSET 1;
> duckdb: integer, integer, integer
SELECT t663.id AS id, t663.id AS k, CASE WHEN coalesce(t662.k, 1) < 5 THEN t663.v ELSE 2 END AS v FROM a t662 FULL JOIN c t663 ON t662.id = t663.id WHERE t663.k IN (1, 3, 5) AND NOT EXISTS (SELECT k FROM (SELECT CASE WHEN t664.k IN (1, 3, NULL) THEN t664.k ELSE 2 END AS id, t663.id AS k, 1 AS v FROM e t664 WHERE t662.k = t664.k ORDER BY 1, 2 DESC, 3 LIMIT 1) s665);
> duckdb: integer, integer, integer
[1, 1, 1]
[2, 2, 10]
[3, 3, 20]
[4, 4, 2]
SELECT rank() OVER (PARTITION BY t666.id + 1 ORDER BY t666.k) AS id, t666.id + 1 AS k, sum(t666.k) OVER (PARTITION BY t666.id + 1) AS v FROM b t666 WHERE t666.v IS NOT NULL;
> duckdb: bigint, integer, bigint
[1, 3, 2]
[1, 4, 2]
[1, 7, 1]
[1, 2, 1]
[1, 5, null]
SELECT t667.k AS id, coalesce(t667.v, 1) AS k, t667.id AS v FROM c t667 WHERE t667.k <> ANY (SELECT k FROM (SELECT t668.v + 1 AS id, t668.k AS k, t668.k AS v FROM c t668 WHERE t667.k = t668.k) s669) AND NOT EXISTS (SELECT k FROM ((SELECT rank() OVER (PARTITION BY t672.id ORDER BY t672.id) AS id, t672.id AS k, sum(t672.id) OVER (PARTITION BY t672.id) AS v FROM a t672 WHERE t667.k = t672.id AND (t672.id <> t667.v AND t672.k > 2) AND t667.k % 3 IS NULL) INTERSECT ALL (SELECT t673.v AS id, t667.v AS k, t673.v AS v FROM b t673 WHERE t667.k = t673.id AND coalesce(t667.k, 1) IS DISTINCT FROM t667.v AND NOT (coalesce(t667.k, 1) <> t667.k OR (t667.k IN (1, 3, 5) OR CASE WHEN t673.k + 1 IS NOT DISTINCT FROM t673.k THEN t673.id ELSE 2 END IS NULL)))) s674);
> duckdb: integer, integer, integer
SELECT DISTINCT CASE WHEN coalesce(t683.id, 1) IN (1, 3, 5) THEN t682.v ELSE 2 END AS id, coalesce(t683.v, 1) AS k, 1 AS v FROM c t682 JOIN c t683 ON t682.k = t683.k WHERE t682.id IS NOT NULL AND (SELECT CASE WHEN (t684.k <= 3 OR t684.k <> t684.k) THEN t684.k ELSE 2 END FROM c t684 WHERE t682.id = t684.k ORDER BY 1 DESC LIMIT 1) NOT IN (SELECT k FROM (SELECT t685.v AS id, t682.k AS k, t685.k AS v FROM b t685 WHERE t683.k = t685.id AND t682.v >= t682.k) s686);
> duckdb: integer, integer, integer
[2, 2, 1]
SELECT CASE WHEN t693.v IS NOT NULL THEN t693.v ELSE 2 END AS id, t693.k AS k, t693.v AS v FROM a t693 WHERE t693.k % 3 <> t693.k;
> duckdb: bigint, integer, bigint
[10, 3, 10]
[0, 4, 0]
SELECT DISTINCT t696.k AS id, t694.id AS k, CASE WHEN (t694.v IS NOT NULL OR t694.k < t696.id + 1) THEN t695.k ELSE 2 END AS v FROM e t694 JOIN c t695 ON t694.k = t695.id RIGHT JOIN b t696 ON t694.k = t696.k;
> duckdb: bigint, integer, integer
[1, null, 2]
[2, null, 2]
[null, null, 2]
[5, null, 2]
(SELECT rank() OVER (PARTITION BY t702.k + 1 ORDER BY t701.k) AS id, t702.k + 1 AS k, sum(t701.k) OVER (PARTITION BY t702.k + 1) AS v FROM a t701 LEFT JOIN a t702 ON t701.k = t702.id WHERE t702.id = ALL (SELECT k FROM (SELECT t703.v AS id, t701.id % 3 AS k, t703.v AS v FROM e t703 WHERE t703.v IS DISTINCT FROM t701.v AND t703.id IS NOT DISTINCT FROM t702.v + 1) s704)) EXCEPT ALL (SELECT count(*) AS id, t705.id AS k, max(t706.id + 1) AS v FROM a t705 LEFT JOIN c t706 ON t705.k = t706.k GROUP BY 2 HAVING count(*) < 2);
> duckdb: bigint, integer, bigint
[1, 2, 4]
[1, 2, 4]
[3, 2, 4]
[1, null, 4]
[2, null, 4]
[2, null, 4]
[1, 3, 3]
(SELECT DISTINCT t707.k AS id, t708.id AS k, 1 AS v FROM a t707 JOIN c t708 ON t707.id IS NOT DISTINCT FROM t708.id AND t707.id % 3 IS NOT NULL JOIN b t709 ON t707.k = t709.id WHERE t707.id = 3 AND coalesce(t708.k, 1) = 3) UNION ALL (SELECT t711.id AS id, t711.id AS k, t710.k % 3 AS v FROM b t710 LEFT JOIN b t711 ON t710.id = t711.id WHERE ((t711.k IS DISTINCT FROM t710.v AND t710.v IN (1, 3, 5)) OR NOT (t710.v = 2 OR t710.id IS DISTINCT FROM t711.k)) AND t711.k IS NOT NULL);
> duckdb: integer, integer, bigint
[2, 3, 1]
[1, 1, 1]
[2, 2, 2]
SELECT t712.k + 1 AS id, t712.id AS k, 1 AS v FROM c t712;
> duckdb: integer, integer, integer
[2, 1, 1]
[4, 2, 1]
[4, 3, 1]
[6, 4, 1]
(SELECT t713.v AS id, t713.k % 3 AS k, 1 AS v FROM a t713 WHERE t713.v + 1 IN (1, 3, 5)) EXCEPT ALL (SELECT t715.k % 3 AS id, coalesce(t715.k, 1) AS k, 1 AS v FROM c t714 JOIN c t715 ON t714.k = t715.k);
> duckdb: bigint, integer, integer
[0, 1, 1]
SELECT t716.id AS id, t716.k % 3 AS k, CASE WHEN coalesce(t716.k, 1) IS DISTINCT FROM t717.v THEN t716.v ELSE 2 END AS v FROM a t716 FULL JOIN b t717 ON t716.k = t717.id WHERE (t717.v IS NOT NULL OR t717.v % 3 IN (1, 3, 10)) ORDER BY 1, 2 DESC, 3 LIMIT 2 OFFSET 1;
> duckdb: integer, integer, bigint
[2, 1, 20]
[3, 2, null]
SELECT CASE WHEN t723.id IS NOT DISTINCT FROM t722.k THEN t724.v ELSE 2 END AS id, t723.id AS k, t723.k AS v FROM a t722 LEFT JOIN a t723 ON t722.k = t723.k AND t722.id IS NOT NULL JOIN b t724 ON t723.id = t724.k;
> duckdb: integer, integer, integer
[10, 1, 1]
[10, 1, 1]
[2, 2, 1]
[2, 2, 1]
[2, 5, 3]
[10, 1, 1]
[10, 1, 1]
[2, 2, 1]
[2, 2, 1]
SELECT t729.k AS id, t729.k AS k, 1 AS v FROM e t729;
> duckdb: integer, integer, integer
SELECT t731.id AS id, t731.v AS k, t731.k AS v FROM c t730 JOIN b t731 ON t730.k = t731.id WHERE t730.id < coalesce(t731.k, 1) AND t730.id NOT IN (1, 3, 5);
> duckdb: integer, integer, bigint
[5, null, 5]
SELECT rank() OVER (PARTITION BY t732.id ORDER BY t732.k) AS id, t732.id AS k, sum(t732.k) OVER (PARTITION BY t732.id) AS v FROM c t732 RIGHT JOIN (SELECT count(*) AS id, t734.id AS k, max(t734.k) AS v FROM a t734 WHERE t734.id IN (1, 3, NULL) GROUP BY 2 HAVING count(*) < 2) t733 ON t732.k = t733.k;
> duckdb: bigint, integer, bigint
[1, 3, 3]
[1, 1, 1]
[1, 2, 3]
SELECT t735.v AS id, CASE WHEN t737.id IS DISTINCT FROM t735.id THEN t737.v ELSE 2 END AS k, t735.k AS v FROM (SELECT t736.v % 3 AS id, CASE WHEN coalesce(t736.k, 1) < t736.id THEN t736.id ELSE 2 END AS k, 1 AS v FROM a t736 WHERE t736.k IS NOT NULL) t735 FULL JOIN (SELECT DISTINCT t738.v AS id, t739.k AS k, t739.k AS v FROM a t738 FULL JOIN a t739 ON t738.id = t739.k) t737 ON t735.id = t737.id AND (t737.k < t737.v OR (t737.v IS NOT NULL OR t735.id IS NULL));
> duckdb: integer, integer, integer
[null, 1, null]
[null, 2, null]
[null, 2, null]
[null, 4, null]
[null, null, null]
[null, null, null]
[null, 2, null]
[1, null, 2]
[1, null, 2]
[1, 2, 3]
[1, null, 5]
[1, null, 6]
SELECT t740.id AS id, t741.v AS k, 1 AS v FROM a t740 RIGHT JOIN a t741 ON t740.k IS NOT DISTINCT FROM t741.id AND t740.id < t741.k;
> duckdb: integer, bigint, integer
[null, 10, 1]
[null, 20, 1]
[null, null, 1]
[null, 5, 1]
[null, 10, 1]
[null, 0, 1]
[null, null, 1]
SELECT t755.k AS id, t755.k AS k, t755.k AS v FROM e t755 ORDER BY 1, 2 DESC, 3 LIMIT 3;
> duckdb: integer, integer, integer
SELECT count(*) AS id, min(CASE WHEN t768.v < t772.id THEN t772.id ELSE 2 END) AS k, count(t772.k) AS v FROM (SELECT count(*) AS id, t769.v AS k, max(t771.k) AS v FROM a t769 JOIN a t770 ON t769.k = t770.k JOIN c t771 ON t770.k = t771.k WHERE coalesce(t769.k, 1) IS NOT DISTINCT FROM t769.id GROUP BY 2) t768 LEFT JOIN b t772 ON t768.k = t772.k RIGHT JOIN a t773 ON t772.id < t773.id WHERE t768.k + 1 IN (SELECT k FROM (SELECT t774.k AS id, t768.k AS k, coalesce(t774.v, 1) AS v FROM a t774 WHERE t773.id < t774.id) s775) AND t768.k IS NOT DISTINCT FROM t772.id;
> duckdb: bigint, integer, bigint
[0, null, 0]
SELECT count(*) AS id, min(t776.k) AS k, count(t776.k) AS v FROM a t776 WHERE EXISTS (SELECT k FROM (SELECT DISTINCT t777.id AS id, t777.k AS k, 1 AS v FROM b t777 WHERE t776.k < t777.k AND t777.k IS NOT DISTINCT FROM t776.k ORDER BY 1, 2 DESC, 3 LIMIT 2) s778) AND t776.k <> ANY (SELECT k FROM (SELECT DISTINCT CASE WHEN NOT (coalesce(t779.id, 1) IS NOT DISTINCT FROM t779.v AND CASE WHEN (NOT (t779.id IS DISTINCT FROM t779.k AND t779.k % 3 NOT IN (1, 3, NULL)) AND t779.v IS NOT DISTINCT FROM t779.k) THEN t779.v ELSE 2 END IS DISTINCT FROM t779.k) THEN t779.v ELSE 2 END AS id, CASE WHEN t776.k <> 3 THEN t776.k ELSE 2 END AS k, t779.id AS v FROM b t779 WHERE t776.k % 3 IS NOT NULL) s780);
> duckdb: bigint, integer, bigint
[0, null, 0]
SELECT t785.id AS id, t785.id AS k, 1 AS v FROM (SELECT count(*) AS id, t782.k AS k, max(coalesce(t782.v, 1)) AS v FROM a t782 RIGHT JOIN c t783 ON t782.k = t783.id JOIN e t784 ON t783.id = t784.id AND t782.k IS NOT DISTINCT FROM t782.k GROUP BY 2) t781 LEFT JOIN a t785 ON t781.k = t785.id LEFT JOIN b t786 ON t785.k = t786.k AND t785.v IS NOT DISTINCT FROM t781.v + 1;
> duckdb: integer, integer, integer
SELECT DISTINCT t791.k AS id, t791.v AS k, 1 AS v FROM b t791;
> duckdb: bigint, integer, integer
[1, 10, 1]
[2, 7, 1]
[2, 20, 1]
[null, 5, 1]
[5, null, 1]
SELECT t803.k AS id, t803.id AS k, t803.k AS v FROM c t803 WHERE (SELECT sum(t804.id) FROM a t804 JOIN b t805 ON t804.k = t805.k WHERE t803.id = t804.id AND t803.k <> coalesce(t803.k, 1)) IS NOT NULL;
> duckdb: integer, integer, integer
SELECT DISTINCT t807.k AS id, t806.id AS k, 1 AS v FROM b t806 LEFT JOIN ((SELECT DISTINCT t809.k AS id, t808.id AS k, 1 AS v FROM b t808 RIGHT JOIN b t809 ON t808.k = t809.k AND (t808.k IS NOT NULL AND t808.id > 1) WHERE t809.k < t809.k AND t808.k + 1 IS DISTINCT FROM t809.v % 3) EXCEPT (SELECT t811.k AS id, t811.k AS k, 1 AS v FROM b t810 FULL JOIN c t811 ON t810.k = t811.k AND t811.v <> t811.v WHERE t811.k IN (1, 3, 10) ORDER BY 1, 2 DESC, 3 LIMIT 2)) t807 ON t806.id = t807.k ORDER BY 1, 2 DESC, 3 LIMIT 2 OFFSET 1;
> duckdb: integer, integer, integer
[null, 5, 1]
[null, 4, 1]
(SELECT t812.k AS id, t812.k AS k, t812.k AS v FROM b t812 RIGHT JOIN (SELECT rank() OVER (PARTITION BY t815.id ORDER BY t816.k) AS id, t815.id AS k, sum(t816.k) OVER (PARTITION BY t815.id) AS v FROM c t814 JOIN c t815 ON t814.k = t815.k JOIN c t816 ON t814.k = t816.k AND t814.k % 3 IN (1, 3, 10)) t813 ON t812.k = t813.k) EXCEPT (SELECT DISTINCT coalesce(t817.v, 1) AS id, coalesce(t817.k, 1) AS k, t817.v AS v FROM a t817);
> duckdb: bigint, bigint, bigint
[1, 1, 1]
SELECT rank() OVER (PARTITION BY t818.k ORDER BY t818.k) AS id, t818.k AS k, sum(t818.k) OVER (PARTITION BY t818.k) AS v FROM c t818 WHERE coalesce(t818.k, 1) < t818.id AND t818.k IN (1, 3, 10);
> duckdb: bigint, integer, bigint
SELECT DISTINCT t827.k AS id, coalesce(t829.k, 1) AS k, t827.k AS v FROM c t827 FULL JOIN b t828 ON t827.k = t828.k RIGHT JOIN e t829 ON t828.k = t829.id AND t829.k NOT IN (1, 3, NULL) WHERE NOT (coalesce(t828.k, 1) <> 5 OR t828.k IN (1, 3, 10));
> duckdb: integer, integer, integer
SELECT DISTINCT t839.id AS id, t836.k AS k, t836.k AS v FROM (SELECT DISTINCT t837.v AS id, (SELECT sum(t838.id) FROM e t838 WHERE t837.k = t838.k AND t838.v + 1 IN (1, 3, 5)) AS k, 1 AS v FROM a t837 ORDER BY 1, 2 DESC, 3 LIMIT 3 OFFSET 1) t836 LEFT JOIN (SELECT t841.id AS id, t840.k + 1 AS k, t841.v AS v FROM b t840 LEFT JOIN LATERAL (SELECT count(*) AS id, coalesce(t843.v, 1) AS k, max(t842.k + 1) AS v FROM e t842 JOIN a t843 ON t842.id IS NOT DISTINCT FROM t843.k AND t843.k IS NULL WHERE t840.id = t843.k GROUP BY 2) t841 ON t840.k < t841.k) t839 ON t836.id = t839.id;
> duckdb: bigint, bigint, bigint
[null, null, null]
SELECT DISTINCT t846.id AS id, (SELECT max(t849.v) + 1 FROM a t849 WHERE t848.id = t849.k) AS k, 1 AS v FROM e t846 FULL JOIN a t847 ON t846.k = t847.k RIGHT JOIN c t848 ON t847.k = t848.k WHERE NOT ((t846.k IS NOT NULL AND t848.id IN (1, 3, 5)) AND t846.v % 3 IS NOT DISTINCT FROM t846.v);
> duckdb: integer, bigint, integer
[null, 21, 1]
[null, 11, 1]
[null, null, 1]
[null, 1, 1]
SELECT count(*) AS id, min(t854.id) AS k, count(t854.k + 1) AS v FROM e t852 LEFT JOIN c t853 ON t852.id = t853.k LEFT JOIN b t854 ON t852.id = t854.k;
> duckdb: bigint, integer, bigint
[0, null, 0]
SELECT DISTINCT t856.k AS id, t856.k AS k, t855.v % 3 AS v FROM b t855 LEFT JOIN b t856 ON t855.k = t856.k;
> duckdb: bigint, bigint, integer
[1, 1, 1]
[2, 2, 1]
[2, 2, 2]
[5, 5, null]
[null, null, 2]
SELECT DISTINCT t865.v AS id, t865.k AS k, 1 AS v FROM c t865 RIGHT JOIN c t866 ON t865.k < t866.id AND t865.v <= 3;
> duckdb: integer, integer, integer
[1, 1, 1]
[null, null, 1]
SELECT count(*) AS id, t867.v AS k, max(t867.k) AS v FROM (SELECT count(*) AS id, min(t869.k + 1) AS k, count(t868.v) AS v FROM b t868 LEFT JOIN b t869 ON t868.k < t869.id AND t869.k IS NOT DISTINCT FROM t868.v) t867 WHERE t867.v IS NOT NULL AND t867.id NOT IN (1, 3, 10) GROUP BY 2;
> duckdb: bigint, bigint, bigint
[1, 5, null]
SELECT t870.v AS id, t870.k AS k, 1 AS v FROM (SELECT DISTINCT t871.id AS id, t871.k AS k, t871.k AS v FROM (SELECT t873.v AS id, t873.k AS k, t873.k AS v FROM b t872 JOIN c t873 ON t872.k = t873.id) t871 WHERE NOT EXISTS (SELECT k FROM (SELECT rank() OVER (PARTITION BY t874.v ORDER BY t874.id) AS id, t874.v AS k, sum(t874.id) OVER (PARTITION BY t874.v) AS v FROM c t874 WHERE t871.k = t874.k AND t874.k NOT IN (1, 3, 5) AND NOT ((t871.k IN (1, 3, 10) OR t871.id < 10) OR NOT (t874.k IN (1, 3, 10) OR t874.k IN (1, 3, NULL)))) s875) ORDER BY 1, 2 DESC, 3 LIMIT 1) t870 JOIN a t876 ON t870.id = t876.k;
> duckdb: integer, integer, integer
[1, 1, 1]
[1, 1, 1]
SELECT count(*) AS id, min(t877.k) AS k, count(t877.k) AS v FROM (SELECT DISTINCT coalesce(t878.v, 1) AS id, t878.id AS k, 1 AS v FROM a t878 WHERE (SELECT count(*) FROM a t879 JOIN b t880 ON t879.id = t880.id WHERE t878.v IS DISTINCT FROM t880.k) IS NOT NULL) t877;
> duckdb: bigint, integer, bigint
[7, 1, 7]
SELECT t881.id AS id, t881.id % 3 AS k, t881.k AS v FROM b t881;
> duckdb: integer, integer, bigint
[1, 1, 1]
[2, 2, 2]
[3, 0, 2]
[4, 1, null]
[5, 2, 5]
[6, 0, 1]
SELECT count(*) AS id, t900.k AS k, max(t900.k) AS v FROM c t900 LEFT JOIN c t901 ON t900.k < t901.id WHERE t901.k <> 10 GROUP BY 2 HAVING count(*) < 2;
> duckdb: bigint, integer, integer
SELECT t927.id AS id, coalesce(t927.k, 1) AS k, t927.k AS v FROM (SELECT t924.k AS id, t925.id AS k, t926.id AS v FROM a t924 LEFT JOIN c t925 ON t924.id = t925.k LEFT JOIN b t926 ON t924.k = t926.id) t923 FULL JOIN (SELECT count(*) AS id, t930.k AS k, max(CASE WHEN t929.k IN (1, 3, NULL) THEN t929.k ELSE 2 END) AS v FROM c t928 FULL JOIN b t929 ON t928.id = t929.k LEFT JOIN e t930 ON t928.k = t930.k GROUP BY 2 HAVING count(*) < 2) t927 ON t923.k IS NOT DISTINCT FROM t927.k AND NOT (NOT (t923.v = t923.v AND t927.id + 1 = t923.k + 1) OR t927.k IS NOT DISTINCT FROM t923.v) WHERE t927.id NOT IN (SELECT k FROM (SELECT DISTINCT t931.k AS id, t931.id AS k, 1 AS v FROM c t931 WHERE t923.id = t931.k AND t927.k IS DISTINCT FROM t927.id) s932);
> duckdb: bigint, integer, integer
[null, 1, null]
[null, 1, null]
[null, 1, null]
[null, 1, null]
[null, 1, null]
[null, 1, null]
[null, 1, null]
[null, 1, null]
SELECT t933.id AS id, (SELECT max(t935.id + 1) + 1 FROM b t935 HAVING count(*) <> 1) AS k, coalesce(t933.k, 1) AS v FROM (SELECT t934.k AS id, coalesce(t934.k, 1) AS k, t934.v AS v FROM c t934 WHERE t934.id IS NOT NULL) t933 WHERE ((coalesce(t933.id, 1) = t933.k AND t933.k >= t933.k % 3) OR t933.v IN (1, 3, 10)) AND t933.v >= coalesce(t933.k, 1);
> duckdb: integer, integer, integer
[1, 8, 1]
[3, 8, 3]
[3, 8, 3]
SELECT count(*) AS id, min(t936.v) AS k, count(coalesce(t936.k, 1)) AS v FROM (SELECT DISTINCT t937.k + 1 AS id, t937.k AS k, t937.v AS v FROM b t937 WHERE NOT EXISTS (SELECT k FROM (SELECT CASE WHEN t940.k = 2 THEN t940.id ELSE 2 END AS id, t937.k AS k, t940.v % 3 AS v FROM a t940 WHERE t937.k = t940.k AND t940.k = t940.k ORDER BY 1, 2 DESC, 3 LIMIT 3) s941) ORDER BY 1, 2 DESC, 3 LIMIT 1) t936 WHERE (t936.id IS NOT DISTINCT FROM t936.k + 1 AND t936.id IS NOT NULL);
> duckdb: bigint, integer, bigint
[1, null, 1]
SELECT t963.k AS id, coalesce(t965.k, 1) AS k, 1 AS v FROM a t962 FULL JOIN (SELECT t964.k AS id, t964.id AS k, t964.id AS v FROM a t964 WHERE CASE WHEN coalesce(t964.k, 1) <> 10 THEN t964.id ELSE 2 END NOT IN (1, 3, 5) AND t964.id <> 3) t963 ON t962.k = t963.k LEFT JOIN b t965 ON t962.k = t965.id AND t962.k NOT IN (1, 3, NULL);
> duckdb: integer, bigint, integer
[2, 1, 1]
[4, 1, 1]
[null, 1, 1]
[null, 1, 1]
[null, 1, 1]
[null, 1, 1]
[null, 1, 1]
[7, 1, 1]
[6, 1, 1]
SELECT coalesce(t970.k, 1) AS id, t970.k AS k, t970.k AS v FROM b t970 WHERE coalesce(t970.k, 1) IS NOT NULL AND NOT EXISTS (SELECT k FROM (SELECT coalesce(t971.k, 1) AS id, t970.v AS k, 1 AS v FROM a t971 WHERE t970.id = t971.k AND t970.id IS DISTINCT FROM coalesce(t970.v, 1)) s972) ORDER BY 1, 2 DESC, 3 LIMIT 1 OFFSET 1;
> duckdb: bigint, bigint, bigint
[5, 5, 5]
SELECT t977.id AS id, t977.id AS k, 1 AS v FROM c t977 WHERE NOT EXISTS (SELECT k FROM (SELECT t978.k % 3 AS id, t977.v AS k, 1 AS v FROM c t978 WHERE t977.k = t978.id AND t977.k = t977.k) s979) AND EXISTS (SELECT k FROM (SELECT t980.id AS id, t977.k AS k, t980.v AS v FROM b t980 WHERE t977.k = t980.id) s981);
> duckdb: integer, integer, integer
[4, 4, 1]
SELECT DISTINCT coalesce(t982.v, 1) AS id, t982.k AS k, 1 AS v FROM a t982 ORDER BY 1, 2 DESC, 3 LIMIT 2 OFFSET 1;
> duckdb: bigint, integer, integer
[1, 2, 1]
[1, null, 1]
SELECT t984.v AS id, t984.v AS k, 1 AS v FROM b t983 LEFT JOIN a t984 ON t983.k = t984.k;
> duckdb: bigint, bigint, integer
[10, 10, 1]
[20, 20, 1]
[null, null, 1]
[10, 10, 1]
[20, 20, 1]
[null, null, 1]
[null, null, 1]
[null, null, 1]
SELECT t986.v AS id, t986.k AS k, 1 AS v FROM a t985 JOIN b t986 ON t985.k = t986.id ORDER BY 1, 2 DESC, 3 LIMIT 2;
> duckdb: integer, bigint, integer
[5, null, 1]
[7, 2, 1]
SELECT count(*) AS id, t987.k AS k, max(CASE WHEN (t987.k <= 1 AND t987.k < t987.id) THEN t987.id ELSE 2 END) AS v FROM (SELECT rank() OVER (PARTITION BY t988.v ORDER BY t989.id) AS id, t988.v AS k, sum(t989.id) OVER (PARTITION BY t988.v) AS v FROM a t988 JOIN a t989 ON t988.id < t989.k AND t988.k + 1 IS NOT NULL WHERE (SELECT count(*) FROM b t990 WHERE t988.k < t990.id HAVING count(*) <> 1) < ANY (SELECT k FROM (SELECT DISTINCT t991.k + 1 AS id, t988.k AS k, 1 AS v FROM c t991 WHERE t989.id < t991.id AND t989.v % 3 <> 10) s992) AND t988.k NOT IN (1, 3, NULL)) t987 GROUP BY 2;
> duckdb: bigint, bigint, bigint
SELECT t993.k AS id, (SELECT max(t994.k) + 1 FROM e t994 WHERE t993.k = t994.id HAVING count(*) <> 1) AS k, t993.id + 1 AS v FROM b t993;
> duckdb: bigint, integer, integer
[1, null, 2]
[2, null, 3]
[2, null, 4]
[null, null, 5]
[5, null, 6]
[1, null, 7]
SELECT rank() OVER (PARTITION BY t995.v ORDER BY t995.k) AS id, t995.v AS k, sum(t995.k) OVER (PARTITION BY t995.v) AS v FROM b t995 WHERE (coalesce(t995.k, 1) IN (1, 3, 10) AND t995.id <> 10);
> duckdb: bigint, integer, bigint
[1, 10, 2]
[1, 10, 2]
[1, 5, null]
(SELECT t996.v AS id, t997.k AS k, t996.k AS v FROM c t996 LEFT JOIN a t997 ON t996.k = t997.k) EXCEPT (SELECT DISTINCT t998.k AS id, t998.k AS k, t998.k + 1 AS v FROM e t998);
> duckdb: integer, integer, integer
[1, 1, 1]
[20, 3, 3]
[10, 3, 3]
[2, null, 5]
SELECT DISTINCT t1009.v AS id, (SELECT max(t1010.k) + 1 FROM c t1010 WHERE t1009.k = t1010.k AND t1008.k + 1 IS NOT NULL) AS k, 1 AS v FROM a t1008 JOIN a t1009 ON t1008.k < t1009.k ORDER BY 1, 2 DESC, 3 LIMIT 1 OFFSET 1;
> duckdb: bigint, integer, integer
[10, 4, 1]
SELECT t1014.v AS id, t1015.k AS k, t1015.k AS v FROM b t1014 LEFT JOIN LATERAL (SELECT rank() OVER (PARTITION BY t1016.id ORDER BY t1016.k) AS id, t1016.id AS k, sum(t1016.k) OVER (PARTITION BY t1016.id) AS v FROM b t1016) t1015 ON t1014.id = t1015.k WHERE t1015.id <= 10 ORDER BY 1, 2 DESC, 3 LIMIT 1 OFFSET 1;
> duckdb: integer, integer, integer
[7, 2, 2]
SELECT DISTINCT t1017.v AS id, t1017.k AS k, t1017.k AS v FROM b t1017 WHERE NOT EXISTS (SELECT k FROM (SELECT t1018.k AS id, t1018.id AS k, t1018.k AS v FROM b t1018 WHERE t1017.k < t1018.k ORDER BY 1, 2 DESC, 3 LIMIT 2 OFFSET 1) s1019) AND t1017.v NOT IN (SELECT k FROM (SELECT count(*) AS id, t1020.v AS k, max(t1020.id) AS v FROM c t1020 WHERE t1017.k < t1020.id AND t1020.k >= t1020.id + 1 AND NOT (t1017.v IS DISTINCT FROM t1017.v + 1 AND t1020.k NOT IN (1, 3, NULL)) GROUP BY 2) s1021);
> duckdb: integer, bigint, bigint
[7, 2, 2]
[20, 2, 2]
[5, null, null]
[null, 5, 5]
SELECT rank() OVER (PARTITION BY t1023.k ORDER BY t1023.k) AS id, t1023.k AS k, sum(t1023.k) OVER (PARTITION BY t1023.k) AS v FROM b t1022 LEFT JOIN a t1023 ON t1022.id IS NOT DISTINCT FROM t1023.k AND t1022.k + 1 < 10;
> duckdb: bigint, integer, bigint
[1, 3, 3]
[1, 1, 2]
[1, 1, 2]
[1, 2, 2]
[1, null, null]
[1, null, null]
[1, null, null]
SELECT count(*) AS id, t1024.k AS k, max(t1024.id) AS v FROM c t1024 WHERE NOT EXISTS (SELECT k FROM (SELECT t1025.k + 1 AS id, t1025.id AS k, t1025.k + 1 AS v FROM c t1025 WHERE t1024.k < t1025.k AND t1024.id = 3) s1026) AND NOT (t1024.k < 5 OR NOT ((t1024.v IS DISTINCT FROM t1024.k OR t1024.k < 3) OR t1024.k + 1 < 1)) GROUP BY 2 HAVING count(*) < 2;
> duckdb: bigint, integer, integer
[1, 5, 4]
SELECT t1031.id AS id, t1031.v AS k, t1031.k AS v FROM b t1030 LEFT JOIN b t1031 ON t1030.k = t1031.k AND t1030.id < 3;
> duckdb: integer, integer, bigint
[1, 10, 1]
[6, 10, 1]
[2, 7, 2]
[3, 20, 2]
[null, null, null]
[null, null, null]
[null, null, null]
[null, null, null]
SELECT t1038.id AS id, t1037.v AS k, t1038.k AS v FROM b t1037 RIGHT JOIN a t1038 ON t1037.k = t1038.id ORDER BY 1, 2 DESC, 3 LIMIT 3;
> duckdb: integer, integer, integer
[1, 10, 1]
[1, 10, 1]
[2, 20, 1]
SELECT DISTINCT t1040.v AS id, t1040.v AS k, t1040.v + 1 AS v FROM (SELECT t1041.k AS id, t1041.k + 1 AS k, t1041.k AS v FROM a t1041 WHERE CASE WHEN t1041.k IS DISTINCT FROM t1041.id THEN t1041.k ELSE 2 END NOT IN (1, 3, 10)) t1040;
> duckdb: integer, integer, integer
[1, 1, 2]
[2, 2, 3]
[4, 4, 5]
((SELECT t1046.k AS id, t1046.k + 1 AS k, 1 AS v FROM c t1046 WHERE t1046.id + 1 IS DISTINCT FROM t1046.v ORDER BY 1, 2 DESC, 3 LIMIT 1) EXCEPT ALL (SELECT t1047.v AS id, CASE WHEN t1047.k IS NULL THEN t1047.k ELSE 2 END AS k, t1047.v % 3 AS v FROM b t1047 WHERE t1047.v IS NOT DISTINCT FROM t1047.k)) EXCEPT (SELECT DISTINCT t1052.v % 3 AS id, t1052.id AS k, t1048.k + 1 AS v FROM (SELECT t1049.id AS id, t1050.v + 1 AS k, t1049.k AS v FROM a t1049 FULL JOIN b t1050 ON t1049.k < t1050.id LEFT JOIN b t1051 ON t1050.k < t1051.k) t1048 LEFT JOIN b t1052 ON t1048.k < t1052.k WHERE t1052.id IS NOT DISTINCT FROM t1052.k AND t1048.k = t1052.k % 3);
> duckdb: integer, bigint, integer
[1, 2, 1]
SELECT count(*) AS id, min(t1053.k) AS k, count(t1053.v) AS v FROM (SELECT DISTINCT t1054.k AS id, t1054.k AS k, t1054.k + 1 AS v FROM a t1054 WHERE t1054.k <> 1 ORDER BY 1, 2 DESC, 3 LIMIT 3 OFFSET 1) t1053 JOIN c t1055 ON t1053.k = t1055.id AND t1053.v < t1053.k WHERE EXISTS (SELECT k FROM (SELECT count(*) AS id, t1056.k + 1 AS k, max(CASE WHEN coalesce(t1056.v, 1) IN (1, 3, 5) THEN t1056.id ELSE 2 END) AS v FROM b t1056 WHERE t1053.k = t1056.id AND (SELECT count(*) FROM a t1057 WHERE t1056.k = t1057.k AND (t1053.id + 1 <> t1057.id AND t1057.id IS NOT NULL) AND t1053.k NOT IN (1, 3, 10)) >= t1055.k GROUP BY 2) s1058) AND t1055.k IS DISTINCT FROM t1053.id;
> duckdb: bigint, integer, bigint
[0, null, 0]
SELECT t1066.k AS id, t1065.v AS k, t1065.k AS v FROM c t1065 FULL JOIN b t1066 ON t1065.k = t1066.k FULL JOIN a t1067 ON t1066.k IS NOT DISTINCT FROM t1067.k WHERE EXISTS (SELECT k FROM (SELECT t1068.v AS id, t1065.k AS k, t1068.id AS v FROM a t1068 WHERE t1066.k = t1068.id AND t1066.k IS NOT NULL) s1069);
> duckdb: bigint, integer, integer
[1, 1, 1]
[1, 1, 1]
[2, null, null]
[2, null, null]
[1, 1, 1]
[1, 1, 1]
[5, 2, 5]
SELECT count(*) AS id, min(t1070.v) AS k, count(t1070.v) AS v FROM (SELECT count(*) AS id, t1072.k + 1 AS k, max(t1072.k + 1) AS v FROM b t1071 FULL JOIN b t1072 ON t1071.k = t1072.k AND t1072.k IN (1, 3, 5) FULL JOIN (SELECT DISTINCT t1075.id % 3 AS id, t1074.v AS k, 1 AS v FROM b t1074 LEFT JOIN b t1075 ON t1074.id = t1075.k) t1073 ON t1072.id = t1073.k WHERE t1071.k <> ALL (SELECT k FROM (SELECT t1076.v AS id, CASE WHEN (t1073.id IS NOT NULL AND (t1076.k IS NOT DISTINCT FROM t1076.k AND t1072.id < t1076.id)) THEN t1076.k ELSE 2 END AS k, t1076.v AS v FROM b t1076 WHERE t1072.id = t1076.id) s1077) AND t1073.k = ANY (SELECT k FROM (SELECT count(*) AS id, min(t1078.k) AS k, count(t1078.k) AS v FROM b t1078 WHERE t1073.id = t1078.k AND t1078.k IS DISTINCT FROM t1078.v) s1079) GROUP BY 2 HAVING count(*) < 2) t1070;
> duckdb: bigint, bigint, bigint
[0, null, 0]
SELECT t1080.id AS id, t1080.k AS k, t1080.v AS v FROM a t1080 FULL JOIN b t1081 ON t1080.id = t1081.id AND t1080.id IS DISTINCT FROM t1081.v WHERE CASE WHEN t1080.v < t1080.k THEN t1081.k ELSE 2 END = t1081.id;
> duckdb: integer, integer, bigint
[2, 1, 20]
SELECT count(*) AS id, t1082.k AS k, max(t1082.k) AS v FROM a t1082 WHERE t1082.k NOT IN (SELECT k FROM (SELECT rank() OVER (PARTITION BY t1083.v ORDER BY t1083.v + 1) AS id, t1083.v AS k, sum(t1083.v + 1) OVER (PARTITION BY t1083.v) AS v FROM b t1083 WHERE t1082.k = t1083.k) s1084) GROUP BY 2 HAVING count(*) < 2;
> duckdb: bigint, integer, integer
[1, 2, 2]
[1, 3, 3]
[1, 4, 4]
SELECT t1094.k AS id, t1094.k AS k, t1094.k AS v FROM b t1093 RIGHT JOIN c t1094 ON t1093.id = t1094.id FULL JOIN a t1095 ON t1094.k = t1095.k;
> duckdb: integer, integer, integer
[1, 1, 1]
[1, 1, 1]
[3, 3, 3]
[3, 3, 3]
[null, null, null]
[null, null, null]
[null, null, null]
[null, null, null]
[5, 5, 5]
SELECT count(*) AS id, t1104.k % 3 AS k, max(t1105.v) AS v FROM e t1103 RIGHT JOIN a t1104 ON t1103.id < t1104.k FULL JOIN c t1105 ON t1104.id = t1105.k AND t1103.v > 5 WHERE t1104.v <> ALL (SELECT k FROM (SELECT t1106.id AS id, t1105.id AS k, t1106.id AS v FROM c t1106) s1107) AND (NOT EXISTS (SELECT k FROM (SELECT DISTINCT t1109.v AS id, t1105.k AS k, 1 AS v FROM a t1109 WHERE t1104.k = t1109.k ORDER BY 1, 2 DESC, 3 LIMIT 1) s1110) OR t1103.v IN (1, 3, NULL)) GROUP BY 2;
> duckdb: bigint, integer, integer
SELECT t1126.k AS id, CASE WHEN t1126.k = t1126.v THEN t1125.k ELSE 2 END AS k, 1 AS v FROM b t1125 JOIN e t1126 ON t1125.k < t1126.k AND t1125.id <= 2 FULL JOIN b t1127 ON t1125.id = t1127.id AND t1125.id IS NULL;
> duckdb: integer, bigint, integer
[null, 2, 1]
[null, 2, 1]
[null, 2, 1]
[null, 2, 1]
[null, 2, 1]
[null, 2, 1]
SELECT t1136.k AS id, t1139.id % 3 AS k, t1136.k AS v FROM (SELECT count(*) AS id, min(t1138.k) AS k, count(t1137.k + 1) AS v FROM a t1137 RIGHT JOIN a t1138 ON t1137.k IS NOT DISTINCT FROM t1138.k WHERE t1138.k <= 10) t1136 LEFT JOIN c t1139 ON t1136.k = t1139.id AND t1139.k IS DISTINCT FROM t1139.id % 3 LEFT JOIN e t1140 ON t1136.k = t1140.k;
> duckdb: integer, integer, integer
[1, null, 1]
SELECT t1147.k AS id, t1147.k AS k, 1 AS v FROM e t1147 WHERE t1147.k < 3 AND EXISTS (SELECT k FROM (SELECT DISTINCT t1148.k AS id, (SELECT count(t1154.id) FROM b t1153 LEFT JOIN b t1154 ON t1153.k = t1154.k AND t1153.v IN (1, 3, NULL) WHERE t1147.k IS NOT DISTINCT FROM t1154.id AND t1154.k NOT IN (1, 3, 5)) AS k, 1 AS v FROM (SELECT DISTINCT t1149.k + 1 AS id, t1147.k AS k, t1149.id AS v FROM b t1149 WHERE t1147.k = t1149.id AND coalesce(t1147.k, 1) < t1147.k) t1148 WHERE t1147.k = t1148.k AND CASE WHEN t1147.k IN (1, 3, 10) THEN t1148.v ELSE 2 END > 1 AND t1147.k IN (SELECT k FROM (SELECT t1151.id AS id, t1150.k AS k, t1151.k AS v FROM c t1150 LEFT JOIN a t1151 ON t1150.k = t1151.id WHERE t1147.k = t1150.k AND t1148.k = t1150.id) s1152)) s1155);
> duckdb: integer, integer, integer
SELECT t1156.v AS id, CASE WHEN t1159.k IN (1, 3, NULL) THEN t1156.k ELSE 2 END AS k, t1156.k + 1 AS v FROM (SELECT count(*) AS id, coalesce(t1157.k, 1) AS k, max(t1158.v) AS v FROM a t1157 LEFT JOIN b t1158 ON t1157.id = t1158.k GROUP BY 2) t1156 JOIN a t1159 ON t1156.k = t1159.id WHERE t1159.id <> ALL (SELECT k FROM (SELECT coalesce(t1160.k, 1) AS id, t1159.v AS k, coalesce(t1161.id, 1) AS v FROM e t1160 JOIN c t1161 ON t1160.id = t1161.k WHERE t1156.k = t1160.k AND t1159.k IN (1, 3, 5) ORDER BY 1, 2 DESC, 3 LIMIT 3 OFFSET 1) s1162);
> duckdb: integer, integer, integer
[20, 1, 2]
[null, 2, 3]
[null, 2, 4]
[null, 2, 5]
SELECT t1172.v AS id, CASE WHEN t1173.k IS NULL THEN t1172.id ELSE 2 END AS k, t1172.k AS v FROM c t1171 RIGHT JOIN a t1172 ON t1171.k < t1172.id JOIN (SELECT t1174.id AS id, t1174.id AS k, t1174.k AS v FROM a t1174 ORDER BY 1, 2 DESC, 3 LIMIT 3 OFFSET 1) t1173 ON t1171.k IS NOT DISTINCT FROM t1173.id AND t1172.v + 1 <> t1172.id WHERE (t1171.k IS DISTINCT FROM t1172.v OR NOT (t1172.k IS NULL AND coalesce(t1172.id, 1) <> CASE WHEN t1171.k IS NULL THEN t1171.k ELSE 2 END));
> duckdb: bigint, integer, integer
[0, 2, 4]
[0, 2, 4]
[10, 2, 3]
[10, 2, 3]
[5, 2, null]
[5, 2, null]
SELECT rank() OVER (PARTITION BY t1180.v ORDER BY CASE WHEN t1180.k NOT IN (1, 3, NULL) THEN t1180.id ELSE 2 END) AS id, t1180.v AS k, sum(CASE WHEN t1180.k NOT IN (1, 3, NULL) THEN t1180.id ELSE 2 END) OVER (PARTITION BY t1180.v) AS v FROM e t1180 WHERE (t1180.k <> 1 AND CASE WHEN t1180.v IS NOT DISTINCT FROM CASE WHEN t1180.id % 3 <> t1180.id THEN t1180.k ELSE 2 END THEN t1180.k ELSE 2 END NOT IN (1, 3, 5));
> duckdb: bigint, integer, bigint
SELECT t1188.id AS id, t1188.k AS k, t1188.k AS v FROM (SELECT DISTINCT t1189.k AS id, t1190.k AS k, t1190.v AS v FROM c t1189 LEFT JOIN e t1190 ON t1189.k = t1190.k) t1188 WHERE t1188.k + 1 = t1188.id AND t1188.k < ANY (SELECT k FROM (SELECT count(*) AS id, min(coalesce(t1191.k, 1)) AS k, count(t1191.k) AS v FROM c t1191 WHERE t1188.k < t1191.k AND CASE WHEN t1188.v <= 5 THEN t1188.v ELSE 2 END IS NOT DISTINCT FROM t1188.k) s1192) ORDER BY 1, 2 DESC, 3 LIMIT 3 OFFSET 1;
> duckdb: integer, integer, integer
SELECT rank() OVER (PARTITION BY t1198.k ORDER BY t1198.id) AS id, t1198.k AS k, sum(t1198.id) OVER (PARTITION BY t1198.k) AS v FROM (SELECT rank() OVER (PARTITION BY coalesce(t1200.k, 1) ORDER BY t1200.k) AS id, coalesce(t1200.k, 1) AS k, sum(t1200.k) OVER (PARTITION BY coalesce(t1200.k, 1)) AS v FROM a t1199 JOIN b t1200 ON t1199.id = t1200.id WHERE t1200.id IS NOT DISTINCT FROM t1200.id) t1198;
> duckdb: bigint, bigint, bigint
[1, 1, 5]
[1, 1, 5]
[3, 1, 5]
[1, 2, 2]
[1, 2, 2]
[1, 5, 1]
SELECT t1201.k AS id, (SELECT t1204.k FROM b t1204 WHERE t1201.k = t1204.id ORDER BY 1 DESC LIMIT 1) AS k, 1 AS v FROM b t1201 WHERE t1201.k >= ALL (SELECT k FROM (SELECT t1202.id AS id, coalesce(t1202.id, 1) AS k, 1 AS v FROM a t1202 WHERE t1201.k = t1202.id AND t1202.v IS NOT DISTINCT FROM t1201.k AND t1202.v <> 2) s1203) ORDER BY 1, 2 DESC, 3 LIMIT 2 OFFSET 1;
> duckdb: bigint, bigint, integer
[1, 1, 1]
[2, 2, 1]
SELECT rank() OVER (PARTITION BY t1205.k ORDER BY t1205.id) AS id, t1205.k AS k, sum(t1205.id) OVER (PARTITION BY t1205.k) AS v FROM a t1205;
> duckdb: bigint, integer, bigint
[1, 3, 5]
[1, 4, 6]
[1, 1, 3]
[2, 1, 3]
[1, 2, 3]
[1, null, 11]
[2, null, 11]
(SELECT t1206.id AS id, t1206.k AS k, 1 AS v FROM b t1206 WHERE t1206.v NOT IN (1, 3, 10)) UNION (SELECT t1208.k AS id, t1209.k + 1 AS k, 1 AS v FROM a t1207 JOIN c t1208 ON t1207.k = t1208.id RIGHT JOIN b t1209 ON t1208.id < t1209.k AND t1207.id NOT IN (1, 3, NULL) WHERE coalesce(t1209.k, 1) IS NOT NULL ORDER BY 1, 2 DESC, 3 LIMIT 3);
> duckdb: integer, bigint, integer
[2, 2, 1]
[3, 2, 1]
[4, null, 1]
[null, 6, 1]
[null, 3, 1]
SELECT DISTINCT t1214.k % 3 AS id, t1211.k AS k, t1211.id AS v FROM a t1210 JOIN LATERAL (SELECT rank() OVER (PARTITION BY t1212.id ORDER BY t1212.k) AS id, t1212.id AS k, sum(t1212.k) OVER (PARTITION BY t1212.id) AS v FROM (SELECT DISTINCT t1213.id AS id, coalesce(t1210.k, 1) AS k, 1 AS v FROM e t1213 WHERE t1210.id < t1213.id) t1212 WHERE t1210.id = t1212.k) t1211 ON t1210.k = t1211.id AND t1210.v IS NOT DISTINCT FROM t1211.k + 1 RIGHT JOIN b t1214 ON t1210.k IS NOT DISTINCT FROM t1214.id WHERE t1214.id NOT IN (1, 3, 10);
> duckdb: bigint, integer, bigint
[2, null, null]
[null, null, null]
[1, null, null]
SELECT DISTINCT t1215.v AS id, (SELECT sum(t1219.k % 3) FROM c t1219 WHERE ((t1216.k NOT IN (1, 3, NULL) AND t1216.k IS NOT DISTINCT FROM t1219.v) OR t1215.k + 1 IS NULL) HAVING count(*) <> 1) AS k, 1 AS v FROM a t1215 LEFT JOIN LATERAL (SELECT t1217.id % 3 AS id, t1215.v AS k, t1217.k AS v FROM c t1217 WHERE t1215.id IS NOT DISTINCT FROM t1217.id ORDER BY 1, 2 DESC, 3 LIMIT 3) t1216 ON t1215.id < t1216.k WHERE ((t1215.k IS NOT DISTINCT FROM t1216.id AND t1216.id IS NOT NULL) OR t1215.k < t1216.k);
> duckdb: bigint, bigint, integer
[10, null, 1]
[20, null, 1]
(SELECT DISTINCT coalesce(t1227.k, 1) AS id, t1227.id + 1 AS k, t1227.id AS v FROM a t1227 ORDER BY 1, 2 DESC, 3 LIMIT 2) UNION (SELECT count(*) AS id, min(t1228.k + 1) AS k, count(t1228.v) AS v FROM c t1228);
> duckdb: bigint, integer, bigint
[4, 2, 4]
[1, 8, 7]
[1, 5, 4]
SELECT t1230.id AS id, (SELECT max(CASE WHEN t1231.k > 1 THEN t1231.v ELSE 2 END) + 1 FROM b t1231 WHERE t1230.id = t1231.k HAVING count(*) <> 1) AS k, 1 AS v FROM a t1229 LEFT JOIN c t1230 ON t1229.k = t1230.id;
> duckdb: integer, integer, integer
[1, 3, 1]
[1, 3, 1]
[2, 21, 1]
[3, null, 1]
[4, null, 1]
[null, null, 1]
[null, null, 1]
(SELECT DISTINCT t1232.k AS id, coalesce(t1233.k, 1) AS k, t1233.id AS v FROM c t1232 JOIN b t1233 ON t1232.k = t1233.id) UNION (SELECT DISTINCT t1236.v AS id, t1234.v AS k, t1236.v AS v FROM a t1234 JOIN b t1235 ON t1234.k < t1235.id LEFT JOIN LATERAL (SELECT t1237.k AS id, t1237.k AS k, t1237.v AS v FROM a t1237 WHERE t1235.k IS NOT DISTINCT FROM t1237.id AND t1234.id = t1237.k % 3 AND t1237.v % 3 IS NOT NULL ORDER BY 1, 2 DESC, 3 LIMIT 3) t1236 ON t1234.id IS NOT DISTINCT FROM t1236.k AND t1236.k >= t1234.k WHERE NOT EXISTS (SELECT k FROM (SELECT t1238.k AS id, t1236.id % 3 AS k, t1238.id AS v FROM c t1238 WHERE t1235.k = t1238.k AND t1238.id = 5) s1239));
> duckdb: bigint, bigint, bigint
[1, 1, 1]
[3, 2, 3]
[5, 5, 5]
[20, 10, 20]
[10, 10, 10]
[null, 20, null]
[null, null, null]
[null, 10, null]
[null, 0, null]
SELECT DISTINCT t1241.id % 3 AS id, t1240.k AS k, 1 AS v FROM b t1240 JOIN a t1241 ON t1240.k = t1241.id WHERE t1241.k IS NOT DISTINCT FROM t1241.k % 3 ORDER BY 1, 2 DESC, 3 LIMIT 2;
> duckdb: integer, bigint, integer
[1, 1, 1]
[2, 2, 1]
SELECT count(*) AS id, t1242.v AS k, max(t1242.v % 3) AS v FROM (SELECT t1244.v AS id, t1243.v AS k, t1245.v AS v FROM c t1243 RIGHT JOIN b t1244 ON t1243.k = t1244.id AND t1244.k % 3 <= 1 FULL JOIN a t1245 ON t1243.k IS NOT DISTINCT FROM t1245.k WHERE t1245.k IS NOT NULL) t1242 FULL JOIN (SELECT count(*) AS id, t1247.k AS k, max(t1247.k) AS v FROM a t1247 WHERE (t1247.id IS NOT NULL AND (t1247.id IS NOT DISTINCT FROM t1247.k OR t1247.v <= 3)) AND (t1247.k + 1 IS NOT NULL AND t1247.v <= 2) GROUP BY 2) t1246 ON t1242.id = t1246.id GROUP BY 2 HAVING count(*) < 2;
> duckdb: bigint, bigint, bigint
[1, 0, 0]
[1, 20, 2]
SELECT count(*) AS id, t1248.k AS k, max(t1248.v) AS v FROM a t1248 GROUP BY 2;
> duckdb: bigint, integer, bigint
[2, null, 5]
[2, 1, 20]
[1, 2, null]
[1, 3, 10]
[1, 4, 0]
SELECT rank() OVER (PARTITION BY CASE WHEN t1250.v IN (1, 3, 10) THEN t1249.v ELSE 2 END ORDER BY t1250.v) AS id, CASE WHEN t1250.v IN (1, 3, 10) THEN t1249.v ELSE 2 END AS k, sum(t1250.v) OVER (PARTITION BY CASE WHEN t1250.v IN (1, 3, 10) THEN t1249.v ELSE 2 END) AS v FROM b t1249 RIGHT JOIN b t1250 ON t1249.id < t1250.id AND t1250.k IS DISTINCT FROM t1249.id RIGHT JOIN a t1251 ON t1250.k < t1251.k AND t1249.k NOT IN (1, 3, NULL);
> duckdb: bigint, integer, bigint
[1, 2, null]
[1, 2, null]
[1, 2, null]
[1, 2, null]
[1, 2, null]
[1, 2, null]
[1, 2, null]
SELECT t1252.id % 3 AS id, (SELECT count(t1253.v) FROM c t1253 WHERE (t1253.id <> 5 AND t1252.k <= 5) AND (SELECT count(*) FROM a t1254 WHERE t1252.id < t1254.k AND (t1252.k IS NOT DISTINCT FROM t1252.k % 3 AND coalesce(t1252.v, 1) IS NOT NULL) AND t1254.k NOT IN (1, 3, 5)) NOT IN (1, 3, NULL)) AS k, t1252.v AS v FROM c t1252 ORDER BY 1, 2 DESC, 3 LIMIT 1;
> duckdb: integer, bigint, integer
[0, 0, 20]
SELECT DISTINCT t1255.k AS id, t1255.v AS k, t1255.v AS v FROM b t1255 WHERE t1255.v % 3 IN (1, 3, 10) AND t1255.v % 3 >= t1255.id ORDER BY 1, 2 DESC, 3 LIMIT 1;
> duckdb: bigint, integer, integer
[1, 10, 10]
(SELECT DISTINCT coalesce(t1256.k, 1) AS id, t1256.k AS k, t1256.k AS v FROM (SELECT t1257.k AS id, t1258.k AS k, 1 AS v FROM a t1257 JOIN b t1258 ON t1257.id = t1258.id) t1256 WHERE t1256.v < ALL (SELECT k FROM (SELECT t1259.id AS id, t1256.id AS k, t1259.k AS v FROM b t1259 WHERE t1256.k = t1259.k ORDER BY 1, 2 DESC, 3 LIMIT 3 OFFSET 1) s1260)) UNION ALL (SELECT CASE WHEN (t1261.id = 1 AND t1261.k IS NOT NULL) THEN t1261.id ELSE 2 END AS id, t1261.k AS k, t1261.k AS v FROM e t1261 WHERE t1261.k IS NULL);
> duckdb: bigint, bigint, bigint
[2, 2, 2]
[1, null, null]
[5, 5, 5]
[1, 1, 1]
(SELECT t1262.v AS id, t1262.k + 1 AS k, CASE WHEN (t1262.k IN (1, 3, 5) AND t1262.v + 1 NOT IN (1, 3, 10)) THEN t1262.k ELSE 2 END AS v FROM b t1262 WHERE NOT (t1262.id IN (1, 3, 10) AND t1262.v <> t1262.k)) EXCEPT (SELECT rank() OVER (PARTITION BY t1263.k ORDER BY t1264.k + 1) AS id, t1263.k AS k, sum(t1264.k + 1) OVER (PARTITION BY t1263.k) AS v FROM c t1263 FULL JOIN b t1264 ON t1263.k = t1264.k WHERE (t1263.id % 3 >= t1264.v OR t1263.k IS DISTINCT FROM t1263.k + 1) AND CASE WHEN t1263.k <> t1264.k THEN t1263.k ELSE 2 END IS NULL);
> duckdb: bigint, bigint, bigint
[7, 3, 2]
[5, null, 2]
[null, 6, 2]
[10, 2, 1]
(SELECT t1265.id AS id, CASE WHEN t1266.k > 10 THEN t1267.id ELSE 2 END AS k, t1266.v AS v FROM c t1265 LEFT JOIN c t1266 ON t1265.k IS NOT DISTINCT FROM t1266.k FULL JOIN a t1267 ON t1266.k = t1267.k) EXCEPT (SELECT t1268.id AS id, t1269.k + 1 AS k, 1 AS v FROM b t1268 RIGHT JOIN (SELECT count(*) AS id, t1270.k AS k, max(t1270.id) AS v FROM c t1270 WHERE t1270.k IS DISTINCT FROM t1270.id + 1 GROUP BY 2 HAVING count(*) < 2) t1269 ON t1268.k < t1269.k WHERE EXISTS (SELECT k FROM (SELECT rank() OVER (PARTITION BY t1271.k ORDER BY CASE WHEN t1271.id IS DISTINCT FROM t1271.id THEN t1271.id ELSE 2 END) AS id, t1271.k AS k, sum(CASE WHEN t1271.id IS DISTINCT FROM t1271.id THEN t1271.id ELSE 2 END) OVER (PARTITION BY t1271.k) AS v FROM a t1271 WHERE t1268.k = t1271.k AND coalesce(t1271.k, 1) = t1271.v % 3) s1272) ORDER BY 1, 2 DESC, 3 LIMIT 2);
> duckdb: integer, integer, integer
[1, 2, 1]
[3, 2, 10]
[2, 2, 10]
[3, 2, 20]
[2, 2, 20]
[null, 2, null]
[4, 2, 2]
SELECT count(*) AS id, min(CASE WHEN t1273.v = 3 THEN t1274.id ELSE 2 END) AS k, count(coalesce(t1274.v, 1)) AS v FROM a t1273 LEFT JOIN (SELECT count(*) AS id, t1275.v AS k, max(t1275.k) AS v FROM c t1275 LEFT JOIN b t1276 ON t1275.k = t1276.id JOIN b t1277 ON t1276.k = t1277.k AND t1277.k = t1276.k GROUP BY 2 HAVING count(*) < 2) t1274 ON t1273.id = t1274.k;
> duckdb: bigint, bigint, bigint
[7, 2, 7]
SELECT count(*) AS id, min(t1279.k) AS k, count(coalesce(t1279.v, 1)) AS v FROM a t1278 LEFT JOIN b t1279 ON t1278.k = t1279.k AND t1279.id <> t1278.v;
> duckdb: bigint, bigint, bigint
[9, 1, 9]
SELECT DISTINCT t1280.k AS id, t1287.v AS k, t1286.k AS v FROM ((SELECT t1281.k AS id, t1281.v AS k, t1281.v AS v FROM a t1281 JOIN c t1282 ON t1281.k = t1282.id JOIN b t1283 ON t1281.id = t1283.k AND t1282.v < 3) UNION ALL (SELECT DISTINCT t1285.v AS id, t1284.id AS k, 1 AS v FROM a t1284 FULL JOIN c t1285 ON t1284.k = t1285.k WHERE coalesce(t1285.id, 1) IS NOT NULL AND coalesce(t1284.k, 1) NOT IN (1, 3, 5))) t1280 FULL JOIN a t1286 ON t1280.k = t1286.k JOIN b t1287 ON t1280.id = t1287.k;
> duckdb: bigint, integer, integer
[10, 10, null]
[20, 10, null]
SELECT DISTINCT t1288.k AS id, t1288.k + 1 AS k, t1288.v AS v FROM b t1288;
> duckdb: bigint, bigint, integer
[1, 2, 10]
[2, 3, 7]
[2, 3, 20]
[null, null, 5]
[5, 6, null]
SELECT rank() OVER (PARTITION BY t1294.id % 3 ORDER BY t1294.k + 1) AS id, t1294.id % 3 AS k, sum(t1294.k + 1) OVER (PARTITION BY t1294.id % 3) AS v FROM (SELECT coalesce(t1290.k, 1) AS id, t1292.id AS k, 1 AS v FROM (SELECT DISTINCT t1291.k + 1 AS id, t1291.v AS k, t1291.id AS v FROM b t1291 WHERE t1291.v <> t1291.k AND t1291.id + 1 IN (1, 3, 5)) t1290 JOIN a t1292 ON t1290.id IS NOT DISTINCT FROM t1292.k WHERE (SELECT max(t1293.k) + 1 FROM b t1293 WHERE t1292.k = t1293.k AND t1292.k IS NOT DISTINCT FROM t1290.v) <= 10 AND t1290.v IS NOT DISTINCT FROM t1290.k ORDER BY 1, 2 DESC, 3 LIMIT 3 OFFSET 1) t1289 JOIN a t1294 ON t1289.id = t1294.id;
> duckdb: bigint, integer, bigint
(SELECT t1301.k AS id, t1301.v AS k, 1 AS v FROM b t1301) UNION (SELECT DISTINCT t1302.v + 1 AS id, t1302.id AS k, t1302.k AS v FROM b t1302);
> duckdb: bigint, integer, bigint
[1, 10, 1]
[2, 7, 1]
[2, 20, 1]
[null, 5, 1]
[5, null, 1]
[11, 1, 1]
[8, 2, 2]
[21, 3, 2]
[6, 4, null]
[null, 5, 5]
[11, 6, 1]
SELECT t1303.id AS id, (SELECT max(CASE WHEN t1304.id IS DISTINCT FROM t1304.k % 3 THEN t1304.k ELSE 2 END) + 1 FROM c t1304 WHERE t1303.k = t1304.id HAVING count(*) <> 1) AS k, CASE WHEN (t1303.k IS NOT NULL OR t1303.v IN (1, 3, 5)) THEN t1303.k ELSE 2 END AS v FROM a t1303 WHERE t1303.k >= t1303.id;
> duckdb: integer, integer, integer
[1, null, 1]
SELECT CASE WHEN t1305.id IS NULL THEN t1305.id ELSE 2 END AS id, (SELECT max(t1314.id % 3) + 1 FROM e t1313 JOIN c t1314 ON t1313.id < t1314.k HAVING count(*) <> 1) AS k, 1 AS v FROM (SELECT DISTINCT t1308.v AS id, t1306.v AS k, t1307.k AS v FROM a t1306 FULL JOIN e t1307 ON t1306.k = t1307.k AND t1306.k < t1307.k RIGHT JOIN b t1308 ON t1307.k = t1308.k AND t1307.k <> 10) t1305 LEFT JOIN (SELECT count(*) AS id, t1311.k AS k, max(t1311.id) AS v FROM a t1310 JOIN a t1311 ON t1310.k = t1311.k AND t1311.id IS NOT NULL FULL JOIN a t1312 ON t1311.k = t1312.id WHERE t1310.k = 2 GROUP BY 2 HAVING count(*) < 2) t1309 ON t1305.k = t1309.k AND (NOT (t1309.v IS DISTINCT FROM CASE WHEN t1305.k IS NULL THEN t1309.k ELSE 2 END OR t1305.id IS DISTINCT FROM t1305.k) OR t1305.k IS NOT NULL);
> duckdb: integer, integer, integer
[2, null, 1]
[2, null, 1]
[2, null, 1]
[2, null, 1]
[null, null, 1]
SELECT DISTINCT t1315.id AS id, t1315.id AS k, t1315.k AS v FROM b t1315;
> duckdb: integer, integer, bigint
[1, 1, 1]
[2, 2, 2]
[3, 3, 2]
[4, 4, null]
[5, 5, 5]
[6, 6, 1]
SELECT t1329.id AS id, CASE WHEN coalesce(t1329.k, 1) IS NOT DISTINCT FROM t1329.v THEN t1329.k ELSE 2 END AS k, 1 AS v FROM a t1329 WHERE NOT (coalesce(t1329.v, 1) IS NOT DISTINCT FROM t1329.v OR t1329.id > 10) AND (SELECT sum(t1330.k) FROM a t1330 HAVING count(*) <> 1) <> t1329.k;
> duckdb: integer, integer, integer
[3, 2, 1]
SELECT rank() OVER (PARTITION BY t1336.k ORDER BY CASE WHEN t1337.k IS NOT NULL THEN t1337.v ELSE 2 END) AS id, t1336.k AS k, sum(CASE WHEN t1337.k IS NOT NULL THEN t1337.v ELSE 2 END) OVER (PARTITION BY t1336.k) AS v FROM c t1336 JOIN a t1337 ON t1336.k = t1337.id;
> duckdb: bigint, integer, bigint
[1, 3, null]
[1, 3, null]
[1, 1, 10]
[1, 5, 10]
SELECT t1339.v AS id, (SELECT max(t1340.k) + 1 FROM e t1340 WHERE t1338.id = t1340.id AND t1338.k IS DISTINCT FROM t1339.v) AS k, 1 AS v FROM b t1338 LEFT JOIN b t1339 ON t1338.id < t1339.id;
> duckdb: integer, integer, integer
[7, null, 1]
[20, null, 1]
[20, null, 1]
[5, null, 1]
[5, null, 1]
[5, null, 1]
[null, null, 1]
[null, null, 1]
[null, null, 1]
[null, null, 1]
[10, null, 1]
[10, null, 1]
[10, null, 1]
[10, null, 1]
[10, null, 1]
[null, null, 1]
SELECT coalesce(t1341.k, 1) AS id, (SELECT count(t1342.k) FROM c t1342 WHERE t1341.k = t1342.k AND t1341.k IS NOT DISTINCT FROM CASE WHEN (t1341.id < 1 AND t1342.id >= t1342.v) THEN t1342.k ELSE 2 END) AS k, t1341.k AS v FROM c t1341;
> duckdb: integer, bigint, integer
[1, 0, 1]
[3, 0, 3]
[3, 0, 3]
[5, 0, 5]
SELECT rank() OVER (PARTITION BY t1347.k ORDER BY t1346.v) AS id, t1347.k AS k, sum(t1346.v) OVER (PARTITION BY t1347.k) AS v FROM (SELECT t1345.id AS id, t1344.k AS k, t1344.k AS v FROM b t1344 FULL JOIN c t1345 ON t1344.id = t1345.k AND t1345.id IS NOT DISTINCT FROM t1344.id WHERE t1345.k IS NOT NULL) t1343 JOIN a t1346 ON t1343.id = t1346.id RIGHT JOIN a t1347 ON t1346.k = t1347.k;
> duckdb: bigint, integer, bigint
[1, 3, null]
[1, 4, null]
[1, 1, 60]
[1, 1, 60]
[3, 1, 60]
[3, 1, 60]
[1, 2, null]
[1, null, null]
[1, null, null]
SELECT count(*) AS id, coalesce(t1348.v, 1) AS k, max(t1348.k) AS v FROM b t1348 GROUP BY 2 HAVING count(*) < 2;
> duckdb: bigint, integer, bigint
[1, 1, 5]
[1, 5, null]
[1, 7, 2]
[1, 20, 2]
SELECT t1361.id AS id, t1361.k AS k, t1361.k AS v FROM b t1361 ORDER BY 1, 2 DESC, 3 LIMIT 3 OFFSET 1;
> duckdb: integer, bigint, bigint
[2, 2, 2]
[3, 2, 2]
[4, null, null]
SELECT DISTINCT CASE WHEN t1366.k IN (1, 3, NULL) THEN t1366.k ELSE 2 END AS id, t1366.k + 1 AS k, t1365.k AS v FROM a t1365 LEFT JOIN b t1366 ON t1365.id = t1366.k;
> duckdb: bigint, bigint, integer
[1, 2, 1]
[2, 3, 1]
[2, 6, 3]
[2, null, 2]
[2, null, null]
[2, null, 4]
SELECT DISTINCT t1376.id AS id, t1377.id AS k, CASE WHEN ((t1377.v IS DISTINCT FROM CASE WHEN (t1378.v IS NULL AND coalesce(t1376.k, 1) IS DISTINCT FROM t1376.k % 3) THEN t1376.v ELSE 2 END OR t1378.k NOT IN (1, 3, 5)) OR t1376.id IN (1, 3, 10)) THEN t1377.v ELSE 2 END AS v FROM c t1376 LEFT JOIN c t1377 ON t1376.k = t1377.k LEFT JOIN (SELECT count(*) AS id, coalesce(t1379.v, 1) AS k, max(t1379.v) AS v FROM e t1379 WHERE t1379.k IS NOT NULL GROUP BY 2) t1378 ON t1377.k = t1378.k AND t1378.v IS DISTINCT FROM t1376.v;
> duckdb: integer, integer, integer
[1, 1, 1]
[2, 3, 20]
[3, 3, 20]
[4, 4, 2]
[2, 2, 2]
[3, 2, 10]
SELECT count(*) AS id, min(t1398.id) AS k, count(t1395.v) AS v FROM (SELECT t1396.v % 3 AS id, t1397.k + 1 AS k, t1396.k + 1 AS v FROM a t1396 JOIN b t1397 ON t1396.id = t1397.k AND CASE WHEN t1396.v >= coalesce(t1396.v, 1) THEN t1397.v ELSE 2 END >= t1397.k WHERE t1397.k <> 3 ORDER BY 1, 2 DESC, 3 LIMIT 1) t1395 JOIN b t1398 ON t1395.k < t1398.k WHERE t1398.k IN (SELECT k FROM (SELECT rank() OVER (PARTITION BY t1399.v ORDER BY t1399.k) AS id, t1399.v AS k, sum(t1399.k) OVER (PARTITION BY t1399.v) AS v FROM b t1399 WHERE t1395.id = t1399.k AND t1398.k <= 1 AND t1399.id NOT IN (1, 3, 10)) s1400);
> duckdb: bigint, integer, bigint
[0, null, 0]
SELECT t1401.k AS id, t1401.id AS k, t1401.v % 3 AS v FROM c t1401 WHERE t1401.k IN (SELECT k FROM (SELECT DISTINCT t1402.k AS id, t1401.v AS k, t1402.v AS v FROM a t1402 WHERE t1401.k = t1402.k AND t1401.v <> 2) s1403) AND t1401.k <> ANY (SELECT k FROM (SELECT rank() OVER (PARTITION BY t1404.id % 3 ORDER BY t1404.id) AS id, t1404.id % 3 AS k, sum(t1404.id) OVER (PARTITION BY t1404.id % 3) AS v FROM b t1404 WHERE t1401.k = t1404.k AND t1401.k IS NOT DISTINCT FROM t1404.k) s1405);
> duckdb: integer, integer, integer
[1, 1, 1]
(SELECT rank() OVER (PARTITION BY t1406.v ORDER BY t1406.k % 3) AS id, t1406.v AS k, sum(t1406.k % 3) OVER (PARTITION BY t1406.v) AS v FROM c t1406 JOIN a t1407 ON t1406.k = t1407.k AND NOT (t1407.v < 10 OR t1407.id IS DISTINCT FROM t1406.k) WHERE CASE WHEN t1406.v = t1407.k THEN t1406.k ELSE 2 END IN (1, 3, NULL) AND t1406.k = t1407.id) UNION ALL (SELECT DISTINCT t1408.id AS id, t1408.k AS k, 1 AS v FROM e t1408 LEFT JOIN b t1409 ON t1408.k = t1409.id WHERE t1408.k IN (1, 3, 5));
> duckdb: bigint, integer, bigint
[1, 1, 1]
SELECT count(*) AS id, min(t1416.id) AS k, count(t1416.k) AS v FROM e t1416 FULL JOIN b t1417 ON t1416.k = t1417.k AND t1416.id + 1 <= 3 FULL JOIN b t1418 ON t1417.k < t1418.k AND t1418.k IS NOT DISTINCT FROM t1418.v % 3 WHERE (t1416.id IS NOT DISTINCT FROM t1418.id OR (t1418.k % 3 IS NOT DISTINCT FROM t1416.k AND t1416.k NOT IN (1, 3, NULL)));
> duckdb: bigint, integer, bigint
[4, null, 0]
SELECT count(*) AS id, t1419.v AS k, max(t1421.id) AS v FROM (SELECT DISTINCT t1420.v AS id, t1420.k % 3 AS k, t1420.k AS v FROM a t1420 WHERE t1420.k <> t1420.k) t1419 LEFT JOIN c t1421 ON t1419.k = t1421.k LEFT JOIN a t1422 ON t1419.k = t1422.k GROUP BY 2 HAVING count(*) < 2;
> duckdb: bigint, integer, integer
SELECT t1423.k AS id, t1423.id AS k, t1423.k AS v FROM (SELECT t1425.v AS id, t1425.id AS k, t1424.k AS v FROM a t1424 LEFT JOIN c t1425 ON t1424.k = t1425.k AND t1425.k = t1425.k WHERE t1424.k IS NOT NULL) t1423;
> duckdb: integer, integer, integer
[1, 1, 1]
[2, 10, 2]
[3, 20, 3]
[1, 1, 1]
[null, null, null]
[null, null, null]
SELECT coalesce(t1435.k, 1) AS id, t1435.v AS k, t1432.id AS v FROM (SELECT t1434.k AS id, t1433.k AS k, t1434.k AS v FROM c t1433 JOIN a t1434 ON t1433.k IS NOT DISTINCT FROM t1434.id WHERE t1433.id <> 2 ORDER BY 1, 2 DESC, 3 LIMIT 1 OFFSET 1) t1432 RIGHT JOIN b t1435 ON t1432.k < t1435.id AND NOT ((t1435.v <= 1 OR CASE WHEN t1435.k > 1 THEN t1435.v ELSE 2 END = t1432.k) AND t1432.k IS NOT NULL);
> duckdb: bigint, integer, integer
[1, 5, 2]
[1, 10, 2]
[1, 10, null]
[2, 7, null]
[2, 20, null]
[5, null, null]
SELECT DISTINCT t1446.k AS id, t1446.k AS k, 1 AS v FROM b t1446 WHERE (SELECT t1447.k FROM b t1447 WHERE t1446.id IS NOT DISTINCT FROM t1447.k AND t1446.v NOT IN (1, 3, 5) AND t1446.id <= 5 ORDER BY 1 DESC LIMIT 1) = ANY (SELECT k FROM (SELECT DISTINCT t1448.v % 3 AS id, t1449.k AS k, t1449.id AS v FROM a t1448 LEFT JOIN b t1449 ON t1448.id = t1449.k AND t1449.v > 2 WHERE t1446.k = t1449.id AND t1446.id = t1449.k) s1450);
> duckdb: bigint, bigint, integer
[1, 1, 1]
[2, 2, 1]
SELECT DISTINCT t1451.k AS id, (SELECT count(t1454.id) FROM b t1454 WHERE t1451.k = t1454.k AND NOT (CASE WHEN ((t1452.id + 1 NOT IN (1, 3, NULL) AND t1451.k IS NOT DISTINCT FROM t1451.k) AND t1452.k <> t1451.k) THEN t1454.k ELSE 2 END IS DISTINCT FROM t1454.id OR t1452.k <= 2) AND t1451.id = CASE WHEN t1452.k IS NULL THEN t1452.id ELSE 2 END) AS k, t1452.k AS v FROM a t1451 LEFT JOIN (SELECT DISTINCT CASE WHEN t1453.v IS NULL THEN t1453.v ELSE 2 END AS id, t1453.k AS k, 1 AS v FROM b t1453) t1452 ON t1451.k = t1452.id WHERE CASE WHEN t1451.k NOT IN (1, 3, 10) THEN t1452.id ELSE 2 END NOT IN (1, 3, NULL) ORDER BY 1, 2 DESC, 3 LIMIT 2 OFFSET 1;
> duckdb: integer, bigint, bigint
SELECT t1460.v AS id, t1460.v + 1 AS k, CASE WHEN coalesce(t1457.k, 1) IS NULL THEN t1460.k ELSE 2 END AS v FROM (SELECT coalesce(t1458.k, 1) AS id, t1458.k AS k, CASE WHEN (t1458.id + 1 IS NOT NULL OR t1459.k = 2) THEN t1458.id ELSE 2 END AS v FROM a t1458 LEFT JOIN c t1459 ON t1458.k = t1459.k WHERE t1458.k > 3 ORDER BY 1, 2 DESC, 3 LIMIT 2 OFFSET 1) t1457 LEFT JOIN LATERAL (SELECT rank() OVER (PARTITION BY t1462.v + 1 ORDER BY t1461.k) AS id, t1462.v + 1 AS k, sum(t1461.k) OVER (PARTITION BY t1462.v + 1) AS v FROM c t1461 LEFT JOIN b t1462 ON t1461.id IS NOT DISTINCT FROM t1462.id AND coalesce(t1462.k, 1) IS DISTINCT FROM t1462.k WHERE coalesce(t1462.k, 1) NOT IN (1, 3, NULL)) t1460 ON t1457.id = t1460.k WHERE coalesce(t1457.k, 1) <> t1460.k + 1;
> duckdb: bigint, bigint, integer
SELECT t1473.v AS id, t1470.k AS k, t1473.v % 3 AS v FROM (SELECT t1472.k AS id, t1471.k AS k, 1 AS v FROM b t1471 JOIN b t1472 ON t1471.k = t1472.k WHERE t1472.v < t1472.k) t1470 RIGHT JOIN (SELECT count(*) AS id, t1475.k AS k, max(t1474.id) AS v FROM a t1474 LEFT JOIN b t1475 ON t1474.k = t1475.k JOIN b t1476 ON t1474.id = t1476.id GROUP BY 2 HAVING count(*) < 2) t1473 ON t1470.k = t1473.k RIGHT JOIN e t1477 ON t1473.k IS NOT DISTINCT FROM t1477.id WHERE t1473.k NOT IN (SELECT k FROM (SELECT DISTINCT t1478.id AS id, t1478.k + 1 AS k, t1478.v AS v FROM b t1478) s1479);
> duckdb: integer, bigint, integer
SELECT t1482.k AS id, (SELECT max(t1489.k + 1) + 1 FROM a t1488 LEFT JOIN a t1489 ON t1488.k = t1489.k WHERE t1482.k = t1489.id AND t1480.k + 1 NOT IN (1, 3, NULL) AND t1481.v NOT IN (SELECT k FROM (SELECT t1490.k AS id, t1481.v AS k, t1490.v AS v FROM b t1490) s1491)) AS k, t1481.k AS v FROM a t1480 RIGHT JOIN e t1481 ON t1480.k = t1481.k JOIN b t1482 ON t1481.k = t1482.k AND coalesce(t1481.k, 1) <> t1482.id WHERE NOT EXISTS (SELECT k FROM (SELECT t1483.id AS id, (SELECT count(*) FROM b t1486 WHERE t1481.id = t1486.id AND t1483.k % 3 <= 10 AND coalesce(t1486.v, 1) NOT IN (1, 3, NULL) HAVING count(*) <> 1) AS k, 1 AS v FROM a t1483 WHERE t1482.k = t1483.id AND t1482.id IN (SELECT k FROM (SELECT DISTINCT t1484.k AS id, t1480.v AS k, 1 AS v FROM a t1484 WHERE t1481.k = t1484.k AND t1483.id <> t1483.v + 1) s1485)) s1487) AND t1480.v NOT IN (1, 3, NULL);
> duckdb: bigint, integer, integer
(SELECT t1492.k AS id, t1494.k AS k, 1 AS v FROM a t1492 LEFT JOIN a t1493 ON t1492.k IS NOT DISTINCT FROM t1493.id AND (t1493.v <= 5 AND NOT (NOT (t1492.v IS NULL AND t1493.k = 1) AND ((NOT (t1493.k = 10 OR t1493.v IS NULL) OR coalesce(t1492.k, 1) IS NOT NULL) OR NOT (t1492.id IN (1, 3, NULL) AND coalesce(t1493.v, 1) <> t1493.v)))) JOIN c t1494 ON t1493.k < t1494.id AND t1494.k = 1 WHERE ((t1492.k NOT IN (1, 3, NULL) AND t1492.v = 2) OR t1492.id = t1492.k) AND t1492.id % 3 >= t1493.k % 3) UNION (SELECT count(*) AS id, min(t1496.id) AS k, count(t1496.k) AS v FROM b t1495 JOIN b t1496 ON t1495.id = t1496.id WHERE t1496.v <> 10);
> duckdb: bigint, integer, bigint
[3, 2, 2]
SELECT t1497.v AS id, (SELECT sum(t1502.id) FROM a t1502 WHERE t1497.k = t1502.k AND t1498.k < t1497.id AND t1498.k IS NOT NULL) AS k, t1497.k AS v FROM a t1497 LEFT JOIN (SELECT t1500.k AS id, t1500.k AS k, t1499.k % 3 AS v FROM b t1499 LEFT JOIN a t1500 ON t1499.k = t1500.id AND t1500.id IS DISTINCT FROM t1499.id JOIN b t1501 ON t1500.k = t1501.id AND t1499.id = coalesce(t1501.k, 1) ORDER BY 1, 2 DESC, 3 LIMIT 2 OFFSET 1) t1498 ON t1497.k = t1498.k AND t1498.k = t1497.k;
> duckdb: bigint, bigint, integer
[10, null, 1]
[20, null, 1]
[null, null, 2]
[5, null, null]
[10, null, 3]
[0, null, 4]
[null, null, null]
SELECT DISTINCT t1504.v AS id, coalesce(t1504.id, 1) AS k, 1 AS v FROM c t1503 JOIN LATERAL (SELECT CASE WHEN (t1505.k <> 10 OR t1505.v + 1 = 2) THEN t1505.k ELSE 2 END AS id, t1505.id AS k, t1505.k + 1 AS v FROM b t1505 WHERE t1503.id = t1505.k ORDER BY 1, 2 DESC, 3 LIMIT 3) t1504 ON t1503.id = t1504.k ORDER BY 1, 2 DESC, 3 LIMIT 2;
> duckdb: bigint, bigint, integer
[2, 1, 1]
[3, 2, 1]
SELECT t1506.id AS id, (SELECT count(*) FROM b t1507 WHERE t1506.k = t1507.k AND t1507.v NOT IN (SELECT k FROM (SELECT count(*) AS id, t1508.id % 3 AS k, max(t1508.v) AS v FROM b t1508 WHERE t1507.k = t1508.k GROUP BY 2 HAVING count(*) < 2) s1509) AND t1506.k NOT IN (1, 3, 5)) AS k, t1506.k AS v FROM b t1506;
> duckdb: integer, bigint, bigint
[1, 0, 1]
[2, 2, 2]
[3, 2, 2]
[4, 0, null]
[5, 0, 5]
[6, 0, 1]
SELECT t1519.k AS id, t1518.v AS k, 1 AS v FROM c t1518 FULL JOIN (SELECT t1521.id AS id, t1520.k AS k, t1520.v % 3 AS v FROM a t1520 JOIN a t1521 ON t1520.id = t1521.k) t1519 ON t1518.k = t1519.k AND t1519.k IS DISTINCT FROM t1519.id WHERE t1518.k IN (1, 3, 5);
> duckdb: integer, integer, integer
[1, 1, 1]
[1, 1, 1]
[null, 10, 1]
[null, 20, 1]
[null, 2, 1]
SELECT t1522.k % 3 AS id, t1522.id AS k, t1522.k AS v FROM c t1522;
> duckdb: integer, integer, integer
[1, 1, 1]
[0, 2, 3]
[0, 3, 3]
[2, 4, 5]
SELECT count(*) AS id, t1528.id AS k, max(t1528.id) AS v FROM (SELECT t1530.k AS id, t1529.k AS k, t1530.k % 3 AS v FROM c t1529 RIGHT JOIN c t1530 ON t1529.k = t1530.id WHERE t1530.k NOT IN (1, 3, 5) ORDER BY 1, 2 DESC, 3 LIMIT 1) t1528 WHERE t1528.id <> t1528.k AND t1528.k IN (SELECT k FROM (SELECT DISTINCT t1531.k AS id, t1528.v AS k, t1531.k AS v FROM a t1531 WHERE t1528.k = t1531.k) s1532) GROUP BY 2 HAVING count(*) < 2;
> duckdb: bigint, integer, integer
SELECT t1552.v AS id, CASE WHEN (t1552.k >= t1552.id AND t1552.v < 10) THEN t1549.id ELSE 2 END AS k, 1 AS v FROM (SELECT count(*) AS id, t1550.k AS k, max(t1550.id + 1) AS v FROM b t1550 LEFT JOIN a t1551 ON t1550.k = t1551.k WHERE t1550.k <= 2 AND t1550.v > 2 GROUP BY 2 HAVING count(*) < 2) t1549 FULL JOIN c t1552 ON t1549.k = t1552.k AND t1549.id IN (1, 3, NULL);
> duckdb: integer, bigint, integer
[1, null, 1]
[10, 2, 1]
[20, 2, 1]
[2, null, 1]
SELECT rank() OVER (PARTITION BY t1568.k ORDER BY t1568.k) AS id, t1568.k AS k, sum(t1568.k) OVER (PARTITION BY t1568.k) AS v FROM b t1567 FULL JOIN a t1568 ON t1567.id = t1568.id AND t1567.k NOT IN (1, 3, 10);
> duckdb: bigint, integer, bigint
[1, 3, 3]
[1, 4, 4]
[1, 1, 2]
[1, 1, 2]
[1, 2, 2]
[1, null, null]
[1, null, null]
[1, null, null]
[1, null, null]
[1, null, null]
SELECT t1590.k AS id, t1592.k + 1 AS k, 1 AS v FROM e t1589 RIGHT JOIN (SELECT t1591.k % 3 AS id, t1591.v AS k, t1591.k AS v FROM b t1591 WHERE ((t1591.k IN (1, 3, 5) OR (t1591.k IN (1, 3, 10) AND CASE WHEN t1591.k < 2 THEN t1591.k ELSE 2 END <> t1591.v)) AND t1591.k IS DISTINCT FROM t1591.v)) t1590 ON t1589.id = t1590.k LEFT JOIN e t1592 ON t1589.id = t1592.k ORDER BY 1, 2 DESC, 3 LIMIT 1 OFFSET 1;
> duckdb: integer, integer, integer
[10, null, 1]
SELECT t1594.k + 1 AS id, t1593.v AS k, t1594.v AS v FROM b t1593 FULL JOIN b t1594 ON t1593.k < t1594.id WHERE (t1593.k <= 1 OR t1593.v % 3 IS DISTINCT FROM t1594.k);
> duckdb: bigint, integer, integer
[2, null, 10]
[6, 7, null]
[null, 7, 5]
[3, 7, 20]
[2, 20, 10]
[6, 20, null]
[null, 20, 5]
[2, 10, 10]
[6, 10, null]
[null, 10, 5]
[3, 10, 20]
[3, 10, 7]
[2, 10, 10]
[6, 10, null]
[null, 10, 5]
[3, 10, 20]
[3, 10, 7]
[2, null, 10]
[null, 5, null]
(SELECT count(*) AS id, t1595.k AS k, max(t1595.v % 3) AS v FROM b t1595 GROUP BY 2) UNION (SELECT DISTINCT t1596.id % 3 AS id, t1596.v AS k, t1596.k AS v FROM b t1596 ORDER BY 1, 2 DESC, 3 LIMIT 1 OFFSET 1);
> duckdb: bigint, bigint, bigint
[1, null, 2]
[2, 1, 1]
[2, 2, 2]
[1, 5, null]
[0, 10, 1]
SELECT count(*) AS id, t1603.id AS k, max(t1602.id) AS v FROM a t1602 JOIN (SELECT t1604.k AS id, t1604.k AS k, t1606.id AS v FROM a t1604 JOIN c t1605 ON t1604.id < t1605.k LEFT JOIN a t1606 ON t1604.k = t1606.id ORDER BY 1, 2 DESC, 3 LIMIT 2 OFFSET 1) t1603 ON t1602.k < t1603.id GROUP BY 2 HAVING count(*) < 2;
> duckdb: bigint, integer, integer
SELECT t1611.k AS id, t1611.k AS k, 1 AS v FROM (SELECT rank() OVER (PARTITION BY t1608.v ORDER BY t1609.v) AS id, t1608.v AS k, sum(t1609.v) OVER (PARTITION BY t1608.v) AS v FROM b t1608 JOIN a t1609 ON t1608.id = t1609.k LEFT JOIN b t1610 ON t1609.id = t1610.id WHERE t1609.id IS NOT DISTINCT FROM t1610.id AND t1608.id IN (1, 3, NULL)) t1607 JOIN a t1611 ON t1607.id = t1611.k WHERE t1611.k = ANY (SELECT k FROM (SELECT DISTINCT t1612.v AS id, CASE WHEN t1612.k IN (1, 3, 10) THEN t1611.id ELSE 2 END AS k, 1 AS v FROM b t1612 WHERE t1611.id < t1612.k) s1613);
> duckdb: integer, integer, integer
[2, 2, 1]
(SELECT rank() OVER (PARTITION BY t1619.k ORDER BY t1620.id) AS id, t1619.k AS k, sum(t1620.id) OVER (PARTITION BY t1619.k) AS v FROM b t1618 JOIN a t1619 ON t1618.k < t1619.k AND NOT (t1619.k = 3 OR NOT (t1618.v % 3 IS NOT NULL OR t1619.v < t1619.v)) JOIN b t1620 ON t1619.id < t1620.id WHERE t1618.v IS NULL) INTERSECT ALL (SELECT t1622.k AS id, t1622.k AS k, t1622.k AS v FROM b t1621 LEFT JOIN c t1622 ON t1621.k = t1622.k WHERE t1622.k IS NOT NULL);
> duckdb: bigint, integer, bigint
SELECT coalesce(t1637.v, 1) AS id, t1637.k AS k, 1 AS v FROM (SELECT DISTINCT t1639.v AS id, t1638.id % 3 AS k, coalesce(t1638.v, 1) AS v FROM c t1638 LEFT JOIN b t1639 ON t1638.id = t1639.k WHERE CASE WHEN coalesce(t1638.id, 1) > 10 THEN t1638.v ELSE 2 END NOT IN (1, 3, 5)) t1637 WHERE t1637.v NOT IN (SELECT k FROM (SELECT rank() OVER (PARTITION BY t1640.v ORDER BY coalesce(t1640.v, 1)) AS id, t1640.v AS k, sum(coalesce(t1640.v, 1)) OVER (PARTITION BY t1640.v) AS v FROM b t1640 LEFT JOIN a t1641 ON t1640.id = t1641.k WHERE t1637.k = t1640.k AND coalesce(t1641.k, 1) IS NULL) s1642) AND (SELECT count(t1643.v) FROM a t1643 LEFT JOIN b t1644 ON t1643.k = t1644.k AND (t1643.k > 1 AND t1644.v % 3 IS DISTINCT FROM t1644.k) WHERE t1637.k = t1644.id AND t1644.k + 1 NOT IN (1, 3, NULL)) IS NOT DISTINCT FROM t1637.k;
> duckdb: integer, integer, integer
[20, 0, 1]
SELECT DISTINCT t1648.k AS id, CASE WHEN t1648.k > 1 THEN t1648.k ELSE 2 END AS k, 1 AS v FROM a t1648 WHERE t1648.id <= 3 AND t1648.k < ALL (SELECT k FROM (SELECT count(*) AS id, min(t1649.k) AS k, count(t1649.k) AS v FROM a t1649 WHERE t1648.k < t1649.k) s1650);
> duckdb: integer, integer, integer
[1, 2, 1]
[2, 2, 1]
SELECT t1658.k AS id, t1656.k AS k, t1656.v AS v FROM c t1656 RIGHT JOIN a t1657 ON t1656.k = t1657.k JOIN a t1658 ON t1657.id = t1658.k WHERE (SELECT count(*) FROM a t1659 LEFT JOIN a t1660 ON t1659.k = t1660.k AND CASE WHEN (t1659.id % 3 NOT IN (1, 3, NULL) OR t1660.v IS NOT NULL) THEN t1659.k ELSE 2 END IS DISTINCT FROM CASE WHEN t1660.k IS NULL THEN t1660.id ELSE 2 END WHERE t1656.id = t1659.k AND (t1658.v IS NOT DISTINCT FROM t1656.v AND t1657.k IN (1, 3, 5)) HAVING count(*) <> 1) <= 1 AND t1657.k IS DISTINCT FROM CASE WHEN t1658.id = t1656.k % 3 THEN t1656.k ELSE 2 END;
> duckdb: integer, integer, integer
[1, 1, 1]
[2, 1, 1]
[4, null, null]
(SELECT t1668.k AS id, t1668.k AS k, t1668.k AS v FROM c t1667 JOIN b t1668 ON t1667.k = t1668.id LEFT JOIN e t1669 ON t1668.k = t1669.k WHERE t1667.v + 1 IS NOT NULL) UNION (SELECT DISTINCT t1670.k + 1 AS id, t1670.id AS k, t1671.id AS v FROM b t1670 LEFT JOIN c t1671 ON t1670.k = t1671.id AND t1670.v IN (1, 3, 5));
> duckdb: bigint, bigint, bigint
[1, 1, 1]
[2, 2, 2]
[5, 5, 5]
[2, 1, null]
[3, 2, null]
[3, 3, null]
[null, 4, null]
[6, 5, null]
[2, 6, null]
SELECT t1674.k + 1 AS id, t1676.k + 1 AS k, t1674.k AS v FROM a t1674 JOIN b t1675 ON t1674.k = t1675.k AND t1675.v IS DISTINCT FROM t1675.id JOIN a t1676 ON t1675.k = t1676.id;
> duckdb: integer, integer, integer
[2, 2, 1]
[2, 2, 1]
[3, 2, 2]
[2, 2, 1]
[2, 2, 1]
[3, 2, 2]
SELECT DISTINCT t1677.id AS id, t1678.k AS k, t1678.v AS v FROM c t1677 JOIN a t1678 ON t1677.k = t1678.k;
> duckdb: integer, integer, bigint
[1, 1, 10]
[1, 1, 20]
[3, 3, 10]
[2, 3, 10]
SELECT DISTINCT t1680.v AS id, t1680.id AS k, t1680.v % 3 AS v FROM a t1679 RIGHT JOIN a t1680 ON t1679.k = t1680.id;
> duckdb: bigint, integer, bigint
[10, 1, 1]
[20, 2, 2]
[null, 3, null]
[5, 4, 2]
[10, 5, 1]
[0, 6, 0]
[null, 7, null]
SELECT t1681.k AS id, t1682.k AS k, 1 AS v FROM a t1681 LEFT JOIN b t1682 ON t1681.k = t1682.id WHERE t1681.v < 3;
> duckdb: integer, bigint, integer
[4, null, 1]
SELECT t1703.k AS id, (SELECT count(t1704.id) FROM b t1704 JOIN c t1705 ON t1704.id = t1705.id WHERE t1702.k = t1705.k AND t1702.k <= 3 AND t1703.k < coalesce(t1704.k, 1)) AS k, t1702.k AS v FROM b t1701 RIGHT JOIN e t1702 ON t1701.id = t1702.k AND t1702.k IS DISTINCT FROM t1701.id RIGHT JOIN a t1703 ON t1701.k IS NOT DISTINCT FROM t1703.id AND t1703.v % 3 IS DISTINCT FROM t1703.v WHERE t1703.v >= t1703.id;
> duckdb: integer, bigint, integer
[1, 0, null]
[1, 0, null]
[null, 0, null]
[3, 0, null]
SELECT count(*) AS id, CASE WHEN NOT (t1706.v IN (1, 3, 5) AND CASE WHEN (t1708.v IS NULL OR t1707.k >= t1707.id) THEN t1707.k ELSE 2 END IS NOT DISTINCT FROM t1706.k) THEN t1707.v ELSE 2 END AS k, max(t1707.id) AS v FROM e t1706 JOIN b t1707 ON t1706.k = t1707.k AND coalesce(t1707.k, 1) IS NOT DISTINCT FROM t1707.k LEFT JOIN c t1708 ON t1707.id < t1708.id WHERE (SELECT count(t1709.id) FROM c t1709 WHERE t1708.k = t1709.k AND t1706.k + 1 <> t1706.v AND t1707.id + 1 = 3) NOT IN (SELECT k FROM (SELECT t1710.v AS id, t1706.k AS k, 1 AS v FROM a t1710 LEFT JOIN c t1711 ON t1710.k = t1711.id WHERE t1708.k = t1710.k AND coalesce(t1711.k, 1) IS NULL AND t1706.k IS NOT DISTINCT FROM t1706.id) s1712) AND t1708.v IS NOT NULL GROUP BY 2 HAVING count(*) < 2;
> duckdb: bigint, integer, integer
SELECT t1713.k AS id, (SELECT t1714.k FROM a t1714 WHERE t1713.id = t1714.k AND EXISTS (SELECT k FROM (SELECT rank() OVER (PARTITION BY t1715.v ORDER BY t1715.k) AS id, t1715.v AS k, sum(t1715.k) OVER (PARTITION BY t1715.v) AS v FROM e t1715 WHERE t1713.k = t1715.v) s1716) AND t1713.v % 3 NOT IN (1, 3, 10) ORDER BY 1 DESC LIMIT 1) AS k, t1713.v AS v FROM a t1713;
> duckdb: integer, integer, bigint
[1, null, 10]
[1, null, 20]
[2, null, null]
[null, null, 5]
[3, null, 10]
[4, null, 0]
[null, null, null]
SELECT coalesce(t1717.v, 1) AS id, t1717.k AS k, t1717.v + 1 AS v FROM c t1717 ORDER BY 1, 2 DESC, 3 LIMIT 1;
> duckdb: integer, integer, integer
[1, 1, 2]
SELECT count(*) AS id, min(t1719.id + 1) AS k, count(t1719.id) AS v FROM b t1718 JOIN (SELECT t1720.id AS id, t1720.id AS k, t1722.k AS v FROM b t1720 LEFT JOIN b t1721 ON t1720.k = t1721.k AND t1721.k IS DISTINCT FROM t1721.v FULL JOIN c t1722 ON t1721.id = t1722.k AND NOT (t1720.k >= t1721.k AND (t1721.k % 3 = t1721.v AND t1722.k <= 10)) WHERE t1721.id = t1720.id AND coalesce(t1721.k, 1) IS NOT NULL) t1719 ON t1718.k = t1719.k AND CASE WHEN t1718.id = t1718.id % 3 THEN t1718.k ELSE 2 END IS NOT DISTINCT FROM t1718.v WHERE coalesce(t1719.id, 1) IN (SELECT k FROM (SELECT count(*) AS id, t1723.k AS k, max(t1723.id) AS v FROM e t1723 WHERE t1718.k = t1723.k AND (t1719.v = 5 OR t1719.k % 3 IS NOT DISTINCT FROM t1718.v) GROUP BY 2) s1724);
> duckdb: bigint, integer, bigint
[0, null, 0]
SELECT count(*) AS id, min(coalesce(t1725.v, 1)) AS k, count(t1726.k) AS v FROM a t1725 FULL JOIN b t1726 ON t1725.k = t1726.k WHERE NOT (t1725.v < CASE WHEN coalesce(t1726.k, 1) IS NOT NULL THEN t1725.k ELSE 2 END AND t1725.k NOT IN (1, 3, 5));
> duckdb: bigint, bigint, bigint
[5, 10, 4]
SELECT count(*) AS id, min(t1740.k) AS k, count(t1739.k) AS v FROM c t1739 RIGHT JOIN c t1740 ON t1739.id = t1740.k;
> duckdb: bigint, integer, bigint
[4, 1, 3]
SELECT count(*) AS id, t1743.v AS k, max(t1743.k) AS v FROM (SELECT rank() OVER (PARTITION BY t1742.id ORDER BY t1742.k) AS id, t1742.id AS k, sum(t1742.k) OVER (PARTITION BY t1742.id) AS v FROM b t1742 WHERE t1742.v IS NOT NULL) t1741 FULL JOIN a t1743 ON t1741.id = t1743.id WHERE NOT EXISTS (SELECT k FROM (SELECT count(*) AS id, t1744.id AS k, max(t1745.v) AS v FROM e t1744 JOIN b t1745 ON t1744.k = t1745.k AND CASE WHEN t1745.k IS NOT DISTINCT FROM t1744.k % 3 THEN t1745.v ELSE 2 END IS NULL WHERE t1741.id = t1745.k AND t1745.id <> 3 GROUP BY 2 HAVING count(*) < 2) s1746) GROUP BY 2;
> duckdb: bigint, bigint, integer
[2, null, 2]
[1, 0, 4]
[1, 5, null]
[6, 10, 3]
[1, 20, 1]
SELECT DISTINCT t1748.v AS id, (SELECT count(CASE WHEN t1753.k IS NOT DISTINCT FROM t1753.v THEN t1753.k ELSE 2 END) FROM b t1753 WHERE t1747.k = t1753.id) AS k, t1747.id AS v FROM a t1747 LEFT JOIN (SELECT count(*) AS id, t1749.id AS k, max(t1749.k) AS v FROM c t1749 JOIN b t1750 ON t1749.k = t1750.k AND (t1750.v IN (1, 3, NULL) AND t1749.id IS NOT NULL) WHERE t1750.k NOT IN (1, 3, NULL) GROUP BY 2 HAVING count(*) < 2) t1748 ON t1747.id < t1748.k WHERE t1748.id NOT IN (SELECT k FROM (SELECT DISTINCT t1751.k AS id, t1751.id AS k, t1751.id AS v FROM a t1751 WHERE t1747.k = t1751.k AND t1751.id = t1748.v % 3 AND t1747.k % 3 <> t1748.v) s1752) AND (t1748.v % 3 IS NOT DISTINCT FROM t1747.k OR t1747.id + 1 NOT IN (1, 3, 5)) ORDER BY 1, 2 DESC, 3 LIMIT 3;
> duckdb: integer, bigint, integer
[null, 1, 1]
[null, 1, 3]
[null, 1, 5]
SELECT DISTINCT t1797.v AS id, t1797.id AS k, CASE WHEN t1797.v IN (1, 3, 5) THEN t1797.k ELSE 2 END AS v FROM c t1797 WHERE t1797.k NOT IN (SELECT k FROM (SELECT t1798.k AS id, t1797.k + 1 AS k, t1798.k AS v FROM (SELECT rank() OVER (PARTITION BY t1799.k ORDER BY t1799.k) AS id, t1799.k AS k, sum(t1799.k) OVER (PARTITION BY t1799.k) AS v FROM c t1799 WHERE t1797.k < t1799.k AND (t1799.k NOT IN (1, 3, NULL) OR t1799.id IS NOT NULL)) t1798 WHERE t1797.k = t1798.k) s1800);
> duckdb: integer, integer, integer
[1, 1, 1]
[10, 2, 2]
[20, 3, 2]
[2, 4, 2]
SELECT t1814.v AS id, t1814.k AS k, t1814.v AS v FROM a t1814 ORDER BY 1, 2 DESC, 3 LIMIT 2;
> duckdb: bigint, integer, bigint
[0, 4, 0]
[5, null, 5]
SELECT t1821.v AS id, (SELECT sum(t1823.id) FROM b t1823 WHERE t1821.k = t1823.id HAVING count(*) <> 1) AS k, 1 AS v FROM b t1821 LEFT JOIN a t1822 ON t1821.id = t1822.k AND NOT (t1821.k <> t1822.k AND t1821.v NOT IN (1, 3, 10)) ORDER BY 1, 2 DESC, 3 LIMIT 3 OFFSET 1;
> duckdb: integer, bigint, integer
[7, null, 1]
[10, null, 1]
[10, null, 1]
SELECT DISTINCT t1828.id AS id, t1827.k % 3 AS k, t1824.k AS v FROM (SELECT t1826.v AS id, t1825.v % 3 AS k, 1 AS v FROM b t1825 JOIN a t1826 ON t1825.id = t1826.k AND t1825.k IS NOT NULL WHERE t1825.k IS DISTINCT FROM t1826.k % 3 AND t1826.id % 3 NOT IN (1, 3, 5)) t1824 FULL JOIN c t1827 ON t1824.k IS NOT DISTINCT FROM t1827.k LEFT JOIN b t1828 ON t1827.id < t1828.k;
> duckdb: integer, integer, integer
[2, 1, null]
[3, 1, null]
[5, 1, null]
[5, 0, null]
[5, 2, null]
[null, null, 2]
SELECT t1829.k AS id, t1829.k AS k, t1830.v AS v FROM c t1829 JOIN c t1830 ON t1829.k = t1830.k;
> duckdb: integer, integer, integer
[1, 1, 1]
[3, 3, 10]
[3, 3, 20]
[5, 5, 2]
[3, 3, 10]
[3, 3, 20]
SELECT DISTINCT t1836.v AS id, t1839.k AS k, 1 AS v FROM c t1835 JOIN LATERAL (SELECT DISTINCT coalesce(t1837.v, 1) AS id, t1835.id AS k, 1 AS v FROM a t1837 WHERE (SELECT t1838.id FROM a t1838 WHERE t1835.id IS NOT DISTINCT FROM t1838.k AND t1837.id < t1838.id AND t1838.id IN (1, 3, 10) ORDER BY 1 DESC LIMIT 1) IS DISTINCT FROM t1837.v + 1) t1836 ON t1835.k = t1836.k AND t1835.k IN (1, 3, 10) FULL JOIN a t1839 ON t1835.k = t1839.k AND coalesce(t1835.id, 1) NOT IN (1, 3, 10) WHERE t1835.v IS NOT DISTINCT FROM t1835.k AND t1839.id > 2;
> duckdb: integer, integer, integer
[null, 2, 1]
[null, null, 1]
[null, 3, 1]
[null, 4, 1]
SELECT t1851.k AS id, CASE WHEN t1851.k < 2 THEN t1851.id ELSE 2 END AS k, 1 AS v FROM c t1851 WHERE t1851.k = ANY (SELECT k FROM (SELECT count(*) AS id, min(t1852.k % 3) AS k, count(coalesce(t1852.k, 1)) AS v FROM b t1852 WHERE t1851.k = t1852.k) s1853);
> duckdb: integer, integer, integer
[1, 1, 1]
SELECT DISTINCT t1854.k AS id, t1854.v AS k, t1854.v AS v FROM c t1854 WHERE t1854.k NOT IN (1, 3, 10);
> duckdb: integer, integer, integer
[5, 2, 2]
(SELECT t1856.k + 1 AS id, CASE WHEN t1855.k IS NOT DISTINCT FROM t1856.k THEN t1856.k ELSE 2 END AS k, t1856.k AS v FROM a t1855 JOIN b t1856 ON t1855.k = t1856.id WHERE NOT (t1855.id <> t1856.v AND t1856.v <= 10)) UNION ALL (SELECT t1858.k + 1 AS id, t1857.k AS k, t1857.k AS v FROM b t1857 LEFT JOIN a t1858 ON t1857.k = t1858.k WHERE t1857.k IN (1, 3, NULL) AND t1858.k IS NOT NULL ORDER BY 1, 2 DESC, 3 LIMIT 1);
> duckdb: bigint, bigint, bigint
[3, 2, 2]
[2, 1, 1]
SELECT t1867.k AS id, t1867.id AS k, t1867.id AS v FROM c t1866 JOIN c t1867 ON t1866.id = t1867.id FULL JOIN (SELECT t1870.v AS id, t1870.id AS k, t1871.id AS v FROM b t1869 JOIN c t1870 ON t1869.k = t1870.k FULL JOIN b t1871 ON t1869.id = t1871.k WHERE t1871.k <> t1870.k) t1868 ON t1867.k = t1868.k WHERE EXISTS (SELECT k FROM (SELECT rank() OVER (PARTITION BY t1872.id ORDER BY t1872.v % 3) AS id, t1872.id AS k, sum(t1872.v % 3) OVER (PARTITION BY t1872.id) AS v FROM a t1872 WHERE t1868.id IS NOT DISTINCT FROM t1872.k) s1873);
> duckdb: integer, integer, integer
[1, 1, 1]
[3, 2, 2]
[3, 3, 3]
[5, 4, 4]
SELECT t1874.v AS id, coalesce(t1874.k, 1) AS k, 1 AS v FROM (SELECT t1876.k AS id, t1875.id + 1 AS k, t1876.k + 1 AS v FROM c t1875 LEFT JOIN c t1876 ON t1875.k = t1876.k AND NOT (coalesce(t1875.id, 1) IS DISTINCT FROM t1875.k OR (t1876.k IS NOT DISTINCT FROM t1876.id OR t1875.v + 1 > 5)) WHERE t1875.v IS NULL) t1874 LEFT JOIN c t1877 ON t1874.id = t1877.id JOIN b t1878 ON t1874.k < t1878.id AND t1874.k % 3 IS DISTINCT FROM t1874.id;
> duckdb: integer, integer, integer
SELECT t1879.k AS id, t1879.k AS k, coalesce(t1879.k, 1) AS v FROM (SELECT count(*) AS id, t1881.id AS k, max(t1880.k) AS v FROM c t1880 LEFT JOIN b t1881 ON t1880.k = t1881.id RIGHT JOIN b t1882 ON t1880.k IS NOT DISTINCT FROM t1882.k GROUP BY 2 HAVING count(*) < 2) t1879 WHERE t1879.v NOT IN (SELECT k FROM (SELECT DISTINCT t1883.k AS id, t1883.k AS k, 1 AS v FROM a t1883 WHERE t1879.id = t1883.k AND t1879.k IS NOT DISTINCT FROM t1883.v ORDER BY 1, 2 DESC, 3 LIMIT 1 OFFSET 1) s1884);
> duckdb: integer, integer, integer
[5, 5, 5]
SELECT DISTINCT t1901.k AS id, t1901.v AS k, t1901.id AS v FROM a t1901 ORDER BY 1, 2 DESC, 3 LIMIT 2 OFFSET 1;
> duckdb: integer, bigint, integer
[1, 10, 1]
[2, null, 3]
SELECT t1902.v AS id, t1902.v AS k, 1 AS v FROM (SELECT t1905.k % 3 AS id, t1904.k AS k, t1905.v + 1 AS v FROM c t1903 LEFT JOIN c t1904 ON t1903.id = t1904.k JOIN b t1905 ON t1903.k IS NOT DISTINCT FROM t1905.id) t1902 WHERE t1902.v >= ALL (SELECT k FROM ((SELECT DISTINCT coalesce(t1906.k, 1) AS id, t1906.id % 3 AS k, t1907.id % 3 AS v FROM a t1906 JOIN b t1907 ON t1906.id = t1907.k WHERE t1902.k = t1906.id AND NOT (t1902.id IN (1, 3, 10) OR t1907.k IN (1, 3, 5)) AND t1907.v > 3) EXCEPT (SELECT DISTINCT t1908.k AS id, coalesce(t1908.id, 1) AS k, 1 AS v FROM a t1908 WHERE t1902.k < 2)) s1909);
> duckdb: integer, integer, integer
[11, 11, 1]
[21, 21, 1]
[null, null, 1]
[21, 21, 1]
[21, 21, 1]
(SELECT t1910.k AS id, t1910.id AS k, t1910.id AS v FROM e t1910 WHERE t1910.v > 3 AND t1910.v IS NOT DISTINCT FROM t1910.id) EXCEPT ALL (SELECT rank() OVER (PARTITION BY t1911.k ORDER BY t1911.v) AS id, t1911.k AS k, sum(t1911.v) OVER (PARTITION BY t1911.k) AS v FROM b t1911 LEFT JOIN b t1912 ON t1911.k < t1912.id JOIN a t1913 ON t1912.k IS NOT DISTINCT FROM t1913.k WHERE t1913.k > 3);
> duckdb: bigint, bigint, bigint
SELECT DISTINCT t1921.v AS id, t1921.v AS k, t1921.k AS v FROM b t1921 WHERE t1921.k < ALL (SELECT k FROM (SELECT DISTINCT t1922.id AS id, t1921.k AS k, t1922.k AS v FROM c t1922 WHERE t1921.k = t1922.k) s1923) AND (t1921.v = ANY (SELECT k FROM (SELECT t1924.id AS id, t1921.k AS k, t1924.k AS v FROM a t1924 WHERE t1921.id = t1924.id AND t1924.k IS NOT NULL) s1925) OR coalesce(t1921.k, 1) <> t1921.v) ORDER BY 1, 2 DESC, 3 LIMIT 2 OFFSET 1;
> duckdb: integer, integer, bigint
[7, 7, 2]
[20, 20, 2]
SELECT CASE WHEN t1940.v NOT IN (1, 3, NULL) THEN t1940.v ELSE 2 END AS id, (SELECT t1941.k FROM b t1941 WHERE t1938.k IS NOT DISTINCT FROM t1941.k ORDER BY 1 DESC LIMIT 1) AS k, t1940.id AS v FROM a t1937 JOIN (SELECT t1939.k AS id, coalesce(t1939.k, 1) AS k, coalesce(t1939.id, 1) AS v FROM b t1939 WHERE t1939.k IS NOT DISTINCT FROM t1939.k AND NOT (t1939.k < t1939.k % 3 AND t1939.id IS NULL)) t1938 ON t1937.id = t1938.k LEFT JOIN b t1940 ON t1937.id = t1940.k ORDER BY 1, 2 DESC, 3 LIMIT 2;
> duckdb: integer, bigint, integer
[2, 5, 5]
[2, 2, 2]
SELECT coalesce(t1943.v, 1) AS id, t1943.v AS k, 1 AS v FROM b t1942 LEFT JOIN a t1943 ON t1942.id = t1943.id AND t1942.id IS NOT NULL WHERE t1943.k NOT IN (SELECT k FROM (SELECT t1945.k AS id, t1944.v AS k, t1944.id AS v FROM b t1944 LEFT JOIN a t1945 ON t1944.k = t1945.k AND t1945.k > 2 WHERE t1943.id = t1944.id AND coalesce(t1942.k, 1) = t1945.k) s1946) ORDER BY 1, 2 DESC, 3 LIMIT 3;
> duckdb: bigint, bigint, integer
[0, 0, 1]
[1, null, 1]
[5, 5, 1]
SELECT DISTINCT CASE WHEN t1950.k = t1950.k + 1 THEN t1950.k ELSE 2 END AS id, t1950.k AS k, 1 AS v FROM a t1950;
> duckdb: integer, integer, integer
[2, 1, 1]
[2, 2, 1]
[2, null, 1]
[2, 3, 1]
[2, 4, 1]
SELECT rank() OVER (PARTITION BY t1951.k ORDER BY t1951.id % 3) AS id, t1951.k AS k, sum(t1951.id % 3) OVER (PARTITION BY t1951.k) AS v FROM b t1951;
> duckdb: bigint, bigint, bigint
[1, 1, 1]
[2, 1, 1]
[1, 2, 2]
[2, 2, 2]
[1, null, 1]
[1, 5, 2]
SELECT count(*) AS id, min(t1952.v) AS k, count(t1952.v % 3) AS v FROM b t1952;
> duckdb: bigint, integer, bigint
[6, 5, 5]
SELECT DISTINCT t1963.k AS id, t1963.k AS k, 1 AS v FROM a t1962 FULL JOIN (SELECT DISTINCT t1965.v AS id, t1965.k AS k, t1965.id AS v FROM a t1964 JOIN e t1965 ON t1964.k = t1965.k) t1963 ON t1962.k = t1963.k WHERE NOT EXISTS (SELECT k FROM (SELECT count(*) AS id, coalesce(t1967.k, 1) AS k, max(t1967.id) AS v FROM e t1966 JOIN a t1967 ON t1966.id = t1967.id AND t1966.k IS NOT NULL WHERE t1963.id = t1966.k AND t1962.id > 1 GROUP BY 2) s1968);
> duckdb: integer, integer, integer
[null, null, 1]
((SELECT t1970.id AS id, t1969.k + 1 AS k, 1 AS v FROM a t1969 JOIN c t1970 ON t1969.k = t1970.k AND t1969.k IS DISTINCT FROM t1969.v) INTERSECT ALL (SELECT CASE WHEN CASE WHEN t1971.id IN (1, 3, 5) THEN t1971.id ELSE 2 END IS NULL THEN t1971.k ELSE 2 END AS id, t1971.k AS k, t1971.k AS v FROM a t1971 WHERE (t1971.k NOT IN (1, 3, 5) OR t1971.k NOT IN (1, 3, NULL)))) UNION ALL (SELECT t1972.id % 3 AS id, t1972.k AS k, 1 AS v FROM c t1972 LEFT JOIN (SELECT t1974.k AS id, t1974.v % 3 AS k, 1 AS v FROM b t1974) t1973 ON t1972.id = t1973.k AND t1973.id % 3 IS NOT DISTINCT FROM t1973.v);
> duckdb: integer, integer, integer
[1, 1, 1]
[1, 1, 1]
[2, 3, 1]
[1, 5, 1]
[0, 3, 1]
SELECT t1975.k AS id, t1975.k AS k, t1975.id AS v FROM a t1975 WHERE (coalesce(t1975.k, 1) < 10 OR t1975.k + 1 < 10) ORDER BY 1, 2 DESC, 3 LIMIT 3;
> duckdb: integer, integer, integer
[1, 1, 1]
[1, 1, 2]
[2, 2, 3]
SELECT t1977.v AS id, t1978.k AS k, 1 AS v FROM b t1977 JOIN c t1978 ON t1977.k = t1978.k ORDER BY 1, 2 DESC, 3 LIMIT 1;
> duckdb: integer, integer, integer
[10, 1, 1]
SELECT DISTINCT t1980.k AS id, CASE WHEN t1979.k = t1980.v THEN t1981.v ELSE 2 END AS k, t1981.v AS v FROM a t1979 FULL JOIN e t1980 ON t1979.id = t1980.k AND t1979.id % 3 IS NOT NULL LEFT JOIN c t1981 ON t1979.k = t1981.id AND t1980.v IS DISTINCT FROM t1981.v ORDER BY 1, 2 DESC, 3 LIMIT 3 OFFSET 1;
> duckdb: integer, integer, integer
[null, 2, 2]
[null, 2, 10]
[null, 2, 20]
(SELECT rank() OVER (PARTITION BY t1987.k ORDER BY t1987.v) AS id, t1987.k AS k, sum(t1987.v) OVER (PARTITION BY t1987.k) AS v FROM a t1987 WHERE t1987.id >= t1987.k AND t1987.k IN (1, 3, 10)) EXCEPT (SELECT DISTINCT t1988.k AS id, t1988.v AS k, t1988.v AS v FROM b t1988);
> duckdb: bigint, integer, bigint
[1, 3, 10]
[1, 1, 30]
[2, 1, 30]
SELECT t1989.id % 3 AS id, t1990.k AS k, t1991.id AS v FROM c t1989 LEFT JOIN c t1990 ON t1989.id IS NOT DISTINCT FROM t1990.k FULL JOIN c t1991 ON t1989.id = t1991.k;
> duckdb: integer, integer, integer
[1, 1, 1]
[0, 3, 2]
[0, 3, 3]
[0, 3, 2]
[0, 3, 3]
[null, null, 4]
[2, null, null]
[1, null, null]
SELECT t1995.id AS id, t1994.k AS k, t1995.k AS v FROM b t1994 JOIN a t1995 ON t1994.k IS NOT DISTINCT FROM t1995.k AND t1995.id NOT IN (1, 3, 10);
> duckdb: integer, bigint, integer
[2, 1, 1]
[7, null, null]
[2, 1, 1]
[4, null, null]
SELECT rank() OVER (PARTITION BY t1996.k ORDER BY t1996.k) AS id, t1996.k AS k, sum(t1996.k) OVER (PARTITION BY t1996.k) AS v FROM (SELECT t1997.v AS id, t1998.k AS k, t1998.k AS v FROM b t1997 JOIN a t1998 ON t1997.id = t1998.id AND coalesce(t1998.id, 1) <= 5 WHERE t1998.v NOT IN (1, 3, 5)) t1996;
> duckdb: bigint, integer, bigint
[1, 3, 3]
[1, 1, 2]
[1, 1, 2]
SELECT count(*) AS id, t1999.id % 3 AS k, max(t1999.id) AS v FROM b t1999 WHERE (t1999.k IS NULL OR t1999.id > 5) GROUP BY 2;
> duckdb: bigint, integer, integer
[1, 1, 4]
[1, 0, 6]
SELECT DISTINCT t2001.v AS id, (SELECT t2002.v FROM b t2002 WHERE t2001.k = t2002.k AND t2001.v IS DISTINCT FROM t2002.k ORDER BY 1 DESC LIMIT 1) AS k, t2001.id AS v FROM a t2001;
> duckdb: bigint, integer, integer
[10, 10, 1]
[20, 10, 2]
[null, 20, 3]
[5, null, 4]
[10, null, 5]
[0, null, 6]
[null, null, 7]
(SELECT t2003.k AS id, t2003.id AS k, t2004.k AS v FROM b t2003 JOIN c t2004 ON t2003.k IS NOT DISTINCT FROM t2004.id AND t2004.v % 3 >= coalesce(t2004.id, 1)) INTERSECT ALL (SELECT count(*) AS id, t2005.id % 3 AS k, max(t2005.k % 3) AS v FROM c t2005 JOIN c t2006 ON t2005.id = t2006.k GROUP BY 2);
> duckdb: bigint, integer, integer
[1, 1, 1]
SELECT DISTINCT t2008.k AS id, t2007.k % 3 AS k, t2008.id AS v FROM b t2007 LEFT JOIN e t2008 ON t2007.k = t2008.k WHERE t2008.v <> ANY (SELECT k FROM ((SELECT coalesce(t2009.k, 1) AS id, t2008.id AS k, t2009.k AS v FROM a t2009) EXCEPT (SELECT t2010.v AS id, t2008.k AS k, t2011.id AS v FROM a t2010 LEFT JOIN b t2011 ON t2010.k = t2011.id WHERE t2008.k = t2010.k AND t2011.v <= 1 AND CASE WHEN t2011.v NOT IN (1, 3, NULL) THEN t2011.id ELSE 2 END IS NULL ORDER BY 1, 2 DESC, 3 LIMIT 3 OFFSET 1)) s2012) AND t2008.k = 2 ORDER BY 1, 2 DESC, 3 LIMIT 2;
> duckdb: integer, bigint, integer
SELECT count(*) AS id, min(t2013.k) AS k, count(t2013.v) AS v FROM (SELECT t2015.id AS id, t2015.k AS k, 1 AS v FROM a t2014 LEFT JOIN c t2015 ON t2014.k = t2015.k AND t2014.k = coalesce(t2014.v, 1) WHERE t2015.v < t2015.id AND t2014.k <= 1 ORDER BY 1, 2 DESC, 3 LIMIT 3) t2013 RIGHT JOIN b t2016 ON t2013.k IS NOT DISTINCT FROM t2016.k AND t2013.id IN (1, 3, 5);
> duckdb: bigint, integer, bigint
[6, null, 0]
SELECT DISTINCT t2017.k AS id, coalesce(t2017.v, 1) AS k, CASE WHEN t2017.k IS NULL THEN t2017.v ELSE 2 END AS v FROM c t2017 WHERE t2017.k NOT IN (SELECT k FROM (SELECT DISTINCT t2018.k AS id, t2017.k % 3 AS k, t2018.k % 3 AS v FROM a t2018 WHERE t2017.id IS NOT DISTINCT FROM t2018.k) s2019);
> duckdb: integer, integer, integer
[3, 10, 2]
[3, 20, 2]
[5, 2, 2]
