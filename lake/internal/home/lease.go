package home

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/lakesql/lakesql/internal/storage"
)

const (
	// leaseTime is how long a mark outlives a process of which nothing else can be known.
	leaseTime  = 15 * time.Second
	renewEvery = leaseTime / 5
	// lockedSuffix ends the name of a mark that its holder keeps locked, and need not renew.
	lockedSuffix = ".locked"
)

var (
	process = NewID()
	held    sync.Map // the names of this process's live marks
)

// A lease is a mark that shows for as long as its holder lives.
type lease struct {
	name   string
	ctx    context.Context // never ends
	locked *os.File
	stop   func()

	mu      sync.Mutex
	folder  Folder
	renewed time.Time
	lapsed  bool
}

func (f Folder) takeLease(ctx context.Context, kind string) (_ *lease, err error) {
	l := &lease{name: kind + process + NewID(), ctx: context.WithoutCancel(ctx), stop: func() {}, folder: f, renewed: time.Now()}
	lockable := canLock(f.Path)
	if lockable {
		l.name += lockedSuffix
	}
	held.Store(l.name, true)
	if err = f.Put(ctx, l.name, nil); err == nil && lockable {
		if l.locked, err = lock(f.Mark(l.name), lockShared); errors.Is(err, fs.ErrNotExist) {
			err = nil // it was taken for dead or moved, as the listing that follows will show
		}
	}
	if err != nil {
		l.end()
		return nil, err
	}
	if !lockable {
		l.keepRenewing()
	}
	return l, nil
}

func (l *lease) keepRenewing() {
	ended, stopped := make(chan struct{}), make(chan struct{})
	l.stop = func() {
		close(ended)
		<-stopped
	}
	go func() {
		defer close(stopped)
		for {
			select {
			case <-ended:
				return
			case <-time.After(renewEvery):
				l.renew()
			}
		}
	}()
}

func (l *lease) renew() {
	ctx, cancel := context.WithTimeout(l.ctx, renewEvery)
	defer cancel()
	l.mu.Lock()
	defer l.mu.Unlock()
	if start := time.Now(); l.folder.Put(ctx, l.name, []byte(NewID())) == nil {
		l.lapsed, l.renewed = l.isLate(), start
	}
}

func (l *lease) isLate() bool { return l.lapsed || time.Since(l.renewed) > leaseTime-renewEvery }

func (l *lease) hasLapsed() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.locked == nil && l.isLate()
}

func (l *lease) follow(move func() (string, error)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	path, err := move()
	if err == nil {
		l.folder.Path = path
	}
	return err
}

func (l *lease) end() {
	l.stop()
	ctx, cancel := context.WithTimeout(l.ctx, leaseTime)
	defer cancel()
	f := l.folder
	_ = f.Store.Remove(ctx, f.Mark(l.name)) // one that stays will be seen to be dead
	held.Delete(l.name)
	if l.locked != nil {
		_ = l.locked.Close()
	}
	if storage.HasFolders(f.Path) {
		_ = f.Store.Remove(ctx, f.Mark("")) // it refuses unless it is empty
	}
}

// isHeldHere answers for the marks whose holder this process or this machine's kernel knows.
func isHeldHere(mark storage.Info) (alive, known bool) {
	name := mark.Name()
	if strings.Contains(name, process) {
		_, alive = held.Load(name)
		return alive, true
	}
	if strings.HasSuffix(name, lockedSuffix) && canLock(mark.Path) {
		return isLocked(mark.Path), true
	}
	return false, false
}
