package avro

import (
	"encoding/json"
	"fmt"
	"regexp"

	hamba "github.com/hamba/avro/v2"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// Properties that hold the names that the Avro grammar does not allow.
const (
	icebergNameProp = "iceberg-field-name"
	nameProp        = "lake-name"
	symbolsProp     = "lake-symbols"
)

// parseSchema hands hamba a schema that it will accept. Real writers use names such as "a-b" and
// defaults of the wrong type, which hamba refuses unless a switch is set for the whole process.
func parseSchema(text []byte) (hamba.Schema, error) {
	var tree any
	if err := json.Unmarshal(text, &tree); err != nil {
		return nil, errs.Corruptf("the Avro schema is not JSON: %w", err)
	}
	tree, err := tidy(tree, 0)
	if err != nil {
		return nil, err
	}
	if text, err = json.Marshal(tree); err != nil {
		return nil, err
	}
	schema, err := hamba.ParseBytesWithCache(text, "", new(hamba.SchemaCache))
	if err != nil {
		return nil, errs.Corruptf("the Avro schema is invalid: %w", err)
	}
	return schema, nil
}

func tidy(tree any, depth int) (_ any, err error) {
	const stepsPerLevel = 4 // a union, a record, its list of fields, a field
	if depth > stepsPerLevel*(page.MaxDepth+1) {
		return nil, errs.New(errs.Limit, "the Avro schema is nested more than %d deep", page.MaxDepth)
	}
	switch v := tree.(type) {
	case string:
		return legalName(v), nil
	case []any:
		for i := range v {
			if v[i], err = tidy(v[i], depth+1); err != nil {
				return nil, err
			}
		}
	case map[string]any:
		hideNames(v)
		for _, key := range [...]string{"name", "namespace", "type", "items", "values", "fields"} {
			if part, ok := v[key]; ok {
				if v[key], err = tidy(part, depth+1); err != nil {
					return nil, err
				}
			}
		}
	}
	return tree, nil
}

// hideNames numbers an object's fields and symbols, and moves their names to properties.
func hideNames(object map[string]any) {
	for _, unused := range [...]string{"default", "aliases", "order", "doc"} {
		delete(object, unused)
	}
	fields, _ := object["fields"].([]any)
	for i, item := range fields {
		if field, ok := item.(map[string]any); ok {
			field[nameProp], field["name"] = field["name"], fmt.Sprint("f", i)
		}
	}
	if symbols, ok := object["symbols"].([]any); ok {
		numbered := make([]string, len(symbols))
		for i := range numbered {
			numbered[i] = fmt.Sprint("s", i)
		}
		object[symbolsProp], object["symbols"] = symbols, numbered
	}
}

func symbolsOf(s *hamba.EnumSchema) []string {
	hidden, _ := s.Prop(symbolsProp).([]any)
	symbols := make([]string, len(hidden))
	for i, symbol := range hidden {
		symbols[i] = fmt.Sprint(symbol)
	}
	return symbols
}

var illegalInName = regexp.MustCompile(`[^A-Za-z0-9_.]|\b[0-9]`)

// legalName spells a dotted name within Avro's grammar.
func legalName(name string) string {
	return illegalInName.ReplaceAllStringFunc(name, func(letter string) string {
		return fmt.Sprintf("_x%X", []rune(letter)[0])
	})
}
