package fakesource

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
)

// Journal notes what happens in a synctest bubble.
type Journal struct {
	mu    sync.Mutex
	lines []string
}

// Notef adds a line.
func (j *Journal) Notef(format string, args ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines, fmt.Sprintf(format, args...))
}

// Take lets the bubble come to rest, and returns the lines since the last Take.
func (j *Journal) Take() []string {
	synctest.Wait()
	j.mu.Lock()
	defer j.mu.Unlock()
	lines := j.lines
	j.lines = nil
	return lines
}

// Expect ends the test unless Take returns these lines.
func (j *Journal) Expect(t testing.TB, want ...string) {
	t.Helper()
	if got := j.Take(); !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}
