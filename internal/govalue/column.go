package govalue

import (
	"reflect"
	"time"

	"github.com/lakesql/lakesql/internal/page"
)

// class is the Go type of a column's values.
type class uint8

const (
	asText class = iota
	asInt
	asFloat
	asBool
	asTime
	asBytes
)

func classOf(t *page.Type) class {
	switch t.Kind {
	case page.TinyInt, page.SmallInt, page.Integer, page.BigInt:
		return asInt
	case page.Real, page.Double:
		return asFloat
	case page.Boolean:
		return asBool
	case page.Date, page.Timestamp, page.TimestampTZ:
		return asTime
	case page.Varbinary:
		return asBytes
	}
	return asText
}

var goTypes = [...]reflect.Type{
	asText: reflect.TypeFor[string](), asInt: reflect.TypeFor[int64](), asFloat: reflect.TypeFor[float64](),
	asBool: reflect.TypeFor[bool](), asTime: reflect.TypeFor[time.Time](), asBytes: reflect.TypeFor[[]byte](),
}

// Lifetime says how long converted values must stay where they are.
type Lifetime bool

// The lifetimes.
const (
	UntilNextLoad Lifetime = false // the next Load reuses their slices
	Lasting       Lifetime = true  // they are never overwritten, so an interface may point at them
)

// A Column converts the blocks of one result column.
type Column struct {
	class class
	t     *page.Type

	*values         // of the current block: &own, or &shared
	ids     []int32 // if not nil, row i is at ids[i] in values

	own, shared values
	dict        *page.Block
	dictRows    int // rows that have used dict so far
	dictLoaded  bool
	flat        page.Block
	zeros       []int32
	spelling    spelling
	gathered    values
}

// Columns returns a Column for each field.
func Columns(fields []page.Field) []Column {
	columns := make([]Column, len(fields))
	for i, field := range fields {
		columns[i].class, columns[i].t = classOf(field.Type), field.Type
	}
	return columns
}

// GoType returns the type of the values that are not NULL.
func (c *Column) GoType() reflect.Type { return goTypes[c.class] }

// Load converts a block. With UntilNextLoad, the block must stay valid as long as its values are used.
func (c *Column) Load(b *page.Block, lifetime Lifetime) {
	if b.Shape != page.Flat && c.sharesDictionary(b) {
		c.values, c.ids = &c.shared, b.IDs
		if b.Shape == page.Constant {
			c.zeros = append(c.zeros, make([]int32, max(b.Len-len(c.zeros), 0))...)
			c.ids = c.zeros[:b.Len]
		}
		return
	}
	c.values, c.ids = &c.own, nil
	c.convert(&c.own, c.flat.Flatten(b), lifetime)
}

// sharesDictionary converts a dictionary once, as soon as enough rows have used it to repay that.
func (c *Column) sharesDictionary(b *page.Block) bool {
	if b.Dict != c.dict {
		c.dict, c.dictRows, c.dictLoaded = b.Dict, 0, false
	}
	if c.dictRows += b.Len; !c.dictLoaded && c.dictRows >= b.Dict.Len {
		c.convert(&c.shared, b.Dict, Lasting)
		c.dictLoaded = true
	}
	return c.dictLoaded
}

// locate returns where a row is in c.values, and whether it is NULL.
func (c *Column) locate(row int) (i int, null bool) {
	if c.ids != nil {
		row = int(c.ids[row])
	}
	return row, c.nulls != nil && c.nulls[row]
}
