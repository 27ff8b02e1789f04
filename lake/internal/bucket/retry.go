package bucket

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
)

const attempts = 4

// The SDKs retry too, which is all that covers the parts of a long upload. These settings keep
// that short, where their own would wait for minutes or for ever.
const (
	SDKAttempts = 3
	SDKDelay    = 250 * time.Millisecond // the longest
)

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

// An Attempt makes a request. Its context ends if it goes too long without calling progress.
type Attempt func(ctx context.Context, progress func()) error

// Do runs attempt until it succeeds, fails for good, or has failed too often.
func (r Retrier) Do(ctx context.Context, attempt Attempt) error {
	delays := backoff.NewExponentialBackOff()
	delays.InitialInterval, delays.Multiplier = 100*time.Millisecond, 3
	_, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, r.once(ctx, attempt) },
		backoff.WithBackOff(delays), backoff.WithMaxTries(attempts), backoff.WithMaxElapsedTime(0))
	return unmarked(err)
}

func unmarked(err error) error {
	if final, ok := errors.AsType[*backoff.PermanentError](err); ok {
		return final.Err
	}
	return err
}

// once runs attempt under the time limit. An error that is not transient comes back as Final.
func (r Retrier) once(ctx context.Context, attempt Attempt) error {
	watched, cancel := context.WithCancel(ctx)
	defer cancel()
	progress := func() {}
	if r.timeout > 0 {
		watchdog := time.AfterFunc(r.timeout, cancel)
		defer watchdog.Stop()
		progress = func() { watchdog.Reset(r.timeout) }
	}
	err := attempt(watched, progress)
	if err != nil && ctx.Err() == nil && watched.Err() != nil {
		return fmt.Errorf("the store was silent for %s=%s", Timeout.Name, r.timeout)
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
