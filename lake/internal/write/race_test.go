package write_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/testkit"
	"github.com/lakesql/lakesql/lake/internal/testlake"
)

// Each race starts from the ids 1, 2 and 3 in two files. A version before that had 1 and 2, and one before that 0 too.
var raceSetup = map[string][]string{
	"delta": {
		"CREATE TABLE t (id integer PRIMARY KEY, n integer DEFAULT 0) WITH ($WITH)", "INSERT INTO t (id) VALUES 0, 1, 2",
		"DELETE FROM t WHERE id = 0", "INSERT INTO t (id) VALUES 3",
	},
	"iceberg": {
		"CREATE TABLE t (id integer PRIMARY KEY, n integer DEFAULT 0) WITH (table_type = 'iceberg', $WITH)", "INSERT INTO t (id) VALUES 0, 1, 2",
		"DELETE FROM t WHERE id = 0", "CREATE TAG early IN TABLE t", "INSERT INTO t (id) VALUES 3",
	},
}

// A racer is a statement, and what it does to the table's ids when it runs alone.
type racer struct {
	name, statement string
	apply           func(ids string) string
}

func unchanged(ids string) string { return ids }

func adding(id string) func(string) string {
	return func(ids string) string { return strings.ReplaceAll(ids, id, "") + id }
}

var (
	raceAppend = racer{"append", "INSERT INTO t (id) VALUES 4", adding("4")}
	raceDelete = racer{"delete", "DELETE FROM t WHERE id = 2", func(ids string) string { return strings.ReplaceAll(ids, "2", "") }}
	racers     = []racer{
		{"optimize", "OPTIMIZE t", unchanged},
		{"zorder", "OPTIMIZE t ZORDER BY (id, n)", unchanged},
		{"vacuum", "VACUUM t", unchanged},
		{"restore", "RESTORE TABLE t TO VERSION AS OF $EARLY", func(string) string { return "12" }},
		{"merge", "MERGE INTO t USING (VALUES 2, 4) s (id) ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = 1 WHEN NOT MATCHED THEN INSERT *",
			func(ids string) string { return adding("2")(adding("4")(ids)) }},
		{"overwrite", "INSERT OVERWRITE t (id) VALUES 5", func(string) string { return "5" }},
	}
)

// TestRacesAtEachStep has a rival commit just before each of a statement's writes to the store. What is
// left must be what the two give in one order or the other, or the rival's alone after a conflict.
func TestRacesAtEachStep(t *testing.T) {
	for format, setup := range raceSetup {
		for _, mode := range []string{"copy_on_write", "merge_on_read"} {
			original := t.TempDir()
			spell := strings.NewReplacer("$WITH", "row_changes = '"+mode+"'", "$EARLY", map[string]string{"delta": "2", "iceberg": "'early'"}[format])
			db := testlake.Open(t, testlake.Probe(stepProbe, original, testlake.Passing))
			for _, statement := range setup {
				db.Run(spell.Replace(statement))
			}
			for _, first := range racers {
				for _, rival := range []racer{raceAppend, raceDelete, first} {
					t.Run(strings.Join([]string{format, mode, first.name, rival.name}, "/"), func(t *testing.T) {
						first.statement, rival.statement = spell.Replace(first.statement), spell.Replace(rival.statement)
						for step := int64(1); race(t, original, step, first, rival); step++ {
						}
					})
				}
			}
		}
	}
}

// race reports whether the statement had the step.
func race(t *testing.T, original string, step int64, first, rival racer) bool {
	dir := t.TempDir()
	testkit.Must(t, os.CopyFS(dir, os.DirFS(original)))
	var requests atomic.Int64
	var other testlake.DB
	var rivalErr error
	dsn := testlake.Probe(stepProbe, dir, func(r testlake.Request, perform func() error) error {
		// A listing counts too, so that a VACUUM with nothing to remove is raced as well.
		if (isWrite(r) || r.Verb == "list" && first.name == "vacuum") && requests.Add(1) == step {
			_, rivalErr = other.ExecContext(t.Context(), rival.statement)
		}
		return perform()
	})
	other = testlake.Open(t, dsn)
	_, err := testlake.Open(t, dsn).ExecContext(t.Context(), first.statement)
	if requests.Load() < step {
		if err != nil || step == 1 {
			t.Fatalf("step %d was not reached: %v", step, err)
		}
		return false
	}
	allowed := []string{first.apply(rival.apply("123")), rival.apply(first.apply("123"))}
	mayLose := rival.name != "append" || first.name == "restore" || first.name == "overwrite"
	switch {
	case err == nil && rivalErr == nil:
	case err == nil && errors.Is(rivalErr, errs.Constraint):
		allowed = []string{first.apply("123")}
	case rivalErr == nil && errors.Is(err, errs.Conflict) && mayLose:
		allowed = []string{rival.apply("123")}
	default:
		t.Fatalf("step %d gave %v, and the rival %v", step, err, rivalErr)
	}
	got := testlake.Open(t, dsn).Rows("SELECT id FROM t")
	if !slices.ContainsFunc(allowed, func(ids string) bool { return slices.Equal(got, slices.Sorted(strings.SplitSeq(ids, ""))) }) {
		t.Fatalf("step %d gave %v and left %v, not one of %v", step, err, got, allowed)
	}
	return true
}
