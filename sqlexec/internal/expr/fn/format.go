package fn

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/cast"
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
		case !d.isWellFormed():
			return nil, fmt.Errorf("invalid format string: %s is no conversion, or its flags do not suit it", m[0])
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

// verbFlags lists what each conversion takes, where a point stands for a precision.
var verbFlags = map[string]string{
	"b": ".", "s": ".", "c": "", "t": "", "d": "+ 0,(", "o": "#0", "x": "#0", "e": ".#+ 0(", "f": ".#+ 0,(", "g": ".+ 0,(",
}

func (d *directive) isWellFormed() bool {
	allowed, known := verbFlags[strings.ToLower(d.verb[:1])]
	return known && !strings.Contains("DOF", d.verb) && strings.Trim(d.flags, allowed+"-<") == "" &&
		(d.precision < 0 || strings.HasPrefix(allowed, ".")) && (d.width > 0 || !d.has('-') && !d.has('0')) &&
		(!d.has('-') || !d.has('0')) && (!d.has('+') || !d.has(' '))
}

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
			text = strings.ToUpper(strings.ReplaceAll(text, "ß", "ss"))
		}
		first, last := strings.Repeat(" ", max(d.width-utf8.RuneCountInString(text), 0)), text
		if d.has('-') {
			first, last = last, first
		}
		k.out.Data = append(append(k.out.Data, first...), last...)
	}
	return k.putBuilt()
}

func (d *directive) spell(b *page.Block, i int) (text string, ok bool) {
	t, verb := b.Type, d.verb[0]|0x20
	switch {
	case verb == 'b':
		return d.cut(strconv.FormatBool(!b.IsNull(i) && (t.Kind != page.Boolean || b.Bools[i]))), true
	case b.IsNull(i):
		return d.cut("null"), true
	case verb == 's':
		return d.cut(plainText(b, i)), true
	case verb == 't':
		return d.spellTime(b, i)
	case verb == 'd' && t.IsInteger():
		return d.decorate(strconv.FormatInt(b.Ints[i], 10)), true
	case verb == 'x' && t.IsInteger():
		return d.decorate(strconv.FormatUint(uint64(b.Ints[i]), 16)), true
	case verb == 'o' && t.IsInteger():
		return d.decorate(strconv.FormatUint(uint64(b.Ints[i]), 8)), true
	case verb == 'c' && t.IsInteger():
		return string(rune(b.Ints[i])), uint64(b.Ints[i]) <= utf8.MaxRune
	case verb < 'e' || verb > 'g' || !t.IsNumeric() || t.IsInteger():
		return "", false
	case t.Kind != page.Decimal && math.IsNaN(b.Floats[i]):
		return "NaN", true
	case t.Kind != page.Decimal && math.IsInf(b.Floats[i], 0):
		unpadded := directive{flags: strings.NewReplacer("0", "", ",", "", "#", "").Replace(d.flags)}
		return unpadded.decorate(plainText(b, i)), true
	}
	return d.spellFraction(digitsOf(b, i), verb), true
}

func (d *directive) cut(text string) string {
	if d.precision < 0 {
		return text
	}
	return text[:units(true).offset(text, int64(d.precision))]
}

// plainText spells a value as Java's toString does.
func plainText(b *page.Block, i int) string {
	switch b.Type.Kind {
	case page.Varchar:
		return b.Text(i)
	case page.Real, page.Double:
		return string(cast.AppendJavaFloat(nil, b.Floats[i], cast.FloatWidth(b.Type)))
	case page.Decimal:
		if n := digitsOf(b, i); n.point < -5 {
			return n.scientific(len(n.digits)-1) + "E" + strconv.Itoa(n.point-1)
		}
	case page.Time, page.Timestamp, page.TimestampTZ:
		return javaTimeText(timeAt(b, i), b.Type.Kind)
	}
	return string(page.AppendText(nil, b, i))
}

// spellFraction rounds the shortest decimal spelling half up, as Java does and strconv does not.
func (d *directive) spellFraction(n numeral, verb byte) string {
	precision, point := d.precision, ""
	if precision < 0 {
		precision = 6
	}
	if precision == 0 && d.has('#') {
		point = "."
	}
	if verb == 'f' {
		return d.decorate(n.rounded(n.point+precision).plain(precision) + point)
	}
	precision = max(precision-count(verb == 'g'), 0)
	n = n.rounded(precision + 1)
	exponent := n.point - 1
	if verb == 'g' && exponent >= -4 && exponent <= precision && (n.digits != "0" || exponent == 0) {
		return d.decorate(n.plain(precision - exponent))
	}
	ungrouped := directive{flags: strings.ReplaceAll(d.flags, ",", ""), verb: d.verb, width: d.width}
	return ungrouped.decorate(fmt.Sprintf("%s%se%+03d", n.scientific(precision), point, exponent))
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
	case d.has('#') && d.verb == "o":
		before = "0"
	}
	if d.has('0') {
		before += strings.Repeat("0", max(d.width-len(before)-len(digits)-len(after), 0))
	}
	return before + digits + after
}
