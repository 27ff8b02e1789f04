package plan_test

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/sqltest"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/bind"
	"github.com/lakesql/lakesql/sqlexec/internal/exec"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/optimize"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
	"github.com/lakesql/lakesql/timetravel"
)

// A strictTable uses all that a plan allows it: it skips each row outside the domain, and blanks the
// fields that are marked unread. So a plan that claims too much gives a wrong answer.
type strictTable struct {
	table.Basic
	rows  *page.Page
	stats table.Stats
	read  *atomic.Int64
}

func (s *strictTable) Snapshot(context.Context, timetravel.Point) (table.Snapshot, error) {
	return s, nil
}

func (s *strictTable) Stats(context.Context) (table.Stats, error) { return s.stats, nil }

func (s *strictTable) Hidden() []page.Field { return table.FileColumns() }

func (s *strictTable) Splits(_ context.Context, c table.Constraint) iter.Seq2[table.Split, error] {
	var splits []table.Split
	for row := range s.rows.Len {
		if c.Domain.MayMatch(func(column domain.Column) domain.Bounds { return s.boundsAt(row, column) }) {
			s.read.Add(1)
			splits = append(splits, table.Split{Columns: s.Def.Columns, Computed: func(context.Context) (page.Source, error) {
				return page.SourceOf(s.rows.Slice(row, row+1)), nil
			}})
		}
	}
	return table.SplitsOf(splits...)
}

func (s *strictTable) boundsAt(row int, column domain.Column) domain.Bounds {
	block := &page.Block{Type: page.RowOf(s.Def.Columns...), Children: s.rows.Blocks}
	for _, name := range column.Names() {
		i := page.Find(block.Type.Fields, name)
		if i < 0 {
			return domain.Bounds{}
		}
		block = block.Children[i]
	}
	return domain.Exactly(block.Value(row))
}

// blankUnread makes a scan read a copy of its table without the unread fields.
func blankUnread(n plan.Node) {
	scan, ok := n.(*plan.Scan)
	if !ok || !slices.ContainsFunc(scan.Columns, func(f page.Field) bool { return f.Type.IsNested() }) {
		return
	}
	whole := scan.Snapshot.(*strictTable)
	narrow := &strictTable{Basic: whole.Basic, rows: &page.Page{}, read: whole.read}
	narrow.rows.Copy(whole.rows)
	for _, column := range scan.Columns {
		if i := page.Find(whole.Def.Columns, column.Name); i >= 0 {
			blank(narrow.rows.Blocks[i], column)
		}
	}
	scan.Snapshot = narrow
}

func blank(b *page.Block, f page.Field) {
	for row := 0; f.Unread && row < b.Len; row++ {
		b.MakeNulls()[row] = true
	}
	for i, child := range f.Type.Fields {
		child.Unread = child.Unread || f.Unread && f.Type.Kind == page.Row
		blank(b.Children[i], child)
	}
}

// A lake is a catalog called lake with one schema, main.
type lake struct {
	table.Catalog
	entries map[string]table.Entry
	zone    page.Zone
	points  []timetravel.Point // that were asked for
}

func (*lake) Name() string                                  { return "lake" }
func (*lake) DefaultSchema(context.Context) (string, error) { return "main", nil }
func (*lake) Schemas(context.Context) ([]string, error)     { return []string{"main"}, nil }

func (l *lake) Tables(context.Context, string) (listed []table.Listed, _ error) {
	for _, name := range slices.Sorted(maps.Keys(l.entries)) {
		listed = append(listed, table.Listed{Name: name, IsView: l.entries[name].View != nil})
	}
	return listed, nil
}

func (l *lake) Lookup(_ context.Context, name table.Name) (table.Entry, error) {
	entry, ok := l.entries[strings.ToLower(name.Table)]
	if entry.Name = (table.Name{Schema: "main", Table: strings.ToLower(name.Table)}); !ok {
		return entry, errs.New(errs.TableNotFound, "table %s does not exist", name)
	}
	return entry, nil
}

func (l *lake) table(name string) *strictTable { return l.entries[name].Table.(*strictTable) }

