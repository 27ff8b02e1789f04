-- Spellings of other engines that can mean nothing else in Trino.
CREATE TABLE sales AS SELECT CAST(id AS bigint) id, CAST(shop AS varchar) shop, CAST(item AS varchar) item, CAST(qty AS bigint) qty, CAST(doc AS varchar) doc FROM (VALUES
 (1, 'north', 'tea', 3, '{"a":{"b":[1,"x",null]},"n":1}'), (2, 'north', 'jam', 5, '{"a":2,"n":"two"}'), (3, 'south', 'tea', 1, '[10,20]'),
 (4, 'south', 'tea', 8, NULL), (5, NULL, 'jam', NULL, '{"a":null,"a b":true}'), (6, 'north', 'tea', 10, '{}')) t (id, shop, item, qty, doc);
SELECT id FROM sales QUALIFY row_number() OVER (PARTITION BY shop ORDER BY id DESC) = 1;
> duckdb: bigint
[6]
[4]
[5]
SELECT id, rank() OVER (ORDER BY qty) r FROM sales QUALIFY r <= 2 OR id = 6 ORDER BY r;
> duckdb: bigint, bigint
[3, 1]
[1, 2]
[6, 5]
SELECT shop, count(*) n FROM sales GROUP BY shop HAVING count(*) > 1 QUALIFY rank() OVER (ORDER BY sum(qty) DESC) = 1;
> duckdb: varchar, bigint
["north", 3]
SELECT DISTINCT item FROM sales QUALIFY count(*) OVER (PARTITION BY item) > 2;
> duckdb: varchar
["tea"]
SELECT id FROM sales WINDOW w AS (PARTITION BY item) QUALIFY qty = max(qty) OVER w AND id IN (SELECT id FROM sales WHERE qty > 5);
> duckdb: bigint
[6]
SELECT shop, upper(item), count(*), max(qty) + 1 FROM sales GROUP BY ALL;
> duckdb: varchar, varchar, bigint, bigint
["north", "TEA", 2, 11]
["north", "JAM", 1, 6]
["south", "TEA", 2, 9]
[null, "JAM", 1, null]
SELECT shop, count(*) + 1 FROM sales GROUP BY ALL HAVING count(*) > 1 ORDER BY 1;
> duckdb: varchar, bigint
["north", 4]
["south", 3]
SELECT count(*), 'all' FROM sales WHERE id < 0 GROUP BY ALL;
> duckdb: bigint, varchar
[0, "all"]
SELECT item, id % 2 FROM sales GROUP BY ALL;
> duckdb: varchar, bigint
["tea", 1]
["jam", 0]
["tea", 0]
["jam", 1]
SELECT * EXCLUDE (doc, shop) FROM sales WHERE id = 1;
> duckdb: bigint, varchar, bigint
[1, "tea", 3]
SELECT s.* EXCLUDE doc FROM sales s WHERE id = 1;
> duckdb: bigint, varchar, varchar, bigint
[1, "north", "tea", 3]
SELECT * EXCLUDE (a.doc, b.doc, b.id) FROM sales a JOIN sales b ON a.id = b.id + 1 WHERE a.id = 2;
> duckdb: bigint, varchar, varchar, bigint, varchar, varchar, bigint
[2, "north", "jam", 5, "north", "tea", 3]
SELECT * EXCLUDE (doc) REPLACE (qty * 2 AS qty) FROM sales WHERE id < 3;
> duckdb: bigint, varchar, varchar, bigint
[1, "north", "tea", 6]
[2, "north", "jam", 10]
SELECT DISTINCT ON (shop) shop, id FROM sales ORDER BY shop, qty DESC;
> duckdb: varchar, bigint
["north", 6]
["south", 4]
[null, 5]
SELECT DISTINCT ON (1, item) shop, id FROM sales ORDER BY id DESC LIMIT 3;
> duckdb: varchar, bigint
["north", 6]
[null, 5]
["south", 4]
SELECT DISTINCT ON (id % 2) id FROM sales ORDER BY id;
> duckdb: bigint
[1]
[2]
SELECT DISTINCT ON (shop) shop, item, count(*) n FROM sales GROUP BY ALL ORDER BY shop, n DESC;
> duckdb: varchar, varchar, bigint
["north", "tea", 2]
["south", "tea", 2]
[null, "jam", 1]
SELECT id, qty = ANY(ARRAY[3, 5]), qty <> ALL(ARRAY[3, NULL]), qty > ALL(ARRAY[id, 4]), qty + 1 <= ANY(ARRAY[id, 4]) FROM sales;
> duckdb: bigint, boolean, boolean, boolean, boolean
[1, true, false, false, true]
[2, true, null, true, false]
[3, false, null, false, true]
[4, false, null, true, false]
[5, null, null, null, null]
[6, false, null, true, false]
SELECT TIMESTAMP '2024-01-31 00:00:00.000000' + interval '7 days', TIMESTAMP '2024-01-31 00:00:00.000000' - interval '1 year 2 months', TIMESTAMP '2024-01-31 00:00:00.000000' + '1 day 02:30:00'::interval;
> duckdb: timestamp(6), timestamp(6), timestamp(6)
["2024-02-07 00:00:00", "2022-11-30 00:00:00", "2024-02-01 02:30:00"]
SELECT TIMESTAMP '2024-01-31 00:00:00.000000' + INTERVAL 2 WEEK, TIMESTAMP '2024-01-31 00:00:00.000000' + INTERVAL '3' hours, TIMESTAMP '2024-01-31 00:00:00.000000' + CAST('1.5 hours' AS interval);
> duckdb: timestamp(6), timestamp(6), timestamp(6)
["2024-02-14 00:00:00", "2024-01-31 03:00:00", "2024-01-31 01:30:00"]
SELECT extract(epoch FROM TIMESTAMP '2024-03-01 08:00:00.25'), extract(epoch FROM DATE '1969-12-31'), extract(epoch FROM INTERVAL '90' MINUTE), extract(isodow FROM DATE '2024-03-03'), extract(isoyear FROM DATE '2021-01-01');
> duckdb: double, double, double, bigint, bigint
[1709280000.25, -86400, 5400, 7, 2020]
SELECT id, doc->>'n', doc->'a'->'b'->>1, doc->>'a', doc->>-1, doc->>'$.a.b[0]', doc->>'a b', coalesce(doc->>'x', doc->>'n') FROM sales;
> duckdb: bigint, varchar, varchar, varchar, varchar, varchar, varchar, varchar
[1, "1", "x", "{\"b\":[1,\"x\",null]}", null, "1", null, "1"]
[2, "two", null, "2", null, null, null, "two"]
[3, null, null, null, "20", null, null, null]
[4, null, null, null, null, null, null, null]
[5, null, null, null, null, null, "true", null]
[6, null, null, null, null, null, null, null]
SELECT id, CAST(doc->'n' AS varchar) IS NULL FROM sales WHERE (doc->>'n') = 'two' OR (doc->>0)::integer = 10;
> duckdb: bigint, boolean
[2, false]
[3, true]
SELECT id, doc::json->>'n', '{"a":1}'::json->>'a' FROM sales WHERE id < 3;
> duckdb: bigint, varchar, varchar
[1, "1", "1"]
[2, "two", "1"]
SELECT item, string_agg(shop, '|' ORDER BY id DESC), median(qty), ifnull(min(shop), '?') FROM sales GROUP BY 1;
> duckdb: varchar, varchar, double, varchar
["tea", "north|south|south|north", 5.5, "north"]
["jam", "north", 5, "north"]
SELECT percentile_cont(0.3) WITHIN GROUP (ORDER BY qty), percentile_disc(0.5) WITHIN GROUP (ORDER BY qty), percentile_cont(0.25) WITHIN GROUP (ORDER BY qty DESC) FROM sales;
> duckdb: double, bigint, double
[3.4000000000000004, 5, 8]
SELECT percentile_disc(ARRAY[0, 0.5, 1]) WITHIN GROUP (ORDER BY item), percentile_cont(0.5) WITHIN GROUP (ORDER BY qty) FILTER (WHERE id < 0), percentile_disc(0.3) WITHIN GROUP (ORDER BY id DESC) FROM sales;
> duckdb: array(varchar), double, bigint
[["jam","tea","tea"], null, 5]
SELECT id, median(qty) OVER (PARTITION BY shop) FROM sales;
> duckdb: bigint, double
[1, 5]
[2, 5]
[3, 4.5]
[4, 4.5]
[5, null]
[6, 5]
SELECT left('héllo', 2), right('héllo', 4), left('a', 5), right('a', 5), right('a', 0), ends_with('héllo', 'lo');
> duckdb: varchar, varchar, varchar, varchar, varchar, boolean
["hé", "éllo", "a", "a", "", true]

