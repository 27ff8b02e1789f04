package trino

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

func quoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// literal spells a value with its type. It is always one whole operand, so with spaces around it
// no value can change the text beside it.
func literal(t *page.Type, v page.Value) (string, error) {
	switch {
	case v.IsNull() && (t.Kind == page.Unknown || t.Kind == page.Array && t.Fields[0].Type.Kind == page.Unknown):
		return "NULL", nil
	case t == page.Duration && !v.IsNull():
		return literal(page.Of(page.IntervalDay), page.IntValue(time.Duration(v.Int()).Round(time.Millisecond).Milliseconds()))
	case v.IsNull():
		return fmt.Sprintf("CAST(NULL AS %s)", typeText(t)), nil
	case t.IsNested():
		return nestedLiteral(t, v.Items())
	}
	text := page.Format(t, v)
	switch t.Kind {
	case page.Boolean:
		return text, nil
	case page.Varbinary:
		return fmt.Sprintf("X'%x'", v.Text()), nil
	case page.Real, page.Double:
		if text = strconv.FormatFloat(v.Float(), 'g', -1, 64); math.IsInf(v.Float(), 0) {
			text += "inity"
		}
	case page.TimestampTZ:
		// A zone's name would leave the instant in doubt during the hour that autumn repeats.
		stamp := v.Stamp()
		if _, offset := stamp.Time().Zone(); offset%60 != 0 || cast.Instant(cast.Wall(stamp), stamp.Zone).Micros != stamp.Micros {
			stamp.Zone, _ = page.OffsetZone(offset / 60)
		}
		return "TIMESTAMP " + syntax.QuoteText(string(page.AppendStamp(nil, stamp, t))), nil
	case page.IntervalDay:
		return fmt.Sprintf("(INTERVAL '0.001' SECOND * BIGINT '%d')", v.Int()), nil
	case page.IntervalYear:
		return fmt.Sprintf("INTERVAL '%d' MONTH", v.Int()), nil
	case page.Variant:
		t = page.Of(page.JSON)
	}
	if !utf8.ValidString(text) {
		return "", errs.New(errs.Invalid, "Trino takes only UTF-8 as text: pass other bytes as []byte")
	}
	return strings.ToUpper(t.Kind.String()) + " " + syntax.QuoteText(text), nil
}

func nestedLiteral(t *page.Type, items []page.Value) (string, error) {
	lists := make([][]string, len(t.Fields))
	for i, item := range items {
		part := i % len(t.Fields)
		text, err := literal(t.Fields[part].Type, item)
		if err != nil {
			return "", err
		}
		lists[part] = append(lists[part], text)
	}
	parts := make([]string, len(lists))
	for i, list := range lists {
		if parts[i] = strings.Join(list, ", "); t.Kind != page.Row {
			parts[i] = "ARRAY[" + parts[i] + "]"
		}
	}
	text := strings.Join(parts, ", ")
	if t.Kind != page.Array {
		text = fmt.Sprintf("%s(%s)", strings.ToUpper(t.Kind.String()), text)
	}
	return fmt.Sprintf("CAST(%s AS %s)", text, typeText(t)), nil
}

// typeText is Type.String with every field's name quoted, as one may be a reserved word.
func typeText(t *page.Type) string {
	if !t.IsNested() {
		return t.String()
	}
	parts := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		if parts[i] = typeText(f.Type); t.Kind == page.Row && f.Name != "" {
			parts[i] = quoteName(f.Name) + " " + parts[i]
		}
	}
	return fmt.Sprintf("%s(%s)", t.Kind, strings.Join(parts, ", "))
}
