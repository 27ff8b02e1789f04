package iceberg

import (
	"maps"
	"math"
	"slices"
	"time"
)

// expiry returns the updates that the specification's "Snapshot Retention Policy" asks for, and the
// snapshots that they remove. retention is for the branches that set none of their own.
func (m *metadata) expiry(now time.Time, retention time.Duration) (updates []update, expired []*snapshotJSON) {
	age := func(s *snapshotJSON) int64 { return now.UnixMilli() - s.Timestamp }
	either := func(own *int64, usual int64) int64 {
		if own != nil {
			return *own
		}
		return usual
	}
	kept, onBranch := map[snapshotID]bool{}, map[snapshotID]bool{}
	for _, name := range slices.Sorted(maps.Keys(m.Refs)) {
		r, head := m.Refs[name], m.head(name)
		if head == nil {
			continue
		}
		if name != mainBranch && age(head) > either(r.MaxRefAge, m.intProperty(refAgeProperty, math.MaxInt64)) {
			updates = append(updates, removeRef{name})
			continue
		}
		if kept[head.ID] = true; r.Type != branchRef {
			continue
		}
		least, oldest := either(r.MinSnapshots, m.intProperty(minSnapshotsProperty, 1)), either(r.MaxSnapshotAge, retention.Milliseconds())
		keeps := true
		for i, s := range m.ancestry(head) {
			keeps = keeps && (int64(i) < least || age(s) < oldest)
			onBranch[s.ID], kept[s.ID] = true, kept[s.ID] || keeps
		}
	}
	var ids []snapshotID
	for _, s := range m.Snapshots {
		if !kept[s.ID] && (onBranch[s.ID] || age(s) >= retention.Milliseconds()) {
			ids, expired = append(ids, s.ID), append(expired, s)
		}
	}
	if len(ids) > 0 {
		updates = append(updates, removeSnapshots{ids})
	}
	return updates, expired
}
