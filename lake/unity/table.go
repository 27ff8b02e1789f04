package unity

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/delta"
	"github.com/lakesql/lakesql/timetravel"
)

// The values of tableInfo.Type.
const (
	managed  = "MANAGED"
	external = "EXTERNAL"
)

// A tableInfo is the catalog's record of a table. Only Databricks has filters and masks.
type tableInfo struct {
	Name       string            `json:"name"`
	Schema     string            `json:"schema_name"`
	ID         string            `json:"table_id"`
	Type       string            `json:"table_type"`
	Format     string            `json:"data_source_format"`
	Location   string            `json:"storage_location"`
	Properties map[string]string `json:"properties"`
	RowFilter  *struct{}         `json:"row_filter"`
	Columns    []maskedColumn    `json:"columns"`
}

type maskedColumn struct {
	Mask *struct{} `json:"mask"`
}

func (t *tableInfo) name() table.Name { return table.Name{Schema: t.Schema, Table: t.Name} }

func (t *tableInfo) isView() bool { return strings.HasSuffix(t.Type, "VIEW") }

// isCatalogManaged may miss one, whose protocol then has it refused.
func (t *tableInfo) isCatalogManaged() bool {
	return slices.ContainsFunc([]string{"catalogManaged", "catalogOwned-preview"}, func(feature string) bool {
		return t.Properties["delta.feature."+feature] != ""
	})
}

func (t *tableInfo) checkReadable() error {
	switch {
	case t.RowFilter != nil || slices.ContainsFunc(t.Columns, func(c maskedColumn) bool { return c.Mask != nil }):
		return errs.Unsupportedf("table %s: applying the catalog's row filter or column masks", t.name())
	case t.Format != "DELTA":
		return errs.Unsupportedf("table %s: the format %s in a Unity Catalog", t.name(), cmp.Or(t.Format, t.Type))
	case !storage.IsAbsolute(t.Location):
		return errs.Unsupportedf("table %s, a %s table with no absolute location,", t.name(), t.Type)
	}
	return nil
}

// A remoteTable asks for access only when it is read, so that one which cannot be can still be dropped.
type remoteTable struct {
	*catalog
	info tableInfo
}

// Snapshot implements table.Table.
func (t *remoteTable) Snapshot(ctx context.Context, point timetravel.Point) (table.Snapshot, error) {
	if err := t.info.checkReadable(); err != nil {
		return nil, err
	}
	at := delta.Location{Env: t.env, Dir: storage.Clean(t.info.Location), Name: t.info.name().String()}
	held := t.accessTo(t.info)
	var err error
	if at.Store, err = held.store(ctx); err != nil {
		return nil, err
	}
	switch at.ReadOnly = held.whyReadOnly(); {
	case t.info.isCatalogManaged():
		if at.Ratifier, err = t.ratifierOf(ctx, t.info); err != nil {
			return nil, err
		}
	case t.info.Type != external:
		at.ReadOnly = errs.New(errs.ReadOnly, "table %s is %s and lacks the feature catalogManaged, so only the catalog's own engine may write it", at.Name, t.info.Type)
	}
	return delta.Open(at).Snapshot(ctx, point)
}
