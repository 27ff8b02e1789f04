package avro

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/calendar"
)

// A clock undoes what Hive and Spark do to dates and timestamps, as the file's header tells it.
type clock struct {
	hybrid    bool           // written in Java's old calendar
	sparkZone *calendar.Zone // in which Spark rebased instants
	hiveZone  *time.Location // in which Hive turned wall clocks into instants
}

func clockOf(metadata map[string]string) (c clock, err error) {
	if name, ok := metadata["writer.time.zone"]; ok {
		if c.hiveZone, err = location(name); err != nil {
			return c, err
		}
		c.hybrid = metadata["writer.proleptic"] == "false"
		return c, nil
	}
	major, _, _ := strings.Cut(metadata["org.apache.spark.version"], ".")
	version, unknown := strconv.Atoi(major)
	if _, legacy := metadata["org.apache.spark.legacyDateTime"]; legacy || unknown == nil && version < 3 {
		zone := time.UTC
		if name, ok := metadata["org.apache.spark.timeZone"]; ok {
			if zone, err = location(name); err != nil {
				return c, err
			}
		}
		c.hybrid, c.sparkZone = true, new(calendar.NewZone(zone))
	}
	return c, nil
}

func location(name string) (*time.Location, error) {
	zone, err := page.ParseZone(calendar.ZoneName(name))
	if err != nil {
		return nil, errs.Unsupportedf("the writer's time zone %q", name)
	}
	return zone.Location(), nil
}

func (c *clock) date(days int64) int64 {
	if c.hybrid {
		return calendar.Days(days)
	}
	return days
}

// stamp converts a count of units, each of the given nanoseconds, and reports whether it fits.
func (c *clock) stamp(count, unit int64) (page.Stamp, bool) {
	stamp := page.StampFromNanos(count)
	if micros := unit / 1000; micros > 0 {
		if count > math.MaxInt64/micros || count < math.MinInt64/micros {
			return stamp, false
		}
		stamp = page.Stamp{Micros: count * micros}
	}
	switch {
	case c.sparkZone != nil:
		stamp.Micros = c.sparkZone.InstantMicros(stamp.Micros)
	case c.hiveZone != nil:
		if c.hybrid {
			stamp.Micros = calendar.WallMicros(stamp.Micros)
		}
		_, offset := time.UnixMicro(stamp.Micros).In(c.hiveZone).Zone()
		stamp.Micros += int64(offset) * 1e6
	}
	return stamp, true
}
