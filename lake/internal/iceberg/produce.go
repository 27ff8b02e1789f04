package iceberg

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// A production writes the files of one snapshot.
type production struct {
	*attempt
	table   *snapshot // the parent, with the commit's alterations
	changes *write.Changes
	next    *snapshotJSON

	dropped        map[string]map[fileIdentity]bool // by the path of their manifest
	added, removed counts
}

// produce adds a snapshot to a branch. Its new files have the given spec, and view describes them.
func (a *attempt) produce(ctx context.Context, on *snapshot, t *target, changes *write.Changes) error {
	p := &production{attempt: a, table: on, changes: changes, dropped: map[string]map[fileIdentity]bool{}, added: counts{}, removed: counts{}}
	p.next = &snapshotJSON{ID: t.snapshotID, Timestamp: a.now, SchemaID: &on.columns.id}
	if on.commit != nil {
		p.next.ParentID = &on.commit.ID
	}
	if on.FormatVersion > 1 {
		p.next.SequenceNumber = on.LastSequenceNumber + 1
	}
	deletions, err := p.findChanged(ctx, t.base.commit)
	if err != nil {
		return err
	}
	manifests, err := p.carryOver(ctx)
	if err != nil {
		return err
	}
	fresh, err := p.writeNew(ctx, t, deletions)
	if err != nil {
		return err
	}
	if manifests = append(manifests, fresh...); on.hasLineage() {
		p.assignRowIDs(manifests)
	}
	list := a.newFile(fmt.Sprintf("snap-%d-1-%s.avro", p.next.ID, on.newFileID()))
	p.next.ManifestList, p.next.Summary = on.paths.record(list), encode(p.summary())
	if err := p.writeManifestList(ctx, list, manifests); err != nil {
		return err
	}
	if on.commit != nil {
		on.site.Env.Forget(on.listKey(on.commit))
	}
	env.Put(on.site.Env, on.listKey(p.next), manifests, listSize(manifests))
	a.updates = append(a.updates, addSnapshot{p.next}, on.moveRef(on.branch, p.next.ID))
	return nil
}

// moveRef keeps a branch's retention settings.
func (m *metadata) moveRef(branch string, to snapshotID) setRef {
	moved := m.Refs[branch]
	moved.SnapshotID, moved.Type = to, branchRef
	return setRef{branch, moved}
}

func (p *production) writeNew(ctx context.Context, t *target, deletions []*deletion) (manifests []*manifestFile, err error) {
	if len(p.changes.Added) > 0 {
		m, err := p.writeAdded(ctx, t.spec.id, contentData, func(yield func([]page.Value) bool) {
			for _, f := range p.changes.Added {
				if !yield(t.view.describeFile(f)) {
					return
				}
			}
		})
		if err != nil {
			return nil, err
		}
		manifests = append(manifests, m)
	}
	if len(deletions) == 0 {
		return manifests, nil
	}
	if err := p.writeDeletions(ctx, deletions); err != nil {
		return nil, err
	}
	for _, spec := range p.table.Specs {
		var files [][]page.Value
		for _, d := range deletions {
			if d.spec.id == spec.ID {
				files = append(files, d.file)
			}
		}
		if len(files) > 0 {
			m, err := p.writeAdded(ctx, spec.ID, contentPositions, slices.Values(files))
			if err != nil {
				return nil, err
			}
			manifests = append(manifests, m)
		}
	}
	return manifests, nil
}

