package sqlexec_test

import (
	"bytes"
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/testkit"
)

const (
	randomRows = "SELECT id, p, n FROM t"
	// askDuckDB prints, for each statement, the rows that it affected (-1 if it broke a constraint) and those left.
	askDuckDB = `
import duckdb, json, sys
db, answers = duckdb.connect(config={"threads": 1}), []
for sql in json.load(sys.stdin):
    try:
        affected = (db.execute(sql).fetchall() or [[0]])[0][0]
    except duckdb.ConstraintException:
        affected = -1
    rows = db.execute(sys.argv[1]).fetchall()
    answers.append({"Affected": affected, "Rows": "; ".join(sorted(",".join("NULL" if v is None else str(v) for v in row) for row in rows))})
json.dump(answers, sys.stdout)`
)

type answer struct {
	Affected int64
	Rows     string
}

func duckDB(t *testing.T, statements []string) (answers []answer) {
	input, err := json.Marshal(statements)
	testkit.Must(t, err)
	var problems bytes.Buffer
	command := exec.CommandContext(t.Context(), testkit.Address(t, "DUCKDB"), "-c", askDuckDB, randomRows)
	command.Stdin, command.Stderr = bytes.NewReader(input), &problems
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, &problems)
	}
	testkit.Must(t, json.Unmarshal(output, &answers))
	return answers
}

// A generator makes statements that mean the same to both engines. So the keys of a source differ:
// DuckDB lets two source rows change one target row.
type generator struct {
	*rand.Rand
	keyed bool
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) values() string {
	var rows []string
	for _, id := range g.Perm(24)[:1+g.IntN(5)] {
		rows = append(rows, fmt.Sprintf("(%d, %s, CAST(%s AS bigint))", id, g.pick("'a'", "'b'", "'c'"), g.pick("NULL", "-1", "0", "1", "2", "3", "5", "8")))
	}
	return "VALUES " + strings.Join(rows, ", ")
}

func (g generator) condition(of string) string {
	return fmt.Sprintf(g.pick("%s.id %% 3 = %d", "%s.n > %d", "%s.id < 8 * %d", "(%s.p = 'a' OR %d = 0)", "coalesce(%s.n, 0) <> %d"), of, g.IntN(3))
}

func (g generator) maybe(text string) string { return g.pick("", text) }

func (g generator) statement() string {
	source := "(" + g.values() + ") AS s (id, p, n)"
	switch kind := g.IntN(10); {
	case kind == 0:
		return "UPDATE t SET n = n + 1" + g.maybe(", p = 'b'") + " WHERE " + g.condition("t")
	case kind == 1:
		return "DELETE FROM t WHERE " + g.condition("t") + " AND " + g.pick(g.condition("t"), "n >= (SELECT max(n) FROM t)")
	case kind == 2:
		return "UPDATE t SET n = t.n + s.n, p = s.p FROM " + source + " WHERE t.id = s.id" + g.maybe(" AND "+g.condition("s"))
	case kind == 3:
		return "DELETE FROM t USING " + source + " WHERE t.id = s.id AND t.p <> s.p"
	case kind == 4:
		return "INSERT INTO t " + g.values()
	case kind == 5 && g.keyed: // DuckDB checks the rows that it skips, so none of these breaks the CHECK
		return "INSERT INTO t SELECT id, p, abs(n) FROM " + source + " WHERE true ON CONFLICT (id) DO " +
			g.pick("NOTHING", "UPDATE SET p = excluded.p, n = t.n + excluded.n"+g.maybe(" WHERE "+g.condition("t")))
	case kind == 5:
		return "WITH s AS (SELECT * FROM " + source + ") INSERT INTO t SELECT * FROM s WHERE NOT EXISTS (SELECT 1 FROM t WHERE t.id = s.id)"
	}
	if g.IntN(5) == 0 {
		source = "(SELECT (id + 1) % 24 AS id, min(p) AS p, max(n) AS n FROM t WHERE id < 6 GROUP BY 1) AS s"
	}
	return "MERGE INTO t USING " + source + " ON t.id = s.id" + g.pick("", "", " AND "+g.condition("t"), " AND "+g.condition("s")) +
		" WHEN MATCHED AND " + g.condition(g.pick("s", "t")) + " THEN " + g.pick("DELETE", "UPDATE SET n = s.n", "DO NOTHING") +
		g.maybe(" WHEN MATCHED THEN UPDATE SET p = s.p, n = t.n + s.n") +
		g.pick("", " WHEN NOT MATCHED THEN INSERT *", " WHEN NOT MATCHED AND "+g.condition("s")+" THEN INSERT (id, p) VALUES (s.id, s.p)") +
		g.pick("", "", " WHEN NOT MATCHED BY SOURCE AND t.id % 7 = 0 THEN "+g.pick("DELETE", "UPDATE SET n = DEFAULT"))
}

