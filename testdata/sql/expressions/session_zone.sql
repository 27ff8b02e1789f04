-- Clocks in Berlin showed 02:30 twice on 2021-10-31, and never on 2021-03-28.
!options timezone=Europe/Berlin
SELECT to_iso8601(CAST(TIMESTAMP '2021-10-31 02:30:00' AS timestamp with time zone)), to_unixtime(TIMESTAMP '2021-10-31 02:30:00'), to_iso8601(CAST(TIMESTAMP '2021-03-28 02:30:00' AS timestamp with time zone));
> trino: varchar, double, varchar
["2021-10-31T02:30:00.000+01:00", 1635643800, "2021-03-28T03:30:00.000+02:00"]
SELECT to_iso8601(CAST('2021-10-31 02:30:00' AS timestamp with time zone)), to_iso8601(from_iso8601_timestamp('2021-10-31T02:30')), to_iso8601(parse_datetime('2021-10-31 02:30', 'yyyy-MM-dd HH:mm'));
> trino: varchar, varchar, varchar
["2021-10-31T02:30:00.000+02:00", "2021-10-31T02:30:00.000+02:00", "2021-10-31T02:30:00.000+02:00"]
SELECT t, t < TIMESTAMP '2021-10-31 01:00:00 UTC' FROM (VALUES TIMESTAMP '2021-10-31 01:30:00', TIMESTAMP '2021-10-31 02:30:00') v (t);
> trino: timestamp(0), boolean
["2021-10-31 01:30:00", true]
["2021-10-31 02:30:00", false]
