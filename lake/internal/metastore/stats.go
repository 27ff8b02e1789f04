package metastore

import "github.com/lakesql/lakesql/internal/page"

// ColumnStats describes one column. Numbers are negative where unknown.
type ColumnStats struct {
	Min, Max        string // as SQL would cast them to text; empty if unknown
	Nulls, Distinct int64
	AverageSize     float64 // of the values that are not NULL
	TotalSize       int64
}

// UnknownStats returns the ColumnStats that says nothing.
func UnknownStats() ColumnStats {
	return ColumnStats{Nulls: -1, Distinct: -1, AverageSize: -1, TotalSize: -1}
}

// DecimalText spells a decimal bound that is stored as big-endian two's complement.
func DecimalText(unscaled []byte, scale int) string {
	v, ok := page.Int128FromBytes(unscaled)
	if ok && scale < 0 && scale >= -page.MaxDecimal {
		v, ok = v.Rescale(-scale)
		scale = 0
	}
	if !ok || len(unscaled) == 0 || scale < 0 || scale > page.MaxDecimal {
		return ""
	}
	return string(page.AppendDecimal(nil, v, scale))
}

// BooleanStats returns the statistics of a BOOLEAN column from its counts.
func BooleanStats(trues, falses, nulls int64) ColumnStats {
	stats := UnknownStats()
	stats.Nulls = nulls
	if trues >= 0 && falses >= 0 {
		stats.Distinct = min(trues, 1) + min(falses, 1)
	}
	return stats
}

// WithoutNull takes NULL out of Distinct, where Hive and Glue count it as a value.
func (s ColumnStats) WithoutNull() ColumnStats {
	if s.Nulls > 0 && s.Distinct > 1 {
		s.Distinct--
	}
	return s
}
