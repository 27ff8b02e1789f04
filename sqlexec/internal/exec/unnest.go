package exec

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

const padding = -1

type unnester struct {
	*plan.Unnest
	input operator

	page         *page.Page
	kept         page.Page
	batch        int
	row, element int // what comes next

	sources  []int32
	elements [][]int32 // for each list, rows of its children or padding
	ordinals *page.Block
	own      []*page.Block // the blocks of out, unless it has views of the lists
	out      page.Page
}

func unnest(n *plan.Unnest) stage {
	return func(input operator) operator {
		u := &unnester{Unnest: n, input: input, elements: make([][]int32, len(n.Lists)), ordinals: new(page.Block)}
		for _, t := range n.Types() {
			u.out.Blocks = append(u.out.Blocks, page.NewBlock(t))
		}
		if n.Ordinality {
			u.ordinals = u.out.Blocks[len(u.out.Blocks)-1]
		}
		u.own = slices.Clone(u.out.Blocks)
		return u.next
	}
}

func (u *unnester) next(ctx context.Context) (_ *page.Page, err error) {
	for u.sources = u.sources[:0]; len(u.sources) == 0; u.choose() {
		if u.page == nil || u.row == u.page.Len {
			if u.page, err = u.input(ctx); u.page == nil {
				return nil, err
			}
			u.row, u.batch = 0, repeatable(pick(&u.kept, u.page, u.Keep).Blocks)
		}
	}
	u.out.Len = len(u.sources)
	copy(u.out.Blocks, u.own)
	for c, b := range u.kept.Blocks {
		u.out.Blocks[c].Select(b, u.sources)
	}
	rest := u.out.Blocks[len(u.Keep):]
	for l, c := range u.Lists {
		list, _ := u.page.Blocks[c].At(0)
		for _, child := range list.Children {
			if rows := u.elements[l]; isRun(rows) {
				rest[0] = child.Slice(int(rows[0]), int(rows[0])+len(rows))
			} else {
				fillPadded(rest[0], child, rows)
			}
			rest = rest[1:]
		}
	}
	return &u.out, nil
}

// choose lists the next batch of elements.
func (u *unnester) choose() {
	u.ordinals.Reset(page.Of(page.BigInt))
	for l := range u.elements {
		u.elements[l] = u.elements[l][:0]
	}
	if len(u.Lists) == 1 && !u.Ordinality && !u.Outer {
		u.choosePlainly()
		return
	}
	for u.row < u.page.Len && len(u.sources) < u.batch {
		longest := 0
		for l := range u.Lists {
			from, to := u.span(l)
			longest = max(longest, to-from)
		}
		count := min(longest-u.element, u.batch-len(u.sources))
		for k := range count {
			u.ordinals.AppendInt(int64(u.element + k + 1))
		}
		if longest == 0 && u.Outer {
			count = 1
			u.ordinals.AppendNull()
		}
		u.add(count)
		if u.element += count; u.element >= longest {
			u.row, u.element = u.row+1, 0
		}
	}
}

// choosePlainly is choose for one list, without padding or ordinals.
func (u *unnester) choosePlainly() {
	sources, elements, n := page.Resized(u.sources, u.batch), page.Resized(u.elements[0], u.batch), 0
	for ; u.row < u.page.Len; u.row, u.element = u.row+1, 0 {
		from, to := u.span(0)
		end := min(to, from+u.element+u.batch-n)
		for at := from + u.element; at < end; at, n = at+1, n+1 {
			sources[n], elements[n] = int32(u.row), int32(at)
		}
		if end < to {
			u.element = end - from
			break
		}
	}
	u.sources, u.elements[0] = sources[:n], elements[:n]
}

func isRun(rows []int32) bool {
	for i, row := range rows {
		if row != rows[0]+int32(i) {
			return false
		}
	}
	return rows[0] != padding
}

func (u *unnester) add(count int) {
	for range count {
		u.sources = append(u.sources, int32(u.row))
	}
	for l := range u.Lists {
		from, to := u.span(l)
		for k := range count {
			at := from + u.element + k
			if at >= to {
				at = padding
			}
			u.elements[l] = append(u.elements[l], int32(at))
		}
	}
}

func (u *unnester) span(list int) (from, to int) {
	b, at := u.page.Blocks[u.Lists[list]].At(u.row)
	if b.IsNull(at) {
		return 0, 0
	}
	return b.Span(at)
}

func fillPadded(dst, src *page.Block, rows []int32) {
	dst.Reset(src.Type)
	run := 0
	for i, row := range rows {
		if row == padding {
			dst.AppendRows(src, rows[run:i])
			dst.AppendNull()
			run = i + 1
		}
	}
	dst.AppendRows(src, rows[run:])
}
