-- Casts

SELECT CAST(true AS boolean);
> trino: boolean
[true]
SELECT CAST(true AS tinyint);
> trino: tinyint
[1]
SELECT CAST(true AS bigint);
> trino: bigint
[1]
SELECT CAST(true AS real);
> trino: real
[1]
SELECT CAST(true AS double);
> trino: double
[1]
SELECT CAST(true AS decimal(5,1));
> trino: decimal(5,1)
[1.0]
SELECT CAST(true AS decimal(30,3));
> trino: decimal(30,3)
[1.000]
SELECT CAST(true AS varchar);
> trino: varchar
["true"]
SELECT CAST(true AS json);
> trino: json
["true"]
SELECT CAST(300 AS boolean);
> trino: boolean
[true]
SELECT CAST(300 AS tinyint);
> trino refuses
SELECT CAST(300 AS bigint);
> trino: bigint
[300]
SELECT CAST(300 AS real);
> trino: real
[300]
SELECT CAST(300 AS double);
> trino: double
[300]
SELECT CAST(300 AS decimal(5,1));
> trino: decimal(5,1)
[300.0]
SELECT CAST(300 AS decimal(30,3));
> trino: decimal(30,3)
[300.000]
SELECT CAST(300 AS varchar);
> trino: varchar
["300"]
SELECT CAST(300 AS json);
> trino: json
["300"]
SELECT CAST(-2.5 AS boolean);
> trino: boolean
[true]
SELECT CAST(-2.5 AS tinyint);
> trino: tinyint
[-3]
SELECT CAST(-2.5 AS bigint);
> trino: bigint
[-3]
SELECT CAST(-2.5 AS real);
> trino: real
[-2.5]
SELECT CAST(-2.5 AS double);
> trino: double
[-2.5]
SELECT CAST(-2.5 AS decimal(5,1));
> trino: decimal(5,1)
[-2.5]
SELECT CAST(-2.5 AS decimal(30,3));
> trino: decimal(30,3)
[-2.500]
SELECT CAST(-2.5 AS varchar);
> trino: varchar
["-2.5"]
SELECT CAST(-2.5 AS json);
> trino: json
["-2.5"]
SELECT CAST(2.5e0 AS boolean);
> trino: boolean
[true]
SELECT CAST(2.5e0 AS tinyint);
> trino: tinyint
[3]
SELECT CAST(2.5e0 AS bigint);
> trino: bigint
[3]
SELECT CAST(2.5e0 AS real);
> trino: real
[2.5]
SELECT CAST(2.5e0 AS double);
> trino: double
[2.5]
SELECT CAST(2.5e0 AS decimal(5,1));
> trino: decimal(5,1)
[2.5]
SELECT CAST(2.5e0 AS decimal(30,3));
> trino: decimal(30,3)
[2.500]
SELECT CAST(2.5e0 AS varchar);
> trino: varchar
["2.5E0"]
SELECT CAST(2.5e0 AS json);
> trino: json
["2.5"]
SELECT CAST(REAL '-0.1' AS boolean);
> trino: boolean
[true]
SELECT CAST(REAL '-0.1' AS tinyint);
> trino: tinyint
[0]
SELECT CAST(REAL '-0.1' AS bigint);
> trino: bigint
[0]
SELECT CAST(REAL '-0.1' AS real);
> trino: real
[-0.1]
SELECT CAST(REAL '-0.1' AS double);
> trino: double
[-0.10000000149011612]
SELECT CAST(REAL '-0.1' AS decimal(5,1));
> trino: decimal(5,1)
[-0.1]
SELECT CAST(REAL '-0.1' AS decimal(30,3));
> trino: decimal(30,3)
[-0.100]
SELECT CAST(REAL '-0.1' AS varchar);
> trino: varchar
["-1.0E-1"]
SELECT CAST(REAL '-0.1' AS json);
> trino: json
["-0.1"]
SELECT CAST(1e10 AS boolean);
> trino: boolean
[true]
SELECT CAST(1e10 AS tinyint);
> trino refuses
SELECT CAST(1e10 AS bigint);
> trino: bigint
[10000000000]
SELECT CAST(1e10 AS real);
> trino: real
[10000000000]
SELECT CAST(1e10 AS double);
> trino: double
[10000000000]
SELECT CAST(1e10 AS decimal(5,1));
> trino refuses
SELECT CAST(1e10 AS decimal(30,3));
> trino: decimal(30,3)
[10000000000.000]
SELECT CAST(1e10 AS varchar);
> trino: varchar
["1.0E10"]
SELECT CAST(1e10 AS json);
> trino: json
["1.0E10"]
SELECT CAST(nan() AS boolean);
> trino: boolean
[true]
SELECT CAST(nan() AS tinyint);
> trino refuses
SELECT CAST(nan() AS bigint);
> trino refuses
SELECT CAST(nan() AS real);
> trino: real
["NaN"]
SELECT CAST(nan() AS double);
> trino: double
["NaN"]
SELECT CAST(nan() AS decimal(5,1));
> trino refuses
SELECT CAST(nan() AS decimal(30,3));
> trino refuses
SELECT CAST(nan() AS varchar);
> trino: varchar
["NaN"]
SELECT CAST(nan() AS json);
> trino: json
["\"NaN\""]
SELECT CAST(12345678901234567890.5 AS boolean);
> trino: boolean
[true]
SELECT CAST(12345678901234567890.5 AS tinyint);
> trino refuses
SELECT CAST(12345678901234567890.5 AS bigint);
> trino refuses
SELECT CAST(12345678901234567890.5 AS real);
> trino: real
[1.2345679e+19]
SELECT CAST(12345678901234567890.5 AS double);
> trino: double
[1.2345678901234567e+19]
SELECT CAST(12345678901234567890.5 AS decimal(5,1));
> trino refuses
SELECT CAST(12345678901234567890.5 AS decimal(30,3));
> trino: decimal(30,3)
[12345678901234567890.500]
SELECT CAST(12345678901234567890.5 AS varchar);
> trino: varchar
["12345678901234567890.5"]
SELECT CAST(12345678901234567890.5 AS json);
> trino: json
["12345678901234567890.5"]
SELECT CAST('12' AS boolean);
> trino refuses
SELECT CAST('12' AS tinyint);
> trino: tinyint
[12]
SELECT CAST('12' AS bigint);
> trino: bigint
[12]
SELECT CAST('12' AS real);
> trino: real
[12]
SELECT CAST('12' AS double);
> trino: double
[12]
SELECT CAST('12' AS decimal(5,1));
> trino: decimal(5,1)
[12.0]
SELECT CAST('12' AS decimal(30,3));
> trino: decimal(30,3)
[12.000]
SELECT CAST('12' AS varchar);
> trino: varchar
["12"]
SELECT CAST('12' AS json);
> trino: json
["\"12\""]
SELECT CAST('-1.25' AS boolean);
> trino refuses
SELECT CAST('-1.25' AS tinyint);
> trino refuses
SELECT CAST('-1.25' AS bigint);
> trino refuses
SELECT CAST('-1.25' AS real);
> trino: real
[-1.25]
SELECT CAST('-1.25' AS double);
> trino: double
[-1.25]
SELECT CAST('-1.25' AS decimal(5,1));
> trino: decimal(5,1)
[-1.3]
SELECT CAST('-1.25' AS decimal(30,3));
> trino: decimal(30,3)
[-1.250]
SELECT CAST('-1.25' AS varchar);
> trino: varchar
["-1.25"]
SELECT CAST('-1.25' AS json);
> trino: json
["\"-1.25\""]

