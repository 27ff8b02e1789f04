package bind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
	"github.com/lakesql/lakesql/timetravel"
)

func (p *Pass) tableFunction(f *syntax.TableFunction) relation {
	p.at(f.Name.Span)
	var t *source
	switch strings.ToLower(f.Name.Last()) {
	case "table_changes":
		t = p.tableChanges(f)
	case "sequence":
		t = p.sequence(f)
	case "table_version":
		t = p.tableVersion(f)
	case "table_sequence":
		t = p.tableSequence(f)
	case "read_csv", "read_json", "read_parquet":
		t = p.readFiles(f)
	default:
		p.Fail(errs.New(errs.Unsupported, "the table function %s is not supported%s", f.Name, counterpartHint(strings.ToLower(f.Name.Last()))))
	}
	if t == nil || !p.OK() {
		return p.placeholder()
	}
	return p.read(p.loaded(f, t))
}

// parameterAliases are the names that Trino's table_changes has for an Iceberg table.
var parameterAliases = map[string]string{"start_snapshot_id": "since_version", "end_snapshot_id": "until_version"}

// namedArguments puts a table function's arguments in the order of its parameters, of which the
// first few are needed. One that was left out is nil.
func (p *Pass) namedArguments(f *syntax.TableFunction, needed int, parameters ...string) []syntax.Expr {
	args, fits := make([]syntax.Expr, len(parameters)), true
	for i, arg := range f.Args {
		if arg.Name.Name != "" {
			name := strings.ToLower(arg.Name.Name)
			i = slices.Index(parameters, cmp.Or(parameterAliases[name], name))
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

// tableNamedBy looks up the table that a function's first two arguments name, at a version that may
// be nil. An empty schema is the current one.
func (p *Pass) tableNamedBy(f *syntax.TableFunction, args []syntax.Expr, version syntax.Expr) *source {
	if !p.OK() {
		return nil
	}
	name := syntax.Name{Span: f.Name.Span}
	if schema := p.constantAs(args[0], page.Of(page.Varchar), "schema_name").Text(); schema != "" {
		name.Parts = []string{schema}
	}
	name.Parts = append(name.Parts, p.constantAs(args[1], page.Of(page.Varchar), "table_name").Text())
	t := p.lookup(&syntax.TableRef{Name: name, AsOf: version})
	if t != nil && t.view != nil {
		p.invalid("%s takes a table, and %s is a view", f.Name.Last(), t.Name)
	}
	return t
}

func (p *Pass) tableChanges(f *syntax.TableFunction) *source {
	args := p.namedArguments(f, 2, "schema_name", "table_name", "since_version", "until_version", "table_id")
	t := p.tableNamedBy(f, args, args[3])
	var since timetravel.Point
	if args[2] != nil && !p.constant(args[2], "since_version").Value.IsNull() {
		since = p.point(&syntax.TableRef{AsOf: args[2]})
	}
	if p.OK() && args[4] != nil {
		if id := p.constantAs(args[4], page.Of(page.Varchar), "table_id").Text(); !strings.EqualFold(id, t.Snapshot.Definition().ID) {
			p.Fail(errs.New(errs.VersionNotFound, "%s is not the table with the id %q: it was dropped and made again, and its versions start afresh", t.Name, id))
		}
	}
	if !p.OK() {
		return nil
	}
	snapshot, err := t.Snapshot.Changes(p.ctx, since)
	return p.derived(t, " changes", snapshot, err)
}

// tableVersion has one row, of what a follower passes to table_changes.
func (p *Pass) tableVersion(f *syntax.TableFunction) *source {
	t := p.tableNamedBy(f, p.namedArguments(f, 2, "schema_name", "table_name"), nil)
	if !p.OK() {
		return nil
	}
	def, version := t.Snapshot.Definition(), page.Value{}
	if def.Type != table.Delta && def.Type != table.Iceberg {
		return p.derived(t, "", nil, errs.Unsupportedf("table_version on anything but a Delta or Iceberg table"))
	}
	if def.Version.OK {
		version = page.IntValue(def.Version.Value)
	}
	columns := []page.Field{{Name: "table_id", Type: page.Of(page.Varchar), NotNull: true}, {Name: "version", Type: page.Of(page.BigInt)}}
	row := page.NewPage(columns)
	row.AppendRow(page.TextValue(def.ID), version)
	return p.derived(t, " version", table.Inline(columns, row), nil)
}

// tableSequence has one row if the application has stored a sequence number in the table.
func (p *Pass) tableSequence(f *syntax.TableFunction) *source {
	args := p.namedArguments(f, 3, "schema_name", "table_name", "app")
	t := p.tableNamedBy(f, args, nil)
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
