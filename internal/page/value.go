package page

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// A Value is one scalar, for constants, bounds and domains; never use one per row of a scan.
// It knows its storage but not its type. The zero Value is NULL.
type Value struct {
	storage Storage
	hi      int64
	lo      uint64
	text    string
	items   []Value
}

// BoolValue returns a BOOLEAN.
func BoolValue(v bool) Value {
	if v {
		return Value{storage: StoreBool, hi: 1}
	}
	return Value{storage: StoreBool}
}

// IntValue returns a value of any type held in Ints.
func IntValue(v int64) Value { return Value{storage: StoreInt, hi: v} }

// FloatValue returns a REAL or DOUBLE.
func FloatValue(v float64) Value { return Value{storage: StoreFloat, lo: math.Float64bits(v)} }

// WideValue returns a long decimal.
func WideValue(v Int128) Value { return Value{storage: StoreWide, hi: v.Hi, lo: v.Lo} }

// DecimalValue returns an unscaled decimal in the storage that t uses.
func DecimalValue(t *Type, v Int128) Value {
	if t.Storage() == StoreWide {
		return WideValue(v)
	}
	return IntValue(int64(v.Lo))
}

// StampValue returns a timestamp.
func StampValue(v Stamp) Value {
	return Value{storage: StoreStamp, hi: v.Micros, lo: uint64(v.Nanos)<<16 | uint64(uint16(v.Zone))}
}

// TextValue returns a value of any type held in Data: text, binary, UUID or JSON.
func TextValue(v string) Value { return Value{storage: StoreBytes, text: v} }

// ListValue returns an ARRAY of items, or a MAP whose keys and values take turns.
func ListValue(items []Value) Value { return Value{storage: StoreList, items: items} }

// RowValue returns a ROW.
func RowValue(fields []Value) Value { return Value{storage: StoreRow, items: fields} }

// IsNull reports whether v is NULL.
func (v Value) IsNull() bool { return v.storage == 0 }

// IsNaN reports whether v is a floating-point NaN.
func (v Value) IsNaN() bool { return v.storage == StoreFloat && math.IsNaN(v.Float()) }

// Storage returns how v is held, or 0 for NULL.
func (v Value) Storage() Storage { return v.storage }

// Bool undoes BoolValue. Like the other accessors, it gives the zero value for NULL.
func (v Value) Bool() bool { return v.hi != 0 }

// Int undoes IntValue.
func (v Value) Int() int64 { return v.hi }

// Float undoes FloatValue.
func (v Value) Float() float64 { return math.Float64frombits(v.lo) }

// Wide undoes WideValue, and widens an IntValue.
func (v Value) Wide() Int128 {
	if v.storage == StoreInt {
		return Widen(v.hi)
	}
	return Int128{v.hi, v.lo}
}

// Stamp undoes StampValue.
func (v Value) Stamp() Stamp { return Stamp{v.hi, int16(v.lo >> 16), Zone(v.lo)} }

// Text undoes TextValue.
func (v Value) Text() string { return v.text }

// Items undoes ListValue and RowValue.
func (v Value) Items() []Value { return v.items }

// Compare orders two values of one type as ORDER BY does: NaN above every number, NULL above all.
func (v Value) Compare(w Value) int {
	if v.IsNull() || w.IsNull() {
		return compareBools(v.IsNull(), w.IsNull())
	}
	switch v.storage {
	case StoreFloat:
		return CompareFloats(v.Float(), w.Float())
	case StoreWide:
		return v.Wide().Cmp(w.Wide())
	case StoreStamp:
		return v.Stamp().Cmp(w.Stamp())
	case StoreBytes:
		return strings.Compare(v.text, w.text)
	case StoreList, StoreRow:
		return slices.CompareFunc(v.items, w.items, Value.Compare)
	}
	return cmp.Compare(v.hi, w.hi)
}

// Identical reports whether nothing can tell v from w: not a zone, nor the sign of a zero.
func (v Value) Identical(w Value) bool {
	return v.storage == w.storage && v.hi == w.hi && v.lo == w.lo && v.text == w.text &&
		slices.EqualFunc(v.items, w.items, Value.Identical)
}
