package sqlexec_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/testkit"
)

const (
	sparkColumns = "i integer, x double, nan double, f float, m decimal(10,2), s string, nothing string, d date, ts timestamp"
	sparkInsert  = "INSERT INTO t (i, x, nan, f, m, s, d, ts) VALUES " +
		"(-7, -2.7e0, nan(), 1.1, 12.55, ' \ta_bc ', DATE '2024-02-29', TIMESTAMP '2024-03-01 08:30:00 +09:00')"
)

// sparkAnswers are what Spark 3.5.5 gave for that row, in UTC.
var sparkAnswers = []struct{ kind, expression, want string }{
	{"double", "i / 2", "-3.5"},
	{"integer", "CAST(x AS INT)", "-2"},
	{"integer", "CAST(m AS INT)", "12"},
	{"integer", "i % 4", "-3"},
	{"double", "m * x", "-33.885000000000005"},
	{"decimal(12,2)", "m + i", "5.55"},
	{"decimal(10,1)", "round(m, 1)", "12.6"},
	{"long", "floor(x)", "-3"},
	{"boolean", "nan > 1e300", "true"},
	{"boolean", "nan == nan", "true"},
	{"boolean", "nan BETWEEN 0 AND 1", "false"},
	{"boolean", "f = 1.1", "false"},
	{"boolean", "nothing <=> NULL", "true"},
	{"boolean", "i != -7L", "false"},
	{"boolean", "i IN (1, NULL)", "NULL"},
	{"boolean", `s LIKE '%a\_b%'`, "true"},
	{"boolean", `s LIKE '%\_c%'`, "false"},
	{"boolean", "s RLIKE '[a-z]_[a-z]'", "true"},
	{"boolean", `s NOT RLIKE "^a"`, "true"},
	{"boolean", "d >= '2024-02-29' AND isnotnull(`ts`)", "true"},
	{"boolean", "ts < TIMESTAMP '2024-03-01 00:00:00'", "true"},
	{"integer", "length(trim(s))", "5"},
	{"string", "upper(substring(s, 3, 2))", "A_"},
	{"string", `concat(CAST(i AS STRING), 'it\'s', CAST(d AS STRING))`, "-7it's2024-02-29"},
	{"string", `nvl(nothing, "none")`, "none"},
	{"string", "CASE i WHEN -7 THEN 'yes' ELSE 'no' END", "yes"},
	{"string", "date_format(ts, 'yyyy-MM-dd-HH')", "2024-02-29-23"},
	{"date", "CAST(ts AS DATE)", "2024-02-29"},
	{"date", "trunc(d, 'MONTH')", "2024-02-01"},
	{"integer", "YEAR(ts) * 100 + dayofmonth(d) + hour(ts)", "202452"},
	{"integer", "hour(date_trunc('DAY', ts))", "0"},
}

// sparkTable writes the log of an empty Delta table that has a further column g.
func sparkTable(t *testing.T, kind string, notes map[string]any, configuration map[string]string) *sql.DB {
	field := func(name, kind string, notes map[string]any) map[string]any {
		return map[string]any{"name": name, "type": kind, "nullable": true, "metadata": notes}
	}
	var fields []map[string]any
	for column := range strings.SplitSeq(sparkColumns, ", ") {
		name, kind, _ := strings.Cut(column, " ")
		fields = append(fields, field(name, kind, map[string]any{}))
	}
	schema, err := json.Marshal(map[string]any{"type": "struct", "fields": append(fields, field("g", kind, notes))})
	testkit.Must(t, err)
	metadata, err := json.Marshal(map[string]any{
		"id": "0", "format": map[string]string{"provider": "parquet"}, "schemaString": string(schema), "partitionColumns": []string{}, "configuration": configuration,
	})
	testkit.Must(t, err)
	dir := t.TempDir()
	testkit.Must(t, os.MkdirAll(filepath.Join(dir, "t", "_delta_log"), 0o750))
	log := fmt.Sprintf(`{"protocol":{"minReaderVersion":1,"minWriterVersion":6}}`+"\n"+`{"metaData":%s}`+"\n", metadata)
	testkit.Must(t, os.WriteFile(filepath.Join(dir, "t", "_delta_log", "00000000000000000000.json"), []byte(log), 0o600))
	return testkit.Open(t, dir)
}

func generating(t *testing.T, kind, expression string) *sql.DB {
	return sparkTable(t, kind, map[string]any{"delta.generationExpression": expression}, nil)
}

func TestGeneratedColumnsAreComputedAsSparkDoes(t *testing.T) {
	for _, c := range sparkAnswers {
		t.Run(c.expression, func(t *testing.T) {
			testkit.Want(t, generating(t, c.kind, c.expression), sparkInsert+" RETURNING g", c.want)
		})
	}
}

func TestWhatSparkMayComputeOtherwiseIsRefused(t *testing.T) {
	for _, expression := range []string{
		"m / 3", "dayofweek(d)", "substring(s, 0, 2)", "CAST(x AS STRING)", "CAST(s AS INT)", "date_format(ts, 'E')", "hash(i)", "d + 1",
		`s RLIKE '\\\\d'`, `'it''s'`, `"s"`, `'\u00e9'`, "i & 1", "i DIV 2", "s = i", "ARRAY(1)[0]",
	} {
		db := generating(t, "string", expression)
		testkit.Fails(t, db, sparkInsert, errs.Unsupported, `generated column "g"`)
		testkit.Want(t, db, "SELECT count(*) FROM t", "0")
	}
}

func TestSparksConstraintsAndIdentities(t *testing.T) {
	db := sparkTable(t, "long", map[string]any{
		"delta.identity.start": 10, "delta.identity.step": 5, "delta.identity.highWaterMark": 20, "delta.identity.allowExplicitInsert": false,
	}, map[string]string{"delta.constraints.negative": "i < 0"})
	testkit.Want(t, db, sparkInsert+" RETURNING g", "25")
	testkit.Fails(t, db, "UPDATE t SET i = 1", errs.Constraint, "negative")
	testkit.Fails(t, db, "UPDATE t SET i = NULL", errs.Constraint, "negative") // by Delta's protocol, a constraint must be true
	testkit.Fails(t, db, "INSERT INTO t (i, g) VALUES (-1, 1)", errs.Invalid, "GENERATED ALWAYS")
	testkit.Run(t, db, "ALTER TABLE t DROP CONSTRAINT negative", "UPDATE t SET i = 1")
}

func TestOurRulesGoWhereOtherEnginesKeepThem(t *testing.T) {
	db := testkit.Open(t, t.TempDir())
	testkit.Run(t, db, `CREATE TABLE t (n integer, "Net price" double, s varchar, CONSTRAINT same CHECK ("net price" > 0 AND s IN ('a', 'b')),
		CONSTRAINT other CHECK (n / 2 > 0), CONSTRAINT unknown CHECK (cardinality(split(s, ',')) = 1))`)
	testkit.Want(t, db, `SELECT key, value FROM "t$properties" WHERE key LIKE 'delta.constraints.%'`,
		"delta.constraints.same,coalesce(`Net price` > 0 AND s IN ('a', 'b'), true)")
	testkit.Fails(t, db, "INSERT INTO t (n) VALUES 1", errs.Constraint, "other")
}
