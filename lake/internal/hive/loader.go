package hive

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// A loader finds the splits of one scan. It lists a few folders in the background, and goes no
// further ahead of the scan than that.
type loader struct {
	*registeredSnapshot
	hashes   []int32
	byHash   bool
	listings metastore.Listings
}

func (s *registeredSnapshot) Splits(ctx context.Context, c table.Constraint) iter.Seq2[table.Split, error] {
	return func(yield func(table.Split, error) bool) {
		l := &loader{registeredSnapshot: s, listings: s.Cache.Listings(s.record)}
		if s.buckets != nil && bucketPruning.Of(s.site.Env) {
			l.hashes, l.byHash = s.buckets.hashes(c.Domain)
		}
		matcher := table.NewMatcher(c)
		partitions := l.partitions(ctx, matcher)
		if isProjected(s.record) {
			partitions = l.projectedSplits(ctx, c)
		}
		for splits, err := range partitions {
			if err != nil {
				yield(table.Split{}, err)
				return
			}
			for _, split := range splits {
				if s.buckets != nil && !matcher.MayMatch(split.Constants) {
					skip(ctx, split)
				} else if !l.cut(split, yield) {
					return
				}
			}
		}
	}
}

func skip(ctx context.Context, split table.Split) {
	env.Add(ctx, env.FilesSkipped, 1)
	env.Add(ctx, env.BytesSkipped, split.File.Size)
}

// cut yields a large file as several splits.
func (l *loader) cut(split table.Split, yield func(table.Split, error) bool) bool {
	if err := l.site.checkFileSize(split.File.Info); err != nil {
		yield(table.Split{}, err)
		return false
	}
	limit, format := maxSplitSize.Of(l.site.Env), split.File.Format
	if split.File.Size <= limit || format != table.Parquet && format != table.ORC {
		return yield(split, nil)
	}
	for ; split.Offset < split.File.Size; split.Offset += limit {
		split.Length = min(limit, split.File.Size-split.Offset)
		if !yield(split, nil) {
			return false
		}
	}
	return true
}

