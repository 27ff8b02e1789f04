package trino

import (
	"encoding/json"
	"math"

	"github.com/lakesql/lakesql/internal/page"
)

// A signature is a type as Trino's protocol describes it. Its text would be ambiguous.
type signature struct {
	RawType   string
	Arguments []struct {
		Kind  string
		Value json.RawMessage
	}
}

var kindsByName = func() map[string]page.Kind {
	byName := map[string]page.Kind{}
	for kind := page.Unknown; kind <= page.Row; kind++ {
		byName[kind.String()] = kind
	}
	delete(byName, page.Variant.String()) // Trino sends one as JSON, unless asked otherwise
	return byName
}()

// sqlType returns false for a type that the embedded engine lacks, such as IPADDRESS.
func (s signature) sqlType(depth int) (*page.Type, bool) {
	kind, ok := kindsByName[s.RawType]
	t := &page.Type{Kind: kind}
	var numbers [2]int
	for i, argument := range s.Arguments {
		var named struct {
			FieldName     struct{ Name string }
			TypeSignature signature
		}
		switch argument.Kind {
		case "LONG":
			ok = ok && i < len(numbers) && json.Unmarshal(argument.Value, &numbers[i]) == nil
			continue
		case "NAMED_TYPE":
			ok = ok && json.Unmarshal(argument.Value, &named) == nil
		default:
			ok = ok && json.Unmarshal(argument.Value, &named.TypeSignature) == nil
		}
		if !ok || depth >= page.MaxDepth {
			return nil, false
		}
		field := page.Field{Name: named.FieldName.Name}
		field.Type, ok = named.TypeSignature.sqlType(depth + 1)
		t.Fields = append(t.Fields, field)
	}
	t.Precision, t.Scale = numbers[0], numbers[1]
	if kind == page.Varchar && t.Precision == math.MaxInt32 {
		t.Precision = 0
	}
	return t, ok && isValid(t)
}

func isValid(t *page.Type) bool {
	const finestDigits = 9
	switch t.Kind {
	case page.Array:
		return len(t.Fields) == 1
	case page.Map:
		return len(t.Fields) == 2 && !t.Fields[0].Type.IsNested() // such keys arrive as Java's debugging text
	case page.Row:
		return true
	case page.Decimal:
		return t.Scale >= 0 && t.Scale <= t.Precision && t.Precision <= page.MaxDecimal && t.Fields == nil
	case page.Time, page.Timestamp, page.TimestampTZ:
		return t.Precision >= 0 && t.Precision <= finestDigits && t.Fields == nil
	}
	return t.Fields == nil
}
