package hive

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// Create starts a table in a metastore. The record has its name, type, location and parameters.
func Create(ctx context.Context, site Site, registry Registry, record *metastore.Table, def table.Definition) (table.Writer, error) {
	k := &registeredKeeper{Registry: registry, table: record}
	t, err := newTarget(ctx, site, k, def)
	if err != nil {
		return nil, err
	}
	record.Storage.Classes = metastore.StorageFormats[string(t.def.Format)]
	maps.Copy(record.Parameters, def.DefaultProperties())
	if record.PartitionKeys, err = spellColumns(t.keys()); err != nil {
		return nil, err
	}
	return t.writer(), nil
}

func (s *registeredSnapshot) Begin(context.Context) (table.Writer, error) {
	switch {
	case s.writeIDs != nil:
		return nil, errs.Unsupportedf("writing to transactional table %s", s.record)
	case s.record.Storage.BucketCount > 0 && len(s.record.Storage.BucketColumns) > 0, s.record.Parameters[sparkSchema+".numBuckets"] != "":
		return nil, errs.Unsupportedf("writing to bucketed table %s", s.record)
	}
	if err := checkFormat(s.Def.Format); err != nil {
		return nil, err
	}
	k := &registeredKeeper{Registry: s.Registry, table: s.record, exists: true}
	return (&target{site: s.site, keeper: k, base: s, def: s.Def}).writer(), nil
}

// registeredKeeper keeps a table's description in a metastore.
type registeredKeeper struct {
	Registry
	table   *metastore.Table
	exists  bool
	added   []*metastore.Partition // those that the commit makes
	changed []*metastore.Partition // those that it adds files to
}

func spellColumns(fields []page.Field) ([]metastore.Column, error) {
	columns := make([]metastore.Column, len(fields))
	for i, field := range fields {
		name, err := metastore.TypeName(field.Type)
		if err != nil {
			return nil, err
		}
		if field.NotNull {
			return nil, errs.Unsupportedf("NOT NULL on column %q of a Hive table in a metastore", field.Name)
		}
		columns[i] = metastore.Column{Name: strings.ToLower(field.Name), Type: name, Comment: field.Comment}
	}
	return columns, nil
}

func (k *registeredKeeper) check(def *table.Definition) error {
	if k.table.Parameters[sparkSchema] != "" || k.table.Parameters[sparkSchema+".numParts"] != "" {
		return errs.Unsupportedf("changing the columns of table %s, whose schema Spark keeps,", k.table)
	}
	if last := def.Columns[len(def.Columns)-len(def.Partitioning):]; !slices.Equal(page.Names(last), def.Partitioning) {
		return errs.New(errs.Invalid, "in a metastore, the partition keys of a Hive table must be its last columns, in order")
	}
	_, err := spellColumns(def.Columns)
	return err
}

func (k *registeredKeeper) locate(ctx context.Context, t *target, partitions [][]string) (dirs []string, err error) {
	if t.altered && k.exists {
		return nil, errs.Unsupportedf("adding a column and rows to Hive table %s in one transaction, which a metastore cannot make atomic,", k.table)
	}
	names := make([]string, len(partitions))
	for i, texts := range partitions {
		names[i] = metastore.PartitionName(k.table.PartitionKeys, texts)
	}
	folders, err := k.existing(ctx, t, slices.Compact(slices.Sorted(slices.Values(names))))
	if err != nil {
		return nil, err
	}
	for i, name := range names {
		if folders[name] == "" {
			folders[name] = storage.Join(t.site.Path, name)
			k.added = append(k.added, &metastore.Partition{Values: partitions[i], Storage: k.table.Storage})
			k.added[len(k.added)-1].Storage.Location = storage.Join(k.spelling(t), name)
		}
		dirs = append(dirs, folders[name])
	}
	return dirs, nil
}

// spelling returns the table's folder with the scheme that the metastore's other users know it by.
func (k *registeredKeeper) spelling(t *target) string {
	if location := k.table.Storage.Location; storage.Clean(location) == t.site.Path {
		return metastore.URI(location)
	}
	return metastore.URI(t.site.Path)
}

