package text

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/cast/timelayout"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// millisLayout is Hive's name for a count of milliseconds since 1970.
const millisLayout = "millis"

var listedPattern = regexp.MustCompile(`(?:\\.|[^,])+`)

// javaLetters are those of java.time that Joda-Time spells otherwise.
var javaLetters = regexp.MustCompile(`'[^']*'|u+|X+`)

// timestampLayouts compiles the patterns of timestamp.formats. That of millisLayout is nil.
func timestampLayouts(patterns string) (layouts []timelayout.Layout, err error) {
	for _, pattern := range listedPattern.FindAllString(patterns, -1) {
		var layout timelayout.Layout
		if !strings.EqualFold(pattern, millisLayout) {
			if layout, err = timelayout.Joda(javaLetters.ReplaceAllStringFunc(strings.ReplaceAll(pattern, `\,`, ","), asJoda)); err != nil {
				return nil, errs.Unsupportedf("the pattern %q of timestamp.formats (%v)", pattern, err)
			}
		}
		layouts = append(layouts, layout)
	}
	return layouts, nil
}

func asJoda(letters string) string {
	switch letters[0] {
	case 'u':
		return strings.Repeat("y", len(letters))
	case 'X':
		return "Z"
	}
	return letters
}

// appendFormatted reports whether text has one of the table's own layouts.
func (s scalars) appendFormatted(dst *page.Block, text string) bool {
	for _, layout := range s.layouts {
		if layout == nil {
			if whole, _, _ := strings.Cut(text, "."); appendEpoch(dst, whole, 3) {
				return true
			}
		} else if wall, zone, ok := layout.Read(text, 0, s.thisYear); ok {
			at := cast.Instant(wall, zone)
			at.Zone = 0
			dst.AppendStamp(cast.RoundStamp(at, dst.Type.Precision))
			return true
		}
	}
	return false
}

// appendEpoch reads a count since 1970 of seconds (digits 0) or milliseconds (3).
func appendEpoch(dst *page.Block, text string, digits int) bool {
	const farthestMillis = 1 << 50
	whole, fraction, _ := strings.Cut(text, ".")
	millis, err := strconv.ParseInt(whole+(fraction + "000")[:3-digits], 10, 64)
	if err != nil || whole == "" || millis < -farthestMillis || millis > farthestMillis {
		return false
	}
	dst.AppendStamp(cast.RoundStamp(page.Stamp{Micros: millis * 1000}, dst.Type.Precision))
	return true
}
