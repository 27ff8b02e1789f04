package lakesql

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/testkit"
)

func TestARowIsFoundByTheTimeThatMadeIt(t *testing.T) {
	db := openDSN(t, "mem://lake")
	run(t, db, "CREATE TABLE t (id bigint, d date, ts timestamp(6), tz timestamp(6) with time zone) WITH (table_type = 'iceberg')")
	for id, nanos := range []int{123_456_789, 5_000_400} {
		at := time.Date(2024, 3, 1, 8, 0, 0, nanos, time.FixedZone("", 9*3600))
		_, err := db.Exec("INSERT INTO t VALUES ($1, $2, $2, $2), (-1, $3, $3, $3)", id, at, at.Truncate(time.Second).AddDate(1, 0, 0))
		testkit.Must(t, err)
		for _, test := range []string{"d = $2", "d IN ($2)", "d <= $2", "ts = $2", "tz = $2", "$2 = ts", "(ts, tz) = ($2, $2)"} {
			testkit.Want(t, db, "SELECT d, hour(ts) FROM t WHERE id = $1 AND "+test, "2024-03-01,23", id, at)
		}
		testkit.Want(t, db, "SELECT count(*) FROM t WHERE ts IN (?)", "1", []time.Time{at, at.Add(time.Hour)})
		testkit.Want(t, db, "SELECT count(*) FROM t WHERE id = -1 AND ts <= ?", "0", at.Truncate(time.Second).AddDate(1, 0, 0).Add(-time.Nanosecond))
	}
}

func TestANilSliceHasNoElements(t *testing.T) {
	db := openDSN(t, "mem://lake")
	for _, none := range [][]int64{nil, {}} {
		testkit.Want(t, db, "SELECT x NOT IN ($1), x IN ($1) FROM (VALUES 1) t (x)", "true,false", none)
	}
}

func TestTextMustBeUTF8(t *testing.T) {
	db := openDSN(t, "mem://lake")
	run(t, db, "CREATE TABLE t (s varchar, b varbinary, a array(varchar), j varchar)")
	testkit.Fails(t, db, "SELECT\n'caf\xe9'", errs.Syntax, "line 2:5", "UTF-8")
	for _, statement := range []string{"INSERT INTO t (s) VALUES (?)", "SELECT upper(?)", "SELECT * FROM t WHERE s = ?", "SELECT CAST(? AS varchar)", "SELECT 'a' || ?"} {
		for _, arg := range []any{"caf\xe9", []byte("caf\xe9")} {
			_, err := db.Exec(statement, arg)
			testkit.WantError(t, err, errs.Invalid, "UTF-8")
		}
	}
	_, err := db.Exec("INSERT INTO t (a) VALUES (?)", []string{"caf\xe9"})
	testkit.WantError(t, err, errs.Invalid, "UTF-8")
	testkit.Want(t, db, "SELECT to_hex(?)", "636166E9", "caf\xe9")
}

// Each of these would run for minutes inside one batch.
func TestAStatementEndsWithItsContext(t *testing.T) {
	db := openDSN(t, "mem://lake")
	const rows = " FROM (SELECT rpad('a', 100000 + i, 'a') s, sequence(i, 9000) a FROM UNNEST(sequence(1, 50)) t (i))"
	for _, e := range []string{
		`regexp_like(substr(s, 1, 22), '(a+)+\1[bc]')` + rows,
		"s LIKE '%" + strings.Repeat("a_", 20_000) + "b%'" + rows,
		"reduce(a, 0, (n, x) -> reduce(a, n, (m, y) -> m + y % 2, m -> m), n -> n)" + rows,
		"filter(a, x -> any_match(a, y -> any_match(a, z -> x + y = -z)))" + rows,
		"reduce(sequence(1, 9000), 0, (n, x) -> reduce(sequence(1, 9000), n, (m, y) -> m + x % 2, m -> m), n -> n)",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if _, _, err := testkit.Values(ctx, db, "SELECT "+e); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%.60s: got %v", e, err)
		}
		cancel()
	}
}

func TestWideResultsComeInSmallerBatches(t *testing.T) {
	db := openDSN(t, "mem://lake?memory_limit=128MB")
	const numbers = " FROM UNNEST(sequence(1, 1000)) t (i)"
	testkit.Want(t, db, "SELECT count(*)"+numbers+" WHERE length(rpad('', 300000 + i, '0123456789abcdef0123456789abcdef')) > 300500", "500")
	testkit.Want(t, db, "SELECT sum(length(s)) FROM (SELECT rpad('', 300000 + i, '0123456789abcdef0123456789abcdef') s"+numbers+")", "300500500")
	testkit.Want(t, db, "SELECT sum(cardinality(filter(a, x -> any_match(b, y -> y = x)))) FROM (SELECT sequence(i, i + 199) a, sequence(i + 150, i + 349) b"+numbers+")", "50000")
}

func TestStructsCastToRows(t *testing.T) {
	type event struct {
		ID int64
		At time.Time
	}
	events := []event{{7, time.Date(2024, 3, 1, 8, 0, 0, 0, time.UTC)}}
	testkit.Want(t, openDSN(t, "mem://lake"), "SELECT * FROM UNNEST(CAST(? AS array(row(id bigint, at timestamp(6) with time zone))))", "7,2024-03-01T08:00:00Z", events)
}

