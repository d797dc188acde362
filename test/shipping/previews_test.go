package shipping_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// team has the tenant NAME-dev, in which the user dev claims previews.
type team struct {
	*testing.T
	name, home string
}

func newTeam(t *testing.T, name, previews string) team {
	t.Helper()
	apply(t, "TenantTeam", name, "{previews: {members: [{kind: User, name: dev, role: Owner}], "+previews+"}}")
	onboard(t, name+"-dev", "team: "+name)
	return team{t, name, name + "-dev"}
}

func (m team) try(exitCode int, line string) testenv.Result {
	m.Helper()
	return plugin(m.T, exitCode, "preview --as=dev -n "+m.home+" "+line)
}

func (m team) preview(line string) v1alpha1.TenantClaim {
	m.Helper()
	return expect.YAML[v1alpha1.TenantClaim](m, m.try(0, line+" -o json").Stdout)
}

// await waits until the condition Ready of a claim has a reason, and a message that holds some text.
func (m team) await(name, reason, text string) (claim *v1alpha1.TenantClaim) {
	m.Helper()
	testenv.Eventually(m, "claim "+name+" to say "+reason, func() (err error) {
		if claim, err = env.Tenancy.TenancyV1alpha1().TenantClaims(m.home).Get(m.Context(), name, get); err != nil {
			return err
		}
		if ready := meta.FindStatusCondition(claim.Status.Conditions, v1alpha1.ConditionReady); ready == nil || ready.ObservedGeneration != claim.Generation || ready.Reason != reason || !strings.Contains(ready.Message, text) {
			return fmt.Errorf("it says %+v", ready)
		}
		return nil
	})
	return claim
}

// manifest is that of a claim in the team's tenant.
func (m team) manifest(name, spec string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: TenantClaim, metadata: {namespace: %s, name: %s}, spec: %s}", v1alpha1.SchemeGroupVersion, m.home, name, spec)
}

func (m team) edit(name, spec string) {
	m.Helper()
	env.Kubectl(m, "patch", "tenantclaim", name, "-n", m.home, "--as=dev", "--type=merge", "--patch=spec: "+spec+"")
}

// Scenario 80.
func TestEachBranchHasAPreviewOfItsOwn(t *testing.T) {
	t.Parallel()
	m := newTeam(t, "any", "max: 20")
	apply(t, "TenantTeam", "any-ops", "{}")
	made := map[string]string{}
	for _, branch := range []string{"main", "Main", "feature/JIRA-123_fix", "feature-jira-123-fix", "dev", "ops-fix", "v1.2", "修正", strings.Repeat("long", 15), strings.Repeat("long/", 60)} {
		first := m.try(0, branch)
		name := strings.TrimSuffix(first.Stdout, "\n")
		expectText(t, first.Stderr, router+"/"+name)
		if other, taken := made[name]; taken || m.try(0, "refs/heads/"+branch).Stdout != first.Stdout {
			t.Errorf("%s does not have %s to itself, beside %q", branch, name, other)
		}
		made[name] = branch
	}
	expect.Equal(t, "main", made["any-main"])
	expect.Equal(t, len(made), len(strings.Fields(env.Kubectl(t, "get", "tenantclaims", "-n", m.home, "-o", "name"))))

	expect.Equal(t, "", m.try(0, "dev --delete").Stdout)
	expectText(t, m.try(0, "dev --delete").Stderr, "no claim")
	env.WaitPhase(t, m.home, v1alpha1.PhaseActive)
}

