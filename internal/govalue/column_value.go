package govalue

import (
	"database/sql/driver"
	"time"
	"unsafe"
)

// Value returns a row of the loaded block. Nothing changes the value afterwards.
func (c *Column) Value(row int) driver.Value {
	i, null := c.locate(row)
	if null {
		return nil
	}
	switch c.class {
	case asInt:
		return box(intSample, &c.ints[i], c.lifetime)
	case asFloat:
		return box(floatSample, &c.floats[i], c.lifetime)
	case asTime:
		return box(timeSample, &c.times[i], c.lifetime)
	case asText:
		return box(textSample, &c.texts[i], c.lifetime)
	case asBool:
		return c.bools[i]
	}
	return []byte(c.texts[i])
}

var (
	intSample   driver.Value = int64(0)
	floatSample driver.Value = float64(0)
	timeSample  driver.Value = time.Time{}
	textSample  driver.Value = "text"
)

// box returns *p as an interface. An ordinary conversion allocates a copy for the interface to point
// at, which is most of a scan's cost. A Lasting value is never overwritten, so the interface can
// point at it where it lies: sample, which holds a T, lends its type word.
func box[T int64 | float64 | time.Time | string](sample driver.Value, p *T, lifetime Lifetime) driver.Value {
	if lifetime != Lasting {
		return *p
	}
	(*[2]unsafe.Pointer)(unsafe.Pointer(&sample))[1] = unsafe.Pointer(p)
	return sample
}
