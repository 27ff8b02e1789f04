package hive

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers"
)

const maxAvroSchemaSize = 16 << 20

// avroColumns completes the columns that a metastore lists, if any, from the table's Avro schema.
func (s Site) avroColumns(ctx context.Context, columns []page.Field, properties map[string]string) (_ []page.Field, err error) {
	isSet := func(text string) bool { return text != "" && text != "none" }
	schema := []byte(properties["avro.schema.literal"])
	if url := properties["avro.schema.url"]; !isSet(string(schema)) {
		if !isSet(url) {
			return columns, nil
		}
		if schema, _, err = s.Store.ReadAll(ctx, storage.Clean(url), maxAvroSchemaSize); err != nil {
			return nil, fmt.Errorf("avro.schema.url: %w", err)
		}
	}
	if len(columns) == 0 {
		if columns, err = s.describeAvro(ctx, schema); err != nil {
			return nil, err
		}
	}
	return columns, applyAvroDefaults(columns, schema)
}

// describeAvro has the file reader say what columns a schema has, by giving it a file with no rows.
func (s Site) describeAvro(ctx context.Context, schema []byte) ([]page.Field, error) {
	const syncSize = 16
	header := append(binary.AppendVarint([]byte("Obj\x01\x02\x16avro.schema"), int64(len(schema))), schema...)
	file := table.File{Info: storage.Info{Path: "its Avro schema"}, Store: storage.NewMemory(s.Env.Clock), Format: table.Avro}
	if err := storage.Put(ctx, file.Store, file.Path, append(header, make([]byte, 1+syncSize)...)); err != nil {
		return nil, err
	}
	described, err := readers.Describe(ctx, table.DescribeRequest{Env: s.Env, File: file})
	return new(merger).fields(nil, described.Columns), err
}

// applyAvroDefaults gives columns the values that the table's Avro schema has for older files.
func applyAvroDefaults(columns []page.Field, literal []byte) error {
	var schema struct {
		Fields []struct {
			Name    string
			Aliases []string
			Default json.RawMessage
		}
	}
	if err := json.Unmarshal(literal, &schema); err != nil {
		return errs.Corruptf("its Avro schema: %w", err)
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
			return fmt.Errorf("its Avro schema: the default of %q: %w", field.Name, err)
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