// Scenarios 80 and 89.
func TestAPreviewLivesForAsLongAsItIsPushedTo(t *testing.T) {
	t.Parallel()
	m := newTeam(t, "push", "maxLifetime: 1h")
	storage.Put("push-retired", 1)
	expectText(t, m.preview("retired").Status.Namespace, "push-retired--")
	first := m.preview("fix")
	expect.Equal(t, router+"/push-fix", first.Status.URL)
	m.edit("fix", "{renewTime: '2100-01-01T00:00:00Z'}")
	expect.Equal(t, first.Status.ExpiresAt, m.await("fix", v1alpha1.ReasonProvisioned, "").Status.ExpiresAt)
	for _, typo := range []string{"now", "2030-01-31", "2030-01-31t12:00:00z", "2030-02-31T12:00:00Z", "2030-01-31T12:00:00"} {
		expectText(t, env.TryKubectl(t, "", "patch", "tenantclaim", "fix", "-n", m.home, "--type=merge", "--patch=spec: {renewTime: '"+typo+"'}").Stderr, "spec.renewTime")
	}
	// A clock that is a little ahead renews it a little later.
	soon := time.Now().Add(2 * time.Second).Truncate(time.Second).UTC()
	m.edit("fix", "{renewTime: '"+soon.Format(time.RFC3339)+"'}")
	awaitOutput(t, soon.Add(time.Hour).Format(time.RFC3339), "get tenantclaim fix -n push-dev -o jsonpath={.status.expiresAt}")
	m.edit("fix", "{renewTime: '2100-01-01T00:00:00Z', lifetime: 1m}")
	expect.Equal(t, soon.Add(time.Hour), m.await("fix", v1alpha1.ReasonProvisioned, "").Status.ExpiresAt.UTC())

	storage.Put("push-fix", 1)
	kept := storage.Put(m.home, 1)
	m.edit("fix", "{lifetime: 1s, renewTime: null}")
	m.await("fix", v1alpha1.ReasonExpired, "")
	again := m.preview("fix --lifetime 1h")
	if again.Status.Namespace != "push-fix" || again.Status.NamespaceUID == first.Status.NamespaceUID {
		t.Errorf("after its end the preview is %+v", again.Status)
	}
	expect.Equal(t, []map[string]int64{nil, {kept: 1}}, []map[string]int64{storage.Of("push-fix"), storage.Of(m.home)})

	env.DeleteNamespace(t, "push-fix")
	m.await("fix", v1alpha1.ReasonNamespaceDeleted, "")
	expect.Equal(t, "push-fix", m.preview("fix").Status.Namespace)
}

// Scenario 81.
func TestPreviewsStopWithTheTenantThatClaimedThem(t *testing.T) {
	t.Parallel()
	m := newTeam(t, "stop", "")
	m.preview("one")
	m.preview("paused")
	env.Kubectl(t, "patch", "tns", "stop-paused", "--type=merge", "--field-manager="+marks.PluginFieldManager, "--patch=spec: {state: Suspended}")
	for _, state := range []v1alpha1.State{v1alpha1.StateSuspended, v1alpha1.StateOffboarded, v1alpha1.StateSuspended} {
		env.SetState(t, m.home, state)
		m.await("one", string(state), "as long as tenant stop-dev is")
		m.await("paused", string(state), "")
	}
	env.SetState(t, m.home, v1alpha1.StateOnboarded)
	m.await("one", v1alpha1.ReasonProvisioned, "")
	m.await("paused", v1alpha1.ReasonSuspended, "")

	env.DeleteTenant(t, m.home)
	env.WaitReason(t, "stop-one", v1alpha1.PhaseRemoved, v1alpha1.ReasonOffboarded)
	env.WaitDenied(t, deploys("dev", "stop-one"))
}

// Scenario 82.
func TestAPreviewCountsUntilItsNamespaceIsGone(t *testing.T) {
	t.Parallel()
	m := newTeam(t, "stuck", "max: 1")
	m.preview("one")
	release := hold(t, "stuck-one")
	m.edit("one", "{lifetime: 1s}")
	m.await("one", v1alpha1.ReasonExpired, "example.com/hold")
	m.try(0, "one --delete")
	expectText(t, m.try(3, "two").Stderr, v1alpha1.ReasonTooManyPreviews, "stuck-one")
	expectText(t, testenv.Run(t, env.Command(testenv.Build(t, "cmd/kubectl-tenancy"), "doctor")).Stdout, "Preview stuck-one has ended")

	release()
	m.await("two", v1alpha1.ReasonProvisioned, "")
}

