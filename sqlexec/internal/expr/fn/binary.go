package fn

import (
	"bytes"
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base32"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"hash/crc32"
	"math"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"github.com/twmb/murmur3"
)

var binaryFunctions = []overload{
	{sig: "concat(varbinary...) -> varbinary", row: concatBytes, traits: total, doc: "As for strings, in bytes."},
	{sig: "length(varbinary) -> bigint", traits: total, row: func(k *Kernel) error { return k.putInt(int64(len(k.bytes(0)))) }},
	{sig: "substr|substring(varbinary, bigint, bigint?) -> varbinary", row: substring, traits: total},
	{sig: "lpad|rpad(varbinary, bigint, varbinary) -> varbinary", row: pad},
	{sig: "reverse(varbinary) -> varbinary", row: reverseText, traits: total},
	{sig: "to_utf8(varchar) -> varbinary", row: identity, traits: total, doc: "The bytes of a string."},
	{sig: "from_utf8(varbinary, varchar?) -> varchar", row: fromUTF8, traits: total, doc: "Invalid bytes become U+FFFD or the given text or code point."},
	{sig: "from_utf8(varbinary, bigint) -> varchar", row: fromUTF8WithCode},
	{sig: "to_hex(varbinary) -> varchar", row: toHex, traits: total, doc: "Text encodings."},
	decoder("from_hex", hex.AppendDecode),
	encoder("to_base64", base64.StdEncoding.AppendEncode),
	decoder("from_base64", unpadded(base64.RawStdEncoding.AppendDecode)),
	encoder("to_base64url", base64.URLEncoding.AppendEncode),
	decoder("from_base64url", unpadded(base64.RawURLEncoding.AppendDecode)),
	encoder("to_base32", base32.StdEncoding.AppendEncode),
	decoder("from_base32", base32.StdEncoding.AppendDecode),
	binaryDecoder("from_hex", hex.AppendDecode),
	binaryDecoder("from_base64", unpadded(base64.RawStdEncoding.AppendDecode)),
	binaryDecoder("from_base64url", unpadded(base64.RawURLEncoding.AppendDecode)),
	binaryDecoder("from_base32", base32.StdEncoding.AppendDecode),
	{sig: "to_big_endian_32(bigint) -> varbinary", doc: "Numbers as big-endian bytes.", traits: total,
		row: func(k *Kernel) error { return k.putData(binary.BigEndian.AppendUint32(k.out.Data, uint32(k.int(0)))) }},
	{sig: "to_big_endian_64(bigint) -> varbinary", traits: total,
		row: func(k *Kernel) error { return k.putWord(uint64(k.int(0))) }},
	{sig: "to_ieee754_32(real) -> varbinary", traits: total,
		row: func(k *Kernel) error {
			return k.putData(binary.BigEndian.AppendUint32(k.out.Data, math.Float32bits(float32(k.float(0)))))
		}},
	{sig: "to_ieee754_64(double) -> varbinary", traits: total, row: func(k *Kernel) error { return k.putWord(math.Float64bits(k.float(0))) }},
	fromWord("from_big_endian_32(varbinary) -> integer", 4, func(k *Kernel, v uint64) error { return k.putInt(int64(int32(v))) }),
	fromWord("from_big_endian_64(varbinary) -> bigint", 8, func(k *Kernel, v uint64) error { return k.putInt(int64(v)) }),
	fromWord("from_ieee754_32(varbinary) -> real", 4, func(k *Kernel, v uint64) error { return k.putFloat(float64(math.Float32frombits(uint32(v)))) }),
	fromWord("from_ieee754_64(varbinary) -> double", 8, func(k *Kernel, v uint64) error { return k.putFloat(math.Float64frombits(v)) }),
	{sig: "md5|sha1|sha256|sha512(varbinary) -> varbinary", row: digest, traits: total, doc: "Hashes and checksums."},
	{sig: "hmac_md5|hmac_sha1|hmac_sha256|hmac_sha512(varbinary, varbinary) -> varbinary", row: keyedDigest, traits: total},
	{sig: "xxhash64(varbinary) -> varbinary", traits: total, row: func(k *Kernel) error { return k.putWord(xxhash.Sum64(k.bytes(0))) }},
	{sig: "murmur3(varbinary) -> varbinary", row: murmur, traits: total},
	{sig: "crc32(varbinary) -> bigint", traits: total, row: func(k *Kernel) error { return k.putInt(int64(crc32.ChecksumIEEE(k.bytes(0)))) }},
}

