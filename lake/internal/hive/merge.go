package hive

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/page"
)

// A conflict is a column whose types in two files have no common type.
type conflict struct {
	column string
	a, b   *page.Type
}

// mergeFields returns the fields of a, widened to hold those of b, and then those that only b has.
func mergeFields(a, b []page.Field) ([]page.Field, *conflict) {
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
			t, _ := mergeTypes(page.Of(page.Unknown), field.Type)
			merged = append(merged, page.Field{Name: field.Name, Type: t, Comment: field.Comment})
			continue
		}
		t, clash := mergeTypes(merged[i].Type, field.Type)
		if clash != nil {
			clash.column = strings.TrimSuffix(field.Name+"."+clash.column, ".")
			return nil, clash
		}
		merged[i].Type = t
	}
	return merged, nil
}

// mergeTypes returns a type that holds every value of a and b exactly.
func mergeTypes(a, b *page.Type) (*page.Type, *conflict) {
	switch {
	case b.Kind == page.Unknown:
		return a, nil
	case b.IsNested() && (a.Kind == b.Kind || a.Kind == page.Unknown):
		return mergeNested(a, b)
	case a.Kind == page.Unknown || a.Equal(b):
		return b, nil
	}
	if a.Kind > b.Kind {
		if t := commonType(b, a); t != nil {
			return t, nil
		}
	} else if t := commonType(a, b); t != nil {
		return t, nil
	}
	return nil, &conflict{a: a, b: b}
}

// mergeNested builds the type afresh, so that what one file says of ids and NULLs is left behind.
func mergeNested(a, b *page.Type) (*page.Type, *conflict) {
	if b.Kind == page.Row {
		fields, clash := mergeFields(a.Fields, b.Fields)
		return page.RowOf(fields...), clash
	}
	parts := make([]*page.Type, len(b.Fields))
	for i, field := range b.Fields {
		known := page.Of(page.Unknown)
		if a.Kind == b.Kind {
			known = a.Fields[i].Type
		}
		var clash *conflict
		if parts[i], clash = mergeTypes(known, field.Type); clash != nil {
			return nil, clash
		}
	}
	if b.Kind == page.Map {
		return page.MapOf(parts[0], parts[1]), nil
	}
	return page.ArrayOf(parts[0]), nil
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
