package iceberg

import (
	"context"
	"slices"
)

// A fileState is a data file as one snapshot has it.
type fileState struct {
	entry
	deletes *fileDeletes
}

// A difference is a data file that was added, removed, or lost rows to new deletes. A nil side lacks the file.
type difference struct{ before, after *fileState }

// differences calls use for each file that p wants and that is not as it was in an ancestor, which may be nil.
func (s *snapshot) differences(ctx context.Context, ancestor *snapshotJSON, p *pruner, use func(difference) error) error {
	earlier := s.snapshot(ancestor, s.columns)
	oldData, oldDeleteManifests, err := earlier.liveManifests(ctx, p)
	if err != nil {
		return err
	}
	newData, newDeleteManifests, err := s.liveManifests(ctx, p)
	if err != nil {
		return err
	}
	if len(onlyIn(newDeleteManifests, oldDeleteManifests)) == 0 {
		oldData, newData = onlyIn(oldData, newData), onlyIn(newData, oldData)
	}
	account := s.site.Env.Account(deleteIndexConsumer)
	defer account.Close()
	oldDeletes, err := earlier.indexDeletes(ctx, oldDeleteManifests, p, account)
	if err != nil {
		return err
	}
	newDeletes, err := s.indexDeletes(ctx, newDeleteManifests, p, account)
	if err != nil {
		return err
	}
	var old []*fileState
	unmatched := map[string][]int{} // a table may hold one file twice
	for e, err := range earlier.entries(ctx, oldData, withBounds) {
		if err != nil {
			return err
		}
		if p.keepsFile(e) {
			unmatched[e.text(filePath)], old = append(unmatched[e.text(filePath)], len(old)), append(old, &fileState{e, oldDeletes.matching(e)})
		}
	}
	for e, err := range s.entries(ctx, newData, withBounds) {
		if err != nil {
			return err
		}
		var before *fileState
		if at := unmatched[e.text(filePath)]; len(at) > 0 {
			before, old[at[0]], unmatched[e.text(filePath)] = old[at[0]], nil, at[1:]
		} else if !p.keepsFile(e) {
			continue
		}
		if deletes := newDeletes.matching(e); before == nil || deletes.areAfter(ancestor) {
			if err := use(difference{before, &fileState{e, deletes}}); err != nil {
				return err
			}
		}
	}
	for _, removed := range old {
		if removed == nil {
			continue
		}
		if err := use(difference{before: removed}); err != nil {
			return err
		}
	}
	return nil
}

func onlyIn(some, others []*manifestFile) []*manifestFile {
	known := make(map[string]bool, len(others))
	for _, m := range others {
		known[m.path] = true
	}
	return slices.DeleteFunc(slices.Clone(some), func(m *manifestFile) bool { return known[m.path] })
}

// since returns the snapshots that lead from an ancestor, which may be nil, to s, oldest first.
// It reports false if that line is broken, or never passed through the ancestor.
func (m *metadata) since(ancestor, s *snapshotJSON) (line []*snapshotJSON, ok bool) {
	for ; s != nil && len(line) < len(m.Snapshots) && (ancestor == nil || s.ID != ancestor.ID); s = m.snapshotByID[*s.ParentID] {
		if line = append(line, s); s.ParentID == nil || *s.ParentID == noSnapshot {
			slices.Reverse(line)
			return line, ancestor == nil
		}
	}
	slices.Reverse(line)
	if ancestor == nil {
		return line, len(line) == 0
	}
	return line, s != nil && s.ID == ancestor.ID
}

// changesRows is false for a compaction.
func (s *snapshotJSON) changesRows() bool { return s.summary()[operationKey] != replaceOperation }
