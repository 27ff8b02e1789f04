package delta

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	logFolder     = "_delta_log"
	sidecarFolder = "_sidecars"
	pointerName   = "_last_checkpoint"
	versionDigits = 20
)

type logKind uint8

const (
	otherFile logKind = iota
	commitFile
	compactedFile
	checkpointFile
)

// A logName is what the name of a file in the log says.
type logName struct {
	kind        logKind
	version     int64 // of a compacted file, the first that it covers
	last        int64 // the last version that a commit or compacted file covers
	part, parts int64 // of a checkpoint, from 1
}

func versionPrefix(version int64) string { return fmt.Sprintf("%0*d", versionDigits, version) }
func commitName(version int64) string    { return versionPrefix(version) + ".json" }

func parseLogName(name string) logName {
	prefix, rest, _ := strings.Cut(name, ".")
	version, ok := parseNumber(prefix)
	if !ok || len(prefix) != versionDigits {
		return logName{}
	}
	if rest == "json" {
		return logName{kind: commitFile, version: version, last: version}
	}
	checkpoint := logName{kind: checkpointFile, version: version, part: 1, parts: 1}
	switch words := strings.Split(rest, "."); {
	case len(words) == 3 && words[1] == "compacted" && words[2] == "json":
		if last, ok := parseNumber(words[0]); ok && last >= version {
			return logName{kind: compactedFile, version: version, last: last}
		}
	case words[0] != "checkpoint":
	case rest == "checkpoint.parquet", len(words) == 3 && (words[2] == "parquet" || words[2] == "json"):
		return checkpoint
	case len(words) == 4 && words[3] == "parquet":
		checkpoint.part, _ = parseNumber(words[1])
		checkpoint.parts, _ = parseNumber(words[2])
		if checkpoint.part >= 1 && checkpoint.part <= checkpoint.parts {
			return checkpoint
		}
	}
	return logName{}
}

// parseNumber accepts digits alone, and leaves room to count on from the result.
func parseNumber(digits string) (int64, bool) {
	n, err := strconv.ParseUint(digits, 10, 62)
	if err != nil {
		return 0, false
	}
	return int64(n), true
}
