package parquet

import (
	"cmp"
	"slices"

	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// A test is a predicate, with the chunk that it is about.
type test struct {
	set    domain.Set
	leaf   *leaf
	chunk  chunk
	bounds domain.Bounds
}

// testsOf leaves out the predicates that no metadata can speak to.
func (f *file) testsOf(unit int, predicates []format.Predicate) []test {
	tests := make([]test, 0, len(predicates))
	for _, p := range predicates {
		if l := f.leafAt(p.Path); l != nil {
			if c, err := f.chunk(unit, l); err == nil { // reading the column reports the error
				tests = append(tests, test{p.Set, l, c, f.bounds(l, c.stats, c.values, new(page.Block))})
			}
		}
	}
	return tests
}

func (f *file) leafAt(path []int) *leaf {
	n := &node{children: f.nodes}
	for _, i := range path {
		if n = n.children[i]; n.stored != nil {
			return nil
		}
	}
	if n.leaf == nil || n.leaf.repeat > 0 || n.leaf.refusal != nil {
		return nil
	}
	return n.leaf
}

func (f *file) MayMatch(unit int, predicates []format.Predicate) bool {
	for _, t := range f.testsOf(unit, predicates) {
		if !t.set.Overlaps(t.bounds) {
			return false
		}
	}
	return true
}

// bounds returns what can be trusted of the statistics of some rows.
func (f *file) bounds(l *leaf, s statistics, rows int64, scratch *page.Block) domain.Bounds {
	ownNulls := l.defined == 1 && l.repetition == pq.Optional // not every writer counts a NULL parent
	b := domain.Bounds{
		NoNulls: l.defined == 0 || ownNulls && s.nulls == 0,
		NoNaN:   s.nans == 0 || l.sqlType.Storage() != page.StoreFloat,
		AllNull: l.defined > 0 && s.nulls == rows && rows > 0 && len(s.min) == 0,
	}
	if s.min == nil || s.max == nil || !f.trustsOrder(l, s) {
		return b
	}
	scratch.Reset(l.sqlType)
	if l.appendOne(scratch, s.min) != nil || l.appendOne(scratch, s.max) != nil {
		return b
	}
	low, high := scratch.Value(0), scratch.Value(1)
	// Rebasing does not quite keep the order of old instants.
	reordered := l.rebase != nil && isOld(low.Stamp())
	if !low.IsNaN() && !high.IsNaN() && low.Compare(high) <= 0 && !reordered {
		b.Min, b.Max = low, high
	}
	return b
}

// trustsOrder reports whether the writer compared values as SQL does. A truncated string still
// bounds its column; any other truncated value is a different one.
func (f *file) trustsOrder(l *leaf, s statistics) bool {
	inBytes := l.physical == pq.ByteArray || l.physical == pq.FixedLenByteArray
	switch {
	case l.physical == pq.Int96, l.column < len(f.oddOrder) && f.oddOrder[l.column], !l.annotation.ordered():
		return false
	case s.signedOrder: // writers of that age also lost the bounds of a page that began with NaN
		return !inBytes && !l.unsigned && l.sqlType.Storage() != page.StoreFloat
	case inBytes && l.annotation == asDecimal:
		return !s.truncated && !f.badDecimals
	}
	return true
}

// ordered is false for the logical types whose order is undefined, or unknown to us.
func (a annotation) ordered() bool { return a <= asFloat16 && a != asInterval && a != asNull }

// mayMatchDictionaries reads the dictionaries that list every value of a tested column.
func (c *cursor) mayMatchDictionaries(tests []test) (bool, error) {
	for _, t := range tests {
		if !t.chunk.onlyIDs || t.set.HasNull() && !t.bounds.NoNulls {
			continue
		}
		at := slices.IndexFunc(c.columns, func(col *column) bool { return col.leaf == t.leaf })
		if at < 0 {
			continue
		}
		if may, err := c.columns[at].dictionaryMeets(t.set); err != nil {
			return false, c.columns[at].explain(err)
		} else if !may {
			return false, nil
		}
	}
	return true, nil
}

func (c *column) dictionaryMeets(set domain.Set) (bool, error) {
	if err := c.loadLeadingDictionary(cmp.Or(c.front, c.stream)); err != nil || c.dict.entries == nil {
		return true, err
	}
	entries := c.dict.entries
	for i := range c.dict.count {
		var v page.Value
		if entries.Type.Storage() == page.StoreBytes {
			v = page.TextValue(entries.Text(i)) // without a copy
		} else {
			v = entries.Value(i)
		}
		if set.Contains(v) {
			return true, nil
		}
	}
	return false, nil
}
