package lake_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
	"github.com/lakesql/lakesql/lake/internal/testlake"
)

// eachStore runs test on a disk, where the fence uses locks, and on an object store, where it uses marks.
func eachStore(t *testing.T, test func(t *testing.T, newDSN func() string)) {
	t.Run("disk", func(t *testing.T) { test(t, t.TempDir) })
	t.Run("object store", func(t *testing.T) { test(t, func() string { return ct.NewStore(t).Root + "/lake" }) })
}

func isRaceLost(err error) bool {
	return errors.Is(err, errs.Conflict) || errors.Is(err, errs.TableNotFound) || errors.Is(err, errs.FileRemoved)
}

func TestDropBesideInserts(t *testing.T) {
	eachStore(t, func(t *testing.T, newDSN func() string) {
		for trial := range 18 {
			dsn, kind := newDSN(), kinds[trial%3]
			db := ct.Open(t, dsn)
			db.Run(create("t", kind))
			var writers sync.WaitGroup
			inserted := make(chan struct{}, 1000)
			for range 2 {
				other := ct.Open(t, dsn)
				writers.Go(func() {
					for range cap(inserted) / 2 {
						_, err := other.Exec("INSERT INTO t VALUES (2, 'y'), (3, 'z')")
						if inserted <- struct{}{}; err != nil {
							if !isRaceLost(err) {
								t.Errorf("%s: %v", kind, err)
							}
							return
						}
					}
				})
			}
			for range trial % 4 {
				<-inserted
			}
			db.Run("DROP TABLE t")
			writers.Wait()
			db.Fails("SELECT * FROM t", errs.TableNotFound)
			db.Want("SHOW TABLES", "")
			db.Run(create("t", kinds[trial/3%3]))
			db.Want("SELECT * FROM t", "1,x")
		}
	})
}

func TestOneOfRacingCreatesWins(t *testing.T) {
	eachStore(t, func(t *testing.T, newDSN func() string) {
		for range 8 {
			dsn := newDSN()
			var racers sync.WaitGroup
			won := make(chan string, 4)
			for _, kind := range append(kinds[:3:3], "view") {
				db, statement := ct.Open(t, dsn), "CREATE TABLE t WITH (table_type = '"+kind+"')"
				if kind == "view" {
					statement = "CREATE VIEW t"
				}
				racers.Go(func() {
					if _, err := db.Exec(statement + " AS SELECT '" + kind + "' AS kind"); err == nil {
						won <- kind
					} else if !errors.Is(err, errs.AlreadyExists) {
						t.Errorf("%s: %v", kind, err)
					}
				})
			}
			if racers.Wait(); len(won) != 1 {
				t.Fatalf("%d statements made the table", len(won))
			}
			ct.Open(t, dsn).Want("SELECT * FROM t", <-won)
		}
	})
}

func TestCommitDoesNotReachTheNextTableOfTheName(t *testing.T) {
	for _, kind := range kinds {
		for _, end := range []string{"DROP TABLE t", "ALTER TABLE t RENAME TO u"} {
			db := ct.Open(t, t.TempDir())
			db.Run(create("t", kind))
			tx, err := db.Begin()
			ct.Must(t, err)
			_, err = tx.Exec("INSERT INTO t VALUES (2, 'y')")
			ct.Must(t, err)
			db.Run(end, create("t", kind))
			ct.WantError(t, tx.Commit(), errs.Conflict)
			db.Want("SELECT * FROM t", "1,x")
		}
	}
}

// killedAtEachStep runs a statement on a store that fails from its first change on, then from its second, and so on.
func killedAtEachStep(t *testing.T, setUp []string, statement string, check func(db ct.DB, dir string, failed bool)) {
	name := ct.FreshName()
	for step, failed := int64(1), true; failed; step++ {
		dir := t.TempDir()
		ct.Open(t, testlake.Probe(name, dir, testlake.Passing)).Run(setUp...)
		var changes atomic.Int64
		_, err := ct.Open(t, testlake.Probe(name, dir, func(r testlake.Request, perform func() error) error {
			if slices.Contains([]string{"upload", "put", "remove"}, r.Verb) && changes.Add(1) >= step {
				return errors.New("killed")
			}
			return perform()
		})).Exec(statement)
		if failed = changes.Load() >= step; !failed {
			ct.Must(t, err)
		}
		check(ct.Open(t, testlake.Probe(name, dir, testlake.Passing)), dir, err != nil)
	}
}

