-- Iceberg's branches and tags.

CREATE TABLE t (id bigint PRIMARY KEY) WITH (table_type = 'iceberg');
INSERT INTO t VALUES 1, 2;
CREATE TAG first IN TABLE t;
CREATE BRANCH audit IN TABLE t;
CREATE BRANCH audit IN TABLE t;
> error already exists
CREATE BRANCH IF NOT EXISTS audit IN TABLE t;
SHOW BRANCHES FROM TABLE t;
> spec: varchar
["audit"]
["main"]

@one BEGIN;
@one INSERT INTO t @ audit VALUES 3;
@one DELETE FROM t @ audit WHERE id = 1;
@one UPDATE t @ audit SET id = id * 10;
@one SELECT id FROM t FOR VERSION AS OF 'audit';
> spec: bigint
[20]
[30]
@one COMMIT;
INSERT INTO t @ audit VALUES 20;
> error constraint
INSERT INTO t @ first VALUES 4;
> error
INSERT INTO t @ missing VALUES 4;
> error version not found
SELECT id FROM t;
> spec: bigint
[1]
[2]

ALTER BRANCH main IN TABLE t FAST FORWARD TO audit;
DROP BRANCH audit IN TABLE t;
DROP BRANCH IF EXISTS audit IN TABLE t;
INSERT INTO t @ main VALUES 40;
SELECT id FROM t UNION ALL SELECT id FROM t FOR VERSION AS OF 'first';
> spec: bigint
[1]
[2]
[20]
[30]
[40]
