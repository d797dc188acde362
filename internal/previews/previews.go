package previews

import (
	"cmp"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Name is the name of the tenant that a claim yields.
func Name(team, claim string) string { return team + "-" + claim }

// Of says whether a TenantNamespace is a preview, and for which claim it was made.
// One that somebody has applied a manifest over is a preview no more.
func Of(tenant *v1alpha1.TenantNamespace) (claim types.UID, isPreview bool) {
	if tenant.Labels[v1alpha1.LabelSource] != v1alpha1.SourceClaim || marks.Declared(tenant) {
		return "", false
	}
	return types.UID(tenant.Annotations[v1alpha1.AnnotationClaimUID]), true
}

// UIDOf is the UID by which a claim's preview names it.
func UIDOf(claim *v1alpha1.TenantClaim) types.UID {
	return cmp.Or(claim.Status.RestoredFromUID, claim.UID)
}

func keyOf(claim *v1alpha1.TenantClaim) string { return claim.Namespace + "/" + claim.Name }

// RestoredWith says whether one restore has brought back a claim and its preview, and gives the UID that the claim had.
// The tenant and the namespace may be nil.
func RestoredWith(claim *v1alpha1.TenantClaim, tenant *v1alpha1.TenantNamespace, namespace *corev1.Namespace) (former types.UID, restored bool) {
	restore := claim.Labels[marks.LabelRestore]
	if restore == "" || tenant == nil || namespace == nil || tenant.Labels[marks.LabelRestore] != restore {
		return "", false
	}
	former, isPreview := Of(tenant)
	return former, isPreview && former != "" && namespace.DeletionTimestamp == nil &&
		namespace.Annotations[v1alpha1.AnnotationClaim] == keyOf(claim) && namespace.Annotations[v1alpha1.AnnotationClaimUID] == string(former)
}

// MadeFor says whether a namespace, which may be nil, was made for this very claim. Each must
// name the other. So it is not enough to forge the namespace's marks, nor to copy the claim.
func MadeFor(claim *v1alpha1.TenantClaim, namespace *corev1.Namespace) bool {
	if namespace == nil || namespace.Name != claim.Status.Namespace || namespace.Annotations[v1alpha1.AnnotationClaimUID] != string(UIDOf(claim)) {
		return false
	}
	if claim.Status.RestoredFromUID != "" && namespace.Annotations[v1alpha1.AnnotationClaim] != keyOf(claim) {
		return false // That UID is in the status, which a copy of the claim has too.
	}
	if claim.Status.NamespaceUID != "" {
		return namespace.UID == claim.Status.NamespaceUID
	}
	// The status names a namespace just before it is made, and learns its UID just after.
	return !namespace.CreationTimestamp.Before(&claim.CreationTimestamp)
}

// Tenant returns the TenantNamespace of a claim's preview.
func Tenant(claim *v1alpha1.TenantClaim, team *v1alpha1.TenantTeam) *v1alpha1.TenantNamespace {
	return &v1alpha1.TenantNamespace{
		ObjectMeta: metav1.ObjectMeta{
			Name:   Name(team.Name, claim.Name),
			Labels: map[string]string{v1alpha1.LabelSource: v1alpha1.SourceClaim},
			Annotations: map[string]string{
				v1alpha1.AnnotationClaim: keyOf(claim), v1alpha1.AnnotationClaimUID: string(UIDOf(claim)), v1alpha1.AnnotationDeclared: "false",
			},
			Finalizers: []string{v1alpha1.Finalizer},
		},
		Spec: v1alpha1.TenantNamespaceSpec{
			State: v1alpha1.StateOnboarded, NamespacePolicy: v1alpha1.NamespacePolicyExisting,
			Team: team.Name, Profile: settingsOf(team).Profile,
		},
	}
}

// ClaimRequest is all that decides whether a claim gets a preview, but for the budget.
type ClaimRequest struct {
	Claim *v1alpha1.TenantClaim
	// Parent is the tenant that the claim is in, and Team its team. Either may be nil.
	Parent *v1alpha1.TenantNamespace
	Team   *v1alpha1.TenantTeam
	// Previews is how many the team has, without this claim's. Going names those of them whose namespaces are being deleted.
	Previews int
	Going    []string
	// HasNamespace says that the claim was given its namespace, and so keeps its place under a lowered max.
	HasNamespace bool
	// IsTeam says whether a team of that name exists, and InUse whether a namespace or a TenantNamespace does.
	IsTeam, InUse func(name string) bool
}

// Refusal says why the claim gets no preview, or is nil.
func (r ClaimRequest) Refusal() *status.Problem {
	if problem := r.parentRefusal(); problem != nil {
		return problem
	}
	team, allowed := r.Team.Name, r.Team.Spec.Previews
	name := Name(team, r.Claim.Name)
	if len(validation.IsDNS1123Label(name)) > 0 {
		return status.Problemf(v1alpha1.ReasonInvalidName,
			"the preview would be named %s, which is too long for a namespace or holds a dot: give the claim a name of at most %d characters, without dots",
			name, max(0, validation.DNS1123LabelMaxLength-len(team)-1))
	}
	longer := team
	for part := range strings.SplitSeq(r.Claim.Name, "-") {
		if longer += "-" + part; r.IsTeam(longer) {
			return status.Problemf(v1alpha1.ReasonNameTaken, "the preview would be named %s, and that name is another team's to use: give the claim another name", name)
		}
	}
	if r.InUse(name) {
		return status.Problemf(v1alpha1.ReasonNameTaken, "the name %s is in use, and a claim never takes over what it did not make: give the claim another name", name)
	}
	if problem := LifetimeRefusal(r.Claim, r.Team); problem != nil {
		return problem
	}
	if most := int(ptr.Deref(allowed.Max, 0)); r.Previews >= most && !r.HasNamespace {
		problem := status.Problemf(v1alpha1.ReasonTooManyPreviews,
			"TenantTeam %q has %d previews, and its previews.max is %d: delete a claim, or wait for one to expire", team, r.Previews, most)
		if len(r.Going) > 0 {
			problem.Message += ". These count until their namespaces are gone, and `kubectl tenancy doctor` tells an administrator of any that is stuck: " + status.Names(r.Going)
		}
		return problem
	}
	return nil
}

func (r ClaimRequest) parentRefusal() *status.Problem {
	const reason = v1alpha1.ReasonPreviewsNotAllowed
	home := r.Claim.Namespace
	if r.Parent == nil || r.Parent.Spec.Team == "" {
		return status.Problemf(reason, "namespace %s is not a tenant of a team: make the claim in one that is", home)
	}
	switch _, isPreview := Of(r.Parent); {
	case isPreview:
		return status.Problemf(reason, "namespace %s is a preview, and a preview cannot make claims: make the claim in another of the team's tenants", home)
	case r.Parent.Spec.State != v1alpha1.StateOnboarded || r.Parent.DeletionTimestamp != nil:
		return status.Problemf(reason, "tenant %s is suspended or offboarded: make the claim in another of the team's tenants", home)
	case r.Team == nil:
		return status.Problemf(v1alpha1.ReasonTeamNotFound, "TenantTeam %q does not exist: ask an administrator to create it", r.Parent.Spec.Team)
	case r.Team.Spec.Previews == nil:
		return status.Problemf(reason, "TenantTeam %q allows no previews: ask an administrator to set its spec.previews", r.Team.Name)
	}
	return nil
}

// RouteRefusal is the refusal of a claim whose preview could not have the routes of its profile, for the reason that a tenant would fail with.
func RouteRefusal(tenant *v1alpha1.TenantNamespace, profile, reason string) *status.Problem {
	if reason != v1alpha1.ReasonRouteConflict {
		return status.Problemf(v1alpha1.ReasonInvalidName, "the preview would be named %s, which is too long for its host or path: give the claim a shorter name", tenant.Name)
	}
	return status.Problemf(reason, "the routes of preview %s would overlap another tenant's: give the claim another name. "+
		"If every name is refused, ask an administrator to move the routes of TenantProfile %q outside all other tenants' wildcards and prefixes", tenant.Name, profile)
}

// LifetimeRefusal says why a claim may not live as long as it asks, or is nil. The team may be nil.
func LifetimeRefusal(claim *v1alpha1.TenantClaim, team *v1alpha1.TenantTeam) *status.Problem {
	most := settingsOf(team).MaxLifetime
	if limit := parseDuration(most); limit > 0 && parseDuration(claim.Spec.Lifetime) > limit {
		return status.Problemf(v1alpha1.ReasonLifetimeTooLong,
			"spec.lifetime is %s, and TenantTeam %q allows at most %s: ask for no more", claim.Spec.Lifetime, team.Name, most)
	}
	return nil
}

// Notice is how long before the end of a lifetime that end is announced.
func Notice(lifetime time.Duration) time.Duration { return min(time.Hour, lifetime/2) }

// Start is when a claim's lifetime begins: at its renewal, unless that is before its creation or has yet to come.
func Start(claim *v1alpha1.TenantClaim, now time.Time) time.Time {
	if renewed := claim.Spec.RenewTime; renewed != nil && renewed.After(claim.CreationTimestamp.Time) && !renewed.After(now) {
		return renewed.Time
	}
	return claim.CreationTimestamp.Time
}

// AskedUntil is when the claim's own lifetime ends, whatever its team allows. It is not after now if the claim names none.
func AskedUntil(claim *v1alpha1.TenantClaim, now time.Time) time.Time {
	return Start(claim, now).Add(parseDuration(claim.Spec.Lifetime))
}

// Expiry is when a claim expires, or nil if nothing says so. The team may be nil. A lower maxLifetime, or the loss
// of the team, deletes nothing sooner. Only the claim's own lifetime can, and then still not without Notice.
func Expiry(claim *v1alpha1.TenantClaim, team *v1alpha1.TenantTeam, now time.Time) *metav1.Time {
	if renewal := claim.Spec.RenewTime; renewal != nil && renewal.After(now) && claim.Status.ExpiresAt != nil {
		// This has taken the place of the last renewal, which must not be lost for that.
		return claim.Status.ExpiresAt
	}
	start := Start(claim, now)
	var granted time.Duration
	if claim.Status.ExpiresAt != nil {
		granted = claim.Status.ExpiresAt.Sub(start)
	}
	lifetime := max(granted, parseDuration(settingsOf(team).MaxLifetime))
	if lifetime <= 0 {
		return claim.Status.ExpiresAt
	}
	if asked := parseDuration(claim.Spec.Lifetime); asked > 0 {
		soonest := min(granted, now.Sub(start)+Notice(asked))
		lifetime = min(lifetime, max(asked, soonest))
	}
	// The API server keeps whole seconds.
	return ptr.To(metav1.NewTime(start.Add(lifetime + time.Second - 1).Truncate(time.Second)))
}

// parseDuration gives zero for a duration that is left out, or that the schema would have refused.
func parseDuration(text v1alpha1.Duration) time.Duration {
	parsed, _ := time.ParseDuration(string(text))
	return parsed
}

// settingsOf is empty for a team that is nil, or that allows no previews.
func settingsOf(team *v1alpha1.TenantTeam) v1alpha1.Previews {
	if team == nil || team.Spec.Previews == nil {
		return v1alpha1.Previews{}
	}
	return *team.Spec.Previews
}

// Going says whether a namespace, which may be nil, is that of a preview and is being deleted. If so it names the team.
// Such a preview counts until it is gone, since a finalizer in it can keep it, and all that it stores, for ever.
func Going(namespace *corev1.Namespace) (team string, going bool) {
	if namespace == nil || namespace.DeletionTimestamp == nil {
		return "", false
	}
	_, claim, isPreview := strings.Cut(namespace.Annotations[v1alpha1.AnnotationClaim], "/")
	team, named := strings.CutSuffix(namespace.Name, "-"+claim)
	return team, isPreview && named
}

// Finalizers is Kubernetes' sentence on the finalizers that keep a namespace from going. It is empty where none does.
func Finalizers(namespace *corev1.Namespace) string {
	for _, condition := range namespace.Status.Conditions {
		if condition.Type == corev1.NamespaceFinalizersRemaining && condition.Status == corev1.ConditionTrue {
			return status.Bound(condition.Message, 1024)
		}
	}
	return ""
}
