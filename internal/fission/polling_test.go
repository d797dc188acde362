package fission

import (
	"strings"
	"testing"
)

func TestPolling(t *testing.T) {
	for _, c := range []struct {
		variables string
		tenants   int
		polls     float64
		fix       string
	}{
		{"", 200, 120, "--set executor.objectReaperInterval=120"},
		{"OBJECT_REAPER_INTERVAL=0", 1, 200, "--set executor.objectReaperInterval=120"},
		{"OBJECT_REAPER_INTERVAL=1m", 10, 6, "--set executor.objectReaperInterval=120"},
		{"OBJECT_REAPER_INTERVAL=120", 10000, 250, "--set executor.objectReaperInterval=1020"},
		{"OBJECT_REAPER_INTERVAL=100 POOLMGR_OBJECT_REAPER_INTERVAL=10", 1000, 210,
			"--set executor.objectReaperInterval=120,executor.poolmgr.objectReaperInterval=120,executor.newdeploy.objectReaperInterval=120"},
	} {
		installation := detect(deployment("executor", strings.Fields(c.variables)...))
		if polls, fix := installation.Polls(c.tenants), installation.PollLessCommand(c.tenants); polls != c.polls || !strings.HasSuffix(fix, c.fix) {
			t.Errorf("with %q, %d tenants cost %v lists a second, and the fix is %q", c.variables, c.tenants, polls, fix)
		}
	}
}
