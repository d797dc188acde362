package guardrails_test

import (
	"fmt"
	"net/http"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// These parts of TestPreviews show when a claim has one of its team's places.

// forbid refuses the controller one kind of request.
func forbid(verb, resource, name string) (lift func()) {
	return proxy.Inject(faultproxy.Match{Verb: verb, Resource: resource, Name: name}, faultproxy.Status(http.StatusForbidden, "not this one"))
}

// previewWithout has a claim stop short of making its object of one resource.
func previewWithout(t *testing.T, team, resource string) {
	p := newPipeline(t, team, "previews: {max: 1}")
	defer forbid("create", resource, team+"-one")()
	p.claim("one", "1h")
	p.wait("one", v1alpha1.ReasonAPIError, "")
	p.claim("two", "1h")
	p.wait("two", v1alpha1.ReasonTooManyPreviews, "has 1 previews")
	p.drop("one")
	p.wait("two", v1alpha1.ReasonProvisioned, "")
}

func previewEnding(t *testing.T) {
	p := newPipeline(t, "ending", "previews: {max: 1}")
	p.preview("one", "1h")
	lift := forbid("delete", "namespaces", "ending-one")
	p.claim("one", "1s")
	p.wait("one", v1alpha1.ReasonAPIError, "cannot delete namespace")
	p.claim("two", "1h")
	p.wait("two", v1alpha1.ReasonTooManyPreviews, "has 1 previews")
	lift()
	p.wait("two", v1alpha1.ReasonProvisioned, "")
}

func previewHeldByOthers(t *testing.T) {
	p := newPipeline(t, "held", "previews: {max: 1}")
	p.preview("one", "1h")
	claims := env.Tenancy.TenancyV1alpha1().TenantClaims("held-dev")
	testenv.Update(t, claims, "one", func(claim *v1alpha1.TenantClaim) { claim.Finalizers = append(claim.Finalizers, "example.com/audit") })
	defer testenv.Update(t, claims, "one", func(claim *v1alpha1.TenantClaim) { claim.Finalizers = nil })
	p.claim("two", "1h")
	p.wait("two", v1alpha1.ReasonTooManyPreviews, "has 1 previews")
	testenv.Must(t, claims.Delete(t.Context(), "one", metav1.DeleteOptions{}))
	p.wait("two", v1alpha1.ReasonProvisioned, "")
}

func previewsUnderLoweredMax(t *testing.T) {
	p := newPipeline(t, "lowered", "previews: {max: 2}")
	names := []string{"one", "two"}
	var lifts []func()
	for _, name := range names {
		lifts = append(lifts, forbid("create", "tenantnamespaces", "lowered-"+name))
		p.claim(name, "1h")
		p.wait(name, v1alpha1.ReasonAPIError, "")
	}
	applyTeam(t, "lowered", "{members: [{kind: User, name: ci-lowered, role: Developer}], previews: {max: 0}}")
	p.claim("three", "1h")
	p.wait("three", v1alpha1.ReasonTooManyPreviews, "has 2 previews, and its previews.max is 0")
	for i, name := range names {
		lifts[i]()
		p.wait(name, v1alpha1.ReasonProvisioned, "")
	}
}

func previewHalfMade(t *testing.T, restartAfter func(func())) {
	p := newPipeline(t, "halved", "previews: {max: 1}")
	forbid("create", "tenantnamespaces", "halved-one")
	p.claim("one", "1h")
	p.wait("one", v1alpha1.ReasonAPIError, "")
	// So many wait that one of them is nearly sure to be synced first.
	const rivals = 20
	restartAfter(func() {
		for i := range rivals {
			p.claim(fmt.Sprint("rival-", i), "1h")
		}
	})
	p.wait("one", v1alpha1.ReasonProvisioned, "")
	for i := range rivals {
		p.wait(fmt.Sprint("rival-", i), v1alpha1.ReasonTooManyPreviews, "has 1 previews")
		p.drop(fmt.Sprint("rival-", i))
	}
}
