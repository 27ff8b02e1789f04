//go:build !noasm

package codec

// inflateSymbols is that of deflate_other.go, with all its state in registers.
//
//go:noescape
func inflateSymbols(d *deflateDecoder, src []byte, literals, distances *huffman) (stop entry)
