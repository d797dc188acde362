package compatibility

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// carried is what the release kept only in messages, and what the status must now have in fields.
type carried struct {
	Profile       string
	Source        v1alpha1.ProfileSource
	StillServedBy v1alpha1.ServingSource
}

// TestUpgrade has both clusters in one test, so that they share a control plane.
func TestUpgrade(t *testing.T) {
	t.Parallel()
	env := testenv.Start(t, testenv.Options{Install: true})
	t.Run("static", func(t *testing.T) { upgradeStatic(t, env) })
	for _, name := range append([]string{"by-flag"}, staticTenants...) {
		env.Kubectl(t, "patch", "tns", name, "--type=merge", `--patch={"metadata":{"finalizers":null}}`)
		env.DeleteTenant(t, name)
	}
	t.Run("dynamic", func(t *testing.T) { upgradeDynamic(t, env) })
}

func upgradeStatic(t *testing.T, env *testenv.Env) {
	before := restore(t, env, "static.yaml", func() { installStatic(t, env)() })
	takeOver(t, env, before, map[string]carried{
		"held-crd":        {Profile: "default", Source: v1alpha1.ProfileFromDefault},
		"served-list":     {StillServedBy: v1alpha1.ServedByStaticList},
		"served-old-pods": {StillServedBy: v1alpha1.ServedByOldPods},
	})

	t.Log("Each wait ends as it would have under the release.")
	standin.FinishRollout(t, env)
	env.WaitReason(t, "served-old-pods", v1alpha1.PhaseRemoved, v1alpha1.ReasonOffboarded)
	applyProfile(t, env, v1alpha1.DefaultProfile, "{}")
	env.WaitPhase(t, "held-crd", v1alpha1.PhaseActive)
	expectOutput(t, env, "", "get", "resourcequotas,networkpolicies", "--namespace=held-crd", "--field-selector=metadata.name=fission-tenancy", "--output=name")
	env.Kubectl(t, "delete", "tenantprofile", v1alpha1.DefaultProfile)
}

func upgradeDynamic(t *testing.T, env *testenv.Env) {
	before := restore(t, env, "dynamic.yaml", func() { installDynamic(t, env) })
	takeOver(t, env, before, map[string]carried{
		"active":            {Profile: "standard", Source: v1alpha1.ProfileFromSpec},
		"by-flag":           {Profile: "default", Source: v1alpha1.ProfileFromDefault},
		"by-label":          {Profile: "standard", Source: v1alpha1.ProfileFromLabel},
		"served-controller": {StillServedBy: v1alpha1.ServedByFissionController},
		"served-pods":       {StillServedBy: v1alpha1.ServedByPodNamespace},
		"served-tenant":     {StillServedBy: v1alpha1.ServedByFissionTenant},
	})

	t.Log("What the release parked comes back, and is its applier's again.")
	env.SetState(t, "parked", v1alpha1.StateOnboarded)
	env.WaitPhase(t, "parked", v1alpha1.PhaseActive)
	expectOutput(t, env, "hello 3", "get", "httptrigger/hello", "deployment/pool", "--namespace=parked",
		"--output=jsonpath={.items[0].spec.functionref.name} {.items[1].spec.replicas}")
	expectOutput(t, env, "testenv", "get", "httptrigger/hello", "--namespace=parked", "--show-managed-fields",
		"--output=jsonpath={.metadata.managedFields[?(@.fieldsV1.f:spec.f:functionref)].manager}")

	t.Log("A profile that the label picked is not dropped by declaring the tenant.")
	applyTenant(t, env, "by-label", "{}")
	env.WaitReason(t, "by-label", v1alpha1.PhaseFailed, v1alpha1.ReasonProfileNotSelectable)

	t.Log("Each hold ends with its cause.")
	applyProfile(t, env, "deleted", "{allowLabelSelection: true}")
	applyTenant(t, env, "held-declared", "{profile: standard}")
	applyTenant(t, env, "held-invalid", "{quota: {pods: 4}}")
	env.LabelNamespace(t, "held-private", v1alpha1.LabelProfile, "standard")
	for _, name := range []string{"held-named", "held-label", "held-declared", "held-invalid", "held-private"} {
		env.WaitPhase(t, name, v1alpha1.PhaseActive)
	}

	t.Log("Offboarding undoes what the release made, down to a label's earlier value.")
	applyTenant(t, env, "active", "{state: Offboarded}")
	env.WaitReason(t, "active", v1alpha1.PhaseRemoved, v1alpha1.ReasonOffboarded)
	expectOutput(t, env, "before", "get", "namespace/active", "--output=jsonpath={.metadata.labels.mesh}")
	expectOutput(t, env, "", "get", "rolebindings,secrets,resourcequotas,limitranges,networkpolicies", "--namespace=active", "--output=name")
}

// withStaticList gives the controller the static list that the releases were recorded with.
func withStaticList(config *controllers.Config) { config.StaticNamespaces = []string{"by-flag"} }

