package bind

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

func (p *Pass) tableFunction(f *syntax.TableFunction) relation {
	p.at(f.Name.Span)
	var t *source
	switch strings.ToLower(f.Name.Last()) {
	case "table_changes":
		t = p.tableChanges(f)
	case "table_sequence":
		t = p.tableSequence(f)
	default:
		p.Fail(errs.Unsupportedf("the table function %s", f.Name))
	}
	if t == nil || !p.OK() {
		return p.placeholder()
	}
	return p.read(t)
}

// namedArguments puts a table function's arguments in the order of its parameters, of which the
// first few are needed. One that was left out is nil.
func (p *Pass) namedArguments(f *syntax.TableFunction, needed int, parameters ...string) []syntax.Expr {
	args, fits := make([]syntax.Expr, len(parameters)), true
	for i, arg := range f.Args {
		if arg.Name.Name != "" {
			i = slices.Index(parameters, strings.ToLower(arg.Name.Name))
		}
		if fits = fits && i >= 0 && i < len(args) && args[i] == nil; fits {
			args[i] = arg.Value
		}
	}
	if !fits || slices.Contains(args[:needed], nil) {
		usage := strings.Join(parameters[:needed], ", ")
		if needed < len(parameters) {
			usage += " and, if wished, " + strings.Join(parameters[needed:], ", ")
		}
		p.invalid("%s takes %s", f.Name.Last(), usage)
	}
	return args
}

// tableNamedBy looks up the table that a function's first two arguments name. An empty schema is the current one.
func (p *Pass) tableNamedBy(f *syntax.TableFunction, args []syntax.Expr) *source {
	if !p.OK() {
		return nil
	}
	name := syntax.Name{Span: f.Name.Span}
	if schema := p.constantAs(args[0], page.Of(page.Varchar), "schema_name").Text(); schema != "" {
		name.Parts = []string{schema}
	}
	name.Parts = append(name.Parts, p.constantAs(args[1], page.Of(page.Varchar), "table_name").Text())
	t := p.lookup(&syntax.TableRef{Name: name})
	if t != nil && t.view != nil {
		p.invalid("%s takes a table, and %s is a view", f.Name.Last(), t.Name)
	}
	return t
}

func (p *Pass) tableChanges(f *syntax.TableFunction) *source {
	args := p.namedArguments(f, 2, "schema_name", "table_name", "since_version")
	t, since := p.tableNamedBy(f, args), p.rowCount(args[2], -1, "since_version")
	if !p.OK() {
		return nil
	}
	snapshot, err := t.Snapshot.Changes(p.ctx, since)
	return p.derived(t, " changes", snapshot, err)
}

// tableSequence has one row if the application has stored a sequence number in the table.
func (p *Pass) tableSequence(f *syntax.TableFunction) *source {
	args := p.namedArguments(f, 3, "schema_name", "table_name", "app")
	t := p.tableNamedBy(f, args)
	if !p.OK() {
		return nil
	}
	number, err := t.Snapshot.Sequence(p.ctx, p.constantAs(args[2], page.Of(page.Varchar), "app").Text())
	columns := []page.Field{{Name: "number", Type: page.Of(page.BigInt), NotNull: true}}
	rows := table.Inline(columns)
	if number.OK {
		row := page.NewPage(columns)
		row.AppendRow(page.IntValue(number.Value))
		rows = table.Inline(columns, row)
	}
	return p.derived(t, " sequence", rows, err)
}
