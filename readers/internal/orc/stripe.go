package orc

import (
	"cmp"
	"context"
	"time"

	"github.com/scritchley/orc/proto"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/calendar"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// A stripeReader holds what the columns of one stripe share, the first error among it.
type stripeReader struct {
	ctx          context.Context // lasts for the piece
	in           *format.Input
	file         *file
	number       int
	stride       int64
	rows         int64
	footer       proto.StripeFooter
	ranges       map[streamID]format.Range
	streams      []*stream
	indexes      map[int][]*proto.RowIndexEntry // an entry for each row group, or none
	blooms       map[int][]*proto.BloomFilter
	dictionaries map[int]*page.Block
	scratch      []int64
	err          error

	dictionaryBytes, indexBytes int64
	batchBytes, nestedValues    int64 // of the column that is being decoded
}

func newStripeReader(f *file, number int) *stripeReader {
	return &stripeReader{
		file: f, number: number, rows: f.stripeRows(number), stride: f.groupRows(number),
		indexes: map[int][]*proto.RowIndexEntry{}, blooms: map[int][]*proto.BloomFilter{}, dictionaries: map[int]*page.Block{},
	}
}

// readFooter learns where the streams lie, unless an earlier piece did.
func (s *stripeReader) readFooter() error {
	if s.ranges != nil {
		return nil
	}
	f, info := s.file, s.file.stripes[s.number]
	if info.GetFooterLength() > maxFooterBytes {
		return tooLarge("stripe footer", maxFooterBytes)
	}
	at, end := info.GetOffset(), info.GetOffset()+info.GetIndexLength()+info.GetDataLength()
	data, err := s.in.ReadAt(s.ctx, int64(end), int64(info.GetFooterLength()))
	if err == nil {
		data, err = f.inflate("stripe footer", data, maxFooterBytes)
	}
	if err == nil {
		err = unmarshal("stripe footer", data, &s.footer)
	}
	if err != nil {
		return err
	}
	ranges := make(map[streamID]format.Range, len(s.footer.Streams))
	for _, stream := range s.footer.Streams {
		if stream.GetLength() > end-at {
			return errs.Corruptf("the streams of ORC stripe %d are longer than the stripe", s.number)
		}
		ranges[streamID{int(stream.GetColumn()), stream.GetKind()}] = format.Range{Offset: int64(at), Length: int64(stream.GetLength())}
		at += stream.GetLength()
	}
	s.ranges = ranges
	return nil
}

func (s *stripeReader) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *stripeReader) has(column int, kind proto.Stream_Kind) bool {
	return s.ranges[streamID{column, kind}].Length > 0
}

// stream returns a reader that works once connect has run. A stream that is not listed is empty.
func (s *stripeReader) stream(column int, kind proto.Stream_Kind) *stream {
	id := streamID{column, kind}
	s.streams = append(s.streams, &stream{stripe: s, id: id, bounds: s.ranges[id], fetched: s.ranges[id]})
	return s.streams[len(s.streams)-1]
}

// connect asks for all the streams at once, so that neighbours share requests.
func (s *stripeReader) connect() error {
	ranges := make([]format.Range, len(s.streams))
	for i, stream := range s.streams {
		ranges[i] = stream.fetched
	}
	raws, err := s.in.Streams(s.ctx, ranges)
	for i, raw := range raws {
		s.streams[i].raw = raw
	}
	return err
}

func (s *stripeReader) encoding(column int) *proto.ColumnEncoding {
	if column >= len(s.footer.Columns) {
		s.fail(errs.Corruptf("ORC stripe %d gives no encoding for column %d", s.number, column))
		return nil
	}
	encoding := s.footer.Columns[column]
	if kind := encoding.GetKind(); kind < 0 || kind > proto.ColumnEncoding_DICTIONARY_V2 {
		s.fail(errs.Unsupportedf("the ORC encoding number %d", kind))
	}
	return encoding
}

// location returns the writer's zone. The oldest files name none, and read as if written in UTC.
func (s *stripeReader) location() *time.Location {
	name := s.footer.GetWriterTimezone()
	zone, err := page.ParseZone(calendar.ZoneName(cmp.Or(name, "UTC")))
	if err != nil {
		s.fail(errs.Unsupportedf("the ORC writer's time zone %q", name))
	}
	return zone.Location()
}

// readInts returns the next n values of r, in a buffer that lasts until the next call.
func (s *stripeReader) readInts(r *intReader, n int) []int64 {
	s.scratch = page.Resized(s.scratch[:0], n)
	r.read(s.scratch)
	return s.scratch
}

func (s *stripeReader) footprint() int64 {
	const bytesPerStream = 4<<10 + 300 // mostly a run of integers
	size := s.dictionaryBytes + s.indexBytes + int64(8*cap(s.scratch)+bytesPerStream*len(s.streams))
	for _, stream := range s.streams {
		size += stream.footprint()
	}
	return size
}

func (s *stripeReader) dropStreams() {
	for _, stream := range s.streams {
		stream.release()
	}
	s.streams = nil
}
