package write_test

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/lake/internal/testlake"
)

const (
	rivalAppend = "INSERT INTO t (id) VALUES 9"
	rivalDelete = "DELETE FROM t WHERE id = 3"
)

// Each write is overtaken by an append, a delete and itself, and overtakes the first two. What is left
// must be what the statements that succeeded leave when they run one after the other.
func TestEveryWriteRaces(t *testing.T) {
	eachWrite(t, nil, func(t *testing.T, c writeCase) {
		if c.kind == hive {
			return // TestEightProcessesAppend races its only write
		}
		r := race{c, c.newFixture(t), map[string]string{}}
		for _, rival := range []string{rivalAppend, rivalDelete, c.statement} {
			for _, verb := range []string{"upload", "put", "remove"} {
				r.run(t, c.statement, rival, verb)
			}
			if rival != c.statement {
				r.run(t, rival, c.statement, "put")
			}
		}
	})
}

type race struct {
	writeCase
	original fixture
	serial   map[string]string // see inTurn
}

// run stops slow at its first request of a verb, until fast has ended.
func (r race) run(t *testing.T, slow, fast, verb string) {
	f := r.original.copy(t)
	var isInside, wasStopped atomic.Bool
	var fastErr error
	_, slowErr := f.open(t, func(request testlake.Request, perform func() error) error {
		if request.Verb == verb && isTableFile(request.Path) && isInside.CompareAndSwap(false, true) {
			_, fastErr = f.open(t, testlake.Passing).ExecContext(t.Context(), fast)
			wasStopped.Store(true)
		}
		return perform()
	}).ExecContext(t.Context(), slow)
	if !wasStopped.Load() {
		if verb == "put" || slowErr != nil {
			t.Fatalf("%s made no %s: %v", slow, verb, slowErr)
		}
		return
	}
	got, allowed := r.state(t, f.open(t, testlake.Passing)), []string{r.inTurn(t, fast)}
	isUpkeep := r.name == "optimize" || r.name == "z-order"
	switch {
	case fastErr != nil && slowErr == nil && r.inTurn(t, slow, fast) == failed: // slow had committed, and was tidying up
		allowed = []string{r.inTurn(t, slow)}
	case fastErr != nil:
		t.Fatalf("%s fails inside %s: %v", fast, slow, fastErr)
	case slowErr == nil && slow == fast && r.inTurn(t, fast, slow) == failed:
		// Two that make the same metadata in the same millisecond cannot tell whose is in place.
	case slowErr == nil:
		allowed = []string{r.inTurn(t, slow, fast), r.inTurn(t, fast, slow)}
	case isUpkeep && (slow == rivalAppend || fast == rivalAppend), !errors.Is(slowErr, errs.Conflict) && r.inTurn(t, fast, slow) != failed:
		t.Errorf("%s, overtaken by %s: %v", slow, fast, slowErr)
	}
	if !slices.Contains(allowed, got) {
		t.Errorf("%s (%v), overtaken at its %s by %s, leaves %s, want one of %q", slow, slowErr, verb, fast, got, allowed)
	}
}

// isTableFile is false for the files with which a writer tries out the store, or fences the folder.
func isTableFile(path string) bool {
	return strings.HasPrefix(path, "t/") && !strings.Contains(path, "_lakesql")
}

const failed = "an error"

// inTurn returns the rows that statements leave without a race, or failed.
func (r race) inTurn(t *testing.T, statements ...string) string {
	script := strings.Join(statements, ";")
	if _, known := r.serial[script]; !known {
		db := r.original.copy(t).open(t, testlake.Passing)
		for _, statement := range statements {
			if _, err := db.ExecContext(t.Context(), statement); err != nil {
				return failed
			}
		}
		r.serial[script] = r.state(t, db)
	}
	return r.serial[script]
}
