package guardrails_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func applyTeam(t testing.TB, name, spec string) {
	t.Helper()
	env.ApplyYAML(t, manifest("TenantTeam", name, spec))
}

// waitTeam waits for a team's status, given as "TENANTS, SUMMARY, REASON".
func waitTeam(t *testing.T, name, want string) {
	t.Helper()
	testenv.Eventually(t, "the status of team "+name, func() error {
		team, err := env.Tenancy.TenancyV1alpha1().TenantTeams().Get(t.Context(), name, get)
		if err != nil {
			return err
		}
		within := meta.FindStatusCondition(team.Status.Conditions, v1alpha1.ConditionWithinBudget)
		if within == nil {
			return fmt.Errorf("it is %+v", team.Status)
		}
		return expect.Diff(want, fmt.Sprintf("%d, %s, %s", team.Status.Tenants, team.Status.Summary, within.Reason))
	})
}

func configOfUser(name string) *rest.Config {
	config := env.Plane.Config()
	config.Impersonate.UserName = name
	return config
}

func deploysIn(user, namespace string) testenv.Access {
	return testenv.Access{User: user, Verb: "create", Resource: "functions.fission.io", Namespace: namespace}
}

func TestABudgetBoundsATeamAndTakesNothingAway(t *testing.T) {
	t.Parallel()
	const members = "members: [{kind: User, name: bea, role: Developer}]"
	applyTeam(t, "bank", "{"+members+", budget: {pods: 10}}")
	applyActive(t, "bank-dev", "{team: bank, quota: {pods: 6}}")
	env.WaitAllowed(t, deploysIn("bea", "bank-dev"))

	applyTenant(t, "bank-prod", "{team: bank}")
	waitFailed(t, "bank-prod", v1alpha1.ReasonOverBudget, "needs a quota on pods")
	applyTenant(t, "bank-prod", "{team: bank, quota: {pods: 5}}")
	waitFailed(t, "bank-prod", v1alpha1.ReasonOverBudget, "4 of 10 is left")
	expect.Equal(t, false, env.Tenant(t, "bank-prod").Status.Served)
	waitTeam(t, "bank", "2, pods 6/10, WithinBudget")

	applyActive(t, "bank-dev", "{team: bank, quota: {pods: 5}}")
	env.WaitPhase(t, "bank-prod", v1alpha1.PhaseActive)

	applyTeam(t, "bank", "{"+members+", budget: {pods: 3}}")
	waitTeam(t, "bank", "2, pods 10/3, BudgetExceeded")
	applyActive(t, "bank-dev", "{team: bank, quota: {pods: 4}}")
	applyTenant(t, "bank-prod", "{team: bank, quota: {pods: 6}}")
	waitFailed(t, "bank-prod", v1alpha1.ReasonOverBudget, "0 of 3 is left")
	testenv.Must(t, quotaOfPods(t, "bank-prod", 5)())

	// Revoking must not wait for the budget.
	applyTeam(t, "bank", "{members: [{kind: User, name: ben, role: Developer}], budget: {pods: 3}}")
	env.WaitDenied(t, deploysIn("bea", "bank-prod"))
	env.WaitAllowed(t, deploysIn("ben", "bank-dev"))

	testenv.Must(t, env.Tenancy.TenancyV1alpha1().TenantTeams().Delete(t.Context(), "bank", metav1.DeleteOptions{}))
	for _, spec := range []string{"{team: bank, quota: {pods: 99}}", "{team: bank}"} {
		applyTenant(t, "bank-dev", spec)
		waitFailed(t, "bank-dev", v1alpha1.ReasonTeamNotFound, `"bank" does not exist`)
		testenv.Must(t, quotaOfPods(t, "bank-dev", 4)())
	}
	expect.Equal(t, true, env.Allowed(t, deploysIn("ben", "bank-dev")))

	applyTenant(t, "bank-dev", "{team: bank, state: Offboarded}")
	applyTeam(t, "bank", "{budget: {pods: 6}}")
	env.WaitPhase(t, "bank-prod", v1alpha1.PhaseActive)
	waitTeam(t, "bank", "1, pods 6/6, WithinBudget")
	// What an offboarded tenant had is not kept for it.
	applyTenant(t, "bank-dev", "{team: bank, quota: {pods: 4}}")
	waitFailed(t, "bank-dev", v1alpha1.ReasonOverBudget, "0 of 6 is left")
}

