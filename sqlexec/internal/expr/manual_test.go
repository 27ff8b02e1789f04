package expr

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/expr/fn"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/functions.md")

func manual() string {
	var page strings.Builder
	section := ""
	add := func(title, signature, summary string) {
		if title != section {
			section = title
			fmt.Fprintf(&page, "\n## %s\n\n| Signature | Description |\n|---|---|\n", title)
		}
		fmt.Fprintf(&page, "| %s | %s |\n", signature, strings.ReplaceAll(summary, "|", `\|`))
	}
	for _, e := range fn.Catalog() {
		names, rest, _ := strings.Cut(e.Signature, "(")
		add(e.Group, "`"+strings.ReplaceAll(names, "|", "`, `")+"("+strings.ReplaceAll(rest, "->", "→")+"`", e.Summary)
	}
	for _, window := range []bool{false, true} {
		for _, e := range agg.Catalog() {
			if e.Window == window {
				add(map[bool]string{false: "Aggregates", true: "Window functions"}[window], "`"+e.Signature+"`", e.Summary)
			}
		}
	}
	return page.String()
}

func TestManualIsCurrent(t *testing.T) {
	const path, marker = "../../../docs/functions.md", " -update -->\n"
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	written, generated, _ := strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), marker)
	switch {
	case *update:
		if err := os.WriteFile(path, []byte(written+marker+manual()), 0o644); err != nil {
			t.Fatal(err)
		}
	case generated != manual():
		t.Error("docs/functions.md is out of date: run go test ./sqlexec/internal/expr -run Manual -update")
	}
}
