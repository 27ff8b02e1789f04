package write

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers"
)

// apartFrom is the size from which a file's rows get a new file to themselves, so that its bounds stay as narrow.
const apartFrom = 1 << 20

var positionColumn = page.Field{Name: table.PositionColumn, Type: page.Of(page.BigInt)}

// A loss is what one statement takes from one file.
type loss struct {
	*dropped
	split table.Split // as the statement saw it
	// copies is copy-on-write: the other rows go to a new file. Otherwise the file is masked, or has no other rows.
	copies bool
	// records puts the old rows in the change feed.
	records bool
}

// drop takes rows out of their files.
func (e *edit) drop(ctx context.Context, gone map[string]*dropped, within domain.Domain) error {
	if err := e.target.CheckChange(); err != nil {
		return err
	}
	losses, err := e.find(ctx, gone, within)
	if err != nil {
		return err
	}
	masks := e.layout.MergeOnRead != nil && e.layout.MergeOnRead(e.operation)
	removed, masked := map[string]table.Split{}, map[string]Mask{}
	maps.Copy(removed, e.changes.Removed)
	maps.Copy(masked, e.changes.Masked)
	for i := range losses {
		l := &losses[i]
		path, rows := l.split.File.Path, l.all()
		from, isOwn := e.origins[path]
		emptied := l.split.Rows == table.Know(int64(rows.GetCardinality()))
		l.copies, l.records = !emptied && (isOwn || !masks), e.layout.ChangePath != nil && from == copied
		e.unpaired = e.unpaired || from == updated && !l.deleted.IsEmpty()
		stored := l.split
		if earlier, ok := masked[path]; ok {
			stored = earlier.Split
			rows.Or(earlier.Rows)
			delete(masked, path)
		}
		switch {
		case isOwn:
		case emptied || l.copies:
			removed[path] = stored
		default:
			masked[path] = Mask{stored, rows}
		}
	}
	if err := e.readAll(ctx, slices.DeleteFunc(losses, func(l loss) bool { return !l.copies && !l.records })); err != nil {
		return err
	}
	if gone[heldPath] != nil {
		e.held = nil
	}
	e.changes.Added = slices.DeleteFunc(e.changes.Added, func(f File) bool { return gone[f.Path] != nil })
	e.changes.Removed, e.changes.Masked = removed, masked
	return nil
}

func (e *edit) find(ctx context.Context, gone map[string]*dropped, within domain.Domain) (losses []loss, _ error) {
	for split, err := range e.snapshot().Splits(ctx, table.Constraint{Domain: within, Records: true}) {
		if err != nil {
			return nil, err
		}
		if d := gone[split.File.Path]; d != nil {
			losses = append(losses, loss{dropped: d, split: split})
		}
	}
	if len(losses) != len(gone) {
		return nil, errs.Corruptf("the table has %d live entries for the %d files with changed rows", len(losses), len(gone))
	}
	return losses, nil
}

// readAll copies and records on as many threads as there are large files. The first worker is one of the
// statement's own sinks, so that a small change makes one file.
func (e *edit) readAll(ctx context.Context, losses []loss) error {
	var large int
	for _, l := range losses {
		if l.split.File.Size >= apartFrom {
			large++
		}
	}
	sinks := []*sink{e.sinks[0]}
	for len(sinks) < min(large, e.layout.workers()) {
		sinks = append(sinks, e.newSink())
	}
	return inParallel(ctx, len(sinks), len(losses), func(worker, i int) error {
		return sinks[worker].read(ctx, losses[i], len(losses) > 1 && losses[i].split.File.Size >= apartFrom)
	})
}

// workers bounds the files that are rewritten at once by the memory that each takes.
func (l *Layout) workers() int { return max(1, min(l.Env.Threads, int(l.Env.MemoryLimit>>26))) }

// inParallel calls work for each of n jobs, from a number of workers.
func inParallel(ctx context.Context, workers, n int, work func(worker, job int) error) error {
	var next atomic.Int64
	group, ctx := env.NewGroup(ctx)
	for worker := range workers {
		group.Go(func() error {
			for job := int(next.Add(1)) - 1; job < n; job = int(next.Add(1)) - 1 {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := work(worker, job); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// read goes through a file that loses rows.
func (s *sink) read(ctx context.Context, l loss, apart bool) error {
	var files *fileSet
	columns := s.layout.Columns
	if l.copies {
		files = s.filesOf(s.origins[l.split.File.Path])
		columns = files.layout.Columns
	}
	cut := func() error {
		if files == nil || !apart {
			return nil
		}
		return files.shrink(ctx, -1)
	}
	if err := cut(); err != nil {
		return err
	}
	var kept []int32
	deleted, updated := newCursor(&l.deleted), newCursor(&l.updated)
	err := s.layout.read(ctx, append(slices.Clip(columns), positionColumn), []table.Split{l.split}, func(p *page.Page) error {
		kept, deleted.rows, updated.rows = kept[:0], deleted.rows[:0], updated.rows[:0]
		for row := range int32(p.Len) {
			positions, i := p.Blocks[len(columns)].At(int(row))
			if position := uint64(positions.Ints[i]); !deleted.takes(position, row) && !updated.takes(position, row) {
				kept = append(kept, row)
			}
		}
		if l.records {
			values := p.Blocks[:len(s.layout.Columns)]
			if err := record(ctx, s.filesOf(recorded), s.choose(p.Len, values, deleted.rows), Deleted); err != nil {
				return err
			}
			if err := record(ctx, s.filesOf(recorded), s.choose(p.Len, values, updated.rows), BeforeUpdate); err != nil {
				return err
			}
		}
		if files == nil {
			return nil
		}
		return files.write(ctx, s.choose(p.Len, p.Blocks[:len(columns)], kept))
	})
	if err != nil {
		return err
	}
	return cut()
}

// read hands use the rows of splits, in order, and takes turns on the threads while it does.
func (l *Layout) read(ctx context.Context, columns []page.Field, splits []table.Split, use func(*page.Page) error) error {
	thread := l.Env.NewThread()
	defer thread.Yield()
	ctx = env.WithThread(ctx, thread)
	scanner, err := readers.Scan(ctx, table.ScanRequest{Env: l.Env, Columns: columns})
	if err != nil {
		return err
	}
	defer scanner.Close()
	return page.Drain(ctx, scanner.Read(table.SplitsOf(splits...)), func(p *page.Page) error {
		if err := thread.Hold(ctx); err != nil {
			return err
		}
		return use(p)
	})
}
