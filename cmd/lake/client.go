package main

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/sqlexec"
)

// A client runs statements on one connection, so that USE and transactions carry over.
type client struct {
	conn           *sql.Conn
	newPrinter     printerMaker
	stdout, stderr io.Writer
	affected       atomic.Int64 // by the last statement
}

func withClient(dsn string, newPrinter printerMaker, stdout, stderr io.Writer, use func(*client) error) error {
	config, err := lakesql.ParseDSN(dsn)
	if err != nil {
		return err
	}
	c := &client{newPrinter: newPrinter, stdout: stdout, stderr: stderr}
	config.OnReport = func(_ context.Context, report lakesql.Report) { c.affected.Store(report.Rows) }
	connector, err := lakesql.NewConnector(config)
	if err != nil {
		return err
	}
	db := sql.OpenDB(connector)
	defer db.Close()
	if c.conn, err = db.Conn(context.Background()); err != nil {
		return err
	}
	defer c.conn.Close()
	if err := use(c); err != nil && !errors.Is(err, errQuit) {
		return err
	}
	// ROLLBACK succeeds only inside a transaction, whose writes would otherwise vanish in silence.
	if _, err := c.conn.ExecContext(context.Background(), "ROLLBACK"); err == nil {
		return errors.New("the input ended inside a transaction, which was rolled back; end it with COMMIT")
	}
	return nil
}

// runScript runs statements as they arrive, and stops at the first that fails.
func (c *client) runScript(script io.Reader, mustHaveOne bool) error {
	lines := bufio.NewReader(transform.NewReader(script, unicode.BOMOverride(transform.Nop)))
	var pending strings.Builder
	count := 0
	run := func(statements []string) error {
		for _, statement := range statements {
			count++
			if err := c.execute(statement); err != nil && count > 1 {
				return fmt.Errorf("statement %d: %w", count, err)
			} else if err != nil {
				return err
			}
		}
		return nil
	}
	for number, ended := 1, false; !ended; number++ {
		line, err := lines.ReadString('\n')
		if ended = errors.Is(err, io.EOF); err != nil && !ended {
			return fmt.Errorf("reading the statements: %w", err)
		}
		if !utf8.ValidString(line) {
			return fmt.Errorf("line %d is not UTF-8: if the script was saved as Windows-1252 or another code page, save it as UTF-8", number)
		}
		if isCommand(line) {
			// Statements may be waiting behind a comment that follows their semicolon.
			if statements, rest := sqlexec.Split(pending.String()); rest == "" {
				if err := run(statements); err != nil {
					return err
				}
				pending.Reset()
				count++
				if err := c.runCommand(line); err != nil {
					return err
				}
				continue
			}
		}
		pending.WriteString(line)
		if !ended && !strings.HasSuffix(strings.TrimSpace(line), ";") {
			continue
		}
		statements, rest := sqlexec.Split(pending.String())
		pending.Reset()
		if pending.WriteString(rest); ended && rest != "" {
			statements = append(statements, rest)
		}
		if err := run(statements); err != nil {
			return err
		}
	}
	if count == 0 && mustHaveOne {
		return errors.New("the SQL is empty")
	}
	return nil
}

// execute runs one statement and prints its result. Ctrl-C cancels it.
func (c *client) execute(statement string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ctx, counters := env.WithCounters(ctx)
	screen := c.stdout
	if isTerminal(c.stderr) {
		meter := showProgress(c.stderr, counters)
		defer meter.stop()
		if isTerminal(c.stdout) {
			screen = meter.before(c.stdout)
		}
	}
	if isTerminal(c.stdout) {
		screen = disarmed(screen)
	}
	out := bufio.NewWriter(screen)
	err := c.print(ctx, statement, out)
	if ctx.Err() != nil && err != nil && !errors.Is(err, lakesql.ErrCommitUnknown) {
		err = context.Canceled
	}
	return errors.Join(err, out.Flush())
}

func (c *client) print(ctx context.Context, statement string, out *bufio.Writer) error {
	rows, err := c.conn.QueryContext(ctx, statement)
	if err != nil {
		return err
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	p := c.newPrinter(out, columnsOf(types))
	values, targets := make([]any, len(types)), make([]any, len(types))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := p.row(values); err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	if len(types) == 0 {
		p.done(c.affected.Load())
		return nil
	}
	return p.end()
}
