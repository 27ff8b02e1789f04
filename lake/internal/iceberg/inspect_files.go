package iceberg

import (
	"context"
	"io"
	"iter"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// This file has the metadata tables that read manifests.

func (s *snapshot) manifestsTable(ctx context.Context) (table.Snapshot, error) {
	columns := []page.Field{
		named("path", stringType), named("length", longType), named("partition_spec_id", intType), named("added_snapshot_id", longType),
		named("added_data_files_count", intType), named("added_rows_count", longType),
		named("existing_data_files_count", intType), named("existing_rows_count", longType),
		named("deleted_data_files_count", intType), named("deleted_rows_count", longType),
		named("partitions", page.ArrayOf(page.RowOf(
			named("contains_null", booleanType), named("contains_nan", booleanType), named("lower_bound", stringType), named("upper_bound", stringType),
		))),
	}
	manifests, err := s.manifests(ctx, s.commit)
	result := inline(columns, func(add func(...page.Value)) {
		for _, m := range manifests {
			var spec *partitioning
			if spec, err = s.partitioningOf(m.specID); err != nil {
				return
			}
			row := []page.Value{page.TextValue(m.path), page.IntValue(m.length), page.IntValue(int64(m.specID)), m.snapshotID.value()}
			for _, status := range []int{statusAdded, statusExisting, statusDeleted} {
				row = append(row, knownInt(m.files[status], m.counted), knownInt(m.rows[status], m.counted))
			}
			var summaries []page.Value
			for i, summary := range m.partitions[:min(len(m.partitions), len(spec.keys))] {
				key := spec.keys[i]
				summaries = append(summaries, page.RowValue([]page.Value{summary.hasNull, summary.hasNaN, key.describe(summary.lower), key.describe(summary.upper)}))
			}
			add(append(row, page.ListValue(summaries))...)
		}
	})
	return result, err
}

func knownInt(n int64, known bool) page.Value {
	if !known {
		return page.Value{}
	}
	return page.IntValue(n)
}

func (k partitionKey) describe(bound page.Value) page.Value {
	if k.Type == nil || bound.IsNull() {
		return page.Value{}
	}
	return page.TextValue(k.transform.describe(k.source.Type, decodeValue(k.Type, bound.Text())))
}

func (s *snapshot) filesTable(context.Context) (table.Snapshot, error) {
	counts, bounds := page.MapOf(intType, longType), page.MapOf(intType, stringType)
	columns := []page.Field{
		named("content", intType), named("file_path", stringType), named("file_format", stringType),
		named("record_count", longType), named("file_size_in_bytes", longType),
		named("column_sizes", counts), named("value_counts", counts), named("null_value_counts", counts), named("nan_value_counts", counts),
		named("lower_bounds", bounds), named("upper_bounds", bounds),
		named("key_metadata", binaryType), named("split_offsets", page.ArrayOf(longType)), named("equality_ids", page.ArrayOf(intType)),
	}
	return table.Computed(columns, func(ctx context.Context) (page.Source, error) {
		manifests, err := s.manifests(ctx, s.commit)
		if err != nil {
			return nil, err
		}
		source := &filesSource{snapshot: s, columns: columns}
		source.next, source.stop = iter.Pull2(s.entries(ctx, manifests, withEverything))
		return source, nil
	}), nil
}

// filesSource streams $files, which has a row for each data file and delete file.
type filesSource struct {
	snapshot *snapshot
	columns  []page.Field
	next     func() (entry, error, bool)
	stop     func()
}

func (f *filesSource) Next(context.Context) (*page.Page, error) {
	p := page.NewPage(f.columns)
	for p.Len < page.BatchRows {
		e, err, ok := f.next()
		if err != nil {
			return nil, err
		}
		if !ok {
			break
		}
		cell := func(field int) page.Value { return e.field(field).Value(e.row) }
		p.AppendRow(page.IntValue(e.number(fileContent)), cell(filePath), page.TextValue(string(e.format())), cell(fileRowCount), cell(fileSize),
			cell(fileColumnSizes), cell(fileValueCounts), cell(fileNullCounts), cell(fileNaNCounts),
			f.describeBounds(cell(fileLowerBounds)), f.describeBounds(cell(fileUpperBounds)),
			cell(fileKeyMetadata), cell(fileSplitOffsets), cell(fileEqualityIDs))
	}
	if p.Len == 0 {
		return nil, io.EOF
	}
	return p, nil
}

func (f *filesSource) Close() error {
	f.stop()
	return nil
}

func (f *filesSource) describeBounds(bounds page.Value) page.Value {
	if bounds.IsNull() {
		return bounds
	}
	var described []page.Value
	for pair := range slices.Chunk(bounds.Items(), 2) {
		if c := f.snapshot.columns.columns[int(pair[0].Int())]; c != nil && !pair[1].IsNull() {
			if v := decodeValue(c.Type, pair[1].Text()); !v.IsNull() {
				described = append(described, pair[0], page.TextValue(describeValue(c.Type, v)))
			}
		}
	}
	return page.ListValue(described)
}

// partitionsTable has a row for each partition of each spec. Its partition column has the fields of them all.
func (s *snapshot) partitionsTable(context.Context) (table.Snapshot, error) {
	keys, err := s.allPartitionKeys()
	if err != nil {
		return nil, err
	}
	current, err := s.partitioningOf(s.DefaultSpecID)
	if err != nil {
		return nil, err
	}
	measured := slices.DeleteFunc(s.columns.boundedColumns(), func(c *column) bool {
		return slices.ContainsFunc(current.keys, func(k partitionKey) bool { return k.source == c && k.transform.name == identity })
	})
	var columns, data []page.Field
	if len(keys) > 0 {
		columns = append(columns, named("partition", page.RowOf(keys...)))
	}
	columns = append(columns, named("record_count", longType), named("file_count", longType), named("total_size", longType))
	for _, c := range measured {
		data = append(data, named(c.Name, page.RowOf(named("min", c.Type), named("max", c.Type), named("null_count", longType), named("nan_count", longType))))
	}
	if len(data) > 0 {
		columns = append(columns, named("data", page.RowOf(data...)))
	}
	return table.Computed(columns, func(ctx context.Context) (page.Source, error) {
		partitions, err := s.tallyPartitions(ctx, keys, measured)
		if err != nil || len(partitions) == 0 {
			return page.SourceOf(), err
		}
		rows := page.NewPage(columns)
		for _, p := range partitions {
			rows.AppendRow(p.row()...)
		}
		return page.SourceOf(rows), nil
	}), nil
}

func (s *snapshot) allPartitionKeys() (keys []page.Field, err error) {
	for _, stored := range s.Specs {
		spec, err := s.partitioningOf(stored.ID)
		if err != nil {
			return nil, err
		}
		for _, key := range spec.keys {
			seen := slices.ContainsFunc(keys, func(f page.Field) bool { return f.ID == key.ID })
			if !seen && key.Type != nil && s.columns.columns[key.source.ID] != nil {
				keys = append(keys, key.Field)
			}
		}
	}
	return keys, nil
}

type partitionTally struct {
	values []page.Value
	*tally
}

func (s *snapshot) tallyPartitions(ctx context.Context, keys []page.Field, measured []*column) (partitions []partitionTally, err error) {
	byKey := map[string]*tally{}
	var id []byte
	err = s.allDataFiles(ctx, withBounds, func(e entry) {
		values := make([]page.Value, len(keys))
		id = id[:0]
		for i, key := range keys {
			at := slices.IndexFunc(e.spec.keys, func(k partitionKey) bool { return k.ID == key.ID && k.Type != nil && k.Type.Equal(key.Type) })
			if at < 0 {
				id = append(id, 0) // as for NULL
				continue
			}
			values[i], id = e.partitionValue(at), appendKey(id, e.field(filePartition).Children[at], e.row)
		}
		if byKey[string(id)] == nil {
			byKey[string(id)] = newTally(measured)
			partitions = append(partitions, partitionTally{values, byKey[string(id)]})
		}
		byKey[string(id)].add(e)
	})
	return partitions, err
}

func (p partitionTally) row() (row []page.Value) {
	if len(p.values) > 0 {
		row = append(row, page.RowValue(p.values))
	}
	row = append(row, page.IntValue(p.rows), page.IntValue(p.files), page.IntValue(p.bytes))
	var data []page.Value
	for _, c := range p.columns {
		least, most := c.bounds()
		data = append(data, page.RowValue([]page.Value{least, most, knownInt(c.nulls.Value, c.nulls.OK), knownInt(c.nans.Value, c.nans.OK)}))
	}
	if len(data) > 0 {
		row = append(row, page.RowValue(data))
	}
	return row
}
