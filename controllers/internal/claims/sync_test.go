package claims

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/previews"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

func TestWhichCaseAClaimIsIn(t *testing.T) {
	born := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	says := func(p *preview, reason string) {
		p.claim.Status.Namespace, p.namespace, p.tenant = "", nil, nil
		p.claim.Status.Conditions = []metav1.Condition{{Type: v1alpha1.ConditionReady, Reason: reason}}
	}
	for name, c := range map[string]struct {
		edit func(*preview)
		want situation
	}{
		"all is well":                    {func(*preview) {}, served},
		"it is new":                      {func(p *preview) { p.claim.Status, p.namespace, p.tenant = v1alpha1.TenantClaimStatus{}, nil, nil }, unserved},
		"a crash left only a namespace":  {func(p *preview) { p.tenant = nil }, unserved},
		"its time is over":               {func(p *preview) { p.now = born.Add(time.Hour) }, ending},
		"it is deleted":                  {func(p *preview) { p.claim.DeletionTimestamp = &metav1.Time{} }, ending},
		"the team allows more, too late": {func(p *preview) { says(p, v1alpha1.ReasonExpired) }, ending},
		"it is renewed in time": {func(p *preview) {
			p.now, p.claim.Spec.RenewTime = born.Add(time.Hour), &metav1.Time{Time: born.Add(time.Minute)}
		}, served},
		"it is renewed ahead of time": {func(p *preview) {
			p.now, p.claim.Spec.RenewTime = born.Add(time.Hour), &metav1.Time{Time: born.Add(2 * time.Hour)}
		}, ending},
		"it is extended after its end, and has no team": {func(p *preview) {
			says(p, v1alpha1.ReasonExpired)
			p.team, p.claim.Generation = nil, 2
			p.claim.Status.NamespaceUID, p.claim.Status.ExpiresAt = "", &metav1.Time{Time: born.Add(time.Second)}
		}, unserved},
		"it expired while it waited, and the time of its renewal has come": {func(p *preview) {
			says(p, v1alpha1.ReasonExpired)
			p.claim.Status.NamespaceUID, p.claim.Status.ExpiresAt = "", &metav1.Time{Time: born.Add(time.Second)}
			p.claim.Spec.RenewTime = &metav1.Time{Time: p.now}
		}, unserved},
		"its namespace is being deleted":    {func(p *preview) { p.namespace.DeletionTimestamp = &metav1.Time{} }, namespaceGoing},
		"its namespace is gone":             {func(p *preview) { p.namespace = nil }, namespaceLost},
		"another namespace has the name":    {func(p *preview) { p.namespace.UID = "another" }, namespaceLost},
		"it was kept":                       {func(p *preview) { says(p, v1alpha1.ReasonKept) }, kept},
		"it was kept, and previews are off": {func(p *preview) { says(p, v1alpha1.ReasonKept); p.disabled = true }, kept},
		"it is declared, and then deleted": {func(p *preview) {
			p.tenant.Annotations[v1alpha1.AnnotationDeclared], p.claim.DeletionTimestamp = "true", &metav1.Time{}
		}, kept},
		"it is enrolled, and then expires": {func(p *preview) { p.enrolled, p.now = true, born.Add(time.Hour) }, kept},
	} {
		p := &preview{now: born.Add(time.Minute), team: expect.YAML[*v1alpha1.TenantTeam](t, "{metadata: {name: pay}, spec: {previews: {maxLifetime: 1h}}}")}
		p.claim = expect.YAML[*v1alpha1.TenantClaim](t, "{metadata: {name: pr, uid: claim}, status: {namespace: pay-pr, namespaceUID: made}}")
		p.claim.CreationTimestamp = metav1.NewTime(born)
		p.tenant = previews.Tenant(p.claim, p.team)
		p.namespace = &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "pay-pr", UID: "made", Annotations: map[string]string{v1alpha1.AnnotationClaimUID: "claim"}}}
		if c.edit(p); situationOf(p) != c.want {
			t.Errorf("%s: %s, want %s", name, situationOf(p), c.want)
		}
	}
}

// Scenario 75.
func TestNothingThatAMemberAddsToAClaimIsCached(t *testing.T) {
	claim := expect.YAML[*v1alpha1.TenantClaim](t, "metadata: {name: pr, labels: {a: b}, annotations: {a: b}, finalizers: [a/b, "+v1alpha1.FinalizerPreview+"], ownerReferences: [{name: a}]}")
	trim(claim)
	expect.Equal(t, metav1.ObjectMeta{Name: "pr", Finalizers: []string{v1alpha1.FinalizerPreview}}, claim.ObjectMeta)
}