SELECT TRY_CAST('' AS integer);
> trino: integer
[null]
SELECT TRY_CAST('' AS double);
> trino: double
[null]
SELECT TRY_CAST('' AS decimal(5,2));
> trino: decimal(5,2)
[null]
SELECT TRY_CAST('' AS boolean);
> trino: boolean
[null]
SELECT TRY_CAST(' 1' AS integer);
> trino: integer
[null]
SELECT TRY_CAST(' 1' AS double);
> trino: double
[1]
SELECT TRY_CAST(' 1' AS decimal(5,2));
> trino: decimal(5,2)
[null]
SELECT TRY_CAST(' 1' AS boolean);
> trino: boolean
[null]
SELECT TRY_CAST('+1' AS integer);
> trino: integer
[1]
SELECT TRY_CAST('+1' AS double);
> trino: double
[1]
SELECT TRY_CAST('+1' AS decimal(5,2));
> trino: decimal(5,2)
[1.00]
SELECT TRY_CAST('+1' AS boolean);
> trino: boolean
[null]
SELECT TRY_CAST('1.' AS integer);
> trino: integer
[null]
SELECT TRY_CAST('1.' AS double);
> trino: double
[1]
SELECT TRY_CAST('1.' AS decimal(5,2));
> trino: decimal(5,2)
[1.00]
SELECT TRY_CAST('1.' AS boolean);
> trino: boolean
[null]
SELECT TRY_CAST('.5' AS integer);
> trino: integer
[null]
SELECT TRY_CAST('.5' AS double);
> trino: double
[0.5]
SELECT TRY_CAST('.5' AS decimal(5,2));
> trino: decimal(5,2)
[0.50]
SELECT TRY_CAST('.5' AS boolean);
> trino: boolean
[null]
SELECT TRY_CAST('1e2' AS integer);
> trino: integer
[null]
SELECT TRY_CAST('1e2' AS double);
> trino: double
[100]
SELECT TRY_CAST('1e2' AS decimal(5,2));
> trino: decimal(5,2)
[100.00]
SELECT TRY_CAST('1e2' AS boolean);
> trino: boolean
[null]
SELECT TRY_CAST('1d' AS integer);
> trino: integer
[null]
SELECT TRY_CAST('1d' AS double);
> trino: double
[1]
SELECT TRY_CAST('1d' AS decimal(5,2));
> trino: decimal(5,2)
[null]
SELECT TRY_CAST('1d' AS boolean);
> trino: boolean
[null]
SELECT TRY_CAST('NaN' AS integer);
> trino: integer
[null]
SELECT TRY_CAST('NaN' AS double);
> trino: double
["NaN"]
SELECT TRY_CAST('NaN' AS decimal(5,2));
> trino: decimal(5,2)
[null]
SELECT TRY_CAST('NaN' AS boolean);
> trino: boolean
[null]
SELECT TRY_CAST('inf' AS integer);
> trino: integer
[null]
SELECT TRY_CAST('inf' AS double);
> trino: double
[null]
SELECT TRY_CAST('inf' AS decimal(5,2));
> trino: decimal(5,2)
[null]
SELECT TRY_CAST('inf' AS boolean);
> trino: boolean
[null]
SELECT TRY_CAST('-Infinity' AS integer);
> trino: integer
[null]
SELECT TRY_CAST('-Infinity' AS double);
> trino: double
["-Infinity"]
SELECT TRY_CAST('-Infinity' AS decimal(5,2));
> trino: decimal(5,2)
[null]
SELECT TRY_CAST('-Infinity' AS boolean);
> trino: boolean
[null]
SELECT TRY_CAST('1_0' AS integer);
> trino: integer
[null]
SELECT TRY_CAST('1_0' AS double);
> trino: double
[null]
SELECT TRY_CAST('1_0' AS decimal(5,2));
> trino: decimal(5,2)
[null]
SELECT TRY_CAST('1_0' AS boolean);
> trino: boolean
[null]
SELECT TRY_CAST('t' AS integer);
> trino: integer
[null]
SELECT TRY_CAST('t' AS double);
> trino: double
[null]
SELECT TRY_CAST('t' AS decimal(5,2));
> trino: decimal(5,2)
[null]
SELECT TRY_CAST('t' AS boolean);
> trino: boolean
[true]
SELECT TRY_CAST('99999999999999999999' AS integer);
> trino: integer
[null]
SELECT TRY_CAST('99999999999999999999' AS double);
> trino: double
[1e+20]
SELECT TRY_CAST('99999999999999999999' AS decimal(5,2));
> trino: decimal(5,2)
[null]
SELECT TRY_CAST('99999999999999999999' AS boolean);
> trino: boolean
[null]
SELECT TRY_CAST('0.005' AS integer);
> trino: integer
[null]
SELECT TRY_CAST('0.005' AS double);
> trino: double
[0.005]
SELECT TRY_CAST('0.005' AS decimal(5,2));
> trino: decimal(5,2)
[0.01]
SELECT TRY_CAST('0.005' AS boolean);
> trino: boolean
[null]
SELECT TRY_CAST('--1' AS integer);
> trino: integer
[null]
SELECT TRY_CAST('--1' AS double);
> trino: double
[null]
SELECT TRY_CAST('--1' AS decimal(5,2));
> trino: decimal(5,2)
[null]
SELECT TRY_CAST('--1' AS boolean);
> trino: boolean
[null]

