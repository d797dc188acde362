package guardrails_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// labelsOf leaves out the labels that mark a namespace as made by the controller.
func labelsOf(t *testing.T, name string) map[string]string {
	labels := namespace(t, name).Labels
	maps.DeleteFunc(labels, func(key, _ string) bool {
		return key == v1alpha1.LabelManagedBy || strings.Contains(key, "fission.io/")
	})
	return labels
}

func TestDeletedProfileLoosensNothing(t *testing.T) {
	t.Parallel()
	const name = "orphan"
	applyProfile(t, name, everything)
	applyActive(t, name, "{profile: orphan, members: [{kind: User, name: leaver, role: Owner}, {kind: User, name: stayer, role: Owner}]}")
	env.WaitAllowed(t, readFunctions("leaver", name))

	deleteProfile(t, name)
	waitFailed(t, name, v1alpha1.ReasonProfileNotFound, `TenantProfile "orphan"`)
	applyTenant(t, name, "{profile: orphan, quota: {secrets: 5}, members: [{kind: User, name: joiner, role: Owner}, {kind: User, name: stayer, role: Owner}]}")
	waitFailed(t, name, v1alpha1.ReasonProfileNotFound, "spec.profile")

	env.WaitDenied(t, readFunctions("leaver", name))
	for user, want := range map[string]bool{"owner": true, "stayer": true, "joiner": false} {
		expect.Equal(t, want, env.Allowed(t, readFunctions(user, name)))
	}
	expect.Equal(t, true, env.Tenant(t, name).Status.Served)
	expect.Equal(t, allObjects, guardrailObjects(t, name))
	testenv.Must(t, quotaOfPods(t, name, 10)())
	expect.Equal(t, "baseline", namespace(t, name).Labels[enforce])
	expect.Equal(t, "a", account(t, name, fetcher).Annotations["example.com/role"])

	const joiner = "members: [{kind: User, name: joiner, role: Owner}]"
	applyTenant(t, name, "{profile: orphan, quota: {pods: 1}, namespaceMetadata: {labels: {own: label}}, "+joiner+"}")
	waitFailed(t, name, v1alpha1.ReasonProfileNotFound, "spec.profile")
	quota, err := env.Kube.CoreV1().ResourceQuotas(name).Get(t.Context(), objectName, get)
	testenv.Must(t, err)
	expect.Equal(t, 1, quota.Spec.Hard.Pods().Value())
	expect.Equal(t, 4, len(quota.Spec.Hard))
	expect.Equal(t, map[string]string{corev1.LabelMetadataName: name, enforce: "baseline", "mesh": "enabled", "own": "label"}, labelsOf(t, name))

	applyProfile(t, name, "{}")
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	env.WaitAllowed(t, readFunctions("joiner", name))
	env.WaitDenied(t, readFunctions("owner", name))
	expect.Equal(t, []string{"quota", "owner"}, guardrailObjects(t, name))
}

// Which members a profile gave is noted on the binding, even where its subjects stay the same.
func TestMemberMovedIntoAProfileOutlastsIt(t *testing.T) {
	t.Parallel()
	const name, member = "moved", "members: [{kind: User, name: a, role: Owner}]"
	applyProfile(t, name, "{"+member+"}")
	applyActive(t, name, "{"+member+"}")
	applyActive(t, name, "{profile: moved}")
	deleteProfile(t, name)
	waitFailed(t, name, v1alpha1.ReasonProfileNotFound, name)
	expect.Equal(t, []string{"owner"}, guardrailObjects(t, name))
}

func TestTenantBeforeItsProfileGetsLimitsAndNoMembers(t *testing.T) {
	t.Parallel()
	const name = "early"
	applyTenant(t, name, "{profile: late, podSecurity: baseline, networkIsolation: Isolated, quota: {pods: 1}, members: [{kind: User, name: a, role: Owner}]}")
	waitFailed(t, name, v1alpha1.ReasonProfileNotFound, `"late"`)
	expect.Equal(t, []string{"quota", "policy"}, guardrailObjects(t, name))
	expect.Equal(t, "baseline", namespace(t, name).Labels[enforce])

	applyProfile(t, "late", "{}")
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	env.WaitAllowed(t, readFunctions("a", name))
}

func TestProfileInTheSameApplyIsNeverMissing(t *testing.T) {
	const name = "same-apply"
	defer proxy.StallWatches(faultproxy.Match{Resource: "tenantprofiles"})()
	applyProfile(t, name, "{quota: {pods: 5}}")
	applyActive(t, name, "{profile: same-apply}")
	testenv.Must(t, quotaOfPods(t, name, 5)())
	for _, status := range env.History(name) {
		expect.Equal(t, false, status.Phase == v1alpha1.PhaseFailed)
	}
}

