// Package filestore is the file metastore of Trino and Presto: a JSON record in the folder of each
// table and partition, and one for each schema, beside its folder or, in old versions, in it.
package filestore

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

const (
	maxRecordSize = 64 << 20
	// readWidth is how many records are read at once.
	readWidth = 16
)

// New returns the metastore whose schemas are in root.
func New(store *storage.Store, root string) metastore.Client {
	return &client{store: store, root: root}
}

// InSchema returns the tables in one schema's folder, under whatever schema they are asked for.
func InSchema(store *storage.Store, dir string) metastore.Client {
	return &client{store: store, root: storage.Dir(dir), onlySchema: dir}
}

type client struct {
	store      *storage.Store
	root       string
	onlySchema string
}

// SchemaOf returns the schema whose record has the given file name, if any has.
func SchemaOf(file string) (string, bool) {
	for _, suffix := range metastore.RecordNames {
		if name, ok := strings.CutSuffix(file, suffix); ok && len(name) > 1 && name[0] == '.' {
			return name[1:], true
		}
	}
	return "", false
}

// IsTable reports whether a record is a table's or a view's.
func IsTable(ctx context.Context, store *storage.Store, dir string) (bool, error) {
	r, _, err := (&client{store: store}).read(ctx, dir+"/")
	return r != nil && r.TableType != "", err
}

func isName(name string) bool {
	return name != "" && name[0] != '.' && !strings.ContainsAny(name, `/\`)
}

func (c *client) schemaDir(schema string) string {
	return cmp.Or(c.onlySchema, storage.Join(c.root, schema))
}

func (c *client) tableDir(t *metastore.Table) string {
	return storage.Join(c.schemaDir(t.Schema), t.Name)
}

// read returns the record whose path is prefix and one of the record names, and that path, or nil.
func (c *client) read(ctx context.Context, prefix string) (*record, string, error) {
	for _, name := range metastore.RecordNames {
		data, _, err := c.store.ReadAll(ctx, prefix+name, maxRecordSize)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, "", err
		}
		r := &record{}
		if err := json.Unmarshal(data, r); err != nil {
			return nil, "", errs.Corruptf("%s: %w", prefix+name, err)
		}
		return r, prefix + name, nil
	}
	return nil, "", nil
}

func (c *client) Close() error { return nil }

func (c *client) Schemas(ctx context.Context) (names []string, err error) {
	for entry, err := range c.store.List(ctx, c.root, storage.Listing{}) {
		if err != nil {
			return nil, err
		}
		if name, ok := SchemaOf(entry.Name()); ok {
			names = append(names, name)
		}
	}
	return slices.Compact(names), nil
}

func (c *client) schemaRecord(ctx context.Context, name string) (r *record, file string, err error) {
	if c.onlySchema == "" && isName(name) {
		r, file, err = c.read(ctx, storage.Join(c.root, "."+name))
	}
	if r == nil && err == nil && isName(name) {
		r, file, err = c.read(ctx, c.schemaDir(name)+"/")
	}
	if r == nil && err == nil {
		err = metastore.NoSchema(name)
	}
	return r, file, err
}

func (c *client) Schema(ctx context.Context, name string) (*metastore.Schema, error) {
	if _, _, err := c.schemaRecord(ctx, name); err != nil {
		return nil, err
	}
	return &metastore.Schema{Name: name, Location: metastore.URI(c.schemaDir(name))}, nil
}

func (c *client) Tables(ctx context.Context, schema string) (tables []table.Listed, err error) {
	if _, _, err := c.schemaRecord(ctx, schema); err != nil {
		return nil, err
	}
	entries, err := storage.Collect(c.store.List(ctx, c.schemaDir(schema), storage.Listing{}))
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(e storage.Info) bool { return !e.IsDir })
	describe := func(ctx context.Context, dir storage.Info) (*table.Listed, error) {
		r, _, err := c.read(ctx, dir.Path+"/")
		if r == nil {
			return nil, err
		}
		return &table.Listed{Name: dir.Name(), IsView: r.TableType == metastore.VirtualView}, nil
	}
	for listed, err := range env.Ahead(ctx, readWidth, slices.Values(entries), describe) {
		if err != nil {
			return nil, err
		}
		if listed != nil {
			tables = append(tables, *listed)
		}
	}
	return tables, nil
}

func (c *client) Table(ctx context.Context, schema, name string) (*metastore.Table, error) {
	if !isName(name) || !isName(schema) {
		return nil, metastore.NoTable(schema, name)
	}
	t := &metastore.Table{Schema: schema, Name: name}
	r, _, err := c.read(ctx, c.tableDir(t)+"/")
	if err != nil || r == nil || r.TableType == "" {
		return nil, cmp.Or(err, metastore.NoTable(schema, name))
	}
	t.Type, t.ViewText, t.Parameters = r.TableType, r.ViewOriginalText, r.Parameters
	t.Storage, t.PartitionKeys = r.storage(c.tableDir(t)), decodeColumns(r.PartitionColumns)
	recorded := cmp.Or(r.SerDeParameters["path"], r.ExternalLocation)
	if recorded == "" {
		return t, nil
	}
	if t.Storage.Location, err = c.rebase(ctx, t, recorded); err != nil {
		return nil, err
	}
	t.Storage.SerDeParameters = maps.Clone(r.SerDeParameters)
	delete(t.Storage.SerDeParameters, "path")
	if within, ok := storage.Relative(recorded, t.Parameters[metastore.MetadataKey]); ok {
		t.Parameters[metastore.MetadataKey] = storage.Join(t.Storage.Location, within)
	}
	return t, nil
}

// WriteIDs finds every write committed: a file metastore has no transactions.
func (c *client) WriteIDs(context.Context, *metastore.Table) (*metastore.WriteIDs, error) {
	return metastore.AllCommitted(), nil
}
