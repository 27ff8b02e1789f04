package fn

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"github.com/lakesql/lakesql/internal/page"
)

var stringFunctions = []overload{
	{sig: "concat(char(n), char(n)) -> char(n)", row: concatChars, types: joinedChars, traits: total | internal},
	{sig: "concat(char(n), varchar) -> char(n)", row: concatChars, types: joinedChars, traits: total | internal},
	{sig: "concat(varchar, char(n)) -> char(n)", row: concatChars, types: joinedChars, traits: total | internal},
	{sig: "concat(varchar...) -> varchar", row: concatBytes, traits: total, doc: "Also written `a || b`. NULL if any argument is."},
	{sig: "concat_ws(varchar, varchar...) -> varchar", row: concatWith, traits: total | seesNulls,
		doc: "Joins with the first argument, passing over NULLs."},
	{sig: "concat_ws(varchar, array(varchar)) -> varchar", row: joinArray, traits: total},
	{sig: "length(varchar) -> bigint", doc: "In code points, as all positions are. The first is 1.", traits: total, quick: quickLength,
		row: func(k *Kernel) error { return k.putInt(int64(utf8.RuneCount(k.bytes(0)))) }},
	{sig: "lower|upper(char(n)) -> char(n)", row: changeCase, traits: total, doc: "Changes case, one code point at a time."},
	{sig: "lower|upper(varchar(n)) -> varchar(n)", row: changeCase, quick: quickCase, traits: total},
	{sig: "substr|substring(varchar(n), bigint, bigint?) -> varchar(n)", row: substring, traits: total,
		doc: "From a position, which counts from the end if negative, for a length."},
	{sig: "trim|ltrim|rtrim(char(n), varchar?) -> varchar", row: trim, traits: total | internal},
	{sig: "trim|ltrim|rtrim(varchar(n), varchar?) -> varchar(n)", row: trim, traits: total,
		doc: "Removes white space, or the given characters, from both ends or one."},
	{sig: "lpad|rpad(varchar, bigint, varchar) -> varchar", row: pad, doc: "Pads or cuts to a length."},
	{sig: "replace(varchar, varchar, varchar?) -> varchar", row: replace, doc: "Replaces or removes every occurrence."},
	{sig: "translate(varchar, varchar, varchar) -> varchar", row: translate, traits: total,
		doc: "Swaps each character of the second argument for its partner in the third."},
	{sig: "reverse(varchar(n)) -> varchar(n)", row: reverseText, traits: total, doc: "The code points backwards."},
	{sig: "strpos(varchar, varchar, bigint?) -> bigint", row: position,
		doc: "Where the first or nth occurrence starts, or 0. A negative n counts from the end. Also `position(a IN b)`."},
	{sig: "starts_with(varchar, varchar) -> boolean", traits: total, doc: "Tests for a prefix.",
		row: func(k *Kernel) error { return k.putBool(strings.HasPrefix(k.text(0), k.text(1))) }},
	{sig: "ends_with(varchar, varchar) -> boolean", traits: total, doc: "Tests for a suffix.",
		row: func(k *Kernel) error { return k.putBool(strings.HasSuffix(k.text(0), k.text(1))) }},
	{sig: "left|right(varchar(n), bigint) -> varchar(n)", row: textEnd, doc: "So many characters from one end."},
	{sig: "chr(bigint) -> varchar", row: character, doc: "Between a character and its code point."},
	{sig: "codepoint(varchar) -> integer", row: codePoint},
	{sig: "normalize(varchar, varchar?) -> varchar", row: normalize, doc: "To the Unicode form NFC, NFD, NFKC or NFKD."},
	{sig: "levenshtein_distance(varchar, varchar) -> bigint", row: editDistance, doc: "The fewest single-character edits between two strings."},
	{sig: "hamming_distance(varchar, varchar) -> bigint", row: hammingDistance, doc: "The positions at which strings of one length differ."},
	{sig: "soundex(varchar) -> varchar", row: soundex, doc: "The American Soundex code."},
	{sig: "luhn_check(varchar) -> boolean", row: luhn, doc: "Whether the digits pass the Luhn checksum."},
	{sig: "format(varchar, any...) -> varchar", row: format, traits: seesNulls,
		doc: "As Java's Formatter: `%s`, `%d`, `%x`, `%o`, `%f`, `%e`, `%g`, `%b`, `%c` and `%t`, with flags, width and precision."},
	{sig: "parse_data_size(varchar) -> decimal", row: parseDataSize, doc: "The bytes in such as `2.3MB`, where a kB has 1,024.",
		types: func([]*page.Type) (*page.Type, error) { return page.DecimalOf(page.MaxDecimal, 0), nil }},
	{sig: "format_number(double) -> varchar", row: formatNumber, traits: total, doc: "Three digits and a unit, such as 1.23M."},
}

