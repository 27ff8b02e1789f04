package expr

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// Number returns a numeric literal: DOUBLE with an exponent, else DECIMAL with a point, else the
// narrowest of INTEGER, BIGINT and DECIMAL.
func Number(text string) (*Expr, error) {
	text = strings.ReplaceAll(text, "_", "")
	base := 10
	if digits := strings.TrimLeft(text, "+-"); len(digits) > 1 && digits[0] == '0' && strings.ContainsRune("xXoObB", rune(digits[1])) {
		base = 0
	}
	if n, err := strconv.ParseInt(text, base, 64); err == nil {
		return integerLiteral(n), nil
	}
	e, err := decimalLiteral(text)
	if base == 10 && strings.ContainsAny(text, "eE") {
		var v page.Value
		v, err = cast.Parse(text, page.Of(page.Double), 0)
		e = Const(page.Of(page.Double), v)
	}
	if err != nil {
		return nil, errs.New(errs.Invalid, "the number %.100s is not valid, or is out of range", text)
	}
	return e, nil
}

func integerLiteral(n int64) *Expr {
	if n < math.MinInt32 || n > math.MaxInt32 {
		return BigInt(n)
	}
	return Const(page.Of(page.Integer), page.IntValue(n))
}

func decimalLiteral(text string) (*Expr, error) {
	t, v, err := cast.ParseDecimal(text)
	if err != nil {
		return nil, err
	}
	return Const(t, v), nil
}

var literalKinds = map[string]page.Kind{
	"boolean": page.Boolean, "tinyint": page.TinyInt, "smallint": page.SmallInt, "integer": page.Integer, "int": page.Integer,
	"bigint": page.BigInt, "real": page.Real, "double": page.Double, "double precision": page.Double, "decimal": page.Decimal,
	"varchar": page.Varchar, "char": page.Char, "varbinary": page.Varbinary, "date": page.Date, "time": page.Time,
	"timestamp": page.Timestamp, "timestamptz": page.TimestampTZ, "timestamp with time zone": page.TimestampTZ,
	"uuid": page.UUID, "json": page.JSON,
}

// Literal returns a typed literal such as DATE '2021-11-18', with the precision that text shows.
func (b *Builder) Literal(typeName, text string) (*Expr, error) {
	kind, ok := literalKinds[strings.ToLower(typeName)]
	if !ok {
		return nil, errs.New(errs.Invalid, "unknown type %q in a literal", typeName)
	}
	t, own := page.Of(kind), cast.TypeOfTime(text)
	switch {
	case kind == page.Decimal:
		return decimalLiteral(text)
	case kind == page.Char:
		t = page.Sized(kind, utf8.RuneCountInString(text))
	case kind == page.Time && strings.ContainsAny(text, "+-") && own == nil:
		return nil, errs.Unsupportedf("TIME WITH TIME ZONE")
	case kind < page.Date || kind > page.TimestampTZ:
	case own == nil, kind <= page.Time && own.Kind != kind:
		return nil, errs.New(errs.Invalid, "'%.100s' is not a valid %s literal", text, strings.ToUpper(typeName))
	default:
		t = page.Sized(max(kind, own.Kind), own.Precision)
	}
	v, err := cast.Parse(text, t, b.Zone)
	if err != nil {
		return nil, errs.New(errs.Invalid, "'%.100s' is not a valid %s literal: %v", text, strings.ToUpper(typeName), err)
	}
	return Const(t, v), nil
}
