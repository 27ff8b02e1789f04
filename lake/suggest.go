package lake

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/source"
)

// mostSchemasSearched bounds the search for a table whose name lacks its schema.
const mostSchemasSearched = 16

// explain adds near matches to the error for a missing name, and tells a missing schema from a
// missing table, which not every service does. A search that fails adds nothing.
func (c *catalog) explain(ctx context.Context, typed table.Name, err error) error {
	if !source.IsMissing(err) {
		return err
	}
	name := c.qualified(typed)
	tables, listErr := c.Candidates(ctx, name.Schema)
	if errors.Is(listErr, errs.SchemaNotFound) && (typed.Schema != "" || c.env.Schema != "" || typed.Table == "") {
		schemas, _ := c.Candidates(ctx, "")
		if typed.Table != "" {
			listErr = fmt.Errorf("table %q: %w", name, listErr)
		}
		return fmt.Errorf("%w%s", listErr, errs.Suggest(name.Schema, without(schemas, name.Schema)))
	}
	if errors.Is(err, errs.SchemaNotFound) && typed.Schema == "" && c.env.Schema == "" {
		err = errs.New(errs.TableNotFound, "table %q has no schema: name one, or set schema= in the DSN", typed.Table)
	}
	near := errs.Suggest(typed.Table, without(tables, typed.Table))
	if near == "" && typed.Schema == "" {
		near = c.suggestElsewhere(ctx, name)
	}
	return fmt.Errorf("%w%s", err, near)
}

// without drops the missing name itself from candidates, where a folder of another kind may have it.
func without(candidates []string, name string) []string {
	return slices.DeleteFunc(candidates, func(other string) bool { return strings.EqualFold(other, name) })
}

func (c *catalog) suggestElsewhere(ctx context.Context, name table.Name) string {
	schemas, _ := c.Candidates(ctx, "")
	if len(schemas) > mostSchemasSearched {
		return ""
	}
	for _, schema := range slices.Sorted(slices.Values(schemas)) {
		if strings.EqualFold(schema, name.Schema) {
			continue
		}
		tables, _ := c.Candidates(ctx, schema)
		if near := errs.Suggest(name.Table, tables); near != "" {
			return fmt.Sprintf("%s in schema %q?", strings.TrimSuffix(near, "?"), schema)
		}
	}
	return ""
}
