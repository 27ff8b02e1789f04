package delta

import (
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// A rowDecoder turns the rows of a Parquet checkpoint into actions.
type rowDecoder struct {
	parser
	line []byte
	flat page.Block
}

// parseColumn adds the actions in b, which are of the given kind.
func (d *rowDecoder) parseColumn(run *actions, f logFile, kind string, b *page.Block) error {
	if b.Shape == page.Constant && b.IsNull(0) {
		return nil
	}
	for row := range b.Len {
		if holdsAction(b, row) {
			d.line = append(page.AppendQuoted(append(d.line[:0], '{'), kind), ':')
			d.line = append(page.AppendJSON(d.line, b, row), '}')
			if err := d.parseLine(run, d.line); err != nil {
				return malformed("an action of "+f.Path, err)
			}
		}
	}
	return nil
}

// appendAdds is parseColumn for adds, of which there may be millions. They share one allocation for text.
func (d *rowDecoder) appendAdds(run *actions, b *page.Block) error {
	columns := d.flat.Flatten(b).Children
	var text strings.Builder
	text.Grow(textBytes(columns[addPath]) + textBytes(columns[addStats]))
	keep := func(data []byte) string {
		text.Write(data)
		return text.String()[text.Len()-len(data):]
	}
	for row := range b.Len {
		if columns[addPath].IsNull(row) {
			continue
		}
		f := file{path: keep(columns[addPath].Bytes(row)), size: intAt(columns[addSize], row), time: intAt(columns[addTime], row)}
		if !columns[addPartition].IsNull(row) {
			if d.line = page.AppendJSON(d.line[:0], columns[addPartition], row); string(d.line) != d.partition {
				d.partition = string(d.line)
			}
			f.partition = d.partition
		}
		if !columns[addStats].IsNull(row) {
			f.stats = keep(columns[addStats].Bytes(row))
		} else if len(columns) > addFieldCount && !columns[addFieldCount].IsNull(row) {
			d.line = page.AppendJSON(d.line[:0], columns[addFieldCount], row)
			f.stats = string(d.line)
		}
		if v := columns[addVector]; holdsAction(v, row) {
			if v.Children[1].IsNull(row) {
				return errs.Corruptf("the deletion vector of %s has no path", f.path)
			}
			f.vector = &vector{
				string(v.Children[0].Bytes(row)), string(v.Children[1].Bytes(row)),
				intAt(v.Children[2], row), intAt(v.Children[3], row), intAt(v.Children[4], row),
			}
		}
		if !columns[addBaseRow].IsNull(row) {
			f.traced().BaseRowID = new(intAt(columns[addBaseRow], row))
		}
		if !columns[addRowVersion].IsNull(row) {
			f.traced().RowVersion = new(intAt(columns[addRowVersion], row))
		}
		if !columns[addClusterer].IsNull(row) {
			f.traced().Clusterer = string(columns[addClusterer].Bytes(row))
		}
		run.adds = append(run.adds, f)
	}
	return nil
}

func textBytes(b *page.Block) int { return int(b.Offsets[b.Len] - b.Offsets[0]) }

func intAt(b *page.Block, row int) int64 {
	if b.IsNull(row) {
		return 0
	}
	return b.Ints[row]
}