// takeOver starts the controller on restored objects, and checks that it changes nothing that matters.
// It then checks the same after a restart and an edit, when only what this controller stored is left to go by.
func takeOver(t *testing.T, env *testenv.Env, before []*unstructured.Unstructured, want map[string]carried) {
	t.Helper()
	first := env.StartController(t, withStaticList)
	for name, want := range want {
		env.WaitFor(t, name, fmt.Sprintf("%+v", want), func(tenant *v1alpha1.TenantNamespace) bool {
			got := carried{tenant.Status.Profile, tenant.Status.ProfileSource, tenant.Status.StillServedBy}
			return got == want || (want.StillServedBy != "" && got.StillServedBy == want.StillServedBy)
		})
	}
	first.Stop()
	expectNothingLost(t, env, before)

	second := env.StartController(t, withStaticList)
	for _, object := range before {
		if object.GetKind() != tenantKind || asTenant(t, object).Status.NamespaceUID == "" {
			continue
		}
		// The tenant has had its namespace, so this policy changes nothing but the generation.
		for _, policy := range []v1alpha1.NamespacePolicy{v1alpha1.NamespacePolicyExisting, v1alpha1.NamespacePolicyCreate, asTenant(t, object).Spec.NamespacePolicy} {
			testenv.Update(t, env.Tenants(), object.GetName(), func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.NamespacePolicy = policy })
		}
		env.WaitFor(t, object.GetName(), "a current status", func(*v1alpha1.TenantNamespace) bool { return true })
	}
	expectNothingLost(t, env, before)
	expectReleasedMetrics(t, second)
}

func expectNothingLost(t *testing.T, env *testenv.Env, before []*unstructured.Unstructured) {
	t.Helper()
	name := func(object *unstructured.Unstructured) string {
		return object.GetKind() + " " + strings.TrimPrefix(object.GetNamespace()+"/"+object.GetName(), "/")
	}
	now := map[string]*unstructured.Unstructured{}
	for _, object := range stored(t, env) {
		now[name(object)] = object
	}
	for _, old := range before {
		current := now[name(old)]
		delete(now, name(old))
		switch {
		case current == nil || current.GetUID() != old.GetUID():
			t.Errorf("%s was deleted", name(old))
		case old.GetKind() == tenantKind:
			expectSameTenant(t, env, asTenant(t, old), asTenant(t, current))
		default:
			if diff := cmp.Diff(essence(old, old), essence(current, old), cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("%s changed (-before +after):\n%s", name(old), diff)
			}
		}
	}
	// A tenant that was removed or held must not gain access, nor a deleted namespace come back.
	for _, added := range now {
		if added.GetKind() == "NetworkPolicy" {
			continue // It grants nothing.
		}
		tenant := added.GetNamespace()
		if tenant == "" {
			tenant = added.GetName()
		}
		if slices.ContainsFunc(before, func(old *unstructured.Unstructured) bool {
			return old.GetKind() == tenantKind && old.GetName() == tenant && asTenant(t, old).Status.Phase != v1alpha1.PhaseActive
		}) {
			t.Errorf("%s was made", name(added))
		}
	}
}

// essence is an object's content, with those of its labels and annotations that old had. More of them lose nothing.
func essence(object, old *unstructured.Unstructured) map[string]any {
	among := func(entries, earlier map[string]string) map[string]string {
		maps.DeleteFunc(entries, func(key, _ string) bool { _, had := earlier[key]; return !had })
		return entries
	}
	// This annotation is a copy of the status, which is compared by itself.
	earlier := old.GetAnnotations()
	delete(earlier, v1alpha1.AnnotationStatus)
	content := maps.Clone(object.Object)
	delete(content, "status")
	content["metadata"] = metav1.ObjectMeta{
		Labels: among(object.GetLabels(), old.GetLabels()), Annotations: among(object.GetAnnotations(), earlier),
		Finalizers: object.GetFinalizers(), DeletionTimestamp: object.GetDeletionTimestamp(),
	}
	return content
}

func expectSameTenant(t *testing.T, env *testenv.Env, old, current *v1alpha1.TenantNamespace) {
	t.Helper()
	kept := func(tenant *v1alpha1.TenantNamespace) []any {
		status := tenant.Status
		return []any{
			tenant.Spec, tenant.Finalizers, marks.Enrolled(tenant),
			status.Phase, status.Reason, status.NamespaceUID, status.FissionMode, status.Served, status.LastTransitionTime, status.RemovalStartTime,
		}
	}
	if diff := cmp.Diff(kept(old), kept(current)); diff != "" {
		t.Errorf("tenant %s changed (-before +after):\n%s\n%s", old.Name, diff, testenv.Describe(current))
	}
	// The history goes back to before the status was restored, and to the other cluster's tenant of that name.
	restored := false
	for _, status := range env.History(old.Name) {
		restored = restored || (status.ObservedGeneration > 0 && status.NamespaceUID == old.Status.NamespaceUID)
		if restored && status.Phase != old.Status.Phase {
			t.Errorf("tenant %s passed through %s (%s): %s", old.Name, status.Phase, status.Reason, status.Message)
		}
	}
}

func expectOutput(t *testing.T, env *testenv.Env, want string, kubectlArgs ...string) {
	t.Helper()
	if got := env.Kubectl(t, kubectlArgs...); got != want {
		t.Errorf("kubectl %s printed %q, want %q", strings.Join(kubectlArgs, " "), got, want)
	}
}
