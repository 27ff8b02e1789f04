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

// A Deletion describes a delete file for CommitDeletes, of kinds that the driver itself does not write.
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

func beginTarget(ctx context.Context, dir string) *target {
	e := env.New(env.Settings{})
	site := &Site{Env: e, Store: storage.New(e), Dir: dir}
	s := must(must(site.newest(ctx)).at(timetravel.Point{}))
	return &target{base: s, view: s, spec: must(s.partitioningOf(s.DefaultSpecID)), snapshotID: snapshotID(s.LastSequenceNumber)}
}

// CommitFiles appends data files, as a writer would that had made them.
func CommitFiles(tb testing.TB, dir string, files func(columns []page.Field) []write.File) {
	tb.Helper()
	t := beginTarget(tb.Context(), dir)
	if err := t.Commit(tb.Context(), &write.Changes{Added: files(t.view.columns.fields)}); err != nil {
		tb.Fatal(err)
	}
}

// CommitDeletes makes a snapshot that adds delete files, in a manifest for each spec and age.
func CommitDeletes(t testing.TB, dir string, deletions ...Deletion) {
	t.Helper()
	ctx := t.Context()
	begun := beginTarget(ctx, dir)
	s := begun.base
	a := &production{attempt: newAttempt(s.version), table: s}
	list := a.newFile(uuid.NewString() + ".avro")
	a.next = &snapshotJSON{ID: begun.snapshotID, ParentID: s.CurrentSnapshotID, SequenceNumber: s.LastSequenceNumber + 1, Timestamp: a.now, ManifestList: list}
	manifests, groups := must(a.carryOver(ctx)), map[[2]int64][]Deletion{}
	for _, d := range deletions {
		key := [2]int64{int64(s.DefaultSpecID), d.Age}
		if d.Partition == nil && len(begun.spec.keys) > 0 {
			key[0] = int64(s.Specs[len(s.Specs)-1].ID)
		}
		groups[key] = append(groups[key], d)
	}
	for key, group := range groups {
		spec := must(s.partitioningOf(int(key[0])))
		m := &manifestFile{
			path: a.newFile(uuid.NewString() + ".avro"), specID: spec.id, content: contentPositions,
			sequence: a.next.SequenceNumber - key[1], snapshotID: a.next.ID, files: [3]int64{statusAdded: int64(len(group))},
		}
		m.length = must(a.writeAvro(ctx, m.path, manifestFields(dataFileFields(spec.fields())), map[string]string{}, func(w *avroWriter) error {
			for _, d := range group {
				w.rows.AppendRow([]page.Value{entryStatus: page.IntValue(statusAdded), entryFile: page.RowValue(a.writeDeletion(ctx, d))}...)
			}
			return nil
		}))
		manifests = append(manifests, m)
	}
	err := a.writeManifestList(ctx, list, manifests)
	if a.updates = []update{addSnapshot{a.next}, s.moveRef(mainBranch, a.next.ID)}; err == nil {
		err = a.publish(ctx)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func (a *production) writeDeletion(ctx context.Context, d Deletion) []page.Value {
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
			top := a.table.columns.fields[a.table.columns.columns[id].path[0]]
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
