package parquet

import (
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// A shredder splits the values of one field into those of its leaves.
type shredder struct {
	name     string
	required bool
	at       levels
	children []*shredder
	leaves   []*leafWriter // all that lie at or below the field
}

// write adds the rows of a column. Only one that is not nested may have a dictionary.
func (s *shredder) write(b *page.Block) (err error) {
	for _, l := range s.leaves {
		l.picked = l.picked[:0]
	}
	if s.children == nil {
		err = s.shredPlain(b)
	} else {
		for row := 0; row < b.Len && err == nil; row++ {
			err = s.shred(b, row, 0)
		}
	}
	for i := 0; i < len(s.leaves) && err == nil; i++ {
		err = s.leaves[i].addPicked(b.Len)
	}
	return err
}

func (s *shredder) errNull() error { return errs.New(errs.Data, "NULL is not allowed in %q", s.name) }

func (s *shredder) shredPlain(b *page.Block) error {
	l, had := s.leaves[0], len(s.leaves[0].defs)
	l.defs = page.Resized(l.defs, had+b.Len)
	defs := l.defs[had:]
	fill(defs, s.at.defined)
	if l.source, l.isShared = b, b.Shape != page.Flat; l.isShared {
		l.source, l.picked = b.Dict, append(l.picked, b.IDs...)
	} else {
		l.picked = page.AllRows(l.picked, b.Len)
	}
	if nulls := l.source.Nulls; nulls != nil {
		kept := l.picked[:0]
		for row, i := range l.picked {
			if nulls[i] {
				defs[row] = 0
			} else {
				kept = append(kept, i)
			}
		}
		if l.picked = kept; s.required && len(kept) < b.Len {
			return s.errNull()
		}
	}
	return nil
}

// shred adds row i of a flat block, as an entry with repetition level rep.
func (s *shredder) shred(b *page.Block, i int, rep uint8) error {
	switch {
	case b.Nulls != nil && b.Nulls[i]:
		if s.required {
			return s.errNull()
		}
		s.endAt(rep, s.at.defined-1)
	case s.children == nil:
		l := s.leaves[0]
		l.source, l.picked = b, append(l.picked, int32(i))
		s.endAt(rep, s.at.defined)
	case b.Type.Kind == page.Row:
		return s.shredChildren(b, i, rep)
	default:
		from, to := b.Span(i)
		if from == to {
			s.endAt(rep, s.at.defined)
		}
		for ; from < to; from, rep = from+1, s.at.repeat+1 {
			if err := s.shredChildren(b, from, rep); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *shredder) shredChildren(b *page.Block, i int, rep uint8) error {
	for j, child := range s.children {
		if err := child.shred(b.Children[j], i, rep); err != nil {
			return err
		}
	}
	return nil
}

// endAt tells every leaf that its path stops at definition level def.
func (s *shredder) endAt(rep, def uint8) {
	for _, l := range s.leaves {
		l.reps, l.defs = append(l.reps, rep), append(l.defs, def)
	}
}
