package trino_test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/testkit"
	_ "github.com/lakesql/lakesql/sqlexec/trino"
)

func open(t *testing.T, dsn string) *sql.DB {
	t.Helper()
	db, err := sql.Open("lake", dsn)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func exec(t *testing.T, db *sql.DB, statement string, args ...any) int64 {
	t.Helper()
	result, err := db.Exec(statement, args...)
	if err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
	affected, _ := result.RowsAffected()
	return affected
}

// A pair is both engines, on one new schema of the real Trino's.
type pair struct {
	embedded, cluster *sql.DB
	schema            string
}

func newPair(t *testing.T, catalog, options string) pair {
	t.Helper()
	address, folder := testkit.Address(t, "TRINO"), filepath.Join(testkit.Address(t, "TRINO_DIR"), catalog)
	p := pair{schema: "pair_" + strings.ToLower(rand.Text())}
	dsn := fmt.Sprintf("%s?catalog=shop&schema=%s%s", folder, p.schema, options)
	p.embedded, p.cluster = open(t, dsn), open(t, fmt.Sprintf("%s&engine=trino://ana@%s/%s", dsn, address, catalog))
	exec(t, p.cluster, "CREATE SCHEMA "+p.schema)
	t.Cleanup(func() { exec(t, p.cluster, "DROP SCHEMA "+p.schema+" CASCADE") })
	return p
}

// answer spells all that a caller can learn of a result, a line for each column and each value.
func answer(db *sql.DB, query string, args ...any) (lines []string, err error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	cells := make([]any, len(columns))
	for i, c := range columns {
		length, _ := c.Length()
		precision, scale, _ := c.DecimalSize()
		lines, cells[i] = append(lines, fmt.Sprint(c.Name(), " ", c.DatabaseTypeName(), " ", c.ScanType(), length, precision, scale)), new(any)
	}
	for err == nil && rows.Next() {
		err = rows.Scan(cells...)
		for i, cell := range cells {
			lines = append(lines, fmt.Sprintf("%s: %T %[2]v", columns[i].Name(), *cell.(*any)))
		}
	}
	return lines, errors.Join(err, rows.Err())
}

func (p pair) agree(t *testing.T, query string, args ...any) {
	t.Helper()
	embedded, embeddedErr := answer(p.embedded, query, args...)
	cluster, clusterErr := answer(p.cluster, query, args...)
	if embeddedErr != nil || clusterErr != nil || len(embedded) != len(cluster) {
		t.Errorf("%s:\nembedded: %d lines, %v\n cluster: %d lines, %v", query, len(embedded), embeddedErr, len(cluster), clusterErr)
		return
	}
	for i := range embedded {
		if embedded[i] != cluster[i] {
			t.Errorf("%.200s:\nembedded: %s\n cluster: %s", query, embedded[i], cluster[i])
		}
	}
}

func TestBothEnginesGiveTheSameValues(t *testing.T) {
	p := newPair(t, "iceberg", "&timezone=Europe/Berlin")
	// Berlin's clocks skipped the timestamp.
	affected := exec(t, p.cluster, `CREATE TABLE t AS SELECT * FROM (VALUES
		(1, true, BIGINT '9007199254740993', REAL '0.1', nan(), DECIMAL '-0.05', DECIMAL '12345678901234567890.123456789', VARCHAR 'żółć "🦆"',
		 X'00ff', DATE '1500-03-01', TIME '23:59:59.999999', TIMESTAMP '2021-03-28 02:30:00.000001', TIMESTAMP '2021-11-18 09:45:00.5 Asia/Tokyo',
		 UUID 'fe7bc30b-4ce8-4c5e-b67c-2234a2d38e66', ARRAY[X'01', NULL], MAP(ARRAY[1, 9], ARRAY[infinity(), 0.5e0]),
		 CAST(ROW(DATE '2020-01-02', ARRAY[1.50]) AS ROW(day date, prices array(decimal(4,2))))),
		(2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
	) v(id, b, n, r, d, small, wide, s, bin, day, clock, wall, instant, u, list, m, rec)`)
	if affected != 2 {
		t.Errorf("CREATE TABLE AS affected %d rows", affected)
	}
	p.agree(t, "SELECT * FROM shop."+p.schema+".t ORDER BY id; -- all")
	p.agree(t, "SELECT count(*), sum(small), avg(r), max(s) FROM t WHERE id > 5")
	p.agree(t, "SELECT id  + 1, *, rec.day, -id FROM t WHERE false")
	p.agree(t, "SELECT n FROM UNNEST(sequence(1, 5000)) u(n) ORDER BY n")
	p.agree(t, `SELECT TINYINT '1', SMALLINT '2', CAST('a' AS char(3)), 'text', NULL, JSON '{"b":[1,null]}', INTERVAL '-14' MONTH, INTERVAL '-90061.5' SECOND,
		TIMESTAMP '2021-11-18 09:45:00.123456789 +05:30', CAST(ROW(1, 'x') AS ROW("Mixed Case" int, "select" varchar)), ROW(1, NULL),
		MAP(ARRAY[DATE '2020-01-02'], ARRAY[JSON 'null']), ARRAY[TIMESTAMP '2020-01-02 03:04:05 UTC'], 1e300, REAL '3.4028235e38'`)
}

func TestATimeThatComesTwiceIsNotGuessed(t *testing.T) {
	p := newPair(t, "iceberg", "")
	inBerlin := func(utc string) string { return "at_timezone(TIMESTAMP '2021-10-31 " + utc + " UTC', 'Europe/Berlin')" }
	for _, utc := range []string{"00:00:00", "01:59:59"} {
		testkit.Fails(t, p.cluster, "SELECT ARRAY["+inBerlin(utc)+"]", lakesql.ErrData, "twice", "AT TIME ZONE 'UTC'")
		p.agree(t, "SELECT "+inBerlin(utc)+" AT TIME ZONE 'UTC'")
	}
	p.agree(t, "SELECT "+inBerlin("02:00:00")+", "+inBerlin("00:00:00")+" - INTERVAL '1' SECOND")
}

func TestArgumentsStayValues(t *testing.T) {
	p := newPair(t, "hive", "")
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	p.agree(t, "SELECT ?, ?, ?, ?, ?, ?, ?, ?, 1 -?", math.MinInt64, "'); DROP TABLE t; -- \\ ? \x00\n", []byte("\xff'"), nil, true, math.Inf(-1), 0.1,
		time.Date(2021, 11, 18, 9, 45, 0, 1, berlin), -1)
	p.agree(t, "SELECT to_unixtime(?)", time.Unix(1635643800, 0).In(berlin)) // the second 02:30 of that night
	p.agree(t, `SELECT round(price, ?) FROM (VALUES (DATE '2020-01-02', 1.25, TIMESTAMP '2020-01-02 03:04:05'), (DATE '2020-01-03', 1.26, NULL)) v(day, price, at)
		WHERE day >= ? AND price < ? AND at < ? LIMIT ?`, 1, "2020-01-02", "1.251", "2020-01-02 03:04:05.0001", 5)
	p.agree(t, "SELECT TIMESTAMP '2020-01-02 00:00:00.000' - ? AS day", 90*time.Minute)
	p.agree(t, "SELECT n FROM (VALUES 1, 2000) v(n) WHERE n > ?", time.Microsecond)
	p.agree(t, "SELECT n FROM (VALUES 1, 2, 3) v(n) WHERE n IN (?) AND n NOT IN (?) AND n NOT IN (?) ORDER BY n", []int{1, 3}, []int(nil), []int{})
	p.agree(t, "SELECT $2, $1, $2, '$1 ?'", []int64{1, 2}, []string{"it's"})
	p.agree(t, "SELECT n FROM UNNEST(sequence(1, 9)) u(n) WHERE n > :least ORDER BY n OFFSET :least LIMIT :most", sql.Named("most", 3), sql.Named("least", 2))
}

func TestBothEnginesAssignArgumentsAlike(t *testing.T) {
	p := newPair(t, "hive", "")
	exec(t, p.cluster, "CREATE TABLE t (id int, day date, price decimal(5,2), tags array(varchar), other date)")
	for _, db := range []*sql.DB{p.embedded, p.cluster} {
		exec(t, db, "INSERT INTO t (price, day, tags, other, id) VALUES (?, ?, ?, ?, 1)", "1.25", "2020-01-02", `["a"]`, time.Date(2020, 1, 3, 4, 0, 0, 0, time.UTC))
	}
	var rows, distinct int
	if err := p.cluster.QueryRow("SELECT count(*), count(DISTINCT (id, day, price, tags, other)) FROM t").Scan(&rows, &distinct); err != nil || rows != 2 || distinct != 1 {
		t.Errorf("got %d rows, %d of them distinct: %v", rows, distinct, err)
	}
}

func TestBothEnginesTravelAlike(t *testing.T) {
	p := newPair(t, "iceberg", "")
	exec(t, p.cluster, `CREATE TABLE t AS SELECT 1 id`)
	var first int64
	var committed time.Time
	if err := p.cluster.QueryRow(`SELECT snapshot_id, committed_at FROM "t$snapshots"`).Scan(&first, &committed); err != nil {
		t.Fatal(err)
	}
	if affected := exec(t, p.cluster, `INSERT INTO t VALUES (?), (?)`, 2, 3); affected != 2 {
		t.Errorf("INSERT affected %d rows", affected)
	}
	at := committed.UTC().Format("2006-01-02 15:04:05.000")
	for _, from := range []string{
		fmt.Sprintf(`"t@v%d" WHERE t.id > 0`, first), fmt.Sprintf(`%s."t@%d" old JOIN t USING (id)`, p.schema, first),
		fmt.Sprintf(`"t@t%s" WHERE "t@t%[1]s".id > 0`, at), `"t@t2999-01-01"`, `t FOR TIMESTAMP AS OF TIMESTAMP '` + at + `'`,
	} {
		p.agree(t, "SELECT count(*) FROM "+from)
	}
	p.agree(t, "SELECT count(*) FROM t FOR VERSION AS OF ?", first)
	p.agree(t, "SELECT count(*) FROM t FOR TIMESTAMP AS OF ? x WHERE id > ?", committed, 0)
	p.agree(t, "SELECT count(*) FROM t FOR TIMESTAMP AS OF ?", committed.Format(time.RFC3339Nano))
	for query, kind := range map[string]error{
		`SELECT * FROM "t@v1"`: lakesql.ErrVersionNotFound, `SELECT * FROM "t@t2001-01-01"`: lakesql.ErrVersionNotFound,
		`SELECT * FROM "no"" such@v1"`: lakesql.ErrTableNotFound, `SELECT id / 0 FROM t`: lakesql.ErrData, `SELECT FROM`: lakesql.ErrSyntax,
	} {
		for name, db := range map[string]*sql.DB{"embedded": p.embedded, "cluster": p.cluster} {
			if _, err := answer(db, query); !errors.Is(err, kind) {
				t.Errorf("%s, %s: got %v, want %v", name, query, err, kind)
			}
		}
	}
}

func TestWhatTheClusterCannotDoIsSaid(t *testing.T) {
	p := newPair(t, "hive", "")
	exec(t, p.cluster, "CREATE TABLE t (id int)")
	for query, word := range map[string]string{`SELECT * FROM "t@v1"`: "versioned", `SELECT IPADDRESS '127.0.0.1' ip`: "ipaddress"} {
		if _, err := answer(p.cluster, query); !errors.Is(err, lakesql.ErrUnsupported) || !strings.Contains(err.Error(), word) {
			t.Errorf("%s: got %v", query, err)
		}
	}
	_, err := answer(p.cluster, "-- é\nSELECT ?, 'é',\n  ?, missing FROM t", "a\nb", 1)
	if place, ok := errors.AsType[*lakesql.Error](err); !ok || place.Line != 3 || place.Column != 6 {
		t.Errorf("got %v, want line 3:6", err)
	}
	if err := open(t, "?engine=trino://"+testkit.Address(t, "TRINO")+"/no_such_catalog").Ping(); err == nil || p.cluster.Ping() != nil {
		t.Errorf("Ping of a missing catalog: got %v", err)
	}
}

func TestTransactionsRunOnTheCluster(t *testing.T) {
	p := newPair(t, "hive", "")
	exec(t, p.cluster, "CREATE TABLE t (id bigint)")
	for id, end := range []func(*sql.Tx) error{(*sql.Tx).Rollback, (*sql.Tx).Commit} {
		tx, err := p.cluster.Begin()
		if err != nil {
			t.Fatal(err)
		}
		if _, err := tx.Exec("INSERT INTO t VALUES (?)", id); errors.Join(err, end(tx)) != nil {
			t.Fatal(id, err)
		}
	}
	var ids string
	if err := p.embedded.QueryRow("SELECT array_agg(id) FROM t").Scan(&ids); err != nil || ids != "[1]" {
		t.Errorf("got %s, %v", ids, err)
	}
}

func TestTransactionStatementsMeanTheSameOnTheCluster(t *testing.T) {
	p := newPair(t, "hive", "")
	exec(t, p.cluster, "CREATE TABLE t (id bigint)")
	for name, db := range map[string]*sql.DB{"embedded": p.embedded, "cluster": p.cluster} {
		conn, err := db.Conn(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		for i, step := range []struct {
			statement string
			want      error
		}{
			{"ROLLBACK", lakesql.ErrInvalid}, {"COMMIT", lakesql.ErrInvalid},
			{"BEGIN", nil}, {"BEGIN", lakesql.ErrInvalid}, {"INSERT INTO t VALUES 1", nil}, {"ROLLBACK", nil}, {"ROLLBACK", lakesql.ErrInvalid},
			{"START TRANSACTION READ ONLY", nil}, {"INSERT INTO t VALUES 2", lakesql.ErrReadOnly}, {"ROLLBACK", nil},
			// Only the first row of the query is read.
			{"BEGIN", nil}, {"INSERT INTO t VALUES 30", nil}, {"SELECT n FROM UNNEST(sequence(1, 9000)) u(n)", nil}, {"COMMIT", nil},
		} {
			if err := conn.QueryRowContext(t.Context(), step.statement).Scan(new(any)); !errors.Is(err, step.want) && (step.want != nil || !errors.Is(err, sql.ErrNoRows)) {
				t.Errorf("%s, step %d, %s: got %v, want %v", name, i, step.statement, err, step.want)
			}
		}
	}
	if lines, err := answer(p.cluster, "SELECT sum(id) s FROM t"); err != nil || lines[1] != "s: int64 60" {
		t.Errorf("got %v, %v", lines, err)
	}
	if _, err := p.cluster.BeginTx(t.Context(), &sql.TxOptions{Isolation: sql.LevelSerializable}); !errors.Is(err, lakesql.ErrUnsupported) {
		t.Errorf("SERIALIZABLE: got %v", err)
	}
	conn, err := p.cluster.Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_, began := conn.ExecContext(t.Context(), "START TRANSACTION ISOLATION LEVEL REPEATABLE READ")
	_, read := conn.ExecContext(t.Context(), "SELECT * FROM t")
	if _, err := conn.ExecContext(t.Context(), "ROLLBACK"); began != nil || !errors.Is(read, lakesql.ErrUnsupported) || err != nil {
		t.Errorf("a repeatable read of a Hive table: got %v, %v, %v", began, read, err)
	}
}

func TestTheSessionCarriesOver(t *testing.T) {
	db := open(t, "?engine=trino://"+testkit.Address(t, "TRINO")+"/tpch/sf1&trino_session=query_max_run_time:7 m")
	db.SetMaxOpenConns(1)
	for _, step := range [][3]string{
		{"USE tiny", "SELECT count(*) n FROM customer", "n: int64 1500"},
		{"SELECT 1", "SHOW SESSION LIKE 'query_max_run_time'", "Value: string 7 m"},
		{"SET SESSION query_max_run_time = '8 m'", "SHOW SESSION LIKE 'query_max_run_time'", "Value: string 8 m"},
		{"RESET SESSION query_max_run_time", "SHOW SESSION LIKE 'query_max_run_time'", "Value: string 100.00d"},
		{"PREPARE p FROM SELECT 'a=é, b' v", "EXECUTE p", "v: string a=é, b"},
	} {
		exec(t, db, step[0])
		if lines, err := answer(db, step[1]); err != nil || !slices.Contains(lines, step[2]) {
			t.Errorf("after %s: got %q, %v", step[0], lines, err)
		}
	}
}

func TestLeavingAQueryCancelsItOnTheCluster(t *testing.T) {
	db := open(t, "?engine=trino://"+testkit.Address(t, "TRINO")+"/tpch/sf100000")
	await := func(marker string, states ...string) {
		t.Helper()
		const query = "SELECT count(*) FROM system.runtime.queries WHERE query LIKE '%' || ? AND contains(?, coalesce(error_code, state))"
		for found, deadline := 0, time.Now().Add(time.Minute); found == 0; time.Sleep(50 * time.Millisecond) {
			if err := db.QueryRow(query, marker, states).Scan(&found); err != nil || time.Now().After(deadline) {
				t.Fatalf("the query never became %v: %v", states, err)
			}
		}
	}
	marker := "x" + rand.Text()
	ctx, cancel := context.WithCancel(t.Context())
	failure := make(chan error)
	go func() {
		failure <- db.QueryRowContext(ctx, "SELECT max(comment) FROM lineitem "+marker).Scan(new(string))
	}()
	await(marker, "RUNNING")
	if cancel(); !errors.Is(<-failure, context.Canceled) {
		t.Error("the caller was not told of the cancellation")
	}
	await(marker, "USER_CANCELED")

	marker = "x" + rand.Text()
	if err := db.QueryRow("SELECT comment FROM lineitem " + marker).Scan(new(string)); err != nil {
		t.Fatal(err)
	}
	await(marker, "USER_CANCELED")
}

func TestTrinoReadsTheORCThatWeWrite(t *testing.T) {
	p := newPair(t, "hive", "&trino_session=hive.timestamp_precision:NANOSECONDS")
	exec(t, p.cluster, `CREATE TABLE t (id bigint, b boolean, tiny tinyint, r real, d double, small decimal(9,2), wide decimal(38,4), few varchar, many varchar(20),
		c char(4), bin varbinary, day date, at timestamp(9), list array(row(n int, s varchar)), m map(varchar, bigint)) WITH (format = 'ORC')`)
	exec(t, p.embedded, `INSERT INTO t SELECT n, nullif(n % 3, 0) = 1, n % 100, n / 4e0, IF(n = 7, nan(), -n), n / 100.00, n * DECIMAL '-1000000000000000000000.0001',
		IF(n % 5 > 0, 'é' || chr(97 + n % 3)), 'row ' || CAST(n AS varchar), 'a', to_utf8(CAST(n AS varchar)), date_add('day', -10 * n, DATE '1970-01-01'),
		date_add('millisecond', (n - 20000) * 1001, TIMESTAMP '1970-01-01 00:00:00.000'), IF(n % 7 > 0, repeat(ROW(n, 'x'), n % 3)), MAP(ARRAY['k'], ARRAY[n])
		FROM (SELECT a * 5000 + b n FROM UNNEST(sequence(0, 4)) x(a), UNNEST(sequence(0, 4999)) y(b)) ORDER BY n`)
	for _, where := range []string{"id % 997 = 7", "id = 24999", "many = 'row 15000'", "small BETWEEN 100.00 AND 100.02", "at = TIMESTAMP '1969-12-31 23:59:58.999'"} {
		p.agree(t, "SELECT * FROM t WHERE "+where+" ORDER BY id")
	}
}
