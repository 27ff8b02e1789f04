-- MERGE, and the other writes that join.
!formats delta iceberg

CREATE TABLE t (id bigint, name varchar, n integer DEFAULT 7) WITH (table_type = '$FORMAT');
CREATE TABLE s (id bigint, name varchar, n integer) WITH (table_type = '$FORMAT');
INSERT INTO t VALUES (1, 'a', 1), (2, 'b', 2), (3, 'c', 3), (NULL, 'null', 0);
INSERT INTO t VALUES (4, 'd', 4), (5, 'e', NULL);
INSERT INTO s VALUES (2, 'B', 20), (3, NULL, 0), (6, 'F', 60), (7, 'G', 0), (NULL, 'NULL', 1);

-- The first clause that applies wins, and a NULL key matches nothing.
MERGE INTO t USING s ON t.id = s.id
WHEN MATCHED AND s.name IS NULL THEN DELETE
WHEN MATCHED THEN UPDATE SET name = t.name || s.name, n = 100 / s.n
WHEN NOT MATCHED AND s.n > 0 THEN INSERT (id, name) VALUES (s.id, s.name);
> affected 4
SELECT * FROM t;
> duckdb: bigint, varchar, integer
[1, "a", 1]
[2, "bB", 5]
[null, "null", 0]
[4, "d", 4]
[5, "e", null]
[null, "NULL", 7]
[6, "F", 7]

MERGE INTO t AS x USING (VALUES (1, 'one', 10), (8, 'eight', 80)) AS v (id, name, n) ON x.id = v.id
WHEN MATCHED THEN UPDATE SET *
WHEN NOT MATCHED THEN INSERT *
WHEN NOT MATCHED BY SOURCE AND x.id IS NULL THEN DELETE
WHEN NOT MATCHED BY SOURCE AND x.id > 4 THEN UPDATE SET n = DEFAULT, name = upper(x.name);
> affected 6
SELECT * FROM t;
> duckdb: bigint, varchar, integer
[1, "one", 10]
[2, "bB", 5]
[4, "d", 4]
[5, "E", 7]
[6, "F", 7]
[8, "eight", 80]

-- A condition of ON that is about one side does not filter the other's unmatched rows.
WITH wanted AS (SELECT id, n FROM s WHERE id IS NOT NULL)
MERGE INTO t USING wanted w ON t.id = w.id AND t.id < 5 AND w.n > 0
WHEN MATCHED THEN UPDATE SET n = (SELECT max(n) FROM s)
WHEN NOT MATCHED THEN INSERT VALUES (w.id + 100, 'new', w.n);
> affected 4
SELECT * FROM t;
> duckdb: bigint, varchar, integer
[1, "one", 10]
[2, "bB", 60]
[4, "d", 4]
[5, "E", 7]
[6, "F", 7]
[8, "eight", 80]
[103, "new", 0]
[106, "new", 60]
[107, "new", 0]

MERGE INTO t USING (VALUES (1, 5), (1, 6), (99, 0)) v (id, n) ON t.id = v.id
WHEN MATCHED THEN UPDATE SET n = v.n WHEN NOT MATCHED THEN INSERT (id) VALUES (v.id);
> error data: more than one row
MERGE INTO t USING (VALUES (1, 5), (1, 6)) v (id, n) ON t.id = v.id
WHEN MATCHED AND v.n = 5 THEN UPDATE SET n = v.n WHEN MATCHED THEN DELETE;
> error data: more than one row
UPDATE t SET n = v.n FROM (VALUES (1, 5), (1, 6)) v (id, n) WHERE t.id = v.id;
> error data: more than one row
MERGE INTO t USING (VALUES (1)) v (id) ON t.id = v.id WHEN MATCHED THEN UPDATE SET *;
> error invalid: has no "name"
UPDATE t SET n = s.n FROM t JOIN s ON t.id = s.id;
> error invalid: two tables called "t"
DELETE FROM t USING s WHERE id = 2;
> error invalid: ambiguous
SELECT count(*), sum(n) FROM t;
> duckdb: bigint, bigint
[9, 228]

UPDATE t SET name = s.name, n = t.n + s.n FROM s WHERE s.id = t.id AND s.n > 20;
> affected 1
DELETE FROM t USING s, (VALUES (1), (2)) twice (k) WHERE t.id = s.id + 100 AND s.n = 0;
> affected 2
WITH gone (id) AS (VALUES (4), (44)) DELETE FROM t WHERE id IN (SELECT id FROM gone);
> affected 1
SELECT * FROM t;
> duckdb: bigint, varchar, integer
[1, "one", 10]
[2, "bB", 60]
[5, "E", 7]
[6, "F", 67]
[8, "eight", 80]
[106, "new", 60]

