//go:build unix

package testkit

import (
	"syscall"
	"testing"
	"time"
)

// CPUTime returns what the whole process spends during work.
func CPUTime(t testing.TB, work func()) time.Duration {
	t.Helper()
	var before, after syscall.Rusage
	Must(t, syscall.Getrusage(syscall.RUSAGE_SELF, &before))
	work()
	Must(t, syscall.Getrusage(syscall.RUSAGE_SELF, &after))
	return time.Duration(after.Utime.Nano() + after.Stime.Nano() - before.Utime.Nano() - before.Stime.Nano())
}
