package plugin

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/inspect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

type offboardOutput struct {
	Tenants []struct {
		Name            string
		Impact          inspect.Impact
		TenantNamespace v1alpha1.TenantNamespace
	}
}

func TestOffboardShowsWhatItStopsAndStopsThat(t *testing.T) {
	t.Parallel()
	active(t, "shop")
	standin.ApplyFunction(t, env, "shop", "cart")
	standin.ApplyTrigger(t, env, "shop", "cart", "cart")
	standin.CreatePool(t, env, "shop", "pool", 3)
	standin.CreateBuilder(t, env, "shop", "builder")
	standin.CreateFunctionWorkload(t, env, "shop", "checkout", "newdeploy")
	standin.CreateSpecialisedPod(t, env, "shop", "cart-pod")

	impact := decode[offboardOutput](t, run(t, env, 0, "offboard shop --dry-run -o json").Stdout).Tenants[0].Impact
	want := inspect.Impact{
		Routes: []string{"cart (GET /shop/cart)"}, Pools: []string{"pool"}, Functions: []string{"checkout"},
		Services: []string{"checkout"}, Autoscalers: []string{"checkout"},
		Pods: []string{"cart-pod"}, Builders: []string{"builder"},
		Revoked: []string{
			"FissionTenant/shop", "NetworkPolicy/fission-tenancy-builders", "NetworkPolicy/fission-tenancy-functions",
			"RoleBinding/fission-builder", "RoleBinding/fission-buildermgr-workload",
			"RoleBinding/fission-executor-workload", "RoleBinding/fission-fetcher", "RoleBinding/fission-fetcher-websocket",
			"Secret/fission-internal-auth-keys", "ServiceAccount/fission-builder", "ServiceAccount/fission-fetcher",
		},
	}
	if diff := cmp.Diff(want, impact); diff != "" {
		t.Error(diff)
	}
	if tenant := env.Tenant(t, "shop"); tenant.Generation != 1 {
		t.Fatalf("the dry run wrote %+v", tenant.Spec)
	}

	inOrder(t, run(t, env, 0, "offboard shop").Stdout,
		"stops 1 route: cart (GET /shop/cart)", "scales to zero 1 pool: pool", "shop: TenantNamespace updated", "shop: Removed (Offboarded)")
	left := env.Kubectl(t, "-n", "shop", "get", "deployments,pods,rolebindings,secrets,functions,httptriggers", "-o", "name")
	if want := "deployment.apps/pool\nfunction.fission.io/cart\nhttptrigger.fission.io/cart\n"; left != want {
		t.Errorf("what is left is\n%s", left)
	}
	if out := run(t, env, 0, "offboard shop").Stdout; out != "shop: TenantNamespace unchanged\nshop: Removed (Offboarded)\n" {
		t.Errorf("a second time, it printed\n%s", out)
	}
	inOrder(t, run(t, env, 0, "onboard shop").Stdout, "shop: TenantNamespace updated", "shop: Active")
}

func TestThePreviewLeavesNothingOut(t *testing.T) {
	t.Parallel()
	env.CreateNamespace(t, "full", map[string]string{"tier": "old"})
	apply(t, "TenantNamespace full {podSecurity: baseline, namespaceMetadata: {labels: {tier: gold}}, quota: {pods: 5}, members: [{kind: User, name: fay, role: Owner}]}")
	env.WaitPhase(t, "full", v1alpha1.PhaseActive)
	env.ApplyYAML(t, `{apiVersion: fission.io/v1, kind: TimeTrigger, metadata: {namespace: full, name: nightly}, spec: {cron: "@daily", functionref: {type: name, name: f}}}`)

	inOrder(t, run(t, env, 0, "offboard full --dry-run").Stdout,
		"stops 1 timer: nightly", "revokes 1 role: Owner of User fay", "removes 12 tenancy objects", "ResourceQuota/fission-tenancy", "ServiceAccount/fission-fetcher",
		"- labels.pod-security.kubernetes.io/enforce: baseline", "~ labels.tier: gold → old")
}

