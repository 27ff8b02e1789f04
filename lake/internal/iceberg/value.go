package iceberg

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/cast/timelayout"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

const (
	nanosPerMicro   = 1000
	microsPerMilli  = 1000
	microsPrecision = 6
	nanosPrecision  = 9
	uuidBytes       = 16
)

func inNanos(t *page.Type) bool { return t.Precision > microsPrecision }

// decodeValue reads a bound in the binary form of Appendix D, allowing for a type that has since been
// promoted. What it cannot read is NULL. Text in the result shares b's memory.
func decodeValue(t *page.Type, b string) page.Value {
	switch t.Kind {
	case page.Varchar, page.Varbinary:
		return page.TextValue(b)
	case page.UUID:
		if len(b) == uuidBytes {
			return page.TextValue(b)
		}
	case page.Boolean:
		if len(b) == 1 {
			return page.BoolValue(b[0] != 0)
		}
	case page.Decimal:
		if n, ok := page.Int128FromBytes([]byte(b)); ok && b != "" && n.Fits(t.Precision) {
			return page.DecimalValue(t, n)
		}
	default:
		if len(b) == 4 {
			return decodeNarrow(t, binary.LittleEndian.Uint32([]byte(b)))
		} else if len(b) == 8 {
			return decodeWide(t, binary.LittleEndian.Uint64([]byte(b)))
		}
	}
	return page.Value{}
}

func decodeNarrow(t *page.Type, bits uint32) page.Value {
	n := int64(int32(bits))
	switch t.Kind {
	case page.Integer, page.BigInt, page.Date:
		return page.IntValue(n)
	case page.Real, page.Double:
		return page.FloatValue(float64(math.Float32frombits(bits)))
	case page.Timestamp: // promoted from a date
		if max(n, -n) < math.MaxInt64/microsPerDay {
			return page.StampValue(page.Stamp{Micros: n * microsPerDay})
		}
	}
	return page.Value{}
}

func decodeWide(t *page.Type, bits uint64) page.Value {
	n := int64(bits)
	switch t.Kind {
	case page.Integer, page.BigInt:
		return page.IntValue(n)
	case page.Double:
		return page.FloatValue(math.Float64frombits(bits))
	case page.Time:
		return page.IntValue(n * nanosPerMicro)
	case page.Timestamp, page.TimestampTZ:
		if inNanos(t) {
			return page.StampValue(page.StampFromNanos(n))
		}
		return page.StampValue(page.Stamp{Micros: n})
	}
	return page.Value{}
}

// encodeValue undoes decodeValue, as a VARBINARY.
func encodeValue(t *page.Type, v page.Value) page.Value {
	var b []byte
	switch {
	case v.IsNull() || t.Storage() == page.StoreBytes:
		return v
	case t.Kind == page.Boolean && v.Bool():
		b = []byte{1}
	case t.Kind == page.Boolean:
		b = []byte{0}
	case t.Kind == page.Decimal:
		b = v.Wide().AppendBytes(nil, 0)
	case t.Kind == page.Integer || t.Kind == page.Date:
		b = binary.LittleEndian.AppendUint32(nil, uint32(v.Int()))
	case t.Kind == page.Real:
		b = binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(v.Float())))
	case t.Kind == page.Double:
		b = binary.LittleEndian.AppendUint64(nil, math.Float64bits(v.Float()))
	case t.Kind == page.Time:
		b = binary.LittleEndian.AppendUint64(nil, uint64(v.Int()/nanosPerMicro))
	case t.Storage() == page.StoreStamp && inNanos(t):
		b = binary.LittleEndian.AppendUint64(nil, uint64(v.Stamp().Micros*nanosPerMicro+int64(v.Stamp().Nanos)))
	case t.Storage() == page.StoreStamp:
		b = binary.LittleEndian.AppendUint64(nil, uint64(v.Stamp().Micros))
	default:
		b = binary.LittleEndian.AppendUint64(nil, uint64(v.Int()))
	}
	return page.TextValue(string(b))
}