func TestKilledDropIsFinishedByTheNext(t *testing.T) {
	for _, kind := range kinds {
		killedAtEachStep(t, []string{create("t", kind), "INSERT INTO t VALUES (2, 'y')"}, "DROP TABLE t", func(db ct.DB, dir string, _ bool) {
			if rows, _, err := db.Text("SELECT * FROM t ORDER BY id"); !errors.Is(err, errs.TableNotFound) && rows != "1,x; 2,y" {
				t.Errorf("%s: a part of the table is left: %s (error: %v)", kind, rows, err)
			}
			db.Run("DROP TABLE IF EXISTS t")
			if left := withoutMarks(ct.Files(t, dir)); len(left) > 0 {
				t.Errorf("%s: %v are left", kind, left)
			}
			db.Run(create("t", kind))
			db.Want("SELECT * FROM t", "1,x")
		})
	}
}

func TestKilledCreateLeavesTheTableOrItsName(t *testing.T) {
	for _, kind := range kinds {
		killedAtEachStep(t, nil, create("t", kind), func(db ct.DB, dir string, failed bool) {
			if _, _, err := db.Text("SELECT * FROM t"); failed && errors.Is(err, errs.TableNotFound) {
				db.Run(create("t", "hive"))
				if files := withoutMarks(ct.Files(t, dir)); len(files) != 1 {
					t.Errorf("%s: other engines would read %v", kind, files)
				}
			}
			db.Want("SELECT * FROM t", "1,x")
		})
	}
}

func TestNextWriteUndoesAKilledHiveInsert(t *testing.T) {
	killedAtEachStep(t, []string{create("t", "hive")}, "INSERT INTO t VALUES (2, 'a'), (2, 'b'), (2, 'c')", func(db ct.DB, dir string, _ bool) {
		db.Run("INSERT INTO t VALUES (3, 'x')")
		files := withoutMarks(ct.Files(t, dir)) // each has one row
		if db.Want("SELECT count(*) FROM t", fmt.Sprint(len(files))); len(files) != 2 && len(files) != 5 {
			t.Errorf("other engines would read %v", files)
		}
	})
}

func TestSchemaWithStrayFilesIsNoTable(t *testing.T) {
	file := ct.DataFile(t, "PARQUET", "SELECT 1 AS id")
	for _, stray := range []string{"extra.parquet", "notes.docx"} {
		dir := t.TempDir()
		for _, path := range []string{"orders/a.parquet", "customers/a.parquet", stray} {
			ct.Put(t, filepath.Join(dir, "sales", path), file)
		}
		db := ct.Open(t, dir)
		db.Fails("SELECT * FROM sales", errs.TableNotFound, "schema")
		db.Fails("DROP TABLE sales", errs.Invalid, "schema")
		db.Fails(`DROP TABLE sales."notes.docx"`, nil)
		db.Want("SHOW SCHEMAS", "information_schema; sales")
		ct.Must(t, os.RemoveAll(filepath.Join(dir, "sales/customers")))
		db.Fails("DROP TABLE sales", errs.Invalid, "schema")
		if files := ct.Files(t, dir); len(files) != 2 {
			t.Errorf("the files are now %v", files)
		}
	}
}

func TestCreateAdoptsNoFiles(t *testing.T) {
	for _, kind := range kinds {
		dir := t.TempDir()
		ct.Put(t, filepath.Join(dir, "orders/2023.xlsx"), []byte("mine"))
		ct.Put(t, filepath.Join(dir, "kept/.gitkeep"), nil)
		db := ct.Open(t, dir)
		db.Fails(strings.Replace(create("orders", kind), "TABLE", "TABLE IF NOT EXISTS", 1), errs.Invalid, "2023.xlsx")
		db.Fails("CREATE VIEW orders AS SELECT 1 AS id", errs.Invalid, "2023.xlsx")
		if files := ct.Files(t, dir); len(files) != 2 {
			t.Errorf("the files are now %v", files)
		}
		db.Run(create("kept", kind))
	}
}

func TestWhatADropLeavesIsNoTable(t *testing.T) {
	for _, kind := range kinds {
		dir := t.TempDir()
		db := ct.Open(t, dir)
		db.Run(create("t", kind))
		ct.Put(t, filepath.Join(dir, "t/export.csv"), []byte("id\n1\n"))
		db.Run("DROP TABLE t")
		db.Fails("SELECT * FROM t", errs.TableNotFound, "dropped")
		ct.Must(t, os.Remove(filepath.Join(dir, "t/export.csv")))
		db.Run(create("t", "hive"))
		db.Want("SELECT * FROM t", "1,x")
	}
}

