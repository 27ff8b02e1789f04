package syntax

// A Query is a body with the clauses that apply to it as a whole.
type Query struct {
	With          []*CommonTable
	Body          Body
	OrderBy       []SortItem
	Offset, Limit Expr
	WithTies      bool
}

// A CommonTable is an entry of WITH.
type CommonTable struct {
	Name      Ident
	Columns   []Ident
	Query     *Query
	Recursive bool // it refers to itself
	Uses      int  // references from outside it
}

// A Body is a *Select, *Values, *SetOperation or *Query.
type Body interface{ body() }

// Select is SELECT up to its QUALIFY clause.
type Select struct {
	Span          // of the keyword
	Distinct      bool
	DistinctOn    []Expr
	Items         []SelectItem
	From          Relation
	Where         Expr
	GroupBy       []Grouping
	GroupDistinct bool
	GroupAll      *Ident // the word of GROUP BY ALL, which is also the only entry of GroupBy, as a column may have that name
	Having        Expr
	Windows       []NamedWindow
	Qualify       Expr
}

// A SelectItem is an expression, or with Star all the columns of Expr, or of FROM if that is nil.
type SelectItem struct {
	Span
	Expr    Expr
	Star    bool
	Alias   string
	Columns []Ident      // the aliases of a Star
	Exclude []Name       // what a Star leaves out
	Replace []SelectItem // what it has in place of the columns that their aliases name
}

// A Grouping is an entry of GROUP BY. A plain expression is one set of one.
type Grouping struct {
	Kind GroupingKind
	Sets [][]Expr
}

// GroupingKind says how a Grouping combines its lists.
type GroupingKind uint8

// The kinds of Grouping.
const (
	GroupingSets GroupingKind = iota
	Rollup
	Cube
)

// A SortItem is an entry of ORDER BY.
type SortItem struct {
	Expr       Expr
	Descending bool
	NullsFirst bool
}

// A NamedWindow is an entry of WINDOW.
type NamedWindow struct {
	Name   Ident
	Window *Window
}

// Window is what follows OVER.
type Window struct {
	Base        *Ident
	PartitionBy []Expr
	OrderBy     []SortItem
	Frame       *Frame
}

// Frame is ROWS, RANGE or GROUPS with its bounds.
type Frame struct {
	Span
	Unit       string // in lower case
	Start, End Bound
}

// A Bound is one end of a Frame.
type Bound struct {
	Kind   BoundKind
	Offset Expr
}

// BoundKind says where a Bound lies.
type BoundKind uint8

// The kinds of Bound, in order.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// Values is VALUES. A row of several columns is a *Row.
type Values struct{ Rows []Expr }

// A SetOperation combines two or more bodies, from the left.
type SetOperation struct {
	Span            // of the first keyword
	Operator string // union, intersect or except
	All      bool
	Inputs   []Body
}

func (*Query) body()        {}
func (*Select) body()       {}
func (*Values) body()       {}
func (*SetOperation) body() {}

// A Relation is an entry of FROM: a pointer to one of the types below.
type Relation interface{ relation() }

// A TableRef names a table or a WITH query. The last part of its name may hold @ and $ suffixes.
type TableRef struct {
	Name    Name
	AsOf    Expr // what follows FOR … AS OF
	ByTime  bool // AsOf is a timestamp, not a version
	End     int  // the offset after the name and any AS OF
	Aliased bool // an alias follows
	Common  bool // it names a WITH query
}

// Derived is a subquery in FROM.
type Derived struct {
	Query   *Query
	Lateral bool
}

// Unnest is UNNEST.
type Unnest struct {
	Span
	Lists      []Expr
	Ordinality bool
}

// TableFunction is TABLE(name(arguments)).
type TableFunction struct {
	Name Name
	Args []Property // the name is empty for a positional argument
}

// Aliased renames a relation, and perhaps its columns.
type Aliased struct {
	Input   Relation
	Alias   Ident
	Columns []Ident
}

// Sampled is TABLESAMPLE.
type Sampled struct {
	Input   Relation
	Percent Expr
}

// Join joins two relations. A comma or CROSS JOIN is an inner join with no condition.
type Join struct {
	Span        // of the first keyword
	Kind        JoinKind
	Left, Right Relation
	On          Expr
	Using       []Ident
	Natural     bool
}

// JoinKind says which unmatched rows a Join keeps.
type JoinKind uint8

// The kinds of Join.
const (
	Inner JoinKind = iota
	Left
	Right
	Full
)

func (*TableRef) relation()      {}
func (*Derived) relation()       {}
func (*Unnest) relation()        {}
func (*TableFunction) relation() {}
func (*Aliased) relation()       {}
func (*Sampled) relation()       {}
func (*Join) relation()          {}
