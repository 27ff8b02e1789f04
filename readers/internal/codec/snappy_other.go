//go:build !amd64 || noasm

package codec

import "github.com/klauspost/compress/s2"

// decodeSnappy fills dst, which has the length that src states.
func decodeSnappy(dst, src []byte) error {
	_, err := s2.Decode(dst, src)
	return err
}
