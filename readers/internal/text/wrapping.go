package text

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"path"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/readers/internal/codec"
	"github.com/lakesql/lakesql/readers/internal/format"
)

const utf8Mark = "\xef\xbb\xbf"

// extensions are Hadoop's, which picks a codec by nothing else.
var extensions = map[string]codec.Codec{
	".gz": codec.Gzip, ".gzip": codec.Gzip, ".deflate": codec.Zlib, ".bz2": codec.Bzip2, ".xz": codec.XZ,
	".zst": codec.Zstd, ".zstd": codec.Zstd, ".br": codec.Brotli,
	".snappy": codec.HadoopSnappy, ".lz4": codec.HadoopLZ4, ".lzo_deflate": codec.HadoopLZO,
}

// signatures are starts that no UTF-8 text has. They win over the extension.
var signatures = []struct {
	start   string
	codec   codec.Codec
	refused string
}{
	{start: "\x1f\x8b\x08", codec: codec.Gzip},
	{start: "\x28\xb5\x2f\xfd", codec: codec.Zstd},
	{start: "\x04\x22\x4d\x18", codec: codec.LZ4Frame},
	{start: "\xfd7zXZ\x00", codec: codec.XZ},
	{start: "\x89LZO\x00", refused: "text compressed with lzop"},
	{start: "\xff\x06\x00\x00sNaP", refused: "text in Snappy's own framing, rather than Hadoop's,"},
	{start: "PK\x03\x04", refused: "a ZIP archive or spreadsheet in a text table"},
	{start: "PAR1\x15", refused: "a Parquet file in a text table"},
	{start: "Obj\x01", refused: "an Avro file in a text table"},
	{start: "SEQ\x06", refused: "a SequenceFile in a text table"},
}

var charsets = map[string]encoding.Encoding{
	"utf8": nil, "usascii": nil, "ascii": nil,
	"iso88591": charmap.ISO8859_1, "latin1": charmap.ISO8859_1, "iso88592": charmap.ISO8859_2, "iso885915": charmap.ISO8859_15,
	"windows1250": charmap.Windows1250, "windows1251": charmap.Windows1251, "windows1252": charmap.Windows1252, "cp1252": charmap.Windows1252,
	"utf16": unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "utf16be": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	"utf16le": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
}

// A Wrapping is what lies between a file's bytes and UTF-8.
type Wrapping struct {
	codec   codec.Codec
	charset encoding.Encoding // nil for UTF-8
}

// WrappingOf goes by a file's name, its first bytes and the property serialization.encoding.
func WrappingOf(ctx context.Context, in *format.Input, properties map[string]string) (Wrapping, error) {
	const longestSignature = 8
	start, err := in.ReadAt(ctx, 0, min(in.Size, longestSignature))
	if err != nil {
		return Wrapping{}, err
	}
	w := Wrapping{codec: codec.None}
	if byName, ok := extensions[strings.ToLower(path.Ext(in.Path))]; ok {
		w.codec = byName
	}
	for _, s := range signatures {
		if bytes.HasPrefix(start, []byte(s.start)) {
			if w.codec = s.codec; s.refused != "" {
				return w, errs.Unsupportedf("%s", s.refused)
			}
		}
	}
	if name, ok := properties["serialization.encoding"]; ok {
		if w.charset, ok = charsets[strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(name))]; !ok {
			return w, errs.Unsupportedf("the character set %q (serialization.encoding)", name)
		}
	}
	if w.codec == codec.None && w.charset == nil && hasUTF16Mark(start) {
		w.charset = charsets["utf16"]
	}
	return w, nil
}

func hasUTF16Mark(start []byte) bool {
	return bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff"))
}

// Splittable reports whether the file's bytes are the text itself.
func (w Wrapping) Splittable() bool { return w.codec == codec.None && w.charset == nil }

// Unwrap returns the UTF-8 of a whole file.
func (w Wrapping) Unwrap(stored io.Reader) (io.Reader, error) {
	plain, err := w.codec.NewArchiveReader(stored)
	if err != nil || w.Splittable() {
		return plain, err
	}
	buffered, charset := bufio.NewReader(plain), w.charset
	// Peek hands over a failure only once, so it cannot be left for the next read.
	start, err := buffered.Peek(len(utf8Mark))
	switch {
	case err != nil && err != io.EOF: //nolint:errorlint // a wrapped EOF is a failure, not the end
		return nil, err
	case hasUTF16Mark(start):
		charset = charsets["utf16"]
	case charset == nil || string(start) == utf8Mark:
		return buffered, nil
	}
	return transform.NewReader(buffered, charset.NewDecoder()), nil
}