// Scenario 83.
func TestAMemberCannotKeepAPreview(t *testing.T) {
	t.Parallel()
	m := newTeam(t, "cling", "")
	m.preview("large")
	m.preview("held")
	trigger := fmt.Sprintf(`{apiVersion: fission.io/v1, kind: HTTPTrigger, metadata: {namespace: cling-large, name: large, annotations: {a: %s}},
  spec: {relativeurl: /cling-large/a, functionref: {type: name, name: hello}}}`, strings.Repeat("x", 256<<10-10))
	expect.Equal(t, "", env.TryKubectl(t, trigger, "create", "-f", "-", "--as=dev").Stderr)
	env.Kubectl(t, "patch", "secret", "fission-internal-auth-keys", "-n", "cling-held", "--as=dev", "--type=merge", "--patch=metadata: {finalizers: [example.com/hold]}")
	m.edit("large", "{lifetime: 1s}")
	m.edit("held", "{lifetime: 1s}")
	m.await("held", v1alpha1.ReasonExpired, "cling-held is being deleted")
	env.WaitNamespaceGone(t, "cling-large")
}

// Scenario 84.
func TestAReplacedClaimStillEndsItsPreview(t *testing.T) {
	t.Parallel()
	m := newTeam(t, "swap", "")
	replace := func(name string) {
		m.preview(name)
		manifest := m.manifest(name, "{lifetime: 1h}")
		testenv.Eventually(t, "the replacement", func() error { return expect.Diff("", env.TryKubectl(t, manifest, "replace", "-f", "-").Stderr) })
	}
	replace("mended")
	awaitOutput(t, v1alpha1.FinalizerPreview, "get tenantclaim mended -n swap-dev -o jsonpath={.metadata.finalizers[0]}")

	// This one is deleted before the controller can give it its finalizer back.
	m.preview("quick")
	lift := front.Inject(faultproxy.Match{Verb: "patch", Resource: "tenantclaims", Name: "quick"}, faultproxy.Hang())
	replace("quick")
	env.Kubectl(t, "delete", "tenantclaim", "quick", "-n", m.home)
	lift()
	env.WaitNamespaceGone(t, "swap-quick")
}

// Scenario 85.
func TestAPreviewThatCouldNotHaveItsRoutesIsNeverMade(t *testing.T) {
	t.Parallel()
	apply(t, "TenantProfile", "hosted", `{routes: {hosts: ["$(NAMESPACE)-with-quite-a-long-end.host.example.com"]}}`)
	m := newTeam(t, "host", "profile: hosted")
	long := strings.Repeat("n", 40)
	env.ApplyYAML(t, fmt.Sprintf("{apiVersion: %s, kind: TenantClaim, metadata: {namespace: host-dev, name: %s}}", v1alpha1.SchemeGroupVersion, long))
	m.await(long, v1alpha1.ReasonInvalidName, "shorter name")
	claim := m.preview(long + "-branch")
	address, err := url.Parse(claim.Status.URL)
	testenv.Must(t, err)
	expect.Equal(t, "https "+claim.Status.Namespace+"-with-quite-a-long-end.host.example.com", address.Scheme+" "+address.Host)
	m.try(0, long+"-branch --delete")

	onboard(t, "host-prod", "team: host, routes: {hosts: ['*.host.example.com']}")
	expectText(t, m.try(3, "below").Stderr, v1alpha1.ReasonRouteConflict, `TenantProfile "hosted"`)
	awaitOutput(t, "", "get namespace host-below host-"+long+" --ignore-not-found")
}

// Scenario 86.
func TestOneTenantsClaimsDelayNoOtherTeam(t *testing.T) {
	const flood = 300
	noisy, quiet := newTeam(t, "noisy", "max: 0"), newTeam(t, "quiet", "")
	ofNoisy := faultproxy.Match{Verb: "patch", Resource: "tenantclaims/status", Namespace: noisy.home}
	lift := front.Inject(ofNoisy, faultproxy.Delay(time.Second))
	defer lift()
	for i := range flood {
		_, err := env.Tenancy.TenancyV1alpha1().TenantClaims(noisy.home).Create(t.Context(), &v1alpha1.TenantClaim{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("c", i)}}, metav1.CreateOptions{})
		testenv.Must(t, err)
	}
	quiet.preview("fix")
	if judged := len(front.Requests(ofNoisy)); judged >= flood {
		t.Errorf("the preview waited for all %d claims of another team", judged)
	}
}
