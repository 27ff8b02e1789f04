package text

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// millisLayout is Hive's name for a count of milliseconds since 1970.
const millisLayout = "millis"

var (
	listedPattern = regexp.MustCompile(`(?:\\.|[^,])+`)
	patternToken  = regexp.MustCompile(`'[^']*'|y+|u+|M+|d+|H+|h+|m+|s+|[.,]S+|E+|X+|Z+|\\?.`)
	// Package time would take other literal text for a part of a date.
	plainLiteral = regexp.MustCompile(`^[-/:., TZ]*$`)
	layoutParts  = map[string]string{
		"yyyy": "2006", "uuuu": "2006", "yy": "06", "M": "1", "MM": "01", "MMM": "Jan", "MMMM": "January", "d": "2", "dd": "02",
		"H": "15", "HH": "15", "h": "3", "hh": "03", "a": "PM", "m": "4", "mm": "04", "s": "5", "ss": "05",
		"EEE": "Mon", "EEEE": "Monday", "Z": "Z0700", "ZZ": "Z07:00", "X": "Z07", "XX": "Z0700", "XXX": "Z07:00",
	}
)

// timestampLayouts translates the Java patterns of timestamp.formats.
func timestampLayouts(patterns string) (layouts []string, err error) {
	for _, pattern := range listedPattern.FindAllString(patterns, -1) {
		if strings.EqualFold(pattern, millisLayout) {
			layouts = append(layouts, millisLayout)
			continue
		}
		var layout strings.Builder
		for _, token := range patternToken.FindAllString(strings.ReplaceAll(pattern, `\,`, ","), -1) {
			switch literal := strings.Trim(token, "'"); {
			case layoutParts[token] != "":
				layout.WriteString(layoutParts[token])
			case len(token) > 1 && token[1] == 'S' && token[0] != '\'':
				layout.WriteString(".999999999")
			case plainLiteral.MatchString(literal):
				layout.WriteString(literal)
			default:
				return nil, errs.Unsupportedf("%s in the pattern %q of timestamp.formats", token, pattern)
			}
		}
		layouts = append(layouts, layout.String())
	}
	return layouts, nil
}

// appendFormatted reports whether text has one of the table's own layouts.
func (s scalars) appendFormatted(dst *page.Block, text string) bool {
	for _, layout := range s.layouts {
		if layout == millisLayout {
			if whole, _, _ := strings.Cut(text, "."); appendEpoch(dst, whole, 3) {
				return true
			}
		} else if t, err := time.Parse(layout, text); err == nil {
			dst.AppendStamp(cast.RoundStamp(page.StampOf(t), dst.Type.Precision))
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
