package cast

import (
	"math"

	"github.com/lakesql/lakesql/internal/page"
)

// A bulk fills the values of dst from the flat block src, paying no heed to NULLs. It returns
// false if some value needs the general path.
type bulk func(dst, src *page.Block) bool

func (r rules) bulk(from, to *page.Type) bulk {
	short := func(t *page.Type) bool { return t.IsNumeric() && t.Storage() == page.StoreInt }
	switch {
	case short(from) && to.Kind == page.Double:
		return shortsToDoubles
	case short(from) && short(to) && from.Scale <= to.Scale:
		return scaleShorts
	case short(from) && to.Storage() == page.StoreWide && from.Scale <= to.Scale:
		return widenShorts
	case isStamp(from) && isStamp(to) && (from.Kind == to.Kind || r.scanning() && from.Kind == page.Timestamp):
		if r.cutsNanos(to) {
			return cutStamps
		}
		return roundStamps
	case isStamp(from) && to.Kind == page.Date:
		return stampsToDates
	}
	return nil
}

func shortsToDoubles(dst, src *page.Block) bool {
	unit, out := math.Pow10(src.Type.Scale), dst.Floats[:len(src.Ints)]
	var spread uint64
	for i, v := range src.Ints {
		out[i] = float64(v) / unit
		spread |= uint64(v + 1<<53)
	}
	return spread < 1<<54 || src.Type.Scale == 0 // or there would be two roundings
}

func scaleShorts(dst, src *page.Block) bool {
	greatest := int64(page.Pow10(dst.Type.Precision).Lo) - 1
	least := -greatest
	if dst.Type.IsInteger() {
		least, greatest = IntRange(dst.Type)
	}
	factor := int64(page.Pow10(dst.Type.Scale - src.Type.Scale).Lo)
	least, greatest = least/factor, greatest/factor
	out := dst.Ints[:len(src.Ints)]
	for i, v := range src.Ints {
		if v < least || v > greatest {
			return false
		}
		out[i] = v * factor
	}
	return true
}

func widenShorts(dst, src *page.Block) bool {
	from, to := AsDecimal(src.Type), dst.Type
	if from.Precision-from.Scale > to.Precision-to.Scale {
		return false
	}
	factor, out := page.Pow10(to.Scale-from.Scale), dst.Wides[:len(src.Ints)]
	for i, v := range src.Ints {
		if out[i] = page.Widen(v); to.Scale != from.Scale {
			out[i], _ = out[i].Mul(factor) // the types rule out overflow
		}
	}
	return true
}

func roundStamps(dst, src *page.Block) bool {
	out, precision := dst.Stamps[:len(src.Stamps)], dst.Type.Precision
	for i, s := range src.Stamps {
		out[i] = RoundStamp(s, precision)
	}
	return true
}

func stampsToDates(dst, src *page.Block) bool {
	out, zones := dst.Ints[:len(src.Stamps)], page.Zone(0)
	for i, s := range src.Stamps {
		out[i], zones = page.FloorDiv(s.Micros, microsPerDay), zones|s.Zone
	}
	return zones == 0
}

func cutStamps(dst, src *page.Block) bool {
	out := dst.Stamps[:len(src.Stamps)]
	for i, s := range src.Stamps {
		s.Nanos = 0
		out[i] = s
	}
	return true
}
