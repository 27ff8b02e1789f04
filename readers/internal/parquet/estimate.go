package parquet

import (
	"cmp"
	"math"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// sampledChunks bounds the work of an estimate, however wide and long the file is.
const sampledChunks = 2000

// Estimate implements format.Estimator.
func (f *file) Estimate() table.Stats {
	var parts []table.Stats
	var rows int64
	var scratch page.Block
	for unit := range table.Sample(len(f.groups), sampledChunks/max(len(f.leaves), 1)) {
		group := &f.groups[unit]
		part := table.Stats{Rows: table.Know(float64(group.rows)), Columns: map[string]table.ColumnStats{}}
		for i, field := range f.schema {
			if l := f.leafAt([]int{i}); l != nil {
				if c, err := f.chunk(unit, l); err == nil { // reading the column reports the error
					bounds := f.bounds(l, c.stats, c.values, &scratch)
					part.Columns[field.Name] = table.ColumnStats{
						Min: bounds.Min, Max: bounds.Max, Distinct: c.distinctValues(l),
						NullFraction: table.Known[float64]{Value: float64(max(c.stats.nulls, 0)) / float64(c.values), OK: c.stats.nulls >= 0},
					}
				}
			}
		}
		parts, rows = append(parts, part), group.firstRow+group.rows
	}
	return table.Extrapolate(parts, float64(rows))
}

// distinctValues takes the writer's word, or else judges by the sizes of the dictionary and of the ids.
// Both sizes are compressed, so each gives too few.
func (c *chunk) distinctValues(l *leaf) table.Known[float64] {
	const headerBytes, lengthBytes = 16, 4
	dictionary, values := c.firstData-c.pages.offset, float64(c.values-max(c.stats.nulls, 0))
	switch {
	case c.stats.distinct > 0:
		return table.Know(min(float64(c.stats.distinct), values))
	case !c.onlyIDs || dictionary <= 0 || values <= 0:
		return table.Known[float64]{}
	}
	entryBytes := cmp.Or(l.width, lengthBytes+(len(c.stats.min)+len(c.stats.max))/2)
	idBits := 8 * float64(c.pages.length-dictionary) / values
	byIDs := min(math.Exp2(idBits-0.5), float64(dictionary)) // a width is rounded up, and an entry takes a byte
	return table.Know(min(max(float64(dictionary-headerBytes)/float64(entryBytes), byIDs, 1), values))
}
