package iceberg

import (
	"context"
	"fmt"
	"os"
	"path"
	"testing"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/write"
	"github.com/lakesql/lakesql/timetravel"
)

// A Deletion describes a delete file for CommitDeletes, since the driver itself writes none.
type Deletion struct {
	Partition []page.Value // nil for a file of the unpartitioned spec
	Age       int64        // how many commits ago it counts as written
	// Either Positions in the data file at Path, or the Rows of the columns with the given ids.
	Path      string
	Positions []uint16
	AsVector  bool
	Bounds    []string // on Path, if any
	IDs       []int
	Rows      [][]page.Value
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func beginAttempt(ctx context.Context, dir string, changes *write.Changes) *attempt {
	e := env.New(env.Settings{})
	site := &Site{Env: e, Store: storage.New(e), Dir: dir}
	s := must(must(site.newest(ctx)).at(timetravel.Point{}))
	t := &target{base: s, view: s, spec: must(s.partitioningOf(s.DefaultSpecID))}
	return &attempt{target: t, parent: s, changes: changes, now: s.LastUpdated}
}

// CommitFiles appends data files, as a writer would that had made them.
func CommitFiles(tb testing.TB, dir string, files func(columns []page.Field) []write.File) {
	tb.Helper()
	a := beginAttempt(tb.Context(), dir, nil)
	if err := a.Commit(tb.Context(), &write.Changes{Added: files(a.view.columns.fields)}); err != nil {
		tb.Fatal(err)
	}
}

// CommitDeletes makes a snapshot that adds delete files, each in a manifest of its own.
func CommitDeletes(t *testing.T, dir string, deletions ...Deletion) {
	t.Helper()
	ctx := t.Context()
	a := beginAttempt(ctx, dir, &write.Changes{})
	s := a.parent
	list := a.newFile(uuid.NewString() + ".avro")
	a.next = &snapshotJSON{ID: snapshotID(s.LastSequenceNumber), ParentID: s.CurrentSnapshotID, SequenceNumber: s.LastSequenceNumber + 1, Timestamp: a.now, ManifestList: list}
	manifests := must(a.carryOver(ctx))
	for _, d := range deletions {
		spec := a.spec
		if d.Partition == nil && len(spec.keys) > 0 {
			spec = must(s.partitioningOf(s.Specs[len(s.Specs)-1].ID))
		}
		m := &manifestFile{
			path: a.newFile(uuid.NewString() + ".avro"), specID: spec.id, content: contentPositions,
			sequence: a.next.SequenceNumber - d.Age, snapshotID: a.next.ID, files: [3]int64{statusAdded: 1},
		}
		m.length = must(a.writeAvro(ctx, m.path, manifestFields(dataFileFields(spec.fields())), map[string]string{}, func(w *avroWriter) error {
			return w.add([]page.Value{entryStatus: page.IntValue(statusAdded), entryFile: page.RowValue(a.writeDeletion(ctx, d))})
		}))
		manifests = append(manifests, m)
	}
	err := a.writeManifestList(ctx, list, manifests)
	if err == nil {
		err = a.publish(ctx)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func (a *attempt) writeDeletion(ctx context.Context, d Deletion) []page.Value {
	location := path.Join(a.parent.paths.dir, "data", uuid.NewString())
	file := []page.Value{
		fileContent: page.IntValue(contentPositions), filePath: page.TextValue(location), fileFormat: page.TextValue(string(table.Avro)),
		filePartition: page.RowValue(d.Partition), fileRowCount: page.IntValue(int64(len(d.Positions) + len(d.Rows))), fileContentSize: {},
	}
	if d.AsVector {
		blob := vectorBlob(d.Positions...)
		content := fmt.Appendf(nil, "PFA1%sPFA1", blob)
		file[fileFormat], file[fileReferenced] = page.TextValue("puffin"), page.TextValue(d.Path)
		file[fileContentOffset], file[fileContentSize] = page.IntValue(4), page.IntValue(int64(len(blob)))
		file[fileSize] = must(page.IntValue(int64(len(content))), os.WriteFile(location, content, 0o600))
		return file
	}
	fields, rows := positionDeleteFields, d.Rows
	for _, position := range d.Positions {
		rows = append(rows, []page.Value{page.TextValue(d.Path), page.IntValue(int64(position))})
	}
	for i, bound := range d.Bounds {
		file[[]int{fileLowerBounds, fileUpperBounds}[i]] = page.ListValue([]page.Value{page.IntValue(deletedPathID), page.TextValue(bound)})
	}
	if d.IDs != nil {
		var ids []page.Value
		fields = nil
		for _, id := range d.IDs {
			top := a.parent.columns.fields[a.parent.columns.columns[id].path[0]]
			fields, ids = append(fields, top), append(ids, page.IntValue(int64(id)))
		}
		file[fileContent], file[fileEqualityIDs] = page.IntValue(contentEquality), page.ListValue(ids)
	}
	file[fileSize] = page.IntValue(must(a.writeAvro(ctx, location, fields, map[string]string{}, func(w *avroWriter) error {
		for _, row := range rows {
			w.rows.AppendRow(row...)
		}
		return nil
	})))
	return file
}
