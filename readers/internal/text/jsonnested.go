package text

import (
	"slices"

	"github.com/go-faster/jx"

	"github.com/lakesql/lakesql/internal/page"
)

// The values that these parsers get were checked for syntax when their line was split.

func (d *jsonLines) arrayParser(t *page.Type) parser {
	element, most := d.newParser(t.Fields[0].Type), mostItems(t)
	var decoder jx.Decoder
	return func(dst *page.Block, value []byte) (err error) {
		items := dst.Children[0]
		switch decoder.ResetBytes(value); {
		case value[0] == '[':
			for iterator, _ := decoder.ArrIter(); err == nil && iterator.Next(); {
				if items.Len >= most {
					return errTooManyItems
				}
				if value, err = decoder.Raw(); err == nil {
					err = element(items, trimSpace(value))
				}
			}
		case d.openX:
			err = element(items, value)
		default:
			return mismatch(value, t)
		}
		dst.EndNested()
		return err
	}
}

type jsonEntry struct{ key, value []byte }

// mapParser keeps the last of entries with one key.
func (d *jsonLines) mapParser(t *page.Type) parser {
	parseValue, most := d.newParser(t.Fields[1].Type), mostItems(t)
	var (
		decoder jx.Decoder
		entries []jsonEntry
		seen    keySet
	)
	addEntries := func(keys, values *page.Block) error {
		seen.start(keys)
		for _, entry := range entries {
			if err := d.appendText(keys, entry.key); err != nil {
				return err
			}
			if !seen.admit(keys) {
				continue
			}
			if err := parseValue(values, entry.value); err != nil {
				return err
			}
		}
		return nil
	}
	return func(dst *page.Block, value []byte) error {
		if value[0] != '{' || t.Fields[0].Type.IsNested() {
			return mismatch(value, t)
		}
		keys, values := dst.Children[0], dst.Children[1]
		decoder.ResetBytes(value)
		entries = entries[:0]
		err := decoder.ObjBytes(func(decoder *jx.Decoder, key []byte) error {
			if keys.Len+len(entries) >= most {
				return errTooManyItems
			}
			value, err := decoder.Raw()
			entries = append(entries, jsonEntry{key, trimSpace(value)})
			return err
		})
		if err == nil {
			err = addEntries(keys, values)
		}
		if err == nil && keys.Len-seen.first < len(entries) {
			dst.Truncate(dst.Len)
			slices.Reverse(entries)
			err = addEntries(keys, values)
		}
		dst.EndNested()
		return err
	}
}

func (d *jsonLines) rowParser(t *page.Type) parser {
	finder, cells, parsers := d.newFinder(t.Fields), make([][]byte, len(t.Fields)), make([]parser, len(t.Fields))
	for i, f := range t.Fields {
		if parsers[i] = appendNull; !f.Unread {
			parsers[i] = d.newParser(f.Type)
		}
	}
	return func(dst *page.Block, value []byte) error {
		if clear(cells); value[0] != '{' || d.find(finder, value, cells) != nil {
			return mismatch(value, t)
		}
		for i, parse := range parsers {
			if err := parse(dst.Children[i], cells[i]); err != nil {
				return err
			}
		}
		dst.EndNested()
		return nil
	}
}
