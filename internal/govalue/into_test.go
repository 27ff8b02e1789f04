package govalue

import (
	"database/sql"
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"
)

type Audit struct{ ChangedAt time.Time }

type address struct {
	*Audit
	ZipCode string
	Town    string `db:"city"`
	Floor   *int   `json:"level,omitempty"`
	Skipped string `json:"-"`
	Since   sql.NullTime
	Price   sql.NullFloat64
}

// Scan is how an application gives a struct to sqlx.
func (a *address) Scan(src any) error { return Into(a).Scan(src) }

func TestInto(t *testing.T) {
	noon := time.Date(2024, 3, 1, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]any{
		`[1,null,3]`:                      []int32{1, 0, 3},
		`[null,"a"]`:                      []*string{nil, new("a")},
		`[]`:                              []string{},
		`null`:                            []string(nil),
		`[12345678901234567890.10]`:       []string{"12345678901234567890.10"},
		`["-Infinity",0.1]`:               [2]float32{float32(math.Inf(-1)), 0.1},
		`["AQI="]`:                        [][]byte{{1, 2}},
		`{"7":[true]}`:                    map[int][]bool{7: {true}},
		`{"2024-03-01T12:00:00Z":1}`:      map[time.Time]uint8{noon: 1},
		`{"a":[9007199254740993,1.5,""]}`: map[string]any{"a": []any{int64(9007199254740993), 1.5, ""}},
		`[{"x":1}]`:                       []json.RawMessage{[]byte(`{"x":1}`)},
		`{"field0":1,"field1":"b"}`: struct {
			N int
			S string
		}{1, "b"},
		`[{"zip_code":"N1","CITY":"Leeds","level":2,"skipped":"x","other":[1],"changed_at":"2024-03-01T12:00:00Z","since":"2024-03-01T12:00:00Z","price":1.50}]`: []address{
			{&Audit{noon}, "N1", "Leeds", new(2), "", sql.NullTime{Time: noon, Valid: true}, sql.NullFloat64{Float64: 1.5, Valid: true}},
		},
	} {
		got := reflect.New(reflect.TypeOf(want))
		if err := Into(got.Interface()).Scan(text); err != nil || !reflect.DeepEqual(got.Elem().Interface(), want) {
			t.Errorf("%s gives %#v, %v; want %#v", text, got.Elem(), err, want)
		}
	}
}

func TestIntoLeavesEarlierRowsAlone(t *testing.T) {
	var tags []string
	var kept [][]string
	for _, src := range []any{`["a","b"]`, []byte(`["c"]`), nil} {
		if err := Into(&tags).Scan(src); err != nil {
			t.Fatal(err)
		}
		kept = append(kept, tags)
	}
	if want := [][]string{{"a", "b"}, {"c"}, nil}; !reflect.DeepEqual(kept, want) {
		t.Errorf("got %q, want %q", kept, want)
	}
}

func TestIntoSaysWhatDoesNotFit(t *testing.T) {
	for _, c := range []struct {
		src, dst any
		want     string
	}{
		{`{"a":[1,300]}`, new(map[string][]int8), `"a": element 2: the value "300" does not fit int8`},
		{`[1.5]`, new([]int), `"1.5" does not fit int`},
		{`[1,2]`, new([1]int), "too many elements"},
		{`{"a":1}`, new([]int), "object does not fit []int"},
		{`{"a":1}`, new(address), `no exported field for any of "a"`},
		{`"x"`, new(address), "is not JSON"},
		{int64(1), new([]int), "int64 is not JSON"},
		{`[1]`, []int{}, "needs a pointer"},
	} {
		if err := Into(c.dst).Scan(c.src); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v into %T: got %v, want %s", c.src, c.dst, err, c.want)
		}
	}
}
