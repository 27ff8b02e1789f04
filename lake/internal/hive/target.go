package hive

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// A target is one commit to a Hive table. Its files are written out of sight, and copied into
// their partitions at the end.
type target struct {
	site    Site
	keeper  keeper
	base    table.Snapshot
	def     table.Definition
	altered bool // def has not been stored: the table is new, or has gained a column
	id      string
	staged  *atomic.Int64
}

// A keeper holds a table's description: it is a metastore, or the table's own folder.
type keeper interface {
	// check refuses a definition that the keeper cannot hold.
	check(def *table.Definition) error
	// locate returns the folder of each partition, given by its values as text.
	locate(ctx context.Context, t *target, partitions [][]string) ([]string, error)
	// record stores what must be known of files that are now in place, and reports whether that
	// has completed the commit.
	record(ctx context.Context, t *target, hasFiles bool) (complete bool, err error)
}

func (t *target) writer() table.Writer {
	t.id, t.staged = NewID(), new(atomic.Int64)
	return write.NewWriter(t)
}

type redefined struct {
	table.Snapshot
	def table.Definition
}

func (r *redefined) Definition() *table.Definition { return &r.def }

func (t *target) Snapshot() table.Snapshot {
	if t.base == nil {
		empty := &folderSnapshot{site: t.site, keys: t.keys()}
		empty.Def = t.def
		return empty
	}
	return &redefined{t.base, t.def}
}

func (t *target) keys() (keys []page.Field) {
	for _, name := range t.def.Partitioning {
		keys = append(keys, t.def.Columns[page.Find(t.def.Columns, name)])
	}
	return keys
}

func (t *target) Layout() write.Layout {
	layout := write.Layout{
		Env: t.site.Env, Store: t.site.Store, Columns: t.def.Columns, OmitKeys: true, Format: t.def.Format, Dialect: table.Hive,
		Path: func([]page.Value) (string, error) {
			return t.site.own(fmt.Sprintf("staged-%s-%d", t.id, t.staged.Add(1))), nil
		},
	}
	for _, key := range t.keys() {
		i := page.Find(t.def.Columns, key.Name)
		layout.Keys = append(layout.Keys, write.Key{Source: []int{i}, Type: key.Type})
	}
	return layout
}

func (t *target) texts(values []page.Value) []string {
	texts := make([]string, len(values))
	for i, key := range t.keys() {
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
	for i, key := range t.keys() {
		split.Constants[key.Name] = file.Partition[i]
	}
	return split
}

func (t *target) Alter(_ context.Context, alteration table.Alteration) (write.Target, error) {
	add, ok := alteration.(table.AddColumn)
	if !ok || len(add.Parent) > 0 {
		return nil, errs.Unsupportedf("%s on a Hive table", alteration.Statement())
	}
	altered := *t
	return &altered, altered.addColumn(add.Column)
}

// addColumn puts the column before the partition keys that end the table, as Hive does.
func (t *target) addColumn(column page.Field) error {
	if page.Find(t.def.Columns, column.Name) >= 0 {
		return errs.New(errs.AlreadyExists, "table %s already has a column %q", t.site.Name, column.Name)
	}
	if column.NotNull {
		return errs.Unsupportedf("adding a column that is NOT NULL")
	}
	def, end := t.def, len(t.def.Columns)
	for end > 0 && slices.Contains(def.Partitioning, def.Columns[end-1].Name) {
		end--
	}
	def.Columns = slices.Insert(slices.Clone(def.Columns), end, column)
	if err := t.keeper.check(&def); err != nil {
		return err
	}
	if err := t.site.checkStorable(context.Background(), def.Format, []page.Field{column}); err != nil {
		return err
	}
	t.def, t.altered = def, true
	return nil
}

func (t *target) CheckChange() error {
	return errs.Unsupportedf("DELETE or UPDATE on Hive table %s, whose files cannot be replaced atomically,", t.site.Name)
}

// defaultFolder is where a partition goes unless a metastore says otherwise.
func (t *target) defaultFolder(texts []string) string {
	return storage.Join(t.site.Path, t.partitionName(texts))
}
