//go:build linux

package bench

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/procfs"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/test/framework/controlplane"
	"github.com/fission-tenancy/fission-tenancy/test/framework/subprocess"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const (
	// restPeriod is how long a controller must be idle to count as done.
	restPeriod = time.Second
	idleCPU    = 0.03
	// repairTimeout is how long a deleted RoleBinding is waited for.
	repairTimeout = 10 * time.Second
)

// controller has the steps that our controller and Fission's share.
type controller struct {
	*trial
	user string
	// start starts the program, create asks it for a tenant, and ready sees tenants become Ready.
	start  func() *subprocess.Process
	create func(ctx context.Context, name string) error
	ready  *tracker
	// afterStep is called with the name of a step that has ended.
	afterStep func(step string)

	process *subprocess.Process
}

func (c *controller) onboardWaiting() {
	c.each(c.waiting, c.create)
	stopProfile := c.profileServer()
	start, served := time.Now(), c.serverCPU()
	c.process = c.start()
	c.recordOnboarding(start, c.ready.await(c.waiting...))
	c.record(apiServerCPU, c.serverCPU()-served)
	stopProfile()
	c.countRequests(c.rest())
	c.record(controllerCPU, c.cpuSeconds(c.proc()))
	c.record(peakMemory, c.peakBytes())
	c.afterStep("onboarding")
}

func (c *controller) onboardOneMore() {
	var took []time.Duration
	for range c.samples {
		took = append(took, c.newcomer(time.Now()))
	}
	c.record(oneMore, median(took).Seconds())
	c.rest()
	c.afterStep("one-more")
}

// newcomer asks for a tenant whose namespace exists, and returns how long after start it was Ready.
func (c *controller) newcomer(start time.Time) time.Duration {
	name := c.spare[0]
	c.spare = c.spare[1:]
	testenv.Must(c, c.create(c.Context(), name))
	return c.ready.since(start, name)
}

func (c *controller) repairBindings() {
	const name = "fission-fetcher"
	rbac, tenants := c.env.Kube.RbacV1(), c.waiting[:c.samples]
	var old []string
	for _, tenant := range tenants {
		binding, err := rbac.RoleBindings(tenant).Get(c.Context(), name, metav1.GetOptions{})
		testenv.Must(c, err)
		old = append(old, string(binding.UID))
	}
	restored := track(c.trial, named(rbac.RESTClient(), "rolebindings", name), func(binding *rbacv1.RoleBinding) bool {
		return !slices.Contains(old, string(binding.UID))
	})
	defer restored.stop()

	var took []time.Duration
	for _, tenant := range tenants {
		start := time.Now()
		testenv.Must(c, rbac.RoleBindings(tenant).Delete(c.Context(), name, metav1.DeleteOptions{}))
		if _, back := restored.within(repairTimeout, tenant); !back && c.contender == theirs {
			c.record(bindingRestored, math.Inf(1))
			return
		}
		took = append(took, restored.since(start, tenant))
	}
	c.record(bindingRestored, median(took).Seconds())
}

func (c *controller) restart() {
	c.rest()
	c.process.Stop(testenv.Timeout)
	c.requests(c.user)

	start, newcomer := time.Now(), c.spare[0]
	c.process = c.start()
	c.record(firstAfterRestart, c.newcomer(start).Seconds())
	writes := slices.DeleteFunc(c.rest(), func(e controlplane.AuditEvent) bool {
		return !e.IsWrite() || e.Object.Namespace == newcomer || strings.HasPrefix(e.Object.Name, newcomer)
	})
	c.record(restartWrites, float64(len(writes)))
	c.record(restartMemory, c.peakBytes())
	c.afterStep("restart")
}

// rest waits until the controller neither asks nor computes, and returns its requests since they were last read.
func (c *controller) rest() []controlplane.AuditEvent {
	events := c.requests(c.user)
	for deadline := time.Now().Add(c.patience()); time.Now().Before(deadline); {
		before := c.cpuSeconds(c.proc())
		time.Sleep(restPeriod)
		more := c.requests(c.user)
		if events = append(events, more...); len(more) == 0 && c.cpuSeconds(c.proc())-before <= idleCPU {
			return events
		}
	}
	c.Fatalf("the controller does not come to rest, after %d requests", len(events))
	return nil
}

func (c *controller) proc() procfs.Proc {
	if c.process.Exited() {
		c.Fatalf("the controller ended: %s", c.process.Wait())
	}
	proc, err := procfs.NewProc(c.process.PID())
	testenv.Must(c, err)
	return proc
}

func (t *trial) cpuSeconds(proc procfs.Proc) float64 {
	stat, err := proc.Stat()
	testenv.Must(t, err)
	return stat.CPUTime()
}

func (t *trial) serverCPU() float64 {
	proc, err := procfs.NewProc(t.env.Plane.APIServerPID())
	testenv.Must(t, err)
	return t.cpuSeconds(proc)
}

func (c *controller) peakBytes() float64 {
	status, err := c.proc().NewStatus()
	testenv.Must(c, err)
	return float64(status.VmHWM)
}