// findChanged finds the entries of the files that the commit removes or masks, which must be as they were in base.
func (p *production) findChanged(ctx context.Context, base *snapshotJSON) (deletions []*deletion, _ error) {
	s := p.table
	if len(p.changes.Removed)+len(p.changes.Masked) == 0 || s.commit == nil {
		return nil, nil
	}
	everything := newPruner(s.columns, domain.Domain{})
	data, deleteManifests, err := s.liveManifests(ctx, everything)
	if err != nil {
		return nil, err
	}
	account := s.site.Env.Account(deleteIndexConsumer)
	defer account.Close()
	index, err := s.indexDeletes(ctx, deleteManifests, everything, account)
	if err != nil {
		return nil, err
	}
	found, left := map[string]bool{}, survivors{oldest: map[string]int64{}, paths: map[string]bool{}}
	for e, err := range s.entries(ctx, data, withoutMetrics) {
		if err != nil {
			return nil, err
		}
		location := s.paths.locate(e.text(filePath))
		if _, isRemoved := p.changes.Removed[location]; isRemoved {
			p.drop(e)
		} else if len(deleteManifests) > 0 {
			left.add(e, p.changes.Touches(location))
		}
		if !p.changes.Touches(location) {
			continue
		}
		deletes := index.matching(e)
		if found[location] = true; deletes.areAfter(base) {
			return nil, errConflict("deleted rows from a file that this one changes")
		}
		if mask, ok := p.changes.Masked[location]; ok {
			deletions = append(deletions, &deletion{entry: e, earlier: deletes, rows: deletedRows{e.text(filePath): mask.Rows}})
		}
	}
	if len(found) < len(p.changes.Removed)+len(p.changes.Masked) {
		return nil, errConflict("removed a file whose rows this one changes")
	}
	for e, err := range s.entries(ctx, deleteManifests, withBounds) {
		if err != nil {
			return nil, err
		}
		if !left.need(e) {
			p.drop(e)
		}
	}
	return deletions, nil
}

// survivors are the data files that a commit leaves, as far as they decide which delete files must stay.
type survivors struct {
	oldest map[string]int64 // sequence numbers, by partition
	paths  map[string]bool  // without scheme and host, of those whose own delete files are not replaced
}

func (s survivors) add(e entry, isMasked bool) {
	for _, key := range []string{everyPartition, e.Partition()} {
		if known, ok := s.oldest[key]; !ok || e.sequence() < known {
			s.oldest[key] = e.sequence()
		}
	}
	if !isMasked {
		s.paths[pathOf(e.text(filePath))] = true
	}
}

func (s survivors) need(deletes entry) bool {
	key, isEquality := deletes.Partition(), deletes.number(fileContent) == contentEquality
	if first, last := deletes.deletedPaths(); !isEquality && first == last && first != "" {
		return s.paths[pathOf(first)]
	}
	if isEquality && !deletes.spec.isPartitioned() {
		key = everyPartition
	}
	oldest, ok := s.oldest[key]
	return ok && (oldest < deletes.sequence() || oldest == deletes.sequence() && !isEquality)
}

func (p *production) drop(e entry) {
	if p.dropped[e.manifest.path] == nil {
		p.dropped[e.manifest.path] = map[fileIdentity]bool{}
	}
	p.dropped[e.manifest.path][e.identity()] = true
}

// carryOver returns the parent's manifests, rewriting those that lose a file and merging small ones.
func (p *production) carryOver(ctx context.Context) (manifests []*manifestFile, err error) {
	old, err := p.table.manifests(ctx, p.table.commit)
	if err != nil {
		return nil, err
	}
	for _, group := range p.table.mergeGroups(slices.DeleteFunc(slices.Clone(old), (*manifestFile).isEmpty)) {
		m := group[0]
		if len(group) > 1 || p.dropped[m.path] != nil || !m.counted && m.content == contentData {
			if m, err = p.rewrite(ctx, group); err != nil {
				return nil, err
			}
		}
		manifests = append(manifests, m)
	}
	return manifests, nil
}

// mergeGroups packs small manifests of one kind together once there are many, as the table's properties ask.
func (m *metadata) mergeGroups(manifests []*manifestFile) (groups [][]*manifestFile) {
	targetSize, enough := m.intProperty(manifestSizeProperty, 8<<20), m.intProperty(mergeCountProperty, 100)
	if !m.boolProperty(mergeProperty, true) {
		enough = math.MaxInt64
	}
	type bin struct {
		small, size int64
		group       int // counting from 1
	}
	var bins [2]bin
	binOf := func(f *manifestFile) *bin {
		if f.specID != m.DefaultSpecID || f.length >= targetSize/2 || f.content < 0 || f.content >= len(bins) {
			return &bin{small: math.MinInt64}
		}
		return &bins[f.content]
	}
	for _, f := range manifests {
		binOf(f).small++
	}
	for _, f := range manifests {
		if b := binOf(f); b.small >= enough && b.group > 0 && b.size+f.length <= targetSize {
			groups[b.group-1], b.size = append(groups[b.group-1], f), b.size+f.length
		} else {
			groups = append(groups, []*manifestFile{f})
			b.group, b.size = len(groups), f.length
		}
	}
	return groups
}