SELECT TRY_CAST('2020-1-2' AS date);
> trino: date
["2020-01-02"]
SELECT TRY_CAST('2020-1-2' AS timestamp);
> trino: timestamp(3)
["2020-01-02 00:00:00"]
SELECT TRY_CAST('2020-1-2' AS timestamp(6) with time zone);
> trino: timestamp(6) with time zone
["2020-01-02 00:00:00 UTC"]
SELECT TRY_CAST('2020-1-2' AS time);
> trino: time(3)
[null]
SELECT TRY_CAST(' 2020-01-02 ' AS date);
> trino: date
["2020-01-02"]
SELECT TRY_CAST(' 2020-01-02 ' AS timestamp);
> trino: timestamp(3)
["2020-01-02 00:00:00"]
SELECT TRY_CAST(' 2020-01-02 ' AS timestamp(6) with time zone);
> trino: timestamp(6) with time zone
["2020-01-02 00:00:00 UTC"]
SELECT TRY_CAST(' 2020-01-02 ' AS time);
> trino: time(3)
[null]
SELECT TRY_CAST('2020-02-30' AS date);
> trino: date
[null]
SELECT TRY_CAST('2020-02-30' AS timestamp);
> trino: timestamp(3)
[null]
SELECT TRY_CAST('2020-02-30' AS timestamp(6) with time zone);
> trino: timestamp(6) with time zone
[null]
SELECT TRY_CAST('2020-02-30' AS time);
> trino: time(3)
[null]
SELECT TRY_CAST('2020-01-02 03:04' AS date);
> trino: date
[null]
SELECT TRY_CAST('2020-01-02 03:04' AS timestamp);
> trino: timestamp(3)
["2020-01-02 03:04:00"]
SELECT TRY_CAST('2020-01-02 03:04' AS timestamp(6) with time zone);
> trino: timestamp(6) with time zone
["2020-01-02 03:04:00 UTC"]
SELECT TRY_CAST('2020-01-02 03:04' AS time);
> trino: time(3)
[null]
SELECT TRY_CAST('2020-01-02 03:04:05.6789' AS date);
> trino: date
[null]
SELECT TRY_CAST('2020-01-02 03:04:05.6789' AS timestamp);
> trino: timestamp(3)
["2020-01-02 03:04:05.679"]
SELECT TRY_CAST('2020-01-02 03:04:05.6789' AS timestamp(6) with time zone);
> trino: timestamp(6) with time zone
["2020-01-02 03:04:05.6789 UTC"]
SELECT TRY_CAST('2020-01-02 03:04:05.6789' AS time);
> trino: time(3)
[null]
SELECT TRY_CAST('2020-01-02T03:04:05' AS date);
> trino: date
[null]
SELECT TRY_CAST('2020-01-02T03:04:05' AS timestamp);
> trino: timestamp(3)
[null]
SELECT TRY_CAST('2020-01-02T03:04:05' AS timestamp(6) with time zone);
> trino: timestamp(6) with time zone
[null]
SELECT TRY_CAST('2020-01-02T03:04:05' AS time);
> trino: time(3)
[null]
SELECT TRY_CAST('2020-01-02 03:04:05 +05:30' AS date);
> trino: date
[null]
SELECT TRY_CAST('2020-01-02 03:04:05 +05:30' AS timestamp);
> trino: timestamp(3)
["2020-01-02 03:04:05"]
SELECT TRY_CAST('2020-01-02 03:04:05 +05:30' AS timestamp(6) with time zone);
> trino: timestamp(6) with time zone
["2020-01-02 03:04:05 +05:30"]
SELECT TRY_CAST('2020-01-02 03:04:05 +05:30' AS time);
> trino: time(3)
[null]
SELECT TRY_CAST('2020-01-02 03:04:05 Asia/Tokyo' AS date);
> trino: date
[null]
SELECT TRY_CAST('2020-01-02 03:04:05 Asia/Tokyo' AS timestamp);
> trino: timestamp(3)
["2020-01-02 03:04:05"]
SELECT TRY_CAST('2020-01-02 03:04:05 Asia/Tokyo' AS timestamp(6) with time zone);
> trino: timestamp(6) with time zone
["2020-01-02 03:04:05 Asia/Tokyo"]
SELECT TRY_CAST('2020-01-02 03:04:05 Asia/Tokyo' AS time);
> trino: time(3)
[null]
SELECT TRY_CAST('2020-01-02 24:00:00' AS date);
> trino: date
[null]
SELECT TRY_CAST('2020-01-02 24:00:00' AS timestamp);
> trino: timestamp(3)
[null]
SELECT TRY_CAST('2020-01-02 24:00:00' AS timestamp(6) with time zone);
> trino: timestamp(6) with time zone
[null]
SELECT TRY_CAST('2020-01-02 24:00:00' AS time);
> trino: time(3)
[null]
SELECT TRY_CAST('03:04:05.9999' AS date);
> trino: date
[null]
SELECT TRY_CAST('03:04:05.9999' AS timestamp);
> trino: timestamp(3)
[null]
SELECT TRY_CAST('03:04:05.9999' AS timestamp(6) with time zone);
> trino: timestamp(6) with time zone
[null]
SELECT TRY_CAST('03:04:05.9999' AS time);
> trino: time(3)
["03:04:06.000"]
SELECT TRY_CAST('0001-01-01' AS date);
> trino: date
["0001-01-01"]
SELECT TRY_CAST('0001-01-01' AS timestamp);
> trino: timestamp(3)
["0001-01-01 00:00:00"]
SELECT TRY_CAST('0001-01-01' AS timestamp(6) with time zone);
> trino: timestamp(6) with time zone
["0001-01-01 00:00:00 UTC"]
SELECT TRY_CAST('0001-01-01' AS time);
> trino: time(3)
[null]
SELECT TRY_CAST('1969-12-31 23:59:59.9995' AS date);
> trino: date
[null]
SELECT TRY_CAST('1969-12-31 23:59:59.9995' AS timestamp);
> trino: timestamp(3)
["1970-01-01 00:00:00"]
SELECT TRY_CAST('1969-12-31 23:59:59.9995' AS timestamp(6) with time zone);
> trino: timestamp(6) with time zone
["1969-12-31 23:59:59.9995 UTC"]
SELECT TRY_CAST('1969-12-31 23:59:59.9995' AS time);
> trino: time(3)
[null]

