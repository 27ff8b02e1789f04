package delta_test

import (
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
)

const mapped = "column_mapping_mode = 'name'"

func TestChangeThatNeedsAFeatureNamesTheStatement(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t AS SELECT 1 AS id, 2 AS old, 3 AS gone")
	for _, statement := range []string{"ALTER TABLE t RENAME COLUMN old TO new", "ALTER TABLE t ALTER COLUMN id SET DATA TYPE bigint"} {
		_, err := f.Try(statement)
		if err == nil {
			t.Fatalf("%s turned on a feature unasked", statement)
		}
		_, remedy, _ := strings.Cut(err.Error(), "run ")
		f.Run(remedy, statement)
	}
	f.Run("ALTER TABLE t DROP COLUMN gone", "ALTER TABLE t ADD COLUMN old integer", "INSERT INTO t VALUES (5000000000, 4, 5)")
	f.cold().Expect("SELECT id, new, old FROM t", "1|2|NULL", "5000000000|4|5")
	f.Expect("SELECT id FROM t WHERE new = 2", "1")
	f.Expect(`SELECT id, old, gone FROM "t@v0"`, "1|2|3")
	f.expectError("ALTER TABLE t SET PROPERTIES column_mapping_mode = 'none'", errs.Unsupported, "column_mapping_mode")
}

// The pairs are the protocol's, under Type Widening.
func TestWidening(t *testing.T) {
	for _, c := range [][4]string{
		{"tinyint", "integer", "-7", "-7"}, {"integer", "double", "7", "7"}, {"real", "double", "1.5", "1.5"},
		{"decimal(3, 1)", "decimal(22, 2)", "12.5", "12.50"}, {"integer", "decimal(12, 2)", "7", "7.00"}, {"bigint", "decimal(20, 0)", "7", "7"},
		{"date", "timestamp(6)", "DATE '2024-03-01'", "2024-03-01"}, {"array(smallint)", "array(bigint)", "ARRAY[7]", "[7]"},
		{"bigint", "integer", "7"}, {"bigint", "double", "7"}, {"integer", "decimal(9, 0)", "7"}, {"decimal(3, 1)", "decimal(3, 2)", "1.5"}, {"integer", "varchar", "7"},
	} {
		f := newFixture(t, "CREATE TABLE t WITH (type_widening_enabled = true, checkpoint_interval = 1) AS SELECT CAST("+c[2]+" AS "+c[0]+") AS v")
		change := "ALTER TABLE t ALTER COLUMN v SET DATA TYPE " + c[1]
		if c[3] == "" {
			if _, err := f.Try(change); err == nil {
				t.Errorf("%s became %s", c[0], c[1])
			}
			continue
		}
		f.Run(change)
		f.cold().Expect("SELECT v FROM t WHERE v = CAST("+c[2]+" AS "+c[1]+")", c[3])
		f.expectIn(1, "metaData", "delta.typeChanges")
	}
}

func TestNestedFields(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (place row(city varchar, zip integer)) WITH ("+mapped+")", "INSERT INTO t SELECT ROW('Osaka', 530)",
		"ALTER TABLE t RENAME COLUMN place.city TO town", "ALTER TABLE t DROP COLUMN place.zip", "ALTER TABLE t ADD COLUMN place.zip varchar",
		"INSERT INTO t SELECT ROW('Lyon', 'F-69')")
	f.cold().Expect("SELECT place.town, place.zip FROM t", "Osaka|NULL", "Lyon|F-69")
	f.Expect("SELECT place.town FROM t WHERE place.zip IS NULL", "Osaka")
}

func TestRulesLieWhereOtherEnginesLook(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (id bigint GENERATED ALWAYS AS IDENTITY, n integer CONSTRAINT positive CHECK (n > 0), twice integer GENERATED ALWAYS AS (n * 2))",
		"INSERT INTO t (n) VALUES 1, NULL")
	f.expectIn(0, "protocol", `"minWriterVersion":6`)
	f.expectIn(1, "metaData", `"delta.constraints.positive":`, `\"delta.generationExpression\":`, `\"delta.identity.highWaterMark\":2`, `\"delta.identity.allowExplicitInsert\":false`)
}

func TestAnotherEnginesRulesAreHonoured(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (id bigint, at timestamp(6), day date, n integer) WITH (partitioned_by = ARRAY['day'], "+mapped+")")
	f.commit(1, strings.NewReplacer(
		`\"delta.columnMapping.id\":1,`, `\"delta.identity.start\":10,\"delta.identity.step\":5,\"delta.identity.highWaterMark\":20,\"delta.identity.allowExplicitInsert\":false,\"delta.columnMapping.id\":1,`,
		`\"delta.columnMapping.id\":3,`, `\"delta.generationExpression\":\"CAST(at AS DATE)\",\"delta.columnMapping.id\":3,`,
		`"configuration":{`, "\"configuration\":{\"delta.constraints.small\":\"`n` < 10\",",
	).Replace(f.action(0, "metaData")), protocolWith(`"columnMapping","timestampNtz"`, `"columnMapping","timestampNtz","identityColumns","generatedColumns","checkConstraints"`))
	f.Run("INSERT INTO t (at, n) VALUES (TIMESTAMP '2024-03-01 23:00:00', 1)", "UPDATE t SET at = at + INTERVAL '2' HOUR")
	f.cold().Expect("SELECT id, day FROM t", "25|2024-03-02")
	f.expectError("INSERT INTO t (n) VALUES 10", nil, "small")
	f.expectError("INSERT INTO t (n) VALUES NULL", nil, "small") // unlike SQL's, Delta's checks refuse NULL
	f.expectError("ALTER TABLE t DROP COLUMN n", nil, "small")
	f.Run("ALTER TABLE t DROP CONSTRAINT small", "INSERT INTO t (n) VALUES 10")
}
