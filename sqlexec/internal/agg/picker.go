package agg

import (
	"cmp"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
)

// picker keeps for each group the first argument of the first row whose last argument is best.
// Winners are found by their words, mostly without a look at their values, and copied a batch at a time.
type picker struct {
	states[pick]
	direction direction
	held      []*page.Block // row 0 is NULL
	liveBytes int64         // of held, when it last had no beaten rows

	words   []uint64
	winners []int32 // rows of the batch, which are about to follow those of held
	theirs  page.Page
	rows    []int32
}

type pick struct {
	word uint64
	row  int32 // of held
}

func newPicker(d direction, types ...*page.Type) *picker {
	p := &picker{direction: d}
	for _, t := range types {
		p.held = append(p.held, page.BlockOf(t, page.Value{}))
	}
	return p
}

// key sorts the best first. As in Trino, NaN loses in both directions.
func (p *picker) key() order.Key {
	return order.Key{Descending: p.direction == greatest, NullsFirst: p.direction == greatest}
}

func (p *picker) Add(groups []int32, args []*page.Block) error {
	by, stored := args[len(args)-1], p.held[len(args)-1]
	key := p.key()
	if p.direction == first {
		p.words = page.Resized(p.words, len(groups))
		clear(p.words)
	} else {
		p.words = key.Words(by, nil, p.words)
	}
	nullable, tiesStay := by.MayHaveNulls(), p.direction == first || by.Type.Storage() <= page.StoreFloat
	base, winners := int32(stored.Len), p.winners[:0]
	for i, group := range groups {
		best, word := &p.of[group], p.words[i]
		switch {
		case best.row != 0 && (word > best.word || word == best.word && tiesStay) || nullable && by.IsNull(i):
		case best.row >= base:
			if rival := &winners[best.row-base]; word < best.word || key.Compare(by, i, by, int(*rival)) < 0 {
				best.word, *rival = word, int32(i)
			}
		case best.row == 0 || word < best.word || key.Compare(by, i, stored, int(best.row)) < 0:
			*best, winners = pick{word, base + int32(len(winners))}, append(winners, int32(i))
		}
	}
	p.winners = winners
	for c, held := range p.held {
		keys.Reserve(held, len(winners))
		held.AppendRows(args[c], winners)
	}
	if p.heldBytes() > 2*p.liveBytes+32*int64(len(p.of))+(64<<10) {
		p.dropBeaten()
	}
	return keys.CheckSize(p.held...)
}

func (p *picker) heldBytes() int64 { return (&page.Page{Blocks: p.held}).FlatBytes(0, p.held[0].Len) }

// dropBeaten rebuilds held, unless few of its rows have been beaten.
func (p *picker) dropBeaten() {
	defer func() { p.liveBytes = p.heldBytes() }()
	if p.held[0].Len <= len(p.of)+len(p.of)/4+1 {
		return
	}
	live := make([]int32, 1, len(p.of)+1)
	for group, best := range p.of {
		if best.row != 0 {
			p.of[group].row, live = int32(len(live)), append(live, best.row)
		}
	}
	for c, held := range p.held {
		p.held[c] = page.NewBlock(held.Type)
		keys.Reserve(p.held[c], len(live))
		p.held[c].Data = make([]byte, 0, len(held.Data))
		p.held[c].AppendRows(held, live)
	}
}

// pickedRows lists the rows of from's held that the groups have.
func (p *picker) pickedRows(from *picker, groups []int32) []int32 {
	p.rows = page.Resized(p.rows, len(groups))
	for i, group := range groups {
		p.rows[i] = from.of[group].row
	}
	return p.rows
}

func (p *picker) Merge(into []int32, other Accumulator, from []int32) error {
	o := other.(*picker)
	if o == p {
		for i, group := range into {
			if rival := p.of[from[i]]; p.beats(rival, p.of[group]) {
				p.of[group] = rival
			}
		}
		return nil
	}
	p.theirs.Select(&page.Page{Blocks: o.held}, p.pickedRows(o, from))
	return p.Add(into, p.theirs.Blocks)
}

func (p *picker) beats(a, b pick) bool {
	if a.row == 0 || b.row == 0 {
		return b.row == 0
	}
	side := cmp.Compare(a.word, b.word)
	if stored := p.held[len(p.held)-1]; side == 0 && p.direction != first {
		side = p.key().Compare(stored, int(a.row), stored, int(b.row))
	}
	return side < 0 || side == 0 && a.row < b.row
}

func (p *picker) Result(out *page.Block, groups []int32) error {
	out.AppendRows(p.held[0], p.pickedRows(p, groups))
	return nil
}

func (p *picker) Size() int64 { return p.states.Size() + (&page.Page{Blocks: p.held}).Size() }