// describeValue spells a value for people, as Iceberg's Java library does.
func describeValue(t *page.Type, v page.Value) string {
	switch t.Kind {
	case page.Varbinary:
		return base64.StdEncoding.EncodeToString([]byte(v.Text()))
	case page.Time:
		return timelayout.JavaClock(time.Unix(0, v.Int()).UTC())
	case page.Timestamp, page.TimestampTZ:
		at := v.Stamp().Time().UTC()
		text := at.Format("2006-01-02T") + timelayout.JavaClock(at)
		if t.Kind == page.TimestampTZ {
			text += "Z"
		}
		return text
	case page.Real, page.Double:
		return string(cast.AppendJavaFloat(nil, v.Float(), cast.FloatWidth(t)))
	}
	return page.Format(t, v)
}

// parseDefault reads a value in the JSON form of Appendix D.
func parseDefault(t *page.Type, raw json.RawMessage) (page.Value, error) {
	if len(raw) == 0 || string(raw) == "null" {
		return page.Value{}, nil
	}
	if t.IsNested() {
		return parseNestedDefault(t, raw)
	}
	v, ok := parseScalar(t, unquoted(raw))
	if !ok {
		return v, errs.Corruptf("default value %.80s is not a valid %s", raw, t)
	}
	return v, nil
}

func parseScalar(t *page.Type, text string) (page.Value, bool) {
	switch t.Kind {
	case page.Boolean:
		return page.BoolValue(text == "true"), text == "true" || text == "false"
	case page.Integer, page.BigInt:
		n, err := strconv.ParseInt(text, 10, 64)
		return page.IntValue(n), err == nil
	case page.Real:
		f, err := strconv.ParseFloat(text, 32)
		return page.FloatValue(f), err == nil
	case page.Double:
		f, err := strconv.ParseFloat(text, 64)
		return page.FloatValue(f), err == nil
	case page.Decimal:
		return parseDecimal(t, text)
	case page.Varchar:
		return page.TextValue(text), true
	case page.Varbinary:
		b, err := hex.DecodeString(text)
		return page.TextValue(string(b)), err == nil
	case page.UUID:
		id, err := uuid.Parse(text)
		return page.TextValue(string(id[:])), err == nil
	case page.Date, page.Time, page.Timestamp, page.TimestampTZ:
		v, err := cast.Parse(text, t, 0)
		if err == nil && t.Kind == page.TimestampTZ {
			v = page.StampValue(page.StampOf(v.Stamp().Time()))
		}
		return v, err == nil
	}
	return page.Value{}, false
}

func parseDecimal(t *page.Type, text string) (page.Value, bool) {
	const longest = 100 // with the bound on the exponent, keeps big.Rat's work small
	if _, exponent, _ := strings.Cut(strings.ToLower(text), "e"); len(text) > longest || len(exponent) > 3 {
		return page.Value{}, false
	}
	r, ok := new(big.Rat).SetString(text)
	if !ok || !r.Mul(r, new(big.Rat).SetInt(page.Pow10(t.Scale).Big())).IsInt() {
		return page.Value{}, false
	}
	n, ok := page.Int128FromBig(r.Num())
	if !ok || !n.Fits(t.Precision) {
		return page.Value{}, false
	}
	return page.DecimalValue(t, n), true
}

func parseNestedDefault(t *page.Type, raw json.RawMessage) (page.Value, error) {
	var (
		parts []json.RawMessage // for each of t's fields in turn
		pairs struct{ Keys, Values []json.RawMessage }
		byID  map[int]json.RawMessage
		err   error
	)
	switch t.Kind {
	case page.Array:
		err = json.Unmarshal(raw, &parts)
	case page.Map:
		err = json.Unmarshal(raw, &pairs)
		for i := range min(len(pairs.Keys), len(pairs.Values)) {
			parts = append(parts, pairs.Keys[i], pairs.Values[i])
		}
	default:
		err = json.Unmarshal(raw, &byID)
		for _, f := range t.Fields {
			parts = append(parts, byID[f.ID])
		}
	}
	if err != nil || len(pairs.Keys) != len(pairs.Values) {
		return page.Value{}, errs.Corruptf("default value %.80s is not a valid %s", raw, t)
	}
	items := make([]page.Value, len(parts))
	for i, part := range parts {
		f := t.Fields[i%len(t.Fields)]
		if part == nil {
			items[i] = f.Default
		} else if items[i], err = parseDefault(f.Type, part); err != nil {
			return page.Value{}, err
		}
	}
	if t.Kind == page.Row {
		return page.RowValue(items), nil
	}
	return page.ListValue(items), nil
}
