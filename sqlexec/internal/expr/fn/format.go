package fn

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/cast/timelayout"
	"github.com/lakesql/lakesql/internal/page"
)

// A directive is the text before a % conversion of Java's Formatter, and the conversion.
type directive struct {
	before, flags, verb string
	arg                 int // from 1; 0 for none
	width, precision    int // precision is -1 if not given
}

var directivePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^%(?:(\d{1,3})\$)?([-#+ 0,(<]*)(\d{1,4})?(?:\.(\d{1,4}))?([tT]?[a-zA-Z%])`)
})

func parseDirectives(text string) (directives []directive, err error) {
	next, previous := 0, 0
	for {
		at := strings.IndexByte(text, '%')
		if at < 0 {
			return append(directives, directive{before: text}), nil
		}
		m := directivePattern().FindStringSubmatch(text[at:])
		if m == nil {
			return nil, fmt.Errorf("invalid format string at '%.20s'", text[at:])
		}
		d := directive{before: text[:at], flags: m[2], verb: m[5], precision: -1}
		d.arg, _ = strconv.Atoi(m[1])
		d.width, _ = strconv.Atoi(m[3])
		if m[4] != "" {
			d.precision, _ = strconv.Atoi(m[4])
		}
		switch {
		case d.verb == "%" || d.verb == "n":
			d = directive{before: d.before + strings.ReplaceAll(d.verb, "n", "\n")}
		case d.has('<'):
			d.arg = previous
		case d.arg == 0:
			next++
			d.arg = next
		}
		if d.arg > 0 {
			previous = d.arg
		}
		directives, text = append(directives, d), text[at+len(m[0]):]
	}
}

