package hms

import (
	"context"
	"errors"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// Rename implements metastore.Renamer. The server moves the folder of a managed table along with its
// record, which suits only a table whose record alone says where it is.
func (c *client) Rename(ctx context.Context, from, to table.Name) error {
	if _, err := c.Schema(ctx, to.Schema); err != nil {
		return err
	}
	return c.locked(ctx, from, func(ctx context.Context, whole value) error {
		t, storage := decodeTable(whole), whole.fields[tableStorage].fields
		namesItsFolder := t.Format() != table.Hive || t.Storage.SerDeParameters["path"] != ""
		if namesItsFolder && strings.EqualFold(t.Parameters["TRANSLATED_TO_EXTERNAL"], "true") {
			return errs.Unsupportedf("renaming table %s, whose folder the metastore would move from under its metadata,", t)
		}
		// The server leaves the folder alone if the location changes too. This placeholder is Spark's, and
		// readers of these formats do not need the location.
		pinned := namesItsFolder && t.Type == metastore.ManagedTable && storage != nil
		if pinned {
			storage[storageLocation] = text(t.Storage.Location + "-__PLACEHOLDER__")
		}
		whole.fields[tableDatabase], whole.fields[tableName] = text(to.Schema), text(to.Table)
		err := c.alter(ctx, from, whole, nil)
		if err != nil && c.wasRenamed(ctx, t, to) {
			err = nil
		} else if r, ok := errors.AsType[*refusal](err); ok && strings.Contains(r.message, "already exists") {
			return metastore.TableExists(to.Schema, to.Table)
		}
		if err == nil && pinned {
			_ = c.locked(ctx, to, func(ctx context.Context, whole value) error { // the table works with the placeholder too
				whole.fields[tableStorage].fields[storageLocation] = text(t.Storage.Location)
				return c.alter(ctx, to, whole, nil)
			})
		}
		return err
	})
}

func (c *client) wasRenamed(ctx context.Context, t *metastore.Table, to table.Name) bool {
	_, old := c.Table(ctx, t.Schema, t.Name)
	now, err := c.Table(ctx, to.Schema, to.Table)
	return errors.Is(old, errs.TableNotFound) && err == nil && now.Created == t.Created
}
