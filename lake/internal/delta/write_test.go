package delta_test

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/lake/internal/testlake"
)

const firstSampleRow = `1|true|127|-32768|9223372036854775807|1.5|-2.25|1234567.89|-1234567890123456789012345678.0123456789|` +
	`crème brûlée, and more than thirty-two characters|hi|1969-12-31|2021-11-18 09:45:00.123|2021-11-18 09:45:00.123456|` +
	`[1,null]|{"k":0.5}|{"city":"Osaka","zip":530}|a/b c%|NULL`

func TestSampleAsWrittenNowAndByTheFirstRelease(t *testing.T) {
	fresh, _ := writeSample(t)
	for _, db := range []testlake.DB{fresh, testlake.Open(t, filepath.Join(testdata, "written"))} {
		db.Expect("SELECT * FROM delta WHERE id < 3", firstSampleRow, "2"+strings.Repeat("|NULL", 18))
		db.Expect("SELECT id, note, wide, region, extra FROM delta WHERE id > 2",
			"3|three|NaN|north|NULL", "5|FIVE|5|south|NULL", "6|NULL|NULL|south|60", "7|NULL|NULL|south|70")
		db.Expect(`SELECT id FROM "delta@v2"`, "1", "2", "3", "4", "5")
		db.Expect(`SELECT version, operation FROM "delta$history"`,
			"0|CREATE TABLE", "1|WRITE", "2|WRITE", "3|DELETE", "4|UPDATE", "5|ADD COLUMNS", "6|WRITE", "7|WRITE")
		db.Expect("SELECT id, _change_type FROM TABLE(table_changes('default', 'delta', 2)) WHERE _commit_version < 7",
			"4|delete", "5|update_preimage", "5|update_postimage", "6|insert")
		expectStats(t, db, "delta", "note|61|3|0.5|NULL|NULL|NULL")
	}
}

// expectStats checks one line of SHOW STATS.
func expectStats(t *testing.T, db testlake.DB, table, want string) {
	t.Helper()
	if lines := db.Rows("SHOW STATS FOR " + table); !strings.Contains(strings.Join(lines, "\n")+"\n", want+"\n") {
		t.Errorf("SHOW STATS gave %q, want %s", lines, want)
	}
}

func TestWhatAWriterMustHonourIsRefusedByName(t *testing.T) {
	const note, setting = `\"metadata\":{}`, `"configuration":{}`
	for mention, edit := range map[string][2]string{
		"invariant":       {note, `\"metadata\":{\"delta.invariants\":\"x\"}`},
		"identity":        {note, `\"metadata\":{\"delta.identity.start\":1}`},
		"rand()":          {note, `\"metadata\":{\"CURRENT_DEFAULT\":\"rand()\"}`},
		"char(3)":         {note, `\"metadata\":{\"__CHAR_VARCHAR_TYPE_STRING\":\"char(3)\"}`},
		"lakesql.rules":   {setting, `"configuration":{"lakesql.rules":"{\"triggers\":[]}"}`},
		"icebergCompatV2": {`"minWriterVersion":2`, `"minWriterVersion":7,"writerFeatures":["domainMetadata","icebergCompatV2"]`},
		"version 8":       {`"minWriterVersion":2`, `"minWriterVersion":8`},
	} {
		f := newFixture(t, "CREATE TABLE t AS SELECT 1 AS id")
		f.commit(1, strings.Replace(f.action(0, "protocol")+"\n"+f.action(0, "metaData"), edit[0], edit[1], 1))
		f.expectError("INSERT INTO t VALUES 2", errs.Unsupported, mention)
		f.Expect("SELECT * FROM t", "1")
	}
}

func TestAppendOnlyTable(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t AS SELECT 1 AS id")
	f.commit(1, strings.Replace(f.action(0, "metaData"), `"configuration":{}`, `"configuration":{"delta.appendOnly":"true"}`, 1))
	f.Run("INSERT INTO t VALUES 2")
	f.expectError("DELETE FROM t", errs.ReadOnly, "appendOnly")
	f.Expect("SELECT * FROM t", "1", "2")
}

func TestBadDefinitionsAndValues(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (place row(zip integer), p varchar) WITH (partitioned_by = ARRAY['p'])")
	f.expectError("CREATE TABLE u (a time)", errs.Unsupported, "time")
	f.expectError("CREATE TABLE u (a integer) WITH (format = 'ORC')", errs.Unsupported, "ORC")
	f.expectError("CREATE TABLE u (a integer) WITH (partitioned_by = ARRAY['a'])", errs.Invalid, "not a partition column")
	f.expectError("CREATE TABLE u (a integer) WITH (checkpoint_intervall = 3)", errs.Invalid, `"checkpoint_interval"`)
	f.expectError("CREATE TABLE u AS SELECT ROW(1) AS r", errs.Invalid, "needs a name")
	f.expectError("INSERT INTO t VALUES (NULL, '')", errs.Data, "empty")
	f.commit(1, strings.Replace(f.action(0, "metaData"), `\"integer\",\"nullable\":true`, `\"integer\",\"nullable\":false`, 1))
	f.expectError("INSERT INTO t VALUES (ROW(NULL), 'a')", errs.Data, "NOT NULL")
	f.Run("INSERT INTO t VALUES (NULL, '../" + strings.Repeat("x", 300) + "'), (ROW(1), '../..')")
	f.Expect(`SELECT place, length(p), "$path" LIKE '%/t/%' FROM t`, "NULL|303|true", `{"zip":1}|5|true`)
}

