package codec

import (
	"compress/bzip2"
	"errors"
	"io"

	"github.com/mikelolasagasti/xz"

	"github.com/lakesql/lakesql/internal/errs"
)

// The codecs of Avro and text files alone, whose decoders cannot be reused.
const (
	Bzip2 Codec = "bzip2"
	XZ    Codec = "xz"
)

// maxXZDictionary is what xz -9 uses. A header may ask for 4 GiB.
const maxXZDictionary = 64 << 20

// NewArchiveReader is NewReader for Bzip2 and XZ as well.
func (c Codec) NewArchiveReader(src io.Reader) (io.Reader, error) {
	switch c {
	case Bzip2:
		return bzip2.NewReader(src), nil
	case XZ:
		r, err := xz.NewReader(src, maxXZDictionary)
		return xzReader{r}, xzError(err)
	default:
		return c.NewReader(src)
	}
}

type xzReader struct{ io.Reader }

func (r xzReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	return n, xzError(err)
}

func xzError(err error) error {
	if errors.Is(err, xz.ErrMemlimit) {
		return errs.New(errs.Limit, "the xz dictionary is larger than %d MiB", maxXZDictionary>>20)
	}
	return err
}
