package cast

import (
	"slices"

	"github.com/lakesql/lakesql/internal/page"
)

// relabels reports whether every value of from is, bit for bit, the same value of to.
func (r rules) relabels(from, to *page.Type) bool {
	switch {
	case from.Kind == page.Unknown || from.IsNested():
		return from.Equal(to)
	case from.IsInteger() && to.IsInteger(), isFloat(from) && isFloat(to):
		return from.Kind <= to.Kind
	case from.Kind == to.Kind && from.IsText():
		return holdsLength(to, from)
	case from.Kind == to.Kind:
		return from.Precision <= to.Precision && from.Scale == to.Scale && from.Storage() == to.Storage()
	case isJSON(from) && isJSON(to), from.Kind == page.UUID && to.Kind == page.Varbinary:
		return true
	case to.Kind == page.Varbinary:
		return from.Kind == page.Varchar || r.scanning() && from.Storage() == page.StoreBytes
	case !r.scanning():
		return false
	case isStamp(from) && isStamp(to):
		return from.Kind == page.Timestamp && from.Precision <= to.Precision
	case from.Storage() == page.StoreBytes && from.Kind != page.UUID:
		return to.Kind == page.Varchar && holdsLength(to, from) || to.Kind == page.JSON
	}
	return from.IsInteger() && to.Kind == page.Date
}

func holdsLength(to, from *page.Type) bool {
	return to.Precision == 0 || from.Precision != 0 && from.Precision <= to.Precision
}

// allows says which of the conversions that CAST has the other modes keep.
func (r rules) allows(from, to *page.Type) bool {
	switch r.mode {
	case Assign:
		return from.IsText() || isJSON(from) || sameFamily(from, to) ||
			from.Kind == page.Varbinary && (to.Storage() == page.StoreBytes || to.IsNested())
	case Widen:
		return widens(from, to)
	case Hive:
		return !from.IsNested() && !to.IsNested() && (widens(from, to) || sameFamily(from, to) || from.IsText() || to.IsText())
	}
	return true
}

func sameFamily(a, b *page.Type) bool {
	dated := func(t *page.Type) bool { return t.Kind == page.Date || isStamp(t) }
	return a.Kind == b.Kind || a.IsNumeric() && b.IsNumeric() || dated(a) && dated(b) || isStamp(a) && b.Kind == page.Time
}

func widens(from, to *page.Type) bool {
	switch {
	case from.IsInteger():
		return to.IsNumeric() || to.Kind == page.Time
	case from.Kind == page.Decimal:
		return to.Kind == page.Decimal || to.IsInteger() && from.Scale == 0
	case from.Kind == page.Date || isStamp(from):
		return isStamp(to)
	case from.Storage() == page.StoreBytes:
		return to.Storage() == page.StoreBytes && to.Kind != page.Variant
	}
	return from.Kind == page.Time && to.Kind == page.Time
}

// Implicit reports whether SQL converts from to to without being asked.
func Implicit(from, to *page.Type) bool {
	if from.IsNested() && from.Kind == to.Kind {
		return slices.EqualFunc(from.Fields, to.Fields, func(a, b page.Field) bool { return Implicit(a.Type, b.Type) })
	}
	common, ok := Common(from, to)
	return ok && common.Equal(to)
}

// MayFail reports whether CAST could refuse some value of from.
func MayFail(from, to *page.Type) bool {
	switch {
	case from.IsNested() && from.Kind == to.Kind:
		return !slices.EqualFunc(from.Fields, to.Fields, func(a, b page.Field) bool { return !MayFail(a.Type, b.Type) })
	case from.IsNumeric() && to.Kind == page.Decimal && AsDecimal(from).Precision-from.Scale > to.Precision-to.Scale:
		return true // implicit, where 38 digits cannot hold both sides
	case from.Kind == page.Date:
		return to.Kind != page.Date // the furthest dates have no timestamp
	}
	return !Implicit(from, to)
}

// Common returns the narrowest type to which both a and b convert implicitly.
func Common(a, b *page.Type) (*page.Type, bool) {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a.Kind == page.Unknown || a.Equal(b):
		return b, true
	case a.IsNumeric() && b.IsNumeric():
		return commonNumber(a, b), true
	case a.IsText() && b.IsText():
		if a.Precision == 0 || b.Precision == 0 {
			return page.Of(b.Kind), true
		}
		return page.Sized(b.Kind, max(a.Precision, b.Precision)), true
	case (a.Kind == page.Date || isStamp(a)) && isStamp(b), a.Kind == page.Time && b.Kind == page.Time:
		return page.Sized(b.Kind, max(a.Precision, b.Precision)), true
	case isJSON(a) && isJSON(b):
		return a, true
	case a.IsNested() && a.Kind == b.Kind && len(a.Fields) == len(b.Fields):
		return commonNested(a, b)
	}
	return nil, false
}

func commonNumber(a, b *page.Type) *page.Type {
	switch {
	case b.Kind != page.Decimal:
		return b
	case isFloat(a):
		return a
	}
	a = AsDecimal(a)
	scale := max(a.Scale, b.Scale)
	return page.DecimalOf(min(max(a.Precision-a.Scale, b.Precision-b.Scale)+scale, page.MaxDecimal), scale)
}

func commonNested(a, b *page.Type) (*page.Type, bool) {
	fields := make([]page.Field, len(a.Fields))
	for i := range fields {
		var ok bool
		if fields[i].Type, ok = Common(a.Fields[i].Type, b.Fields[i].Type); !ok {
			return nil, false
		}
		if a.Kind != page.Row || page.Find(b.Fields[i:i+1], a.Fields[i].Name) == 0 {
			fields[i].Name = a.Fields[i].Name
		}
	}
	return &page.Type{Kind: a.Kind, Fields: fields}, true
}

var integerDigits = [...]int{page.TinyInt: 3, page.SmallInt: 5, page.Integer: 10, page.BigInt: 19}

// AsDecimal returns the decimal type that holds an integer type, and any other type as it is.
func AsDecimal(t *page.Type) *page.Type {
	if t.IsInteger() {
		return page.DecimalOf(integerDigits[t.Kind], 0)
	}
	return t
}
