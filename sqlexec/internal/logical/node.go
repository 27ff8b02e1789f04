// Package logical describes what a statement computes. Package bind makes its plans, optimize rewrites
// them, and plan turns them into physical operators.
package logical

import (
	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
)

// None stands for an absent column or an absent limit.
const None = -1

// A Plan is a bound statement.
type Plan struct {
	*Builder
	Root    Node
	Output  []int        // the columns of Root that are wanted
	Columns []page.Field // of the statement's result

	Explained bool             // so that estimates are wanted even where they decide nothing
	Rows      map[Node]float64 // the optimizer's estimates
}

// A Node is a logical operator. It names columns by ids that are unique in the statement, so it can be
// moved without rewriting its neighbours. Defines are the columns that it creates. Only its expressions
// may refer to columns of an enclosing query.
type Node interface{ parts() parts }

// A Table is one version of a table.
type Table struct {
	Name     table.Name
	Suffix   string // the version and metadata table
	Snapshot table.Snapshot
	Stats    *table.Stats // once the optimizer has needed them
}

// Scan reads the rows of a table that pass the filters.
type Scan struct {
	Table   *Table
	Columns []page.Field // one for each of Defines
	Defines []int
	Filters []*expr.Expr
	Domain  domain.Domain // holds at least those rows
}

// Values yields fixed rows.
type Values struct {
	Rows    *page.Page
	Defines []int
}

// Filter keeps the rows that pass every conjunct.
type Filter struct {
	Input     Node
	Conjuncts []*expr.Expr
}

// Extend adds a column for each expression.
type Extend struct {
	Input   Node
	Exprs   []*expr.Expr
	Defines []int
}

// Expand yields each row once for each list of Sources, whose columns feed Defines.
type Expand struct {
	Input   Node
	Keys    []int // each list is a grouping set: these columns, with NULL for those outside it, and its number
	Sources [][]int
	Defines []int
}

// Aggregate yields the keys and a column for each call.
type Aggregate struct {
	Input   Node
	Keys    []int
	Calls   []Call
	Defines []int
	Always  [][]page.Value // the keys of groups that exist even if no row falls in them
}

// Window adds a column for each call.
type Window struct {
	Input       Node
	PartitionBy []int
	OrderBy     []order.Key
	Calls       []Call
	Defines     []int
	Top         int64 // the greatest row number or rank that is wanted, or None
}

// Sort orders its input.
type Sort struct {
	Input  Node
	Keys   []order.Key
	AnyTie bool // of rows that tie in the one key, any will do under a Limit
}

// Limit skips Offset rows, and then yields at most Count unless that is None.
type Limit struct {
	Input         Node
	Offset, Count int64
}

// Join pairs the rows of its left and right sides.
type Join struct {
	Kind       JoinKind
	Sides      [2]Node
	Conditions []*expr.Expr
	Defines    []int // the mark, if any
	Dependent  bool  // the right side may refer to the left
	NullAware  bool  // a Mark join stands for IN, whose two operands are the Conditions
}

// JoinKind says which rows a Join yields.
type JoinKind uint8

// The kinds of join.
const (
	Inner     JoinKind = iota
	Left               // also the left rows that match nothing
	Right              // also the right rows that match nothing
	Full               // both
	Single             // Left, but a left row that matches twice is an error
	Semi               // each left row that matches, once
	Anti               // each left row that matches nothing
	Mark               // each left row, once, with whether it matches
	RightSemi          // each right row that matches, once
	RightAnti          // each right row that matches nothing
)

// Title is the name of the kind in a printed plan.
func (k JoinKind) Title() string {
	return [...]string{"Inner", "Left", "Right", "Full", "Scalar", "Semi", "Anti", "Mark", "Right semi", "Right anti"}[k] + " join"
}

// Unnest adds the parts of each list, and then the ordinality.
type Unnest struct {
	Input   Node
	Lists   []int
	Defines []int
	Outer   bool // a row with no elements yields one row of NULLs
}

// Union yields the rows of each branch, whose Sources feed Defines.
type Union struct {
	Branches []Node
	Sources  [][]int
	Defines  []int
}

// A Shared relation runs once for all its uses. It refers to no enclosing query.
type Shared struct{ Input Node }

// Use reads a Shared relation, whose Sources feed Defines.
type Use struct {
	Shared  *Shared
	Sources []int
	Defines []int
	Follows bool // it needs only the rows that the other uses keep
}

// Recursive is a Union of an anchor and a step, which runs on its own last round until that is empty.
type Recursive struct {
	Union
	Previous *Previous
	Distinct bool
}

// Previous yields the last round of a Recursive.
type Previous struct{ Defines []int }