// partitions yields the splits of each partition that may match. Batches start small, so that a
// query that needs few rows asks for little.
func (l *loader) partitions(ctx context.Context, matcher *table.Matcher) iter.Seq2[[]table.Split, error] {
	return func(yield func([]table.Split, error) bool) {
		if len(l.keys) == 0 {
			whole := &metastore.Partition{Storage: l.record.Storage}
			whole.Storage.Location = l.site.Path
			yield(l.load(ctx, whole))
			return
		}
		names, err := l.prune(ctx, matcher)
		largest := maxPartitionBatch.Of(l.site.Env)
		for size := min(minPartitionBatch.Of(l.site.Env), largest); err == nil && len(names) > 0; size = min(2*size, largest) {
			var batch []*metastore.Partition
			count := min(size, len(names))
			if batch, err = l.fetch(ctx, names[:count]); err != nil {
				break
			}
			names = names[count:]
			for splits, err := range env.Ahead(ctx, min(l.site.width(), size/3+1), slices.Values(batch), l.load) {
				env.Add(ctx, env.PartitionsRead, 1)
				if !yield(splits, err) || err != nil {
					return
				}
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

func (l *loader) prune(ctx context.Context, matcher *table.Matcher) (wanted []string, err error) {
	names, err := l.partitionsIn(ctx, matcher.Domain())
	if err != nil {
		return nil, err
	}
	values := map[string]page.Value{}
	for _, name := range names {
		if err := errors.Join(ctx.Err(), l.parseName(name, values)); err != nil {
			return nil, err
		}
		if matcher.MayMatch(values) {
			wanted = append(wanted, name)
		}
	}
	env.Add(ctx, env.PartitionsSkipped, int64(len(names)-len(wanted)))
	return wanted, l.site.checkPartitionCount(len(wanted))
}

// fetch returns the named partitions, in order.
func (l *loader) fetch(ctx context.Context, names []string) ([]*metastore.Partition, error) {
	fetched, err := l.Client.Partitions(ctx, l.record, names)
	if err != nil {
		return nil, err
	}
	byValues := make(map[string]*metastore.Partition, len(fetched))
	for _, p := range fetched {
		byValues[strings.Join(p.Values, "\x00")] = p
	}
	var partitions []*metastore.Partition
	for _, name := range names {
		values, err := metastore.PartitionValues(name, len(l.keys))
		if err != nil {
			return nil, err
		}
		if p := byValues[strings.Join(values, "\x00")]; p != nil {
			partitions = append(partitions, p)
		} else if !ignoreAbsent.Of(l.site.Env) {
			l.Cache.Forget(l.record)
			return nil, errs.New(errs.Conflict, "partition %s of table %s has been dropped since it was listed; run the query again", name, l.record)
		}
	}
	return partitions, nil
}

// load lists one partition, or the whole of a table that has none.
func (l *loader) load(ctx context.Context, p *metastore.Partition) ([]table.Split, error) {
	model, err := l.modelSplit(p)
	if err != nil {
		return nil, fmt.Errorf("table %s, folder %s: %w", l.record, p.Storage.Location, err)
	}
	found, err := l.findFiles(ctx, p, model.File.Format)
	if err != nil {
		return nil, err
	}
	hashed := l.buckets != nil && l.buckets.appliesTo(p.Storage, model.Columns)
	splits := found[:0]
	for _, split := range found {
		split.File.Properties, split.Mapping, split.Columns, split.Constants = model.File.Properties, model.Mapping, model.Columns, model.Constants
		if hashed {
			name, count := split.File.Name(), p.Storage.BucketCount
			if l.byHash && !l.buckets.mayHold(name, count, l.hashes) {
				skip(ctx, split)
				continue
			}
			split.Constants = maps.Clone(model.Constants)
			split.Constants[bucketColumn] = l.buckets.number(name, count)
		}
		splits = append(splits, split)
	}
	return splits, nil
}

// modelSplit returns what all the splits of a partition share.
func (l *loader) modelSplit(p *metastore.Partition) (model table.Split, err error) {
	model.Constants = map[string]page.Value{}
	if len(l.keys) > 0 {
		if err := l.parseName(metastore.PartitionName(l.record.PartitionKeys, p.Values), model.Constants); err != nil {
			return model, err
		}
	}
	if l.buckets != nil {
		model.Constants[bucketColumn] = page.Value{}
	}
	if model.File.Format, err = formatOf(l.record, p.Storage); err != nil {
		return model, err
	}
	model.File.Properties, model.Columns = properties(l.record, p.Storage), l.data
	if isSparkSource(l.record) {
		return model, nil
	}
	model.Mapping = mappingOf(model.File)
	if len(p.Storage.Columns) == 0 || slices.Equal(p.Storage.Columns, l.record.Storage.Columns) {
		return model, nil
	}
	own, err := parseColumns(p.Storage.Columns)
	if err != nil {
		return model, err
	}
	// A column that the partition's record lacks may still be in its files, as after ADD COLUMN.
	model.Columns = slices.Clone(l.data)
	for i := range model.Columns {
		j := i
		if model.Mapping == table.ByName {
			j = page.Find(own, model.Columns[i].Name)
		}
		if j >= 0 && j < len(own) {
			model.Columns[i].Type = own[j].Type
		}
	}
	return model, nil
}

func (l *loader) findFiles(ctx context.Context, p *metastore.Partition, format table.Format) (splits []table.Split, err error) {
	if !storage.IsAbsolute(p.Storage.Location) {
		return nil, errs.Corruptf("table %s has the location %q, which is not absolute", l.record, p.Storage.Location)
	}
	dir, err := home.Locate(ctx, l.site.Store, p.Storage.Location)
	if err != nil {
		return nil, err
	}
	if l.writeIDs != nil {
		// The ids pin the rows, and a cached listing could lack a write that they call committed.
		files, err := l.list(ctx, dir, true)
		if err == nil && l.writeIDs.Assumed {
			err = l.site.checkCompacted(dir, files)
		}
		if err != nil {
			return nil, err
		}
		return l.site.transactionalSplits(ctx, dir, files, format, l.writeIDs)
	}
	files, err := l.pinned.get(dir, func() ([]storage.Info, error) { return l.dataFiles(ctx, dir, p, format) })
	for _, file := range files {
		splits = append(splits, table.Split{File: table.File{Info: file, Store: l.site.Store, Format: format}})
	}
	return splits, err
}

func (l *loader) dataFiles(ctx context.Context, dir string, p *metastore.Partition, format table.Format) (files []storage.Info, err error) {
	// Spark heeds a stream's log only in a table of its own that has no partitions in the metastore.
	streamed := isSparkSource(l.record) && len(l.keys) == 0
	recursive := recursiveFolders.Of(l.site.Env) || p.Storage.Subfolders && !recursiveFolders.IsSet(l.site.Env)
	files, err = l.listings(ctx, dir, p.Parameters, func(ctx context.Context) ([]storage.Info, error) {
		entries, err := l.list(ctx, dir, recursive)
		if err == nil && streamed && slices.ContainsFunc(entries, func(e storage.Info) bool { return e.Name() == streamLog }) {
			entries, err = l.list(ctx, dir, true)
		}
		if err != nil {
			return nil, err
		}
		if streamed {
			return l.site.dropUncommitted(ctx, entries, true)
		}
		return l.site.dropFailedJobs(ctx, entries)
	})
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(slices.Clone(files), func(file storage.Info) bool {
		if isColumnar(format) && !isSymlinked(p.Storage) {
			return !isData(dir, file) || isAside(file.Name())
		}
		return !isData(dir, file)
	})
	if isSymlinked(p.Storage) {
		return l.followManifests(ctx, files)
	}
	return l.commits.keepPublished(ctx, l.site, completedBy(l.record), files)
}

func (l *loader) list(ctx context.Context, dir string, recursive bool) ([]storage.Info, error) {
	files, err := listPartition(ctx, l.site.Store, dir, recursive)
	if err != nil || len(files) > 0 || isProjected(l.record) {
		return files, err
	}
	switch info, err := l.site.Store.Stat(ctx, dir); {
	case err == nil && !info.IsDir: // a location may name a single file
		return []storage.Info{info}, nil
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}
	if storage.HasFolders(dir) && !ignoreAbsent.Of(l.site.Env) {
		return nil, errs.New(errs.FileRemoved, "table %s: folder %s does not exist; set %s=true to read it as empty", l.record, dir, ignoreAbsent.Name)
	}
	return nil, nil
}
