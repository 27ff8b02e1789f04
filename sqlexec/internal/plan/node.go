// Package plan turns logical plans into trees of physical operators, and prints those.
package plan

import (
	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
)

// A Node is a physical operator. Its expressions and column lists refer to its input's columns by
// position. Every cast is explicit: keys and arguments already have the types that they need.
type Node interface {
	// Types returns the types of the output columns.
	Types() []*page.Type
	estimate() *Estimate
}

// Estimate is part of every Node.
type Estimate struct {
	EstimatedRows float64 // 0 if no estimate was made
}

func (e *Estimate) estimate() *Estimate { return e }

// These are as in a logical plan.
//
//nolint:revive // each is described there
type (
	JoinKind   = logical.JoinKind
	Frame      = logical.Frame
	FrameUnit  = logical.FrameUnit
	FrameBound = logical.FrameBound
	BoundKind  = logical.BoundKind
)

// So are their values.
const (
	None               = logical.None
	Inner              = logical.Inner
	Left               = logical.Left
	Right              = logical.Right
	Full               = logical.Full
	Single             = logical.Single
	Semi               = logical.Semi
	Anti               = logical.Anti
	Mark               = logical.Mark
	RightSemi          = logical.RightSemi
	RightAnti          = logical.RightAnti
	Range              = logical.Range
	Rows               = logical.Rows
	Groups             = logical.Groups
	UnboundedPreceding = logical.UnboundedPreceding
	Preceding          = logical.Preceding
	CurrentRow         = logical.CurrentRow
	Following          = logical.Following
	UnboundedFollowing = logical.UnboundedFollowing
)

// Scan reads a table.
type Scan struct {
	Estimate
	Name     string // for EXPLAIN and errors
	Snapshot table.Snapshot
	Columns  []page.Field  // what is read, hidden columns included; unused ROW fields are marked Unread
	Domain   domain.Domain // only skips data
	Filters  []*expr.Expr  // over Columns; a row must pass each, in this order
	Output   []int         // positions in Columns
	Limit    int64         // no more rows than this will be used, or None; a Limit above enforces it
}

// Values yields fixed rows, perhaps none.
type Values struct {
	Estimate
	Page *page.Page
}

// Filter keeps the rows for which Predicate is true.
type Filter struct {
	Estimate
	Input     Node
	Predicate *expr.Expr
}

// Project computes one column for each expression.
type Project struct {
	Estimate
	Input Node
	Exprs []*expr.Expr
}

// Expand yields each input row once for each list of expressions. The lists agree in their types.
type Expand struct {
	Estimate
	Input Node
	Lists [][]*expr.Expr
}

// Aggregate yields the keys and then the calls, for each group. With no keys it yields exactly one
// row, and with no calls it is DISTINCT.
type Aggregate struct {
	Estimate
	Input Node
	Keys  []int
	Calls []AggregateCall
	// Always holds the keys of groups that exist even if no row falls in them: the grand totals of
	// grouping sets.
	Always [][]page.Value
}

// An AggregateCall is one aggregate function over input columns.
type AggregateCall struct {
	Func     *agg.Function
	Args     []int
	Distinct bool
	Filter   int // a boolean column that rows must have true, or None
	OrderBy  []order.Key
}

// Sort orders its input. With a Limit it keeps only that many rows, and must not allocate by it.
type Sort struct {
	Estimate
	Input  Node
	Keys   []order.Key
	Limit  int64 // or None
	AnyTie bool  // of rows that tie in the one key, any will do
}

// Limit skips Offset rows and then yields at most Count.
type Limit struct {
	Estimate
	Input  Node
	Offset int64
	Count  int64 // or None
}

// Join builds a hash table of Right and probes it with Left. A pair of rows matches if its keys are
// equal and Filter is true. There may be no keys.
type Join struct {
	Estimate
	Kind        JoinKind
	Left, Right Node
	Keys        []JoinKey
	Bounds      []JoinBound // at most two, which Filter tests too
	Filter      *expr.Expr  // over the left columns and then the right; may be nil
	// Output picks from the left columns, then the right ones, then the mark.
	Output []int
	// NullAware gives a Mark join with one key and no Filter the meaning of IN: unless Right is
	// empty, a row without a match is marked NULL if its key is NULL or any of Right's is.
	NullAware bool
}

// A JoinKey is a pair of columns with the same storage and scale.
type JoinKey struct {
	Left, Right int
	NotDistinct bool // NULL matches NULL, and NaN matches NaN; otherwise they match nothing
}

// A JoinBound is an inequality between two columns, by which a join can search for the pairs to test.
type JoinBound struct {
	Left, Right int
	Below       bool // the right value must lie below the left, and otherwise above it
	Strict      bool // it may not equal it
}

// Window yields its input's columns and then one for each call.
type Window struct {
	Estimate
	Input       Node
	PartitionBy []int
	OrderBy     []order.Key
	Calls       []WindowCall
	// Top, unless None, says that the one call is row_number or rank and that rows numbered above it
	// will be dropped, so they need not be kept.
	Top int64
}

// A WindowCall is a window function, or an aggregate over a frame.
type WindowCall struct {
	Func        *agg.Function
	Args        []int
	Filter      int // as in AggregateCall
	Distinct    bool
	IgnoreNulls bool
	Frame       Frame
}

// Unnest yields the Keep columns, then one column for each ARRAY and two for each MAP in Lists, the
// shorter ones padded with NULL, and then the position from 1 if Ordinality.
type Unnest struct {
	Estimate
	Input      Node
	Keep       []int
	Lists      []int
	Ordinality bool
	Outer      bool // a row with no elements yields one row of NULLs
}

// Union yields the rows of each branch. The branches agree in their types.
type Union struct {
	Estimate
	Branches []Node
}

// Shared may stand at several places in a plan. Its input runs once, and each place reads all the
// rows.
type Shared struct {
	Estimate
	Input Node
}

// Recursive yields Anchor's rows, and then runs Step on the rows of the last round until there are
// none.
type Recursive struct {
	Estimate
	Anchor, Step Node
	Previous     *Previous // the leaf of Step that reads the last round
	Distinct     bool      // a row that was yielded before is dropped
	MaxRounds    int       // more is an error of kind Limit
}

// Previous yields the last round of a Recursive.
type Previous struct {
	Estimate
	Columns []*page.Type
}
