package orc

import (
	"slices"

	"github.com/scritchley/orc/proto"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/calendar"
	"github.com/lakesql/lakesql/readers/internal/codec"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// mostBloomProbes bounds the values looked up in each filter; so many would pass one anyway.
const mostBloomProbes = 1000

func (s *stripeReader) groups() int64 { return (s.rows + s.stride - 1) / s.stride }

func (s *stripeReader) groupRows(group int64) int64 { return min(s.stride, s.rows-group*s.stride) }

// readSections returns the decompressed contents of whole streams.
func (s *stripeReader) readSections(what string, ids []streamID) ([][]byte, error) {
	ranges := make([]format.Range, len(ids))
	for i, id := range ids {
		if ranges[i] = s.ranges[id]; ranges[i].Length > maxIndexBytes {
			return nil, tooLarge(what, maxIndexBytes)
		}
	}
	raws, err := s.in.Streams(s.ctx, ranges)
	if err != nil {
		return nil, err
	}
	sections := make([][]byte, len(ids))
	for i, raw := range raws {
		if sections[i], err = raw.Take(int(raw.Remaining())); err != nil {
			return nil, err
		}
		if sections[i], err = s.file.inflate(what, sections[i], maxIndexBytes); err != nil {
			return nil, err
		}
	}
	return sections, nil
}

// loadIndexes reads the row indexes of those columns that are not yet in s.indexes.
func (s *stripeReader) loadIndexes(columns []int) error {
	var missing []streamID
	for _, column := range columns {
		if _, ok := s.indexes[column]; !ok {
			s.indexes[column], missing = nil, append(missing, streamID{column, proto.Stream_ROW_INDEX})
		}
	}
	if missing == nil {
		return nil
	}
	sections, err := s.readSections("row index", missing)
	for i, section := range sections {
		var index proto.RowIndex
		if err := unmarshal("row index", section, &index); err != nil {
			return err
		}
		if int64(len(index.Entry)) == s.groups() {
			const bytesPerEntry = 400
			s.indexes[missing[i].column] = index.Entry
			s.indexBytes += int64(len(section) + bytesPerEntry*len(index.Entry))
		}
	}
	return err
}

// prune returns which row groups lie outside the piece or are ruled out by the predicates, or nil if none.
func (s *stripeReader) prune(part piece, predicates []format.Predicate) (skipped []bool, err error) {
	predicates = slices.DeleteFunc(slices.Clone(predicates), func(p format.Predicate) bool { return s.file.leaf(p.Path) == nil })
	if s.groups() > maxEntries {
		return nil, nil
	}
	columns := make([]int, len(predicates))
	for i, p := range predicates {
		columns[i] = s.file.leaf(p.Path).id
	}
	if err := s.loadIndexes(columns); err != nil {
		return nil, err
	}
	slack := int64(zoneSlack)
	if zone := s.footer.GetWriterTimezone(); zone == "UTC" || zone == "GMT" || zone == "Etc/UTC" {
		slack = utcSlack
	}
	skipped = slices.Repeat([]bool{true}, int(s.groups()))
	clear(skipped[part.from/s.stride : (part.to-1)/s.stride+1])
	for _, p := range predicates {
		n := s.file.leaf(p.Path)
		for group, entry := range s.indexes[n.id] {
			skipped[group] = skipped[group] || !p.Set.Overlaps(s.file.bounds(n, entry.Statistics, s.groupRows(int64(group)), slack))
		}
	}
	for _, p := range predicates {
		if err := s.probe(p, skipped); err != nil {
			return nil, err
		}
	}
	if !slices.Contains(skipped, true) {
		return nil, nil
	}
	return skipped, nil
}

// probe marks the row groups whose bloom filter has none of the values that p admits.
func (s *stripeReader) probe(p format.Predicate, skipped []bool) error {
	points, onlyPoints := p.Set.Points()
	n := s.file.leaf(p.Path)
	id, usable := s.bloomStream(n)
	if !usable || !onlyPoints || len(points) > mostBloomProbes || p.Set.HasNull() || p.Set.HasNaN() && n.kind == proto.Type_DOUBLE || !slices.Contains(skipped, false) {
		return nil
	}
	if n.kind == proto.Type_DATE && slices.ContainsFunc(points, func(v page.Value) bool { return v.Int() < calendar.FirstGregorianDay }) {
		return nil // the filter may hold days of the other calendar
	}
	filters, err := s.loadBloomFilters(id)
	if err != nil || len(filters) != len(skipped) {
		return err
	}
	for group, message := range filters {
		if skipped[group] {
			continue
		}
		if filter, ok := bloomFilterOf(message); ok {
			skipped[group] = !slices.ContainsFunc(points, filter.mayContain) && s.agrees(filter, n, group)
		}
	}
	return nil
}

func (s *stripeReader) loadBloomFilters(id streamID) ([]*proto.BloomFilter, error) {
	if filters, ok := s.blooms[id.column]; ok {
		return filters, nil
	}
	sections, err := s.readSections("bloom filter", []streamID{id})
	if err != nil {
		return nil, err
	}
	var filters proto.BloomFilterIndex
	if err := unmarshal("bloom filter", sections[0], &filters); err != nil {
		return nil, err
	}
	s.blooms[id.column], s.indexBytes = filters.BloomFilter, s.indexBytes+int64(len(sections[0]))
	return filters.BloomFilter, nil
}

// agrees checks a filter against the row group's least value, which exposes a writer that hashes otherwise.
func (s *stripeReader) agrees(filter bloomFilter, n *node, group int) bool {
	if s.indexes[n.id] == nil {
		return true
	}
	least := s.file.bounds(n, s.indexes[n.id][group].Statistics, s.groupRows(int64(group)), 0).Min
	return least.IsNull() || filter.mayContain(least)
}

// bloomStream finds n's bloom filters, for the types that all writers hash alike.
func (s *stripeReader) bloomStream(n *node) (id streamID, usable bool) {
	text := n.typ.Kind == page.Varchar || n.typ.Kind == page.Varbinary
	number := n.typ.IsInteger() && n.kind != proto.Type_BYTE || n.kind == proto.Type_DATE || n.kind == proto.Type_DOUBLE
	switch {
	case !text && !number || !s.file.writer.soundBloomFilters() || s.file.stride == 0:
		return id, false
	case s.has(n.id, proto.Stream_BLOOM_FILTER_UTF8):
		id = streamID{n.id, proto.Stream_BLOOM_FILTER_UTF8}
	case number:
		id = streamID{n.id, proto.Stream_BLOOM_FILTER}
	default:
		return id, false // the older filters hash text in the writer's own character set
	}
	size := s.ranges[id].Length
	return id, size > 0 && size <= maxIndexBytes/2
}

// isIndexed reports whether the loaded indexes say where a row group starts in c and the columns below it.
func (s *stripeReader) isIndexed(c *column, group int64) bool {
	for c := range c.walk {
		if entries := s.indexes[c.id]; entries == nil || len(entries[group].Positions) != c.seekSize {
			return false
		}
	}
	return true
}

// seek moves c to the start of a row group that isIndexed.
func (s *stripeReader) seek(c *column, group int64) {
	for c := range c.walk {
		for _, reader := range c.seekers {
			p := positions(s.indexes[c.id][group].Positions[reader.first:])
			reader.seek(&p)
		}
	}
}

// trim narrows what c's streams will fetch to the row groups from first to last.
func (s *stripeReader) trim(c *column, first, last int64) {
	// A run may reach past its row group, and only the start of its chunk is known.
	reach := int64(s.file.chunkSize + chunkHeaderSize)
	if s.file.codec == codec.None {
		reach = 2 * wordSize * longestRun
	}
	for c := range c.walk {
		entries := s.indexes[c.id]
		for _, reader := range c.seekers {
			size := reader.stream.bounds.Length
			offsetOf := func(group int64) int64 {
				if group >= int64(len(entries)) || len(entries[group].Positions) != c.seekSize {
					return size
				}
				return int64(min(entries[group].Positions[reader.first], uint64(size)))
			}
			from, next := offsetOf(first), last+1
			for next < int64(len(entries)) && offsetOf(next) == offsetOf(last+1) {
				next++
			}
			to := max(from, min(offsetOf(next), offsetOf(last+1)+reach))
			reader.stream.fetched.Offset, reader.stream.fetched.Length = reader.stream.bounds.Offset+from, to-from
		}
	}
}
