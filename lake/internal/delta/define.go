package delta

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// A property of CREATE TABLE, under Trino's name, sets one key of the table's configuration.
type property struct {
	key, expected string
	valid         func(value string) bool
}

var properties = map[string]property{
	"checkpoint_interval": {keyCheckpointInterval, "a positive integer", func(v string) bool {
		n, err := strconv.ParseInt(v, 10, 32)
		return err == nil && n > 0
	}},
	"change_data_feed_enabled": {keyChangeFeed, "true or false", func(v string) bool { return v == "true" || v == "false" }},
	"column_mapping_mode":      {keyMappingMode, "none, name or id", func(v string) bool { return v == mapNone || v == mapName || v == mapID }},
}

func shownProperties(m *metadata) map[string]string {
	shown := map[string]string{}
	for name, p := range properties {
		if value, ok := m.Configuration[p.key]; ok {
			shown[name] = value
		}
	}
	return shown
}

// define returns the protocol and metadata of a new table.
func define(def table.Definition, now int64) (header, error) {
	if def.Format != "" && def.Format != table.Parquet {
		return header{}, errs.Unsupportedf("a Delta table of %s files", def.Format)
	}
	m := &metadata{
		ID: uuid.NewString(), Description: def.Comment, CreatedTime: now,
		SchemaString: `{"type":"struct","fields":[]}`, PartitionColumns: []string{}, Configuration: map[string]string{},
	}
	m.Format.Provider, m.Format.Options = "parquet", map[string]string{}
	maps.Copy(m.Configuration, def.DefaultProperties())
	for name, value := range def.Properties {
		p, known := properties[name]
		if !known {
			return header{}, errs.New(errs.Invalid, "a Delta table has no property %q%s", name, errs.Suggest(name, slices.Sorted(maps.Keys(properties))))
		}
		if m.Configuration[p.key] = strings.ToLower(value); !p.valid(m.Configuration[p.key]) {
			return header{}, errs.New(errs.Invalid, "property %s must be %s", name, p.expected)
		}
	}
	for _, name := range def.Partitioning {
		i := page.Find(def.Columns, name)
		switch {
		case i < 0:
			return header{}, errs.New(errs.Invalid, "partition column %q does not exist%s", name, errs.Suggest(name, page.Names(def.Columns)))
		case def.Columns[i].Type.IsNested() || def.Columns[i].Type.Kind == page.Varbinary:
			return header{}, errs.Unsupportedf("partitioning by column %q of type %s", name, def.Columns[i].Type)
		case slices.Contains(m.PartitionColumns, def.Columns[i].Name):
			return header{}, errs.New(errs.Invalid, "partition column %q is named twice", name)
		}
		m.PartitionColumns = append(m.PartitionColumns, def.Columns[i].Name)
	}
	if len(m.PartitionColumns) == len(def.Columns) {
		return header{}, errs.New(errs.Invalid, "a table needs a column that is not a partition column")
	}
	mode := m.Configuration[keyMappingMode]
	mapped := mode == mapName || mode == mapID
	usesNoZone, err := m.appendColumns(def.Columns, mapped)
	return header{metadata: m, protocol: lowestProtocol(m.enabled(keyChangeFeed), mapped, usesNoZone)}, err
}

// lowestProtocol asks as little of other engines as the table allows.
func lowestProtocol(changeFeed, mapped, usesNoZone bool) *protocol {
	p, named := &protocol{MinReaderVersion: 1, MinWriterVersion: 2}, &protocol{readerWithFeatures, writerWithFeatures, nil, legacyWriterFeatures[2]}
	if changeFeed {
		p.MinWriterVersion, named.WriterFeatures = 4, slices.Concat(named.WriterFeatures, []string{"changeDataFeed"})
	}
	if mapped {
		p, named = &protocol{MinReaderVersion: 2, MinWriterVersion: 5}, named.with(featureColumnMapping)
	}
	if usesNoZone {
		return named.with(featureNoZone)
	}
	return p
}

// appendColumns extends the schema, and leaves the text of its other columns as it is. It reports
// whether the new ones need featureNoZone.
func (m *metadata) appendColumns(columns []page.Field, mapped bool) (bool, error) {
	var root struct {
		Type   string            `json:"type"`
		Fields []json.RawMessage `json:"fields"`
	}
	if err := json.Unmarshal([]byte(m.SchemaString), &root); err != nil {
		return false, malformed("the table's schema", err)
	}
	if m.enabled(keyChangeFeed) {
		if err := checkFeedNames(columns); err != nil {
			return false, err
		}
	}
	e := schemaEncoder{mapped: mapped}
	if text, ok := m.Configuration[keyMaxColumnID]; ok {
		e.lastID, _ = strconv.Atoi(text)
	}
	added, err := e.fields(columns)
	if err != nil {
		return false, err
	}
	for _, f := range added {
		root.Fields = append(root.Fields, json.RawMessage(f))
	}
	if mapped {
		m.Configuration[keyMaxColumnID] = strconv.Itoa(e.lastID)
	}
	text, err := json.Marshal(root)
	m.SchemaString = string(text)
	return e.usesNoZone, err
}

type schemaEncoder struct {
	mapped     bool
	lastID     int
	usesNoZone bool
}

func quoted(text string) string { return string(page.AppendQuoted(nil, text)) }

func (e *schemaEncoder) fields(fields []page.Field) (encoded []string, err error) {
	names := map[string]bool{}
	for _, f := range fields {
		if name := strings.ToLower(f.Name); name == "" || names[name] {
			return nil, errs.New(errs.Invalid, "each column and field of a Delta table needs a name of its own, and %q is not one", f.Name)
		}
		names[strings.ToLower(f.Name)] = true
		var notes []string
		if f.Comment != "" {
			notes = append(notes, `"comment":`+quoted(f.Comment))
		}
		if e.mapped {
			e.lastID++
			notes = append(notes, fmt.Sprintf(`"delta.columnMapping.id":%d,"delta.columnMapping.physicalName":"col-%s"`, e.lastID, uuid.NewString()))
		}
		t, err := e.encodeType(f.Type)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", f.Name, err)
		}
		encoded = append(encoded, fmt.Sprintf(`{"name":%s,"type":%s,"nullable":%t,"metadata":{%s}}`, quoted(f.Name), t, !f.NotNull, strings.Join(notes, ",")))
	}
	return encoded, nil
}

func (e *schemaEncoder) encodeType(t *page.Type) (string, error) {
	switch t.Kind {
	case page.Row:
		fields, err := e.fields(t.Fields)
		return `{"type":"struct","fields":[` + strings.Join(fields, ",") + `]}`, err
	case page.Array:
		element, err := e.encodeType(t.Fields[0].Type)
		return `{"type":"array","elementType":` + element + `,"containsNull":true}`, err
	case page.Map:
		key, err := e.encodeType(t.Fields[0].Type)
		if err != nil {
			return "", err
		}
		value, err := e.encodeType(t.Fields[1].Type)
		return `{"type":"map","keyType":` + key + `,"valueType":` + value + `,"valueContainsNull":true}`, err
	case page.Decimal:
		return fmt.Sprintf(`"decimal(%d,%d)"`, t.Precision, t.Scale), nil
	case page.Char, page.JSON, page.UUID: // Delta has no such types, and their text loses nothing
		return `"string"`, nil
	case page.Timestamp:
		e.usesNoZone = true
	}
	for name, primitive := range primitiveTypes {
		if primitive.Kind == t.Kind && t.Kind != page.Unknown {
			return quoted(name), nil
		}
	}
	return "", errs.Unsupportedf("type %s in a Delta table", t)
}
