package timelayout

import (
	_ "embed"
	"strings"
	"sync"
	"time"
)

// zones.txt has, on each line, the short and long names of standard time and of summer time, and then
// the zones that go by them. testdata/sql/make_zones.py asks Trino, whose names are those of Unicode's CLDR.
//
//go:embed zones.txt
var zoneLines string

var zoneNames = sync.OnceValue(func() map[string][]string {
	names := map[string][]string{}
	for line := range strings.Lines(zoneLines) {
		fields := strings.Split(line, "|")
		for zone := range strings.FieldsSeq(fields[4]) {
			names[zone] = fields[:4]
		}
	}
	return names
})

func appendZoneName(dst []byte, at time.Time, long bool) []byte {
	names := zoneNames()[at.Location().String()]
	if names == nil {
		return at.AppendFormat(dst, "-07:00")
	}
	if isSummer(at) {
		names = names[2:]
	}
	if long {
		return append(dst, names[1]...)
	}
	return append(dst, names[0]...)
}

// isSummer goes by the offsets, since in some zone databases Ireland saves daylight in winter.
func isSummer(at time.Time) bool {
	if at.Location().String() == "Europe/Dublin" {
		_, offset := at.Zone()
		return offset > 0
	}
	return at.IsDST()
}
