package orc

import "math/bits"

const longestByteRun = 127 + shortestRepeat

// A byteReader decodes run-length encoded bytes. Errors stay in its stream.
type byteReader struct {
	in     *stream
	unread []byte
	run    [longestByteRun]byte
}

// next returns between 1 and most bytes, which are arbitrary after an error.
func (r *byteReader) next(most int) []byte {
	if len(r.unread) == 0 {
		if header := int(int8(r.in.byte())); header < 0 {
			r.unread = r.run[:-header]
			copy(r.unread, r.in.takePadded(-header))
		} else {
			v := r.in.byte()
			r.unread = r.run[:header+shortestRepeat]
			for i := range r.unread {
				r.unread[i] = v
			}
		}
	}
	taken := r.unread[:min(most, len(r.unread))]
	r.unread = r.unread[len(taken):]
	return taken
}

func (r *byteReader) read(dst []int64) {
	for len(dst) > 0 {
		taken := r.next(len(dst))
		for i, v := range taken {
			dst[i] = int64(int8(v))
		}
		dst = dst[len(taken):]
	}
}

func (r *byteReader) skip(n int64) {
	for n > 0 && r.in.err == nil {
		n -= int64(len(r.next(int(min(n, longestByteRun)))))
	}
}

func (r *byteReader) seek(p *positions) {
	r.in.seek(p)
	r.unread = nil
	r.skip(p.next())
}

// A bitReader decodes booleans, which are packed into run-length encoded bytes.
type bitReader struct {
	bytes   byteReader
	current byte // its unread bits are the highest
	left    int
}

func newBitReader(in *stream) *bitReader { return &bitReader{bytes: byteReader{in: in}} }

func (r *bitReader) next() bool {
	if r.left == 0 {
		r.current, r.left = r.bytes.next(1)[0], 8
	}
	set := r.current&0x80 != 0
	r.current, r.left = r.current<<1, r.left-1
	return set
}

// spreadBits holds the eight booleans of each byte.
var spreadBits = func() (table [256][8]bool) {
	for v := range table {
		for i := range table[v] {
			table[v][i] = v<<i&0x80 != 0
		}
	}
	return table
}()

// read fills dst with the bits, or with their opposites if inverted, and counts those that were set.
func (r *bitReader) read(dst []bool, inverted bool) (set int) {
	var flip byte
	if inverted {
		flip = 0xff
	}
	for len(dst) > 0 {
		if r.left > 0 || len(dst) < 8 {
			bit := r.next()
			if dst[0], dst = bit != inverted, dst[1:]; bit {
				set++
			}
			continue
		}
		for _, v := range r.bytes.next(len(dst) / 8) {
			*(*[8]bool)(dst), dst = spreadBits[v^flip], dst[8:]
			set += bits.OnesCount8(v)
		}
	}
	return set
}

// skip passes n bits, and counts those that were set.
func (r *bitReader) skip(n int64) (set int64) {
	for n > 0 && r.bytes.in.err == nil {
		if r.left > 0 || n < 8 {
			if n--; r.next() {
				set++
			}
			continue
		}
		for _, v := range r.bytes.next(int(min(n/8, longestByteRun))) {
			n, set = n-8, set+int64(bits.OnesCount8(v))
		}
	}
	return set
}

func (r *bitReader) seek(p *positions) {
	r.bytes.seek(p)
	r.left = 0
	r.skip(p.next())
}
