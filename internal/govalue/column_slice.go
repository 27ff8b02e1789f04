package govalue

import (
	"reflect"

	"github.com/lakesql/lakesql/internal/page"
)

// Slice returns all rows of b, valid as long as b is and until the next call, or false if T is not
// the column's Go type.
func Slice[T any](c *Column, b *page.Block) (all []T, nulls []bool, ok bool) {
	if reflect.TypeFor[T]() != c.GoType() {
		return nil, nil, false
	}
	c.Load(b, UntilNextLoad)
	v := c.values
	if c.ids != nil {
		v = &c.gathered
		v.nulls, v.ints, v.floats = gather(v.nulls, c.nulls, c.ids), gather(v.ints, c.ints, c.ids), gather(v.floats, c.floats, c.ids)
		v.bools, v.times, v.texts = gather(v.bools, c.bools, c.ids), gather(v.times, c.times, c.ids), gather(v.texts, c.texts, c.ids)
	}
	var slice any
	switch c.class {
	case asInt:
		slice = v.ints
	case asFloat:
		slice = v.floats
	case asBool:
		slice = v.bools
	case asTime:
		slice = v.times
	case asText:
		slice = v.texts
	case asBytes:
		copies := make([][]byte, len(v.texts))
		for i, text := range v.texts {
			copies[i] = []byte(text)
		}
		slice = copies
	}
	all, ok = slice.([]T)
	return all, v.nulls, ok
}

func gather[T any](buf, from []T, ids []int32) []T {
	if from == nil {
		return nil
	}
	buf = page.Resized(buf, len(ids))
	for i, id := range ids {
		buf[i] = from[id]
	}
	return buf
}
