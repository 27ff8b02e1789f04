package expr

import (
	"fmt"
	"strings"

	"github.com/lakesql/lakesql/internal/page"
)

// mostShown keeps a long IN list from flooding a plan or an error.
const mostShown = 20

// String spells e much as SQL does, for plans and errors.
func (e *Expr) String() string {
	switch e.Op {
	case OpColumn:
		if e.Name != "" {
			return e.Name
		}
		return fmt.Sprintf("#%d", e.Index)
	case OpParam:
		return fmt.Sprintf("x%d", e.Index+1)
	case OpConst:
		return spellConstant(e.Type, e.Value)
	case OpCast:
		return fmt.Sprintf("CAST(%s AS %s)", e.Args[0], e.Type)
	case OpTryCast:
		return fmt.Sprintf("TRY_CAST(%s AS %s)", e.Args[0], e.Type)
	case OpAnd:
		return "(" + join(e.Args, " AND ") + ")"
	case OpOr:
		return "(" + join(e.Args, " OR ") + ")"
	case OpCase:
		var text strings.Builder
		for i := 0; i+1 < len(e.Args); i += 2 {
			fmt.Fprintf(&text, " WHEN %s THEN %s", e.Args[i], e.Args[i+1])
		}
		return fmt.Sprintf("CASE%s ELSE %s END", &text, e.Args[len(e.Args)-1])
	case OpCoalesce:
		return "coalesce(" + join(e.Args, ", ") + ")"
	case OpIn:
		return fmt.Sprintf("(%s IN (%s))", e.Args[0], join(e.Args[1:], ", "))
	case OpTry:
		return fmt.Sprintf("try(%s)", e.Args[0])
	case OpLet:
		return fmt.Sprintf("(%s) of %s", e.Args[1], e.Args[0])
	case OpField:
		if name := e.Args[0].Type.Fields[e.Index].Name; name != "" {
			return fmt.Sprintf("%s.%s", e.Args[0], name)
		}
		return fmt.Sprintf("%s[%d]", e.Args[0], e.Index+1)
	case OpLambda:
		if last := len(e.Args) - 1; last >= 0 {
			return fmt.Sprintf("(%s) -> %s", join(e.Args[:last], ", "), e.Args[last])
		}
		return "a lambda"
	}
	return e.spellCall()
}

func (e *Expr) spellCall() string {
	switch name := e.Name; {
	case name == "[]":
		return fmt.Sprintf("%s[%s]", e.Args[0], e.Args[1])
	case name == "is null":
		return fmt.Sprintf("(%s IS NULL)", e.Args[0])
	case name == "not":
		return fmt.Sprintf("(NOT %s)", e.Args[0])
	case name == "nested comparison":
		return "(" + join(e.Args[:2], " "+e.Args[2].Value.Text()+" ") + ")"
	case len(e.Args) == 2 && (name[0] < 'a' || name == "like" || strings.Contains(name, " ")):
		return "(" + join(e.Args, " "+strings.ToUpper(name)+" ") + ")"
	}
	return e.Name + "(" + join(e.Args, ", ") + ")"
}

func join(args []*Expr, separator string) string {
	var parts []string
	for _, arg := range args[:min(len(args), mostShown)] {
		parts = append(parts, arg.String())
	}
	if len(args) > mostShown {
		parts = append(parts, fmt.Sprintf("… %d more", len(args)-mostShown))
	}
	return strings.Join(parts, separator)
}

func spellConstant(t *page.Type, v page.Value) string {
	text := page.Format(t, v)
	if v.IsNull() || t.IsNumeric() || t.IsNested() || t.Kind == page.Boolean {
		return text
	}
	text = "'" + strings.ReplaceAll(text, "'", "''") + "'"
	switch name, _, _ := strings.Cut(t.Kind.String(), " "); {
	case t.IsText():
		return text
	case t.Kind == page.Varbinary:
		return "X" + text
	default:
		return strings.ToUpper(name) + " " + text
	}
}
