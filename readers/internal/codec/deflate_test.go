package codec

import (
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	fastflate "github.com/klauspost/compress/flate"
)

// mixedBytes has runs, short patterns, far repeats and symbols so rare that their codes are long.
func mixedBytes(random *rand.Rand, size int) (data []byte) {
	for len(data) < size {
		if random.IntN(8) > 0 || len(data) == 0 {
			data = append(data, byte(random.ExpFloat64()*12))
			continue
		}
		from := len(data) - 1 - random.IntN(min(len(data), 1<<random.IntN(16)))
		for i := range random.IntN(1 << random.IntN(10)) {
			data = append(data, data[from+i])
		}
	}
	return data[:size]
}

func deflated(data []byte, level int) []byte {
	var out bytes.Buffer
	w, _ := flate.NewWriter(&out, level)
	_, _ = w.Write(data[:len(data)/2])
	_ = w.Flush()
	_, _ = w.Write(data[len(data)/2:])
	_ = w.Close()
	return out.Bytes()
}

func TestDeflateAgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		want := mixedBytes(random, random.IntN(1<<(round%19)))
		src := deflated(want, []int{flate.HuffmanOnly, flate.NoCompression, 1, 6, 9}[round%5])
		if got, err := Deflate.Decode(nil, src, len(want)); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("round %d: got %d bytes of %d (error: %v)", round, len(got), len(want), err)
		}
		if _, err := Deflate.Decode(nil, src[:random.IntN(len(src))], len(want)); err == nil {
			t.Fatalf("round %d: truncated input was accepted", round)
		}
		for range 10 {
			damaged := bytes.Clone(src)
			damaged[random.IntN(min(len(src), 200))] ^= 1 << random.IntN(8)
			compareInflated(t, damaged)
		}
	}
}

func compareInflated(t *testing.T, src []byte) {
	const limit = 1 << 20
	got, err := Deflate.Decode(nil, src, limit)
	want, refusal := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(src)), limit+1))
	if refusal == nil && len(want) <= limit && (err != nil || !bytes.Equal(got, want)) {
		t.Fatalf("got %d bytes of %d (error: %v)", len(got), len(want), err)
	}
}

func FuzzDeflate(f *testing.F) {
	f.Add(deflated(mixedBytes(rand.New(rand.NewPCG(1, 2)), 500), 6))
	f.Fuzz(compareInflated)
}

func BenchmarkDeflate(b *testing.B) {
	var data []byte
	for random := rand.New(rand.NewPCG(1, 2)); len(data) < 1<<18; {
		data = fmt.Appendf(data, "%d,%x,order %d\n", random.IntN(1e7), random.Uint32(), random.IntN(50))
	}
	src, out := deflated(data, 6), make([]byte, len(data), len(data)+Slack)
	b.Run("ours", func(b *testing.B) {
		for b.Loop() {
			_, _ = Deflate.Decode(out, src, len(data))
		}
	})
	b.Run("klauspost", func(b *testing.B) {
		for r := fastflate.NewReader(nil); b.Loop(); {
			_ = r.(fastflate.Resetter).Reset(bytes.NewReader(src), nil)
			_, _ = io.ReadFull(r, out)
		}
	})
}
