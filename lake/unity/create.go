package unity

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/delta"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/webapi"
)

// Create implements metastore.Native. A table with a location is external, and any other managed.
func (c *catalog) Create(ctx context.Context, name table.Name, def table.Definition) (table.Writer, error) {
	if def.Type != "" && def.Type != table.Delta {
		return nil, errs.Unsupportedf("table_type '%s' in a Unity Catalog", def.Type)
	}
	if _, err := c.describe(ctx, name); !errors.Is(err, errs.TableNotFound) {
		return nil, cmp.Or(err, metastore.TableExists(name.Schema, name.Table))
	}
	if def.Location != "" {
		return c.createExternal(ctx, name, def)
	}
	if err := c.checkDeltaAPI(ctx, "creating a table that has no WITH (location = '…')"); err != nil {
		return nil, err
	}
	return c.createManaged(ctx, name, def)
}

func (c *catalog) createExternal(ctx context.Context, name table.Name, def table.Definition) (table.Writer, error) {
	if !storage.IsAbsolute(def.Location) {
		return nil, errs.New(errs.Invalid, "the location %q is not absolute", def.Location)
	}
	dir, location := storage.Clean(def.Location), metastore.URI(def.Location)
	store, err := c.newAccess(dir, func(ctx context.Context) (credential, error, error) {
		got, err := c.vend(ctx, dir, "/temporary-path-credentials", map[string]string{"url": location, "operation": "PATH_CREATE_TABLE"})
		return got, nil, err
	}).store(ctx)
	if err != nil {
		return nil, err
	}
	for file, err := range store.List(ctx, dir, storage.Listing{Recursive: true}) {
		if err != nil || !file.IsDir {
			return nil, cmp.Or(err, errs.New(errs.Invalid, "the folder of the new table, %s, is not empty", dir))
		}
	}
	at := delta.Location{Env: c.env, Store: store, Dir: dir, Name: name.String()}
	return delta.CreateOnTerms(ctx, at, def, delta.Terms{}, func(ctx context.Context, first delta.Revision) error {
		return c.register(ctx, name, dir, "/tables", map[string]json.RawMessage{
			"catalog_name": encode(c.catalog), "schema_name": encode(name.Schema), "table_type": encode(external), "data_source_format": encode("DELTA"),
			"storage_location": encode(location), "columns": encode(columnsOf(first.After)),
		}, first.After)
	})
}

// A stagedTable is a folder that the catalog has set aside.
type stagedTable struct {
	ID       string `json:"table-id"`
	Location string `json:"location"`
	delta.Terms
}

func (c *catalog) createManaged(ctx context.Context, name table.Name, def table.Definition) (table.Writer, error) {
	staging, err := c.deltaPath(name.Schema, "staging-tables")
	if err != nil {
		return nil, err
	}
	staged, err := fetch[stagedTable](ctx, c.client, webapi.Call{
		What: "create table " + name.String(), Method: http.MethodPost, URL: staging, Body: encode(map[string]string{"name": name.Table}),
		Missing: errs.SchemaNotFound, Conflict: errs.AlreadyExists, Harmless: true,
	})
	if err != nil {
		return nil, err
	}
	if !storage.IsAbsolute(staged.Location) {
		return nil, errs.Corruptf("Unity Catalog gave the new table %s no absolute location", name)
	}
	at := delta.Location{Env: c.env, Dir: storage.Clean(staged.Location), Name: name.String()}
	at.Store, err = c.newAccess(at.Dir, func(ctx context.Context) (credential, error, error) {
		got, err := c.vendForStaged(ctx, staged)
		return got, nil, err
	}).store(ctx)
	if err != nil {
		return nil, err
	}
	if at.Ratifier, err = c.ratifierOf(ctx, tableInfo{Name: name.Table, Schema: name.Schema, ID: staged.ID}); err != nil {
		return nil, err
	}
	tables, _ := c.deltaPath(name.Schema, "tables") // staging has the same names
	return delta.CreateOnTerms(ctx, at, def, staged.Terms, func(ctx context.Context, first delta.Revision) error {
		request := map[string]json.RawMessage{
			"table-type": encode(managed), "location": encode(staged.Location), "columns": typeOf(first.After.Columns), "protocol": encode(first.After.Protocol),
			"partition-columns": encode(append([]string{}, first.After.Partitioning...)), "last-commit-timestamp-ms": encode(first.Time.UnixMilli()),
		}
		if first.Domains != (delta.Domains{}) {
			request["domain-metadata"] = encode(first.Domains)
		}
		return c.register(ctx, name, at.Dir, tables, request, first.After)
	})
}

func (c *client) vendForStaged(ctx context.Context, staged stagedTable) (best credential, _ error) {
	id, err := webapi.Segment(staged.ID)
	if err != nil {
		return best, err
	}
	got, err := fetch[struct {
		Credentials []struct {
			Prefix  string
			Expires int64 `json:"expiration-time-ms"`
			Config  map[string]string
		} `json:"storage-credentials"`
	}](ctx, c, webapi.Call{What: "get credentials for " + staged.Location, URL: "/delta/v1/staging-tables/" + id + "/credentials"})
	longest := -1
	for _, offered := range got.Credentials {
		if _, covers := storage.Relative(storage.Clean(offered.Prefix), storage.Clean(staged.Location)); covers && len(offered.Prefix) > longest {
			config := offered.Config
			longest, best = len(offered.Prefix), credential{
				config["s3.access-key-id"], config["s3.secret-access-key"], config["s3.session-token"], config["azure.sas-token"], config["gcs.oauth-token"], offered.Expires,
			}
		}
	}
	return best, err
}

// register looks for the table after any failure, since the caller removes the files of one that
// certainly does not exist, and a refusal may be a proxy's.
func (c *catalog) register(ctx context.Context, name table.Name, dir, resource string, request map[string]json.RawMessage, outline *delta.Outline) error {
	if request["name"], request["properties"] = encode(name.Table), encode(outline.Properties); outline.Comment != "" {
		request["comment"] = encode(outline.Comment)
	}
	_, refusal := c.send(ctx, webapi.Call{
		What: "create table " + name.String(), Method: http.MethodPost, URL: resource, Body: encode(request), Missing: errs.SchemaNotFound, Conflict: errs.AlreadyExists,
	})
	if refusal == nil {
		return nil
	}
	const settleFor = 30 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleFor)
	defer cancel()
	switch found, err := c.describe(ctx, name); {
	case err == nil && storage.Clean(found.Location) == dir:
		return nil
	case err == nil:
		return metastore.TableExists(name.Schema, name.Table)
	case errors.Is(err, errs.TableNotFound), errors.Is(refusal, errs.CommitUnknown):
		return refusal
	}
	return errs.New(errs.CommitUnknown, "the table may or may not have been created: %s", refusal.Error())
}
