package hive

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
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
	var root sparkType
	if text == "" {
		data, err = parseColumns(t.Storage.Columns)
		keys, keysErr := parseColumns(t.PartitionKeys)
		return data, keys, errors.Join(err, keysErr)
	}
	if err := json.Unmarshal([]byte(text), &root); err != nil {
		return nil, nil, errs.Corruptf("%s: %w", sparkSchema, err)
	}
	row, err := root.parse(0)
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

type sparkType struct {
	Type                            string
	ElementType, KeyType, ValueType *sparkType
	SQLType                         *sparkType // what a user-defined type is stored as
	Fields                          []struct {
		Name     string
		Type     *sparkType
		Metadata struct{ Comment string }
	}
}

// UnmarshalJSON takes a bare name as well as an object.
func (t *sparkType) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &t.Type)
	}
	type object sparkType
	return json.Unmarshal(data, (*object)(t))
}

var sparkNames = map[string]string{"byte": "tinyint", "short": "smallint"}

func (t *sparkType) parse(depth int) (*page.Type, error) {
	if t == nil || depth > page.MaxDepth {
		return nil, errs.Corruptf("%s has a type that is missing or nested too deeply", sparkSchema)
	}
	switch t.Type {
	case "array":
		element, err := t.ElementType.parse(depth + 1)
		return page.ArrayOf(element), err
	case "map":
		key, keyErr := t.KeyType.parse(depth + 1)
		value, err := t.ValueType.parse(depth + 1)
		return page.MapOf(key, value), cmp.Or(keyErr, err)
	case "udt":
		return t.SQLType.parse(depth + 1)
	case "timestamp":
		return page.Sized(page.Timestamp, 6), nil
	case "struct":
		fields := make([]page.Field, len(t.Fields))
		for i, field := range t.Fields {
			fieldType, err := field.Type.parse(depth + 1)
			if err != nil {
				return nil, err
			}
			fields[i] = page.Field{Name: field.Name, Type: fieldType, Comment: field.Metadata.Comment}
		}
		return page.RowOf(fields...), nil
	}
	return metastore.ParseType(cmp.Or(sparkNames[t.Type], t.Type))
}

// discoverPartitions serves a table whose partitions Spark finds by listing its folder.
func (s *registeredSnapshot) discoverPartitions(ctx context.Context) (table.Snapshot, error) {
	files, err := s.site.listFiles(ctx)
	if err != nil {
		return nil, err
	}
	snapshot, err := s.site.infer(ctx, &listing{files, &declared{def: s.Def}})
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
