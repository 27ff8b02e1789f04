package delta_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
)

const tenRows = " AS SELECT id, 'n' || CAST(id AS varchar) AS note, id % 2 AS p FROM UNNEST(sequence(0, 9)) s(id)"

func (f fixture) expectIn(version int, kind string, parts ...string) {
	f.t.Helper()
	for _, part := range parts {
		if action := f.action(version, kind); !strings.Contains(action, part) {
			f.t.Errorf("%s lacks %s", action, part)
		}
	}
}

// checkpoint makes a checkpoint the table "copy.parquet".
func (f fixture) checkpoint(version int) {
	f.t.Helper()
	writeFile(f.t, filepath.Join(f.dir, "copy.parquet"), readFile(f.t, strings.TrimSuffix(commitPath(f.table, version), "json")+"checkpoint.parquet"))
}

func TestProtocolAsksNoMoreThanItMust(t *testing.T) {
	for definition, want := range map[string]string{
		"(id bigint NOT NULL)":                               `1,"minWriterVersion":2}`,
		"(id bigint) WITH (change_data_feed_enabled = true)": `1,"minWriterVersion":4}`,
		"(id bigint) WITH (column_mapping_mode = 'id')":      `2,"minWriterVersion":5}`,
		"(id bigint) WITH (row_tracking_enabled = true)":     `1,"minWriterVersion":7,"writerFeatures":["appendOnly","invariants","domainMetadata","rowTracking"]}`,
		"(id bigint) WITH (row_changes = 'merge_on_read', column_mapping_mode = 'name')": `3,"minWriterVersion":7,"readerFeatures":["columnMapping","deletionVectors"],` +
			`"writerFeatures":["appendOnly","invariants","columnMapping","deletionVectors"]}`,
	} {
		newFixture(t, "CREATE TABLE t "+definition).expectIn(0, "protocol", `"minReaderVersion":`+want)
	}
}

func TestMergeOnReadWritesVectors(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t WITH (row_changes = 'merge_on_read', partitioned_by = ARRAY['p'], checkpoint_interval = 2)"+tenRows)
	files := f.Rows(`SELECT file_path FROM "t$files"`)
	f.Run("DELETE FROM t WHERE id IN (0, 1)", "DELETE FROM t WHERE id = 2", "DELETE FROM t WHERE id = 4")
	f.Expect(`SELECT file_path FROM "t$files"`, files...)
	f.expectIn(3, "add", `"cardinality":3`, `\"tightBounds\":false`, `\"numRecords\":5`)
	f.Run("UPDATE t SET note = 'new' WHERE id = 3", "DELETE FROM t WHERE id IN (6, 8)")
	f = f.cold()
	f.Expect("SELECT id, note FROM t", "3|new", "5|n5", "7|n7", "9|n9")
	f.Expect("SELECT count(*), min(id) FROM t", "4|3")
	f.Expect(`SELECT p, record_count, deleted_record_count FROM (SELECT partition.p, * FROM "t$files")`, "1|5|2", "1|1|0")
	f.Expect("SELECT id, _change_type, _commit_version FROM TABLE(table_changes('default', 't', 2))", "4|delete|3", "3|delete|4", "3|insert|4", "6|delete|5", "8|delete|5")
	if err := f.overlap([]string{"DELETE FROM t WHERE id = 5"}, "DELETE FROM t WHERE id = 7"); err == nil {
		t.Error("two vectors for one file were both committed")
	}
	f.Expect("SELECT id FROM t", "3", "5", "9")
}

func TestVectorOfAFileWithoutStatisticsGetsItsCount(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t WITH (deletion_vectors_enabled = true)"+tenRows)
	f.commit(1, statsInAction.ReplaceAllLiteralString(f.action(0, "add"), `"stats":null`))
	f.Run("DELETE FROM t WHERE id = 1")
	f.expectIn(2, "add", `\"numRecords\":10`)
}

