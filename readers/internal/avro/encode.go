package avro

import (
	"math"

	hamba "github.com/hamba/avro/v2"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// An encoder writes the rows of Blocks as the nodes of a schema that writerSchema made.
type encoder struct {
	out     *hamba.Writer
	scratch []byte
}

func (e *encoder) value(n *node, b *page.Block, i int) error {
	null := b.IsNull(i)
	switch {
	case n.wire == wireNull:
		return nil
	case null && !n.tagged:
		return errs.New(errs.Data, "a required Avro field is NULL")
	case null:
		e.out.WriteLong(n.nullTag)
		return nil
	case n.tagged:
		e.out.WriteLong(n.valueTag)
	}
	b, i = b.At(i)
	switch n.wire {
	case wireBoolean:
		e.out.WriteBool(b.Bools[i])
	case wireLong:
		return e.integer(n, b, i)
	case wireFloat:
		e.out.WriteFloat(float32(b.Floats[i]))
	case wireDouble:
		e.out.WriteDouble(b.Floats[i])
	case wireBytes:
		e.out.WriteBytes(b.Bytes(i))
	case wireFixed:
		return e.fixed(n, b, i)
	case wireRecord:
		return e.parts(n, b.Children, i)
	case wireArray:
		return e.array(n, b, i)
	}
	return nil
}

func (e *encoder) parts(n *node, blocks []*page.Block, i int) error {
	for p, part := range n.parts {
		if err := e.value(part, blocks[p], i); err != nil {
			return err
		}
	}
	return nil
}

func (e *encoder) integer(n *node, b *page.Block, i int) error {
	switch {
	case n.meaning == asTime:
		e.out.WriteLong(b.Ints[i] / n.unit)
	case n.meaning != asTimestamp:
		e.out.WriteLong(b.Ints[i])
	case n.unit > 1:
		e.out.WriteLong(page.FloorDiv(b.Stamps[i].Micros, n.unit/1000))
	default:
		stamp := b.Stamps[i]
		if stamp.Micros <= math.MinInt64/1000 || stamp.Micros >= math.MaxInt64/1000 {
			return errs.New(errs.Data, "%s does not fit an Avro timestamp in nanoseconds", page.AppendStamp(nil, stamp, b.Type))
		}
		e.out.WriteLong(stamp.Micros*1000 + int64(stamp.Nanos))
	}
	return nil
}

func (e *encoder) fixed(n *node, b *page.Block, i int) error {
	switch b.Type.Storage() {
	case page.StoreInt:
		e.scratch = page.Widen(b.Ints[i]).AppendBytes(e.scratch[:0], n.size)
	case page.StoreWide:
		e.scratch = b.Wides[i].AppendBytes(e.scratch[:0], n.size)
	default:
		e.scratch = append(e.scratch[:0], b.Bytes(i)...)
	}
	if len(e.scratch) != n.size {
		return errs.New(errs.Data, "%d bytes do not fit an Avro fixed of %d", len(e.scratch), n.size)
	}
	_, err := e.out.Write(e.scratch)
	return err
}

func (e *encoder) array(n *node, b *page.Block, i int) error {
	from, to := b.Span(i)
	if to > from {
		e.out.WriteLong(int64(to - from))
	}
	for item := from; item < to; item++ {
		if err := e.parts(n, b.Children, item); err != nil {
			return err
		}
	}
	e.out.WriteLong(0)
	return nil
}
