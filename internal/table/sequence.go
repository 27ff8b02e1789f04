package table

import (
	"context"

	"github.com/lakesql/lakesql/internal/errs"
)

type (
	sequenceKey struct{}
	outcomeKey  struct{}
)

// WithSequence returns a context whose commits are marked with s.
func WithSequence(ctx context.Context, s Sequence) context.Context {
	return context.WithValue(ctx, sequenceKey{}, s)
}

// SequenceOf undoes WithSequence. Without one, App is empty.
func SequenceOf(ctx context.Context) Sequence {
	s, _ := ctx.Value(sequenceKey{}).(Sequence)
	return s
}

// CheckSequence refuses a Sequence without an App, which would pass for none.
func CheckSequence(ctx context.Context) error {
	if s, ok := ctx.Value(sequenceKey{}).(Sequence); ok && s.App == "" {
		return errs.New(errs.Invalid, "the sequence number %d has an empty application id", s.Number)
	}
	return nil
}

// WithOutcome returns a context whose commits are told to listen.
func WithOutcome(ctx context.Context, listen func(Outcome)) context.Context {
	return context.WithValue(ctx, outcomeKey{}, func(o Outcome) {
		listen(o)
		ReportOutcome(ctx, o)
	})
}

// ReportOutcome tells the listeners of ctx what a commit came to.
func ReportOutcome(ctx context.Context, o Outcome) {
	if listen, ok := ctx.Value(outcomeKey{}).(func(Outcome)); ok {
		listen(o)
	}
}
