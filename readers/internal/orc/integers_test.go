package orc

import (
	"slices"
	"testing"

	"github.com/lakesql/lakesql/readers/internal/codec"
)

func streamOf(data ...byte) *stream {
	return &stream{stripe: &stripeReader{file: &file{codec: codec.None}}, unread: data}
}

// The cases are the examples of the ORC specification.
func TestIntegerRunsOfTheSpecification(t *testing.T) {
	for name, c := range map[string]struct {
		version2 bool
		data     []byte
		want     []int64
	}{
		"short repeat": {true, []byte{0x0a, 0x27, 0x10}, slices.Repeat([]int64{10000}, 5)},
		"direct":       {true, []byte{0x5e, 0x03, 0x5c, 0xa1, 0xab, 0x1e, 0xde, 0xad, 0xbe, 0xef}, []int64{23713, 43806, 57005, 48879}},
		"patched base": {
			true,
			[]byte{
				0x8e, 0x13, 0x2b, 0x21, 0x07, 0xd0, 0x1e, 0x00, 0x14, 0x70, 0x28, 0x32, 0x3c, 0x46, 0x50, 0x5a, 0x64, 0x6e,
				0x78, 0x82, 0x8c, 0x96, 0xa0, 0xaa, 0xb4, 0xbe, 0xfc, 0xe8,
			},
			[]int64{2030, 2000, 2020, 1000000, 2040, 2050, 2060, 2070, 2080, 2090, 2100, 2110, 2120, 2130, 2140, 2150, 2160, 2170, 2180, 2190},
		},
		"delta":              {true, []byte{0xc6, 0x09, 0x02, 0x02, 0x22, 0x42, 0x42, 0x46}, []int64{2, 3, 5, 7, 11, 13, 17, 19, 23, 29}},
		"version 1 run":      {false, []byte{0x61, 0x00, 0x07}, slices.Repeat([]int64{7}, 100)},
		"version 1 literals": {false, []byte{0xfb, 0x02, 0x03, 0x06, 0x07, 0x0b}, []int64{2, 3, 6, 7, 11}},
	} {
		in, got := streamOf(c.data...), make([]int64, len(c.want))
		if newIntReader(in, false, c.version2).read(got); in.err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v; want %v", name, got, in.err, c.want)
		}
	}
}

func TestEveryWidthUnpacks(t *testing.T) {
	for _, width := range bitWidths {
		want := make([]int64, 37)
		for i := range want {
			want[i] = int64(uint64(i+1) * 0x9e3779b97f4a7c15 >> (64 - width))
		}
		packed := make([]byte, (len(want)*width+7)/8)
		for bit := range len(want) * width {
			packed[bit/8] |= byte(want[bit/width]>>(width-1-bit%width)&1) << (7 - bit%8)
		}
		got := make([]int64, len(want))
		if newIntReader(streamOf(packed...), false, true).unpack(got, width); !slices.Equal(got, want) {
			t.Errorf("width %d: got %v, want %v", width, got, want)
		}
	}
}
