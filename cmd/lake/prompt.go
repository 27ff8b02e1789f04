package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chzyer/readline"

	"github.com/lakesql/lakesql/sqlexec"
)

const greeting = "End a statement with a semicolon. Type help for the commands. Ctrl-C cancels, Ctrl-D leaves."

const historyLength = 1000

// prompt reads statements from the terminal until Ctrl-D or "quit".
func (c *client) prompt() error {
	if err := c.conn.PingContext(context.Background()); err != nil {
		return err
	}
	editor, err := readline.NewEx(&readline.Config{HistoryLimit: historyLength, DisableAutoSaveHistory: true, HistorySearchFold: true, EOFPrompt: "\n"})
	if err != nil {
		return err
	}
	defer editor.Close()
	remember := loadHistory(editor)
	fmt.Fprintln(c.stdout, greeting)
	pending := ""
	for {
		if editor.SetPrompt("lake> "); pending != "" {
			editor.SetPrompt("   -> ")
		}
		line, err := editor.Readline()
		switch {
		case errors.Is(err, readline.ErrInterrupt):
			pending = ""
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case pending == "" && isCommand(line):
			remember(line)
			if err := c.runCommand(line); errors.Is(err, errQuit) {
				return nil
			} else if err != nil {
				fmt.Fprintln(c.stderr, "error:", describe(err))
			}
		default:
			var statements []string
			statements, pending = sqlexec.Split(pending + line + "\n")
			c.runTyped(statements, remember)
		}
	}
}

func (c *client) runTyped(statements []string, remember func(string)) {
	for _, statement := range statements {
		remember(statement + "\n;")
		if err := c.execute(statement); err != nil {
			fmt.Fprintln(c.stderr, "error:", describe(err))
			return
		}
	}
}

// loadHistory reads ~/.lake_history, and returns the function that adds a statement to it.
// The prompt works without the file, so failures to read or write it pass. The editor's own file
// would be readable by everyone.
func loadHistory(editor *readline.Instance) func(statement string) {
	home, noHome := os.UserHomeDir()
	path := filepath.Join(home, ".lake_history")
	saved := func() []string { // afresh each time, to keep what other prompts have added
		text, _ := os.ReadFile(path)
		return slices.Collect(strings.Lines(string(text)))
	}
	for _, entry := range saved() {
		_ = editor.SaveHistory(strings.TrimSuffix(entry, "\n"))
	}
	return func(statement string) {
		entries := saved()
		for _, entry := range historyEntries(statement) {
			_ = editor.SaveHistory(entry)
			entries = append(entries, entry+"\n")
		}
		if noHome == nil {
			_ = os.WriteFile(path, []byte(strings.Join(entries[max(0, len(entries)-historyLength):], "")), 0o600)
		}
	}
}

// historyEntries joins a statement's lines, and drops its -- comments, each of which would swallow the
// rest. A line break in a string or a quoted name starts a new entry, since an entry cannot hold one.
func historyEntries(statement string) []string {
	joined := ""
	for line := range strings.Lines(strings.TrimSpace(statement)) {
		line = strings.TrimRight(line, "\r\n")
		for at := range len(line) {
			if strings.HasPrefix(line[at:], "--") && isOutsideQuotes(joined+line[:at]) {
				line = line[:at]
				break
			}
		}
		if joined += line; isOutsideQuotes(joined) {
			joined += " "
		} else {
			joined += "\n"
		}
	}
	if body, ended := strings.CutSuffix(joined, "; "); ended {
		joined = strings.TrimSpace(body) + ";"
	}
	return strings.Split(strings.TrimSpace(joined), "\n")
}

// isOutsideQuotes reports whether a semicolon after text would end a statement.
func isOutsideQuotes(text string) bool {
	_, rest := sqlexec.Split(text + ";")
	return rest == ""
}
