package lake

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/delta"
	"github.com/lakesql/lakesql/lake/internal/hive"
	"github.com/lakesql/lakesql/lake/internal/iceberg"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/metastore/filestore"
)

// service is a metastore, which serves tables of all three formats. Its names are in lower case.
type service struct {
	names
	hive.Registry
	env      *env.Env
	store    *storage.Store
	inFolder bool // it is a file metastore
}

func newService(e *env.Env, store *storage.Store, cache *metastore.Cache, client metastore.Client) *service {
	client = cache.Client(client)
	return &service{names: names{client}, Registry: hive.Registry{Client: client, Cache: cache}, env: e, store: store}
}

func lower(name table.Name) table.Name {
	return table.Name{Schema: strings.ToLower(name.Schema), Table: strings.ToLower(name.Table)}
}

func (s *service) Tables(ctx context.Context, schema string) ([]table.Listed, error) {
	return s.Client.Tables(ctx, strings.ToLower(schema))
}

func (s *service) CreateSchema(ctx context.Context, schema, location string) error {
	if location != "" {
		location = metastore.URI(location)
	}
	return s.Client.CreateSchema(ctx, &metastore.Schema{Name: strings.ToLower(schema), Location: location})
}

func (s *service) DropSchema(ctx context.Context, schema string) error {
	return s.Client.DropSchema(ctx, strings.ToLower(schema))
}

func (s *service) Lookup(ctx context.Context, name table.Name) (table.Entry, error) {
	return s.open(ctx, lower(name))
}

// open takes the name as the metastore spells it.
func (s *service) open(ctx context.Context, name table.Name) (table.Entry, error) {
	record, err := s.Client.Table(ctx, name.Schema, name.Table)
	if err != nil {
		return table.Entry{}, err
	}
	entry := table.Entry{Name: name}
	if record.Type == metastore.VirtualView {
		entry.View, err = decodeView(record)
		return entry, err
	}
	site, err := s.siteOf(record)
	if err != nil {
		return table.Entry{}, err
	}
	switch record.Format() {
	case table.Delta:
		entry.Table = delta.Open(delta.Location{Env: s.env, Store: site.Store, Dir: site.Path})
	case table.Iceberg:
		entry.Table = iceberg.Open(s.icebergSite(site, record))
	default:
		entry.Table = hive.Open(site, s.Registry, record)
	}
	return entry, nil
}

// siteOf returns where a table lies. One that is remote gets a store that refuses local files.
func (s *service) siteOf(record *metastore.Table) (hive.Site, error) {
	location := record.Storage.Location
	if record.Parameters[metastore.ProviderKey] != "" || record.Format() == table.Delta {
		// Spark's own tables may have a placeholder for a location.
		location = cmp.Or(record.Storage.SerDeParameters["path"], location)
	}
	metadata := record.Parameters[metastore.MetadataKey]
	if location == "" && metadata != "" {
		location = storage.Dir(storage.Dir(metadata))
	}
	site := hive.Site{Env: s.env, Store: s.store, Name: table.Name{Schema: record.Schema, Table: record.Name}, Path: storage.Clean(location)}
	if !storage.IsAbsolute(location) {
		return site, errs.Unsupportedf("table %s, which has no absolute location,", record)
	}
	if !storage.IsLocal(location) || !storage.IsLocal(metadata) {
		site.Store = s.store.RemoteOnly()
	}
	return site, nil
}

func (s *service) icebergSite(site hive.Site, record *metastore.Table) iceberg.Site {
	current := &pointer{client: s.Client, record: record}
	current.fetched.Store(true)
	described := iceberg.Site{Env: s.env, Store: site.Store, Pointer: current}
	if s.inFolder {
		described.Dir, described.ReadOnly = site.Path, errs.New(errs.ReadOnly, "%w", filestore.CannotAlter(record))
	}
	return described
}

func (s *service) Create(ctx context.Context, name table.Name, def table.Definition) (table.Writer, error) {
	name, def.Type = lower(name), cmp.Or(def.Type, table.Delta)
	schema, err := s.Client.Schema(ctx, name.Schema)
	if err != nil {
		return nil, err
	}
	if _, err := s.Client.Table(metastore.Uncached(ctx), name.Schema, name.Table); !errors.Is(err, errs.TableNotFound) {
		return nil, cmp.Or(err, metastore.TableExists(name.Schema, name.Table))
	}
	record := &metastore.Table{Schema: name.Schema, Name: name.Table, Type: metastore.ManagedTable, Parameters: map[string]string{}}
	if def.Location != "" || def.Type == table.Iceberg {
		record.Type, record.Parameters["EXTERNAL"] = metastore.ExternalTable, "TRUE"
	}
	if def.Comment != "" {
		record.Parameters["comment"] = def.Comment
	}
	if record.Storage.Location, err = s.newLocation(ctx, schema, name.Table, def); err != nil {
		return nil, err
	}
	site, err := s.siteOf(record)
	if err != nil {
		return nil, err
	}
	def.Location = ""
	switch def.Type {
	case table.Delta:
		describeDelta(record)
		register := func(ctx context.Context) error { return s.Client.CreateTable(ctx, record) }
		return delta.Create(ctx, delta.Location{Env: s.env, Store: site.Store, Dir: site.Path}, def, register)
	case table.Iceberg:
		return iceberg.Create(ctx, iceberg.Site{Env: s.env, Store: site.Store, Dir: site.Path, Pointer: &pointer{client: s.Client, record: record}}, def)
	}
	return hive.Create(ctx, site, s.Registry, record, def)
}

// newLocation finds an empty folder for a table. Only a Hive table may be put over files.
func (s *service) newLocation(ctx context.Context, schema *metastore.Schema, name string, def table.Definition) (string, error) {
	location := def.Location
	switch {
	case location == "" && schema.Location == "":
		return "", errs.New(errs.Invalid, "schema %q has no location, so the table needs WITH (location = '…')", schema.Name)
	case location == "":
		location = storage.Join(schema.Location, name)
	case !storage.IsAbsolute(location):
		return "", errs.New(errs.Invalid, "the location %q is not absolute", location)
	case def.Type == table.Hive:
		return metastore.URI(location), s.store.Check(location)
	}
	used, err := holds(ctx, s.store, storage.Clean(location), true, func(storage.Info) bool { return true })
	switch {
	case err != nil || !used:
		return metastore.URI(location), err
	case def.Location == "" && def.Type != table.Hive:
		return metastore.URI(location + "-" + hive.NewID()), nil
	}
	return "", errs.New(errs.Invalid, "the folder of the new table, %s, is not empty", location)
}

// describeDelta makes record the placeholder that Spark, Trino and Athena all take for a Delta table.
func describeDelta(record *metastore.Table) {
	record.Parameters[metastore.ProviderKey], record.Parameters[metastore.TableTypeKey] = "DELTA", "DELTA"
	record.Parameters["location"] = record.Storage.Location
	record.Parameters["spark.sql.sources.schema"] = `{"type":"struct","fields":[]}`
	record.Storage.Classes = metastore.StorageFormats["SEQUENCEFILE"]
	record.Storage.Columns = []metastore.Column{{Name: "col", Type: "array<string>"}}
	record.Storage.SerDeParameters = map[string]string{"path": record.Storage.Location}
}
