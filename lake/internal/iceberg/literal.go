package iceberg

import (
	"encoding/hex"
	"encoding/json"
	"math"
	"regexp"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// This file translates default values between SQL's text and Iceberg's JSON.

// spellLiteral returns SQL for a value.
func spellLiteral(t *page.Type, v page.Value) string {
	asText := func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
	var parts [2][]string // a map's keys and values; all else is in the first
	for i, item := range v.Items() {
		side := 0
		if t.Kind == page.Map {
			side = i % 2
		}
		parts[side] = append(parts[side], spellLiteral(t.Fields[i%len(t.Fields)].Type, item))
	}
	items := strings.Join(parts[0], ", ")
	switch {
	case v.IsNull():
		return "NULL"
	case t.Kind == page.Array:
		return "ARRAY[" + items + "]"
	case t.Kind == page.Map:
		return "MAP(ARRAY[" + items + "], ARRAY[" + strings.Join(parts[1], ", ") + "])"
	case t.Kind == page.Row:
		return "ROW(" + items + ")"
	case t.Kind == page.Varchar:
		return asText(v.Text())
	case t.Kind == page.Varbinary:
		return "X" + asText(hex.EncodeToString([]byte(v.Text())))
	case t.Kind == page.Boolean || t.IsInteger():
		return page.Format(t, v)
	}
	return "CAST(" + asText(page.Format(t, v)) + " AS " + t.String() + ")"
}

var plainLiteral = regexp.MustCompile(`(?is)^\s*(?:(-?[\d.]+(?:e-?\d+)?|true|false)|(\w*)\s*'((?:[^']|'')*)')\s*$`)

// parseLiteral returns the value of SQL that is a plain literal of type t, and NULL for any other.
func parseLiteral(t *page.Type, sql string) page.Value {
	parts := plainLiteral.FindStringSubmatch(sql)
	if parts == nil {
		return page.Value{}
	}
	bare, prefix, text := strings.ToLower(parts[1]), strings.ToLower(parts[2]), strings.ReplaceAll(parts[3], "''", "'")
	own := map[page.Kind]string{
		page.Varchar: "", page.Varbinary: "x", page.Decimal: "decimal", page.UUID: "uuid", page.Real: "real", page.Double: "double",
		page.Date: "date", page.Time: "time", page.Timestamp: "timestamp", page.TimestampTZ: "timestamp",
	}
	switch wanted, ok := own[t.Kind]; {
	case bare != "" && (t.IsNumeric() || t.Kind == page.Boolean):
		text = bare
	case bare != "" || !ok || prefix != wanted:
		return page.Value{}
	case t.Storage() == page.StoreStamp:
		local, isUTC := strings.CutSuffix(text, " UTC") // any other zone, or none, is left to the engine
		if text = strings.Replace(local, " ", "T", 1); isUTC != (t.Kind == page.TimestampTZ) || strings.ContainsAny(text[min(len(text), 11):], "+-Z") {
			return page.Value{}
		}
	}
	v, ok := parseScalar(t, text)
	if !ok || t.Storage() == page.StoreStamp && !inNanos(t) && v.Stamp().Nanos != 0 || t.Kind == page.Time && v.Int()%nanosPerMicro != 0 {
		return page.Value{}
	}
	return v
}

// spellDefault undoes parseDefault, for a type that is not nested.
func spellDefault(t *page.Type, v page.Value) (json.RawMessage, error) {
	text := page.Format(t, v)
	switch {
	case v.IsNull():
		return nil, nil
	case t.IsNested() || t.Storage() == page.StoreFloat && (v.IsNaN() || math.IsInf(v.Float(), 0)):
		return nil, errs.Unsupportedf("storing %s as an Iceberg column's default", text)
	case t.Kind == page.Boolean || t.IsInteger() || t.Storage() == page.StoreFloat:
		return json.RawMessage(text), nil
	case t.Kind == page.Varbinary:
		text = strings.ToUpper(hex.EncodeToString([]byte(v.Text())))
	case t.Storage() == page.StoreStamp:
		if text = v.Stamp().Time().UTC().Format("2006-01-02T15:04:05.999999999"); t.Kind == page.TimestampTZ {
			text += "+00:00"
		}
	}
	return encode(text), nil
}
