package govalue

import (
	"database/sql"
	"time"
)

// Assign stores a row in dest, if that is of the column's own Go type or its nullable form, and
// reports whether it did. It gives what database/sql's conversion would.
func (c *Column) Assign(row int, dest any) bool {
	i, null := c.locate(row)
	switch c.class {
	case asInt:
		if d, ok := dest.(*sql.NullInt64); ok && d != nil {
			*d = sql.NullInt64{Int64: orZero(c.ints[i], null), Valid: !null}
			return true
		}
		if d, ok := dest.(*int); ok && d != nil && !null && int64(int(c.ints[i])) == c.ints[i] {
			*d = int(c.ints[i])
			return true
		}
		return assign(dest, c.ints[i], null)
	case asFloat:
		if d, ok := dest.(*sql.NullFloat64); ok && d != nil {
			*d = sql.NullFloat64{Float64: orZero(c.floats[i], null), Valid: !null}
			return true
		}
		return assign(dest, c.floats[i], null)
	case asText:
		if d, ok := dest.(*sql.NullString); ok && d != nil {
			*d = sql.NullString{String: orZero(c.texts[i], null), Valid: !null}
			return true
		}
		return assign(dest, c.texts[i], null)
	case asTime:
		if d, ok := dest.(*sql.NullTime); ok && d != nil {
			*d = sql.NullTime{Time: orZero(c.times[i], null), Valid: !null}
			return true
		}
		return assign(dest, c.times[i], null)
	case asBool:
		return assign(dest, c.bools[i], null)
	}
	return false
}

func assign[T int64 | float64 | string | time.Time | bool](dest any, value T, null bool) bool {
	if d, ok := dest.(*T); ok && d != nil && !null {
		*d = value
		return true
	}
	if d, ok := dest.(*sql.Null[T]); ok && d != nil {
		*d = sql.Null[T]{V: orZero(value, null), Valid: !null}
		return true
	}
	return false
}

func orZero[T any](value T, null bool) (zero T) {
	if null {
		return zero
	}
	return value
}
