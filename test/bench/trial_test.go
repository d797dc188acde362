//go:build linux

package bench

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/controlplane"
	"github.com/fission-tenancy/fission-tenancy/test/framework/subprocess"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

const (
	manifestsVariable = "FISSION_MANIFESTS"
	bundleVariable    = "FISSION_BUNDLE"

	// atOnce is how many requests the floor, and the benchmark itself, keep in flight.
	atOnce = 32
)

// trial is one contender's run, on a control plane of its own.
type trial struct {
	*testing.T
	*result
	// samples is how often a short step is repeated.
	samples int
	// onboardingOnly ends the trial once the waiting tenants are Ready.
	onboardingOnly bool

	env *testenv.Env
	// waiting are the tenants that are there before the contender starts.
	waiting []string
	// spare are namespaces that have no tenant yet.
	spare       []string
	auditOffset int64
	// awaited, if set, is the process whose end makes any wait pointless.
	awaited *subprocess.Process
}

// startPlane starts the control plane, applies manifests of ours, and makes every namespace.
func (t *trial) startPlane(manifests string) {
	t.env = testenv.Start(t, testenv.Options{Plane: controlplane.Options{Audit: true, Durable: true}, UncheckedStatus: true})
	if manifests != "" {
		t.env.ApplyFile(t, manifests)
	}
	t.waiting, t.spare = numbered("tenant", t.tenants), numbered("new", 6*t.samples)
	all := slices.Concat(t.waiting, t.spare)
	t.each(all, func(ctx context.Context, name string) error {
		_, err := t.env.Kube.CoreV1().Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{})
		return err
	})
	// kube-controller-manager must be done with them before a clock starts.
	accounts := track(t, named(t.env.Kube.CoreV1().RESTClient(), "serviceaccounts", "default"), func(*corev1.ServiceAccount) bool { return true })
	defer accounts.stop()
	accounts.await(all...)
}

// installFission installs a dynamic Fission without the pruner, the optional triggers and its own tenant controller.
func (t *trial) installFission() {
	folder := os.Getenv(manifestsVariable)
	if folder == "" {
		standin.Install(t, t.env, standin.Options{})
		return
	}
	t.env.CreateNamespace(t, standin.Namespace, nil)
	t.env.ApplyFile(t, filepath.Join(folder, "crds-1.27.yaml.gz"))
	chart := testenv.ReadManifests(t, filepath.Join(folder, "install-1.27-dynamic.yaml"))
	chart = slices.DeleteFunc(chart, func(object *unstructured.Unstructured) bool {
		return object.GetKind() == "Deployment" && (object.GetName() == fission.Kubewatcher || object.GetName() == fission.KEDA)
	})
	t.env.Apply(t, chart...)
	t.setMaster(standin.Master, "")

	deployments := t.env.Kube.AppsV1().Deployments(standin.Namespace)
	testenv.Update(t, deployments, fission.TenantController, func(d *appsv1.Deployment) { d.Spec.Replicas = new(int32(0)) })
	testenv.Update(t, deployments, fission.Storage, func(d *appsv1.Deployment) {
		variables := d.Spec.Template.Spec.Containers[0].Env
		variables[slices.IndexFunc(variables, func(v corev1.EnvVar) bool { return v.Name == "PRUNE_ENABLED" })].Value = "false"
	})
	standin.MakeAvailable(t, t.env)
}

// patience bounds any one step.
func (t *trial) patience() time.Duration {
	return testenv.Timeout + time.Duration(t.tenants)*200*time.Millisecond
}

func (t *trial) setMaster(master, old string) {
	t.env.ApplyYAML(t, fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {namespace: %s, name: %s}, stringData: {secret: %q, oldSecret: %q}}`,
		standin.Namespace, standin.MasterSecret, master, old))
}

// each calls do for every name, atOnce at a time.
func (t *trial) each(names []string, do func(ctx context.Context, name string) error) {
	t.Helper()
	group, ctx := errgroup.WithContext(t.Context())
	group.SetLimit(atOnce)
	for _, name := range names {
		group.Go(func() error { return do(ctx, name) })
	}
	testenv.Must(t, group.Wait())
}

// requests returns what a user has asked of the API server since the last call, but for its Lease.
func (t *trial) requests(user string) []controlplane.AuditEvent {
	events, next, err := t.env.Plane.AuditLog(t.auditOffset)
	testenv.Must(t, err)
	t.auditOffset = next
	return slices.DeleteFunc(events, func(e controlplane.AuditEvent) bool {
		return e.User.Username != user || e.Object.Resource == "leases"
	})
}

// countRequests records the requests of an onboarding, and logs them by kind.
func (t *trial) countRequests(events []controlplane.AuditEvent) {
	kinds := map[string]int{}
	var writes, reads, watches float64
	for _, e := range events {
		kinds[fmt.Sprintf("%s %s %d", e.Verb, filepath.Join(e.Object.Resource, e.Object.Subresource), e.Response.Code)]++
		switch {
		case e.IsWrite():
			writes++
		case e.Verb != "watch":
			reads++
		case e.Response.Code < 300:
			watches++
		}
	}
	t.Logf("requests: %v", kinds)
	t.record(writesPerTenant, writes/float64(t.tenants))
	t.record(readsPerTenant, reads/float64(t.tenants))
	t.record(watchesOpened, watches)
}

// recordOnboarding records when each waiting tenant became Ready.
func (t *trial) recordOnboarding(start time.Time, ready []time.Time) {
	for _, at := range ready {
		t.curve = append(t.curve, at.Sub(start))
	}
	slices.Sort(t.curve)
	t.record(allReady, t.curve[len(t.curve)-1].Seconds())
}

func (t *trial) record(m *measure, value float64) {
	if t.figures == nil {
		t.figures = map[*measure]float64{}
	}
	t.figures[m] = value
	t.Logf("%s: %s", m.name, m.format(value))
}

func numbered(prefix string, count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprintf("%s-%05d", prefix, i))
	}
	return names
}
