package avro

import (
	"bytes"
	"math"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// A target joins a node to the Block that takes its values. Without a block, they are stepped over.
type target struct {
	*node
	block   *page.Block
	targets []target // one for each of the node's parts
}

// A decoder appends rows to the Blocks of its targets.
type decoder struct {
	input
	clock clock
	cells int64 // Block entries that the items of arrays have filled in this batch
}

// isNull consumes the branch number of a tagged node.
func (d *decoder) isNull(n *node) bool {
	tag := d.long()
	if tag == n.valueTag && tag >= 0 {
		return false
	}
	if tag != n.nullTag || tag < 0 {
		d.fail(errs.Corruptf("an Avro union has no branch %d", tag))
	}
	return true
}

func (d *decoder) value(t *target) {
	b := t.block
	if b == nil {
		d.skip(t.node)
		return
	}
	if t.tagged && d.isNull(t.node) {
		b.AppendNull()
		return
	}
	switch t.wire {
	case wireNull:
		b.AppendNull()
	case wireBoolean:
		v := d.take(1)
		b.AppendBool(len(v) == 1 && v[0] != 0)
	case wireLong:
		d.integer(t.node, b)
	case wireFloat:
		b.AppendFloat(float64(math.Float32frombits(d.uint32())))
	case wireDouble:
		b.AppendFloat(math.Float64frombits(d.uint64()))
	case wireBytes:
		d.binary(t.node, b, d.bytes())
	case wireFixed:
		d.binary(t.node, b, d.take(int64(t.size)))
	case wireEnum:
		d.enum(t.node, b)
	case wireRecord:
		for i := range t.targets {
			d.value(&t.targets[i])
		}
		b.EndNested()
	case wireArray:
		d.array(t)
	case wireUnion:
		d.union(t)
	}
}

func (d *decoder) integer(n *node, b *page.Block) {
	v := d.long()
	switch n.typ.Kind {
	case page.BigInt:
		b.AppendInt(v)
	case page.Timestamp, page.TimestampTZ:
		stamp, ok := d.clock.stamp(v, n.unit)
		if !ok {
			d.fail(errs.New(errs.Data, "the Avro timestamp %d is out of range", v))
		}
		b.AppendStamp(stamp)
	case page.Time:
		if v < 0 || v >= page.SecondsPerDay*1e9/n.unit {
			d.fail(errs.Corruptf("the Avro time %d is outside the day", v))
		}
		b.AppendInt(v * n.unit)
	default:
		if v != int64(int32(v)) {
			d.fail(errs.Corruptf("the Avro int %d needs more than 32 bits", v))
		}
		if n.typ.Kind == page.Date {
			v = d.clock.date(v)
		}
		b.AppendInt(v)
	}
}

func (d *decoder) binary(n *node, b *page.Block, v []byte) {
	switch n.meaning {
	case asDecimal:
		unscaled, err := format.Decimal(v, n.scale, n.typ)
		if err != nil {
			d.fail(err)
		}
		b.AppendDecimal(unscaled)
	case asChar:
		b.AppendBytes(bytes.TrimRight(v, " "))
	case asDuration:
		parts := input{data: v}
		for _, child := range b.Children {
			child.AppendInt(int64(parts.uint32()))
		}
		b.EndNested()
	default:
		b.AppendBytes(v)
	}
}

func (d *decoder) enum(n *node, b *page.Block) {
	i := d.long()
	if uint64(i) >= uint64(len(n.symbols)) {
		d.fail(errs.Corruptf("an Avro enum has no symbol %d", i))
		b.AppendNull()
		return
	}
	d.charge(int64(len(n.symbols[i])/bytesPerCell), 1)
	b.AppendText(n.symbols[i])
}

// charge bounds the work of one row, as an item can take no bytes of the file and fill many cells.
func (d *decoder) charge(count, cells int64) {
	if count > maxCells || count*cells > maxCells-d.cells {
		d.fail(errs.New(errs.Limit, "an Avro row holds more than %d values", maxCells))
		return
	}
	d.cells += count * cells
}

func itemCells(array *node) (cells int64) {
	for _, part := range array.parts {
		cells += int64(part.cells)
	}
	return cells
}

func (d *decoder) array(t *target) {
	for count, _ := d.items(); count > 0; count, _ = d.items() {
		for d.charge(count, itemCells(t.node)); count > 0 && d.err == nil; count-- {
			for i := range t.targets {
				d.value(&t.targets[i])
			}
		}
	}
	t.block.EndNested()
}

// branch returns the position among n's parts of the branch that comes next, or -1 for null.
func (d *decoder) branch(n *node) int {
	tag := d.long()
	switch {
	case n.nullTag >= 0 && tag == n.nullTag:
		return -1
	case n.nullTag >= 0 && tag > n.nullTag:
		tag--
	}
	if uint64(tag) >= uint64(len(n.parts)) {
		d.fail(errs.Corruptf("an Avro union has no branch %d", tag))
		return -1
	}
	return int(tag)
}

func (d *decoder) union(t *target) {
	chosen := d.branch(t.node)
	if chosen < 0 {
		t.block.AppendNull()
		return
	}
	t.block.Children[0].AppendInt(int64(chosen))
	for i := range t.targets {
		if i == chosen {
			d.value(&t.targets[i])
		} else {
			t.block.Children[i+1].AppendNull()
		}
	}
	t.block.EndNested()
}

func (d *decoder) skip(n *node) {
	if n.tagged && d.isNull(n) {
		return
	}
	switch n.wire {
	case wireBoolean:
		d.take(1)
	case wireLong, wireEnum:
		d.long()
	case wireFloat:
		d.take(4)
	case wireDouble:
		d.take(8)
	case wireBytes:
		d.bytes()
	case wireFixed:
		d.take(int64(n.size))
	case wireRecord:
		for _, part := range n.parts {
			d.skip(part)
		}
	case wireArray:
		d.skipArray(n)
	case wireUnion:
		if chosen := d.branch(n); chosen >= 0 {
			d.skip(n.parts[chosen])
		}
	}
}

func (d *decoder) skipArray(n *node) {
	for count, size := d.items(); count > 0; count, size = d.items() {
		if size >= 0 {
			d.take(size)
			continue
		}
		for d.charge(count, itemCells(n)); count > 0 && d.err == nil; count-- {
			for _, part := range n.parts {
				d.skip(part)
			}
		}
	}
}
