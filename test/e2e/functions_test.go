package e2e

import (
	"archive/zip"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// inlineLimit is the size from which Fission keeps an archive in its storage service, not in the Package.
const inlineLimit = 256 << 10

// archive zips a script as main.sh, with padding that does not compress.
func archive(t *testing.T, commands string, padding int) string {
	t.Helper()
	source := filepath.Dir(script(t, commands))
	noise := make([]byte, padding)
	rand.Read(noise)
	testenv.Must(t, os.WriteFile(filepath.Join(source, "padding"), noise, 0o644))

	file, err := os.Create(filepath.Join(t.TempDir(), "function.zip"))
	testenv.Must(t, err)
	defer file.Close()
	writer := zip.NewWriter(file)
	testenv.Must(t, writer.AddFS(os.DirFS(source)))
	testenv.Must(t, writer.Close())
	return file.Name()
}

// createStoredFunction makes a function that answers with its name, from an archive too large to stay in its Package.
func (n tenant) createStoredFunction(t *testing.T, name string, flags ...string) string {
	t.Helper()
	n.fission(t, append([]string{"function", "create", "--name", name, "--env=shell", "--entrypoint=main.sh", "--url", n.path(name),
		"--deployarchive", archive(t, "echo "+name, 2*inlineLimit)}, flags...)...)
	return n.path(name)
}

// build has a source archive built, and makes a function of the result.
func (n tenant) build(t *testing.T, name string) string {
	t.Helper()
	n.fission(t, "package", "create", "--name", name, "--env=shell", "--sourcearchive", archive(t, "echo "+name, 1))
	eventually(t, "the build of "+name, func() error {
		if status := n.kubectl(t, "get", "packages.fission.io", name, "--output=jsonpath={.status.buildstatus}: {.status.buildlog}"); !strings.HasPrefix(status, "succeeded") {
			return fmt.Errorf("it is %s", status)
		}
		return nil
	})
	n.fission(t, "function", "create", "--name", name, "--pkg", name, "--entrypoint=main.sh", "--url", n.path(name))
	return n.path(name)
}

// triggerCalls counts the lines in which Fission's timer and kubewatcher tell of a call to one of the tenant's functions.
func (n tenant) triggerCalls(t *testing.T) (calls int) {
	t.Helper()
	for _, caller := range []string{"timer", "kubewatcher"} {
		calls += strings.Count(admin.kubectl(t, "logs", "deployment/"+caller, "--namespace", fissionNamespace), "/fission-function/"+n.name+"/")
	}
	return calls
}

// The steps share a tenant, so that offboarding has all that they made to stop and to bring back.
func TestATenantsFunctions(t *testing.T) {
	applied := time.Now()
	n := newTenant(t, "functions", "{}")
	n.createEnvironment(t, "--builder", builderImage)
	hello := n.createFunction(t, "hello", "echo hello")
	awaitAnswer(t, hello, "hello")
	t.Logf("The first answer came %.1f s after the TenantNamespace was applied.", time.Since(applied).Seconds())

	answers := map[string]string{hello: "hello"}
	expect := func(t *testing.T, path, text string) {
		t.Helper()
		awaitAnswer(t, path, text)
		answers[path] = text
	}

	t.Run("poolmgr reuses its pod", func(t *testing.T) { testReuse(t, n) })
	t.Run("newdeploy", func(t *testing.T) {
		expect(t, n.createFunction(t, "deployed", "echo deployed", "--executortype=newdeploy", "--minscale=1"), "deployed")
	})
	t.Run("container", func(t *testing.T) {
		n.fission(t, "function", "run-container", "--name=contained", "--image", containerImage, "--port", containerPort, "--graceperiod=1")
		n.fission(t, "route", "create", "--name", n.name+"-contained", "--function=contained", "--url", n.path("contained"))
		expect(t, n.path("contained"), "")
	})
	t.Run("a build", func(t *testing.T) { expect(t, n.build(t, "built"), "built") })
	t.Run("a large archive", func(t *testing.T) { expect(t, n.createStoredFunction(t, "large"), "large") })
	t.Run("a Secret", func(t *testing.T) {
		n.kubectl(t, "create", "secret", "generic", "word", "--from-literal=text=swordfish")
		expect(t, n.createFunction(t, "secretive", "cat /secrets/"+n.name+"/word/text", "--secret=word"), "swordfish")
	})
	t.Run("a timer", func(t *testing.T) {
		n.fission(t, "function", "create", "--name=tick", "--env=shell", "--code", script(t, "echo tick"))
		n.fission(t, "timetrigger", "create", "--name=tick", "--function=tick", "--cron=@every 2s")
		// It has no route, so only the timer can have given it a pod.
		n.awaitPod(t, "tick")
	})

	t.Run("a watch", func(t *testing.T) {
		n.fission(t, "function", "create", "--name=watcher", "--env=shell", "--code", script(t, "echo seen"))
		n.fission(t, "watch", "create", "--name=services", "--function=watcher", "--type=service")
		n.awaitWatcher(t)
	})

	for _, state := range []v1alpha1.State{v1alpha1.StateSuspended, v1alpha1.StateOffboarded} {
		t.Run(string(state)+" and back", func(t *testing.T) {
			before := n.triggers(t)
			testStopping(t, n, state, slices.Collect(maps.Keys(answers)))

			n.setState(t, v1alpha1.StateOnboarded)
			n.awaitPhase(t, v1alpha1.PhaseActive)
			if diff := cmp.Diff(before, n.triggers(t)); diff != "" {
				t.Errorf("the triggers (-before +after):\n%s", diff)
			}
			for path, text := range answers {
				awaitAnswer(t, path, text)
			}
			n.awaitPod(t, "tick")
			n.awaitWatcher(t)
			name := "after-" + strings.ToLower(string(state))
			expect(t, n.build(t, name), name)
		})
	}
}

// touchService gives a watch of Services something to see.
func (n tenant) touchService(t *testing.T) {
	t.Helper()
	n.kubectl(t, "create", "service", "clusterip", "noticed", "--tcp=80")
	n.kubectl(t, "delete", "service", "noticed")
}

// awaitWatcher waits until the function watcher has a pod, which only its watch can give it.
func (n tenant) awaitWatcher(t *testing.T) {
	t.Helper()
	eventually(t, "a call from the watch", func() error {
		if n.touchService(t); len(n.pods(t, "functionName=watcher")) == 0 {
			return errors.New("the function has no pod")
		}
		return nil
	})
}

// triggers prints all that users have written of the tenant's triggers.
func (n tenant) triggers(t *testing.T) string {
	t.Helper()
	return n.kubectl(t, "get", "httptriggers,timetriggers,kuberneteswatchtriggers",
		`--output=jsonpath={range .items[*]}{.metadata.name} {.metadata.labels} {.metadata.annotations} {.spec}{"\n"}{end}`)
}

func testStopping(t *testing.T, n tenant, state v1alpha1.State, paths []string) {
	static := n.static(t)
	n.setState(t, state)
	if static {
		n.awaitPhase(t, v1alpha1.PhaseRemoved)
	}
	expectRoutesToGo(t, paths...)
	n.awaitPhase(t, v1alpha1.PhaseRemoved)
	n.awaitNoPods(t)
	eventually(t, "the timer and the watch to fall silent", func() error {
		before := n.triggerCalls(t)
		n.touchService(t)
		// Silence can only be heard over time. This is three of the timer's periods.
		time.Sleep(6 * time.Second)
		if calls := n.triggerCalls(t) - before; calls > 0 {
			return fmt.Errorf("they told of %d more calls", calls)
		}
		return nil
	})
}

func testReuse(t *testing.T, n tenant) {
	status, _ := n.status(t)
	if warning := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionPodsNotReused); warning != nil {
		t.Skip(warning.Message)
	}
	path := n.createFunction(t, "reused", "hostname")
	awaitAnswer(t, path, "")
	// Until the router has seen the pod in an EndpointSlice, it asks the executor for another.
	n.kubectl(t, "wait", "endpointslices", "--selector=functionName=reused", "--for=create", "--timeout="+patience.String())
	pods := map[string]int{}
	for range 200 {
		status, pod, err := request(path, "")
		if err != nil || status != http.StatusOK {
			t.Fatalf("after %v, a call gives %d %q: %v", pods, status, pod, err)
		}
		pods[pod]++
	}
	if len(pods) != 1 {
		t.Errorf("200 calls in sequence were served by %d pods: %v", len(pods), pods)
	}
}