func TestDropKeepsTheFilesThatIcebergShares(t *testing.T) {
	dir := t.TempDir()
	db := ct.Open(t, dir)
	db.Run(create("t", "iceberg"))
	metadata := filepath.Join(dir, "t/metadata/v1.metadata.json")
	text, err := os.ReadFile(metadata)
	ct.Must(t, err)
	ct.Put(t, metadata, []byte(strings.Replace(string(text), `"properties":{`, `"properties":{"gc.enabled":"false",`, 1)))
	db.Run("DROP TABLE t")
	db.Fails("SELECT * FROM t", errs.TableNotFound)
	if files := ct.Files(t, filepath.Join(dir, "t/data")); len(files) != 1 {
		t.Errorf("the data files are now %v", files)
	}
}

func TestDSNInsideATable(t *testing.T) {
	for kind, inside := range map[string][]string{"delta": {"t/p=x"}, "iceberg": {"t/data", "t/data/p=x"}} {
		dir := t.TempDir()
		ct.Open(t, dir).Run(create("t", kind))
		for _, folder := range inside {
			db := ct.Open(t, filepath.Join(dir, folder))
			db.Fails(`SELECT * FROM "`+filepath.Base(folder)+`"`, errs.Invalid, "inside the table")
			db.Fails(`SELECT * FROM "`+ct.Files(t, filepath.Join(dir, folder))[0]+`"`, errs.Invalid, "inside the table")
			db.Fails(create("u", kind), errs.Invalid)
		}
	}
}

func TestTypoInTheParentStartsNoWarehouse(t *testing.T) {
	dir := t.TempDir()
	db := ct.Open(t, filepath.Join(dir, "dta", "lake"))
	for _, statement := range []string{create("t", "delta"), "CREATE SCHEMA s", "CREATE VIEW v AS SELECT 1 AS id"} {
		db.Fails(statement, errs.Invalid, "dta")
	}
	if made, _ := os.ReadDir(dir); len(made) > 0 {
		t.Errorf("%v was made", made)
	}
}

func TestReadOnlyFolderIsDenied(t *testing.T) {
	for _, kind := range kinds {
		name, dir := ct.FreshName(), t.TempDir()
		ct.Open(t, testlake.Probe(name, dir, testlake.Passing)).Run(create("t", kind))
		db := ct.Open(t, testlake.Probe(name, dir, func(r testlake.Request, perform func() error) error {
			if slices.Contains([]string{"upload", "put", "remove"}, r.Verb) {
				return &os.PathError{Op: "open", Path: r.Path, Err: os.ErrPermission}
			}
			return perform()
		}))
		for _, statement := range []string{"INSERT INTO t VALUES (2, 'y')", "ALTER TABLE t ADD COLUMN c bigint", "DROP TABLE t", create("u", kind), "CREATE SCHEMA s"} {
			db.Fails(statement, errs.Denied)
		}
		db.Want("SELECT * FROM t", "1,x")
	}
}

func TestRename(t *testing.T) {
	for _, kind := range kinds {
		for _, dsn := range []string{t.TempDir(), "mem://"} {
			db := ct.Open(t, dsn)
			db.Run("CREATE SCHEMA s", create("t", kind), create("next", kind), "INSERT INTO t VALUES (2, 'y')", "INSERT INTO next VALUES (7, 'y')")
			db.Want("SELECT sum(id) FROM t", "3")
			db.Fails("ALTER TABLE t RENAME TO NEXT", errs.AlreadyExists)
			db.Fails("ALTER TABLE t RENAME TO absent.t", errs.SchemaNotFound)
			db.Run("ALTER TABLE t RENAME TO s.old", "ALTER TABLE next RENAME TO t", "INSERT INTO s.old VALUES (10, 'z')")
			db.Want("SELECT (SELECT sum(id) FROM t), (SELECT sum(id) FROM s.old)", "8,13")
			db.Fails("SELECT * FROM next", errs.TableNotFound)
			db.Run("DROP TABLE t", "DROP TABLE s.old", "DROP SCHEMA s")
		}
	}
	db := ct.Open(t, ct.NewStore(t).Root)
	db.Run(create("t", "iceberg"))
	db.Fails("ALTER TABLE t RENAME TO u", errs.Unsupported, "object store")
	db.Run("INSERT INTO t VALUES (2, 'y')")
}

