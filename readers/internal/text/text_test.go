package text

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
	"github.com/lakesql/lakesql/readers/internal/formattest"
)

var (
	integer = page.Of(page.Integer)
	varchar = page.Of(page.Varchar)
	stamp   = page.Sized(page.Timestamp, 3)
	pair    = page.RowOf(page.Field{Name: "n", Type: integer}, page.Field{Name: "s", Type: varchar})
)

type properties = map[string]string

// scanOf reads columns named a, b, c and so on.
func scanOf(f table.Format, p properties, types ...*page.Type) formattest.Scan {
	options := format.Options{Format: f, Properties: p}
	for i, t := range types {
		options.Columns = append(options.Columns, page.Field{Name: string(rune('a' + i)), Type: t})
	}
	return formattest.Scan{Open: Open, Options: options}
}

// expect reads a file of lines, which alternate with their rows.
func expect(t *testing.T, scan formattest.Scan, linesAndRows ...string) {
	t.Helper()
	var text string
	var want []string
	for pair := range slices.Chunk(linesAndRows, 2) {
		text, want = text+pair[0]+"\n", append(want, pair[1])
	}
	formattest.Equal(t, scan.Must(t, []byte(text)).Rows, want)
}

// The answers are Trino 434's.
func TestDelimitedValues(t *testing.T) {
	escaped := properties{"field.delim": "|", "escape.delim": `\`}
	expect(t, scanOf(table.Text, escaped, integer, page.Of(page.Boolean), page.Of(page.Double), page.DecimalOf(5, 2)),
		"1.9|TRUE|1.5d|1.005", `[1,true,1.5,1.01]`,
		"+3|t|inf|1e2", `[3,null,null,100.00]`,
		"", `[null,null,null,null]`,
		"1.|1| 2|99999.9", `[1,null,2,null]`,
		"99999999999|false|0x10|.5|more", `[null,false,null,0.50]`,
		" 7| true|NaN| 1.5", `[null,null,"NaN",null]`)
	expect(t, scanOf(table.Text, escaped, page.Of(page.Date), stamp, page.Of(page.Varbinary), varchar),
		`2020-01-02 03:04:05|2020-01-02T03:04:05|@@|a\nb\|c`, `["2020-01-02T00:00:00Z","2020-01-02T03:04:05Z","QEA=","anb|c"]`,
		`2020-02-30|2020-01-02 03:04:05.1235|a-_b|\\N`, `["2020-03-01T00:00:00Z","2020-01-02T03:04:05.124Z","a+/b","\\N"]`,
		`20200102|\N|aGk|a\`, `[null,null,"aGk=","a\\"]`)
	expect(t, scanOf(table.Text, nil, page.MapOf(varchar, integer), page.ArrayOf(pair), page.Sized(page.Char, 2)),
		"k\x031\x02k\x032\x02z\x02\\N\x033\x011\x03x\x02\\N\x022\x01a bc", `[{"k":1,"z":null},[{"n":1,"s":"x"},null,{"n":2,"s":null}],"a "]`,
		"\x01\x01", `[{},[],"  "]`)
}

func TestDelimitedProperties(t *testing.T) {
	expect(t, scanOf(table.Text, properties{"serialization.format": "9", "colelction.delim": ",", "mapkey.delim": ":", "serialization.null.format": ""},
		page.MapOf(integer, varchar), varchar), "1:x,2:\t", `[{"1":"x","2":null},null]`)
	expect(t, scanOf(table.Text, properties{"field.delim": ",", "serialization.last.column.takes.rest": "true"}, varchar, varchar), "a,b,c", `["a","b,c"]`)
	expect(t, scanOf(table.Text, properties{"escape.delim": `\`, "serialization.escape.crlf": "true"}, varchar), `a\r\nb`, `["a\r\nb"]`)
	expect(t, scanOf(table.Text, properties{"timestamp.formats": `dd/MM/yyyy\, HH:mm:ss.SSS,millis`}, stamp),
		"02/01/2020, 03:04:05.006", `["2020-01-02T03:04:05.006Z"]`, "-1", `["1969-12-31T23:59:59.999Z"]`, "2020-01-02", `["2020-01-02T00:00:00Z"]`)
	got := scanOf(table.Text, properties{"skip.header.line.count": "2", "skip.footer.line.count": "2"}, integer).Must(t, []byte("1\n2\n3\n4\n5\n6\n"))
	formattest.Equal(t, got.Rows, []string{"[3]", "[4]"})
}

// The answers are Trino 434's.
func TestCSV(t *testing.T) {
	expect(t, scanOf(table.CSV, nil, varchar, varchar, varchar),
		`"a,b","say ""hi""","\"\\"`, `["a,b","say \"hi\"","\"\\"]`,
		`,"",`, `["","",""]`,
		`only`, `["only",null,null]`,
		``, `[null,null,null]`,
		`C:\dir,  "padded",a,dropped`, `["C:dir","padded","a"]`,
		`one,bc"d"ef,5" pipe`, `["one","bc\"d\"ef",null]`)
	expect(t, scanOf(table.CSV, properties{"separatorChar": "§", "quoteChar": "'", "escapeChar": "#"}, varchar, integer),
		`'it#'s § "fine"'§7`, `["it's § \"fine\"",7]`, `x§`, `["x",null]`)
}

func TestJSON(t *testing.T) {
	expect(t, scanOf(table.JSON, nil, integer, page.ArrayOf(pair), page.MapOf(integer, varchar)),
		`{"A": 1.9, "other": {"a": 5}, "b": [{"S": "\u00e9\n"}, null], "c": {"1": "x", "2": 3}}`, `[1,[{"n":null,"s":"é\n"},null],{"1":"x","2":"3"}]`,
		` {"a": 1, "a": 1e2, "c": {"1": "x", "01": "y"}} `, `[100,null,{"1":"y"}]`,
		`{"_col0": 4, "b": []}`, `[4,[],null]`)
	openX := properties{"serialization.lib": "org.openx.data.jsonserde.JsonSerDe", "ignore.malformed.json": "true", "mapping.a": "Real.Name"}
	expect(t, scanOf(table.JSON, openX, integer, page.ArrayOf(integer), varchar, stamp),
		`{"real.name": "7", "b": 3, "c": {"k": [1, 2]}, "d": 1600000000}`, `[7,[3],"{\"k\":[1,2]}","2020-09-13T12:26:40Z"]`,
		`{"real.name": "x", "b": "", "d": "2020-01-02T03:04:05+0100"}`, `[null,null,null,"2020-01-02T02:04:05Z"]`,
		`{"real.name": 1, broken`, `[null,null,null,null]`)
}

func TestLargeMapsDropRepeatedKeys(t *testing.T) {
	var entries, want []string
	for i := range 100 {
		entries, want = append(entries, fmt.Sprint(i, "\x03", i)), append(want, fmt.Sprintf(`"%d":%d`, i, i))
	}
	expect(t, scanOf(table.Text, nil, page.MapOf(integer, integer)), strings.Join(slices.Concat(entries, entries), "\x02"), "[{"+strings.Join(want, ",")+"}]")
}

func compressed[W io.WriteCloser](t *testing.T, text string, newWriter func(io.Writer) W) []byte {
	t.Helper()
	var data bytes.Buffer
	w := newWriter(&data)
	if _, err := io.WriteString(w, text); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestFilesAsUsersSaveThem(t *testing.T) {
	for f, clean := range map[table.Format]string{table.Text: "1\x01é\n2\x01x\n", table.CSV: "\"1\",\"é\"\n2,x\n", table.JSON: `{"a":1,"b":"é"}` + "\n\n" + `{"a":2,"b":"x"}` + "\n"} {
		windows := strings.ReplaceAll(clean, "\n", "\r\n")
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
		if err != nil {
			t.Fatal(err)
		}
		for name, data := range map[string][]byte{
			"clean": []byte(clean), "unfinished": []byte(strings.TrimSuffix(clean, "\n")), "windows": []byte(utf8Mark + windows),
			"mac": []byte(strings.ReplaceAll(clean, "\n", "\r")), "utf16": []byte(wide), "latin": []byte(strings.ReplaceAll(clean, "é", "\xe9")),
			"marked.GZ": compressed(t, utf8Mark+clean, gzip.NewWriter), "gzip without its extension": compressed(t, wide, gzip.NewWriter),
			"members.gz": append(compressed(t, clean[:3], gzip.NewWriter), compressed(t, clean[3:], gzip.NewWriter)...),
			"a.deflate":  compressed(t, clean, zlib.NewWriter),
		} {
			t.Run(string(f)+" "+name, func(t *testing.T) {
				scan := scanOf(f, nil, integer, varchar)
				if scan.Name = name; name == "latin" {
					if _, err := scan.Read(t.Context(), data); !errors.Is(err, errNotUTF8) {
						t.Errorf("with no character set: got %v", err)
					}
					scan.Options.Properties = properties{"serialization.encoding": "Windows-1252"}
				}
				formattest.Equal(t, scan.Must(t, data).Rows, []string{`[1,"é"]`, `[2,"x"]`})
			})
		}
	}
}

func TestEachLineBelongsToOneUnit(t *testing.T) {
	for _, ending := range []string{"\n", "\r", "\r\n"} {
		for past := -4; past <= 1; past++ {
			first := "1\x01" + strings.Repeat("x", unitBytes+past-len("h"+ending+"1\x01"))
			got := scanOf(table.Text, properties{"skip.header.line.count": "1"}, integer).Must(t, []byte(strings.Join([]string{"h", first, "2", "3", "4"}, ending)))
			if formattest.Equal(t, got.Rows, []string{"[1]", "[2]", "[3]", "[4]"}); len(got.File.Units()) != 2 {
				t.Fatalf("got %d units", len(got.File.Units()))
			}
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	whole := compressed(t, strings.Repeat("12345\n", 100), gzip.NewWriter)
	for _, c := range []struct {
		kind errs.Kind
		word string
		scan formattest.Scan
		data string
	}{
		{errs.Corrupt, "line 2: a quoted field is not closed", scanOf(table.CSV, nil, varchar), "a\n\"two\nlines\"\n"},
		{errs.Corrupt, "line 1: each line must be one JSON object", scanOf(table.JSON, nil, integer), "{\n\"a\": 1\n}\n"},
		{errs.Corrupt, "one JSON object", scanOf(table.JSON, nil, integer), `[{"a":1}]`},
		{errs.Corrupt, "a second object", scanOf(table.JSON, nil, integer), `{"a":1}{"a":2}`},
		{errs.Data, `line 2: column "a"`, scanOf(table.JSON, nil, integer), "{}\n{\"a\": 5000000000}"},
		{errs.Corrupt, "bad gzip data", scanOf(table.Text, nil, integer), string(whole[:len(whole)-9])},
		{errs.Unsupported, "spreadsheet", scanOf(table.CSV, nil, varchar), "PK\x03\x04"},
		{errs.Unsupported, "EBCDIC", scanOf(table.Text, properties{"serialization.encoding": "EBCDIC"}, varchar), "a"},
		{errs.Unsupported, "timestamp.formats", scanOf(table.Text, properties{"timestamp.formats": "yyyy-QQ"}, stamp), "a"},
		{errs.Invalid, "skip.header.line.count", scanOf(table.Text, properties{"skip.header.line.count": "yes"}, varchar), "a"},
		{errs.Limit, "line is longer", scanOf(table.Text, nil, varchar), strings.Repeat("x", maxLineBytes+1)},
		{errs.Limit, "values", scanOf(table.Text, nil, page.ArrayOf(pair)), strings.Repeat("\x02", maxItems)},
	} {
		if _, err := c.scan.Read(t.Context(), []byte(c.data)); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.word) {
			t.Errorf("got %v; want %q, with %q", err, c.kind, c.word)
		}
	}
}

func FuzzFile(f *testing.F) {
	f.Add("1\x01a\\\x01\x011\x03x\x022\x01k\x031\x04y\x012020-01-02 03:04:05\x011.5\x01aGk=\x012020-1-2\r\n", uint8(0))
	f.Add(`"1",  "a""b\"",c"d"e`+"\r", uint8(1))
	f.Add(`{"a":1,"b":"\u00e9","c":[{"n":1}],"d":{"k":{"s":"x"},"k":null},"e":"2020-01-02","f":1e1,"g":"aGk=","h":1}`, uint8(2))
	f.Add(`{"a":"1","b":[1],"c":{},"d":"","e":1600000000.5,"h":18000}`, uint8(3))
	types := []*page.Type{integer, varchar, page.ArrayOf(pair), page.MapOf(varchar, pair), stamp, page.DecimalOf(20, 2), page.Of(page.Varbinary), page.Of(page.Date)}
	scans := []formattest.Scan{
		scanOf(table.Text, properties{"escape.delim": `\`}, types...), scanOf(table.CSV, nil, integer, varchar, varchar), scanOf(table.JSON, nil, types...),
		scanOf(table.JSON, properties{"serialization.lib": "openx", "dots.in.keys": "true"}, types...),
	}
	f.Fuzz(func(t *testing.T, data string, pick uint8) {
		scan := scans[int(pick)%len(scans)]
		whole, err := scan.Read(t.Context(), []byte(data))
		if _, classified := errors.AsType[*errs.Error](err); err != nil && !classified {
			t.Fatalf("an error of no kind: %v", err)
		}
		if scan.BatchRows = 1; err == nil {
			formattest.Equal(t, scan.Must(t, []byte(data)).Rows, whole.Rows)
		}
	})
}
