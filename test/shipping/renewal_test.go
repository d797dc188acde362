package shipping_test

import (
	"net/http"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
)

// Whichever request fails on the way, the controller must not take the end of a preview for somebody else's deletion of its namespace.
func TestAClaimThatIsRenewedAfterItsEndGetsANewPreviewThoughRequestsFail(t *testing.T) {
	t.Parallel()
	for name, failing := range map[string]faultproxy.Match{
		"read":   {Verb: "get", Resource: "namespaces", Name: "late-read-fix"},
		"delete": {Verb: "delete", Resource: "tenantnamespaces", Name: "late-delete-fix"},
		"status": {Verb: "patch", Resource: "tenantclaims/status", Namespace: "late-status-dev"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newTeam(t, "late-"+name, "maxLifetime: 1h")
			first := m.preview("fix").Status

			// The failures begin with the deletion of the namespace.
			ended := false
			deletion := faultproxy.Match{Verb: "delete", Resource: "namespaces", Name: first.Namespace, If: func(faultproxy.Request) bool { ended = true; return false }}
			defer front.Inject(deletion, faultproxy.Hang())()
			failing.If = func(faultproxy.Request) bool { return ended }
			lift := front.Inject(failing, faultproxy.Status(http.StatusServiceUnavailable, "injected"))
			defer lift()

			m.edit("fix", "{lifetime: 1s}")
			env.WaitNamespaceGone(t, first.Namespace)
			m.edit("fix", "{lifetime: 1h}")
			lift()
			if again := m.await("fix", v1alpha1.ReasonProvisioned, "").Status; again.NamespaceUID == first.NamespaceUID {
				t.Errorf("the claim still has %+v", again)
			}
		})
	}
}

// hold keeps a namespace from going, by a finalizer on something in it.
func hold(t *testing.T, namespace string) (release func()) {
	t.Helper()
	env.ApplyYAML(t, "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: "+namespace+", name: held, finalizers: [example.com/hold]}}")
	return func() {
		env.Kubectl(t, "patch", "configmap", "held", "-n", namespace, "--type=merge", "--patch=metadata: {finalizers: null}")
	}
}

func TestAnExtensionThatComesWhileTheTeamIsMissingIsNotLost(t *testing.T) {
	t.Parallel()
	m := newTeam(t, "away", "")
	m.preview("fix")
	release := hold(t, "away-fix")
	m.edit("fix", "{lifetime: 1s}")
	m.await("fix", v1alpha1.ReasonExpired, "is being deleted")
	env.Kubectl(t, "delete", "tenantteam", "away")
	env.WaitReason(t, m.home, v1alpha1.PhaseFailed, v1alpha1.ReasonTeamNotFound)
	m.edit("fix", "{lifetime: 1h}")
	m.await("fix", v1alpha1.ReasonTeamNotFound, "")
	newTeam(t, "away", "")
	release()
	m.await("fix", v1alpha1.ReasonProvisioned, "")
}

func TestAPreviewThatAnAdministratorDeletedIsNotMadeAgainByARenewal(t *testing.T) {
	t.Parallel()
	m := newTeam(t, "undone", "")
	m.preview("fix")
	release := hold(t, "undone-fix")
	env.Kubectl(t, "delete", "namespace", "undone-fix", "--wait=false")
	// An expiry that passed meanwhile would make the deletion look like the claim's own end.
	expect.Equal(t, nil, m.await("fix", v1alpha1.ReasonNamespaceDeleted, "is being deleted").Status.ExpiresAt)
	m.edit("fix", "{lifetime: 2h}")
	release()
	m.await("fix", v1alpha1.ReasonNamespaceDeleted, "is not made again")
}

func TestAClaimThatExpiredWhileItWaitedSaysWhen(t *testing.T) {
	t.Parallel()
	m := newTeam(t, "queued", "max: 0")
	env.ApplyYAML(t, m.manifest("fix", "{lifetime: 1s}"))
	claim := m.await("fix", v1alpha1.ReasonExpired, "")
	expect.Equal(t, &metav1.Time{Time: claim.CreationTimestamp.Add(time.Second)}, claim.Status.ExpiresAt)
}

// The edit of the status stands for a write of the controller's own, whose reply was lost.
func TestNoPreviewIsMadeThatTheStoredClaimDoesNotName(t *testing.T) {
	m := newTeam(t, "lag", "")
	lift := front.Inject(faultproxy.Match{Verb: "create", Resource: "namespaces", Name: "lag-fix"}, faultproxy.Status(http.StatusForbidden, "not yet"))
	env.ApplyYAML(t, m.manifest("fix", "{}"))
	m.await("fix", v1alpha1.ReasonAPIError, "not yet")
	resume := front.StallWatches(faultproxy.Match{Resource: "tenantclaims"})
	env.Kubectl(t, "patch", "tenantclaim", "fix", "-n", m.home, "--subresource=status", "--type=merge", "--patch=status: {namespace: null}")
	lift()
	env.WaitPhase(t, "lag-fix", v1alpha1.PhaseActive)
	resume()
	m.await("fix", v1alpha1.ReasonProvisioned, "")
}
