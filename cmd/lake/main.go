// Command lake runs SQL on Delta, Iceberg and Hive tables.
//
//	lake [-format table|csv|jsonl] [-escape-formulas] DSN [SQL]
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

	"golang.org/x/term"

	_ "github.com/lakesql/lakesql/lake/all"
	_ "github.com/lakesql/lakesql/sqlexec/trino"
)

const usage = `Usage: lake [flags] DSN [SQL]

Runs SQL on the tables at DSN: a folder, or a URL such as s3://bucket/warehouse.
With no SQL, opens a prompt, or runs the statements on standard input.

  lake testdata/sales 'SELECT * FROM sales.apac."sales_data@v4" LIMIT 200'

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
	escape := flags.Bool("escape-formulas", false, "in CSV, put ' before text that a spreadsheet would run as a formula")
	operands, err := parseFlags(flags, args)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return misused
	}
	if len(operands) == 0 || len(operands) > 2 {
		flags.Usage()
		return misused
	}
	newPrinter, err := printerFor(*format, *escape)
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

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func describe(err error) string {
	if errors.Is(err, context.Canceled) {
		return "cancelled"
	}
	return err.Error()
}
