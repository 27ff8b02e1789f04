// Command lake runs SQL on Delta, Iceberg and Hive tables.
//
//	lake [-format table|csv|jsonl] [-escape-formulas=false] [-null TEXT] DSN [SQL]
//
// With no SQL it opens a prompt, or runs the statements on standard input.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	_ "github.com/lakesql/lakesql/lake/all"
	_ "github.com/lakesql/lakesql/sqlexec/trino"
)

const usage = `Usage: lake [flags] DSN [SQL]

Runs SQL on the tables at DSN: a folder, one data file, or a URL such as s3://bucket/warehouse.
With no SQL, opens a prompt, where help lists the commands, or runs the statements on standard input.

  lake testdata/sales 'SELECT * FROM sales.apac."sales_data@v4" LIMIT 200'
  lake trips.parquet 'SELECT count(*) FROM trips'

Flags:
`

// Exit codes.
const (
	failed      = 1
	misused     = 2
	interrupted = 130
)

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("lake", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() {
		fmt.Fprint(stderr, usage)
		flags.PrintDefaults()
	}
	format := flags.String("format", "table", "table, csv, or jsonl for one JSON object a row")
	var csv csvOptions
	flags.BoolVar(&csv.escapeFormulas, "escape-formulas", true, "in CSV, put ' before text that a spreadsheet would run as a formula")
	flags.StringVar(&csv.null, "null", "", "in CSV, the text for NULL")
	operands, err := parseFlags(flags, args)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return misused
	}
	if len(operands) == 1 && operands[0] == "help" { // a folder of that name is ./help
		flags.Usage()
		return 0
	}
	if len(operands) == 0 || len(operands) > 2 {
		flags.Usage()
		return misused
	}
	newPrinter, err := printerFor(*format, csv, noteOnce(stderr))
	if err != nil {
		fmt.Fprintln(stderr, "lake:", err)
		return misused
	}
	err = withClient(operands[0], newPrinter, stdout, stderr, func(c *client) error {
		switch {
		case len(operands) == 2:
			return c.runScript(strings.NewReader(operands[1]), true)
		case isTerminal(stdin) && isTerminal(stdout):
			return c.prompt()
		}
		return c.runScript(stdin, false)
	})
	if err == nil {
		return 0
	}
	fmt.Fprintln(stderr, "lake:", describe(err))
	if errors.Is(err, context.Canceled) {
		return interrupted
	}
	return failed
}

// parseFlags also takes flags after the operands. SQL that starts with a -- comment is no flag.
func parseFlags(flags *flag.FlagSet, args []string) (operands []string, err error) {
	for len(args) > 0 {
		if len(operands) == 0 || strings.HasPrefix(args[0], "-") && !strings.ContainsAny(args[0], " \n") {
			end := len(args)
			for end > 1 && strings.ContainsAny(args[end-1], " \n") {
				end--
			}
			if err := flags.Parse(args[:end]); err != nil {
				return nil, err
			}
			args = args[end-flags.NArg():]
		}
		if len(args) > 0 {
			operands, args = append(operands, args[0]), args[1:]
		}
	}
	return operands, nil
}

// noteOnce returns a function that prints each message the first time that it gets it.
func noteOnce(stderr io.Writer) func(string) {
	said := map[string]bool{}
	return func(message string) {
		if !said[message] {
			said[message] = true
			fmt.Fprintln(stderr, "lake:", message)
		}
	}
}

// describe escapes an error, which may quote a value or a file's name.
func describe(err error) string {
	if errors.Is(err, context.Canceled) {
		return "cancelled"
	}
	return visible(err.Error())
}
