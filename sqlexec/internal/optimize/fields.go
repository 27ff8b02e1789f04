package optimize

import (
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// liftFields has a scan yield the fields that a query takes of a ROW as columns of their own. Each can
// then stay a dictionary, be decoded after the filters, and be pruned by the keys of a join.
func liftFields(_ context.Context, p *logical.Plan) {
	l := lifter{Builder: p.Builder, scans: map[int]*logical.Scan{}, lifted: expr.Index{}}
	each(p, func(n *logical.Scan) {
		for i, id := range n.Defines {
			if n.Columns[i].Type.Kind == page.Row {
				l.scans[id] = n
			}
		}
	})
	if len(l.scans) == 0 {
		return
	}
	// A filter gains even if the whole ROW is read too, but only by the rows that pass.
	each(p, func(n *logical.Scan) { logical.RewriteAll(n, l.replace) })
	whole := slices.Clone(p.Output)
	each(p, func(n logical.Node) {
		whole = append(whole, logical.Reads(n)...)
		for _, e := range logical.Exprs(n) {
			e.Walk(func(e *expr.Expr) bool {
				if e.Op == expr.OpColumn {
					whole = append(whole, e.Index)
				}
				return l.partOf(e) == nil
			})
		}
	})
	for _, id := range whole {
		delete(l.scans, id)
	}
	for _, tree := range p.Trees() {
		logical.RewriteAll(*tree, l.replace)
	}
}

type lifter struct {
	*logical.Builder
	scans  map[int]*logical.Scan // by their ROW columns
	lifted expr.Index
}

// partOf returns the path that e takes into a scanned ROW, after that column's id, or nil.
func (l lifter) partOf(e *expr.Expr) []int {
	if e.Op != expr.OpField || e.Args[0].Type.Fields[e.Index].Name == "" {
		return nil
	}
	if row := e.Args[0]; row.Op == expr.OpColumn && l.scans[row.Index] != nil {
		return []int{row.Index, e.Index}
	} else if path := l.partOf(row); path != nil {
		return append(path, e.Index)
	}
	return nil
}

func (l lifter) replace(e *expr.Expr) *expr.Expr {
	path := l.partOf(e)
	if path == nil {
		return nil
	}
	if id, found := l.lifted.Find(e); found {
		return l.Ref(id)
	}
	scan := l.scans[path[0]]
	part := &page.Part{Column: scan.Columns[slices.Index(scan.Defines, path[0])], Path: path[1:]}
	names, t := []string{part.Column.Name}, part.Column.Type
	for _, i := range part.Path {
		names, t = append(names, t.Fields[i].Name), t.Fields[i].Type
	}
	column := l.NewColumn(t, strings.Join(names, "."))
	scan.Columns = append(slices.Clip(scan.Columns), page.Field{Name: string(domain.Path(names...)), Type: t, Part: part})
	scan.Defines = append(slices.Clip(scan.Defines), column.Index)
	l.lifted.Put(e, column.Index)
	return column
}
