package soak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// census is what the cluster holds of all that tenants share or compete for. No model
// says who wins. The checks here say only that each loser had to lose, and that nothing is left over.
type census struct {
	*run
	differences

	records    map[string]*v1alpha1.TenantNamespace
	namespaces map[string]*corev1.Namespace
	teams      map[string]*v1alpha1.TenantTeam
	// claims are by UID.
	claims map[string]*v1alpha1.TenantClaim
	// pods has each namespace's quota, and members its FissionTenant.
	pods    map[string]int
	members map[string]*metav1.PartialObjectMetadata
	// routes are those that each namespace is marked with, or else those in its tenant's status.
	routes map[string][]string
	// isolated has the namespaces whose function pods have their NetworkPolicy.
	isolated map[string]*metav1.PartialObjectMetadata
}

func (r *run) checkShared(ctx context.Context) error {
	c, err := r.takeCensus(ctx)
	if err != nil {
		return err
	}
	c.checkBudgets()
	c.checkRoutes()
	c.checkClaims()
	c.checkPreviews()
	return errors.Join(c.differences[:min(5, len(c.differences))]...)
}

func (r *run) takeCensus(ctx context.Context) (*census, error) {
	var failure error
	name := func(object metav1.Object) string { return object.GetName() }
	ours := v1alpha1.SchemeGroupVersion.WithResource
	c := &census{
		run: r, pods: map[string]int{}, routes: map[string][]string{},
		isolated:   listOf[metav1.PartialObjectMetadata](ctx, r, networkingv1.SchemeGroupVersion.WithResource("networkpolicies"), metav1.Object.GetNamespace, &failure),
		records:    listOf[v1alpha1.TenantNamespace](ctx, r, ours("tenantnamespaces"), name, &failure),
		teams:      listOf[v1alpha1.TenantTeam](ctx, r, ours("tenantteams"), name, &failure),
		claims:     listOf[v1alpha1.TenantClaim](ctx, r, ours("tenantclaims"), func(claim metav1.Object) string { return string(claim.GetUID()) }, &failure),
		namespaces: listOf[corev1.Namespace](ctx, r, corev1.SchemeGroupVersion.WithResource("namespaces"), name, &failure),
		members:    listOf[metav1.PartialObjectMetadata](ctx, r, schema.GroupVersionResource{Group: "fission.io", Version: "v1", Resource: "fissiontenants"}, name, &failure),
	}
	quotas, quotasErr := r.api.CoreV1().ResourceQuotas("").List(ctx, metav1.ListOptions{FieldSelector: "metadata.name=" + strings.TrimPrefix(quota, "resourcequotas/")})
	if err := errors.Join(failure, quotasErr); err != nil {
		return nil, err
	}
	for _, quota := range quotas.Items {
		c.pods[quota.Namespace] = int(quota.Spec.Hard.Pods().Value())
	}
	for name, tenant := range c.records {
		c.routes[name] = cmp.Or(tenant.Status.Routes, &v1alpha1.Routes{}).PathPrefixes
	}
	for name, namespace := range c.namespaces {
		if namespace.Labels[v1alpha1.LabelTenant] != "" {
			c.routes[name] = routesOn(namespace)
		}
	}
	return c, nil
}

// listOf returns the run's objects of one resource. It adds an error to failure.
func listOf[T any](ctx context.Context, r *run, resource schema.GroupVersionResource, key func(metav1.Object) string, failure *error) map[string]*T {
	list, err := r.api.dynamic.Resource(resource).List(ctx, metav1.ListOptions{})
	if err != nil {
		*failure = errors.Join(*failure, err)
		return nil
	}
	objects := map[string]*T{}
	for _, object := range list.Items {
		if strings.HasPrefix(cmp.Or(object.GetNamespace(), object.GetName()), r.prefix) {
			objects[key(&object)] = as[T](&object)
		}
	}
	return objects
}

// expect is require for something of one name, and tells what led up to it.
func (c *census) expect(holds bool, name, format string, args ...any) {
	if !holds {
		c.require(false, "%s %s, after:\n  %s", name, fmt.Sprintf(format, args...), c.witness.trail(name))
	}
}

func (c *census) checkBudgets() {
	for name, team := range c.teams {
		sum, holdings := 0, map[string]int{}
		for tenant, stored := range c.records {
			status := stored.Status
			if (stored.Spec.Team == name || status.Team == name) && (status.Phase != v1alpha1.PhaseRemoved || status.Reason == v1alpha1.ReasonSuspended) {
				holdings[tenant] = c.pods[tenant]
				sum += c.pods[tenant]
			}
		}
		c.require(number(team.Status.Allotted["pods"]) == sum, "team %s says that it has allotted %v, and its tenants have %v", name, team.Status.Allotted, holdings)

		for tenant, pods := range holdings {
			stored := c.records[tenant]
			// The witness goes by what the statuses say, so that must be what is in place.
			allotted, wanted := number(stored.Status.Allotted["pods"]), number(c.podsOf(stored.Spec.Quota["pods"], stored.Spec.Profile))
			c.expect(allotted == pods || allotted == 0 && stored.Status.Phase != v1alpha1.PhaseActive, tenant, "was allotted %d pods, and has %d", allotted, pods)
			if stored.Spec.Team == name && stored.Status.Reason == v1alpha1.ReasonOverBudget {
				c.expect(wanted == 0 || sum-pods+wanted > number(team.Spec.Budget["pods"]), tenant,
					"is refused %d pods, though the team has %v of %v (%s)", wanted, holdings, team.Spec.Budget, stored.Status.Message)
			}
		}
	}
}

