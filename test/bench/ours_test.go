//go:build linux

package bench

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/client"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/subprocess"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

const (
	installManifest = "deploy/install.yaml"
	offboardAtMost  = 1000
)

var controllerUser = testenv.ServiceAccountUser(testenv.ControllerNamespace, testenv.ControllerAccount)

func measureAlone(t *trial) {
	t.startPlane(installManifest)
	ourController(t).onboardWaiting()
}

func measureOurs(t *trial) {
	t.startPlane(installManifest)
	t.installFission()
	c := ourController(t)
	if c.onboardWaiting(); t.onboardingOnly {
		return
	}
	c.onboardOneMore()
	c.repairBindings()
	c.restart()
	c.rotateMaster()
	c.editProfile()
	c.offboard()
	c.record(finalMemory, c.peakBytes())
}

func ourController(t *trial) *controller {
	c := &controller{trial: t, user: controllerUser, create: t.createRecord, ready: t.trackPhase(v1alpha1.PhaseActive)}
	c.prepareOurs("--leader-elect=false")
	return c
}

// prepareOurs has c.start run our program, and returns the address of its probes.
func (c *controller) prepareOurs(flags ...string) (address string) {
	// What tunes the benchmark's own garbage collector must not reach the controller's.
	environment := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GOGC=") || strings.HasPrefix(variable, "GOMEMLIMIT=")
	})
	program := testenv.Build(c, "cmd/tenant-controller")
	c.afterStep = func(string) {}
	if *profileFlag {
		p := newProfiler(c)
		program, environment, c.afterStep = p.program, append(environment, p.variable()), p.cut
	}
	address = testenv.FreeAddress(c)
	flags = slices.Concat(flags, []string{"--kubeconfig=" + testenv.Kubeconfig(c, c.env.ControllerConfig(c)), "--http-address=" + address}, strings.Fields(*controllerArgs))
	c.start = func() *subprocess.Process {
		cmd := c.env.Command(program, flags...)
		cmd.Env = environment
		return testenv.StartProcess(c, cmd)
	}
	return address
}

func (t *trial) createRecord(ctx context.Context, name string) error {
	_, err := t.env.Tenants().Create(ctx, &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{})
	return err
}

// trackPhase has the API server pick the records, so that watching costs little.
func (t *trial) trackPhase(phase v1alpha1.Phase) *tracker {
	selector := fields.OneTermEqualSelector("status.phase", string(phase))
	records := cache.NewListWatchFromClient(t.env.Tenancy.TenancyV1alpha1().RESTClient(), "tenantnamespaces", "", selector)
	return track(t, records, func(record *v1alpha1.TenantNamespace) bool { return client.InPhase(record, phase) })
}

func (c *controller) rotateMaster() {
	const master = "fedcba9876543210fedcba9876543210"
	rotated := track(c.trial, named(c.env.Kube.CoreV1().RESTClient(), "secrets", fission.KeysSecret), func(secret *corev1.Secret) bool {
		want, _ := fission.DeriveKeys([]byte(master), nil, secret.Namespace)
		return bytes.Equal(secret.Data["fetcherKey"], want["fetcherKey"])
	})
	c.bulk("rotation", rotation, behindRotation, rotated, c.waiting, func() { c.setMaster(master, standin.Master) })
}

func (c *controller) editProfile() {
	limited := func(cpu string) *tracker {
		return track(c.trial, named(c.env.Kube.CoreV1().RESTClient(), "limitranges", "fission-tenancy"), func(limits *corev1.LimitRange) bool {
			return limits.Spec.Limits[0].Default.Cpu().String() == cpu
		})
	}
	limit := func(cpu string) {
		c.env.ApplyYAML(c, fmt.Sprintf(`{apiVersion: %s, kind: TenantProfile, metadata: {name: %s}, spec: {containerDefaults: {limits: {cpu: %s}}}}`,
			v1alpha1.SchemeGroupVersion, v1alpha1.DefaultProfile, cpu))
	}
	first := limited("500m")
	limit("500m")
	first.await(c.waiting...)
	first.stop()
	c.rest()
	c.afterStep("profile-creation")

	c.bulk("profile-edit", profileEdit, behindProfileEdit, limited("750m"), c.waiting, func() { limit("750m") })
}

func (c *controller) offboard() {
	leaving := c.waiting[:min(c.tenants, offboardAtMost)]
	c.bulk("offboarding", offboarding, behindOffboarding, c.trackPhase(v1alpha1.PhaseRemoved), leaving, func() {
		c.each(leaving, func(ctx context.Context, name string) error {
			_, err := c.env.Tenants().Patch(ctx, name, types.MergePatchType, []byte(`{"spec":{"state":"Offboarded"}}`), metav1.PatchOptions{})
			return err
		})
	})
}

// bulk times a change that reaches many tenants, and the longest wait of the new tenants that arrive meanwhile.
func (c *controller) bulk(step string, total, behind *measure, done *tracker, tenants []string, change func()) {
	defer done.stop()
	start := time.Now()
	changed := make(chan struct{})
	go func() {
		defer close(changed)
		change()
	}()
	var longest time.Duration
	for sample := range c.samples {
		// The newcomers are spread over the whole work. The first pause lets the backlog form.
		for due := false; !due && !c.Failed(); due = done.count(tenants) >= sample*len(tenants)/c.samples {
			time.Sleep(100 * time.Millisecond)
		}
		if longest = max(longest, c.newcomer(time.Now())); done.count(tenants) == len(tenants) {
			break
		}
	}
	<-changed
	c.record(total, done.since(start, tenants...).Seconds())
	c.record(behind, longest.Seconds())
	c.rest()
	c.afterStep(step)
}
