package avro

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/testkit"
	"github.com/lakesql/lakesql/readers/internal/format"
	"github.com/lakesql/lakesql/readers/internal/formattest"
)

var (
	everyType = formattest.Fields(
		page.Of(page.Boolean), page.Of(page.Integer), page.Of(page.BigInt), page.Of(page.Real), page.Of(page.Double),
		page.DecimalOf(5, 2), page.DecimalOf(38, 10), page.Of(page.Varchar), page.Of(page.Varbinary), page.Of(page.UUID),
		page.Of(page.Date), page.Sized(page.Time, 6), page.Sized(page.Timestamp, 9), page.Sized(page.TimestampTZ, 6),
	)
	scan = formattest.Scan{Open: Open}
)

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("../../../testdata/formats/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func longs(values ...int64) (data []byte) {
	for _, v := range values {
		data = binary.AppendVarint(data, v)
	}
	return data
}

// container spells a file of one block, with a header of the given keys and values.
func container(rows int64, block []byte, header ...string) []byte {
	data := append([]byte(magic), longs(int64(len(header)/2))...)
	for _, text := range header {
		data = append(append(data, longs(int64(len(text)))...), text...)
	}
	sync := []byte("0123456789abcdef")
	return slices.Concat(data, []byte{0}, sync, longs(rows, int64(len(block))), block, sync)
}

func TestFilesOfFastavro(t *testing.T) {
	const types = `row("odd-name" integer, choice row(tag tinyint, field0 bigint, field1 varchar), suit varchar, again varchar, price decimal(22,2), ` +
		`day date, clock time(3), instant timestamp(3) with time zone, wall timestamp(6), fine timestamp(9) with time zone, counts map(varchar, array(real)))`
	for _, codec := range []string{"null", "deflate", "bzip2", "xz"} {
		got := scan.Must(t, fixture(t, "fastavro_"+codec+".avro"))
		formattest.Equal(t, append(got.Rows, page.RowOf(got.File.Schema()...).String()), []string{
			`[1,{"tag":1,"field0":null,"field1":"x"},"hearts",null,-12345678901234567890.12,"1500-03-01T00:00:00Z","23:59:59.999",` +
				`"1969-12-31T23:59:59.999Z","1969-12-31T23:59:59.999999Z","1969-12-31T23:59:59.999999999Z",{"a":[1.5],"b":[]}]`,
			`[null,{"tag":0,"field0":7,"field1":null},"spades","hearts",0.05,"2024-02-29T00:00:00Z","00:00:00",` +
				`"1970-01-01T00:00:00.001Z","1970-01-01T00:00:00.000001Z","1970-01-01T00:00:00.000000001Z",{}]`,
			types,
		})
	}
}

func TestHabitsOfWriters(t *testing.T) {
	const date, millis = `{"type":"int","logicalType":"date"}`, `{"type":"long","logicalType":"timestamp-millis"}`
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"Spark 2's calendar": {container(1, longs(-141428), schemaKey, date, "org.apache.spark.version", "2.4.8"), `["1582-10-04T00:00:00Z"]`},
		"Spark 3's calendar": {container(1, longs(-141428), schemaKey, date, "org.apache.spark.version", "3.5.0"), `["1582-10-14T00:00:00Z"]`},
		"Hive's zone":        {container(1, longs(0), schemaKey, millis, "writer.time.zone", "Asia/Tokyo"), `["1970-01-01T09:00:00Z"]`},
		"Hive's CHAR":        {container(1, []byte("\x08a   "), schemaKey, `{"type":"string","logicalType":"char","maxLength":3}`), `["a  "]`},
		"a long of 65 bits":  {container(1, []byte("\xab\xc4\xa3\x83\x96\xee\xc3\x90\x92\x02"), schemaKey, `"long"`), `[-653171173268680982]`},
		"BigQuery's BIGNUMERIC": {
			container(1, append(longs(17), "\xff\x1e\x4e\x1a\x06\xf0\x6b\xb2\x91\xe3\x61\x99\x40\x00\x00\x00\x00"...), schemaKey, `{"type":"bytes","logicalType":"decimal","precision":77,"scale":38}`),
			`[-3.000000000000000000]`,
		},
		"runs with sizes":     {container(1, longs(-2, 2, 1, 2, 1, 3, 0), schemaKey, `{"type":"array","items":"int"}`), `[[1,2,3]]`},
		"a default that lies": {container(1, longs(1, 5), schemaKey, `{"type":"record","name":"1 r","fields":[{"name":"é","type":["null","int"],"default":"x"}]}`), `[5]`},
	} {
		t.Run(name, func(t *testing.T) { formattest.Equal(t, scan.Must(t, c.data).Rows, []string{c.want}) })
	}
}

