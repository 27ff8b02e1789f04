package hll

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"testing"

	"github.com/lakesql/lakesql/internal/page"
)

// The expected sketches and counts in this file are those of Trino 434.

func text(t *testing.T, s *Sketch) []byte {
	t.Helper()
	encoded, err := s.MarshalText()
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestADenseSketchTakesHashesAsAnyDoes(t *testing.T) {
	quick, plain := New(0.1), New(0.1)
	for i := range int64(5000) {
		hash := hashInt(i) & (0xfe<<56 | (1<<(i%57) - 1)) // with runs of zeros of every length
		if plain.AddHash(hash); !quick.AddIfDense(hash) {
			quick.AddHash(hash)
		}
		if string(quick.dense) != string(plain.dense) {
			t.Fatalf("they differ after %x", hash)
		}
	}
	if quick.dense == nil {
		t.Error("the sketch stayed sparse")
	}
}

func TestOneValueOfEachType(t *testing.T) {
	for _, c := range []struct {
		t     *page.Type
		value page.Value
		want  string
	}{
		{page.Of(page.Boolean), page.BoolValue(true), "AgwBAIADRAA="},
		{page.Of(page.Boolean), page.BoolValue(false), "AgwBAIAgCN4="},
		{page.Of(page.Integer), page.IntValue(-7), "AgwBAMBU0ag="},
		{page.Of(page.Date), page.IntValue(7), "AgwBAEfNdgg="},
		{page.Of(page.Real), page.FloatValue(-1.5), "AgwBAAGw6e4="},
		{page.Of(page.Double), page.FloatValue(1.5), "AgwBAEC590k="},
		{page.DecimalOf(3, 2), page.IntValue(125), "AgwBAIKKTmM="},
		{page.DecimalOf(30, 2), page.WideValue(page.Widen(-125)), "AgwBAAE7ogU="},
		{page.Of(page.Varchar), page.TextValue("abc"), "AgwBAMAsvEQ="},
		{page.Sized(page.TimestampTZ, 6), page.StampValue(page.Stamp{Micros: 1577836800123000}), "AgwBAACMAc0="},
		{page.Sized(page.Timestamp, 6), page.StampValue(page.Stamp{Micros: 1577836800123456}), "AgwBAEB7oHE="},
	} {
		var s Sketch
		s.Add(page.BlockOf(c.t, c.value, page.Value{}, c.value))
		if got := string(text(t, &s)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.t, got, c.want)
		}
	}
}

func sketchOf(from, to int64) *Sketch {
	b := page.NewBlock(page.Of(page.BigInt))
	for v := from; v < to; v++ {
		b.AppendInt(v)
	}
	var s Sketch
	s.Add(b)
	return &s
}

func TestMergedHalvesMatchTrino(t *testing.T) {
	for _, c := range []struct {
		values int64
		digest string
		count  float64
	}{
		{400, "459cbfc0e5b7dca9", 400},
		{3000, "782484641c73f695", 2938},
		{7000, "9cddf00ceb642458", 6969},
		{200000, "43c50cdd72f30710", 197773},
	} {
		var s Sketch
		if err := s.UnmarshalText(text(t, sketchOf(0, c.values/10))); err != nil {
			t.Fatal(err)
		}
		s.Merge(sketchOf(c.values/20, c.values))
		if sum := sha256.Sum256(text(t, &s)); hex.EncodeToString(sum[:8]) != c.digest {
			t.Errorf("%d values: the sketch differs from Trino's", c.values)
		}
		if got := s.Count(); math.Abs(got-c.count) > c.count*0.002 {
			t.Errorf("%d values: counted %v, Trino %v", c.values, got, c.count)
		}
	}
}

func FuzzUnmarshal(f *testing.F) {
	overflowing := sketchOf(0, 1000)
	overflowing.dense[7] = 40
	for _, s := range []*Sketch{{}, sketchOf(0, 5), overflowing} {
		encoded, _ := s.MarshalText()
		f.Add(encoded)
	}
	f.Fuzz(func(t *testing.T, encoded []byte) {
		var s, again Sketch
		if s.UnmarshalText(encoded) != nil {
			return
		}
		if err := again.UnmarshalText(text(t, &s)); err != nil || !bytes.Equal(s.dense, again.dense) || s.Count() != again.Count() {
			t.Fatalf("the sketch changed on a round trip: %v", err)
		}
	})
}
