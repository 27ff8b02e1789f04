package cast

import (
	"testing"

	"github.com/lakesql/lakesql/internal/page"
)

func TestScanCutsNanosecondsThatCastRounds(t *testing.T) {
	from, to := &page.Type{Kind: page.Timestamp, Precision: 9}, &page.Type{Kind: page.Timestamp, Precision: 6}
	for _, micros := range []int64{-1, 123_999} {
		stored := page.StampValue(page.Stamp{Micros: micros, Nanos: 999})
		for mode, want := range map[Mode]int64{Widen: micros, Explicit: micros + 1} {
			got, err := Value(stored, from, to, mode, 0)
			if err != nil || got.Stamp() != (page.Stamp{Micros: want}) {
				t.Errorf("mode %d gives %v (error: %v), want %d µs", mode, got.Stamp(), err, want)
			}
		}
	}
}
