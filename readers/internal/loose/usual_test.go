package loose

import (
	stdjson "encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/table"
)

// Whatever splitUsual takes, split cuts alike. And it takes most, or the files would be read slowly.
func TestUsualRecordsSplitAsAnyDo(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	fields := []string{"", "1", "abc", "é\x00", `"a,b"`, `"a""b"`, `""`, `""""`, "\"a\r\nb\"", `a"b`, `a""`, strings.Repeat("x", 70), `"` + strings.Repeat(",", 70) + `"`}
	rare := []string{`"a" `, `"a"b`, `"`, "Total", "\n", "\r", "a,b"}
	var taken, all int
	for round := range 400 {
		s, width := splitter{separator: ",\t"[round%2], quote: "\"\"\"\x00"[round%4]}, 1+random.IntN(6)
		var text strings.Builder
		for range 40 {
			for c := range width {
				if field := fields[random.IntN(len(fields))]; random.IntN(100) > 0 {
					text.WriteString(field)
				} else {
					text.WriteString(rare[random.IntN(len(rare))])
				}
				if c+1 < width {
					text.WriteByte(s.separator)
				}
			}
			text.WriteString([]string{"\n", "\r\n", "\r"}[round%3])
		}
		quick, slow := &window{data: []byte(text.String()), final: true}, &window{data: []byte(text.String()), final: true}
		for g := new(grid); !slow.isExhausted(); quick.at = slow.at {
			g.reset(width, 9)
			s.splitUsual(quick, g, width, math.MaxInt)
			for row := range g.rows {
				want, err := s.split(slow, nil)
				for c := range width {
					if err != nil || len(want) != width || g.column(c)[row] != want[c] {
						t.Fatalf("round %d: cell %d is %v, want %v, %v", round, c, g.column(c)[row], want, err)
					}
				}
			}
			if taken, all = taken+g.rows, all+g.rows+1; quick.at != slow.at {
				t.Fatalf("round %d: stopped at %d, want %d", round, quick.at, slow.at)
			}
			if _, err := s.split(slow, nil); err != nil {
				break
			}
		}
	}
	if taken < all/2 {
		t.Errorf("only %d records of %d were taken", taken, all)
	}
}

// Records lack members, shuffle them and change their spacing, and encoding/json says what they hold.
func TestRecordsThatStrayFromTheTemplateKeepTheirValues(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	names := []string{"a", "ab", "a name that is longer than two words", "n", `q"`}
	texts := []string{"", "x", "1234567", "12345678", `\`, `\\"`, `1234567\"`, "123456\n\té<", strings.Repeat("y", 90), strings.Repeat(`a"\`, 9), `","ab":"`}
	for round := range 60 {
		var file strings.Builder
		var want [][]string
		for row := range 300 {
			values, members := make([]string, len(names)), []string(nil)
			for c, name := range names {
				var value any = texts[random.IntN(len(texts))]
				if name == "n" {
					value = random.Int64N(2e18)>>random.IntN(63) - 9
				}
				switch n := random.IntN(4 + 8*(round%5)); {
				case n == 0 && row > 0:
					continue
				case n == 1 && row > 0:
					value = nil
				default:
					values[c] = fmt.Sprint(value)
				}
				member, err := stdjson.Marshal(map[string]any{name: value})
				if err != nil {
					t.Fatal(err)
				}
				members = append(members, string(member[1:len(member)-1]))
			}
			if row > 0 && random.IntN(30) == 0 {
				slices.Reverse(members)
			}
			file.WriteString("{" + strings.Join(members, []string{",", ", "}[row/200]) + "}" + []string{"\n", "\r\n", ""}[round%3])
			want = append(want, values)
		}
		got, err := readAll(t, table.JSON, []byte(file.String()))
		if err != nil || !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("round %d: %d rows of %d: %v", round, len(got), len(want), err)
		}
	}
}

func TestALateMistakeAmongUsualRecordsNamesItsLine(t *testing.T) {
	for _, mistake := range []string{"tru", "1x", "01", "-", "1.", "nul", "nullx", `"\x"`, `"\u12"`, "[1,]", `{"k":1,"k":2}`, "1 2", ""} {
		for _, usual := range []string{"1", "true", `"x"`, `"2024-01-02"`, "[1]", `{"k":1}`, "null"} {
			record := func(value string) string { return `{"id":1,"v":` + value + `,"w":2}` + "\n" }
			_, err := readAll(t, table.JSON, []byte(strings.Repeat(record(usual), 700)+record(mistake)+strings.Repeat(record(usual), 9)))
			if err == nil || !strings.Contains(err.Error(), "line 701:") {
				t.Errorf("%s after %s: got %v", mistake, usual, err)
			}
		}
	}
}

func TestUsualMomentsAreThoseOfPackageTime(t *testing.T) {
	random, accepted := rand.New(rand.NewPCG(9, 10)), 0
	for range 200_000 {
		layout := []string{time.DateOnly, time.DateTime, "2006-01-02T15:04:05.000", "2006-01-02 15:04:05.000000"}[random.IntN(4)]
		text := time.UnixMicro(random.Int64N(8e15)-3e15).UTC().AppendFormat(nil, layout)
		if random.IntN(2) == 0 {
			text[random.IntN(len(text))] = "0123456789/:-\xb0"[random.IntN(14)]
		}
		if m, length := cast.ReadUsualMoment(text); length == len(text) {
			want, err := time.Parse(layout, string(text))
			if accepted++; err != nil || m.Micros != want.UnixMicro() {
				t.Fatalf("%q: got %d, want %v, %v", text, m.Micros, want, err)
			}
		}
	}
	if accepted < 80_000 {
		t.Errorf("only %d were read", accepted)
	}
}

func TestDigitsNearADoubleReadBack(t *testing.T) {
	random, accepted := rand.New(rand.NewPCG(11, 12)), 0
	for range 100_000 {
		digits := strconv.FormatInt(1e15+random.Int64N(99e15), 10)
		point := 1 + random.IntN(len(digits)-1)
		text := digits[:point] + "." + digits[point:]
		if !isNearADouble([]byte(text)) {
			continue
		}
		v, err := strconv.ParseFloat(text, 64)
		if accepted++; err != nil || strconv.FormatFloat(v, 'f', len(digits)-point, 64) != text {
			t.Fatalf("%s reads back as %.20f", text, v)
		}
	}
	if accepted < 10_000 {
		t.Errorf("only %d were accepted", accepted)
	}
}
