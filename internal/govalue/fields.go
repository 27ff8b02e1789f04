package govalue

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// A Field is a struct's field, as a column or as a field of a ROW.
type Field struct {
	Name     string // from the lake, db, json or gorm tag, or else the Go name in snake case
	Go       reflect.StructField
	index    []int
	optional bool // only JSON is to leave it out
}

// Fields lists the exported fields of a struct type. Those of an embedded struct count as its own.
func Fields(t reflect.Type) []Field {
	return slices.DeleteFunc(allFields(t), func(f Field) bool { return f.optional })
}

// allFields leaves out those that are shadowed, as Go does.
func allFields(t reflect.Type) []Field {
	all := appendFields(nil, t, nil, []reflect.Type{t})
	return slices.DeleteFunc(slices.Clone(all), func(f Field) bool {
		return slices.ContainsFunc(all, func(g Field) bool { return g.Name == f.Name && len(g.index) < len(f.index) })
	})
}

func appendFields(fields []Field, t reflect.Type, prefix []int, outer []reflect.Type) []Field {
	for field := range t.Fields() {
		name, index, inner := cmp.Or(taggedName(field), gormName(field)), slices.Concat(prefix, field.Index), field.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		optional := name == "-" && !field.Anonymous && cmp.Or(field.Tag.Get("lake"), field.Tag.Get("db")) == "" && gormName(field) != "-"
		if optional {
			name = gormName(field)
		}
		switch {
		case name == "-":
		case field.Anonymous && name == "" && IsRecord(inner):
			if !slices.Contains(outer, inner) {
				fields = appendFields(fields, inner, index, append(outer, inner))
			}
		case field.IsExported():
			fields = append(fields, Field{cmp.Or(name, snakeCase(field.Name)), field, index, optional})
		}
	}
	return fields
}

func taggedName(field reflect.StructField) string {
	name, _, _ := strings.Cut(cmp.Or(field.Tag.Get("lake"), field.Tag.Get("db"), field.Tag.Get("json")), ",")
	return name
}

func gormName(field reflect.StructField) string {
	for setting := range strings.SplitSeq(field.Tag.Get("gorm"), ";") {
		switch key, value, _ := strings.Cut(strings.TrimSpace(setting), ":"); {
		case key == "-" && value != "migration":
			return "-"
		case strings.EqualFold(key, "column"):
			return value
		}
	}
	return ""
}

// Column returns the position of the column that a field fills, or -1.
func (f Field) Column(columns []page.Field) int {
	names := []string{f.Name}
	if cmp.Or(f.Go.Tag.Get("lake"), f.Go.Tag.Get("db")) == "" { // a json tag was written for another purpose
		names = []string{gormName(f.Go), f.Name, f.Go.Name}
	}
	for _, name := range names {
		if name == "" {
			continue
		}
		if i := page.Find(columns, name); i >= 0 {
			return i
		}
		if i := slices.IndexFunc(columns, func(c page.Field) bool { return fold(c.Name) == fold(name) }); i >= 0 {
			return i
		}
	}
	return -1
}

// Match returns for each column the field of a struct that fills it, or nil. No field is left over.
func Match(t reflect.Type, columns []page.Field) ([]*Field, error) {
	if len(Fields(t)) == 0 {
		return nil, errs.New(errs.Invalid, "a Go %s has no exported field", t)
	}
	matched := make([]*Field, len(columns))
	for _, field := range allFields(t) {
		switch i := field.Column(columns); {
		case i < 0 && field.optional:
		case i < 0:
			return nil, errs.New(errs.Invalid, "there is no column %q for the field %s, which the tag `lake:\"-\"` would leave out%s",
				field.Name, field.Go.Name, errs.Suggest(field.Name, page.Names(columns)))
		case matched[i] != nil:
			return nil, errs.New(errs.Invalid, "the fields %s and %s both name the column %q", matched[i].Go.Name, field.Go.Name, columns[i].Name)
		default:
			matched[i] = &field
		}
	}
	return matched, nil
}

// IsRecord tells a struct that stands for a ROW from one that stands for a scalar, as time.Time does.
func IsRecord(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t != timeType && !t.Implements(valuerType)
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
