package parquet

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/readers/internal/format"
)

const testdata = "../../../testdata/parquet"

var variants = []string{"dictionary", "indexed", "fallback", "plain", "bloom", "delta", "split", "int96"}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func variantBytes(name string) []byte {
	return must(os.ReadFile(filepath.Join(testdata, "variants", name+".parquet")))
}

// expectedRows returns the rows that pyarrow was given.
func expectedRows() []string {
	packed := must(os.ReadFile(filepath.Join(testdata, "rows.jsonl.gz")))
	text := must(io.ReadAll(must(gzip.NewReader(strings.NewReader(string(packed))))))
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

// opened is a file with its Input.
type opened struct {
	format.File
	in *format.Input
}

func open(data []byte) (opened, error) {
	ctx, store := context.Background(), storage.NewMemory(time.Now)
	if err := storage.Put(ctx, store, "f", data); err != nil {
		return opened{}, err
	}
	in := format.NewInput(format.NewBlob(store, storage.Info{Path: "f", Size: int64(len(data))}))
	f, err := Open(ctx, in, format.Options{})
	return opened{f, in}, err
}

// A reading says what to decode. The zero one takes everything.
type reading struct {
	columns    []format.Column
	predicates []format.Predicate
	mostRows   int
	pick       func(format.Batch) []int32
}

// each hands use the decoded rows of every batch, with their positions in the file.
func (f opened) each(r reading, use func(positions []int64, p *page.Page)) error {
	if r.columns == nil {
		for i, field := range f.Schema() {
			r.columns = append(r.columns, format.Column{Index: i, Type: field.Type})
		}
	}
	if r.pick == nil {
		r.pick = func(b format.Batch) []int32 { return page.AllRows(nil, b.Len) }
	}
	if r.mostRows == 0 {
		r.mostRows = page.BatchRows
	}
	cursor, err := f.NewCursor(r.columns, r.mostRows)
	if err != nil {
		return err
	}
	defer cursor.Close()
	for unit := range f.Units() {
		if f.MayMatch(unit, r.predicates) {
			if err := f.eachIn(cursor, unit, r, use); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f opened) eachIn(cursor format.Cursor, unit int, r reading, use func([]int64, *page.Page)) error {
	defer f.in.CloseStreams()
	if ok, err := cursor.Seek(context.Background(), f.in, unit, r.predicates); !ok {
		return err
	}
	for {
		batch, err := cursor.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		rows := r.pick(batch)
		if len(rows) == 0 {
			continue
		}
		p := &page.Page{Len: len(rows), Blocks: make([]*page.Block, len(r.columns))}
		for i := range p.Blocks {
			if p.Blocks[i], err = cursor.Decode(i, rows); err != nil {
				return err
			}
		}
		positions := make([]int64, len(rows))
		for i, row := range rows {
			positions[i] = batch.First + int64(row)
		}
		use(positions, p)
	}
}

func spell(p *page.Page, row int) string {
	cells := make([]string, len(p.Blocks))
	for i, b := range p.Blocks {
		cells[i] = string(page.AppendJSON(nil, b, row))
	}
	return "[" + strings.Join(cells, ",") + "]"
}

// rowsOf spells the rows of a file.
func rowsOf(data []byte, r reading) (rows []string, err error) {
	f, err := open(data)
	if err != nil {
		return nil, err
	}
	err = f.each(r, func(_ []int64, p *page.Page) {
		for i := range p.Len {
			rows = append(rows, spell(p, i))
		}
	})
	return rows, err
}

func sameRows(t *testing.T, got, want []string) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			t.Fatalf("row %d:\n got %s\nwant %s", i, got[i], want[i])
		}
	}
}
