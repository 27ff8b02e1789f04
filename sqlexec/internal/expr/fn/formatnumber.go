package fn

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
)

// A numeral is a finite number in decimal digits, of which the first is 0 only if it is alone.
type numeral struct {
	sign, digits string
	point        int // how many digits come before it
}

// digitsOf widens a REAL first, as Java's Formatter does.
func digitsOf(b *page.Block, i int) (n numeral) {
	text, exponent := "", 0
	if b.Type.Kind == page.Decimal {
		text = string(page.AppendText(nil, b, i))
	} else {
		mantissa, power, _ := strings.Cut(strconv.FormatFloat(b.Floats[i], 'e', -1, 64), "e")
		text = mantissa
		exponent, _ = strconv.Atoi(power)
	}
	if text[0] == '-' {
		n.sign, text = "-", text[1:]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	if n.digits = strings.TrimLeft(whole+fraction, "0"); n.digits == "" {
		n.digits = "0"
	}
	n.point = len(n.digits) - len(fraction) + exponent
	return n
}

// rounded keeps at most so many digits.
func (n numeral) rounded(kept int) numeral {
	switch {
	case kept >= len(n.digits):
	case kept < 0 || kept == 0 && n.digits[0] < '5':
		n.digits, n.point = "0", 1
	case n.digits[kept] < '5':
		n.digits = n.digits[:kept]
	default:
		head := strings.TrimRight(n.digits[:kept], "9")
		if head == "" {
			head, n.point = "0", n.point+1
		}
		n.digits = head[:len(head)-1] + string(head[len(head)-1]+1)
	}
	return n
}

// plain spells n with so many digits after the point, which must hold all that it has.
func (n numeral) plain(places int) string {
	whole := max(n.point, 1)
	digits := strings.Repeat("0", whole-n.point) + n.digits
	digits += strings.Repeat("0", max(whole+places-len(digits), 0))
	if places == 0 {
		return n.sign + digits[:whole]
	}
	return n.sign + digits[:whole] + "." + digits[whole:whole+places]
}

// scientific is plain with one digit before the point.
func (n numeral) scientific(places int) string {
	n.point = 1
	return n.plain(places)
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
