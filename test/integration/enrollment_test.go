package integration

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func wantNoRecord(t *testing.T, name string) {
	t.Helper()
	testenv.Must(t, testenv.Gone(env.Tenants().Get(t.Context(), name, metav1.GetOptions{})))
}

func waitSource(t *testing.T, name, source string, phase v1alpha1.Phase) *v1alpha1.TenantNamespace {
	t.Helper()
	return env.WaitFor(t, name, fmt.Sprintf("%s, from %s", phase, source), func(r *v1alpha1.TenantNamespace) bool {
		return r.Labels[v1alpha1.LabelSource] == source && r.Status.Phase == phase
	})
}

func TestTheLabelOnboardsAndOffboards(t *testing.T) {
	shared(t)
	name := enrolledTenant(t, "label")
	if tenant := waitSource(t, name, v1alpha1.SourceLabel, v1alpha1.PhaseActive); tenant.Spec.NamespacePolicy != v1alpha1.NamespacePolicyExisting {
		t.Errorf("spec %+v", tenant.Spec)
	}
	waitGranted(t, name)
	for _, off := range []string{"", "false"} {
		env.LabelNamespace(t, name, v1alpha1.LabelManaged, off)
		env.WaitReason(t, name, v1alpha1.PhaseRemoved, v1alpha1.ReasonOffboarded)
		waitRevoked(t, name)
		env.LabelNamespace(t, name, v1alpha1.LabelManaged, "True")
		env.WaitPhase(t, name, v1alpha1.PhaseActive)
		waitGranted(t, name)
	}
}

func TestOtherLabelValuesWarn(t *testing.T) {
	shared(t)
	for _, value := range []string{"1", "yes", ""} {
		name := unique("value")
		env.CreateNamespace(t, name, map[string]string{v1alpha1.LabelManaged: value})
		event := waitEvent(t, "Namespace", name, v1alpha1.ReasonInvalidLabel)
		if wantText(t, event.Message, fmt.Sprintf("%q", value)); event.Type != corev1.EventTypeWarning {
			t.Errorf("the Event is of type %s", event.Type)
		}
		wantNoRecord(t, name)
	}
}

func TestALabelledSystemNamespaceIsRefused(t *testing.T) {
	shared(t)
	env.LabelNamespace(t, metav1.NamespaceSystem, v1alpha1.LabelManaged, "true")
	defer env.LabelNamespace(t, metav1.NamespaceSystem, v1alpha1.LabelManaged, "")
	wantText(t, waitEvent(t, "Namespace", metav1.NamespaceSystem, v1alpha1.ReasonNamespaceRefused).Message, "reserved for the Kubernetes system")
	wantNoRecord(t, metav1.NamespaceSystem)
	wantObjects(t, metav1.NamespaceSystem, nil)
}

func TestAnEnrollmentThatFailsShowsOnTheNamespace(t *testing.T) {
	c := shared(t)
	name := unique("unenrolled")
	lift := c.Proxy.Inject(faultproxy.Match{Verb: "create", Resource: "tenantnamespaces", Name: name}, faultproxy.Status(403, "no new tenants"))
	env.CreateNamespace(t, name, map[string]string{v1alpha1.LabelManaged: "true"})
	wantText(t, waitEvent(t, "Namespace", name, v1alpha1.ReasonAPIError).Message, "no new tenants")
	lift()
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
}

func TestTheLastFlipOfTheLabelWins(t *testing.T) {
	c := shared(t)
	name := enrolledTenant(t, "flip")
	for _, last := range []string{"", "true"} {
		for range 50 {
			env.LabelNamespace(t, name, v1alpha1.LabelManaged, "")
			env.LabelNamespace(t, name, v1alpha1.LabelManaged, "true")
		}
		env.LabelNamespace(t, name, v1alpha1.LabelManaged, last)
		if last == "" {
			env.WaitPhase(t, name, v1alpha1.PhaseRemoved)
			c.AwaitSilence(t, name)
			waitRevoked(t, name)
		}
	}
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	c.AwaitSilence(t, name)
	testenv.Must(t, provisioned(t, name))
}

func TestADeclaredRecordWins(t *testing.T) {
	t.Parallel()
	for _, flags := range [][]string{{"--server-side=false"}, {"--server-side", "--force-conflicts"}} {
		t.Run(flags[0], func(t *testing.T) {
			c := shared(t)
			name := enrolledTenant(t, "declared")
			apply(t, manifest(name, "spec: {state: Onboarded}"), flags...)
			env.LabelNamespace(t, name, v1alpha1.LabelManaged, "")
			c.AwaitLook(t, name)
			testenv.Must(t, provisioned(t, name))

			apply(t, manifest(name, "spec: {state: Offboarded}"), flags...)
			env.LabelNamespace(t, name, v1alpha1.LabelManaged, "true")
			env.WaitPhase(t, name, v1alpha1.PhaseRemoved)
			c.AwaitSilence(t, name)
			env.WaitPhase(t, name, v1alpha1.PhaseRemoved)
		})
	}
}

