package trino

import (
	"cmp"
	"context"
	"database/sql/driver"
	"io"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// clientStatement is what the client's statements can do.
type clientStatement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

// A run is one statement on the cluster. For a query, it is also the Source of its rows.
type run struct {
	session   *session
	request   *request
	ctx       context.Context
	stop      context.CancelFunc
	trail     trail
	statement clientStatement // nil once closed
	finished  bool            // the cluster is done with it

	rows    driver.Rows
	decoder *rowDecoder
}

func (s *session) start(ctx context.Context, request *request) (*run, error) {
	conn, err := s.connect(ctx)
	if err != nil {
		return nil, err
	}
	prepared, err := conn.PrepareContext(ctx, request.text)
	if err != nil {
		return nil, s.explain(ctx, request, err)
	}
	r := &run{session: s, request: request}
	r.statement, _ = prepared.(clientStatement)
	r.ctx, r.stop = context.WithCancel(context.WithValue(ctx, trailKey{}, &r.trail))
	return r, nil
}

func (r *run) explain(err error) error {
	if r.request.mayWrite && r.trail.lastPoll.Load() != nil {
		return r.session.explainWrite(r.ctx, r.request, err)
	}
	return r.session.explain(r.ctx, r.request, err)
}

func (s *session) exec(ctx context.Context, request *request) (*table.Result, error) {
	r, err := s.start(ctx, request)
	if err != nil {
		return nil, err
	}
	defer r.close()
	outcome, err := r.statement.ExecContext(r.ctx, nil)
	if r.finished = err == nil; err != nil {
		return nil, r.explain(err)
	}
	affected, err := outcome.RowsAffected()
	return &table.Result{Affected: affected}, err
}

func (s *session) query(ctx context.Context, request *request) (*table.Result, error) {
	r, err := s.start(ctx, request)
	if err != nil {
		return nil, err
	}
	result, err := r.describe()
	if err != nil {
		r.close()
	}
	return result, err
}

// describe waits for the first rows, or for the end.
func (r *run) describe() (result *table.Result, err error) {
	if r.rows, err = r.statement.QueryContext(r.ctx, nil); err != nil {
		return nil, r.explain(err)
	}
	result = &table.Result{Rows: r}
	if names := r.rows.Columns(); len(names) > 0 {
		if result.Columns, err = parseColumns(names[0]); err != nil {
			return nil, err
		}
	}
	if r.request.parsed != nil {
		nameColumns(result.Columns, r.request.parsed)
	}
	if outcome, ok := r.rows.(driver.Result); ok {
		result.Affected, err = outcome.RowsAffected()
	}
	r.decoder = newRowDecoder(result.Columns)
	return result, err
}

func (r *run) Next(ctx context.Context) (*page.Page, error) {
	for !r.finished {
		if err := cmp.Or(ctx.Err(), r.ctx.Err()); err != nil {
			return nil, err
		}
		if p, err := r.decoder.next(); p != nil || err != nil {
			return p, err
		}
		var wrapped [1]driver.Value
		err := r.rows.Next(wrapped[:])
		// After a cancellation, the client's end is not the end of the rows.
		if r.finished = err == io.EOF && r.ctx.Err() == nil; err != nil && !r.finished { //nolint:errorlint // a wrapped EOF is a failure
			return nil, r.explain(err)
		}
		data, _ := wrapped[0].(string)
		r.decoder.reset(data)
	}
	return nil, io.EOF
}

func (r *run) Close() error {
	r.close()
	return nil
}

// close leaves the client's rows alone: closing them would wait for the next response.
func (r *run) close() {
	if r.statement == nil {
		return
	}
	r.stop()
	_ = r.statement.Close() // it only waits for the client's goroutines
	if r.statement = nil; !r.finished {
		r.trail.cancel(r.ctx, r.session.network)
	}
}
