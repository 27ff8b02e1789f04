package glue

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// maxExpression is the longest Expression that GetPartitions takes.
const maxExpression = 2048

var (
	plainName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)
	// valueWords would parse, but not as a column. A keyword gets an error, after which nothing is left out.
	valueWords = regexp.MustCompile(`(?i)^(null|true|false|current_\w+)$`)
	// plainText leaves out quotes and backslashes, whose escapes Glue does not document, and all but ASCII, whose order it does not.
	plainText = regexp.MustCompile(`^[ -&(-\[\]-~]+$`)
	// Other types have several spellings of one value, which Glue might tell apart.
	textType     = regexp.MustCompile(`^(string|varchar(\(\d+\))?)$`)
	integerTypes = []string{"tinyint", "smallint", "int", "bigint"}
)

// expression returns a filter that keeps at least the partitions whose keys are in their sets, or "".
func expression(keys []metastore.Column, sets []domain.Set) string {
	var terms []string
	for i, key := range keys {
		if term := condition(key, sets[i]); term != "" && len(strings.Join(append(terms, term), " AND ")) <= maxExpression {
			terms = append(terms, term)
		}
	}
	return strings.Join(terms, " AND ")
}

// condition returns "" for a set that it cannot spell safely.
func condition(key metastore.Column, set domain.Set) string {
	kind := strings.ToLower(key.Type)
	isText := textType.MatchString(kind)
	if !plainName.MatchString(key.Name) || valueWords.MatchString(key.Name) || !isText && (set.HasNull() || !slices.Contains(integerTypes, kind)) {
		return ""
	}
	safe := true
	compare := func(operator string, v page.Value) string {
		if !isText {
			return key.Name + " " + operator + " " + strconv.FormatInt(v.Int(), 10)
		}
		safe = safe && plainText.MatchString(v.Text())
		return key.Name + " " + operator + " '" + v.Text() + "'"
	}
	var choices []string
	if set.HasNull() { // Glue's IS NULL finds nothing
		choices = append(choices, compare("=", page.TextValue(metastore.NullPartition)))
	}
	for _, r := range set.Ranges() {
		switch {
		case r.IsPoint():
			choices = append(choices, compare("=", r.Low))
		case r.Low.IsNull() && r.High.IsNull():
			return ""
		case r.Low.IsNull():
			choices = append(choices, compare("<=", r.High))
		case r.High.IsNull():
			choices = append(choices, compare(">=", r.Low))
		default:
			choices = append(choices, "("+compare(">=", r.Low)+" AND "+compare("<=", r.High)+")")
		}
	}
	if !safe || len(choices) == 0 {
		return ""
	}
	return "(" + strings.Join(choices, " OR ") + ")"
}
