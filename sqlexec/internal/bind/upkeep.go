package bind

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
	"github.com/lakesql/lakesql/timetravel"
)

const day = 24 * time.Hour

var (
	sizeUnits = map[string]float64{"B": 1, "kB": 1 << 10, "MB": 1 << 20, "GB": 1 << 30, "TB": 1 << 40}
	timeUnits = map[string]float64{
		"ms": float64(time.Millisecond), "s": float64(time.Second), "m": float64(time.Minute), "h": float64(time.Hour), "d": float64(day),
	}
	quantityText = regexp.MustCompile(`^\s*(\d+(?:\.\d+)?)\s*(\pL+)\s*$`)
)

// quantity reads a size or a duration as Trino spells it.
func (p *Pass) quantity(e syntax.Expr, name, example string, units map[string]float64) int64 {
	text := p.constantAs(e, page.Of(page.Varchar), name).Text()
	if parts := quantityText.FindStringSubmatch(text); parts != nil && units[parts[2]] > 0 {
		if n, err := strconv.ParseFloat(parts[1], 64); err == nil && n*units[parts[2]] < math.MaxInt64 {
			return int64(n * units[parts[2]])
		}
	}
	p.invalid("%s must be a number and a unit, such as '%s', not %q", name, example, text)
	return 0
}

// Vacuum binds VACUUM.
func (p *Pass) Vacuum(s *syntax.Vacuum) (table.Vacuum, error) {
	v := table.Vacuum{DryRun: s.DryRun}
	if s.Retain != nil {
		retain := p.constantAs(s.Retain, page.Of(page.Double), "RETAIN").Float() * timeUnits[s.Unit[:1]]
		if v.Retain = table.Know(time.Duration(retain)); !(retain >= 0 && retain < math.MaxInt64) {
			p.invalid("RETAIN must be from 0 to 290 years")
		}
	}
	return v, p.Err
}

// A Procedure is Trino's spelling of VACUUM or, if Restore is set, of RESTORE.
type Procedure struct {
	Table   syntax.Name
	Vacuum  table.Vacuum
	Restore *table.Restore
}

// Procedure binds CALL and ALTER TABLE … EXECUTE.
func (p *Pass) Procedure(s *syntax.Procedure) (Procedure, error) {
	p.at(s.Name.Span)
	name, called := strings.ToLower(s.Name.Last()), s.Table.Parts == nil
	parameter := map[string]string{
		"vacuum": "retention", "expire_snapshots": "retention_threshold", "remove_orphan_files": "retention_threshold", "rollback_to_snapshot": "snapshot_id",
	}[name]
	parts := s.Name.Parts
	if parameter == "" || len(parts) > 1 && !strings.EqualFold(parts[len(parts)-2], "system") {
		p.Fail(errs.Unsupportedf("the procedure %s", s.Name))
	} else if len(parts) > 2 {
		p.checkCatalog(parts[0])
	}
	var parameters []string
	if called {
		parameters = []string{"schema_name", "table_name"}
	}
	needed := len(parameters)
	if parameter == "snapshot_id" {
		needed++
	}
	args := p.namedArguments(&syntax.TableFunction{Name: s.Name, Args: s.Args}, needed, append(parameters, parameter)...)
	if !p.OK() {
		return Procedure{}, p.Err
	}
	bound := Procedure{Table: s.Table}
	if called {
		bound.Table = syntax.Name{Span: s.Name.Span, Parts: []string{p.textProperty(parameters[0], args[0]), p.textProperty(parameters[1], args[1])}}
	}
	if last := args[len(args)-1]; parameter == "snapshot_id" {
		bound.Restore = &table.Restore{To: timetravel.Point{Kind: timetravel.Version, Version: p.constantAs(last, page.Of(page.BigInt), parameter).Int()}}
	} else if last != nil {
		bound.Vacuum.Retain = table.Know(time.Duration(p.quantity(last, parameter, "7d", timeUnits)))
	}
	return bound, p.Err
}

// Point returns the version that a reference asks for with AS OF, or else the newest.
func (p *Pass) Point(ref *syntax.TableRef) (point timetravel.Point, err error) {
	if ref.AsOf != nil {
		point = p.point(ref)
	}
	return point, p.Err
}

// An Optimization is a bound OPTIMIZE.
type Optimization struct {
	Below      int64
	Partitions *logical.Plan // a scan under the statement's WHERE
	Order      []table.SortKey
	ZOrder     bool
	Declared   bool // the order is the table's own
}

// Optimization binds OPTIMIZE.
func (p *Pass) Optimization(s *syntax.Optimize, name table.Name, snapshot table.Snapshot) (o Optimization, err error) {
	d, t := snapshot.Definition(), &source{Table: logical.Table{Name: name, Snapshot: snapshot}}
	p.at(s.Table.Span)
	const threshold = "file_size_threshold"
	call := &syntax.TableFunction{Name: syntax.Name{Parts: []string{"optimize"}}, Args: s.Args}
	if size := p.namedArguments(call, 0, threshold)[0]; size != nil {
		o.Below = max(1, p.quantity(size, threshold, "128MB", sizeUnits))
	}
	p.checkRewritable(t)
	r := p.read(t)
	where := binder{Pass: p, scope: &scope{fields: requalified(r.fields, p.qualifierOf(t, name.Table))}, clause: "OPTIMIZE"}.predicate(s.Where)
	for _, f := range r.fields {
		if logical.SetOf(f.value.Index).Touches(where) && !isPartitionedBy(d, f.name) {
			p.invalid("OPTIMIZE takes whole partitions, so its WHERE cannot use %q, which is no partition column", f.name)
		}
	}
	if !where.Deterministic() {
		p.invalid("the WHERE of OPTIMIZE cannot depend on chance")
	}
	o.Order, o.ZOrder = p.sortKeys(name, d, s.OrderBy), s.ZOrder
	if o.Declared = s.OrderBy == nil; o.Declared {
		if o.Order, o.ZOrder = d.SortedBy, len(d.SortedBy) == 0; o.ZOrder {
			o.Order = lists.Map(d.ClusteredBy, func(column string) table.SortKey { return table.SortKey{Column: column} })
		}
	}
	o.Partitions, err = p.finish(logical.Filtered(r.node, where), r.ids(), nil)
	return o, err
}

// isPartitionedBy also finds the column in a transform, such as day(ts) or bucket(id, 16).
func isPartitionedBy(d *table.Definition, column string) bool {
	return slices.ContainsFunc(d.Partitioning, func(text string) bool {
		return strings.EqualFold(text, column) || slices.Contains(columnsOf(d, table.Expression{SQL: text}), column)
	})
}

func (p *Pass) sortKeys(name table.Name, d *table.Definition, items []syntax.SortItem) (keys []table.SortKey) {
	names := lists.Map(items, func(item syntax.SortItem) syntax.Ident {
		column, ok := item.Expr.(*syntax.Ident)
		if !ok {
			p.at(item.Expr.Where())
			p.Fail(errs.Unsupportedf("OPTIMIZE in the order of anything but columns"))
			return syntax.Ident{}
		}
		return *column
	})
	for n, i := range p.positions(name, d.Columns, names) {
		p.orderable(p.NewColumn(d.Columns[i].Type, d.Columns[i].Name))
		keys = append(keys, table.SortKey{Column: d.Columns[i].Name, Descending: items[n].Descending, NullsFirst: items[n].NullsFirst})
	}
	return keys
}