// joinedChars takes a VARCHAR beside a CHAR as one too, unless it has no length.
func joinedChars(params []*page.Type) (*page.Type, error) {
	a, b := params[0].Precision, params[1].Precision
	if a == 0 || b == 0 {
		params[0], params[1] = page.Of(page.Varchar), page.Of(page.Varchar)
		return params[0], nil
	}
	params[0], params[1] = page.Sized(page.Char, a), page.Sized(page.Char, b)
	return page.Sized(page.Char, a+b), nil
}

// concatChars keeps the padding of the first. A CHAR is held without its own.
func concatChars(k *Kernel) error {
	if k.text(1) == "" {
		return identity(k)
	}
	return k.putData(append(page.AppendText(k.out.Data, k.args[0], k.i), k.text(1)...))
}

func concatBytes(k *Kernel) error {
	for a := range k.args {
		k.out.Data = append(k.out.Data, k.bytes(a)...)
	}
	return k.putBuilt()
}

// putBuilt ends a row of what has been appended to k.out.Data, unless that is too long.
func (k *Kernel) putBuilt() error {
	k.out.EndBytes()
	return k.checkSize(int64(len(k.out.Bytes(k.out.Len - 1))))
}

func concatWith(k *Kernel) error {
	if k.isNull(0) {
		return k.putNull()
	}
	separator := ""
	for a := 1; a < len(k.args); a++ {
		if !k.isNull(a) {
			k.out.Data, separator = append(append(k.out.Data, separator...), k.text(a)...), k.text(0)
		}
	}
	return k.putBuilt()
}

func changeCase(k *Kernel) error {
	to, first := unicode.LowerCase, 'A'
	if k.name == "upper" {
		to, first = unicode.UpperCase, 'a'
	}
	data := k.out.Data
	for _, r := range k.text(0) {
		switch {
		case r >= utf8.RuneSelf:
			data = utf8.AppendRune(data, unicode.To(to, r))
		case r >= first && r < first+26:
			data = append(data, byte(r)^0x20)
		default:
			data = append(data, byte(r))
		}
	}
	return k.putData(data)
}

// units measures text in code points, and binary values in bytes.
type units bool

func (k *Kernel) units() units { return k.Params[0].Kind != page.Varbinary }

func (runes units) count(text string) int64 {
	if runes {
		return int64(utf8.RuneCountInString(text))
	}
	return int64(len(text))
}

// offset returns the byte at which unit n starts, or the length of text.
func (runes units) offset(text string, n int64) int {
	if !runes || n >= int64(len(text)) {
		return int(min(max(n, 0), int64(len(text))))
	}
	for at := range text {
		if n <= 0 {
			return at
		}
		n--
	}
	return len(text)
}

func substring(k *Kernel) error {
	text, start, u := k.text(0), k.int(1), k.units()
	if start < 0 {
		start += u.count(text) + 1
	}
	if start <= 0 {
		return k.putText("")
	}
	if text = text[u.offset(text, start-1):]; k.has(2) {
		text = text[:u.offset(text, k.int(2))]
	}
	return k.putText(text)
}

func textEnd(k *Kernel) error {
	text, n, u := k.text(0), k.int(1), k.units()
	switch {
	case n < 0: // engines differ on what that means
		return k.fail("the length cannot be negative")
	case k.name == "left":
		return k.putText(text[:u.offset(text, n)])
	}
	return k.putText(text[u.offset(text, u.count(text)-n):])
}

// isJavaSpace leaves out the no-break spaces, and takes in the ASCII separators.
func isJavaSpace(r rune) bool {
	return unicode.IsSpace(r) && r != 0x85 && r != 0xa0 && r != 0x2007 && r != 0x202f || r >= 0x1c && r <= 0x1f
}

func trim(k *Kernel) error {
	text, unwanted := k.text(0), isJavaSpace
	if k.has(1) {
		listed, err := compileOnce(k, k.text(1), func(text string) ([]rune, error) { return slices.Sorted(slices.Values([]rune(text))), nil })
		if err != nil {
			return err
		}
		unwanted = func(r rune) bool { _, found := slices.BinarySearch(listed, r); return found }
	}
	if k.name != "rtrim" {
		text = strings.TrimLeftFunc(text, unwanted)
	}
	if k.name != "ltrim" {
		text = strings.TrimRightFunc(text, unwanted)
	}
	return k.putText(text)
}

func pad(k *Kernel) error {
	text, size, filler, u := k.text(0), k.int(1), k.text(2), k.units()
	if size < 0 || filler == "" {
		return k.fail("the length cannot be negative, nor the padding empty")
	}
	if err := k.checkSize(size); err != nil {
		return err
	}
	text = text[:u.offset(text, size)]
	data, missing, step := k.out.Data, size-u.count(text), u.count(filler)
	if k.name == "rpad" {
		data, text = append(data, text...), ""
	}
	for ; missing > 0; missing -= step {
		data = append(data, filler[:u.offset(filler, missing)]...)
	}
	return k.putData(append(data, text...))
}

