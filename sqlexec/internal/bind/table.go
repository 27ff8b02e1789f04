package bind

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
	"github.com/lakesql/lakesql/timetravel"
)

type tableKey struct {
	name  table.Name // in lower case
	point string
	ref   string
}

// A source is a view, or one version of a table.
type source struct {
	logical.Table
	view *table.View
}

// defaultSchema returns the schema of unqualified names.
func (p *Pass) defaultSchema() string {
	if p.schema != "" {
		return p.schema
	}
	schema, err := p.request.Catalog.DefaultSchema(p.ctx)
	p.Fail(err)
	return schema
}

func (p *Pass) checkCatalog(name string) {
	// A view has the name that the catalog had in the engine that made it.
	if own := p.request.Catalog.Name(); !strings.EqualFold(name, own) && !strings.EqualFold(name, p.viewCatalog) {
		p.Fail(errs.New(errs.SchemaNotFound, "catalog %q does not exist: this one is called %q, which the catalog option can change", name, own))
	}
}

func (p *Pass) qualifiedName(n syntax.Name) table.Name {
	p.at(n.Span)
	name := table.Name{Schema: p.schema, Table: n.Last()}
	if len(n.Parts) > 1 {
		name.Schema = n.Parts[len(n.Parts)-2]
	}
	if len(n.Parts) > 2 {
		p.checkCatalog(n.Parts[0])
	}
	return name
}

func (p *Pass) open(name table.Name, point timetravel.Point) (*source, error) {
	key := tableKey{table.Name{Schema: strings.ToLower(name.Schema), Table: strings.ToLower(name.Table)}, point.String(), point.Ref}
	if t := p.resolved[key]; t != nil && t.Name.Table == name.Table {
		return t, nil
	}
	entry, snapshot, err := p.request.Resolve(p.ctx, name, point)
	if err != nil {
		return nil, err
	}
	// Two spellings of one name must see one version.
	canonical := tableKey{entry.Name, key.point, key.ref}
	if t := p.resolved[canonical]; t == nil || t.Name != entry.Name {
		p.resolved[canonical] = &source{logical.Table{Name: entry.Name, Suffix: key.point, Snapshot: snapshot}, entry.View}
	}
	p.resolved[key] = p.resolved[canonical]
	return p.resolved[key], nil
}

// splitName parses "orders@v4$files" and "orders$files@v4".
func (p *Pass) splitName(written string) (base, metadata string, point timetravel.Point) {
	base = written
	if at := strings.LastIndexByte(base, '$'); at > 0 && strings.Contains(base[:at], "@") {
		base, metadata = base[:at], base[at+1:]
	}
	base, point, err := timetravel.Parse(base, p.request.Zone.Location())
	p.Fail(err)
	if at := strings.LastIndexByte(base, '$'); at > 0 && metadata == "" {
		base, metadata = base[:at], base[at+1:]
	}
	return base, metadata, point
}

// lookup finds what a reference names, or returns nil after an error.
func (p *Pass) lookup(ref *syntax.TableRef) *source {
	written := p.qualifiedName(ref.Name)
	if strings.EqualFold(written.Schema, informationSchema) {
		return p.informationTable(written.Table)
	}
	base, metadata, point := p.splitName(written.Table)
	if ref.AsOf != nil {
		if point.Kind != timetravel.Latest {
			p.invalid("%q names a version already, so it takes no AS OF", written.Table)
		}
		point = p.point(ref)
		p.at(ref.Name.Span)
	}
	if !p.OK() {
		return nil
	}
	t, err := p.open(table.Name{Schema: written.Schema, Table: base}, point)
	if errors.Is(err, errs.TableNotFound) && metadata != "" {
		if whole, err := p.open(table.Name{Schema: written.Schema, Table: base + "$" + metadata}, point); err == nil {
			return whole
		}
	}
	if p.Fail(err); p.OK() && t.view != nil && (metadata != "" || point.Kind != timetravel.Latest) {
		p.invalid("%s is a view, which has no versions or metadata tables", t.Name)
	}
	if !p.OK() {
		return nil
	}
	if metadata == "" {
		return t
	}
	snapshot, err := t.Snapshot.Metadata(p.ctx, strings.ToLower(metadata))
	return p.derived(t, "$"+metadata, snapshot, err)
}

