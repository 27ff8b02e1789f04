package laketest_test

import (
	"database/sql"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/lake/laketest"
)

type address struct {
	City    string
	ZipCode *int32
}

type audit struct{ PlacedAt time.Time }

type order struct {
	audit
	OrderID int64
	Region  string    `db:"zone"`
	Total   string    `lake:",decimal(12,2)"`
	Day     time.Time `lake:",date"`
	Weight  float32
	Note    sql.NullString
	Photo   []byte
	Tags    []string
	Stock   map[string]int
	Home    *address
	Ignored chan int `db:"-"`
}

var types = []laketest.TableType{laketest.Delta, laketest.Iceberg, laketest.Hive}

func day(n int) time.Time { return time.Date(2021, 11, n, 0, 0, 0, 0, time.UTC) }

func count(t *testing.T, db *sql.DB, from string, args ...any) (n int) {
	t.Helper()
	if err := db.QueryRow("SELECT count(*) FROM "+from, args...).Scan(&n); err != nil {
		t.Fatal(err)
	}
	return n
}

func TestStructsComeBackAsTheyWent(t *testing.T) {
	want := []order{
		{
			audit: audit{day(1).Add(1500 * time.Microsecond)}, OrderID: 1, Region: "it's/north", Total: "12.50", Day: day(2), Weight: 0.1,
			Note: sql.NullString{String: "n", Valid: true}, Photo: []byte{0}, Tags: []string{"a", ""}, Stock: map[string]int{"x": 1}, Home: &address{"Oslo", new(int32(150))},
		},
		{audit: audit{day(3)}, OrderID: 2, Region: "south", Total: "0.00", Day: day(4), Tags: []string{}},
	}
	for _, kind := range types {
		for place, open := range map[string]func(testing.TB) *laketest.Lake{"memory": laketest.InMemory, "disk": laketest.OnDisk} {
			t.Run(fmt.Sprint(kind, " in ", place), func(t *testing.T) {
				t.Parallel()
				lake := open(t)
				lake.Create("shop.orders", kind, want[:1], "zone")
				lake.Append("shop.orders", []*order{&want[1]})
				for _, w := range want {
					var o order
					err := lake.DB.QueryRow("SELECT placed_at, order_id, zone, total, day, weight, note, photo, tags, stock, home FROM shop.orders WHERE order_id = ?", w.OrderID).
						Scan(&o.PlacedAt, &o.OrderID, &o.Region, &o.Total, &o.Day, &o.Weight, &o.Note, &o.Photo, lakesql.Into(&o.Tags), lakesql.Into(&o.Stock), lakesql.Into(&o.Home))
					if !reflect.DeepEqual(o, w) || err != nil {
						t.Errorf("got %+v, %v\nwant %+v", o, err, w)
					}
				}
			})
		}
	}
}

func TestVersionsAtChosenTimes(t *testing.T) {
	for _, kind := range types[:2] {
		lake := laketest.InMemory(t)
		lake.At(day(1)).Create("t", kind, make([]address, 2500))
		first := lake.Version("t")
		lake.At(day(10)).Append("t", make([]address, 1))
		lake.At(day(20)).Replace("t", make([]address, 7))
		lake.Run(`
			-- at: 2021-11-25
			DELETE FROM t;
			INSERT INTO t (city) VALUES 'x;
			-- at: not a comment';`)
		got := []int{count(t, lake.DB, "t FOR VERSION AS OF ?", first)}
		for _, n := range []int{9, 10, 24, 26} {
			got = append(got, count(t, lake.DB, "t FOR TIMESTAMP AS OF ?", day(n)))
		}
		if want := []int{2500, 2500, 2501, 7, 1}; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", kind, got, want)
		}
	}
}

func TestEmptyTablesKeepTheirColumns(t *testing.T) {
	for _, kind := range types {
		lake := laketest.OnDisk(t)
		lake.Create("t", kind, []address(nil))
		other, err := sql.Open("lake", lake.Dir)
		if err != nil {
			t.Fatal(err)
		}
		defer other.Close()
		if n := count(t, other, "t WHERE zip_code > 0"); n != 0 {
			t.Errorf("%s: %d rows", kind, n)
		}
	}
}

func TestModelsMapsAndNewColumns(t *testing.T) {
	type user struct {
		gorm.Model
		Name   string `gorm:"column:login"`
		Cached int    `gorm:"-"`
	}
	for _, kind := range types[:2] {
		lake := laketest.InMemory(t)
		lake.Create("users", kind, []user{{Model: gorm.Model{ID: 1}, Name: "a"}, {Model: gorm.Model{ID: 2, DeletedAt: gorm.DeletedAt{Time: day(1), Valid: true}}}})
		first := lake.Version("users")
		lake.Append("users", []map[string]any{{"id": 3, "score": 1}, {"id": 4, "score": 1.5, "login": nil}})
		lake.Create("pairs", kind, []map[string]any{{"k": nil, "v": []int{1}}, {"k": "x"}})
		got := []int{
			count(t, lake.DB, "users WHERE deleted_at IS NULL AND login = 'a'"), count(t, lake.DB, "users WHERE deleted_at = ?", day(1)),
			count(t, lake.DB, "users WHERE score IN (1, 1.5)"), count(t, lake.DB, "users FOR VERSION AS OF ?", first),
			count(t, lake.DB, "pairs WHERE k = 'x' OR v[1] = 1"),
		}
		if want := []int{1, 1, 2, 2, 2}; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", kind, got, want)
		}
	}
}

// failing notes a fatal failure in place of failing the real test.
type failing struct {
	testing.TB
	message chan string
}

func (f failing) Fatalf(format string, args ...any) {
	f.message <- fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestMistakesFailTheTest(t *testing.T) {
	type tree struct{ Children []tree }
	for want, rows := range map[string]any{
		"slice of structs": []int{1}, "field C: chan int has no SQL type": []struct{ C chan int }{},
		"contains itself": []tree{}, "row 0: it is nil": []*address{nil},
	} {
		f := failing{t, make(chan string, 1)}
		go func() {
			defer close(f.message)
			laketest.InMemory(f).Create("t", laketest.Delta, rows)
		}()
		if got := <-f.message; !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func BenchmarkSmallFixture(b *testing.B) {
	for _, kind := range types {
		b.Run(string(kind), func(b *testing.B) {
			for b.Loop() {
				laketest.InMemory(b).Create("t", kind, make([]address, 10))
			}
		})
	}
}
