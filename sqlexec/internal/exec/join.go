package exec

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// A joining spools the right side of a join. If that fits in memory, it becomes a hashJoin that the
// left rows stream past. Otherwise both sides are dealt, and joined way by way.
type joining struct {
	*plan.Join
	keeper    *keeper
	leftWidth int
	leftKeys  []int
	spooled   []int // the right columns that are kept, of which the next two lists are positions
	rightKeys []int
	wanted    []int // by the output or the filter
	anyRight  bool
	anyNull   atomic.Bool // among the right keys, if NullAware

	whole *hashJoin
	dealt *dealtJoin
}

// yieldsFromTable reports whether a join has right rows to yield after the last left row.
func yieldsFromTable(k plan.JoinKind) bool {
	return k == plan.Right || k == plan.Full || k == plan.RightSemi || k == plan.RightAnti
}

// pads reports whether a join pairs unmatched left rows with NULLs.
func pads(k plan.JoinKind) bool { return k == plan.Left || k == plan.Full || k == plan.Single }

func keepsUnmatchedLeft(k plan.JoinKind) bool { return pads(k) || k == plan.Anti || k == plan.Mark }

// testsLeft reports whether a join only asks if each left row has a match.
func testsLeft(k plan.JoinKind) bool { return k == plan.Semi || k == plan.Anti || k == plan.Mark }

// needsOnlyKeys reports whether it makes no difference which right rows have a key, or how many.
func (j *joining) needsOnlyKeys() bool { return testsLeft(j.Kind) && j.Filter == nil }

func (c *compiler) join(n *plan.Join, limited bool) flow {
	j := newJoining(n, c.newKeeper(n, "a join"))
	probed, right := c.compile(n.Left, limited), c.compile(n.Right, false).through(cut)
	for i, p := range probed {
		start := p.start
		p.start = func(ctx context.Context) (supply, error) {
			if i == 0 {
				err := j.takeRight(ctx, right)
				if err == nil && j.whole != nil {
					err = c.narrow(ctx, j.whole)
				}
				if err != nil {
					return nil, err
				}
			}
			if !j.anyRight && !keepsUnmatchedLeft(n.Kind) {
				return nothing(), nil
			}
			return start(ctx)
		}
	}
	probed = append(probed.through(j.takeLeft), flowOfJobs(j.rest)...)
	last := probed[len(probed)-1]
	last.finish = append(last.finish, func() { j.whole, j.dealt = nil, nil })
	return probed.through(cut).thenFree(j.keeper)
}

func newJoining(n *plan.Join, k *keeper) *joining {
	j := &joining{Join: n, keeper: k, leftWidth: len(n.Left.Types())}
	for _, key := range n.Keys {
		j.leftKeys, j.rightKeys = append(j.leftKeys, key.Left), append(j.rightKeys, place(&j.spooled, key.Right))
	}
	used := slices.Clone(n.Output)
	if n.Filter != nil {
		used = append(used, n.Filter.Columns()...)
	}
	for c := range n.Right.Types() {
		if slices.Contains(used, j.leftWidth+c) {
			j.wanted = append(j.wanted, place(&j.spooled, c))
		}
	}
	return j
}

func (j *joining) takeRight(ctx context.Context, input flow) (err error) {
	k := j.keeper
	d := k.newDeal(pickFrom(j.Right.Types(), j.spooled), 1, nil)
	if j.needsOnlyKeys() && len(j.Keys) == 0 {
		input = k.limit(&plan.Limit{Count: 1}, input)
	}
	if err = k.drain(ctx, input, func() sink { return j.newRightSink(d) }); err == nil {
		err = d.finish(ctx)
	}
	if err != nil {
		return err
	}
	right := d.ways[0]
	if j.anyRight = right.rows > 0; fitsJoin(right, k.room()) {
		j.whole, err = j.newHashJoin(ctx, right)
	} else {
		j.dealt, err = j.dealRight(ctx, right, 0)
	}
	return err
}

func fitsJoin(right *spool, room int64) bool {
	return right.need(keys.IndexBytesPerRow) <= room && keys.CheckRows(right.rows) == nil &&
		!slices.ContainsFunc(right.columns, func(c spooledColumn) bool { return c.bytes > page.MaxBlockBytes })
}

func (j *joining) newRightSink(d *deal) sink {
	var view page.Page
	flats := make([]page.Block, len(j.spooled))
	take := d.newDealer().add
	if j.needsOnlyKeys() && len(j.Keys) > 0 {
		take = withFewerRepeats(d, take)
	}
	return func(ctx context.Context, piece int, p *page.Page) error {
		p = pick(&view, p, j.spooled)
		for _, c := range j.rightKeys { // the index needs them flat, so the spool must foresee that size
			p.Blocks[c] = flats[c].Flatten(p.Blocks[c])
		}
		for row := 0; j.NullAware && p.Blocks[0].MayHaveNulls() && row < p.Len && !j.anyNull.Load(); row++ {
			if p.Blocks[0].IsNull(row) {
				j.anyNull.Store(true)
			}
		}
		return take(ctx, piece, p)
	}
}

// withFewerRepeats drops the rows that it has lately seen.
func withFewerRepeats(d *deal, take sink) sink {
	const mostBytes = 8 << 20
	var kept page.Page
	seen := keys.New(d.ways[0].types...)
	return func(ctx context.Context, piece int, p *page.Page) error {
		if !seen.IsDense() && seen.Len() > cachedGroups || seen.Size() > min(d.share()/4, mostBytes) {
			seen = keys.New(d.ways[0].types...)
		}
		if _, fresh := seen.Insert(p.Blocks); len(fresh) > 0 {
			return take(ctx, piece, selected(&kept, p, fresh))
		}
		return nil
	}
}

// takeLeft is the stage that the left rows pass through.
func (j *joining) takeLeft(input operator) operator {
	if j.whole != nil {
		return j.whole.newProbe(input).next
	}
	w := j.dealt.left.newDealer()
	return func(ctx context.Context) (*page.Page, error) {
		return nil, forEach(ctx, input, func(p *page.Page) error { return w.add(ctx, 0, p) })
	}
}

// rest returns what is left to do after the last left row.
func (j *joining) rest(ctx context.Context) ([]job, error) {
	if j.whole != nil {
		return j.whole.remainder(), nil
	}
	if err := j.dealt.left.finish(ctx); err != nil {
		return nil, err
	}
	return j.dealt.jobs(), nil
}