func (p *Pass) derived(t *source, suffix string, snapshot table.Snapshot, err error) *source {
	if err != nil {
		p.Fail(fmt.Errorf("table %s: %w", t.Name, err))
		return nil
	}
	return &source{Table: logical.Table{Name: t.Name, Suffix: t.Suffix + suffix, Snapshot: snapshot}}
}

// point evaluates FOR … AS OF.
func (p *Pass) point(ref *syntax.TableRef) timetravel.Point {
	e := p.constant(ref.AsOf, "AS OF")
	switch {
	case !p.OK():
	case e.Value.IsNull():
		p.invalid("AS OF cannot be NULL")
	case ref.ByTime && e.Type.IsText():
		instant, err := timetravel.ParseTime(e.Value.Text(), p.request.Zone.Location())
		p.Fail(err)
		return timetravel.Point{Kind: timetravel.Timestamp, Time: instant}
	case ref.ByTime && (e.Type.Kind == page.Date || e.Type.Storage() == page.StoreStamp):
		const nanoseconds = 9
		instant := p.Cast(e, page.Sized(page.TimestampTZ, nanoseconds)).Value.Stamp().Time()
		return timetravel.Point{Kind: timetravel.Timestamp, Time: instant}
	case ref.ByTime:
		p.invalid("FOR TIMESTAMP AS OF needs a timestamp or a date, not %s", e.Type)
	case e.Type.IsInteger():
		return timetravel.Point{Kind: timetravel.Version, Version: e.Value.Int()}
	case e.Type.IsText():
		if version, err := strconv.ParseInt(e.Value.Text(), 10, 64); err == nil {
			return timetravel.Point{Kind: timetravel.Version, Version: version, Ref: e.Value.Text()} // or a tag such as 2024
		}
		return timetravel.Point{Kind: timetravel.Ref, Ref: e.Value.Text()}
	default:
		p.invalid("FOR VERSION AS OF needs an integer or the name of a branch or tag, not %s", e.Type)
	}
	return timetravel.Point{}
}

func (p *Pass) table(ref *syntax.TableRef, outer *scope) relation {
	if p.at(ref.Name.Span); ref.Common {
		if ref.AsOf != nil {
			p.invalid("WITH query %q has no versions", ref.Name)
		}
		r := p.useCommon(outer.commonTable(ref.Name.Last()))
		return relation{r.node, aliased(r.fields, ref.Name.Last())}
	}
	t := p.lookup(ref)
	if t == nil {
		return p.placeholder()
	}
	r := p.read(p.loaded(ref, t))
	r.fields = requalified(r.fields, p.qualifierOf(t, ref.Name.Last()))
	return r
}

func (p *Pass) qualifierOf(t *source, written string) *qualifier {
	catalog := cmp.Or(p.viewCatalog, p.request.Catalog.Name())
	return &qualifier{parts: []string{catalog, t.Name.Schema, written}, base: t.Name.Table}
}

func (p *Pass) read(t *source) relation {
	if t.view != nil {
		return p.view(t)
	}
	own := t.Snapshot.Definition().Columns
	hidden := lists.Keep(t.Snapshot.Hidden(), func(f page.Field) bool { return page.Find(own, f.Name) < 0 })
	columns := slices.Concat(own, hidden)
	var r relation
	for i, column := range columns {
		value := p.NewColumn(column.Type, column.Name)
		r.fields = append(r.fields, field{name: column.Name, value: value, hidden: i >= len(own), notNull: column.NotNull})
		if i < len(own) && shadowsHidden(t.Snapshot, column) { // by its own name, the scan would supply the hidden one
			if columns[i].Name += table.StoredSuffix; column.Physical == nil {
				columns[i].Physical = []string{column.Name}
			}
		}
	}
	r.node = &logical.Scan{Table: &t.Table, Columns: columns, Defines: r.ids()}
	return r
}

func shadowsHidden(s table.Snapshot, column page.Field) bool {
	return strings.HasPrefix(column.Name, "$") && slices.Contains(page.Names(s.Hidden()), column.Name) && !slices.Contains(s.Definition().Partitioning, column.Name)
}
