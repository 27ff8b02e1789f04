-- Dates and times

SELECT INTERVAL '3' YEAR;
> trino: interval year to month
["3-0"]
SELECT INTERVAL '14' MONTH;
> trino: interval year to month
["1-2"]
SELECT INTERVAL -'1-2' YEAR TO MONTH;
> trino: interval year to month
["-1-2"]
SELECT INTERVAL '-3' DAY;
> trino: interval day to second
["-3 00:00:00.000"]
SELECT INTERVAL '25' HOUR;
> trino: interval day to second
["1 01:00:00.000"]
SELECT INTERVAL '1.5' SECOND;
> trino: interval day to second
["0 00:00:01.500"]
SELECT INTERVAL '1 2:3:4.567' DAY TO SECOND;
> trino: interval day to second
["1 02:03:04.567"]
SELECT INTERVAL '1 2' DAY TO HOUR;
> trino: interval day to second
["1 02:00:00.000"]
SELECT INTERVAL '2:03' HOUR TO MINUTE;
> trino: interval day to second
["0 02:03:00.000"]
SELECT INTERVAL '3:04' MINUTE TO SECOND;
> trino: interval day to second
["0 00:03:04.000"]
SELECT INTERVAL 'x' DAY;
> trino refuses
SELECT INTERVAL '1.5' DAY;
> trino refuses

SELECT DATE '2020-01-31' + INTERVAL '1' DAY;
> trino: date
["2020-02-01"]
SELECT DATE '2020-01-31' + INTERVAL '90' MINUTE;
> trino refuses
SELECT DATE '2020-01-31' + INTERVAL '1' MONTH;
> trino: date
["2020-02-29"]
SELECT DATE '2020-01-31' + INTERVAL '1' YEAR;
> trino: date
["2021-01-31"]
SELECT DATE '2020-01-31' - INTERVAL '1' DAY;
> trino: date
["2020-01-30"]
SELECT DATE '2020-01-31' - INTERVAL '90' MINUTE;
> trino refuses
SELECT DATE '2020-01-31' - INTERVAL '1' MONTH;
> trino: date
["2019-12-31"]
SELECT DATE '2020-01-31' - INTERVAL '1' YEAR;
> trino: date
["2019-01-31"]
SELECT TIMESTAMP '2020-03-31 23:00:00' + INTERVAL '1' DAY;
> trino: timestamp(3)
["2020-04-01 23:00:00"]
SELECT TIMESTAMP '2020-03-31 23:00:00' + INTERVAL '90' MINUTE;
> trino: timestamp(3)
["2020-04-01 00:30:00"]
SELECT TIMESTAMP '2020-03-31 23:00:00' + INTERVAL '1' MONTH;
> trino: timestamp(0)
["2020-04-30 23:00:00"]
SELECT TIMESTAMP '2020-03-31 23:00:00' + INTERVAL '1' YEAR;
> trino: timestamp(0)
["2021-03-31 23:00:00"]
SELECT TIMESTAMP '2020-03-31 23:00:00' - INTERVAL '1' DAY;
> trino: timestamp(3)
["2020-03-30 23:00:00"]
SELECT TIMESTAMP '2020-03-31 23:00:00' - INTERVAL '90' MINUTE;
> trino: timestamp(3)
["2020-03-31 21:30:00"]
SELECT TIMESTAMP '2020-03-31 23:00:00' - INTERVAL '1' MONTH;
> trino: timestamp(0)
["2020-02-29 23:00:00"]
SELECT TIMESTAMP '2020-03-31 23:00:00' - INTERVAL '1' YEAR;
> trino: timestamp(0)
["2019-03-31 23:00:00"]
SELECT TIMESTAMP '2021-03-13 02:30:00.123456 America/New_York' + INTERVAL '1' DAY;
> trino: timestamp(6) with time zone
["2021-03-14 03:30:00.123456 America/New_York"]
SELECT TIMESTAMP '2021-03-13 02:30:00.123456 America/New_York' + INTERVAL '90' MINUTE;
> trino: timestamp(6) with time zone
["2021-03-13 04:00:00.123456 America/New_York"]
SELECT TIMESTAMP '2021-03-13 02:30:00.123456 America/New_York' + INTERVAL '1' MONTH;
> trino: timestamp(6) with time zone
["2021-04-13 02:30:00.123456 America/New_York"]
SELECT TIMESTAMP '2021-03-13 02:30:00.123456 America/New_York' + INTERVAL '1' YEAR;
> trino: timestamp(6) with time zone
["2022-03-13 03:30:00.123456 America/New_York"]
SELECT TIMESTAMP '2021-03-13 02:30:00.123456 America/New_York' - INTERVAL '1' DAY;
> trino: timestamp(6) with time zone
["2021-03-12 02:30:00.123456 America/New_York"]
SELECT TIMESTAMP '2021-03-13 02:30:00.123456 America/New_York' - INTERVAL '90' MINUTE;
> trino: timestamp(6) with time zone
["2021-03-13 01:00:00.123456 America/New_York"]
SELECT TIMESTAMP '2021-03-13 02:30:00.123456 America/New_York' - INTERVAL '1' MONTH;
> trino: timestamp(6) with time zone
["2021-02-13 02:30:00.123456 America/New_York"]
SELECT TIMESTAMP '2021-03-13 02:30:00.123456 America/New_York' - INTERVAL '1' YEAR;
> trino: timestamp(6) with time zone
["2020-03-13 02:30:00.123456 America/New_York"]

