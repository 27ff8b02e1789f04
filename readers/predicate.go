package readers

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// predicates restates d in terms of the file's own leaves, leaving out what cannot be restated safely.
func (l *layout) predicates(w *wishlist, d domain.Domain) []format.Predicate {
	var predicates []format.Predicate
	for column, set := range d.Sets() {
		names := column.Names()
		for _, i := range w.byName[names[0]] {
			path, leaf := l.origins[i].leaf(names[1:])
			if leaf == nil {
				continue
			}
			if stored, ok := storedSet(set, leaf.field.Type, leaf.from); ok {
				predicates = append(predicates, format.Predicate{Path: path, Set: stored})
			}
			break
		}
	}
	return predicates
}

// leaf follows names through ROWs, and returns the path in the file, or nil if the file is not read there.
func (o origin) leaf(names []string) (path []int, s *shape) {
	if s = o.shape; s == nil || o.inherits != nil {
		return nil, nil
	}
	if o.within >= 0 {
		path = append(path, o.within)
	}
	path = append(path, s.index)
	for _, name := range names {
		i := page.Find(s.field.Type.Fields, name)
		if s.field.Type.Kind != page.Row || i < 0 || s.children == nil || s.children[i].index < 0 {
			return nil, nil
		}
		s = s.children[i]
		path = append(path, s.index)
	}
	return path, s
}

// storedSet returns a set of the file's type that holds every value which converts to one in set.
func storedSet(set domain.Set, to, from *page.Type) (domain.Set, bool) {
	switch {
	case to.IsInteger() && from.IsInteger():
		return set, from.Kind <= to.Kind || !set.HasNull() // Hive reads what does not fit as NULL
	case to.Kind == page.Double && from.Kind == page.Real:
		return set, true
	case to.Kind == page.Decimal && from.Kind == page.Decimal:
		if from.Scale != to.Scale || from.Precision > to.Precision && set.HasNull() {
			return set, false
		}
		return mapRanges(set, func(r domain.Range) domain.Range { return storedDecimals(r, from) }), true
	case to.Storage() == page.StoreStamp && from.Storage() == page.StoreStamp:
		if from.Precision <= to.Precision {
			return set, true
		}
		return mapRanges(set, func(r domain.Range) domain.Range { return beforeRounding(r, to.Precision) }), true
	case to.Kind == page.Varchar && (from.Kind == page.Varchar || from.Kind == page.Varbinary):
		if to.Precision == 0 || from.Precision > 0 && from.Precision <= to.Precision {
			return set, true
		}
		return mapRanges(set, func(r domain.Range) domain.Range { return beforeTruncation(r, to.Precision) }), true
	case to.Kind == page.Time && from.Kind == page.Time:
		return set, from.Precision <= to.Precision
	}
	return set, !to.IsNested() && from.Equal(to)
}

func mapRanges(set domain.Set, change func(domain.Range) domain.Range) domain.Set {
	ranges := slices.Clone(set.Ranges())
	for i, r := range ranges {
		ranges[i] = change(r)
	}
	return domain.Ranges(ranges...).WithNull(set.HasNull()).WithNaN(set.HasNaN())
}

// storedDecimals moves a range between short and long storage.
func storedDecimals(r domain.Range, stored *page.Type) domain.Range {
	move := func(v page.Value) page.Value {
		if v.IsNull() {
			return v
		}
		if _, fits := v.Wide().Int64(); !fits && stored.Storage() == page.StoreInt {
			return page.IntValue(int64(v.Wide().Sign()) * math.MaxInt64) // beyond every short decimal, as v is
		}
		return page.DecimalValue(stored, v.Wide())
	}
	r.Low, r.High = move(r.Low), move(r.High)
	return r
}

// beforeRounding widens a range of timestamps by one unit of the given precision on each side.
func beforeRounding(r domain.Range, precision int) domain.Range {
	unit := int64(math.Pow10(max(6-precision, 0)))
	shift := func(v page.Value, micros int64) page.Value {
		if v.IsNull() {
			return v
		}
		stamp := v.Stamp()
		stamp.Micros += micros
		return page.StampValue(stamp)
	}
	return domain.Range{Low: shift(r.Low, -unit), High: shift(r.High, unit)}
}

// beforeTruncation admits the longer texts that varchar(length) cuts down to the high end.
func beforeTruncation(r domain.Range, length int) domain.Range {
	if !r.High.IsNull() && utf8.RuneCountInString(r.High.Text()) >= length {
		r.High, r.HighOpen = page.TextValue(string([]rune(r.High.Text())[:length])+"\xff"), false
	}
	return r
}
