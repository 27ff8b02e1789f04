package iceberg

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
)

// A relocation rewrites what names a table's files by their old paths: manifest lists, manifests and
// position deletes. It is an update that only a folder takes.
type relocation struct {
	*attempt
	from, to string // the table's location, as recorded

	lists     map[snapshotID]string
	manifests map[string]*manifestFile // by their old paths
	deletes   map[fileIdentity][]page.Value
	stale     []string
}

// Relocate makes a table whose folder has been moved to site.Dir its own again, history and all.
// The caller keeps writers out. If the table is in its place, it does nothing.
func Relocate(ctx context.Context, site Site) error {
	moved, err := site.newest(ctx)
	if err != nil || !moved.paths.moved {
		return err
	}
	r := &relocation{
		from: moved.Location, to: withScheme(cmp.Or(site.Location, moved.paths.dir)),
		lists: map[snapshotID]string{}, manifests: map[string]*manifestFile{}, deletes: map[fileIdentity][]page.Value{},
	}
	inPlace := moved.with(r)
	inPlace.paths = newRebaser(r.to, site.Dir)
	if err := inPlace.checkWritable(); err != nil {
		return err
	}
	r.attempt = newAttempt(inPlace)
	if err = r.rewrite(ctx, moved); err == nil {
		r.parent.metadata, r.updates = moved.metadata, []update{r}
		err = r.publish(ctx)
	}
	if r.end(ctx, err) != nil {
		return err
	}
	for _, location := range r.stale {
		_ = site.Store.Remove(ctx, location) // VACUUM takes what stays
	}
	return nil
}

func (r *relocation) path(recorded string) string {
	if rest, inside := storage.Relative(pathOf(r.from), pathOf(recorded)); inside {
		return strings.TrimSuffix(r.to+"/"+rest, "/")
	}
	return recorded
}

func (*relocation) action() string { return "relocate" }

func (r *relocation) apply(m *metadata) {
	m.Location, m.MetadataLog = r.to, slices.Clone(m.MetadataLog)
	for i, logged := range m.MetadataLog {
		m.MetadataLog[i].File = r.path(logged.File)
	}
	for _, name := range []string{dataPathProperty, metadataPathProperty} {
		if dir, ok := m.Properties[name]; ok {
			m.Properties[name] = r.path(dir)
		}
	}
	respell := func(list string, i int, member, value string) {
		var item object
		_ = json.Unmarshal(m.document.items[list][i], &item) // it has been parsed before
		item[member] = encode(value)
		delete(item, "manifests")
		m.document.items[list][i] = encode(item)
	}
	for list, files := range map[string]*[]statisticsFile{statisticsList: &m.Statistics, partitionStatisticsList: &m.PartitionStatistics} {
		*files, m.document.items[list] = slices.Clone(*files), slices.Clone(m.document.items[list])
		for i := range *files {
			(*files)[i].Path = r.path((*files)[i].Path)
			respell(list, i, "statistics-path", (*files)[i].Path)
		}
	}
	m.Snapshots, m.document.items[snapshotList] = slices.Clone(m.Snapshots), slices.Clone(m.document.items[snapshotList])
	for i, s := range m.Snapshots {
		relisted := *s
		relisted.ManifestList, relisted.Manifests = r.lists[s.ID], nil
		m.Snapshots[i], m.snapshotByID[s.ID] = &relisted, &relisted
		respell(snapshotList, i, "manifest-list", relisted.ManifestList)
	}
}

func (r *relocation) rewrite(ctx context.Context, moved *version) error {
	old, err := moved.onBranch(mainBranch)
	if err != nil {
		return err
	}
	for _, commit := range moved.Snapshots {
		listed, err := moved.manifests(ctx, commit)
		if err != nil {
			return err
		}
		p := &production{attempt: r.attempt, table: r.parent.snapshot(nil, old.columns), next: commit}
		manifests := make([]*manifestFile, len(listed))
		for i, m := range listed {
			if r.manifests[m.path] == nil {
				if r.manifests[m.path], err = r.rewriteManifest(ctx, p, old, m); err != nil {
					return err
				}
			}
			// A manifest may have gained its row ids only in a later list.
			manifests[i] = new(*r.manifests[m.path])
			manifests[i].firstRowID = m.firstRowID
		}
		list := r.newFile(fmt.Sprintf("snap-%d-1-%s.avro", commit.ID, r.parent.newFileID()))
		if err := p.writeManifestList(ctx, list, manifests); err != nil {
			return err
		}
		if r.lists[commit.ID] = r.parent.paths.record(list); commit.ManifestList != "" {
			r.retire(moved, commit.ManifestList)
		}
	}
	return nil
}

func (r *relocation) retire(moved *version, recorded string) {
	if r.path(recorded) != recorded && moved.ownsItsFiles() {
		r.stale = append(r.stale, storage.WithChecksum(moved.paths.locate(recorded))...)
	}
}

func (r *relocation) rewriteManifest(ctx context.Context, p *production, old *snapshot, m *manifestFile) (*manifestFile, error) {
	written, err := p.writeManifest(ctx, m.specID, m.content, func(w *manifestWriter) error {
		return old.readManifest(ctx, m, withEverything, func(b *batch) (err error) {
			for row := 0; row < b.Len && err == nil; row++ {
				e := entry{b, row}
				file := e.dataFile()
				if file[filePath] = page.TextValue(r.path(e.text(filePath))); e.number(fileContent) == contentPositions {
					file, err = r.rewriteDeletes(ctx, p, old, e, file)
				}
				if err == nil {
					err = w.add(e.status(), e.snapshotID(), page.IntValue(e.sequence()), e.fileSequence(), file)
				}
			}
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	r.retire(old.version, m.path)
	written.snapshotID, written.sequence, written.minSequence = m.snapshotID, m.sequence, m.minSequence
	return written, nil
}

// rewriteDeletes returns the fields of data_file for a copy of a position delete file or a vector.
func (r *relocation) rewriteDeletes(ctx context.Context, p *production, old *snapshot, e entry, file []page.Value) ([]page.Value, error) {
	if known := r.deletes[e.identity()]; known != nil {
		return known, nil
	}
	d, err := old.deleteFile(e)
	if err != nil {
		return nil, err
	}
	rows, err := old.loadPositions(ctx, d)
	if errors.Is(err, errs.FileRemoved) && e.status() == statusDeleted || err == nil && len(rows) == 0 {
		return file, nil
	} else if err != nil {
		return nil, err
	}
	copied := &deletion{entry: e, rows: deletedRows{}}
	for path, positions := range rows {
		copied.rows[r.path(path)] = positions
	}
	if d.Format == puffin {
		err = p.writeVectors(ctx, []*deletion{copied})
	} else {
		err = p.writePositions(ctx, copied, p.newPositionsFile())
	}
	r.retire(old.version, e.text(filePath))
	r.deletes[e.identity()] = copied.file
	return copied.file, err
}