SELECT TIME '23:00:00' + INTERVAL '25' HOUR;
> trino: time(3)
["00:00:00.000"]
SELECT INTERVAL '1' DAY + DATE '2020-01-01';
> trino: date
["2020-01-02"]
SELECT TIME '01:00:00' - TIME '02:00:00.5';
> trino: interval day to second
["-0 01:00:00.500"]
SELECT DATE '2020-03-01' - DATE '2019-03-01';
> trino: interval day to second
["366 00:00:00.000"]
SELECT TIMESTAMP '2020-01-01 00:00:00.0016' - DATE '2020-01-01';
> trino: interval day to second
["0 00:00:00.002"]
SELECT TIMESTAMP '2020-01-01 00:00:00 +01:00' - TIMESTAMP '2020-01-01 00:00:00.0016';
> trino: interval day to second
["-0 01:00:00.002"]

SELECT INTERVAL '1' DAY * 3;
> trino: interval day to second
["3 00:00:00.000"]
SELECT INTERVAL '1' DAY * 0.55;
> trino: interval day to second
["0 13:12:00.000"]
SELECT INTERVAL '1' DAY / 7;
> trino: interval day to second
["0 03:25:42.857"]
SELECT INTERVAL '1' DAY / 0;
> trino refuses
SELECT INTERVAL '1' YEAR * 3;
> trino: interval year to month
["3-0"]
SELECT INTERVAL '1' YEAR * 0.55;
> trino: interval year to month
["0-6"]
SELECT INTERVAL '1' YEAR / 7;
> trino: interval year to month
["0-1"]
SELECT INTERVAL '1' YEAR / 0;
> trino refuses

SELECT -INTERVAL '1' DAY + INTERVAL '1' SECOND;
> trino: interval day to second
["-0 23:59:59.000"]
SELECT 2 * INTERVAL '1' MONTH;
> trino: interval year to month
["0-2"]
SELECT INTERVAL '1' DAY > INTERVAL '23' HOUR;
> trino: boolean
[true]
SELECT INTERVAL '1' DAY + INTERVAL '1' MONTH;
> trino refuses

