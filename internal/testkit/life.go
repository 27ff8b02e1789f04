package testkit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A Life is one way through a format's life.txt: the table's properties at first, and from halfway on.
type Life struct{ Name, First, Later string }

// IcebergLives have each format version and each way of changing rows, and upgrade a table that has deletes.
var IcebergLives = []Life{
	{"1 then 2", "format_version = 1", "format_version = 2"},
	{"position deletes", "row_changes = 'merge_on_read'", `"commit.manifest.min-count-to-merge" = 2`},
	{"2 then 3", "row_changes = 'merge_on_read'", "format_version = 3"},
	{"3", "format_version = 3", "row_changes = 'merge_on_read'"},
}

// Live runs on table t the statements of life.txt in a folder of testdata.
// After each it checks the rows, as db and each of the readers
// gives them: sorted, with spaces between them and commas between their values.
func (l Life) Live(t *testing.T, testdata string, db Querier, readers map[string]func() string) {
	t.Helper()
	script, err := os.ReadFile(filepath.Join(testdata, "life.txt")) //nolint:gosec // a test's own file
	Must(t, err)
	for line := range strings.Lines(strings.NewReplacer("$FIRST", l.First, "$LATER", l.Later).Replace(string(script))) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		statement, want, _ := strings.Cut(line, " =>")
		t.Log(statement)
		Run(t, db, statement)
		Want(t, db, "SELECT * FROM t", strings.Join(strings.Fields(want), "; "))
		for name, read := range readers {
			if got := read(); got != strings.TrimSpace(want) {
				t.Errorf("%s reads %s, want%s", name, got, want)
			}
		}
		if t.Failed() {
			t.FailNow()
		}
	}
}
