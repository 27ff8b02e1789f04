package exec

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// Analyze runs a plan to its end, and describes what each node did, with the files that it opened if asked.
func Analyze(ctx context.Context, e *env.Env, root plan.Node, listFiles bool) (map[plan.Node]string, error) {
	c := newCompiler(e)
	c.figures = map[plan.Node]*figures{}
	rows, err := start(ctx, c, root)
	if err == nil {
		err = page.Drain(ctx, rows, func(*page.Page) error { return nil })
	}
	if err != nil {
		return nil, err
	}
	notes := make(map[plan.Node]string, len(c.figures))
	for n, f := range c.figures {
		notes[n] = f.String()
		if slices.Sort(f.files); listFiles {
			for _, path := range slices.Compact(f.files) {
				notes[n] += "\nfile: " + path
			}
		}
	}
	return notes, nil
}

type figures struct {
	rows, time atomic.Int64
	memory     env.Gauge
	keepers    []*keeper
	scans      []*env.Counters // one for each time that a Scan started

	mu    sync.Mutex
	files []string
}

func (c *compiler) figuresOf(n plan.Node) *figures {
	if c.figures[n] == nil {
		c.figures[n] = new(figures)
	}
	return c.figures[n]
}

// measured has n's figures, if they are wanted, count the rows of its flow and the time spent in it.
// The operators below are measured in turn, so each is charged only its own time.
func (c *compiler) measured(n plan.Node, f flow) flow {
	if c.figures == nil {
		return f
	}
	own := c.figuresOf(n)
	for _, p := range f {
		start := p.start
		p.start = func(ctx context.Context) (supply, error) {
			defer own.charge(ctx)()
			return start(ctx)
		}
	}
	return f.through(func(input operator) operator {
		return func(ctx context.Context) (*page.Page, error) {
			defer own.charge(ctx)()
			p, err := input(ctx)
			if p != nil {
				own.rows.Add(int64(p.Len))
			}
			return p, err
		}
	})
}

// A notingScanner lists the files that it opens.
type notingScanner struct {
	table.Scanner
	of *figures
}

func (s notingScanner) Open(ctx context.Context, split table.Split) ([]table.Part, error) {
	if split.File.Path != "" {
		s.of.mu.Lock()
		s.of.files = append(s.of.files, split.File.Path)
		s.of.mu.Unlock()
	}
	return s.Scanner.Open(ctx, split)
}

// charge bills f for a worker's time until the function that it returns is called.
func (f *figures) charge(ctx context.Context) (end func()) {
	thread := env.ThreadOf(ctx)
	before := thread.Charge(&f.time)
	return func() { thread.Charge(before) }
}

func (f *figures) String() string {
	text := fmt.Sprintf("rows: %d", f.rows.Load()) + f.reading()
	text += fmt.Sprintf("\ntime: %.1f ms", time.Duration(f.time.Load()).Seconds()*1e3)
	if len(f.keepers) > 0 {
		text += "; memory: " + env.FormatSize(f.memory.Peak())
	}
	var spilled int64
	for _, k := range f.keepers {
		spilled += k.store.Written()
	}
	if spilled > 0 {
		text += "; spilled: " + env.FormatSize(spilled)
	}
	return text
}

func (f *figures) reading() (text string) {
	if len(f.scans) == 0 {
		return text
	}
	total := func(which env.Counter) (n int64) {
		for _, counters := range f.scans {
			n += counters.Get(which)
		}
		return n
	}
	for _, unit := range []struct {
		name          string
		read, skipped env.Counter
	}{
		{"partitions", env.PartitionsRead, env.PartitionsSkipped},
		{"files", env.FilesRead, env.FilesSkipped},
		{"row groups", env.RowGroupsRead, env.RowGroupsSkipped},
		{"bytes", env.BytesRead, env.BytesSkipped},
	} {
		text += fmt.Sprintf("; %s: %d read, %d skipped", unit.name, total(unit.read), total(unit.skipped))
	}
	return text + fmt.Sprintf("; rows scanned: %d; requests: %d", total(env.RowsScanned), total(env.Requests))
}
