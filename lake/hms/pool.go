package hms

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/lakesql/lakesql/internal/errs"
)

const (
	dialTimeout = 10 * time.Second
	callTimeout = 2 * time.Minute
	maxIdle     = 4
	maxReply    = 256 << 20
)

// A pool calls the first of several equivalent servers that answers.
type pool struct {
	hosts []string
	user  string // announced with set_ugi, unless empty

	mu        sync.Mutex
	preferred int // the host that answered last
	idle      []*connection
	closed    bool
}

type connection struct {
	socket net.Conn
	host   int
	reply  *io.LimitedReader
	client *thrift.TStandardClient
}

// A refusal is an exception from a server that understood the call.
type refusal struct {
	method  string
	id      int16 // its place in the method's throws clause; 0 if it is not listed there
	message string
	unknown bool // the server lacks the method
}

func (r *refusal) Error() string {
	return fmt.Sprintf("Hive Metastore: %s: %s", r.method, r.message)
}

// thrown reports whether err is the exception that has the given place in the throws clause.
func thrown(err error, id int16) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.id == id
}

// read makes a call that is safe to repeat.
func (p *pool) read(ctx context.Context, method string, args fields) (value, error) {
	// The server may have closed an idle connection, so its failure says nothing about the host.
	if c := p.takeIdle(); c != nil {
		if result, broken, err := p.use(ctx, c, method, args, len(p.hosts)); !broken {
			return result, err
		}
	}
	return p.failover(ctx, method, func(c *connection, hostsLeft int) (value, bool, error) {
		return p.use(ctx, c, method, args, hostsLeft)
	})
}

// change makes a call at most once. It takes a new connection, on which the server has just
// answered, so that a dead one does not leave the outcome in doubt.
func (p *pool) change(ctx context.Context, method string, args fields) (value, error) {
	return p.failover(ctx, method, func(c *connection, _ int) (value, bool, error) {
		result, broken, err := p.use(ctx, c, method, args, 0)
		if broken {
			err = errs.New(errs.CommitUnknown, "Hive Metastore %s: no answer to %s, which may have taken effect: %w",
				p.hosts[c.host], method, err)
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
	return value{}, fmt.Errorf("Hive Metastore %s: %s: %w", strings.Join(p.hosts, ","), method, err) //nolint:staticcheck // a name
}

// share bounds one attempt, leaving time for the other hosts before ctx's deadline.
func share(ctx context.Context, limit time.Duration, hostsLeft int) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ok && hostsLeft > 1 {
		limit = min(limit, time.Until(deadline)/time.Duration(hostsLeft))
	}
	return context.WithTimeout(ctx, limit)
}

// dial returns a connection on which the server has answered once.
func (p *pool) dial(ctx context.Context, host, hostsLeft int) (*connection, error) {
	ctx, cancel := share(ctx, dialTimeout, hostsLeft)
	defer cancel()
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", p.hosts[host])
	if err != nil {
		return nil, err
	}
	c := &connection{socket: socket, host: host, reply: &io.LimitedReader{R: socket}}
	protocol := thrift.NewTBinaryProtocolConf(thrift.NewStreamTransport(c.reply, socket),
		&thrift.TConfiguration{MaxMessageSize: maxReply, TBinaryStrictRead: new(true)})
	c.client = thrift.NewTStandardClient(protocol, protocol)

	method, args := "getVersion", fields{}
	if p.user != "" {
		method, args = "set_ugi", fields{1: text(p.user), 2: textList(nil)}
	}
	if _, broken, err := c.call(ctx, method, args); broken {
		_ = socket.Close()
		if errors.Is(err, io.EOF) {
			err = fmt.Errorf("%w (a server that requires SASL, Kerberos or TLS is not supported)", err)
		}
		return nil, err
	}
	return c, nil
}

// use makes one call on c, then keeps c for later or closes it.
func (p *pool) use(ctx context.Context, c *connection, method string, args fields, hostsLeft int) (result value, broken bool, err error) {
	ctx, cancel := share(ctx, callTimeout, hostsLeft)
	defer cancel()
	result, broken, err = c.call(ctx, method, args)

	p.mu.Lock()
	defer p.mu.Unlock()
	if !broken {
		p.preferred = c.host
	}
	if broken || p.closed || len(p.idle) == maxIdle || ctx.Err() != nil {
		_ = c.socket.Close()
	} else {
		p.idle = append(p.idle, c)
	}
	return result, broken, err
}

// call reports broken if the server gave no whole answer.
func (c *connection) call(ctx context.Context, method string, args fields) (result value, broken bool, err error) {
	defer context.AfterFunc(ctx, func() { _ = c.socket.Close() })()
	c.reply.N = maxReply
	reply := fields{}
	_, err = c.client.Call(ctx, method, args, reply)
	if failure, ok := errors.AsType[thrift.TApplicationException](err); ok &&
		(failure.TypeId() == thrift.UNKNOWN_METHOD || failure.TypeId() == thrift.INTERNAL_ERROR) {
		return value{}, false, &refusal{method: method, message: failure.Error(), unknown: failure.TypeId() == thrift.UNKNOWN_METHOD}
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return value{}, true, ctx.Err()
	case err != nil && c.reply.N == 0:
		return value{}, true, errs.New(errs.Limit, "the reply is over %d MiB", maxReply>>20)
	case err != nil:
		return value{}, true, err
	}
	for id, exception := range reply {
		if id != 0 {
			return value{}, false, &refusal{method: method, id: id, message: exception.fields[1].text}
		}
	}
	return reply[0], false, nil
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
		_ = c.socket.Close()
	}
	p.idle, p.closed = nil, true
	return nil
}
