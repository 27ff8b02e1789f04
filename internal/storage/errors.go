package storage

import (
	"errors"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
)

// ErrChanged says that a file was replaced between two reads.
var ErrChanged = errors.New("the file was replaced while it was being read")

// TooLarge is ReadAll's error for a file past its limit.
func TooLarge(size, limit int64) error {
	return errs.New(errs.Limit, "the file has %s, and the limit for its kind is %s", env.FormatSize(size), env.FormatSize(limit))
}
