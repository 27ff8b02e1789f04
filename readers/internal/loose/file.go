// Package loose reads CSV and JSON files as people save them, with nothing but their own bytes to
// describe them, and writes such files.
//
// Opening a file surveys all of it, since a type that was guessed from a sample would fail on a late
// row. The survey also finds where records start, so that any number of threads can read them.
package loose

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
	"github.com/lakesql/lakesql/readers/internal/text"
)

// maxColumns bounds a file's columns.
const maxColumns = 10_000

// A grammar is the rules of one file. It never changes, and gives each goroutine its own tools.
type grammar interface {
	// newSurveyor returns a step that adds records' values to a new root, which it also returns.
	newSurveyor() (step, *evidence)
	// newCutter returns what finds records' cells, one for each field of root.
	newCutter(root *evidence) cutter
	// newParser returns what reads the cells of a column.
	newParser(column *evidence, t *page.Type) parser
	// resume guesses where the first record starts after a line's end, or returns -1.
	resume(text []byte) int
	// settle decides how the surveyed columns spell their values, and drops those that are none.
	settle(root *evidence) error
}

// A step moves past some records that start before a position, and counts the rows among them. After
// errShort, the window is at the record that it cuts off.
type step func(w *window, end int) (rows int, err error)

// A Survey is all that a pass over a file has shown. It never changes.
type Survey struct {
	wrapping text.Wrapping
	newline  byte
	grammar  grammar
	root     *evidence
	units    []format.Unit
	lines    []int64 // before each unit
}

// Take surveys a file.
func Take(ctx context.Context, e *env.Env, blob *format.Blob, kind table.Format, how *table.Loose) (*Survey, error) {
	in := format.NewInput(blob)
	defer in.CloseStreams()
	properties := map[string]string{}
	if how.Encoding != "" {
		properties["serialization.encoding"] = how.Encoding
	}
	wrapping, err := text.WrappingOf(ctx, in, properties)
	if err != nil {
		return nil, err
	}
	s, w := &Survey{wrapping: wrapping, newline: '\n'}, &window{}
	defer w.close()
	if err := w.open(ctx, in, wrapping, 0); err != nil {
		return nil, err
	}
	if bytes.IndexByte(w.data, '\n') < 0 && bytes.IndexByte(w.data, '\r') >= 0 {
		s.newline = '\r'
	}
	w.newline, w.at = s.newline, len(w.data)-len(bytes.TrimPrefix(w.data, []byte("\ufeff")))
	if kind == table.JSON {
		s.grammar, err = sniffJSON(w, how)
	} else {
		s.grammar, err = sniffCSV(w, how, in.Path)
	}
	if err != nil {
		return nil, atLine(w.line(), err)
	}
	if err := s.surveyRecords(ctx, e, blob, w); err != nil {
		return nil, err
	}
	return s, s.grammar.settle(s.root)
}

// Evidence returns what the values have shown of the columns.
func (s *Survey) Evidence() table.Evidence { return s.root }

// Rows counts the file's rows.
func (s *Survey) Rows() (rows int64) {
	for _, unit := range s.units {
		rows += unit.Rows
	}
	return rows
}

// Footprint estimates the bytes that s holds.
func (s *Survey) Footprint() int64 { return int64(32*len(s.units)) + s.root.footprint() }

// As returns the file as some columns, each read straight from its text. Those that it lacks are
// left out. If they were declared, and a CSV file lacks any, they go by position.
func (s *Survey) As(columns []page.Field, declared bool) (format.File, error) {
	f := &file{Survey: s}
	var missing string
	inPlace := true
	for i, column := range columns {
		j := s.root.find(column.Name, columns)
		if j < 0 {
			missing = column.Name
			continue
		}
		f.schema, f.fields, inPlace = append(f.schema, column), append(f.fields, j), inPlace && i == j
	}
	if _, isCSV := s.grammar.(*csv); !declared || !isCSV || missing == "" || len(s.root.fields) == 0 {
		return f, nil
	}
	if names := page.Names(s.root.Columns()); !inPlace || len(columns) != len(names) {
		return nil, errs.New(errs.Invalid, "the file has no column %q, nor just the %d that were given, in their order; it has %s",
			missing, len(columns), fmt.Sprintf("%.500q", names))
	}
	f.schema, f.fields = columns, nil
	for i, field := range s.root.fields {
		if !field.dropped {
			f.fields = append(f.fields, i)
		}
	}
	return f, nil
}

type file struct {
	*Survey
	schema []page.Field
	fields []int // of the root, for each of schema
}

func (f *file) Schema() []page.Field                { return f.schema }
func (*file) Metadata() map[string]string           { return nil }
func (f *file) Units() []format.Unit                { return slices.Clip(f.units) }
func (*file) MayMatch(int, []format.Predicate) bool { return true }