func (l *lake) add(name string, columns []page.Field, rows *page.Page) *strictTable {
	t := &strictTable{Basic: table.Basic{Def: table.Definition{Columns: columns}}, rows: rows, read: new(atomic.Int64)}
	t.stats.Rows = table.Know(float64(rows.Len))
	l.entries[name] = table.Entry{Table: t}
	return t
}

func (l *lake) planner(ctx context.Context, sql string, args ...table.Argument) (*bind.Pass, syntax.Statement, error) {
	parsed, err := syntax.Parse(sql)
	if err != nil {
		return nil, nil, err
	}
	resolve := func(ctx context.Context, name table.Name, point timetravel.Point) (table.Entry, table.Snapshot, error) {
		l.points = append(l.points, point)
		entry, err := l.Lookup(ctx, name)
		if err != nil || entry.View != nil {
			return entry, nil, err
		}
		snapshot, err := entry.Table.Snapshot(ctx, point)
		return entry, snapshot, err
	}
	request := bind.Request{Parsed: parsed, Args: args, Catalog: l, Resolve: resolve, Zone: l.zone, Now: time.Unix(1e9, 0)}
	return bind.New(ctx, request), parsed.Statement, nil
}

func (l *lake) plan(ctx context.Context, sql string, args ...table.Argument) (*query, error) {
	p, statement, err := l.planner(ctx, sql, args...)
	if err != nil {
		return nil, err
	}
	bound, err := p.Query(statement)
	return lower(ctx, bound, err)
}

// A query is a logical plan and its operators.
type query struct {
	*logical.Plan
	Root plan.Node
}

func init() { optimize.Checked = true }

func lower(ctx context.Context, bound *logical.Plan, err error) (*query, error) {
	if err == nil {
		err = optimize.Run(ctx, bound)
	}
	if err != nil {
		return nil, err
	}
	return &query{bound, plan.Lower(bound)}, nil
}

func collect(ctx context.Context, root plan.Node) (*page.Page, error) {
	plan.Walk(root, blankUnread)
	source, err := exec.Run(ctx, env.New(env.Settings{Threads: 2, MemoryLimit: 64 << 20}), root)
	if err != nil {
		return nil, err
	}
	all := &page.Page{}
	for _, t := range root.Types() {
		all.Blocks = append(all.Blocks, page.NewBlock(t))
	}
	return all, page.Drain(ctx, source, func(p *page.Page) error {
		for i, b := range p.Blocks {
			all.Blocks[i].AppendRange(b, 0, p.Len)
		}
		all.Len += p.Len
		return nil
	})
}

func (l *lake) run(ctx context.Context, sql string, args ...table.Argument) (*query, *page.Page, error) {
	q, err := l.plan(ctx, sql, args...)
	if err != nil {
		return nil, nil, err
	}
	rows, err := collect(ctx, q.Root)
	return q, rows, err
}

// text spells rows as "1 a; 2 NULL".
func text(rows *page.Page) string {
	var lines []string
	for row := range rows.Len {
		var cells []string
		for _, b := range rows.Blocks {
			cells = append(cells, string(page.AppendText(nil, b, row)))
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return strings.Join(lines, "; ")
}

var sampleTables = sync.OnceValues(func() (*lake, error) {
	l := &lake{entries: map[string]table.Entry{}}
	plain, err := sqltest.Read(scripts + "tables.sql")
	if err != nil {
		return nil, err
	}
	typed, err := sqltest.Read(scripts + "typed_tables.sql")
	if err != nil {
		return nil, err
	}
	for _, r := range slices.Concat(plain.Records, typed.Records) {
		head, sql, _ := strings.Cut(r.SQL, " AS ")
		name := strings.Fields(head)[2]
		q, rows, err := l.run(context.Background(), sql)
		if err != nil {
			return nil, err
		}
		l.add(name, q.Columns, rows)
	}
	return l, nil
})

// newLake returns a lake with the tables that the SQL scripts share.
func newLake(t testing.TB) *lake {
	t.Helper()
	sample, err := sampleTables()
	if err != nil {
		t.Fatal(err)
	}
	l := &lake{entries: map[string]table.Entry{}}
	for name := range sample.entries {
		l.add(name, slices.Clone(sample.table(name).Def.Columns), sample.table(name).rows)
	}
	return l
}
