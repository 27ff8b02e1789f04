package iceberg

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const usualVersion = "2"

// usualProperties keep a new table's metadata small however many commits it takes.
var usualProperties = map[string]string{
	codecProperty(table.Parquet): "zstd", deleteAfterCommitProperty: "true", previousVersionsProperty: "10",
}

// Create returns a Writer whose Commit makes a table in site.Dir, or where site.Service chooses.
func Create(ctx context.Context, site Site, def table.Definition) (table.Writer, error) {
	m, err := site.design(def)
	if err != nil {
		return nil, err
	}
	var v *version
	if site.Service != nil {
		v, err = site.stage(ctx, m, def.Location)
	} else {
		v, err = site.draft(ctx, m)
	}
	if err != nil {
		return nil, err
	}
	s, err := v.onBranch(mainBranch)
	if err != nil {
		return nil, err
	}
	writer, err := s.Begin(ctx)
	if err != nil || v.isNew() {
		return writer, err
	}
	return &unstaged{Writer: writer, made: v}, nil
}

// design returns a new table's metadata, but for its place.
func (s *Site) design(def table.Definition) (*metadata, error) {
	blank := &metadata{FormatVersion: 1, CurrentSchemaID: -1, Schemas: []*schemaJSON{{ID: -1}}, Properties: usualProperties, document: &document{}}
	start, err := s.version(blank.with([]update{addSpec{partitionSpec{ID: -1}}, setDefaultSpec{lastAdded}}), storage.Info{}).onBranch(mainBranch)
	if err != nil {
		return nil, err
	}
	def.Properties = cloned(def.Properties)
	def.Properties[versionOption] = cmp.Or(def.Properties[versionOption], usualVersion)
	t := &target{base: start, view: start}
	if err := t.define(def); err != nil {
		return nil, err
	}
	m := t.view.metadata
	columns := m.schemaJSON(m.CurrentSchemaID).unparsed()
	spec, _ := m.spec(m.DefaultSpecID)
	columns.ID, spec.ID = 0, 0
	return &metadata{
		FormatVersion: m.FormatVersion, Schemas: []*schemaJSON{columns}, LastColumnID: m.LastColumnID, Specs: []partitionSpec{spec}, LastPartitionID: m.LastPartitionID,
		SortOrders: []sortOrder{m.sortOrder()}, DefaultSortOrderID: m.DefaultSortOrderID, Properties: m.Properties, document: &document{},
	}, nil
}

// define gives a table all that CREATE TABLE says. Its other properties stay.
func (t *target) define(def table.Definition) error {
	options := map[string]string{sortedByOption: "", rowChangesOption: "", "format": string(cmp.Or(def.Format, table.Parquet))}
	maps.Copy(options, def.Properties)
	if err := t.setVersion(options[versionOption]); err != nil {
		return err
	}
	if t.view.FormatVersion == 1 && t.view.isPartitioned() {
		return errs.Unsupportedf("replacing a partitioned table of format version 1, without %s = 2,", versionOption)
	}
	e := t.view.evolve()
	if err := e.replaceColumns(def.Columns); err != nil {
		return err
	}
	if err := t.update(e.updates()...); err != nil {
		return err
	}
	err := t.changeProperties(func(p map[string]string) { setOrDelete(p, commentProperty, def.Comment) })
	if err == nil {
		err = t.followRenames(e.before)
	}
	if err == nil {
		err = t.setOptions(table.SetProperties{Values: options, Partitioning: table.Know(def.Partitioning)})
	}
	if err != nil {
		return err
	}
	return t.setRules(def.Rules)
}

func (m *metadata) isPartitioned() bool {
	spec, _ := m.spec(m.DefaultSpecID)
	return len(spec.Fields) > 0
}

// draft returns the version that a new table's first commit starts from.
func (s *Site) draft(ctx context.Context, m *metadata) (*version, error) {
	if files, _, err := s.listMetadata(ctx); err != nil {
		return nil, err
	} else if len(files) > 0 {
		return nil, errs.New(errs.AlreadyExists, "an Iceberg table already exists in %s", s.Dir)
	}
	m.UUID, m.Location = uuid.NewString(), withScheme(cmp.Or(s.Location, storage.Clean(s.Dir)))
	return s.version(m, storage.Info{}), nil
}

func (s *Site) stage(ctx context.Context, m *metadata, location string) (*version, error) {
	properties := cloned(m.Properties)
	properties["format-version"] = string(encode(m.FormatVersion))
	request := object{"schema": encode(m.Schemas[0]), "partition-spec": encode(m.Specs[0]), "write-order": encode(m.sortOrder()), "properties": encode(properties)}
	if location != "" {
		request["location"] = encode(location)
	}
	loaded, err := s.Service.Stage(ctx, request)
	if err != nil {
		return nil, err
	}
	v, err := s.served(ctx, loaded)
	if err == nil && v.FormatVersion != m.FormatVersion {
		if err = errs.Unsupportedf("format version %d, in this catalog,", m.FormatVersion); !v.isNew() {
			err = errors.Join(err, s.Service.Drop(ctx))
		}
	}
	return v, err
}

// An unstaged is the writer of a table that the catalog made at once. It drops the table if no commit follows.
type unstaged struct {
	table.Writer
	made *version
	kept bool
}

func (w *unstaged) Commit(ctx context.Context) error {
	err := w.Writer.Commit(ctx)
	if w.kept = err == nil || errors.Is(err, errs.CommitUnknown); !w.kept {
		w.Abort(ctx)
	}
	return err
}

func (w *unstaged) Abort(ctx context.Context) {
	w.Writer.Abort(ctx)
	if w.kept {
		return
	}
	w.kept = true
	ctx, cancel := tidying(ctx)
	defer cancel()
	if now, err := w.made.reload(ctx); err == nil && now.file.Path == w.made.file.Path { // else another writer has taken it up
		if err := now.site.Service.Drop(ctx); err != nil {
			now.site.Env.Logger.WarnContext(ctx, "a table whose creation failed was left empty", "location", now.Location, "error", err)
		}
	}
}
