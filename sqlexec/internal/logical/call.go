package logical

import (
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
)

// A Call is an aggregate or window function over columns.
type Call struct {
	Func        *agg.Function
	Args        []int
	Filter      int // a boolean column that rows must have true, or None
	OrderBy     []order.Key
	Distinct    bool
	IgnoreNulls bool
	Frame       Frame
}

// Renumbered returns the call over other columns.
func (c Call) Renumbered(to func(int) int) Call {
	c.Args, c.OrderBy = lists.Map(c.Args, to), RenumberedKeys(c.OrderBy, to)
	if c.Filter != None {
		c.Filter = to(c.Filter)
	}
	for _, bound := range []*FrameBound{&c.Frame.Start, &c.Frame.End} {
		if bound.Kind == Preceding || bound.Kind == Following {
			bound.Column, bound.Key = to(bound.Column), to(bound.Key)
		}
	}
	return c
}

// Operands returns the columns that the calls read.
func Operands(calls ...Call) (ids []int) {
	for _, c := range calls {
		c.Renumbered(func(id int) int {
			ids = append(ids, id)
			return id
		})
	}
	return ids
}

// RenumberedKeys returns sort keys over other columns.
func RenumberedKeys(keys []order.Key, to func(int) int) []order.Key {
	return lists.Map(keys, func(k order.Key) order.Key {
		k.Column = to(k.Column)
		return k
	})
}

// KeyColumns returns the columns of sort keys.
func KeyColumns(keys []order.Key) []int {
	return lists.Map(keys, func(k order.Key) int { return k.Column })
}

// A Frame is the part of its partition that a row's window function sees.
type Frame struct {
	Unit       FrameUnit
	Start, End FrameBound
}

// FrameUnit is what a frame's offsets count.
type FrameUnit uint8

// The units.
const (
	Range FrameUnit = iota
	Rows
	Groups
)

// A FrameBound is one end of a Frame.
type FrameBound struct {
	Kind BoundKind
	// Column, for Preceding and Following, holds a BIGINT offset under Rows and Groups, where NULL
	// or a negative one is an error. Under Range it holds the row's sort key moved by the offset.
	Column int
	// Key, under Range, holds the sort key in the type of Column.
	Key int
}

// BoundKind says where a FrameBound lies.
type BoundKind uint8

// The kinds of bound, in order.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// DefaultFrame is that of a window that names none.
var DefaultFrame = Frame{Unit: Range, Start: FrameBound{Kind: UnboundedPreceding}, End: FrameBound{Kind: CurrentRow}}
