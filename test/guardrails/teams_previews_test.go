package guardrails_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned"
	tenancyclient "github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/typed/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/previews"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// pipeline is the CI of one team. It has a Developer's rights in the team's tenant TEAM-dev.
type pipeline struct {
	*testing.T
	team   string
	claims tenancyclient.TenantClaimInterface
}

func newPipeline(t *testing.T, team, limits string) pipeline {
	t.Helper()
	applyTeam(t, team, fmt.Sprintf("{members: [{kind: User, name: ci-%s, role: Developer}], %s}", team, limits))
	applyActive(t, team+"-dev", fmt.Sprintf("{team: %s, quota: {pods: 1}}", team))
	env.WaitAllowed(t, deploysIn("ci-"+team, team+"-dev"))
	config := configOfUser("ci-" + team)
	return pipeline{t, team, versioned.NewForConfigOrDie(config).TenancyV1alpha1().TenantClaims(team + "-dev")}
}

// claim makes a claim, or edits its lifetime.
func (p pipeline) claim(name, lifetime string) {
	p.Helper()
	body := manifest("TenantClaim", name, "{lifetime: "+lifetime+"}")
	_, err := p.claims.Patch(p.Context(), name, types.ApplyYAMLPatchType, []byte(body), metav1.PatchOptions{FieldManager: "ci"})
	testenv.Must(p, err)
}

// wait waits until the condition Ready of a claim has a reason, and a message that holds some text.
func (p pipeline) wait(name, reason, text string) (claim *v1alpha1.TenantClaim) {
	p.Helper()
	testenv.Eventually(p, fmt.Sprintf("claim %s to say %s", name, reason), func() (err error) {
		if claim, err = p.claims.Get(p.Context(), name, get); err != nil {
			return err
		}
		ready := meta.FindStatusCondition(claim.Status.Conditions, v1alpha1.ConditionReady)
		if ready == nil || ready.ObservedGeneration != claim.Generation || ready.Reason != reason || !strings.Contains(ready.Message, text) {
			return fmt.Errorf("it says %+v", ready)
		}
		return nil
	})
	return claim
}

func (p pipeline) preview(name, lifetime string) *v1alpha1.TenantClaim {
	p.Helper()
	p.claim(name, lifetime)
	return p.wait(name, v1alpha1.ReasonProvisioned, "")
}

// drop deletes a claim, and waits until the controller has let it go.
func (p pipeline) drop(name string) {
	p.Helper()
	testenv.Must(p, p.claims.Delete(p.Context(), name, metav1.DeleteOptions{}))
	p.waitGone(name)
}

func (p pipeline) waitGone(name string) {
	p.Helper()
	testenv.Eventually(p, "claim "+name+" to go", func() error { return testenv.Gone(p.claims.Get(p.Context(), name, get)) })
}

func (p pipeline) expectIntact(name string) {
	p.Helper()
	if namespace(p.T, name).DeletionTimestamp != nil {
		p.Errorf("namespace %s was deleted", name)
	}
}

func (p pipeline) waitDeleted(name string) {
	p.Helper()
	env.WaitTenantGone(p, name)
	if left, err := env.Kube.CoreV1().Namespaces().Get(p.Context(), name, get); err == nil && left.DeletionTimestamp == nil {
		p.Errorf("namespace %s was not deleted", name)
	}
}

// turnPreviewsOn gives the controller's account what the chart's previews.enabled gives it.
func turnPreviewsOn(t testing.TB) {
	t.Helper()
	env.ApplyYAML(t, env.Helm(t, "template", "fission-tenancy", testenv.Path("deploy/chart"), "--namespace="+testenv.ControllerNamespace, "--set=previews.enabled=true",
		"--show-only=templates/previews.yaml", "--show-only=templates/controller-rbac.yaml", "--show-only=templates/policies/policies.yaml"))
	tenants := versioned.NewForConfigOrDie(env.ControllerConfig(t)).TenancyV1alpha1().TenantNamespaces()
	testenv.Eventually(t, "the policies to take effect", func() error {
		probe := &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: "probe", Labels: map[string]string{v1alpha1.LabelSource: v1alpha1.SourceClaim}}}
		_, err := tenants.Create(t.Context(), probe, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldManager: marks.FieldManager})
		return err
	})
}

