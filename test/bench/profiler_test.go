//go:build linux

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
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

// profileServer takes the API server's CPU profile until stop is called. The server
// must be told the length beforehand, so it comes in pieces, which pprof adds up.
func (t *trial) profileServer() (stop func()) {
	if !*profileFlag {
		return func() {}
	}
	var stopped atomic.Bool
	var taking sync.WaitGroup
	taking.Go(func() {
		for piece := 0; !stopped.Load(); piece++ {
			profile, err := t.env.Kube.CoreV1().RESTClient().Get().AbsPath("/debug/pprof/profile").Param("seconds", "5").DoRaw(t.Context())
			if err == nil {
				err = os.WriteFile(filepath.Join(*outFlag, fmt.Sprintf("%s-server-%03d.cpu.pprof", t.result, piece)), profile, 0o600)
			}
			if err != nil {
				t.Errorf("cannot profile the API server: %v", err)
				return
			}
		}
	})
	return func() { stopped.Store(true); taking.Wait() }
}
