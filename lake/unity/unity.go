// Package unity lets the driver use the Delta tables of a Unity Catalog, open source or Databricks', at
// unity://host/catalog (over TLS) or unity+http://host/catalog. Import it, along with the package of
// the tables' storage, for its side effect:
//
//	import _ "github.com/lakesql/lakesql/lake/unity"
package unity

import (
	"context"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/webapi"
)

func init() { metastore.Register(open, "unity", "unity+http", "unity+https") }

type catalog struct {
	*client
	env         *env.Env
	store       *storage.Store
	hasDeltaAPI atomic.Bool // it may yet be found

	mu     sync.Mutex
	access map[string]*access // by a table's id and location
}

func open(request table.OpenRequest) (metastore.Service, error) {
	c, err := newClient(request.Env, request.Location)
	if err != nil {
		return metastore.Service{}, err
	}
	opened := &catalog{client: c, env: request.Env, store: request.Store.RemoteOnly(), access: map[string]*access{}}
	return metastore.Service{Native: opened, Name: c.catalog}, nil
}

// Schemas implements metastore.Directory.
func (c *catalog) Schemas(ctx context.Context) (names []string, err error) {
	found, err := c.list(ctx, webapi.Call{What: "list the schemas of catalog " + c.catalog, URL: "/schemas", Missing: errs.Invalid}, url.Values{})
	for _, schema := range found {
		if schema.Name != "information_schema" { // Databricks' own holds only views, and ours takes its name
			names = append(names, schema.Name)
		}
	}
	return names, err
}

// Tables implements metastore.Directory.
func (c *catalog) Tables(ctx context.Context, schema string) (tables []table.Listed, err error) {
	found, err := c.list(ctx, webapi.Call{What: "list the tables of " + schema, URL: "/tables", Missing: errs.SchemaNotFound}, url.Values{"schema_name": {schema}})
	for _, info := range found {
		tables = append(tables, table.Listed{Name: info.Name, IsView: info.isView()})
	}
	return tables, err
}

// CreateSchema implements metastore.Directory.
func (c *catalog) CreateSchema(ctx context.Context, schema *metastore.Schema) error {
	if _, err := c.fullName(schema.Name); err != nil {
		return err
	}
	request := map[string]string{"name": schema.Name, "catalog_name": c.catalog}
	if schema.Location != "" {
		request["storage_root"] = schema.Location
	}
	_, err := c.send(ctx, webapi.Call{
		What: "create schema " + schema.Name, Method: http.MethodPost, URL: "/schemas", Body: encode(request), Conflict: errs.AlreadyExists,
	})
	return err
}

// DropSchema implements metastore.Directory. Without force, the server refuses one that holds anything.
func (c *catalog) DropSchema(ctx context.Context, name string) error {
	full, err := c.fullName(name)
	if err == nil {
		_, err = c.send(ctx, webapi.Call{What: "drop schema " + name, Method: http.MethodDelete, URL: "/schemas/" + full, Missing: errs.SchemaNotFound})
	}
	return err
}

// Open implements metastore.Native.
func (c *catalog) Open(ctx context.Context, name table.Name) (table.Entry, error) {
	info, err := c.describe(ctx, name)
	if err != nil {
		return table.Entry{}, err
	}
	if info.isView() {
		return table.Entry{}, errs.Unsupportedf("%s, which is a %s in Spark's SQL,", info.name(), info.Type)
	}
	return table.Entry{Name: info.name(), Table: &remoteTable{c, info}}, nil
}

func (c *catalog) describe(ctx context.Context, name table.Name) (tableInfo, error) {
	full, err := c.fullName(name.Schema, name.Table)
	if err != nil {
		return tableInfo{}, err
	}
	return fetch[tableInfo](ctx, c.client, webapi.Call{What: "load table " + name.String(), URL: "/tables/" + full, Missing: errs.TableNotFound})
}

// Drop implements metastore.Native. A managed table's files are the catalog's to remove, and an
// external one's stay.
func (c *catalog) Drop(ctx context.Context, name table.Name) error {
	full, err := c.fullName(name.Schema, name.Table)
	if err == nil {
		_, err = c.send(ctx, webapi.Call{What: "drop table " + name.String(), Method: http.MethodDelete, URL: "/tables/" + full, Missing: errs.TableNotFound})
	}
	return err
}

// Rename implements metastore.Renamer.
func (c *catalog) Rename(ctx context.Context, from, to table.Name) error {
	if from.Schema != to.Schema {
		return errs.Unsupportedf("moving a table to another schema of a Unity Catalog")
	}
	if _, err := c.fullName(to.Table); err != nil {
		return err
	}
	if err := c.checkDeltaAPI(ctx, "RENAME TO"); err != nil {
		return err
	}
	resource, err := c.deltaPath(from.Schema, "tables", from.Table, "rename")
	if err == nil {
		_, err = c.send(ctx, webapi.Call{
			What: "rename table " + from.String(), Method: http.MethodPost, URL: resource, Body: encode(map[string]string{"new-name": to.Table}),
			Missing: errs.TableNotFound, Conflict: errs.AlreadyExists,
		})
	}
	return err
}
