#!/usr/bin/env python3
"""Prints internal/cast/timelayout/zones.txt, from the Trino at $LAKESQL_TEST_TRINO."""
import collections
import zoneinfo

from record import Trino

refused = ("Etc/", "America/Coyhaique", "US/Pacific-New")
zones = " ".join(zone for zone in zoneinfo.available_timezones() if zone == "UTC" or "/" in zone and not zone.startswith(refused))
# In the last year in which a zone had two names, that of summer time went with the greater offset.
_, rows = Trino("UTC").run(f"""
    SELECT zone, max_by(names, ROW(differ, year)) FROM (
        SELECT zone, year(t) year, min_by(name, ahead) || '|' || max_by(name, ahead) names, min(name) <> max(name) differ
        FROM (SELECT zone, t, format_datetime(t, 'z|zzzz') name, timezone_hour(t) * 60 + timezone_minute(t) ahead
            FROM (SELECT zone, try(from_unixtime(day * 86400, zone)) t
                FROM UNNEST(split('{zones}', ' ')) z (zone), UNNEST(sequence(15, 19300, 91)) d (day))
            WHERE t IS NOT NULL)
        GROUP BY 1, 2)
    GROUP BY 1 ORDER BY 1""")
lines = collections.defaultdict(list)
for zone, names in rows:
    lines[names].append(zone)
for names, members in sorted(lines.items()):
    print(f"{names}|{' '.join(members)}")
