package sqlexec_test

import (
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/testkit"
)

func TestKeysPruneByStatistics(t *testing.T) {
	eachFormat(t, func(t *testing.T, dir, with string) {
		db := testkit.Open(t, dir+"?memory_limit=8MB")
		testkit.Run(t, db, "CREATE TABLE t (id bigint PRIMARY KEY, n bigint)"+with+")")
		from := func(first, thousands int) string {
			return fmt.Sprintf("INSERT INTO t SELECT %d + 2 * n, 0 FROM "+numbers, first, thousands)
		}
		// The last has more keys than memory keeps.
		for _, rising := range []string{from(0, 1), from(10_000, 1), "INSERT INTO t VALUES (20000, 0)", from(30_000, 10), from(100_000, 300)} {
			if read := filesRead(t, db, rising); read != 0 {
				t.Errorf("%s read %d files", rising, read)
			}
		}
		for statement, want := range map[string]int64{
			"INSERT INTO t VALUES (1, 0), (30001, 0)":                     2,
			"INSERT INTO t VALUES (10000, 0) ON CONFLICT (id) DO NOTHING": 1,
			"MERGE INTO t USING (VALUES 10002) s (id) ON t.id = s.id WHEN MATCHED AND n > 0 THEN DELETE WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)": 1,
		} {
			tx := begin(t, db, sql.LevelDefault)
			if read := filesRead(t, tx, statement); read != want {
				t.Errorf("%s read %d files, want %d", statement, read, want)
			}
			testkit.Must(t, tx.Rollback())
		}
	})
}

func TestMoreKeysThanMemoryKeeps(t *testing.T) {
	eachFormat(t, func(t *testing.T, dir, with string) {
		db := testkit.Open(t, dir+"?memory_limit=16MB")
		testkit.Run(t, db, "CREATE TABLE t (name varchar PRIMARY KEY)"+with+")", "INSERT INTO t VALUES 'k0000077777'")
		insert := func(key string) string {
			return fmt.Sprintf("INSERT INTO t SELECT 'k' || lpad(CAST(%s AS varchar), 10, '0') FROM "+numbers, key, 100)
		}
		testkit.Fails(t, db, insert("n"), errs.Constraint, "k0000077777")
		testkit.Fails(t, db, insert("100000 + least(n, 99998)"), errs.Constraint, "k0000199998")
		testkit.Fails(t, db, insert("100000 + n % 99000"), errs.Constraint)
		testkit.Run(t, db, insert("2 * n"))
		testkit.Want(t, db, "SELECT count(*), count(DISTINCT name) FROM t", "100001,100001")
	})
}

// together runs work on eight goroutines, which share two sql.DBs.
func together(t *testing.T, dir string, work func(db *sql.DB, worker int)) {
	dbs := []*sql.DB{testkit.Open(t, dir), testkit.Open(t, dir)}
	var running sync.WaitGroup
	for worker := range 8 {
		running.Go(func() { work(dbs[worker%2], worker) })
	}
	running.Wait()
}

func TestRacingWritersKeepKeys(t *testing.T) {
	eachFormat(t, func(t *testing.T, dir, with string) {
		db := testkit.Open(t, dir)
		testkit.Run(t, db, "CREATE TABLE t (id bigserial, name varchar UNIQUE, n integer)"+with+")")
		var won atomic.Int64
		together(t, dir, func(db *sql.DB, worker int) {
			if _, err := db.ExecContext(t.Context(), "INSERT INTO t (name) VALUES 'same'"); err == nil {
				won.Add(1)
			} else if !errors.Is(err, errs.Constraint) {
				t.Error(err)
			}
			for _, statement := range []string{
				fmt.Sprintf("INSERT INTO t (name) VALUES 'own %d'", worker),
				"INSERT INTO t (name, n) VALUES ('counter', 1) ON CONFLICT (name) DO UPDATE SET n = t.n + 1",
				"INSERT INTO t (n) SELECT -1 WHERE NOT EXISTS (SELECT 1 FROM t WHERE n = -1)",
			} {
				if _, err := db.ExecContext(t.Context(), statement); err != nil {
					t.Errorf("%s: %v", statement, err)
				}
			}
		})
		if won.Load() != 1 {
			t.Errorf("%d writers stored one key", won.Load())
		}
		testkit.Want(t, db, "SELECT count(*), count(DISTINCT id), count(DISTINCT name), max(n) FROM t", "11,11,10,8")
	})
}

