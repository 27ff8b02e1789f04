package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A command is a line that is not SQL. It goes by the names that psql and sqlite3 have for it.
type command struct {
	names         []string
	operand, does string
	// The statement that it stands for without an operand, and the words before one. Empty where it has no such form.
	bare, before string
}

var (
	helpNames = []string{"help", `\?`, `\h`, ".help"}
	quitNames = []string{"quit", "exit", `\q`, ".quit", ".exit"}
)

var commands = []command{
	{[]string{`\dn`, `\l`, ".schemas", ".databases"}, "", "list the schemas", "SHOW SCHEMAS", ""},
	{[]string{`\dt`, ".tables"}, "[SCHEMA]", "list the tables", "SHOW TABLES", "SHOW TABLES FROM "},
	{[]string{`\d`, ".columns"}, "[TABLE]", "list a table's columns, or the tables", "SHOW TABLES", "DESCRIBE "},
	{[]string{`\d+`, ".schema"}, "TABLE", "show a table's definition", "", "SHOW CREATE TABLE "},
	{[]string{`\df`, ".functions"}, "", "list the functions", "SHOW FUNCTIONS", ""},
	{[]string{`\c`, ".use"}, "SCHEMA", "change the default schema", "", "USE "},
	{names: helpNames, does: "show this"},
	{names: quitNames, does: "leave; so does Ctrl-D"},
}

const examples = `
Anything else is SQL, as in Trino, and ends with a semicolon. Ctrl-C cancels it.

  SELECT * FROM sales.orders LIMIT 10;
  SELECT * FROM "orders@v4";             a version of a table
  SELECT * FROM "orders$history";        its versions
  SELECT * FROM "trips.parquet";         one file
  EXPLAIN ANALYZE SELECT …;              where the time goes
`

var errQuit = errors.New("the user asked to leave")

// isCommand is for a line at which no statement is under way.
func isCommand(line string) bool {
	name, _ := cutCommand(line)
	return strings.IndexAny(name, `\.`) == 0 || slices.Contains(helpNames, name) || slices.Contains(quitNames, name)
}

func cutCommand(line string) (name, operand string) {
	line = strings.TrimRight(strings.TrimSpace(line), "; \t")
	if at := strings.IndexAny(line, " \t"); at >= 0 {
		line, operand = line[:at], strings.TrimSpace(line[at:])
	}
	return strings.ToLower(line), operand
}

func (c *client) runCommand(line string) error {
	name, operand := cutCommand(line)
	switch at := slices.IndexFunc(commands, func(c command) bool { return slices.Contains(c.names, name) }); {
	case at < 0:
		return fmt.Errorf("there is no command %s; help lists them", name)
	case slices.Contains(quitNames, name):
		return errQuit
	case slices.Contains(helpNames, name):
		printHelp(c.stdout)
		return nil
	case operand == "" && commands[at].bare != "":
		return c.execute(commands[at].bare)
	case operand != "" && commands[at].before != "":
		return c.execute(commands[at].before + operand)
	default:
		return fmt.Errorf("write %s", strings.TrimSpace(name+" "+commands[at].operand))
	}
}

func printHelp(out io.Writer) {
	for _, c := range commands {
		fmt.Fprintf(out, "  %-38s %s\n", strings.Join(c.names, ", ")+" "+c.operand, c.does)
	}
	fmt.Fprint(out, examples)
}