SELECT date_trunc('millisecond', DATE '2020-05-31');
> trino refuses
SELECT date_trunc('millisecond', TIMESTAMP '1969-08-31 13:14:15.678912');
> trino: timestamp(6)
["1969-08-31 13:14:15.678"]
SELECT date_trunc('millisecond', TIMESTAMP '2021-11-07 01:45:00 America/New_York');
> trino: timestamp(0) with time zone
["2021-11-07 01:45:00 America/New_York"]
SELECT date_trunc('millisecond', TIMESTAMP '2020-02-29 00:10:00 +05:45');
> trino: timestamp(0) with time zone
["2020-02-29 00:10:00 +05:45"]
SELECT date_trunc('millisecond', TIME '00:14:15.6789');
> trino: time(4)
["00:14:15.6780"]
SELECT date_trunc('hour', DATE '2020-05-31');
> trino refuses
SELECT date_trunc('hour', TIMESTAMP '1969-08-31 13:14:15.678912');
> trino: timestamp(6)
["1969-08-31 13:00:00"]
SELECT date_trunc('hour', TIMESTAMP '2021-11-07 01:45:00 America/New_York');
> trino: timestamp(0) with time zone
["2021-11-07 01:00:00 America/New_York"]
SELECT date_trunc('hour', TIMESTAMP '2020-02-29 00:10:00 +05:45');
> trino: timestamp(0) with time zone
["2020-02-29 00:00:00 +05:45"]
SELECT date_trunc('hour', TIME '00:14:15.6789');
> trino: time(4)
["00:00:00.0000"]
SELECT date_trunc('DAY', DATE '2020-05-31');
> trino: date
["2020-05-31"]
SELECT date_trunc('DAY', TIMESTAMP '1969-08-31 13:14:15.678912');
> trino: timestamp(6)
["1969-08-31 00:00:00"]
SELECT date_trunc('DAY', TIMESTAMP '2021-11-07 01:45:00 America/New_York');
> trino: timestamp(0) with time zone
["2021-11-07 00:00:00 America/New_York"]
SELECT date_trunc('DAY', TIMESTAMP '2020-02-29 00:10:00 +05:45');
> trino: timestamp(0) with time zone
["2020-02-29 00:00:00 +05:45"]
SELECT date_trunc('DAY', TIME '00:14:15.6789');
> trino refuses
SELECT date_trunc('week', DATE '2020-05-31');
> trino: date
["2020-05-25"]
SELECT date_trunc('week', TIMESTAMP '1969-08-31 13:14:15.678912');
> trino: timestamp(6)
["1969-08-25 00:00:00"]
SELECT date_trunc('week', TIMESTAMP '2021-11-07 01:45:00 America/New_York');
> trino: timestamp(0) with time zone
["2021-11-01 00:00:00 America/New_York"]
SELECT date_trunc('week', TIMESTAMP '2020-02-29 00:10:00 +05:45');
> trino: timestamp(0) with time zone
["2020-02-24 00:00:00 +05:45"]
SELECT date_trunc('week', TIME '00:14:15.6789');
> trino refuses
SELECT date_trunc('quarter', DATE '2020-05-31');
> trino: date
["2020-04-01"]
SELECT date_trunc('quarter', TIMESTAMP '1969-08-31 13:14:15.678912');
> trino: timestamp(6)
["1969-07-01 00:00:00"]
SELECT date_trunc('quarter', TIMESTAMP '2021-11-07 01:45:00 America/New_York');
> trino: timestamp(0) with time zone
["2021-10-01 00:00:00 America/New_York"]
SELECT date_trunc('quarter', TIMESTAMP '2020-02-29 00:10:00 +05:45');
> trino: timestamp(0) with time zone
["2020-01-01 00:00:00 +05:45"]
SELECT date_trunc('quarter', TIME '00:14:15.6789');
> trino refuses
SELECT date_trunc('year', DATE '2020-05-31');
> trino: date
["2020-01-01"]
SELECT date_trunc('year', TIMESTAMP '1969-08-31 13:14:15.678912');
> trino: timestamp(6)
["1969-01-01 00:00:00"]
SELECT date_trunc('year', TIMESTAMP '2021-11-07 01:45:00 America/New_York');
> trino: timestamp(0) with time zone
["2021-01-01 00:00:00 America/New_York"]
SELECT date_trunc('year', TIMESTAMP '2020-02-29 00:10:00 +05:45');
> trino: timestamp(0) with time zone
["2020-01-01 00:00:00 +05:45"]
SELECT date_trunc('year', TIME '00:14:15.6789');
> trino refuses
SELECT date_add('minute', -90, DATE '2020-05-31');
> trino refuses
SELECT date_add('minute', -90, TIMESTAMP '1969-08-31 13:14:15.678912');
> trino: timestamp(6)
["1969-08-31 11:44:15.678912"]
SELECT date_add('minute', -90, TIMESTAMP '2021-11-07 01:45:00 America/New_York');
> trino: timestamp(0) with time zone
["2021-11-07 00:15:00 America/New_York"]
SELECT date_add('minute', -90, TIMESTAMP '2020-02-29 00:10:00 +05:45');
> trino: timestamp(0) with time zone
["2020-02-28 22:40:00 +05:45"]
SELECT date_add('minute', -90, TIME '00:14:15.6789');
> trino: time(4)
["22:44:15.6789"]
SELECT date_add('week', 1, DATE '2020-05-31');
> trino: date
["2020-06-07"]
SELECT date_add('week', 1, TIMESTAMP '1969-08-31 13:14:15.678912');
> trino: timestamp(6)
["1969-09-07 13:14:15.678912"]
SELECT date_add('week', 1, TIMESTAMP '2021-11-07 01:45:00 America/New_York');
> trino: timestamp(0) with time zone
["2021-11-14 01:45:00 America/New_York"]
SELECT date_add('week', 1, TIMESTAMP '2020-02-29 00:10:00 +05:45');
> trino: timestamp(0) with time zone
["2020-03-07 00:10:00 +05:45"]
SELECT date_add('week', 1, TIME '00:14:15.6789');
> trino refuses
SELECT date_add('month', -3, DATE '2020-05-31');
> trino: date
["2020-02-29"]
SELECT date_add('month', -3, TIMESTAMP '1969-08-31 13:14:15.678912');
> trino: timestamp(6)
["1969-05-31 13:14:15.678912"]
SELECT date_add('month', -3, TIMESTAMP '2021-11-07 01:45:00 America/New_York');
> trino: timestamp(0) with time zone
["2021-08-07 01:45:00 America/New_York"]
SELECT date_add('month', -3, TIMESTAMP '2020-02-29 00:10:00 +05:45');
> trino: timestamp(0) with time zone
["2019-11-29 00:10:00 +05:45"]
SELECT date_add('month', -3, TIME '00:14:15.6789');
> trino refuses
SELECT date_add('year', 1, DATE '2020-05-31');
> trino: date
["2021-05-31"]
SELECT date_add('year', 1, TIMESTAMP '1969-08-31 13:14:15.678912');
> trino: timestamp(6)
["1970-08-31 13:14:15.678912"]
SELECT date_add('year', 1, TIMESTAMP '2021-11-07 01:45:00 America/New_York');
> trino: timestamp(0) with time zone
["2022-11-07 01:45:00 America/New_York"]
SELECT date_add('year', 1, TIMESTAMP '2020-02-29 00:10:00 +05:45');
> trino: timestamp(0) with time zone
["2021-02-28 00:10:00 +05:45"]
SELECT date_add('year', 1, TIME '00:14:15.6789');
> trino refuses

