package hms

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

const (
	dialTimeout = 10 * time.Second
	callTimeout = 2 * time.Minute
	maxIdle     = 4
)

type dialer interface {
	dial(ctx context.Context, address string) (link, error)
	io.Closer
}

// A pool calls the first of several equivalent servers that answers.
type pool struct {
	hosts  []string
	dialer dialer

	mu        sync.Mutex
	preferred int // the host that answered last
	idle      []*connection
	closed    bool
}

type connection struct {
	link
	host int
}

// read makes a call that is safe to repeat.
func (p *pool) read(ctx context.Context, method string, args fields) (value, error) {
	// The server may have closed an idle connection, so its failure says nothing about the host.
	if c := p.takeIdle(); c != nil {
		if result, broken, err := p.use(ctx, c, method, args, true, len(p.hosts)); !broken {
			return result, err
		}
	}
	return p.failover(ctx, method, func(c *connection, hostsLeft int) (value, bool, error) {
		return p.use(ctx, c, method, args, true, hostsLeft)
	})
}

// change makes a call at most once. It takes a new connection, on which the server has just
// answered, so that a dead one does not leave the outcome in doubt.
func (p *pool) change(ctx context.Context, method string, args fields) (value, error) {
	return p.failover(ctx, method, func(c *connection, _ int) (value, bool, error) {
		result, broken, err := p.use(ctx, c, method, args, false, 0)
		if broken {
			err = errs.New(errs.CommitUnknown, "Hive Metastore %s: no answer to %s, which may have taken effect: %w",
				p.hosts[c.host], method, page.NotEOF(err))
		}
		return result, false, err
	})
}

func (p *pool) failover(ctx context.Context, method string, try func(c *connection, hostsLeft int) (value, bool, error)) (value, error) {
	p.mu.Lock()
	first := p.preferred
	p.mu.Unlock()
	var err error
	for i := range p.hosts {
		left := len(p.hosts) - i
		var c *connection
		if c, err = p.dial(ctx, (first+i)%len(p.hosts), left); err != nil {
			continue
		}
		result, broken, callErr := try(c, left)
		if !broken {
			return result, callErr
		}
		err = callErr
	}
	return value{}, fmt.Errorf("Hive Metastore %s: %s: %w", strings.Join(p.hosts, ","), method, page.NotEOF(err)) //nolint:staticcheck // a name
}

// share bounds one attempt, leaving time for the other hosts before ctx's deadline.
func share(ctx context.Context, limit time.Duration, hostsLeft int) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ok && hostsLeft > 1 {
		limit = min(limit, time.Until(deadline)/time.Duration(hostsLeft))
	}
	return context.WithTimeout(ctx, limit)
}

func (p *pool) dial(ctx context.Context, host, hostsLeft int) (*connection, error) {
	ctx, cancel := share(ctx, dialTimeout, hostsLeft)
	defer cancel()
	l, err := p.dialer.dial(ctx, p.hosts[host])
	return &connection{l, host}, err
}

// use makes one call on c, then keeps c for later or closes it.
func (p *pool) use(ctx context.Context, c *connection, method string, args fields, harmless bool, hostsLeft int) (result value, broken bool, err error) {
	ctx, cancel := share(ctx, callTimeout, hostsLeft)
	defer cancel()
	result, broken, err = call(ctx, c, method, args, harmless)

	p.mu.Lock()
	defer p.mu.Unlock()
	if !broken {
		p.preferred = c.host
	}
	if broken || p.closed || len(p.idle) == maxIdle || ctx.Err() != nil {
		_ = c.Close()
	} else {
		p.idle = append(p.idle, c)
	}
	return result, broken, err
}

func (p *pool) takeIdle() *connection {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	c := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return c
}

func (p *pool) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.idle {
		_ = c.Close()
	}
	p.idle, p.closed = nil, true
	return p.dialer.Close()
}