func TestRowsKeepTheirIDs(t *testing.T) {
	for _, properties := range []string{"", ", row_changes = 'merge_on_read'", ", column_mapping_mode = 'id'"} {
		f := newFixture(t, "CREATE TABLE t WITH (row_tracking_enabled = true, checkpoint_interval = 2"+properties+") AS SELECT * FROM (VALUES 10, 11, 12) v(id)",
			"INSERT INTO t VALUES 13, 14", "DELETE FROM t WHERE id = 10", "UPDATE t SET id = 23 WHERE id = 13", "UPDATE t SET id = 21 WHERE id = 11")
		const query = `SELECT id, "$row_id", "$row_commit_version" FROM t`
		f.cold().Expect(query, "21|1|4", "12|2|0", "23|3|3", "14|4|1")
		f.expectIn(1, "domainMetadata", `"delta.rowTracking"`, `{\"rowIdHighWaterMark\":4}`)
		f.expectIn(2, "remove", `"baseRowId":0,"defaultRowCommitVersion":0`)
		f.expectIn(3, "commitInfo", `"delta.rowTracking.preserved":"true"`)
		if err := f.overlap([]string{"INSERT INTO t VALUES 30"}, "INSERT INTO t VALUES 31"); err != nil {
			t.Fatal(err)
		}
		f.Expect(`SELECT count(DISTINCT "$row_id"), max_by(id, "$row_id") FROM t`, "6|30")
	}
}

func TestV2CheckpointSaysSo(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t WITH (checkpoint_policy = 'v2', checkpoint_interval = 2) AS SELECT 0 AS id")
	f.Run(inserts(1, 2, 3, 4)...)
	f.checkpoint(4)
	f.Expect(`SELECT count(checkpointMetadata), max(checkpointMetadata.version), count("add") FROM "copy.parquet"`, "1|4|5")
}

// clustered gives t liquid clustering, as Spark records it.
func (f fixture) clustered(version int, feature, columns string) {
	f.commit(version, protocolWith("", `"domainMetadata","`+feature+`"`),
		fmt.Sprintf(`{"domainMetadata":{"domain":"delta.%s","configuration":%q,"removed":false}}`, feature, `{"clusteringColumns":`+columns+`}`))
}

func TestClusteringColumnsGetStatistics(t *testing.T) {
	for columns, feature := range map[string]string{`[["b"]]`: "clustering", `["b"]`: "clustering", `[{"physicalName":["b"]}]`: "liquid"} {
		f := newFixture(t, "CREATE TABLE t (a integer, b integer) WITH (indexed_columns = 0, checkpoint_interval = 2)")
		f.clustered(1, feature, columns)
		f.Run("INSERT INTO t VALUES (1, 2)")
		f.cold().Run("INSERT INTO t VALUES (3, 4)") // from the checkpoint
		f.expectIn(3, "add", `\"minValues\":{\"b\":4}`)
		f.Run("CREATE OR REPLACE TABLE t (c integer)", "RESTORE TABLE t TO VERSION AS OF 3")
		f.expectIn(4, "domainMetadata", "delta."+feature, `\"clusteringColumns\":[]`)
		f.expectIn(5, "domainMetadata", "delta."+feature, `[\"b\"]`)
	}
}

func TestSparksLengthsAndDefaults(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (id integer, code varchar)")
	f.commit(1, strings.Replace(f.action(0, "metaData"), `\"string\",\"nullable\":true,\"metadata\":{}`,
		`\"string\",\"nullable\":true,\"metadata\":{\"__CHAR_VARCHAR_TYPE_STRING\":\"varchar(3)\",\"CURRENT_DEFAULT\":\"'n/a'\"}`, 1))
	f.Run("INSERT INTO t (id) VALUES 1", "INSERT INTO t VALUES (2, 'été')")
	f.expectError("INSERT INTO t VALUES (3, 'four')", errs.Data, "3 characters")
	f.expectError("UPDATE t SET code = code || 'x'", errs.Data, "3 characters")
	f.Expect("SELECT * FROM t", "1|n/a", "2|été")
}
