package rest

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/iceberg"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/webapi"
	"github.com/lakesql/lakesql/lake/internal/write"
)

type identifier struct {
	Namespace []string `json:"namespace"`
	Name      string   `json:"name"`
}

func (c *catalog) identify(name table.Name) identifier {
	return identifier{c.levels(name.Schema), name.Table}
}

// mayOffer is false only if the catalog lists its endpoints, and not this one.
func (c *catalog) mayOffer(ctx context.Context, endpoint string) (bool, error) {
	config, err := c.configuration(ctx)
	return err == nil && (config.endpoints == nil || config.offers(endpoint)), err
}

func hasStatus(err error, statuses ...int) bool {
	refusal, ok := errors.AsType[*webapi.Refusal](err)
	return ok && slices.Contains(statuses, refusal.Status)
}

// isUnknownCall reports whether a catalog answered as it would if it lacked the endpoint.
func isUnknownCall(err error) bool {
	return hasStatus(err, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotAcceptable, http.StatusNotImplemented)
}

// namesMissing tells a 404 for a table or namespace from one for an endpoint.
func namesMissing(err error) bool {
	refusal, ok := errors.AsType[*webapi.Refusal](err)
	return ok && strings.HasPrefix(refusal.Code, "NoSuch")
}

// Stage implements iceberg.Service. Amazon's catalogs cannot stage a table, and Glue wants to be told its location.
func (t *remoteTable) Stage(ctx context.Context, members map[string]json.RawMessage) (iceberg.Loaded, error) {
	create := func(staged bool) (iceberg.Loaded, error) {
		members["name"], members["stage-create"] = encode(t.name.Table), encode(staged)
		return t.load(ctx, call{
			what: "create table " + t.name.String(), method: http.MethodPost, namespace: t.levels(t.name.Schema), rest: []string{"tables"},
			body: encode(members), missing: errs.SchemaNotFound, conflict: errs.AlreadyExists, harmless: staged,
		})
	}
	loaded, err := create(true)
	if !hasStatus(err, http.StatusBadRequest, http.StatusNotAcceptable, http.StatusUnprocessableEntity, http.StatusNotImplemented) {
		loaded.MetadataLocation = ""
		return loaded, err
	}
	if loaded, err = create(false); hasStatus(err, http.StatusBadRequest) && members["location"] == nil {
		request := call{what: "load schema " + t.name.Schema, namespace: t.levels(t.name.Schema)}
		schema, _ := fetch[struct{ Properties map[string]string }](ctx, t.client, request) // without it, the refusal stands
		if dir := cmp.Or(schema.Properties["location"], schema.Properties["locationUri"]); dir != "" {
			members["location"] = encode(storage.Join(dir, metastore.EscapeName(t.name.Table)+"-"+strings.ToLower(rand.Text())))
			loaded, err = create(false)
		}
	}
	if err == nil && loaded.MetadataLocation == "" {
		return t.Load(ctx)
	}
	return loaded, err
}

// Drop implements iceberg.Service.
func (t *remoteTable) Drop(ctx context.Context) error { return t.catalog.Drop(ctx, t.name) }

// A tableChange is a CommitTableRequest.
type tableChange struct {
	Identifier identifier `json:"identifier"`
	iceberg.Commit
}

// Commit implements iceberg.Service.
func (t *remoteTable) Commit(ctx context.Context, commit iceberg.Commit) error {
	change := tableChange{t.identify(t.name), commit}
	if joined, err := write.Join(ctx, change); joined {
		return err
	}
	request := t.tableCall("commit to", t.name)
	request.body, request.token = encode(change), t.ownToken(t.name)
	return t.commit(ctx, request)
}

func (c *catalog) commit(ctx context.Context, request call) error {
	request.method, request.conflict = http.MethodPost, errs.Conflict
	_, err := c.do(ctx, request)
	if errors.Is(err, errs.Conflict) {
		return write.ErrRaced
	}
	return err
}

var errNoTransactions = errs.Unsupportedf("one commit to several tables, in a REST catalog without transactions/commit,")

// CheckTogether implements metastore.JointCommitter.
func (c *catalog) CheckTogether(ctx context.Context) error {
	if ok, err := c.mayOffer(ctx, "POST /v1/{prefix}/transactions/commit"); !ok {
		return cmp.Or(err, errNoTransactions)
	}
	return nil
}

// CommitTogether implements metastore.JointCommitter.
func (c *catalog) CommitTogether(ctx context.Context, writers []table.Writer) error {
	return write.Together(ctx, writers, func(ctx context.Context, changes []tableChange) error {
		err := c.commit(ctx, call{
			what: "commit the transaction", path: []string{"transactions", "commit"},
			body: encode(map[string][]tableChange{"table-changes": changes}), missing: errs.TableNotFound,
		})
		if isUnknownCall(err) && !namesMissing(err) {
			return errNoTransactions
		}
		return err
	})
}

// Rename implements metastore.Renamer.
func (c *catalog) Rename(ctx context.Context, from, to table.Name) error {
	kind := "tables"
	if view, err := c.loadView(ctx, from); err != nil {
		return err
	} else if view != nil {
		kind = "views"
	}
	unsupported := errs.Unsupportedf("renaming %s in this REST catalog", kind)
	if ok, err := c.mayOffer(ctx, "POST /v1/{prefix}/"+kind+"/rename"); !ok {
		return cmp.Or(err, unsupported)
	}
	_, err := c.do(ctx, call{
		what: "rename " + from.String(), method: http.MethodPost, path: []string{kind, "rename"},
		body:    encode(map[string]identifier{"source": c.identify(from), "destination": c.identify(to)}),
		missing: errs.TableNotFound, conflict: errs.AlreadyExists,
	})
	switch refusal, _ := errors.AsType[*webapi.Refusal](err); {
	case isUnknownCall(err) && !namesMissing(err):
		return unsupported
	case namesMissing(err) && strings.Contains(refusal.Code, "Namespace"):
		return metastore.NoSchema(to.Schema)
	}
	return err
}
