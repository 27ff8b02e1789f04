package logical

import (
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
)

// Rules are table.Rules as they bear on one statement. They name columns by position.
type Rules struct {
	Columns    []page.Field
	Identities []Identity
	Generated  []Generated
	Checks     []RowCheck
	Keys       []Key
	// Arbiters are the keys of ON CONFLICT DO NOTHING. A row that shares one with an earlier row is dropped.
	Arbiters []Key
}

// An Identity replaces the NULLs of inserted rows.
type Identity struct {
	table.Identity
	Column     int
	Overridden bool // the statement may give values in spite of Always
	Renumbered bool // it replaces the NULLs of updated rows too
}

// A Generated column takes Value in place of a NULL. Any other value that a statement gives must be the same.
type Generated struct {
	Column int
	Text   string
	Value  *expr.Expr
}

// A RowCheck refuses the rows for which Broken is true.
type RowCheck struct {
	Name, Text string
	Broken     *expr.Expr
}

// A Key refuses two rows that are equal in its columns and have no NULL there.
type Key struct {
	Name    string
	Columns []int
	Updated bool // an update may change it
}

// Update notes the columns that an update changes.
func (r *Rules) Update(changes func(column int) bool) {
	for i, k := range r.Keys {
		r.Keys[i].Updated = k.Updated || slices.ContainsFunc(k.Columns, changes)
	}
}

// Renumber notes that an update sets a column to its DEFAULT.
func (r *Rules) Renumber(column int) {
	for i, identity := range r.Identities {
		r.Identities[i].Renumbered = identity.Renumbered || identity.Column == column
	}
}

// NeedOrder reports whether the order of the rows decides what is stored.
func (r *Rules) NeedOrder() bool { return len(r.Identities)+len(r.Arbiters) > 0 }
