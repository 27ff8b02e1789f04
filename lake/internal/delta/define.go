package delta

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/sparkschema"
)

// define returns the protocol and metadata of a new table.
func define(def table.Definition, terms Terms, now int64) (header, error) {
	d := &draft{metadata: metadata{ID: uuid.NewString(), CreatedTime: now}, protocol: &protocol{MinReaderVersion: 1, MinWriterVersion: 2}}
	d.Format.Provider = "parquet"
	terms.impose(d)
	if err := cmp.Or(d.define(def), terms.check(d)); err != nil {
		return header{}, err
	}
	return d.finish()
}

// define makes the draft what CREATE TABLE says, given the settings that it starts from.
func (d *draft) define(def table.Definition) error {
	if def.Format != "" && def.Format != table.Parquet {
		return errs.Unsupportedf("a Delta table of %s files", def.Format)
	}
	d.Description, d.PartitionColumns, d.tree = def.Comment, nil, &sparkschema.Type{Name: sparkschema.Struct}
	d.fillDefaults()
	if !d.isMapped() && slices.ContainsFunc(def.Columns, needsMapping) {
		d.Configuration[keyMappingMode] = mapName
	}
	if err := d.setProperties(def.Properties, nil); err != nil {
		return err
	}
	for _, name := range def.Partitioning {
		i := page.Find(def.Columns, name)
		switch {
		case i < 0:
			return errs.New(errs.Invalid, "partition column %q does not exist%s", name, errs.Suggest(name, page.Names(def.Columns)))
		case def.Columns[i].Type.IsNested() || def.Columns[i].Type.Kind == page.Varbinary:
			return errs.Unsupportedf("partitioning by column %q of type %s", name, def.Columns[i].Type)
		case slices.Contains(d.PartitionColumns, def.Columns[i].Name):
			return errs.New(errs.Invalid, "partition column %q is named twice", name)
		}
		d.PartitionColumns = append(d.PartitionColumns, def.Columns[i].Name)
	}
	if len(d.PartitionColumns) == len(def.Columns) {
		return errNoDataColumn
	}
	for _, column := range def.Columns {
		if !d.isMapped() && needsMapping(column) {
			return errs.New(errs.Invalid, "the name of column %q, or of a field in it, has a space or one of ,;{}()= and so needs %s", column.Name, setMapping)
		}
		if err := d.addField(d.tree, column); err != nil {
			return err
		}
	}
	d.nameLineage()
	return d.setRules(def.Rules)
}

var errNoDataColumn = errs.New(errs.Invalid, "a table needs a column that is not a partition column")

// isLasting reports whether a key describes the log's whole life, so that no replacing or restoring undoes it.
func isLasting(key string) bool {
	return key == keyMaxColumnID || key == keyCommitTimes || strings.HasPrefix(key, "delta.inCommitTimestamp") || strings.HasPrefix(key, "delta.rowTracking")
}

// replace keeps the table's id. A mapped column that stays keeps its physical name, so that the
// change feed finds it in the old files.
func (d *draft) replace(def table.Definition) error {
	if len(def.Partitioning) > 0 && d.protocol.clusterDomain() != "" {
		return errs.Unsupportedf("partitioning a clustered table (of the feature %s)", featureClustering)
	}
	old, wasMapped := d.tree, d.isMapped()
	maps.DeleteFunc(d.Configuration, func(key, _ string) bool {
		return !isLasting(key) && key != keyMappingMode && (d.from.Ratifier == nil || !isCatalogs(key))
	})
	if err := d.define(def); err != nil {
		return err
	}
	if wasMapped && !d.isMapped() {
		return errUnmapping
	}
	if d.isMapped() {
		keepPhysicalNames(d.tree, old)
	}
	return nil
}

var errUnmapping = errs.Unsupportedf("any change of column_mapping_mode but from none to name")

func keepPhysicalNames(t, old *sparkschema.Type) {
	if t == nil || old == nil {
		return
	}
	for _, f := range t.Fields {
		if was := fieldNamed(old, f.Name); was != nil && was.Type.Name == f.Type.Name {
			if f.SetNote(notePhysicalName, cmp.Or(was.Note(notePhysicalName), was.Name)); was.Notes[noteID] != nil {
				f.Notes[noteID] = was.Notes[noteID]
			}
			keepPhysicalNames(f.Type, was.Type)
		}
	}
	keepPhysicalNames(t.Key, old.Key)
	keepPhysicalNames(t.Element, old.Element)
}

func fieldNamed(t *sparkschema.Type, name string) *sparkschema.Field {
	if i := slices.IndexFunc(t.Fields, func(f *sparkschema.Field) bool { return f.Name == name }); i >= 0 {
		return t.Fields[i]
	}
	return nil
}
