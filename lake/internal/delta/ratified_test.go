package delta_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/testkit"
	"github.com/lakesql/lakesql/lake/internal/delta"
	"github.com/lakesql/lakesql/timetravel"
)

// A ratifier is a catalog as the protocol describes one.
type ratifier struct {
	tail    delta.Tail
	applies bool  // it ratifies even what it answers with answer
	answer  error // given once
}

func (r *ratifier) Ratified(context.Context) (delta.Tail, error) { return r.tail, nil }

func (r *ratifier) Ratify(_ context.Context, c delta.StagedCommit, _ delta.Revision) (err error) {
	if c.Version != r.tail.Latest+1 {
		return errs.Conflict
	}
	if err, r.answer = r.answer, nil; err == nil || r.applies {
		r.tail = delta.Tail{Latest: c.Version, Commits: append(r.tail.Commits, c)}
	}
	return err
}

func (r *ratifier) Published(_ context.Context, version int64) error {
	r.tail.Commits = slices.DeleteFunc(r.tail.Commits, func(c delta.StagedCommit) bool { return c.Version <= version })
	return nil
}

// managed returns a table whose catalog has ratified a version 2 that adds two rows to its one. The log
// has another version 2, and a version 3, neither of which counts.
func managed(t *testing.T) (fixture, *ratifier, func() table.Snapshot) {
	f := newFixture(t, "CREATE TABLE t AS SELECT 1 AS id", "INSERT INTO t VALUES 2, 3", "INSERT INTO t VALUES 4, 5, 6, 7", "INSERT INTO t VALUES 8")
	staged := delta.StagedCommit{Version: 2, Name: "00000000000000000002.7d17ac10-5cc3-401b-bd1a-9c82dd2ea032.json", Size: int64(len(f.action(1, "add")))}
	writeFile(t, filepath.Join(f.table, "_delta_log", "_staged_commits", staged.Name), f.action(1, "add"))
	f.commit(1, protocolWith(`"catalogManaged"`, `"catalogManaged","inCommitTimestamp"`),
		strings.Replace(f.action(0, "metaData"), `"configuration":{}`, `"configuration":{"delta.enableInCommitTimestamps":"true"}`, 1))
	e, catalog := env.New(env.Settings{}), &ratifier{tail: delta.Tail{Latest: 2, Commits: []delta.StagedCommit{staged}}}
	opened := delta.Open(delta.Location{Env: e, Store: storage.New(e), Dir: filepath.ToSlash(f.table), Ratifier: catalog})
	return f, catalog, func() table.Snapshot {
		s, err := opened.Snapshot(t.Context(), timetravel.Point{})
		testkit.Must(t, err)
		return s
	}
}

func TestCatalogsCommitsWinOverTheLog(t *testing.T) {
	f, _, latest := managed(t)
	if rows, err := latest().Count(t.Context()); rows.Value != 3 || err != nil {
		t.Errorf("got %v rows, %v; want 3", rows, err)
	}
	f = f.cold()
	f.expectError("SELECT * FROM t", errs.Unsupported, "catalogManaged")
	f.expectError("DROP TABLE t", errs.Unsupported, "catalogManaged")
	_, err := latest().Vacuum(t.Context(), table.Vacuum{})
	testkit.WantError(t, err, errs.Unsupported, "catalog")
}

func TestCommitGoesThroughTheCatalog(t *testing.T) {
	for _, c := range []struct {
		answer  error
		applies bool
		want    error
	}{
		{nil, true, nil}, {errs.Conflict, true, nil}, {errors.New("timeout"), true, nil},
		{errs.Denied, false, errs.Denied}, {errors.New("timeout"), false, errs.CommitUnknown},
	} {
		t.Run(fmt.Sprint(c.answer, c.applies), func(t *testing.T) {
			f, catalog, latest := managed(t)
			testkit.Must(t, errors.Join(os.Remove(commitPath(f.table, 2)), os.Remove(commitPath(f.table, 3))))
			catalog.answer, catalog.applies = c.answer, c.applies
			w, err := latest().Begin(t.Context())
			testkit.Must(t, err)
			w.Mark(table.Sequence{App: "loader", Number: 7})
			if err := w.Commit(t.Context()); !errors.Is(err, c.want) {
				t.Fatalf("got %v, want %v", err, c.want)
			}
			if reached, err := latest().Sequence(t.Context(), "loader"); reached.OK != c.applies || err != nil {
				t.Errorf("the sequence is %v, %v", reached, err)
			}
			if c.applies && (len(catalog.tail.Commits) > 0 || !strings.Contains(f.action(3, "commitInfo"), "inCommitTimestamp") || f.action(2, "add") == "") {
				t.Errorf("the commits were not published: %v", catalog.tail)
			}
		})
	}
}
