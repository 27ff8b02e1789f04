package sqltest

import "testing"

func TestComparisonIsExact(t *testing.T) {
	for _, c := range []struct {
		types, row, gotType string
		got                 any
		same                bool
	}{
		{"bigint", "[9007199254740993]", "bigint", int64(9007199254740993), true},
		{"bigint", "[9007199254740993]", "bigint", int64(9007199254740992), false},
		{"bigint", "[1]", "integer", int64(1), false},
		{"varchar", "[null]", "varchar", "null", false},
		{"varchar", `["1"]`, "varchar(1)", "1", true},
		{"decimal(3,2)", "[1.50]", "decimal(3,2)", "1.5", false},
		{"double", "[0.3]", "double", 0.30000000000000004, false},
		{"map(varchar, bigint)", `[{"b": 1, "a": 2}]`, "map(varchar, bigint)", `{"a":2,"b":1}`, true},
	} {
		r := Record{Details: c.types, Rows: []string{c.row}}
		if err := r.CheckRows([]string{c.gotType}, [][]any{{c.got}}); (err == nil) != c.same {
			t.Errorf("%s %v against %s %s: %v", c.gotType, c.got, c.types, c.row, err)
		}
	}
}
