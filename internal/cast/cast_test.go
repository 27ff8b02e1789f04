package cast

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// CAST itself is checked against Trino's answers, in sqlexec. These tests cover the other modes.

var (
	integer, bigint   = page.Of(page.Integer), page.Of(page.BigInt)
	double, varchar   = page.Of(page.Double), page.Of(page.Varchar)
	date, varbinary   = page.Of(page.Date), page.Of(page.Varbinary)
	timestamp, zoned  = page.Sized(page.Timestamp, 3), page.Sized(page.TimestampTZ, 6)
	address           = page.RowOf(page.Field{Name: "zip_code", Type: varchar}, page.Field{Name: "since", Type: date})
	refused, rejected = "no such conversion", "the value fails"
)

func berlin(t *testing.T) page.Zone {
	t.Helper()
	zone, err := page.ParseZone("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

func spell(t *page.Type, v page.Value, err error) string {
	switch {
	case errors.Is(err, errs.Invalid):
		return refused
	case errors.Is(err, errs.Data):
		return rejected
	}
	return page.Format(t, v)
}

func TestParse(t *testing.T) {
	for _, c := range []struct {
		text string
		to   *page.Type
		want string
	}{
		{" 7 ", integer, "7"},
		{"2147483648", integer, rejected},
		{"-inf", double, "-Infinity"},
		{"1.005E2", page.DecimalOf(4, 1), "100.5"},
		{"1e-999", page.DecimalOf(4, 1), "0.0"},
		{"1e999", page.DecimalOf(4, 1), rejected},
		{"2024-03-01 00:00:00", date, "2024-03-01"},
		{"2024-03-01T08:30:00.1239Z", timestamp, "2024-03-01 09:30:00.124"},
		{"2024-03-01 08:30:00 +0100 CET", zoned, "2024-03-01 08:30:00.000000 +01:00"},
		{"2024-03-31 02:30:00", zoned, "2024-03-31 03:30:00.000000 Europe/Berlin"},
		{"2024-03-01 8", timestamp, rejected},
		{"ab  ", page.Sized(page.Char, 3), "ab "},
		{`{"ZipCode":"N1","since":"2020-01-02T00:00:00Z","x":1}`, address, `{"zip_code":"N1","since":"2020-01-02T00:00:00Z"}`},
		{`["2024-03-01T08:30:00Z"]`, page.ArrayOf(timestamp), `["2024-03-01T08:30:00Z"]`},
		{`{"1":"AQI="}`, page.MapOf(bigint, varbinary), `{"1":"AQI="}`},
		{`{"1":1,"01":2}`, page.MapOf(bigint, bigint), rejected},
		{"null", page.ArrayOf(bigint), "NULL"},
		{"[1] 2", page.ArrayOf(bigint), rejected},
		{`[1] "`, page.ArrayOf(bigint), rejected},
		{"[1", page.ArrayOf(bigint), rejected},
		{strings.Repeat("[", 2000) + strings.Repeat("]", 2000), page.Of(page.JSON), rejected},
	} {
		v, err := Parse(c.text, c.to, berlin(t))
		if got := spell(c.to, v, err); got != c.want {
			t.Errorf("%.50q as %s: got %s (%v), want %s", c.text, c.to, got, err, c.want)
		}
	}
}

func TestModes(t *testing.T) {
	for _, c := range []struct {
		from                *page.Type
		text                string
		to                  *page.Type
		widen, hive, assign string
	}{
		{bigint, "300", page.Of(page.TinyInt), rejected, "NULL", rejected},
		{integer, "12", page.DecimalOf(20, 2), "12.00", "12.00", "12.00"},
		{page.DecimalOf(4, 2), "-1.75", integer, refused, "-1", "-2"},
		{page.DecimalOf(30, 15), "1.25", page.DecimalOf(4, 2), "1.25", "1.25", "1.25"},
		{page.DecimalOf(30, 15), "1.255", page.DecimalOf(4, 2), rejected, "1.26", "1.26"},
		{double, "1e7", varchar, refused, "1.0E7", refused},
		{varchar, "x", integer, refused, "NULL", rejected},
		{varchar, "héllo", page.Sized(page.Varchar, 2), "hé", "hé", rejected},
		{varbinary, "hi", varchar, "hi", "hi", "hi"},
		{timestamp, "2024-03-01 08:30:00.5", varchar, refused, "2024-03-01 08:30:00.5", refused},
		{timestamp, "2024-03-01 08:30", zoned, "2024-03-01 08:30:00.000000 UTC", "2024-03-01 08:30:00.000000 UTC", "2024-03-01 08:30:00.000000 Europe/Berlin"},
		{page.Sized(page.Timestamp, 9), "1969-12-31 23:59:59.9995", timestamp, "1970-01-01 00:00:00.000", "1970-01-01 00:00:00.000", "1970-01-01 00:00:00.000"},
		{page.ArrayOf(varchar), `["1","x"]`, page.ArrayOf(integer), refused, "[1,null]", rejected},
		{varchar, `{"zip":1}`, address, refused, refused, rejected},
		{date, "2024-03-01", bigint, refused, refused, refused},
	} {
		v, err := Parse(c.text, c.from, 0)
		if err != nil {
			t.Fatal(err)
		}
		for mode, want := range map[Mode]string{Widen: c.widen, Hive: c.hive, Assign: c.assign} {
			converted, err := Value(v, c.from, c.to, mode, berlin(t))
			if got := spell(c.to, converted, err); got != want {
				t.Errorf("%s %s to %s in mode %d: got %s, want %s", c.from, c.text, c.to, mode, got, want)
			}
		}
	}
}

func TestAnUnusedDictionaryEntryCannotFail(t *testing.T) {
	c, err := New(varchar, integer, Explicit, 0)
	if err != nil {
		t.Fatal(err)
	}
	b := &page.Block{Type: varchar, Len: 1, Shape: page.Dictionary, IDs: []int32{1}, Dict: page.BlockOf(varchar, page.TextValue("x"), page.TextValue("5"))}
	if got, err := c.Convert(b); err != nil || got.Value(0).Int() != 5 {
		t.Errorf("got %v, %v", got, err)
	}
	b.IDs[0] = 0
	if _, err := c.Convert(b); !errors.Is(err, errs.Data) {
		t.Errorf("the entry that fails gave %v", err)
	}
}

func TestDecimalTextAgreesWithBigRat(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	digits := func(most int) string {
		text := make([]byte, 1+random.IntN(most))
		for i := range text {
			text[i] = "00459917"[random.IntN(8)]
		}
		return string(text)
	}
	for range 5000 {
		text, to := "-"[:random.IntN(2)]+digits(30)+"."+digits(30)+"e-"+digits(1), page.DecimalOf(page.MaxDecimal, random.IntN(25))
		exact, _ := new(big.Rat).SetString(text)
		want := exact.FloatString(to.Scale)
		if significant := strings.TrimLeft(strings.ReplaceAll(want, ".", ""), "-0"); len(significant) > page.MaxDecimal {
			want = rejected
		} else if significant == "" {
			want = strings.TrimPrefix(want, "-")
		}
		v, err := Parse(text, to, 0)
		if got := spell(to, v, err); got != want {
			t.Fatalf("%s as %s: got %s, want %s", text, to, got, want)
		}
	}
}

// FuzzParse checks that a failure leaves nothing behind, and that what is read can be read back.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"-1.5e3", "2024-03-01T08:30:00.5+01:00", "08:30", `{"zip_code":"a","since":null}`, `{"1":[1.5]}`, "12151fd2-7586-11e9-8f9e-2a86e4085a59"} {
		f.Add(seed)
	}
	types := []*page.Type{integer, double, page.DecimalOf(30, 5), date, page.Sized(page.Time, 3), timestamp, page.Of(page.UUID), page.Of(page.JSON), address, page.MapOf(bigint, page.ArrayOf(double))}
	f.Fuzz(func(t *testing.T, text string) {
		for _, to := range types {
			b := page.NewBlock(to)
			if err := AppendParsed(b, text, 0); err != nil {
				if b.AppendNull(); b.Len != 1 || len(b.Data) > 0 || len(b.Children) > 0 && b.Children[0].Len > 1 {
					t.Fatalf("%q as %s left a part of a row", text, to)
				}
				continue
			}
			spelt := string(page.AppendText(nil, b, 0))
			if err := AppendParsed(b, spelt, 0); !b.IsNull(0) && (err != nil || page.Compare(b, 0, b, 1) != 0) {
				t.Fatalf("%q as %s is %s, which does not read back: %v", text, to, spelt, err)
			}
		}
	})
}
