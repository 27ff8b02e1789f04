package hive

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/sparkschema"
)

// Spark describes its own tables (CREATE TABLE … USING) in these parameters. The rest of the
// record is there for Hive, and may be a placeholder.
const (
	sparkSchema            = "spark.sql.sources.schema"
	sparkPartitionProvider = "spark.sql.partitionProvider"
	sparkStatistics        = "spark.sql.statistics."
)

func isSparkSource(t *metastore.Table) bool {
	provider := t.Parameters[metastore.ProviderKey]
	return provider != "" && !strings.EqualFold(provider, "hive")
}

func sparkFormat(t *metastore.Table) (table.Format, error) {
	provider := t.Parameters[metastore.ProviderKey]
	if format := FormatOf("." + className(provider)); format != "" {
		return format, nil
	}
	return "", errs.Unsupportedf("Spark's data source %q", provider)
}

// sparkColumns reads the schema, which Spark cuts into parts if it is long.
func sparkColumns(t *metastore.Table) (data, keys []page.Field, err error) {
	text := t.Parameters[sparkSchema]
	if text == "" {
		text = strings.Join(numbered(t.Parameters, sparkSchema+".part."), "")
	}
	if text == "" {
		data, err = parseColumns(t.Storage.Columns)
		keys, keysErr := parseColumns(t.PartitionKeys)
		return data, keys, errors.Join(err, keysErr)
	}
	tree, err := sparkschema.Parse(text)
	if err != nil {
		return nil, nil, errs.Corruptf("%s: %.300v", sparkSchema, err)
	}
	row, err := sparkschema.Dialect{Primitive: sparkPrimitive}.Convert(tree)
	if err != nil {
		return nil, nil, err
	}
	data = slices.Clone(row.Fields)
	for _, name := range numbered(t.Parameters, sparkSchema+".partCol.") {
		i := page.Find(data, name)
		if i < 0 {
			return nil, nil, errs.Corruptf("%s lacks partition key %q", sparkSchema, name)
		}
		keys = append(keys, data[i])
		data = slices.Delete(data, i, i+1)
	}
	return data, keys, nil
}

func numbered(parameters map[string]string, prefix string) (values []string) {
	for {
		value, ok := parameters[prefix+strconv.Itoa(len(values))]
		if !ok {
			return values
		}
		values = append(values, value)
	}
}

var sparkNames = map[string]string{"byte": "tinyint", "short": "smallint"}

func sparkPrimitive(name string) (*page.Type, error) {
	if name == "timestamp" {
		return page.Sized(page.Timestamp, 6), nil
	}
	return metastore.ParseType(cmp.Or(sparkNames[name], name))
}

// discoverPartitions serves a table whose partitions Spark finds by listing its folder.
func (s *registeredSnapshot) discoverPartitions(ctx context.Context) (table.Snapshot, error) {
	l, err := s.site.list(ctx, &declared{def: s.Def}, s.site.listAll)
	if err != nil {
		return nil, err
	}
	snapshot, err := s.site.infer(ctx, l)
	if err != nil {
		return nil, err
	}
	snapshot.unwritable = "a table whose partitions the metastore does not track"
	return snapshot, nil
}

// sparkStats returns what Spark's ANALYZE TABLE recorded of a column.
func sparkStats(parameters map[string]string, column string) (metastore.ColumnStats, bool) {
	prefix := sparkStatistics + "colStats." + column + "."
	stats := metastore.UnknownStats()
	stats.Min, stats.Max = parameters[prefix+"min"], parameters[prefix+"max"]
	stats.Nulls, stats.Distinct = countIn(parameters, prefix+"nullCount"), countIn(parameters, prefix+"distinctCount")
	stats.AverageSize = float64(countIn(parameters, prefix+"avgLen"))
	return stats, stats.Nulls >= 0
}
