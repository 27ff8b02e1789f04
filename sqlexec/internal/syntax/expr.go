package syntax

import "github.com/lakesql/lakesql/internal/page"

// An Expr is an *Ident, or a pointer to one of the types in this file.
type Expr interface{ Where() Span }

// A Literal is a constant whose type follows from its spelling.
type Literal struct {
	Span
	Kind LiteralKind
	Text string // numbers with their sign and without underscores; strings and binaries decoded
}

// LiteralKind is the spelling of a Literal.
type LiteralKind uint8

// The kinds of Literal.
const (
	Null    LiteralKind = iota
	Boolean             // true or false
	Integer             // perhaps with 0x, 0o or 0b
	Decimal
	Double
	String
	Binary
)

// Typed is a type's name and a string, such as DATE '2024-02-29'. The type's parameters follow from
// the text.
type Typed struct {
	Span
	Type *page.Type
	Text string
}

// Interval is an INTERVAL literal. Its units are in lower case, equal if only one was given,
// and empty if they are in the text.
type Interval struct {
	Span
	Text        string
	Negative    bool
	First, Last string
}

// Param is ?, $1, :name or @name.
type Param struct {
	Span
	Ordinal int // from 1; 0 if it has a name
	Name    string
}

// Default is the keyword DEFAULT.
type Default struct{ Span }

// Dot is a qualified column, or a field of a ROW.
type Dot struct {
	Span
	Base Expr
	Name string
}

// Operator applies one of these, some of which have a variable number of operands:
//
//	and or not  = <> < <= > >=  + - * / % ||  [] (subscript)  -> ->>
//	"is null" "is distinct from" between in like ilike
type Operator struct {
	Span
	Op   string
	Args []Expr
}

// Call calls a function, perhaps one with a syntax of its own, such as EXTRACT.
type Call struct {
	Span
	Name        string // in lower case
	Args        []Expr
	Star        bool
	Distinct    bool
	OrderBy     []SortItem
	Filter      Expr
	IgnoreNulls bool
	Over        *Window
}

// Cast is CAST, TRY_CAST or ::.
type Cast struct {
	Span
	Arg  Expr
	Type *page.Type
	Try  bool
}

// Case is CASE, with or without an Operand.
type Case struct {
	Span
	Operand    Expr
	When, Then []Expr
	Else       Expr
}

// Row is ROW(…) or a list in parentheses.
type Row struct {
	Span
	Items []Expr
}

// Array is ARRAY[…].
type Array struct {
	Span
	Items []Expr
}

// Lambda is parameters -> body.
type Lambda struct {
	Span
	Params []Ident
	Body   Expr
}

// Subquery is a query that gives one value.
type Subquery struct {
	Span
	Query *Query
}

// Exists is EXISTS.
type Exists struct {
	Span
	Query *Query
}

// Quantified compares Left with ANY or ALL of a query's rows, or of an array's elements. IN is = ANY.
type Quantified struct {
	Span
	Left  Expr
	Op    string
	All   bool
	Query *Query
	Array Expr
}
