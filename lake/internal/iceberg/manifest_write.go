package iceberg

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers"
)

// An avroWriter writes a manifest or manifest list a row at a time.
type avroWriter struct {
	table.FileWriter
	fields []page.Field
	rows   *page.Page
}

// writeAvro writes the rows that fill adds, and returns the file's size.
func (p *production) writeAvro(ctx context.Context, location string, fields []page.Field, header map[string]string, fill func(*avroWriter) error) (int64, error) {
	header["format-version"] = fmt.Sprint(p.table.FormatVersion)
	file, err := readers.Create(ctx, table.CreateRequest{
		Env: p.table.site.Env, File: table.File{Info: storage.Info{Path: location}, Store: p.table.store, Format: table.Avro},
		Columns: fields, Dialect: table.Iceberg, Compression: "gzip", Metadata: header,
	})
	if err != nil {
		return 0, err
	}
	defer file.Abort()
	w := &avroWriter{file, fields, page.NewPage(fields)}
	if err = fill(w); err == nil && w.rows.Len > 0 {
		err = w.Write(w.rows)
	}
	if err != nil {
		return 0, err
	}
	return file.Close()
}

func (w *avroWriter) add(row []page.Value) error {
	if w.rows.AppendRow(row...); w.rows.Len < page.BatchRows {
		return nil
	}
	full := w.rows
	w.rows = page.NewPage(w.fields)
	return w.Write(full)
}

// without drops, from fields or from a row of them, the given positions, which ascend.
func without[T any](items []T, positions ...int) []T {
	items = slices.Clone(items)
	for _, i := range slices.Backward(positions) {
		items = slices.Delete(items, i, i+1)
	}
	return items
}

// storedFile and the two functions after it fit fields, or a row of them, to a format version.
func storedFile[T any](version int, file []T, blockSize T) []T {
	switch version {
	case 1:
		return slices.Insert(without(file[:fileReferenced], fileContent, fileEqualityIDs), fileColumnSizes-1, blockSize)
	case 2:
		return file[:fileFirstRowID]
	}
	return file
}

func storedEntry[T any](version int, entry []T) []T {
	if version == 1 {
		return without(entry, entrySequence, entryFileSequence)
	}
	return entry
}

func storedManifest[T any](version int, manifest []T) []T {
	switch version {
	case 1:
		return without(manifest[:listFirstRowID], listContent, listSequence, listMinSequence)
	case 2:
		return manifest[:listFirstRowID]
	}
	return manifest
}

// A manifestWriter takes the entries of one manifest, and sums them up for the manifest list.
type manifestWriter struct {
	out         *avroWriter
	version     int
	manifest    *manifestFile
	least, most []page.Value
}

func (p *production) writeManifest(ctx context.Context, specID, content int, fill func(*manifestWriter) error) (*manifestFile, error) {
	spec, err := p.table.partitioningOf(specID)
	if err == nil {
		err = spec.checkWritable()
	}
	if err != nil {
		return nil, err
	}
	stored, _ := p.table.spec(specID)
	location, version := p.newFile(p.table.newFileID()+"-m0.avro"), p.table.FormatVersion
	m := &manifestFile{
		path: p.table.paths.record(location), specID: spec.id, content: content, snapshotID: p.next.ID, counted: true,
		sequence: p.next.SequenceNumber, minSequence: p.next.SequenceNumber,
		partitions: slices.Repeat([]partitionSummary{{hasNull: page.BoolValue(false), hasNaN: page.BoolValue(false)}}, len(spec.keys)),
	}
	header := map[string]string{
		"schema": string(encode(p.table.schemaJSON(p.table.schemaFor(spec).id))), "schema-id": fmt.Sprint(p.table.schemaFor(spec).id),
		"content":        []string{contentData: "data", contentPositions: "deletes"}[content],
		"partition-spec": string(encode(orEmpty(stored.Fields))), "partition-spec-id": fmt.Sprint(spec.id),
	}
	fields := manifestFields(storedFile(version, dataFileFields(spec.fields()), required(105, "block_size_in_bytes", longType)))
	fields[entrySnapshotID].NotNull = version == 1
	w := &manifestWriter{version: version, manifest: m, least: make([]page.Value, len(spec.keys)), most: make([]page.Value, len(spec.keys))}
	m.length, err = p.writeAvro(ctx, location, storedEntry(version, fields), header, func(out *avroWriter) error {
		w.out = out
		return fill(w)
	})
	for i, key := range spec.keys {
		m.partitions[i].lower, m.partitions[i].upper = encodeValue(key.Type, signedZero(w.least[i], -1)), encodeValue(key.Type, signedZero(w.most[i], 1))
	}
	return m, err
}