func replace(k *Kernel) error {
	text, old, replacement := k.text(0), k.text(1), k.textOr(2, "")
	if len(replacement) > len(old) {
		if err := k.checkSize(int64(len(text)) + int64(strings.Count(text, old))*int64(len(replacement)-len(old))); err != nil {
			return err
		}
	}
	if old == "" {
		return k.putText(strings.ReplaceAll(text, old, replacement))
	}
	data, separator := k.out.Data, ""
	for part := range strings.SplitSeq(text, old) {
		data, separator = append(append(data, separator...), part...), replacement
	}
	return k.putData(data)
}

func translate(k *Kernel) error {
	from, to, data, u := k.text(1), k.text(2), k.out.Data, k.units()
	for _, r := range k.text(0) {
		if err := k.spend(len(from)); err != nil {
			return err
		}
		at := strings.IndexRune(from, r)
		if at < 0 {
			data = utf8.AppendRune(data, r)
			continue
		}
		partner := to[u.offset(to, u.count(from[:at])):]
		data = append(data, partner[:u.offset(partner, 1)]...)
	}
	return k.putData(data)
}

func reverseText(k *Kernel) error {
	data, runes := k.out.Data, k.units()
	for text, size := k.text(0), 1; text != ""; text = text[:len(text)-size] {
		if runes {
			_, size = utf8.DecodeLastRuneInString(text)
		}
		data = append(data, text[len(text)-size:]...)
	}
	return k.putData(data)
}

// position counts occurrences that overlap, too.
func position(k *Kernel) error {
	text, part, n := k.text(0), k.text(1), k.intOr(2, 1)
	switch {
	case n == 0:
		return k.fail("the instance must be a positive or negative number")
	case part == "":
		return k.putInt(1)
	}
	at := -1
	for ; n > 0; n-- {
		if err := k.spend(len(part)); err != nil {
			return err
		}
		next := strings.Index(text[at+1:], part)
		if at += 1 + next; next < 0 {
			return k.putInt(0)
		}
	}
	for end := len(text); n < 0; n, end = n+1, at+len(part)-1 {
		if err := k.spend(len(part)); err != nil {
			return err
		}
		if at = strings.LastIndex(text[:end], part); at < 0 {
			return k.putInt(0)
		}
	}
	return k.putInt(k.units().count(text[:at]) + 1)
}

func character(k *Kernel) error {
	if n := k.int(0); n < 0 || n > utf8.MaxRune || !utf8.ValidRune(rune(n)) {
		return k.fail("not a valid Unicode code point: %d", n)
	}
	return k.putData(utf8.AppendRune(k.out.Data, rune(k.int(0))))
}

func codePoint(k *Kernel) error {
	r, size := utf8.DecodeRune(k.bytes(0))
	if size == 0 || size != len(k.bytes(0)) {
		return k.fail("the argument must be a single character")
	}
	return k.putInt(int64(r))
}

var normalForms = map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}

func normalize(k *Kernel) error {
	form, ok := normalForms[strings.ToUpper(k.textOr(1, "NFC"))]
	if !ok {
		return k.fail("the form must be NFC, NFD, NFKC or NFKD")
	}
	k.buf = form.AppendString(k.buf[:0], k.text(0)) // apart, or it would combine with the row before
	return k.putBytes(k.buf)
}

func editDistance(k *Kernel) error {
	a, b, u := k.text(0), k.text(1), k.units()
	if x, y := u.count(a), u.count(b); x*y > 1_000_000 || max(x, y) > 65_000 {
		return k.fail("the combined inputs are too large")
	}
	k.out.AppendInt(int64(levenshtein.ComputeDistance(a, b)))
	return k.spend(len(a) * len(b))
}

func hammingDistance(k *Kernel) error {
	a, b, distance := k.text(0), k.text(1), 0
	if k.units().count(a) != k.units().count(b) {
		return k.fail("the strings must have the same length")
	}
	for _, x := range a {
		y, size := utf8.DecodeRuneInString(b)
		b, distance = b[size:], distance+count(x != y)
	}
	return k.putInt(int64(distance))
}

func soundex(k *Kernel) error {
	const classes = "0123012-02245501262301-202" // of A to Z; H and W separate nothing
	code, last := k.buf[:0], byte(0)
	for _, r := range k.text(0) {
		if r = unicode.ToUpper(r); !unicode.IsLetter(r) || len(code) == 4 {
			continue
		}
		if r > 'Z' {
			return k.fail("the character %c is not mapped", r)
		}
		class := classes[r-'A']
		if len(code) == 0 {
			code = append(code, byte(r))
		} else if class > '0' && class != last {
			code = append(code, class)
		}
		if class != '-' {
			last = class
		}
	}
	if k.buf = code; len(code) == 0 {
		return k.putText("")
	}
	return k.putBytes(append(code, "000"...)[:4])
}

func luhn(k *Kernel) error {
	digits, sum := k.text(0), 0
	for i, c := range []byte(digits) {
		if c < '0' || c > '9' {
			return k.fail("the input contains a character that is not a digit")
		}
		v := int(c-'0') << ((len(digits) - 1 - i) % 2)
		sum += v/10 + v%10
	}
	return k.putBool(digits != "" && sum%10 == 0)
}
