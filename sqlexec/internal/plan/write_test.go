package plan_test

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// write binds a statement that changes table a.
func (l *lake) write(ctx context.Context, sql string) (*query, error) {
	p, statement, err := l.planner(ctx, sql)
	if err != nil {
		return nil, err
	}
	bound, err := p.Write(statement.(syntax.Writer), table.Name{Schema: "main", Table: "a"}, l.table("a"))
	if err != nil {
		return nil, err
	}
	return lower(ctx, bound.Plan, nil)
}

// The rows are shown without the blocks that come before their values.
var writeCases = []struct{ sql, rows, failure string }{
	{sql: "INSERT INTO a VALUES (1, 2, 3, 'x'), (2, DEFAULT, '4', DEFAULT)", rows: "1 2 3 x; 2 NULL 4 none"},
	{sql: "INSERT INTO a (S, id) VALUES ('x', 1), (upper('y'), (SELECT max(id) FROM c))", rows: "1 NULL NULL x; 4 NULL NULL Y"},
	{sql: "INSERT INTO a (v, k) SELECT k, k FROM c WHERE id = 2", rows: "NULL 3 3 none"},
	{sql: "INSERT INTO a (SELECT * FROM c WHERE id = 1)", rows: "1 1 1 x"},
	{sql: "INSERT INTO a DEFAULT VALUES", rows: "NULL NULL NULL none"},
	{sql: "INSERT INTO a VALUES (1, 2)", failure: "2 values for 4 columns"},
	{sql: "INSERT INTO a (id) SELECT 1, 2", failure: "2 values for 1 columns"},
	{sql: "INSERT INTO a (id, ID) VALUES (1, 2)", failure: "given twice"},
	{sql: "INSERT INTO a (idd) VALUES (1)", failure: `did you mean "id"`},
	{sql: "INSERT INTO a (id) VALUES (DATE '2020-01-01')", failure: `column "id"`},
	{sql: "INSERT INTO a (id) VALUES (1 + DEFAULT)", failure: "DEFAULT can only"},
	{sql: "UPDATE a SET k = v, v = k, s = DEFAULT WHERE id = 2", rows: "2 20 1 none"},
	{sql: "UPDATE a AS x SET x.v = (SELECT count(*) FROM b WHERE b.k = x.k) WHERE x.id IN (SELECT k FROM c WHERE k < 4)", rows: "1 1 2 x; 3 2 2 x"},
	{sql: "UPDATE a SET k = count(*)", failure: "cannot be used in SET"},
	{sql: "DELETE FROM a WHERE main.a.s = 'x'", rows: "; "},
	{sql: "DELETE FROM a WHERE k", failure: "must be a boolean"},
}

func TestWritesYieldWholeRows(t *testing.T) {
	l := newLake(t)
	l.table("a").Def.Defaults = map[string]string{"s": "lower('NONE')"}
	for _, c := range writeCases {
		w, err := l.write(t.Context(), c.sql)
		if c.failure != "" || err != nil {
			if err == nil || c.failure == "" || !strings.Contains(err.Error(), c.failure) {
				t.Errorf("%s: got error %v, want %q", c.sql, err, c.failure)
			}
			continue
		}
		rows, err := collect(t.Context(), w.Root)
		if err != nil {
			t.Fatalf("%s: %v", c.sql, err)
		}
		rows.Blocks = rows.Blocks[table.FirstValueBlock:]
		if got := text(rows); got != c.rows {
			t.Errorf("%s: got %q, want %q", c.sql, got, c.rows)
		}
	}
}

func (l *lake) define(t *testing.T, sql string) (table.Definition, error) {
	p, statement, err := l.planner(t.Context(), sql)
	if err != nil {
		return table.Definition{}, err
	}
	d, _, err := p.Definition(statement.(*syntax.CreateTable))
	return d, err
}

func TestShowCreateTableGivesBackTheStatement(t *testing.T) {
	const sql = `CREATE TABLE lake.main.a (
   id bigint NOT NULL COMMENT 'it''s',
   "order" decimal(9,2) DEFAULT 1.5,
   r array(row("a b" timestamp(6) with time zone, m map(varchar, real)))
)
COMMENT 'all of it'
WITH (
   checkpoint_interval = 5,
   format = 'ORC',
   partitioning = ARRAY['bucket(id, 4)'],
   table_type = 'iceberg'
)`
	l := newLake(t)
	var err error
	if l.table("a").Def, err = l.define(t, sql); err != nil {
		t.Fatal(err)
	}
	if got := l.text(t, "SHOW CREATE TABLE A"); got != sql {
		t.Errorf("got\n%s", got)
	}
}

func TestFaultyDefinitionsAreRefused(t *testing.T) {
	for sql, want := range map[string]string{
		"CREATE TABLE t (x int, X int)":                            "two columns",
		"CREATE TABLE t (x int DEFAULT 'many')":                    "many",
		"CREATE TABLE t (x int) WITH (table_type = 'hudi')":        "one of delta, iceberg, hive",
		"CREATE TABLE t (x int) WITH (partitioned_by = 1)":         "partitioned_by",
		"CREATE TABLE t (x int) WITH (format = 'a', FORMAT = 'b')": "given twice",
		"CREATE TABLE t AS SELECT k + 1 FROM a":                    "needs a name",
		"CREATE TABLE t AS SELECT ARRAY[] AS x":                    "add a CAST",
		"CREATE TABLE t (x, y) AS SELECT 1":                        "2 column names",
	} {
		if _, err := newLake(t).define(t, sql); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", sql, err, want)
		}
	}
}

func TestOnlyTheNewestVersionIsWritten(t *testing.T) {
	for _, name := range []string{`"a@v1"`, `"a$history"`, "information_schema.tables"} {
		p, statement, _ := newLake(t).planner(t.Context(), "DROP TABLE "+name)
		if _, err := p.TableName(statement.(*syntax.DropTable).Name); !errors.Is(err, errs.ReadOnly) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAnalyzeProperties(t *testing.T) {
	p, statement, _ := newLake(t).planner(t.Context(),
		"ANALYZE a WITH (mode = 'FULL_REFRESH', files_modified_after = TIMESTAMP '2021-08-23 16:43:01.321 Z', columns = ARRAY['k', 'v'])")
	got, err := p.Analysis(statement.(*syntax.Analyze))
	want := table.Analysis{FullRefresh: true, ModifiedAfter: time.UnixMilli(1629736981321).UTC(), Columns: []string{"k", "v"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}
