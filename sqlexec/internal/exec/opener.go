package exec

import (
	"context"
	"io"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	// Files are opened this far ahead of the readers, if memory_limit has this much for each.
	mostOpenAhead     = 32
	limitPerOpenAhead = 16 << 20
)

// An opener lists splits in the background, and opens remote ones ahead of their turn. That is
// mostly waiting for the store, so it takes no thread.
type opener struct {
	scanner table.Scanner
	running sync.WaitGroup
	listed  atomic.Bool
	queue   chan *opening
	// The lister spends a credit on each split. Under a limit, credits are doled out so that the
	// window of open files starts at one and grows by one for each file that proves too little.
	credits chan struct{}
	window  int
	asked   bool
}

type opening struct {
	split table.Split
	done  chan struct{} // nil if the opening is left to whoever needs the file
	parts []table.Part
	err   error
}

func newOpener(ctx context.Context, e *env.Env, scanner table.Scanner, splits iter.Seq2[table.Split, error], limited bool) *opener {
	most := int(min(mostOpenAhead, e.MemoryLimit/limitPerOpenAhead+1))
	o := &opener{scanner: scanner, queue: make(chan *opening, most+1), credits: make(chan struct{}, most), window: 1}
	for ; !limited && o.window < most; o.window++ {
		o.credits <- struct{}{}
	}
	o.running.Go(func() {
		defer close(o.queue)
		defer o.listed.Store(true)
		if err := env.Guard(func() error { return o.list(ctx, splits, e.Threads > 2) }); err != nil {
			o.queue <- &opening{err: err}
		}
	})
	return o
}

// list opens local files ahead too if told to, since many workers would queue up to open them.
func (o *opener) list(ctx context.Context, splits iter.Seq2[table.Split, error], localToo bool) error {
	if err := o.spendCredit(ctx); err != nil {
		return err
	}
	for split, err := range splits {
		if err != nil {
			return err
		}
		file := &opening{split: split}
		if localToo || storage.IsRemote(split.File.Path) {
			file.done = make(chan struct{})
			o.running.Go(func() {
				defer close(file.done)
				o.open(ctx, file)
			})
		}
		o.queue <- file
		if err := o.spendCredit(ctx); err != nil {
			return err
		}
	}
	return ctx.Err() // a listing that was cut short must not pass for a whole one
}

func (o *opener) spendCredit(ctx context.Context) error {
	select {
	case <-o.credits:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (o *opener) grant() {
	select {
	case o.credits <- struct{}{}:
	default: // the lister has finished
	}
}

func (o *opener) open(ctx context.Context, file *opening) {
	file.err = env.Guard(func() (err error) {
		file.parts, err = o.scanner.Open(ctx, file.split)
		return err
	})
}

// next returns the parts of the next file, or io.EOF. It has one caller at a time.
func (o *opener) next(ctx context.Context) ([]table.Part, error) {
	o.grant()
	if o.asked && o.window < cap(o.credits) {
		o.window++
		o.grant()
	}
	o.asked = true
	file, more := <-o.queue
	switch {
	case !more:
		return nil, io.EOF
	case file.done != nil:
		<-file.done
	case file.err == nil:
		o.open(ctx, file)
	}
	if isEnd(file.err) {
		return nil, io.ErrUnexpectedEOF
	}
	return file.parts, file.err
}

func (o *opener) mayHaveMore() bool { return !o.listed.Load() || len(o.queue) > 0 }

// wait returns once all work has seen that the context has ended.
func (o *opener) wait() { o.running.Wait() }
