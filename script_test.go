package lakesql

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/sqltest"
	"github.com/lakesql/lakesql/internal/testkit"
)

// scriptModes are the ways in which every script runs. None may change an answer.
var scriptModes = []struct {
	name    string
	options string
	adjust  func(*env.Settings)
}{
	{"serial", "threads=1", func(*env.Settings) {}},
	{"parallel", "threads=4", func(s *env.Settings) { s.BatchRows, s.Poison = 2, true }},
	{"spilled", "threads=2", func(s *env.Settings) { s.BatchRows, s.FixedRoom = 3, 1 }},
}

// TestSQL runs testdata/sql/FOLDER/NAME.sql as TestSQL/FOLDER/NAME/FORMAT/MODE.
func TestSQL(t *testing.T) {
	const root = "testdata/sql"
	testkit.Must(t, fs.WalkDir(os.DirFS(root), ".", func(file string, _ fs.DirEntry, err error) error {
		if name, isScript := strings.CutSuffix(file, ".sql"); isScript {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				runScript(t, filepath.Join(root, file))
			})
		}
		return err
	}))
}

func runScript(t *testing.T, file string) {
	script, err := sqltest.Read(file)
	testkit.Must(t, err)
	for i, format := range script.Formats {
		for _, mode := range scriptModes {
			// A query spills alike whatever format it reads, and spilling every few rows is slow.
			repeatsSpills := mode.name == "spilled" && filepath.Base(filepath.Dir(file)) == "queries" && i > 0
			if repeatsSpills || testing.Short() && mode.name != "parallel" {
				continue
			}
			passed := t.Run(path.Join(format, mode.name), func(t *testing.T) {
				config, err := ParseDSN(scriptLocation(t, script) + "?" + mode.options + "&" + script.Options)
				testkit.Must(t, err)
				db, c := openDB(t, config)
				mode.adjust(&c.env.Settings)
				script.Run(t, db, format)
			})
			if !passed {
				return // the other ways would mostly repeat the report
			}
		}
	}
}

func scriptLocation(t *testing.T, script *sqltest.Script) string {
	if !script.OnDisk {
		return "mem://lake"
	}
	dir := filepath.Join(t.TempDir(), "lake")
	testkit.Must(t, os.Mkdir(dir, 0o750))
	if script.Folder != "" {
		testkit.Must(t, os.CopyFS(dir, os.DirFS(script.Folder)))
	}
	return dir
}
