package delta

import (
	"bytes"
	"encoding/json"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// A line is one action of a commit.
type line struct {
	Info     *commitInfo     `json:"commitInfo,omitempty"`
	Protocol *protocol       `json:"protocol,omitempty"`
	Metadata *metadata       `json:"metaData,omitempty"`
	App      *appVersion     `json:"txn,omitempty"`
	Domain   *domainMetadata `json:"domainMetadata,omitempty"`
	Add      *fileLine       `json:"add,omitempty"`
	Remove   *fileLine       `json:"remove,omitempty"`
	Change   *fileLine       `json:"cdc,omitempty"`
}

type fileLine struct {
	Path       string          `json:"path"`
	Partition  json.RawMessage `json:"partitionValues"`
	Size       int64           `json:"size"`
	Modified   *int64          `json:"modificationTime,omitempty"`
	Removed    *int64          `json:"deletionTimestamp,omitempty"`
	DataChange bool            `json:"dataChange"`
	Extended   bool            `json:"extendedFileMetadata,omitempty"`
	Stats      string          `json:"stats,omitempty"`
	Vector     *vector         `json:"deletionVector,omitempty"`
	Tags       json.RawMessage `json:"tags,omitempty"`
	lineage
}

func (l *fileLine) key() fileKey { return (&file{path: l.Path, vector: l.Vector}).key() }

func encodeLines(lines []line) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for _, l := range lines {
		if err := encoder.Encode(l); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}

// encodeJSON is for values that cannot fail: strings, numbers, and JSON that has been parsed before.
func encodeJSON[T any](value T) json.RawMessage {
	text, _ := json.Marshal(value)
	return text
}

func quoted(text string) string { return string(page.AppendQuoted(nil, text)) }

// maxFolderName is what file systems allow.
const maxFolderName = 255

// newPath names a file under dir, in its partition's folders. These are only a custom: the log has the values.
func (s *snapshot) newPath(dir string, partition []page.Value) (string, error) {
	for i, column := range s.schema.partitionColumns() {
		value := folderText(partition[i], column.Type)
		if value == "" || !utf8.ValidString(value) {
			return "", errs.New(errs.Data, "partition column %q cannot hold %q: Delta reads an empty value as NULL, and needs UTF-8", column.Name, value)
		}
		if folder := metastore.EscapeName(physicalName(column)) + "=" + metastore.EscapeName(value); len(folder) <= maxFolderName {
			dir = storage.Join(dir, folder)
		}
	}
	return storage.Join(dir, "part-"+write.FileID(s.Dir).String()+"."+s.metadata.compression()+".parquet"), nil
}

// folderText spells an instant without its zone, as Hive's readers expect of a folder.
func folderText(v page.Value, t *page.Type) string {
	switch {
	case v.IsNull():
		return nullFolder
	case t.Kind == page.TimestampTZ:
		t = page.Of(page.Timestamp)
	}
	return partitionText(v, t)
}

// partitionText gives an instant its zone, without which Spark takes it for its own local time.
func partitionText(v page.Value, t *page.Type) string {
	switch t.Storage() {
	case page.StoreBytes:
		return v.Text()
	case page.StoreFloat:
		if t.Kind == page.Real {
			return string(cast.AppendJavaFloat(nil, v.Float(), 32))
		}
		return string(cast.AppendJavaFloat(nil, v.Float(), 64))
	case page.StoreStamp:
		if t.Kind == page.TimestampTZ {
			return v.Stamp().Time().UTC().Format("2006-01-02T15:04:05.000000Z")
		}
		return v.Stamp().Time().UTC().Format("2006-01-02 15:04:05.000000")
	}
	return page.Format(t, v)
}

// newLine returns what an add and a cdc action have in common.
func (s *snapshot) newLine(f write.File) *fileLine {
	values := make([]string, len(f.Partition))
	for i, column := range s.schema.partitionColumns() {
		if values[i] = quoted(physicalName(column)) + ":null"; !f.Partition[i].IsNull() {
			values[i] = quoted(physicalName(column)) + ":" + quoted(partitionText(f.Partition[i], column.Type))
		}
	}
	relative := url.URL{Path: strings.TrimPrefix(f.Path[len(s.Dir):], "/")}
	return &fileLine{Path: relative.EscapedPath(), Size: f.Size, Partition: json.RawMessage("{" + strings.Join(values, ",") + "}")}
}

// indexer returns what picks the columns that get statistics: the leading ones, and those of the
// table's keys and clustering.
func (s *snapshot) indexer() func([]write.ColumnStats) []write.ColumnStats {
	leading, err := strconv.Atoi(s.metadata.Configuration[keyIndexedColumns])
	if err != nil {
		leading = 32
	}
	wanted := map[string]bool{}
	for _, key := range s.clustering {
		if len(key) > 0 {
			wanted[key[0]] = true
		}
	}
	for _, f := range s.schema.fields {
		_, isIdentity := s.rules.Identities[f.Name]
		if isIdentity || slices.ContainsFunc(s.rules.Keys, func(k table.Key) bool { return slices.Contains(k.Columns, f.Name) }) {
			wanted[physicalName(f)] = true
		}
	}
	return func(columns []write.ColumnStats) (picked []write.ColumnStats) {
		for i, c := range columns {
			if leading < 0 || i < leading || wanted[physicalName(c.Path[0])] {
				picked = append(picked, c)
			}
		}
		return picked
	}
}

func encodeStats(rows int64, columns []write.ColumnStats) string {
	section := func(spell func(*write.ColumnStats) string) string { return encodeSection(columns, 0, spell) }
	return `{"numRecords":` + strconv.FormatInt(rows, 10) +
		`,"minValues":` + section(func(c *write.ColumnStats) string { return encodeBound(c, c.Min, false) }) +
		`,"maxValues":` + section(func(c *write.ColumnStats) string { return encodeBound(c, c.Max, true) }) +
		`,"nullCount":` + section(encodeNulls) + "}"
}

// encodeSection nests, as the schema does from depth on, whatever spell has to say of columns.
func encodeSection(columns []write.ColumnStats, depth int, spell func(*write.ColumnStats) string) string {
	var members []string
	for len(columns) > 0 {
		f, n := columns[0].Path[depth], 1
		var value string
		if f.Type.Kind == page.Row {
			for n < len(columns) && columns[n].Path[depth].Name == f.Name {
				n++
			}
			value = encodeSection(columns[:n], depth+1, spell)
		} else {
			value = spell(&columns[0])
		}
		if columns = columns[n:]; value != "" && value != "{}" {
			members = append(members, quoted(physicalName(f))+":"+value)
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

func encodeNulls(c *write.ColumnStats) string {
	if c.Field().Type.IsNested() {
		return ""
	}
	return strconv.FormatInt(c.Nulls, 10)
}

// encodeBound returns nothing for a bound that some reader would get wrong.
func encodeBound(c *write.ColumnStats, v page.Value, upper bool) string {
	switch t := c.Field().Type; {
	case v.IsNull():
	case t.Storage() == page.StoreFloat:
		if c.NaNs == 0 && !math.IsInf(v.Float(), 0) {
			return string(cast.AppendJavaFloat(nil, v.Float(), 64))
		}
	case t.Kind == page.Decimal: // Trino fails on a number, and Delta Kernel on a string
	case t.IsInteger():
		return page.Format(t, v)
	case t.Kind == page.Varchar:
		return encodeTextBound(v.Text(), upper)
	case t.Kind == page.Date:
		return encodeTime(page.DateTime(v.Int()), time.DateOnly)
	case t.Storage() == page.StoreStamp:
		micros, layout := v.Stamp().Micros, "2006-01-02T15:04:05.000"
		if upper {
			micros += 999
		}
		if t.Kind == page.TimestampTZ {
			layout += "Z"
		}
		return encodeTime(time.UnixMicro(micros).UTC(), layout)
	}
	return ""
}

func encodeTime(t time.Time, layout string) string {
	if t.Year() < 1 || t.Year() > 9999 {
		return ""
	}
	return quoted(t.Format(layout))
}

const boundRunes = 32

func encodeTextBound(text string, upper bool) string {
	count := 0
	for at, r := range text {
		if count++; count > boundRunes && r != utf8.MaxRune {
			if text = text[:at]; upper {
				text += string(utf8.MaxRune)
			}
			break
		}
	}
	if !utf8.ValidString(text) {
		return ""
	}
	return quoted(text)
}
