-- OPTIMIZE, VACUUM, RESTORE and branches.
!formats delta iceberg

CREATE TABLE t (x bigint, y bigint, p varchar) WITH (table_type = '$FORMAT', partitioned_by = ARRAY['p']);
INSERT INTO t VALUES (3, 0, 'a'), (1, 1, 'b');
INSERT INTO t VALUES (1, 2, 'a'), (2, 1, 'b');
INSERT INTO t VALUES (2, NULL, 'a');
OPTIMIZE t WHERE x = 1;
> error invalid: no partition column
OPTIMIZE t WHERE upper(p) = 'A' ORDER BY (x DESC);
SELECT p, count(DISTINCT "$path") FROM t GROUP BY p;
> spec: varchar, bigint
["a", 1]
["b", 2]
SELECT x FROM t WHERE p = 'a' ORDER BY "$row_position";
> spec: bigint
[3]
[2]
[1]
ALTER TABLE t EXECUTE optimize(file_size_threshold => '1B');
> spec: bigint, bigint, bigint, bigint, bigint
[0, 0, 0, 0, 0]
ALTER TABLE t EXECUTE optimize(file_size_threshold => '10MB');
SELECT count(*), count(DISTINCT "$path") FROM t;
> spec: bigint, bigint
[5, 2]

-- On a grid of 4 by 4, the Z-curve finishes each quarter before the next.
CREATE TABLE grid WITH (table_type = '$FORMAT') AS SELECT x * 1000 AS x, y FROM UNNEST(sequence(3, 0, -1)) a (x), UNNEST(ARRAY['d', 'a', 'c', 'b']) b (y);
OPTIMIZE grid ZORDER BY (x, y);
SELECT array_join(array_agg(CAST(x / 1000 AS varchar) || y ORDER BY "$row_position"), ' ') FROM grid;
> spec: varchar
["0a 0b 1a 1b 0c 0d 1c 1d 2a 2b 3a 3b 2c 2d 3c 3d"]

VACUUM t RETAIN 1 HOURS;
> error invalid
CALL system.vacuum(current_schema, 't', '1h');
> error invalid
ALTER TABLE t EXECUTE expire_snapshots(retention_threshold => 'a week');
> error invalid: a number and a unit
VACUUM t DRY RUN;
> spec: bigint, bigint, bigint
[0, 0, 0]
ALTER TABLE t EXECUTE remove_orphan_files(retention_threshold => '7d');
> spec: bigint, bigint, bigint
[0, 0, 0]

!only iceberg
CREATE TAG whole IN TABLE t;
DELETE FROM t WHERE x > 1;
!only delta
RESTORE TABLE t TO VERSION AS OF 3;
!only iceberg
RESTORE TABLE t TO VERSION AS OF 'whole';
SELECT count(*) FROM t;
> spec: bigint
[5]

!only delta
CREATE BRANCH audit IN TABLE t;
> error not supported: Delta
!only delta
INSERT INTO t @ main VALUES (0, 0, 'a');
> error
