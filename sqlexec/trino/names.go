package trino

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// nameColumns calls an expression's column by its text, as the embedded engine does, where Trino
// says _col0. Between two stars the positions are unknown, and Trino's names stay.
func nameColumns(columns []page.Field, parsed *syntax.Parsed) {
	query, ok := parsed.Statement.(*syntax.Query)
	if !ok {
		return
	}
	items := firstSelectList(query)
	isStar := func(item syntax.SelectItem) bool { return item.Star }
	for i, item := range items {
		place := i
		if slices.ContainsFunc(items[:i], isStar) {
			if place += len(columns) - len(items); slices.ContainsFunc(items[i:], isStar) {
				continue
			}
		}
		switch item.Expr.(type) {
		case *syntax.Ident, *syntax.Dot:
			continue
		}
		if !item.Star && item.Alias == "" && place >= 0 && place < len(columns) && columns[place].Name == fmt.Sprint("_col", place) {
			columns[place].Name = strings.Join(strings.Fields(parsed.Text[item.From:item.To]), " ")
		}
	}
}

func firstSelectList(body syntax.Body) []syntax.SelectItem {
	switch b := body.(type) {
	case *syntax.Select:
		return b.Items
	case *syntax.SetOperation:
		return firstSelectList(b.Inputs[0])
	case *syntax.Query:
		return firstSelectList(b.Body)
	}
	return nil
}
