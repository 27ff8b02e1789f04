package iceberg

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
)

type sortOrder struct {
	ID     int         `json:"order-id"`
	Fields []sortField `json:"fields"`
}

type sortField struct {
	Transform string `json:"transform"`
	SourceID  int    `json:"source-id"`
	Direction string `json:"direction"`
	NullOrder string `json:"null-order"`
}

const (
	ascending, descending = "asc", "desc"
	nullsFirst, nullsLast = "nulls-first", "nulls-last"
)

var unsorted = sortOrder{Fields: []sortField{}}

func (m *metadata) sortOrder() sortOrder {
	if at := slices.IndexFunc(m.SortOrders, func(o sortOrder) bool { return o.ID == m.DefaultSortOrderID }); at >= 0 {
		return sortOrder{m.DefaultSortOrderID, orEmpty(m.SortOrders[at].Fields)}
	}
	return unsorted
}

// keys returns the start of the order that plain columns can give. Rows in the order of a column are
// also in that of its days or prefixes, though no longer in any order within those.
func (o sortOrder) keys(s *schema) (keys []table.SortKey) {
	for _, f := range o.Fields {
		c := s.columns[f.SourceID]
		if c == nil || len(c.path) > 1 {
			break
		}
		t := parseTransform(f.Transform, c.Type)
		if t.name != "" && t.name != bucket && t.name != void {
			keys = append(keys, table.SortKey{Column: c.Name, Descending: f.Direction == descending, NullsFirst: f.NullOrder == nullsFirst})
		}
		if t.name != identity {
			break
		}
	}
	return keys
}

var sortItem = regexp.MustCompile(`(?is)^\s*(.+?)(?:\s+(asc|desc))?(?:\s+nulls\s+(first|last))?\s*$`)

// parseSortOrder reads Trino's spelling, in which NULL is the least value unless the item says otherwise.
func parseSortOrder(items []string, s *schema) ([]sortField, error) {
	fields := []sortField{}
	for _, item := range items {
		parts := sortItem.FindStringSubmatch(item)
		if parts == nil {
			return nil, errs.New(errs.Invalid, "%s has an empty item", sortedByOption)
		}
		c, err := s.find("sort", parts[1])
		if err != nil {
			return nil, err
		}
		if len(c.path) > 1 || c.Type.IsNested() || slices.ContainsFunc(fields, func(f sortField) bool { return f.SourceID == c.ID }) {
			return nil, errs.New(errs.Invalid, "cannot sort by %s: each item is another column, of a type that is not nested", item)
		}
		f := sortField{identity, c.ID, ascending, nullsFirst}
		if strings.EqualFold(parts[2], descending) {
			f.Direction, f.NullOrder = descending, nullsLast
		}
		if parts[3] != "" {
			f.NullOrder = "nulls-" + strings.ToLower(parts[3])
		}
		fields = append(fields, f)
	}
	return fields, nil
}

// sortedBy returns the updates that make fields the table's order.
func (m *metadata) sortedBy(fields []sortField) []update {
	next := sortOrder{Fields: fields}
	for _, o := range m.SortOrders {
		switch {
		case !slices.Equal(o.Fields, fields):
			next.ID = max(next.ID, o.ID+1)
		case o.ID == m.DefaultSortOrderID:
			return nil
		default:
			return []update{setDefaultSortOrder{o.ID}}
		}
	}
	if len(fields) == 0 {
		next = unsorted
	} else {
		next.ID = max(next.ID, unsorted.ID+1)
	}
	return []update{addSortOrder{next}, setDefaultSortOrder{lastAdded}}
}
