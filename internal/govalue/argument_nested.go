package govalue

import (
	"database/sql/driver"
	"reflect"
	"slices"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// typed is a converted value.
type typed struct {
	t     *page.Type
	value page.Value
}

func convertAll(values []reflect.Value, depth int) (items []typed, err error) {
	items = make([]typed, len(values))
	for i, value := range values {
		if items[i].t, items[i].value, err = convert(value.Interface(), depth+1); err != nil {
			return nil, err
		}
	}
	return items, nil
}

// unify returns items in their common type, and nil if they have none or that is JSON.
func unify(items []typed) (*page.Type, []page.Value) {
	common := page.Of(page.Unknown)
	for _, item := range items {
		var ok bool
		if common, ok = cast.Common(common, item.t); !ok || common.Kind == page.JSON {
			return nil, nil
		}
	}
	values := make([]page.Value, len(items))
	for i, item := range items {
		if values[i] = item.value; !item.t.Equal(common) {
			var err error
			if values[i], err = cast.Value(item.value, item.t, common, cast.Explicit, 0); err != nil {
				return nil, nil
			}
		}
	}
	return common, values
}

func list(v reflect.Value, depth int) (*page.Type, page.Value, error) {
	if v.Kind() == reflect.Slice && v.IsNil() {
		if depth == 0 { // IN (?) must tell it from a lone NULL
			return page.ArrayOf(page.Of(page.Unknown)), page.Value{}, nil
		}
		return page.Of(page.Unknown), page.Value{}, nil
	}
	if v.Type().Elem().Kind() == reflect.Uint8 {
		data := make([]byte, v.Len())
		for i := range data {
			data[i] = byte(v.Index(i).Uint())
		}
		if len(data) == uuidSize {
			return page.Of(page.UUID), page.TextValue(string(data)), nil
		}
		return page.Of(page.Varbinary), page.TextValue(string(data)), nil
	}
	elements := make([]reflect.Value, v.Len())
	for i := range elements {
		elements[i] = v.Index(i)
	}
	items, err := convertAll(elements, depth)
	if err != nil {
		return nil, page.Value{}, err
	}
	if element, values := unify(items); element != nil {
		return page.ArrayOf(element), page.ListValue(values), nil
	}
	text := []byte{'['}
	for _, item := range items {
		text = append(item.appendJSON(text), ',')
	}
	return closeJSON(text, ']')
}

const uuidSize = 16

func entries(v reflect.Value, depth int) (*page.Type, page.Value, error) {
	if v.IsNil() {
		return page.Of(page.Unknown), page.Value{}, nil
	}
	var goKeys, goValues []reflect.Value
	for key, value := range v.Seq2() {
		goKeys, goValues = append(goKeys, key), append(goValues, value)
	}
	keys, err := convertAll(goKeys, depth)
	if err != nil {
		return nil, page.Value{}, err
	}
	items, err := convertAll(goValues, depth)
	if err != nil {
		return nil, page.Value{}, err
	}
	keyType, keyValues := unify(keys)
	if keyType == nil || slices.ContainsFunc(keyValues, page.Value.IsNull) {
		return nil, page.Value{}, errs.New(errs.Invalid, "the keys of a Go %s must have one SQL type, and may not be nil", v.Type())
	}
	order := page.AllRows(nil, len(keys)) // Go's own order is random
	slices.SortFunc(order, func(a, b int32) int { return keyValues[a].Compare(keyValues[b]) })
	if valueType, values := unify(items); valueType != nil && v.Type().Elem().Kind() != reflect.Interface {
		var pairs []page.Value
		for _, i := range order {
			pairs = append(pairs, keyValues[i], values[i])
		}
		return page.MapOf(keyType, valueType), page.ListValue(pairs), nil
	}
	text := []byte{'{'}
	for _, i := range order {
		text = items[i].appendMember(text, page.Format(keyType, keyValues[i]))
	}
	return closeJSON(text, '}')
}

func record(v reflect.Value, depth int) (*page.Type, page.Value, error) {
	fields := Fields(v.Type())
	if len(fields) == 0 {
		return nil, page.Value{}, errs.New(errs.Invalid, "a Go %s has no SQL type: it has no exported field and is no driver.Valuer", v.Type())
	}
	text := []byte{'{'}
	for _, field := range fields {
		t, value, err := convert(field.Of(v), depth+1)
		if err != nil {
			return nil, page.Value{}, err
		}
		text = typed{t, value}.appendMember(text, field.Name)
	}
	return closeJSON(text, '}')
}

func (v typed) appendJSON(text []byte) []byte {
	if v.t.Kind == page.JSON && !v.value.IsNull() {
		return append(text, v.value.Text()...)
	}
	return page.AppendJSON(text, page.BlockOf(v.t, v.value), 0)
}

func (v typed) appendMember(text []byte, name string) []byte {
	return append(v.appendJSON(append(page.AppendQuoted(text, name), ':')), ',')
}

// closeJSON ends an array or object each of whose members is followed by a comma.
func closeJSON(text []byte, end byte) (*page.Type, page.Value, error) {
	if last := len(text) - 1; text[last] == ',' {
		text = text[:last]
	}
	return page.Of(page.JSON), page.TextValue(string(append(text, end))), nil
}

// JSON returns v as the text that converts to a nested type, or nil if it is NULL.
func JSON(v any) (driver.Value, error) {
	t, value, err := convert(v, 0)
	if err != nil || value.IsNull() {
		return nil, err
	}
	return string(typed{t, value}.appendJSON(nil)), nil
}
