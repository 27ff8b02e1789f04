package delta

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/lake/internal/sparkschema"
)

// The modes of column mapping.
const (
	mapNone = "none"
	mapName = "name"
	mapID   = "id"
)

// Keys of a field's metadata.
const (
	noteID           = "delta.columnMapping.id"
	notePhysicalName = "delta.columnMapping.physicalName"
	noteTypeChanges  = "delta.typeChanges"
)

// A schema is the columns of one version of a table.
type schema struct {
	fields     []page.Field
	partitions []int // positions in fields, in the order of partitioning
	mapping    string
	widened    bool // some column had a narrower type when older files were written
	hasVariant bool
	tree       *sparkschema.Type // as the log has it, with all of its notes
}

var primitiveTypes = map[string]*page.Type{
	"boolean":       page.Of(page.Boolean),
	"byte":          page.Of(page.TinyInt),
	"short":         page.Of(page.SmallInt),
	"integer":       page.Of(page.Integer),
	"long":          page.Of(page.BigInt),
	"float":         page.Of(page.Real),
	"double":        page.Of(page.Double),
	"string":        page.Of(page.Varchar),
	"binary":        page.Of(page.Varbinary),
	"date":          page.Of(page.Date),
	"timestamp":     page.Sized(page.TimestampTZ, 6),
	"timestamp_ntz": page.Sized(page.Timestamp, 6),
	"variant":       page.Of(page.JSON),
	"void":          page.Of(page.Unknown),
}

func parseSchema(m *metadata, p *protocol) (*schema, error) {
	if provider := m.Format.Provider; provider != "" && !strings.EqualFold(provider, "parquet") {
		return nil, errs.Unsupportedf("Delta data format %q", provider)
	}
	s := &schema{mapping: strings.ToLower(m.Configuration[keyMappingMode])}
	switch {
	case s.mapping == "",
		p.MinWriterVersion >= writerWithFeatures && p.MinReaderVersion != 2 && !p.lists(featureColumnMapping),
		p.MinReaderVersion < 2 && !strings.Contains(m.SchemaString, notePhysicalName):
		s.mapping = mapNone // the setting counts only where the protocol or the writer took it up
	case s.mapping != mapNone && s.mapping != mapName && s.mapping != mapID:
		return nil, errs.Unsupportedf("Delta column mapping mode %q", s.mapping)
	}
	tree, err := sparkschema.Parse(m.SchemaString)
	var root *page.Type
	if err == nil {
		root, err = sparkschema.Dialect{Primitive: s.parsePrimitive, Complete: s.annotate, NotNull: true}.Convert(tree)
	}
	if err != nil {
		return nil, malformed("the table's schema", err)
	}
	s.fields, s.tree = root.Fields, tree
	for _, name := range m.PartitionColumns {
		i := page.Find(s.fields, name)
		if i < 0 || s.fields[i].Type.IsNested() {
			return nil, errs.Corruptf("partition column %q is not a simple column of the table", name)
		}
		s.partitions = append(s.partitions, i)
	}
	return s, nil
}

func (s *schema) isPartition(column int) bool { return slices.Contains(s.partitions, column) }

// physicalName returns the name that files, statistics and partition values use for f.
func physicalName(f page.Field) string {
	if len(f.Physical) > 0 {
		return f.Physical[0]
	}
	return f.Name
}

func (s *schema) parsePrimitive(name string) (*page.Type, error) {
	s.hasVariant = s.hasVariant || name == "variant"
	return parsePrimitive(name)
}

func parsePrimitive(name string) (*page.Type, error) {
	if t, ok := primitiveTypes[name]; ok {
		return t, nil
	}
	var precision, scale int
	_, err := fmt.Sscanf(strings.ReplaceAll(name, " ", ""), "decimal(%d,%d)", &precision, &scale)
	if err != nil || precision < 1 || precision > page.MaxDecimal || scale < 0 || scale > precision {
		return nil, errs.Unsupportedf("Delta type %q", name)
	}
	return page.DecimalOf(precision, scale), nil
}

// annotate applies a field's metadata. It hides a void column, as Spark does: files never hold one.
func (s *schema) annotate(f *page.Field, from *sparkschema.Field) (keep bool, err error) {
	s.widened = s.widened || from.Notes[noteTypeChanges] != nil
	if s.mapping != mapNone {
		f.Physical = []string{from.Note(notePhysicalName)}
		f.HasID = json.Unmarshal(from.Notes[noteID], &f.ID) == nil
		if f.Physical[0] == "" || !f.HasID && s.mapping == mapID {
			return false, errs.Corruptf("column %q lacks the physical name or id that column mapping needs", f.Name)
		}
	}
	return f.Type.Kind != page.Unknown, nil
}