SELECT date_diff('millisecond', DATE '2020-01-31', DATE '2021-02-28');
> trino refuses
SELECT date_diff('millisecond', DATE '2021-02-28', DATE '2020-02-29');
> trino refuses
SELECT date_diff('millisecond', TIMESTAMP '2020-01-31 12:00:00.0006', TIMESTAMP '2020-04-30 12:00:00.0002');
> trino: bigint
[7776000000]
SELECT date_diff('millisecond', TIMESTAMP '2021-03-13 12:00:00 America/New_York', TIMESTAMP '2021-03-14 16:00:00 UTC');
> trino: bigint
[82800000]
SELECT date_diff('millisecond', TIME '03:00:00', TIME '01:30:00');
> trino: bigint
[-5400000]
SELECT date_diff('millisecond', DATE '2020-01-01', TIMESTAMP '2019-12-24 01:00:00');
> trino: bigint
[-687600000]
SELECT date_diff('hour', DATE '2020-01-31', DATE '2021-02-28');
> trino refuses
SELECT date_diff('hour', DATE '2021-02-28', DATE '2020-02-29');
> trino refuses
SELECT date_diff('hour', TIMESTAMP '2020-01-31 12:00:00.0006', TIMESTAMP '2020-04-30 12:00:00.0002');
> trino: bigint
[2160]
SELECT date_diff('hour', TIMESTAMP '2021-03-13 12:00:00 America/New_York', TIMESTAMP '2021-03-14 16:00:00 UTC');
> trino: bigint
[23]
SELECT date_diff('hour', TIME '03:00:00', TIME '01:30:00');
> trino: bigint
[-1]
SELECT date_diff('hour', DATE '2020-01-01', TIMESTAMP '2019-12-24 01:00:00');
> trino: bigint
[-191]
SELECT date_diff('day', DATE '2020-01-31', DATE '2021-02-28');
> trino: bigint
[394]
SELECT date_diff('day', DATE '2021-02-28', DATE '2020-02-29');
> trino: bigint
[-365]
SELECT date_diff('day', TIMESTAMP '2020-01-31 12:00:00.0006', TIMESTAMP '2020-04-30 12:00:00.0002');
> trino: bigint
[90]
SELECT date_diff('day', TIMESTAMP '2021-03-13 12:00:00 America/New_York', TIMESTAMP '2021-03-14 16:00:00 UTC');
> trino: bigint
[1]
SELECT date_diff('day', TIME '03:00:00', TIME '01:30:00');
> trino refuses
SELECT date_diff('day', DATE '2020-01-01', TIMESTAMP '2019-12-24 01:00:00');
> trino: bigint
[-7]
SELECT date_diff('week', DATE '2020-01-31', DATE '2021-02-28');
> trino: bigint
[56]
SELECT date_diff('week', DATE '2021-02-28', DATE '2020-02-29');
> trino: bigint
[-52]
SELECT date_diff('week', TIMESTAMP '2020-01-31 12:00:00.0006', TIMESTAMP '2020-04-30 12:00:00.0002');
> trino: bigint
[12]
SELECT date_diff('week', TIMESTAMP '2021-03-13 12:00:00 America/New_York', TIMESTAMP '2021-03-14 16:00:00 UTC');
> trino: bigint
[0]
SELECT date_diff('week', TIME '03:00:00', TIME '01:30:00');
> trino refuses
SELECT date_diff('week', DATE '2020-01-01', TIMESTAMP '2019-12-24 01:00:00');
> trino: bigint
[-1]
SELECT date_diff('month', DATE '2020-01-31', DATE '2021-02-28');
> trino: bigint
[13]
SELECT date_diff('month', DATE '2021-02-28', DATE '2020-02-29');
> trino: bigint
[-12]
SELECT date_diff('month', TIMESTAMP '2020-01-31 12:00:00.0006', TIMESTAMP '2020-04-30 12:00:00.0002');
> trino: bigint
[3]
SELECT date_diff('month', TIMESTAMP '2021-03-13 12:00:00 America/New_York', TIMESTAMP '2021-03-14 16:00:00 UTC');
> trino: bigint
[0]
SELECT date_diff('month', TIME '03:00:00', TIME '01:30:00');
> trino refuses
SELECT date_diff('month', DATE '2020-01-01', TIMESTAMP '2019-12-24 01:00:00');
> trino: bigint
[0]
SELECT date_diff('quarter', DATE '2020-01-31', DATE '2021-02-28');
> trino: bigint
[4]
SELECT date_diff('quarter', DATE '2021-02-28', DATE '2020-02-29');
> trino: bigint
[-4]
SELECT date_diff('quarter', TIMESTAMP '2020-01-31 12:00:00.0006', TIMESTAMP '2020-04-30 12:00:00.0002');
> trino: bigint
[1]
SELECT date_diff('quarter', TIMESTAMP '2021-03-13 12:00:00 America/New_York', TIMESTAMP '2021-03-14 16:00:00 UTC');
> trino: bigint
[0]
SELECT date_diff('quarter', TIME '03:00:00', TIME '01:30:00');
> trino refuses
SELECT date_diff('quarter', DATE '2020-01-01', TIMESTAMP '2019-12-24 01:00:00');
> trino: bigint
[0]
SELECT date_diff('year', DATE '2020-01-31', DATE '2021-02-28');
> trino: bigint
[1]
SELECT date_diff('year', DATE '2021-02-28', DATE '2020-02-29');
> trino: bigint
[-1]
SELECT date_diff('year', TIMESTAMP '2020-01-31 12:00:00.0006', TIMESTAMP '2020-04-30 12:00:00.0002');
> trino: bigint
[0]
SELECT date_diff('year', TIMESTAMP '2021-03-13 12:00:00 America/New_York', TIMESTAMP '2021-03-14 16:00:00 UTC');
> trino: bigint
[0]
SELECT date_diff('year', TIME '03:00:00', TIME '01:30:00');
> trino refuses
SELECT date_diff('year', DATE '2020-01-01', TIMESTAMP '2019-12-24 01:00:00');
> trino: bigint
[0]

