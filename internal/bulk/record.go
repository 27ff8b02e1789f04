package bulk

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/govalue"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// A Layout takes structs of one type apart into a table's columns. It is for one goroutine.
type Layout struct {
	Columns []page.Field

	indirect bool
	encoders []govalue.Encoder
	computed []govalue.Encoder // these add nothing, and refuse a value for a column that the table fills
	unused   page.Block
}

// NewLayout takes the type of a struct, or of a pointer to one.
func NewLayout(t reflect.Type, target *table.Definition, zone page.Zone) (*Layout, error) {
	l := &Layout{indirect: t.Kind() == reflect.Pointer}
	if l.indirect {
		t = t.Elem()
	}
	if !govalue.IsRecord(t) {
		return nil, errs.New(errs.Invalid, "a row must be a struct or a pointer to one, not a %s", t)
	}
	fields, err := govalue.Match(t, target.Columns)
	if err != nil {
		return nil, err
	}
	l.unused.Reset(page.Of(page.Boolean))
	for i, column := range target.Columns {
		switch field := fields[i]; {
		case field == nil:
		case isComputed(target, column.Name):
			l.computed = append(l.computed, field.Within(t, requireZero(field.Go.Type, column.Name)))
		default:
			encode, err := govalue.NewEncoder(field.Go.Type, column.Type, zone)
			if err != nil {
				return nil, inColumn(column.Name, err)
			}
			if _, numbered := target.Identities[column.Name]; numbered {
				encode = zeroAsNull(encode)
			}
			l.Columns, l.encoders = append(l.Columns, column), append(l.encoders, field.Within(t, encode))
		}
	}
	if l.Columns == nil {
		return nil, errs.New(errs.Invalid, "a %s has no field for a column that takes values", t)
	}
	return l, nil
}

func inColumn(name string, err error) error { return fmt.Errorf("column %q: %w", name, err) }

func isComputed(target *table.Definition, column string) bool {
	_, generated := target.Generated[column]
	return generated || target.Identities[column].Always
}

func settable(target *table.Definition) []page.Field {
	return slices.DeleteFunc(slices.Clone(target.Columns), func(c page.Field) bool { return isComputed(target, c.Name) })
}

func requireZero(t reflect.Type, column string) govalue.Encoder {
	return func(_ *page.Block, p unsafe.Pointer) error {
		if reflect.NewAt(t, p).Elem().IsZero() {
			return nil
		}
		return inColumn(column, errs.New(errs.Invalid, "the table generates it, so its field must be zero"))
	}
}

// zeroAsNull has the table number a struct whose id was left unset.
func zeroAsNull(encode govalue.Encoder) govalue.Encoder {
	return func(dst *page.Block, p unsafe.Pointer) error {
		err := encode(dst, p)
		if last := dst.Len - 1; err == nil && dst.Ints[last] == 0 {
			dst.MakeNulls()[last] = true
		}
		return err
	}
}

// Append adds the row at p. After an error, dst may hold part of it.
func (l *Layout) Append(dst *page.Page, p unsafe.Pointer) error {
	if l.indirect {
		if p = *(*unsafe.Pointer)(p); p == nil {
			return errs.New(errs.Invalid, "it is nil")
		}
	}
	for _, check := range l.computed {
		if err := check(&l.unused, p); err != nil {
			return err
		}
		l.unused.Truncate(0)
	}
	for i, encode := range l.encoders {
		if err := encode(dst.Blocks[i], p); err != nil {
			return inColumn(l.Columns[i].Name, err)
		}
	}
	dst.Len++
	return nil
}

// InRow says which row, counted from 0, an error is about.
func InRow(row int, err error) error { return fmt.Errorf("row %d: %w", row, err) }
