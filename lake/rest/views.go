package rest

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/iceberg"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

const viewsEndpoint = "GET /v1/{prefix}/namespaces/{namespace}/views"

func (c *catalog) viewCall(verb string, name table.Name) call {
	return call{what: verb + " view " + name.String(), namespace: c.levels(name.Schema), rest: []string{"views", name.Table}, missing: errs.TableNotFound}
}

// lacksViews reports whether a request about views was refused by a catalog that has none, or shows us none.
func lacksViews(err error) bool {
	return isUnknownCall(err) || errors.Is(err, errs.Denied) || errors.Is(err, errs.Invalid)
}

func (c *catalog) views(ctx context.Context, schema string) (views []table.Listed, _ error) {
	if ok, err := c.mayOffer(ctx, viewsEndpoint); !ok {
		return nil, err
	}
	pages, err := c.list(ctx, call{what: "list the views of " + schema, namespace: c.levels(schema), rest: []string{"views"}})
	if lacksViews(err) {
		return nil, nil
	}
	for _, p := range pages {
		for _, identifier := range p.Identifiers {
			views = append(views, table.Listed{Name: identifier.Name, IsView: true})
		}
	}
	return views, err
}

// loadView returns nil if there is no such view.
func (c *catalog) loadView(ctx context.Context, name table.Name) (*iceberg.ViewMetadata, error) {
	if ok, err := c.mayOffer(ctx, viewsEndpoint+"/{view}"); !ok {
		return nil, err
	}
	loaded, err := fetch[struct{ Metadata *iceberg.ViewMetadata }](ctx, c.client, c.viewCall("load", name))
	if lacksViews(err) {
		return nil, nil
	}
	return loaded.Metadata, err
}

// CreateView implements metastore.ViewKeeper.
func (c *catalog) CreateView(ctx context.Context, name table.Name, view table.View, replace bool) error {
	unsupported := errs.Unsupportedf("a view in this REST catalog")
	if ok, err := c.mayOffer(ctx, "POST /v1/{prefix}/namespaces/{namespace}/views"); !ok {
		return cmp.Or(err, unsupported)
	}
	draft, err := iceberg.NewViewDraft(view, c.levels(cmp.Or(view.Schema, name.Schema)), c.env.Clock())
	if err != nil {
		return err
	}
	old, err := c.loadView(ctx, name)
	request := c.viewCall("create", name)
	switch request.method = http.MethodPost; {
	case err != nil:
		return err
	case old == nil:
		request.rest, request.body, request.missing, request.conflict = request.rest[:1], draft.CreateRequest(name.Table), errs.SchemaNotFound, errs.AlreadyExists
	case replace:
		request.body, request.conflict = draft.ReplaceRequest(old), errs.Conflict
	default:
		return metastore.TableExists(name.Schema, name.Table)
	}
	if _, err = c.do(ctx, request); isUnknownCall(err) && !namesMissing(err) {
		return unsupported
	}
	return err
}

// DropView implements metastore.ViewKeeper.
func (c *catalog) DropView(ctx context.Context, name table.Name) error {
	request := c.viewCall("drop", name)
	request.method = http.MethodDelete
	_, err := c.do(ctx, request)
	return err
}
