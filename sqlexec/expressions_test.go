package sqlexec_test

import (
	"database/sql"
	"encoding/json"
	"errors"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	_ "github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/errs"
)

// departures match the expressions for which we do not give Trino's answer.
var departures = regexp.MustCompile(strings.Join([]string{
	// Trino 434 is plainly wrong.
	`^-2147483648 / -1$`, // an INTEGER of 2147483648
	`^CAST\(TIMESTAMP '1969-12-31 23:59:59.5' AS time`, // a second early
	`^array_except\(ARRAY\[3, 1, 2, 1\], CAST`,         // keeps duplicates
	// Trino refuses these, or has no overload for the type.
	`^CAST\(123 AS char`, `^reverse\(CHAR`, `^truncate\(-7\)`, `^format_datetime\(TIMESTAMP '[^/]*', '.*ZZ`,
}, "|"))

// TestExpressionsAgreeWithTrino compares the type and value of each expression with what Trino answered.
func TestExpressionsAgreeWithTrino(t *testing.T) {
	answers, err := os.ReadFile("../testdata/expressions/answers.tsv")
	if err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("lake", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	for line := range strings.Lines(string(answers)) {
		fields := strings.Split(line, "\t")
		expression, wantType := fields[0], fields[1]
		var got, want *string
		if err := json.Unmarshal([]byte(fields[2]), &want); err != nil {
			t.Fatal(err)
		}
		var gotType string
		err := db.QueryRowContext(t.Context(), "SELECT typeof("+expression+"), "+asText(expression, wantType)).Scan(&gotType, &got)
		switch {
		case errors.Is(err, errs.Internal):
			t.Errorf("%s: %v", expression, err)
		case departures.MatchString(expression), err != nil && wantType == "ERROR":
		case err != nil:
			t.Errorf("%s: %v; want %s", expression, err, fields[2])
		case !sameType(gotType, wantType) || !sameText(got, want, wantType):
			text, _ := json.Marshal(got)
			t.Errorf("%s: got %s %s, want %s %s", expression, gotType, text, wantType, strings.TrimSpace(fields[2]))
		}
	}
}

// asText spells a value as ask_trino.py had Trino do.
func asText(expression, kind string) string {
	switch name, _, _ := strings.Cut(kind, "("); name {
	case "ERROR":
		return expression
	case "array", "map", "row", "json":
		return "json_format(CAST(" + expression + " AS json))"
	case "varbinary":
		return "to_hex(" + expression + ")"
	}
	return "CAST(" + expression + " AS varchar)"
}

var varcharLength = regexp.MustCompile(`varchar\(\d+\)`)

// sameType overlooks the length of a VARCHAR, which Trino works out for more functions than we do.
func sameType(got, want string) bool {
	plain := func(name string) string {
		return strings.ReplaceAll(varcharLength.ReplaceAllString(strings.ToLower(name), "varchar"), " ", "")
	}
	return plain(got) == plain(want)
}

// sameText lets the last digit of a DOUBLE differ, as it does between mathematical libraries.
func sameText(got, want *string, kind string) bool {
	if got == nil || want == nil || *got == *want {
		return (got == nil) == (want == nil)
	}
	a, _ := strconv.ParseFloat(*got, 64)
	b, _ := strconv.ParseFloat(*want, 64)
	return kind == "double" && math.Abs(a-b) <= 1e-15*math.Abs(b)
}