// Or whoever labels a namespace could escape the default profile's limits.
func TestNewTenantIsNotServedWithoutItsProfile(t *testing.T) {
	t.Parallel()
	const name = "mistyped"
	env.CreateNamespace(t, name, map[string]string{v1alpha1.LabelManaged: "true", v1alpha1.LabelProfile: "Lagre"})
	waitFailed(t, name, v1alpha1.ReasonProfileNotFound, v1alpha1.LabelProfile)
	expect.Equal(t, false, env.Tenant(t, name).Status.Served)
	expect.Equal(t, 0, writes(name)["create fissiontenants"])

	env.LabelNamespace(t, name, v1alpha1.LabelProfile, "")
	expect.Equal(t, true, env.WaitPhase(t, name, v1alpha1.PhaseActive).Status.Served)
}

func TestProfileByLabel(t *testing.T) {
	t.Parallel()
	const name = "by-label"
	applyProfile(t, "small", "{allowLabelSelection: true, quota: {pods: 1}}")
	applyProfile(t, "huge", "{quota: {pods: 1000}}")
	env.CreateNamespace(t, name, map[string]string{v1alpha1.LabelManaged: "true", v1alpha1.LabelProfile: "small"})
	waitQuotaOfPods(t, name, 1)

	env.LabelNamespace(t, name, v1alpha1.LabelProfile, "huge")
	waitFailed(t, name, v1alpha1.ReasonProfileNotSelectable, "allowLabelSelection")
	testenv.Must(t, quotaOfPods(t, name, 1)())

	applyProfile(t, "huge", "{allowLabelSelection: true, quota: {pods: 1000}}")
	waitQuotaOfPods(t, name, 1000)
	env.WaitPhase(t, name, v1alpha1.PhaseActive)

	// Declaring the TenantNamespace neither drops that profile nor leaves the label a say.
	applyTenant(t, name, "{}")
	waitFailed(t, name, v1alpha1.ReasonProfileNotSelectable, "set spec.profile")
	for i, label := range []string{"small", ""} {
		env.LabelNamespace(t, name, v1alpha1.LabelProfile, label)
		applyTenant(t, name, fmt.Sprintf("{quota: {secrets: %d}}", 9+i))
		waitFailed(t, name, v1alpha1.ReasonProfileNotSelectable, "set spec.profile")
		testenv.Must(t, quotaOfPods(t, name, 1000)())
	}
	applyActive(t, name, "{profile: small}")
	testenv.Must(t, quotaOfPods(t, name, 1)())

	env.CreateNamespace(t, "declared", map[string]string{v1alpha1.LabelProfile: "huge"})
	expect.Equal(t, false, hasGuardrails(applyActive(t, "declared", "{}")))
}

// Deleting the CRD deletes the default profile too, which must not read as lifting it.
func TestDeletedProfileCRDLoosensNothing(t *testing.T) {
	const name = "crd-gone"
	applyProfile(t, v1alpha1.DefaultProfile, "{quota: {pods: 4}, members: [{kind: User, name: a, role: Viewer}]}")
	applyActive(t, name, "{}")
	waitQuotaOfPods(t, name, 4)

	env.Kubectl(t, "delete", "crd", "tenantprofiles.tenancy.fission.io")
	waitFailed(t, name, v1alpha1.ReasonProfileNotFound, "CRD")
	expect.Equal(t, []string{"quota", "viewer"}, guardrailObjects(t, name))

	// Neither does installing it again, even across a restart.
	whileStopped(func() { env.Install(t) })
	applyTenant(t, name, "{removalStrategy: TrackOnly}")
	waitFailed(t, name, v1alpha1.ReasonProfileNotFound, "an empty one will do")
	expect.Equal(t, []string{"quota", "viewer"}, guardrailObjects(t, name))

	applyProfile(t, v1alpha1.DefaultProfile, "{}")
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	expect.Equal(t, nil, guardrailObjects(t, name))
	deleteProfile(t, v1alpha1.DefaultProfile)
}

// createFleet creates tenants of one profile, which limits them to one pod.
func createFleet(t testing.TB, profile string, size int) (names []string) {
	applyProfile(t, profile, "{quota: {pods: 1}}")
	for i := range size {
		names = append(names, fmt.Sprintf("%s-%d", profile, i))
		env.CreateTenant(t, names[i], func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.Profile = profile })
	}
	for _, name := range names {
		env.WaitPhase(t, name, v1alpha1.PhaseActive)
	}
	return names
}

func TestProfileEditReachesAllAndStarvesNobody(t *testing.T) {
	fleet := createFleet(t, "fleet", 40)
	updates := faultproxy.Match{Verb: "update", Resource: "resourcequotas"}
	release := proxy.Inject(updates, faultproxy.Hang())
	defer release()

	applyProfile(t, "fleet", "{quota: {pods: 2}}")
	testenv.Eventually(t, "the edit to be under way", func() error { return expect.Diff(true, len(proxy.Open(updates)) > 0) })
	applyActive(t, "newcomer", "{profile: fleet}")
	testenv.Must(t, quotaOfPods(t, fleet[0], 1)())

	release()
	for _, name := range fleet {
		waitQuotaOfPods(t, name, 2)
	}
}
