package parquet

import (
	"context"
	"fmt"
	"io"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// batchBytes is about the most that a batch of wide rows decodes to.
const batchBytes = page.BatchBytes

// entryBytes is about what a value of a nested column takes, with its levels.
const entryBytes = 32

// sparseRows is how many rows a wanted one must stand for before passing the others beats
// decoding them.
const sparseRows = 48

// An output is a top-level column that a cursor decodes.
type output struct {
	root           *part
	sqlType        *page.Type
	columns        []*column
	block, decoded page.Block // decoded holds a batch's rows before the wanted ones are picked
}

type cursor struct {
	file     *file
	outputs  []*output
	columns  []*column // of all outputs
	mostRows int

	group     *rowGroup
	spans     []span // the rows of the group that are still to come
	first     int64  // of the batch, within the group
	nextRows  int    // grows from 1, so that the first row comes soon
	groupRows int    // the most for the current group
}

// A span is the rows of a row group from one up to another.
type span struct{ from, to int64 }

func (f *file) NewCursor(columns []format.Column, mostRows int) (format.Cursor, error) {
	c := &cursor{file: f, mostRows: max(mostRows, 1), nextRows: 1}
	for _, wanted := range columns {
		n, t := fieldAt(f.nodes[wanted.Index], wanted)
		o := newOutput(t)
		o.root = o.plan(n, t)
		for _, col := range o.columns {
			if col.leaf.refusal != nil {
				return nil, col.explain(col.leaf.refusal)
			}
			col.lazy, col.topLevel = wanted.Lazy, o.root.leaf != nil && o.root.stored == nil
		}
		c.outputs, c.columns = append(c.outputs, o), append(c.columns, o.columns...)
	}
	return c, nil
}

// fieldAt returns the node to read for a column, and its type. The levels of a field tell when a ROW
// around it is NULL, so it reads as a top-level column does.
func fieldAt(root *node, wanted format.Column) (*node, *page.Type) {
	n, t := root, wanted.Type
	for _, i := range wanted.Field {
		if n.stored != nil {
			return root, wanted.Type
		}
		n, t = n.children[i], t.Fields[i].Type
	}
	return n, t
}

// plan makes the part that reads n as type t, and a column for each leaf that t does not mark Unread.
func (o *output) plan(n *node, t *page.Type) *part {
	p := &part{node: n}
	if n.stored != nil {
		t = n.stored
	}
	if n.leaf != nil {
		p.guide = newColumn(n.leaf)
		o.columns = append(o.columns, p.guide)
	}
	p.children = make([]*part, len(n.children))
	for i, child := range n.children {
		if p.children[i] = (&part{node: child}); !t.Fields[i].Unread {
			p.children[i] = o.plan(child, t.Fields[i].Type)
		}
		if p.guide == nil {
			p.guide = p.children[i].guide
		}
	}
	if p.guide == nil && len(n.children) > 0 { // only a leaf can tell where the field is NULL
		p.children[0] = o.plan(n.children[0], t.Fields[0].Type)
		p.guide = p.children[0].guide
	}
	return p
}

func (c *column) explain(err error) error { return fmt.Errorf("column %q: %w", c.leaf.path, err) }

func (c *cursor) Seek(ctx context.Context, in *format.Input, unit int, predicates []format.Predicate) (bool, error) {
	c.group = &c.file.groups[unit]
	c.spans = []span{{0, c.group.rows}}
	var rowBytes int64
	for _, col := range c.columns {
		ch, err := c.file.chunk(unit, col.leaf)
		if err != nil {
			return false, err
		}
		if err := col.turnTo(&ch, c.group.rows); err != nil {
			return false, col.explain(err)
		}
		rowBytes += min(max(ch.plainBytes/c.group.rows, ch.values/c.group.rows*entryBytes), batchBytes)
	}
	c.groupRows = int(min(int64(c.mostRows), max(batchBytes/(rowBytes+1), 1)))

	tests := c.file.testsOf(unit, predicates)
	if may, err := c.mayMatchBlooms(ctx, in, tests); !may || err != nil {
		return false, err
	}
	if err := c.narrowByIndex(ctx, in, tests); len(c.spans) == 0 || err != nil {
		return false, err
	}
	if err := c.openStreams(ctx, in); err != nil {
		return false, err
	}
	return c.mayMatchDictionaries(tests)
}

// openStreams gives each column the bytes that hold the spans.
func (c *cursor) openStreams(ctx context.Context, in *format.Input) error {
	ranges := make([]format.Range, 0, len(c.columns))
	targets := make([]**format.Stream, 0, len(c.columns))
	for _, col := range c.columns {
		pages := col.chunk.pages
		if len(col.locations) > 0 {
			at := pageOf(col.locations, c.spans[0].from)
			first, last := col.locations[at], col.locations[pageOf(col.locations, c.spans[len(c.spans)-1].to-1)]
			front := format.Range{Offset: pages.offset, Length: col.locations[0].offset - pages.offset, Lazy: col.lazy}
			pages, col.row = extent{first.offset, last.end() - first.offset}, first.firstRow
			if col.chunk.idPages == 0 || at < col.chunk.idPages {
				ranges, targets = append(ranges, front), append(targets, &col.front)
			} else if err := col.reserveFront(ctx, in, front); err != nil {
				return err
			}
		}
		ranges = append(ranges, format.Range{Offset: pages.offset, Length: pages.length, Lazy: col.lazy})
		targets = append(targets, &col.stream)
	}
	streams, err := in.Streams(ctx, ranges)
	for i, s := range streams {
		*targets[i] = s
	}
	return err
}

// reserveFront keeps a dictionary within reach that the wanted pages should not need. On its own,
// the stream is not fetched along with the others.
func (c *column) reserveFront(ctx context.Context, in *format.Input, front format.Range) error {
	front.Lazy = true
	streams, err := in.Streams(ctx, []format.Range{front})
	if err == nil {
		c.front = streams[0]
	}
	return err
}

func (c *cursor) Next() (format.Batch, error) {
	if len(c.spans) == 0 {
		return format.Batch{}, io.EOF
	}
	rest := &c.spans[0]
	n := min(int64(min(c.nextRows, c.groupRows)), rest.to-rest.from)
	c.first, c.nextRows = rest.from, min(2*c.nextRows, c.mostRows)
	if rest.from += n; rest.from == rest.to {
		c.spans = c.spans[1:]
	}
	return format.Batch{First: c.group.firstRow + c.first, Len: int(n)}, nil
}

func (c *cursor) Decode(column int, rows []int32) (*page.Block, error) {
	o, last := c.outputs[column], int(rows[len(rows)-1])
	defer c.fitBatches(o, last+1)
	if covered := last + 1 - int(rows[0]); covered == len(rows) || covered >= sparseRows*len(rows) {
		return &o.block, o.decode(&o.block, c.first, rows, len(rows))
	}
	if len(o.columns) == 1 && o.columns[0].topLevel {
		return &o.block, o.decodeAmong(c.first, rows)
	}
	if err := o.decode(&o.decoded, c.first, nil, last+1); err != nil {
		return nil, err
	}
	o.block.Select(&o.decoded, rows)
	return &o.block, nil
}

// fitBatches shortens the row group's batches if the last was far wider than its average row implied.
func (c *cursor) fitBatches(o *output, rows int) {
	var size int64
	for _, col := range o.columns {
		size += int64(col.entries)*entryBytes + int64(len(col.out.Data))
	}
	size = max(size, int64(len(o.decoded.Data)))
	o.decoded.Data = o.decoded.Data[:0]
	if size > batchBytes {
		c.groupRows = min(c.groupRows, int(max(int64(rows)*batchBytes/size, 1)))
	}
}

// decode reads n rows into dst: the given ones, counted from first, or if rows is nil the first n.
func (o *output) decode(dst *page.Block, first int64, rows []int32, n int) error {
	dst.Reset(o.sqlType)
	o.root.begin(dst)
	if rows != nil && int(rows[n-1]-rows[0]) == n-1 {
		first, rows = first+int64(rows[0]), nil
	}
	for _, col := range o.columns {
		if err := col.readRows(first, rows, n); err != nil {
			return col.explain(err)
		}
	}
	if err := o.root.finish(dst, n); err != nil {
		return fmt.Errorf("column %q: %w", o.root.Name, err)
	}
	return nil
}

// decodeAmong reads a primitive column up to the last of the rows, and finishes only those.
func (o *output) decodeAmong(first int64, rows []int32) error {
	col := o.columns[0]
	o.decoded.Reset(o.sqlType)
	o.block.Reset(o.sqlType)
	col.begin(&o.decoded)
	err := col.read(first, int(rows[len(rows)-1])+1)
	if err == nil {
		err = col.narrow(&o.block, rows)
	}
	if err == nil {
		err = col.finish()
	}
	if err != nil {
		return col.explain(err)
	}
	return nil
}

func (c *column) readRows(first int64, rows []int32, n int) error {
	if rows == nil {
		return c.read(first, n)
	}
	for len(rows) > 0 {
		run := 1
		for run < len(rows) && rows[run] == rows[run-1]+1 {
			run++
		}
		if err := c.read(first+int64(rows[0]), run); err != nil {
			return err
		}
		rows = rows[run:]
	}
	return nil
}

func (c *cursor) Footprint() (size int64) {
	for _, o := range c.outputs {
		size += o.block.Size() + o.decoded.Size()
	}
	for _, col := range c.columns {
		size += col.size()
	}
	return size
}

func (c *cursor) Close() {
	for _, col := range c.columns {
		col.recycle()
	}
	for _, o := range c.outputs {
		o.recycle()
	}
	c.outputs, c.columns = nil, nil
}
