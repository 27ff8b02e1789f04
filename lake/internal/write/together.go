package write

import (
	"context"
	"errors"
	"sync"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// A Put is the commit point of a table in a folder: a file that must not exist yet.
type Put struct {
	Store storage.FS
	Path  string
	Data  []byte
}

// A party is the writers of one commit to several tables.
type party[T any] struct {
	publish func([]T) error

	mu      sync.Mutex
	present int // writers that have not returned
	failure error
	parts   []T
	results []chan error
}

type partyKey struct{}

// A joinable is a party of any kind.
type joinable interface{ leave(error) }

func partyOf(ctx context.Context) joinable {
	p, _ := ctx.Value(partyKey{}).(joinable)
	return p
}

// Together commits writers as one. Each runs up to its commit point, where it calls Join in place of
// publishing. Then publish gets all the parts, and its error is each Join's: after ErrRaced, all try again.
// The caller must know that every writer's commit point is a Join of T.
func Together[T any](ctx context.Context, writers []table.Writer, publish func(context.Context, []T) error) error {
	p := &party[T]{publish: func(parts []T) error { return publish(ctx, parts) }, present: len(writers)}
	joining := context.WithValue(ctx, partyKey{}, joinable(p))
	var wg sync.WaitGroup
	for _, w := range writers {
		wg.Go(func() {
			err := env.Guard(func() error { return w.Commit(joining) })
			if err == nil && w.Outcome().Repeated {
				err = ErrRepeated
			}
			p.leave(err)
		})
	}
	if wg.Wait(); errors.Is(p.failure, ErrRepeated) {
		return nil
	}
	return p.failure
}

// Join hands over a commit point if ctx is that of Together, and waits for the result.
func Join[T any](ctx context.Context, part T) (joined bool, _ error) {
	other := partyOf(ctx)
	if other == nil {
		return false, nil
	}
	p, ok := other.(*party[T])
	if !ok {
		return true, errs.Unsupportedf("one commit to tables of different kinds of catalog")
	}
	result := make(chan error, 1)
	p.mu.Lock()
	p.parts, p.results = append(p.parts, part), append(p.results, result)
	p.proceed()
	p.mu.Unlock()
	return true, <-result
}

// Alone returns a context for what follows a commit, which publishes by itself.
func Alone(ctx context.Context) context.Context { return context.WithValue(ctx, partyKey{}, nil) }

func (p *party[T]) leave(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.present--; p.failure == nil {
		p.failure = err
	}
	p.proceed()
}

// proceed answers the writers that wait, once no other can still come.
func (p *party[T]) proceed() {
	if len(p.parts) == 0 || len(p.parts) < p.present {
		return
	}
	err := p.failure
	if err == nil {
		err = env.Guard(func() error { return p.publish(p.parts) })
	}
	for _, result := range p.results {
		result <- err
	}
	p.parts, p.results = nil, nil
}

// IsJoint reports whether ctx is that of Together, where ErrRaced may be about another of the tables.
func IsJoint(ctx context.Context) bool { return partyOf(ctx) != nil }
