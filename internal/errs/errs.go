// Package errs gives every failure a kind that callers can test with errors.Is.
package errs

import (
	"errors"
	"fmt"
)

// A Kind classifies an error. Each Kind is itself an error, so it serves as a target of errors.Is.
type Kind string

func (k Kind) Error() string { return string(k) }

// The kinds of failure.
const (
	Syntax          Kind = "syntax error"
	Invalid         Kind = "invalid input"       // a wrong name, type, option or argument
	Data            Kind = "data error"          // overflow, division by zero, a cast that fails
	Constraint      Kind = "constraint violated" // a key or a CHECK
	TableNotFound   Kind = "table not found"
	SchemaNotFound  Kind = "schema not found"
	VersionNotFound Kind = "version not found"
	AlreadyExists   Kind = "already exists"
	Unsupported     Kind = "not supported"
	Limit           Kind = "limit passed"
	Conflict        Kind = "conflict"
	CommitUnknown   Kind = "commit outcome unknown"
	ReadOnly        Kind = "read-only"
	Denied          Kind = "access denied"
	Corrupt         Kind = "corrupt data"
	FileRemoved     Kind = "file removed" // metadata names a file that is gone
	Internal        Kind = "internal error"
)

// Error is a failure of a known kind.
type Error struct {
	Kind         Kind
	Line, Column int // position in the SQL text, from 1; zero if there is none
	err          error
}

func (e *Error) Error() string {
	if e.Line > 0 {
		return fmt.Sprintf("line %d:%d: %v", e.Line, e.Column, e.err)
	}
	return e.err.Error()
}

// Is reports whether target is e's kind.
func (e *Error) Is(target error) bool { return target == error(e.Kind) }

func (e *Error) Unwrap() error { return e.err }

// New returns an error of the given kind. The format may wrap a cause with %w.
func New(kind Kind, format string, args ...any) error {
	return &Error{Kind: kind, err: fmt.Errorf(format, args...)}
}

// Unsupportedf refuses a feature: the message is the formatted text followed by "is not supported".
func Unsupportedf(format string, args ...any) error {
	return New(Unsupported, format+" is not supported", args...)
}

// Corruptf reports stored data that breaks its format.
func Corruptf(format string, args ...any) error { return New(Corrupt, format, args...) }

// At gives err a position in the SQL text, unless it is nil or has one.
func At(err error, line, column int) error {
	if err == nil {
		return nil
	}
	kind := Invalid
	if known, ok := errors.AsType[*Error](err); ok {
		if known.Line > 0 {
			return err
		}
		kind = known.Kind
	}
	return &Error{Kind: kind, Line: line, Column: column, err: err}
}