SELECT year(DATE '2021-01-03');
> trino: bigint
[2021]
SELECT year(TIMESTAMP '1968-12-30 23:58:59.9996');
> trino: bigint
[1968]
SELECT year(TIMESTAMP '2020-02-29 23:10:00.5 -03:30');
> trino: bigint
[2020]
SELECT quarter(DATE '2021-01-03');
> trino: bigint
[1]
SELECT quarter(TIMESTAMP '1968-12-30 23:58:59.9996');
> trino: bigint
[4]
SELECT quarter(TIMESTAMP '2020-02-29 23:10:00.5 -03:30');
> trino: bigint
[1]
SELECT month(DATE '2021-01-03');
> trino: bigint
[1]
SELECT month(TIMESTAMP '1968-12-30 23:58:59.9996');
> trino: bigint
[12]
SELECT month(TIMESTAMP '2020-02-29 23:10:00.5 -03:30');
> trino: bigint
[2]
SELECT day(DATE '2021-01-03');
> trino: bigint
[3]
SELECT day(TIMESTAMP '1968-12-30 23:58:59.9996');
> trino: bigint
[30]
SELECT day(TIMESTAMP '2020-02-29 23:10:00.5 -03:30');
> trino: bigint
[29]
SELECT doy(DATE '2021-01-03');
> trino: bigint
[3]
SELECT doy(TIMESTAMP '1968-12-30 23:58:59.9996');
> trino: bigint
[365]
SELECT doy(TIMESTAMP '2020-02-29 23:10:00.5 -03:30');
> trino: bigint
[60]
SELECT dow(DATE '2021-01-03');
> trino: bigint
[7]
SELECT dow(TIMESTAMP '1968-12-30 23:58:59.9996');
> trino: bigint
[1]
SELECT dow(TIMESTAMP '2020-02-29 23:10:00.5 -03:30');
> trino: bigint
[6]
SELECT week(DATE '2021-01-03');
> trino: bigint
[53]
SELECT week(TIMESTAMP '1968-12-30 23:58:59.9996');
> trino: bigint
[1]
SELECT week(TIMESTAMP '2020-02-29 23:10:00.5 -03:30');
> trino: bigint
[9]
SELECT yow(DATE '2021-01-03');
> trino: bigint
[2020]
SELECT yow(TIMESTAMP '1968-12-30 23:58:59.9996');
> trino: bigint
[1969]
SELECT yow(TIMESTAMP '2020-02-29 23:10:00.5 -03:30');
> trino: bigint
[2020]
SELECT hour(DATE '2021-01-03');
> trino: bigint
[0]
SELECT hour(TIMESTAMP '1968-12-30 23:58:59.9996');
> trino: bigint
[23]
SELECT hour(TIMESTAMP '2020-02-29 23:10:00.5 -03:30');
> trino: bigint
[23]
SELECT minute(DATE '2021-01-03');
> trino: bigint
[0]
SELECT minute(TIMESTAMP '1968-12-30 23:58:59.9996');
> trino: bigint
[58]
SELECT minute(TIMESTAMP '2020-02-29 23:10:00.5 -03:30');
> trino: bigint
[10]
SELECT second(DATE '2021-01-03');
> trino: bigint
[0]
SELECT second(TIMESTAMP '1968-12-30 23:58:59.9996');
> trino: bigint
[59]
SELECT second(TIMESTAMP '2020-02-29 23:10:00.5 -03:30');
> trino: bigint
[0]
SELECT millisecond(DATE '2021-01-03');
> trino: bigint
[0]
SELECT millisecond(TIMESTAMP '1968-12-30 23:58:59.9996');
> trino: bigint
[999]
SELECT millisecond(TIMESTAMP '2020-02-29 23:10:00.5 -03:30');
> trino: bigint
[500]
SELECT last_day_of_month(DATE '2021-01-03');
> trino: date
["2021-01-31"]
SELECT last_day_of_month(TIMESTAMP '1968-12-30 23:58:59.9996');
> trino: date
["1968-12-31"]
SELECT last_day_of_month(TIMESTAMP '2020-02-29 23:10:00.5 -03:30');
> trino: date
["2020-02-29"]
SELECT to_iso8601(DATE '2021-01-03');
> trino: varchar
["2021-01-03"]
SELECT to_iso8601(TIMESTAMP '1968-12-30 23:58:59.9996');
> trino: varchar
["1968-12-30T23:58:59.9996"]
SELECT to_iso8601(TIMESTAMP '2020-02-29 23:10:00.5 -03:30');
> trino: varchar
["2020-02-29T23:10:00.5-03:30"]
SELECT to_unixtime(DATE '2021-01-03');
> trino: double
[1609632000]
SELECT to_unixtime(TIMESTAMP '1968-12-30 23:58:59.9996');
> trino: double
[-31622460.0004]
SELECT to_unixtime(TIMESTAMP '2020-02-29 23:10:00.5 -03:30');
> trino: double
[1583030400.5]
SELECT date(DATE '2021-01-03');
> trino: date
["2021-01-03"]
SELECT date(TIMESTAMP '1968-12-30 23:58:59.9996');
> trino: date
["1968-12-30"]
SELECT date(TIMESTAMP '2020-02-29 23:10:00.5 -03:30');
> trino: date
["2020-02-29"]