SELECT CAST(DATE '1969-12-31' AS date);
> trino: date
["1969-12-31"]
SELECT CAST(DATE '1969-12-31' AS timestamp(0));
> trino: timestamp(0)
["1969-12-31 00:00:00"]
SELECT CAST(DATE '1969-12-31' AS timestamp(8));
> trino: timestamp(8)
["1969-12-31 00:00:00"]
SELECT CAST(DATE '1969-12-31' AS timestamp(2) with time zone);
> trino: timestamp(2) with time zone
["1969-12-31 00:00:00 UTC"]
SELECT CAST(DATE '1969-12-31' AS varchar);
> trino: varchar
["1969-12-31"]
SELECT CAST(TIMESTAMP '1969-12-31 23:59:59.567891' AS date);
> trino: date
["1969-12-31"]
SELECT CAST(TIMESTAMP '1969-12-31 23:59:59.567891' AS timestamp(0));
> trino: timestamp(0)
["1970-01-01 00:00:00"]
SELECT CAST(TIMESTAMP '1969-12-31 23:59:59.567891' AS timestamp(8));
> trino: timestamp(8)
["1969-12-31 23:59:59.567891"]
SELECT CAST(TIMESTAMP '1969-12-31 23:59:59.567891' AS timestamp(2) with time zone);
> trino: timestamp(2) with time zone
["1969-12-31 23:59:59.57 UTC"]
SELECT CAST(TIMESTAMP '1969-12-31 23:59:59.567891' AS varchar);
> trino: varchar
["1969-12-31 23:59:59.567891"]
SELECT CAST(TIMESTAMP '2020-06-30 23:59:59.999999999 America/New_York' AS date);
> trino: date
["2020-06-30"]
SELECT CAST(TIMESTAMP '2020-06-30 23:59:59.999999999 America/New_York' AS timestamp(0));
> trino: timestamp(0)
["2020-07-01 00:00:00"]
SELECT CAST(TIMESTAMP '2020-06-30 23:59:59.999999999 America/New_York' AS timestamp(8));
> trino: timestamp(8)
["2020-07-01 00:00:00"]
SELECT CAST(TIMESTAMP '2020-06-30 23:59:59.999999999 America/New_York' AS timestamp(2) with time zone);
> trino: timestamp(2) with time zone
["2020-07-01 00:00:00 America/New_York"]
SELECT CAST(TIMESTAMP '2020-06-30 23:59:59.999999999 America/New_York' AS varchar);
> trino: varchar
["2020-06-30 23:59:59.999999999 America/New_York"]

