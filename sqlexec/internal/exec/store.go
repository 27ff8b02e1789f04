package exec

import (
	"context"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
)

// A column stays a dictionary while its entries are fewer than these, plus a quarter of its rows.
const smallDictionary = 4096

// A store keeps copies of rows. Text and nested values that come as small dictionaries are kept as
// their ids.
type store struct {
	rows  page.Page
	dicts []lastDictionary
}

// lastDictionary is where the entries of a column's latest dictionary begin in the stored one.
type lastDictionary struct {
	dict *page.Block
	base int32
}

func newStore(types []*page.Type) *store {
	s := &store{dicts: make([]lastDictionary, len(types))}
	for _, t := range types {
		b := page.NewBlock(t)
		if t.Storage() >= page.StoreBytes {
			b = &page.Block{Type: t, Shape: page.Dictionary, Dict: b}
		}
		s.rows.Blocks = append(s.rows.Blocks, b)
	}
	return s
}

// collect stores all of a flow.
func (q *query) collect(ctx context.Context, f flow, types []*page.Type, m *env.Account, extraPerRow int64) (*page.Page, error) {
	s := newStore(types)
	return &s.rows, q.each(ctx, f, func(p *page.Page) error {
		if err := s.add(p); err != nil {
			return err
		}
		return m.Set(s.size() + extraPerRow*int64(s.rows.Len))
	})
}

func (s *store) add(p *page.Page) error {
	for c, src := range p.Blocks {
		b := s.rows.Blocks[c]
		if b.Shape == page.Dictionary {
			if s.dicts[c].addIDs(b, src) {
				b = b.Dict
			} else {
				b = new(page.Block).Flatten(b)
				s.rows.Blocks[c], s.dicts[c] = b, lastDictionary{}
			}
		}
		if b == s.rows.Blocks[c] {
			keys.Reserve(b, p.Len)
			b.AppendRange(src, 0, p.Len)
		}
		if err := keys.CheckSize(b); err != nil {
			return err
		}
	}
	s.rows.Len += p.Len
	return keys.CheckRows(s.rows.Len)
}

// addIDs adds src to the dictionary block b, unless b is better off flat. It is not if its rows
// share large values, whose copies could take any amount of memory.
func (last *lastDictionary) addIDs(b, src *page.Block) bool {
	entries := src.Dict
	if src.Shape == page.Flat {
		entries = src
	}
	if last.dict == nil || last.dict != src.Dict {
		tooMany := b.Dict.Len+entries.Len > smallDictionary+b.Len/4
		if b.Len == 0 && src.Shape == page.Flat || tooMany && flatBytes(b) <= 16*b.Dict.Size()+int64(b.Len)*64 {
			return false
		}
		last.dict, last.base = src.Dict, int32(b.Dict.Len)
		b.Dict.AppendRange(entries, 0, entries.Len)
	}
	b.IDs = keys.Spacious(b.IDs, src.Len)[:b.Len+src.Len]
	switch ids := b.IDs[b.Len:]; src.Shape {
	case page.Dictionary:
		for i, id := range src.IDs {
			ids[i] = last.base + id
		}
	case page.Constant:
		for i := range ids {
			ids[i] = last.base
		}
	default:
		for i := range ids {
			ids[i] = last.base + int32(i)
		}
	}
	b.Len += src.Len
	return true
}

func flatBytes(b *page.Block) (size int64) {
	for _, id := range b.IDs {
		size += int64(variableBytes(b.Dict, int(id), int(id)+1))
	}
	return size
}

func (s *store) addNullRow() error {
	nulls := page.Page{Len: 1}
	for _, b := range s.rows.Blocks {
		nulls.Blocks = append(nulls.Blocks, page.NewConstant(b.Type, page.Value{}, 1))
	}
	return s.add(&nulls)
}

// keep drops all but the given rows, and puts them in that order.
func (s *store) keep(rows []int32) {
	for c, b := range s.rows.Blocks {
		kept := page.NewBlock(b.Type)
		kept.AppendRows(b, rows)
		s.rows.Blocks[c], s.dicts[c] = kept, lastDictionary{}
	}
	s.rows.Len = len(rows)
}

func (s *store) size() int64 {
	size := s.rows.Size()
	for _, b := range s.rows.Blocks {
		if b.Dict != nil {
			size += b.Dict.Size()
		}
	}
	return size
}

// pick makes view the given columns of p.
func pick(view, p *page.Page, columns []int) *page.Page {
	view.Len, view.Blocks = p.Len, view.Blocks[:0]
	for _, c := range columns {
		view.Blocks = append(view.Blocks, p.Blocks[c])
	}
	return view
}

func pickFrom[T any](items []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, at := range positions {
		picked[i] = items[at]
	}
	return picked
}

// refer makes dst the given rows of src, which never changes, without copying long values.
func refer(dst, src *page.Block, rows []int32) {
	if src.Shape != page.Flat || src.Type.Storage() < page.StoreBytes {
		dst.Select(src, rows)
		return
	}
	dst.Type, dst.Len, dst.Shape, dst.Dict, dst.Nulls = src.Type, len(rows), page.Dictionary, src, nil
	dst.IDs = append(dst.IDs[:0], rows...)
}

// repeatable returns how many rows a page may take from blocks, if any row may be taken each time.
func repeatable(blocks []*page.Block) int {
	const mostBytes = 64 << 20
	widest := 1
	for _, b := range blocks {
		if b.Shape == page.Flat && b.Type.Storage() >= page.StoreBytes {
			bytes := variableBytes(b, 0, b.Len)
			if bytes > mostBytes/page.BatchRows {
				bytes = 0
				for row := range b.Len {
					bytes = max(bytes, variableBytes(b, row, row+1))
				}
			}
			widest = max(widest, bytes)
		}
	}
	return max(1, min(page.BatchRows, mostBytes/widest))
}

// variableBytes is roughly the size of some rows of a flat block.
func variableBytes(b *page.Block, from, to int) int {
	bytes := 8 * (to - from)
	switch b.Type.Storage() {
	case page.StoreBytes:
		return bytes + int(b.Offsets[to]-b.Offsets[from])
	case page.StoreList:
		from, to = int(b.Offsets[from]), int(b.Offsets[to])
	}
	for _, child := range b.Children {
		bytes += variableBytes(child, from, to)
	}
	return bytes
}
