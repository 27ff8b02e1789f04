package expr

import (
	"slices"

	"github.com/lakesql/lakesql/sqlexec/internal/expr/like"
)

// LikePrefix returns the text with which every match of a LIKE starts, and whether nothing else
// matches. ok is false unless e is a LIKE with a constant pattern.
func LikePrefix(e *Expr) (prefix string, exact, ok bool) {
	if !e.isCall("like") || slices.ContainsFunc(e.Args[1:], func(arg *Expr) bool { return arg.Op != OpConst }) {
		return "", false, false
	}
	text := []byte(e.Args[1].Value.Text())
	pattern := like.Compile(text)
	if len(e.Args) > 2 {
		var err error
		if pattern, err = like.CompileEscaped(text, []byte(e.Args[2].Value.Text())); err != nil {
			return "", false, false
		}
	}
	text, exact = pattern.Prefix()
	return string(text), exact, true
}
