package delta

import (
	"encoding/json"
	"strings"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/lake/internal/sparkschema"
)

// partitionTexts parses a file's partitionValues. NULL comes out as the empty string, which means NULL too.
func partitionTexts(partition string) (map[string]string, error) {
	var raw map[string]json.RawMessage
	if partition != "" {
		if err := json.Unmarshal([]byte(partition), &raw); err != nil {
			return nil, malformed("partitionValues", err)
		}
	}
	texts := make(map[string]string, len(raw))
	for name, value := range raw {
		texts[name] = sparkschema.Text(value)
	}
	return texts, nil
}

// findText prefers a key that matches in case: Trino used to write them in lower case.
func findText(texts map[string]string, column page.Field) (string, bool) {
	name := physicalName(column)
	if text, ok := texts[name]; ok {
		return text, true
	}
	for key, text := range texts {
		if strings.EqualFold(key, name) {
			return text, true
		}
	}
	return "", false
}

// partitionValues returns the value of each partition column, by name.
func (s *schema) partitionValues(partition string) (map[string]page.Value, error) {
	if len(s.partitions) == 0 {
		return nil, nil
	}
	texts, err := partitionTexts(partition)
	if err != nil {
		return nil, err
	}
	values := make(map[string]page.Value, len(s.partitions))
	for _, i := range s.partitions {
		text, _ := findText(texts, s.fields[i])
		if values[s.fields[i].Name], err = parsePartitionValue(text, s.fields[i]); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// parsePartitionValue takes a timestamp without a zone as UTC, since the log does not record the writer's.
func parsePartitionValue(text string, column page.Field) (page.Value, error) {
	t := column.Type
	switch {
	case text == "", t.Kind != page.Varchar && text == nullFolder:
		return page.Value{}, nil
	case t.Kind == page.Varchar, t.Kind == page.Varbinary:
		return page.TextValue(text), nil
	case t.IsInteger() && strings.Contains(text, "."):
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	case t.Storage() == page.StoreStamp:
		text = decodedPath(text) // early versions of delta-rs left it encoded
	}
	v, err := cast.Parse(text, t, 0)
	if err != nil {
		return v, errs.Corruptf("partition value %q of column %q is not of type %s", text, column.Name, t)
	}
	if t.Kind == page.TimestampTZ {
		v = page.StampValue(page.Stamp{Micros: v.Stamp().Micros})
	}
	return v, nil
}

// nullFolder stands for NULL in a folder's name.
const nullFolder = "__HIVE_DEFAULT_PARTITION__"
