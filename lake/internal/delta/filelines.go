package delta

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// fileLines returns the remove, add and cdc actions of a commit.
func (t *transaction) fileLines(changes *write.Changes, now int64) (lines []line) {
	var removed, again []file
	for _, path := range slices.Sorted(maps.Keys(changes.Removed)) {
		removed = append(removed, fileOf(changes.Removed[path]))
	}
	if t.vectors != nil {
		for _, m := range t.vectors.masked {
			removed, again = append(removed, m.old), append(again, m.fresh)
		}
	}
	if t.restored != nil {
		removed, again = t.restored.removed, t.restored.added
	}
	dataChange := changes.Operation != table.Optimize
	for _, f := range removed {
		remove := f.line(dataChange)
		remove.Removed, remove.Extended = &now, true
		lines = append(lines, line{Remove: remove})
	}
	for _, f := range again {
		add := f.line(dataChange)
		add.Modified, add.Stats, add.Tags, add.Clusterer = &f.time, f.stats, json.RawMessage(f.tags), f.ancestry().Clusterer
		lines = append(lines, line{Add: add})
	}
	indexed := t.view.indexer()
	for _, f := range changes.Added {
		add := t.view.newLine(f)
		add.Modified, add.DataChange, add.Stats = new(f.ModTime.UnixMilli()), dataChange, encodeStats(f.Rows, indexed(f.Columns))
		lines = append(lines, line{Add: add})
	}
	for _, f := range changes.Feed {
		lines = append(lines, line{Change: t.view.newLine(f)})
	}
	return lines
}

// line returns what a remove and a repeated add say of a file that the log has.
func (f *file) line(dataChange bool) *fileLine {
	return &fileLine{
		Path: f.path, Partition: json.RawMessage(cmp.Or(f.partition, "{}")), Size: f.size, DataChange: dataChange, Vector: f.vector,
		lineage: lineage{BaseRowID: f.ancestry().BaseRowID, RowVersion: f.ancestry().RowVersion},
	}
}
