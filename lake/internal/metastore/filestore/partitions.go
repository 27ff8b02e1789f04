package filestore

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

func (c *client) PartitionNames(ctx context.Context, t *metastore.Table) (names []string, err error) {
	dir := c.tableDir(t)
	for file, err := range c.store.List(ctx, dir, storage.Listing{Recursive: true}) {
		if err != nil {
			return nil, err
		}
		if !metastore.IsRecord(file.Name()) {
			continue
		}
		folders := strings.Split(strings.TrimPrefix(file.Path, dir+"/"), "/")
		folders = folders[:len(folders)-1]
		if slices.EqualFunc(folders, t.PartitionKeys, func(folder string, key metastore.Column) bool {
			return strings.HasPrefix(folder, metastore.Escape(strings.ToLower(key.Name))+"=")
		}) {
			names = append(names, strings.Join(folders, "/"))
		}
	}
	return slices.Compact(names), nil
}

func (c *client) Partitions(ctx context.Context, t *metastore.Table, names []string) (partitions []*metastore.Partition, err error) {
	load := func(ctx context.Context, name string) (*metastore.Partition, error) { return c.partition(ctx, t, name) }
	for p, err := range env.Ahead(ctx, readWidth, slices.Values(names), load) {
		if err != nil {
			return nil, err
		}
		if p != nil {
			partitions = append(partitions, p)
		}
	}
	return partitions, nil
}

func (c *client) partition(ctx context.Context, t *metastore.Table, name string) (*metastore.Partition, error) {
	location := storage.Join(c.tableDir(t), name)
	r, _, err := c.read(ctx, location+"/")
	if r == nil {
		return nil, err
	}
	if r.ExternalLocation != "" {
		if location, err = c.rebase(ctx, t, r.ExternalLocation); err != nil {
			return nil, err
		}
	}
	values, err := metastore.PartitionValues(name, len(t.PartitionKeys))
	return &metastore.Partition{Values: values, Storage: r.storage(location), Parameters: r.Parameters}, err
}

func (c *client) ColumnStats(ctx context.Context, t *metastore.Table, partitions []string) (stats []map[string]metastore.ColumnStats, err error) {
	if len(partitions) == 0 {
		partitions = []string{""}
	}
	load := func(ctx context.Context, name string) (*record, error) {
		r, _, err := c.read(ctx, storage.Join(c.tableDir(t), name)+"/")
		return r, err
	}
	for r, err := range env.Ahead(ctx, readWidth, slices.Values(partitions), load) {
		if err != nil {
			return nil, err
		}
		if r != nil {
			stats = append(stats, r.statistics())
		}
	}
	return stats, nil
}

func (c *client) AddPartitions(ctx context.Context, t *metastore.Table, partitions []*metastore.Partition) error {
	owner, file, err := c.read(ctx, c.tableDir(t)+"/")
	if owner == nil {
		return errors.Join(err, metastore.NoTable(t.Schema, t.Name))
	}
	for _, p := range partitions {
		dir := storage.Join(c.tableDir(t), metastore.PartitionName(t.PartitionKeys, p.Values))
		r := newRecord(p.Storage, p.Parameters, dir)
		r.Columns = encodeColumns(p.Storage.Columns)
		if err := c.put(ctx, dir+"/"+recordName(file), r); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}
