package loose

import (
	"bytes"
	stdcsv "encoding/csv"
	stdjson "encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// readAll returns the text of each value, with "" for NULL.
func readAll(t *testing.T, kind table.Format, data []byte) (rows [][]string, err error) {
	store := storage.NewMemory(time.Now)
	if err := store.PutIfAbsent(t.Context(), "file", data); err != nil {
		return nil, err
	}
	blob := format.NewBlob(store, storage.Info{Path: "file", Size: int64(len(data))})
	survey, err := Take(t.Context(), env.New(env.Settings{Threads: 3}), blob, kind, &table.Loose{})
	if err != nil {
		return nil, err
	}
	f, _ := survey.As(survey.Evidence().Columns(), false)
	var columns []format.Column
	for i, field := range f.Schema() {
		columns = append(columns, format.Column{Index: i, Type: field.Type})
	}
	cursor, _ := f.NewCursor(columns, 7)
	defer cursor.Close()
	for unit := range f.Units() {
		in := format.NewInput(blob)
		_, err := cursor.Seek(t.Context(), in, unit, nil)
		for err == nil {
			rows, err = appendBatch(rows, cursor, len(columns))
		}
		if in.CloseStreams(); err != io.EOF { //nolint:errorlint // a wrapped EOF is a failure
			t.Fatalf("the survey passed what cannot be read: %v", err)
		}
	}
	return rows, nil
}

func appendBatch(rows [][]string, cursor format.Cursor, columns int) ([][]string, error) {
	batch, err := cursor.Next()
	rows = append(rows, make([][]string, batch.Len)...)
	for c := 0; c < columns && err == nil; c++ {
		var b *page.Block
		b, err = cursor.Decode(c, page.AllRows(nil, batch.Len))
		for i := 0; i < batch.Len && err == nil; i++ {
			var text []byte
			if !b.IsNull(i) {
				text = page.AppendText(nil, b, i)
			}
			rows[int(batch.First)+i] = append(rows[int(batch.First)+i], string(text))
		}
	}
	return rows, err
}

// The standard library writes rows full of quotes and line breaks, and stretches start anywhere among them.
func TestAnyCutGivesTheSameRows(t *testing.T) {
	defer func(was int64) { stretchBytes = was }(stretchBytes)
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "é", `"`, ",", "\n", "\n{", "}", `\`, "\nx,y\n", strings.Repeat("z", 40)}
	for round := range 30 {
		want := make([][]string, 1+random.IntN(200))
		var objects []map[string]string
		for i := range want {
			want[i] = []string{"k", "v"}
			for range random.IntN(8) {
				want[i][random.IntN(2)] += pieces[random.IntN(len(pieces))]
			}
			if stretchBytes = 20 + random.Int64N(500); round%10 == 0 {
				want[i][1], stretchBytes = want[i][1]+strings.Repeat("w\n", random.IntN(200_000)/len(want)*8), 100_000
			}
			objects = append(objects, map[string]string{"a": want[i][0], "b": want[i][1]})
		}
		var asCSV, asLines bytes.Buffer
		err := stdcsv.NewWriter(&asCSV).WriteAll(slices.Insert(slices.Clone(want), 0, []string{"a", "b"}))
		asArray, arrayErr := stdjson.MarshalIndent(objects, "", strings.Repeat(" ", round%2))
		for _, object := range objects {
			err = errors.Join(err, arrayErr, stdjson.NewEncoder(&asLines).Encode(object))
		}
		for i, data := range [][]byte{asCSV.Bytes(), asLines.Bytes(), asArray} {
			got, readErr := readAll(t, []table.Format{table.CSV, table.JSON, table.JSON}[i], data)
			if err != nil || readErr != nil || !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("round %d, layout %d: %d rows of %d: %v, %v", round, i, len(got), len(want), err, readErr)
			}
		}
	}
}

func TestShortNumbersAreThoseOfStrconv(t *testing.T) {
	random, accepted := rand.New(rand.NewPCG(3, 4)), 0
	for range 200_000 {
		data := make([]byte, 2*numberMargin)
		for i := range data {
			data[i] = "0123456789012345678901234567890123456789...-/:\x80"[random.IntN(47)]
		}
		text := data[:random.IntN(18)]
		s, whole := shortNumber(data, 0, len(text))
		if whole == 0 {
			continue
		}
		unscaled, scale := s.unscaled(), s.scale
		want, err := strconv.ParseFloat(string(text), 64)
		d, length := scanNumber(text)
		if accepted++; err != nil || float64(unscaled)/float64(powersOfTen[scale]) != want || length != len(text) || d.whole != whole || d.scale != scale {
			t.Fatalf("%q: got %d with %d and %d digits", text, unscaled, whole, scale)
		}
	}
	if accepted < 50_000 {
		t.Errorf("only %d were read", accepted)
	}
}

// Whatever the survey accepts can be read, and whatever it refuses gets an error of a known kind.
func FuzzRead(f *testing.F) {
	f.Add([]byte("Title\n\na;b;c\n1,5;31.01.2024 10:00;\"x\"\"\"\n"))
	f.Add([]byte("a,b\n\"1,234.5\",2024-01-31T10:00:00Z\n-.5e+3,\n"))
	f.Add([]byte(`[{"a": [1, {"b": "\u00e9"}], "c": {"d": 1e5, "e": "2024-01-31"}}, {"c": null}]`))
	f.Add([]byte("a,b,c\n" + strings.Repeat("-12.5,\"x\"\"\",2024-01-31 10:00:00.25\r\n", 6)))
	f.Add([]byte(strings.Repeat(`{"a":-12.5,"b":"x\"","c":[true],"d":"2024-01-31"}`+"\n", 5)))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, kind := range []table.Format{table.CSV, table.JSON} {
			_, err := readAll(t, kind, data)
			if _, known := errors.AsType[*errs.Error](err); err != nil && !known {
				t.Error(err)
			}
		}
	})
}
