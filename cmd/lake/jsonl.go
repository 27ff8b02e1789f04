package main

import (
	"bufio"
	"encoding/base64"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/lakesql/lakesql/internal/page"
)

type jsonPrinter struct {
	silent
	out     *bufio.Writer
	columns []column
	keys    [][]byte
}

// newJSONPrinter numbers a repeated name, since readers keep only one value for a key.
func newJSONPrinter(out *bufio.Writer, columns []column) printer {
	p, names, used := &jsonPrinter{out: out, columns: columns}, map[string]bool{}, map[string]bool{}
	for _, c := range columns {
		names[c.name] = true
	}
	for _, c := range columns {
		key := c.name
		for n := 2; used[key] || key != c.name && names[key]; n++ {
			key = c.name + "_" + strconv.Itoa(n)
		}
		used[key] = true
		p.keys = append(p.keys, append(page.AppendQuoted(nil, key), ':'))
	}
	return p
}

func (p *jsonPrinter) row(values []any) error {
	line := append(p.out.AvailableBuffer(), '{')
	for i, value := range values {
		if i > 0 {
			line = append(line, ',')
		}
		line = p.columns[i].appendJSON(append(line, p.keys[i]...), value)
	}
	_, err := p.out.Write(append(line, "}\n"...))
	return err
}

func (*jsonPrinter) end() error { return nil }

func (c column) appendJSON(line []byte, value any) []byte {
	bare := c.isNumeric() || slices.Contains([]string{"BOOLEAN", "ARRAY", "MAP", "ROW", "JSON", "VARIANT"}, c.typeName)
	switch v := value.(type) {
	case nil:
		return append(line, "null"...)
	case []byte:
		return page.AppendQuoted(line, base64.StdEncoding.EncodeToString(v))
	case float64:
		bare = !math.IsNaN(v) && !math.IsInf(v, 0)
	case time.Time:
		if c.typeName != "DATE" {
			return page.AppendQuoted(line, v.UTC().Format(time.RFC3339Nano))
		}
	}
	if bare {
		return append(line, c.text(value)...)
	}
	return page.AppendQuoted(line, c.text(value))
}
