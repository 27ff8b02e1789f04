-- PRIMARY KEY, UNIQUE, CHECK and ON CONFLICT.
!formats delta iceberg

CREATE TABLE t (id bigint PRIMARY KEY, email varchar UNIQUE, n integer CHECK (n >= 0)) WITH (table_type = '$FORMAT');
INSERT INTO t (id) VALUES (1), (1);
> error constraint: duplicate key \(id\) = \(1\) violates unique constraint "t_pkey"
INSERT INTO t (id) VALUES 1, NULL;
> error data: NOT NULL
INSERT INTO t VALUES (1, 'a', 1), (2, NULL, NULL), (3, NULL, 3);
INSERT INTO t VALUES (4, 'a', 1);
> error constraint: \(email\) = \(a\).*t_email_key
INSERT INTO t VALUES (4, 'd', -1);
> error constraint: \(n\) = \(-1\) violates check constraint "t_n_check"
UPDATE t SET id = 1 WHERE id = 2;
> error constraint
UPDATE t SET email = 'same' WHERE id > 1;
> error constraint
UPDATE t SET n = n - 2;
> error constraint
MERGE INTO t USING (VALUES (3)) v (id) ON false WHEN NOT MATCHED THEN INSERT (id) VALUES (v.id);
> error constraint
INSERT OVERWRITE t VALUES (1, 'x', 0), (2, 'x', 0);
> error constraint

-- Keys are checked at the end of a statement, so they may pass each other.
UPDATE t SET id = id + 1;
> affected 3
MERGE INTO t USING (VALUES (4), (40)) v (id) ON t.id = v.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id) VALUES (5);
> affected 2
SELECT * FROM t;
> duckdb: bigint, varchar, integer
[2, "a", 1]
[3, null, null]
[5, null, null]

INSERT INTO t VALUES (2, 'new', 0), (6, 'a', 0), (7, 'g', 7), (8, NULL, 8) ON CONFLICT DO NOTHING;
> affected 2
INSERT INTO t VALUES (7, 'g', 1), (10, 'j', 10), (8, 'h', 100) ON CONFLICT (id) DO UPDATE SET n = t.n + excluded.n, email = excluded.email WHERE excluded.n < 50;
> affected 2
INSERT INTO t VALUES (11, 'g', 0) ON CONFLICT (id) DO NOTHING;
> error constraint: email
INSERT INTO t VALUES (7, 'j', 0) ON CONFLICT (id) DO UPDATE SET email = excluded.email;
> error constraint: email
INSERT INTO t (id) VALUES (7), (7) ON CONFLICT (id) DO UPDATE SET n = 0;
> error data
INSERT INTO t (id) VALUES (70), (70) ON CONFLICT (id) DO UPDATE SET n = 0;
> error constraint
INSERT INTO t (id) VALUES (7) ON CONFLICT (n) DO NOTHING;
> error invalid: ON CONFLICT needs a key
SELECT * FROM t;
> duckdb: bigint, varchar, integer
[2, "a", 1]
[3, null, null]
[5, null, null]
[8, null, 8]
[7, "g", 8]
[10, "j", 10]

-- As in PostgreSQL, rows go in one by one: the second loses to the first, so it does not keep out the third.
INSERT INTO t (id, email) VALUES (20, 'x'), (21, 'x'), (21, 'y'), (20, 'z'), (22, NULL), (23, NULL) ON CONFLICT DO NOTHING RETURNING id, email;
> spec: bigint, varchar
[20, "x"]
[21, "y"]
[22, null]
[23, null]

-- A transaction's own rows count, and its deleted ones do not.
@one BEGIN;
@one DELETE FROM t WHERE id = 20;
@one INSERT INTO t (id) VALUES (20);
@one SAVEPOINT before;
@one INSERT INTO t (id) VALUES (20);
> error constraint
@one ROLLBACK TO before;
@one COMMIT;

-- Of two racing writers of one key, the second loses. Writers of different keys both win.
@one BEGIN;
@one INSERT INTO t (id) VALUES (30);
INSERT INTO t (id) VALUES (30);
@one COMMIT;
> error conflict
@one BEGIN;
@one INSERT INTO t (id, email) VALUES (32, 'a start that is longer than statistics keep: 1');
INSERT INTO t (id, email) VALUES (31, 'a start that is longer than statistics keep: 2'), (33, NULL);
UPDATE t SET n = 1 WHERE id = 33;
@one COMMIT;
SELECT id FROM t WHERE id >= 30;
> spec: bigint
[30]
[31]
[32]
[33]

-- The rival's row is found wherever it has moved.
@one BEGIN;
@one INSERT INTO t (id, email) VALUES (34, 'taken');
UPDATE t SET email = 'taken' WHERE id = 33;
OPTIMIZE t;
@one COMMIT;
> error conflict: \(email\) = \(taken\)

CREATE TABLE late (a integer, b varchar) WITH (table_type = '$FORMAT');
INSERT INTO late VALUES (1, 'x'), (1, 'y'), (2, NULL), (2, NULL);
ALTER TABLE late ADD PRIMARY KEY (a);
> error constraint
ALTER TABLE late ADD PRIMARY KEY (a, b);
> error data: no value
ALTER TABLE late ADD CONSTRAINT small CHECK (a < 2);
> error constraint: small
CREATE UNIQUE INDEX pair ON late (a, b);
CREATE UNIQUE INDEX IF NOT EXISTS pair ON late (a);
CREATE INDEX plain ON late (b);
INSERT INTO late VALUES (1, 'y');
> error constraint: \(a, b\) = \(1, y\)
INSERT INTO late VALUES (2, 'y');
DROP INDEX pair;
INSERT INTO late VALUES (1, 'y');

-- A constraint and a row that breaks it cannot both commit, in either order.
@one BEGIN;
@one ALTER TABLE late ADD CHECK (a < 10);
INSERT INTO late VALUES (10, 'z');
@one COMMIT;
> error conflict
@one BEGIN;
@one INSERT INTO late VALUES (20, 'z');
ALTER TABLE late ADD CHECK (a < 20);
@one COMMIT;
> error conflict

CREATE TABLE loose (id bigint PRIMARY KEY NOT ENFORCED, parent bigint REFERENCES t (id) NOT ENFORCED) WITH (table_type = '$FORMAT');
INSERT INTO loose VALUES (1, -1), (1, -1);
> affected 2
CREATE TABLE child (parent bigint REFERENCES t (id));
> error not supported: FOREIGN KEY
CREATE TABLE old (id bigint PRIMARY KEY) WITH (table_type = 'hive');
> error not supported: Hive

-- As in PostgreSQL, a key takes NaN as equal to itself, and the two zeros as one.
CREATE TABLE floats (x double UNIQUE) WITH (table_type = '$FORMAT');
INSERT INTO floats VALUES nan(), 0e0, NULL;
INSERT INTO floats VALUES nan();
> error constraint
INSERT INTO floats VALUES nan(), -0e0, NULL, 1e0 ON CONFLICT DO NOTHING;
> affected 2

-- A value that was drawn counts as an earlier row's key.
CREATE TABLE drawn (id bigserial PRIMARY KEY, n integer) WITH (table_type = '$FORMAT');
INSERT INTO drawn VALUES (DEFAULT, 1), (1, 2), (9, 3), (9, 4) ON CONFLICT DO NOTHING RETURNING *;
> spec: bigint, integer
[1, 1]
[9, 3]
