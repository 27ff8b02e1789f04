package lakesql

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/lakesql/lakesql"

// layers are as in docs/architecture.md. A package belongs to the longest name that it lies under,
// and imports only from its own name or an earlier layer.
var layers = [][]string{
	{"internal/errs"},
	{"internal/page", "internal/regex"},
	{"internal/env"},
	{"internal/cast", "internal/domain", "internal/spill", "internal/storage"},
	{"timetravel"},
	{"internal/table", "internal/variant"},
	{"internal/govalue"},
	{"internal/bulk", "readers/internal"},
	{"readers"},
	{"lake/internal", "sqlexec/internal"},
	{"lake/internal/delta", "lake/internal/iceberg", "lake/internal/hive", "sqlexec/internal/logical"},
	{"lake/internal/format", "lake/internal/source", "sqlexec/internal/bind", "sqlexec/internal/optimize", "sqlexec/internal/plan"},
	{"lake/internal/files", "lake/internal/recorded", "sqlexec/internal/exec"},
	{"lake/internal/folder"},
	{"sqlexec/internal/arrange", "sqlexec/internal/enforce"},
	{"lake", "lake/ingest", "sqlexec"},
	{"."},
	{"lake/all", "lake/laketest", "sqlexec/gormlake", "internal/testkit"},
	{"cmd"},
}

func layerOf(pkg string) (name string, layer int) {
	for name = pkg; ; name = path.Dir(name) {
		if layer = slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, name) }); layer >= 0 {
			return name, layer
		}
	}
}

// eachSource parses every Go file that is not a test.
func eachSource(t *testing.T, use func(pkg string, file *ast.File)) {
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.IsDir() && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".") && name != "."):
			return filepath.SkipDir
		case err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err == nil {
			use(filepath.ToSlash(filepath.Dir(name)), file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportsPointOneWay(t *testing.T) {
	eachSource(t, func(pkg string, file *ast.File) {
		if strings.Contains(path.Base(pkg), "test") && strings.Contains(pkg, "internal/") { // a harness may use what it tests
			return
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if imported, own := strings.CutPrefix(imported, module); own {
				from, fromLayer := layerOf(pkg)
				if to, toLayer := layerOf(path.Clean("." + imported)); to != from && toLayer >= fromLayer {
					t.Errorf("%s imports %s", pkg, module+imported)
				}
			}
		}
	})
}

func TestOnlyTheBinderSeesSyntax(t *testing.T) {
	eachSource(t, func(pkg string, file *ast.File) {
		for _, spec := range file.Imports {
			if strings.HasSuffix(spec.Path.Value, `/syntax"`) && strings.Contains(spec.Path.Value, module) &&
				strings.HasPrefix(pkg, "sqlexec/internal/") && pkg != "sqlexec/internal/bind" {
				t.Errorf("%s imports syntax", pkg)
			}
		}
	})
}

// publicNames can never be withdrawn once released, so each one is added here on purpose.
var publicNames = map[string]string{
	".": "Batch Batches Column Config Counters ErrAlreadyExists ErrCommitUnknown ErrConflict ErrConstraint ErrCorrupt ErrData ErrDenied " +
		"ErrFileRemoved ErrInvalid ErrLimit ErrReadOnly ErrSchemaNotFound ErrSyntax ErrTableNotFound ErrUnsupported " +
		"ErrVersionNotFound Error Into Nested NewConnector ParseDSN Querier Report WithCounters",
	"timetravel": "Commit Kind Latest Parse ParseTime Point Ref Resolve Timestamp Version",
	"lake":       "Open",
	"lake/ingest": "Append AppendColumns AppendSeq AppendSeq2 Appender Column ColumnOf Commit DB LastSequence NewAppender Options Receipt " +
		"Result WithCommit WithSequence",
	"lake/laketest":    "Delta Hive Iceberg InMemory Lake OnDisk TableType",
	"readers":          "Create Describe Scan",
	"sqlexec":          "New Split",
	"sqlexec/gormlake": "New Open",
}

func TestPublicNames(t *testing.T) {
	found := map[string][]string{}
	eachSource(t, func(pkg string, file *ast.File) {
		if !strings.Contains("/"+pkg+"/", "/internal/") {
			found[pkg] = append(found[pkg], exportedNames(file)...)
		}
	})
	for pkg, names := range found {
		if slices.Sort(names); strings.Join(names, " ") != publicNames[pkg] {
			t.Errorf("%s exports %s, want %s", pkg, names, publicNames[pkg])
		}
	}
}

func exportedNames(file *ast.File) (names []string) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Recv == nil {
				names = append(names, node.Name.Name)
			}
		case *ast.TypeSpec:
			names = append(names, node.Name.Name)
		case *ast.ValueSpec:
			for _, name := range node.Names {
				names = append(names, name.Name)
			}
		default:
			return true
		}
		return false
	})
	return slices.DeleteFunc(names, func(name string) bool { return !token.IsExported(name) })
}
