package codec

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"io"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
)

func TestXZIsCheckedAndBounded(t *testing.T) {
	// "lake", from Python's lzma module.
	data, _ := hex.DecodeString("fd377a585a000004e6d6b446020021010c0000008f98419c0100036c616b6500230a2e72018bad5b00011c046f2c9cc11fb6f37d010000000004595a")
	read := func(data []byte) ([]byte, error) {
		r, err := XZ.NewArchiveReader(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		return io.ReadAll(r)
	}
	if got, err := read(append(bytes.Clone(data), data...)); string(got) != "lakelake" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for size := 1; size < len(data); size++ {
		if _, err := read(data[:size]); err == nil || errors.Is(err, io.EOF) {
			t.Errorf("cut to %d bytes: %v", size, err)
		}
	}
	const header, dictionary, checksum = 12, 16, 20 // offsets in the first block's header
	data[dictionary] = 36                           // 1 GiB
	binary.LittleEndian.PutUint32(data[checksum:], crc32.ChecksumIEEE(data[header:checksum]))
	if _, err := read(data); !errors.Is(err, errs.Limit) {
		t.Errorf("a huge dictionary: %v", err)
	}
}
