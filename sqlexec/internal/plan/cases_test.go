package plan_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

var caseFiles = flag.String("cases", "testdata/*.cases", "the files of queries and answers to run")

// A recorded query has another engine's answer. testdata/record.py describes the files.
type recorded struct{ sql, engine, answer string }

func recordedQueries(t testing.TB) (cases []recorded) {
	t.Helper()
	paths, _ := filepath.Glob(*caseFiles)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		lines := slices.DeleteFunc(strings.Split(string(data), "\n"), func(line string) bool { return line == "" || strings.HasPrefix(line, "--") })
		for pair := range slices.Chunk(lines, 2) {
			engine, answer, _ := strings.Cut(pair[len(pair)-1], ": ")
			if !slices.Contains([]string{"trino", "duckdb", "error"}, engine) {
				t.Fatalf("%s: no answer to %s", path, pair[0])
			}
			cases = append(cases, recorded{pair[0], engine, answer})
		}
	}
	if len(cases) == 0 {
		t.Fatalf("no cases in %s", *caseFiles)
	}
	return cases
}

// Statistics must steer a plan without changing its answer, so each query also runs with false ones.
func TestAnswersMatchOtherEngines(t *testing.T) {
	honest, misled := newLake(t), newLake(t)
	for name, rows := range map[string]float64{"a": 1, "b": 1e3, "c": 1e6, "e": 1e9} {
		misled.table(name).stats.Rows = table.Know(rows)
	}
	for _, c := range recordedQueries(t) {
		for _, l := range []*lake{honest, misled} {
			if problem := c.check(t, l); problem != "" {
				t.Errorf("%s\n%s", c.sql, problem)
				break
			}
		}
	}
}

var endsSorted = regexp.MustCompile(`ORDER BY [^()]*(\([^()]*\)[^()]*)*$`)

func (c recorded) check(t *testing.T, l *lake) (problem string) {
	defer func() {
		if cause := recover(); cause != nil {
			problem = fmt.Sprint("panic: ", cause)
		}
	}()
	_, rows, err := l.run(t.Context(), c.sql)
	if c.engine == "error" {
		if err == nil || !regexp.MustCompile(c.answer).MatchString(err.Error()) {
			return fmt.Sprintf("got error %v, want %q", err, c.answer)
		}
		return ""
	}
	if err != nil {
		return err.Error()
	}
	got, want := canonicalRows(t, asJSON(rows)), canonicalRows(t, []byte(c.answer))
	if !endsSorted.MatchString(c.sql) {
		slices.Sort(got)
		slices.Sort(want)
	}
	if !slices.Equal(got, want) {
		return fmt.Sprintf("   got %v\n%6s %v", got, c.engine, want)
	}
	return ""
}

// asJSON spells rows as Trino's protocol does, but for the quotes around decimals.
func asJSON(rows *page.Page) []byte {
	return appendList(nil, rows.Len, func(out []byte, row int) []byte {
		return appendList(out, len(rows.Blocks), func(out []byte, i int) []byte { return appendCell(out, rows.Blocks[i], row) })
	})
}

func appendList(out []byte, n int, item func([]byte, int) []byte) []byte {
	out = append(out, '[')
	for i := range n {
		if i > 0 {
			out = append(out, ',')
		}
		out = item(out, i)
	}
	return append(out, ']')
}

func appendCell(out []byte, b *page.Block, row int) []byte {
	switch {
	case b.IsNull(row):
	case b.Type.Kind == page.Row:
		return appendList(out, len(b.Children), func(out []byte, i int) []byte { return appendCell(out, b.Children[i], row) })
	case b.Type.Kind == page.Array:
		from, to := b.Span(row)
		return appendList(out, to-from, func(out []byte, i int) []byte { return appendCell(out, b.Children[0], from+i) })
	case b.Type.Kind >= page.Date && b.Type.Kind <= page.JSON:
		return page.AppendQuoted(out, string(page.AppendText(nil, b, row)))
	}
	return page.AppendJSON(out, b, row)
}

func canonicalRows(t *testing.T, data []byte) (out []string) {
	var rows [][]json.RawMessage
	if err := json.Unmarshal(data, &rows); err != nil {
		t.Fatalf("%s: %v", data, err)
	}
	for _, row := range rows {
		var cells []string
		for _, cell := range row {
			text := strings.Trim(string(cell), `"`)
			if n, err := strconv.ParseFloat(text, 64); err == nil {
				text = strconv.FormatFloat(n, 'g', 12, 64)
			}
			cells = append(cells, text)
		}
		out = append(out, "("+strings.Join(cells, " ")+")")
	}
	return out
}
