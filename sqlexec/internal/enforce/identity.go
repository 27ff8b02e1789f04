package enforce

import (
	"context"
	"math"
	"sync"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// Issued has the furthest identities that one sql.DB has drawn for a table, committed or not, so that
// its transactions do not draw the same ones and conflict. The zero Issued is ready for use.
type Issued struct {
	mu   sync.Mutex
	last map[series]int64
}

type series struct {
	column      string
	start, step int64
}

// A counter numbers one statement's rows. A value that the statement gives moves it on too, so that
// it will not be drawn later.
type counter struct {
	logical.Identity
	field  page.Field
	issued *Issued
	moved  bool
	drawn  []domain.Range
	filled page.Block
}

func (c *counter) fill(operations, given *page.Block) (*page.Block, error) {
	c.issued.mu.Lock()
	defer c.issued.mu.Unlock()
	key := series{c.field.Name, c.Start, c.Step}
	last, started := c.issued.last[key]
	if c.Last != nil && (!started || c.isBeyond(*c.Last, last)) {
		last, started = *c.Last, true
	}
	c.filled.Reset(c.field.Type)
	c.filled.AppendRange(given, 0, given.Len)
	low, high, furthest, moved := int64(math.MaxInt64), int64(math.MinInt64), int64(0), false
	for row := range given.Len {
		o, i := operations.At(row)
		isNew, value := table.Operation(o.Ints[i]) == table.Insert, &c.filled.Ints[row]
		switch isNull := c.filled.IsNull(row); {
		case isNull && (isNew || c.Renumbered):
			if *value = c.Start; started {
				*value = last + c.Step
			}
			if started && !c.isBeyond(*value, last) || !fits(*value, c.field.Type) {
				return nil, errs.New(errs.Data, "identity column %q has no values left in its type, %s", c.field.Name, c.field.Type)
			}
			c.filled.Nulls[row], low, high = false, min(low, *value), max(high, *value)
		case !isNull && isNew && c.Always && !c.Overridden:
			return nil, errs.New(errs.Invalid, "column %q is GENERATED ALWAYS AS IDENTITY: leave it out, give DEFAULT, or say OVERRIDING SYSTEM VALUE", c.field.Name)
		case isNull || c.isBeyond(c.Start, *value):
			continue
		}
		reached := c.aligned(*value)
		if !moved || c.isBeyond(reached, furthest) {
			furthest, moved = reached, true
		}
		if !started || c.isBeyond(reached, last) {
			last, started = reached, true
		}
	}
	if moved && (c.Last == nil || c.isBeyond(furthest, *c.Last)) {
		c.Last, c.moved = &furthest, true
	}
	if low <= high {
		if c.issued.last == nil {
			c.issued.last = map[series]int64{}
		}
		c.issued.last[key], c.drawn = last, append(c.drawn, domain.Range{Low: page.IntValue(low), High: page.IntValue(high)})
	}
	return &c.filled, nil
}

func (c *counter) isBeyond(a, b int64) bool { return a != b && (a > b) == (c.Step > 0) }

// aligned returns the last value of the series that is not beyond v. Spark counts on from it.
func (c *counter) aligned(v int64) int64 {
	//nolint:gosec // the distance fits 64 bits without a sign
	switch {
	case c.Step == 1:
		return v
	case c.Step > 0:
		return v - int64(uint64(v-c.Start)%uint64(c.Step))
	default:
		return v + int64(uint64(c.Start-v)%uint64(-c.Step))
	}
}

func fits(v int64, t *page.Type) bool {
	switch t.Kind {
	case page.TinyInt:
		return v >= math.MinInt8 && v <= math.MaxInt8
	case page.SmallInt:
		return v >= math.MinInt16 && v <= math.MaxInt16
	case page.Integer:
		return v >= math.MinInt32 && v <= math.MaxInt32
	}
	return true
}

// record makes a concurrent commit of the same values a conflict, and stores how far the counter got.
func (c *counter) record(ctx context.Context, writer table.Writer) error {
	if c.drawn != nil {
		writer.DependOn(domain.Of(domain.Column(c.field.Name), domain.Ranges(c.drawn...)))
	}
	if !c.moved {
		return nil
	}
	return writer.Alter(ctx, table.RaiseIdentity{Column: c.field.Name, Last: *c.Last})
}