func TestLastInsertID(t *testing.T) {
	db := testkit.Open(t, "mem://lake")
	testkit.Run(t, db, "CREATE TABLE t (id serial PRIMARY KEY, n integer)", "CREATE TABLE plain (id integer)")
	for _, c := range []struct {
		statement string
		want      int64
	}{
		{"INSERT INTO t (n) VALUES 1, 2, 3", 3},
		{"INSERT INTO t VALUES (10, 1)", 10},
		{"INSERT INTO t DEFAULT VALUES", 11},
		{"INSERT INTO t VALUES (1, 1) ON CONFLICT DO NOTHING", 0},
		{"UPDATE t SET n = 0", 0},
		{"INSERT INTO plain VALUES 5", 0},
	} {
		result, err := db.ExecContext(t.Context(), c.statement)
		testkit.Must(t, err)
		if got, err := result.LastInsertId(); got != c.want || err != nil {
			t.Errorf("%s: got %d, %v, want %d", c.statement, got, err, c.want)
		}
	}
}

func TestGeneratedColumnsDoNotDependOnTheZone(t *testing.T) {
	dir := t.TempDir()
	tokyo := testkit.Open(t, dir+"?timezone=Asia/Tokyo")
	testkit.Run(t, tokyo, "CREATE TABLE t (n integer, seen timestamp(6) with time zone, day date GENERATED ALWAYS AS (CAST(seen AS date)))",
		"INSERT INTO t (seen) VALUES TIMESTAMP '2024-03-01 08:00:00 +09:00'")
	testkit.Run(t, testkit.Open(t, dir+"?timezone=America/Lima"), "UPDATE t SET n = 1")
	testkit.Want(t, tokyo, "SELECT n, day FROM t", "1,2024-02-29")
}

// An ORM pairs the returned rows with its own by position.
func TestUpsertsReturnRowsInTheirOrder(t *testing.T) {
	db := testkit.Open(t, "mem://lake?threads=4")
	testkit.Run(t, db, "CREATE TABLE t (id bigserial, k bigint UNIQUE)", fmt.Sprintf("INSERT INTO t (k) SELECT 2 * n FROM "+numbers, 10))
	var values, all, odd []string
	for _, k := range rand.New(rand.NewPCG(1, 1)).Perm(5000) {
		if values, all = append(values, fmt.Sprint("(", k, ")")), append(all, fmt.Sprint(k)); k%2 == 1 {
			odd = append(odd, fmt.Sprint(k))
		}
	}
	for action, want := range map[string][]string{"NOTHING": odd, "UPDATE SET k = excluded.k": all} {
		tx := begin(t, db, sql.LevelDefault)
		got, err := testkit.Lines(t.Context(), tx, ",", testkit.OrNull, "INSERT INTO t (k) VALUES "+strings.Join(values, ", ")+" ON CONFLICT (k) DO "+action+" RETURNING k")
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("DO %s: got %.80s…, %v", action, strings.Join(got, " "), err)
		}
		testkit.Must(t, tx.Rollback())
	}
}

func TestAMergeLargerThanMemory(t *testing.T) {
	db := testkit.Open(t, t.TempDir()+"?memory_limit=16MB")
	rows := fmt.Sprintf("SELECT %%s AS id, lpad('%%s', 100, '.') AS text FROM "+numbers, 200)
	testkit.Run(t, db, "CREATE TABLE t (id bigint PRIMARY KEY, text varchar)", "INSERT INTO t "+fmt.Sprintf(rows, "2 * n", "old"),
		"MERGE INTO t USING ("+fmt.Sprintf(rows, "3 * n", "new")+`) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
		WHEN NOT MATCHED BY SOURCE AND t.id >= 600 THEN DELETE`)
	// Below 600, 200 even numbers are no multiples of 3.
	testkit.Want(t, db, "SELECT ltrim(text, '.'), count(*), count(DISTINCT id) FROM t GROUP BY 1", "new,200000,200000; old,200,200")
}

func TestDoNothingWithMoreKeysThanMemoryKeeps(t *testing.T) {
	db := testkit.Open(t, t.TempDir()+"?memory_limit=16MB")
	testkit.Run(t, db, "CREATE TABLE t (name varchar UNIQUE, n bigint)",
		fmt.Sprintf("INSERT INTO t SELECT lpad(CAST(nullif(n %% 100000, 0) AS varchar), 200, '0'), n FROM "+numbers+" ON CONFLICT DO NOTHING", 110))
	testkit.Want(t, db, "SELECT count(*), count(name) FROM t", "100001,99999")
}
