package timetravel_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/timetravel"
)

func ExampleParse() {
	table, point, err := timetravel.Parse("sales_data@t2021-11-18 09:45", time.UTC)
	fmt.Println(table, point.Time, err)
	// Output: sales_data 2021-11-18 09:45:00 +0000 UTC <nil>
}

var names = map[string]string{
	"t":                                 "t",
	"t@v4":                              "t@v4",
	"t@V04":                             "t@v4",
	"t@8954597067493422955":             "t@v8954597067493422955",
	"t@-12":                             "t@v-12",
	"a@b@v1":                            "a@b@v1",
	"me@team":                           "me@team",
	"t@t2021-11-18":                     "t@t2021-11-17T23:00:00Z",
	"t@t2021-11-18 09:45":               "t@t2021-11-18T08:45:00Z",
	"t@t2021-11-18t09:45:07.25z":        "t@t2021-11-18T09:45:07.25Z",
	"t@t2021-11-18 09:45:07 +05:30":     "t@t2021-11-18T04:15:07Z",
	"t@t2021-11-18T09:45-0800":          "t@t2021-11-18T17:45:00Z",
	"t@t2021-7-1 9:45 America/New_York": "t@t2021-07-01T13:45:00Z",
}

func TestParse(t *testing.T) {
	for name, want := range names {
		table, point, err := timetravel.Parse(name, time.FixedZone("", 3600))
		if got := table + point.String(); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", name, got, err, want)
		}
	}
	for _, name := range []string{"t@v4x", "t@99999999999999999999", "t@2021-11-18", "t@t2021-02-30", "t@t2021-11-18 25:00", "t@t2021-11-18 Mars/Base"} {
		if _, _, err := timetravel.Parse(name, nil); !errors.Is(err, errs.Invalid) || !strings.Contains(err.Error(), name) {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestResolve(t *testing.T) {
	history := []timetravel.Commit{{Version: 3, Time: time.Unix(30, 0)}, {Version: 4, Time: time.Unix(40, 0)}, {Version: 5, Time: time.Unix(40, 0)}}
	for suffix, want := range map[string]string{
		"": "5", "@v4": "4", "@t1970-01-01 00:00:30": "3", "@t1970-01-01 00:00:39.999": "3", "@t1970-01-01 00:00:40": "5", "@t2000-01-01": "5",
		"@v2": "from 3 to 5", "@t1970-01-01": "from 1970-01-01 00:00:30 UTC (version 3) to 1970-01-01 00:00:40 UTC (version 5)",
	} {
		_, point, _ := timetravel.Parse("t"+suffix, nil)
		commit, err := timetravel.Resolve(point, history)
		if err == nil && fmt.Sprint(commit.Version) != want || err != nil && (!errors.Is(err, errs.VersionNotFound) || !strings.HasSuffix(err.Error(), " "+want)) {
			t.Errorf("%q: got %d, %v; want %s", suffix, commit.Version, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for name := range names {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		table, point, err := timetravel.Parse(name, nil)
		if year := point.Time.UTC().Year(); err != nil || year < 0 || year > 9999 {
			return
		}
		again, same, err := timetravel.Parse(table+point.String(), nil)
		if again != table || same.String() != point.String() || err != nil {
			t.Errorf("%q is %q%s, which reads as %q%s, %v", name, table, point, again, same, err)
		}
	})
}