func (c *census) checkRoutes() {
	for tenant := range c.routes {
		// A tenant that was only released keeps its routes, with all else.
		c.expect(c.records[tenant] != nil || c.isolated[tenant] != nil, tenant, "was torn down, and still holds routes")
	}
	for tenant, stored := range c.records {
		held, contested := c.routes[tenant], contestedRoute(stored)
		for _, route := range cmp.Or(stored.Status.Routes, &v1alpha1.Routes{}).PathPrefixes {
			c.expect(slices.Contains(held, route), tenant, "says that it holds %s, and holds %v", route, held)
		}
		wanted := []string{"/" + tenant}
		if contested != "" {
			wanted = append(wanted, contested)
		}
		stopped := cmp.Or(c.namespaces[tenant], &corev1.Namespace{}).Annotations[v1alpha1.AnnotationStopped]
		switch (outcome{stored.Status.Phase, stored.Status.Reason}) {
		case active:
			c.expect(slices.Equal(slices.Sorted(slices.Values(held)), wanted), tenant, "is Active with routes %v, and asks for %v", held, wanted)
			c.expect(c.isolated[tenant] != nil && stopped == "", tenant, "is Active without its NetworkPolicies, or marked as %q", stopped)
		case suspended:
			c.expect(stopped == string(v1alpha1.StateSuspended), tenant, "is suspended, and marked as %q", stopped)
		case routeConflict:
			c.expect(rival(c.routes, tenant, contested) != "", tenant, "is refused route %s, which is free", contested)
		}
	}
}

// lastingReasons are those that a claim may have once all is quiet.
var lastingReasons = []string{
	v1alpha1.ReasonProvisioned, v1alpha1.ReasonExpired, v1alpha1.ReasonNameTaken,
	v1alpha1.ReasonOverBudget, v1alpha1.ReasonTooManyPreviews, v1alpha1.ReasonPreviewsNotAllowed,
}

func (c *census) checkClaims() {
	previews := map[string]int{}
	for _, claim := range c.claims {
		reason, preview := reasonOf(claim), claim.Status.Namespace
		// A preview is stopped for as long as the tenant that has its claim is.
		parent := c.records[claim.Namespace]
		parentStopped := parent != nil && parent.Spec.State != v1alpha1.StateOnboarded
		stopped := (reason == v1alpha1.ReasonSuspended || reason == v1alpha1.ReasonOffboarded) && (parent == nil || parentStopped)
		c.expect(claim.DeletionTimestamp == nil && (stopped || slices.Contains(lastingReasons, reason)), claim.Namespace, "has claim %s, which hangs: %+v", claim.Name, claim.Status)
		c.expect(!parentStopped || reason != v1alpha1.ReasonProvisioned, claim.Namespace, "is stopped, and the preview of its claim %s is served", claim.Name)
		c.expect(reason != v1alpha1.ReasonExpired || claim.Spec.Lifetime == shortLife, claim.Namespace, "has claim %s, which was renewed and stays expired", claim.Name)
		if renewal := claim.Spec.RenewTime; renewal != nil && reason == v1alpha1.ReasonProvisioned {
			life, _ := time.ParseDuration(string(claim.Spec.Lifetime))
			c.expect(!claim.Status.ExpiresAt.Time.Before(renewal.Add(life)), claim.Namespace, "has claim %s, renewed at %s, which expires at %s", claim.Name, renewal, claim.Status.ExpiresAt)
		}
		tenant := c.records[preview]
		c.expect((reason == v1alpha1.ReasonProvisioned) == (tenant != nil && tenant.Status.Phase == v1alpha1.PhaseActive), claim.Namespace,
			"has claim %s, which does not say what its preview %q is: %s", claim.Name, preview, reason)
		if preview != "" {
			previews[claim.Status.Team]++
			c.expect(claim.Spec.Lifetime == longLife, preview, "outlives its claim")
		}
	}
	for team, count := range previews {
		c.require(count <= mostPreviews, "team %s has %d previews", team, count)
	}
}

// checkPreviews accounts for all that bears a team's name.
func (c *census) checkPreviews() {
	isPreview := func(name string) bool { return strings.HasPrefix(name, c.prefix+"team") }
	for name, namespace := range c.namespaces {
		tenant, claim := c.records[name], c.claims[namespace.Annotations[v1alpha1.AnnotationClaimUID]]
		switch {
		case !isPreview(name):
		case strings.HasSuffix(name, takenName):
			c.expect(tenant == nil && len(namespace.Annotations) == 0, name, "was taken over by a claim")
		case tenant != nil && isDeclared(tenant):
			c.expect(namespace.Annotations[v1alpha1.AnnotationClaimUID] == "", name, "was kept, and may still be deleted")
		default:
			c.expect(claim != nil && claim.Status.Namespace == name, name, "is left over")
		}
	}
	for name := range c.records {
		c.expect(!isPreview(name) || c.namespaces[name] != nil, name, "has a TenantNamespace left over")
	}
	for name := range c.members {
		c.expect(!isPreview(name) || c.records[name] != nil && c.records[name].Status.Phase != v1alpha1.PhaseRemoved, name, "has a FissionTenant left over")
	}
}
