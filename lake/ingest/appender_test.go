package ingest_test

import (
	"database/sql"
	"sync"
	"testing"
	"time"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/testkit"
	"github.com/lakesql/lakesql/lake/ingest"
)

func newAppender(t *testing.T, db *sql.DB, options ingest.Options) *ingest.Appender[event] {
	t.Helper()
	a, err := ingest.NewAppender[event](t.Context(), db, "t", options)
	testkit.Must(t, err)
	return a
}

func add(t *testing.T, a *ingest.Appender[event], rows ...event) ingest.Receipt {
	t.Helper()
	receipt, err := a.Add(t.Context(), rows...)
	if err != nil {
		t.Error(err)
	}
	return receipt
}

func TestManyGoroutinesShareCommits(t *testing.T) {
	eachFormat(t, "id bigint, name varchar", func(t *testing.T, db *sql.DB) {
		a := newAppender(t, db, ingest.Options{MaxRows: 1000, MaxAge: time.Hour})
		var wg sync.WaitGroup
		for g := range 16 {
			wg.Go(func() {
				for _, e := range events(g*600, g*600+600) {
					add(t, a, e)
				}
			})
		}
		wg.Wait()
		testkit.Must(t, a.Close())
		testkit.Want(t, db, `SELECT count(*), count(DISTINCT id), count(DISTINCT "$path") FROM t`, "9600,9600,10")
		_, err := a.Add(t.Context(), event{})
		testkit.WantError(t, err, lakesql.ErrInvalid, "closed")
		testkit.Must(t, a.Close())
	})
}

func TestAReceiptMeansDurable(t *testing.T) {
	eachFormat(t, "id bigint, name varchar", func(t *testing.T, db *sql.DB) {
		for i, options := range []ingest.Options{{MaxAge: time.Millisecond}, {MaxBytes: 1, MaxAge: time.Hour}} {
			a := newAppender(t, db, options)
			commit, err := add(t, a, event{ID: int64(i)}).Wait(t.Context())
			testkit.Must(t, err)
			testkit.Want(t, db, "SELECT count(*) FROM t FOR VERSION AS OF ? WHERE id = ?", "1", commit.Version, i)
			testkit.Must(t, a.Close())
		}
	})
}

func TestABadRowFailsOnlyItsOwnCall(t *testing.T) {
	eachFormat(t, "id integer PRIMARY KEY, name varchar", func(t *testing.T, db *sql.DB) {
		a := newAppender(t, db, ingest.Options{MaxAge: time.Hour})
		receipts := []ingest.Receipt{add(t, a, events(0, 2)...), add(t, a, event{2, "a"}), add(t, a, event{ID: 9}, event{ID: 1})}
		_, err := a.Add(t.Context(), event{ID: 8}, event{ID: 1 << 40})
		testkit.WantError(t, err, lakesql.ErrData, "row 1")
		receipts = append(receipts, add(t, a, event{3, "b"}))
		testkit.WantError(t, a.Flush(t.Context()), lakesql.ErrConstraint)
		for i, receipt := range receipts {
			if _, err := receipt.Wait(t.Context()); (err != nil) != (i == 2) {
				t.Errorf("call %d: %v", i, err)
			}
		}
		testkit.Want(t, db, "SELECT * FROM t", "0,n0; 1,n1; 2,a; 3,b")
		add(t, a, event{ID: 4})
		testkit.Run(t, db, "DROP TABLE t")
		testkit.WantError(t, a.Close(), lakesql.ErrTableNotFound)
	})
}
