package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/xwb1989/sqlparser"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	quotedToken
	stringToken // with its prefix, if any
	numberToken
	symbolToken
	badToken // its key says what is wrong
)

type token struct {
	Span
	kind tokenKind
	key  string // a word in lower case, or a symbol; empty for names in quotes and literals
}

// lexer takes boundaries from MySQL's tokenizer, run on the masked text, and meaning from the source.
type lexer struct {
	text, masked string
	tokenizer    *sqlparser.Tokenizer
	offset       int
}

func newLexer(text string) lexer {
	masked := mask(text) + " " // the tokenizer reads one byte ahead
	return lexer{text: text, masked: masked, tokenizer: sqlparser.NewStringTokenizer(masked)}
}

func (l *lexer) scan() token {
	code, _ := l.tokenizer.Scan()
	if code == 0 {
		return token{Span: Span{len(l.text), len(l.text)}}
	}
	from := l.offset
	for l.masked[from] == ' ' {
		from++
	}
	l.offset = l.tokenizer.Position - 1
	t := token{Span: Span{from, l.offset}, kind: symbolToken}
	switch c := l.masked[from]; {
	case c == single:
		return l.single(from)
	case isDigit(c) || c == '.' && t.To > from+1:
		t.kind = numberToken
		if code == sqlparser.LEX_ERROR {
			t.kind, t.key = badToken, "a name that starts with a digit needs double quotes"
		}
	case isWordByte(c):
		t.kind, t.key = wordToken, strings.ToLower(l.text[from:t.To])
	default:
		t.key = l.text[from:t.To]
	}
	return t
}

// single returns the token that mask hid at from.
func (l *lexer) single(from int) token {
	if end, closed := commentEnd(l.text, from); !closed {
		return token{Span{from, end}, badToken, "the comment is not closed"}
	}
	if end, closed := quotedEnd(l.text, from, false); end > from {
		t := token{Span: Span{from, end}, kind: stringToken}
		if c := l.text[from]; c == '"' || c == '`' {
			t.kind = quotedToken
		}
		if !closed {
			t.kind, t.key = badToken, "the quote is not closed"
		}
		return t
	}
	r, size := utf8.DecodeRuneInString(l.text[from:])
	t := token{Span{from, from + size}, symbolToken, l.text[from : from+size]}
	if strings.ContainsRune("‘’“”„", r) {
		t.kind, t.key = badToken, "typographic quote "+t.key+`: use ' around a string and " around a name`
	}
	return t
}

// unquote removes the quotes around text, and undoes their doubling inside it.
func unquote(text string) string {
	quote := text[:1]
	return strings.ReplaceAll(text[1:len(text)-1], quote+quote, quote)
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// reserved holds the words that need quotes to be names.
var reserved = wordSet(`alter and as between by case cast constraint create cross cube current_catalog
	current_date current_path current_role current_schema current_time current_timestamp current_user
	deallocate delete describe distinct drop else end escape except execute exists extract false for from
	full group grouping having in inner insert intersect into is join left like localtime localtimestamp
	natural not null on or order outer prepare recursive right rollup select table then true uescape union
	unnest using values when where with`)

// clauseWords are names that may also start a clause where an alias could stand.
var clauseWords = wordSet(`limit offset fetch window tablesample returning set qualify match_recognize
	lateral pivot unpivot semi anti asof`)

// Quote spells a name so that it parses as itself, with quotes only where it needs them.
func Quote(name string) string {
	plain := name != "" && !isDigit(name[0]) && !reserved[strings.ToLower(name)]
	for i := 0; plain && i < len(name); i++ {
		plain = isWordByte(name[i])
	}
	if plain {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// QuoteText spells text as a string literal.
func QuoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
