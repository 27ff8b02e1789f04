package syntax

// Analyze is ANALYZE.
type Analyze struct {
	changes
	Table      Name
	Properties []Property
}

// Optimize is OPTIMIZE, or ALTER TABLE … EXECUTE optimize.
type Optimize struct {
	changes
	Table   Name
	Args    []Property
	Where   Expr
	OrderBy []SortItem
	ZOrder  bool // OrderBy is that of ZORDER BY
}

// Vacuum is VACUUM.
type Vacuum struct {
	changes
	Table  Name
	Retain Expr
	Unit   string // of Retain: hours or days
	DryRun bool
}

// Procedure is ALTER TABLE … EXECUTE, or with no Table, CALL.
type Procedure struct {
	changes
	Table Name
	Name  Name
	Args  []Property // the name is empty for a positional argument
}

// Restore is RESTORE TABLE.
type Restore struct {
	changes
	To *TableRef
}

// CreateRef is CREATE BRANCH or CREATE TAG.
type CreateRef struct {
	changes
	Name                 Ident
	Tag                  bool
	IfNotExists, Replace bool
	At                   *TableRef // the table, at the version that the new name points to
}

// DropRef is DROP BRANCH or DROP TAG.
type DropRef struct {
	changes
	Name     Ident
	Tag      bool
	IfExists bool
	Table    Name
}

// FastForward is ALTER BRANCH … FAST FORWARD TO.
type FastForward struct {
	changes
	Branch, To Ident
	Table      Name
}