func TestOffboardOutranksTheLabel(t *testing.T) {
	t.Parallel()
	env.ApplyYAML(t, `
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantProfile
metadata: {name: picked}
spec: {allowLabelSelection: true}`)
	env.CreateNamespace(t, "labelled", map[string]string{v1alpha1.LabelManaged: "true", v1alpha1.LabelProfile: "picked"})
	env.WaitPhase(t, "labelled", v1alpha1.PhaseActive)
	if run(t, env, 0, "onboard labelled"); !marks.Enrolled(env.Tenant(t, "labelled")) {
		t.Error("an onboard that changed nothing took the TenantNamespace from enrollment")
	}

	inOrder(t, run(t, env, 0, "offboard labelled").Stderr, "fission.io/managed", "no longer decide")
	// Enrollment looks at the namespace again, and has done so once it has seen a later one.
	env.LabelNamespace(t, "labelled", v1alpha1.LabelManaged, "True")
	env.CreateNamespace(t, "labelled-later", map[string]string{v1alpha1.LabelManaged: "true"})
	env.WaitPhase(t, "labelled-later", v1alpha1.PhaseActive)
	if tenant := env.Tenant(t, "labelled"); tenant.Spec.State != v1alpha1.StateOffboarded || marks.Enrolled(tenant) {
		t.Errorf("the TenantNamespace is %s, enrolled %t", tenant.Spec.State, marks.Enrolled(tenant))
	}

	run(t, env, 0, "onboard labelled")
	if tenant := env.Tenant(t, "labelled"); marks.Enrolled(tenant) || tenant.Spec.Profile != "picked" {
		t.Errorf("after a second change the TenantNamespace has profile %q, enrolled %t", tenant.Spec.Profile, marks.Enrolled(tenant))
	}

	env.DeleteTenant(t, "labelled")
	testenv.Eventually(t, "the label to decide again", func() error {
		tenant, err := env.Tenants().Get(t.Context(), "labelled", metav1.GetOptions{})
		if err == nil && tenant.Status.Phase != v1alpha1.PhaseActive {
			return errors.New(testenv.Describe(tenant))
		}
		return err
	})
}

func TestOffboardChecksEveryNameFirst(t *testing.T) {
	t.Parallel()
	active(t, "guarded", func(r *v1alpha1.TenantNamespace) { r.Spec.DeletionProtection = true })
	active(t, "fine")
	stderr := run(t, env, exitError, "offboard fine guarded mistyped").Stderr
	inOrder(t, stderr, "guarded has deletionProtection", `"mistyped" is not a tenant`, "Nothing was changed")
	if state := env.Tenant(t, "fine").Spec.State; state != v1alpha1.StateOnboarded {
		t.Errorf("fine is %s", state)
	}

	_, fix, _ := strings.Cut(stderr, "run: kubectl ")
	fix, _, _ = strings.Cut(fix, "\n")
	env.Kubectl(t, strings.Fields(strings.ReplaceAll(fix, "'", ""))...)
	result := run(t, env, 0, "offboard guarded --removal-strategy=TrackOnly -o yaml")
	inOrder(t, result.Stderr, "every object stays")
	if reason := decode[offboardOutput](t, result.Stdout).Tenants[0].TenantNamespace.Status.Reason; reason != v1alpha1.ReasonReleased {
		t.Errorf("the reason is %s", reason)
	}
}

func TestATenantsTextStaysText(t *testing.T) {
	t.Parallel()
	active(t, "odd")
	applyTrigger(t, "odd", "route", `{relativeurl: "/odd/é\e[2J\n✔ x\u202e", methods: [GET]}`)
	inOrder(t, run(t, env, 0, "offboard odd --dry-run").Stdout, `GET /odd/é\x1b[2J\n✔ x\u202e`)
}

// trust lets a tenant route anywhere, as all could that have triggers from before their routes.
func trust(t *testing.T, name string) {
	t.Helper()
	env.Kubectl(t, "patch", "tns", name, "--type=merge", `--patch={"spec":{"routes":{"anywhere":true}}}`)
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
}

func applyTrigger(t *testing.T, namespace, name, spec string) {
	t.Helper()
	env.ApplyYAML(t, "{apiVersion: fission.io/v1, kind: HTTPTrigger, metadata: {namespace: "+namespace+", name: "+name+"}, spec: "+spec+"}")
}
