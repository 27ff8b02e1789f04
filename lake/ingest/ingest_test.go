package ingest_test

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/testkit"
	"github.com/lakesql/lakesql/lake/ingest"
)

func eachFormat(t *testing.T, columns string, test func(*testing.T, *sql.DB)) {
	for _, format := range []string{"delta", "iceberg"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			db := testkit.Open(t, "mem://")
			testkit.Run(t, db, fmt.Sprintf("CREATE TABLE t (%s) WITH (table_type = '%s')", columns, format))
			test(t, db)
		})
	}
}

type event struct {
	ID   int64
	Name string
}

func events(from, to int) (rows []event) {
	for i := from; i < to; i++ {
		rows = append(rows, event{int64(i), fmt.Sprint("n", i)})
	}
	return rows
}

type cents int64

func (c cents) Value() (driver.Value, error) { return fmt.Sprintf("%d.%02d", c/100, c%100), nil }

type place struct {
	City    string
	ZipCode *int
}

// A value appended in bulk must equal the same value given to INSERT as an argument.
func TestValuesAreThoseOfInsert(t *testing.T) {
	tokyo := time.Date(2024, 3, 1, 8, 0, 0, 123456000, time.FixedZone("", 9*3600))
	cases := []struct {
		column string
		value  any
		want   string
	}{
		{"integer", int8(-5), "-5"},
		{"bigint", uint64(math.MaxInt64), "9223372036854775807"},
		{"decimal(20,0)", uint64(math.MaxUint64), "DECIMAL '18446744073709551615'"},
		{"double", -7, "-7e0"},
		{"decimal(12,2)", 0.1 + 0.2, "0.30"},
		{"decimal(12,2)", "12.49", "12.49"},
		{"decimal(12,2)", cents(1249), "12.49"},
		{"real", float32(0.1), "REAL '0.1'"},
		{"boolean", new(true), "true"},
		{"varchar", sql.NullString{String: "", Valid: true}, "''"},
		{"bigint", sql.Null[int32]{V: 4}, "NULL"},
		{"varchar", []byte("é"), "'é'"},
		{"varbinary", []byte{}, "X''"},
		{"varbinary", []byte(nil), "NULL"},
		{"varchar", [16]byte{15: 1}, "'00000000-0000-0000-0000-000000000001'"},
		{"varchar", json.RawMessage(`{"a":1}`), `'{"a":1}'`},
		{"varchar", map[string]any{"a": []int{1}}, `'{"a":[1]}'`},
		{"date", tokyo, "DATE '2024-03-01'"},
		{"date", "2024-03-01", "DATE '2024-03-01'"},
		{"timestamp(6)", tokyo, "TIMESTAMP '2024-02-29 23:00:00.123456'"},
		{"timestamp(6) with time zone", tokyo, "TIMESTAMP '2024-02-29 23:00:00.123456 UTC'"},
		{"array(bigint)", []*int{new(1), nil}, "ARRAY[1, NULL]"},
		{"array(bigint)", []int(nil), "NULL"},
		{"array(double)", [2]float64{1, 2}, "ARRAY[1e0, 2e0]"},
		{"map(varchar, array(bigint))", map[string][]int{"b": {2}, "a": {}}, "MAP(ARRAY['a', 'b'], ARRAY[ARRAY[], ARRAY[2]])"},
		{"array(row(city varchar, zip_code bigint, note varchar))", []place{{"Oslo", new(150)}}, "ARRAY[ROW('Oslo', 150, NULL)]"},
		{"row(city varchar, n bigint)", map[string]any{"n": 2, "city": "Oslo"}, "ROW('Oslo', 2)"},
	}
	for _, c := range cases {
		db := testkit.Open(t, "mem://")
		testkit.Run(t, db, "CREATE TABLE t (v "+c.column+")")
		_, err := ingest.Append(t.Context(), db, "t", []struct{ V any }{{c.value}})
		testkit.Must(t, err)
		_, err = db.Exec("INSERT INTO t VALUES (?)", c.value)
		testkit.Must(t, err)
		testkit.Want(t, db, fmt.Sprintf("SELECT count(*) FROM t WHERE v IS NOT DISTINCT FROM CAST(%s AS %s)", c.want, c.column), "2")
	}
}

func TestFieldsFindTheirColumns(t *testing.T) {
	type Audit struct {
		By   string
		Name string
	}
	type row struct {
		UserID int `json:"userId"`
		*Audit
		Name     string
		Password string `json:"-"`
		Session  string `json:"-"`
		Skipped  string `lake:"-"`
	}
	eachFormat(t, `user_id bigint, "by" varchar, name varchar, password varchar, skipped varchar DEFAULT 'd'`, func(t *testing.T, db *sql.DB) {
		_, err := ingest.Append(t.Context(), db, "t", []*row{{1, &Audit{"me", "inner"}, "a", "p", "s", "x"}, {UserID: 2}})
		testkit.Must(t, err)
		testkit.Want(t, db, "SELECT * FROM t", "1,me,a,p,d; 2,NULL,,,d")
	})
}

