//go:build !noasm

package loose

// markFields has a bit for each byte that is the separator, and for each that is the quote or ends a line.
//
//go:noescape
func markFields(block *[64]byte, separator, quote byte) (separators, others uint64)
