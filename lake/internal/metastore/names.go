package metastore

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
)

// NullPartition is the value of a partition key that is NULL.
const NullPartition = "__HIVE_DEFAULT_PARTITION__"

// RecordNames are those of the file in which Trino's and Presto's file metastores describe a folder.
var RecordNames = []string{".trinoSchema", ".prestoSchema"}

// IsRecord reports whether name is one of RecordNames.
func IsRecord(name string) bool { return slices.Contains(RecordNames, name) }

// PartitionName joins keys and values as in "day=2024-01-01/tag=a%2Fb".
func PartitionName(keys []Column, values []string) string {
	var name strings.Builder
	for i := range min(len(keys), len(values)) {
		if i > 0 {
			name.WriteByte('/')
		}
		name.WriteString(Escape(strings.ToLower(keys[i].Name)))
		name.WriteByte('=')
		name.WriteString(Escape(values[i]))
	}
	return name.String()
}

// PartitionValues undoes PartitionName for a table of the given number of keys.
func PartitionValues(name string, keys int) ([]string, error) {
	values := make([]string, 0, keys)
	for part := range strings.SplitSeq(name, "/") {
		_, value, ok := strings.Cut(part, "=")
		if !ok {
			return nil, errs.Corruptf("partition name %q has a part that is not key=value", name)
		}
		values = append(values, Unescape(value))
	}
	if len(values) != keys {
		return nil, errs.Corruptf("partition name %q does not have the table's %d keys", name, keys)
	}
	return values, nil
}

// hiveSpecials are what Hive escapes in a partition's name, beside control characters.
const hiveSpecials = `"#%'*/:=?\{[]^`

// Escape spells a partition's key or value exactly as Hive does, which a metastore insists on.
func Escape(text string) string { return escape(text, hiveSpecials) }

// EscapeName is Escape for a folder that no metastore names. It also suits Windows.
func EscapeName(text string) string { return escape(text, hiveSpecials+"<>|") }

func escape(text, specials string) string {
	if text == "" {
		return NullPartition
	}
	var escaped strings.Builder
	for _, c := range []byte(text) {
		if c < ' ' || c == 0x7f || strings.IndexByte(specials, c) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}

// Unescape undoes Escape. Unlike in a URL, a percent sign without two hex digits stands for itself.
func Unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '%' && i+2 < len(text) {
			if c, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				plain = append(plain, byte(c))
				i += 2
				continue
			}
		}
		plain = append(plain, text[i])
	}
	return string(plain)
}

// URI spells a location as a metastore keeps it, where a bare path would be one in HDFS.
func URI(location string) string {
	if storage.IsLocal(location) {
		return "file:///" + strings.TrimPrefix(storage.Clean(location), "/")
	}
	return location
}
