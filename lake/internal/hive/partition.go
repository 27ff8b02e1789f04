package hive

import (
	"context"
	"strings"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// parseKey reads the value of a partition key, which has been unescaped.
func parseKey(text string, t *page.Type) (page.Value, error) {
	switch {
	case text == metastore.NullPartition, (text == "" || text == duckNull) && !t.IsText():
		return page.Value{}, nil
	case t.Kind == page.Varchar:
		return page.TextValue(text), nil
	case t.Kind == page.Char:
		return page.TextValue(strings.TrimRight(text, " ")), nil
	}
	return cast.Parse(text, t, 0)
}

func keysOf(def *table.Definition) (keys []page.Field) {
	for _, name := range def.Partitioning {
		keys = append(keys, def.Columns[page.Find(def.Columns, name)])
	}
	return keys
}

// checkKeys refuses the texts that a partition's folder cannot tell from NULL.
func checkKeys(def *table.Definition, rows *page.Page) error {
	for _, name := range def.Partitioning {
		column := page.Find(def.Columns, name)
		for row := 0; row < rows.Len && def.Columns[column].Type.IsText(); row++ {
			if v := rows.Blocks[column].Value(row); !v.IsNull() && (v.Text() == "" || v.Text() == metastore.NullPartition) {
				return errs.New(errs.Data, "partition key %q of a Hive table cannot hold '%s', which would read back as NULL", name, v.Text())
			}
		}
	}
	return nil
}

// keyText spells the value of a partition key as Hive does, but not yet escaped.
func keyText(t *page.Type, v page.Value) string {
	switch {
	case v.IsNull():
		return metastore.NullPartition
	case t.Kind == page.Char:
		return v.Text() + strings.Repeat(" ", max(0, t.Precision-len([]rune(v.Text()))))
	case t.Kind == page.Real:
		return string(cast.AppendJavaFloat(nil, v.Float(), 32))
	case t.Kind == page.Double:
		return string(cast.AppendJavaFloat(nil, v.Float(), 64))
	}
	text := page.Format(t, v)
	if (t.Kind == page.Decimal || t.Kind == page.Timestamp) && strings.Contains(text, ".") {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

// partitionsTable returns "t$partitions", which has a row of keys for each partition.
func partitionsTable(ctx context.Context, name string, keys []page.Field, values func() ([]map[string]page.Value, error)) (table.Snapshot, error) {
	if !strings.EqualFold(name, "partitions") || len(keys) == 0 {
		return new(table.Basic).Metadata(ctx, name)
	}
	partitions, err := values()
	if err != nil || len(partitions) == 0 {
		return table.Inline(keys), err
	}
	rows := page.NewPage(keys)
	rows.Len = len(partitions)
	for i, key := range keys {
		for _, partition := range partitions {
			rows.Blocks[i].AppendValue(partition[key.Name])
		}
	}
	return table.Inline(keys, rows), nil
}
