package delta

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
)

// An addEncoder makes a checkpoint's rows for adds, with their statistics in the forms that the table asks for.
type addEncoder struct {
	column page.Field
	schema *schema
	asJSON bool
	stats  *statsReader // nil unless they are wanted as a struct
	leaves [][]page.Field
	fields []page.Field // the columns that have any such statistics
}

func (m *metadata) hasStatsAsJSON() bool {
	return !strings.EqualFold(m.Configuration[keyStatsAsJSON], "false")
}

func newAddEncoder(st *state) *addEncoder {
	e := &addEncoder{column: addColumn, schema: st.schema, asJSON: st.metadata.hasStatsAsJSON()}
	if !st.metadata.enabled(keyStatsAsStruct) {
		return e
	}
	e.fields = e.findLeaves(nil, st.schema.dataColumns())
	e.stats = st.schema.newStatsReader(e.leaves...)
	parsed := []page.Field{field("numRecords", longType)}
	if len(e.fields) > 0 {
		parsed = append(parsed, group("minValues", e.fields...), group("maxValues", e.fields...), group("nullCount", counts(e.fields)...))
	}
	if st.protocol.lists(featureVectors) {
		parsed = append(parsed, field("tightBounds", flagType))
	}
	fields := append(slices.Clip(addColumn.Type.Fields), group(parsedStatsField, parsed...))
	var keys []page.Field
	for _, f := range st.schema.partitionColumns() {
		keys = append(keys, field(physicalName(f), f.Type))
	}
	if keys != nil {
		fields = append(fields, group("partitionValues_parsed", keys...))
	}
	e.column = group(addColumn.Name, fields...)
	return e
}

// findLeaves notes the paths of the fields that have bounds, and returns them nested under their physical names.
func (e *addEncoder) findLeaves(parents, fields []page.Field) (kept []page.Field) {
	for _, f := range fields {
		switch path := append(slices.Clip(parents), f); f.Type.Kind {
		case page.Array, page.Map, page.JSON, page.Varbinary, page.Boolean:
		case page.Row:
			if inner := e.findLeaves(path, f.Type.Fields); inner != nil {
				kept = append(kept, group(physicalName(f), inner...))
			}
		default:
			e.leaves, kept = append(e.leaves, path), append(kept, field(physicalName(f), f.Type))
		}
	}
	return kept
}

// counts returns fields with every leaf a BIGINT.
func counts(fields []page.Field) (counted []page.Field) {
	for _, f := range fields {
		if f.Type.Kind == page.Row {
			counted = append(counted, group(f.Name, counts(f.Type.Fields)...))
		} else {
			counted = append(counted, field(f.Name, longType))
		}
	}
	return counted
}

func (e *addEncoder) encode(f *file) (page.Value, error) {
	partition, err := mapValue(cmp.Or(f.partition, "{}"))
	tags, tagsErr := mapValue(f.tags)
	var stats page.Value
	if e.asJSON {
		stats = optionalText(f.stats)
	}
	l := f.ancestry()
	row := []page.Value{
		page.TextValue(f.path), partition, page.IntValue(f.size), page.IntValue(f.time), stats, vectorValue(f.vector),
		optional(l.BaseRowID, page.IntValue), optional(l.RowVersion, page.IntValue), optionalText(l.Clusterer), page.BoolValue(false), tags,
	}
	if err = errors.Join(err, tagsErr); e.stats == nil || err != nil {
		return page.RowValue(row), err
	}
	row = append(row, e.parsedStats(f))
	values, err := e.schema.partitionValues(f.partition)
	var keys []page.Value
	for _, column := range e.schema.partitionColumns() {
		keys = append(keys, values[column.Name])
	}
	if keys != nil {
		row = append(row, page.RowValue(keys))
	}
	return page.RowValue(row), err
}

func (e *addEncoder) parsedStats(f *file) page.Value {
	if e.stats.read(f.stats); !e.stats.rows.OK {
		return page.Value{}
	}
	parsed := []page.Value{countValue(e.stats.rows)}
	if len(e.fields) > 0 {
		for _, pick := range []func(recorded) page.Value{
			func(c recorded) page.Value { return c.min },
			func(c recorded) page.Value { return c.max },
			func(c recorded) page.Value { return countValue(c.nulls) },
		} {
			section, _ := nest(e.fields, e.stats.columns, pick)
			parsed = append(parsed, section)
		}
	}
	if fields := e.column.Type.Fields[len(addColumn.Type.Fields)].Type.Fields; len(fields) > len(parsed) {
		parsed = append(parsed, page.BoolValue(f.vector == nil)) // to call bounds wide is always safe
	}
	return page.RowValue(parsed)
}

// nest makes a ROW of fields from the first leaves, and returns the others too.
func nest(fields []page.Field, leaves []recorded, pick func(recorded) page.Value) (page.Value, []recorded) {
	values := make([]page.Value, len(fields))
	for i, f := range fields {
		if f.Type.Kind == page.Row {
			values[i], leaves = nest(f.Type.Fields, leaves, pick)
		} else {
			values[i], leaves = pick(leaves[0]), leaves[1:]
		}
	}
	return page.RowValue(values), leaves
}

func encodeRemove(f *file) (page.Value, error) {
	partition, err := mapValue(f.partition)
	extended := f.size > 0 && !partition.IsNull()
	var size page.Value
	if extended {
		size = page.IntValue(f.size)
	}
	return page.RowValue([]page.Value{
		page.TextValue(f.path), page.IntValue(f.time), page.BoolValue(false), page.BoolValue(extended), partition, size, vectorValue(f.vector),
		optional(f.ancestry().BaseRowID, page.IntValue), optional(f.ancestry().RowVersion, page.IntValue),
	}), err
}

func mapValue(object string) (page.Value, error) {
	if object == "" {
		return page.Value{}, nil
	}
	return cast.Parse(object, mapType, 0)
}

func vectorValue(v *vector) page.Value {
	if v == nil {
		return page.Value{}
	}
	var offset page.Value
	if v.Offset != 0 {
		offset = page.IntValue(v.Offset)
	}
	return page.RowValue([]page.Value{
		page.TextValue(v.StorageType), page.TextValue(v.PathOrInlineDv), offset, page.IntValue(v.SizeInBytes), page.IntValue(v.Cardinality),
	})
}
