package parquet

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/calendar"
)

const (
	sparkVersionKey = "org.apache.spark.version"
	sparkLegacyKey  = "org.apache.spark.legacyDateTime"
	sparkInt96Key   = "org.apache.spark.legacyINT96"
	sparkZoneKey    = "org.apache.spark.timeZone"
	hiveDatesKey    = "writer.date.proleptic"
)

// calendars says which of a file's values count days in the hybrid Julian calendar.
type calendars struct {
	hybridDates, hybridInstants, hybridInt96 bool
	zone                                     calendar.Zone
	badZone                                  error // the zone is unknown, which matters only to old instants
}

// calendarsOf follows Spark, which left that calendar in 3.0, and for INT96 in 3.1, and since
// then marks the files that it is told to write the old way.
func calendarsOf(properties map[string]string) calendars {
	version, spark := properties[sparkVersionKey]
	_, legacy := properties[sparkLegacyKey]
	_, legacyInt96 := properties[sparkInt96Key]
	c := calendars{
		hybridInstants: legacy || spark && versionBefore(version, 3, 0),
		hybridInt96:    legacyInt96 || spark && versionBefore(version, 3, 1),
	}
	c.hybridDates = c.hybridInstants || properties[hiveDatesKey] == "false"
	if c.hybridInstants || c.hybridInt96 {
		zone, err := page.ParseZone(calendar.ZoneName(cmp.Or(properties[sparkZoneKey], "UTC")))
		if c.zone = calendar.NewZone(zone.Location()); err != nil {
			c.badZone = errs.Unsupportedf("a timestamp before 1900 in Spark's time zone %q", properties[sparkZoneKey])
		}
	}
	return c
}

// isOld reports whether rebasing may change an instant, in any zone.
func isOld(s page.Stamp) bool {
	return s.Micros < (calendar.FirstZoneRuleSecond+page.SecondsPerDay)*1e6
}

// versionBefore compares a version such as 2.4.8-amzn-1 with major.minor.
func versionBefore(version string, major, minor int) bool {
	parts := strings.SplitN(version+"..", ".", 3)
	first, err := strconv.Atoi(parts[0])
	second, _ := strconv.Atoi(parts[1])
	return err == nil && (first < major || first == major && second < minor)
}