-- The table as its own source.
MERGE INTO t USING t AS other ON t.id = other.id + 1 WHEN MATCHED THEN UPDATE SET n = other.n;
> affected 2
SELECT * FROM t;
> duckdb: bigint, varchar, integer
[1, "one", 10]
[2, "bB", 10]
[5, "E", 7]
[6, "F", 7]
[8, "eight", 80]
[106, "new", 60]

UPDATE t SET n = n + 1 WHERE id < 3 RETURNING id, n * 2;
> duckdb: bigint, integer
[1, 22]
[2, 22]
DELETE FROM t WHERE id = 106 RETURNING *;
> duckdb: bigint, varchar, integer
[106, "new", 60]
MERGE INTO t USING (VALUES (1), (2), (9)) v (k) ON t.id = v.k
WHEN MATCHED AND k = 1 THEN DELETE WHEN MATCHED THEN UPDATE SET name = 'two' WHEN NOT MATCHED THEN INSERT (id) VALUES (k)
RETURNING merge_action, *;
> duckdb: varchar, bigint, varchar, integer
["DELETE", 1, "one", 11]
["UPDATE", 2, "two", 11]
["INSERT", 9, null, 7]
UPDATE t SET n = 0 FROM (VALUES (9, 'nine')) v (k, word) WHERE id = k RETURNING id, n, word;
> spec: bigint, integer, varchar
[9, 0, "nine"]

INSERT OVERWRITE t SELECT id + 1, name, n FROM t WHERE id = 9;
> affected 1
SELECT * FROM t;
> spec: bigint, varchar, integer
[10, null, 0]

-- A subquery is held to one row only for the rows of its own clause.
CREATE TABLE few (id integer PRIMARY KEY, n integer) WITH (table_type = '$FORMAT');
CREATE TABLE many WITH (table_type = '$FORMAT') AS SELECT * FROM (VALUES (1, 10), (2, 20), (2, 21), (3, 30), (3, 31)) v (k, x);
INSERT INTO few VALUES (1, 0);
MERGE INTO few USING (VALUES 1, 2) v (id) ON few.id = v.id
WHEN MATCHED AND (SELECT x FROM many WHERE k = v.id) > 0 THEN UPDATE SET n = (SELECT x FROM many WHERE k = v.id)
WHEN NOT MATCHED THEN INSERT VALUES (v.id, (SELECT x FROM many WHERE x = 31))
WHEN NOT MATCHED BY SOURCE THEN UPDATE SET n = (SELECT x FROM many);
INSERT INTO few VALUES (1, 0), (3, 3) ON CONFLICT (id) DO UPDATE SET n = few.n + (SELECT x FROM many WHERE k = excluded.id)
WHERE (SELECT x FROM many WHERE k = excluded.id) > 0;
SELECT * FROM few;
> spec: integer, integer
[1, 20]
[2, 31]
[3, 3]
MERGE INTO few USING (VALUES 2, 4) v (id) ON few.id = v.id
WHEN MATCHED THEN UPDATE SET n = (SELECT x FROM many WHERE k = v.id) WHEN NOT MATCHED THEN INSERT VALUES (v.id, 0);
> error data: multiple rows

-- As in Spark, * matches nested fields by name too.
CREATE TABLE places (id integer, spot row(lat integer, lon integer), path array(row(lat integer, lon integer)),
  named map(varchar, row(lat integer, lon integer))) WITH (table_type = '$FORMAT');
MERGE INTO places USING (
  SELECT id, spot, ARRAY[spot] AS path, MAP(ARRAY['k'], ARRAY[spot]) AS named
  FROM (VALUES (1, CAST(ROW(20, 10) AS row(lon integer, lat integer))), (2, NULL)) v (id, spot)
) v ON false WHEN NOT MATCHED THEN INSERT *;
SELECT id, spot IS NULL, spot.lat, path[1].lat, named['k'].lat FROM places;
> spec: integer, boolean, integer, integer, integer
[1, false, 10, 10, 10]
[2, true, null, null, null]
MERGE INTO places USING (SELECT 1 AS id, CAST(ROW(1, 2) AS row(x integer, lon integer)) AS spot, NULL AS path, NULL AS named) v
ON places.id = v.id WHEN MATCHED THEN UPDATE SET *;
> error invalid: by name

DELETE FROM few USING many WHERE few.id = many.k AND x > 10 RETURNING id, x / 10;
> spec: integer, integer
[2, 2]
[3, 3]