func TestArraysAndNumberedParameters(t *testing.T) {
	db := openDSN(t, "mem://lake")
	const from = " FROM (VALUES (1, 'a'), (2, 'b \"c\"'), (3, 'c')) t (id, s) WHERE "
	testkit.Want(t, db, "SELECT id"+from+"id = ANY($1)", "1; 3", []int{1, 3})
	testkit.Want(t, db, "SELECT id"+from+"id = ANY($1)", "1; 3", "{1,3,NULL}")
	testkit.Want(t, db, "SELECT id"+from+"s = ANY($1)", "1; 2", `{a,"b \"c\""}`)
	testkit.Want(t, db, "SELECT id"+from+"id > ALL(?)", "3", "{1,2}")
	testkit.Want(t, db, "SELECT id"+from+"id <> ALL(?) AND id > ALL(?)", "1; 2; 3", []int(nil), "{}")
	testkit.Want(t, db, "SELECT id + ?2"+from+"id IN (?1, ?2)", "4; 6", 1, 3)
	testkit.Want(t, db, "SELECT DATE '2024-01-01' + INTERVAL ? DAY, JSON '{\"k\":5}' ->> ?", "2024-01-08,5", 7, "k")
}

func TestADurationIsAnIntervalUnlessItMeetsANumber(t *testing.T) {
	db := openDSN(t, "mem://lake")
	const d = 90*time.Minute + 7
	run(t, db, "CREATE TABLE t (nanos bigint, ts timestamp(6))")
	_, err := db.Exec("INSERT INTO t VALUES ($1, TIMESTAMP '2024-01-01 00:00:00' + $1), ($1, NULL)", d)
	testkit.Must(t, err)
	testkit.Want(t, db, "SELECT nanos, ts - $1, typeof($1), nanos - $1 FROM t WHERE nanos = $1 AND ts - TIMESTAMP '2024-01-01 00:00:00' >= $1",
		"5400000000007,2024-01-01,interval day to second,0", d)
}

func TestNestedGoesInAndComesOut(t *testing.T) {
	type address struct {
		ZipCode string `db:"zip_code"`
		Since   time.Time
	}
	db := openDSN(t, "mem://lake")
	run(t, db, "CREATE TABLE t (homes array(row(zip_code varchar, since timestamp(6))), tags map(varchar, bigint))")
	home := address{"00501", time.Date(2024, 3, 1, 8, 0, 0, 0, time.UTC)}
	_, err := db.Exec("INSERT INTO t VALUES (?, ?)", Nested[[]address]{[]address{home}}, Nested[map[string]int]{})
	testkit.Must(t, err)
	testkit.Want(t, db, "SELECT homes[1].zip_code, tags IS NULL FROM t", "00501,true")
	var homes Nested[[]address]
	tags := Nested[map[string]int]{map[string]int{"stale": 1}}
	testkit.Must(t, db.QueryRow("SELECT * FROM t").Scan(&homes, &tags))
	if len(homes.V) != 1 || homes.V[0] != home || tags.V != nil {
		t.Errorf("got %v and %v", homes, tags)
	}
}

func TestPrepareReportsUnknownNames(t *testing.T) {
	db := openDSN(t, "mem://lake")
	run(t, db, "CREATE TABLE t (id bigint NOT NULL, name varchar)")
	for statement, unknown := range map[string]string{
		"SELECT * FROM tt WHERE id = ?":                         "tt",
		"SELECT upper(?) FROM t WHERE id IN (?) ORDER BY nmae":  "nmae",
		"SELECT nmae FROM (SELECT * FROM t LIMIT ?)":            "nmae",
		"SELECT nvl(name, :other) FROM t":                       "nvl",
		"INSERT INTO t (id, nmae) VALUES (?, ?)":                "nmae",
		"UPDATE t SET id = ?, nmae = ?":                         "nmae",
		"INSERT INTO t VALUES (?, ?)":                           "",
		"SELECT * FROM t FOR VERSION AS OF ?, UNNEST(?) u (x)":  "",
		"SELECT name FROM t WHERE id = ANY(?) LIMIT ? OFFSET ?": "",
		"CREATE TABLE later (id bigint)":                        "",
	} {
		prepared, err := db.Prepare(statement)
		if unknown != "" {
			testkit.WantError(t, err, nil, unknown)
			continue
		}
		testkit.Must(t, err)
		testkit.Must(t, prepared.Close())
	}
	testkit.Want(t, db, "SELECT count(*) FROM t", "0")
}

func TestALongFilterLetsOtherQueriesRun(t *testing.T) {
	db := openDSN(t, "mem://lake?threads=1")
	run(t, db, "CREATE TABLE t AS SELECT rpad('', 20, 'a') || CAST(i AS varchar) s FROM UNNEST(sequence(1, 1000)) t (i)")
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, _, err := testkit.Values(ctx, db, `SELECT count(*) FROM t WHERE regexp_like(s, '(a+)+\1[bc]')`)
		ended <- err
	}()
	for range 20 {
		testkit.Want(t, db, "SELECT count(*) FROM t WHERE s LIKE '%a7'", "1")
	}
	if cancel(); !errors.Is(<-ended, context.Canceled) {
		t.Error("the short queries waited for the long one to end")
	}
}
