// Package boundary_test tests what keeps tenants from each other, on a real API server, with a member's own rights.
//
// Tests that restart the controller, or that touch every tenant, do not call t.Parallel.
package boundary_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

var (
	env     *testenv.Env
	fission *standin.Fission
	// proxy carries the controller's requests.
	proxy           *faultproxy.Proxy
	startController func(...func(*controllers.Config))
	stopController  func()

	// admin may do anything. member is an Owner of every tenant that onboard makes.
	admin, member user

	get = metav1.GetOptions{}
)

func TestMain(m *testing.M) {
	testenv.Main(m, &env, testenv.Options{Install: true, Setup: func(t testing.TB, e *testenv.Env) {
		fission = standin.Install(t, e, standin.Options{})
		standin.InstallCRDs(t, e, "MessageQueueTrigger", "KubernetesWatchTrigger", "FunctionVersion", "WorkflowRun", "HTTPRoute")
		startController = func(edits ...func(*controllers.Config)) {
			controller := e.StartController(t, edits...)
			proxy, stopController = controller.Proxy, controller.Stop
		}
		startController()
		admin, member = user{client: e.Dynamic}, named(e, "member")
	}})
}

// whileStopped leaves a new controller running, whose proxy has seen no earlier request.
func whileStopped(do func()) {
	stopController()
	defer startController()
	do()
}

// user sends requests as somebody.
type user struct {
	client dynamic.Interface
	// dryRun has the writes admitted or refused, and stores none.
	dryRun []string
}

func named(e *testenv.Env, name string) user {
	config := e.Plane.Config()
	config.Impersonate, config.WarningHandler = rest.ImpersonationConfig{UserName: name}, rest.NoWarnings{}
	return user{client: dynamic.NewForConfigOrDie(config)}
}

func (u user) trying() user { return user{u.client, []string{metav1.DryRunAll}} }

// object is one object in a test. Its body is YAML with the fields beside metadata, and meta has those of metadata beside the name.
type object struct{ kind, namespace, name, meta, body string }

// apiVersions has those of the kinds that are not Fission's.
var apiVersions = map[string]string{
	"Namespace": "v1", "Service": "v1", "Endpoints": "v1", "Pod": "v1", "Secret": "v1", "ReplicationController": "v1", "Deployment": "apps/v1", "ReplicaSet": "apps/v1",
	"EndpointSlice": "discovery.k8s.io/v1", "Ingress": "networking.k8s.io/v1", "HTTPRoute": "gateway.networking.k8s.io/v1",
}

func (o object) yaml() string {
	apiVersion, builtIn := apiVersions[o.kind]
	if !builtIn {
		apiVersion = "fission.io/v1"
	}
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {namespace: %q, name: %q, %s}, %s}", apiVersion, o.kind, o.namespace, o.name, o.meta, o.body)
}

func (u user) resource(t testing.TB, o object) dynamic.ResourceInterface {
	resource, _ := meta.UnsafeGuessKindToResource(testenv.ParseManifests(t, o.yaml())[0].GroupVersionKind())
	return u.client.Resource(resource).Namespace(o.namespace)
}

// apply applies on the server's side, and takes back fields that others changed, as a GitOps tool does.
func (u user) apply(t testing.TB, o object) error {
	_, err := u.resource(t, o).Apply(context.Background(), o.name, testenv.ParseManifests(t, o.yaml())[0], metav1.ApplyOptions{FieldManager: "test", Force: true, DryRun: u.dryRun})
	return err
}

func (u user) patch(t testing.TB, o object, mergePatch string, subresources ...string) error {
	_, err := u.resource(t, o).Patch(context.Background(), o.name, types.MergePatchType, []byte(mergePatch), metav1.PatchOptions{DryRun: u.dryRun}, subresources...)
	return err
}

func (u user) delete(t testing.TB, o object) error {
	return u.resource(t, o).Delete(context.Background(), o.name, metav1.DeleteOptions{DryRun: u.dryRun})
}

func manifest(kind, name, spec string) string {
	return fmt.Sprintf("apiVersion: tenancy.fission.io/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec: %s\n", kind, name, spec)
}

