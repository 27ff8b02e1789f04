package hive

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// A serDe is a format, and the input formats that do nothing but find its records. Any other, such
// as Hudi's or one for symlink manifests, chooses files in a way of its own.
type serDe struct {
	format table.Format
	inputs []string
}

var textInputs = []string{"TextInputFormat"}

// serDes go by the last part of the class's name, since Hive has moved some between packages.
var serDes = map[string]serDe{
	"ParquetHiveSerDe": {table.Parquet, []string{"MapredParquetInputFormat", "DeprecatedParquetInputFormat"}},
	"OrcSerde":         {table.ORC, []string{"OrcInputFormat"}},
	"AvroSerDe":        {table.Avro, []string{"AvroContainerInputFormat"}},
	"LazySimpleSerDe":  {table.Text, textInputs},
	"OpenCSVSerde":     {table.CSV, textInputs},
	"JsonSerDe":        {table.JSON, textInputs},
}

func className(class string) string { return class[strings.LastIndexByte(class, '.')+1:] }

// formatOf returns the format of the files of t, or of one of its partitions.
func formatOf(t *metastore.Table, s metastore.Storage) (table.Format, error) {
	if handler := t.Parameters["storage_handler"]; handler != "" {
		return "", errs.Unsupportedf("the storage handler %s", handler)
	}
	if isSparkSource(t) {
		return sparkFormat(t)
	}
	known, ok := serDes[className(s.SerDe)]
	if !ok {
		return "", errs.Unsupportedf("the SerDe %q", s.SerDe)
	}
	if !slices.Contains(known.inputs, className(s.InputFormat)) {
		return "", errs.Unsupportedf("the input format %q", s.InputFormat)
	}
	return known.format, nil
}

// applyAvroDefaults gives columns the values that the table's Avro schema has for older files.
func applyAvroDefaults(columns []page.Field, properties map[string]string) error {
	literal := properties["avro.schema.literal"]
	if literal == "" || literal == "none" {
		if url := properties["avro.schema.url"]; url != "" && url != "none" {
			return errs.Unsupportedf("a schema that is kept at avro.schema.url")
		}
		return nil
	}
	var schema struct {
		Fields []struct {
			Name    string
			Aliases []string
			Default json.RawMessage
		}
	}
	if err := json.Unmarshal([]byte(literal), &schema); err != nil {
		return errs.Corruptf("avro.schema.literal: %w", err)
	}
	for _, field := range schema.Fields {
		i := page.Find(columns, field.Name)
		if i < 0 {
			continue
		}
		if len(field.Aliases) > 0 {
			columns[i].Physical = append([]string{field.Name}, field.Aliases...)
		}
		var err error
		if columns[i].Default, err = avroDefault(field.Default, columns[i].Type); err != nil {
			return fmt.Errorf("avro.schema.literal: the default of %q: %w", field.Name, err)
		}
	}
	return nil
}

func avroDefault(stated json.RawMessage, t *page.Type) (page.Value, error) {
	var text string
	var number int64
	switch {
	case len(stated) == 0 || string(stated) == "null":
		return page.Value{}, nil
	case t.Kind == page.Date && json.Unmarshal(stated, &number) == nil:
		return page.IntValue(number), nil
	case json.Unmarshal(stated, &text) != nil:
		return cast.Parse(string(stated), t, 0)
	case t.IsText():
		return page.TextValue(text), nil
	}
	// Avro spells bytes, a decimal's too, as one code point each.
	var bytes []byte
	for _, r := range text {
		bytes = append(bytes, byte(r))
	}
	if unscaled, ok := page.Int128FromBytes(bytes); ok && t.Kind == page.Decimal {
		return page.DecimalValue(t, unscaled), nil
	}
	return cast.Parse(string(bytes), t, 0)
}
