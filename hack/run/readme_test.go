package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

var (
	codeBlock = regexp.MustCompile("(?s)```(sh|console)\n(.*?)```")
	age       = regexp.MustCompile(`(?m) +\d+s$`)
)

// followReadme checks the blocks under "Run it" against the running cluster. Later ones need a cluster with nodes.
func followReadme(t *testing.T, output, envPath string) {
	t.Helper()
	readme, err := os.ReadFile(testenv.Path("README.md"))
	testenv.Must(t, err)
	_, section, found := strings.Cut(string(readme), "\n## Run it\n")
	if !found {
		t.Fatal(`the README has no section "Run it"`)
	}
	section, _, _ = strings.Cut(section, "\n## ")
	for _, match := range codeBlock.FindAllStringSubmatch(section, -1) {
		script := match[2]
		switch {
		case match[1] == "console":
			if !strings.Contains(age.ReplaceAllString(output, ""), age.ReplaceAllString(script, "")) {
				t.Errorf("make run does not show:\n%s", script)
			}
			continue
		case strings.HasPrefix(script, "make "):
			// This test is `make run` and part of `make test`.
			script = strings.ReplaceAll(script, "make ", "make --dry-run ")
		default:
			script = strings.Replace(script, ".run/env", quote(envPath), 1)
		}
		shell := exec.Command("bash", "-euc", script)
		shell.Dir = testenv.Path()
		testenv.Output(t, shell)
	}
}
