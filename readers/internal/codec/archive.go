package codec

import (
	"compress/bzip2"
	"io"

	"github.com/ulikunitz/xz"
)

// The codecs of Avro and text files alone, whose decoders cannot be reused.
const (
	Bzip2 Codec = "bzip2"
	XZ    Codec = "xz"
)

// NewArchiveReader is NewReader for Bzip2 and XZ as well.
func (c Codec) NewArchiveReader(src io.Reader) (io.Reader, error) {
	switch c {
	case Bzip2:
		return bzip2.NewReader(src), nil
	case XZ:
		return xz.NewReader(src)
	default:
		return c.NewReader(src)
	}
}
