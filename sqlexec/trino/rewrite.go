package trino

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
	"github.com/lakesql/lakesql/timetravel"
)

// A request is a statement as the cluster gets it.
type request struct {
	text     string
	mayWrite bool
	parsed   *syntax.Parsed  // nil if text is what the caller gave
	edits    []edit          // in order
	marks    []*syntax.Param // those that are written as ?
}

// An edit replaces a span of the caller's text.
type edit struct {
	syntax.Span
	text string
}

// locate gives err the place in the caller's text of a place in the request's.
func (r *request) locate(err error, line, column int) error {
	if r.parsed == nil {
		return errs.At(err, line, column)
	}
	offset := len(r.text)
	for at, letter := range r.text {
		if line == 1 && column == 1 {
			offset = at
			break
		}
		if line == 1 {
			column--
		} else if letter == '\n' {
			line--
		}
	}
	for _, e := range r.edits {
		if offset <= e.From {
			break
		}
		offset = max(e.From, offset-len(e.text)+e.To-e.From)
	}
	return r.parsed.At(err, min(offset, r.parsed.To))
}

type rewriter struct {
	*engine
	parsed  *syntax.Parsed
	args    bindings
	marking bool
	marks   []*syntax.Param
	edits   []edit
}

// rewrite writes the arguments into the text, and turns time-travel names into FOR … AS OF.
// Trino's own parameters would put the whole statement in an HTTP header, which has a small limit.
// When marking, it writes ? for each text or integer instead.
func (e *engine) rewrite(parsed *syntax.Parsed, args bindings, marking bool) (*request, error) {
	w := rewriter{engine: e, parsed: parsed, args: maps.Clone(args), marking: marking, edits: []edit{{Span: syntax.Span{From: 0, To: parsed.From}}}}
	if name := parsed.Target; name != nil {
		w.replace(name.Span, w.nameText(name.Parts))
	}
	for _, ref := range parsed.Tables {
		if err := w.table(ref); err != nil {
			return nil, parsed.At(err, ref.Name.From)
		}
	}
	for _, param := range parsed.Params {
		if err := w.param(param); err != nil {
			return nil, parsed.At(err, param.From)
		}
	}
	slices.SortStableFunc(w.edits, func(a, b edit) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	var text strings.Builder
	at := 0
	for _, e := range w.edits {
		text.WriteString(parsed.Text[at:e.From] + e.text)
		at = e.To
	}
	text.WriteString(parsed.Text[at:parsed.To])
	return &request{text: text.String(), parsed: parsed, edits: w.edits, marks: w.marks}, nil
}

func (w *rewriter) replace(span syntax.Span, text string) {
	w.edits = append(w.edits, edit{span, " " + text + " "})
}

// rowCount matches the text before a place where Trino takes nothing but digits.
var rowCount = regexp.MustCompile(`(?i)\b(LIMIT|OFFSET|FETCH\s+(FIRST|NEXT))\s*$`)

// listStart matches the text before a place where a slice stands for a list, and a nil one for an empty list.
var listStart = regexp.MustCompile(`(?i)\bIN\s*\(\s*$`)

func (w *rewriter) param(param *syntax.Param) error {
	const lookBack = 64
	arg, pending := w.args[param]
	if !pending {
		return nil
	}
	text, err := literal(arg.Type, arg.Value)
	before := w.parsed.Text[max(0, param.From-lookBack):param.From]
	if arg.Type.Kind == page.Array && listStart.MatchString(before) && strings.HasPrefix(strings.TrimSpace(w.parsed.Text[param.To:]), ")") {
		text = "SELECT * FROM UNNEST(" + text + ")"
		if arg.Value.IsNull() {
			text = "SELECT NULL WHERE false"
		}
	} else if arg.Type.IsInteger() && !arg.Value.IsNull() && rowCount.MatchString(before) {
		text = strconv.FormatInt(arg.Value.Int(), 10)
	} else if w.marking && arg.Type != page.Duration && (arg.Type.IsInteger() || arg.Type.Kind == page.Varchar) && !w.inAsOf(param) {
		text, w.marks = "?", append(w.marks, param)
	}
	w.replace(param.Span, text)
	return err
}

func (w *rewriter) inAsOf(param *syntax.Param) bool {
	return slices.ContainsFunc(w.parsed.Tables, func(ref *syntax.TableRef) bool { return param.From >= ref.Name.To && param.To <= ref.End })
}

// nameText quotes a table's name, and lets the catalog option stand for the cluster's catalog.
func (e *engine) nameText(parts []string) string {
	quoted := make([]string, len(parts))
	for i, part := range parts {
		if i == 0 && len(parts) == 3 && strings.EqualFold(part, e.env.Catalog) {
			part = e.catalog
		}
		quoted[i] = quoteName(part)
	}
	return strings.Join(quoted, ".")
}

func (w *rewriter) table(ref *syntax.TableRef) error {
	if ref.Common {
		return nil
	}
	name, point, err := timetravel.Parse(ref.Name.Last(), w.env.Zone.Location())
	if err != nil {
		return err
	}
	parts := slices.Clone(ref.Name.Parts)
	parts[len(parts)-1] = name
	text := w.nameText(parts)
	_, showing := w.parsed.Statement.(*syntax.Show)
	switch {
	case point.Kind == timetravel.Latest:
	case ref.AsOf != nil:
		return errs.New(errs.Invalid, "table %s has both a version in its name and FOR … AS OF", ref.Name)
	case showing:
		return errs.Unsupportedf("describing an old version of a table on Trino")
	case point.Kind == timetravel.Version:
		text += fmt.Sprintf(" FOR VERSION AS OF BIGINT '%d'", point.Version)
	default:
		text += " FOR TIMESTAMP AS OF " + pastStart + instant(point.Time) + pastEnd
	}
	// Without an alias, Trino knows the table only by its plain name.
	if whole := quoteName(ref.Name.Last()); point.Kind != timetravel.Latest && !ref.Aliased && strings.Contains(w.parsed.Text, whole+".") {
		text += " AS " + whole
	}
	if w.replace(ref.Name.Span, text); ref.AsOf == nil || !ref.ByTime {
		return nil
	}
	return w.asOfTime(ref)
}

// Trino wants an instant that is past. The embedded engine also takes a date or a wall-clock time,
// and reads the newest version for a later one.
const (
	pastStart = "least(CAST("
	pastEnd   = " AS timestamp(9) with time zone), current_timestamp - INTERVAL '0.001' SECOND)"
)

func instant(t time.Time) string {
	return "TIMESTAMP " + syntax.QuoteText(t.UTC().Format("2006-01-02 15:04:05.000000000")+" UTC")
}

var asOfWords = regexp.MustCompile(`(?is)^.*?\bAS\s+OF\b`)

func (w *rewriter) asOfTime(ref *syntax.TableRef) error {
	words := asOfWords.FindString(w.parsed.Text[ref.Name.To:ref.End])
	if words == "" {
		return nil
	}
	from := ref.Name.To + len(words)
	w.replace(syntax.Span{From: ref.Name.To, To: from}, "FOR TIMESTAMP AS OF "+pastStart)
	w.replace(syntax.Span{From: ref.End, To: ref.End}, pastEnd)
	var text string
	switch e := ref.AsOf.(type) {
	case *syntax.Literal:
		if e.Kind != syntax.String {
			return nil
		}
		text = e.Text
	case *syntax.Param:
		if arg := w.args[e]; arg.Type.Kind != page.Varchar {
			return nil
		}
		text = w.args[e].Value.Text()
		delete(w.args, e)
	default:
		return nil
	}
	at, err := timetravel.ParseTime(text, w.env.Zone.Location())
	w.replace(ref.AsOf.Where(), instant(at))
	return err
}
