package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func TestRunOnboardsTheExamplesAndLeavesNothingBehind(t *testing.T) {
	dir, temporary := filepath.Join(t.TempDir(), "it's here"), t.TempDir()
	testenv.Build(t, "cmd/kubectl-tenancy")
	cmd := exec.Command(testenv.Build(t, "hack/run"), "--dir", dir, "--controller", testenv.Build(t, "cmd/tenant-controller"))
	cmd.Dir, cmd.Env = testenv.Path(), append(os.Environ(), "TMPDIR="+temporary)
	run := testenv.StartProcess(t, cmd)
	testenv.EventuallyWithin(t, 3*testenv.Timeout, "the cluster", func() error {
		if !run.Exited() && !strings.Contains(run.Output(), "/metrics") {
			return errors.New("it is not up")
		}
		return nil
	})
	if active := regexp.MustCompile(`team-[abc] +Active +True +True +True`).FindAllString(run.Output(), -1); len(active) != 3 {
		t.Fatalf("these are Active: %q", active)
	}
	suggested := regexp.MustCompile(`(?m)^  kubectl .*$`).FindAllString(run.Output(), -1)
	testenv.Output(t, exec.Command("bash", "-ec", "source "+quote(filepath.Join(dir, envFile))+"\n"+strings.Join(suggested, "\n")))
	followReadme(t, run.Output(), filepath.Join(dir, envFile))

	children := childrenOf(t, run.PID())
	if len(children) != 4 {
		t.Errorf("the control plane and the controller are these processes: %v", children)
	}
	run.Signal(os.Interrupt)
	if state := run.Wait(); !state.Success() {
		t.Errorf("it ended with %s", state)
	}
	for _, child := range children {
		if syscall.Kill(child, 0) == nil {
			t.Errorf("process %d still runs", child)
		}
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}

func childrenOf(t *testing.T, parent int) (children []int) {
	for line := range strings.Lines(testenv.Output(t, exec.Command("ps", "-A", "-o", "ppid=", "-o", "pid="))) {
		if ids := strings.Fields(line); ids[0] == strconv.Itoa(parent) {
			child, err := strconv.Atoi(ids[1])
			testenv.Must(t, err)
			children = append(children, child)
		}
	}
	return children
}
