package govalue

import (
	"cmp"
	"database/sql/driver"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"
)

// A Field is a struct's field, as a column or as a field of a ROW.
type Field struct {
	Name  string // from the lake, db or json tag, or else the Go name in snake case
	Go    reflect.StructField
	index []int
}

// Fields lists the exported fields of a struct type. Those of an embedded struct count as its own.
func Fields(t reflect.Type) (fields []Field) { return appendFields(nil, t, nil, []reflect.Type{t}) }

func appendFields(fields []Field, t reflect.Type, prefix []int, outer []reflect.Type) []Field {
	for field := range t.Fields() {
		name, index, inner := taggedName(field), slices.Concat(prefix, field.Index), field.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		switch {
		case name == "-":
		case field.Anonymous && name == "" && IsRecord(inner):
			if !slices.Contains(outer, inner) {
				fields = appendFields(fields, inner, index, append(outer, inner))
			}
		case field.IsExported():
			fields = append(fields, Field{cmp.Or(name, snakeCase(field.Name)), field, index})
		}
	}
	return fields
}

func taggedName(field reflect.StructField) string {
	name, _, _ := strings.Cut(cmp.Or(field.Tag.Get("lake"), field.Tag.Get("db"), field.Tag.Get("json")), ",")
	return name
}

// IsRecord tells a struct that stands for a ROW from one that stands for a scalar, as time.Time does.
func IsRecord(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t != reflect.TypeFor[time.Time]() && !t.Implements(reflect.TypeFor[driver.Valuer]())
}

// Of returns the field's value in a struct, and nil if it lies behind a nil pointer.
func (f Field) Of(record reflect.Value) any {
	value, err := record.FieldByIndexErr(f.index)
	if err != nil {
		return nil
	}
	return value.Interface()
}

// snakeCase spells CustomerID as customer_id, and HTTPStatus as http_status.
func snakeCase(name string) string {
	var b strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && runes[i-1] != '_' {
			startsWord := i+1 < len(runes) && unicode.IsLower(runes[i+1]) && string(runes[i+1:]) != "s"
			if !unicode.IsUpper(runes[i-1]) || startsWord {
				b.WriteByte('_')
			}
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}