-- These keep the meaning that they have in Trino.
SELECT "all", count(*) FROM (VALUES 1, 1, 2) t ("all") GROUP BY all;
> trino: integer, bigint
[1, 2]
[2, 1]
SELECT qualify, exclude, interval - 1 FROM (VALUES (1, 2, 3)) t (qualify, exclude, interval);
> trino: integer, integer, integer
[1, 2, 2]
SELECT transform(ARRAY[1], x -> 'a'), filter(ARRAY[1], x -> -1 < x), INTERVAL '7' DAY days;
> trino: array(varchar), array(integer), interval day to second
[["a"], [1], "7 00:00:00.000"]

SELECT * EXCEPT (doc, shop, item) FROM sales WHERE id = 1;
> matches: ^1,3$
DESCRIBE SELECT id + 1 AS next, ARRAY[shop] FROM sales;
> matches: ^next,bigint,,; ARRAY\[shop\],array\(varchar\),,$
SELECT * EXCLUDE (dco) FROM sales;
> error invalid: "dco" does not exist; did you mean "doc"
SELECT interval '1 month 2 days';
> error not supported: both months and days
SELECT interval '7';
> error invalid: INTERVAL '7' DAY
SELECT percentile_cont(id / 10e0) WITHIN GROUP (ORDER BY qty) FROM sales;
> error invalid: same in every row
SELECT datediff(1, 2);
> error invalid: use date_diff
SELECT * FROM generate_series(1, 3);
> error not supported: use sequence
SELECT collect_list(id) FROM sales;
> error invalid: use array_agg
SELECT date_format(now(), 'yyyy-MM-dd');
> error: format_datetime

-- The zone of one connection. The offsets are those of the zone database.
SET TIME ZONE 'Asia/Tokyo';
SELECT current_timezone(), to_unixtime(TIMESTAMP '1970-01-01 09:00:00');
> matches: ^Asia/Tokyo,0$
@other SELECT current_timezone();
> matches: ^UTC$
SET TIME ZONE INTERVAL '-3:30' HOUR TO MINUTE;
SET TIME ZONE 'Mars/Olympus';
> error: not a valid time zone
SELECT current_timezone();
> matches: ^-03:30$
SET TIME ZONE LOCAL;
SELECT current_timezone();
> matches: ^UTC$

CREATE TABLE noted (id bigint COMMENT 'the key', day varchar) WITH (table_type = 'hive', partitioned_by = ARRAY['day']);
SELECT column_name, comment, extra_info FROM information_schema.columns WHERE table_name = 'noted' ORDER BY 1;
> matches: ^day,NULL,partition key; id,the key,NULL$
DESCRIBE QUERY SELECT 1 a;
> matches: ^a,integer,,$
