// Package syntax parses SQL in Trino's spelling.
package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
)

// Limits on one statement.
const (
	MaxLength = 16 << 20 // bytes
	MaxTokens = 2_000_000
	MaxDepth  = 1000 // nested expressions, subqueries and joins, and links of a chain such as 1+1+…
)

// Parsed is one statement. It never changes, so it may be bound many times, and concurrently.
type Parsed struct {
	Text      string
	Span      // of the statement, without the comments around it or a final semicolon
	Statement Statement
	Target    *Name       // the table or view that the statement makes or changes, if any
	Params    []*Param    // in the order of the text
	Names     []Ident     // those that start an expression, as a column does, in the order of the text
	Tables    []*TableRef // every name in a FROM clause, those of WITH queries too, in the order of the text
}

// Span is a range of bytes in the text.
type Span struct{ From, To int }

// Where returns s, for the nodes that embed it.
func (s Span) Where() Span { return s }

// Arity returns how many positional arguments the statement takes, or -1 if its parameters have names.
func (p *Parsed) Arity() int {
	n := 0
	for _, param := range p.Params {
		if param.Name != "" {
			return -1
		}
		n = max(n, param.Ordinal)
	}
	return n
}

// At gives err the line and column of an offset in the text.
func (p *Parsed) At(err error, offset int) error {
	before := p.Text[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return errs.At(err, strings.Count(before, "\n")+1, utf8.RuneCountInString(line)+1)
}

// A Statement is a *Query, or a pointer to one of the types in this file, write.go, ddl.go and upkeep.go.
type Statement interface{ statement() }

// A Changer is a Statement that changes the lake.
type Changer interface {
	Statement
	changer()
}

// changes is embedded to make a Changer.
type changes struct{}

func (*changes) statement() {}
func (*changes) changer()   {}

// EffectOf says what running s does.
func EffectOf(s Statement) table.Effect {
	switch s := s.(type) {
	case Changer:
		return table.Writes
	case *Explain:
		if s.Analyze {
			return EffectOf(s.Statement)
		}
	case *Transaction:
		switch s.Action {
		case Begin:
			return table.Begins
		case Commit, Rollback:
			return table.Ends
		}
	}
	return table.Reads
}

// A Name has one to three parts, as written but without quotes.
type Name struct {
	Span
	Parts []string
}

// Last returns the unqualified name.
func (n Name) Last() string { return n.Parts[len(n.Parts)-1] }

func (n Name) String() string { return strings.Join(n.Parts, ".") }

// An Ident is one name, as written but without quotes.
type Ident struct {
	Span
	Name string
}

// Explain is EXPLAIN [ANALYZE].
type Explain struct {
	Analyze   bool
	Verbose   bool
	Statement Statement
}

// Show is SHOW or DESCRIBE.
type Show struct {
	What         ShowKind
	Name         Name      // the catalog or schema whose contents are listed, if given
	Table        *TableRef // for ShowColumns, ShowCreate, ShowStats and ShowBranches
	Query        *Query    // for ShowColumns, in place of Table
	Like, Escape Expr
}

// ShowKind is what a Show lists.
type ShowKind uint8

// The kinds of Show.
const (
	ShowCatalogs ShowKind = iota
	ShowSchemas
	ShowTables
	ShowColumns
	ShowCreate
	ShowStats
	ShowFunctions
	ShowBranches
)

// Use sets the default schema.
type Use struct{ Schema Name }

// SetTimeZone sets the zone of a session. Zone is nil for LOCAL.
type SetTimeZone struct{ Zone Expr }

// Transaction is a statement that controls a transaction.
type Transaction struct {
	Action    Action
	Savepoint string
	table.TxOptions
}

// Action is what a Transaction does.
type Action uint8

// The actions.
const (
	Begin Action = iota
	Commit
	Rollback
	Savepoint
	Release
	RollbackTo
)

// A Property is an entry of WITH (name = value).
type Property struct {
	Name  Ident
	Value Expr
}

func (*Query) statement()       {}
func (*Explain) statement()     {}
func (*Show) statement()        {}
func (*SetTimeZone) statement() {}
func (*Use) statement()         {}
func (*Transaction) statement() {}
