//go:build linux

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// profiler takes profiles from a build of the controller that has testdata/profile.go in it.
type profiler struct {
	c              *controller
	program, inbox string
}

func newProfiler(c *controller) *profiler {
	p := &profiler{c: c, program: filepath.Join(*outFlag, "tenant-controller"), inbox: c.TempDir()}
	overlay, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{
		testenv.Path("cmd/tenant-controller/bench_profile.go"): testenv.Path("test/bench/testdata/profile.go"),
	}})
	testenv.Must(c, err)
	path := filepath.Join(p.inbox, "overlay.json")
	writeFile(c.T, path, string(overlay))
	testenv.Output(c, c.env.Command("go", "build", "-buildvcs=false", "-overlay", path, "-o", p.program, "./cmd/tenant-controller"))
	return p
}

func (p *profiler) variable() string { return "BENCH_PROFILES=" + p.inbox }

// cut saves the CPU profile since the last cut, and the heap as it is.
func (p *profiler) cut(step string) {
	p.c.process.Signal(syscall.SIGUSR1)
	for _, name := range []string{"cpu.pprof", "heap.pprof"} {
		from := filepath.Join(p.inbox, name)
		testenv.Eventually(p.c, name, func() error {
			_, err := os.Stat(from)
			return err
		})
		content, err := os.ReadFile(from)
		testenv.Must(p.c, err)
		writeFile(p.c.T, filepath.Join(*outFlag, fmt.Sprintf("%s-%s.%s", p.c.result, step, name)), string(content))
		testenv.Must(p.c, os.Remove(from))
	}
}
