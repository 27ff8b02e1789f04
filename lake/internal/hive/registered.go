package hive

import (
	"context"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/timetravel"
)

// A Registry is the metastore that describes a table.
type Registry struct {
	Client metastore.Client
	Cache  *metastore.Cache
	Finder metastore.PartitionFinder // nil if listing all partitions is cheap
	// Root is the folder of a file metastore, with which the locations that its tables spell may have moved.
	Root string
}

// Open returns the table that a metastore's record describes.
func Open(site Site, registry Registry, record *metastore.Table) table.Table {
	t := &registeredTable{site: site, registry: registry}
	t.fetched.Store(record)
	return t
}

type registeredTable struct {
	site     Site
	registry Registry
	fetched  atomic.Pointer[metastore.Table] // serves the first snapshot
}

func (t *registeredTable) Snapshot(ctx context.Context, point timetravel.Point) (_ table.Snapshot, err error) {
	if err := t.site.checkLatest(point); err != nil {
		return nil, err
	}
	record := t.fetched.Swap(nil)
	if record == nil {
		if record, err = t.registry.Client.Table(ctx, t.site.Name.Schema, t.site.Name.Table); err != nil {
			return nil, err
		}
	}
	s, err := describeRecord(ctx, t.site, t.registry, record)
	if err != nil {
		return nil, err
	}
	switch {
	case isTransactional(record):
		s.writeIDs, err = t.registry.Client.WriteIDs(ctx, record)
	case isSparkSource(record) && !isProjected(record) && len(s.keys) > 0 && record.Parameters[sparkPartitionProvider] != "catalog":
		return s.discoverPartitions(ctx)
	}
	return s, err
}

// A registeredSnapshot finds its partitions and files as a scan asks for them.
type registeredSnapshot struct {
	table.Basic
	site Site
	Registry
	record     *metastore.Table
	data, keys []page.Field
	buckets    *bucketing
	unwritable error
	writeIDs   *metastore.WriteIDs // nil unless the table is transactional
	// The partitions and their files are kept as first seen, so that the scans of a transaction agree.
	names    atomic.Pointer[[]string]
	searches searches
	pinned   pinnedFiles
	commits  pinnedCommits
}

// idKey is the parameter that holds the commit which made a table of ours.
const idKey = "lakesql.id"

// identityOf tells a table from one that had its name before.
func identityOf(t *metastore.Table) string {
	if id := t.Parameters[idKey]; id != "" {
		return id
	}
	return t.Created + " " + t.Storage.Location
}

// completedBy returns the commit that made a table, if its record was all that it had to store.
func completedBy(t *metastore.Table) []string {
	if len(t.PartitionKeys) > 0 {
		return nil
	}
	return []string{t.Parameters[idKey]}
}

// locate returns where a location that the table's properties or manifests spell lies now. If it is out of
// reach, the part from the schema's folder on is looked for in the file metastore's.
func (s *registeredSnapshot) locate(location string) string {
	location = storage.Clean(location)
	if i := strings.LastIndex(location, "/"+s.record.Schema+"/"); i >= 0 && s.Root != "" && s.site.Store.Check(location) != nil {
		return storage.Join(s.Root, location[i+1:])
	}
	return location
}

func isTrue(text string) bool { return strings.EqualFold(text, "true") }

func isTransactional(t *metastore.Table) bool {
	return isTrue(t.Parameters["transactional"]) || isTrue(t.Parameters["TRANSACTIONAL"])
}

func describeRecord(ctx context.Context, site Site, registry Registry, record *metastore.Table) (s *registeredSnapshot, err error) {
	s = &registeredSnapshot{site: site, Registry: registry, record: record}
	if s.Def.Format, err = formatOf(record, record.Storage); err != nil {
		return nil, err
	}
	if s.keys, err = parseColumns(record.PartitionKeys); err != nil {
		return nil, err
	}
	if isSparkSource(record) {
		s.data, s.keys, err = sparkColumns(record)
	} else if s.data, err = parseColumns(record.Storage.Columns); err == nil && s.Def.Format == table.Avro {
		s.data, err = site.avroColumns(ctx, s.data, properties(record, record.Storage))
	}
	if err != nil {
		return nil, err
	}
	if len(s.data) == 0 {
		return nil, errs.Unsupportedf("a table whose columns the metastore does not list")
	}
	s.Def.Type, s.Def.Location, s.Def.Comment = table.Hive, site.Path, record.Parameters["comment"]
	s.Def.Columns, s.Def.Partitioning = append(s.data[:len(s.data):len(s.data)], s.keys...), page.Names(s.keys)
	s.Def.ID = identityOf(record)
	s.Def.Rules, s.unwritable = table.RulesIn(record.Parameters)
	if s.buckets = bucketingOf(record, s.data); s.buckets != nil {
		s.Def.Properties = map[string]string{
			"bucketed_by":  strings.Join(page.Names(s.buckets.columns), ","),
			"bucket_count": strconv.Itoa(s.buckets.count),
		}
	}
	return s, nil
}

func parseColumns(columns []metastore.Column) ([]page.Field, error) {
	fields := make([]page.Field, len(columns))
	for i, column := range columns {
		t, err := metastore.ParseType(column.Type)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", column.Name, err)
		}
		fields[i] = page.Field{Name: column.Name, Type: t}
		if column.Comment != "from deserializer" {
			fields[i].Comment = column.Comment
		}
	}
	return fields, nil
}

// properties returns what configures the reader of a table's or partition's files.
func properties(t *metastore.Table, s metastore.Storage) map[string]string {
	merged := map[string]string{"serialization.lib": s.SerDe}
	maps.Copy(merged, s.SerDeParameters)
	maps.Copy(merged, t.Parameters)
	return merged
}

func (s *registeredSnapshot) Hidden() []page.Field {
	return hiddenColumns(len(s.keys) > 0, s.buckets != nil)
}

func (s *registeredSnapshot) Metadata(ctx context.Context, name string) (table.Snapshot, error) {
	return partitionsTable(ctx, name, s.keys, func() ([]map[string]page.Value, error) { return s.partitionValues(ctx) })
}

func (s *registeredSnapshot) partitionNames(ctx context.Context) ([]string, error) {
	if isProjected(s.record) {
		return nil, errs.Unsupportedf("listing the partitions of table %s, which are projected,", s.record)
	}
	if s.names.Load() == nil {
		if s.writeIDs != nil {
			ctx = metastore.Uncached(ctx) // old names could lack part of a write that the ids call committed
		}
		names, err := s.Client.PartitionNames(ctx, s.record)
		if err != nil {
			return nil, err
		}
		s.names.CompareAndSwap(nil, new(s.withoutLater(names)))
	}
	return *s.names.Load(), nil
}

func (s *registeredSnapshot) partitionValues(ctx context.Context) ([]map[string]page.Value, error) {
	names, err := s.partitionNames(ctx)
	values := make([]map[string]page.Value, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		values[i] = map[string]page.Value{}
		err = s.parseName(names[i], values[i])
	}
	return values, err
}

// parseName sets the keys and "$partition" in values.
func (s *registeredSnapshot) parseName(name string, values map[string]page.Value) error {
	texts, err := metastore.PartitionValues(name, len(s.keys))
	for i := 0; i < len(texts) && err == nil; i++ {
		values[s.keys[i].Name], err = parseKey(texts[i], s.keys[i].Type)
	}
	if err != nil {
		return errs.Corruptf("table %s, partition %s: %w", s.record, name, err)
	}
	values[partitionColumn] = page.TextValue(name)
	return nil
}
