package filestore

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// permissionsFolders are where Trino and Presto keep a table's grants.
var permissionsFolders = []string{".trinoPermissions", ".prestoPermissions"}

// recordName returns the one of metastore.RecordNames that ends the path of a record.
func recordName(file string) string { return path.Ext(file) }

// put fails with fs.ErrExist if the record is there.
func (c *client) put(ctx context.Context, file string, r *record) error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	err = c.store.PutIfAbsent(ctx, file, data)
	if err == nil || errors.Is(err, fs.ErrExist) || storage.IsUnwritten(err) {
		return err
	}
	return errs.New(errs.CommitUnknown, "the record may or may not have been written: %s", err.Error())
}

func (c *client) remove(ctx context.Context, record string) error {
	for _, file := range storage.WithChecksum(record) {
		if err := c.store.Remove(ctx, file); err != nil {
			return err
		}
	}
	return nil
}

// CreateSchema copies the version and owner of another schema, since Trino reads only the records
// that carry its own version.
func (c *client) CreateSchema(ctx context.Context, schema *metastore.Schema) error {
	if schema.Location != "" {
		return errs.Unsupportedf("a schema's location in a file metastore")
	}
	others, err := c.Schemas(ctx)
	if err != nil || len(others) == 0 {
		return cmp.Or(err, errs.New(errs.Conflict, "%s no longer holds a file metastore", c.root))
	}
	model, file, err := c.schemaRecord(ctx, others[0])
	if err != nil {
		return err
	}
	r := &record{WriterVersion: model.WriterVersion, OwnerName: model.OwnerName, OwnerType: model.OwnerType, Parameters: map[string]string{}}
	if err = c.put(ctx, storage.Join(c.root, "."+schema.Name+recordName(file)), r); errors.Is(err, fs.ErrExist) {
		return metastore.SchemaExists(schema.Name)
	}
	return err
}

func (c *client) DropSchema(ctx context.Context, name string) error {
	_, file, err := c.schemaRecord(ctx, name)
	if err != nil {
		return err
	}
	if err := c.remove(ctx, file); err != nil {
		return err
	}
	_ = c.store.Remove(ctx, c.schemaDir(name)) // it stays if it holds anything
	return nil
}

func (c *client) CreateTable(ctx context.Context, t *metastore.Table) error {
	schema, file, err := c.schemaRecord(ctx, t.Schema)
	if err != nil {
		return err
	}
	r := newRecord(t.Storage, t.Parameters, c.tableDir(t))
	r.WriterVersion, r.Owner, r.TableType = schema.WriterVersion, cmp.Or(schema.OwnerName, "lakesql"), t.Type
	r.DataColumns, r.PartitionColumns = encodeColumns(t.Storage.Columns), encodeColumns(t.PartitionKeys)
	if r.ViewOriginalText = t.ViewText; t.Type == metastore.VirtualView {
		r.ViewExpandedText, r.StorageFormat, r.OriginalStorageFormat = "/* Presto View */", nil, nil
	}
	if t.Type == metastore.ExternalTable {
		r.ExternalLocation = t.Storage.Location
	}
	if err = c.put(ctx, c.tableDir(t)+"/"+recordName(file), r); errors.Is(err, fs.ErrExist) {
		return metastore.TableExists(t.Schema, t.Name)
	}
	return err
}

// DropTable removes the table's record first, which is what makes it gone.
func (c *client) DropTable(ctx context.Context, t *metastore.Table) error {
	dir := c.tableDir(t)
	partitions, err := c.PartitionNames(ctx, t)
	if err != nil {
		return err
	}
	for _, folder := range append([]string{""}, partitions...) {
		for _, name := range metastore.RecordNames {
			if err := c.remove(ctx, storage.Join(dir, folder, name)); err != nil {
				return err
			}
		}
	}
	for _, folder := range permissionsFolders {
		for grant, err := range c.store.List(ctx, storage.Join(dir, folder), storage.Listing{}) {
			if err == nil {
				err = c.store.Remove(ctx, grant.Path)
			}
			if err != nil {
				return err
			}
		}
	}
	// Folders that still hold something stay.
	for _, folder := range append(partitions, permissionsFolders...) {
		for ; folder != "."; folder = path.Dir(folder) {
			_ = c.store.Remove(ctx, storage.Join(dir, folder))
		}
	}
	_ = c.store.Remove(ctx, dir)
	return nil
}

func (c *client) AlterTable(_ context.Context, t *metastore.Table, _ metastore.Change) error {
	return CannotAlter(t)
}

func (c *client) AlterPartition(_ context.Context, t *metastore.Table, _ *metastore.Partition, _ metastore.Change) error {
	return CannotAlter(t)
}

// CannotAlter explains why a table's record is never replaced.
func CannotAlter(t *metastore.Table) error {
	return errs.Unsupportedf("changing the record of table %s in a file metastore, which cannot swap it atomically,", t)
}
