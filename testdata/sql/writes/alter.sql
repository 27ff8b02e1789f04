-- ALTER TABLE, COMMENT ON and CREATE OR REPLACE TABLE.
!formats delta iceberg

CREATE TABLE t (id integer NOT NULL, name varchar, place row(city varchar)) WITH (table_type = '$FORMAT');
INSERT INTO t VALUES (1, 'a', ROW('Oslo')), (2, NULL, NULL);
!only delta
ALTER TABLE t RENAME COLUMN name TO label;
> error: column_mapping_mode
!only delta
ALTER TABLE t SET PROPERTIES column_mapping_mode = 'name', type_widening_enabled = true;

ALTER TABLE t ADD COLUMN active boolean NOT NULL DEFAULT true;
ALTER TABLE t ADD COLUMN twice bigint GENERATED ALWAYS AS (id * 2);
ALTER TABLE t ADD COLUMN serial_no bigserial UNIQUE;
ALTER TABLE t ADD COLUMN place.zip integer;
ALTER TABLE t ADD COLUMN IF NOT EXISTS NAME integer;
ALTER TABLE t ADD COLUMN needed integer NOT NULL;
> error data: no value
ALTER TABLE t ADD COLUMN "$path" varchar;
> error invalid: hidden column
ALTER TABLE t ADD CONSTRAINT short CHECK (length(name) < 3);
ALTER TABLE t RENAME COLUMN name TO "the label";
ALTER TABLE t RENAME COLUMN id TO k;
ALTER TABLE t RENAME COLUMN place.city TO town;
INSERT INTO t (k, "the label") VALUES (3, 'long');
> error constraint: length\("the label"\) < 3
INSERT INTO t (k, place) VALUES (3, ROW('Bern', 3000));
SELECT k, "the label", place.town, place.zip, active, twice, serial_no > 2 FROM t;
> spec: integer, varchar, varchar, integer, boolean, bigint, boolean
[1, "a", "Oslo", null, true, 2, false]
[2, null, null, null, true, 4, false]
[3, null, "Bern", 3000, true, 6, true]

ALTER TABLE t DROP COLUMN k;
> error invalid: generated column "twice"
ALTER TABLE t DROP COLUMN twice;
ALTER TABLE t DROP COLUMN serial_no;
ALTER TABLE t DROP COLUMN place.zip;
ALTER TABLE t DROP COLUMN IF EXISTS twice;
ALTER TABLE t ALTER COLUMN k SET DATA TYPE bigint;
ALTER TABLE t ALTER COLUMN k SET DATA TYPE integer;
> error
ALTER TABLE t ALTER COLUMN "the label" SET NOT NULL;
> error data
ALTER TABLE t ALTER COLUMN place.town SET NOT NULL;
ALTER TABLE t ALTER COLUMN active DROP NOT NULL;
ALTER TABLE t ALTER COLUMN active DROP DEFAULT;
ALTER TABLE t ALTER COLUMN "the label" SET DEFAULT 'no';
ALTER TABLE t ADD PRIMARY KEY (k);
ALTER TABLE t ALTER COLUMN k DROP NOT NULL;
> error invalid: PRIMARY KEY
COMMENT ON TABLE t IS 'things';
COMMENT ON COLUMN t.k IS 'the key';
INSERT INTO t (k) VALUES 5000000000 RETURNING k, "the label", active;
> spec: bigint, varchar, boolean
[5000000000, "no", null]
SHOW CREATE TABLE t;
> matches: (?s)k bigint NOT NULL COMMENT 'the key'.*CONSTRAINT t_pkey PRIMARY KEY \(k\).*CONSTRAINT short CHECK.*COMMENT 'things'
ALTER TABLE t DROP CONSTRAINT shrot;
> error invalid: short
ALTER TABLE t DROP PRIMARY KEY;
ALTER TABLE t DROP CONSTRAINT short;
INSERT INTO t (k, "the label") VALUES (1, 'long');
ALTER TABLE IF EXISTS missing DROP COLUMN k;

CREATE OR REPLACE TABLE t AS SELECT sum(k) AS total FROM t;
SELECT * FROM t;
> spec: bigint
[5000000007]
!only delta
SELECT id FROM "t@v1";
> spec: integer
[1]
[2]
CREATE TABLE audit AS SELECT total, "$path" FROM t;
> error invalid: hidden column

-- Either would store 12.49 as 12.
CREATE TABLE prices (price numeric);
> error invalid: precision and a scale
ALTER TABLE t ADD COLUMN prices array(decimal);
> error invalid: precision and a scale
