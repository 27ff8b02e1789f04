//go:build !linux && !darwin

package home

import (
	"errors"
	"os"
)

const (
	lockShared = iota
	lockIfFree
)

func canLock(string) bool { return false }

func lock(string, int) (*os.File, error) { return nil, errors.ErrUnsupported }
