package sqlexec_test

import (
	"database/sql"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/testkit"
)

func TestWhatWasReadIsCheckedAtCommit(t *testing.T) {
	for _, c := range []struct {
		read, rival string
		conflicts   bool
	}{
		{"INSERT INTO t SELECT 5 WHERE NOT EXISTS (SELECT 1 FROM t WHERE id = 5)", "INSERT INTO t VALUES 5", true},
		{"INSERT INTO t SELECT 5 WHERE NOT EXISTS (SELECT 1 FROM t WHERE id = 5)", "INSERT INTO t VALUES 6", false},
		{"SELECT count(*) FROM t", "INSERT INTO t VALUES 6", true},
		{"SELECT max(id) FROM t", "INSERT INTO t VALUES 600", true},
		{"SELECT * FROM t WHERE id = 1", "DELETE FROM t WHERE id = 1", true},
		{"SELECT * FROM t WHERE id = 1", "DELETE FROM t WHERE id = 100", false},
		{"SELECT * FROM t WHERE id = 1", "OPTIMIZE t", false},
		{"SELECT * FROM t ORDER BY id LIMIT 1", "INSERT INTO t VALUES 0", true},
		{`SELECT * FROM "t$files"`, "INSERT INTO t VALUES 6", true},
		{"MERGE INTO t USING (VALUES 5) s (id) ON t.id = s.id WHEN NOT MATCHED THEN INSERT *", "INSERT INTO t VALUES 5", true},
		{"MERGE INTO t USING (VALUES 5) s (id) ON t.id = s.id WHEN NOT MATCHED THEN INSERT *", "INSERT INTO t VALUES 6", false},
		{"DELETE FROM t WHERE id = 1 AND NOT EXISTS (SELECT 1 FROM t WHERE id = 6)", "INSERT INTO t VALUES 6", true},
	} {
		eachFormat(t, func(t *testing.T, _, with string) {
			db := testkit.Open(t, "mem://lake")
			testkit.Run(t, db, "CREATE TABLE t (id bigint)"+with+")", "INSERT INTO t VALUES 1, 2, 3", "INSERT INTO t VALUES 100, 101")
			tx := begin(t, db, sql.LevelDefault, c.read, "INSERT INTO t VALUES 50")
			testkit.Run(t, db, c.rival)
			if err := tx.Commit(); c.conflicts {
				testkit.WantError(t, err, errs.Conflict)
			} else if err != nil {
				t.Errorf("%s, beside %s: %v", c.read, c.rival, err)
			}
		})
	}
}

func TestSerializableIsMetOrRefused(t *testing.T) {
	eachFormat(t, func(t *testing.T, dir, with string) {
		db := testkit.Open(t, dir)
		testkit.Run(t, db, "CREATE TABLE doctors (id integer, on_call boolean)"+with+")", "CREATE TABLE other AS SELECT 1 AS n",
			"INSERT INTO doctors VALUES (1, true)", "INSERT INTO doctors VALUES (2, true)")
		const count = "SELECT count(*) FROM doctors WHERE on_call"
		one := begin(t, db, sql.LevelSerializable, count, "UPDATE doctors SET on_call = false WHERE id = 1")
		two := begin(t, db, sql.LevelSerializable, count, "UPDATE doctors SET on_call = false WHERE id = 2")
		testkit.Must(t, one.Commit())
		testkit.WantError(t, two.Commit(), errs.Conflict)

		tx := begin(t, db, sql.LevelSerializable, count, `SELECT * FROM "other@v0"`)
		for _, second := range []string{"SELECT * FROM other", "SELECT count(*) FROM other", "INSERT INTO other VALUES 1"} {
			testkit.Fails(t, tx, second, errs.Unsupported, "SERIALIZABLE")
		}
		testkit.Must(t, tx.Commit())
		testkit.Want(t, db, "SELECT count(*) FROM other", "1")
	})
}

func TestSeveralTablesCommitAsOne(t *testing.T) {
	db := testkit.Open(t, "mem://lake")
	testkit.Run(t, db, "CREATE TABLE a (n integer)", "CREATE TABLE b (n integer PRIMARY KEY) WITH (table_type = 'iceberg')")
	const all = "SELECT 'a', n FROM a UNION ALL SELECT 'b', n FROM b"
	tx := begin(t, db, sql.LevelDefault, "INSERT INTO a VALUES 1", "SAVEPOINT s", "INSERT INTO b VALUES 9", "INSERT INTO a VALUES 9",
		"CREATE TABLE c AS SELECT 9 AS n", "ROLLBACK TO s", "INSERT INTO b SELECT n + 1 FROM a", "CREATE TABLE c AS SELECT 3 AS n")
	testkit.Want(t, db, all, "")
	testkit.Must(t, tx.Commit())
	testkit.Want(t, db, all+" UNION ALL SELECT 'c', n FROM c", "a,1; b,2; c,3")

	tx = begin(t, db, sql.LevelDefault, "DELETE FROM a", "INSERT INTO b VALUES 4")
	testkit.Run(t, db, "INSERT INTO b VALUES 4")
	testkit.WantError(t, tx.Commit(), errs.Conflict)
	testkit.Want(t, db, all, "a,1; b,2; b,4")
}

func TestASecondTableOnDiskIsRefusedWithAdvice(t *testing.T) {
	db := testkit.Open(t, t.TempDir())
	testkit.Run(t, db, "CREATE TABLE a (n integer)", "CREATE TABLE b (n integer)")
	tx := begin(t, db, sql.LevelDefault, "INSERT INTO a VALUES 1")
	testkit.Fails(t, tx, "INSERT INTO b VALUES 2", errs.Unsupported, "SkipDefaultTransaction")
	testkit.Fails(t, tx, "CREATE TABLE c (n integer)", errs.Unsupported, "second table")
	testkit.Must(t, tx.Commit())
	testkit.Want(t, db, "SELECT * FROM a UNION ALL SELECT * FROM b", "1")
	testkit.Want(t, db, "SHOW TABLES", "a; b")
}

func TestASequenceNumberCoversItsWholeTransaction(t *testing.T) {
	eachFormat(t, func(t *testing.T, dir, with string) {
		db := testkit.Open(t, dir)
		testkit.Run(t, db, "CREATE TABLE t (n integer)"+with+")", "INSERT INTO t VALUES 1")
		var outcome table.Outcome
		ctx := table.WithOutcome(table.WithSequence(t.Context(), table.Sequence{App: "app", Number: 7}), func(o table.Outcome) { outcome = o })
		for _, repeat := range []bool{false, true} {
			tx, err := db.BeginTx(ctx, nil)
			testkit.Must(t, err)
			if affected := testkit.Run(t, tx, "INSERT INTO t VALUES 2", "UPDATE t SET n = n * 10"); (affected == 0) != repeat {
				t.Errorf("%d rows were affected", affected)
			}
			_, err = tx.ExecContext(table.WithSequence(ctx, table.Sequence{App: "app", Number: 8}), "DELETE FROM t")
			testkit.WantError(t, err, errs.Invalid, "two sequence numbers")
			if testkit.Must(t, tx.Commit()); outcome.Repeated != repeat || outcome.Version.OK == repeat {
				t.Errorf("got %+v", outcome)
			}
			testkit.Want(t, db, "SELECT n FROM t", "10; 20")
		}
		_, err := db.ExecContext(ctx, "DROP TABLE t")
		testkit.WantError(t, err, errs.Unsupported, "sequence number")
	})
}
