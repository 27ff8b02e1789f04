package sqltest

import (
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/testkit"
)

// CheckError says how err differs from the failure that the record asks for. The words before the
// colon are the start of the error's kind, as in "error not supported".
func (r *Record) CheckError(err error) error {
	kind, pattern := "", ""
	if r.Verb == "error" {
		kind, pattern = strings.Join(r.Words, " "), r.Details
	}
	switch known, hasKind := errors.AsType[*errs.Error](err); {
	case err == nil:
		return errors.New("it did not fail")
	case errors.Is(err, errs.Internal):
		return err
	case kind != "" && (!hasKind || !strings.HasPrefix(strings.ReplaceAll(string(known.Kind), "-", " "), kind)):
		return fmt.Errorf("the error is not of the kind %q: %w", kind, err)
	}
	return matches(err.Error(), pattern)
}

func matches(text, pattern string) error {
	found, err := regexp.MatchString(pattern, text)
	if err == nil && !found {
		return fmt.Errorf(" got %s\nwant %s", text, pattern)
	}
	return err
}

// varcharLength is left out of types, because Trino works it out for more expressions than we do.
var varcharLength = regexp.MustCompile(`varchar\(\d+\)`)

// CheckRows says how a result, with its values as database/sql gives them, differs from the record's.
func (r *Record) CheckRows(types []string, values [][]any) error {
	if got := varcharLength.ReplaceAllString(strings.Join(types, ", "), "varchar"); !strings.EqualFold(got, r.Details) {
		return fmt.Errorf(" got the types %s\nwant the types %s", got, r.Details)
	}
	got, want := make([]string, len(values)), slices.Clone(r.Rows)
	for i, row := range values {
		cells := make([]string, len(row))
		for k, value := range row {
			cells[k] = spell(types[k], value)
		}
		got[i] = "[" + strings.Join(cells, ",") + "]"
	}
	for _, rows := range [][]string{got, want} {
		for i, row := range rows {
			var err error
			if rows[i], err = canonical(row, slices.Contains(r.Words, "approximately")); err != nil {
				return fmt.Errorf("%s: %w", row, err)
			}
		}
		if slices.Contains(r.Words, "unordered") || !testkit.IsOrdered(r.SQL) {
			slices.Sort(rows)
		}
	}
	if !slices.Equal(got, want) {
		return fmt.Errorf(" got %s\nwant %s", strings.Join(got, " "), strings.Join(want, " "))
	}
	return nil
}

func typeName(c *sql.ColumnType) string {
	name := strings.ToLower(c.DatabaseTypeName())
	precision, scale, sized := c.DecimalSize()
	switch first, rest, _ := strings.Cut(name, " "); {
	case name == "decimal":
		return fmt.Sprintf("decimal(%d,%d)", precision, scale)
	case name == "char":
		length, _ := c.Length()
		return fmt.Sprintf("char(%d)", length)
	case sized:
		return strings.TrimSpace(fmt.Sprintf("%s(%d) %s", first, precision, rest))
	}
	return name
}

func isNested(typeName string) bool {
	kind, _, _ := strings.Cut(typeName, "(")
	return kind == "array" || kind == "map" || kind == "row"
}

// spell gives a value as JSON.
func spell(typeName string, value any) string {
	text := ""
	switch v := value.(type) {
	case nil:
		return "null"
	case float64:
		width := 64
		if typeName == "real" {
			width = 32
		}
		if text = string(page.AppendFloat(nil, v, width)); !math.IsNaN(v) && !math.IsInf(v, 0) {
			return text
		}
	case []byte:
		text = hex.EncodeToString(v)
	case time.Time:
		if text = v.Format("2006-01-02 15:04:05.999999999"); typeName == "date" {
			text = v.Format(time.DateOnly)
		} else if strings.HasSuffix(typeName, "zone") {
			text += " " + v.Location().String()
		}
	case string:
		if text = v; isNested(typeName) || strings.HasPrefix(typeName, "decimal") {
			return text
		}
	default:
		return fmt.Sprint(v)
	}
	return string(page.AppendQuoted(nil, text))
}

// canonical respells a row's spaces, escapes and order of keys. Its numbers keep every digit.
func canonical(row string, approximately bool) (string, error) {
	decoder := json.NewDecoder(strings.NewReader(row))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return "", err
	}
	if approximately {
		value = rounded(value)
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSpace(out.String()), err
}

// rounded keeps 12 digits of each number that is not written as an integer.
func rounded(value any) any {
	switch v := value.(type) {
	case []any:
		for i := range v {
			v[i] = rounded(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = rounded(v[key])
		}
	case json.Number:
		if number, err := v.Float64(); err == nil && strings.ContainsAny(string(v), ".e") {
			return json.Number(strconv.FormatFloat(number, 'g', 12, 64))
		}
	}
	return value
}
