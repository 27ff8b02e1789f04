// Package recorded is the catalog of a metastore, which keeps a record of each table.
package recorded

import (
	"cmp"
	"context"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/format"
	"github.com/lakesql/lakesql/lake/internal/hive"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/source"
)

// A Service is a metastore, which serves tables of all three formats. Its names are in lower case.
type Service struct {
	source.Names
	hive.Registry
	env     *env.Env
	store   *storage.Store
	renamer metastore.Renamer // nil if it cannot rename
}

// New puts a cache in front of a metastore.
func New(e *env.Env, store *storage.Store, cache *metastore.Cache, client metastore.Client) *Service {
	finder, _ := client.(metastore.PartitionFinder)
	renamer, _ := client.(metastore.Renamer)
	client = cache.Client(client)
	return &Service{Names: source.Names{Directory: client}, Registry: hive.Registry{Client: client, Cache: cache, Finder: finder}, env: e, store: store, renamer: renamer}
}

// Lower returns a name as a metastore keeps it.
func Lower(name table.Name) table.Name {
	return table.Name{Schema: strings.ToLower(name.Schema), Table: strings.ToLower(name.Table)}
}

// Tables implements source.Source.
func (s *Service) Tables(ctx context.Context, schema string) ([]table.Listed, error) {
	return s.Client.Tables(ctx, strings.ToLower(schema))
}

// Lookup implements source.Source.
func (s *Service) Lookup(ctx context.Context, name table.Name) (table.Entry, error) {
	return s.OpenExact(ctx, Lower(name))
}

// OpenExact takes the name as the metastore spells it.
func (s *Service) OpenExact(ctx context.Context, name table.Name) (table.Entry, error) {
	record, err := s.Client.Table(ctx, name.Schema, name.Table)
	if err != nil {
		return table.Entry{}, err
	}
	if record.Type == metastore.VirtualView {
		view, err := record.View()
		return table.Entry{Name: name, View: view}, err
	}
	site, err := s.siteOf(ctx, record)
	if err != nil {
		return table.Entry{}, err
	}
	return format.Of(record.Format()).Open(ctx, site)
}

// siteOf returns where a table lies. One that is remote gets a store that refuses local files.
func (s *Service) siteOf(ctx context.Context, record *metastore.Table) (site format.Site, err error) {
	location := record.Storage.Location
	if record.Parameters[metastore.ProviderKey] != "" || record.Format() == table.Delta {
		// Spark's own tables may have a placeholder for a location.
		location = cmp.Or(record.Storage.SerDeParameters["path"], location)
	}
	metadata := record.Parameters[metastore.MetadataKey]
	if location == "" && metadata != "" {
		location = storage.Dir(storage.Dir(metadata))
	}
	site = format.Site{Record: record, Registry: s.Registry}
	site.Env, site.Store, site.Name = s.env, s.store, table.Name{Schema: record.Schema, Table: record.Name}
	if !storage.IsAbsolute(location) {
		return site, errs.Unsupportedf("table %s, which has no absolute location,", record)
	}
	if !storage.IsLocal(location) || !storage.IsLocal(metadata) {
		site.Store = s.store.RemoteOnly()
	}
	site.Path, err = home.Locate(ctx, site.Store, location)
	return site, err
}
