CREATE SCHEMA hive.shop;
CREATE TABLE hive.shop.orders WITH (format = 'PARQUET', partitioned_by = ARRAY['day', 'tag']) AS
SELECT * FROM (VALUES
  (1, DECIMAL '10.50', 'tea', DATE '2024-01-01', 'a/b'),
  (2, DECIMAL '20.00', NULL, DATE '2024-01-01', 'a/b'),
  (3, DECIMAL '5.25', 'coffee', DATE '2024-01-02', NULL),
  (4, DECIMAL '7.00', 'tea', DATE '2024-01-02', NULL)) AS t (id, total, item, day, tag);
CREATE VIEW hive.shop.large_orders AS SELECT id, upper(item) AS item FROM hive.shop.orders WHERE total > 6;
CREATE TABLE hive.shop.items WITH (format = 'ORC') AS
SELECT * FROM (VALUES ('tea', 2.5e0, true), ('coffee', 4e0, false), (NULL, NULL, NULL), ('tea', 1e0, true)) AS t (name, price, hot);
CREATE TABLE hive.shop.keys_v1 WITH (format = 'ORC', bucket_count = 5, bucketing_version = 1,
  bucketed_by = ARRAY['flag', 'tiny', 'small', 'whole', 'big', 'word', 'code', 'day']) AS
SELECT n % 2 = 0 AS flag, CAST(n AS tinyint) AS tiny, CAST(n * 999 AS smallint) AS small, CAST(n * 99991 AS integer) AS whole,
  n * 9999999967 AS big, CAST(nullif(substr('aé漢zßy', 1, abs(n) % 7), '') AS varchar) AS word,
  CAST(concat('é', CAST(n AS varchar)) AS varchar(8)) AS code, date_add('day', n * 1000, DATE '1970-01-01') AS day
FROM UNNEST(sequence(-10, 10)) AS t (n);
CREATE TABLE hive.shop.keys_v2 WITH (format = 'ORC', bucket_count = 5, bucketing_version = 2,
  bucketed_by = ARRAY['flag', 'tiny', 'small', 'whole', 'big', 'word', 'code', 'day']) AS
SELECT * FROM hive.shop.keys_v1;
