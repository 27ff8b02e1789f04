package codec

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/snappy"
)

func TestSnappyAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		plain := mixedBytes(random, random.IntN(1<<(round%19)))
		for at := 0; round%3 == 0 && at+8 <= len(plain); at += 8 {
			binary.LittleEndian.PutUint64(plain[at:], random.Uint64N(1<<(round%40)))
		}
		src := s2.EncodeSnappyBetter(nil, plain)
		compareSnappy(t, src)
		compareSnappy(t, src[:random.IntN(len(src))])
		for range 10 {
			damaged := bytes.Clone(src)
			damaged[random.IntN(len(src))] = byte(random.Uint32())
			compareSnappy(t, damaged)
		}
	}
}

func compareSnappy(t *testing.T, src []byte) {
	size, err := s2.DecodedLen(src)
	if err != nil || size > 1<<20 {
		return
	}
	const guard = "what lies after the buffer"
	buffer := append(make([]byte, size), guard...)
	err = decodeSnappy(buffer[:size:size], src)
	want, refusal := snappy.DecodeStrict(nil, src)
	if _, lenient := s2.Decode(nil, src); refusal == nil && (err != nil || !bytes.Equal(buffer[:size], want)) || lenient != nil && err == nil {
		t.Fatalf("%d bytes gave the error %v, where the library gives %v", size, err, refusal)
	}
	if string(buffer[size:]) != guard {
		t.Fatalf("%d bytes overran their buffer", size)
	}
}

func FuzzSnappy(f *testing.F) {
	f.Add(s2.EncodeSnappy(nil, mixedBytes(rand.New(rand.NewPCG(1, 2)), 500)))
	f.Fuzz(compareSnappy)
}

func BenchmarkSnappy(b *testing.B) {
	var prices []byte
	for random := rand.New(rand.NewPCG(1, 2)); len(prices) < 1<<20; {
		prices = binary.LittleEndian.AppendUint64(prices, random.Uint64N(1e7))
	}
	src := s2.EncodeSnappy(nil, prices)
	b.Run("ours", func(b *testing.B) {
		for b.Loop() {
			_ = decodeSnappy(prices, src)
		}
	})
	b.Run("klauspost", func(b *testing.B) {
		for b.Loop() {
			_, _ = s2.Decode(prices, src)
		}
	})
}
