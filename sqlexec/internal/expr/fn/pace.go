package fn

import (
	"context"
	"errors"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// Limits on what a function may build.
const (
	maxValueBytes  = 16 << 20
	maxBatchBytes  = 256 << 20
	wideBatchBytes = 2 * page.BatchBytes // where the rows can be taken in smaller batches
)

// workPerPause is about a millisecond, in units of one byte read or one step of a search.
const workPerPause = 1 << 19

// ErrWide asks for the same rows again, fewer at a time.
var ErrWide = errors.New("the results of a batch are too wide")

// A Pace keeps the kernels of one goroutine from running or growing without bound inside a batch.
type Pace struct {
	// Worker, if set, is the context of the goroutine, through which it lets other queries take turns.
	Worker context.Context
	// Divisible says that the caller answers ErrWide.
	Divisible bool

	work int
}

// Admit fails with ErrWide if results of so many bytes should come in smaller batches.
func (p *Pace) Admit(bytes int64) error {
	if bytes > wideBatchBytes && p.Divisible {
		return ErrWide
	}
	return nil
}

// spend counts work, and now and then fails if the statement has ended.
func (k *Kernel) spend(work int) error {
	if k.pace.work += work; k.pace.work < workPerPause {
		return nil
	}
	return k.pause()
}

func (k *Kernel) pause() error {
	k.pace.work = 0
	if statement := k.session.Context; statement != nil && statement.Err() != nil {
		return statement.Err()
	}
	if k.pace.Worker != nil {
		return env.Proceed(k.pace.Worker)
	}
	return nil
}

// rowWork is the mean size of a row's arguments.
func (k *Kernel) rowWork() (work int) {
	for _, arg := range k.args {
		if arg.Shape != page.Flat {
			arg = arg.Dict
		}
		work += int(arg.FlatBytes(0, arg.Len)) / max(arg.Len, 1)
	}
	return work
}

// checkSize refuses a result before it is built.
func (k *Kernel) checkSize(bytes int64) error {
	if bytes > maxValueBytes {
		return errs.New(errs.Limit, "a result of %s passes the limit of %d MiB", k.name, maxValueBytes>>20)
	}
	return nil
}

// checkBatch looks at all that has been built, the current row's part included.
func (k *Kernel) checkBatch() error {
	size := len(k.out.Data) + int(sizeOf(k.out.Children))
	grown := size - k.built
	k.built = size
	if err := k.pace.Admit(int64(size)); err != nil {
		return err
	} else if size > maxBatchBytes {
		return errs.New(errs.Limit, "the results of %s pass the limit of %d MiB", k.name, maxBatchBytes>>20)
	}
	return k.spend(grown)
}

func sizeOf(blocks []*page.Block) (size int64) {
	for _, b := range blocks {
		size += b.FlatBytes(0, b.Len)
	}
	return size
}
