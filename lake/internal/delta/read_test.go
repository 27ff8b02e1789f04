package delta_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
)

// salesOrders has the orders in each version of sales_data, as make_sales.py writes them.
var salesOrders = []string{"1 2 3", "1 2 3 4 5 6", "1 2 3 4 5 6", "1 2 3 5 6", "1 2 3 5 6 7 8 9", "1 2 3 5 6 7 8 9 10 11", "1 2 3 5 6 7 8 9 10 11 12"}

func (f fixture) expectOrders(name string, version int) {
	f.t.Helper()
	f.Expect("SELECT order_id FROM "+name, strings.Fields(salesOrders[version])...)
}

func TestTimeTravel(t *testing.T) {
	f := salesFixture(t)
	for version := range salesOrders {
		f.expectOrders(fmt.Sprintf(`"t@v%d"`, version), version)
	}
	for when, version := range map[string]int{"2021-11-01 18:00": 0, "2021-11-18 08:59:59.999": 3, "2021-11-18 09:45": 4, "2030-01-01": 6} {
		f.expectOrders(`"t@t`+when+`"`, version)
	}
	f.Expect(`SELECT * FROM "t@v2" WHERE order_id = 2`, "2|2021-11-01|SG|3|2|49.00")
	f.Expect(`SELECT * FROM t WHERE order_id = 2`, "2|2021-11-01|3|2|49.00|SG|NULL")
	f.expectError(`SELECT * FROM "t@v7"`, errs.VersionNotFound, "from 0 to 6")
	f.expectError(`SELECT * FROM "t@t2021-11-01"`, errs.VersionNotFound, "2021-11-01 18:00:00")
}

func TestTimeTravelThroughALongLog(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (id integer)")
	definition := []string{f.action(0, "protocol"), f.action(0, "metaData")}
	const commits = 1100 // more than two rounds of the search cover
	for v := range commits {
		f.commit(v, fmt.Sprintf(`{"commitInfo":{"timestamp":%d}}`, 60000*(v+1)), definition[0], strings.ReplaceAll(definition[1], `\"id\"`, fmt.Sprintf(`\"v%d\"`, v)))
	}
	for _, v := range []int{0, 1, 34, 35, 36, 555, commits - 2, commits - 1} {
		for _, second := range []int{0, 59} {
			f.Expect(fmt.Sprintf(`SELECT v%d FROM "t@t1970-01-01 %02d:%02d:%02d"`, v, (v+1)/60, (v+1)%60, second))
		}
	}
}

func TestDamagedLogs(t *testing.T) {
	const checkpoint = "00000000000000000003.checkpoint.parquet"
	for name, damage := range map[string]map[string]string{
		"empty pointer":         {"_last_checkpoint": ""},
		"pointer is not JSON":   {"_last_checkpoint": `{"version":`},
		"pointer past the end":  {"_last_checkpoint": `{"version":99}`},
		"pointer at no file":    {"_last_checkpoint": `{"version":5}`},
		"empty checkpoint":      {checkpoint: ""},
		"unfinished checkpoint": {checkpoint: "PAR1 and no more"},
		"part of a checkpoint":  {"00000000000000000005.checkpoint.0000000001.0000000002.parquet": "PAR1"},
		"strangers":             {"00000000000000000007.json.tmp": "{", ".00000000000000000007.json": "{", "7.json": "{"},
	} {
		t.Run(name, func(t *testing.T) {
			f := salesFixture(t)
			for file, contents := range damage {
				writeFile(t, filepath.Join(f.table, "_delta_log", file), contents)
			}
			f.expectOrders("t", 6)
			f.expectOrders(`"t@v4"`, 4)
		})
	}
}

