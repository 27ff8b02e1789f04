package exec

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// An intake says which rows a table of groups takes. It deals the others.
type intake int

const (
	open      intake = iota // all, while there is room
	known                   // those of the groups that it has
	closed                  // none
	unbounded               // all, or the query fails
)

// A lookup among nearGroups costs a fraction of dealing the row, and one among cachedGroups about as much.
const (
	nearGroups   = 16 * page.BatchRows
	cachedGroups = 160 * page.BatchRows
)

// groups is one worker's table of groups, numbered as they first appear.
type groups struct {
	*grouping
	table        *keys.Table // nil without keys
	finder       *keys.Finder
	accumulators []agg.Accumulator // made at first use, under the context of that worker
	memory       *env.Account
	dealers      []*dealer // by feed

	intake       intake
	mostBytes    int64 // once only known groups are taken
	mostGroups   int   // before an open intake is judged again
	seen, missed int   // rows, since the intake was last judged
	resting      int   // rows to deal without a lookup
	shared       bool  // rows of its groups may have been dealt

	view, some, filtered page.Page
	zeros, rows, others  []int32
	ids, filteredIDs     []int32
}

func (g *grouping) newGroups() *groups {
	t := &groups{grouping: g, memory: g.account(), intake: g.first, mostGroups: g.trustedGroups, dealers: make([]*dealer, len(g.feeds))}
	if len(g.keys) > 0 {
		t.table = g.tables.take()
	}
	return t
}

func (t *groups) count() int {
	if t.table == nil {
		return 1
	}
	return t.table.Len()
}

// grow gives every group its states.
func (t *groups) grow(ctx context.Context) {
	for _, call := range t.calls[len(t.accumulators):] {
		m := agg.Modifiers{Distinct: call.Distinct, OrderBy: call.OrderBy, Global: t.table == nil}
		t.accumulators = append(t.accumulators, call.Func.New(ctx, m))
	}
	for _, acc := range t.accumulators {
		acc.Grow(t.count())
	}
}

func (t *groups) add(ctx context.Context, feed, piece int, p *page.Page) error {
	var ids []int32
	switch {
	case t.table == nil:
		if len(t.zeros) < p.Len {
			t.zeros = make([]int32, max(p.Len, 2*len(t.zeros)))
		}
		ids = t.zeros[:p.Len]
	case t.intake == closed || t.resting > 0:
		t.resting, t.shared = t.resting-p.Len, true
		return t.dealer(feed).add(ctx, piece, p)
	case t.intake == known:
		if ids = t.split(t.finder.Find(p.Blocks[:len(t.keys)])); len(t.others) > 0 {
			if err := t.dealer(feed).add(ctx, piece, selected(&t.some, p, t.others)); err != nil {
				return err
			}
		}
		if len(ids) > 0 && len(t.feeds[feed].calls) > 0 {
			p = selected(&t.some, p, t.rows)
		}
	default:
		var fresh []int32
		ids, fresh = t.table.Insert(p.Blocks[:len(t.keys)])
		t.seen, t.missed = t.seen+p.Len, t.missed+len(fresh)
	}
	t.grow(ctx)
	for _, call := range t.feeds[feed].calls {
		if err := t.accumulate(call, ids, p); err != nil {
			return err
		}
	}
	return t.review()
}

func (t *groups) dealer(feed int) *dealer {
	if t.dealers[feed] == nil {
		t.dealers[feed] = t.newDealer(feed)
	}
	return t.dealers[feed]
}

// split lists in rows those that have a group, and the rest in others. It returns the groups of rows.
func (t *groups) split(found []int32) []int32 {
	ids, rows, others := page.Resized(t.ids, len(found)), page.Resized(t.rows, len(found)), page.Resized(t.others, len(found))
	n := 0
	for row, id := range found {
		ids[n], rows[n], others[row-n] = id, int32(row), int32(row)
		n += int(1 + id>>31)
	}
	t.ids, t.rows, t.others = ids[:n], rows[:n], others[:len(found)-n]
	t.seen, t.missed = t.seen+len(found), t.missed+len(t.others)
	return t.ids
}

func (t *groups) accumulate(call fedCall, ids []int32, p *page.Page) error {
	args := pick(&t.view, p, call.columns)
	if call.filter != plan.None && len(ids) > 0 {
		t.rows, t.filteredIDs = trueRows(t.rows, p.Blocks[call.filter]), t.filteredIDs[:0]
		for _, row := range t.rows {
			t.filteredIDs = append(t.filteredIDs, ids[row])
		}
		ids, args = t.filteredIDs, selected(&t.filtered, args, t.rows)
	}
	if len(ids) == 0 {
		return nil
	}
	return t.accumulators[call.number].Add(ids, args.Blocks)
}

