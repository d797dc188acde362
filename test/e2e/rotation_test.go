package e2e

import (
	"context"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// callPace leaves a pool the time to replace the pod that a cold start took.
const callPace = 2 * time.Second

// stream calls a path again and again until stop is called. Each call that fails, fails the test.
func stream(t *testing.T, path, text string) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var calling sync.WaitGroup
	calling.Go(func() {
		calls := 0
		for ; ctx.Err() == nil; calls++ {
			if err := call(path, http.StatusOK, text); err != nil {
				t.Errorf("at %s: %v", time.Now().Format(time.TimeOnly), err)
			}
			time.Sleep(callPace)
		}
		t.Logf("%s got %d calls.", path, calls)
	})
	return func() {
		cancel()
		calling.Wait()
	}
}

func TestRotatingTheMasterKey(t *testing.T) {
	master := func() string {
		return admin.kubectl(t, "get", "secret/fission-internal-auth", "--namespace", fissionNamespace, "--ignore-not-found", "--output=jsonpath={.data.secret}")
	}
	before := master()
	if allowTenants || fissionNamespace != "fission" || before == "" {
		t.Skip("The guide is for a Fission with internal authentication in the namespace fission, and replaces pods of every tenant.")
	}
	n := newTenant(t, "rotated", "{}")
	if n.static(t) {
		t.Skip("In static mode Fission's chart hands out the keys.")
	}
	n.createEnvironment(t, "--builder", builderImage, "--poolsize=3")
	// With --onceonly every call is a cold start, which fetches the archive from storagesvc.
	cold := n.createStoredFunction(t, "cold", "--onceonly", "--idletimeout=5")
	// It has a pool of its own, since two executors that overlap can give one pod both functions.
	other := newTenant(t, "rotated-warm", "{}")
	other.createEnvironment(t, "--poolsize=2")
	warm := other.createStoredFunction(t, "warm")
	awaitAnswer(t, cold, "cold")
	awaitAnswer(t, warm, "warm")

	defer stream(t, cold, "cold")()
	defer stream(t, warm, "warm")()
	_, err := admin.follow("operators/fission.md", "Rotate the master key")
	testenv.Must(t, err)
	if master() == before {
		t.Error("The master key is the same.")
	}
	awaitAnswer(t, n.build(t, "built"), "built")
}
