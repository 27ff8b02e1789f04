package main

import (
	"bufio"
	"regexp"
	"slices"
	"strings"
)

type csvOptions struct {
	escapeFormulas bool
	null           string
}

// csvPrinter writes RFC 4180 with a header. It quotes by itself because encoding/csv cannot tell
// NULL, which is nothing, from the empty string, which is "".
type csvPrinter struct {
	silent
	csvOptions
	out     *bufio.Writer
	note    func(string)
	columns []column
	started bool
	cells   []string
}

func (p *csvPrinter) row(values []any) error {
	if err := p.end(); err != nil {
		return err
	}
	for i, value := range values {
		if p.cells[i] = p.null; value != nil {
			p.cells[i] = p.cell(p.columns[i].text(value), p.columns[i].isNumeric())
		} else if len(values) == 1 && p.null == "" {
			p.note("a NULL is a blank line here, which some readers skip; -null gives it a spelling")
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
	escaped := p.escapeFormulas && !numeric && isFormula(text)
	if escaped {
		text = "'" + text
		p.note("text that a spreadsheet would run as a formula got a ' in front; -escape-formulas=false gives it exactly")
	}
	// A spreadsheet may also split cells at semicolons and tabs.
	splits := p.escapeFormulas && slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return r == ';' || r == '\t' }), isFormula)
	if text == "" || text == p.null || escaped || splits || strings.ContainsAny(text, "\",\r\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// inert matches what starts with a sign and computes nothing: a number, a row of dashes, a phone number.
var inert = regexp.MustCompile(`^ *(?:[+-][\d .,]*(?:[eE][+-]?\d+)?%?|-+|\+\d+ [\d(][\d ()./-]*)$`)

func isFormula(text string) bool {
	return strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n＝＋－＠") == 0 && !inert.MatchString(text)
}
