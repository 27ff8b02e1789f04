package cast

import (
	"errors"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
)

var (
	errNullKey      = errors.New("a map key cannot be NULL")
	errDuplicateKey = errors.New("duplicate map keys are not allowed")
)

func (r rules) nested(from, to *page.Type) appender {
	if len(from.Fields) != len(to.Fields) {
		return nil
	}
	parts := make([]appender, len(to.Fields))
	for k := range parts {
		if parts[k] = r.find(from.Fields[k].Type, to.Fields[k].Type); parts[k] == nil {
			return nil
		}
	}
	newKeys := to.Kind == page.Map && !r.scanning() && !r.relabels(from.Fields[0].Type, to.Fields[0].Type)
	return func(dst, src *page.Block, i int) error {
		first, end := i, i+1
		if to.Kind != page.Row {
			first, end = src.Span(i)
		}
		for k, part := range parts {
			for j := first; j < end; j++ {
				if err := part.orNull(dst.Children[k], src.Children[k], j); err != nil {
					return err
				}
			}
		}
		if newKeys {
			return EndMap(dst)
		}
		dst.EndNested()
		return nil
	}
}

// EndMap is EndNested for a MAP whose keys may be NULL or repeat, either of which is an error.
func EndMap(dst *page.Block) error {
	keys, first := dst.Children[0], int(dst.Offsets[dst.Len])
	var buf [32]int
	sorted := buf[:0]
	for k := first; k < keys.Len; k++ {
		if keys.IsNull(k) {
			return errNullKey
		}
		sorted = append(sorted, k)
	}
	order := func(a, b int) int { return page.Compare(keys, a, keys, b) }
	slices.SortFunc(sorted, order)
	for k := 1; k < len(sorted); k++ {
		if order(sorted[k-1], sorted[k]) == 0 {
			return errDuplicateKey
		}
	}
	dst.EndNested()
	return nil
}
