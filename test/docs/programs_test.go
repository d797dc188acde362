package docs

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The tests of package client and of test/embedding run these programs.
func TestThePagesPrintTheirProgramsWhole(t *testing.T) {
	var programs []string
	for _, example := range []string{"client", "follow"} {
		_, code, _ := strings.Cut(read(t, filepath.Join(root, "examples", example, "main.go")), "package main\n")
		programs = append(programs, "package main\n"+code)
	}
	slices.Sort(programs)
	if diff := cmp.Diff(programs, captures("(?s)```go\n(.*?)```", read(t, filepath.Join(root, "docs/reference/go.md")))); diff != "" {
		t.Errorf("the Go code (-in the examples +on the page):\n%s", diff)
	}
}
