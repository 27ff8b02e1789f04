//go:build unix

package storage

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
)

func TestAFileOfTheSameSizeAndTimeHasAnotherKey(t *testing.T) {
	store, name, keys := New(env.New(env.Settings{})), filepath.Join(t.TempDir(), "f"), map[string]bool{}
	var last Info
	for i, written := range []string{name, name, name + ".new"} {
		time.Sleep(20 * time.Millisecond) // the tick of a file system's clock
		err := errors.Join(os.WriteFile(written, []byte{byte(i)}, 0o600), os.Chtimes(written, time.Time{}, time.Unix(1e9, 0)), os.Rename(written, name))
		info, statErr := store.Stat(t.Context(), name)
		if err != nil || statErr != nil || keys[info.Key()] {
			t.Fatalf("file %d has the key of an earlier one (%v, %v)", i, err, statErr)
		}
		keys[info.Key()], last = true, info
	}
	if err := errors.Join(os.Link(name, name+".backup"), store.ReadAt(t.Context(), last, make([]byte, 1), 0)); err != nil {
		t.Errorf("a new link disturbs a read: %v", err)
	}
}

func TestAWriteThatRunsOutOfRoomCertainlyFailed(t *testing.T) {
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	dir, tight := t.TempDir(), usual
	tight.Cur = 1 << 20
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &tight); err != nil {
		t.Fatal(err)
	}
	err := New(env.New(env.Settings{})).PutIfAbsent(t.Context(), dir+"/commit", make([]byte, 2<<20))
	left, readErr := os.ReadDir(dir)
	if restored := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual); !IsUnwritten(err) || !errors.Is(err, errs.Limit) || len(left) > 0 || errors.Join(readErr, restored) != nil {
		t.Errorf("got %v, and the files %v (%v, %v)", err, left, readErr, restored)
	}
}

func TestAFolderThatCannotBeWrittenIsDenied(t *testing.T) {
	for _, cause := range []error{syscall.EACCES, syscall.EPERM, syscall.EROFS} {
		err := error(&fs.PathError{Err: cause})
		if named(&err, "create", "/a"); !errors.Is(err, errs.Denied) {
			t.Errorf("got %v", err)
		}
	}
	if os.Geteuid() == 0 {
		return // nothing is denied to root
	}
	store, dir := New(env.New(env.Settings{})), t.TempDir()
	if err := errors.Join(Put(t.Context(), store, dir+"/f", nil), os.Chmod(dir, 0o500)); err != nil {
		t.Fatal(err)
	}
	for _, err := range []error{Put(t.Context(), store, dir+"/a/g", nil), store.PutIfAbsent(t.Context(), dir+"/g", nil), store.Remove(t.Context(), dir+"/f")} {
		if !errors.Is(err, errs.Denied) {
			t.Errorf("got %v", err)
		}
	}
	if err := os.Chmod(dir, 0o700); err != nil {
		t.Error(err)
	}
}
