package program

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/controlplane"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/subprocess"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// startCluster gives a test a control plane of its own, since controllers in one would all write.
func startCluster(t testing.TB) *testenv.Env {
	t.Helper()
	return testenv.Start(t, testenv.Options{Install: true, Plane: controlplane.Options{Controllers: []string{}}})
}

// replica is a running tenant-controller.
type replica struct {
	*subprocess.Process
	url string
	// proxy is nil where the replica reaches the API server directly.
	proxy *faultproxy.Proxy
}

// startReplica returns once the replica is ready.
func startReplica(t testing.TB, env *testenv.Env, flags ...string) *replica {
	t.Helper()
	r := &replica{proxy: env.Proxy(t)}
	r.Process, r.url = env.StartControllerProcess(t, r.proxy.Config(env.ControllerConfig(t)), flags...)
	r.waitFor(t, "/readyz", http.StatusOK, "ok")
	return r
}

func (r *replica) get(path string) (code int, body string, err error) {
	client := http.Client{Timeout: testenv.Timeout}
	response, err := client.Get(r.url + path)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return response.StatusCode, string(text), err
}

// waitFor waits until a path answers with a code and some text.
func (r *replica) waitFor(t testing.TB, path string, code int, text string) {
	t.Helper()
	testenv.Eventually(t, fmt.Sprintf("%s to answer %d %q", path, code, text), func() error {
		got, body, err := r.get(path)
		if err == nil && (got != code || !strings.Contains(body, text)) {
			return fmt.Errorf("it answers %d %.300q", got, body)
		}
		return err
	})
}

func (r *replica) waitMetric(t testing.TB, sample string) {
	t.Helper()
	r.waitFor(t, "/metrics", http.StatusOK, "\n"+sample+"\n")
}

// exitCode waits for the replica to end.
func (r *replica) exitCode(t testing.TB) int {
	t.Helper()
	testenv.Eventually(t, "the replica to exit", func() error {
		if !r.Exited() {
			return errors.New("it runs")
		}
		return nil
	})
	return r.Wait().ExitCode()
}

type logLine struct{ Level, Msg, Cause string }

// log fails the test on a line that is not JSON.
func (r *replica) log(t testing.TB) (lines []logLine) {
	t.Helper()
	for text := range strings.Lines(r.Output()) {
		var line logLine
		if err := json.Unmarshal([]byte(text), &line); err != nil && strings.HasSuffix(text, "\n") {
			t.Fatalf("the log has the line %q: %v", text, err)
		}
		lines = append(lines, line)
	}
	return lines
}

// logged counts the lines with a message whose cause has some text.
func (r *replica) logged(t testing.TB, message, cause string) (count int) {
	t.Helper()
	for _, line := range r.log(t) {
		if line.Msg == message && strings.Contains(line.Cause, cause) {
			count++
		}
	}
	return count
}

func (r *replica) waitLog(t testing.TB, message, cause string) {
	t.Helper()
	testenv.Eventually(t, fmt.Sprintf("the log line %q with %q", message, cause), func() error {
		if r.logged(t, message, cause) == 0 {
			return errors.New(r.Tail(5))
		}
		return nil
	})
}

// writes returns what the replica wrote, other than its Lease.
func (r *replica) writes() []faultproxy.Request {
	return r.proxy.Requests(faultproxy.Match{Verb: faultproxy.Write, If: func(request faultproxy.Request) bool { return request.Resource != "leases" }})
}
