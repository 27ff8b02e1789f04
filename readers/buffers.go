package readers

import (
	"context"
	"errors"
	"io"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// usualBuffers is how much a reader may hold whatever memory_limit leaves: there is no scan without them.
const usualBuffers = 32 << 20

// columnBuffers allows for a dictionary, and for a page before and after it is decompressed.
const columnBuffers = 3 << 20

func (r *reader) account() error {
	held := r.cursor.Footprint()
	if r.in != nil {
		held += r.in.Footprint()
	}
	r.setBuffers(min(held, usualBuffers))
	if err := r.memory.Set(held - r.buffers); err != nil {
		return named(err, r.split.path)
	}
	return nil
}

func (r *reader) setBuffers(size int64) {
	if size != r.buffers {
		r.scanner.env.AddBuffers(size - r.buffers)
		r.buffers = size
	}
}

// detach makes out a copy that needs nothing of the cursor. Whoever is lent a dictionary may keep it,
// so a large one is flattened.
func (r *reader) detach() {
	if r.own == nil {
		r.own = make([]page.Block, len(r.out.Blocks))
	}
	for i, b := range r.out.Blocks {
		if r.out.Blocks[i] = &r.own[i]; b.Shape == page.Dictionary && b.FlatBytes(0, b.Len) < b.Dict.Size() {
			r.own[i].Flatten(b)
		} else {
			r.own[i].Copy(b)
		}
	}
}

// shed gives up all but the rows that are lent. Another query calls it, while this one is idle.
func (r *reader) shed() {
	if !r.detached {
		return
	}
	r.in.CloseStreams()
	r.cursor.Close()
	for i := range r.columns {
		r.columns[i].block, *r.columns[i].spare = nil, [2]page.Block{}
	}
	for _, s := range r.stages {
		clear(s.page.Blocks)
	}
	r.cursor, r.detached = nil, false
	r.shedBytes.Store(r.buffers + r.memory.Size())
	r.setBuffers(r.out.SizeWithDictionaries())
	r.memory.Close()
}

// likelyBuffers guesses what reading a part will take.
func likelyBuffers(p part) int64 {
	return min(int64(len(p.layout.origins))*columnBuffers, 3*p.file.Units()[p.unit].Length)
}

// admit waits until there is memory for buffers, as a new query would, and holds it until settle. This
// query has begun, so it goes on even where that would be refused.
func (r *reader) admit(ctx context.Context, expected int64) (err error) {
	if r.lease == nil || expected <= 0 {
		return nil
	}
	r.settle()
	if r.admission, err = r.scanner.env.Admit(ctx, min(expected, usualBuffers)); err != nil && !errors.Is(err, errs.Limit) {
		return err
	}
	return env.Proceed(ctx)
}

func (r *reader) settle() {
	if r.admission != nil {
		r.admission()
		r.admission = nil
	}
}

// advance moves to the next batch. After shedding, that may begin with rows that were read before,
// whose number it returns.
func (r *reader) advance() (passed int, err error) {
	if r.cursor != nil {
		r.batch, err = r.cursor.Next()
		return 0, err
	}
	done := r.batch.First + int64(r.batch.Len)
	if err := r.seek(); err != nil {
		return 0, err
	} else if !r.reading {
		return 0, io.EOF
	}
	for {
		if r.batch, err = r.cursor.Next(); err != nil || r.batch.First+int64(r.batch.Len) > done {
			return int(max(done-r.batch.First, 0)), err
		}
	}
}