func (d *directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

func format(k *Kernel) error {
	if k.isNull(0) {
		return k.putNull()
	}
	directives, err := compileOnce(k, k.text(0), parseDirectives)
	if err != nil {
		return err
	}
	for i := range directives {
		d := &directives[i]
		if k.out.Data = append(k.out.Data, d.before...); d.arg == 0 {
			continue
		}
		if !k.has(d.arg) {
			return k.fail("invalid format string: no argument for %%%s", d.verb)
		}
		text, ok := d.spell(k.at(d.arg))
		if !ok {
			return k.fail("invalid format string: %%%s cannot show a value of type %s", d.verb, k.Params[d.arg])
		}
		if d.verb[0] < 'a' {
			text = strings.ToUpper(text)
		}
		if d.has('-') {
			k.out.Data = fmt.Appendf(k.out.Data, "%-*s", d.width, text)
		} else {
			k.out.Data = fmt.Appendf(k.out.Data, "%*s", d.width, text)
		}
	}
	return k.putBuilt()
}

var timeVerbs = map[byte]string{
	'H': "HH", 'I': "hh", 'k': "H", 'l': "h", 'M': "mm", 'S': "ss", 'L': "SSS", 'N': "SSSSSSSSS", 'z': "Z", 'Z': "z",
	'B': "MMMM", 'b': "MMM", 'h': "MMM", 'A': "EEEE", 'a': "EEE", 'Y': "yyyy", 'y': "yy", 'j': "DDD", 'm': "MM", 'd': "dd", 'e': "d",
	'R': "HH:mm", 'T': "HH:mm:ss", 'r': "hh:mm:ss a", 'D': "MM/dd/yy", 'F': "yyyy-MM-dd",
}

func (d *directive) spell(b *page.Block, i int) (text string, ok bool) {
	t, verb := b.Type, d.verb[0]|0x20
	switch {
	case verb == 'b':
		return strconv.FormatBool(!b.IsNull(i) && (t.Kind != page.Boolean || b.Bools[i])), true
	case b.IsNull(i):
		return "null", true
	case verb == 's':
		if text = plainText(b, i); d.precision >= 0 {
			text = text[:units(true).offset(text, int64(d.precision))]
		}
		return text, true
	case verb == 't' && len(d.verb) == 2 && t.Kind >= page.Date && t.Kind <= page.TimestampTZ:
		l, _ := timelayout.Joda(timeVerbs[d.verb[1]])
		return string(l.Append(nil, timeAt(b, i))), len(l) > 0
	case verb == 'd' && t.IsInteger():
		return d.decorate(strconv.FormatInt(b.Ints[i], 10)), true
	case verb == 'x' && t.IsInteger():
		return d.decorate(strconv.FormatUint(uint64(b.Ints[i]), 16)), true
	case verb == 'o' && t.IsInteger():
		return d.decorate(strconv.FormatUint(uint64(b.Ints[i]), 8)), true
	case verb == 'c' && t.IsInteger():
		return string(utf8.AppendRune(nil, rune(b.Ints[i]))), true
	case verb >= 'e' && verb <= 'g' && t.IsNumeric() && !t.IsInteger():
		return d.spellFraction(plainText(b, i), verb), true
	}
	return "", false
}

// plainText spells a value as Java's toString does.
func plainText(b *page.Block, i int) string {
	switch b.Type.Kind {
	case page.Real:
		return string(cast.AppendJavaFloat(nil, b.Floats[i], 32))
	case page.Double:
		return string(cast.AppendJavaFloat(nil, b.Floats[i], 64))
	case page.Timestamp:
		return strings.TrimSuffix(timeAt(b, i).Format("2006-01-02T15:04:05.999999999"), ":00")
	}
	return string(page.AppendText(nil, b, i))
}

// spellFraction rounds the shortest decimal spelling half up, as Java does and strconv does not.
func (d *directive) spellFraction(number string, verb byte) string {
	v, finite := new(big.Rat).SetString(number)
	precision := d.precision
	if precision < 0 {
		precision = 6
	}
	if !finite {
		return number
	}
	if verb == 'f' {
		return d.decorate(v.FloatString(precision))
	}
	precision = max(precision-count(verb == 'g'), 0)
	f, _ := v.Float64()
	if precision < 14 { // just past a tie
		f = math.Nextafter(f, 2*f)
	}
	text := strconv.FormatFloat(f, 'e', precision, 64)
	if exponent, _ := strconv.Atoi(text[strings.IndexByte(text, 'e')+1:]); verb == 'g' && exponent >= -4 && exponent <= precision {
		text = v.FloatString(precision - exponent)
	}
	return d.decorate(text)
}

// decorate applies the flags for signs, grouping and zeros.
func (d *directive) decorate(number string) string {
	digits, negative := strings.CutPrefix(number, "-")
	if d.has(',') {
		whole, _, _ := strings.Cut(digits, ".")
		for at := len(whole) - 3; at > 0; at -= 3 {
			digits = digits[:at] + "," + digits[at:]
		}
	}
	var before, after string
	switch {
	case negative && d.has('('):
		before, after = "(", ")"
	case negative:
		before = "-"
	case d.has('+'):
		before = "+"
	case d.has(' '):
		before = " "
	case d.has('#') && d.verb[0]|0x20 == 'x':
		before = "0x"
	}
	if d.has('0') {
		before += strings.Repeat("0", max(d.width-len(before)-len(digits)-len(after), 0))
	}
	return before + digits + after
}

func formatNumber(k *Kernel) error {
	v, unit := math.Trunc(k.float(0)), ""
	for _, next := range [...]string{"K", "M", "B", "T", "Q"} {
		if math.Abs(v) >= 1000 {
			v, unit = v/1000, next
		}
	}
	text := strconv.FormatFloat(v, 'f', count(v < 10)+count(v < 100), 64)
	if strings.Contains(text, ".") {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return k.putText(text + unit)
}

var dataSizePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d{1,40}(?:\.\d{1,40})?)([kMGTPEZY]?)B$`) })

func parseDataSize(k *Kernel) error {
	m := dataSizePattern().FindStringSubmatch(k.text(0))
	if m == nil {
		return k.fail("invalid data size: '%.100s'", k.text(0))
	}
	size, _ := new(big.Rat).SetString(m[1])
	bytes := new(big.Int).Lsh(size.Num(), 10*uint(strings.Index(" kMGTPEZY", m[2])))
	if cast.AppendParsed(k.out, bytes.Quo(bytes, size.Denom()).String(), 0) != nil {
		return k.overflow()
	}
	return nil
}
