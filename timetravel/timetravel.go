// Package timetravel names a version of a table, and finds it in the table's history.
//
// The driver uses it for "orders@v4", "orders@t2021-11-18 09:45" and FOR … AS OF. An application
// can use it to check such a name, or to build one.
package timetravel

import (
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
)

// Kind says how a Point picks a version.
type Kind uint8

// The kinds of Point.
const (
	Latest    Kind = iota // the newest version
	Version               // a Delta version or an Iceberg snapshot id
	Timestamp             // the version that was current at an instant
	Ref                   // an Iceberg branch or tag
)

// A Point picks one version of a table. The zero Point picks the newest.
type Point struct {
	Kind    Kind
	Version int64
	Time    time.Time
	Ref     string
}

// String returns the suffix that Parse reads as p: "@v4", "@t2021-11-18T09:45:00Z", "@vmain", or
// nothing for the newest version. Parse itself does not take the name of a branch or tag.
func (p Point) String() string {
	switch p.Kind {
	case Version:
		return "@v" + strconv.FormatInt(p.Version, 10)
	case Timestamp:
		return "@t" + p.Time.UTC().Format(time.RFC3339Nano)
	case Ref:
		return "@v" + p.Ref
	}
	return ""
}

// Parse splits a name such as "orders@v4", "orders@8954597067493422955" or
// "orders@t2021-11-18 09:45" into the table's name and a Point. A time without a zone is in loc.
// A name whose "@" is not followed by a digit, or by "v" or "t" and a digit, is returned whole.
func Parse(name string, loc *time.Location) (table string, point Point, err error) {
	at := strings.LastIndexByte(name, '@')
	if at <= 0 {
		return name, Point{}, nil
	}
	table, suffix := name[:at], name[at+1:]
	var letter byte = 'v'
	if suffix != "" && strings.IndexByte("vVtT", suffix[0]) >= 0 {
		letter, suffix = suffix[0]|0x20, suffix[1:]
	}
	if digits := strings.TrimPrefix(suffix, "-"); digits == "" || digits[0] < '0' || digits[0] > '9' {
		return name, Point{}, nil
	}
	if letter == 't' {
		instant, err := ParseTime(suffix, loc)
		if err != nil {
			return "", Point{}, errs.New(errs.Invalid, "table %q: %w", name, err)
		}
		return table, Point{Kind: Timestamp, Time: instant}, nil
	}
	version, err := strconv.ParseInt(suffix, 10, 64)
	if err != nil {
		return "", Point{}, errs.New(errs.Invalid, "table %q: %q is not a version number; a time is written @t2021-11-18 09:45", name, suffix)
	}
	return table, Point{Kind: Version, Version: version}, nil
}
