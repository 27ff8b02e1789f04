package iceberg

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/lake/internal/write"
)

const metricsPrefix = "write.metadata.metrics."

// describeFile returns the fields of data_file for a new file.
func (s *snapshot) describeFile(f write.File) []page.Value {
	metrics := map[int][]page.Value{}
	for _, stats := range f.Columns {
		c := s.columns.columns[stats.Field().ID]
		if c == nil || !c.hasBounds() { // a transaction may drop a column after it wrote the file
			continue
		}
		mode := s.metricsMode(c)
		if mode == "none" {
			continue
		}
		put := func(field int, v page.Value) {
			if !v.IsNull() {
				metrics[field] = append(metrics[field], page.IntValue(int64(c.ID)), v)
			}
		}
		put(fileValueCounts, page.IntValue(f.Rows))
		put(fileNullCounts, page.IntValue(stats.Nulls))
		if c.Type.Storage() == page.StoreFloat {
			put(fileNaNCounts, page.IntValue(stats.NaNs))
		}
		if mode != "counts" && !stats.Min.IsNull() {
			lower, upper := shortened(c.Type, stats.Min, stats.Max, mode)
			put(fileLowerBounds, encodeValue(c.Type, lower))
			put(fileUpperBounds, encodeValue(c.Type, upper))
		}
	}
	file := []page.Value{
		fileContent: page.IntValue(contentData), filePath: page.TextValue(s.paths.record(f.Path)), fileFormat: page.TextValue(string(s.fileFormat())),
		filePartition: page.RowValue(f.Partition), fileRowCount: page.IntValue(f.Rows), fileSize: page.IntValue(f.Size), fileContentSize: {},
	}
	for field, pairs := range metrics {
		file[field] = page.ListValue(pairs)
	}
	return file
}

// metricsMode is none, counts, truncate(n) or full. A table may keep a column's values out of its metadata.
func (s *snapshot) metricsMode(c *column) string {
	mode := cmp.Or(s.Properties[metricsPrefix+"column."+s.columns.fullName(c)], s.Properties[metricsPrefix+"default"])
	if mode == "" && int64(c.path[0]) >= s.intProperty(metricsPrefix+"max-inferred-column-defaults", 100) {
		return "none"
	}
	return strings.ToLower(mode)
}

// shortened cuts the bounds of text and bytes, so that they still enclose the values. One that cannot be had is NULL.
func shortened(t *page.Type, least, most page.Value, mode string) (lower, upper page.Value) {
	switch {
	case t.Kind == page.UUID && least.Text()[0]>>7 != most.Text()[0]>>7: // Java would take them to be the wrong way round
		return lower, upper
	case t.Kind == page.Varchar && (!utf8.ValidString(least.Text()) || !utf8.ValidString(most.Text())):
		return lower, upper
	case mode == "full" || t.Kind != page.Varchar && t.Kind != page.Varbinary:
		return least, most
	}
	cutter := transform{name: truncate}
	if _, err := fmt.Sscanf(mode, "truncate(%d)", &cutter.width); err != nil || cutter.width < 1 {
		cutter.width = 16
	}
	lower, upper = cutter.cut(t, least), cutter.cut(t, most)
	switch {
	case upper.Compare(most) == 0:
		return lower, upper
	case t.Kind == page.Varbinary:
		return lower, pastPrefix(upper.Text())
	}
	return lower, pastText(upper.Text())
}

// pastText is pastPrefix for a result that must be valid UTF-8.
func pastText(prefix string) page.Value {
	const firstSurrogate, pastSurrogates = 0xd800, 0xe000
	for prefix != "" {
		last, size := utf8.DecodeLastRuneInString(prefix)
		if prefix, last = prefix[:len(prefix)-size], last+1; last == firstSurrogate {
			last = pastSurrogates
		}
		if utf8.ValidRune(last) {
			return page.TextValue(prefix + string(last))
		}
	}
	return page.Value{}
}

// signedZero gives a floating-point zero a sign, since Iceberg puts -0 below 0.
func signedZero(v page.Value, sign float64) page.Value {
	if v.Storage() == page.StoreFloat && v.Float() == 0 {
		return page.FloatValue(math.Copysign(0, sign))
	}
	return v
}
