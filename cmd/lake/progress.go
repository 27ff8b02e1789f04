package main

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/lakesql/lakesql"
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

func showProgress(terminal io.Writer, counters func() lakesql.Counters) meter {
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
				c := counters()
				fmt.Fprintf(terminal, "%s%.1fs: %d rows, %s, %d files (Ctrl-C cancels)",
					clearLine, time.Since(start).Seconds(), c.RowsScanned, env.FormatSize(c.BytesRead), c.FilesRead)
			}
		}
	})
	return meter{sync.OnceFunc(func() {
		close(done)
		drawing.Wait()
	})}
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