-- Trino 434 is a second early before 1970.
SELECT CAST(TIMESTAMP '1969-12-31 23:59:59.5' AS time(0));
> spec: time(0)
["00:00:00"]
SELECT CAST(TIMESTAMP '1969-12-31 23:59:59.5' AS time(4));
> spec: time(4)
["23:59:59.5000"]
SELECT CAST(TIMESTAMP '1969-12-31 23:59:59.5' AS time(9));
> spec: time(9)
["23:59:59.500000000"]
SELECT CAST(TIME '01:02:03.456789' AS time(0));
> trino: time(0)
["01:02:03"]
SELECT CAST(TIME '01:02:03.456789' AS time(4));
> trino: time(4)
["01:02:03.4568"]
SELECT CAST(TIME '01:02:03.456789' AS time(9));
> trino: time(9)
["01:02:03.456789000"]

SELECT CAST('héllo' AS varchar(2));
> trino: varchar
["hé"]
SELECT CAST('héllo' AS varchar(5));
> trino: varchar
["héllo"]
SELECT CAST('héllo' AS char(4));
> trino: char(4)
["héll"]
SELECT CAST('a  ' AS varchar(2));
> trino: varchar
["a "]
SELECT CAST('a  ' AS varchar(5));
> trino: varchar
["a  "]
SELECT CAST('a  ' AS char(4));
> trino: char(4)
["a   "]
SELECT CAST(123 AS varchar(2));
> trino refuses
SELECT CAST(123 AS varchar(5));
> trino: varchar
["123"]
-- Trino has no such cast; the standard pads.
SELECT CAST(123 AS char(4));
> spec: char(4)
["123 "]
SELECT CAST(CHAR 'ab ' AS varchar(2));
> trino: varchar
["ab"]
SELECT CAST(CHAR 'ab ' AS varchar(5));
> trino: varchar
["ab "]
SELECT CAST(CHAR 'ab ' AS char(4));
> trino: char(4)
["ab  "]

