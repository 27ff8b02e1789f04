package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/peterh/liner"

	"github.com/lakesql/lakesql/sqlexec"
)

const greeting = "End a statement with a semicolon. Try SHOW SCHEMAS; or SHOW TABLES;. Ctrl-C cancels, Ctrl-D leaves."

// prompt reads statements from the terminal until Ctrl-D or "quit".
func (c *client) prompt() error {
	if err := c.conn.PingContext(context.Background()); err != nil {
		return err
	}
	editor := liner.NewLiner()
	defer editor.Close()
	editor.SetCtrlCAborts(true)
	editor.SetMultiLineMode(true)
	remember := loadHistory(editor)
	fmt.Fprintln(c.stdout, greeting)
	pending := ""
	for {
		label := "lake> "
		if pending != "" {
			label = "   -> "
		}
		line, err := editor.Prompt(label)
		word := strings.ToLower(strings.Trim(line, "; \t"))
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			pending = ""
		case errors.Is(err, io.EOF):
			fmt.Fprintln(c.stdout)
			return nil
		case err != nil:
			return err
		case pending == "" && slices.Contains([]string{"quit", "exit", `\q`}, word):
			return nil
		case pending == "" && word == "help":
			fmt.Fprintln(c.stdout, greeting)
		default:
			var statements []string
			statements, pending = sqlexec.Split(pending + line + "\n")
			c.runTyped(statements, remember)
		}
	}
}

func (c *client) runTyped(statements []string, remember func(string)) {
	for _, statement := range statements {
		remember(statement)
		if err := c.execute(statement); err != nil {
			fmt.Fprintln(c.stderr, "error:", describe(err))
			return
		}
	}
}

// loadHistory reads ~/.lake_history, and returns the function that adds a statement to it.
// The prompt works without the file, so failures to read or write it pass.
func loadHistory(editor *liner.State) func(statement string) {
	home, err := os.UserHomeDir()
	path := filepath.Join(home, ".lake_history")
	if saved, err := os.ReadFile(path); err == nil {
		_, _ = editor.ReadHistory(bytes.NewReader(saved))
	}
	return func(statement string) {
		editor.AppendHistory(oneLine(statement) + ";")
		var saved bytes.Buffer
		if _, _ = editor.WriteHistory(&saved); err == nil {
			_ = os.WriteFile(path, saved.Bytes(), 0o600)
		}
	}
}

// oneLine joins a statement's lines, and drops its -- comments, each of which would swallow the rest.
func oneLine(statement string) string {
	var joined strings.Builder
	for line := range strings.Lines(strings.TrimSpace(statement)) {
		for at := 0; at < len(line); at++ {
			if !strings.HasPrefix(line[at:], "--") {
				continue
			}
			// A semicolon here would end the statement only outside strings, names and comments.
			if _, rest := sqlexec.Split(joined.String() + line[:at] + ";"); rest == "" {
				line = line[:at]
			}
		}
		joined.WriteString(strings.TrimRight(line, "\r\n") + " ")
	}
	return strings.TrimSpace(joined.String())
}