// applyTenant applies a tenant of which member is an Owner, given the other fields of its spec.
func applyTenant(t testing.TB, name, fields string) {
	t.Helper()
	env.ApplyYAML(t, manifest("TenantNamespace", name, "{members: [{kind: User, name: member, role: Owner}], "+fields+"}"))
}

// onboard is applyTenant for a tenant that is to be Active, until the test ends.
func onboard(t testing.TB, name, fields string) {
	t.Helper()
	t.Cleanup(func() { deleteTenant(t, name) })
	applyTenant(t, name, fields)
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	env.WaitAllowed(t, testenv.Access{User: "member", Verb: "create", Resource: "functions.fission.io", Namespace: name})
}

func deleteTenant(t testing.TB, name string) {
	t.Helper()
	if err := env.Tenants().Delete(context.Background(), name, metav1.DeleteOptions{}); !apierrors.IsNotFound(err) {
		testenv.Must(t, err)
	}
	env.WaitTenantGone(t, name)
}

// grant binds a user to a ClusterRole in a namespace, and waits until a right of that role holds.
func grant(t testing.TB, name, role, namespace, verb, resource string) user {
	t.Helper()
	env.ApplyYAML(t, fmt.Sprintf(`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {namespace: %q, name: %q},
  roleRef: {kind: ClusterRole, name: %s}, subjects: [{kind: User, name: %q}]}`, namespace, strings.ReplaceAll(name, ":", "-"), role, name))
	env.WaitAllowed(t, testenv.Access{User: name, Verb: verb, Resource: resource, Namespace: namespace})
	return named(env, name)
}

// waitFailed waits for a tenant to fail, with a message that holds some text.
func waitFailed(t *testing.T, name, reason, text string) {
	t.Helper()
	env.WaitFor(t, name, fmt.Sprintf("reason %s and the message %q", reason, text), func(tenant *v1alpha1.TenantNamespace) bool {
		return tenant.Status.Phase == v1alpha1.PhaseFailed && tenant.Status.Reason == reason && strings.Contains(tenant.Status.Message, text)
	})
}

// waitWarning waits for an Active tenant's warning to have a reason, which is empty where it is absent, and returns its message.
func waitWarning(t *testing.T, name, condition, reason string) (message string) {
	t.Helper()
	env.WaitFor(t, name, fmt.Sprintf("phase Active and %s with the reason %q", condition, reason), func(tenant *v1alpha1.TenantNamespace) bool {
		var warning metav1.Condition
		if found := meta.FindStatusCondition(tenant.Status.Conditions, condition); found != nil {
			warning = *found
		}
		message = warning.Message
		return tenant.Status.Phase == v1alpha1.PhaseActive && warning.Reason == reason
	})
	return message
}

// outcome turns the result of a write into nil if it is as wanted: a refusal by a policy with some text, or admission where that is empty.
func outcome(err error, refusal string) error {
	switch {
	case refusal == "":
		return err
	case err == nil:
		return fmt.Errorf("admitted; want a refusal with %q", refusal)
	case !strings.Contains(err.Error(), refusal) || !strings.Contains(err.Error(), "ValidatingAdmissionPolicy") || strings.Contains(err.Error(), "resulted in error"):
		return fmt.Errorf("want a policy's refusal with %q: %w", refusal, err)
	}
	return nil
}

func expectVerdict(t *testing.T, what string, err error, refusal string) {
	t.Helper()
	if err := outcome(err, refusal); err != nil {
		t.Errorf("%s: %v", what, err)
	}
}

// await is expectVerdict for a write that follows a change, which the API server's caches trail by a moment.
func await(t testing.TB, what string, write func() error, refusal string) {
	t.Helper()
	testenv.Eventually(t, what, func() error { return outcome(write(), refusal) })
}

// create is for whoever may not patch.
func (u user) create(t testing.TB, o object) error {
	_, err := u.resource(t, o).Create(context.Background(), testenv.ParseManifests(t, o.yaml())[0], metav1.CreateOptions{DryRun: u.dryRun})
	return err
}
