package lakesql

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"testing"
	"time"
)

func TestValuesAndColumnTypes(t *testing.T) {
	db := openDSN(t, "mem://")
	for _, c := range []struct {
		expression, typeName string
		want                 any
	}{
		{"true", "BOOLEAN", true},
		{"TINYINT '-3'", "TINYINT", int64(-3)},
		{"2147483647", "INTEGER", int64(math.MaxInt32)},
		{"REAL '0.1'", "REAL", float64(float32(0.1))},
		{"1e300", "DOUBLE", 1e300},
		{"-0.050", "DECIMAL", "-0.050"},
		{"DECIMAL '12345678901234567890123456789012345678'", "DECIMAL", "12345678901234567890123456789012345678"},
		{"'é'", "VARCHAR", "é"},
		{"CAST('é' AS char(3))", "CHAR", "é  "},
		{"X'00ff'", "VARBINARY", []byte{0, 255}},
		{"X''", "VARBINARY", []byte{}},
		{"DATE '0001-01-01'", "DATE", time.Date(1, 1, 1, 0, 0, 0, 0, time.UTC)},
		{"TIME '01:02:03.40'", "TIME", "01:02:03.40"},
		{"TIMESTAMP '9999-12-31 23:59:59.999999999'", "TIMESTAMP", time.Date(9999, 12, 31, 23, 59, 59, 999999999, time.UTC)},
		{"TIMESTAMP '2021-11-18 09:45 UTC'", "TIMESTAMP WITH TIME ZONE", time.Date(2021, 11, 18, 9, 45, 0, 0, time.UTC)},
		{"UUID '12151fd2-7586-11e9-8f9e-2a86e4085a59'", "UUID", "12151fd2-7586-11e9-8f9e-2a86e4085a59"},
		{"ARRAY[1.5, NULL]", "ARRAY", "[1.5,null]"},
		{"MAP(ARRAY[1], ARRAY[X'00'])", "MAP", `{"1":"AA=="}`},
		{"CAST(ROW(nan()) AS row(x double))", "ROW", `{"x":"NaN"}`},
	} {
		rows, err := db.Query("SELECT * FROM (VALUES (ROW(" + c.expression + ")), (ROW(NULL))) t (v)")
		if err != nil {
			t.Fatalf("%s: %v", c.expression, err)
		}
		types, _ := rows.ColumnTypes()
		if got := types[0]; got.DatabaseTypeName() != c.typeName || got.ScanType() != reflect.TypeOf(c.want) {
			t.Errorf("%s is %s, scanned as %s", c.expression, got.DatabaseTypeName(), got.ScanType())
		}
		typed, got, null := reflect.New(types[0].ScanType()), any(nil), any(1)
		rows.Next()
		err = errors.Join(rows.Scan(&got), rows.Scan(typed.Interface()))
		rows.Next()
		if err := errors.Join(err, rows.Scan(&null), rows.Err(), rows.Close()); err != nil {
			t.Fatalf("%s: %v", c.expression, err)
		}
		if !reflect.DeepEqual(got, c.want) || !reflect.DeepEqual(typed.Elem().Interface(), c.want) || null != nil {
			t.Errorf("%s: got %#v, %#v and %#v", c.expression, got, typed.Elem(), null)
		}
	}
}

