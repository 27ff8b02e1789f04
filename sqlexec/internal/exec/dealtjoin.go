package exec

import (
	"context"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
)

// A dealtJoin has both sides of a join in the same ways. A way that is still too large is dealt
// again or, if its rows share a key or have none, joined a block of right rows at a time.
type dealtJoin struct {
	*joining
	level       int
	left, right *deal
}

func (j *joining) dealRight(ctx context.Context, right *spool, level int) (*dealtJoin, error) {
	k, d := j.keeper, &dealtJoin{joining: j, level: level}
	if len(j.Keys) == 0 || j.comparesNested() {
		d.left, d.right = k.newDeal(j.Left.Types(), 1, nil), &deal{ways: []*spool{right}}
		return d, nil
	}
	d.left, d.right = k.dealByHash(j.Left.Types(), j.leftKeys, level), k.dealByHash(right.types, j.rightKeys, level)
	return d, d.right.all(ctx, right.flow(consume))
}

func (d *dealtJoin) jobs() (jobs []job) {
	dealt := d.right.rows()
	for way, right := range d.right.ways {
		left := d.left.ways[way]
		if (left.rows == 0 || right.rows == 0 && !keepsUnmatchedLeft(d.Kind)) && (right.rows == 0 || !yieldsFromTable(d.Kind)) {
			left.drop()
			right.drop()
			continue
		}
		jobs = append(jobs, func(ctx context.Context) (outcome, error) {
			if fitsJoin(right, d.keeper.share()) || !divides(right.rows, dealt) || d.level == mostLevels {
				return outcome{then: d.inBlocks(left, right)}, nil
			}
			next, err := d.dealRight(ctx, right, d.level+1)
			if err == nil {
				err = next.left.all(ctx, left.flow(consume))
			}
			if err != nil {
				return outcome{}, err
			}
			return outcome{then: next.jobs()}, nil
		})
	}
	return jobs
}

// A tally remembers for each left row what the earlier blocks of right rows have found.
type tally struct {
	hit, unsure []bool
	at          int  // the next left row
	more        bool // blocks follow this one
}

// inBlocks returns jobs that must run in turn.
func (j *joining) inBlocks(left, right *spool) (jobs []job) {
	blocks := right.blocks(j.keeper.share(), keys.IndexBytesPerRow)
	var found *tally
	if len(blocks) > 1 {
		found = &tally{hit: make([]bool, left.rows)}
		if j.comparesNested() {
			found.unsure = make([]bool, left.rows)
		}
	}
	for i, block := range blocks {
		jobs = append(jobs, func(ctx context.Context) (outcome, error) {
			h, err := j.newHashJoin(ctx, block)
			if err != nil {
				return outcome{}, err
			}
			last := i == len(blocks)-1
			p := h.newProbe(cut(left.all(use(last))))
			if p.tally = found; found != nil {
				found.at, found.more = 0, !last
				h.memory.Overdraw(h.memory.Size() + int64(len(found.hit)+len(found.unsure)))
			}
			rest := new(agenda)
			rest.push(append([]job{yielding(p.next)}, h.remainder()...)...)
			return outcome{rows: rest.next, memory: h.memory}, nil
		})
	}
	return jobs
}

// blocks cuts s between chunks into spools that each need about so many bytes, in no order.
func (s *spool) blocks(bytes, perRow int64) []*spool {
	if s.need(perRow) <= bytes {
		return []*spool{s}
	}
	var blocks []*spool
	home := map[*chunk]*spool{}
	for _, r := range s.runs {
		if home[r.chunk] == nil {
			if len(blocks) == 0 || blocks[len(blocks)-1].need(perRow)+r.bytes > min(bytes, page.MaxBlockBytes) {
				blocks = append(blocks, &spool{store: s.store, types: s.types})
			}
			b := blocks[len(blocks)-1]
			home[r.chunk], b.rows, b.bytes = b, b.rows+r.rows, b.bytes+r.bytes
		}
		home[r.chunk].runs = append(home[r.chunk].runs, r)
	}
	for _, b := range blocks {
		for _, c := range s.columns { // only a guide to sizing
			entries := c.entries * b.rows / s.rows
			b.columns = append(b.columns, spooledColumn{bytes: c.bytes / c.entries * entries, entries: entries, coded: c.coded})
		}
	}
	return blocks
}
