package previews

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

var claimBorn = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func goodRequest() ClaimRequest {
	team := &v1alpha1.TenantTeam{ObjectMeta: metav1.ObjectMeta{Name: "pay"}}
	team.Spec.Previews = &v1alpha1.Previews{Max: ptr.To[int32](2), MaxLifetime: "72h"}
	return ClaimRequest{
		Claim:  &v1alpha1.TenantClaim{ObjectMeta: metav1.ObjectMeta{Namespace: "pay-dev", Name: "pr-7", UID: "claim", CreationTimestamp: metav1.NewTime(claimBorn)}},
		Parent: &v1alpha1.TenantNamespace{Spec: v1alpha1.TenantNamespaceSpec{Team: "pay", State: v1alpha1.StateOnboarded}},
		Team:   team, Previews: 1,
		IsTeam: func(name string) bool { return name == "pay" || name == "pay-eu" },
		InUse:  func(name string) bool { return name == "pay-prod" },
	}
}

func TestWhichClaimsAreRefused(t *testing.T) {
	named := func(name string) func(*ClaimRequest) { return func(r *ClaimRequest) { r.Claim.Name = name } }
	for name, c := range map[string]struct {
		edit   func(*ClaimRequest)
		reason string
	}{
		"the last free place":         {named("pr-7"), ""},
		"no place":                    {func(r *ClaimRequest) { r.Previews = 2 }, v1alpha1.ReasonTooManyPreviews},
		"the longest lifetime":        {func(r *ClaimRequest) { r.Claim.Spec.Lifetime = "4320m" }, ""},
		"a second more":               {func(r *ClaimRequest) { r.Claim.Spec.Lifetime = "72h1s" }, v1alpha1.ReasonLifetimeTooLong},
		"the longest name":            {named(strings.Repeat("a", 59)), ""},
		"a letter more":               {named(strings.Repeat("a", 60)), v1alpha1.ReasonInvalidName},
		"a dot":                       {named("v1.2"), v1alpha1.ReasonInvalidName},
		"a name in use":               {named("prod"), v1alpha1.ReasonNameTaken},
		"a longer team's name":        {named("eu"), v1alpha1.ReasonNameTaken},
		"a longer team's prefix":      {named("eu-prod"), v1alpha1.ReasonNameTaken},
		"only the same first letters": {named("europe"), ""},
		"outside a tenant":            {func(r *ClaimRequest) { r.Parent, r.Team = nil, nil }, v1alpha1.ReasonPreviewsNotAllowed},
		"outside a team":              {func(r *ClaimRequest) { r.Parent.Spec.Team, r.Team = "", nil }, v1alpha1.ReasonPreviewsNotAllowed},
		"in a suspended tenant":       {func(r *ClaimRequest) { r.Parent.Spec.State = v1alpha1.StateSuspended }, v1alpha1.ReasonPreviewsNotAllowed},
		"in a preview":                {func(r *ClaimRequest) { r.Parent = Tenant(r.Claim, r.Team) }, v1alpha1.ReasonPreviewsNotAllowed},
		"a missing team":              {func(r *ClaimRequest) { r.Team = nil }, v1alpha1.ReasonTeamNotFound},
		"a team without previews":     {func(r *ClaimRequest) { r.Team.Spec.Previews = nil }, v1alpha1.ReasonPreviewsNotAllowed},
	} {
		request := goodRequest()
		c.edit(&request)
		if got := ptr.Deref(request.Refusal(), status.Problem{}); got.Reason != c.reason {
			t.Errorf("%s: got %+v, want reason %q", name, got, c.reason)
		}
	}
}

func TestExpiry(t *testing.T) {
	for name, c := range map[string]struct {
		asked, most        v1alpha1.Duration
		granted, age, want time.Duration
	}{
		"as asked":                     {asked: "24h", most: "72h", want: 24 * time.Hour},
		"the most, where none is":      {most: "72h", want: 72 * time.Hour},
		"extended":                     {asked: "48h", most: "72h", granted: time.Hour, want: 48 * time.Hour},
		"extended up to the most":      {asked: "99h", most: "72h", granted: time.Hour, want: 72 * time.Hour},
		"shortened":                    {asked: "1h", most: "72h", granted: 48 * time.Hour, want: time.Hour},
		"shortened into the past":      {asked: "24h", most: "72h", granted: 48 * time.Hour, age: 30 * time.Hour, want: 31 * time.Hour},
		"notice is given only once":    {asked: "24h", most: "72h", granted: 31 * time.Hour, age: 40 * time.Hour, want: 31 * time.Hour},
		"kept under a lower maximum":   {asked: "48h", most: "1h", granted: 48 * time.Hour, want: 48 * time.Hour},
		"not extended without a team":  {asked: "99h", granted: time.Hour, want: time.Hour},
		"unknown without either":       {asked: "1h"},
		"never sooner than was asked":  {asked: "1.5s", most: "72h", want: 2 * time.Second},
		"a stored value that is wrong": {asked: "soon", most: "72h", want: 72 * time.Hour},
	} {
		r := goodRequest()
		r.Claim.Spec.Lifetime, r.Team.Spec.Previews.MaxLifetime = c.asked, c.most
		if c.most == "" {
			r.Team = nil
		}
		if c.granted > 0 {
			r.Claim.Status.ExpiresAt = ptr.To(metav1.NewTime(claimBorn.Add(c.granted)))
		}
		if got := Expiry(r.Claim, r.Team, claimBorn.Add(c.age)); (got == nil) != (c.want == 0) || (got != nil && got.Sub(claimBorn) != c.want) {
			t.Errorf("%s: got %v, want %s after %s", name, got, c.want, claimBorn)
		}
	}
}

func TestAClaimOwnsOnlyTheNamespaceThatWasMadeForIt(t *testing.T) {
	type (
		claim     = v1alpha1.TenantClaim
		namespace = corev1.Namespace
	)
	for name, c := range map[string]struct {
		edit func(*claim, *namespace)
		want bool
	}{
		"its own":                    {func(*claim, *namespace) {}, true},
		"made just before a crash":   {func(c *claim, _ *namespace) { c.Status.NamespaceUID = "" }, true},
		"marks forged on another":    {func(c *claim, _ *namespace) { c.Status = v1alpha1.TenantClaimStatus{} }, false},
		"a copy with the status":     {func(c *claim, _ *namespace) { c.UID = "copy" }, false},
		"made again, with the marks": {func(_ *claim, n *namespace) { n.UID = "again" }, false},
		"a forged status":            {func(_ *claim, n *namespace) { n.Annotations = nil }, false},
		"older than the claim": {func(c *claim, n *namespace) {
			c.Status.NamespaceUID, n.CreationTimestamp = "", metav1.NewTime(claimBorn.Add(-time.Second))
		}, false},
	} {
		r := goodRequest()
		made := &namespace{ObjectMeta: Tenant(r.Claim, r.Team).ObjectMeta}
		made.UID, made.CreationTimestamp = "made", r.Claim.CreationTimestamp
		r.Claim.Status = v1alpha1.TenantClaimStatus{Namespace: made.Name, NamespaceUID: made.UID}
		if c.edit(r.Claim, made); MadeFor(r.Claim, made) != c.want {
			t.Errorf("%s: want %t", name, c.want)
		}
	}
}
