package write_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/lake/internal/testlake"
)

// Writers that share a commit share its fate, and each must be told the truth about its own row,
// though the store fails and some of them give up while they wait.
func TestSharedCommitsTellEachWriterTheTruth(t *testing.T) {
	const writers, rounds = 24, 6
	eachChangeable(t, func(t *testing.T, dir, with string) {
		var failing atomic.Bool
		var puts atomic.Int64
		db := testlake.Open(t, testlake.Probe("queue", dir, func(r testlake.Request, perform func() error) error {
			if r.Verb != "put" || !failing.Load() {
				return perform()
			}
			time.Sleep(3 * time.Millisecond) // so that a queue forms
			switch puts.Add(1) % 7 {
			case 3:
				return errors.New("the store is down")
			case 5:
				return errors.Join(perform(), errors.New("the answer was lost"))
			}
			return perform()
		}))
		db.Run("CREATE TABLE t (id integer, p integer) " + with)
		failing.Store(true)
		results := make([]error, writers*rounds)
		var wg sync.WaitGroup
		for w := range writers {
			wg.Go(func() {
				random := rand.New(rand.NewPCG(uint64(w), 1))
				for id := w * rounds; id < (w+1)*rounds; id++ {
					patience := time.Minute
					if w%3 == 0 {
						patience = time.Duration(random.IntN(20_000)) * time.Microsecond
					}
					ctx, cancel := context.WithTimeout(t.Context(), patience)
					_, results[id] = db.ExecContext(ctx, fmt.Sprintf("INSERT INTO t VALUES (%d, %d)", id, id%2))
					cancel()
				}
			})
		}
		wg.Wait()
		failing.Store(false)
		db.Run("INSERT INTO t VALUES (-1, 0)")
		stored := db.Rows("SELECT id FROM t WHERE id >= 0")
		if len(slices.Compact(slices.Clone(stored))) != len(stored) {
			t.Errorf("a row is there twice: %v", stored)
		}
		for id, err := range results {
			if found := slices.Contains(stored, strconv.Itoa(id)); found != (err == nil) && !errors.Is(err, errs.CommitUnknown) {
				t.Errorf("row %d: stored is %t after %v", id, found, err)
			}
		}
		if files, _ := strconv.Atoi(db.Rows(`SELECT count(DISTINCT "$path") FROM t`)[0]); files >= len(stored) {
			t.Errorf("%d rows lie in %d files, so no commit was shared", len(stored), files)
		}
	})
}
