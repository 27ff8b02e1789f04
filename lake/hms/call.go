package hms

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/lakesql/lakesql/internal/errs"
)

const maxReply = 256 << 20

// A link carries one call at a time to a server. Closing it ends a call that is under way.
type link interface {
	// exchange sends a call, and returns where to read its reply. A harmless call changes nothing.
	exchange(ctx context.Context, request []byte, harmless bool) (io.Reader, error)
	io.Closer
}

// undelivered marks a link's error after which the call has certainly had no effect, and is not worth repeating.
type undelivered struct{ error }

var errNotThrift = errors.New("the answer is not in the expected protocol")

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

// denial matches the words of Hive's and Ranger's authorizers, whose exceptions have no type of their own.
var denial = regexp.MustCompile(`AccessControlException|AuthorizationException|Permission denied`)

// call reports broken if the server gave no whole answer.
func call(ctx context.Context, l link, method string, args fields, harmless bool) (result value, broken bool, err error) {
	defer context.AfterFunc(ctx, func() { _ = l.Close() })()
	reply, err := roundTrip(ctx, l, method, args, harmless)
	if failure, ok := errors.AsType[thrift.TApplicationException](err); ok &&
		(failure.TypeId() == thrift.UNKNOWN_METHOD || failure.TypeId() == thrift.INTERNAL_ERROR) {
		return value{}, false, &refusal{method: method, message: failure.Error(), unknown: failure.TypeId() == thrift.UNKNOWN_METHOD}
	}
	switch unsent, isUnsent := errors.AsType[undelivered](err); {
	case isUnsent:
		return value{}, false, unsent.error
	case err != nil && ctx.Err() != nil:
		return value{}, true, ctx.Err()
	case err != nil:
		return value{}, true, err
	}
	for id, exception := range reply {
		if message := exception.fields[1].text; id != 0 && denial.MatchString(message) {
			return value{}, false, errs.New(errs.Denied, "Hive Metastore: %s: %s", method, message)
		} else if id != 0 {
			return value{}, false, &refusal{method: method, id: id, message: message}
		}
	}
	return reply[0], false, nil
}

func roundTrip(ctx context.Context, l link, method string, args fields, harmless bool) (fields, error) {
	const sequence = 1 // no link has two calls in flight, and a broken one is dropped
	config := &thrift.TConfiguration{MaxMessageSize: maxReply, TBinaryStrictRead: new(true)}
	request, codec := thrift.NewTMemoryBuffer(), &thrift.TStandardClient{}
	if err := codec.Send(ctx, thrift.NewTBinaryProtocolConf(request, config), sequence, method, args); err != nil {
		return nil, undelivered{err}
	}
	stream, err := l.exchange(ctx, request.Bytes(), harmless)
	if err != nil {
		return nil, err
	}
	reply, limited := fields{}, &io.LimitedReader{R: stream, N: maxReply}
	err = codec.Recv(ctx, thrift.NewTBinaryProtocolConf(thrift.NewStreamTransportR(limited), config), sequence, method, reply)
	if failure, ok := errors.AsType[thrift.TProtocolException](err); ok && failure.TypeId() == thrift.BAD_VERSION {
		return nil, errNotThrift
	} else if err != nil && limited.N == 0 {
		return nil, errs.New(errs.Limit, "the reply is over %d MiB", maxReply>>20)
	}
	return reply, err
}
