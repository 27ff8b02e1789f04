package trino

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	cancelTimeout = 5 * time.Second
	// drainTimeout is how long a query that is closed early may take to end by itself, in a transaction.
	drainTimeout = 10 * time.Second
)

// A run is one statement on the cluster. For a query, it is also the Source of its rows.
type run struct {
	session *session
	request *request
	ctx     context.Context
	next    string // the address to poll; empty once the cluster is done

	columns  []column
	data     []json.RawMessage // the rows that have come and are not decoded yet
	affected int64
	decoder  *rowDecoder
}

// start returns once the first rows have come, or the statement has ended. A write always runs to
// its end, since closing its result early would cancel it.
func (s *session) start(ctx context.Context, request *request) (*run, error) {
	r := &run{session: s, request: request, ctx: ctx}
	first, err := s.cluster.ask(ctx, http.MethodPost, s.cluster.home.JoinPath("v1", "statement").String(), s.state.header, request.text)
	if err = r.take(first, err); err != nil {
		return nil, s.explain(ctx, request, err)
	}
	for r.next != "" && (len(r.data) == 0 || request.mayWrite) {
		if err := r.poll(ctx); err != nil {
			r.cancel()
			if request.mayWrite {
				return nil, s.explainWrite(ctx, request, err)
			}
			return nil, s.explain(ctx, request, err)
		}
	}
	return r, nil
}

func (r *run) poll(ctx context.Context) error {
	return r.take(r.session.cluster.ask(ctx, http.MethodGet, r.next, r.identity(), ""))
}

// identity is all of the state that a poll needs.
func (r *run) identity() http.Header {
	all := r.session.state.header
	return http.Header{userHeader: all[userHeader], originalUserHeader: all[originalUserHeader]}
}

func (r *run) take(answer *reply, err error) error {
	if err != nil {
		return err
	}
	r.session.state.follow(answer.header)
	r.next, r.affected = answer.NextURI, cmp.Or(answer.UpdateCount, r.affected)
	if r.columns == nil {
		r.columns = answer.Columns
	}
	switch {
	case answer.Error != nil:
		return answer.Error
	case len(answer.Data) == 0 || string(answer.Data) == "null":
	case r.columns == nil:
		return errs.Corruptf("rows came before their columns")
	default:
		r.data = append(r.data, answer.Data)
	}
	return nil
}

// exec is for a statement whose rows nobody wants.
func (s *session) exec(ctx context.Context, request *request) (*table.Result, error) {
	r, err := s.start(ctx, request)
	if err != nil {
		return nil, err
	}
	defer r.cancel()
	if err := r.drain(ctx); err != nil {
		return nil, s.explain(ctx, request, err)
	}
	return &table.Result{Affected: r.affected}, nil
}

func (s *session) query(ctx context.Context, request *request) (*table.Result, error) {
	r, err := s.start(ctx, request)
	if err != nil {
		return nil, err
	}
	columns, err := fieldsOf(r.columns)
	if err != nil {
		_ = r.Close() // it never fails
		return nil, err
	}
	if request.parsed != nil {
		nameColumns(columns, request.parsed)
	}
	r.decoder = newRowDecoder(columns)
	return &table.Result{Columns: columns, Rows: r, Affected: r.affected}, nil
}

func (r *run) Next(ctx context.Context) (*page.Page, error) {
	for {
		if err := cmp.Or(ctx.Err(), r.ctx.Err()); err != nil {
			return nil, err
		}
		switch p, err := r.decoder.next(); {
		case p != nil || err != nil:
			return p, err
		case len(r.data) > 0:
			r.decoder.reset(r.data[0])
			r.data = r.data[1:]
		case r.next == "":
			return nil, io.EOF
		default:
			if err := r.poll(r.ctx); err != nil {
				return nil, r.session.explain(r.ctx, r.request, err)
			}
		}
	}
}

func (r *run) drain(ctx context.Context) (err error) {
	for r.next != "" && err == nil {
		r.data = nil
		err = r.poll(ctx)
	}
	return err
}

// Close lets a query in a transaction end by itself, since cancelling it would abort the transaction.
func (r *run) Close() error {
	if r.session.state.inTransaction() {
		ctx, stop := context.WithTimeout(r.ctx, drainTimeout)
		defer stop()
		_ = r.drain(ctx) // the transaction's next statement reports a failure
	}
	r.cancel()
	return nil
}

// cancel ends the statement on the cluster. If that fails, the cluster drops it once nobody has polled for some minutes.
func (r *run) cancel() {
	if r.next == "" {
		return
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(r.ctx), cancelTimeout)
	defer stop()
	if response, err := r.session.cluster.send(ctx, http.MethodDelete, r.next, r.identity(), ""); err == nil {
		_ = response.Body.Close()
	}
	r.next = ""
}