SELECT CAST(1e7 AS varchar);
> trino: varchar
["1.0E7"]
SELECT CAST(1e7 AS json);
> trino: json
["1.0E7"]
SELECT CAST(1e-4 AS varchar);
> trino: varchar
["1.0E-4"]
SELECT CAST(1e-4 AS json);
> trino: json
["1.0E-4"]
SELECT CAST(123456.789e0 AS varchar);
> trino: varchar
["1.23456789E5"]
SELECT CAST(123456.789e0 AS json);
> trino: json
["123456.789"]
SELECT CAST(1.7976931348623157e308 AS varchar);
> trino: varchar
["1.7976931348623157E308"]
SELECT CAST(1.7976931348623157e308 AS json);
> trino: json
["1.7976931348623157E308"]
SELECT CAST(REAL '1e10' AS varchar);
> trino: varchar
["1.0E10"]
SELECT CAST(REAL '1e10' AS json);
> trino: json
["1.0E10"]
SELECT CAST(REAL '0.3' AS varchar);
> trino: varchar
["3.0E-1"]
SELECT CAST(REAL '0.3' AS json);
> trino: json
["0.3"]
SELECT CAST(-infinity() AS varchar);
> trino: varchar
["-Infinity"]
SELECT CAST(-infinity() AS json);
> trino: json
["\"-Infinity\""]

SELECT CAST(0.1e0 AS decimal(10,2));
> trino: decimal(10,2)
[0.10]
SELECT CAST(0.1e0 AS decimal(38,17));
> trino: decimal(38,17)
[0.10000000000000000]
SELECT CAST(2.675e0 AS decimal(10,2));
> trino: decimal(10,2)
[2.68]
SELECT CAST(2.675e0 AS decimal(38,17));
> trino: decimal(38,17)
[2.67500000000000000]
SELECT CAST(1e20 AS decimal(10,2));
> trino refuses
SELECT CAST(1e20 AS decimal(38,17));
> trino: decimal(38,17)
[100000000000000000000.00000000000000000]
SELECT CAST(REAL '0.1' AS decimal(10,2));
> trino: decimal(10,2)
[0.10]
SELECT CAST(REAL '0.1' AS decimal(38,17));
> trino: decimal(38,17)
[0.10000000000000000]

