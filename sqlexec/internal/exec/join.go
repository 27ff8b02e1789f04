package exec

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// A hashJoin is the right side of a join, indexed by its keys. Once built, only matched changes.
type hashJoin struct {
	*plan.Join
	leftWidth           int
	leftKeys, rightKeys []int
	wanted              []int // the right columns that the output or the filter needs
	memory              *env.Account

	table *keys.Table   // nil without keys, when every row has id 0
	count int           // of right rows, or of keys if no rows are kept; the row after them is all NULL, if the join pads
	right []*page.Block // by column; nil if not wanted
	// The rows with key id are rows[starts[id]:starts[id+1]]. Both are nil if each id is its row.
	starts, rows []int32
	matched      []atomic.Bool // by right row, if the join yields from the table
	uncertain    []int32       // ids of keys with a NULL in them, if NullAware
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

func (c *compiler) join(n *plan.Join, limited bool) flow {
	j := newHashJoin(n, c.account("a join"))
	probed, right := c.compile(n.Left, limited), c.compile(n.Right, false)
	for i, p := range probed {
		start := p.start
		p.start = func(ctx context.Context) (supply, error) {
			if i == 0 {
				if err := j.build(ctx, c.query, right); err != nil {
					return nil, err
				}
				c.narrow(j)
			}
			if j.count == 0 && !keepsUnmatchedLeft(n.Kind) {
				return nothing(), nil
			}
			return start(ctx)
		}
	}
	probed = probed.through(j.newProbe)
	if yieldsFromTable(n.Kind) {
		probed = append(probed, flowOf(j.remainder).through(j.padLeft)...)
	}
	return probed.thenFree(j.memory)
}

func newHashJoin(n *plan.Join, m *env.Account) *hashJoin {
	j := &hashJoin{Join: n, leftWidth: len(n.Left.Types()), right: make([]*page.Block, len(n.Right.Types())), memory: m}
	for _, key := range n.Keys {
		j.leftKeys, j.rightKeys = append(j.leftKeys, key.Left), append(j.rightKeys, key.Right)
	}
	used := slices.Clone(n.Output)
	if n.Filter != nil {
		used = append(used, n.Filter.Columns()...)
	}
	for c := range j.right {
		if slices.Contains(used, j.leftWidth+c) {
			j.wanted = append(j.wanted, c)
		}
	}
	return j
}

// bytesPerJoinedRow covers a row's id, its place in starts and rows, and whether it has matched.
const bytesPerJoinedRow = 16

func (j *hashJoin) build(ctx context.Context, q *query, input flow) (err error) {
	if testsLeft(j.Kind) && j.Filter == nil {
		err = j.loadKeys(ctx, q, input)
	} else {
		err = j.loadRows(ctx, q, input)
	}
	if err != nil || j.table == nil {
		return err
	}
	j.table.Freeze()
	for id := 0; j.NullAware && id < j.table.Len(); id++ {
		if hasNull(j.table.Keys[0], id, false) {
			j.uncertain = append(j.uncertain, int32(id))
		}
	}
	return nil
}

// loadKeys keeps each key once, and no rows.
func (j *hashJoin) loadKeys(ctx context.Context, q *query, input flow) error {
	if len(j.Keys) == 0 {
		r := q.read(input, true)
		defer r.close()
		p, err := r.next(ctx)
		if p != nil {
			j.count = p.Len
		}
		return err
	}
	var view page.Page
	j.table = keys.New(pickFrom(j.Right.Types(), j.rightKeys)...)
	return q.each(ctx, input, func(p *page.Page) error {
		j.table.Insert(pick(&view, p, j.rightKeys).Blocks)
		j.count = j.table.Len()
		return cmp.Or(keys.CheckSize(j.table.Keys...), j.memory.Set(j.table.Size()))
	})
}

func (j *hashJoin) loadRows(ctx context.Context, q *query, input flow) error {
	var view page.Page
	types := j.Right.Types()
	kept, key := newStore(pickFrom(types, j.wanted)), newStore(pickFrom(types, j.rightKeys))
	hold := func(keyBytes int64) error {
		return j.memory.Set(kept.size() + keyBytes + bytesPerJoinedRow*int64(kept.rows.Len))
	}
	err := q.each(ctx, input, func(p *page.Page) error {
		return cmp.Or(kept.add(pick(&view, p, j.wanted)), key.add(pick(&view, p, j.rightKeys)), hold(key.size()))
	})
	if j.count = kept.rows.Len; err == nil && pads(j.Kind) {
		err = kept.addNullRow()
	}
	if err != nil {
		return err
	}
	for i, c := range j.wanted {
		j.right[c] = kept.rows.Blocks[i]
	}
	if yieldsFromTable(j.Kind) {
		j.matched = make([]atomic.Bool, j.count)
	}
	if len(j.Keys) == 0 {
		j.starts, j.rows = []int32{0, int32(j.count)}, page.AllRows(nil, j.count)
		return nil
	}
	ids := rowKeys{total: j.count}
	j.table, err = keys.Of(&key.rows, func(t *keys.Table, batch []int32) error {
		ids.add(batch)
		return cmp.Or(keys.CheckSize(t.Keys...), hold(key.size()+t.Size()), ctx.Err())
	})
	if err == nil && ids.listed != nil {
		j.groupRows(ids.listed)
	}
	return err
}

// rowKeys is the id of each row's key. It stays unlisted for as long as each id is its row.
type rowKeys struct {
	listed []int32
	count  int32
	total  int
}

func (r *rowKeys) add(ids []int32) {
	for i := 0; r.listed == nil && i < len(ids); i++ {
		if ids[i] != r.count+int32(i) {
			r.listed = page.AllRows(make([]int32, 0, r.total), int(r.count))
		}
	}
	if r.count += int32(len(ids)); r.listed != nil {
		r.listed = append(r.listed, ids...)
	}
}

// groupRows is a counting sort of the rows by their ids.
func (j *hashJoin) groupRows(ids []int32) {
	starts, rows := make([]int32, j.table.Len()+2), make([]int32, len(ids))
	for _, id := range ids {
		starts[id+2]++
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	for row, id := range ids {
		rows[starts[id+1]] = int32(row)
		starts[id+1]++
	}
	j.starts, j.rows = starts, rows
}

// remainder supplies the right rows that the join yields once every left row has been seen.
func (j *hashJoin) remainder(context.Context) (supply, error) {
	var rows []int32
	for row := range j.matched {
		if j.matched[row].Load() == (j.Kind == plan.RightSemi) {
			rows = append(rows, int32(row))
		}
	}
	return supplyRows(pick(new(page.Page), &page.Page{Blocks: j.right}, j.wanted), rows), nil
}

// padLeft turns pages of the wanted right columns into output.
func (j *hashJoin) padLeft(input operator) operator {
	var out page.Page
	for _, t := range j.Types() {
		out.Blocks = append(out.Blocks, page.NewConstant(t, page.Value{}, 0))
	}
	return mapped(input, func(p *page.Page) (*page.Page, error) {
		out.Len = p.Len
		for i, c := range j.Output {
			if c < j.leftWidth {
				out.Blocks[i].Len = p.Len
			} else {
				out.Blocks[i] = p.Blocks[slices.Index(j.wanted, c-j.leftWidth)]
			}
		}
		return &out, nil
	})
}
