package table

import (
	"time"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/timetravel"
)

// An Alteration changes a table's description, or which of its versions is current. A format refuses
// by name one that it cannot make.
type Alteration interface {
	// Statement names it for an error or a history, as in "RENAME COLUMN".
	Statement() string
}

// A ColumnPath leads to a column or a nested field by exact names. It passes through an ARRAY by
// "element", and through a MAP by "key" or "value".
type ColumnPath []string

type (
	// AddColumn appends a column, or a field to the ROW at Parent.
	AddColumn struct {
		Parent ColumnPath
		Column page.Field
	}
	// DropColumn removes a column or field. The caller first takes it out of the Rules.
	DropColumn struct{ Path ColumnPath }
	// RenameColumn renames a column or field. The caller follows it with SetRules if they name it.
	RenameColumn struct {
		Path ColumnPath
		To   string
	}
	// SetType widens a column or field.
	SetType struct {
		Path ColumnPath
		Type *page.Type
	}
	// SetNotNull sets or drops NOT NULL. The caller has checked the rows, and depends on them.
	SetNotNull struct {
		Path    ColumnPath
		NotNull bool
	}
	// SetComment comments on a column or field or, with no Path, on the table.
	SetComment struct {
		Path    ColumnPath
		Comment string
	}
	// SetProperties takes the names and values of Definition.Properties.
	SetProperties struct {
		Values       map[string]string
		Reset        []string // back to their defaults
		Partitioning Known[[]string]
	}
	// SetRules replaces all of the Rules. The caller has checked the rows, and depends on them. A commit
	// conflicts with any concurrent one that changed the Rules in more than an Identity's Last.
	SetRules struct{ Rules Rules }
	// RaiseIdentity moves an Identity's Last at least this far. It is applied anew on top of concurrent
	// commits, and is no conflict for them: the caller depends on the values that it drew. Nothing moves Last back.
	RaiseIdentity struct {
		Column string
		Last   int64
	}
	// Replace empties the table and gives it a new definition. Its history stays.
	Replace struct{ Definition Definition }
	// Restore makes an earlier version's rows current. It must be the commit's only change.
	Restore struct{ To timetravel.Point }
	// CreateRef makes a branch or a tag.
	CreateRef struct {
		Name         string
		Tag, Replace bool
		At           timetravel.Point
		Retain       Known[time.Duration]
	}
	// DropRef removes a branch or a tag. A missing one is errs.VersionNotFound.
	DropRef struct {
		Name string
		Tag  bool
	}
	// FastForward moves Branch to the head of To, of which it must be an ancestor.
	FastForward struct{ Branch, To string }
)

// Statement implements Alteration.
func (AddColumn) Statement() string { return "ADD COLUMN" }

// Statement implements Alteration.
func (DropColumn) Statement() string { return "DROP COLUMN" }

// Statement implements Alteration.
func (RenameColumn) Statement() string { return "RENAME COLUMN" }

// Statement implements Alteration.
func (SetType) Statement() string { return "SET DATA TYPE" }

// Statement implements Alteration.
func (SetNotNull) Statement() string { return "a change of NOT NULL" }

// Statement implements Alteration.
func (SetComment) Statement() string { return "COMMENT ON" }

// Statement implements Alteration.
func (SetProperties) Statement() string { return "SET PROPERTIES" }

// Statement implements Alteration.
func (SetRules) Statement() string { return "a change of constraints or defaults" }

// Statement implements Alteration.
func (Replace) Statement() string { return "CREATE OR REPLACE TABLE" }

// Statement implements Alteration.
func (Restore) Statement() string { return "RESTORE" }

// Statement implements Alteration.
func (CreateRef) Statement() string { return "creating a branch or tag" }

// Statement implements Alteration.
func (DropRef) Statement() string { return "dropping a branch or tag" }

// Statement implements Alteration.
func (FastForward) Statement() string { return "FAST FORWARD" }

// Statement implements Alteration.
func (RaiseIdentity) Statement() string { return "an identity column" }
