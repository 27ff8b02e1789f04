// Package rest lets the driver use an Iceberg REST catalog, at rest://host/path (over TLS) or
// rest+http://host/path. Import it, along with the package of the tables' storage, for its side effect:
//
//	import _ "github.com/lakesql/lakesql/lake/rest"
package rest

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/iceberg"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

var (
	warehouse        = env.TextOption("warehouse", "")
	nestedNamespaces = env.BoolOption("rest_nested_namespaces", false)
)

func init() { metastore.Register(open, "rest", "rest+http", "rest+https", "http", "https") }

type catalog struct {
	*client
	store *storage.Store

	mu     sync.Mutex
	access map[table.Name]*tableAccess
}

func open(request table.OpenRequest) (metastore.Service, error) {
	c, err := newClient(request.Env, request.Location)
	if err != nil {
		return metastore.Service{}, err
	}
	return metastore.Service{Native: &catalog{client: c, store: request.Store.RemoteOnly(), access: map[table.Name]*tableAccess{}}}, nil
}

// levels returns the namespace that a schema's name stands for.
func (c *catalog) levels(schema string) []string {
	if nestedNamespaces.Of(c.env) {
		return strings.Split(schema, ".")
	}
	return []string{schema}
}

// Schemas implements metastore.Directory.
func (c *catalog) Schemas(ctx context.Context) ([]string, error) {
	var names []string
	err := c.walkNamespaces(ctx, nil, func(levels []string) { names = append(names, strings.Join(levels, ".")) })
	return names, err
}

func (c *catalog) walkNamespaces(ctx context.Context, parent []string, visit func([]string)) error {
	pages, err := c.list(ctx, call{what: "list the namespaces", parent: parent})
	for _, p := range pages {
		for _, levels := range p.Namespaces {
			if len(levels) != len(parent)+1 || !slices.Equal(levels[:len(parent)], parent) {
				continue // a server without nesting ignores the parent
			}
			if visit(levels); nestedNamespaces.Of(c.env) && len(levels) < page.MaxDepth {
				if err := c.walkNamespaces(ctx, levels, visit); err != nil {
					return err
				}
			}
		}
	}
	return err
}

// Tables implements metastore.Directory.
func (c *catalog) Tables(ctx context.Context, schema string) (tables []table.Listed, err error) {
	pages, err := c.list(ctx, call{what: "list the tables of " + schema, namespace: c.levels(schema), rest: []string{"tables"}, missing: errs.SchemaNotFound})
	for _, p := range pages {
		for _, identifier := range p.Identifiers {
			tables = append(tables, table.Listed{Name: identifier.Name})
		}
	}
	if err == nil && len(tables) == 0 {
		err = c.checkSchema(ctx, schema)
	}
	if err != nil {
		return nil, err
	}
	views, err := c.views(ctx, schema)
	return append(tables, views...), err
}

// checkSchema is for the servers that list, and stage tables in, a namespace that does not exist.
// It leaves any other refusal to the calls that matter.
func (c *catalog) checkSchema(ctx context.Context, schema string) error {
	if _, err := c.do(ctx, call{what: "load schema " + schema, namespace: c.levels(schema)}); namesMissing(err) {
		return metastore.NoSchema(schema)
	}
	return nil
}

// CreateSchema implements metastore.Directory.
func (c *catalog) CreateSchema(ctx context.Context, schema *metastore.Schema) error {
	request := struct {
		Namespace  []string          `json:"namespace"`
		Properties map[string]string `json:"properties"`
	}{c.levels(schema.Name), map[string]string{}}
	if schema.Location != "" {
		request.Properties["location"] = schema.Location
	}
	_, err := c.do(ctx, call{what: "create schema " + schema.Name, method: http.MethodPost, body: encode(request), conflict: errs.AlreadyExists})
	return err
}

// DropSchema implements metastore.Directory.
func (c *catalog) DropSchema(ctx context.Context, name string) error {
	_, err := c.do(ctx, call{what: "drop schema " + name, method: http.MethodDelete, namespace: c.levels(name), missing: errs.SchemaNotFound, conflict: errs.Invalid})
	return err
}

// Open implements metastore.Native.
func (c *catalog) Open(ctx context.Context, name table.Name) (table.Entry, error) {
	t := &remoteTable{catalog: c, name: name}
	loaded, err := t.Load(ctx)
	if errors.Is(err, errs.TableNotFound) {
		if stored, err := c.loadView(ctx, name); err != nil {
			return table.Entry{}, err
		} else if stored != nil {
			view, err := stored.View(name)
			return table.Entry{Name: name, View: view}, err
		}
	}
	if err != nil {
		return table.Entry{}, err
	}
	t.opened.Store(&loaded)
	return table.Entry{Name: name, Table: iceberg.Open(t.site())}, nil
}

// Create implements metastore.Native.
func (c *catalog) Create(ctx context.Context, name table.Name, def table.Definition) (table.Writer, error) {
	if def.Type != "" && def.Type != table.Iceberg {
		return nil, errs.Unsupportedf("a %s table in an Iceberg REST catalog", def.Type)
	}
	if def.Location != "" && storage.IsLocal(def.Location) {
		if err := c.store.Check(def.Location); err != nil {
			return nil, err
		}
	}
	t := &remoteTable{catalog: c, name: name}
	if _, err := t.Load(ctx); err == nil { // not every server checks this before the commit
		return nil, errs.New(errs.AlreadyExists, "table %s already exists", name)
	} else if !errors.Is(err, errs.TableNotFound) {
		return nil, err
	}
	if err := c.checkSchema(ctx, name.Schema); err != nil {
		return nil, err
	}
	return iceberg.Create(ctx, t.site(), def)
}

// Drop implements metastore.Native. It asks the server to remove the files, unless other tables may
// share them. Polaris by default, and Glue always, will only drop a table without that.
func (c *catalog) Drop(ctx context.Context, name table.Name) error {
	request := c.tableCall("drop", name)
	loaded, err := fetch[struct {
		Metadata struct{ Properties map[string]string }
	}](ctx, c.client, request)
	if err != nil {
		return err
	}
	request.method = http.MethodDelete
	if collects, set := loaded.Metadata.Properties["gc.enabled"]; !set || strings.EqualFold(collects, "true") {
		request.query = url.Values{"purgeRequested": {"true"}}
		if _, err := c.do(ctx, request); !errors.Is(err, errs.Denied) && !errors.Is(err, errs.Invalid) && !errors.Is(err, errs.Unsupported) {
			return err
		}
	}
	request.query = url.Values{"purgeRequested": {"false"}}
	_, err = c.do(ctx, request)
	return err
}

func (c *catalog) tableCall(verb string, name table.Name) call {
	return call{what: verb + " table " + name.String(), namespace: c.levels(name.Schema), rest: []string{"tables", name.Table}, missing: errs.TableNotFound}
}
