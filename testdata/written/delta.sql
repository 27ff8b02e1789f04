CREATE TABLE delta (
  id integer NOT NULL, flag boolean, tiny tinyint, small smallint, big bigint, single real, wide double,
  price decimal(9, 2), exact decimal(38, 10), note varchar, bytes varbinary, day date,
  instant timestamp(6) with time zone, wall timestamp(6),
  list array(integer), tags map(varchar, double), place row(city varchar, zip integer), region varchar
) WITH (partitioned_by = ARRAY['region'], checkpoint_interval = 3, change_data_feed_enabled = true);
INSERT INTO delta VALUES
  (1, true, 127, -32768, 9223372036854775807, REAL '1.5', -2.25e0, 1234567.89, DECIMAL '-1234567890123456789012345678.0123456789',
   'crème brûlée, and more than thirty-two characters', X'6869', DATE '1969-12-31',
   TIMESTAMP '2021-11-18 09:45:00.123 UTC', TIMESTAMP '2021-11-18 09:45:00.123456',
   ARRAY[1, NULL], MAP(ARRAY['k'], ARRAY[0.5e0]), ROW('Osaka', 530), 'a/b c%'),
  (2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO delta (id, note, wide, region) VALUES (3, 'three', nan(), 'north'), (4, 'four', 4, 'north'), (5, 'five', 5, 'north');
DELETE FROM delta WHERE id = 4;
UPDATE delta SET note = 'FIVE', region = 'south' WHERE id = 5;
ALTER TABLE delta ADD COLUMN extra bigint;
INSERT INTO delta (id, extra, region) VALUES (6, 60, 'south');
INSERT INTO delta (id, extra, region) VALUES (7, 70, 'south');
ANALYZE delta;
