package delta

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// snapshotIsolation is the level of a commit that changes no row, and so is checked against no reads.
const snapshotIsolation = "SnapshotIsolation"

func (t *transaction) newInfo(operation string) *commitInfo {
	info := &commitInfo{
		Timestamp: t.Env.Clock().UnixMilli(), Operation: operation, OperationParameters: map[string]json.RawMessage{},
		IsolationLevel: "Serializable", EngineInfo: engineName, TxnID: uuid.NewString(),
	}
	if t.base.version >= 0 {
		info.ReadVersion = &t.base.version
	}
	return info
}

// describe returns the commitInfo of an attempt, with the names that Spark gives to operations and metrics.
func (t *transaction) describe(changes *write.Changes) *commitInfo {
	info := t.newInfo(t.operation(changes))
	info.IsBlindAppend = new(isBlind(changes) && t.restored == nil)
	counts, added, removed := changes.Counts, int64(len(changes.Added)), int64(len(changes.Removed))
	switch changes.Operation {
	case table.Insert, table.Overwrite:
		info.OperationMetrics = numbers(map[string]int64{"numFiles": added, "numOutputRows": counts.Inserted})
	case table.Delete:
		info.OperationMetrics = numbers(map[string]int64{"numAddedFiles": added, "numRemovedFiles": removed, "numDeletedRows": counts.Deleted})
	case table.Update:
		info.OperationMetrics = numbers(map[string]int64{"numAddedFiles": added, "numRemovedFiles": removed, "numUpdatedRows": counts.Updated})
	case table.Merge:
		info.OperationMetrics = numbers(map[string]int64{
			"numTargetFilesAdded": added, "numTargetFilesRemoved": removed,
			"numTargetRowsInserted": counts.Inserted, "numTargetRowsUpdated": counts.Updated, "numTargetRowsDeleted": counts.Deleted,
		})
	case table.Optimize:
		info.OperationMetrics, info.IsolationLevel = numbers(map[string]int64{"numAddedFiles": added, "numRemovedFiles": removed}), snapshotIsolation
	}
	switch {
	case t.restored != nil:
		info.OperationParameters = numbers(map[string]int64{"version": t.restored.version})
	case info.Operation == "WRITE" && changes.Operation == table.Overwrite:
		info.OperationParameters["mode"] = json.RawMessage(`"Overwrite"`)
	case info.Operation == "WRITE":
		info.OperationParameters["mode"] = json.RawMessage(`"Append"`)
	}
	return info
}

// isBlind reports whether a commit only adds rows, whatever the table held.
func isBlind(changes *write.Changes) bool {
	return !changes.HasRead() && len(changes.Removed)+len(changes.Masked) == 0
}

// numbers spells them as strings, as Spark expects.
func numbers(values map[string]int64) map[string]json.RawMessage {
	spelt := map[string]json.RawMessage{}
	for name, n := range values {
		spelt[name] = json.RawMessage(`"` + strconv.FormatInt(n, 10) + `"`)
	}
	return spelt
}

var rowOperations = map[table.Operation]string{
	table.Insert: "WRITE", table.Overwrite: "WRITE", table.Delete: "DELETE", table.Update: "UPDATE", table.Merge: "MERGE", table.Optimize: "OPTIMIZE",
}

func (t *transaction) operation(changes *write.Changes) string {
	var asSelect string
	if len(changes.Added) > 0 {
		asSelect = " AS SELECT"
	}
	switch {
	case t.base.version < 0:
		return "CREATE TABLE" + asSelect
	case slices.ContainsFunc(changes.Alterations, func(a table.Alteration) bool { _, ok := a.(table.Replace); return ok }):
		return "CREATE OR REPLACE TABLE" + asSelect
	case !changes.IsEmpty():
		return rowOperations[changes.Operation]
	}
	// A change of columns may come with one of the rules that name them.
	operation := "WRITE"
	for _, alteration := range changes.Alterations {
		switch a := alteration.(type) {
		case table.AddColumn:
			return "ADD COLUMNS"
		case table.DropColumn:
			return "DROP COLUMNS"
		case table.SetType, table.SetNotNull:
			return "CHANGE COLUMN"
		case table.SetComment:
			if len(a.Path) > 0 {
				return "CHANGE COLUMN"
			}
			return "SET TBLPROPERTIES"
		case table.RenameColumn, table.Restore:
			return a.Statement()
		case table.SetProperties, table.SetRules:
			operation = "SET TBLPROPERTIES"
		}
	}
	return operation
}
