package hive

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/page"
)

// A merger finds types that hold every value of others exactly.
type merger struct {
	onClash func(a, b *page.Type) *page.Type // chooses where there is none
	clashes int
	clashed []string // the fields, of the last list, in which that happened
}

// fields returns those of a, widened to hold those of b, and then those that only b has.
func (m *merger) fields(a, b []page.Field) []page.Field {
	var clashed []string
	merged := slices.Clone(a)
	exact, folded := make(map[string]int, len(a)), make(map[string]int, len(a))
	for i, field := range slices.Backward(a) {
		exact[field.Name], folded[strings.ToLower(field.Name)] = i, i
	}
	// One file may have names that differ only in case, and those are different columns.
	for _, field := range b {
		if i, ok := exact[field.Name]; ok && folded[strings.ToLower(field.Name)] == i {
			delete(folded, strings.ToLower(field.Name))
		}
	}
	for _, field := range b {
		i, ok := exact[field.Name]
		if !ok {
			i, ok = folded[strings.ToLower(field.Name)]
		}
		if !ok {
			merged = append(merged, page.Field{Name: field.Name, Type: m.types(page.Of(page.Unknown), field.Type), Comment: field.Comment})
			continue
		}
		before := m.clashes
		if merged[i].Type = m.types(merged[i].Type, field.Type); m.clashes > before {
			clashed = append(clashed, merged[i].Name)
		}
	}
	m.clashed = clashed
	return merged
}

func (m *merger) types(a, b *page.Type) *page.Type {
	switch {
	case b.Kind == page.Unknown:
		return a
	case b.IsNested() && (a.Kind == b.Kind || a.Kind == page.Unknown):
		return m.nested(a, b)
	case a.Kind == page.Unknown || a.Equal(b):
		return b
	}
	lower, higher := a, b
	if a.Kind > b.Kind {
		lower, higher = b, a
	}
	if t := commonType(lower, higher); t != nil {
		return t
	}
	m.clashes++
	return m.onClash(a, b)
}

// nested builds the type afresh, so that what one file says of ids and NULLs is left behind.
func (m *merger) nested(a, b *page.Type) *page.Type {
	if b.Kind == page.Row {
		return page.RowOf(m.fields(a.Fields, b.Fields)...)
	}
	parts := make([]*page.Type, len(b.Fields))
	for i, field := range b.Fields {
		known := page.Of(page.Unknown)
		if a.Kind == b.Kind {
			known = a.Fields[i].Type
		}
		parts[i] = m.types(known, field.Type)
	}
	if b.Kind == page.Map {
		return page.MapOf(parts[0], parts[1])
	}
	return page.ArrayOf(parts[0])
}

var integerDigits = map[page.Kind]int{page.TinyInt: 3, page.SmallInt: 5, page.Integer: 10, page.BigInt: 19}

// commonType takes scalar types, of which a's kind is not above b's, and returns nil if they clash.
func commonType(a, b *page.Type) *page.Type {
	switch {
	case a.IsInteger() && b.IsInteger():
		return b
	case (b.Kind == page.Real || b.Kind == page.Double) && a.IsNumeric() && a.Kind != page.BigInt:
		return page.Of(page.Double)
	case b.Kind == page.Decimal && (a.IsInteger() || a.Kind == page.Decimal):
		scale := max(a.Scale, b.Scale)
		precision := max(a.Precision-a.Scale, integerDigits[a.Kind], b.Precision-b.Scale) + scale
		if precision <= page.MaxDecimal {
			return page.DecimalOf(precision, scale)
		}
	case a.IsText() && b.IsText():
		return page.Of(page.Varchar)
	case a.Kind == page.Time && b.Kind == page.Time,
		(a.Kind == page.Timestamp || a.Kind == page.TimestampTZ) && (b.Kind == page.Timestamp || b.Kind == page.TimestampTZ):
		// Spark stores the same instants as INT96, which says nothing of zones, or as zoned integers.
		return page.Sized(b.Kind, max(a.Precision, b.Precision))
	}
	return nil
}
