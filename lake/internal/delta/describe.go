package delta

import (
	"cmp"
	"encoding/json"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// describe returns the commitInfo of an attempt, with the names that Spark gives to operations.
func (t *transaction) describe(changes *write.Changes) *commitInfo {
	info := &commitInfo{
		Timestamp: t.Env.Clock().UnixMilli(), OperationParameters: map[string]json.RawMessage{},
		IsolationLevel: "Serializable", IsBlindAppend: new(changes.Read.IsNone()), EngineInfo: "lakesql", TxnID: uuid.NewString(),
	}
	if t.base.version >= 0 {
		info.ReadVersion = &t.base.version
	}
	switch {
	case t.base.version < 0 && changes.IsEmpty():
		info.Operation = "CREATE TABLE"
	case t.base.version < 0:
		info.Operation = "CREATE TABLE AS SELECT"
	case changes.IsEmpty():
		info.Operation = "ADD COLUMNS"
	case len(changes.Removed) == 0:
		info.Operation, info.OperationParameters["mode"] = "WRITE", json.RawMessage(`"Append"`)
	case changes.Operation == table.Delete:
		info.Operation = "DELETE"
	case changes.Operation == table.Update:
		info.Operation = "UPDATE"
	default:
		info.Operation = "MERGE"
	}
	return info
}

// fileLines returns the remove, add and cdc actions of a commit.
func (t *transaction) fileLines(changes *write.Changes, now int64) (lines []line) {
	for _, f := range t.removes {
		lines = append(lines, line{Remove: &fileLine{
			Path: f.path, Partition: json.RawMessage(cmp.Or(f.partition, "{}")), Size: f.size, Removed: &now,
			DataChange: true, Extended: true, Vector: f.vector,
		}})
	}
	for _, f := range changes.Added {
		add := t.view.newLine(f)
		add.Modified, add.DataChange, add.Stats = new(f.ModTime.UnixMilli()), true, encodeStats(f, t.view.metadata.indexedColumns())
		lines = append(lines, line{Add: add})
	}
	for _, f := range changes.Feed {
		lines = append(lines, line{Change: t.view.newLine(f)})
	}
	return lines
}
