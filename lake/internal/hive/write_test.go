package hive_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
)

func TestEmptyTableKeepsItsSchema(t *testing.T) {
	dir := t.TempDir()
	ct.Open(t, dir).Run(`CREATE TABLE t (id bigint NOT NULL, "at" timestamp(3), tags map(varchar, array(integer)), ok boolean DEFAULT true, code varchar, day date)
		WITH (table_type = 'hive', partitioned_by = ARRAY['code', 'day'])`)
	db := ct.Open(t, dir)
	db.Want(columnsOfT, "id,bigint; at,timestamp(3); tags,map(varchar, array(integer)); ok,boolean; code,varchar; day,date")
	db.Run("INSERT INTO t (id, code, day) VALUES (1, '7', DATE '2024-02-29'), (2, NULL, NULL)", "ALTER TABLE t ADD COLUMN note varchar")
	db.Want("SELECT *, typeof(code) FROM t ORDER BY id", "1,NULL,NULL,true,NULL,7,2024-02-29,varchar; 2,NULL,NULL,true,NULL,NULL,NULL,varchar")
	db.Fails("INSERT INTO t (code) VALUES ('x')", nil, "id")
	for _, text := range []string{"", "__HIVE_DEFAULT_PARTITION__"} {
		db.Fails("INSERT INTO t (id, code) VALUES (3, '"+text+"')", errs.Data, `"code"`, "NULL")
	}
	db.Fails("DELETE FROM t WHERE id = 1", errs.Unsupported, "Hive table")
}

func TestWhatCannotBeCreated(t *testing.T) {
	db := ct.Open(t, t.TempDir())
	for definition, reason := range map[string]string{
		"(a bigint) WITH (table_type = 'hive', format = 'AVRO')":                            "AVRO",
		"(a bigint) WITH (table_type = 'hive', bucket_count = 4)":                           "bucket_count",
		"(a bigint) WITH (table_type = 'hive', partitioned_by = ARRAY['a'])":                "not a partition key",
		"(a bigint) WITH (table_type = 'hive', partitioned_by = ARRAY['b'])":                `"b"`,
		"(a bigint, b varbinary) WITH (table_type = 'hive', partitioned_by = ARRAY['b'])":   "varbinary",
		"(a bigint, b bigint) WITH (table_type = 'hive', partitioned_by = ARRAY['b', 'B'])": "twice",
	} {
		db.Fails("CREATE TABLE t "+definition, nil, reason)
	}
	db.Want("SHOW TABLES", "")
}

func TestAppendToAnotherWritersFolder(t *testing.T) {
	dir := folder(t, map[string]string{"Year=2023/a.parquet": "1 AS id"})
	db := ct.Open(t, dir)
	db.Run("INSERT INTO t VALUES (2, 2023), (3, 2024)")
	db.Want(`SELECT id, "$partition" FROM t ORDER BY id`, "1,Year=2023; 2,Year=2023; 3,Year=2024")
	db.Run("ALTER TABLE t ADD COLUMN note varchar", "INSERT INTO t VALUES (4, 'new', 2024)")
	db.Want("SELECT * FROM t WHERE year = 2024 ORDER BY id", "3,NULL,2024; 4,new,2024")

	ct.Must(t, os.RemoveAll(filepath.Join(dir, "t/Year=2023")))
	db.Want("SELECT id FROM t ORDER BY id", "3; 4")
}

const threePartitions = "INSERT INTO t VALUES (1, 'a'), (1, 'b'), (1, 'c')"

const createT = "CREATE TABLE t (id bigint, p varchar) WITH (table_type = 'hive', partitioned_by = ARRAY['p'])"

// A store that fails from some request on is what a killed writer leaves behind.
func TestCommitIsWholeOrAbsent(t *testing.T) {
	for step := int64(1); ; step++ {
		store := ct.NewStore(t)
		db := ct.Open(t, store.Root)
		db.Run(createT)
		var changes atomic.Int64
		store.Watch(func(operation, _ string) error {
			if (operation == "create" || operation == "remove") && changes.Add(1) >= step {
				return errors.New("killed")
			}
			return nil
		})
		_, err := db.Exec(threePartitions)
		store.Watch(nil)
		db.Run("INSERT INTO t VALUES (10, 'a')")
		if err == nil {
			db.Want("SELECT sum(id) FROM t", "13")
			return
		}
		db.Want("SELECT sum(id) FROM t", "10")
	}
}

func TestReadersSeeWholeCommits(t *testing.T) {
	dir := t.TempDir()
	ct.Open(t, dir).Run(createT)
	const writers, commits = 3, 8
	var running sync.WaitGroup
	var done atomic.Int64
	for range writers {
		db := ct.Open(t, dir)
		running.Go(func() {
			defer done.Add(1)
			for range commits {
				if _, err := db.Exec(threePartitions); err != nil {
					t.Error(err)
				}
			}
		})
	}
	db := ct.Open(t, dir)
	for done.Load() < writers {
		db.Want("SELECT count_if(p = 'a') = count_if(p = 'c') AND count(*) % 3 = 0 FROM t", "true")
	}
	running.Wait()
	db.Want("SELECT count(*) FROM t", fmt.Sprint(3*writers*commits))
	for _, file := range ct.Files(t, filepath.Join(dir, "t/_lakesql")) {
		if !strings.HasPrefix(file, "schema-") {
			t.Errorf("%s is left", file)
		}
	}
}

func TestRacesOnTheDeclaration(t *testing.T) {
	db := ct.Open(t, t.TempDir())
	for _, c := range []struct {
		statement string
		kind      error
	}{
		{"CREATE TABLE t WITH (table_type = 'hive') AS SELECT 1 AS id", errs.AlreadyExists},
		{"ALTER TABLE t ADD COLUMN c bigint", errs.Conflict},
	} {
		loser, err := db.Begin()
		ct.Must(t, err)
		_, err = loser.Exec(c.statement)
		ct.Must(t, err)
		db.Run(c.statement)
		ct.WantError(t, loser.Commit(), c.kind)
		db.Want("SELECT count(*) FROM t", "1")
	}
}
