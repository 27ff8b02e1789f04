package delta_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/lake/internal/testlake"
)

const testdata = "../../../testdata"

func commitPath(table string, version int) string {
	return filepath.Join(table, "_delta_log", fmt.Sprintf("%020d.json", version))
}

func writeFile(t testing.TB, path, contents string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(contents), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	contents, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(contents)
}

// A fixture is a catalog with a table t, whose log a test may add to by hand.
type fixture struct {
	testlake.DB
	t          *testing.T
	dir, table string
}

// newFixture runs statements in an empty catalog.
func newFixture(t *testing.T, statements ...string) fixture {
	t.Helper()
	dir := t.TempDir()
	f := fixture{testlake.Open(t, dir), t, dir, filepath.Join(dir, "t")}
	f.Run(statements...)
	return f
}

// salesFixture has a copy of apac.sales_data, which deltalake wrote, as t.
func salesFixture(t *testing.T) fixture {
	t.Helper()
	f := newFixture(t)
	if err := os.CopyFS(f.table, os.DirFS(filepath.Join(testdata, "sales/apac/sales_data"))); err != nil {
		t.Fatal(err)
	}
	return f
}

// cold returns the fixture with a sql.DB that has nothing cached.
func (f fixture) cold() fixture {
	f.DB = testlake.Open(f.t, f.dir)
	return f
}

func (f fixture) commit(version int, actions ...string) {
	f.t.Helper()
	writeFile(f.t, commitPath(f.table, version), strings.Join(actions, "\n")+"\n")
}

// action returns the first line of a commit that has an action of the given kind.
func (f fixture) action(version int, kind string) string {
	f.t.Helper()
	for line := range strings.Lines(readFile(f.t, commitPath(f.table, version))) {
		if strings.HasPrefix(line, `{"`+kind+`"`) {
			return strings.TrimSpace(line)
		}
	}
	f.t.Fatalf("version %d has no %s", version, kind)
	return ""
}

// expectError checks that a statement fails with an error of the given kind, if any, which mentions something.
func (f fixture) expectError(statement string, kind error, mention string) {
	f.t.Helper()
	if _, err := f.Try(statement); err == nil || kind != nil && !errors.Is(err, kind) || !strings.Contains(fmt.Sprint(err), mention) {
		f.t.Errorf("%s: got %v, want %q that mentions %q", statement, err, kind, mention)
	}
}

func protocolWith(readers, writers string) string {
	return `{"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":[` + readers + `],"writerFeatures":[` + writers + `]}}`
}

var timeInAction = regexp.MustCompile(`"modificationTime":\d+`)

func withModified(add string, modified time.Time) string {
	return timeInAction.ReplaceAllLiteralString(add, fmt.Sprintf(`"modificationTime":%d`, modified.UnixMilli()))
}
