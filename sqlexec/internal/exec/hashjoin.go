package exec

import (
	"context"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// A hashJoin is right rows of a join, indexed by their keys. Once built, only matched changes.
type hashJoin struct {
	*joining
	memory *env.Account

	count int           // of right rows; the row after them is all NULL, if the join pads
	right []*page.Block // by column; nil if not wanted
	keys  []*page.Block // flat
	index *keys.Index   // nil without keys, when every row has id 0
	// The rows with key id are rows[starts[id]:starts[id+1]]. Both are nil if each id is its row.
	starts, rows []int32
	band         *band         // nil if all of a key's rows are tried
	matched      []atomic.Bool // by right row, if the join yields from the table
	uncertain    []int32       // rows whose nested key has a NULL in it, if NullAware
}

func (j *joining) newHashJoin(ctx context.Context, right *spool) (*hashJoin, error) {
	h := &hashJoin{joining: j, memory: j.keeper.account(), count: right.rows, right: make([]*page.Block, len(j.Right.Types()))}
	h.memory.Overdraw(right.need(keys.IndexBytesPerRow))
	loaded, err := h.load(ctx, right)
	if err != nil {
		return nil, err
	}
	for _, c := range j.rightKeys {
		h.keys = append(h.keys, loaded.Blocks[c].Slice(0, h.count))
	}
	var size int64
	for _, c := range j.wanted {
		if h.right[j.spooled[c]] = loaded.Blocks[c]; pads(j.Kind) {
			appendNull(loaded.Blocks[c])
		}
	}
	if yieldsFromTable(j.Kind) {
		h.matched, size = make([]atomic.Bool, h.count), size+4*int64(h.count)
	}
	if len(j.Keys) == 0 {
		h.starts, h.rows, size = []int32{0, int32(h.count)}, page.AllRows(nil, h.count), size+4*int64(h.count)
	} else {
		var spread keys.Spread
		if j.keeper.workers > 1 {
			spread = j.keeper.spread
		}
		if h.index, err = keys.NewIndex(ctx, h.keys, !j.needsOnlyKeys(), spread); err != nil {
			return nil, err
		}
		h.starts, h.rows, size = h.index.Starts, h.index.Rows, size+h.index.Size()
	}
	for row := 0; j.comparesNested() && row < h.count; row++ {
		if hasNull(h.keys[0], row, false) {
			h.uncertain = append(h.uncertain, int32(row))
		}
	}
	banded, err := h.buildBand(ctx)
	if err != nil {
		return nil, err
	}
	h.memory.Overdraw(size + banded + loaded.SizeWithDictionaries())
	return h, nil
}

// comparesNested reports whether a left row's mark can depend on right rows with other keys than NULL and its own.
func (j *joining) comparesNested() bool {
	return j.NullAware && j.Left.Types()[j.leftKeys[0]].IsNested()
}

// load gives each worker a column to load, if there are many rows.
func (h *hashJoin) load(ctx context.Context, right *spool) (*page.Page, error) {
	if h.keeper.workers == 1 || right.rows < 4*fewRows {
		return right.load(ctx)
	}
	defer right.drop()
	loaded := &page.Page{Len: right.rows, Blocks: make([]*page.Block, len(right.types))}
	return loaded, h.keeper.spread(ctx, len(right.types), func(ctx context.Context, c int) error {
		p, err := right.loadColumns(ctx, []int{c}, keep, []*page.Block{nil})
		if err == nil {
			loaded.Blocks[c] = p.Blocks[0]
		}
		return err
	})
}

func appendNull(b *page.Block) {
	if b.Shape == page.Flat {
		b.AppendNull()
		return
	}
	b.IDs, b.Len = append(b.IDs, int32(b.Dict.Len)), b.Len+1
	b.Dict.AppendNull()
}

// remainder yields the right rows that are due once every left row has been seen.
func (h *hashJoin) remainder() (jobs []job) {
	for from := 0; from < len(h.matched); from += pieceRows {
		jobs = append(jobs, yielding(h.padLeft(from, min(from+pieceRows, len(h.matched)))))
	}
	return jobs
}

func (h *hashJoin) padLeft(row, end int) operator {
	var (
		out  page.Page
		rows []int32
	)
	for _, t := range h.Types() {
		out.Blocks = append(out.Blocks, page.NewConstant(t, page.Value{}, 0))
	}
	return func(context.Context) (*page.Page, error) {
		for rows = rows[:0]; row < end && len(rows) < page.BatchRows; row++ {
			if h.matched[row].Load() == (h.Kind == plan.RightSemi) {
				rows = append(rows, int32(row))
			}
		}
		if out.Len = len(rows); out.Len == 0 {
			return nil, nil
		}
		for i, c := range h.Output {
			if c < h.leftWidth {
				out.Blocks[i].Len = out.Len
			} else {
				refer(out.Blocks[i], h.right[c-h.leftWidth], rows)
			}
		}
		return &out, nil
	}
}
