package hive

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// A target is one commit to a Hive table. Its files are written out of sight, and moved into
// their partitions at the end.
type target struct {
	site    Site
	keeper  keeper
	claim   home.Claim     // set if the commit makes the table in a folder that must be free
	base    table.Snapshot // nil for a new table
	def     table.Definition
	altered bool // def has not been stored
	id      string
	staged  *atomic.Int64
}

// A keeper holds a table's description: it is a metastore, or the table's own folder.
type keeper interface {
	isRemote() bool
	// check refuses a definition that the keeper cannot hold.
	check(def *table.Definition) error
	// checkSame gives errs.Conflict unless the table, and its rules, are those that the commit began with.
	checkSame(ctx context.Context, t *target, marks home.Marks) error
	// completed returns the commits that count whatever marks they left, as checkSame found them.
	completed() []string
	reopen(ctx context.Context, t *target) (table.Snapshot, error)
	// locate returns the folder of each partition, given by its values as text.
	locate(ctx context.Context, t *target, partitions [][]string) ([]string, error)
	// record stores what must be known of files that are now in place, and reports whether that
	// has completed the commit.
	record(ctx context.Context, t *target, hasFiles bool) (complete bool, err error)
}

func (t *target) writer() table.Writer {
	t.id, t.staged = home.NewID(), new(atomic.Int64)
	return write.NewWriter(t)
}

func (s Site) begin(base table.Snapshot, k keeper) (table.Writer, error) {
	if err := checkFormat(base.Definition().Format); err != nil {
		return nil, err
	}
	return (&target{site: s, keeper: k, base: base, def: *base.Definition()}).writer(), nil
}

type redefined struct {
	table.Snapshot
	def table.Definition
}

func (r *redefined) Definition() *table.Definition { return &r.def }

func (t *target) Snapshot() table.Snapshot {
	if t.base == nil {
		empty := &folderSnapshot{site: t.site, keys: keysOf(&t.def)}
		empty.Def = t.def
		return empty
	}
	return &redefined{t.base, t.def}
}

func (t *target) Layout() write.Layout {
	layout := write.Layout{
		Env: t.site.Env, Store: t.site.Store, Columns: t.def.Columns, OmitKeys: true, Format: t.def.Format, Dialect: table.Hive,
		Path: func([]page.Value) (string, error) {
			return t.site.Mark(fmt.Sprintf("%s%s-%d", stagedPrefix, t.id, t.staged.Add(1))), nil
		},
		Check: func(rows *page.Page) error { return checkKeys(&t.def, rows) },
	}
	for _, key := range keysOf(&t.def) {
		i := page.Find(t.def.Columns, key.Name)
		layout.Keys = append(layout.Keys, write.Key{Source: []int{i}, Type: key.Type})
	}
	return layout
}

func (t *target) texts(values []page.Value) []string {
	texts := make([]string, len(values))
	for i, key := range keysOf(&t.def) {
		texts[i] = keyText(key.Type, values[i])
	}
	return texts
}

// partitionName keeps the case of the keys, as the folders of other writers have it.
func (t *target) partitionName(texts []string) string {
	var name string
	for i, key := range t.def.Partitioning {
		name += "/" + metastore.Escape(key) + "=" + metastore.Escape(texts[i])
	}
	return name[min(1, len(name)):]
}

func (t *target) Split(file write.File) table.Split {
	split := table.Split{
		File:      table.File{Info: file.Info, Store: t.site.Store, Format: t.def.Format},
		Constants: map[string]page.Value{partitionColumn: page.TextValue(t.partitionName(t.texts(file.Partition)))},
		Rows:      table.Know(file.Rows),
	}
	for i, key := range keysOf(&t.def) {
		split.Constants[key.Name] = file.Partition[i]
	}
	return split
}

func (t *target) Alter(ctx context.Context, alteration table.Alteration) (_ write.Target, err error) {
	altered := *t
	altered.altered = true
	refusal := errs.Unsupportedf("%s on a Hive table", alteration.Statement())
	switch a := alteration.(type) {
	case table.AddColumn:
		if len(a.Parent) > 0 {
			return nil, errs.Unsupportedf("adding a nested field to a Hive table")
		}
		err = altered.addColumn(ctx, a.Column)
	case table.SetRules:
		altered.def.Rules, err = a.Rules, checkRules(a.Rules)
	case table.SetComment:
		if len(a.Path) > 1 {
			return nil, refusal
		}
		altered.setComment(a)
	default:
		return nil, refusal
	}
	if err != nil {
		return nil, err
	}
	return &altered, t.keeper.check(&altered.def)
}

func (t *target) setComment(c table.SetComment) {
	if len(c.Path) == 0 {
		t.def.Comment = c.Comment
	} else if i := page.Find(t.def.Columns, c.Path[0]); i >= 0 {
		t.def.Columns = slices.Clone(t.def.Columns)
		t.def.Columns[i].Comment = c.Comment
	}
}

// addColumn puts the column before the partition keys that end the table, as Hive does.
func (t *target) addColumn(ctx context.Context, column page.Field) error {
	if page.Find(t.def.Columns, column.Name) >= 0 {
		return errs.New(errs.AlreadyExists, "table %s already has a column %q", t.site.Name, column.Name)
	}
	if column.NotNull {
		return errs.Unsupportedf("adding a column that is NOT NULL")
	}
	end := len(t.def.Columns)
	for end > 0 && slices.Contains(t.def.Partitioning, t.def.Columns[end-1].Name) {
		end--
	}
	t.def.Columns = slices.Insert(slices.Clone(t.def.Columns), end, column)
	return t.site.checkStorable(ctx, t.def.Format, []page.Field{column})
}

func (t *target) CheckChange() error {
	return errs.Unsupportedf("deleting or changing rows (DELETE, UPDATE, MERGE, OVERWRITE, OR REPLACE) on Hive table %s, whose files cannot be replaced atomically,", t.site.Name)
}