func TestColumnTypesOfAnEmptyTable(t *testing.T) {
	db := openDSN(t, "mem://")
	run(t, db, "CREATE TABLE t (id bigint NOT NULL, price decimal(12, 2), name varchar)")
	rows, err := db.Query("SELECT *, CAST(name AS varchar(5)) FROM t LIMIT ?", 1)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	var got []string
	for _, c := range types {
		nullable, _ := c.Nullable()
		length, _ := c.Length()
		precision, scale, _ := c.DecimalSize()
		got = append(got, fmt.Sprint(nullable, length, precision, scale))
	}
	want := []string{"false 0 0 0", "true 0 12 2", fmt.Sprint(true, math.MaxInt64, 0, 0), "true 5 0 0"}
	if !reflect.DeepEqual(got, want) || rows.Next() || errors.Join(err, rows.Err()) != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestUsualDestinations(t *testing.T) {
	var (
		small  float32
		count  int
		price  float64
		when   sql.NullTime
		absent = sql.Null[string]{V: "stale", Valid: true}
		tiny   int8
	)
	db := openDSN(t, "mem://")
	err := db.QueryRow("SELECT REAL '0.1', 7, 12.50, DATE '1970-01-02', CAST(NULL AS varchar)").Scan(&small, &count, &price, &when, &absent)
	if small != 0.1 || count != 7 || price != 12.5 || when.Time.Unix() != 86400 || absent != (sql.Null[string]{}) || err != nil {
		t.Errorf("got %v %v %v %v %v, %v", small, count, price, when, absent, err)
	}
	if db.QueryRow("SELECT 300").Scan(&tiny) == nil || db.QueryRow("SELECT CAST(NULL AS bigint)").Scan(&count) == nil {
		t.Error("a value that does not fit its destination was scanned")
	}
}

// keeper holds on to whatever the driver gives a Scanner.
type keeper struct{ value any }

func (k *keeper) Scan(value any) error {
	k.value = value
	return nil
}

func TestScannedValuesNeverChange(t *testing.T) {
	db := openDSN(t, "mem://")
	run(t, db, `CREATE TABLE t AS SELECT n, n * 0.5e0 AS half, 'v' || CAST(n AS varchar) AS text, 'k' || CAST(n % 3 AS varchar) AS key,
		to_utf8(CAST(n AS varchar)) AS data, date_add('day', n, DATE '1970-01-01') AS day FROM `+numbers(5000))
	rows, err := db.Query("SELECT * FROM t")
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	var kept [][6]keeper
	for rows.Next() {
		var k [6]keeper
		if err := rows.Scan(&k[0], &k[1], &k[2], &k[3], &k[4], &k[5]); err != nil {
			t.Fatal(err)
		}
		kept = append(kept, k)
	}
	if runtime.GC(); len(kept) != 5000 || rows.Err() != nil {
		t.Fatalf("%d rows, %v", len(kept), rows.Err())
	}
	for n, k := range kept {
		want := [6]keeper{{int64(n)}, {float64(n) / 2}, {fmt.Sprint("v", n)}, {fmt.Sprint("k", n%3)}, {fmt.Append(nil, n)}, {time.Unix(int64(n)*86400, 0).UTC()}}
		if !reflect.DeepEqual(k, want) {
			t.Fatalf("row %d is now %v", n, k)
		}
	}
}

func TestArguments(t *testing.T) {
	type address struct {
		ZipCode int
		Town    *string `json:"city"`
	}
	db := openDSN(t, "mem://")
	expect(t, db, "2,1,2", "SELECT $2, $1, $2", 1, 2)
	expect(t, db, "b,a", "SELECT :second, @first", sql.Named("first", "a"), sql.Named("second", "b"))
	expect(t, db, "'; --,<nil>,<nil>", "SELECT ?, ?, ?", "'; --", (*int)(nil), sql.NullString{})
	expect(t, db, "18446744073709551615", "SELECT ?", uint64(math.MaxUint64))
	expect(t, db, "true", "SELECT REAL '1.1' = ?", float32(1.1))
	expect(t, db, "00000000-0000-0000-0000-000000000001", "SELECT ?", [16]byte{15: 1})
	expect(t, db, `[1,null],2,["a",1]`, "SELECT ?, element_at(?, 'b'), ?", []*int{new(1), nil}, map[string]int{"a": 1, "b": 2}, []any{"a", 1})
	expect(t, db, `{"a":1}`, "SELECT ?", json.RawMessage(`{"a": 1}`))
	expect(t, db, "true", "SELECT TIMESTAMP '2021-11-18 08:45:00.000000001' = ?", time.Date(2021, 11, 18, 9, 45, 0, 1, time.FixedZone("", 3600)))
	run(t, db, "CREATE TABLE t (homes array(row(city varchar, zip_code integer)))")
	if _, err := db.Exec("INSERT INTO t VALUES (?)", []address{{7, new("Oslo")}, {8, nil}}); err != nil {
		t.Fatal(err)
	}
	expect(t, db, `[{"city":"Oslo","zip_code":7},{"city":null,"zip_code":8}]`, "SELECT * FROM t")
	loop := map[string]any{}
	loop["self"] = loop
	for _, args := range [][]any{{}, {1, 2}, {make(chan int)}, {struct{ hidden int }{}}, {loop}} {
		if _, err := db.Exec("SELECT ?", args...); !errors.Is(err, ErrInvalid) && !errors.Is(err, ErrLimit) {
			t.Errorf("%d arguments: %v", len(args), err)
		}
	}
}

func TestBatchesAgreeWithRows(t *testing.T) {
	db := openDSN(t, "mem://")
	run(t, db, "CREATE TABLE t AS SELECT n, NULLIF('k' || CAST(n % 3 AS varchar), 'k0') AS key FROM "+numbers(5000))
	seen := 0
	for batch, err := range Batches(t.Context(), db, "SELECT n, key, 1.5 AS same FROM t WHERE n >= ?", 0) {
		if err != nil {
			t.Fatal(err)
		}
		ns, _, err1 := Column[int64](batch, 0)
		keys, nulls, err2 := Column[string](batch, 1)
		same, _, err3 := Column[string](batch, 2)
		if err := errors.Join(err1, err2, err3); err != nil || len(ns) != batch.Len() {
			t.Fatalf("%d of %d rows, %v", len(ns), batch.Len(), err)
		}
		for i, n := range ns {
			null := nulls != nil && nulls[i]
			if n != int64(seen) || null != (n%3 == 0) || !null && keys[i] != fmt.Sprint("k", n%3) || same[i] != "1.5" {
				t.Fatalf("row %d is %d, %q, %v, %s", seen, n, keys[i], null, same[i])
			}
			seen++
		}
		if _, _, err := Column[float64](batch, 0); !errors.Is(err, ErrInvalid) {
			t.Fatalf("a BIGINT as float64: %v", err)
		}
	}
	var last error
	for _, last = range Batches(t.Context(), db, "SELECT 1 / (n - 4000) FROM t") {
	}
	if seen != 5000 || !errors.Is(last, ErrData) {
		t.Errorf("%d rows; a failing query ended with %v", seen, last)
	}
}

// BenchmarkResult reads the same million rows through Rows and through Batches.
func BenchmarkResult(b *testing.B) {
	const query = "SELECT n, half, key, day FROM t"
	db := openDSN(b, "mem://?threads=1")
	run(b, db, `CREATE TABLE t AS SELECT n, n * 0.5e0 AS half, 'k' || CAST(n % 7 AS varchar) AS key,
		date_add('day', n % 2000, DATE '2000-01-01') AS day FROM `+numbers(1_000_000))
	b.Run("Rows", func(b *testing.B) {
		for b.Loop() {
			rows, err := db.Query(query)
			if err != nil {
				b.Fatal(err)
			}
			n, half, key, day := new(int64), new(float64), new(string), new(time.Time)
			for rows.Next() && err == nil {
				err = rows.Scan(n, half, key, day)
			}
			if err := errors.Join(err, rows.Err()); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("Batches", func(b *testing.B) {
		for b.Loop() {
			for batch, err := range Batches(b.Context(), db, query) {
				if err != nil {
					b.Fatal(err)
				}
				_, _, err1 := Column[int64](batch, 0)
				_, _, err2 := Column[float64](batch, 1)
				_, _, err3 := Column[string](batch, 2)
				_, _, err4 := Column[time.Time](batch, 3)
				if err := errors.Join(err1, err2, err3, err4); err != nil {
					b.Fatal(err)
				}
			}
		}
	})
}
