package lakesql

import (
	"database/sql"
	"errors"
	"fmt"
	"testing"

	"github.com/lakesql/lakesql/internal/testkit"
)

const contents = "SELECT n FROM t ORDER BY n"

// eachVersionedType gives use a table t of 1 and 2, and a function that counts its versions.
func eachVersionedType(t *testing.T, use func(t *testing.T, db *sql.DB, versions func() string)) {
	for _, kind := range []string{"delta", "iceberg"} {
		t.Run(kind, func(t *testing.T) {
			db := openDSN(t, t.TempDir())
			run(t, db, fmt.Sprintf("CREATE TABLE t (n bigint NOT NULL) WITH (table_type = '%s')", kind), "INSERT INTO t VALUES 1, 2", "CREATE TABLE other (n bigint)")
			history := map[string]string{"delta": `SELECT max(version) FROM "t$history"`, "iceberg": `SELECT count(*) - 1 FROM "t$metadata_log_entries"`}
			use(t, db, func() string {
				count, err := answer(t.Context(), db, history[kind])
				return fmt.Sprint(count, err)
			})
		})
	}
}

func TestATransactionPinsEachTable(t *testing.T) {
	eachVersionedType(t, func(t *testing.T, db *sql.DB, _ func() string) {
		tx := begin(t, db, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
		expect(t, tx, "1;2", contents)
		run(t, db, "INSERT INTO t VALUES 3")
		expect(t, tx, "2", "SELECT count(*) FROM default.T")
		expect(t, db, "1;2;3", contents)
		if _, err := tx.Exec("DELETE FROM t"); !errors.Is(err, ErrReadOnly) {
			t.Errorf("got %v", err)
		}
	})
}

func TestATransactionMakesOneCommit(t *testing.T) {
	eachVersionedType(t, func(t *testing.T, db *sql.DB, versions func() string) {
		for _, commit := range []bool{false, true} {
			tx := begin(t, db, nil)
			run(t, tx, "INSERT INTO t VALUES 3, 4", "DELETE FROM t WHERE n IN (1, 3)", "UPDATE t SET n = n * 10 WHERE n > (SELECT min(n) FROM t)")
			expect(t, tx, "2;40", contents)
			expect(t, db, "1;2", contents)
			for _, refused := range []string{"INSERT INTO other VALUES 1", "DROP TABLE other"} {
				if _, err := tx.Exec(refused); !errors.Is(err, ErrUnsupported) {
					t.Errorf("%s: %v", refused, err)
				}
			}
			end, want, wantVersions := tx.Rollback, "1;2", "1<nil>"
			if commit {
				end, want, wantVersions = tx.Commit, "2;40", "2<nil>"
			}
			if err := end(); err != nil || versions() != wantVersions {
				t.Errorf("%v, at version %s", err, versions())
			}
			expect(t, db, want, contents)
		}
	})
}

func TestAFailedWriteCannotBeCommitted(t *testing.T) {
	eachVersionedType(t, func(t *testing.T, db *sql.DB, _ func() string) {
		tx := begin(t, db, nil)
		run(t, tx, "INSERT INTO t VALUES 3")
		if _, err := tx.Exec("INSERT INTO t SELECT NULLIF(n, 2500) FROM " + numbers(3000)); !errors.Is(err, ErrData) {
			t.Errorf("NULL in a NOT NULL column: %v", err)
		}
		if err := tx.Commit(); err == nil {
			t.Error("it was committed")
		}
		expect(t, db, "1;2", contents)
	})
}

func TestAppendsRetryAndChangesConflict(t *testing.T) {
	eachVersionedType(t, func(t *testing.T, db *sql.DB, _ func() string) {
		appender, updater := begin(t, db, nil), begin(t, db, nil)
		run(t, appender, "INSERT INTO t VALUES 3")
		run(t, updater, "UPDATE t SET n = 10 WHERE n = 1")
		run(t, db, "DELETE FROM t WHERE n = 1")
		if err := updater.Commit(); !errors.Is(err, ErrConflict) {
			t.Errorf("an update of a deleted row: %v", err)
		}
		if err := appender.Commit(); err != nil {
			t.Error(err)
		}
		expect(t, db, "2;3", contents)
	})
}

func TestSavepoints(t *testing.T) {
	eachVersionedType(t, func(t *testing.T, db *sql.DB, _ func() string) {
		tx := begin(t, db, nil)
		run(t, tx, "SAVEPOINT a", "INSERT INTO t VALUES 3", "ROLLBACK TO SAVEPOINT a", "INSERT INTO t VALUES 4", "SAVEPOINT b", "RELEASE SAVEPOINT b")
		expect(t, tx, "1;2;4", contents)
		run(t, tx, "SAVEPOINT c", "INSERT INTO t VALUES 5", "DELETE FROM t WHERE n < 5", "SAVEPOINT d", "ALTER TABLE t ADD COLUMN m integer DEFAULT 1",
			"ROLLBACK TO SAVEPOINT d")
		expect(t, tx, "5", "SELECT * FROM t")
		run(t, tx, "ROLLBACK TO SAVEPOINT c", "UPDATE t SET n = 6 WHERE n = 1")
		testkit.Must(t, tx.Commit())
		expect(t, db, "2;4;6", contents)
	})
}

func TestATableMadeInATransaction(t *testing.T) {
	for _, kind := range tableTypes {
		db := openDSN(t, t.TempDir())
		for _, commit := range []bool{false, true} {
			tx := begin(t, db, nil)
			run(t, tx, "CREATE TABLE t (n bigint) WITH (table_type = '"+kind+"')", "INSERT INTO T VALUES 1", "INSERT INTO t SELECT n + 1 FROM t")
			expect(t, tx, "1;2", contents)
			expect(t, db, "", "SHOW TABLES")
			if err := map[bool]func() error{true: tx.Commit, false: tx.Rollback}[commit](); err != nil {
				t.Fatalf("%s: %v", kind, err)
			}
		}
		expect(t, db, "1;2", contents)
	}
}

func TestRowsAffectedAndReturning(t *testing.T) {
	eachVersionedType(t, func(t *testing.T, db *sql.DB, _ func() string) {
		for _, c := range []struct {
			statement string
			want      int64
		}{
			{"INSERT INTO t VALUES 3, 4, 5", 3}, {"UPDATE t SET n = -n WHERE n % 2 = 0", 2}, {"DELETE FROM t WHERE n > 9", 0},
			{"CREATE TABLE copy AS SELECT * FROM t", 5}, {"CREATE TABLE IF NOT EXISTS copy AS SELECT * FROM t", 0},
			{"DELETE FROM t", 5}, {"DROP TABLE copy", 0}, {"DROP TABLE IF EXISTS copy", 0},
		} {
			result, err := db.Exec(c.statement)
			if err != nil {
				t.Fatalf("%s: %v", c.statement, err)
			}
			affected, err1 := result.RowsAffected()
			if id, err2 := result.LastInsertId(); affected != c.want || id != 0 || errors.Join(err1, err2) != nil {
				t.Errorf("%s: %d rows, want %d", c.statement, affected, c.want)
			}
		}
		expect(t, db, "8;9", "INSERT INTO t VALUES 7, 8 RETURNING n + 1")
	})
}

func TestATransactionInSQLDoesNotCatchThePoolsNextUser(t *testing.T) {
	db := openDSN(t, "mem://")
	db.SetMaxOpenConns(1)
	conn, err := db.Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	run(t, conn, "CREATE TABLE t (n bigint)", "BEGIN", "INSERT INTO t VALUES 1")
	if err := conn.Close(); err != nil {
		t.Fatal(err)
	}
	run(t, db, "INSERT INTO t VALUES 2")
	expect(t, db, "2", contents)
}

func TestNothingIsWrittenBehindABeginOnThePool(t *testing.T) {
	for _, idle := range []int{0, 2} {
		db := openDSN(t, t.TempDir())
		db.SetMaxIdleConns(idle)
		run(t, db, "CREATE TABLE t AS SELECT 1 AS n", "BEGIN")
		for _, refused := range []string{"DELETE FROM t", "DROP TABLE t", "ROLLBACK"} {
			if _, err := db.Exec(refused); !errors.Is(err, ErrInvalid) {
				t.Errorf("%s: %v", refused, err)
			}
		}
		run(t, db, "INSERT INTO t VALUES 2")
		expect(t, db, "1;2", contents)
	}
}
