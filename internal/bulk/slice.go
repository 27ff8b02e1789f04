package bulk

import (
	"context"
	"io"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/govalue"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// Slice takes a slice of structs, of pointers to them, or of maps from names to values.
func Slice(rows reflect.Value) table.Rows {
	element := rows.Type().Elem()
	if IsMap(element) {
		return maps(rows)
	}
	first, stride := rows.UnsafePointer(), element.Size()
	return func(target *table.Definition, zone page.Zone) (table.Snapshot, error) {
		layout, err := NewLayout(element, target, zone)
		if err != nil {
			return nil, err
		}
		return indexed(layout.Columns, rows.Len(), func(dst *page.Page, row int) error {
			return layout.Append(dst, unsafe.Add(first, uintptr(row)*stride))
		}), nil
	}
}

// IsMap reports whether t is a map that can stand for a row.
func IsMap(t reflect.Type) bool { return t.Kind() == reflect.Map && t.Key().Kind() == reflect.String }

// Keys returns the keys that any of a slice of maps has, in order.
func Keys(rows reflect.Value) (keys []reflect.Value) {
	seen := map[string]bool{}
	for _, row := range rows.Seq2() {
		for key := range row.Seq() {
			if !seen[key.String()] {
				seen[key.String()], keys = true, append(keys, key)
			}
		}
	}
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	return keys
}

func maps(rows reflect.Value) table.Rows {
	keys := Keys(rows)
	return func(target *table.Definition, zone page.Zone) (table.Snapshot, error) {
		var columns []page.Field
		var encoders []func(*page.Block, reflect.Value) error
		for _, key := range keys {
			column, err := findColumn(target, key.String(), columns)
			if err != nil {
				return nil, err
			}
			columns, encoders = append(columns, column), append(encoders, govalue.Dynamic(zone))
		}
		return indexedOrEmpty(target, columns, rows.Len(), func(dst *page.Page, row int) error {
			for i, key := range keys {
				value := rows.Index(row).MapIndex(key)
				if name := columns[i].Name; !value.IsValid() && target.Defaults[name] != "" {
					return inColumn(name, errs.New(errs.Invalid, "it has a DEFAULT, so all of the rows or none must have its key"))
				}
				if err := encoders[i](dst.Blocks[i], value); err != nil {
					return inColumn(columns[i].Name, err)
				}
			}
			dst.Len++
			return nil
		})
	}
}

func findColumn(target *table.Definition, name string, taken []page.Field) (page.Field, error) {
	i := page.Find(target.Columns, name)
	switch {
	case i < 0:
		return page.Field{}, errs.New(errs.Invalid, "there is no column %q%s", name, errs.Suggest(name, page.Names(target.Columns)))
	case slices.Contains(page.Names(taken), target.Columns[i].Name):
		return page.Field{}, errs.New(errs.Invalid, "the column %q is given twice", name)
	case isComputed(target, target.Columns[i].Name):
		return page.Field{}, inColumn(name, errs.New(errs.Invalid, "the table generates it"))
	}
	return target.Columns[i], nil
}

// A Column is a slice of values under a column's name.
type Column struct {
	Name   string
	Values reflect.Value
	Nulls  []bool
}

// Columns takes slices of one length.
func Columns(given []Column) table.Rows {
	return func(target *table.Definition, zone page.Zone) (table.Snapshot, error) {
		type source struct {
			encode govalue.Encoder
			first  unsafe.Pointer
			stride uintptr
			nulls  []bool
		}
		var columns []page.Field
		var sources []source
		rows := 0
		for _, c := range given {
			column, err := findColumn(target, c.Name, columns)
			if err != nil {
				return nil, err
			}
			if rows = given[0].Values.Len(); c.Values.Len() != rows || c.Nulls != nil && len(c.Nulls) != rows {
				return nil, inColumn(c.Name, errs.New(errs.Invalid, "it has %d values and %d marks of NULL, and there are %d rows", c.Values.Len(), len(c.Nulls), rows))
			}
			element := c.Values.Type().Elem()
			encode, err := govalue.NewEncoder(element, column.Type, zone)
			if err != nil {
				return nil, inColumn(c.Name, err)
			}
			columns, sources = append(columns, column), append(sources, source{encode, c.Values.UnsafePointer(), element.Size(), c.Nulls})
		}
		return indexedOrEmpty(target, columns, rows, func(dst *page.Page, row int) error {
			for i := range sources {
				if s := &sources[i]; s.nulls != nil && s.nulls[row] {
					dst.Blocks[i].AppendNull()
				} else if err := s.encode(dst.Blocks[i], unsafe.Add(s.first, uintptr(row)*s.stride)); err != nil {
					return inColumn(columns[i].Name, err)
				}
			}
			dst.Len++
			return nil
		})
	}
}

func indexedOrEmpty(target *table.Definition, columns []page.Field, rows int, add func(*page.Page, int) error) (table.Snapshot, error) {
	switch {
	case rows == 0:
		return noRows(target), nil
	case len(columns) == 0:
		return nil, errs.New(errs.Invalid, "the rows name no column")
	}
	return indexed(columns, rows, add), nil
}

func noRows(target *table.Definition) table.Snapshot { return table.Inline(settable(target)) }

// indexed returns rows that add makes one by one, a page at a time and as often as they are asked for.
func indexed(columns []page.Field, rows int, add func(dst *page.Page, row int) error) table.Snapshot {
	return table.Computed(columns, func(context.Context) (page.Source, error) {
		return &indexedSource{page: page.NewPage(columns), rows: rows, add: add}, nil
	})
}

type indexedSource struct {
	page       *page.Page
	next, rows int
	add        func(*page.Page, int) error
}

func (s *indexedSource) Next(context.Context) (*page.Page, error) {
	if s.next == s.rows {
		return nil, io.EOF
	}
	for Truncate(s.page, 0); s.next < s.rows && !isFull(s.page); s.next++ {
		if err := s.add(s.page, s.next); err != nil {
			return nil, page.NotEOF(InRow(s.next, err))
		}
	}
	return s.page, nil
}

func (*indexedSource) Close() error { return nil }

// isFull weighs a page only now and then, since that costs as much as adding a row.
func isFull(p *page.Page) bool {
	return p.Len == page.BatchRows || (p.Len < 16 || p.Len%16 == 0) && p.FlatBytes(0, p.Len) >= page.BatchBytes
}

// Truncate keeps the first rows of a page, and drops any part of a row.
func Truncate(p *page.Page, rows int) {
	p.Len = rows
	for _, b := range p.Blocks {
		if rows == 0 {
			b.Reset(b.Type)
		} else {
			b.Truncate(rows)
		}
	}
}
