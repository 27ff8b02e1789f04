package syntax

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
)

func tokensOf(text string) (sources []string) {
	for l := newLexer(text); ; {
		t := l.scan()
		if t.kind == endToken {
			return sources
		}
		sources = append(sources, text[t.From:t.To])
	}
}

func TestTokensAreTrinosAndNotMySQLs(t *testing.T) {
	for text, want := range map[string]string{
		`'a\' 'it''s'"x""y"`:                  `'a\'|'it''s'|"x""y"`,
		"a||b&&c#d//e":                        "a||||b|&|&|c|#|d|/|/|e",
		"5--3\r+1/*! x */-/**/-2":             "5|+|1|-|-|2",
		"x'00'ax'00' U&'a' b'1'":              "x'00'|ax|'00'|U&'a'|b|'1'",
		"1_000 0b11 0x1F 1.e3 .5 t.c_1 1e-2":  "1_000|0b11|0x1F|1.e3|.5|t|.|c_1|1e-2",
		"array<array<int>>>=a[$1]::@v->?":     "array|<|array|<|int|>|>|>|=|a|[|$|1|]|:|:|@|v|->|?",
		"\uFEFFgröße\u00a0日本\f\x00`a``b`\t\n": "größe|日本|\x00|`a``b`",
	} {
		if got := strings.Join(tokensOf(text), "|"); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

// spell shows how an expression groups.
func spell(text string, e Expr) string {
	op, ok := e.(*Operator)
	if !ok {
		return text[e.Where().From:e.Where().To]
	}
	parts := []string{op.Op}
	for _, arg := range op.Args {
		parts = append(parts, spell(text, arg))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func TestPrecedence(t *testing.T) {
	for text, want := range map[string]string{
		"a OR b AND NOT c = d OR e":               "(or a (and b (not (= c d))) e)",
		"a - b - c * -d[1] || e":                  "(|| (- (- a b) (* c (- ([] d 1)))) e)",
		"a NOT BETWEEN b + 1 AND c AND d IS NULL": "(and (not (between a (+ b 1) c)) (is null d))",
		"a + b AT TIME ZONE 'UTC' - -1":           "(- (+ a b AT TIME ZONE 'UTC') -1)",
		"((SELECT 1) UNION SELECT 2) + ((1))":     "(+ (SELECT 1) 1)",
	} {
		if _, e, err := ParseExpr(text); err != nil || spell(text, e) != want {
			t.Errorf("%s: got %s, %v", text, spell(text, e), err)
		}
	}
}

func TestTypes(t *testing.T) {
	for text, want := range map[string]string{
		"DOUBLE PRECISION":                   "double",
		"TIMESTAMPTZ":                        "timestamp(6) with time zone",
		"timestamp without time zone":        "timestamp(3)",
		"character varying(9)[]":             "array(varchar(9))",
		"NUMERIC(38)":                        "decimal(38,0)",
		"map<int, array<BYTEA>>":             "map(integer, array(varbinary))",
		"row(date date, date, \"A\" JSONB)":  "row(date date, date, A json)",
		"row(time timestamp with time zone)": "row(time timestamp(3) with time zone)",
		"interval year to month":             "interval year to month",
	} {
		if got, err := ParseType(text); err != nil || got.String() != want {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func TestSyntaxErrorsGiveThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "line 1:1: syntax error: expected a statement",
		"SELECT 'é',\n\t'ü' FROM WHERE":         "line 2:11: syntax error: expected a name, found the keyword WHERE",
		"SELECT 1 FROM t WHERE a = = 1":         `line 1:27: syntax error: expected an expression, found "="`,
		"SELECT 'abc":                           "line 1:8: syntax error: the quote is not closed",
		"SELECT 1 /* no end":                    "line 1:10: syntax error: the comment is not closed",
		"SELECT ‘a’":                            "typographic quote",
		"SELECT 1x":                             "starts with a digit",
		"SELECT x'1'":                           "pairs of hexadecimal digits",
		`SELECT U&'\D800'`:                      "invalid Unicode escape",
		"SELECT 1 'secret'":                     "found a string",
		"SELECT a < b < c":                      "expected the end of the statement",
		"SELECT * FROM t@v4":                    "needs double quotes",
		"SELECT * FROM 'x.parquet'":             "takes double quotes",
		"SELECT * FROM t x FOR VERSION AS OF 1": "time travel is spelt",
		"SELECT * FROM t VERSION AS OF 1":       "time travel is spelt",
		"SELECT count(*) OVER (ROWS 1 FOLLOWING) FROM t": "starts after its end",
	} {
		if _, err := Parse(text); !errors.Is(err, errs.Syntax) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

var unsupportedClauses = map[string]string{
	"CREATE MATERIALIZED VIEW v AS SELECT 1":                 "CREATE MATERIALIZED VIEW",
	"CREATE UNIQUE INDEX i ON t (a) WHERE b":                 "a unique index with WHERE",
	"CREATE TABLE t (a int UNIQUE DEFERRABLE)":               "DEFERRABLE",
	"ALTER TABLE t SET AUTHORIZATION a":                      "ALTER TABLE … SET AUTHORIZATION",
	"DELETE FROM t ORDER BY a":                               "ORDER BY",
	"INSERT INTO t VALUES (1) ON DUPLICATE KEY UPDATE a = 1": "ON DUPLICATE KEY UPDATE",
	"SELECT * FROM t FOR UPDATE":                             "FOR UPDATE",
	"SELECT * FROM t LIMIT 1, 2":                             "LIMIT offset, count",
	"SELECT * FROM t ANTI JOIN u ON a = b":                   "ANTI JOIN",
	"SELECT * FROM t MATCH_RECOGNIZE (PATTERN (a))":          "MATCH_RECOGNIZE",
	"SELECT 1; SELECT 2":                                     "more than one statement",
}

func TestUnsupportedClausesAreNamed(t *testing.T) {
	for text, want := range unsupportedClauses {
		if _, err := Parse(text); !errors.Is(err, errs.Unsupported) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestMigratorsCreateTable(t *testing.T) {
	parsed, err := Parse(`CREATE TABLE IF NOT EXISTS "events" ("id" BIGINT, key varchar(9) NOT NULL, index int UNIQUE, "ok" boolean DEFAULT true,
		PRIMARY KEY ("id"), INDEX "idx" ("key" DESC), UNIQUE INDEX u (ok), CONSTRAINT "fk" FOREIGN KEY (id) REFERENCES "other" (id));`)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range parsed.Statement.(*CreateTable).Columns {
		got = append(got, fmt.Sprintln(c.Name.Name, c.Type, c.NotNull, c.Default != nil))
	}
	if want := []string{"id bigint false false\n", "key varchar(9) true false\n", "index integer false false\n", "ok boolean false true\n"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTransactionStatements(t *testing.T) {
	for text, want := range map[string]Transaction{
		"START TRANSACTION ISOLATION LEVEL READ COMMITTED, READ ONLY": {Action: Begin, TxOptions: table.TxOptions{ReadOnly: true}},
		"commit work":             {Action: Commit},
		"ROLLBACK":                {Action: Rollback},
		"SAVEPOINT s":             {Action: Savepoint, Savepoint: "s"},
		"RELEASE SAVEPOINT s":     {Action: Release, Savepoint: "s"},
		"ROLLBACK TO SAVEPOINT s": {Action: RollbackTo, Savepoint: "s"},
	} {
		if parsed, err := Parse(text); err != nil || *parsed.Statement.(*Transaction) != want {
			t.Errorf("%s: got %+v, %v", text, parsed, err)
		}
	}
}

func TestTablesAndParametersHaveTheirPlaces(t *testing.T) {
	const text = `/* ? */ WITH w AS (TABLE w) SELECT '?', ? FROM s."t@v1" x, W, u FOR TIMESTAMP AS OF ? LIMIT ? ; -- end`
	parsed, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, table := range parsed.Tables {
		got = append(got, fmt.Sprint(text[table.Name.From:table.End], " ", table.Common, table.Aliased))
	}
	want := []string{"w false false", `s."t@v1" false true`, "W true false", "u FOR TIMESTAMP AS OF ? false false"}
	if !slices.Equal(got, want) || parsed.Arity() != 3 || parsed.Params[2].To != parsed.To || text[parsed.From] != 'W' {
		t.Errorf("got %q in %+v", got, parsed)
	}
	if _, err := Parse("SELECT ?, $1"); !errors.Is(err, errs.Invalid) {
		t.Errorf("mixed parameters: got %v", err)
	}
}

func TestSplit(t *testing.T) {
	for script, want := range map[string]string{
		"a; ; b ';' \";\" -- ;\n; /* ; */": `["a" "b ';' \";\" -- ;"] ""`,
		"a; b 'c;":                         `["a"] " b 'c;"`,
		"a; /* b;":                         `["a"] " /* b;"`,
	} {
		statements, rest := Split(script)
		if got := fmt.Sprintf("%q %q", statements, rest); got != want {
			t.Errorf("%q: got %s", script, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range unsupportedClauses {
		f.Add(text)
	}
	f.Add("WITH t (a) AS (VALUES 1.5e3, x'00') SELECT CAST(a AS row(b int)).b, f(x -> x[1]) OVER (ROWS 1 PRECEDING) FROM t, `u` -- é")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse(text); err != nil {
			if located, ok := errors.AsType[*errs.Error](err); !ok || located.Line == 0 {
				t.Errorf("an error without a position: %v", err)
			}
		}
		if text != "" {
			if _, e, err := ParseExpr("t." + Quote(text)); err != nil || e.(*Dot).Name != text {
				t.Errorf("quoted as %s: %v", Quote(text), err)
			}
		}
		Split(text)
	})
}
