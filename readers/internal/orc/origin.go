package orc

import (
	"regexp"

	"github.com/scritchley/orc/proto"
)

// The writers that a footer can name.
const (
	javaWriter = iota
	cppWriter
	prestoWriter
	goWriter
	trinoWriter
)

// Versions of the Java writer, each the first with a fault mended. Other writers start at the last.
const (
	soundBoundsVersion = 1 // HIVE-8732: the maximum of strings and decimals
	stableHashVersion  = 3 // HIVE-12055: some earlier builds hashed numbers in another way
	utcBoundsVersion   = 6 // ORC-135: the bounds of timestamps do not depend on the reader's zone
)

// The calendars that a footer can name.
const (
	unknownCalendar = iota
	hybridCalendar
	prolepticCalendar
)

const ownSoftware = "lakesql"

// An origin is the writer of a file, whose habits and faults the reader must allow for.
type origin struct {
	id, version    uint32
	software       string
	hybridCalendar bool
}

func originOf(footer *proto.Footer, script *proto.PostScript, metadata map[string]string, iceberg bool) origin {
	o := origin{id: footer.GetWriter(), version: script.GetWriterVersion(), software: string(bytesField(footer.XXX_unrecognized, softwareField))}
	// Presto and Trino leave their number out when they write for old versions of Hive.
	for _, key := range [...]string{"presto_version", "trino_version", "presto.writer.version"} {
		if _, ok := metadata[key]; ok && o.id == javaWriter {
			o.id = prestoWriter
		}
	}
	// Iceberg counts days in the proleptic calendar, and leaves the Java writer to claim otherwise.
	calendar := numberField(footer.XXX_unrecognized, calendarField)
	o.hybridCalendar = !iceberg && (calendar == hybridCalendar || calendar == unknownCalendar && o.id == javaWriter)
	return o
}

func (o *origin) isPresto() bool { return o.id == prestoWriter || o.id == trinoWriter }

// truncatedFrom returns the least fraction, in nanoseconds, at which the writer rounds the seconds
// of a time before 1970 up instead of down. Most writers divide milliseconds; Presto sees them all.
func (o *origin) truncatedFrom() int64 {
	if o.isPresto() {
		return 1
	}
	return 1e6
}

// soundBounds is false for scritchley/orc's own writer, whose statistics no other reader checks.
func (o *origin) soundBounds() bool { return o.id != goWriter || o.software == ownSoftware }

// soundDecimalBounds allows for ORC-517, which spoiled the bounds of short decimals.
func (o *origin) soundDecimalBounds(short bool) bool {
	return o.version >= soundBoundsVersion && (o.id != javaWriter || o.version != utcBoundsVersion || !short)
}

// unsoundCPP matches the C++ releases that hashed integers wrongly (ORC-1024). Most gave no version.
var unsoundCPP = regexp.MustCompile(`^$|^1\.6\.(\d|1[01])\b|^1\.7\.0\b`)

func (o *origin) soundBloomFilters() bool {
	return o.version >= stableHashVersion && (o.id != cppWriter || !unsoundCPP.MatchString(o.software))
}