SELECT CAST(0.1 AS double);
> trino: double
[0.1]
SELECT CAST(0.1 AS real);
> trino: real
[0.1]
SELECT CAST(123456789012345.678 AS double);
> trino approximately: double
[123456789012345.69]
SELECT CAST(123456789012345.678 AS real);
> trino: real
[123456790000000]
SELECT CAST(0.12345678901234567890123456789 AS double);
> trino: double
[0.12345678901234568]
SELECT CAST(0.12345678901234567890123456789 AS real);
> trino: real
[0.12345679]
SELECT CAST(9007199254740993 AS double);
> trino: double
[9.007199254740992e+15]
SELECT CAST(9007199254740993 AS real);
> trino: real
[9.007199e+15]

SELECT CAST(ARRAY[1.5, NULL] AS array(integer));
> trino: array(integer)
[[2,null]]
SELECT CAST(ARRAY['x'] AS array(integer));
> trino refuses
SELECT CAST(ROW(1, 'a') AS row(x double, y varchar));
> trino: row(x double, y varchar)
[{"x":1,"y":"a"}]
SELECT CAST(MAP(ARRAY[1.1, 1.2], ARRAY[1, 2]) AS map(integer, integer));
> trino refuses
SELECT CAST(DATE '2020-01-01' AS integer);
> trino refuses
SELECT CAST(1 AS date);
> trino refuses
SELECT CAST('ab' AS varbinary);
> trino: varbinary
["6162"]
SELECT CAST(X'61' AS varchar);
> trino refuses

SELECT TRY_CAST(ARRAY['1', 'x'] AS array(integer));
> trino: array(integer)
[null]

SELECT CAST('12151FD2-7586-11E9-8F9E-2A86E4085A59' AS uuid);
> trino: uuid
["12151fd2-7586-11e9-8f9e-2a86e4085a59"]
SELECT CAST('12151fd2' AS uuid);
> trino refuses
SELECT CAST(X'12151FD2758611E98F9E2A86E4085A59' AS uuid);
> trino: uuid
["12151fd2-7586-11e9-8f9e-2a86e4085a59"]

SELECT CAST(JSON '1' AS integer);
> trino: integer
[1]
SELECT CAST(JSON '1' AS double);
> trino: double
[1]
SELECT CAST(JSON '1' AS varchar);
> trino: varchar
["1"]
SELECT CAST(JSON '1' AS boolean);
> trino: boolean
[true]
SELECT CAST(JSON '1' AS decimal(5,2));
> trino: decimal(5,2)
[1.00]
SELECT CAST(JSON '1.5' AS integer);
> trino: integer
[2]
SELECT CAST(JSON '1.5' AS double);
> trino: double
[1.5]
SELECT CAST(JSON '1.5' AS varchar);
> trino: varchar
["1.5E0"]
SELECT CAST(JSON '1.5' AS boolean);
> trino: boolean
[true]
SELECT CAST(JSON '1.5' AS decimal(5,2));
> trino: decimal(5,2)
[1.50]
SELECT CAST(JSON '"2"' AS integer);
> trino: integer
[2]
SELECT CAST(JSON '"2"' AS double);
> trino: double
[2]
SELECT CAST(JSON '"2"' AS varchar);
> trino: varchar
["2"]
SELECT CAST(JSON '"2"' AS boolean);
> trino refuses
SELECT CAST(JSON '"2"' AS decimal(5,2));
> trino: decimal(5,2)
[2.00]
SELECT CAST(JSON 'true' AS integer);
> trino: integer
[1]
SELECT CAST(JSON 'true' AS double);
> trino: double
[1]
SELECT CAST(JSON 'true' AS varchar);
> trino: varchar
["true"]
SELECT CAST(JSON 'true' AS boolean);
> trino: boolean
[true]
SELECT CAST(JSON 'true' AS decimal(5,2));
> trino: decimal(5,2)
[1.00]
SELECT CAST(JSON 'null' AS integer);
> trino: integer
[null]
SELECT CAST(JSON 'null' AS double);
> trino: double
[null]
SELECT CAST(JSON 'null' AS varchar);
> trino: varchar
[null]
SELECT CAST(JSON 'null' AS boolean);
> trino: boolean
[null]
SELECT CAST(JSON 'null' AS decimal(5,2));
> trino: decimal(5,2)
[null]
SELECT CAST(JSON '[1]' AS integer);
> trino refuses
SELECT CAST(JSON '[1]' AS double);
> trino refuses
SELECT CAST(JSON '[1]' AS varchar);
> trino refuses
SELECT CAST(JSON '[1]' AS boolean);
> trino refuses
SELECT CAST(JSON '[1]' AS decimal(5,2));
> trino refuses
SELECT CAST(JSON '1e30' AS integer);
> trino refuses
SELECT CAST(JSON '1e30' AS double);
> trino: double
[1e+30]
SELECT CAST(JSON '1e30' AS varchar);
> trino: varchar
["1.0E30"]
SELECT CAST(JSON '1e30' AS boolean);
> trino: boolean
[true]
SELECT CAST(JSON '1e30' AS decimal(5,2));
> trino refuses

