package shipping_test

import (
	"net/http"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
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
