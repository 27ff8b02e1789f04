package write_test

import (
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/testkit"
	"github.com/lakesql/lakesql/lake/internal/testlake"
	_ "github.com/lakesql/lakesql/lake/s3"
)

var tableTypes = []string{"delta", "iceberg", "hive"}

// writerRole, when set, makes the test binary a writer: its arguments are a DSN and statements. With
// a step other than 0, the DSN is a folder, and the process kills itself there.
const writerRole = "LAKESQL_TEST_WRITER_STEP"

func TestMain(m *testing.M) {
	step, err := strconv.Atoi(os.Getenv(writerRole))
	if err != nil {
		os.Exit(m.Run())
	}
	if err := runWriter(step, os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

func runWriter(step int, dsn string, statements []string) error {
	if step != 0 {
		dsn = testlake.Probe(stepProbe, dsn, atStep(step, isWrite, func() error {
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
			select {}
		}))
	}
	db, err := sql.Open("lake", dsn)
	for i := 0; err == nil && i < len(statements); i++ {
		_, err = db.Exec(statements[i])
	}
	return err
}

func spawnWriter(t *testing.T, step int, dsn string, statements ...string) (output string, err error) {
	command := exec.CommandContext(t.Context(), os.Args[0], append([]string{dsn}, statements...)...)
	command.Env = append(os.Environ(), writerRole+"="+strconv.Itoa(step))
	out, err := command.CombinedOutput()
	return string(out), err
}

func TestEightProcessesAppend(t *testing.T) {
	const writers, appends = 8, 6
	stores := map[string]func(*testing.T) string{
		"disk": func(t *testing.T) string { return t.TempDir() },
		"s3": func(t *testing.T) string {
			return "s3://lake/race-" + strings.ToLower(rand.Text()) + "?region=us-east-1&use_path_style=true&endpoint=http://" + testkit.Address(t, "S3")
		},
	}
	for store, newDSN := range stores {
		for _, tableType := range tableTypes {
			t.Run(store+"/"+tableType, func(t *testing.T) {
				dsn := newDSN(t)
				db := testlake.Open(t, dsn)
				db.Run("CREATE TABLE t WITH (table_type = '" + tableType + "') AS SELECT -1 AS writer, 0 AS n")
				want := []string{"-1|0"}
				var running sync.WaitGroup
				for writer := range writers {
					var statements []string
					for n := range appends {
						statements = append(statements, fmt.Sprintf("INSERT INTO t VALUES (%d, %d)", writer, n))
						want = append(want, fmt.Sprintf("%d|%d", writer, n))
					}
					running.Go(func() {
						if output, err := spawnWriter(t, 0, dsn, statements...); err != nil {
							t.Errorf("writer %d: %v: %s", writer, err, output)
						}
					})
				}
				running.Wait()
				db.Expect("SELECT * FROM t", want...)
			})
		}
	}
}

const stepProbe = "steps"

func isWrite(r testlake.Request) bool {
	return r.Verb == "upload" || r.Verb == "put" || r.Verb == "remove"
}

// atStep calls strike at one step of the requests that count. Each has two: before and after it takes effect.
func atStep(step int, counts func(testlake.Request) bool, strike func() error) testlake.Watcher {
	var requests atomic.Int64
	return func(r testlake.Request, perform func() error) error {
		if !counts(r) || int(requests.Add(1)) != (step+1)/2 {
			return perform()
		}
		if step%2 == 0 {
			_ = perform()
		}
		return strike()
	}
}

// A commitCase is a statement on a table of the rows in before, in two partitions.
type commitCase struct {
	tableType, name, statement string
	after                      []string
}

var before = []string{"1|a", "2|b", "3|b"}

var commitCases = []commitCase{
	{"delta", "insert", "INSERT INTO t VALUES (4, 'a'), (5, 'c')", append([]string{"4|a", "5|c"}, before...)},
	{"delta", "update", "UPDATE t SET id = id + 10 WHERE id < 3", []string{"11|a", "12|b", "3|b"}},
	{"iceberg", "insert", "INSERT INTO t VALUES (4, 'a'), (5, 'c')", append([]string{"4|a", "5|c"}, before...)},
	{"iceberg", "update", "UPDATE t SET id = id + 10 WHERE id < 3", []string{"11|a", "12|b", "3|b"}},
	{"hive", "insert", "INSERT INTO t VALUES (4, 'a'), (5, 'c')", append([]string{"4|a", "5|c"}, before...)},
}

// eachStep calls interrupt for step 1, 2 and so on, each time on a fresh table, until it reports that
// the statement had fewer. The table must then be as it was or as it should be, and still take writes.
func eachStep(t *testing.T, interrupt func(t *testing.T, c commitCase, step int, dir string) (struck bool, err error)) {
	for _, c := range commitCases {
		t.Run(c.tableType+"/"+c.name, func(t *testing.T) {
			original, options := t.TempDir(), ""
			if c.tableType == "delta" {
				options = ", checkpoint_interval = 1, change_data_feed_enabled = true"
			}
			testlake.Open(t, testlake.Probe(stepProbe, original, testlake.Passing)).Run(
				"CREATE TABLE t WITH (table_type = '" + c.tableType + "', partitioned_by = ARRAY['p']" + options + ") AS SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (3, 'b')) v(id, p)")
			slices.Sort(c.after)
			for step, struck := 1, true; struck; step++ {
				dir := t.TempDir()
				err := os.CopyFS(dir, os.DirFS(original))
				if err != nil {
					t.Fatal(err)
				}
				if struck, err = interrupt(t, c, step, dir); !struck && (err != nil || step < 3) {
					t.Fatalf("step %d was not reached: %v", step, err)
				}
				testlake.ExpireLeases(t, dir)
				db := testlake.Open(t, testlake.Probe(stepProbe, dir, testlake.Passing))
				got := db.Rows("SELECT * FROM t")
				mayBeOld, mayBeNew := err != nil, err == nil || errors.Is(err, errs.CommitUnknown)
				if whole := mayBeOld && slices.Equal(got, before) || mayBeNew && slices.Equal(got, c.after); !whole {
					t.Fatalf("step %d gave %v, and left %q", step, err, got)
				}
				db.Run("INSERT INTO t VALUES (9, 'z')")
				db.Expect("SELECT * FROM t", append(got, "9|z")...)
			}
		})
	}
}

func TestStoreFailsAtEachStep(t *testing.T) {
	for _, mode := range []string{"once", "for good"} {
		t.Run(mode, func(t *testing.T) {
			eachStep(t, func(t *testing.T, c commitCase, step int, dir string) (bool, error) {
				var struck atomic.Bool
				broken := errors.New("the store is down")
				strike := atStep(step, func(testlake.Request) bool { return true }, func() error {
					struck.Store(true)
					return broken
				})
				db := testlake.Open(t, testlake.Probe(stepProbe, dir, func(r testlake.Request, perform func() error) error {
					if struck.Load() && mode == "for good" {
						return broken
					}
					return strike(r, perform)
				}))
				_, err := db.ExecContext(t.Context(), c.statement)
				if errors.Is(err, driver.ErrBadConn) {
					t.Errorf("step %d: database/sql would repeat the write: %v", step, err)
				}
				return struck.Load(), err
			})
		})
	}
}

func TestWriterIsKilledAtEachStep(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a process for each step")
	}
	eachStep(t, func(t *testing.T, c commitCase, step int, dir string) (bool, error) {
		output, err := spawnWriter(t, step, dir, c.statement)
		if output != "" {
			t.Fatalf("step %d: %s", step, output)
		}
		if err != nil {
			return true, errs.CommitUnknown
		}
		return false, nil
	})
}
