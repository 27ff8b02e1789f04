package storage

import (
	"errors"
	"io/fs"
	"syscall"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// ErrChanged says that a file was replaced between two reads.
var ErrChanged = errors.New("the file was replaced while it was being read")

// TooLarge is ReadAll's error for a file past its limit.
func TooLarge(size, limit int64) error {
	return errs.New(errs.Limit, "the file has %s, and the limit for its kind is %s", env.FormatSize(size), env.FormatSize(limit))
}

type unwritten struct{ error }

func (u unwritten) Unwrap() error { return u.error }

// Unwritten marks a failure of PutIfAbsent that came before the step which publishes.
func Unwritten(err error) error { return unwritten{err} }

// IsUnwritten reports whether PutIfAbsent failed, for a reason other than a taken name, and
// certainly published nothing.
func IsUnwritten(err error) bool {
	_, marked := errors.AsType[unwritten](err)
	return marked || errors.Is(err, errs.Unsupported) || errors.Is(err, errs.ReadOnly) || errors.Is(err, errs.Denied)
}

// withKind gives a kind to the refusals of an operating system.
func withKind(err error) error {
	switch _, known := errors.AsType[*errs.Error](err); {
	case known:
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return errs.New(errs.Denied, "%w", err)
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG):
		return errs.New(errs.Limit, "%w", err)
	}
	return err
}

// named puts the location in *err, in place of a back end's shorter path.
func named(err *error, operation, location string) {
	if *err == nil {
		return
	}
	if inner, ok := (*err).(*fs.PathError); ok { //nolint:errorlint // only the outermost layer may go
		*err = inner.Err
	}
	*err = &fs.PathError{Op: operation, Path: location, Err: withKind(page.NotEOF(*err))}
}