func TestPreviews(t *testing.T) {
	applyProfile(t, "short-lived", `{quota: {pods: 2}, podSecurity: baseline, routes: {pathPrefixes: ["/$(NAMESPACE)"]}}`)
	early := newPipeline(t, "first", "previews: {}")
	early.claim("pr-1", "1h")
	early.wait("pr-1", v1alpha1.ReasonPreviewsDisabled, "previews.enabled")
	env.WaitDenied(t, testenv.Access{User: testenv.ServiceAccountUser(testenv.ControllerNamespace, testenv.ControllerAccount), Verb: "delete", Resource: "namespaces"})

	stopController()
	defer startController()
	turnPreviewsOn(t)
	var controller *testenv.Controller
	start := func() {
		controller = env.StartController(t, func(config *controllers.Config) { config.Previews = true })
		proxy = controller.Proxy
	}
	start()
	defer func() { controller.Stop() }()
	restartAfter := func(do func()) {
		controller.Stop()
		defer start()
		do()
	}
	early.wait("pr-1", v1alpha1.ReasonProvisioned, "")

	t.Run("together", func(t *testing.T) {
		for name, test := range map[string]func(*testing.T){
			"a whole life":                previewLife,
			"refusals":                    previewRefusals,
			"a race for max":              previewRace,
			"a place without a namespace": func(t *testing.T) { previewWithout(t, "bare", "namespaces") },
			"a half-made preview":         func(t *testing.T) { previewWithout(t, "unrecorded", "tenantnamespaces") },
			"a place that is ending":      previewEnding,
			"a claim that others hold":    previewHeldByOthers,
			"places under a lowered max":  previewsUnderLoweredMax,
			"a forged mark":               previewForged,
			"a reused name":               previewReusedName,
			"declared":                    previewDeclared,
			"only labelled":               previewLabelled,
			"a stolen token":              previewStolenToken,
			"stopped by an administrator": previewStopped,
			"restored by Velero":          previewRestored,
			"a lost team":                 previewLostTeam,
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t)
			})
		}
	})
	t.Run("a deletion that overtakes the finalizer", previewOvertaken)
	t.Run("a stale cache", previewStaleCache)
	t.Run("restarts", func(t *testing.T) { previewRestarts(t, restartAfter) })
	t.Run("declared with no controller", func(t *testing.T) { previewDeclaredUnseen(t, restartAfter) })
	t.Run("a place across a restart", func(t *testing.T) { previewHalfMade(t, restartAfter) })
	t.Run("a deleted CRD and a restore", previewDeletedCRD)
}

