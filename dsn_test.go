package lakesql

import (
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
)

func TestParseDSN(t *testing.T) {
	for dsn, want := range map[string]Config{
		" ./a b%20c \n":                   {Location: "./a b%20c"},
		"file:///a%20b%3F":                {Location: "/a b?"},
		"file://localhost/a":              {Location: "/a"},
		"t/k=a,b=c?schema=x%3Breadonly=y": {Location: "t/k=a,b=c", Schema: "x;readonly=y"},
		"file://./a?":                     {Location: "./a"},
		"a?timezone=+05:30&":              {Location: "a", TimeZone: "+05:30"},
		"a?Schema=x%26y&catalog=c":        {Location: "a", Schema: "x&y", Catalog: "c"},
		"s3://b/k?threads=3&memory_limit=1.5GB&cache_size=1MB&readonly=true&region=r": {
			Location: "s3://b/k", Threads: 3, MemoryLimit: 3 << 29, CacheSize: 1 << 20, ReadOnly: true, Options: map[string]string{"region": "r"},
		},
	} {
		got, err := ParseDSN(dsn)
		if len(got.Options) == 0 {
			got.Options = nil
		}
		if !reflect.DeepEqual(got, want) || err != nil {
			t.Errorf("%q: got %+v, %v", dsn, got, err)
		}
	}
}

var badDSNs = map[string]string{
	"":                                     "names no folder",
	".?thread=2":                           `unknown option "thread"; did you mean "threads"`,
	".?threads=0":                          "option threads must be a positive integer",
	".?threads=999999":                     "option threads must be from 1 to",
	".?memory_limit=lots":                  "option memory_limit must be a positive size",
	".?readonly":                           "option readonly has no value",
	".?timezone=Mars/Base":                 "option timezone",
	".?schema=a&hunter2":                   `option 2 of the DSN has no "="`,
	".?schema=hunter2%":                    `option "schema" has a %`,
	".?schema=a?readonly=true":             `option schema runs on into another option after "?"`,
	".?schema=a;secret_access_key=hunter2": `write ";" as %3B`,
	".?schema=a ReadOnly=true":             "runs on",
	".?schema=a;Password=hunter2":          "runs on",
	".&readonly=true":                      "location runs on",
	"s3://b/k;secret_access_key=hunter2":   "location runs on",
	".??readonly=true":                     "option 1 of the DSN has no name",
	".?token:hunter2==":                    "option 1 of the DSN has no name",
	"ftp://host/a":                         "ftp://",
	"s3://key:hunter2@bucket/a":            "may not hold a password",
	"s3://key:hunter2/x@bucket":            "may not hold a password",
}

func TestBadDSNsFailAtOpenAndShowNoSecret(t *testing.T) {
	for dsn, want := range badDSNs {
		_, err := sql.Open("lake", dsn)
		if _, known := errors.AsType[*Error](err); !known || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %q", dsn, err, want)
		}
	}
}

func TestEverySpellingOfAFolder(t *testing.T) {
	absolute, err := filepath.Abs("testdata/sales")
	if err != nil {
		t.Fatal(err)
	}
	fileURL := url.URL{Scheme: "file", Path: filepath.ToSlash(absolute)}
	for dsn, table := range map[string]string{
		"testdata/sales":                     "SALES.Apac.Stores",
		"./testdata/sales/?schema=apac":      "stores",
		absolute + "?catalog=c":              "c.apac.stores",
		fileURL.String():                     "apac.stores",
		"testdata/sales/apac":                "stores",
		"testdata/sales/apac/../apac/stores": "stores",
	} {
		expect(t, openDSN(t, dsn), "5", "SELECT count(*) FROM "+table)
	}
	for _, config := range []Config{{FS: os.DirFS("testdata"), Location: "sales"}, {FS: os.DirFS("testdata/sales")}} {
		db, _ := openDB(t, config)
		expect(t, db, "11,5,7", `SELECT (SELECT count(amount) FROM apac.sales_data), (SELECT count(name) FROM apac.products), count(target) FROM apac.targets`)
		if _, err := db.Exec("DELETE FROM apac.sales_data"); !errors.Is(err, ErrReadOnly) {
			t.Errorf("a write to an fs.FS: %v", err)
		}
	}
}

func TestPingChecksTheCatalog(t *testing.T) {
	if err := openDSN(t, "testdata/sales").Ping(); err != nil {
		t.Error(err)
	}
	if err := openDSN(t, "testdata/absent").Ping(); err == nil || !strings.Contains(err.Error(), "absent") {
		t.Errorf("got %v", err)
	}
}

func FuzzDSN(f *testing.F) {
	for dsn := range badDSNs {
		f.Add(dsn)
	}
	f.Add("mem://a/b?threads=2&cache_size=1kB&timezone=-08:00")
	f.Add("file://localhost/a%20b?engine=trino://u@h:1/c")
	f.Fuzz(func(t *testing.T, dsn string) {
		db, err := sql.Open("lake", dsn) // does no I/O
		if err == nil {
			err = db.Close()
		}
		if _, known := errors.AsType[*Error](err); err != nil && (!known || errors.Is(err, errs.Internal)) {
			t.Errorf("%q: %v", dsn, err)
		}
	})
}
