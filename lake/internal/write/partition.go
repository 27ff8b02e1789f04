package write

import (
	"encoding/binary"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// A partition gathers the rows that have one value of each key.
type partition struct {
	values    []page.Value
	rows      []int32    // those of the current page
	waiting   *page.Page // rows that no file has yet, or nil
	observer  *observer
	out       table.FileWriter
	file      File  // what out has so far
	described int   // the leading columns that file has statistics of
	memory    int64 // of waiting and out, when last measured
}

// A partitioner finds each row's partition.
type partitioner struct {
	keys       []Key
	partitions map[string]*partition
	touched    []*partition
	flat       []page.Block
	results    []page.Block
	blocks     []*page.Block
	name       []byte
}

func newPartitioner(keys []Key) *partitioner {
	n := len(keys)
	return &partitioner{
		keys: keys, partitions: map[string]*partition{},
		flat: make([]page.Block, n), results: make([]page.Block, n), blocks: make([]*page.Block, n),
	}
}

// split sets rows in the partitions that p has rows for, and returns those.
func (s *partitioner) split(p *page.Page) []*partition {
	if len(s.keys) == 0 && len(s.touched) == 1 && p.Len > 0 {
		s.touched[0].rows = page.AllRows(s.touched[0].rows, p.Len)
		return s.touched
	}
	for _, part := range s.touched {
		part.rows = nil
	}
	s.touched = s.touched[:0]
	for k := range s.keys {
		s.blocks[k] = s.keyBlock(k, p)
	}
	var part *partition
	for row := range p.Len {
		if row == 0 || s.differsFromPrevious(row) {
			if part = s.find(row); part.rows == nil {
				s.touched = append(s.touched, part)
			}
		}
		part.rows = append(part.rows, int32(row))
	}
	return s.touched
}

func (s *partitioner) keyBlock(k int, p *page.Page) *page.Block {
	key := s.keys[k]
	source := s.flat[k].Flatten(p.Blocks[key.Source[0]])
	for _, field := range key.Source[1:] {
		source = source.Children[field]
	}
	if key.Transform == nil {
		return source
	}
	result := &s.results[k]
	result.Reset(key.Type)
	for row := range source.Len {
		if source.IsNull(row) {
			result.AppendNull()
		} else {
			result.AppendValue(key.Transform(source.Value(row)))
		}
	}
	return result
}

func (s *partitioner) differsFromPrevious(row int) bool {
	for _, b := range s.blocks {
		if page.Compare(b, row, b, row-1) != 0 {
			return true
		}
	}
	return false
}

func (s *partitioner) find(row int) *partition {
	s.name = s.name[:0]
	for _, b := range s.blocks {
		if !b.IsNull(row) {
			s.name = page.AppendText(append(s.name, 0), b, row)
		}
		s.name = binary.LittleEndian.AppendUint32(s.name, uint32(len(s.name)))
	}
	part := s.partitions[string(s.name)]
	if part == nil {
		part = &partition{}
		for _, b := range s.blocks {
			part.values = append(part.values, b.Value(row))
		}
		s.partitions[string(s.name)] = part
	}
	return part
}
