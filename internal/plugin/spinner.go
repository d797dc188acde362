package plugin

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"k8s.io/cli-runtime/pkg/printers"

	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

const redrawInterval = 100 * time.Millisecond

// reading shows on a terminal that a command is at work, until stop is called.
// Standard error stays clean where it is a file or a pipe.
func (a *app) reading(client *cluster.Client) (stop func()) {
	if !printers.IsTerminal(a.ErrOut) {
		return func() {}
	}
	return spin(a.ErrOut, client.Answers)
}

// spin redraws one line, and blanks it when stopped. It uses no escape sequence, which not every terminal knows.
func spin(w io.Writer, answers func() int64) (stop func()) {
	start, ticker, stopped := time.Now(), time.NewTicker(redrawInterval), make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		defer ticker.Stop()
		for {
			line := fmt.Sprintf("Reading the cluster: %d answers in %.1f s", answers(), time.Since(start).Seconds())
			fmt.Fprint(w, "\r", line)
			select {
			case <-ticker.C:
			case <-stopped:
				fmt.Fprint(w, "\r", strings.Repeat(" ", len(line)), "\r")
				return
			}
		}
	})
	return func() {
		close(stopped)
		drawing.Wait()
	}
}
