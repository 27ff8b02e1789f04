package bucket

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
)

const (
	attempts = 4
	// throttleFor is how long a store may keep asking for fewer requests. S3 needs tens of seconds to
	// spread a busy prefix over more servers.
	throttleFor = time.Minute
)

// A Patience says how an SDK repeats a request by itself.
type Patience struct {
	Attempts             int
	FirstDelay, MaxDelay time.Duration
}

var (
	// brief keeps an SDK's retries short where a Retrier follows them.
	brief = Patience{Attempts: 3, FirstDelay: 60 * time.Millisecond, MaxDelay: 250 * time.Millisecond}
	// lasting is for the parts of a long upload, which only the SDK can send again.
	lasting = Patience{Attempts: 12, FirstDelay: 200 * time.Millisecond, MaxDelay: 10 * time.Second}
)

// throttled is a store's request to slow down.
type throttled struct{ error }

// A Classifier says whether another attempt may succeed after err, and what to report if not.
type Classifier func(err error) (transient bool, ours error)

// A Retrier repeats requests that fail in passing or stall.
type Retrier struct {
	timeout  time.Duration
	classify Classifier
}

// NewRetrier returns a Retrier with e's time limit.
func NewRetrier(e *env.Env, classify Classifier) Retrier { return Retrier{Timeout.Of(e), classify} }

// Unwatched returns r without its time limit, for a client that has its own.
func (r Retrier) Unwatched() Retrier { return Retrier{classify: r.classify} }

// Final marks an attempt's error as one to return as it is.
func Final(err error) error { return backoff.Permanent(err) }

// Do runs attempt until it succeeds, fails for good, or has failed too often.
func (r Retrier) Do(ctx context.Context, attempt func(context.Context) error) error {
	delays, failures := backoff.NewExponentialBackOff(), 0
	delays.InitialInterval, delays.Multiplier, delays.MaxInterval = 100*time.Millisecond, 3, 8*time.Second
	start := time.Now()
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := r.once(ctx, attempt)
		if _, busy := errors.AsType[throttled](err); !busy || time.Since(start) > throttleFor {
			if failures++; err != nil && (busy || failures == attempts) {
				err = Final(unmarked(err))
			}
		}
		return struct{}{}, err
	}, backoff.WithBackOff(delays), backoff.WithMaxElapsedTime(0))
	return unmarked(err)
}

func unmarked(err error) error {
	if final, ok := errors.AsType[*backoff.PermanentError](err); ok {
		return final.Err
	}
	return err
}

// once runs attempt under the time limit. An error that is not transient comes back as Final.
func (r Retrier) once(ctx context.Context, attempt func(context.Context) error) error {
	watched, dog := watch(ctx, r.timeout)
	defer dog.stop()
	err := attempt(watched)
	if err != nil && ctx.Err() == nil && watched.Err() != nil {
		return context.Cause(watched)
	}
	return r.judge(ctx, err)
}

func (r Retrier) judge(ctx context.Context, err error) error {
	if _, final := errors.AsType[*backoff.PermanentError](err); final || err == nil {
		return err
	}
	if ctx.Err() != nil {
		return Final(ctx.Err())
	}
	if known, ok := errors.AsType[*errs.Error](err); ok {
		return Final(known)
	}
	transient, ours := r.classify(err)
	if !transient {
		return Final(ours)
	}
	return ours
}

// Explain returns what Do would report for err.
func (r Retrier) Explain(ctx context.Context, err error) error { return unmarked(r.judge(ctx, err)) }
