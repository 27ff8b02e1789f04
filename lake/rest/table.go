package rest

import (
	"cmp"
	"context"
	"encoding/json"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/iceberg"
)

// A remoteTable is the iceberg.Service of one table.
type remoteTable struct {
	*catalog
	name   table.Name
	opened atomic.Pointer[iceberg.Loaded] // the answer that showed the table to exist, which serves the first Load
}

func (t *remoteTable) site() iceberg.Site {
	return iceberg.Site{Env: t.env, Store: t.store, Service: t}
}

type loadResult struct {
	MetadataLocation string          `json:"metadata-location"`
	Metadata         json.RawMessage `json:"metadata"`
	delegation
	Restrictions struct {
		Filter      json.RawMessage   `json:"required-row-filter"`
		Projections []json.RawMessage `json:"required-column-projections"`
	} `json:"read-restrictions"`
}

// Load implements iceberg.Service.
func (t *remoteTable) Load(ctx context.Context) (iceberg.Loaded, error) {
	if opened := t.opened.Swap(nil); opened != nil {
		return *opened, nil
	}
	loaded, err := t.load(ctx, t.tableCall("load", t.name))
	if err == nil && loaded.MetadataLocation == "" {
		err = errs.Corruptf("the REST catalog gave table %s no metadata location", t.name)
	}
	return loaded, err
}

func (t *remoteTable) load(ctx context.Context, request call) (iceberg.Loaded, error) {
	result, err := fetch[loadResult](ctx, t.client, request)
	if err != nil {
		return iceberg.Loaded{}, err
	}
	config, err := t.configuration(ctx)
	if err != nil {
		return iceberg.Loaded{}, err
	}
	if filter := string(result.Restrictions.Filter); filter != "" && filter != "null" && filter != "true" || len(result.Restrictions.Projections) > 0 {
		return iceberg.Loaded{}, errs.Unsupportedf("table %s: applying the catalog's read restrictions", t.name)
	}
	if cmp.Or(result.Config["scan-planning-mode"], config.settings["scan-planning-mode"]) == "server" {
		return iceberg.Loaded{}, errs.Unsupportedf("table %s: server-side scan planning", t.name)
	}
	store, err := t.delegated(ctx, t.name, config, result.delegation)
	return iceberg.Loaded{MetadataLocation: result.MetadataLocation, Metadata: result.Metadata, Store: store}, err
}
