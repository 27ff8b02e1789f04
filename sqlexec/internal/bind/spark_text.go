package bind

import (
	"regexp"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

var (
	// sparkToken matches what Spark spells in its own way, and the quoted names in which that does not count.
	sparkToken = regexp.MustCompile("(?is)`[^`]*`" + `|(\brlike\s*)?((?:'(?:[^'\\]|\\.)*')+|(?:"(?:[^"\\]|\\.)*")+)|<=>|==|\b\d+L\b`)
	// plainString has only the escapes that every version of Spark reads alike. They differ on a doubled quote.
	plainString = regexp.MustCompile(`^'(?:[^'\\]|\\['"\\nt%_])*'$|^"(?:[^"\\]|\\['"\\nt%_])*"$`)
	unescaper   = strings.NewReplacer(`\'`, `'`, `\"`, `"`, `\\`, `\`, `\n`, "\n", `\t`, "\t")
	plainName   = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)
)

// fromSpark respells an expression so that our parser reads it as Spark's does. x RLIKE p becomes x LIKE rlike(p).
func (p *Pass) fromSpark(text string, columns []page.Field) string {
	return sparkToken.ReplaceAllStringFunc(text, func(token string) string {
		parts := sparkToken.FindStringSubmatch(token)
		switch quoted := parts[2]; {
		case token == "==":
			return "="
		case token == "<=>":
			return " IS NOT DISTINCT FROM "
		case token[0] == '`':
			return token
		case quoted == "":
			return "CAST(" + token[:len(token)-1] + " AS bigint)"
		case !plainString.MatchString(quoted), quoted[0] == '"' && page.Find(columns, strings.Trim(quoted, `"`)) >= 0: // delta-rs means the column
			p.Fail(errs.Unsupportedf("%s, which engines read in different ways,", quoted))
			return token
		case parts[1] != "":
			return "LIKE rlike(" + syntax.QuoteText(unescaper.Replace(quoted[1:len(quoted)-1])) + ")"
		default:
			return syntax.QuoteText(unescaper.Replace(quoted[1 : len(quoted)-1]))
		}
	})
}

// withSpark adds Spark's spelling to a rule of a Delta table, so that other engines keep it too, if
// reading that spelling as Spark does gives the same expression.
func (p *Pass) withSpark(d *table.Definition, e table.Expression) table.Expression {
	if !p.OK() || d.Type != table.Delta && d.Type != "" {
		return e
	}
	text := respelled(e.SQL, func(name string) string {
		if i := page.Find(d.Columns, name); i >= 0 {
			name = d.Columns[i].Name
		}
		if plainName.MatchString(name) {
			return name
		}
		return "`" + strings.ReplaceAll(name, "`", "``") + "`"
	})
	ours := p.ownRule(d, e.SQL, "")
	if theirs := p.sparkRule(d, text, "", false); p.OK() && expr.Equal(ours, theirs) {
		e.Spark = text
	}
	p.Err = nil
	return e
}
