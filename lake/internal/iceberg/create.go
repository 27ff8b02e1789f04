package iceberg

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strings"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/timetravel"
)

const (
	writtenVersion = 2
	unsorted       = `{"order-id":0,"fields":[]}`
)

// A design is what a new table's metadata is made from.
type design struct {
	schema     *schemaJSON
	lastID     idSource
	spec       partitionSpec
	properties map[string]string
}

// Create returns a Writer whose Commit makes a table in site.Dir, or where site.Service chooses.
func Create(ctx context.Context, site Site, def table.Definition) (table.Writer, error) {
	d, err := newDesign(def)
	if err != nil {
		return nil, err
	}
	var v *version
	if site.Service != nil {
		v, err = site.stage(ctx, d, def.Location)
	} else {
		v, err = site.draft(ctx, d)
	}
	if err != nil {
		return nil, err
	}
	v.file = ""
	s, err := v.at(timetravel.Point{})
	if err != nil {
		return nil, err
	}
	return s.Begin(ctx)
}

func newDesign(def table.Definition) (*design, error) {
	for name, value := range def.Properties {
		if name != versionOption {
			return nil, errs.New(errs.Invalid, "an Iceberg table has no property %q%s", name, errs.Suggest(name, []string{versionOption, "format", "partitioning", "location"}))
		} else if value != "2" {
			return nil, errs.Unsupportedf("creating an Iceberg table of format version %s", value)
		}
	}
	format := cmp.Or(def.Format, table.Parquet)
	if format != table.Parquet && format != table.ORC && format != table.Avro {
		return nil, errs.New(errs.Invalid, "an Iceberg table's format is PARQUET, ORC or AVRO, not %s", format)
	}
	d := &design{properties: map[string]string{formatProperty: string(format), codecProperty(table.Parquet): "zstd"}}
	maps.Copy(d.properties, def.DefaultProperties())
	if def.Comment != "" {
		d.properties[commentProperty] = def.Comment
	}
	fields, err := d.lastID.fields(def.Columns)
	if err != nil {
		return nil, err
	}
	d.schema = &schemaJSON{Type: "struct", Fields: fields}
	s, err := parseSchema(d.schema, "")
	if err == nil {
		d.spec.Fields, err = parsePartitioning(def.Partitioning, s)
	}
	return d, err
}

func codecProperty(format table.Format) string {
	return "write." + strings.ToLower(string(format)) + ".compression-codec"
}

// draft returns the version that a new table's first commit starts from.
func (s *Site) draft(ctx context.Context, d *design) (*version, error) {
	if _, _, err := s.listHeads(ctx); err == nil || errors.Is(err, errs.Invalid) {
		return nil, s.errTaken()
	} else if !errors.Is(err, errs.TableNotFound) {
		return nil, err
	}
	m, err := parseMetadata(encode(object{
		"format-version":        encode(writtenVersion),
		"table-uuid":            encode(uuid.NewString()),
		"location":              encode(withScheme(storage.Clean(s.Dir))),
		"last-sequence-number":  encode(0),
		"last-column-id":        encode(d.lastID),
		"schemas":               encode([]*schemaJSON{d.schema}),
		"current-schema-id":     encode(d.schema.ID),
		"partition-specs":       encode([]partitionSpec{d.spec}),
		"default-spec-id":       encode(d.spec.ID),
		"last-partition-id":     encode(firstPartitionID + len(d.spec.Fields) - 1),
		"sort-orders":           []byte("[" + unsorted + "]"),
		"default-sort-order-id": encode(0),
		"properties":            encode(d.properties),
		"current-snapshot-id":   encode(noSnapshot),
	}))
	if err != nil {
		return nil, err
	}
	return s.version(m, ""), nil
}

func (s *Site) errTaken() error {
	return errs.New(errs.AlreadyExists, "an Iceberg table already exists in %s", s.Dir)
}

func (s *Site) stage(ctx context.Context, d *design, location string) (*version, error) {
	d.properties["format-version"] = string(encode(writtenVersion))
	request := object{
		"schema": encode(d.schema), "partition-spec": encode(d.spec), "write-order": []byte(unsorted),
		"properties": encode(d.properties), "stage-create": encode(true),
	}
	if location != "" {
		request["location"] = encode(location)
	}
	loaded, err := s.Service.Stage(ctx, request)
	if err != nil {
		return nil, err
	}
	return s.served(ctx, loaded)
}
