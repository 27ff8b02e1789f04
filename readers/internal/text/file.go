// Package text reads Hive's line formats, as a metastore's properties describe them: delimited
// text (LazySimpleSerDe), CSV (OpenCSVSerde) and JSON lines (Hive's and OpenX's JsonSerDe).
package text

import (
	"context"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// Limits on what a file may ask for.
const (
	maxLineBytes   = 64 << 20
	maxFooterLines = 10_000
	maxItems       = 4 << 20 // Block entries filled by the arrays and maps of one value
)

const unitBytes = 8 << 20

// A dialect cuts lines into cells and reads their values. It is for one goroutine.
type dialect interface {
	// split sets the cells of a line's columns, which start out nil and stay so for a missing value.
	// They must last as long as line, which split may overwrite. It returns false if the line is no row.
	split(line []byte, cells [][]byte) (bool, error)
	// newParser returns a function that adds a cell, which is not nil, to a Block of type t.
	newParser(t *page.Type) parser
}

type parser func(dst *page.Block, cell []byte) error

type file struct {
	columns        []page.Field
	newDialect     func() dialect
	wrapping       Wrapping
	header, footer int // lines to leave out
	units          []format.Unit
}

// Open checks the table's properties, and looks at the start of the file.
func Open(ctx context.Context, in *format.Input, options format.Options) (_ format.File, err error) {
	properties := options.Properties
	f := &file{columns: options.Columns}
	if len(f.columns) == 0 {
		return nil, errs.New(errs.Invalid, "a %s file needs a metastore to describe its columns", options.Format)
	}
	if f.header, err = lineCount(properties, "skip.header.line.count"); err != nil {
		return nil, err
	}
	if f.footer, err = lineCount(properties, "skip.footer.line.count"); err != nil {
		return nil, err
	}
	if f.footer > maxFooterLines {
		return nil, errs.New(errs.Limit, "skip.footer.line.count is over %d", maxFooterLines)
	}
	if f.wrapping, err = WrappingOf(ctx, in, properties); err != nil {
		return nil, err
	}
	if f.newDialect, err = dialectOf(options, f.wrapping.charset != nil); err != nil {
		return nil, err
	}
	step := int64(unitBytes)
	if !f.wrapping.Splittable() || options.Positions || f.header > 1 || f.footer > 0 {
		step = in.Size
	}
	for at := int64(0); at < in.Size; at += step {
		f.units = append(f.units, format.Unit{Offset: at, Length: min(step, in.Size-at), Rows: -1})
	}
	return f, nil
}

func dialectOf(options format.Options, transcoded bool) (func() dialect, error) {
	for _, key := range [...]string{"line.delim", "textinputformat.record.delimiter"} {
		if ending, ok := options.Properties[key]; ok && ending != "10" && strings.Trim(ending, "\r\n") != "" {
			return nil, errs.Unsupportedf("the line ending %q (%s)", ending, key)
		}
	}
	scalars, err := scalarsOf(options.Properties)
	switch {
	case err != nil:
		return nil, err
	case isRegexSerDe(options.Properties):
		return matchedOf(options.Properties, scalars, len(options.Columns))
	case options.Format == table.CSV:
		return csvOf(options.Properties, scalars)
	case options.Format == table.JSON:
		return jsonOf(options.Properties, scalars, options.Columns), nil
	}
	return delimitedOf(options.Properties, scalars, transcoded)
}

func lineCount(properties map[string]string, key string) (int, error) {
	text, ok := properties[key]
	count, err := strconv.Atoi(strings.TrimSpace(text))
	if ok && (err != nil || count < 0) {
		return 0, errs.New(errs.Invalid, "the table's property %s is %q, which is not a number of lines", key, text)
	}
	return count, nil
}

func isTrue(text string) bool { return strings.EqualFold(text, "true") }

func (f *file) Schema() []page.Field      { return f.columns }
func (*file) Metadata() map[string]string { return nil }
func (f *file) Units() []format.Unit      { return f.units }

// MayMatch is always true, as text has no statistics.
func (*file) MayMatch(int, []format.Predicate) bool { return true }

func (f *file) Footprint() int64 {
	const bytesPerUnit = 24
	return int64(bytesPerUnit * len(f.units))
}
