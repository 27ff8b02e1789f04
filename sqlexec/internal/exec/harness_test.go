package exec

import (
	"context"
	"io"
	"iter"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
	"github.com/lakesql/lakesql/sqlexec/internal/sample"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type row = []page.Value

var bigint = page.Of(page.BigInt)

// fakeTable has a split for each file, whose pages come from code.
type fakeTable struct {
	table.Basic
	files  int
	read   func(ctx context.Context, file int) (page.Source, error)
	listed atomic.Int64
	wanted table.Constraint
}

func (f *fakeTable) Splits(_ context.Context, wanted table.Constraint) iter.Seq2[table.Split, error] {
	f.wanted = wanted
	return func(yield func(table.Split, error) bool) {
		for file := range f.files {
			f.listed.Add(1)
			read := func(ctx context.Context) (page.Source, error) { return f.read(ctx, file) }
			if !yield(table.Split{Columns: f.Def.Columns, Computed: read}, nil) {
				return
			}
		}
	}
}

func (f *fakeTable) scan(types ...*page.Type) *plan.Scan {
	n := &plan.Scan{Snapshot: f, Limit: plan.None}
	for c, t := range types {
		n.Columns, n.Output = append(n.Columns, page.Field{Name: "c" + strconv.Itoa(c), Type: t}), append(n.Output, c)
	}
	f.Def.Columns = n.Columns
	return n
}

// randomScan returns a scan of a few files, and its rows.
func randomScan(s *sample.Source, types []*page.Type, mostPerPage int) (*plan.Scan, []row) {
	var rows []row
	files := make([][]*page.Page, s.IntN(7))
	for file := range files {
		for range s.IntN(3) {
			p := s.Page(types, 1+s.IntN(mostPerPage))
			files[file], rows = append(files[file], p), append(rows, sample.Rows(p)...)
		}
	}
	f := &fakeTable{files: len(files), read: func(_ context.Context, file int) (page.Source, error) {
		return page.SourceOf(files[file]...), nil
	}}
	return f.scan(types...), rows
}

// counting returns a table whose one column counts from 0, with the given pages in each file.
func counting(files, pages int) (*plan.Scan, *fakeTable) {
	f := &fakeTable{files: files, read: func(_ context.Context, file int) (page.Source, error) {
		return &counter{next: int64(file * pages * page.BatchRows), pages: pages}, nil
	}}
	return f.scan(bigint), f
}

func rowsOf(ctx context.Context, e *env.Env, n plan.Node) (rows []row, err error) {
	source, err := Run(ctx, e, n)
	if err != nil {
		return nil, err
	}
	err = page.Drain(ctx, source, func(p *page.Page) error {
		rows = append(rows, sample.Rows(p)...)
		return nil
	})
	return rows, err
}

// expect checks a plan's rows, in order, with one thread and with many, in memory and spilled.
func expect(t *testing.T, seed int, n plan.Node, want []row) {
	t.Helper()
	check(t, seed, n, want, func([]row) {})
}

func expectInAnyOrder(t *testing.T, seed int, n plan.Node, want []row) {
	t.Helper()
	check(t, seed, n, want, func(rows []row) { slices.SortFunc(rows, compareRows) })
}

func check(t *testing.T, seed int, n plan.Node, want []row, arrange func([]row)) {
	t.Helper()
	arrange(want)
	for _, s := range []env.Settings{{Threads: 1}, {Threads: 8}, {Threads: 1 + seed%3, FixedRoom: []int64{1, 4 << 10, 24 << 10, 128 << 10}[seed%4]}} {
		s.Poison = true
		e := env.New(s)
		got, err := rowsOf(t.Context(), e, n)
		if err != nil || len(got) != len(want) {
			t.Fatalf("seed %d, %d threads, room %d: got %d rows and %v, want %d rows", seed, s.Threads, s.FixedRoom, len(got), err, len(want))
		}
		arrange(got)
		for i := range got {
			if compareRows(got[i], want[i]) != 0 {
				t.Fatalf("seed %d, %d threads, room %d: row %d is %v, want %v", seed, s.Threads, s.FixedRoom, i, got[i], want[i])
			}
		}
		expectIdle(t, e)
	}
}

func expectIdle(t *testing.T, e *env.Env) {
	t.Helper()
	if e.Reserved() != 0 {
		t.Fatalf("%d bytes are still reserved", e.Reserved())
	}
	if spilled := e.AddSpilled(0); spilled != 0 {
		t.Fatalf("%d bytes are still on disk", spilled)
	}
	if e.BusyThreads() != 0 {
		t.Fatalf("%d threads are still held", e.BusyThreads())
	}
}

func compareRows(a, b row) int { return slices.CompareFunc(a, b, page.Value.Compare) }

func function(t *testing.T, name string, args ...*page.Type) *agg.Function {
	t.Helper()
	f, err := agg.ResolveWindow(name, args)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

type counter struct {
	next  int64
	pages int
	block page.Block
}

func (c *counter) Next(context.Context) (*page.Page, error) {
	if c.pages--; c.pages < 0 {
		return nil, io.EOF
	}
	c.block.Resize(bigint, page.BatchRows)
	for i := range c.block.Ints {
		c.block.Ints[i], c.next = c.next, c.next+1
	}
	return &page.Page{Len: c.block.Len, Blocks: []*page.Block{&c.block}}, nil
}

func (*counter) Close() error { return nil }