func TestATenantThatMovesMustFitItsNewTeam(t *testing.T) {
	t.Parallel()
	applyTeam(t, "from", "{budget: {pods: 9}}")
	applyTeam(t, "to", "{budget: {pods: 5}}")
	applyActive(t, "mover", "{team: from, quota: {pods: 9}}")
	applyTenant(t, "mover", "{team: to, quota: {pods: 9}}")
	waitFailed(t, "mover", v1alpha1.ReasonOverBudget, `TenantTeam "to"`)
	waitTeam(t, "from", "1, pods 9/9, WithinBudget")

	expect.Equal(t, "to", applyActive(t, "mover", "{team: to, quota: {pods: 5}}").Status.Team)
	waitTeam(t, "from", "0, pods 0/9, WithinBudget")
	waitTeam(t, "to", "1, pods 5/5, WithinBudget")

	// A missing profile lifts no budget, and keeps no member in.
	applyTeam(t, "to", "{budget: {pods: 5}, members: [{kind: User, name: tom, role: Developer}]}")
	env.WaitAllowed(t, deploysIn("tom", "mover"))
	applyTenant(t, "mover", "{team: to, profile: absent, quota: {pods: 50}}")
	waitFailed(t, "mover", v1alpha1.ReasonProfileNotFound, "absent")
	testenv.Must(t, quotaOfPods(t, "mover", 5)())
	applyTeam(t, "to", "{budget: {pods: 5}}")
	env.WaitDenied(t, deploysIn("tom", "mover"))
}

// Scenario 76, and the same in a ring of three.
func TestTenantsCanTradeTeams(t *testing.T) {
	t.Parallel()
	for _, size := range []int{2, 3} {
		name := func(i int) string { return fmt.Sprintf("ring%d-%d", size, i%size) }
		for i := range size {
			applyTeam(t, name(i), "{budget: {pods: 10}}")
			applyActive(t, name(i), "{quota: {pods: 6}, team: "+name(i)+"}")
		}
		for i := range size {
			if applyTenant(t, name(i), "{quota: {pods: 6}, team: "+name(i+1)+"}"); i < size-1 {
				waitFailed(t, name(i), v1alpha1.ReasonOverBudget, name(i+1))
			}
		}
		for i := range size {
			expect.Equal(t, name(i+1), env.WaitPhase(t, name(i), v1alpha1.PhaseActive).Status.Team)
			waitTeam(t, name(i), "1, pods 6/10, WithinBudget")
		}
	}
}

func TestABudgetHoldsThroughARaceAndACrash(t *testing.T) {
	applyTeam(t, "race", "{budget: {pods: 10}}")

	// The controller dies between writing this tenant's quota and its status.
	proxy.Inject(faultproxy.Match{Resource: "tenantnamespaces/status", Name: "race-z"}, faultproxy.Status(http.StatusServiceUnavailable, "no leader"))
	applyTenant(t, "race-z", "{team: race, quota: {pods: 4}}")
	waitQuotaOfPods(t, "race-z", 4)
	whileStopped(func() {
		for i := range 6 {
			applyTenant(t, fmt.Sprint("race-", i), "{team: race, quota: {pods: 3}}")
		}
	})

	env.WaitPhase(t, "race-z", v1alpha1.PhaseActive)
	served := 0
	for i := range 6 {
		tenant := env.WaitFor(t, fmt.Sprint("race-", i), "a verdict", func(tenant *v1alpha1.TenantNamespace) bool {
			return tenant.Status.Phase == v1alpha1.PhaseActive || tenant.Status.Reason == v1alpha1.ReasonOverBudget
		})
		if tenant.Status.Served {
			served++
		}
	}
	expect.Equal(t, 2, served)
	waitTeam(t, "race", "7, pods 10/10, WithinBudget")
}

