package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
)

// Hadoop frames a block codec as a run of blocks. A block is its decompressed size, then chunks
// until that size is reached; a chunk is its compressed size, then its bytes. Sizes are four bytes,
// big-endian.
var hadoopBlocks = map[Codec]Codec{HadoopSnappy: Snappy, HadoopLZ4: LZ4, HadoopLZO: LZO}

// maxHadoopBlock bounds a block of a stream. Hadoop's default is 256 KiB.
const maxHadoopBlock = 64 << 20

type hadoopReader struct {
	codec  Codec
	src    io.Reader
	size   [4]byte
	chunk  bytes.Buffer
	block  []byte
	unread []byte
}

func appendHadoop(codec Codec, dst, src []byte, limit int) ([]byte, error) {
	r := hadoopReader{codec: codec, src: bytes.NewReader(src)}
	for end := len(dst) + limit; ; {
		grown, err := r.appendBlock(dst, end-len(dst))
		if errors.Is(err, io.EOF) {
			return dst, nil
		}
		if err != nil {
			return nil, err
		}
		dst = grown
	}
}

func (r *hadoopReader) Read(p []byte) (int, error) {
	for len(r.unread) == 0 {
		block, err := r.appendBlock(r.block[:0], maxHadoopBlock)
		if err != nil {
			return 0, err
		}
		r.block, r.unread = block, block
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// appendBlock returns io.EOF only between blocks.
func (r *hadoopReader) appendBlock(dst []byte, limit int) ([]byte, error) {
	size, err := r.readSize()
	if err != nil {
		return nil, err
	}
	if size > int64(limit) {
		return nil, errTooLarge
	}
	for end := len(dst) + int(size); len(dst) < end; {
		if err = r.readChunk(); errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return nil, err
		}
		if dst, err = r.codec.appendDecoded(dst, r.chunk.Bytes(), end-len(dst)); err != nil {
			return nil, err
		}
	}
	return dst, nil
}

func (r *hadoopReader) readChunk() error {
	size, err := r.readSize()
	if err != nil {
		return err
	}
	if size > 2*maxHadoopBlock {
		return errTooLarge
	}
	r.chunk.Reset()
	_, err = io.CopyN(&r.chunk, r.src, size)
	return err
}

func (r *hadoopReader) readSize() (int64, error) {
	_, err := io.ReadFull(r.src, r.size[:])
	return int64(binary.BigEndian.Uint32(r.size[:])), err
}