func TestEachWayMakesOneVersion(t *testing.T) {
	const n = 5000
	eachFormat(t, "id bigint, name varchar", func(t *testing.T, db *sql.DB) {
		ids, nulls := make([]int32, n), make([]bool, n)
		nulls[n-1] = true
		ways := []func() (ingest.Result, error){
			func() (ingest.Result, error) { return ingest.Append(t.Context(), db, "t", events(0, n)) },
			func() (ingest.Result, error) {
				return ingest.AppendSeq(t.Context(), db, "t", slices.Values(events(0, n)))
			},
			func() (ingest.Result, error) {
				return ingest.AppendColumns(t.Context(), db, "t", ingest.ColumnOf("ID", ids, nulls))
			},
		}
		for i, want := range []string{"5000,5000,12497500", "10000,10000,24995000", "14999,10000,24995000"} {
			result, err := ways[i]()
			if testkit.Must(t, err); result.Rows != n {
				t.Errorf("way %d appended %d rows", i, result.Rows)
			}
			testkit.Want(t, db, "SELECT count(id), count_if(name = 'n' || CAST(id AS varchar)), sum(id) FROM t FOR VERSION AS OF ?", want, result.Version)
		}
	})
}

func TestTheTableNumbersRowsWithoutAnID(t *testing.T) {
	type row struct{ ID, N, Twice int }
	eachFormat(t, "id bigint GENERATED BY DEFAULT AS IDENTITY, n bigint, twice bigint GENERATED ALWAYS AS (n * 2)", func(t *testing.T, db *sql.DB) {
		_, err := ingest.Append(t.Context(), db, "t", []row{{N: 1}, {N: 2}})
		testkit.Must(t, err)
		_, err = ingest.Append(t.Context(), db, "t", []row{{ID: 70, N: 3}})
		testkit.Must(t, err)
		_, err = ingest.Append(t.Context(), db, "t", []row{{N: 4, Twice: 9}})
		testkit.WantError(t, err, lakesql.ErrInvalid, `row 0: column "twice"`)
		testkit.Want(t, db, "SELECT * FROM t", "1,1,2; 2,2,4; 70,3,6")
	})
}

func errorOf(_ ingest.Result, err error) error { return err }

func TestAFailureAddsNoRow(t *testing.T) {
	eachFormat(t, "id integer NOT NULL, name varchar DEFAULT 'x'", func(t *testing.T, db *sql.DB) {
		ctx, late := t.Context(), append(events(0, 3000), event{ID: 1 << 40})
		broken := func(yield func(event, error) bool) {
			for _, e := range events(0, 3000) {
				if !yield(e, nil) {
					return
				}
			}
			yield(event{}, fmt.Errorf("reading: %w", io.EOF))
		}
		testkit.WantError(t, errorOf(ingest.Append(ctx, db, "t", late)), lakesql.ErrData, `row 3000: column "id"`, "1099511627776")
		testkit.WantError(t, errorOf(ingest.AppendSeq(ctx, db, "t", slices.Values(late))), lakesql.ErrData, "row 3000")
		testkit.WantError(t, errorOf(ingest.AppendSeq2(ctx, db, "t", broken)), nil, "reading: EOF")
		testkit.WantError(t, errorOf(ingest.Append(ctx, db, "t", []struct{ ID uint64 }{{math.MaxUint64}})), lakesql.ErrData, "out of range")
		testkit.WantError(t, errorOf(ingest.Append(ctx, db, "t", []struct{ Nane string }{})), lakesql.ErrInvalid, `did you mean "name"`)
		testkit.WantError(t, errorOf(ingest.Append(ctx, db, "t", []struct{ ID bool }{})), lakesql.ErrInvalid, "a Go bool does not go into integer")
		testkit.WantError(t, errorOf(ingest.Append(ctx, db, "t", []struct{ ID *int }{{}})), nil, "NULL")
		testkit.WantError(t, errorOf(ingest.Append(ctx, db, "t", []event{{1, "caf\xe9"}})), lakesql.ErrData, "UTF-8")
		testkit.WantError(t, errorOf(ingest.Append(ctx, db, "t", []int{1})), lakesql.ErrInvalid, "must be a struct")
		testkit.WantError(t, errorOf(ingest.Append(ctx, db, "t", []map[string]any{{"id": 1}, {"id": 2, "name": "a"}})), lakesql.ErrInvalid, "DEFAULT")
		testkit.WantError(t, errorOf(ingest.AppendSeq(ctx, db, "t; DROP TABLE t", slices.Values(late))), lakesql.ErrTableNotFound)
		testkit.WantError(t, errorOf(ingest.AppendColumns(ctx, db, "t", ingest.ColumnOf("id", []int{1}, nil), ingest.ColumnOf("name", []string{}, nil))),
			lakesql.ErrInvalid, `column "name"`)
		func() {
			defer func() {
				if got := recover(); got != "boom" {
					t.Errorf("recovered %v", got)
				}
			}()
			t.Error(ingest.AppendSeq(ctx, db, "t", func(yield func(event) bool) {
				slices.Values(events(0, 3000))(yield)
				panic("boom")
			}))
		}()
		testkit.Want(t, db, "SELECT count(*) FROM t", "0")
	})
}

