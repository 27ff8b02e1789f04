package home

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
)

// The fence is a readers-writer lock that needs only a consistent store. Whoever enters puts a mark
// and then lists the others', so of two who race at least one sees the other. On a local disk, a commit
// takes a shared lock on the folder in place of its mark, which writes nothing and ends with its process.
const (
	ownerMark  = "owner-"
	sharerMark = "sharer-"
)

// A Hold is a place inside the fence.
type Hold struct {
	// Marks are as they were on entering.
	Marks Marks

	watch  *watch
	lease  *lease
	locked *os.File // the folder, if there is no lease
}

// Share enters the fence beside other commits, once no Own is under way. It gives errs.Conflict if
// the table has been dropped in part; the caller checks that it is still the table it knew.
func (f Folder) Share(ctx context.Context) (*Hold, error) {
	h, err := f.enter(ctx, newWatch(f), sharerMark)
	if err == nil && h.Marks.Has(Dropping) {
		h.Release()
		return nil, f.ErrGone()
	}
	return h, err
}

// ErrGone is the error of a write to a table that has ended since it was read.
func (f Folder) ErrGone() error {
	return errs.New(errs.Conflict, "conflict: table %s was dropped, renamed or replaced during the write", f.Name)
}

// Own enters the fence alone: it keeps new commits waiting, and waits for those under way.
func (f Folder) Own(ctx context.Context) (*Hold, error) {
	w := newWatch(f)
	h, err := f.enter(ctx, w, ownerMark)
	if err != nil {
		return nil, err
	}
	if h.Marks, err = w.until(ctx, w.isIdle); err == nil {
		err = f.Remove(ctx, slices.DeleteFunc(h.Marks.Of(ownerMark, sharerMark), w.isAlive))
	}
	if err != nil {
		h.Release()
		return nil, err
	}
	h.Marks = h.Marks.OfTable()
	return h, nil
}

// OfTable returns the marks that are not the fence's own.
func (m Marks) OfTable() Marks {
	return slices.DeleteFunc(slices.Clone(m), func(mark storage.Info) bool { return Marks{mark}.Has(ownerMark, sharerMark) })
}

func (f Folder) enter(ctx context.Context, w *watch, kind string) (*Hold, error) {
	for {
		h, err := f.announce(ctx, kind)
		if err != nil {
			return nil, err
		}
		if h.Marks, err = f.Marks(ctx); err == nil && h.stands(w) {
			h.watch = w
			return h, nil
		}
		if h.Release(); err != nil {
			return nil, err
		}
		if err := w.pause(ctx); err != nil {
			return nil, err
		}
		if _, err := w.until(ctx, func(m Marks) bool { return !slices.ContainsFunc(m.Of(ownerMark), w.isAlive) }); err != nil {
			return nil, err
		}
	}
}

func (f Folder) announce(ctx context.Context, kind string) (*Hold, error) {
	if kind == sharerMark && f.Store.Check(f.Path) == nil && canLock(f.Path) {
		if locked, err := lock(f.Path, lockShared); err == nil {
			return &Hold{locked: locked}, nil
		}
	}
	l, err := f.takeLease(ctx, kind)
	return &Hold{lease: l}, err
}

// stands reports whether h has been announced where others look, and meets no owner.
func (h *Hold) stands(w *watch) bool {
	own := ""
	if h.lease != nil {
		mine := h.Marks.Of(h.lease.name)
		if len(mine) == 0 {
			return false
		}
		own, w.storeTime = mine[0].Path, mine[0].ModTime
	} else if !isStillAt(h.locked, w.Path) {
		return false
	}
	return !slices.ContainsFunc(h.Marks.Of(ownerMark), func(m storage.Info) bool { return m.Path != own && w.isAlive(m) })
}

func isStillAt(file *os.File, path string) bool {
	opened, err := file.Stat()
	named, nameErr := os.Stat(path)
	return err == nil && nameErr == nil && os.SameFile(opened, named)
}

// Err says whether others may have taken the holder for dead, because it could not renew its mark in time.
func (h *Hold) Err() error {
	if h.lease != nil && h.lease.hasLapsed() {
		return errs.New(errs.Conflict, "conflict: the store or this process stalled for so long that others may have taken the write for dead")
	}
	return nil
}

// Move runs move, which takes the whole folder to the place that it returns, and keeps hold of it there.
func (h *Hold) Move(move func() (path string, err error)) error { return h.lease.follow(move) }

// Release leaves the fence.
func (h *Hold) Release() {
	if h.lease != nil {
		h.lease.end()
	} else {
		_ = h.locked.Close()
	}
}

// AwaitIdle follows Release. It waits until done holds of the marks, or nobody is committing, and reports
// the latter. It gives up when a dead writer's mark would have expired.
func (h *Hold) AwaitIdle(ctx context.Context, done func(Marks) bool) (idle bool, err error) {
	w, start := h.watch, time.Now()
	_, err = w.until(ctx, func(m Marks) bool {
		idle = !done(m) && w.isIdle(m)
		return idle || done(m) || time.Since(start) > leaseTime+renewEvery
	})
	return idle, err
}

// A watch tells the marks of the living from those that the dead left.
type watch struct {
	Folder
	storeTime time.Time // a moment that has passed by the store's clock
	firstSeen map[string]time.Time
	pauses    backoff.ExponentialBackOff
}

func newWatch(f Folder) *watch {
	w := &watch{Folder: f, firstSeen: map[string]time.Time{}}
	w.pauses = backoff.ExponentialBackOff{InitialInterval: time.Millisecond, RandomizationFactor: 1, Multiplier: 1.5, MaxInterval: 250 * time.Millisecond}
	return w
}

func (w *watch) isAlive(mark storage.Info) bool {
	if alive, known := isHeldHere(mark); known {
		return alive
	}
	key := mark.Key() + mark.ModTime.String()
	if w.firstSeen[key].IsZero() {
		w.firstSeen[key] = time.Now()
	}
	return w.storeTime.Sub(mark.ModTime) < leaseTime && time.Since(w.firstSeen[key]) < leaseTime
}

// isIdle reports whether no commit is inside the fence.
func (w *watch) isIdle(m Marks) bool {
	return !slices.ContainsFunc(m.Of(sharerMark), w.isAlive) && (!canLock(w.Path) || !isLocked(w.Path))
}

// until returns marks that were listed after done first held.
func (w *watch) until(ctx context.Context, done func(Marks) bool) (Marks, error) {
	for {
		marks, err := w.Marks(ctx)
		if err != nil {
			return nil, err
		}
		if done(marks) {
			return w.Marks(ctx)
		}
		if err := w.pause(ctx); err != nil {
			return nil, err
		}
	}
}

func (w *watch) pause(ctx context.Context) error {
	env.ThreadOf(ctx).Yield()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(w.pauses.NextBackOff()):
		return nil
	}
}

// isLocked reports whether another open file holds a lock on path.
func isLocked(path string) bool {
	file, err := lock(path, lockIfFree)
	if err == nil {
		_ = file.Close()
	}
	return err != nil && !errors.Is(err, fs.ErrNotExist)
}
