// Package formattest drives a file format through its contract, for the formats' own tests. Unlike
// the scan, it lets a panic through.
package formattest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"testing"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// A Scan says how to read a file. Only Open is needed.
type Scan struct {
	Open       format.Opener
	Name       string
	Options    format.Options
	Columns    []format.Column // nil for all
	Predicates []format.Predicate
	BatchRows  int
	Keep       func(position int64) bool // nil for all
	MostRows   int                       // ends the scan early, if it is not 0
}

// A Result is what a Scan found, up to any error.
type Result struct {
	File      format.File
	Rows      []string // each a JSON array
	Positions []int64
	Batches   []int
	BytesRead int64
	Requests  int
}

// file serves one file's bytes, and counts what is asked of it.
type file struct {
	storage.FS
	data   []byte
	result *Result
}

func (f file) ReadAt(_ context.Context, _ storage.Info, p []byte, offset int64) error {
	if len(p) == 0 {
		return nil
	}
	f.result.BytesRead, f.result.Requests = f.result.BytesRead+int64(len(p)), f.result.Requests+1
	_, err := bytes.NewReader(f.data).ReadAt(p, offset)
	return err
}

// Must is Read for a file that has to be sound.
func (s Scan) Must(t testing.TB, data []byte) *Result {
	t.Helper()
	result, err := s.Read(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// Read decodes data.
func (s Scan) Read(ctx context.Context, data []byte) (result *Result, err error) {
	result = new(Result)
	info := storage.Info{Path: "/" + cmp.Or(s.Name, "file"), Size: int64(len(data))}
	in := format.NewInput(format.NewBlob(file{data: data, result: result}, info))
	defer in.CloseStreams()
	if result.File, err = s.Open(ctx, in, s.Options); err != nil {
		return result, err
	}
	if s.Columns == nil {
		for i, field := range result.File.Schema() {
			s.Columns = append(s.Columns, format.Column{Index: i, Type: field.Type})
		}
	}
	cursor, err := result.File.NewCursor(s.Columns, cmp.Or(s.BatchRows, page.BatchRows))
	if err != nil {
		return result, err
	}
	defer cursor.Close()
	for unit := range result.File.Units() {
		if in.CloseStreams(); !result.File.MayMatch(unit, s.Predicates) {
			continue
		}
		more, err := cursor.Seek(ctx, in, unit, s.Predicates)
		for more && err == nil && (s.MostRows == 0 || len(result.Rows) < s.MostRows) {
			err = s.readBatch(cursor, result)
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return result, err
		}
	}
	return result, nil
}

func (s Scan) readBatch(cursor format.Cursor, result *Result) error {
	batch, err := cursor.Next()
	if err != nil {
		return err
	}
	result.Batches = append(result.Batches, batch.Len)
	var rows []int32
	for row := range int32(batch.Len) {
		if s.Keep == nil || s.Keep(batch.First+int64(row)) {
			rows, result.Positions = append(rows, row), append(result.Positions, batch.First+int64(row))
		}
	}
	p := &page.Page{Len: len(rows), Blocks: make([]*page.Block, len(s.Columns))}
	for i := len(s.Columns) - 1; i >= 0 && len(rows) > 0; i-- {
		if p.Blocks[i], err = cursor.Decode(i, rows); err != nil {
			return page.NotEOF(err)
		}
	}
	result.Rows = append(result.Rows, Rows(p)...)
	return nil
}

// Rows spells each row of p as a JSON array.
func Rows(p *page.Page) []string {
	rows := make([]string, p.Len)
	for row := range rows {
		text := []byte{'['}
		for i, block := range p.Blocks {
			if i > 0 {
				text = append(text, ',')
			}
			text = page.AppendJSON(text, block, row)
		}
		rows[row] = string(append(text, ']'))
	}
	return rows
}

// Equal fails the test at the first row that differs.
func Equal(t testing.TB, got, want []string) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("row %d:\n got %.2000s\nwant %.2000s", i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
}

// Write returns a file of p's rows, which it hands over a batch at a time.
func Write(t testing.TB, create format.Creator, request table.CreateRequest, p *page.Page) []byte {
	t.Helper()
	var data bytes.Buffer
	w, err := create(&data, request)
	for from := 0; from < p.Len && err == nil; from += page.BatchRows {
		err = w.Write(p.Slice(from, min(from+page.BatchRows, p.Len)))
	}
	if err == nil {
		err = w.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}
