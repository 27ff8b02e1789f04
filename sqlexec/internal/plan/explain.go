package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
)

// Explain describes a plan, an operator on each line and its inputs indented below. note, if not
// nil, gives further lines to put under an operator.
func Explain(root Node, note func(Node) string) []string {
	e := &explainer{note: note, described: map[Node]description{}, printed: map[Node]bool{}}
	e.print(root, "")
	return e.lines
}

type explainer struct {
	note      func(Node) string
	described map[Node]description
	printed   map[Node]bool
	shared    int
	lines     []string
}

type description struct {
	title   string
	details []string
	names   names // of the output
}

func (e *explainer) print(n Node, indent string) {
	d := e.describe(n)
	if _, shared := n.(*Shared); shared && e.printed[n] {
		e.lines = append(e.lines, indent+d.title+", as above")
		return
	}
	e.printed[n] = true
	if rows := n.estimate().EstimatedRows; rows > 0 {
		d.title += fmt.Sprintf("  (~%.0f rows)", rows)
	}
	e.lines = append(e.lines, indent+d.title)
	if e.note != nil {
		d.details = slices.AppendSeq(d.details, strings.Lines(e.note(n)))
	}
	for _, detail := range d.details {
		e.lines = append(e.lines, indent+"  | "+strings.TrimSpace(detail))
	}
	for _, input := range Inputs(n) {
		e.print(input, indent+"  ")
	}
}

// names label the columns of an input.
type names []string

func (n names) String() string { return strings.Join(n, ", ") }

func (n names) at(positions []int) names { return lists.Pick(n, positions) }

func (n names) spell(e *expr.Expr) string {
	return e.Rewrite(func(e *expr.Expr) *expr.Expr {
		if e.Op != expr.OpColumn {
			return nil
		}
		return expr.Column(e.Index, e.Type, abridged(n[e.Index]))
	}).String()
}

func (n names) spellAll(exprs []*expr.Expr) names { return lists.Map(exprs, n.spell) }

func (n names) sorted(keys []order.Key) names {
	return lists.Map(keys, func(k order.Key) string {
		text := n[k.Column]
		if k.Descending {
			text += " DESC"
		}
		if k.NullsFirst {
			text += " NULLS FIRST"
		}
		return text
	})
}

func (n names) call(name string, args []int, distinct bool, filter int) string {
	text := n.at(args).String()
	switch {
	case distinct:
		text = "DISTINCT " + text
	case name == "count" && text == "":
		text = "*"
	}
	if text = name + "(" + text + ")"; filter != None {
		text += " FILTER (WHERE " + n[filter] + ")"
	}
	return text
}

// abridged keeps the names of computed columns from growing with each operator.
func abridged(name string) string {
	const longest = 60
	if short := fmt.Sprintf("%.*s", longest, name); short != name {
		return short + "…"
	}
	return name
}

func numberedNames(prefix string, n int) (out names) {
	for i := range n {
		out = append(out, fmt.Sprintf("%s%d", prefix, i+1))
	}
	return out
}

// labelled returns a title with the lists that are not empty, each after its label.
func labelled(title string, labelsAndLists ...string) string {
	for pair := range slices.Chunk(labelsAndLists, 2) {
		if pair[1] != "" {
			title += pair[0] + pair[1]
		}
	}
	return title
}

func rowLimit(n int64) string {
	if n == None {
		return ""
	}
	return fmt.Sprint(n)
}

func (e *explainer) describe(n Node) description {
	d, known := e.described[n]
	if !known {
		d = e.describeAnew(n)
		e.described[n] = d
	}
	return d
}