func TestAQuotaThatWasNeverWrittenFreesItsRoom(t *testing.T) {
	t.Parallel()
	applyTeam(t, "room", "{budget: {pods: 10}}")
	defer proxy.Inject(faultproxy.Match{Verb: "create", Resource: "resourcequotas", Namespace: "room-a"}, faultproxy.Status(http.StatusServiceUnavailable, "no leader"))()
	applyTenant(t, "room-a", "{team: room, quota: {pods: 8}}")
	waitFailed(t, "room-a", v1alpha1.ReasonAPIError, "")
	applyTenant(t, "room-b", "{team: room, quota: {pods: 8}}")
	waitFailed(t, "room-b", v1alpha1.ReasonOverBudget, "2 of 10 is left")

	applyTenant(t, "room-a", "{team: room, quota: {pods: 11}}")
	env.WaitPhase(t, "room-b", v1alpha1.PhaseActive)
}

func TestAProfileCountsItsTenants(t *testing.T) {
	t.Parallel()
	waitCount := func(want int32) {
		t.Helper()
		testenv.Eventually(t, "the profile's count", func() error {
			profile, err := env.Tenancy.TenancyV1alpha1().TenantProfiles().Get(t.Context(), "counted", get)
			if err != nil {
				return err
			}
			return expect.Diff(want, profile.Status.Tenants)
		})
	}
	applyProfile(t, "counted", "{}")
	applyTenant(t, "counted-a", "{profile: counted}")
	applyTenant(t, "counted-b", "{profile: counted}")
	waitCount(2)
	applyTenant(t, "counted-a", "{profile: counted, state: Offboarded}")
	waitCount(1)
	env.DeleteTenant(t, "counted-b")
	waitCount(0)
}

func TestAViewerSeesTheirTenantAndNoOther(t *testing.T) {
	t.Parallel()
	const members = "members: [{kind: User, name: vera, role: Viewer}]"
	applyActive(t, "unseen", "{}")
	applyActive(t, "seen", "{"+members+"}")
	namespaces := kubernetes.NewForConfigOrDie(configOfUser("vera")).CoreV1().Namespaces()
	waitSeen := func(phase v1alpha1.Phase, text string) {
		t.Helper()
		testenv.Eventually(t, "what the Viewer sees", func() error {
			own, err := namespaces.Get(t.Context(), "seen", get)
			if err != nil {
				return err
			}
			seen, err := standing.SeenByMembers(own)
			if seen == nil || seen.Status.Phase != phase || !strings.Contains(seen.Status.Message, text) {
				return fmt.Errorf("it is %+v (%w)", seen, err)
			}
			return nil
		})
	}
	waitSeen(v1alpha1.PhaseActive, "")
	applyTenant(t, "seen", "{"+members+", profile: misspelt}")
	waitSeen(v1alpha1.PhaseFailed, `"misspelt" does not exist`)
	testenv.Update(t, env.Kube.CoreV1().Namespaces(), "seen", func(n *corev1.Namespace) { n.Annotations[v1alpha1.AnnotationStatus] = "{}" })
	waitSeen(v1alpha1.PhaseFailed, `"misspelt" does not exist`)

	_, err := namespaces.Get(t.Context(), "unseen", get)
	testenv.Must(t, refused(err, "forbidden"))
	expect.Equal(t, nil, proxy.Requests(faultproxy.Match{Verb: "patch", Resource: "namespaces", Name: "unseen"}))

	applyTenant(t, "seen", "{"+members+", state: Offboarded}")
	testenv.Eventually(t, "the annotation to go", func() error { return expect.Diff("", namespace(t, "seen").Annotations[v1alpha1.AnnotationStatus]) })
}

