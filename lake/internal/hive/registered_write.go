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
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/timetravel"
)

// Create starts a table in a metastore. The record has its name, type, location and parameters.
// Without a claim, the table takes the files that its folder has.
func Create(ctx context.Context, site Site, registry Registry, record *metastore.Table, def table.Definition, claim home.Claim) (table.Writer, error) {
	k := &registeredKeeper{Registry: registry, table: record}
	// The first files get the types that the metastore will give to later writers: INT96, for a timestamp.
	def.Columns = slices.Clone(def.Columns)
	for i, column := range def.Columns {
		name, err := metastore.TypeName(column.Type)
		if err == nil {
			def.Columns[i].Type, err = metastore.ParseType(name)
		}
		if err != nil {
			return nil, err
		}
	}
	t, err := newTarget(ctx, site, k, def, claim)
	if err != nil {
		return nil, err
	}
	record.Storage.Classes = metastore.StorageFormats[string(t.def.Format)]
	if record.PartitionKeys, err = spellColumns(keysOf(&t.def)); err != nil {
		return nil, err
	}
	return t.writer(), nil
}

func (s *registeredSnapshot) Begin(context.Context) (table.Writer, error) {
	switch {
	case s.unwritable != nil:
		return nil, s.unwritable
	case isSymlinked(s.record.Storage):
		return nil, errs.Unsupportedf("writing to table %s, whose files symlink manifests name,", s.record)
	case isProjected(s.record):
		return nil, errs.Unsupportedf("writing to table %s, whose partitions are projected,", s.record)
	case s.writeIDs != nil:
		return nil, errs.Unsupportedf("writing to transactional table %s", s.record)
	case s.record.Storage.BucketCount > 0 && len(s.record.Storage.BucketColumns) > 0, s.record.Parameters[sparkSchema+".numBuckets"] != "":
		return nil, errs.Unsupportedf("writing to bucketed table %s", s.record)
	}
	return s.site.begin(s, &registeredKeeper{Registry: s.Registry, table: s.record, exists: true})
}

// registeredKeeper keeps a table's description in a metastore.
type registeredKeeper struct {
	Registry
	table   *metastore.Table
	exists  bool
	added   []*metastore.Partition // those that the commit makes
	changed []*metastore.Partition // those that it adds files to
}

func (*registeredKeeper) isRemote() bool { return true }

func (k *registeredKeeper) completed() []string { return completedBy(k.table) }

func (k *registeredKeeper) checkSame(ctx context.Context, t *target, _ home.Marks) error {
	now, err := k.Client.Table(metastore.Uncached(ctx), k.table.Schema, k.table.Name)
	if errors.Is(err, errs.TableNotFound) || errors.Is(err, errs.SchemaNotFound) ||
		err == nil && (identityOf(now) != identityOf(k.table) || now.Storage.Location != k.table.Storage.Location) {
		return t.site.ErrGone()
	} else if err != nil {
		return err
	}
	rules, err := table.RulesIn(now.Parameters)
	return errors.Join(err, t.checkSameRules(rules))
}

func (k *registeredKeeper) reopen(ctx context.Context, t *target) (table.Snapshot, error) {
	k.Cache.Forget(k.table)
	return (&registeredTable{site: t.site, registry: k.Registry}).Snapshot(ctx, timetravel.Point{})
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
		return nil, errs.Unsupportedf("changing both the definition and the rows of Hive table %s in one transaction, which a metastore cannot make atomic,", k.table)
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
			if folders[name], err = home.Locate(ctx, t.site.Store, p.Storage.Location); err != nil {
				return nil, err
			}
			k.changed = append(k.changed, p)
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
	switch {
	case !k.exists:
		return len(k.table.PartitionKeys) == 0, k.create(ctx, t, columns)
	case t.altered:
		return true, k.alter(ctx, t, columns)
	case !hasFiles:
		return true, nil
	case len(k.added) > 0:
		if err := t.site.Put(ctx, registrationOf(k.table), nil); err != nil {
			return false, err
		}
	}
	return false, uncommitted(errors.Join(k.distrustStats(ctx), k.addPartitions(ctx, t)))
}

// alter keeps the metastore's own spelling of the columns that it has.
func (k *registeredKeeper) alter(ctx context.Context, t *target, columns []metastore.Column) error {
	was, old := t.base.Definition(), k.table.Storage.Columns
	if !slices.EqualFunc(keysOf(was), keysOf(&t.def), func(a, b page.Field) bool { return a.Comment == b.Comment }) {
		return errs.Unsupportedf("COMMENT ON a partition key in a metastore")
	}
	change := metastore.Change{ExpectColumns: old, Columns: columns, Expect: map[string]string{idKey: k.table.Parameters[idKey]}, Set: spellRules(t.def.Rules)}
	for i, column := range old {
		if columns[i].Name, columns[i].Type = column.Name, column.Type; columns[i].Comment == dataColumns(was)[i].Comment {
			columns[i] = column
		}
	}
	for key := range spellRules(was.Rules) {
		change.Set[key] += "" // one that is gone is removed
	}
	change.Set["comment"] = t.def.Comment
	for key := range change.Set {
		change.Expect[key] = k.table.Parameters[key]
	}
	return k.Client.AlterTable(ctx, k.table, change)
}

// registrationOf returns the mark which says that a metastore has the given record of the folder.
func registrationOf(t *metastore.Table) string { return registeredMark + t.Parameters[idKey] }

// Unregister removes that mark, once the record is gone. A folder that is read-only never had one.
func (s Site) Unregister(ctx context.Context, t *metastore.Table) {
	if s.Store.Remove(ctx, s.Mark(registrationOf(t))) == nil && storage.HasFolders(s.Path) {
		_ = s.Store.Remove(ctx, s.Mark("")) // it refuses unless it is empty
	}
}

// uncommitted drops the doubt from a failure that leaves the rows hidden, whatever came of it.
func uncommitted(err error) error {
	if errors.Is(err, errs.CommitUnknown) {
		return errors.New("no rows were added: " + err.Error())
	}
	return err
}

func (k *registeredKeeper) create(ctx context.Context, t *target, columns []metastore.Column) (err error) {
	k.table.Storage.Columns, k.table.Parameters[idKey] = columns, t.id
	maps.Copy(k.table.Parameters, spellRules(t.def.Rules))
	for _, p := range k.added {
		p.Storage.Columns = columns
	}
	if err := t.site.Put(ctx, registrationOf(k.table), nil); err != nil && t.claim != nil {
		return err
	}
	defer func() {
		if err != nil && !errors.Is(err, errs.CommitUnknown) {
			t.site.Unregister(context.WithoutCancel(ctx), k.table)
		}
	}()
	if err := k.Client.CreateTable(ctx, k.table); err != nil {
		return err
	}
	if err = k.addPartitions(ctx, t); err != nil {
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
