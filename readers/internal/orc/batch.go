package orc

import (
	"slices"

	"github.com/scritchley/orc/proto"

	"github.com/lakesql/lakesql/internal/page"
)

const batchTarget = page.BatchBytes

// A sizer estimates the decoded bytes of rows, to fit a batch to batchTarget.
type sizer struct {
	fixed    int64   // bytes that every row takes
	variable []sized // columns whose size only statistics can tell
}

type sized struct {
	id    int
	width int64 // of each value, for a column inside a list; otherwise that is part of fixed
}

var widths = [...]int64{
	page.StoreBool: 1, page.StoreInt: 8, page.StoreFloat: 8, page.StoreWide: 16, page.StoreStamp: 16,
	page.StoreBytes: 4, page.StoreList: 4, page.StoreRow: 0,
}

func (z *sizer) add(n *node, wanted *page.Type, inList bool) {
	switch width := widths[n.typ.Storage()]; {
	case inList:
		z.variable = append(z.variable, sized{n.id, width})
	case n.typ.Storage() == page.StoreBytes:
		z.variable = append(z.variable, sized{id: n.id})
		fallthrough
	default:
		z.fixed += width
	}
	for i, child := range n.children {
		if n.kind == proto.Type_UNION {
			z.add(child, child.typ, inList)
		} else if !wanted.Fields[i].Unread {
			z.add(child, wanted.Fields[i].Type, inList || n.isList())
		}
	}
}

// variableBytes adds up the statistics of some rows. It is a float because they may be damaged.
func (z *sizer) variableBytes(statsOf func(id int) *proto.ColumnStatistics) (bytes float64) {
	for _, column := range z.variable {
		stats := statsOf(column.id)
		text := max(0, stats.GetStringStatistics().GetSum(), stats.GetBinaryStatistics().GetSum())
		bytes += float64(stats.GetNumberOfValues())*float64(column.width) + float64(text)
	}
	return bytes
}

// fit returns how many rows make a batch, if the given rows take variableBytes.
func (z *sizer) fit(variableBytes float64, rows int64) int {
	perRow := float64(z.fixed) + variableBytes/float64(rows)
	return int(max(1, min(page.BatchRows, batchTarget/max(perRow, 1))))
}

// measure returns the size of a batch in each row group, or one size for the whole stripe. It reads
// the row index only if some group could be too heavy for a full batch.
func (z *sizer) measure(s *stripeReader) ([]int, error) {
	if len(z.variable) == 0 {
		return []int{z.fit(0, 1)}, nil
	}
	stats := s.file.statsOf(s.number)
	total := z.variableBytes(stats)
	known := stats(z.variable[0].id) != nil
	if s.groups() == 1 || known && z.fit(total, page.BatchRows) == page.BatchRows {
		return []int{z.fit(total, s.rows)}, nil
	}
	ids := make([]int, len(z.variable))
	for i, column := range z.variable {
		ids[i] = column.id
	}
	if err := s.loadIndexes(ids); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(ids, func(id int) bool { return s.indexes[id] == nil }) {
		return []int{z.fit(total, s.rows)}, nil
	}
	sizes := make([]int, s.groups())
	for group := range sizes {
		bytes := z.variableBytes(func(id int) *proto.ColumnStatistics { return s.indexes[id][group].Statistics })
		sizes[group] = z.fit(bytes, s.groupRows(int64(group)))
	}
	return sizes, nil
}
