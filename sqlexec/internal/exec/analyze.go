package exec

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// Analyze runs a plan to its end, and describes what each node did.
func Analyze(ctx context.Context, e *env.Env, root plan.Node) (map[plan.Node]string, error) {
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
	}
	return notes, nil
}

type figures struct {
	rows  atomic.Int64
	scans []*env.Counters // one for each time that a Scan started
}

func (c *compiler) figuresOf(n plan.Node) *figures {
	if c.figures[n] == nil {
		c.figures[n] = new(figures)
	}
	return c.figures[n]
}

func (f *figures) countRows(input operator) operator {
	return mapped(input, func(p *page.Page) (*page.Page, error) {
		f.rows.Add(int64(p.Len))
		return p, nil
	})
}

func (f *figures) String() string {
	text := fmt.Sprintf("rows: %d", f.rows.Load())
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
