package loose

import (
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// A surveyor checks JSON and notes its values. Noting a value twice changes nothing, so a record
// that a window cut off can be read again.
type surveyor struct {
	scanner
	objects int64
	scratch []byte
}

func (g *json) newSurveyor() (step, *evidence) {
	s, root := &surveyor{}, &evidence{}
	members := func() {
		if s.object(root, maxColumns, 0); root.seen&documents != 0 {
			s.stop(errs.New(errs.Limit, "the objects have more than %d keys between them", maxColumns))
		}
	}
	var batch grid
	t := template{root: root, nested: func(data []byte, at, field int) (end int) {
		s.reset(data, at)
		s.value(root.fields[field], 0)
		return s.at
	}}
	return func(w *window, end int) (int, error) {
		batch.reset(len(root.fields), surveyedRows)
		t.cut(w, &batch, end)
		var earliest error
		for i := 0; batch.rows > 0 && i < len(t.members); i++ {
			field := t.members[i].field
			if s.observe(root.fields[field], w.data, batch.column(field)); s.err != nil && (earliest == nil || s.failed < w.at) {
				w.at, earliest = s.failed, s.err
			}
		}
		if earliest != nil {
			return 0, earliest
		}
		if batch.rows == batch.most || w.at >= end {
			return batch.rows, nil
		}
		start := w.at
		isRow, err := g.record(w, &s.scanner, members)
		if isRow {
			t.learn(w, start)
			batch.rows++
		}
		return batch.rows, err
	}, root
}

// observe checks and notes the cells of a template, but for the nested values, which it has done.
func (s *surveyor) observe(e *evidence, data []byte, cells []cell) {
	for s.err = nil; len(cells) > 0 && s.err == nil; {
		var done int
		switch e.seen {
		case numbers:
			var integers, fractions digits
			done, integers, fractions = usualNumbers(data, cells, false, true)
			e.numbers.integers.add(integers)
			e.numbers.integers.add(fractions)
		case dates:
			done = e.dates.observeUsual(data, cells, false)
		case booleans:
			done = leading(cells, func(c cell) bool { return !c.quoted && isLiteral(data[c.from:c.to]) })
		case objects, arrays:
			done = leading(cells, func(c cell) bool { return isAbsent(c) || !c.quoted && data[c.from]|0x20 == '{' })
		default:
			if e.seen&texts != 0 {
				done = leading(cells, isPlainText)
			}
		}
		if done == len(cells) {
			return
		}
		if c := cells[done]; !isAbsent(c) {
			from, to := c.withQuotes()
			s.reset(data, from)
			if s.value(e, 0); s.err == nil && s.at != to {
				s.fail("a comma or }")
			}
		}
		cells = cells[done+1:]
	}
}

func isPlainText(c cell) bool { return c.quoted && !c.escaped || isAbsent(c) }

func isLiteral(word []byte) bool {
	return string(word) == "true" || string(word) == "false" || len(word) == 0
}

func (s *surveyor) object(e *evidence, most, depth int) {
	s.objects++
	id, expected := s.objects, 0
	for first := true; s.more(first, '}'); first = false {
		i, key := s.member(e, expected)
		switch known := i >= 0; {
		case s.err != nil:
		case !known && len(e.fields) >= most:
			e.seen |= documents
			s.value(&evidence{seen: texts}, depth)
		case known && e.fields[i].object == id:
			s.stop(errs.Corruptf("an object has the key %.100q twice", e.fields[i].name))
		default:
			if !known {
				i = e.field(borrowed(key))
			}
			e.fields[i].object, expected = id, i+1
			s.value(e.fields[i], depth)
		}
	}
}

func (s *surveyor) value(e *evidence, depth int) {
	switch c := s.peek(); {
	case c == '"':
		if text := s.text(); s.err != nil {
		} else if e.seen&^dates == 0 && e.dates.observe(text, &s.scratch) {
			e.seen = dates
		} else {
			e.seen |= texts
		}
	case depth == page.MaxDepth-1 && (c == '{' || c == '['):
		s.stop(errs.New(errs.Limit, "the JSON nests more than %d deep", depth))
	case c == '{':
		e.seen |= objects
		s.object(e, maxFields, depth+1)
	case c == '[':
		e.seen |= arrays
		for first, element := true, e.elements(); s.more(first, ']'); first = false {
			s.value(element, depth+1)
		}
	default:
		s.scalar(e)
	}
}

func (s *surveyor) scalar(e *evidence) {
	word := s.word()
	if s.at == len(s.data) {
		s.stop(errShort)
		return
	}
	short, whole := shortNumber(s.data, s.at-len(word), s.at)
	d := digits{whole, short.scale, finite}
	switch {
	case whole > 0 && short.scale > 0:
		d.flags |= fractional
	case whole > 0:
	case isNull(word):
		return
	case string(word) == "true" || string(word) == "false":
		e.seen |= booleans
		return
	case isUnbounded(word): // as Python writes them
		d.flags |= unbounded
	default:
		var length int
		if d, length = scanNumber(word); length == 0 || length < len(word) {
			s.at -= len(word)
			s.fail("a value")
		}
	}
	e.seen |= numbers
	e.numbers.integers.add(d)
}
