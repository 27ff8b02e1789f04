package cast

import (
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/page"
)

func TestEveryDayIsReadAsPackageTimeWritesIt(t *testing.T) {
	for at := time.Date(1895, 1, 1, 0, 0, 0, 0, time.UTC); at.Year() < 2105; at = at.Add(23*time.Hour + 61*time.Second + 1234567) {
		text := at.In(time.FixedZone("", (at.Day()-15)*1800)).Format(time.RFC3339Nano)
		if got, err := Parse(text, page.Sized(page.TimestampTZ, 9), 0); err != nil || !got.Stamp().Time().Equal(at) {
			t.Fatalf("%s: got %v, %v", text, got.Stamp().Time(), err)
		}
	}
	for _, text := range []string{"2023-02-29", "2024-04-31", "2024-00-10", "2024-13-01", "2024-01-00", "2024-01-011", "19x9-01-01", "2024-01-01 24:00:00", "2024-01-01 10:00:001"} {
		if _, ok := ReadMoment(text); ok {
			t.Errorf("%s was accepted", text)
		}
	}
}