func previewLife(t *testing.T) {
	p := newPipeline(t, "life", "previews: {profile: short-lived, maxLifetime: 72h}")
	lifetimeOf := func(claim *v1alpha1.TenantClaim) time.Duration {
		return claim.Status.ExpiresAt.Sub(claim.CreationTimestamp.Time)
	}
	claim := p.preview("pr-7", "24h")
	expect.Equal(t, "life-pr-7", claim.Status.Namespace)
	expect.Equal(t, 24*time.Hour, lifetimeOf(claim))
	expect.Equal(t, []string{"/life-pr-7"}, env.WaitPhase(t, "life-pr-7", v1alpha1.PhaseActive).Status.Routes.PathPrefixes)
	env.WaitAllowed(t, deploysIn("ci-life", "life-pr-7"))

	expect.Equal(t, 48*time.Hour, lifetimeOf(p.preview("pr-7", "48h")))
	p.claim("pr-7", "100h")
	expect.Equal(t, 72*time.Hour, lifetimeOf(p.wait("pr-7", v1alpha1.ReasonProvisioned, "at most 72h")))
	applyTeam(t, "life", "{members: [{kind: User, name: ci-life, role: Developer}], previews: {profile: short-lived, maxLifetime: 80h}}")
	expect.Equal(t, 80*time.Hour, lifetimeOf(p.wait("pr-7", v1alpha1.ReasonProvisioned, "at most 80h")))

	inner := pipeline{t, p.team, versioned.NewForConfigOrDie(configOfUser("ci-life")).TenancyV1alpha1().TenantClaims("life-pr-7")}
	inner.claim("deeper", "1h")
	inner.wait("deeper", v1alpha1.ReasonPreviewsNotAllowed, "a preview cannot make claims")

	_, err := p.claims.Patch(t.Context(), "pr-7", types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`), metav1.PatchOptions{})
	testenv.Must(t, refused(err, "only an administrator"))

	p.drop("pr-7")
	p.waitDeleted("life-pr-7")
	if phases := env.History("life-pr-7"); !strings.Contains(fmt.Sprint(phases), v1alpha1.ReasonOffboarded) {
		t.Errorf("the preview was never offboarded: %v", phases)
	}
	// A pull request is reopened while its old namespace is still going.
	if again := p.preview("pr-7", "1h"); again.Status.NamespaceUID == claim.Status.NamespaceUID {
		t.Error("the new claim has the old namespace")
	}
}

func previewRefusals(t *testing.T) {
	p := newPipeline(t, "nay", "budget: {pods: 4}, previews: {profile: short-lived, max: 2, maxLifetime: 2h}")
	applyTeam(t, "nay-eu", "{}")
	for _, lifetime := range []string{"7d", "24H", "'24'", "0s", "-1h", "'1 h'"} {
		_, err := p.claims.Patch(t.Context(), "typo", types.ApplyYAMLPatchType, []byte(manifest("TenantClaim", "typo", "{lifetime: "+lifetime+"}")), metav1.PatchOptions{FieldManager: "ci"})
		testenv.Must(t, refused(err, "such as 90m or 24h"))
	}
	p.preview("first", "1h")
	for name, want := range map[string]struct{ lifetime, reason string }{
		"long-lived":            {"3h", v1alpha1.ReasonLifetimeTooLong},
		strings.Repeat("n", 60): {"1h", v1alpha1.ReasonInvalidName},
		"eu-prod":               {"1h", v1alpha1.ReasonNameTaken},
		"second":                {"1h", v1alpha1.ReasonOverBudget},
	} {
		p.claim(name, want.lifetime)
		expect.Equal(t, "", p.wait(name, want.reason, "").Status.Namespace)
		testenv.Must(t, testenv.Gone(env.Kube.CoreV1().Namespaces().Get(t.Context(), "nay-"+name, get)))
	}
	p.claim("dev", "1h")
	p.wait("dev", v1alpha1.ReasonNameTaken, "in use")
	p.drop("dev")
	p.expectIntact("nay-dev")

	p.drop("first")
	p.wait("second", v1alpha1.ReasonProvisioned, "")
}

func previewRace(t *testing.T) {
	p := newPipeline(t, "rush", "previews: {max: 2}")
	names := []string{"a", "b", "c", "d", "e"}
	for _, name := range names {
		p.claim(name, "1h")
	}
	testenv.Eventually(t, "two claims to be granted and three refused", func() error {
		list, err := p.claims.List(t.Context(), metav1.ListOptions{})
		if err != nil {
			return err
		}
		reasons := map[string]int{}
		for _, claim := range list.Items {
			if ready := meta.FindStatusCondition(claim.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
				reasons[ready.Reason]++
			}
		}
		return expect.Diff(map[string]int{v1alpha1.ReasonProvisioned: 2, v1alpha1.ReasonTooManyPreviews: 3}, reasons)
	})
}

// forge gives a namespace the marks of a claim's preview.
func forge(t *testing.T, name string, claim *v1alpha1.TenantClaim) {
	t.Helper()
	testenv.Update(t, env.Kube.CoreV1().Namespaces(), name, func(n *corev1.Namespace) {
		metav1.SetMetaDataLabel(&n.ObjectMeta, v1alpha1.LabelSource, v1alpha1.SourceClaim)
		metav1.SetMetaDataAnnotation(&n.ObjectMeta, v1alpha1.AnnotationClaim, claim.Namespace+"/"+claim.Name)
		metav1.SetMetaDataAnnotation(&n.ObjectMeta, v1alpha1.AnnotationClaimUID, string(claim.UID))
	})
}

func previewForged(t *testing.T) {
	p := newPipeline(t, "forge", "previews: {}")
	env.CreateNamespace(t, "forge-prod", nil)
	p.claim("prod", "1h")
	forge(t, "forge-prod", p.wait("prod", v1alpha1.ReasonNameTaken, ""))
	p.claim("prod", "2h")
	p.wait("prod", v1alpha1.ReasonNameTaken, "")
	p.drop("prod")
	p.expectIntact("forge-prod")

	// A copy of a claim, with its finalizer and its status, in another tenant of the team.
	original := p.preview("pr-1", "1h")
	applyActive(t, "forge-staging", "{team: forge}")
	other := pipeline{t, p.team, env.Tenancy.TenancyV1alpha1().TenantClaims("forge-staging")}
	other.restore(original, "forge-staging")
	other.wait("pr-1", v1alpha1.ReasonNameTaken, "")
	other.drop("pr-1")
	p.expectIntact("forge-pr-1")
	env.WaitPhase(t, "forge-pr-1", v1alpha1.PhaseActive)
}

// restore makes a claim as a backup tool would.
func (p pipeline) restore(saved *v1alpha1.TenantClaim, namespace string) {
	p.Helper()
	claim := saved.DeepCopy()
	claim.Namespace, claim.UID, claim.ResourceVersion = namespace, "", ""
	_, err := p.claims.Create(p.Context(), claim, metav1.CreateOptions{})
	testenv.Must(p, err)
	testenv.Eventually(p, "the status to be restored", func() error {
		if claim, err = p.claims.Get(p.Context(), saved.Name, get); err == nil {
			claim.Status = *saved.Status.DeepCopy()
			_, err = p.claims.UpdateStatus(p.Context(), claim, metav1.UpdateOptions{})
		}
		return err
	})
}

// previewRestored creates a preview's objects as Velero does: the claim before the TenantNamespace, with new UIDs and no status.
func previewRestored(t *testing.T) {
	p := newPipeline(t, "back", "previews: {}")
	byVelero := metav1.CreateOptions{FieldManager: "velero-server"}
	for name, restoreOfClaim := range map[string]string{"pr-1": "monday", "pr-2": "another"} {
		saved := &v1alpha1.TenantClaim{ObjectMeta: metav1.ObjectMeta{Namespace: "back-dev", Name: name, UID: types.UID("former-" + name)}, Spec: v1alpha1.TenantClaimSpec{Lifetime: "1h"}}
		tenant := previews.Tenant(saved, &v1alpha1.TenantTeam{ObjectMeta: metav1.ObjectMeta{Name: "back"}})
		_, err := env.Kube.CoreV1().Namespaces().Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: tenant.Name, Annotations: tenant.Annotations}}, byVelero)
		testenv.Must(t, err)
		saved.UID, saved.Labels, tenant.Labels[marks.LabelRestore] = "", map[string]string{marks.LabelRestore: restoreOfClaim}, "monday"
		_, err = p.claims.Create(t.Context(), saved, byVelero)
		testenv.Must(t, refused(err, "only a restore"))
		_, err = env.Tenancy.TenancyV1alpha1().TenantClaims("back-dev").Create(t.Context(), saved, byVelero)
		testenv.Must(t, err)
		p.wait(name, v1alpha1.ReasonNameTaken, "")
		_, err = env.Tenants().Create(t.Context(), tenant, byVelero)
		testenv.Must(t, err)
		env.WaitPhase(t, tenant.Name, v1alpha1.PhaseActive)
	}

	restored := p.wait("pr-1", v1alpha1.ReasonProvisioned, "")
	expect.Equal(t, time.Hour, restored.Status.ExpiresAt.Sub(restored.CreationTimestamp.Time))
	applyActive(t, "back-staging", "{team: back}")
	other := pipeline{t, p.team, env.Tenancy.TenancyV1alpha1().TenantClaims("back-staging")}
	other.restore(restored, "back-staging")
	other.drop("pr-1")
	p.drop("pr-2")
	p.expectIntact("back-pr-1")
	p.expectIntact("back-pr-2")

	p.drop("pr-1")
	p.waitDeleted("back-pr-1")
}

func previewReusedName(t *testing.T) {
	p := newPipeline(t, "reuse", "previews: {}")
	claim := p.preview("pr-1", "1h")
	env.DeleteNamespace(t, "reuse-pr-1")
	env.WaitNamespaceGone(t, "reuse-pr-1")
	env.WaitTenantGone(t, "reuse-pr-1")
	p.wait("pr-1", v1alpha1.ReasonNamespaceDeleted, "")

	env.CreateNamespace(t, "reuse-pr-1", nil)
	forge(t, "reuse-pr-1", claim)
	p.drop("pr-1")
	p.expectIntact("reuse-pr-1")
	expect.Equal(t, false, env.Allowed(t, deploysIn("ci-reuse", "reuse-pr-1")))
}

func previewDeclared(t *testing.T) {
	p := newPipeline(t, "keep", "previews: {max: 1}")
	p.preview("demo", "1h")
	applyTenant(t, "keep-demo", "{team: keep}")
	p.wait("demo", v1alpha1.ReasonKept, "")
	p.preview("next", "1h")

	// It stays even once the TenantNamespace is gone again.
	env.DeleteTenant(t, "keep-demo")
	env.WaitTenantGone(t, "keep-demo")
	p.claim("demo", "1s")
	p.wait("demo", v1alpha1.ReasonKept, "")
	p.drop("demo")
	p.expectIntact("keep-demo")
	token := kubernetes.NewForConfigOrDie(env.ControllerConfig(t)).CoreV1().Namespaces()
	testenv.Must(t, refused(token.Delete(t.Context(), "keep-demo", metav1.DeleteOptions{}), "created for a TenantClaim"))
}

func previewLostTeam(t *testing.T) {
	p := newPipeline(t, "lost", "previews: {}")
	claim := p.preview("pr-1", "10h")
	first := env.Tenant(t, "lost-pr-1")
	env.DeleteTenant(t, "lost-pr-1")
	env.WaitFor(t, "lost-pr-1", "been made again", func(again *v1alpha1.TenantNamespace) bool {
		return again.UID != first.UID && again.Status.Phase == v1alpha1.PhaseActive
	})

	applyTeam(t, "lost", "{members: [{kind: User, name: ci-lost, role: Developer}], previews: {maxLifetime: 1s}}")
	p.wait("pr-1", v1alpha1.ReasonProvisioned, "at most 1s")
	testenv.Must(t, env.Tenancy.TenancyV1alpha1().TenantTeams().Delete(t.Context(), "lost", metav1.DeleteOptions{}))
	expect.Equal(t, claim.Status.ExpiresAt, p.wait("pr-1", v1alpha1.ReasonTeamNotFound, "").Status.ExpiresAt)
	p.expectIntact("lost-pr-1")
	p.drop("pr-1")
	p.waitDeleted("lost-pr-1")
}

func previewStopped(t *testing.T) {
	p := newPipeline(t, "halt", "previews: {}")
	p.preview("pr-1", "1h")
	stopAsThePlugin(t, "halt-pr-1", v1alpha1.StateOffboarded)
	p.claim("pr-1", "2h")
	p.wait("pr-1", v1alpha1.ReasonOffboarded, "")

	// A Developer lets the end begin, and then extends the claim.
	stopAsThePlugin(t, "halt-pr-1", v1alpha1.StateSuspended)
	p.wait("pr-1", v1alpha1.ReasonSuspended, "")
	lift := proxy.Inject(faultproxy.Match{Verb: "delete", Resource: "namespaces", Name: "halt-pr-1"}, faultproxy.Status(http.StatusServiceUnavailable, "no leader"))
	defer lift()
	p.claim("pr-1", "1s")
	env.WaitReason(t, "halt-pr-1", v1alpha1.PhaseRemoved, v1alpha1.ReasonOffboarded)
	p.claim("pr-1", "2h")
	p.wait("pr-1", v1alpha1.ReasonSuspended, "")
}

func previewStolenToken(t *testing.T) {
	p := newPipeline(t, "theft", "previews: {}")
	claim := p.preview("pr-1", "1h")
	env.CreateNamespace(t, "theft-forged", nil)
	forge(t, "theft-forged", claim)
	token := kubernetes.NewForConfigOrDie(env.ControllerConfig(t)).CoreV1().Namespaces()

	for _, name := range []string{"theft-dev", "theft-forged", testenv.ControllerNamespace} {
		testenv.Must(t, refused(token.Delete(t.Context(), name, metav1.DeleteOptions{}), "the tenant controller may"))
		mark := fmt.Appendf(nil, `{"apiVersion":"v1","kind":"Namespace","metadata":{"name":%q,"annotations":{%q:%q}}}`, name, v1alpha1.AnnotationClaimUID, claim.UID)
		_, err := token.Patch(t.Context(), name, types.ApplyYAMLPatchType, mark, metav1.PatchOptions{FieldManager: marks.FieldManager})
		testenv.Must(t, refused(err, "the tenant controller may"))
	}

	// The token can write a claim's status, and so try to have the controller delete for it.
	status := fmt.Appendf(nil, `{"status":{"namespace":"theft-dev","namespaceUID":%q}}`, namespace(t, "theft-dev").UID)
	_, err := versioned.NewForConfigOrDie(env.ControllerConfig(t)).TenancyV1alpha1().TenantClaims("theft-dev").
		Patch(t.Context(), "pr-1", types.MergePatchType, status, metav1.PatchOptions{}, "status")
	testenv.Must(t, err)
	p.drop("pr-1")
	p.expectIntact("theft-dev")
	env.WaitPhase(t, "theft-dev", v1alpha1.PhaseActive)
}

func previewOvertaken(t *testing.T) {
	p := newPipeline(t, "hasty", "previews: {}")
	lift := proxy.Inject(faultproxy.Match{Verb: "patch", Resource: "tenantclaims", Namespace: "hasty-dev"}, faultproxy.Hang())
	p.claim("overtaken", "1h")
	env.DeleteSlowly(t, "tenantclaims", "hasty-dev", "overtaken", func() {
		lift()
		p.wait("overtaken", v1alpha1.ReasonProvisioned, "")
	})
	testenv.Must(t, testenv.Gone(p.claims.Get(t.Context(), "overtaken", get)))
	p.waitDeleted("hasty-overtaken")
	p.preview("overtaken", "1h")
}

func previewStaleCache(t *testing.T) {
	p := newPipeline(t, "stale", "previews: {}")
	p.preview("declared", "1h")
	p.preview("extended", "1h")

	// The controller does not see a declaration.
	resume := proxy.StallWatches(faultproxy.Match{Resource: "tenantnamespaces"})
	applyTenant(t, "stale-declared", "{team: stale}")
	p.drop("declared")
	resume()
	p.expectIntact("stale-declared")
	env.WaitPhase(t, "stale-declared", v1alpha1.PhaseActive)

	// Nor does it see an extension, which comes while it is about to end the preview.
	reading := faultproxy.Match{Verb: "get", Resource: "tenantclaims", Name: "extended"}
	lift := proxy.Inject(reading, faultproxy.Hang())
	p.claim("extended", "1s")
	testenv.Eventually(t, "the controller to read the claim live", func() error {
		if len(proxy.Open(reading)) == 0 {
			return errors.New("it has not")
		}
		return nil
	})
	defer proxy.StallWatches(faultproxy.Match{Resource: "tenantclaims"})()
	p.claim("extended", "2h")
	lift()
	p.wait("extended", v1alpha1.ReasonProvisioned, "")
	p.expectIntact("stale-extended")
}

func previewRestarts(t *testing.T, restartAfter func(func())) {
	p := newPipeline(t, "crash", "previews: {}")
	p.preview("steady", "10h")

	// The controller dies without learning that it made the namespace.
	proxy.InjectTimes(1, faultproxy.Match{Verb: "create", Resource: "namespaces", Name: "crash-lost"}, faultproxy.LoseReply())
	proxy.Inject(faultproxy.Match{Verb: "create", Resource: "tenantnamespaces", Name: "crash-lost"}, faultproxy.Status(http.StatusServiceUnavailable, "no leader"))
	p.claim("lost", "1h")
	testenv.Eventually(t, "the namespace", func() error {
		_, err := env.Kube.CoreV1().Namespaces().Get(t.Context(), "crash-lost", get)
		return err
	})
	claim := p.preview("timed", "1h")
	// Its end comes by the clock alone, after the restart.
	restartAfter(func() {
		p.claim("timed", (time.Since(claim.CreationTimestamp.Time) + 2*time.Second).Round(time.Second).String())
	})
	p.wait("lost", v1alpha1.ReasonProvisioned, "")
	p.wait("timed", v1alpha1.ReasonExpired, "")
	p.waitDeleted("crash-timed")

	events, err := env.Kube.CoreV1().Events("crash-dev").List(t.Context(), metav1.ListOptions{FieldSelector: "involvedObject.name=timed,reason=" + v1alpha1.ReasonExpiring})
	testenv.Must(t, err)
	expect.Equal(t, 1, len(events.Items))
	expect.Equal(t, nil, proxy.Requests(faultproxy.Match{Verb: faultproxy.Write, If: func(r faultproxy.Request) bool {
		return strings.Contains(r.Namespace+r.Name, "steady")
	}}))
}

func previewDeletedCRD(t *testing.T) {
	p := newPipeline(t, "crd", "previews: {max: 1}")
	saved := p.preview("pr-1", "1h")
	proxy.Reset()
	// The controller's watch does not tell it of the CRD, and its first reads fail.
	resume := proxy.StallWatches(faultproxy.Match{Resource: "customresourcedefinitions"})
	proxy.InjectTimes(3, faultproxy.Match{Verb: "get", Resource: "customresourcedefinitions"}, faultproxy.Status(http.StatusServiceUnavailable, "no leader"))
	env.Kubectl(t, "delete", "crd", "tenantclaims.tenancy.fission.io")
	resume()

	env.ApplyFile(t, "crds/tenancy.fission.io_tenantclaims.yaml")
	p.claims = env.Tenancy.TenancyV1alpha1().TenantClaims("crd-dev")
	p.restore(saved, "crd-dev")
	p.wait("pr-1", v1alpha1.ReasonNameTaken, "")
	p.drop("pr-1")
	p.claim("pr-2", "1h")
	p.wait("pr-2", v1alpha1.ReasonTooManyPreviews, "")

	env.WaitPhase(t, "crd-pr-1", v1alpha1.PhaseActive)
	expect.Equal(t, nil, proxy.Requests(faultproxy.Match{Verb: "delete", Resource: "namespaces"}))
}

// BenchmarkClaim measures the time from a Developer's create of a claim until a watch shows it Ready.
func BenchmarkClaim(b *testing.B) {
	stopController()
	defer startController()
	turnPreviewsOn(b)
	defer env.StartController(b, func(config *controllers.Config) { config.Previews = true }).Stop()
	applyProfile(b, "timed", `{quota: {pods: 2}, networkIsolation: Isolated, routes: {pathPrefixes: ["/$(NAMESPACE)"]}}`)
	applyTeam(b, "timed", "{members: [{kind: User, name: ci, role: Developer}], budget: {pods: 9999}, previews: {profile: timed, max: 9999}}")
	applyActive(b, "timed-dev", "{team: timed, profile: timed}")
	env.WaitAllowed(b, deploysIn("ci", "timed-dev"))
	claims := versioned.NewForConfigOrDie(configOfUser("ci")).TenancyV1alpha1().TenantClaims("timed-dev")
	changes, err := claims.Watch(b.Context(), metav1.ListOptions{ResourceVersion: "0"})
	testenv.Must(b, err)
	defer changes.Stop()

	var took []time.Duration
	for b.Loop() {
		began := time.Now()
		made, err := claims.Create(b.Context(), &v1alpha1.TenantClaim{ObjectMeta: metav1.ObjectMeta{GenerateName: "pr-"}}, metav1.CreateOptions{})
		testenv.Must(b, err)
		for change := range changes.ResultChan() {
			claim, isClaim := change.Object.(*v1alpha1.TenantClaim)
			if !isClaim {
				b.Fatalf("the watch broke: %v", change.Object)
			}
			if claim.UID == made.UID && meta.IsStatusConditionTrue(claim.Status.Conditions, v1alpha1.ConditionReady) {
				break
			}
		}
		took = append(took, time.Since(began))
	}
	slices.Sort(took)
	b.ReportMetric(float64(took[len(took)/2].Milliseconds()), "median-ms")
	b.ReportMetric(float64(took[len(took)-1].Milliseconds()), "max-ms")
}
