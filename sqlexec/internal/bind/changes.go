package bind

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

var changesParameters = []string{"schema_name", "table_name", "since_version"}

func (p *Pass) tableFunction(f *syntax.TableFunction) relation {
	if p.at(f.Name.Span); !strings.EqualFold(f.Name.Last(), "table_changes") {
		p.Fail(errs.Unsupportedf("the table function %s", f.Name))
	}
	args := make([]syntax.Expr, len(changesParameters))
	for i, arg := range f.Args {
		if arg.Name.Name != "" {
			i = slices.Index(changesParameters, strings.ToLower(arg.Name.Name))
		}
		if i < 0 || i >= len(args) || args[i] != nil {
			args[0] = nil
			break
		}
		args[i] = arg.Value
	}
	if args[0] == nil || args[1] == nil {
		p.invalid("table_changes takes schema_name, table_name and, if wished, since_version")
		return p.placeholder()
	}
	name := syntax.Name{Span: f.Name.Span}
	for i, arg := range args[:2] {
		name.Parts = append(name.Parts, p.constantAs(arg, page.Of(page.Varchar), changesParameters[i]).Text())
	}
	since := p.rowCount(args[2], -1, changesParameters[2])
	t := p.lookup(&syntax.TableRef{Name: name})
	if t != nil && t.view != nil {
		p.invalid("%s is a view, which has no changes", t.Name)
	}
	if !p.OK() {
		return p.placeholder()
	}
	snapshot, err := t.Snapshot.Changes(p.ctx, since)
	if t = p.derived(t, " changes", snapshot, err); t == nil {
		return p.placeholder()
	}
	return p.read(t)
}
