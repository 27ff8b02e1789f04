// Package catalogtest holds what the tests of catalogs and of Hive tables share.
package catalogtest

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/testkit"
)

// A DB fails its test on any error that the test did not ask for.
type DB struct {
	*sql.DB
	t testing.TB
}

// Open returns a DB that is closed with the test.
func Open(t testing.TB, dsn string) DB {
	t.Helper()
	db, err := sql.Open("lake", dsn)
	Must(t, err)
	t.Cleanup(func() { Must(t, db.Close()) })
	return DB{db, t}
}

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// FreshName returns a name that a shared server has not seen.
func FreshName() string { return "t" + strings.ToLower(rand.Text()[:12]) }

// Run runs statements.
func (db DB) Run(statements ...string) {
	db.t.Helper()
	for _, statement := range statements {
		if _, err := db.ExecContext(db.t.Context(), statement); err != nil {
			db.t.Fatalf("%s: %v", statement, err)
		}
	}
}

// Text returns a query's rows as in "1,a; 2,NULL", and the work that it took.
func (db DB) Text(query string, args ...any) (text string, work lakesql.Counters, err error) {
	ctx, counters := lakesql.WithCounters(db.t.Context())
	spell := func(v sql.NullString) string { return strings.TrimSuffix(testkit.OrNull(v), "T00:00:00Z") }
	lines, err := testkit.Lines(ctx, db, ",", spell, query, args...)
	return strings.Join(lines, "; "), counters(), err
}

// Want checks a query's rows, spelt as by Text, and returns the work that it took.
func (db DB) Want(query, want string, args ...any) lakesql.Counters {
	db.t.Helper()
	got, work, err := db.Text(query, args...)
	if err != nil || got != want {
		db.t.Errorf("%s\n got: %s (error: %v)\nwant: %s", query, got, err, want)
	}
	return work
}

// Fails checks that a statement gives an error of a kind, with all of parts in its text.
func (db DB) Fails(statement string, kind error, parts ...string) {
	db.t.Helper()
	_, _, err := db.Text(statement)
	WantError(db.t, err, kind, parts...)
}

// WantError checks that err is of a kind, unless that is nil, and has all of parts in its text.
func WantError(t testing.TB, err, kind error, parts ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) {
		t.Errorf("got the error %v, want one of kind %v", err, kind)
		return
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error %q lacks %q", err, part)
		}
	}
}

// Put writes a file, and the folders above it.
func Put(t testing.TB, path string, data []byte) {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	Must(t, os.WriteFile(path, data, 0o666))
}

// Files returns the relative paths of the files under dir.
func Files(t testing.TB, dir string) (files []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	})
	if !errors.Is(err, fs.ErrNotExist) {
		Must(t, err)
	}
	return files
}

// Copy returns a copy of a folder, under the given name in a temporary one.
func Copy(t testing.TB, dir, name string) string {
	t.Helper()
	copied := filepath.Join(t.TempDir(), name)
	Must(t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

// DataFile returns a Parquet or ORC file with the rows of a query.
func DataFile(t testing.TB, format, query string) []byte {
	t.Helper()
	dir := t.TempDir()
	Open(t, dir).Run("CREATE TABLE t WITH (table_type = 'hive', format = '" + format + "') AS " + query)
	files, err := filepath.Glob(filepath.Join(dir, "t", "part-*"))
	if err != nil || len(files) != 1 {
		t.Fatalf("%s made the files %v (error: %v)", query, files, err)
	}
	data, err := os.ReadFile(files[0])
	Must(t, err)
	return data
}
