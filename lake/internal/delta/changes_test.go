package delta_test

import (
	"os"
	"slices"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/lake/internal/testlake"
)

// inOrder returns the one column of a query's rows, as they come.
func (f fixture) inOrder(query string) (values []string) {
	f.t.Helper()
	rows, err := f.QueryContext(f.t.Context(), query)
	if err != nil {
		f.t.Fatal(err)
	}
	defer rows.Close()
	for rows.Next() {
		var value string
		if err := rows.Scan(&value); err != nil {
			f.t.Fatal(err)
		}
		values = append(values, value)
	}
	if err := rows.Err(); err != nil {
		f.t.Fatal(err)
	}
	return values
}

func TestChangesAreNetAndInOrder(t *testing.T) {
	for feed, want := range map[string][]string{
		"false": {"1 delete 2b", "2 delete 3c", "2 insert 3z", "3 insert 4NULL", "4 delete 1a", "4 delete 1a"},
		"true": {
			"1 delete 2b", "2 update_preimage 3c", "2 update_postimage 3z", "3 insert 4NULL", "4 delete 1a", "4 delete 1a",
			"5 update_preimage 3z", "5 update_postimage 3z",
		},
	} {
		f := newFixture(t, "CREATE TABLE t WITH (change_data_feed_enabled = "+feed+") AS SELECT * FROM (VALUES (1, 'a'), (1, 'a'), (2, 'b'), (3, 'c')) v(id, note)",
			"DELETE FROM t WHERE id = 2", "UPDATE t SET note = 'z' WHERE id = 3", "INSERT INTO t VALUES (4, NULL)", "DELETE FROM t WHERE id = 1",
			"UPDATE t SET note = 'z' WHERE id = 3")
		got := f.inOrder("SELECT format('%d %s %d%s', _commit_version, _change_type, id, coalesce(note, 'NULL')) FROM TABLE(table_changes('default', 't', 0))")
		if !slices.Equal(got, want) {
			t.Errorf("with a feed of %s: got %q, want %q", feed, got, want)
		}
		f.Expect("SELECT count(*) FROM TABLE(table_changes('default', 't', 0)) WHERE _commit_version = 1", "1")
	}
}

func TestWarmCacheSeesAGap(t *testing.T) {
	for _, c := range []struct {
		remote  bool
		missing []int
	}{{false, []int{1}}, {false, []int{3}}, {false, []int{3, 4, 5}}, {false, []int{4}}, {true, []int{3}}, {true, []int{4}}, {true, []int{5}}} {
		f := newFixture(t, "CREATE TABLE t (id integer)", "INSERT INTO t VALUES 1", "INSERT INTO t VALUES 2")
		warm := f.cold()
		if c.remote {
			warm.DB = testlake.Open(t, testlake.Probe("gap", f.dir, testlake.Passing))
		}
		warm.Expect("SELECT * FROM t", "1", "2")
		if c.missing[0] > 2 {
			f.Run(slices.Repeat([]string{"INSERT INTO t VALUES 3"}, 4)...)
		}
		for _, version := range c.missing {
			if err := os.Remove(commitPath(f.table, version)); err != nil {
				t.Fatal(err)
			}
		}
		warm.expectError("SELECT * FROM t", errs.Corrupt, "gap")
		warm.expectError("INSERT INTO t VALUES 4", errs.Corrupt, "gap")
	}
}
