package parquet

import (
	"math"
	"slices"

	parquetgo "github.com/parquet-go/parquet-go"
)

// This file keeps parquet-go from writing a page index that would mislead other engines.

// boundLength returns how long the bounds of a page may be. The library cannot shorten a maximum
// that starts with 0xFF bytes, which text never has.
func boundLength(shredders []*shredder) func(path []string) int {
	const forText, unlimited = 64, 0
	for _, s := range shredders {
		if slices.ContainsFunc(s.leaves, func(l *leafWriter) bool { return l.binary }) {
			return func([]string) int { return unlimited }
		}
	}
	return func([]string) int { return forText }
}

// mended returns a leaf whose pages span low to high if they hold only NULL or NaN. The library
// would leave out the entry of a fixed-length type, and write NaN, which the format forbids.
func mended(t parquetgo.Type, low, high parquetgo.Value) parquetgo.Node {
	return parquetgo.Leaf(&mendedType{t, low, high})
}

type mendedType struct {
	parquetgo.Type
	low, high parquetgo.Value
}

func (t *mendedType) NewColumnIndexer(sizeLimit int) parquetgo.ColumnIndexer {
	return mendedIndexer{t.Type.NewColumnIndexer(sizeLimit), t}
}

type mendedIndexer struct {
	parquetgo.ColumnIndexer
	of *mendedType
}

func (i mendedIndexer) IndexPage(values, nulls int64, low, high parquetgo.Value) {
	kind := i.of.Kind()
	if low.IsNull() || kind == parquetgo.Float && math.IsNaN(float64(low.Float())) || kind == parquetgo.Double && math.IsNaN(low.Double()) {
		low, high = i.of.low, i.of.high
	}
	i.ColumnIndexer.IndexPage(values, nulls, low, high)
}
