-- A transaction's rows are its own until it commits.
!formats delta iceberg

CREATE TABLE t (id bigint, name varchar) WITH (table_type = '$FORMAT');
INSERT INTO t VALUES (1, 'one'), (2, NULL), (3, 'null');
> affected 3

@other BEGIN;
@other DELETE FROM t WHERE name IS NULL;
> affected 1
@other SELECT id FROM t;
> duckdb: bigint
[1]
[3]
SELECT * FROM t ORDER BY id;
> duckdb: bigint, varchar
[1, "one"]
[2, null]
[3, "null"]
@other COMMIT;
SELECT * FROM t ORDER BY id;
> duckdb: bigint, varchar
[1, "one"]
[3, "null"]

SELECT nmae FROM t;
> error invalid: nmae
EXPLAIN SELECT name FROM t WHERE id = 1;
> matches: prunes by: id
