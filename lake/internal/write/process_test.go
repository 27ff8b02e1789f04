package write_test

import (
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"os"
	"os/exec"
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
// a step other than 0, the DSN is a probe's name and folder, and the process kills itself at that step.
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
		name, dir, _ := strings.Cut(dsn, " ")
		dsn = testlake.Probe(name, dir, atStep(step, isWrite, func() error {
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

// eachStep calls interrupt for step 1, 2 and so on, each time on a fresh table, until it reports that
// the statement had fewer. The table must then be as it was or as it should be, and still take writes and a VACUUM.
func eachStep(t *testing.T, c writeCase, interrupt func(step int, f fixture) (struck bool, err error)) {
	original := c.newFixture(t)
	for step, struck := 1, true; struck; step++ {
		f := original.copy(t)
		var err error
		if struck, err = interrupt(step, f); !struck && (err != nil || step < 3) {
			t.Fatalf("step %d was not reached: %v", step, err)
		}
		testlake.ExpireLeases(t, f.dir)
		db := f.open(t, testlake.Passing)
		got := c.state(t, db)
		mayBeOld, mayBeNew := err != nil, err == nil || errors.Is(err, errs.CommitUnknown)
		if whole := mayBeOld && got == before || mayBeNew && got == c.after; !whole {
			t.Fatalf("step %d gave %v, and left %s", step, err, got)
		}
		testkit.Run(t, db, "INSERT INTO t (id) VALUES 0")
		if c.kind != hive {
			testkit.Run(t, db, "VACUUM t")
		}
		if first, rest, _ := strings.Cut(c.state(t, f.open(t, testlake.Passing)), "; "); !strings.HasPrefix(first, "0,") || rest != got {
			t.Fatalf("after step %d and another row, %s has become %s; %s", step, got, first, rest)
		}
	}
}

func TestStoreFailsAtEachStep(t *testing.T) {
	if testing.Short() {
		t.Skip("runs each statement once for each of its requests")
	}
	for _, mode := range []string{"once", "for good"} {
		t.Run(mode, func(t *testing.T) {
			eachWrite(t, []string{"insert", "update", "vacuum"}, func(t *testing.T, c writeCase) {
				if c.kind.mergesOnRead && c.name != "vacuum" {
					return // the requests that differ are uploads, where the next test kills it
				}
				eachStep(t, c, func(step int, f fixture) (bool, error) {
					var struck atomic.Bool
					broken := errors.New("the store is down")
					strike := atStep(step, func(testlake.Request) bool { return true }, func() error {
						struck.Store(true)
						return broken
					})
					_, err := f.open(t, func(r testlake.Request, perform func() error) error {
						if struck.Load() && mode == "for good" {
							return broken
						}
						return strike(r, perform)
					}).ExecContext(t.Context(), c.statement)
					if errors.Is(err, driver.ErrBadConn) {
						t.Errorf("step %d: database/sql would repeat the write: %v", step, err)
					}
					return struck.Load(), err
				})
			})
		})
	}
}

func TestWriterIsKilledAtEachStep(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a process for each step")
	}
	eachWrite(t, nil, func(t *testing.T, c writeCase) {
		eachStep(t, c, func(step int, f fixture) (bool, error) {
			output, err := spawnWriter(t, step, f.probe+" "+f.dir, c.statement)
			if output != "" {
				t.Fatalf("step %d: %s", step, output)
			}
			if err != nil {
				return true, errs.CommitUnknown
			}
			return false, nil
		})
	})
}
