package iceberg_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/testkit"
)

const testdata = "../../../testdata/iceberg"

type session interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func open(tb testing.TB, dsn string) *sql.DB {
	tb.Helper()
	db, err := sql.Open("lake", dsn)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = db.Close() })
	return db
}

// newLake returns an empty catalog and the folder of its table t, once the statements have run.
func newLake(tb testing.TB, statements ...string) (db *sql.DB, dir string) {
	tb.Helper()
	root := tb.TempDir()
	db = open(tb, root)
	run(tb, db, statements...)
	return db, filepath.Join(root, "t")
}

func run(tb testing.TB, s session, statements ...string) {
	tb.Helper()
	for _, statement := range statements {
		if _, err := s.ExecContext(tb.Context(), statement); err != nil {
			tb.Fatalf("%s: %v", statement, err)
		}
	}
}

// query returns the rows sorted, with spaces between them and commas between their values.
func query(ctx context.Context, s session, text string) (string, error) {
	lines, err := testkit.Lines(ctx, s, ",", testkit.OrNull, text)
	slices.Sort(lines)
	return strings.Join(lines, " "), err
}

func value(tb testing.TB, s session, text string) string {
	tb.Helper()
	got, err := query(tb.Context(), s, text)
	if err != nil {
		tb.Fatalf("%s: %v", text, err)
	}
	return got
}

// expect checks a query's rows, and returns the work that it took.
func expect(tb testing.TB, s session, text, want string) lakesql.Counters {
	tb.Helper()
	ctx, counters := lakesql.WithCounters(tb.Context())
	if got, err := query(ctx, s, text); err != nil || got != want {
		tb.Errorf("%s\n got %s (%v)\nwant %s", text, got, err, want)
	}
	return counters()
}

func expectError(tb testing.TB, s session, text string, kind error, words string) {
	tb.Helper()
	if _, err := query(tb.Context(), s, text); !errors.Is(err, kind) || !strings.Contains(err.Error(), words) {
		tb.Errorf("%s gives %v, want %q with %q", text, err, kind, words)
	}
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func glob(tb testing.TB, dir, pattern string) []string {
	tb.Helper()
	names, err := filepath.Glob(filepath.Join(dir, pattern))
	check(tb, err)
	return names
}

// editMetadata writes the next version of a table, with one piece of its JSON replaced.
func editMetadata(tb testing.TB, dir, old, replacement string) {
	tb.Helper()
	name := func(version int) string {
		return filepath.Join(dir, "metadata", fmt.Sprintf("v%d.metadata.json", version))
	}
	newest := 0
	for _, file := range glob(tb, dir, "metadata/v*.json") {
		number, _ := strconv.Atoi(strings.TrimSuffix(filepath.Base(file)[1:], ".metadata.json"))
		newest = max(newest, number)
	}
	document, err := os.ReadFile(name(newest))
	if check(tb, err); !strings.Contains(string(document), old) {
		tb.Fatalf("%s is not in %s", old, document)
	}
	check(tb, os.WriteFile(name(newest+1), []byte(strings.ReplaceAll(string(document), old, replacement)), 0o600))
}

func pyiceberg(tb testing.TB, args ...string) string {
	tb.Helper()
	command := exec.CommandContext(tb.Context(), testkit.Address(tb, "PYICEBERG"), append([]string{"-B", testdata + "/peer.py"}, args...)...)
	var log strings.Builder
	command.Stderr = &log
	out, err := command.Output()
	if err != nil {
		tb.Fatalf("PyIceberg %v: %v\n%s", args, err, &log)
	}
	return string(out)
}
