// Package govalue converts between Go values and SQL values: arguments and bulk rows on the way in,
// cells and nested values on the way out.
package govalue

import (
	"database/sql/driver"
	"encoding/json"
	"math"
	"reflect"
	"time"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// Argument converts what database/sql would, and also large unsigned integers, [16]byte as UUID,
// slices as ARRAY and maps as MAP. A struct, or a collection of mixed values, becomes JSON, which
// converts to a ROW by the names of its fields.
func Argument(v any) (*page.Type, page.Value, error) {
	if d, ok := v.(*time.Duration); ok && d != nil {
		v = *d
	}
	if d, ok := v.(time.Duration); ok {
		return page.Duration, page.IntValue(int64(d)), nil
	}
	return convert(v, 0)
}

func convert(v any, depth int) (*page.Type, page.Value, error) {
	if depth > page.MaxDepth {
		return nil, page.Value{}, errs.New(errs.Limit, "the value nests more than %d deep", page.MaxDepth)
	}
	if raw, ok := v.(json.RawMessage); ok && raw != nil {
		value, err := cast.Parse(string(raw), page.Of(page.JSON), 0)
		return page.Of(page.JSON), value, err
	}
	plain, err := driver.DefaultParameterConverter.ConvertValue(v)
	if err == nil {
		t, value := scalar(plain)
		return t, value, nil
	}
	if _, ok := v.(driver.Valuer); ok {
		return nil, page.Value{}, errs.New(errs.Invalid, "%w", err)
	}
	switch value := reflect.ValueOf(v); value.Kind() {
	case reflect.Pointer:
		return convert(value.Elem().Interface(), depth+1)
	case reflect.Uint, reflect.Uint64:
		return page.DecimalOf(20, 0), page.WideValue(page.Int128{Lo: value.Uint()}), nil
	case reflect.Array, reflect.Slice:
		return list(value, depth)
	case reflect.Map:
		return entries(value, depth)
	case reflect.Struct:
		return record(value, depth)
	}
	return nil, page.Value{}, errs.New(errs.Invalid, "a Go %T has no SQL type", v)
}

func scalar(v driver.Value) (*page.Type, page.Value) {
	switch v := v.(type) {
	case bool:
		return page.Of(page.Boolean), page.BoolValue(v)
	case int64:
		return page.Of(page.BigInt), page.IntValue(v)
	case float64:
		return page.Of(page.Double), page.FloatValue(v)
	case string:
		return page.Of(page.Varchar), page.TextValue(v)
	case []byte:
		if v != nil {
			return page.Of(page.Varbinary), page.TextValue(string(v))
		}
	case time.Time:
		stamp := page.StampOf(v)
		stamp.Zone = page.ZoneOf(v)
		precision := 3
		for v.Nanosecond()%int(math.Pow10(9-precision)) != 0 {
			precision += 3
		}
		return page.Sized(page.TimestampTZ, precision), page.StampValue(stamp)
	}
	return page.Of(page.Unknown), page.Value{}
}
