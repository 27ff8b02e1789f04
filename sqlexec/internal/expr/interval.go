package expr

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// An intervalField is a part of an interval literal. unit is in months or milliseconds.
type intervalField struct {
	name, before string // before separates it from the field above
	unit         int64
}

var intervalFields = map[page.Kind][]intervalField{
	page.IntervalYear: {{"year", "", 12}, {"month", "-", 1}},
	page.IntervalDay:  {{"day", "", 86_400_000}, {"hour", " ", 3_600_000}, {"minute", ":", 60_000}, {"second", ":", 1000}},
}

// Interval returns INTERVAL text from TO to. The fields are in lower case, and empty if text names its units.
func Interval(text string, negative bool, from, to string) (*Expr, error) {
	if from == "" {
		return wordedInterval(text, negative)
	}
	for kind, fields := range intervalFields {
		for len(fields) > 0 && fields[0].name != from {
			fields = fields[1:]
		}
		for len(fields) > 0 && fields[len(fields)-1].name != to {
			fields = fields[:len(fields)-1]
		}
		if n, ok := parseInterval(strings.TrimSpace(text), fields); ok {
			if negative {
				n = -n
			}
			return Const(page.Of(kind), page.IntValue(n)), nil
		}
	}
	return nil, errs.New(errs.Invalid, "'%.100s' is not a valid INTERVAL from %s to %s", text, from, to)
}

// parseInterval lets text stop short of the last field.
func parseInterval(text string, fields []intervalField) (int64, bool) {
	text, negative := strings.CutPrefix(strings.TrimPrefix(text, "+"), "-")
	var sum page.Int128
	for i, field := range fields {
		digits, rest, more := text, "", false
		if i+1 < len(fields) {
			digits, rest, more = strings.Cut(text, fields[i+1].before)
		}
		var fraction string
		if field.name == "second" {
			digits, fraction, _ = strings.Cut(digits, ".")
		}
		n, err := strconv.ParseUint(digits, 10, 63)
		if err != nil || strings.Trim(fraction, "0123456789") != "" {
			return 0, false
		}
		millis, _ := strconv.ParseInt((fraction + "000")[:3], 10, 64)
		part, _ := page.Widen(int64(n)).Mul(page.Widen(field.unit))
		sum, _ = sum.Add(part)
		if sum, _ = sum.Add(page.Widen(millis)); !more {
			if negative {
				sum = sum.Neg()
			}
			return sum.Int64()
		}
		text = rest
	}
	return 0, false
}

// A wordedUnit is so many months or milliseconds.
type wordedUnit struct {
	kind page.Kind
	size int64
}

var wordedUnits = map[string]wordedUnit{
	"year": {page.IntervalYear, 12}, "quarter": {page.IntervalYear, 3}, "month": {page.IntervalYear, 1}, "mon": {page.IntervalYear, 1},
	"week": {page.IntervalDay, 7 * 86_400_000}, "day": {page.IntervalDay, 86_400_000}, "d": {page.IntervalDay, 86_400_000},
	"hour": {page.IntervalDay, 3_600_000}, "hr": {page.IntervalDay, 3_600_000}, "h": {page.IntervalDay, 3_600_000},
	"minute": {page.IntervalDay, 60_000}, "min": {page.IntervalDay, 60_000}, "m": {page.IntervalDay, 60_000},
	"second": {page.IntervalDay, 1000}, "sec": {page.IntervalDay, 1000}, "s": {page.IntervalDay, 1000},
	"millisecond": {page.IntervalDay, 1}, "ms": {page.IntervalDay, 1},
}

var wordedPart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:([-+]?\d+:[\d:.]+)|([-+]?\d{1,20}(?:\.\d{1,20})?)\s*([a-z]+))\s*`)
})

// wordedInterval reads PostgreSQL's '1 day 2 hours' and '1 day 02:00:00'.
func wordedInterval(text string, negative bool) (*Expr, error) {
	sum, kind := new(big.Rat), page.Unknown
	for rest := strings.ToLower(strings.TrimSpace(text)); rest != "" || kind == page.Unknown; {
		count, unit, length := cutWordedPart(rest)
		switch {
		case length == 0:
			return nil, errs.New(errs.Invalid, "'%.100s' is not a valid INTERVAL: write it as INTERVAL '7' DAY or INTERVAL '7 days'", text)
		case kind != page.Unknown && kind != unit.kind:
			return nil, errs.Unsupportedf("an interval of both months and days (add one and then the other)")
		}
		sum.Add(sum, count.Mul(count, big.NewRat(unit.size, 1)))
		kind, rest = unit.kind, rest[length:]
	}
	if negative {
		sum.Neg(sum)
	}
	if !sum.IsInt() || !sum.Num().IsInt64() {
		return nil, errs.New(errs.Invalid, "the INTERVAL '%.100s' is too long, or is no whole number of months or milliseconds", text)
	}
	return Const(page.Of(kind), page.IntValue(sum.Num().Int64())), nil
}

// cutWordedPart returns a length of 0 if text starts with no part of an interval.
func cutWordedPart(text string) (count *big.Rat, unit wordedUnit, length int) {
	m := wordedPart().FindStringSubmatch(text)
	if m == nil {
		return nil, unit, 0
	}
	if millis, ok := parseInterval(m[1], intervalFields[page.IntervalDay][1:]); ok {
		return big.NewRat(millis, 1), wordedUnits["ms"], len(m[0])
	}
	unit, known := wordedUnits[m[3]]
	if !known {
		unit, known = wordedUnits[strings.TrimSuffix(m[3], "s")]
	}
	if count, _ = new(big.Rat).SetString(m[2]); !known {
		return nil, unit, 0
	}
	return count, unit, len(m[0])
}
