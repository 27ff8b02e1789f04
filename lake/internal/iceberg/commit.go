package iceberg

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/write"
)

const tidyFor = 10 * time.Second

// An attempt is one try at a commit, on top of the table's newest version.
type attempt struct {
	*target
	parent  *snapshot
	changes *write.Changes
	next    *snapshotJSON // nil if no file changes
	now     int64
	created []string
	removed tally
}

// Commit implements write.Target.
func (t *target) Commit(ctx context.Context, changes *write.Changes) error {
	if changes.IsEmpty() && t.schema == nil && t.base.file != "" {
		return nil
	}
	parent, err := t.refresh(ctx, changes)
	if err != nil {
		return err
	}
	a := &attempt{target: t, parent: parent, changes: changes, now: max(parent.site.Env.Clock().UnixMilli(), parent.LastUpdated)}
	if !changes.IsEmpty() {
		err = a.writeSnapshot(ctx)
	}
	if err == nil {
		err = a.publish(ctx)
	}
	if err != nil && !errors.Is(err, errs.CommitUnknown) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyFor)
		defer cancel()
		for _, location := range a.created {
			_ = parent.store.Remove(ctx, location) // no version names it, so it costs only space
		}
	}
	return err
}

// newFile returns a location in the metadata folder, and notes it for removal if the attempt fails.
func (a *attempt) newFile(name string) string {
	location := storage.Join(a.parent.folder("write.metadata.path", metadataFolder), name)
	a.created = append(a.created, location)
	return location
}

func (a *attempt) writeSnapshot(ctx context.Context) error {
	schemaID := a.parent.CurrentSchemaID
	if a.schema != nil {
		schemaID = a.schema.ID
	}
	a.next = &snapshotJSON{ID: snapshotID(rand.Int64()), ParentID: a.parent.CurrentSnapshotID, Timestamp: a.now, SchemaID: &schemaID}
	if a.parent.FormatVersion > 1 {
		a.next.SequenceNumber = a.parent.LastSequenceNumber + 1
	}
	manifests, err := a.carryOver(ctx)
	if err != nil {
		return err
	}
	if len(a.changes.Added) > 0 {
		added, err := a.writeManifest(ctx, a.spec, a.addFiles)
		if err != nil {
			return err
		}
		manifests = append(manifests, added)
	}
	list := a.newFile(fmt.Sprintf("snap-%d-1-%s.avro", a.next.ID, uuid.New()))
	a.next.ManifestList, a.next.Summary = a.parent.paths.record(list), encode(a.summary())
	return a.writeManifestList(ctx, list, manifests)
}

// carryOver returns the parent's manifests, rewriting those that lose a file and merging small ones.
func (a *attempt) carryOver(ctx context.Context) (manifests []*manifestFile, err error) {
	old, err := a.parent.manifests(ctx, a.parent.commit)
	if err != nil {
		return nil, err
	}
	touched, err := a.findRemoved(ctx)
	if err != nil {
		return nil, err
	}
	old = slices.DeleteFunc(slices.Clone(old), (*manifestFile).isEmpty)
	for _, group := range a.parent.mergeGroups(old) {
		m := group[0]
		if len(group) > 1 || touched[m.path] || !m.counted && m.content == contentData {
			if m, err = a.rewrite(ctx, group); err != nil {
				return nil, err
			}
		}
		manifests = append(manifests, m)
	}
	return manifests, nil
}

// findRemoved returns the paths of the manifests that have a file which the commit removes.
func (a *attempt) findRemoved(ctx context.Context) (map[string]bool, error) {
	touched := map[string]bool{}
	if len(a.changes.Removed) == 0 {
		return touched, nil
	}
	data, _, err := a.parent.liveManifests(ctx, newPruner(a.parent.columns, domain.Domain{}))
	if err != nil {
		return nil, err
	}
	for e, err := range a.parent.entries(ctx, data, withoutMetrics) {
		if err != nil {
			return nil, err
		}
		if a.parent.isRemoved(e, a.changes) {
			touched[e.manifest.path] = true
			a.removed.add(e)
		}
	}
	if a.removed.files < int64(len(a.changes.Removed)) {
		return nil, errConflict("removed a file whose rows this one changes")
	}
	return touched, nil
}

func (v *version) isRemoved(e entry, changes *write.Changes) bool {
	_, removed := changes.Removed[v.paths.locate(e.text(filePath))]
	return removed
}

// mergeGroups packs small data manifests together once there are many, as the table's properties ask.
func (m *metadata) mergeGroups(manifests []*manifestFile) (groups [][]*manifestFile) {
	targetSize := int64(m.intProperty("commit.manifest.target-size-bytes", 8<<20))
	isSmall := func(f *manifestFile) bool {
		return f.content == contentData && f.specID == m.DefaultSpecID && f.length < targetSize/2
	}
	small := len(manifests) - len(slices.DeleteFunc(slices.Clone(manifests), isSmall))
	merge := m.Properties["commit.manifest-merge.enabled"] != "false" && small >= m.intProperty("commit.manifest.min-count-to-merge", 100)
	open, size := -1, int64(0)
	for _, f := range manifests {
		switch {
		case !merge || !isSmall(f):
			groups = append(groups, []*manifestFile{f})
		case open < 0 || size+f.length > targetSize:
			open, size, groups = len(groups), f.length, append(groups, []*manifestFile{f})
		default:
			groups[open], size = append(groups[open], f), size+f.length
		}
	}
	return groups
}

func (a *attempt) summary() map[string]string {
	added := tally{files: int64(len(a.changes.Added))}
	for _, f := range a.changes.Added {
		added.rows, added.bytes = added.rows+f.Rows, added.bytes+f.Size
	}
	summary := map[string]string{"operation": "overwrite", "engine-name": "lakesql"}
	if a.removed.files == 0 {
		summary["operation"] = "append"
	} else if added.files == 0 {
		summary["operation"] = "delete"
	}
	var before map[string]string
	if a.parent.commit != nil {
		before = a.parent.commit.summary()
	}
	for _, count := range []struct {
		name, removedName string
		added, removed    int64
	}{
		{"data-files", "deleted-data-files", added.files, a.removed.files},
		{"records", "deleted-records", added.rows, a.removed.rows},
		{"files-size", "removed-files-size", added.bytes, a.removed.bytes},
		{name: "delete-files"}, {name: "position-deletes"}, {name: "equality-deletes"},
	} {
		if count.added > 0 {
			summary["added-"+count.name] = fmt.Sprint(count.added)
		}
		if count.removed > 0 {
			summary[count.removedName] = fmt.Sprint(count.removed)
		}
		if total, err := strconv.ParseInt(before["total-"+count.name], 10, 64); err == nil || before == nil {
			summary["total-"+count.name] = fmt.Sprint(total + count.added - count.removed)
		}
	}
	return summary
}
