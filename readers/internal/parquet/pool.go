package parquet

import (
	"sync"

	"github.com/lakesql/lakesql/internal/page"
)

// Buffers pass from one cursor to the next, or a scan of small files would spend its time making them.
var (
	idleColumns = sync.Pool{New: func() any { return new(column) }}
	idleOutputs = sync.Pool{New: func() any { return new(output) }}
)

const largestIdle = 2 << 20

func newColumn(l *leaf) *column {
	c, _ := idleColumns.Get().(*column)
	c.leaf = l
	return c
}

func (c *column) recycle() {
	c.inflater.release()
	*c = column{
		batch:  batch{defs: c.defs, reps: c.reps},
		dict:   dictionary{private: c.dict.private},
		values: values{decoded: c.values.decoded, integers: c.values.integers, unpacked: c.values.unpacked, bits: hybrid{spare: c.values.bits.spare}},
		window: c.window, flags: c.flags, before: c.before, places: c.places,
	}
	if c.size() <= largestIdle {
		idleColumns.Put(c)
	}
}

func newOutput(t *page.Type) *output {
	o, _ := idleOutputs.Get().(*output)
	o.sqlType = t
	return o
}

func (o *output) recycle() {
	o.root, o.columns, o.block.Dict, o.decoded.Dict = nil, nil, nil, nil
	if o.block.Size()+o.decoded.Size() <= largestIdle {
		idleOutputs.Put(o)
	}
}