// add takes the fields of data_file. Sequence numbers that are NULL are inherited.
func (w *manifestWriter) add(status int64, id snapshotID, sequence, fileSequence page.Value, file []page.Value) error {
	m := w.manifest
	m.files[status]++
	m.rows[status] += file[fileRowCount].Int()
	if status == statusExisting {
		m.minSequence = min(m.minSequence, sequence.Int())
	}
	for i, v := range file[filePartition].Items() {
		switch {
		case v.IsNull():
			m.partitions[i].hasNull = page.BoolValue(true)
		case v.IsNaN():
			m.partitions[i].hasNaN = page.BoolValue(true)
		default:
			w.least[i], w.most[i] = widened(w.least[i], w.most[i], v, v)
		}
	}
	const blockSize = 64 << 20 // deprecated, but version 1 requires one
	stored := page.RowValue(storedFile(w.version, file, page.IntValue(blockSize)))
	return w.out.add(storedEntry(w.version, []page.Value{page.IntValue(status), id.value(), sequence, fileSequence, stored}))
}

// writeAdded writes the manifest of new files, each given as the fields of data_file.
func (p *production) writeAdded(ctx context.Context, specID, content int, files iter.Seq[[]page.Value]) (*manifestFile, error) {
	return p.writeManifest(ctx, specID, content, func(w *manifestWriter) error {
		for file := range files {
			p.added.add(file)
			if err := w.add(statusAdded, p.next.ID, page.Value{}, page.Value{}, file); err != nil {
				return err
			}
		}
		return nil
	})
}

// rewrite joins manifests of one spec and content, and marks the files that the commit removes.
func (p *production) rewrite(ctx context.Context, group []*manifestFile) (*manifestFile, error) {
	return p.writeManifest(ctx, group[0].specID, group[0].content, func(w *manifestWriter) error {
		for e, err := range p.table.entries(ctx, group, withEverything) {
			if err != nil {
				return err
			}
			status, id, file := int64(statusExisting), e.snapshotID(), e.dataFile()
			file[fileFirstRowID] = e.firstRowID()
			if p.dropped[e.manifest.path][e.identity()] {
				status, id = statusDeleted, p.next.ID
				p.removed.add(file)
			}
			if err := w.add(status, id, page.IntValue(e.sequence()), e.fileSequence(), file); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *production) writeManifestList(ctx context.Context, location string, manifests []*manifestFile) error {
	version := p.table.FormatVersion
	header := map[string]string{
		"snapshot-id": fmt.Sprint(p.next.ID), "parent-snapshot-id": string(encode(p.next.ParentID)), "sequence-number": fmt.Sprint(p.next.SequenceNumber),
	}
	if p.next.FirstRowID != nil {
		header["first-row-id"] = fmt.Sprint(*p.next.FirstRowID)
	}
	_, err := p.writeAvro(ctx, location, storedManifest(version, manifestListFields), header, func(w *avroWriter) error {
		for _, m := range manifests {
			if err := w.add(storedManifest(version, m.row())); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

// row undoes parseManifestFile.
func (m *manifestFile) row() []page.Value {
	row := []page.Value{
		listPath: page.TextValue(m.path), listLength: page.IntValue(m.length),
		listSpecID: page.IntValue(int64(m.specID)), listContent: page.IntValue(int64(m.content)),
		listSequence: page.IntValue(m.sequence), listMinSequence: page.IntValue(m.minSequence),
		listSnapshotID: m.snapshotID.value(), listFirstRowID: m.firstRowID,
	}
	for status := range m.files {
		row[fileCountColumns[status]], row[rowCountColumns[status]] = page.IntValue(m.files[status]), page.IntValue(m.rows[status])
	}
	if m.partitions != nil {
		summaries := make([]page.Value, len(m.partitions))
		for i, s := range m.partitions {
			summaries[i] = page.RowValue([]page.Value{s.hasNull, s.hasNaN, s.lower, s.upper})
		}
		row[listPartitions] = page.ListValue(summaries)
	}
	return row
}
