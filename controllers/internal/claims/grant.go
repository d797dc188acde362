package claims

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/previews"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// grant makes what the claim's preview lacks, or says why it may not.
func (c *Controller) grant(ctx context.Context, p *preview) (done result, err error) {
	claim := p.claim
	if p.team != nil {
		c.granting.LockKey(p.team.Name)
		defer func() { _ = c.granting.UnlockKey(p.team.Name) }()
	}
	if !p.ownsNamespace() {
		claim.Status = v1alpha1.TenantClaimStatus{Conditions: claim.Status.Conditions}
	}
	tenant, wanted, refused := c.admit(ctx, p)
	if tenant == nil {
		return refused, nil
	}

	if err := c.addFinalizer(ctx, p); err != nil {
		return result{}, err
	}
	if !p.ownsNamespace() {
		// The status names the namespace before that exists, so that a crash cannot leave one that no claim accounts for.
		claim.Status.Namespace, claim.Status.Team, claim.Status.ExpiresAt = tenant.Name, p.team.Name, previews.Expiry(claim, p.team, time.Now())
		c.file(claim, true)
		if p.stored.Status.Namespace == tenant.Name {
			err = c.confirmClaim(ctx, p)
		} else {
			err = c.writeStatus(ctx, p, beingMade(tenant.Name))
		}
		if err != nil {
			return result{}, err
		}
		// The tenant controller would take over a namespace that somebody made in the meantime. A create cannot.
		namespace := plan.NewNamespace(tenant.Name, wanted)
		for _, key := range []string{v1alpha1.AnnotationClaim, v1alpha1.AnnotationClaimUID} {
			metav1.SetMetaDataAnnotation(&namespace.ObjectMeta, key, tenant.Annotations[key])
		}
		p.namespace, err = c.Kube.CoreV1().Namespaces().Create(ctx, namespace, apply.CreateOptions)
		if apierrors.IsAlreadyExists(err) {
			return result{}, watch.ErrStale
		} else if err != nil {
			return result{}, fmt.Errorf("cannot create namespace %s: %w", tenant.Name, err)
		}
		claim.Status.NamespaceUID = p.namespace.UID
		c.Namespaces.Observe(p.namespace)
	}

	if p.tenant, err = c.Tenancy.TenancyV1alpha1().TenantNamespaces().Create(ctx, tenant, apply.CreateOptions); err != nil {
		// It may have been made all the same, and must then count before the team's next claim is judged.
		return result{}, errors.Join(fmt.Errorf("cannot create TenantNamespace %s: %w", tenant.Name, err), c.readLive(ctx, p))
	}
	c.Tenants.Observe(p.tenant)
	// This keeps the room for it from the next claim. If another tenant was quicker, the preview's status will say so.
	_ = c.teams.Admit(p.tenant, wanted.Quota)
	c.Wake.Tenant(tenant.Name)
	return p.readiness(), nil
}

// admit returns the TenantNamespace of a claim's preview and the guardrails that it would get, or else the claim's refusal.
func (c *Controller) admit(ctx context.Context, p *preview) (tenant *v1alpha1.TenantNamespace, wanted v1alpha1.Guardrails, refused result) {
	var going bool
	request := previews.ClaimRequest{Claim: p.claim, Team: p.team, HasNamespace: p.ownsNamespace()}
	request.Parent, _ = c.Tenants.Named(p.claim.Namespace)
	request.IsTeam = func(name string) bool {
		_, found := c.teams.Cache.Named(name)
		return found
	}
	request.InUse = func(name string) bool {
		namespace, _ := c.Namespaces.Named(name)
		namesake, _ := c.Tenants.Named(name)
		if previews.MadeFor(p.claim, namespace) {
			namespace = nil
		}
		going = namespace != nil || namesake != nil
		return (namespace != nil && namespace.DeletionTimestamp == nil) || (namesake != nil && namesake.DeletionTimestamp == nil)
	}
	if p.team != nil {
		request.Previews, request.Going = c.placesTaken(p.team.Name, p.claim)
	}
	if problem := request.Refusal(); problem != nil {
		return nil, wanted, refuse(problem)
	}

	tenant = previews.Tenant(p.claim, p.team)
	if err := c.Refusal(tenant.Name); err != nil {
		return nil, wanted, refuse(&status.Problem{Reason: v1alpha1.ReasonNamespaceRefused, Message: err.Error()})
	}
	if going {
		return nil, wanted, waiting(v1alpha1.ReasonWaitingForDeletion, "An earlier namespace %s is still being deleted.", tenant.Name)
	}
	profile, _ := c.Profiles.Named(plan.Choose(tenant, nil).Name)
	resolved := plan.Resolve(plan.ProfileFacts{Tenant: tenant, Profile: profile})
	if resolved.Unresolved != nil {
		return nil, wanted, refusal(resolved.Unresolved.Reason,
			"TenantProfile %q, which TenantTeam %q names for its previews, does not exist: ask an administrator to create it.", tenant.Spec.Profile, p.team.Name)
	}
	if problem := c.teams.Fits(tenant, resolved.Wanted.Quota); problem != nil {
		return nil, wanted, refuse(problem)
	}
	if problem := c.routing.Obstacle(ctx, tenant, resolved); problem != nil && !p.ownsNamespace() {
		return nil, wanted, refuse(previews.RouteRefusal(tenant, resolved.Profile, problem.Reason))
	}
	if !p.ownsNamespace() && c.hasArchives(ctx, tenant.Name) {
		return nil, wanted, refusal(v1alpha1.ReasonNameTaken,
			"An earlier namespace %[1]s has left stored archives: give the claim another name, or ask an administrator to run kubectl tenancy archives %[1]s --delete.", tenant.Name)
	}
	return tenant, resolved.Wanted, result{}
}

func refuse(problem *status.Problem) result {
	return refusal(problem.Reason, "%s%s.", strings.ToUpper(problem.Message[:1]), problem.Message[1:])
}
