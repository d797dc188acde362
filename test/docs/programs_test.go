package docs

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The tests of package client and of test/embedding run these programs.
func TestThePagesPrintTheirProgramsWhole(t *testing.T) {
	for page, program := range map[string]string{"docs/client.md": "examples/client/main.go", "docs/embedding.md": "examples/follow/main.go"} {
		source := read(t, filepath.Join(root, program))
		want := []string{source[strings.Index(source, "package main\n"):]}
		if diff := cmp.Diff(want, captures("(?s)```go\n(.*?)```", read(t, filepath.Join(root, page)))); diff != "" {
			t.Errorf("the Go code (-in %s +in %s):\n%s", program, page, diff)
		}
	}
}
