package orc

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/testkit"
	"github.com/lakesql/lakesql/readers/internal/formattest"
)

func TestWriterRefusesWhatReadersWouldGetWrong(t *testing.T) {
	for _, typ := range []*page.Type{page.Of(page.UUID), page.Sized(page.Time, 3), page.ArrayOf(page.Of(page.JSON))} {
		if _, err := Create(io.Discard, table.CreateRequest{Columns: []page.Field{{Name: "c", Type: typ}}, Dialect: table.Hive}); !errors.Is(err, errs.Unsupported) {
			t.Errorf("%s: got %v", typ, err)
		}
	}
	for _, text := range []string{"1969-12-31 23:59:59.5", "1960-01-01 00:00:00.000001"} {
		column := stamps(t, text)
		w, err := Create(io.Discard, table.CreateRequest{Columns: []page.Field{{Name: "c", Type: column.Type}}})
		if err == nil {
			err = errors.Join(w.Write(&page.Page{Len: 1, Blocks: []*page.Block{column}}), w.Close())
		}
		if !errors.Is(err, errs.Unsupported) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestAStripeIsASmallPartOfTheMemoryLimit(t *testing.T) {
	const limit = 32 << 20
	wide := page.BlockOf(page.Of(page.Varchar), page.TextValue(strings.Repeat("x", 200_000)))
	w, err := Create(io.Discard, table.CreateRequest{Env: env.New(env.Settings{MemoryLimit: limit}), Columns: []page.Field{{Name: "c", Type: wide.Type}}})
	testkit.Must(t, err)
	for range 30 {
		testkit.Must(t, w.Write(&page.Page{Len: 1, Blocks: []*page.Block{wide}}))
		if held := w.Buffered(); held > limit/10 {
			t.Fatalf("the writer holds %d bytes", held)
		}
	}
}

func TestEmptyFile(t *testing.T) {
	got := formattest.Scan{Open: Open}.Must(t, write(t, everyType, page.NewPage(everyType), "", 10, 10))
	if len(got.Rows) != 0 || !page.RowOf(got.File.Schema()...).Equal(page.RowOf(everyType...)) {
		t.Errorf("got %d rows of %s", len(got.Rows), page.RowOf(got.File.Schema()...))
	}
}

// pyarrow reads our file and writes its own, so a mistake that our reader shared would show.
func TestPyarrowReadsWhatWeWrite(t *testing.T) {
	python := testkit.Address(t, "PYTHON")
	p := formattest.RandomPage(5, everyType, 3000)
	const script = `import sys, pyarrow.orc as orc
for name in sys.argv[1:]:
    orc.write_table(orc.read_table(name), name + ".copy")`
	arguments := []string{"-c", script}
	for compression := range writtenCodecs {
		arguments = append(arguments, filepath.Join(t.TempDir(), compression))
		if err := os.WriteFile(arguments[len(arguments)-1], write(t, everyType, p, compression, 500, 1<<20), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if output, err := exec.CommandContext(t.Context(), python, arguments...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for _, name := range arguments[2:] {
		data, err := os.ReadFile(name + ".copy")
		if err != nil {
			t.Fatal(err)
		}
		formattest.Equal(t, formattest.Scan{Open: Open}.Must(t, data).Rows, formattest.Rows(p))
	}
}
