package main

import (
	"bufio"
	"strings"
)

// csvPrinter writes RFC 4180 with a header. It quotes by itself because encoding/csv cannot tell
// NULL, which is nothing, from the empty string, which is "".
type csvPrinter struct {
	silent
	out            *bufio.Writer
	columns        []column
	escapeFormulas bool
	started        bool
	cells          []string
}

func (p *csvPrinter) row(values []any) error {
	if err := p.end(); err != nil {
		return err
	}
	for i, value := range values {
		if p.cells[i] = ""; value != nil {
			p.cells[i] = p.cell(p.columns[i].text(value), p.columns[i].isNumeric())
		} else if len(values) == 1 {
			p.cells[i] = `""` // readers pass over a blank line
		}
	}
	return p.line()
}

// end writes the header if no row has.
func (p *csvPrinter) end() error {
	if p.started {
		return nil
	}
	p.started = true
	for _, c := range p.columns {
		p.cells = append(p.cells, p.cell(c.name, false))
	}
	return p.line()
}

func (p *csvPrinter) line() error {
	_, err := p.out.WriteString(strings.Join(p.cells, ",") + "\n")
	return err
}

func (p *csvPrinter) cell(text string, numeric bool) string {
	escaped := p.escapeFormulas && !numeric && startsFormula(text)
	if escaped {
		text = "'" + text
	}
	// A spreadsheet may also split cells at semicolons and tabs.
	if text == "" || escaped || strings.ContainsAny(text, "\",\r\n") || p.escapeFormulas && strings.ContainsAny(text, ";\t") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

func startsFormula(text string) bool {
	return strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n＝＋－＠") == 0
}
