package syntax

// A Write is what INSERT, UPDATE, DELETE and MERGE have in common.
type Write struct {
	changes
	With      []*CommonTable
	Table     Name
	Branch    string // what follows @
	Alias     string
	Returning []SelectItem
}

// A Writer is an *Insert, *Update, *Delete or *Merge.
type Writer interface {
	Changer
	Common() *Write
}

// Common returns w, for the statements that embed it.
func (w *Write) Common() *Write { return w }

// Insert is INSERT INTO or INSERT OVERWRITE. Its Query is nil for DEFAULT VALUES.
type Insert struct {
	Write
	Overwrite  bool
	Columns    []Ident
	Overriding bool // OVERRIDING SYSTEM VALUE
	Query      *Query
	OnConflict *OnConflict
}

// OnConflict is DO UPDATE, or with no Set, DO NOTHING. It names a key by Columns, by Constraint, or not at all.
type OnConflict struct {
	Span
	Columns    []Ident
	Constraint string
	Set        []Assignment
	Where      Expr
}

// Update is UPDATE.
type Update struct {
	Write
	Set   []Assignment
	From  Relation
	Where Expr
}

// An Assignment is an entry of SET.
type Assignment struct {
	Column Ident
	Value  Expr
}

// Delete is DELETE or TRUNCATE.
type Delete struct {
	Write
	Using           Relation
	Where           Expr
	RestartIdentity bool
}

// Merge is MERGE.
type Merge struct {
	Write
	Source  Relation
	On      Expr
	Clauses []MergeClause
}

// A MergeClause is WHEN … THEN ….
type MergeClause struct {
	Span      // of WHEN
	Match     Match
	Condition Expr
	Verb      string // insert, update, delete or nothing
	Star      bool   // each column takes the source's of the same name
	Set       []Assignment
	Columns   []Ident
	Values    []Expr // nil for DEFAULT VALUES
}

// Match says to which rows a MergeClause applies.
type Match uint8

// The kinds of Match.
const (
	Matched    Match = iota
	SourceOnly       // NOT MATCHED [BY TARGET]
	TargetOnly       // NOT MATCHED BY SOURCE
)