func (t *groups) size() (size int64) {
	for _, acc := range t.accumulators {
		size += acc.Size()
	}
	if t.table != nil {
		size += t.table.Size()
	}
	return size
}

// review accounts for the table, and narrows its intake if it has grown too large or does little good.
func (t *groups) review() error {
	size := t.size()
	if t.intake == unbounded {
		if t.table != nil {
			if err := keys.CheckSize(t.table.Keys...); err != nil {
				return err
			}
		}
		return t.memory.Set(size)
	}
	t.memory.Overdraw(size)
	switch share := t.share(); {
	case t.intake == open && size > share/3:
		t.stopGrowing(size)
	case t.intake == known && size > t.mostBytes: // states such as sketches grow with their rows
		t.intake = closed
	case t.level > 0:
	case t.intake == open && t.count() > t.mostGroups:
		if !t.table.IsDense() && 3*t.missed > t.seen && t.foreseenGroups() > cachedGroups {
			t.stopGrowing(size)
		}
		t.mostGroups, t.seen, t.missed = 2*t.count(), 0, 0
	case t.intake == known && t.seen > 4*nearGroups:
		t.judgeKnown(size < share/6)
	}
	return nil
}

func (t *groups) stopGrowing(size int64) {
	t.intake, t.finder, t.mostBytes = known, t.table.Finder(), max(t.share()*2/3, size+size/4)
	t.seen, t.missed = 0, 0
}

// foreseenGroups guesses how many groups there are, from the share of recent rows that found theirs.
func (t *groups) foreseenGroups() int {
	return int(float64(t.count()) * float64(t.seen) / float64(t.seen-t.missed+1))
}

// judgeKnown opens a table again if its groups prove few after all, as when keys come in long cycles,
// and rests it while lookups cost more than they save.
func (t *groups) judgeKnown(hasRoom bool) {
	switch foreseen := t.foreseenGroups(); {
	case hasRoom && t.missed > t.seen/8 && foreseen < cachedGroups*3/4:
		t.intake, t.mostGroups, t.shared = open, foreseen+foreseen/4, true
	case t.missed > t.seen-t.seen/4, t.missed > t.seen/2 && t.count() > 4*nearGroups:
		t.resting = 8 * t.seen
	}
	t.seen, t.missed = 0, 0
}

// merge takes in some groups of another table, which it only reads.
func (t *groups) merge(ctx context.Context, other *groups, members []int32) error {
	if len(other.accumulators) < len(t.calls) {
		return nil // it has had no rows
	}
	for from := range slices.Chunk(members, batchOf(other.count(), other.size())) {
		if err := env.Proceed(ctx); err != nil {
			return err
		}
		into := []int32{0}
		if t.table != nil {
			t.some.Select(&page.Page{Blocks: other.table.Keys}, from)
			into, _ = t.table.Insert(t.some.Blocks)
		}
		t.grow(ctx)
		for i, acc := range t.accumulators {
			if err := acc.(agg.Merger).Merge(into, other.accumulators[i], from); err != nil {
				return err
			}
		}
	}
	t.memory.Overdraw(t.size())
	return nil
}

func (t *groups) recycle() {
	if t.level > 0 {
		t.tables.give(t.table)
	}
}

// results is the job of yielding the groups.
func (t *groups) results(ctx context.Context) (outcome, error) {
	t.grow(ctx)
	var out page.Page
	results := make([]page.Block, len(t.calls))
	done, batch := 0, batchOf(t.count(), t.size())
	return outcome{memory: t.memory, recycle: t.recycle, rows: func(context.Context) (*page.Page, error) {
		if out.Len, out.Blocks = min(batch, t.count()-done), out.Blocks[:0]; out.Len == 0 {
			return nil, nil
		}
		t.ids = page.Resized(t.ids, out.Len)
		for i := range t.ids {
			t.ids[i] = int32(done + i)
		}
		for c := range t.keys {
			out.Blocks = append(out.Blocks, t.table.Keys[c].Slice(done, done+out.Len))
		}
		done += out.Len
		for i, acc := range t.accumulators {
			b := &results[i]
			b.Reset(t.calls[i].Func.Result)
			if err := acc.Result(b, t.ids); err != nil {
				return nil, err
			}
			out.Blocks = append(out.Blocks, b)
		}
		return &out, nil
	}}, nil
}
