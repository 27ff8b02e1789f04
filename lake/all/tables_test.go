package all

import (
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"testing"

	_ "github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/testkit"
)

const sales = "../../testdata/sales"

func (s server) dsn() string {
	options := url.Values{}
	for name, value := range s.options {
		options.Set(name, value)
	}
	return s.root + "?" + options.Encode()
}

func openDB(t *testing.T, dsn string) *sql.DB {
	t.Helper()
	db, err := sql.Open("lake", dsn)
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	return db
}

// texts returns the rows of a query, sorted.
func texts(t *testing.T, db *sql.DB, query string) (found []string) {
	t.Helper()
	found, err := testkit.Lines(t.Context(), db, "", func(v sql.NullString) string { return v.String }, query)
	check(t, err)
	slices.Sort(found)
	return found
}

func TestTablesReadAsTheyDoOnDisk(t *testing.T) {
	local := openDB(t, sales)
	for _, name := range everyStore {
		t.Run(name, func(t *testing.T) {
			s := reach(t, name)
			store, files := s.store(t), os.DirFS(sales)
			check(t, fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				data, err := fs.ReadFile(files, path)
				return errors.Join(err, storage.Put(t.Context(), store, s.root+"/"+path, data))
			}))
			remote := openDB(t, s.dsn())
			tables := texts(t, local, `SELECT table_schema || '.' || table_name FROM information_schema.tables WHERE table_schema <> 'information_schema'`)
			if len(tables) < 3 {
				t.Fatalf("found only %v", tables)
			}
			for _, table := range tables {
				query := "SELECT * FROM " + table
				if got, want := texts(t, remote, query), texts(t, local, query); len(want) == 0 || !slices.Equal(got, want) {
					t.Errorf("%s: got %d rows, which differ from the %d on disk", table, len(got), len(want))
				}
			}
		})
	}
}

func TestTablesAreWrittenAndDropped(t *testing.T) {
	for _, name := range everyStore {
		for _, kind := range []string{"delta", "iceberg", "hive"} {
			t.Run(name+"/"+kind, func(t *testing.T) {
				s := reach(t, name)
				db := openDB(t, s.dsn())
				_, err := db.Exec(`CREATE TABLE t WITH (table_type = '` + kind + `', partitioned_by = ARRAY['k']) AS SELECT 1 AS n, 'a/b%' AS k`)
				check(t, err)
				_, err = db.Exec(`INSERT INTO t VALUES (2, 'c d')`)
				check(t, err)
				if got := texts(t, openDB(t, s.dsn()), "SELECT k || CAST(n AS varchar) FROM t"); !slices.Equal(got, []string{"a/b%1", "c d2"}) {
					t.Errorf("got %v", got)
				}
				_, err = db.Exec("DROP TABLE t")
				check(t, err)
				if left := names(t, s.store(t), s.root, storage.Listing{Recursive: true}); len(left) > 0 {
					t.Errorf("DROP TABLE left %v", left)
				}
			})
		}
	}
}
