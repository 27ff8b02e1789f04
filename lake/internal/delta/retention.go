package delta

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
)

const (
	keyFileRetention = "delta.deletedFileRetentionDuration"
	keyLogRetention  = "delta.logRetentionDuration"
	keyLogCleanup    = "delta.enableExpiredLogCleanup"

	day = 24 * time.Hour
)

var (
	defaultRetentions = map[string]time.Duration{keyFileRetention: 7 * day, keyLogRetention: 30 * day}
	intervalUnits     = map[string]time.Duration{
		"microsecond": time.Microsecond, "millisecond": time.Millisecond, "second": time.Second,
		"minute": time.Minute, "hour": time.Hour, "day": day, "week": 7 * day,
	}
)

// parseInterval reads Spark's spelling, as in "interval 1 week 2 days". What a Duration cannot hold is forever.
func parseInterval(text string) (total time.Duration, ok bool) {
	words := strings.Fields(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "interval"))
	if len(words) == 0 || len(words)%2 != 0 {
		return 0, false
	}
	for ; len(words) > 0; words = words[2:] {
		count, err := strconv.ParseUint(words[0], 10, 63)
		unit, known := intervalUnits[strings.TrimSuffix(words[1], "s")]
		if err != nil || !known {
			return 0, false
		}
		total += min(time.Duration(count), (math.MaxInt64-total)/unit) * unit
	}
	return total, true
}

// retention returns the value of keyFileRetention or keyLogRetention.
func (m *metadata) retention(key string) (time.Duration, error) {
	text, set := m.Configuration[key]
	if !set {
		return defaultRetentions[key], nil
	}
	if retention, ok := parseInterval(text); ok {
		return retention, nil
	}
	return 0, errs.Unsupportedf("the value %q of %s", text, key)
}

// oldestTombstone returns the time before which a removed file may be forgotten. If the table's
// retention cannot be read, none may.
func (m *metadata) oldestTombstone(now time.Time) int64 {
	retention, err := m.retention(keyFileRetention)
	if err != nil {
		return math.MinInt64
	}
	return now.UnixMilli() - retention.Milliseconds()
}
