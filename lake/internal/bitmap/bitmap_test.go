package bitmap

import (
	"encoding/binary"
	"errors"
	"slices"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
)

// oneContainer spells, from Roaring's format specification, a 64-bit bitmap whose only container has
// the given cardinality and 16-bit words.
func oneContainer(isRun bool, cardinality uint16, words ...uint16) []byte {
	data := []byte{1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x3b, 0x30, 0, 0, 0}
	if isRun {
		data[len(data)-1] = 1
	}
	for _, word := range append([]uint16{0, cardinality - 1}, words...) {
		data = binary.LittleEndian.AppendUint16(data, word)
	}
	return data
}

func TestDecode(t *testing.T) {
	for name, data := range map[string][]byte{
		"an array":      oneContainer(false, 2, 3, 7),
		"wasteful runs": oneContainer(true, 2, 2, 3, 0, 7, 0),
	} {
		if got, err := Decode(data); err != nil || !slices.Equal(got.ToArray(), []uint64{3, 7}) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	for name, data := range map[string][]byte{
		"no buckets":      make([]byte, 8),
		"an empty bucket": {1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x3a, 0x30, 0, 0, 0, 0, 0, 0},
	} {
		if got, err := Decode(data); err != nil || !got.IsEmpty() {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	for name, data := range map[string][]byte{
		"out of order": oneContainer(false, 2, 7, 3),
		"no runs":      oneContainer(true, 1, 0),
		"cut short":    oneContainer(false, 2, 3),
	} {
		if _, err := Decode(data); !errors.Is(err, errs.Corrupt) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
