// Package page is the columnar data model: types, scalar values, Blocks of one column and Pages of several.
package page

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Kind is a SQL type without its parameters.
type Kind uint8

// The kinds, with what their storage holds.
const (
	Unknown Kind = iota // the type of a bare NULL
	Boolean
	TinyInt
	SmallInt
	Integer
	BigInt
	Real // a float32 widened exactly
	Double
	Decimal // unscaled; in Ints up to MaxShortDecimal digits, else in Wides
	Varchar
	Char // without trailing spaces
	Varbinary
	Date         // days since 1970-01-01
	Time         // nanoseconds since midnight
	Timestamp    // the wall clock, read as if in UTC
	TimestampTZ  // an instant, and the zone to show it in
	IntervalDay  // milliseconds
	IntervalYear // months
	UUID         // 16 bytes, big-endian
	JSON         // JSON text
	Variant      // JSON text
	Array
	Map
	Row
)

var kindNames = [...]string{
	"unknown", "boolean", "tinyint", "smallint", "integer", "bigint", "real", "double", "decimal",
	"varchar", "char", "varbinary", "date", "time", "timestamp", "timestamp with time zone",
	"interval day to second", "interval year to month", "uuid", "json", "variant", "array", "map", "row",
}

func (k Kind) String() string { return kindNames[k] }

// Storage says which of a Block's slices hold a type's values.
type Storage uint8

// The storages.
const (
	StoreBool  Storage = iota + 1 // Bools
	StoreInt                      // Ints
	StoreFloat                    // Floats
	StoreWide                     // Wides
	StoreStamp                    // Stamps
	StoreBytes                    // Data and Offsets
	StoreList                     // Offsets, and one child (ARRAY) or two (MAP)
	StoreRow                      // one child per field
)

// Limits on types.
const (
	MaxShortDecimal = 18
	MaxDecimal      = 38
	MaxDepth        = 100 // levels of nesting
)

// A Type is immutable once shared.
type Type struct {
	Kind Kind
	// Precision is the digits of a decimal, the fractional digits of a time or timestamp (0 to 9),
	// or the length of a CHAR or VARCHAR, where 0 means unbounded.
	Precision int
	Scale     int
	Fields    []Field // ARRAY: the element; MAP: key and value; ROW: its fields
	// Spells, on the VARCHAR of a partition key, is the date, time or number type that all its values are the text of.
	Spells *Type
}

// A Field is a column of a table or file, or a part of a nested type.
type Field struct {
	Name     string
	Type     *Type
	ID       int // the field id in Iceberg, or in Delta's column mapping, if HasID
	HasID    bool
	Physical []string // the names that data files may use in place of Name
	NotNull  bool
	Default  Value // what rows hold in a file that lacks the field
	Comment  string
	Unread   bool  // the query never looks at this field of a ROW, so a scan may leave it NULL
	Part     *Part // set for a field of a ROW that a scan yields as a column; Name is then its domain.Column
}

// A Part is a field inside a column.
type Part struct {
	Column Field
	Path   []int // through ROWs alone
}

var plainTypes = func() (types [Row + 1]Type) {
	for k := range types {
		types[k].Kind = Kind(k)
	}
	return types
}()

// Duration is the type of a time.Duration argument: a BIGINT of nanoseconds, told from others by its address.
var Duration = &Type{Kind: BigInt}

// Of returns the type of a kind, with every parameter zero.
func Of(k Kind) *Type { return &plainTypes[k] }

// Sized returns a type with one parameter, such as varchar(10) or timestamp(6).
func Sized(k Kind, precision int) *Type { return &Type{Kind: k, Precision: precision} }

// DecimalOf returns decimal(precision, scale).
func DecimalOf(precision, scale int) *Type {
	return &Type{Kind: Decimal, Precision: precision, Scale: scale}
}

// ArrayOf returns array(element).
func ArrayOf(element *Type) *Type {
	return &Type{Kind: Array, Fields: []Field{{Name: "element", Type: element}}}
}

// MapOf returns map(key, value).
func MapOf(key, value *Type) *Type {
	return &Type{Kind: Map, Fields: []Field{{Name: "key", Type: key}, {Name: "value", Type: value}}}
}

// RowOf returns row(fields). A field's name may be empty.
func RowOf(fields ...Field) *Type { return &Type{Kind: Row, Fields: fields} }

// Storage returns how values of t are held.
func (t *Type) Storage() Storage {
	switch t.Kind {
	case Unknown, Boolean:
		return StoreBool
	case Real, Double:
		return StoreFloat
	case Decimal:
		if t.Precision > MaxShortDecimal {
			return StoreWide
		}
	case Timestamp, TimestampTZ:
		return StoreStamp
	case Varchar, Char, Varbinary, UUID, JSON, Variant:
		return StoreBytes
	case Array, Map:
		return StoreList
	case Row:
		return StoreRow
	}
	return StoreInt
}

// IsInteger reports whether t is one of the four integer types.
func (t *Type) IsInteger() bool { return t.Kind >= TinyInt && t.Kind <= BigInt }

// IsNumeric reports whether t is an integer, floating-point or decimal type.
func (t *Type) IsNumeric() bool { return t.Kind >= TinyInt && t.Kind <= Decimal }

// IsText reports whether t is VARCHAR or CHAR.
func (t *Type) IsText() bool { return t.Kind == Varchar || t.Kind == Char }

// IsNested reports whether t is ARRAY, MAP or ROW.
func (t *Type) IsNested() bool { return t.Kind >= Array }

// Equal compares kinds, parameters and the names of ROW fields, these without regard to case.
func (t *Type) Equal(u *Type) bool {
	return t == u || t.Kind == u.Kind && t.Precision == u.Precision && t.Scale == u.Scale &&
		slices.EqualFunc(t.Fields, u.Fields, func(a, b Field) bool {
			return a.Type.Equal(b.Type) && (t.Kind != Row || strings.EqualFold(a.Name, b.Name))
		})
}

var plainName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// String spells t as Trino does.
func (t *Type) String() string {
	switch t.Kind {
	case Decimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case Varchar, Char:
		if t.Precision > 0 {
			return fmt.Sprintf("%s(%d)", t.Kind, t.Precision)
		}
	case Time, Timestamp:
		return fmt.Sprintf("%s(%d)", t.Kind, t.Precision)
	case TimestampTZ:
		return fmt.Sprintf("timestamp(%d) with time zone", t.Precision)
	case Array, Map, Row:
		parts := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			switch parts[i] = f.Type.String(); {
			case t.Kind != Row || f.Name == "":
			case plainName.MatchString(f.Name):
				parts[i] = f.Name + " " + parts[i]
			default:
				parts[i] = `"` + strings.ReplaceAll(f.Name, `"`, `""`) + `" ` + parts[i]
			}
		}
		return fmt.Sprintf("%s(%s)", t.Kind, strings.Join(parts, ", "))
	}
	return t.Kind.String()
}

// Find returns the position of the field with the given name, preferring a match in case, or -1.
func Find(fields []Field, name string) int {
	folded := -1
	for i := range fields {
		if fields[i].Name == name {
			return i
		}
		if folded < 0 && strings.EqualFold(fields[i].Name, name) {
			folded = i
		}
	}
	return folded
}

// Names returns the names of fields.
func Names(fields []Field) []string {
	names := make([]string, len(fields))
	for i := range fields {
		names[i] = fields[i].Name
	}
	return names
}
