package exec

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// A probe joins one worker's pages with a hashJoin, a batch of candidate pairs at a time. Its
// output keeps the order of the left rows.
type probe struct {
	*hashJoin
	input    operator
	finder   *keys.Finder
	residual *expr.Filter
	tested   []int // the columns that residual reads

	left    *page.Page
	ids     []int32 // of each left row's key
	batch   int
	row     int   // the left row to pair next
	paired  int32 // how many of its pairs have been made
	settled int   // left rows before this have been padded if they needed it
	hit     []bool
	unsure  []bool // if NullAware
	tally   *tally // nil if the hashJoin has all the right rows that matter

	pairs, spare pairs
	passing      []int32
	flags        []bool
	view, both   page.Page
	blocks       []page.Block
	out          page.Page
}

type pairs struct{ left, right []int32 }

func (p *pairs) add(left, right int32) {
	p.left, p.right = append(p.left, left), append(p.right, right)
}
func (p *pairs) resize(n int) { p.left, p.right = page.Resized(p.left, n), page.Resized(p.right, n) }

func (j *hashJoin) newProbe(input operator) *probe {
	p := &probe{hashJoin: j, input: input, blocks: make([]page.Block, len(j.Output))}
	p.out.Blocks = make([]*page.Block, len(j.Output))
	if j.index != nil {
		p.finder = j.index.Finder()
	}
	if j.Filter != nil {
		p.residual, p.tested = expr.NewFilter(j.Filter), j.Filter.Columns()
		p.both.Blocks = make([]*page.Block, j.leftWidth+len(j.right))
		for _, c := range p.tested {
			p.both.Blocks[c] = new(page.Block)
		}
	}
	return p
}

func (p *probe) next(ctx context.Context) (_ *page.Page, err error) {
	for {
		if p.left == nil || p.row == p.left.Len {
			if p.left, err = p.input(ctx); p.left == nil {
				return nil, err
			}
			p.lookUp()
		}
		if err := p.step(ctx); err != nil {
			return nil, err
		}
		if len(p.pairs.left) > 0 {
			return p.output(), nil
		}
		if err := env.Proceed(ctx); err != nil {
			return nil, err
		}
	}
}

func (p *probe) lookUp() {
	p.row, p.settled, p.batch = 0, 0, page.BatchRows
	if p.starts != nil {
		p.batch = repeatable(p.left.Blocks)
	}
	p.recall()
	if p.finder == nil {
		p.ids = page.Resized(p.ids, p.left.Len)
		clear(p.ids)
		return
	}
	p.ids = p.finder.Find(pick(&p.view, p.left, p.leftKeys).Blocks)
	for k, key := range p.Keys {
		if !key.NotDistinct && mayBeUnequal(p.keys[k]) {
			dropUnequal(p.ids, p.view.Blocks[k], &p.flags)
		}
	}
}

// recall sets what is known so far of the left rows' matches.
func (p *probe) recall() {
	n, t := p.left.Len, p.tally
	if t == nil || t.unsure == nil {
		p.unsure = page.Resized(p.unsure, n)
		clear(p.unsure)
	} else {
		p.unsure = t.unsure[t.at : t.at+n]
	}
	if t == nil {
		p.hit = page.Resized(p.hit, n)
		clear(p.hit)
	} else {
		p.hit, t.at = t.hit[t.at:t.at+n], t.at+n
	}
}

// isFinal reports whether a left row that has found no match by now will find none.
func (p *probe) isFinal() bool { return p.tally == nil || !p.tally.more }

// step leaves in pairs the next rows to yield, which may be none.
func (p *probe) step(ctx context.Context) error {
	if p.needsOnlyKeys() {
		for row, id := range p.ids {
			p.hit[row] = p.hit[row] || id != keys.Absent && p.count > 0
		}
		if p.row = p.left.Len; p.NullAware {
			if err := p.doubt(ctx); err != nil {
				return err
			}
		}
		p.chooseLeft()
		return nil
	}
	switch {
	case p.starts == nil:
		p.pairUnique()
	case p.band != nil:
		p.pairWithinBounds()
	default:
		p.pairAll()
	}
	if err := p.test(); err != nil || p.Kind == plan.Inner {
		return err
	}
	if err := p.note(); err != nil {
		return err
	}
	switch {
	case testsLeft(p.Kind):
		p.chooseLeft()
	case pads(p.Kind):
		p.pad()
	case p.Kind != plan.Right:
		p.pairs.resize(0)
	}
	return nil
}

func (p *probe) pairUnique() {
	p.pairs.resize(len(p.ids))
	left, right, n := p.pairs.left, p.pairs.right, 0
	for row, id := range p.ids {
		left[n], right[n] = int32(row), id
		n += int(1 + id>>31)
	}
	p.pairs.resize(n)
	p.row = p.left.Len
}