func TestOnePullSecretReachesEveryPodOfEveryTenant(t *testing.T) {
	t.Parallel()
	sources := env.Kube.CoreV1().Secrets(testenv.ControllerNamespace)
	share := func(value string) {
		testenv.Update(t, sources, "hub", func(s *corev1.Secret) { s.Labels = map[string]string{v1alpha1.LabelShared: value} })
	}
	waitCopies := func(want string, tenants ...string) {
		t.Helper()
		for _, tenant := range tenants {
			testenv.Eventually(t, "the copy in "+tenant, func() error {
				secret, err := env.Kube.CoreV1().Secrets(tenant).Get(t.Context(), v1alpha1.PullSecretName, get)
				if err != nil {
					return err
				}
				return expect.Diff(want, string(secret.Data[corev1.DockerConfigJsonKey]))
			})
		}
	}
	_, err := sources.Create(t.Context(), &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: "hub"}, Type: corev1.SecretTypeDockerConfigJson, StringData: map[string]string{corev1.DockerConfigJsonKey: `{"v":1}`},
	}, metav1.CreateOptions{})
	testenv.Must(t, err)
	applyProfile(t, "private", "{pullSecretFrom: hub}")
	applyTenant(t, "pull-a", "{profile: private}")
	applyTenant(t, "pull-b", "{pullSecretFrom: hub}")
	waitFailed(t, "pull-a", v1alpha1.ReasonPullSecretNotShared, v1alpha1.LabelShared)

	share("True")
	env.WaitPhase(t, "pull-a", v1alpha1.PhaseActive)
	ours := corev1.LocalObjectReference{Name: v1alpha1.PullSecretName}
	// Container functions run as the account default.
	for _, name := range []string{fetcher, builder, "default"} {
		expect.Equal(t, []corev1.LocalObjectReference{ours}, account(t, "pull-a", name).ImagePullSecrets)
	}
	testenv.Update(t, sources, "hub", func(s *corev1.Secret) { s.Data[corev1.DockerConfigJsonKey] = []byte(`{"v":2}`) })
	waitCopies(`{"v":2}`, "pull-a", "pull-b")

	share("false")
	waitFailed(t, "pull-b", v1alpha1.ReasonPullSecretNotShared, "hub")
	waitCopies(`{"v":2}`, "pull-b")

	theirs := corev1.LocalObjectReference{Name: "theirs"}
	testenv.Update(t, env.Kube.CoreV1().ServiceAccounts("pull-b"), "default", func(a *corev1.ServiceAccount) {
		a.ImagePullSecrets = append(a.ImagePullSecrets, theirs)
	})
	applyActive(t, "pull-b", "{}")
	expect.Equal(t, []corev1.LocalObjectReference{theirs}, account(t, "pull-b", "default").ImagePullSecrets)
	applyTenant(t, "pull-a", "{profile: private, state: Offboarded}")
	env.WaitPhase(t, "pull-a", v1alpha1.PhaseRemoved)
	expect.Equal(t, nil, account(t, "pull-a", "default").ImagePullSecrets)
	for _, tenant := range []string{"pull-a", "pull-b"} {
		testenv.Must(t, testenv.Gone(env.Kube.CoreV1().Secrets(tenant).Get(t.Context(), v1alpha1.PullSecretName, get)))
	}
}

func TestTheControllerWorksUntilTheNewCRDsAreInstalled(t *testing.T) {
	whileStopped(func() {
		env.Kubectl(t, "delete", "crd", "tenantteams.tenancy.fission.io", "tenantclaims.tenancy.fission.io")
	})
	applyActive(t, "teamless", "{quota: {pods: 3}}")
	applyTenant(t, "early-dev", "{team: early}")
	waitFailed(t, "early-dev", v1alpha1.ReasonTeamNotFound, "early")

	env.ApplyFile(t, "crds")
	applyTeam(t, "early", "{}")
	env.WaitPhase(t, "early-dev", v1alpha1.PhaseActive)
}

func TestATenantWithoutItsTeamGetsAnAnswerAboutItsRoutes(t *testing.T) {
	t.Parallel()
	applyActive(t, "wharf-holder", "{routes: {pathPrefixes: [/wharf]}}")
	applyTenant(t, "wharf-rival", "{team: nobody, routes: {pathPrefixes: [/wharf]}}")
	waitFailed(t, "wharf-rival", v1alpha1.ReasonRouteConflict, "/wharf")
}