func TestRoundTrip(t *testing.T) {
	p := formattest.RandomPage(1, everyType, 1500)
	want := formattest.Rows(p)
	for compression := range writtenCodecs {
		data := formattest.Write(t, Create, table.CreateRequest{Columns: everyType, Compression: compression, Metadata: map[string]string{"k": "v"}}, p)
		got := scan.Must(t, data)
		if formattest.Equal(t, got.Rows, want); got.File.Metadata()["k"] != "v" {
			t.Errorf("the metadata is %v", got.File.Metadata())
		}
	}
}

func TestEachColumnReadsAlone(t *testing.T) {
	p := formattest.RandomPage(2, everyType, 300)
	data := formattest.Write(t, Create, table.CreateRequest{Columns: everyType, Compression: "none"}, p)
	for i, field := range everyType {
		alone := formattest.Scan{Open: Open, Columns: []format.Column{{Index: i, Type: field.Type}}, BatchRows: 7, Keep: func(row int64) bool { return row >= 10 }}
		formattest.Equal(t, alone.Must(t, data).Rows, formattest.Rows(&page.Page{Len: p.Len, Blocks: p.Blocks[i : i+1]})[10:])
	}
}

func TestUnreadFieldsAreSteppedOver(t *testing.T) {
	data := container(2, longs(1, 1, 2, 0, 2, 3, 4, 5, 6, 0), schemaKey,
		`{"type":"array","items":{"type":"record","name":"r","fields":[{"name":"a","type":"int"},{"name":"b","type":"int"}]}}`)
	pruned := page.ArrayOf(page.RowOf(page.Field{Name: "a", Type: page.Of(page.Integer), Unread: true}, page.Field{Name: "b", Type: page.Of(page.Integer)}))
	got := formattest.Scan{Open: Open, Columns: []format.Column{{Type: pruned}}}.Must(t, data)
	formattest.Equal(t, got.Rows, []string{`[[{"a":null,"b":2}]]`, `[[{"a":null,"b":4},{"a":null,"b":6}]]`})
}

func TestUnitsShareOutTheBlocks(t *testing.T) {
	fields := []page.Field{{Name: "id", Type: page.Of(page.BigInt)}, {Name: "filler", Type: page.Of(page.Varchar)}}
	p := page.NewPage(fields)
	for i := range 100 {
		size := 100_000
		if i == 50 {
			size = 2*unitBytes + 1 // no block starts in one of the units
		}
		p.AppendRow(page.IntValue(int64(i)), page.TextValue(strings.Repeat("x", size)))
	}
	data := formattest.Write(t, Create, table.CreateRequest{Columns: fields, Compression: "none"}, p)
	ids := formattest.Scan{Open: Open, Columns: []format.Column{{Type: fields[0].Type}}}
	got := ids.Must(t, data)
	formattest.Equal(t, got.Rows, formattest.Rows(&page.Page{Len: p.Len, Blocks: p.Blocks[:1]}))
	ids.Options.Positions = true
	if whole := ids.Must(t, data); len(got.File.Units()) < 5 || whole.Positions[99] != 99 {
		t.Errorf("got %d units, and the last position %d", len(got.File.Units()), whole.Positions[99])
	}
}

