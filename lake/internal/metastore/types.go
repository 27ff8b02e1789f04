package metastore

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// timestampDigits is the precision of Hive's only TIMESTAMP.
const timestampDigits = 9

var plainTypes = map[string]*page.Type{
	"void":                           page.Of(page.Unknown),
	"boolean":                        page.Of(page.Boolean),
	"tinyint":                        page.Of(page.TinyInt),
	"smallint":                       page.Of(page.SmallInt),
	"int":                            page.Of(page.Integer),
	"integer":                        page.Of(page.Integer),
	"bigint":                         page.Of(page.BigInt),
	"long":                           page.Of(page.BigInt),
	"float":                          page.Of(page.Real),
	"double":                         page.Of(page.Double),
	"double precision":               page.Of(page.Double),
	"decimal":                        page.DecimalOf(10, 0),
	"string":                         page.Of(page.Varchar),
	"varchar":                        page.Of(page.Varchar),
	"binary":                         page.Of(page.Varbinary),
	"date":                           page.Of(page.Date),
	"timestamp":                      page.Sized(page.Timestamp, timestampDigits),
	"timestamp_ntz":                  page.Sized(page.Timestamp, 6),
	"timestamp with local time zone": page.Sized(page.TimestampTZ, timestampDigits),
}

// ParseType reads a type in Hive's spelling. A union becomes row(tag, field0, field1, …), as in Trino.
func ParseType(text string) (*page.Type, error) {
	p := typeParser{rest: text}
	t := p.parse(0)
	if t == nil || strings.TrimSpace(p.rest) != "" {
		return nil, errs.Unsupportedf("Hive type %.200q", text)
	}
	return t, nil
}

// typeParser's methods return nil for text that is not a type.
type typeParser struct{ rest string }

func (p *typeParser) parse(depth int) *page.Type {
	name := strings.ToLower(p.until("<>(),"))
	switch {
	case depth > page.MaxDepth:
		return nil
	case p.take("("):
		return p.sized(name)
	case p.take("<"):
		return p.nested(name, depth+1)
	}
	return plainTypes[name]
}

func (p *typeParser) sized(name string) *page.Type {
	size, err := strconv.Atoi(p.until(",)"))
	scale := 0
	if err == nil && name == "decimal" && p.take(",") {
		scale, err = strconv.Atoi(p.until(")"))
	}
	switch {
	case err != nil || size < 1 || !p.take(")"):
		return nil
	case name == "decimal" && size <= page.MaxDecimal && scale >= 0 && scale <= size:
		return page.DecimalOf(size, scale)
	case name == "varchar":
		return page.Sized(page.Varchar, size)
	case name == "char":
		return page.Sized(page.Char, size)
	}
	return nil
}

func (p *typeParser) nested(name string, depth int) *page.Type {
	var fields []page.Field
	for !p.take(">") {
		if len(fields) > 0 && !p.take(",") {
			return nil
		}
		field := page.Field{Name: "field" + strconv.Itoa(len(fields))}
		if name == "struct" {
			if field.Name = p.fieldName(); !p.take(":") {
				return nil
			}
		}
		if field.Type = p.parse(depth); field.Type == nil {
			return nil
		}
		fields = append(fields, field)
	}
	switch {
	case name == "array" && len(fields) == 1:
		return page.ArrayOf(fields[0].Type)
	case name == "map" && len(fields) == 2:
		return page.MapOf(fields[0].Type, fields[1].Type)
	case name == "struct" && len(fields) > 0:
		return page.RowOf(fields...)
	case name == "uniontype":
		return page.RowOf(append([]page.Field{{Name: "tag", Type: page.Of(page.TinyInt)}}, fields...)...)
	}
	return nil
}

func (p *typeParser) fieldName() string {
	if !p.take("`") {
		return p.until(":")
	}
	name, rest, _ := strings.Cut(p.rest, "`")
	p.rest = rest
	return name
}

func (p *typeParser) until(stops string) string {
	end := strings.IndexAny(p.rest, stops)
	if end < 0 {
		end = len(p.rest)
	}
	word := strings.TrimSpace(p.rest[:end])
	p.rest = p.rest[end:]
	return word
}

func (p *typeParser) take(symbol string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), symbol)
	return found
}

var typeNames = map[page.Kind]string{
	page.Unknown: "void", page.Boolean: "boolean", page.TinyInt: "tinyint", page.SmallInt: "smallint",
	page.Integer: "int", page.BigInt: "bigint", page.Real: "float", page.Double: "double",
	page.Varchar: "string", page.Varbinary: "binary", page.Date: "date", page.Timestamp: "timestamp",
}

// The longest VARCHAR and CHAR that Hive declares.
const (
	maxVarchar = 65535
	maxChar    = 255
)

// TypeName undoes ParseType. It refuses a type that a Hive table cannot hold.
func TypeName(t *page.Type) (string, error) {
	return spell(t, func(t *page.Type) (string, error) {
		return "", errs.Unsupportedf("type %s in a Hive table", t)
	})
}

// NearestTypeName describes a column of an Iceberg table, whose record serves only for display.
func NearestTypeName(t *page.Type) string {
	name, _ := spell(t, func(t *page.Type) (string, error) {
		if t.Kind == page.TimestampTZ {
			return "timestamp", nil
		}
		return "string", nil
	})
	return name
}

func spell(t *page.Type, other func(*page.Type) (string, error)) (string, error) {
	switch {
	case t.Kind == page.Decimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale), nil
	case t.Kind == page.Varchar && t.Precision > 0 && t.Precision <= maxVarchar,
		t.Kind == page.Char && t.Precision <= maxChar:
		return t.String(), nil
	case typeNames[t.Kind] != "":
		return typeNames[t.Kind], nil
	case !t.IsNested():
		return other(t)
	}
	parts := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		var err error
		if parts[i], err = spell(field.Type, other); err != nil {
			return "", err
		}
		if t.Kind == page.Row {
			if field.Name == "" || field.Name != strings.TrimSpace(field.Name) || strings.ContainsAny(field.Name, "<>(),:;`") {
				return other(t)
			}
			parts[i] = field.Name + ":" + parts[i]
		}
	}
	name := map[page.Kind]string{page.Array: "array", page.Map: "map", page.Row: "struct"}[t.Kind]
	return name + "<" + strings.Join(parts, ",") + ">", nil
}
