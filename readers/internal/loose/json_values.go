package loose

import (
	"cmp"
	"fmt"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// A valueReader adds the scanner's next value to a block.
type valueReader func(dst *page.Block, s *scanner) error

func (*json) newParser(column *evidence, t *page.Type) parser {
	read, s := newValueReader(column, t), &scanner{}
	convert, isPlain := newConverter(column, t), !t.IsNested() && !takesJSON(t)
	p := parser{any: func(dst *page.Block, data []byte, c cell) error {
		if isPlain && !c.escaped {
			return convert(dst, data[c.from:c.to])
		}
		from, to := c.withQuotes()
		s.reset(data[:to], from)
		if err := read(dst, s); err != nil {
			return err
		}
		return s.err
	}}
	if isPlain {
		p.usual = usualParser(column, t)
	}
	return p
}

func newValueReader(e *evidence, t *page.Type) valueReader {
	var opening byte
	var read valueReader
	switch t.Kind {
	case page.Array:
		opening, read = '[', arrayReader(e, t)
	case page.Row:
		opening, read = '{', rowReader(e, t)
	default:
		return scalarReader(e, t)
	}
	return func(dst *page.Block, s *scanner) error {
		if s.peek() == opening {
			return read(dst, s)
		}
		if value := s.skip(); !isNull(value) {
			return errs.New(errs.Data, "the JSON value %.60s is not of type %s", value, t)
		}
		dst.AppendNull()
		return nil
	}
}

func takesJSON(t *page.Type) bool {
	return t.Kind == page.JSON || t.Kind == page.Variant || t.Kind == page.Map
}

// scalarReader gives a text column any other value as it is spelt.
func scalarReader(e *evidence, t *page.Type) valueReader {
	convert := newConverter(e, t)
	return func(dst *page.Block, s *scanner) error {
		if s.peek() == '"' && !takesJSON(t) {
			return convert(dst, s.text())
		}
		value := s.skip()
		if isNull(value) {
			dst.AppendNull()
			return nil
		}
		return convert(dst, value)
	}
}

func arrayReader(e *evidence, t *page.Type) valueReader {
	read := newValueReader(cmp.Or(e.element, &evidence{}), t.Fields[0].Type)
	return func(dst *page.Block, s *scanner) error {
		for first := true; s.more(first, ']'); first = false {
			if err := read(dst.Children[0], s); err != nil {
				return err
			}
		}
		dst.EndNested()
		return nil
	}
}

func rowReader(e *evidence, t *page.Type) valueReader {
	type target struct {
		child int
		read  valueReader
	}
	targets := make([]target, len(e.fields))
	for child, field := range t.Fields {
		if i := e.find(field.Name, t.Fields); i >= 0 && !field.Unread {
			targets[i] = target{child, newValueReader(e.fields[i], field.Type)}
		}
	}
	return func(dst *page.Block, s *scanner) error {
		for first, expected := true, 0; s.more(first, '}'); first = false {
			i, _ := s.member(e, expected)
			if expected = i + 1; i < 0 || targets[i].read == nil {
				s.skip()
			} else if err := targets[i].read(dst.Children[targets[i].child], s); err != nil {
				return fmt.Errorf("field %q: %w", e.fields[i].name, err)
			}
		}
		for _, child := range dst.Children {
			if child.Len == dst.Len {
				child.AppendNull()
			}
		}
		dst.EndNested()
		return nil
	}
}