SELECT CAST(JSON '[1, null]' AS array(bigint));
> trino: array(bigint)
[[1,null]]
SELECT CAST(JSON '[1, null]' AS map(varchar, integer));
> trino refuses
SELECT CAST(JSON '[1, null]' AS row(a integer, b integer));
> trino: row(a integer, b integer)
[{"a":1,"b":null}]
SELECT CAST(JSON '[1, null]' AS array(json));
> trino: array(json)
[[1,null]]
SELECT CAST(JSON '{"a": 1, "B": "2"}' AS array(bigint));
> trino refuses
SELECT CAST(JSON '{"a": 1, "B": "2"}' AS map(varchar, integer));
> trino: map(varchar, integer)
[{"a":1,"B":2}]
SELECT CAST(JSON '{"a": 1, "B": "2"}' AS row(a integer, b integer));
> trino: row(a integer, b integer)
[{"a":1,"b":2}]
SELECT CAST(JSON '{"a": 1, "B": "2"}' AS array(json));
> trino refuses
SELECT CAST(JSON '{"a": 1}' AS array(bigint));
> trino refuses
SELECT CAST(JSON '{"a": 1}' AS map(varchar, integer));
> trino: map(varchar, integer)
[{"a":1}]
SELECT CAST(JSON '{"a": 1}' AS row(a integer, b integer));
> trino: row(a integer, b integer)
[{"a":1,"b":null}]
SELECT CAST(JSON '{"a": 1}' AS array(json));
> trino refuses
SELECT CAST(JSON '[]' AS array(bigint));
> trino: array(bigint)
[[]]
SELECT CAST(JSON '[]' AS map(varchar, integer));
> trino refuses
SELECT CAST(JSON '[]' AS row(a integer, b integer));
> trino refuses
SELECT CAST(JSON '[]' AS array(json));
> trino: array(json)
[[]]
SELECT CAST(JSON 'null' AS array(bigint));
> trino: array(bigint)
[null]
SELECT CAST(JSON 'null' AS map(varchar, integer));
> trino: map(varchar, integer)
[null]
SELECT CAST(JSON 'null' AS row(a integer, b integer));
> trino: row(a integer, b integer)
[null]
SELECT CAST(JSON 'null' AS array(json));
> trino: array(json)
[null]
SELECT CAST(JSON '3' AS array(bigint));
> trino refuses
SELECT CAST(JSON '3' AS map(varchar, integer));
> trino refuses
SELECT CAST(JSON '3' AS row(a integer, b integer));
> trino refuses
SELECT CAST(JSON '3' AS array(json));
> trino refuses

SELECT CAST('a"b' AS json);
> trino: json
["\"a\\\"b\""]
SELECT CAST(ARRAY['a', NULL] AS json);
> trino: json
["[\"a\",null]"]
SELECT CAST(MAP(ARRAY[10, 9], ARRAY[true, NULL]) AS json);
> trino: json
["{\"10\":true,\"9\":null}"]
SELECT CAST(ARRAY[DATE '2020-01-01'] AS json);
> trino: json
["[\"2020-01-01\"]"]
SELECT CAST(TIMESTAMP '2020-01-01 01:02:03.4' AS json);
> trino: json
["\"2020-01-01 01:02:03.4\""]
SELECT CAST(ARRAY[JSON '{"a":1}'] AS json);
> trino: json
["[{\"a\":1}]"]