SELECT timezone_hour(TIMESTAMP '2020-07-01 00:00:00 -03:30');
> trino: bigint
[-3]
SELECT timezone_hour(TIMESTAMP '2020-07-01 00:00:00 Europe/Berlin');
> trino: bigint
[2]
SELECT timezone_minute(TIMESTAMP '2020-07-01 00:00:00 -03:30');
> trino: bigint
[-30]
SELECT timezone_minute(TIMESTAMP '2020-07-01 00:00:00 Europe/Berlin');
> trino: bigint
[0]

SELECT day(INTERVAL -'1 2:3:4.567' DAY TO SECOND);
> trino: bigint
[-1]
SELECT hour(INTERVAL -'1 2:3:4.567' DAY TO SECOND);
> trino: bigint
[-2]
SELECT minute(INTERVAL -'1 2:3:4.567' DAY TO SECOND);
> trino: bigint
[-3]
SELECT second(INTERVAL -'1 2:3:4.567' DAY TO SECOND);
> trino: bigint
[-4]
SELECT millisecond(INTERVAL -'1 2:3:4.567' DAY TO SECOND);
> trino: bigint
[-567]
SELECT to_milliseconds(INTERVAL -'1 2:3:4.567' DAY TO SECOND);
> trino: bigint
[-93784567]

SELECT year(INTERVAL '26' MONTH);
> trino: bigint
[2]
SELECT month(INTERVAL '26' MONTH);
> trino: bigint
[2]

SELECT extract(YEAR FROM TIMESTAMP '2021-01-03 04:05:06 +02:00');
> trino: bigint
[2021]
SELECT extract(DAY_OF_WEEK FROM TIMESTAMP '2021-01-03 04:05:06 +02:00');
> trino: bigint
[7]
SELECT extract(WEEK FROM TIMESTAMP '2021-01-03 04:05:06 +02:00');
> trino: bigint
[53]
SELECT extract(MINUTE FROM TIMESTAMP '2021-01-03 04:05:06 +02:00');
> trino: bigint
[5]
SELECT extract(YEAR_OF_WEEK FROM TIMESTAMP '2021-01-03 04:05:06 +02:00');
> trino: bigint
[2020]
SELECT extract(TIMEZONE_HOUR FROM TIMESTAMP '2021-01-03 04:05:06 +02:00');
> trino: bigint
[2]

SELECT TIMESTAMP '2020-07-01 12:00:00' AT TIME ZONE 'America/New_York';
> trino: timestamp(0) with time zone
["2020-07-01 08:00:00 America/New_York"]
SELECT TIMESTAMP '2020-07-01 12:00:00' AT TIME ZONE '-08:00';
> trino: timestamp(0) with time zone
["2020-07-01 04:00:00 -08:00"]
SELECT TIMESTAMP '2020-07-01 12:00:00' AT TIME ZONE INTERVAL '90' MINUTE;
> trino: timestamp(0) with time zone
["2020-07-01 13:30:00 +01:30"]
SELECT TIMESTAMP '2020-07-01 12:00:00' AT TIME ZONE 'Nowhere';
> trino refuses
SELECT TIMESTAMP '2020-07-01 12:00:00 Asia/Tokyo' AT TIME ZONE 'America/New_York';
> trino: timestamp(0) with time zone
["2020-06-30 23:00:00 America/New_York"]
SELECT TIMESTAMP '2020-07-01 12:00:00 Asia/Tokyo' AT TIME ZONE '-08:00';
> trino: timestamp(0) with time zone
["2020-06-30 19:00:00 -08:00"]
SELECT TIMESTAMP '2020-07-01 12:00:00 Asia/Tokyo' AT TIME ZONE INTERVAL '90' MINUTE;
> trino: timestamp(0) with time zone
["2020-07-01 04:30:00 +01:30"]
SELECT TIMESTAMP '2020-07-01 12:00:00 Asia/Tokyo' AT TIME ZONE 'Nowhere';
> trino refuses

SELECT to_iso8601(with_timezone(TIMESTAMP '2021-03-14 02:30:00', 'America/New_York'));
> trino: varchar
["2021-03-14T03:30:00-04:00"]
SELECT to_iso8601(with_timezone(TIMESTAMP '2021-03-14 02:30:00', 'UTC'));
> trino: varchar
["2021-03-14T02:30:00Z"]
SELECT to_iso8601(with_timezone(TIMESTAMP '2021-11-07 01:30:00', 'America/New_York'));
> trino: varchar
["2021-11-07T01:30:00-04:00"]
SELECT to_iso8601(with_timezone(TIMESTAMP '2021-11-07 01:30:00', 'UTC'));
> trino: varchar
["2021-11-07T01:30:00Z"]

SELECT from_unixtime(-1.0005);
> trino: timestamp(3) with time zone
["1969-12-31 23:59:59 UTC"]
SELECT from_unixtime(1637228701.9996);
> trino: timestamp(3) with time zone
["2021-11-18 09:45:02 UTC"]
SELECT from_unixtime(0, 'Asia/Tokyo');
> trino: timestamp(3) with time zone
["1970-01-01 09:00:00 Asia/Tokyo"]
SELECT from_unixtime(0, 5, 30);
> trino: timestamp(3) with time zone
["1970-01-01 05:30:00 +05:30"]