// Scenario 66. The edits erase the trace of the apply.
func TestOnceDeclaredAlwaysDeclared(t *testing.T) {
	shared(t)
	name := enrolledTenant(t, "for-good")
	apply(t, manifest(name, "spec: {state: Onboarded}"), "--server-side")
	setState(t, name, v1alpha1.StateOffboarded)
	env.WaitFor(t, name, "the fact stored", func(tenant *v1alpha1.TenantNamespace) bool {
		return tenant.Annotations[v1alpha1.AnnotationDeclared] == "true"
	})
	env.Kubectl(t, "patch", "tns", name, "--type=merge", `--patch={"metadata":{"managedFields":[{}]}}`)
	if tenant := env.WaitPhase(t, name, v1alpha1.PhaseRemoved); marks.Enrolled(tenant) || tenant.Spec.State != v1alpha1.StateOffboarded {
		t.Errorf("enrollment has it back: %s", testenv.Describe(tenant))
	}
}

func TestDeletingARecordThatIsAskedForTearsNothingDown(t *testing.T) {
	shared(t)
	name := enrolledTenant(t, "asked")
	objects, first := ours(t, env, name), env.Tenant(t, name)
	env.DeleteTenant(t, name)
	env.WaitFor(t, name, "made again", func(r *v1alpha1.TenantNamespace) bool {
		return r.UID != first.UID && r.Status.Phase == v1alpha1.PhaseActive
	})
	wantObjects(t, name, objects)
}

func TestALabelThatGoesBeforeTheRecordIsMadeAgainLeavesNothing(t *testing.T) {
	c := shared(t)
	name := enrolledTenant(t, "gap")
	lift := c.Proxy.Inject(faultproxy.Match{Verb: "create", Resource: "tenantnamespaces", Name: name}, faultproxy.Status(503, "later"))
	env.DeleteTenant(t, name)
	env.WaitTenantGone(t, name)
	env.LabelNamespace(t, name, v1alpha1.LabelManaged, "")
	lift()
	env.WaitPhase(t, name, v1alpha1.PhaseRemoved)
	waitRevoked(t, name)
}

func TestAStrategyThatAUserSetOutranksTheFlag(t *testing.T) {
	shared(t)
	name := enrolledTenant(t, "chosen")
	testenv.Update(t, env.Tenants(), name, trackOnly)
	env.LabelNamespace(t, name, v1alpha1.LabelManaged, "")
	env.WaitReason(t, name, v1alpha1.PhaseRemoved, v1alpha1.ReasonReleased)
}

func TestTheStaticList(t *testing.T) {
	listing := func(names ...string) *testenv.Controller {
		return env.StartController(t, func(c *controllers.Config) { c.StaticNamespaces = names })
	}
	listed, absent, labelled := unique("static"), unique("static"), unique("static")
	env.CreateNamespace(t, listed, nil)
	env.CreateNamespace(t, labelled, map[string]string{v1alpha1.LabelManaged: "true"})
	c := listing(listed, absent, labelled, metav1.NamespacePublic)
	waitSource(t, listed, v1alpha1.SourceStatic, v1alpha1.PhaseActive)
	waitSource(t, labelled, v1alpha1.SourceStatic, v1alpha1.PhaseActive)
	env.WaitReason(t, absent, v1alpha1.PhasePending, v1alpha1.ReasonWaitingForNamespace)
	waitEvent(t, "Namespace", metav1.NamespacePublic, v1alpha1.ReasonNamespaceRefused)
	c.Stop()

	c = listing()
	waitSource(t, labelled, v1alpha1.SourceLabel, v1alpha1.PhaseActive)
	c.AwaitLook(t, listed)
	testenv.Must(t, provisioned(t, listed))
	c.Stop()

	listing([]string{}...)
	env.WaitPhase(t, listed, v1alpha1.PhaseRemoved)
	env.WaitPhase(t, absent, v1alpha1.PhaseRemoved)
	waitRevoked(t, listed)
	testenv.Must(t, provisioned(t, labelled))
}

func TestRemovedRecordsArePrunedOnlyIfEnrolled(t *testing.T) {
	env.StartController(t, func(c *controllers.Config) {
		c.RemovedRetention, c.EnrollmentRemovalStrategy = time.Second, v1alpha1.RemovalStrategyTrackOnly
	})
	declared := activeTenant(t, "kept")
	setState(t, declared, v1alpha1.StateOffboarded)
	env.WaitPhase(t, declared, v1alpha1.PhaseRemoved)

	name := enrolledTenant(t, "pruned")
	env.LabelNamespace(t, name, v1alpha1.LabelManaged, "")
	env.WaitTenantGone(t, name)
	testenv.Must(t, provisioned(t, name))
	env.Tenant(t, declared)
}