func TestAppendOutlivesAnAddedColumnButNotANewTable(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (id integer)")
	appendDuring := func(statements ...string) error {
		tx, err := f.BeginTx(t.Context(), nil)
		if err == nil {
			_, err = tx.ExecContext(t.Context(), "INSERT INTO t (id) VALUES 1")
		}
		if err != nil {
			t.Fatal(err)
		}
		f.cold().Run(statements...)
		return tx.Commit()
	}
	if err := appendDuring("ALTER TABLE t ADD COLUMN wall timestamp(6)"); err != nil {
		t.Fatal(err)
	}
	f.Expect("SELECT * FROM t", "1|NULL")
	f.Expect(`SELECT key FROM "t$properties" WHERE value = 'supported'`, "delta.feature.appendOnly", "delta.feature.invariants", "delta.feature.timestampNtz")
	if err := appendDuring("DROP TABLE t", "CREATE TABLE t (id integer)"); !errors.Is(err, errs.Conflict) {
		t.Errorf("got %v, want a conflict", err)
	}
	f.Expect("SELECT * FROM t")
}

func TestInCommitTimestampsOnlyRise(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (id integer)")
	f.commit(1, `{"commitInfo":{"inCommitTimestamp":4102444800000,"timestamp":1}}`, protocolWith("", `"inCommitTimestamp"`),
		strings.Replace(f.action(0, "metaData"), `"configuration":{}`, `"configuration":{"delta.enableInCommitTimestamps":"true"}`, 1))
	f.Run("INSERT INTO t VALUES 1")
	f.Expect(`SELECT version, timestamp FROM "t$history" WHERE version > 0`, "1|2100-01-01", "2|2100-01-01 00:00:00.001")
}

func TestCheckpointKeepsAllThatIsCurrent(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t WITH (checkpoint_interval = 3) AS SELECT 1 AS id")
	f.commit(1, protocolWith("", `"domainMetadata"`), strings.Replace(f.action(0, "add"), `"size"`, `"tags":{"k":"v"},"size"`, 1),
		`{"txn":{"appId":"a","version":1}}`, `{"remove":{"path":"expired","deletionTimestamp":1}}`,
		`{"domainMetadata":{"domain":"kept","configuration":"{}","removed":false}}`, `{"domainMetadata":{"domain":"gone","configuration":"","removed":false}}`)
	f.commit(2, `{"txn":{"appId":"a","version":2}}`, `{"domainMetadata":{"domain":"gone","configuration":"","removed":true}}`)
	f.Run("INSERT INTO t VALUES 2", "INSERT INTO t VALUES 3", "DELETE FROM t WHERE id = 2", "INSERT INTO t VALUES 4")
	writeFile(t, filepath.Join(f.dir, "copy.parquet"), readFile(t, filepath.Join(f.table, "_delta_log", "00000000000000000006.checkpoint.parquet")))
	f.Expect(`SELECT count(*), count("add"), max("add".tags['k']), count(remove), max(txn.version), max(domainMetadata.domain) FROM "copy.parquet"`, "8|3|v|1|2|kept")
	var pointer struct{ Version, Size int }
	if err := json.Unmarshal([]byte(readFile(t, filepath.Join(f.table, "_delta_log", "_last_checkpoint"))), &pointer); err != nil || pointer.Version != 6 || pointer.Size != 8 {
		t.Errorf("the pointer is %+v, %v", pointer, err)
	}
}

func TestAnalyze(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (a integer, b varchar)")
	for i, rows := range []string{"(1, 'x'), (2, 'x')", "(2, 'yy'), (3, NULL)"} {
		f.Run("INSERT INTO t VALUES " + rows)
		modified := time.Date(2021, 8, 22+2*i, 0, 0, 0, 0, time.UTC)
		f.commit(i+1, withModified(f.action(i+1, "add"), modified))
	}
	f = f.cold()
	for _, c := range []struct {
		with string
		rows int64
		a, b string // data size and distinct values
	}{
		{"WITH (files_modified_after = TIMESTAMP '2021-08-23 16:43:01.321 Z')", 2, "NULL|2", "2|1"},
		{"", 0, "NULL|2", "2|1"},
		{"WITH (mode = 'full_refresh')", 4, "NULL|3", "4|2"},
		{"WITH (columns = ARRAY['A'])", 0, "NULL|3", "NULL|NULL"},
	} {
		if rows := f.Run("ANALYZE t " + c.with); rows != c.rows {
			t.Errorf("%s read %d rows, want %d", c.with, rows, c.rows)
		}
		f.Expect("SHOW STATS FOR t", "a|"+c.a+"|0|NULL|1|3", "b|"+c.b+"|0.25|NULL|NULL|NULL", "NULL|NULL|NULL|NULL|4|NULL|NULL")
	}
	f.expectError("ANALYZE t", errs.Invalid, "subset")
	f.expectError("ANALYZE t WITH (columns = ARRAY['c'])", errs.Invalid, `"c"`)
}
