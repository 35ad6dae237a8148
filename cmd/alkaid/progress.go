package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/alkaid-build/alkaid/planner"
)

// withProgress runs work while showing on standard error what the planner is
// doing: on a terminal as one line that changes, elsewhere as a line now and then.
func (a *app) withProgress(work func()) {
	const eraseLine = "\r\x1b[K"
	width, _, err := term.GetSize(int(os.Stderr.Fd()))
	terminal := err == nil && width > 0 && os.Getenv("TERM") != "dumb"
	interval := 15 * time.Second
	if terminal {
		interval = 100 * time.Millisecond
		defer fmt.Fprint(os.Stderr, eraseLine)
	}
	done, ticks, started := make(chan struct{}), time.Tick(interval), time.Now()
	var display sync.WaitGroup
	display.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-ticks:
			}
			if line := statusLine(a.planner.Progress(), time.Since(started)); terminal {
				fmt.Fprintf(os.Stderr, "%s%.*s", eraseLine, width-1, line)
			} else {
				fmt.Fprintln(os.Stderr, line)
			}
		}
	})
	work()
	close(done)
	display.Wait()
}

func statusLine(p planner.Progress, elapsed time.Duration) string {
	line := fmt.Sprintf("[%.0f s, %d executed, %d cached]", elapsed.Seconds(), p.Executed, p.Cached)
	if n := len(p.Running); n > 0 {
		line += " " + p.Running[n-1]
	}
	return line
}