SELECT from_unixtime_nanos(-1);
> trino: timestamp(9) with time zone
["1969-12-31 23:59:59.999999999 UTC"]
SELECT date('2020-01-02');
> trino: date
["2020-01-02"]
SELECT current_timezone();
> trino: varchar
["UTC"]
SELECT hour(TIME '01:02:03');
> trino: bigint
[1]

SELECT from_iso8601_timestamp('2020-01-02T03:04:05.6789+05:30');
> trino: timestamp(3) with time zone
["2020-01-02 03:04:05.678 +05:30"]
SELECT from_iso8601_timestamp('2020-01-02T03:04:05Z');
> trino: timestamp(3) with time zone
["2020-01-02 03:04:05 UTC"]
SELECT from_iso8601_timestamp('2020-01-02T03:04');
> trino: timestamp(3) with time zone
["2020-01-02 03:04:00 UTC"]
SELECT from_iso8601_timestamp('2020-01-02');
> trino: timestamp(3) with time zone
["2020-01-02 00:00:00 UTC"]
SELECT from_iso8601_timestamp('2020-01-02T03:04:05-0800');
> trino: timestamp(3) with time zone
["2020-01-02 03:04:05 -08:00"]
SELECT from_iso8601_timestamp('2020-W10-2');
> trino: timestamp(3) with time zone
["2020-03-03 00:00:00 UTC"]
SELECT from_iso8601_timestamp('2020-01-02 03:04:05');
> trino refuses
SELECT from_iso8601_timestamp('2020');
> trino: timestamp(3) with time zone
["2020-01-01 00:00:00 UTC"]

SELECT from_iso8601_date('2020-01-02');
> trino: date
["2020-01-02"]
SELECT from_iso8601_date('2020-W10');
> trino: date
["2020-03-02"]
SELECT from_iso8601_date('2020-123');
> trino: date
["2020-05-02"]
SELECT from_iso8601_date('2020-02');
> trino: date
["2020-02-01"]
SELECT from_iso8601_date('2020-02-30');
> trino refuses

SELECT from_iso8601_timestamp_nanos('2020-01-02T03:04:05.123456789Z');
> trino: timestamp(9) with time zone
["2020-01-02 03:04:05.123456789 UTC"]

SELECT date_format(TIMESTAMP '2021-01-03 00:05:06.789123', '%a %b %c %d %e %f');
> trino: varchar
["Sun Jan 1 03 3 789000"]
SELECT date_format(TIMESTAMP '2021-01-03 00:05:06.789123', '%H %h %I %i %j %k %l');
> trino: varchar
["00 12 12 05 003 0 12"]
SELECT date_format(TIMESTAMP '2021-01-03 00:05:06.789123', '%M %m %p %r %S %s %T');
> trino: varchar
["January 01 AM 12:05:06 AM 06 06 00:05:06"]
SELECT date_format(TIMESTAMP '2021-01-03 00:05:06.789123', '%v %W %x %Y %y %% %q');
> trino: varchar
["53 Sunday 2020 2021 21 % q"]
SELECT date_format(TIMESTAMP '2021-01-03 00:05:06.789123', '%D');
> trino refuses
SELECT date_format(TIMESTAMP '1999-12-27 15:00:00 Asia/Tokyo', '%a %b %c %d %e %f');
> trino: varchar
["Mon Dec 12 27 27 000000"]
SELECT date_format(TIMESTAMP '1999-12-27 15:00:00 Asia/Tokyo', '%H %h %I %i %j %k %l');
> trino: varchar
["15 03 03 00 361 15 3"]
SELECT date_format(TIMESTAMP '1999-12-27 15:00:00 Asia/Tokyo', '%M %m %p %r %S %s %T');
> trino: varchar
["December 12 PM 03:00:00 PM 00 00 15:00:00"]
SELECT date_format(TIMESTAMP '1999-12-27 15:00:00 Asia/Tokyo', '%v %W %x %Y %y %% %q');
> trino: varchar
["52 Monday 1999 1999 99 % q"]
SELECT date_format(TIMESTAMP '1999-12-27 15:00:00 Asia/Tokyo', '%D');
> trino refuses

SELECT date_format(DATE '2020-01-02', '%Y/%m/%d');
> trino: varchar
["2020/01/02"]