func TestAnIteratorMayQueryTheSameDB(t *testing.T) {
	db := testkit.Open(t, "mem://?threads=1")
	testkit.Run(t, db, `CREATE SCHEMA s`, `CREATE TABLE s."a.b" (id bigint, name varchar)`)
	_, err := ingest.AppendSeq2(t.Context(), db, `s."a.b"`, func(yield func(event, error) bool) {
		for i := range 3 {
			var e event
			err := db.QueryRow("SELECT max(n) FROM UNNEST(sequence(0, ?)) u(n)", i).Scan(&e.ID)
			yield(e, err)
		}
	})
	testkit.Must(t, err)
	testkit.Want(t, db, `SELECT sum(id) FROM s."a.b"`, "3")
}

func TestASequenceNumberIsWrittenOnce(t *testing.T) {
	eachFormat(t, "id bigint, name varchar", func(t *testing.T, db *sql.DB) {
		last := func(app string) string {
			return strings.TrimSpace(fmt.Sprintln(ingest.LastSequence(t.Context(), db, "t", app)))
		}
		results := make(chan ingest.Result)
		for range 8 {
			go func() {
				result, err := ingest.Append(ingest.WithSequence(t.Context(), "it's", 5), db, "t", events(0, 2))
				for errors.Is(err, lakesql.ErrConflict) {
					result, err = ingest.Append(ingest.WithSequence(t.Context(), "it's", 5), db, "t", events(0, 2))
				}
				if err != nil {
					t.Error(err)
				}
				results <- result
			}()
		}
		var written int64
		for range 8 {
			result := <-results
			if written += result.Rows; result.Repeated != (result.Version < 0) {
				t.Errorf("got %+v", result)
			}
		}
		if got := fmt.Sprint(written, "; ", last("it's"), "; ", last("other")); got != "2; 5 true <nil>; 0 false <nil>" {
			t.Errorf("got %s", got)
		}
		for _, number := range []int64{6, 6, 4} {
			ctx, commit := ingest.WithCommit(ingest.WithSequence(t.Context(), "it's", number))
			tx, err := db.BeginTx(ctx, nil)
			testkit.Must(t, err)
			testkit.Run(t, tx, "UPDATE t SET id = id + 10")
			testkit.Must(t, errorOf(ingest.AppendSeq(t.Context(), tx, "t", slices.Values(events(0, 1)))))
			testkit.Must(t, tx.Commit())
			if c := commit(); !c.Repeated {
				testkit.Want(t, db, "SELECT id FROM t FOR VERSION AS OF ?", "0; 10; 11", c.Version)
			}
		}
		testkit.Want(t, db, "SELECT id FROM t", "0; 10; 11")
		testkit.Must(t, errorOf(ingest.Append(ingest.WithSequence(t.Context(), "it's", 7), db, "t", []event{})))
		if got := last("it's"); got != "7 true <nil>" {
			t.Errorf("after no rows: got %s", got)
		}
		testkit.WantError(t, errorOf(ingest.Append(ingest.WithSequence(t.Context(), "", 1), db, "t", events(0, 1))), lakesql.ErrInvalid, "application id")
	})
}

func TestHiveTakesRowsButNoSequence(t *testing.T) {
	db := testkit.Open(t, t.TempDir())
	testkit.Run(t, db, "CREATE TABLE t (id bigint, name varchar) WITH (table_type = 'hive', partitioned_by = ARRAY['name'])")
	result, err := ingest.Append(t.Context(), db, "t", events(0, 2))
	if err != nil || result.Version != -1 {
		t.Fatal(result, err)
	}
	testkit.WantError(t, errorOf(ingest.Append(ingest.WithSequence(t.Context(), "a", 1), db, "t", events(2, 3))), lakesql.ErrUnsupported)
	testkit.Want(t, db, "SELECT * FROM t", "0,n0; 1,n1")
}
