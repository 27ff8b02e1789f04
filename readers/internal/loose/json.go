package loose

import (
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// json is the grammar of a file of objects: one on each line, one after another, or in one array.
type json struct {
	inArray  bool
	dayFirst table.Known[bool]
}

// sniffJSON moves to the first record.
func sniffJSON(w *window, how *table.Loose) (grammar, error) {
	g := &json{dayFirst: how.DayFirst}
	for {
		s := scanner{data: w.data, at: w.at}
		c := s.peek()
		switch w.at = s.at; {
		case w.at == len(w.data) && !w.final:
			if err := w.slide(); err != nil {
				return nil, err
			}
		case c == '[' && !g.inArray:
			g.inArray, w.at = true, w.at+1
		case w.at == len(w.data) && g.inArray:
			return nil, w.short(cutShort)
		default:
			return g, nil
		}
	}
}

const cutShort = "the JSON is not complete: the file may be cut short"

// resume takes only an object at the start of a line, since an indented one is likely to be nested.
func (*json) resume(text []byte) int {
	if len(text) > 0 && text[0] == '{' {
		return 0
	}
	return -1
}

// record has members read the object that is next, and moves past it and what sets it apart.
func (g *json) record(w *window, s *scanner, members func()) (isRow bool, err error) {
	s.reset(w.data, w.at)
	if isRow = s.peek() == '{'; isRow {
		members()
	} else if !g.inArray || s.peek() != ']' {
		s.fail("an object, which is a row")
	}
	closed := !g.inArray || !s.more(false, ']')
	if s.peek(); s.at < len(s.data) && g.inArray && closed {
		s.fail("the end of the file")
	}
	switch atEnd := s.at == len(s.data); {
	case s.err == errShort, s.err == nil && atEnd && (!w.final || !closed): //nolint:errorlint // it is never wrapped
		return false, w.short(cutShort)
	case s.err != nil:
		w.at = s.failed
		return false, s.err
	}
	w.at = s.at
	return isRow, nil
}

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
	return func(w *window) (bool, error) { return g.record(w, &s.scanner, members) }, root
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
	_, whole, scale, ok := shortNumber(word)
	d := digits{whole, scale, finite}
	switch {
	case ok && scale > 0:
		d.flags |= fractional
	case ok:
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

func (g *json) settle(root *evidence) error {
	if len(root.fields) > maxColumns {
		return errs.New(errs.Limit, "the objects have more than %d keys between them", maxColumns)
	}
	if slices.ContainsFunc(root.fields, isUnnamed) {
		return errs.Unsupportedf("a column for the empty key")
	}
	root.settle(table.Know(false), g.dayFirst)
	return nil
}

func (g *json) newCutter(root *evidence) cutter {
	s := &scanner{}
	var cells []cell
	members := func() {
		clear(cells)
		for first, expected := true, 0; s.more(first, '}'); first = false {
			i, _ := s.member(root, expected)
			var value []byte
			var escaped bool
			if s.peek() == '"' {
				value, escaped = s.str()
			} else {
				value = s.skip()
			}
			if i >= 0 {
				cells[i], expected = cell{from: int32(s.at - len(value)), to: int32(s.at), escaped: escaped}, i+1
			}
		}
	}
	return func(w *window, row []cell) (bool, error) {
		cells = row
		return g.record(w, s, members)
	}
}