func TestCleanedLog(t *testing.T) {
	f := salesFixture(t)
	removeCommitsBefore(t, f.table, 3)
	f.expectOrders("t", 6)
	f.expectOrders(`"t@t2021-11-13"`, 3)
	f.Expect(`SELECT version FROM "t$history"`, "3", "4", "5", "6")
	f.expectError(`SELECT * FROM "t@v2"`, errs.VersionNotFound, "from 3 to 6")
	f.expectError(`SELECT * FROM TABLE(table_changes('default', 't', 1))`, errs.VersionNotFound, "version 2")
}

func TestBrokenLogsAreErrors(t *testing.T) {
	f := salesFixture(t)
	last := readFile(t, commitPath(f.table, 6))
	writeFile(t, commitPath(f.table, 6), last[:len(last)-20])
	f.expectError("SELECT * FROM t", errs.Corrupt, "00000000000000000006.json")

	writeFile(t, commitPath(f.table, 6), "\ufeff"+strings.ReplaceAll(last, "\n", "\r\n\r\n"))
	f.expectOrders("t", 6)

	if err := os.Remove(commitPath(f.table, 5)); err != nil {
		t.Fatal(err)
	}
	f.expectError("SELECT * FROM t", errs.Corrupt, "version 5")
	f.expectOrders(`"t@v4"`, 4)

	f.commit(5, protocolWith(`"deletionVectors","teleportation"`, ""))
	f.cold().expectError("SELECT * FROM t", errs.Unsupported, `"teleportation"`)
}

func TestCompactedLog(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (id integer)", "INSERT INTO t VALUES 1", "INSERT INTO t VALUES 2", "DELETE FROM t WHERE id = 1")
	compacted := filepath.Join(f.table, "_delta_log", "00000000000000000001.00000000000000000003.compacted.json")
	reconciled := f.action(2, "add") + "\n" + f.action(3, "remove") + "\n"
	joined := f.action(3, "remove") + "\n" + f.action(2, "add") + "\n" + f.action(1, "add") + "\n"
	f.commit(2, "the compacted file is read in place of this")
	for _, contents := range []string{reconciled, joined} {
		writeFile(t, compacted, contents)
		f.cold().Expect("SELECT * FROM t", "2")
	}
	f.Expect(`SELECT * FROM "t@v1"`, "1")
}

func TestVacuumedFileIsAnError(t *testing.T) {
	f := salesFixture(t)
	if err := os.RemoveAll(filepath.Join(f.table, "country=IN")); err != nil {
		t.Fatal(err)
	}
	f.expectError("SELECT * FROM t", errs.FileRemoved, "country=IN")
}

var pathInAction = regexp.MustCompile(`"path":"`)

func TestAbsolutePaths(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t AS SELECT 1 AS id")
	add := f.action(0, "add")
	at := func(folder string) string { return pathInAction.ReplaceAllLiteralString(add, `"path":"`+folder+"/") }
	removal := func(add string) string { return strings.Replace(add, `"add"`, `"remove"`, 1) }
	here := filepath.ToSlash(f.table)
	f.commit(1, removal(add), at("file://"+here))
	f.Expect("SELECT * FROM t", "1")
	f.commit(2, removal(at("file:"+here)))
	f.Expect("SELECT * FROM t")
	f.commit(3, at("/where/it/was/t"))
	f.Expect("SELECT * FROM t", "1")
	f.commit(4, at("/somewhere/else"))
	f.expectError("SELECT * FROM t", errs.Denied, "/somewhere/else")
}

