package syntax

import "github.com/lakesql/lakesql/internal/page"

// CreateSchema is CREATE SCHEMA.
type CreateSchema struct {
	changes
	Name        Name
	IfNotExists bool
	Properties  []Property
}

// DropSchema is DROP SCHEMA.
type DropSchema struct {
	changes
	Name     Name
	IfExists bool
}

// CreateTable has either Columns or a Query. Plain indexes are parsed and left out.
type CreateTable struct {
	changes
	Name                 Name
	IfNotExists, Replace bool
	Columns              []ColumnDef
	Constraints          []Constraint // those written beside a column too
	Comment              string
	Properties           []Property
	Query                *Query
	Aliases              []Ident // names for the Query's columns
	NoData               bool
}

// A ColumnDef declares a column.
type ColumnDef struct {
	Name      Ident
	Type      *page.Type
	NotNull   bool
	Default   Expr
	Generated Expr
	Identity  *Identity
	Comment   string
}

// Identity is GENERATED … AS IDENTITY, or a serial type.
type Identity struct {
	Always      bool
	Start, Step int64
}

// A Constraint is a key or a CHECK.
type Constraint struct {
	Span
	Name        string // empty if none was given
	Kind        ConstraintKind
	Columns     []Ident
	Check       Expr
	References  string // of a ForeignKey: the table and its columns, in SQL
	NotEnforced bool
	Index       bool // a Unique that CREATE UNIQUE INDEX made
}

// ConstraintKind is the keyword of a Constraint.
type ConstraintKind uint8

// The kinds of Constraint.
const (
	PrimaryKey ConstraintKind = iota
	Unique
	ForeignKey
	Check
)

// DropTable is DROP TABLE.
type DropTable struct {
	changes
	Name     Name
	IfExists bool
}

// CreateView is CREATE VIEW.
type CreateView struct {
	changes
	Name                 Name
	IfNotExists, Replace bool
	Aliases              []Ident
	Comment              string
	Query                *Query
	Text                 Span // of the Query
}

// DropView is DROP VIEW.
type DropView struct {
	changes
	Name     Name
	IfExists bool
}

// Rename is RENAME TO, of a table or a view.
type Rename struct {
	changes
	Name, To Name
	IfExists bool
	View     bool
}

// DropIndex is DROP INDEX without a table.
type DropIndex struct {
	changes
	Name Name
}

// Altered starts a statement that changes a table's definition.
type Altered struct {
	changes
	Table    Name
	IfExists bool // of the table
}

// An Alterer is a statement that embeds Altered.
type Alterer interface {
	Changer
	Common() *Altered
}

// Common returns a, for the statements that embed it.
func (a *Altered) Common() *Altered { return a }

// AddColumn is ADD COLUMN.
type AddColumn struct {
	Altered
	Parent      []string // leads to the ROW that gets a field
	Column      ColumnDef
	Constraints []Constraint
	IfNotExists bool
}

// DropColumn is DROP COLUMN.
type DropColumn struct {
	Altered
	Column         Name
	IfColumnExists bool
}

// RenameColumn is RENAME COLUMN.
type RenameColumn struct {
	Altered
	Column         Name
	To             Ident
	IfColumnExists bool
}

// SetType is ALTER COLUMN … SET DATA TYPE.
type SetType struct {
	Altered
	Column Name
	Type   *page.Type
}

// SetNotNull is ALTER COLUMN … SET or DROP NOT NULL.
type SetNotNull struct {
	Altered
	Column  Name
	NotNull bool
}

// SetDefault is ALTER COLUMN … SET DEFAULT, or with no Value, DROP DEFAULT.
type SetDefault struct {
	Altered
	Column Name
	Value  Expr
}

// AddIdentity is ALTER COLUMN … ADD GENERATED … AS IDENTITY.
type AddIdentity struct {
	Altered
	Column ColumnDef // its Name and Identity
}

// AddConstraint is ADD CONSTRAINT or CREATE UNIQUE INDEX.
type AddConstraint struct {
	Altered
	Constraint  Constraint
	IfNotExists bool
}

// CreateIndex is CREATE INDEX without UNIQUE.
type CreateIndex struct {
	Altered
	Columns []SortItem
}

// DropConstraint is DROP CONSTRAINT, DROP INDEX … ON, or with no Name, DROP PRIMARY KEY.
type DropConstraint struct {
	Altered
	Name               Ident
	IfConstraintExists bool
}

// SetProperties is SET PROPERTIES. The value DEFAULT removes one.
type SetProperties struct {
	Altered
	Properties []Property
}

// SetComment is COMMENT ON a column, or with no Column, on the table.
type SetComment struct {
	Altered
	Column Name
	Text   Expr
}
