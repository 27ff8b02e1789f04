package files_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/testkit"
	"github.com/lakesql/lakesql/lake/internal/testlake"
)

const awkward = `SELECT * FROM (VALUES
	(BIGINT '9223372036854775807', 'a,"b"' || chr(10) || ' é', 1e0, DATE '2024-01-31', TIMESTAMP '2024-01-31 10:00:00.123456 Asia/Kolkata', true),
	(-1, '', 0.1e0 + 0.2e0, NULL, NULL, false), (2, '=1+1', -1e300, NULL, NULL, NULL), (NULL, NULL, NULL, NULL, NULL, NULL)) t(id, note, x, day, at, ok)`

var endings = []string{"parquet", "csv", "tsv", "csv.gz", "jsonl", "json.zst"}

func TestCopyReadsBackExactly(t *testing.T) {
	for _, dsn := range []string{t.TempDir(), "mem://"} {
		db := testkit.Open(t, dsn)
		for _, ending := range endings {
			if n := testkit.Run(t, db, "COPY ("+awkward+") TO 'out."+ending+"'"); n != 4 {
				t.Errorf("%s: %d rows", ending, n)
			}
			testkit.Want(t, db, `SELECT count(*), typeof(max(x)) FROM (SELECT * FROM "out.`+ending+`" INTERSECT ALL `+awkward+`)`, "4,double")
		}
	}
}

func TestCopyLosesNoRowOfNullTexts(t *testing.T) {
	const copyOut = "COPY (SELECT * FROM (VALUES ('a', 'b'), (NULL, NULL)) t (x, y)) TO 'out.csv'"
	db := testkit.Open(t, t.TempDir())
	testkit.Fails(t, db, copyOut, lakesql.ErrData, "keep_empty_rows")
	testkit.Run(t, db, copyOut+" WITH (keep_empty_rows = true)")
	testkit.Want(t, db, "SELECT count(*), count(x) FROM read_csv('out.csv', keep_empty_rows => true)", "2,1")
}

func TestDuckDBReadsWhatCopyWrote(t *testing.T) {
	python, dir := testkit.Address(t, "DUCKDB"), t.TempDir()
	args := []string{"-c", `import duckdb, sys
for path in sys.argv[1:]:
    print(duckdb.sql(f"SELECT count(*), max(id), max(length(note)), max(x) FILTER (x < 1), min(x), max(day)::varchar, max(epoch_us(\"at\"::timestamptz)), count(ok) FROM '{path}'").fetchone())`}
	for _, ending := range endings {
		testkit.Run(t, testkit.Open(t, dir), "COPY ("+awkward+") TO 'out."+ending+"'")
		args = append(args, filepath.Join(dir, "out."+ending))
	}
	out, err := exec.CommandContext(t.Context(), python, args...).CombinedOutput()
	if want := "(4, 9223372036854775807, 8, 0.30000000000000004, -1e+300, '2024-01-31', 1706675400123456, 2)\n"; string(out) != strings.Repeat(want, len(endings)) {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestCopyReplacesNothingUnlessTold(t *testing.T) {
	dir := tree{"a.csv": "old\n"}.write(t)
	db := testkit.Open(t, dir)
	testkit.Run(t, db, "CREATE TABLE d AS SELECT 1 AS n", "CREATE TABLE h WITH (table_type = 'hive') AS SELECT 1 AS n")
	const failing = "COPY (SELECT 1 / (n - 5000) AS n FROM UNNEST(sequence(1, 9000)) u(n)) TO "
	testkit.Fails(t, db, "COPY d TO 'a.csv'", lakesql.ErrAlreadyExists, "overwrite")
	testkit.Fails(t, db, failing+"'a.csv' (OVERWRITE)", lakesql.ErrData)
	testkit.Fails(t, db, failing+"'b.csv'", lakesql.ErrData)
	testkit.Fails(t, db, "COPY d TO 'd/_delta_log/00000000000000000001.json'", lakesql.ErrInvalid, "inside the table")
	testkit.Fails(t, db, "COPY d TO 'h/x.parquet'", lakesql.ErrInvalid, "inside the table")
	testkit.Fails(t, db, "COPY d TO '../b.csv'", lakesql.ErrDenied)
	testkit.Fails(t, db, "COPY d TO 'b.xlsx'", lakesql.ErrInvalid, "ending")
	testkit.Fails(t, db, "COPY (SELECT 1 AS n, 2 AS n) TO 'b.csv'", lakesql.ErrInvalid, "distinct names")
	testkit.Fails(t, testkit.Open(t, dir+"?readonly=true"), "COPY d TO 'b.csv'", lakesql.ErrReadOnly)
	content := func() string {
		entries, err := os.ReadDir(dir)
		text, readErr := os.ReadFile(filepath.Join(dir, "a.csv"))
		testkit.Must(t, errors.Join(err, readErr))
		return fmt.Sprint(len(entries), " ", string(text))
	}
	if got := content(); got != "3 old\n" {
		t.Errorf("got %q", got)
	}
	testkit.Run(t, db, "COPY (SELECT 'a;b', 2) TO 'a.csv' WITH (overwrite = true, header = false, separator = ';')")
	if got := content(); got != "3 \"a;b\";2\n" {
		t.Errorf("got %q", got)
	}
}

func TestOneOfRacingCopiesWins(t *testing.T) {
	for _, width := range []int{1, 17_000} { // the second is too large to be held
		db, results := testkit.Open(t, t.TempDir()), make([]error, 3)
		var wg sync.WaitGroup
		for i := range results {
			wg.Go(func() {
				_, results[i] = db.Exec("COPY (SELECT ? AS who, rpad('x', ?, 'x') AS s FROM UNNEST(sequence(1, 1000))) TO 'a.csv'", i, width)
			})
		}
		wg.Wait()
		var winners []string
		for i, err := range results {
			if err == nil {
				winners = append(winners, fmt.Sprint(i, ",1000"))
			} else {
				testkit.WantError(t, err, lakesql.ErrAlreadyExists)
			}
		}
		testkit.Want(t, db, `SELECT who, count(*) FROM "a.csv" GROUP BY who`, strings.Join(winners, "; "))
	}
}

func TestCopyIsWholeOrAbsentWhereverTheStoreDies(t *testing.T) {
	for _, options := range []string{"", "(overwrite)"} {
		for step, struck := 1, true; struck; step++ {
			dir, requests := t.TempDir(), 0
			var mu sync.Mutex
			db := testkit.Open(t, testlake.Probe("copy", dir, func(_ testlake.Request, perform func() error) error {
				mu.Lock()
				defer mu.Unlock()
				if requests++; requests < step {
					return perform()
				}
				return errors.New("the store is down")
			}))
			_, err := db.Exec("COPY (SELECT 1 AS n) TO 'a.csv' " + options)
			text, _ := os.ReadFile(filepath.Join(dir, "a.csv"))
			if struck = requests >= step; (string(text) == "n\n1\n") != (err == nil) || err != nil && (text != nil || !struck) {
				t.Fatalf("step %d gave %v, and left %q", step, err, text)
			}
		}
	}
}

func TestCopiedTextIsNotTakenForSeparators(t *testing.T) {
	db := testkit.Open(t, "mem://")
	for _, mark := range []string{",", ";", "|", "\t"} {
		testkit.Run(t, db, `COPY (SELECT 'x`+mark+`y' AS "a`+mark+`b") TO 'out.csv' WITH (overwrite = true)`)
		testkit.Want(t, db, `SELECT length("a`+mark+`b") FROM "out.csv"`, "3")
	}
}