func TestPartitionSpellings(t *testing.T) {
	for sqlType, spellings := range map[string]map[string]string{
		"integer":       {`"7"`: "7", `"-07"`: "-7", `"2021.0"`: "2021", `7`: "7", `""`: "NULL", `null`: "NULL", `"__HIVE_DEFAULT_PARTITION__"`: "NULL"},
		"boolean":       {`"true"`: "true", `"False"`: "false"},
		"double":        {`"1.0E10"`: "1e+10", `"-Infinity"`: "-Inf", `"inf"`: "+Inf", `"NaN"`: "NaN"},
		"decimal(12,8)": {`"1E-8"`: "0.00000001", `"12.5"`: "12.50000000"},
		"varchar":       {`"null"`: "null", `" a%2F "`: " a%2F ", `""`: "NULL"},
		"date":          {`"2021-11-18"`: "2021-11-18", `"0001-01-01"`: "0001-01-01"},
		"timestamp with time zone": {
			`"2021-11-18 09:45:00"`: "2021-11-18 09:45:00", `"2021-11-18T10:45:00.000001+01:00"`: "2021-11-18 09:45:00.000001",
			`"2021-11-18 09%3A45%3A00"`: "2021-11-18 09:45:00",
		},
	} {
		f := newFixture(t, "CREATE TABLE t (id integer, p "+sqlType+") WITH (partitioned_by = ARRAY['p'])", "INSERT INTO t VALUES (1, NULL)")
		add, version := f.action(1, "add"), 2
		for spelling, want := range spellings {
			f.commit(version, strings.Replace(add, `{"p":null}`, `{"P":`+spelling+`}`, 1))
			f.Expect("SELECT p FROM t", want)
			version++
		}
		if f.commit(version, strings.Replace(add, `{"p":null}`, `{"p":"nonsense"}`, 1)); sqlType != "varchar" {
			f.expectError("SELECT id FROM t WHERE p IS NULL", errs.Corrupt, "nonsense")
		}
	}
}

var statsInAction = regexp.MustCompile(`"stats":".*"`)

func TestLossyStatisticsHideNoRow(t *testing.T) {
	for _, c := range []struct{ value, min, max string }{
		{"'abcdef'", `"abc"`, `"abc"`},
		{"'abc😀'", `"abc"`, `"abc\ufffd"`},
		{"'abcé'", `"abc"`, `"abc\u007f"`},
		{"TIMESTAMP '2021-11-18 09:45:00.123999 UTC'", `"2021-11-18T09:45:00.123Z"`, `"2021-11-18T10:45:00.123+01:00"`},
		{"TIMESTAMP '1850-01-01 07:52:58 UTC'", `"1850-01-01T00:00:00.000-07:52"`, `"1850-01-01T00:00:00.000-07:52"`},
		{"TIMESTAMP '1899-12-31 21:29:43 UTC'", `"1900-01-01T00:00:00.000+02:30"`, `"1900-01-01T00:00:00.000+02:30"`},
		{"TIMESTAMP '1900-01-01 00:00:52 UTC'", `"1900-01-01T00:00:00.000Z"`, `"1900-01-01T00:00:00.000Z"`},
		{"TIMESTAMP '1969-12-31 23:59:59.999999'", `"1969-12-31T23:59:59.999"`, `"1969-12-31 23:59:59.999"`},
		{"TIMESTAMP '1969-12-31 23:59:59.9995 UTC'", `"1970-01-01T00:00:00.000Z"`, `"1970-01-01T00:00:00.000Z"`},
		{"DECIMAL '9007199254740993.0001'", `9007199254740994.0`, `9007199254740994.0`},
		{"DECIMAL '-9007199254740993.0001'", `-9.007199254740994e15`, `-9.007199254740994e15`},
		{"DECIMAL '99999999999999999999'", `9223372036854775807`, `9223372036854775807`},
		{"REAL '0.1'", `0.1`, `0.10000000149011612`},
		{"infinity()", `1.0`, `null`},
		{"1e0", `1.0`, `"NaN"`},
		{"5", `"five"`, `{"x":1}`},
	} {
		f := newFixture(t, "CREATE TABLE t AS SELECT "+c.value+" AS x")
		stats := fmt.Sprintf(`{"numRecords":1,"minValues":{"x":%s},"maxValues":{"x":%s}}`, c.min, c.max)
		f.commit(0, f.action(0, "protocol"), f.action(0, "metaData"), statsInAction.ReplaceAllLiteralString(f.action(0, "add"), fmt.Sprintf(`"stats":%q`, stats)))
		f.Expect("SELECT 1 FROM t WHERE x = "+c.value, "1")
	}
}

