package soak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	apply "github.com/fission-tenancy/fission-tenancy/generated/applyconfiguration/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

const (
	tenantsPerTeam = 8
	mostPreviews   = 2
	previewPods    = "5"
	// These names of profiles follow the run's prefix.
	standardProfile, previewProfile = "standard", "preview"
	// ownRoute holds a tenant's HTTPTrigger.
	ownRoute = "/$(NAMESPACE)"
	// takenName is that of a claim whose preview would be somebody's namespace.
	takenName = "taken"

	shortLife, longLife v1alpha1.Duration = "2s", "24h"
)

// settings are what an administrator sets for many tenants at once.
type settings struct {
	master string
	// group is the member that the standard profile and every team name.
	group string
	// pods is the quota of the standard profile, and budget that of each team.
	pods   v1alpha1.Quantity
	budget int
	// image is that of the shared Environment.
	image string
}

// foundTeams makes the teams and profiles, and for each team a namespace that a claim must leave alone.
func (r *run) foundTeams(ctx context.Context) (err error) {
	for i := range 1 + (len(r.tenants)-1)/tenantsPerTeam {
		r.teams = append(r.teams, fmt.Sprintf("%steam%d", r.prefix, i))
		bystander := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: r.teams[i] + "-" + takenName}}
		err = errors.Join(err, errorOf(r.api.CoreV1().Namespaces().Create(ctx, bystander, metav1.CreateOptions{})))
	}
	return errors.Join(err, r.configure(ctx, settings{master: standin.Master, group: "red", pods: "5", budget: 30, image: "node"}))
}

func (r *run) configure(ctx context.Context, s settings) error {
	r.settings.Store(&s)
	secret := corev1apply.Secret(standin.MasterSecret, standin.Namespace).WithData(map[string][]byte{"secret": []byte(s.master)})
	err := errorOf(r.api.CoreV1().Secrets(standin.Namespace).Apply(ctx, secret, userOptions))
	err = errors.Join(err, r.share(ctx, s.image))
	set := func(kind, resource, name, spec string) {
		body := fmt.Appendf(nil, `{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: {%s}}`, v1alpha1.SchemeGroupVersion, kind, name, spec)
		client := r.api.dynamic.Resource(v1alpha1.SchemeGroupVersion.WithResource(resource))
		err = errors.Join(err, errorOf(client.Patch(ctx, name, types.ApplyPatchType, body, userOptions.ToPatchOptions())))
	}
	set("TenantProfile", "tenantprofiles", r.prefix+standardProfile,
		fmt.Sprintf(`quota: {pods: %s}, members: [{kind: Group, name: %s, role: Viewer}], routes: {pathPrefixes: [%q]}, environmentsFrom: [%s]`, s.pods, s.group, ownRoute, r.sharedName()))
	set("TenantProfile", "tenantprofiles", r.prefix+previewProfile, fmt.Sprintf(`quota: {pods: %s}`, previewPods))
	for _, team := range r.teams {
		set("TenantTeam", "tenantteams", team, fmt.Sprintf(
			`budget: {pods: %d}, members: [{kind: Group, name: %s, role: Developer}], previews: {profile: %s, max: %d, maxLifetime: %s}`,
			s.budget, s.group, r.prefix+previewProfile, mostPreviews, longLife))
	}
	return err
}

// podsOf is the quota that a tenant asks for, by itself or through its profile.
func (r *run) podsOf(own v1alpha1.Quantity, profile string) v1alpha1.Quantity {
	inherited := map[string]v1alpha1.Quantity{r.prefix + standardProfile: r.settings.Load().pods, r.prefix + previewProfile: previewPods}
	return cmp.Or(own, inherited[profile])
}

// anyTeam is mostly the tenant's own, and now and then the next.
func (t *tenant) anyTeam() string {
	return t.teams[(t.number/tenantsPerTeam+pick(t.random, 0, 0, 0, 1))%len(t.teams)]
}

// ownClaim is a name that no other tenant's claim has, nor a preview that was kept.
func (t *tenant) ownClaim() string { return fmt.Sprintf("pr-%d-%d", t.number, t.kept) }

// toggleClaim makes a claim from a tenant of a team, or deletes the one that has that name.
func (t *tenant) toggleClaim(ctx context.Context) error {
	claim := &v1alpha1.TenantClaim{
		ObjectMeta: metav1.ObjectMeta{Name: pick(t.random, t.ownClaim(), t.ownClaim(), t.ownClaim(), "contested", takenName)},
		Spec:       v1alpha1.TenantClaimSpec{Lifetime: pick(t.random, shortLife, longLife, longLife)},
	}
	t.history[len(t.history)-1] += " " + claim.Name
	s, claims := t.anySpec(v1alpha1.StateOnboarded), t.api.tenancy.TenantClaims(t.name)
	s.team = t.anyTeam()
	if err := t.needNamespace(ctx); err != nil {
		return err
	}
	if err := claims.Delete(ctx, claim.Name, metav1.DeleteOptions{}); !apierrors.IsNotFound(err) {
		return err
	}
	if now := t.spec(); now.team == "" || now.state != v1alpha1.StateOnboarded {
		if err := t.apply(ctx, s); err != nil {
			return err
		}
	}
	return errorOf(claims.Create(ctx, claim, metav1.CreateOptions{}))
}

// renewClaim gives a claim a long life from now, whether it lives, is ending or has expired.
func (t *tenant) renewClaim(ctx context.Context) error {
	patch := fmt.Appendf(nil, `{"spec":{"lifetime":%q,"renewTime":%q}}`, longLife, time.Now().UTC().Format(time.RFC3339))
	return ignore(errorOf(t.api.tenancy.TenantClaims(t.name).Patch(ctx, t.ownClaim(), types.MergePatchType, patch, metav1.PatchOptions{})), apierrors.IsNotFound)
}

// keepPreview declares a TenantNamespace over a preview, and at once deletes the claim. The TenantNamespace is
// Offboarded, so that nothing but its being declared tells it from one that is about to be deleted.
func (t *tenant) keepPreview(ctx context.Context) error {
	claims := t.api.tenancy.TenantClaims(t.name)
	claim, err := find(ctx, claims, t.ownClaim())
	if claim == nil || t.namespace == "" || claim.DeletionTimestamp != nil || claim.Spec.Lifetime != longLife || reasonOf(claim) != v1alpha1.ReasonProvisioned {
		return err
	}
	t.kept++
	t.tally.add("previews kept")
	stored := apply.TenantNamespace(claim.Status.Namespace).WithSpec(apply.TenantNamespaceSpec().WithState(v1alpha1.StateOffboarded))
	if _, err := t.api.records.Apply(ctx, stored, userOptions); err != nil {
		return err
	}
	return claims.Delete(ctx, claim.Name, metav1.DeleteOptions{})
}

func reasonOf(claim *v1alpha1.TenantClaim) string {
	if ready := meta.FindStatusCondition(claim.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
		return ready.Reason
	}
	return ""
}