func (p *probe) pairAll() {
	p.pairs.resize(p.batch)
	left, right, n := p.pairs.left, p.pairs.right, 0
	for ; p.row < len(p.ids); p.row, p.paired = p.row+1, 0 {
		id := p.ids[p.row]
		if id == keys.Absent {
			continue
		}
		rows := p.rows[p.starts[id]+p.paired : p.starts[id+1]]
		if len(rows) == 0 || p.Kind != plan.Inner && p.decided(rows) {
			continue
		}
		for i, row := range rows {
			if n == len(left) {
				p.paired += int32(i)
				return
			}
			left[n], right[n] = int32(p.row), row
			n++
		}
	}
	p.pairs.resize(n)
}

// decided reports whether pairing the current left row with the given rows could change nothing.
func (p *probe) decided(rows []int32) bool {
	if p.Kind == plan.RightSemi || p.Kind == plan.RightAnti {
		// Without a filter, whoever marked the last row has marked those before it.
		return p.Filter == nil && p.matched[rows[len(rows)-1]].Load()
	}
	return testsLeft(p.Kind) && p.hit[p.row]
}

// test drops the pairs that fail the join's filter.
func (p *probe) test() (err error) {
	if p.both.Len = len(p.pairs.left); p.residual == nil || p.both.Len == 0 {
		return nil
	}
	for _, c := range p.tested {
		p.fill(p.both.Blocks[c], c)
	}
	if p.passing, err = p.residual.Keep(&p.both, page.AllRows(p.passing, p.both.Len)); err != nil {
		return err
	}
	for i, at := range p.passing {
		p.pairs.left[i], p.pairs.right[i] = p.pairs.left[at], p.pairs.right[at]
	}
	p.pairs.resize(len(p.passing))
	return nil
}

// note records which rows have matched.
func (p *probe) note() error {
	for _, row := range p.pairs.left {
		if p.Kind == plan.Single && p.hit[row] {
			return errs.New(errs.Data, "scalar sub-query has returned multiple rows")
		}
		p.hit[row] = true
	}
	if p.matched != nil {
		for _, row := range p.pairs.right {
			if !p.matched[row].Load() {
				p.matched[row].Store(true)
			}
		}
	}
	return nil
}

// chooseLeft lists the left rows to yield, once the whole page has been tested.
func (p *probe) chooseLeft() {
	if p.row < p.left.Len || !p.isFinal() {
		p.pairs.resize(0)
		return
	}
	p.pairs.resize(p.left.Len)
	n := 0
	for row, hit := range p.hit {
		if p.pairs.left[n] = int32(row); p.Kind == plan.Mark || hit == (p.Kind == plan.Semi) {
			n++
		}
	}
	p.pairs.resize(n)
}

// pad slots in, paired with the NULL row, the left rows that have run out of candidates unmatched.
func (p *probe) pad() {
	if from := p.settled; !p.isFinal() || !slices.Contains(p.hit[from:p.row], false) {
		p.settled = p.row
		return
	}
	p.spare.resize(0)
	padBefore := func(end int) {
		for ; p.settled < end; p.settled++ {
			if !p.hit[p.settled] {
				p.spare.add(int32(p.settled), int32(p.count))
			}
		}
	}
	for i, row := range p.pairs.left {
		padBefore(int(row))
		p.spare.add(row, p.pairs.right[i])
	}
	padBefore(p.row)
	p.pairs, p.spare = p.spare, p.pairs
}

func (p *probe) fill(b *page.Block, column int) {
	if column < p.leftWidth {
		b.Select(p.left.Blocks[column], p.pairs.left)
	} else {
		refer(b, p.right[column-p.leftWidth], p.pairs.right)
	}
}

func (p *probe) output() *page.Page {
	p.out.Len = len(p.pairs.left)
	everyRowOnce := p.out.Len == p.left.Len && (p.starts == nil || testsLeft(p.Kind))
	for i, c := range p.Output {
		p.out.Blocks[i] = &p.blocks[i]
		switch {
		case c < p.leftWidth && everyRowOnce:
			p.out.Blocks[i] = p.left.Blocks[c]
		case c == p.leftWidth+len(p.right):
			p.mark(&p.blocks[i])
		default:
			p.fill(&p.blocks[i], c)
		}
	}
	return &p.out
}

func (p *probe) mark(b *page.Block) {
	b.Resize(page.Of(page.Boolean), p.left.Len)
	copy(b.Bools, p.hit)
	for row, unsure := range p.unsure {
		if unsure && !p.hit[row] {
			b.MakeNulls()[row] = true
		}
	}
}

// doubt notes the unmatched left rows for which IN is NULL.
func (p *probe) doubt(ctx context.Context) error {
	key, stored, anyNull := p.left.Blocks[p.leftKeys[0]], p.keys[0], p.anyNull.Load()
	for row, hit := range p.hit {
		unsure := anyNull || p.unsure[row] || p.anyRight && key.IsNull(row)
		if !hit && !unsure && key.Type.IsNested() {
			if err := env.Proceed(ctx); err != nil { // one row may be compared with all
				return err
			}
			unsure = slices.ContainsFunc(p.uncertain, func(other int32) bool { return mayEqual(key, row, stored, int(other)) })
			for other, holed := 0, hasNull(key, row, false); holed && !unsure && other < stored.Len; other++ {
				unsure = mayEqual(key, row, stored, other)
			}
		}
		p.unsure[row] = unsure
	}
	return nil
}
