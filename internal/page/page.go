package page

import (
	"context"
	"io"
)

// BatchRows is the usual most rows of a page. Consumers must cope with more.
const BatchRows = 1024

// A Page is one Block per column. It knows its row count even with no columns.
type Page struct {
	Len    int
	Blocks []*Block
}

// A Source yields pages.
type Source interface {
	// Next returns a page of at least one row, borrowed until the next call, or io.EOF.
	Next(context.Context) (*Page, error)
	// Close stops all work and waits for it. It may be called at any point, and more than once.
	Close() error
}

// NewPage returns a page of empty flat blocks.
func NewPage(fields []Field) *Page {
	p := &Page{Blocks: make([]*Block, len(fields))}
	for i := range fields {
		p.Blocks[i] = NewBlock(fields[i].Type)
	}
	return p
}

// AppendRow adds one value to each flat block.
func (p *Page) AppendRow(values ...Value) {
	for i, b := range p.Blocks {
		b.AppendValue(values[i])
	}
	p.Len++
}

// Copy makes p, which may be the zero Page, a copy of src.
func (p *Page) Copy(src *Page) {
	p.fit(src.Len, len(src.Blocks))
	for i, b := range p.Blocks {
		b.Copy(src.Blocks[i])
	}
}

// Select makes p, which may be the zero Page, the given rows of src.
func (p *Page) Select(src *Page, rows []int32) {
	p.fit(len(rows), len(src.Blocks))
	for i, b := range p.Blocks {
		b.Select(src.Blocks[i], rows)
	}
}

func (p *Page) fit(rows, columns int) {
	for len(p.Blocks) < columns {
		p.Blocks = append(p.Blocks, new(Block))
	}
	p.Len, p.Blocks = rows, p.Blocks[:columns]
}

// Slice returns a read-only view of rows from up to to.
func (p *Page) Slice(from, to int) *Page {
	view := &Page{Len: to - from, Blocks: make([]*Block, len(p.Blocks))}
	for i, b := range p.Blocks {
		view.Blocks[i] = b.Slice(from, to)
	}
	return view
}

// Size returns the bytes of p's buffers.
func (p *Page) Size() (size int64) {
	for _, b := range p.Blocks {
		size += b.Size()
	}
	return size
}

// SizeWithDictionaries is Size for an owner of the dictionaries too.
func (p *Page) SizeWithDictionaries() int64 {
	size := p.Size()
	for _, b := range p.Blocks {
		if b.Dict != nil {
			size += b.Dict.Size()
		}
	}
	return size
}

// AllRows returns the positions 0 up to n, in buf's storage.
func AllRows(buf []int32, n int) []int32 {
	buf = Resized(buf, n)
	for i := range buf {
		buf[i] = int32(i)
	}
	return buf
}

// SourceOf returns a Source that yields the given pages.
func SourceOf(pages ...*Page) Source { return &fixedSource{pages} }

type fixedSource struct{ pages []*Page }

func (s *fixedSource) Next(context.Context) (*Page, error) {
	for len(s.pages) > 0 {
		p := s.pages[0]
		if s.pages = s.pages[1:]; p.Len > 0 {
			return p, nil
		}
	}
	return nil, io.EOF
}

func (s *fixedSource) Close() error { return nil }

// Drain hands each page of src to use, and closes src.
func Drain(ctx context.Context, src Source, use func(*Page) error) (err error) {
	defer func() {
		if closeErr := src.Close(); err == nil {
			err = closeErr
		}
	}()
	for {
		p, err := src.Next(ctx)
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a truncated file, not the end
			return nil
		}
		if err == nil {
			err = use(p)
		}
		if err != nil {
			return err
		}
	}
}