func TestIcebergSchemaFollowsItsSpecification(t *testing.T) {
	id := func(id int, name string, t *page.Type, required bool) page.Field {
		return page.Field{Name: name, Type: t, ID: id, HasID: true, NotNull: required}
	}
	sizes := &page.Type{Kind: page.Map, Fields: []page.Field{id(117, "key", page.Of(page.Integer), true), id(118, "value", page.Of(page.BigInt), true)}}
	fields := []page.Field{id(0, "status", page.Of(page.Integer), true), id(102, "a b", page.RowOf(), true), id(108, "sizes", sizes, false)}
	got := scan.Must(t, formattest.Write(t, Create, table.CreateRequest{Columns: fields}, page.NewPage(fields))).File
	formattest.Equal(t, []string{got.Metadata()[schemaKey]}, []string{`{"name":"manifest_entry","type":"record","fields":[` +
		`{"name":"status","type":"int","field-id":0},` +
		`{"name":"a_x20b","type":{"name":"r102","type":"record","fields":[]},"iceberg-field-name":"a b","field-id":102},` +
		`{"name":"sizes","type":["null",{"type":"array","logicalType":"map","items":{"name":"k117_v118","type":"record","fields":[` +
		`{"name":"key","type":"int","field-id":117},{"name":"value","type":"long","field-id":118}]}}],"default":null,"field-id":108}]}`})
	if read := got.Schema(); read[1].Name != "a b" || !read[0].HasID || read[2].Type.Kind != page.Map || read[2].Type.Fields[1].ID != 118 {
		t.Errorf("read back %+v", read)
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	doubling := `{"type":"fixed","name":"t0","size":0}`
	for i := range 30 {
		doubling = fmt.Sprintf(`{"type":"record","name":"t%d","fields":[{"name":"a","type":%s},{"name":"b","type":"t%d"}]}`, i+1, doubling, i)
	}
	sound := container(1, longs(1), schemaKey, `"long"`)
	for _, c := range []struct {
		kind errs.Kind
		word string
		data []byte
	}{
		{errs.Unsupported, `"lzma"`, container(0, nil, schemaKey, `"long"`, codecKey, "lzma")},
		{errs.Unsupported, "recursive", container(0, nil, schemaKey, `{"type":"record","name":"n","fields":[{"name":"next","type":["null","n"]}]}`)},
		{errs.Limit, "nested", container(0, nil, schemaKey, strings.Repeat(`{"type":"array","items":`, 200)+`"int"`+strings.Repeat("}", 200))},
		{errs.Limit, "types", container(0, nil, schemaKey, doubling)},
		{errs.Limit, "values", container(1, longs(1<<60, 0), schemaKey, `{"type":"array","items":"null"}`)},
		{errs.Corrupt, "past the end", container(1, longs(1<<40), schemaKey, `"string"`)},
		{errs.Corrupt, "past the end", container(2, longs(1), schemaKey, `"long"`)},
		{errs.Corrupt, "count of rows", container(1, longs(1, 2), schemaKey, `"long"`)},
		{errs.Corrupt, "branch 2", container(1, longs(2), schemaKey, `["null","long"]`)},
		{errs.Corrupt, "checksum", container(1, []byte{1, 0, 2, 0, 0, 0, 0}, schemaKey, `"long"`, codecKey, "snappy")},
		{errs.Corrupt, "sync marker", append(bytes.Clone(sound[:len(sound)-1]), 0)},
		{errs.Corrupt, "truncated", sound[:len(sound)-1]},
		{errs.Corrupt, "not an Avro file", []byte("PAR1")},
	} {
		if _, err := scan.Read(t.Context(), c.data); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.word) {
			t.Errorf("got %v; want %q, with %q", err, c.kind, c.word)
		}
	}
}

// fastavro reads our file and writes its own, so a mistake that our reader shared would show.
func TestFastavroReadsWhatWeWrite(t *testing.T) {
	python, name := testkit.Address(t, "PYTHON"), filepath.Join(t.TempDir(), "ours.avro")
	p := formattest.RandomPage(3, everyType, 500)
	if err := os.WriteFile(name, formattest.Write(t, Create, table.CreateRequest{Columns: everyType}, p), 0o600); err != nil {
		t.Fatal(err)
	}
	const script = `import sys, fastavro
rows = fastavro.reader(open(sys.argv[1], "rb"))
fastavro.writer(sys.stdout.buffer, rows.writer_schema, rows)`
	command := exec.CommandContext(t.Context(), python, "-c", script, name)
	command.Stderr = os.Stderr
	theirs, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	formattest.Equal(t, scan.Must(t, theirs).Rows, formattest.Rows(p))
}

func FuzzFile(f *testing.F) {
	for _, codec := range []string{"null", "deflate"} {
		f.Add(fixture(f, "fastavro_"+codec+".avro"))
	}
	for i := range everyType {
		fields := everyType[i : i+1]
		f.Add(formattest.Write(f, Create, table.CreateRequest{Columns: fields, Compression: "none"}, formattest.RandomPage(uint64(i), fields, 4)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, columns := range [][]format.Column{nil, {}} {
			_, err := formattest.Scan{Open: Open, Columns: columns, MostRows: 100, BatchRows: 16}.Read(t.Context(), data)
			if _, classified := errors.AsType[*errs.Error](err); err != nil && !classified {
				t.Fatalf("an error of no kind: %v", err)
			}
		}
	})
}
