package parquet

import (
	"encoding/json"
	"strings"
)

// quirks are the known faults of the program that wrote a file.
type quirks struct {
	shortChunks   bool // the chunks' lengths leave out the dictionary page's header
	badDecimals   bool // the bounds of decimals held in bytes were found in the wrong order
	badCategories bool // the statistics of byte arrays in a dictionary miss NULLs, and all batches but the first
	badCounts     bool // NULLs are miscounted, and so are the rows of the page index
	cutMaxima     bool // the page index shortens a maximum without raising it
}

func quirksOf(createdBy string) quirks {
	before := func(program string, major, minor int) bool {
		version, ok := strings.CutPrefix(createdBy, program+" version ")
		return ok && versionBefore(version, major, minor)
	}
	arrowBefore := func(major int) bool { return before("parquet-cpp", major, 0) || before("parquet-cpp-arrow", major, 0) }
	return quirks{
		shortChunks:   before("parquet-mr", 1, 3) || createdBy == "parquet-mr",
		badDecimals:   arrowBefore(4) || before("parquet-rs", 51, 0),
		badCategories: arrowBefore(11),
		badCounts:     strings.HasPrefix(createdBy, "parquet-go"), // xitongsys's and fraugster's
		cutMaxima:     strings.HasPrefix(createdBy, "github.com/segmentio/parquet-go"),
	}
}

// mend drops the metadata of a chunk that cannot be trusted.
func (q quirks) mend(c *chunk, l *leaf) {
	if q.badCounts {
		c.stats.nulls, c.offsetIndex, c.columnIndex = -1, extent{}, extent{}
	}
	if q.badCategories && c.hasDictionary && l.width == 0 {
		c.stats = statistics{nulls: -1, nans: -1}
	}
}

// durationsOf returns the columns in which pandas' metadata says that there are lengths of time.
// fastparquet marks them as times of day.
func durationsOf(properties map[string]string) map[string]bool {
	var pandas struct {
		Columns []struct {
			Field string `json:"field_name"`
			Type  string `json:"numpy_type"`
		}
	}
	_ = json.Unmarshal([]byte(properties["pandas"]), &pandas) // what cannot be read says nothing
	durations := map[string]bool{}
	for _, c := range pandas.Columns {
		durations[c.Field] = strings.HasPrefix(c.Type, "timedelta64")
	}
	return durations
}