func TestWidenedFloatKeepsItsRow(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t AS SELECT REAL '0.1' AS x")
	widened := strings.NewReplacer(`\"float\"`, `\"double\"`, `\"metadata\":{}`, `\"metadata\":{\"delta.typeChanges\":[{\"fromType\":\"float\",\"toType\":\"double\"}]}`)
	f.commit(0, protocolWith(`"typeWidening"`, `"typeWidening"`), widened.Replace(f.action(0, "metaData")), strings.ReplaceAll(f.action(0, "add"), "0.10000000149011612", "0.1"))
	f.Expect("SELECT x FROM t WHERE x > 0.1e0", "0.10000000149011612")
}

func TestMetadataTables(t *testing.T) {
	f := salesFixture(t)
	f.Expect(`SELECT version, timestamp, operation, operation_parameters['mode'] FROM "t$history" WHERE version IN (0, 4)`,
		"0|2021-11-01 18:00:00|WRITE|ErrorIfExists", "4|2021-11-18 09:00:00|WRITE|Append")
	f.Expect(`SELECT * FROM "t$properties"`, "delta.enableChangeDataFeed|true", "delta.minReaderVersion|1", "delta.minWriterVersion|4")
	f.Expect(`SELECT partition.country, file_count, data.order_id.min, data.amount.max, data.quantity.null_count FROM "t$partitions"`,
		"AU|3|3|168.75|0", "IN|2|8|112.50|0", "JP|3|1|89.00|0", "SG|3|2|267.00|0")
	f.Expect(`SELECT partition.country, count(*), sum(record_count - deleted_record_count), min(data.order_id.min) FROM "t$files" GROUP BY 1`,
		f.Rows(`SELECT country, count(DISTINCT "$path"), count(*), min(order_id) FROM t GROUP BY 1`)...)
	f.Expect(`SELECT file_path, file_size_in_bytes, file_modified_time FROM "t$files"`, f.Rows(`SELECT DISTINCT "$path", "$file_size", "$file_modified_time" FROM t`)...)
	f.expectError(`SELECT * FROM "t$manifests"`, errs.TableNotFound, "$history")
}

func TestLimits(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (id integer)")
	nested := strings.Repeat(`{\"type\":\"array\",\"elementType\":`, 200) + `\"integer\"` + strings.Repeat("}", 200)
	f.commit(1, strings.Replace(f.action(0, "metaData"), `\"integer\"`, nested, 1))
	f.expectError("SELECT * FROM t", errs.Limit, "100 levels")

	f.commit(1, `{"commitInfo":`+strings.Repeat("[", 1<<20))
	f.expectError("SELECT * FROM t", errs.Corrupt, "line 1")

	if err := os.Truncate(commitPath(f.table, 1), 0); err != nil || os.Truncate(commitPath(f.table, 1), 10<<30) != nil {
		t.Fatal("cannot make a sparse file")
	}
	f.expectError("SELECT * FROM t", errs.Limit, "64 MiB")
}

func TestShreddedVariantReadsAsJSON(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (v row(metadata varbinary, value varbinary, typed_value row(n row(value varbinary, typed_value bigint))))",
		`INSERT INTO t VALUES ROW(NULL), ROW(ROW(X'0101000161', X'020100000104', ROW(ROW(NULL, 7)))), ROW(ROW(X'010000', X'096869', NULL))`)
	f.commit(2, protocolWith(`"variantType","variantShredding-preview"`, `"variantType"`),
		`{"metaData":{"id":"1","schemaString":"{\"type\":\"struct\",\"fields\":[{\"name\":\"v\",\"type\":\"variant\"}]}"}}`)
	f.Expect("SELECT v FROM t", "NULL", `{"a":true,"n":7}`, `"hi"`)
	f.expectError("DELETE FROM t", errs.Unsupported, "variant")
}