SELECT date_parse('2020-1-2 3:04:05', '%Y-%m-%d %H:%i:%s');
> trino: timestamp(3)
["2020-01-02 03:04:05"]
SELECT date_parse('20200102', '%Y%m%d');
> trino: timestamp(3)
["2020-01-02 00:00:00"]
SELECT date_parse('02/jan/69 12:30 am', '%d/%b/%y %h:%i %p');
> trino: timestamp(3)
["2069-01-02 00:30:00"]
SELECT date_parse('70 March 5 PM', '%y %M %l %p');
> trino: timestamp(3)
["1970-03-01 17:00:00"]
SELECT date_parse('05.123456', '%s.%f');
> trino: timestamp(3)
["1970-01-01 00:00:05.123"]
SELECT date_parse('05.1', '%s.%f');
> trino: timestamp(3)
["1970-01-01 00:00:05.1"]
SELECT date_parse('2020 366', '%Y %j');
> trino: timestamp(3)
["2020-12-31 00:00:00"]
SELECT date_parse('2020-02-30', '%Y-%m-%d');
> trino refuses
SELECT date_parse('2020-01-02 x', '%Y-%m-%d');
> trino refuses
SELECT date_parse('2020 53 Sunday', '%x %v %W');
> trino: timestamp(3)
["2021-01-03 00:00:00"]
SELECT date_parse('10:11:12', '%T');
> trino: timestamp(3)
["1970-01-01 10:11:12"]

SELECT format_datetime(TIMESTAMP '2021-01-03 00:05:06.789123', 'yyyy-MM-dd''T''HH:mm:ss.SSSZZ');
> error: zone
SELECT format_datetime(TIMESTAMP '2021-01-03 00:05:06.789123', 'yy M d h K k a S SSSSSS');
> trino: varchar
["21 1 3 12 0 24 AM 7 789000"]
SELECT format_datetime(TIMESTAMP '2021-01-03 00:05:06.789123', 'EEE EEEE MMM MMMM e D w xxxx G C');
> trino: varchar
["Sun Sunday Jan January 7 3 53 2020 AD 20"]
SELECT format_datetime(TIMESTAMP '2021-01-03 00:05:06.789123', 'Z ZZZ z');
> error: zone
SELECT format_datetime(TIMESTAMP '2021-01-03 00:05:06.789123', '''o''''clock'' ''''');
> trino: varchar
["o'clock '"]
SELECT format_datetime(TIMESTAMP '2021-01-03 00:05:06.789123', 'j');
> trino refuses
SELECT format_datetime(TIMESTAMP '1999-07-27 15:00:00 Europe/Berlin', 'yyyy-MM-dd''T''HH:mm:ss.SSSZZ');
> trino: varchar
["1999-07-27T15:00:00.000+02:00"]
SELECT format_datetime(TIMESTAMP '1999-07-27 15:00:00 Europe/Berlin', 'yy M d h K k a S SSSSSS');
> trino: varchar
["99 7 27 3 3 15 PM 0 000000"]
SELECT format_datetime(TIMESTAMP '1999-07-27 15:00:00 Europe/Berlin', 'EEE EEEE MMM MMMM e D w xxxx G C');
> trino: varchar
["Tue Tuesday Jul July 2 208 30 1999 AD 19"]
SELECT format_datetime(TIMESTAMP '1999-07-27 15:00:00 Europe/Berlin', 'Z ZZZ z');
> trino: varchar
["+0200 Europe/Berlin CEST"]
SELECT format_datetime(TIMESTAMP '1999-07-27 15:00:00 Europe/Berlin', '''o''''clock'' ''''');
> trino: varchar
["o'clock '"]
SELECT format_datetime(TIMESTAMP '1999-07-27 15:00:00 Europe/Berlin', 'j');
> trino refuses

SELECT parse_datetime('2020-01-02 03:04 -08:00', 'yyyy-MM-dd HH:mm ZZ');
> trino: timestamp(3) with time zone
["2020-01-02 03:04:00 -08:00"]
SELECT parse_datetime('2020-07-02 Asia/Tokyo', 'yyyy-MM-dd ZZZ');
> trino: timestamp(3) with time zone
["2020-07-02 00:00:00 Asia/Tokyo"]
SELECT parse_datetime('20200102030405678', 'yyyyMMddHHmmssSSS');
> trino: timestamp(3) with time zone
["2020-01-02 03:04:05.678 UTC"]
SELECT parse_datetime('Thu, 2 Jan 2020 UTC', 'EEE, d MMM yyyy z');
> trino: timestamp(3) with time zone
["2020-01-02 00:00:00 UTC"]
SELECT parse_datetime('2020-01-02T03:04:05Z', 'yyyy-MM-dd''T''HH:mm:ssZ');
> trino: timestamp(3) with time zone
["2020-01-02 03:04:05 UTC"]
SELECT parse_datetime('13', 'MM');
> trino refuses
SELECT parse_datetime('1/2/35', 'M/d/yy');
> trino: timestamp(3) with time zone
["2035-01-02 00:00:00 UTC"]

SELECT parse_duration('42.8ms');
> trino: interval day to second
["0 00:00:00.043"]
SELECT parse_duration('3.81 d');
> trino: interval day to second
["3 19:26:24.000"]
SELECT parse_duration('5m');
> trino: interval day to second
["0 00:05:00.000"]
SELECT parse_duration('1500us');
> trino: interval day to second
["0 00:00:00.002"]
SELECT parse_duration('5');
> trino refuses
SELECT parse_duration('1x');
> trino refuses

SELECT human_readable_seconds(0);
> trino: varchar
["0 seconds"]
SELECT human_readable_seconds(1);
> trino: varchar
["1 second"]
SELECT human_readable_seconds(3762);
> trino: varchar
["1 hour, 2 minutes, 42 seconds"]
SELECT human_readable_seconds(-56363463.5);
> trino: varchar
["93 weeks, 1 day, 8 hours, 31 minutes, 4 seconds"]
