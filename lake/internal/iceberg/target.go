package iceberg

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// A target is Iceberg's part in one commit.
type target struct {
	base   *snapshot     // as the commit found it
	view   *snapshot     // base with the added columns
	spec   *partitioning // of new files
	schema *schemaJSON   // set once a column is added
	lastID idSource
}

// Begin implements table.Snapshot.
func (s *snapshot) Begin(context.Context) (table.Writer, error) {
	if s.commit != s.current() || s.columns.id != s.CurrentSchemaID {
		return nil, errs.New(errs.ReadOnly, "an earlier version of a table is read-only")
	}
	if err := s.checkWritable(); err != nil {
		return nil, err
	}
	spec, err := s.partitioningOf(s.DefaultSpecID)
	if err == nil {
		err = spec.checkWritable()
	}
	if err != nil {
		return nil, err
	}
	return write.NewWriter(&target{base: s, view: s, spec: spec, lastID: idSource(s.LastColumnID)}), nil
}

func (s *snapshot) checkWritable() error {
	inFolder := s.site.Pointer == nil && s.site.Service == nil
	switch {
	case s.site.ReadOnly != nil:
		return s.site.ReadOnly
	case s.paths.isCopy():
		return errs.New(errs.ReadOnly, "the table was copied from %s, and a copy is read-only", s.Location)
	case inFolder && s.file != "" && parseMetadataName(s.file).inCatalog:
		return errs.New(errs.ReadOnly, "a catalog manages this table, as the name of %s shows: write through that catalog", s.file)
	case s.FormatVersion > writtenVersion:
		return errs.Unsupportedf("writing Iceberg format version %d, with its row lineage,", s.FormatVersion)
	case s.Properties["encryption.key-id"] != "":
		return errEncrypted()
	}
	for _, c := range s.columns.columns {
		if c.typeName != "" && c.typeName != "decimal" && typeNames[c.Type.Kind] != c.typeName {
			return errs.Unsupportedf("writing column %q, of Iceberg type %s,", s.columns.fullName(c), c.typeName)
		}
	}
	return nil
}

func (p *partitioning) checkWritable() error {
	for _, key := range p.keys {
		if key.Type == nil {
			return errs.Unsupportedf("writing with the transform of partition field %q", key.Name)
		}
	}
	return nil
}

// Snapshot implements write.Target.
func (t *target) Snapshot() table.Snapshot { return t.view }

// Layout implements write.Target.
func (t *target) Layout() write.Layout {
	s := t.view
	layout := write.Layout{
		Env: s.site.Env, Store: s.store, Columns: s.columns.fields,
		Format: s.fileFormat(), Dialect: table.Iceberg, Path: t.dataPath,
	}
	switch codec := strings.ToLower(s.Properties[codecProperty(layout.Format)]); codec {
	case "snappy", "zstd", "gzip", "none":
		layout.Compression = codec
	case "uncompressed":
		layout.Compression = "none"
	}
	for _, key := range t.spec.keys {
		k := write.Key{Source: key.source.path, Type: key.Type}
		if key.transform.name == void { // whose column may be gone
			k.Source = []int{0}
		}
		if key.transform.name != identity {
			k.Transform = func(v page.Value) page.Value { return key.transform.apply(key.source.Type, v) }
		}
		layout.Keys = append(layout.Keys, k)
	}
	return layout
}

func (t *target) dataPath(partition []page.Value) (string, error) {
	const longestPart = 100 // file systems allow 255 bytes in a name
	escape := func(text string) string {
		text = url.QueryEscape(text)
		return text[:min(len(text), longestPart)]
	}
	location := t.base.folder("write.data.path", "data")
	for i, key := range t.spec.keys {
		if v := partition[i]; key.Type.Kind == page.Decimal && !v.IsNull() && !v.Wide().Fits(key.Type.Precision) {
			// Truncating rounds down, past the least decimal. No engine could read the manifest.
			return "", errs.New(errs.Invalid, "partition field %q would be %s, which does not fit %s", key.Name, page.Format(key.Type, v), key.Type)
		}
		location = storage.Join(location, escape(key.Name)+"="+escape(key.transform.describe(key.source.Type, partition[i])))
	}
	return storage.Join(location, fmt.Sprint(uuid.New(), ".", strings.ToLower(string(t.base.fileFormat())))), nil
}

// folder returns where new files of one kind go.
func (v *version) folder(property, usual string) string {
	if chosen := v.Properties[property]; chosen != "" {
		return v.paths.locate(chosen)
	}
	return storage.Join(v.paths.dir, usual)
}

// Split implements write.Target.
func (t *target) Split(f write.File) table.Split {
	file := table.File{Info: f.Info, Store: t.base.store, Format: t.base.fileFormat()}
	return table.Split{File: file, Mapping: table.ByID, Rows: table.Know(f.Rows)}
}

// CheckChange implements write.Target.
func (*target) CheckChange() error { return nil }

func (t *target) Alter(_ context.Context, alteration table.Alteration) (write.Target, error) {
	add, ok := alteration.(table.AddColumn)
	if !ok || len(add.Parent) > 0 {
		return nil, errs.Unsupportedf("%s on an Iceberg table", alteration.Statement())
	}
	altered := *t
	return &altered, altered.addColumn(add.Column)
}

func (t *target) addColumn(field page.Field) error {
	base := t.base
	switch {
	case page.Find(t.view.columns.fields, field.Name) >= 0:
		return errs.New(errs.AlreadyExists, "column %q already exists", field.Name)
	case slices.ContainsFunc(t.spec.keys, func(k partitionKey) bool { return strings.EqualFold(k.Name, field.Name) }):
		return errs.New(errs.AlreadyExists, "a partition field is named %q already", field.Name)
	case field.NotNull:
		return errs.Unsupportedf("adding a NOT NULL column to an Iceberg table")
	}
	added, err := t.lastID.fields([]page.Field{field})
	if err != nil {
		return err
	}
	previous := t.schemaJSON()
	next := &schemaJSON{Type: "struct", IdentifierIDs: previous.IdentifierIDs, Fields: slices.Concat(previous.Fields, added)}
	for _, s := range base.Schemas {
		next.ID = max(next.ID, s.ID+1)
	}
	columns, err := parseSchema(next, base.Properties[nameMappingProperty])
	if err != nil {
		return err
	}
	t.schema, t.view = next, base.snapshot(base.commit, columns)
	return nil
}

// schemaJSON returns the schema of new files.
func (t *target) schemaJSON() *schemaJSON {
	if t.schema != nil {
		return t.schema
	}
	return t.base.Schemas[slices.IndexFunc(t.base.Schemas, func(s *schemaJSON) bool { return s.ID == t.base.columns.id })]
}
