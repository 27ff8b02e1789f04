package main

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/lakesql/lakesql/internal/env"
)

const (
	progressEvery = 500 * time.Millisecond
	clearLine     = "\r\x1b[K"
)

// A meter keeps one line of a terminal up to date with a statement's work.
type meter struct {
	stop func() // erases the line; it may be called more than once
}

func showProgress(terminal io.Writer, counters *env.Counters) meter {
	start, ticker, done := time.Now(), time.NewTicker(progressEvery), make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		defer ticker.Stop()
		for erase := ""; ; erase = clearLine {
			select {
			case <-done:
				fmt.Fprint(terminal, erase)
				return
			case <-ticker.C:
				fmt.Fprintf(terminal, "%s%.1fs: %s (Ctrl-C cancels)", clearLine, time.Since(start).Seconds(), progress(counters))
			}
		}
	})
	return meter{sync.OnceFunc(func() {
		close(done)
		drawing.Wait()
	})}
}

// progress names only the kinds of work that there have been: OPTIMIZE writes, and VACUUM lists and removes.
func progress(c *env.Counters) string {
	parts := []string{env.FormatSize(c.Get(env.BytesRead)) + " read"}
	if n := c.Get(env.BytesWritten); n > 0 {
		parts = append(parts, env.FormatSize(n)+" written")
	}
	if n := c.Get(env.RowsScanned); n > 0 {
		parts = append(parts, fmt.Sprintf("%s in %d files", countRows(n), c.Get(env.FilesRead)))
	} else if n := c.Get(env.FilesListed); n > 0 {
		parts = append(parts, fmt.Sprintf("%d files listed", n))
	}
	if n := c.Get(env.FilesRemoved); n > 0 {
		parts = append(parts, fmt.Sprintf("%d removed", n))
	}
	return strings.Join(parts, ", ")
}

// before returns a writer that ends the meter before it writes to the same terminal.
func (m meter) before(terminal io.Writer) io.Writer { return afterMeter{m, terminal} }

type afterMeter struct {
	meter
	terminal io.Writer
}

func (w afterMeter) Write(p []byte) (int, error) {
	w.stop()
	return w.terminal.Write(p)
}
