package parquet

import (
	parquetgo "github.com/parquet-go/parquet-go"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// leafWriter gathers one leaf's values, with their levels, for a run of whole rows.
type leafWriter struct {
	encode  encoder
	binary  bool
	values  []parquetgo.Value
	scratch []byte
	err     error
}

func (w *leafWriter) outOfRange(b *page.Block, i int) {
	w.err = errs.New(errs.Data, "%s is outside the range of a Parquet %s", page.AppendText(nil, b, i), b.Type)
}

// shred adds row i of b, as an entry with repetition level rep.
func (s *shredder) shred(b *page.Block, i int, rep uint8) error {
	b, i = b.At(i)
	switch {
	case b.Nulls != nil && b.Nulls[i]:
		if s.required {
			return errs.New(errs.Data, "NULL is not allowed in %q", s.name)
		}
		s.endAt(rep, s.at.defined-1)
	case s.children == nil:
		w := s.leaves[0]
		w.values = append(w.values, w.encode(w, b, i).Level(int(rep), int(s.at.defined), 0))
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
	for _, w := range s.leaves {
		w.values = append(w.values, parquetgo.NullValue().Level(int(rep), int(def), 0))
	}
}
