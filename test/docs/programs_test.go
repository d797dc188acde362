package docs

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The tests of package client and of test/embedding run these programs.
func TestThePagesPrintTheirProgramsWhole(t *testing.T) {
	for page, program := range map[string]string{"docs/client.md": "examples/client/main.go", "docs/embedding.md": "examples/follow/main.go"} {
		want := captures(`(?ms)^(package main$.*)`, read(t, filepath.Join(root, program)))
		if diff := cmp.Diff(want, captures("(?s)```go\n(.*?)```", read(t, filepath.Join(root, page)))); diff != "" || len(want) == 0 {
			t.Errorf("the Go code (-in %s +in %s):\n%s", program, page, diff)
		}
	}
}
