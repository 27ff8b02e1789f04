package bind

import (
	"cmp"
	"context"
	"io"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// sequence is the table function. Unlike the array, it has no limit.
func (p *Pass) sequence(f *syntax.TableFunction) *source {
	names, values := []string{"start", "stop", "step"}, []int64{0, 0, 1}
	args := p.namedArguments(f, 0, names...)
	for i, arg := range args {
		if arg != nil {
			values[i] = p.constantAs(arg, page.Of(page.BigInt), names[i]).Int()
		}
	}
	all := counting{next: values[0], stop: values[1], step: values[2]}
	if args[1] == nil || all.step == 0 || cmp.Compare(all.stop, all.next) == -cmp.Compare(all.step, 0) {
		p.invalid("sequence needs a stop, and a step that leads to it from the start")
	}
	columns := []page.Field{{Name: "sequential_number", Type: page.Of(page.BigInt), NotNull: true}}
	snapshot := table.Computed(columns, func(context.Context) (page.Source, error) {
		numbers := all
		numbers.out = page.NewPage(columns)
		return &numbers, nil
	})
	return &source{Table: logical.Table{Name: table.Name{Schema: "builtin", Table: "sequence"}, Snapshot: snapshot}}
}

type counting struct {
	next, stop, step int64
	done             bool
	out              *page.Page
}

func (c *counting) Next(context.Context) (*page.Page, error) {
	if c.done {
		return nil, io.EOF
	}
	numbers := c.out.Blocks[0]
	for numbers.Reset(numbers.Type); numbers.Len < page.BatchRows && !c.done; c.next += c.step {
		numbers.AppendInt(c.next)
		if c.step > 0 { // unsigned, since the distance may not fit otherwise
			c.done = uint64(c.stop-c.next) < uint64(c.step)
		} else {
			c.done = uint64(c.next-c.stop) < uint64(-c.step)
		}
	}
	c.out.Len = numbers.Len
	return c.out, nil
}

func (*counting) Close() error { return nil }
