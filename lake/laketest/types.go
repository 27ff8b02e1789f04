package laketest

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/bulk"
	"github.com/lakesql/lakesql/internal/govalue"
	"github.com/lakesql/lakesql/internal/page"
)

var scalarTypes = map[reflect.Kind]string{
	reflect.Bool: "boolean", reflect.String: "varchar", reflect.Float32: "real", reflect.Float64: "double",
	reflect.Int8: "tinyint", reflect.Int16: "smallint", reflect.Int32: "integer", reflect.Int64: "bigint", reflect.Int: "bigint",
	reflect.Uint8: "smallint", reflect.Uint16: "integer", reflect.Uint32: "bigint", reflect.Uint64: "bigint", reflect.Uint: "bigint",
}

func fieldsOf(rows any) (fields []govalue.Field, err error) {
	switch slice := reflect.ValueOf(rows); {
	case slice.Kind() != reflect.Slice:
	case bulk.IsMap(slice.Type().Elem()):
		return keysAsFields(slice), nil
	case govalue.IsRecord(pointee(slice.Type().Elem())):
		fields = govalue.Fields(pointee(slice.Type().Elem()))
	}
	if len(fields) == 0 {
		return nil, fmt.Errorf("rows must be a slice of structs with exported fields, or of maps, not %T", rows)
	}
	return fields, nil
}

// keysAsFields gives each key the Go type of its first value that is not nil, or a float's if any is
// one, so that a 1 before a 1.5 rounds nothing.
func keysAsFields(rows reflect.Value) (fields []govalue.Field) {
	for _, key := range bulk.Keys(rows) {
		t := rows.Type().Elem().Elem()
		for _, row := range rows.Seq2() {
			value := row.MapIndex(key)
			if value.Kind() == reflect.Interface {
				value = value.Elem()
			}
			if value.IsValid() && (t.Kind() == reflect.Interface || value.Kind() == reflect.Float64) {
				t = value.Type()
			}
		}
		fields = append(fields, govalue.Field{Name: key.String(), Go: reflect.StructField{Name: key.String(), Type: t}})
	}
	return fields
}

// declarations spells the columns of a table, or the fields of a ROW.
func declarations(fields []govalue.Field, kind TableType, depth int) (string, error) {
	declared := make([]string, len(fields))
	for i, field := range fields {
		_, spelt, _ := strings.Cut(field.Go.Tag.Get("lake"), ",")
		if spelt == "" {
			var err error
			if spelt, err = sqlType(field.Go.Type, kind, depth); err != nil && depth == 0 {
				return "", fmt.Errorf("field %s: %w", field.Go.Name, err)
			} else if err != nil {
				return "", err
			}
		}
		declared[i] = quote(field.Name, `"`) + " " + spelt
	}
	return strings.Join(declared, ", "), nil
}

func sqlType(t reflect.Type, kind TableType, depth int) (string, error) {
	t = pointee(t)
	isList := t.Kind() == reflect.Slice || t.Kind() == reflect.Array
	switch {
	case depth > page.MaxDepth:
		return "", fmt.Errorf("%s contains itself", t)
	case scalarTypes[t.Kind()] != "":
		return scalarTypes[t.Kind()], nil
	case t == reflect.TypeFor[time.Time]() && kind == Hive:
		return "timestamp(6)", nil
	case t == reflect.TypeFor[time.Time]():
		return "timestamp(6) with time zone", nil
	case t == reflect.TypeFor[json.RawMessage]():
		return "varchar", nil
	case t.Kind() == reflect.Array && t.Elem().Kind() == reflect.Uint8 && t.Len() == 16:
		if kind == Iceberg {
			return "uuid", nil
		}
		return "varchar", nil
	case isList && t.Elem().Kind() == reflect.Uint8:
		return "varbinary", nil
	case isList:
		element, err := sqlType(t.Elem(), kind, depth+1)
		return "array(" + element + ")", err
	case t.Kind() == reflect.Map:
		key, err := sqlType(t.Key(), kind, depth+1)
		if err != nil {
			return "", err
		}
		value, err := sqlType(t.Elem(), kind, depth+1)
		return "map(" + key + ", " + value + ")", err
	case govalue.IsRecord(t):
		fields, err := declarations(govalue.Fields(t), kind, depth+1)
		return "row(" + fields + ")", err
	case govalue.IsNullable(t): // gorm.DeletedAt too
		return sqlType(t.Field(0).Type, kind, depth+1)
	}
	return "", fmt.Errorf("%s has no SQL type; give one in a tag such as `lake:\",decimal(12,2)\"`", t)
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