func (e *explainer) describeAnew(node Node) description {
	var in names
	if inputs := Inputs(node); len(inputs) > 0 {
		in = e.describe(inputs[0]).names
	}
	switch n := node.(type) {
	case *Scan:
		return describeScan(n)
	case *Values:
		return description{title: fmt.Sprintf("Values: %d rows", n.Page.Len), names: numberedNames("value", len(n.Page.Blocks))}
	case *Filter:
		return description{title: "Filter " + in.spell(n.Predicate), names: in}
	case *Project:
		out := in.spellAll(n.Exprs)
		return description{title: labelled("Project", " ", out.String()), names: out}
	case *Expand:
		return description{title: fmt.Sprintf("Expand to %d grouping sets", len(n.Lists)), names: expandedNames(n, in)}
	case *Aggregate:
		calls := names(lists.Map(n.Calls, func(c AggregateCall) string { return in.call(c.Func.Name, c.Args, c.Distinct, c.Filter) }))
		return description{title: labelled("Aggregate", " ", calls.String(), " by ", in.at(n.Keys).String()), names: slices.Concat(in.at(n.Keys), calls)}
	case *Sort:
		return description{title: labelled("Sort by "+in.sorted(n.Keys).String(), ", top ", rowLimit(n.Limit)), names: in}
	case *Limit:
		return description{title: labelled("Limit", " ", rowLimit(n.Count), " offset ", strings.TrimPrefix(rowLimit(n.Offset), "0")), names: in}
	case *Join:
		return describeJoin(n, in, e.describe(n.Right).names)
	case *Window:
		calls := names(lists.Map(n.Calls, func(c WindowCall) string { return in.call(c.Func.Name, c.Args, c.Distinct, c.Filter) }))
		title := labelled("Window "+calls.String(), " partition by ", in.at(n.PartitionBy).String(), " order by ", in.sorted(n.OrderBy).String(), ", top ", rowLimit(n.Top))
		return description{title: title, names: slices.Concat(in, calls)}
	case *Unnest:
		return description{title: "Unnest " + in.at(n.Lists).String(), names: slices.Concat(in.at(n.Keep), numberedNames("element", len(n.Types())-len(n.Keep)))}
	case *Union:
		return description{title: "Union", names: in}
	case *Shared:
		e.shared++
		return description{title: fmt.Sprintf("Shared %d", e.shared), names: in}
	case *Recursive:
		return description{title: "Recursive", names: in}
	}
	return description{title: "Previous round", names: numberedNames("previous", len(node.Types()))}
}

// expandedNames names each key after a list in which it is not NULL.
func expandedNames(n *Expand, in names) names {
	out := in.spellAll(n.Lists[0])
	for _, list := range n.Lists[1:] {
		for i, name := range out {
			if name == "NULL" {
				out[i] = in.spell(list[i])
			}
		}
	}
	out[len(out)-1] = "set"
	return out
}

func describeScan(n *Scan) description {
	columns := names(lists.Map(n.Columns, func(f page.Field) string { return dotted(domain.Column(f.Name)) }))
	d := description{title: labelled("Scan "+n.Name, ", limit ", rowLimit(n.Limit)), names: columns.at(n.Output)}
	var read, pruning names
	for i, column := range n.Columns {
		read = append(read, readParts(columns[i], column.Type)...)
	}
	for column := range n.Domain.Sets() {
		pruning = append(pruning, dotted(column))
	}
	if n.Domain.IsNone() {
		pruning = names{"a filter that no row passes"}
	}
	for _, detail := range [][2]string{{"columns: ", read.String()}, {"filter: ", strings.Join(columns.spellAll(n.Filters), " AND ")}, {"prunes by: ", pruning.String()}} {
		if detail[1] != "" {
			d.details = append(d.details, detail[0]+detail[1])
		}
	}
	return d
}

func dotted(column domain.Column) string { return strings.Join(column.Names(), ".") }

// readParts lists the fields that are read of a value, or the value itself if all are.
func readParts(name string, t *page.Type) (parts names) {
	if !hasUnread(t) {
		return names{name}
	}
	for _, f := range t.Fields {
		if t.Kind != page.Row {
			parts = readParts(name+"[]", f.Type)
		} else if !f.Unread {
			parts = append(parts, readParts(name+"."+f.Name, f.Type)...)
		}
	}
	return parts
}

func hasUnread(t *page.Type) bool {
	return slices.ContainsFunc(t.Fields, func(f page.Field) bool { return f.Unread || hasUnread(f.Type) })
}

func describeJoin(n *Join, left, right names) description {
	all := slices.Concat(left, right, names{"found"})
	tests := lists.Map(n.Keys, func(k JoinKey) string {
		if k.NotDistinct {
			return left[k.Left] + " IS NOT DISTINCT FROM " + right[k.Right]
		}
		return left[k.Left] + " = " + right[k.Right]
	})
	bounds := lists.Map(n.Bounds, func(b JoinBound) string { return left[b.Left] + " " + b.operator() + " " + right[b.Right] })
	d := description{title: labelled(n.Kind.Title(), " on ", strings.Join(tests, " AND "), " within ", strings.Join(bounds, " AND ")), names: all.at(n.Output)}
	if n.Filter != nil {
		d.details = []string{"filter: " + all.spell(n.Filter)}
	}
	return d
}
