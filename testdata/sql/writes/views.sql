-- Views, and RENAME TO.

CREATE TABLE t (id bigint, name varchar) WITH (table_type = 'delta');
INSERT INTO t VALUES (1, 'one'), (2, 'two');
CREATE VIEW v (k, shout) AS SELECT id, upper(name) FROM t WHERE id > 1;
CREATE VIEW w AS SELECT k + 1 AS later FROM v;
INSERT INTO t VALUES (3, 'three');
SELECT * FROM v JOIN w ON later = k;
> duckdb: bigint, varchar, bigint
[3, "THREE", 3]
CREATE OR REPLACE VIEW v AS SELECT id AS k FROM t;
SELECT * FROM w;
> duckdb: bigint
[2]
[3]
[4]
CREATE VIEW v AS SELECT 1 AS one;
> error already exists
CREATE VIEW IF NOT EXISTS v AS SELECT 1 AS one;
CREATE OR REPLACE VIEW t AS SELECT 1 AS one;
> error
CREATE OR REPLACE VIEW v AS SELECT later AS k FROM w;
> error invalid: refer to itself
CREATE VIEW bad AS SELECT id, id FROM t;
> error invalid: two columns
CREATE OR REPLACE TABLE v (id bigint);
> error
INSERT INTO v VALUES (1);
> error not supported: view
DROP TABLE v;
> error
DROP VIEW t;
> error
ALTER VIEW t RENAME TO u;
> error invalid: is a table

ALTER VIEW w RENAME TO x;
SELECT count(*) FROM x;
> duckdb: bigint
[3]
DROP VIEW x;
DROP VIEW IF EXISTS x;
ALTER TABLE t RENAME TO u;
SELECT * FROM v;
> error table not found: view
SELECT count(*) FROM u;
> duckdb: bigint
[3]
