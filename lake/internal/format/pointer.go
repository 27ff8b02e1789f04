package format

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// A pointer is the parameter in which a metastore names an Iceberg table's metadata file.
type pointer struct {
	client  metastore.Client
	record  *metastore.Table
	fetched atomic.Bool // record is fresh enough for the first call of Current
}

func (p *pointer) Current(ctx context.Context) (_ string, err error) {
	record := p.record
	if !p.fetched.Swap(false) {
		if record, err = p.client.Table(ctx, record.Schema, record.Name); err != nil {
			return "", err
		}
	}
	if record.Parameters[metastore.MetadataKey] == "" {
		return "", errs.Corruptf("Iceberg table %s has no %s", record, metastore.MetadataKey)
	}
	return record.Parameters[metastore.MetadataKey], nil
}

func (p *pointer) Swap(ctx context.Context, old, next string, fields []page.Field) error {
	columns := make([]metastore.Column, len(fields))
	for i, field := range fields {
		columns[i] = metastore.Column{Name: strings.ToLower(field.Name), Type: metastore.NearestTypeName(field.Type)}
	}
	change := metastore.Change{
		Expect: map[string]string{metastore.MetadataKey: old},
		Set:    map[string]string{metastore.MetadataKey: next, metastore.PreviousMetadataKey: old},
	}
	if old != "" {
		// A metastore may refuse to change the columns that it has, so only new ones are passed on.
		known := p.record.Storage.Columns
		added := slices.DeleteFunc(columns, func(c metastore.Column) bool {
			return slices.ContainsFunc(known, func(k metastore.Column) bool { return strings.EqualFold(k.Name, c.Name) })
		})
		if len(added) > 0 {
			change.Columns = slices.Concat(known, added)
		}
		return p.client.AlterTable(ctx, p.record, change)
	}
	record := *p.record
	record.Parameters = change.Apply(record.Parameters)
	record.Parameters[metastore.TableTypeKey] = "ICEBERG"
	record.Storage.Columns = columns
	record.Storage.Classes = metastore.Classes{
		SerDe:        metastore.LazySerDe,
		InputFormat:  "org.apache.hadoop.mapred.FileInputFormat",
		OutputFormat: "org.apache.hadoop.mapred.FileOutputFormat",
	}
	return p.client.CreateTable(ctx, &record)
}
