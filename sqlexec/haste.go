package sqlexec

import (
	"context"
	"errors"
	"io"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
	"github.com/lakesql/lakesql/timetravel"
)

func (r *run) resolve(ctx context.Context, name table.Name, point timetravel.Point) (table.Entry, table.Snapshot, error) {
	return r.tx.resolve(table.WithHaste(ctx, r.haste), name, point)
}

// hastyQuery runs a query that is its own transaction. If a table took its columns from a few files, and
// the query fails before its first row, it is run again with the columns of all.
func (r *run) hastyQuery(s *syntax.Query) (*table.Result, error) {
	r.haste = &table.Haste{}
	result, err := r.query(s)
	if !r.haste.Taken {
		return result, err
	}
	if err == nil {
		rows := &peeked{Source: result.Rows}
		if rows.first, rows.err = rows.Source.Next(r.ctx); rows.err == nil || errors.Is(rows.err, io.EOF) {
			result.Rows = rows
			return result, nil
		}
		_ = rows.Close()
	}
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	r.haste = nil
	r.start(newTransaction(r.catalog, r.tx.TxOptions))
	return r.query(s)
}

// peeked is a source whose first answer has been fetched.
type peeked struct {
	page.Source
	first *page.Page
	err   error
}

func (p *peeked) Next(ctx context.Context) (*page.Page, error) {
	if first := p.first; first != nil || p.err != nil {
		p.first = nil
		return first, p.err
	}
	return p.Source.Next(ctx)
}
