package format

// Refit returns an empty buffer with room for size bytes: buffer itself, or else an idle one, in
// which case buffer is given up. It takes only nil and what it returned before.
func Refit(buffer []byte, size int) []byte {
	if cap(buffer) >= size {
		return buffer[:0]
	}
	recycle(buffer)
	return borrow(int64(size))[:0]
}

// Release gives up a buffer that came from Refit.
func Release(buffer []byte) { recycle(buffer) }
