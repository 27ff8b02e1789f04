package fn

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/lakesql/lakesql/internal/cast/timelayout"
	"github.com/lakesql/lakesql/internal/page"
)

// The letters that may follow %t, by what a value must have for them.
const (
	clockVerbs = "HIklMSLNpRTr"
	dateVerbs  = "BbhAaCYyjmdeDF"
	zoneVerbs  = "zZsQc"
)

var timeVerbs = sync.OnceValue(func() map[byte]timelayout.Layout {
	layouts := map[byte]timelayout.Layout{}
	for verb, pattern := range map[byte]string{
		'H': "HH", 'I': "hh", 'k': "H", 'l': "h", 'M': "mm", 'S': "ss", 'L': "SSS", 'R': "HH:mm", 'T': "HH:mm:ss", 'r': "hh:mm:ss a",
		'B': "MMMM", 'b': "MMM", 'h': "MMM", 'A': "EEEE", 'a': "EEE", 'C': "CC", 'Y': "yyyy", 'y': "yy", 'j': "DDD", 'm': "MM", 'd': "dd",
		'e': "d", 'D': "MM/dd/yy", 'F': "yyyy-MM-dd", 'z': "Z", 'Z': "z", 'c': "EEE MMM dd HH:mm:ss z yyyy",
	} {
		layouts[verb], _ = timelayout.Joda(pattern)
	}
	return layouts
})

var verbsByKind = map[page.Kind]string{
	page.Date: dateVerbs, page.Time: clockVerbs, page.Timestamp: dateVerbs + clockVerbs, page.TimestampTZ: dateVerbs + clockVerbs + zoneVerbs,
}

func (d *directive) spellTime(b *page.Block, i int) (text string, ok bool) {
	if len(d.verb) != 2 || !strings.Contains(verbsByKind[b.Type.Kind], d.verb[1:]) {
		return "", false
	}
	at := timeAt(b, i)
	switch d.verb[1] {
	case 'N':
		return fmt.Sprintf("%09d", at.Nanosecond()), true
	case 'p':
		return at.Format("pm"), true
	case 's':
		return strconv.FormatInt(at.Unix(), 10), true
	case 'Q':
		return strconv.FormatInt(at.UnixMilli(), 10), true
	}
	return string(timeVerbs()[d.verb[1]].Append(nil, at)), true
}

// javaTimeText is the toString of LocalTime, LocalDateTime or ZonedDateTime.
func javaTimeText(at time.Time, kind page.Kind) string {
	text := timelayout.JavaClock(at)
	if kind != page.Time {
		text = at.Format("2006-01-02T") + text
	}
	if kind != page.TimestampTZ {
		return text
	}
	if zone := at.Location().String(); zone[0] != '+' && zone[0] != '-' {
		return text + at.Format("Z07:00") + "[" + zone + "]"
	}
	return text + at.Format("Z07:00")
}
