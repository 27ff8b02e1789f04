package main

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"
)

// A table is measured this many rows at a time, so that a long result streams.
const rowsPerMeasure = 10_000

// widestPadding keeps one huge value from padding every other row to its size.
const widestPadding = 200

type tablePrinter struct {
	out     *bufio.Writer
	columns []column
	widths  []int
	pending [][]string
	count   int64
	started bool
}

func newTablePrinter(out *bufio.Writer, columns []column) printer {
	return &tablePrinter{out: out, columns: columns, widths: make([]int, len(columns))}
}

// row gives a value with line breaks, such as a plan, several lines of the table.
func (p *tablePrinter) row(values []any) error {
	first := len(p.pending)
	for i, value := range values {
		text := "NULL"
		if value != nil {
			text = p.columns[i].text(value)
		}
		for n, line := range strings.Split(text, "\n") {
			if first+n == len(p.pending) {
				p.pending = append(p.pending, make([]string, len(values)))
			}
			p.pending[first+n][i] = p.measured(i, line)
		}
	}
	if p.count++; len(p.pending) >= rowsPerMeasure {
		return p.flush()
	}
	return nil
}

// measured escapes control characters, which a terminal would obey, and widens column i to fit.
func (p *tablePrinter) measured(i int, text string) string {
	text = visible(text)
	p.widths[i] = max(p.widths[i], min(uniseg.StringWidth(text), widestPadding))
	return text
}

func (p *tablePrinter) flush() error {
	if !p.started {
		p.started = true
		names, rule := make([]string, len(p.columns)), make([]string, len(p.columns))
		for i, c := range p.columns {
			names[i] = p.measured(i, strings.ReplaceAll(c.name, "\n", `\n`))
			rule[i] = strings.Repeat("-", p.widths[i]+2)
		}
		p.line(names)
		fmt.Fprintln(p.out, strings.Join(rule, "+"))
	}
	for _, cells := range p.pending {
		p.line(cells)
	}
	p.pending = p.pending[:0]
	return p.out.Flush()
}

func (p *tablePrinter) line(cells []string) {
	for i, cell := range cells {
		switch padding := strings.Repeat(" ", max(0, p.widths[i]-uniseg.StringWidth(cell))); {
		case p.columns[i].isNumeric():
			cells[i] = padding + cell
		case i < len(cells)-1:
			cells[i] = cell + padding
		}
	}
	fmt.Fprintln(p.out, "", strings.Join(cells, " | "))
}

func (p *tablePrinter) end() error {
	err := p.flush()
	fmt.Fprintf(p.out, "(%s)\n", countRows(p.count))
	return err
}

func (p *tablePrinter) done(affected int64) {
	if affected == 0 {
		fmt.Fprintln(p.out, "OK")
	} else {
		fmt.Fprintln(p.out, "OK,", countRows(affected))
	}
}

func countRows(n int64) string {
	if n == 1 {
		return "1 row"
	}
	return strconv.FormatInt(n, 10) + " rows"
}