func TestRenameBesideInserts(t *testing.T) {
	for _, kind := range kinds {
		dir := t.TempDir()
		db, other := ct.Open(t, dir), ct.Open(t, dir)
		db.Run(create("t", kind))
		acknowledged, started := 1, make(chan struct{})
		var writer sync.WaitGroup
		writer.Go(func() {
			for ; acknowledged < 1000; acknowledged++ {
				if acknowledged == 3 {
					close(started)
				}
				if _, err := other.Exec("INSERT INTO t VALUES (1, 'y')"); err != nil && acknowledged >= 3 {
					if !isRaceLost(err) {
						t.Errorf("%s: %v", kind, err)
					}
					return
				}
			}
		})
		<-started
		db.Run("ALTER TABLE t RENAME TO u")
		writer.Wait()
		db.Want("SELECT sum(id) FROM u", fmt.Sprint(acknowledged))
		db.Want("SHOW TABLES", "u")
	}
}

func TestKilledIcebergRenameIsFinishedByTheNextStatement(t *testing.T) {
	dir := t.TempDir()
	db := ct.Open(t, dir)
	db.Run(create("t", "iceberg"))
	ct.Put(t, filepath.Join(dir, "t/_lakesql/moving"), nil)
	ct.Must(t, os.Rename(filepath.Join(dir, "t"), filepath.Join(dir, "u")))
	ct.Open(t, dir+"?readonly=true").Want("SELECT * FROM u", "1,x")
	db.Run("INSERT INTO u VALUES (2, 'y')")
	db.Want("SELECT sum(id) FROM u", "3")
}

func TestViewsInAFolder(t *testing.T) {
	dir := t.TempDir()
	db := ct.Open(t, dir)
	db.Run("CREATE SCHEMA s", create("t", "delta"), "CREATE VIEW v AS SELECT id FROM t", "CREATE VIEW s.w AS SELECT id + 1 AS id FROM v")
	db.Want("SELECT table_name, table_type FROM information_schema.tables WHERE table_schema != 'information_schema' ORDER BY 1", "t,BASE TABLE; v,VIEW; w,VIEW")
	for _, statement := range []string{"CREATE VIEW V AS SELECT 1 AS id", "CREATE OR REPLACE VIEW t AS SELECT 1 AS id", create("v", "hive")} {
		db.Fails(statement, errs.AlreadyExists)
	}
	db.Fails("DROP TABLE v", nil, "view")
	db.Fails("DROP VIEW t", nil, "table")
	db.Fails("DROP SCHEMA s", errs.Invalid, "not empty")
	db.Run("CREATE OR REPLACE VIEW V AS SELECT id * 10 AS id FROM t", "ALTER VIEW s.w RENAME TO s.x")
	ct.Open(t, ct.Copy(t, dir, "moved")).Want("SELECT * FROM s.x", "11")
	db.Run("DROP VIEW s.x", "DROP VIEW v", "DROP VIEW IF EXISTS v", "DROP SCHEMA s", "DROP TABLE t")
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestSeveralTablesCommitAsOneInMemory(t *testing.T) {
	db := ct.Open(t, "mem://")
	db.Run(create("a", "delta"), create("b", "iceberg"), create("h", "hive"))
	inOne := func(statements ...string) (commit func() error) {
		tx, err := db.Begin()
		for _, statement := range statements {
			if err == nil {
				_, err = tx.Exec(statement)
			}
		}
		if err != nil {
			return func() error { return errors.Join(err, tx.Rollback()) }
		}
		return tx.Commit
	}
	var writers sync.WaitGroup
	for i := range 6 {
		writers.Go(func() {
			if err := inOne("INSERT INTO "+"ab"[i%2:][:1]+" VALUES (1, 'y')", "INSERT INTO "+"ba"[i%2:][:1]+" VALUES (1, 'y')")(); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	const sums = "SELECT (SELECT sum(id) FROM a), (SELECT sum(id) FROM b)"
	db.Want(sums, "7,7")

	commit := inOne("INSERT INTO a VALUES (100, 'y')", create("c", "delta"), "DELETE FROM b WHERE p = 'x'")
	db.Run("UPDATE b SET id = 2 WHERE p = 'x'")
	ct.WantError(t, commit(), errs.Conflict)
	db.Want(sums, "7,8")
	db.Fails("SELECT * FROM c", errs.TableNotFound)

	ct.Must(t, inOne(create("c", "iceberg"), create("d", "delta"), "DELETE FROM a")())
	db.Want("SELECT count(*) FROM (SELECT * FROM a UNION ALL SELECT * FROM c UNION ALL SELECT * FROM d)", "2")
	ct.WantError(t, inOne("INSERT INTO a VALUES (1, 'y')", "INSERT INTO h VALUES (1, 'y')")(), errs.Unsupported)
}
