//go:build !amd64 || noasm

package codec

import "encoding/binary"

// inflateSymbols runs until src or the room in dst runs low, or else returns the entry that stopped it.
func inflateSymbols(d *deflateDecoder, src []byte, literals, distances *huffman) (stop entry) {
	pending, count, at := d.pending, d.count, 0
	dst, n := d.dst[:cap(d.dst)], len(d.dst)
	for at+8 <= len(src) && n+Slack <= len(dst) {
		// The bits above count are those that the next load brings again.
		pending |= binary.LittleEndian.Uint64(src[at:at+8]) << (count & 63)
		at, count = at+int(7-count>>3), count|56
		e := literals[pending%(1<<literalIndex)]
		if e&isLiteral != 0 {
			out := (*[3]byte)(dst[n : n+3])
			out[0], pending, count, n = byte(e>>16), pending>>e.width(), count-e.width(), n+1
			if e = literals[pending%(1<<literalIndex)]; e&isLiteral == 0 {
				continue
			}
			out[1], pending, count, n = byte(e>>16), pending>>e.width(), count-e.width(), n+1
			if e = literals[pending%(1<<literalIndex)]; e&isLiteral != 0 {
				out[2], pending, count, n = byte(e>>16), pending>>e.width(), count-e.width(), n+1
			}
			continue
		}
		if e&(isLink|isEnd|isInvalid) != 0 {
			if e&isLink != 0 {
				e = literals.follow(e, pending>>literalIndex)
			}
			if e&isLiteral != 0 {
				dst[n], pending, count, n = byte(e>>16), pending>>e.width(), count-e.width(), n+1
				continue
			}
			if e&(isEnd|isInvalid) != 0 {
				pending, count, stop = pending>>e.width(), count-e.width(), e
				break
			}
		}
		length := e.number(pending)
		pending, count = pending>>e.width(), count-e.width()
		if e = distances[pending%(1<<distanceIndex)]; e&isLink != 0 {
			e = distances.follow(e, pending>>distanceIndex)
		}
		from := n - e.number(pending)
		if pending, count = pending>>e.width(), count-e.width(); e&isInvalid != 0 || from < d.start {
			stop = isInvalid
			break
		}
		end := n + length
		for ; n-from < 8 && n < end; n += n - from { // each copy of a short pattern doubles it
			binary.LittleEndian.PutUint64(dst[n:n+8], binary.LittleEndian.Uint64(dst[from:from+8]))
		}
		for ; n < end; n, from = n+8, from+8 {
			binary.LittleEndian.PutUint64(dst[n:n+8], binary.LittleEndian.Uint64(dst[from:from+8]))
		}
		n = end
	}
	d.pending, d.count, d.at, d.dst = pending, count, d.at+at, dst[:n]
	return stop
}

func (e entry) codeWidth() uint { return uint(e >> 8 & 15) }

// number returns the length or distance at the low end of pending.
func (e entry) number(pending uint64) int {
	return int(e>>16) + int(pending&(1<<e.width()-1)>>e.codeWidth())
}

// follow looks up the rest of a long code.
func (h *huffman) follow(link entry, rest uint64) entry {
	return h[(uint64(link>>16)+rest&(1<<link.codeWidth()-1))%uint64(len(h))]
}
