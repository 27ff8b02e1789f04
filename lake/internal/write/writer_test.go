package write_test

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/lake/internal/testlake"
)

// eachChangeable runs a test on a fresh folder for each format that has DELETE and UPDATE.
func eachChangeable(t *testing.T, test func(t *testing.T, dir, with string)) {
	for name, options := range map[string]string{
		"delta": "table_type = 'delta'", "mapped delta": "column_mapping_mode = 'id'", "iceberg": "table_type = 'iceberg'",
	} {
		t.Run(name, func(t *testing.T) { test(t, t.TempDir(), "WITH ("+options+", partitioned_by = ARRAY['p'])") })
	}
}

func begin(t *testing.T, db testlake.DB, statements ...string) *sql.Tx {
	t.Helper()
	tx, err := db.BeginTx(t.Context(), nil)
	for i := 0; err == nil && i < len(statements); i++ {
		_, err = tx.ExecContext(t.Context(), statements[i])
	}
	if err != nil {
		t.Fatal(err)
	}
	return tx
}

func countDataFiles(t *testing.T, dir string) (count int) {
	t.Helper()
	if err := fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".parquet" && !strings.Contains(path, "checkpoint") {
			count++
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return count
}

// A model is what a table should hold: the partition of each id.
type model map[int]int

// step applies a random statement, and returns it with the rows that it affects.
func (m model) step(random *rand.Rand, nextID *int) (statement string, affected int64) {
	kind, modulus, p := random.IntN(3), 2+random.IntN(3), random.IntN(3)
	if kind == 0 {
		*nextID += 2
		m[*nextID], m[*nextID+1] = p, 0
		return fmt.Sprintf("INSERT INTO t VALUES (%d, %d), (%d, 0)", *nextID, p, *nextID+1), 2
	}
	for id := range m {
		switch {
		case kind == 1 && id%modulus == 0:
			m[id] = p
			affected++
		case kind == 2 && id%modulus == 1 && m[id] == p:
			delete(m, id)
			affected++
		}
	}
	if kind == 1 {
		return fmt.Sprintf("UPDATE t SET p = %d WHERE id %% %d = 0", p, modulus), affected
	}
	return fmt.Sprintf("DELETE FROM t WHERE id %% %d = 1 AND p = %d", modulus, p), affected
}

func (m model) rows() (rows []string) {
	for id, p := range m {
		rows = append(rows, fmt.Sprintf("%d|%d", id, p))
	}
	return rows
}

// runModel runs random transactions, some of which are rolled back, and returns the rows that should be left.
func runModel(t *testing.T, db testlake.DB) []string {
	random, committed, nextID := rand.New(rand.NewPCG(7, 7)), model{}, 0
	for range 30 {
		tx, pending := begin(t, db), maps.Clone(committed)
		for range 1 + random.IntN(5) {
			statement, want := pending.step(random, &nextID)
			result, err := tx.ExecContext(t.Context(), statement)
			if err != nil {
				t.Fatalf("%s: %v", statement, err)
			}
			if got, _ := result.RowsAffected(); got != want {
				t.Fatalf("%s affected %d rows, want %d", statement, got, want)
			}
		}
		finish := tx.Rollback
		if random.IntN(5) > 0 {
			finish, committed = tx.Commit, pending
		}
		if err := finish(); err != nil {
			t.Fatal(err)
		}
		db.Expect("SELECT * FROM t", committed.rows()...)
	}
	return committed.rows()
}

func TestTransactionsFollowAModel(t *testing.T) {
	eachChangeable(t, func(t *testing.T, dir, with string) {
		db := testlake.Open(t, dir)
		db.Run("CREATE TABLE t (id integer, p integer) " + with)
		want := runModel(t, db)
		testlake.Open(t, dir).Expect("SELECT * FROM t", want...)
	})
}

func TestChangeFeedAddsUpToTheTable(t *testing.T) {
	db := testlake.Open(t, t.TempDir())
	db.Run("CREATE TABLE t (id integer, p integer) WITH (partitioned_by = ARRAY['p'], change_data_feed_enabled = true)")
	want := runModel(t, db)
	for i := range want {
		want[i] += "|1"
	}
	db.Expect(`SELECT * FROM (
		SELECT id, p, sum(CASE WHEN _change_type IN ('insert', 'update_postimage') THEN 1 ELSE -1 END) AS copies
		FROM TABLE(table_changes('default', 't', 0)) GROUP BY id, p) WHERE copies <> 0`, want...)
}

func TestSmallInsertsOfATransactionShareAFile(t *testing.T) {
	eachChangeable(t, func(t *testing.T, dir, with string) {
		db := testlake.Open(t, dir)
		db.Run("CREATE TABLE t (id integer, p integer) " + with)
		var inserts []string
		for id := range 200 {
			inserts = append(inserts, fmt.Sprintf("INSERT INTO t VALUES (%d, %d)", id, id%2))
		}
		if err := begin(t, db, append(inserts, "INSERT INTO t SELECT id + 200, p FROM t")...).Commit(); err != nil {
			t.Fatal(err)
		}
		db.Expect(`SELECT count(*), count(DISTINCT id), max(id), count(DISTINCT "$path") FROM t`, "400|400|399|2")
	})
}

func TestRollbackLeavesNoFiles(t *testing.T) {
	eachChangeable(t, func(t *testing.T, dir, with string) {
		db := testlake.Open(t, dir)
		db.Run("CREATE TABLE t " + with + " AS SELECT 1 AS id, 1 AS p")
		tx := begin(t, db, "INSERT INTO t VALUES (2, 2)", "UPDATE t SET id = id + 1")
		if countDataFiles(t, dir) == 1 {
			t.Fatal("the update wrote no file")
		}
		if err := tx.Rollback(); err != nil {
			t.Fatal(err)
		}
		if db.Expect("SELECT * FROM t", "1|1"); countDataFiles(t, dir) != 1 {
			t.Errorf("%d data files are left, want 1", countDataFiles(t, dir))
		}
	})
}

func TestConflicts(t *testing.T) {
	for _, c := range []struct {
		ours, theirs string
		want         []string // nil for a conflict
	}{
		{"INSERT INTO t VALUES (4, 1)", "DELETE FROM t WHERE p = 1", []string{"3|2", "4|1"}},
		{"DELETE FROM t WHERE id = 1 AND p = 1", "DELETE FROM t WHERE p = 2", []string{"2|1"}},
		{"DELETE FROM t WHERE p = 1", "INSERT INTO t VALUES (4, 2)", []string{"3|2", "4|2"}},
		{"DELETE FROM t WHERE p = 1", "INSERT INTO t VALUES (4, 1)", nil},
		{"UPDATE t SET id = 7 WHERE id = 1", "DELETE FROM t WHERE id = 2", nil},
		{"UPDATE t SET id = 7 WHERE id = 3", "DELETE FROM t WHERE id = 3", nil},
		{"ALTER TABLE t ADD COLUMN a integer", "ALTER TABLE t ADD COLUMN b integer", nil},
	} {
		t.Run(c.ours+" after "+c.theirs, func(t *testing.T) {
			eachChangeable(t, func(t *testing.T, dir, with string) {
				db, other := testlake.Open(t, dir), testlake.Open(t, dir)
				db.Run("CREATE TABLE t " + with + " AS SELECT * FROM (VALUES (1, 1), (2, 1), (3, 2)) v(id, p)")
				tx := begin(t, db, c.ours)
				other.Run(c.theirs)
				want, wantErr := c.want, error(nil)
				if want == nil {
					want, wantErr = other.Rows("SELECT * FROM t"), errs.Conflict
				}
				if err := tx.Commit(); !errors.Is(err, wantErr) {
					t.Errorf("got %v, want %v", err, wantErr)
				}
				db.Expect("SELECT * FROM t", want...)
			})
		})
	}
}

func TestLargeInsertOverManyPartitionsFitsTheMemoryLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("writes 50 MB")
	}
	db := testlake.Open(t, t.TempDir()+"?memory_limit=24MB")
	db.Run(`CREATE TABLE t WITH (partitioned_by = ARRAY['p']) AS
		SELECT a * 1000 + b AS id, lpad(CAST(a * b AS varchar), 100, 'x') AS padding, b % 25 AS p
		FROM UNNEST(sequence(0, 449)) x(a), UNNEST(sequence(0, 999)) y(b)`)
	db.Expect("SELECT count(*), sum(id), count(DISTINCT p), count_if(id % 25 <> p), sum(length(padding)) FROM t", "450000|101249775000|25|0|45000000")
}

func TestWideValuesFitTheMemoryLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("writes 80 MB")
	}
	db := testlake.Open(t, t.TempDir()+"?memory_limit=48MB")
	db.Run(`CREATE TABLE t AS SELECT n, lpad(CAST(n AS varchar), 200000, 'xy') AS wide FROM UNNEST(sequence(1, 400)) x(n)`)
	db.Expect("SELECT sum(length(wide)), count_if(wide LIKE '%' || CAST(n AS varchar)) FROM t", "80000000|400")
}
