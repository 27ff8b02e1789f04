package parquet

import (
	"strconv"
	"strings"
	"time"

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
		location := time.UTC
		if zone, err := page.ParseZone(properties[sparkZoneKey]); err == nil {
			location = zone.Location()
		}
		c.zone = calendar.NewZone(location)
	}
	return c
}

// versionBefore compares a version such as 2.4.8-amzn-1 with major.minor.
func versionBefore(version string, major, minor int) bool {
	parts := strings.SplitN(version+"..", ".", 3)
	first, err := strconv.Atoi(parts[0])
	second, _ := strconv.Atoi(parts[1])
	return err == nil && (first < major || first == major && second < minor)
}