// existing returns the folders of those of the named partitions that are registered.
func (k *registeredKeeper) existing(ctx context.Context, t *target, names []string) (map[string]string, error) {
	folders := map[string]string{"": t.site.Path}
	if !k.exists || len(k.table.PartitionKeys) == 0 {
		return folders, nil
	}
	k.Cache.Forget(k.table)
	for batch := range slices.Chunk(names, maxPartitionBatch.Of(t.site.Env)) {
		partitions, err := k.Client.Partitions(ctx, k.table, batch)
		if err != nil {
			return nil, err
		}
		for _, p := range partitions {
			name := metastore.PartitionName(k.table.PartitionKeys, p.Values)
			own, now := p.Storage.Columns, k.table.Storage.Columns
			shared := min(len(own), len(now))
			sameTypes := slices.EqualFunc(own[:shared], now[:shared], func(a, b metastore.Column) bool { return a.Type == b.Type })
			if format, _ := formatOf(k.table, p.Storage); format != t.def.Format || !sameTypes || p.Storage.BucketCount > 0 || !storage.IsAbsolute(p.Storage.Location) {
				return nil, errs.Unsupportedf("writing to partition %s of table %s, which has a format, column types or buckets of its own,", name, k.table)
			}
			folders[name], k.changed = storage.Clean(p.Storage.Location), append(k.changed, p)
		}
	}
	return folders, nil
}

func (k *registeredKeeper) record(ctx context.Context, t *target, hasFiles bool) (_ bool, err error) {
	defer k.Cache.Forget(k.table)
	var columns []metastore.Column
	if t.altered {
		if columns, err = spellColumns(dataColumns(&t.def)); err != nil {
			return false, err
		}
	}
	switch old := k.table.Storage.Columns; {
	case !k.exists:
		return false, k.create(ctx, t, columns)
	case t.altered:
		return true, k.Client.AlterTable(ctx, k.table, metastore.Change{ExpectColumns: old, Columns: append(slices.Clip(old), columns[len(old):]...)})
	case !hasFiles:
		return true, nil
	}
	return false, uncommitted(errors.Join(k.distrustStats(ctx), k.addPartitions(ctx, t)))
}

// uncommitted drops the doubt from a failure that leaves the rows hidden, whatever came of it.
func uncommitted(err error) error {
	if errors.Is(err, errs.CommitUnknown) {
		return errors.New("no rows were added: " + err.Error())
	}
	return err
}

func (k *registeredKeeper) create(ctx context.Context, t *target, columns []metastore.Column) error {
	k.table.Storage.Columns = columns
	for _, p := range k.added {
		p.Storage.Columns = columns
	}
	if err := k.Client.CreateTable(ctx, k.table); err != nil {
		return err
	}
	err := k.addPartitions(ctx, t)
	if err != nil {
		if failure := k.Client.DropTable(context.WithoutCancel(ctx), k.table); failure != nil {
			return errs.New(errs.CommitUnknown, "table %s may have been made without its rows: %s", k.table, err.Error())
		}
	}
	return uncommitted(err)
}

func (k *registeredKeeper) addPartitions(ctx context.Context, t *target) error {
	for batch := range slices.Chunk(k.added, maxPartitionBatch.Of(t.site.Env)) {
		if err := k.Client.AddPartitions(ctx, k.table, batch); err != nil {
			return err
		}
	}
	return nil
}

// distrustStats keeps Hive from answering count(*) out of statistics that lack the new rows.
func (k *registeredKeeper) distrustStats(ctx context.Context) error {
	if len(k.table.PartitionKeys) == 0 && k.table.Parameters[metastore.AccurateStatsKey] != "" {
		return k.Client.AlterTable(ctx, k.table, metastore.DistrustStats())
	}
	for _, p := range k.changed {
		if p.Parameters[metastore.AccurateStatsKey] != "" {
			if err := k.Client.AlterPartition(ctx, k.table, p, metastore.DistrustStats()); err != nil {
				return err
			}
		}
	}
	return nil
}
