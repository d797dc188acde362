package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fission-tenancy/fission-tenancy/test/framework/router"
)

var httpClient = &http.Client{Timeout: callTimeout}

// request calls a path on the router: with GET, or with POST where there is a body.
func request(path, body string) (status int, reply string, err error) {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	return router.Send(method, path, body, callTimeout)
}

// call gets a path, and returns an error unless it has the status and its reply holds the text.
func call(path string, status int, text string) error {
	got, reply, err := request(path, "")
	if err == nil && (got != status || !strings.Contains(reply, text)) {
		return fmt.Errorf("%s answers %d %.200q, want %d %q", path, got, reply, status, text)
	}
	return err
}

// awaitAnswer waits until a path answers with a text.
func awaitAnswer(t *testing.T, path, text string) {
	t.Helper()
	eventually(t, "an answer from "+path, func() error { return call(path, http.StatusOK, text) })
}

// awaitNoRoute waits until the router does not know a path. It asks with a body, which a route
// for GET refuses at once, so that no call hangs on a function that has no pod.
func awaitNoRoute(t *testing.T, path string) {
	t.Helper()
	eventually(t, "a 404 from "+path, func() error {
		status, _, err := request(path, "probe")
		if err == nil && status != http.StatusNotFound {
			return fmt.Errorf("it answers %d", status)
		}
		return err
	})
}

// expectRoutesToGo fails unless the paths answer 404 within stopTime from now.
func expectRoutesToGo(t *testing.T, paths ...string) {
	t.Helper()
	start := time.Now()
	for _, path := range paths {
		awaitNoRoute(t, path)
	}
	took := time.Since(start)
	t.Logf("The routes were gone after %.2f s.", took.Seconds())
	if took > stopTime {
		t.Errorf("That is more than %s.", stopTime)
	}
}