func encoder(name string, encode func(dst, src []byte) []byte) overload {
	return overload{sig: name + "(varbinary) -> varchar", traits: total, row: func(k *Kernel) error { return k.putData(encode(k.out.Data, k.bytes(0))) }}
}

type decodeFunc = func(dst, src []byte) ([]byte, error)

func decoder(name string, decode decodeFunc) overload {
	return overload{sig: name + "(varchar) -> varbinary", row: func(k *Kernel) error { return k.putDecoded(decode(k.out.Data, k.bytes(0))) }}
}

func binaryDecoder(name string, decode decodeFunc) overload {
	return overload{sig: name + "(varbinary) -> varbinary", row: decoder(name, decode).row}
}

func unpadded(decode decodeFunc) decodeFunc {
	return func(dst, src []byte) ([]byte, error) { return decode(dst, bytes.TrimRight(src, "=")) }
}

func toHex(k *Kernel) error {
	const digits = "0123456789ABCDEF"
	data := k.out.Data
	for _, c := range k.bytes(0) {
		data = append(data, digits[c>>4], digits[c&15])
	}
	return k.putData(data)
}

func fromUTF8(k *Kernel) error { return k.putMended(k.bytes(0), k.textOr(1, "\uFFFD")) }

func fromUTF8WithCode(k *Kernel) error {
	if n := k.int(1); n < 0 || n > utf8.MaxRune || !utf8.ValidRune(rune(n)) {
		return k.fail("not a valid Unicode code point: %d", n)
	}
	return k.putMended(k.bytes(0), string(rune(k.int(1))))
}

// putValid takes decoded bytes as text.
func (k *Kernel) putValid(text string) error { return k.putMended([]byte(text), "\uFFFD") }

func (k *Kernel) putMended(text []byte, replacement string) error {
	data := k.out.Data
	for start := len(data); len(text) > 0 && len(data)-start <= maxValueBytes; {
		r, size := utf8.DecodeRune(text)
		if r != utf8.RuneError || size > 1 {
			data, text = append(data, text[:size]...), text[size:]
			continue
		}
		for size < len(text) && !utf8.FullRune(text[:size+1]) { // a sequence cut short counts once
			size++
		}
		data, text = append(data, replacement...), text[size:]
	}
	k.out.Data = data
	return k.putBuilt()
}

func (k *Kernel) putWord(v uint64) error {
	return k.putData(binary.BigEndian.AppendUint64(k.out.Data, v))
}

func fromWord(sig string, size int, put func(*Kernel, uint64) error) overload {
	return overload{sig: sig, row: func(k *Kernel) error {
		var word [8]byte
		if len(k.bytes(0)) != size {
			return k.fail("expected %d bytes of input, but got %d", size, len(k.bytes(0)))
		}
		copy(word[8-size:], k.bytes(0))
		return put(k, binary.BigEndian.Uint64(word[:]))
	}}
}

var hashes = map[string]func() hash.Hash{"md5": md5.New, "sha1": sha1.New, "sha256": sha256.New, "sha512": sha512.New}

func digest(k *Kernel) error {
	h, err := compileOnce(k, k.name, func(name string) (hash.Hash, error) { return hashes[name](), nil })
	if err != nil {
		return err
	}
	h.Reset()
	return k.putDigest(h)
}

func keyedDigest(k *Kernel) error {
	return k.putDigest(hmac.New(hashes[k.name[len("hmac_"):]], k.bytes(1)))
}

func (k *Kernel) putDigest(h hash.Hash) error {
	h.Write(k.bytes(0))
	return k.putData(h.Sum(k.out.Data))
}

func murmur(k *Kernel) error {
	low, high := murmur3.Sum128(k.bytes(0))
	return k.putData(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(k.out.Data, low), high))
}
