package orc

import (
	"math"
	"time"

	"github.com/scritchley/orc/proto"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/calendar"
)

const (
	epochYear = 2015
	// farthestSecond leaves room in a Stamp for the epoch, a zone's offset and a change of calendar.
	farthestSecond = math.MaxInt64/1_000_000 - 1<<32
)

// nanoScales undoes the removal of trailing zeros, which the low three bits of a value count.
var nanoScales = [8]int64{1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// timestamps are seconds since 2015 began in the writer's zone, and nanoseconds.
type timestamps struct {
	*column
	seconds, nanos *intReader
	epoch          int64
	zone           *offsetCache // nil in UTC
}

func newTimestamps(c *column) *timestamps {
	v := &timestamps{column: c, seconds: c.ints(proto.Stream_DATA, true), nanos: c.ints(proto.Stream_SECONDARY, false)}
	location := time.UTC
	if c.kind == proto.Type_TIMESTAMP {
		location = c.stripe.location()
	}
	if location != time.UTC {
		v.zone = &offsetCache{location: location, java: c.stripe.file.writer.id == javaWriter}
	}
	v.epoch = time.Date(epochYear, time.January, 1, 0, 0, 0, 0, location).Unix()
	return v
}

func (v *timestamps) read(dst *page.Block, count int) {
	stamps, writer := dst.Stamps[:count], &v.stripe.file.writer
	seconds := v.stripe.readInts(v.seconds, count)
	v.check(seconds, -farthestSecond, farthestSecond)
	for i, second := range seconds {
		stamps[i].Micros = second + v.epoch
	}
	truncatedFrom := writer.truncatedFrom()
	for i, packed := range v.stripe.readInts(v.nanos, count) {
		// Arrow's writer gave some times before 1970 a negative fraction.
		second, nanos := stamps[i].Micros, packed>>3*nanoScales[packed&7]
		if nanos <= -1e9 || nanos >= 1e9 {
			v.nanos.in.fail(errs.Corruptf("a timestamp has %d nanoseconds", nanos))
			return
		}
		if second < 0 && nanos >= truncatedFrom {
			second--
		}
		if nanos < 0 {
			second, nanos = second-1, nanos+1e9
		}
		if v.zone != nil {
			second += v.zone.offsetAt(second)
		}
		micros := second*1e6 + nanos/1000
		if writer.hybridCalendar {
			micros = calendar.WallMicros(micros)
		}
		stamps[i] = page.Stamp{Micros: micros, Nanos: int16(nanos % 1000)}
	}
	spread(dst.Stamps, dst.Nulls, count)
}

func (v *timestamps) skip(count int64) {
	v.seconds.skip(count)
	v.nanos.skip(count)
}

// An offsetCache remembers a zone's offset for the span between two of its transitions.
type offsetCache struct {
	location         *time.Location
	java             bool
	from, to, offset int64
}

func (c *offsetCache) offsetAt(second int64) int64 {
	if second >= c.from && second < c.to {
		return c.offset
	}
	if c.java && second < calendar.FirstZoneRuleSecond {
		c.from, c.to, c.offset = math.MinInt64, calendar.FirstZoneRuleSecond, calendar.NewZone(c.location).StandardOffset()
		return c.offset
	}
	instant := time.Unix(second, 0).In(c.location)
	_, offset := instant.Zone()
	c.from, c.to, c.offset = math.MinInt64, math.MaxInt64, int64(offset)
	start, end := instant.ZoneBounds()
	if !start.IsZero() {
		c.from = start.Unix()
	}
	if !end.IsZero() {
		c.to = end.Unix()
	}
	if c.java {
		c.from = max(c.from, calendar.FirstZoneRuleSecond)
	}
	return c.offset
}
