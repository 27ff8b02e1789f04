-- Where Java, Joda-Time and Joni decide the answer.
SELECT regexp_like('y', '[a-c[x-z]]'), regexp_replace('Björn Å', '[^[:alnum:]]', ''), regexp_replace('a' || chr(10), '(?m)^', '> '), regexp_replace('aЖb', '\p{InCyrillic}', '#');
> trino: boolean, varchar, varchar, varchar
[true, "BjörnÅ", "> a\n", "a#b"]
SELECT date_parse('Feb 29 10:15:00', '%b %e %T'), parse_datetime('12-25', 'MM-dd'), date_parse('69 70', '%y %y'), parse_datetime('Mon 2024-03-01', 'EEE yyyy-MM-dd'), parse_datetime('-0330-01', 'Z-MM');
> trino: timestamp(3), timestamp(3) with time zone, timestamp(3), timestamp(3) with time zone, timestamp(3) with time zone
["2000-02-29 10:15:00", "2000-12-25 00:00:00 UTC", "1970-01-01 00:00:00", "2024-02-26 00:00:00 UTC", "2000-01-01 00:00:00 -03:30"]
SELECT year(parse_datetime(format_datetime(now() - INTERVAL '70' YEAR, 'yy'), 'yy')) - year(now()), year(parse_datetime(format_datetime(now() + INTERVAL '10' YEAR, 'yy'), 'yy')) - year(now());
> trino: bigint, bigint
[-70, 10]
SELECT to_iso8601(date_add('day', -1, TIMESTAMP '2021-11-08 01:30:00 America/New_York')), format_datetime(TIMESTAMP '2020-07-05 12:00:00 Europe/Dublin', 'z zzzz'), format_datetime(TIMESTAMP '2020-01-05 12:00:00 America/Sao_Paulo', 'z zzzz');
> trino: varchar, varchar, varchar
["2021-11-07T01:30:00-05:00", "IST Irish Standard Time", "BRT Brasilia Standard Time"]
SELECT format('%.2f %f %,.0f %#.0e %g %010.2f %(f', REAL '2.675', REAL '123456.7', 999999.5e0, 0.1e0, 0.0, -0e0, -infinity()), format('%s %s', 0.000000125, TIME '10:00:00.5'), format('%#o %.2b', 8, true);
> trino: varchar, varchar, varchar
["2.67 123456.703125 1,000,000 1.e-01 0.00000e-01 -000000.00 (Infinity)", "1.25E-7 10:00:00.500", "010 tr"]
SELECT format('%s', TIMESTAMP '2020-01-01 10:00:01.5 +02:00'), format('%1$s %1$tQ %1$Tp %1$tc', TIMESTAMP '2020-01-01 10:00:01 Europe/Paris');
> trino: varchar, varchar
["2020-01-01T10:00:01.500+02:00", "2020-01-01T10:00:01+01:00[Europe/Paris] 1577869201000 AM Wed Jan 01 10:00:01 CET 2020"]
SELECT format('%,e', 1e0);
> trino refuses: Invalid format string: %,e (FormatFlagsConversionMismatch: Conversion = e, Flags = ,)
SELECT format('%tH', DATE '2020-01-01');
> trino refuses: Invalid format string: %tH (IllegalFormatConversion: H != java.time.LocalDate)
SELECT ltrim(CAST(' a' AS char(5))) || '|', CAST('a' AS char(3)) || 'b', CAST('a' AS char(3)) || 'b' = 'a  b ';
> trino: varchar, char(4), boolean
["a|", "a  b", true]
SELECT json_value('{"a":1.5}', 'lax $.a' RETURNING integer), json_value('{"a":1,"a":2}', 'lax $.a'), json_parse('{"b":1,"a":{"y":[],"x":2},"b":3,"":{}}');
> trino: integer, varchar, json
[2, "2", "{\"\":{},\"a\":{\"x\":2,\"y\":[]},\"b\":3}"]
SELECT substr('abc', 1, -9223372036854775808), bitwise_left_shift(BIGINT '7', -1), from_utf8(X'FF41', 63), from_unixtime_nanos(-1500.5), from_hex(to_utf8('00ff')), url_extract_path('http://a/%ff%fe'), url_extract_parameter('http://a?x=%ff', 'x');
> trino: varchar, bigint, varchar, timestamp(9) with time zone, varbinary, varchar, varchar
["", -9223372036854775808, "?A", "1969-12-31 23:59:59.999998499 UTC", "00ff", "/��", "�"]
-- A step into a repeated hour keeps its offset. Only in UTC does Trino's text tell the two instants apart.
SELECT date_add('day', -1, TIMESTAMP '2021-11-08 01:30:00 America/New_York') AT TIME ZONE 'UTC', date_add('day', 1, TIMESTAMP '2021-11-06 01:30:00 America/New_York') AT TIME ZONE 'UTC', (TIMESTAMP '2021-12-07 01:30:00 America/New_York' - INTERVAL '1' MONTH) AT TIME ZONE 'UTC';
> trino: timestamp(0) with time zone, timestamp(0) with time zone, timestamp(0) with time zone
["2021-11-07 06:30:00 UTC", "2021-11-07 05:30:00 UTC", "2021-11-07 06:30:00 UTC"]
SELECT to_iso8601(date_add('day', 1, TIMESTAMP '2021-03-13 02:30:00 America/New_York')), to_iso8601(date_add('day', -1, TIMESTAMP '2021-03-15 02:30:00 America/New_York')), to_iso8601(date_add('day', -1, TIMESTAMP '2021-03-29 02:30:00 Europe/Berlin')), to_iso8601(date_add('month', 7, TIMESTAMP '2021-03-31 02:30:00 Europe/Berlin')), to_iso8601(date_add('month', -7, TIMESTAMP '2022-05-31 02:30:00 Europe/Berlin')), to_iso8601(date_add('month', 9, TIMESTAMP '2021-01-31 02:30:00 Europe/Berlin'));
> trino: varchar, varchar, varchar, varchar, varchar, varchar
["2021-03-14T03:30:00-04:00", "2021-03-14T03:30:00-04:00", "2021-03-28T03:30:00+02:00", "2021-10-31T02:30:00+02:00", "2021-10-31T02:30:00+02:00", "2021-10-31T02:30:00+01:00"]
SELECT to_iso8601(date_trunc('day', TIMESTAMP '2018-11-04 12:00:00 America/Sao_Paulo')), to_iso8601(date_trunc('hour', TIMESTAMP '2021-11-07 06:30:00 UTC' AT TIME ZONE 'America/New_York')), to_iso8601(TIMESTAMP '2021-10-31 02:30:00 Europe/Berlin'), to_iso8601(with_timezone(TIMESTAMP '2021-10-31 02:30:00', 'Europe/Berlin')), to_iso8601(parse_datetime('2021-10-31 02:30 Europe/Berlin', 'yyyy-MM-dd HH:mm ZZZ')), to_iso8601(CAST('2021-11-07 01:30:00 America/New_York' AS timestamp with time zone));
> trino: varchar, varchar, varchar, varchar, varchar, varchar
["2018-11-04T01:00:00-02:00", "2021-11-07T01:00:00-05:00", "2021-10-31T02:30:00+02:00", "2021-10-31T02:30:00+01:00", "2021-10-31T02:30:00.000+02:00", "2021-11-07T01:30:00.000-04:00"]
SELECT trim('éabéxa', rpad('a', 99, 'éb')), map(sequence(1, 99), sequence(1, 99)) = map(sequence(99, 1), sequence(99, 1)), map(sequence(1, 99), sequence(1, 99)) = map(sequence(2, 100), sequence(2, 100)), map(sequence(1, 99), sequence(1, 99)) = map(sequence(99, 1), sequence(1, 99));
> trino: varchar, boolean, boolean, boolean
["x", true, false, false]