// eachRandomTable gives a test the statement that makes its table in DuckDB too.
func eachRandomTable(t *testing.T, test func(t *testing.T, dir, create string, g generator)) {
	testkit.Address(t, "DUCKDB")
	for seed, c := range []struct{ rules, properties string }{
		{"", ", row_changes = 'merge_on_read'"},
		{", PRIMARY KEY (id), CHECK (n >= 0)", ", partitioned_by = ARRAY['p']"},
	} {
		eachFormat(t, func(t *testing.T, dir, with string) {
			create := "CREATE TABLE t (id bigint, p varchar, n bigint DEFAULT 4" + c.rules + ")"
			testkit.Run(t, testkit.Open(t, dir), create+with+c.properties+")")
			test(t, dir, create, generator{rand.New(rand.NewPCG(uint64(seed), uint64(len(with)))), c.rules != ""})
		})
	}
}

func TestRandomStatementsAgreeWithDuckDB(t *testing.T) {
	eachRandomTable(t, func(t *testing.T, dir, create string, g generator) {
		statements := []string{create}
		for range 150 {
			statements = append(statements, g.statement())
		}
		db := testkit.Open(t, dir)
		for i, want := range duckDB(t, statements)[1:] {
			got := answer{Affected: -1}
			result, err := db.ExecContext(t.Context(), statements[i+1])
			if err == nil {
				got.Affected, _ = result.RowsAffected()
			} else if !errors.Is(err, errs.Constraint) {
				t.Fatalf("%s: %v", statements[i+1], err)
			}
			if i%25 == 0 {
				testkit.Run(t, db, "OPTIMIZE t")
			}
			if got.Rows, err = testkit.Text(t.Context(), db, randomRows); got != want || err != nil {
				t.Fatalf("%s\n got %v, %v\nwant %v", statements[i+1], got, err, want)
			}
		}
	})
}

// Racing statements must leave what they would have left one after another, in the order of their commits.
func TestRacingRandomStatementsAgreeWithDuckDB(t *testing.T) {
	type commit struct {
		statement         string
		version, affected int64
	}
	eachRandomTable(t, func(t *testing.T, dir, create string, g generator) {
		var mu sync.Mutex
		var commits []commit
		together(t, dir, func(db *sql.DB, worker int) {
			g := generator{rand.New(rand.NewPCG(1, uint64(worker))), g.keyed}
			for range 10 {
				c, committed := commit{statement: g.statement()}, false
				if worker == 0 {
					c.statement = "OPTIMIZE t"
				}
				result, err := db.ExecContext(table.WithOutcome(t.Context(), func(o table.Outcome) { c.version, committed = o.Version.Value, o.Version.OK }), c.statement)
				if err != nil && !errors.Is(err, errs.Conflict) && !errors.Is(err, errs.Constraint) {
					t.Errorf("%s: %v", c.statement, err)
				} else if committed && worker > 0 {
					c.affected, _ = result.RowsAffected()
					mu.Lock()
					commits = append(commits, c)
					mu.Unlock()
				}
			}
		})
		db := testkit.Open(t, dir)
		place := func(c commit) int64 { return c.version }
		if ids, err := testkit.Rows(t.Context(), db, `WITH RECURSIVE line (id, depth) AS (
				SELECT snapshot_id, 0 FROM "t$snapshots" WHERE parent_id IS NULL
				UNION ALL SELECT snapshot_id, depth + 1 FROM line JOIN "t$snapshots" ON parent_id = id
			) SELECT id FROM line ORDER BY depth`); err == nil {
			place = func(c commit) int64 { return int64(slices.Index(ids, strconv.FormatInt(c.version, 10))) }
		}
		slices.SortFunc(commits, func(a, b commit) int { return cmp.Compare(place(a), place(b)) })
		statements := []string{create}
		for _, c := range commits {
			statements = append(statements, c.statement)
		}
		answers := duckDB(t, statements)
		for i, c := range commits {
			if want := answers[i+1].Affected; c.affected != want {
				t.Fatalf("commit %d, %s, affected %d rows, want %d", i, c.statement, c.affected, want)
			}
		}
		if testkit.Want(t, db, randomRows, answers[len(commits)].Rows); len(commits) < 10 {
			t.Errorf("only %d statements committed", len(commits))
		}
	})
}
