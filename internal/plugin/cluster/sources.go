package cluster

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
)

var definitions = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}

// Sources are the objects, beside its TenantNamespace, that a tenant's guardrails come from.
type Sources struct {
	Profiles   map[string]*v1alpha1.TenantProfile
	Teams      map[string]*v1alpha1.TenantTeam
	Namespaces map[string]*corev1.Namespace
	// definition is the UID of the profiles' CRD. It is nil where the user may not read that.
	definition *types.UID
}

// Sources reads them for some tenants, or for all where none is named.
func (c *Client) Sources(ctx context.Context, tenants ...string) (*Sources, error) {
	s := &Sources{}
	var reads errgroup.Group
	reads.Go(func() (err error) { s.Profiles, err = c.Profiles(ctx); return err })
	reads.Go(func() (err error) { s.Teams, err = c.Teams(ctx); return err })
	reads.Go(func() (err error) { s.Namespaces, err = c.Namespaces(ctx, tenants...); return err })
	reads.Go(func() error {
		switch crd, err := c.metadata.Resource(definitions).Get(ctx, plan.ProfileDefinition, metav1.GetOptions{}); {
		case err == nil && crd.DeletionTimestamp == nil:
			s.definition = &crd.UID
		case err == nil || apierrors.IsNotFound(err):
			s.definition = new(types.UID)
		case !apierrors.IsForbidden(err):
			return err
		}
		return nil
	})
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	return s, nil
}

// Resolve says which guardrails a tenant is to have, as the controller works it out.
func (s *Sources) Resolve(tenant *v1alpha1.TenantNamespace) plan.Resolution {
	facts := s.facts(tenant)
	return facts.WithTeam(plan.Resolve(facts), s.Teams[tenant.Spec.Team])
}

// Inherited returns what a tenant has from its profile alone.
func (s *Sources) Inherited(tenant *v1alpha1.TenantNamespace) v1alpha1.Guardrails {
	return plan.Resolve(s.facts(tenant)).Inherited
}

func (s *Sources) facts(tenant *v1alpha1.TenantNamespace) plan.ProfileFacts {
	namespace := s.Namespaces[tenant.Name]
	facts := plan.ProfileFacts{
		Tenant: tenant, Before: plan.Carried(tenant.Status), Namespace: namespace, Profile: s.Profiles[plan.Choose(tenant, namespace).Name],
	}
	if facts.Definition = facts.Before.ProfileDefinitionUID; s.definition != nil {
		facts.Definition = *s.definition
	}
	return facts
}

// TeamMembers returns the members that a tenant has from its team.
func (s *Sources) TeamMembers(tenant *v1alpha1.TenantNamespace) []v1alpha1.Member {
	if team := s.Teams[tenant.Spec.Team]; team != nil {
		members, _ := plan.TeamMembers(tenant, team)
		return members
	}
	return nil
}

// Origins lists the guardrails that a tenant is to have, and where each comes from.
func (s *Sources) Origins(tenant *v1alpha1.TenantNamespace) []plan.Entry {
	return plan.Origins(tenant.Spec, s.Inherited(tenant), s.TeamMembers(tenant))
}

// Name names an origin as users are told it: "tenant", "team NAME" or "profile NAME".
func (s *Sources) Name(origin plan.Origin, tenant *v1alpha1.TenantNamespace) string {
	switch origin {
	case plan.FromTeam:
		return "team " + tenant.Spec.Team
	case plan.FromProfile:
		return "profile " + plan.Choose(tenant, s.Namespaces[tenant.Name]).Name
	default:
		return string(origin)
	}
}

// RouteAsks lists what each of some tenants asks for, and what the other namespaces hold.
func (s *Sources) RouteAsks(tenants map[string]*v1alpha1.TenantNamespace, controller Controller) (asks []routes.Ask) {
	for name, tenant := range tenants {
		if controller.Refusal(name) == nil {
			asks = append(asks, routes.AskOf(tenant, s.Namespaces[name], s.Resolve(tenant)))
		} else {
			asks = append(asks, routes.Holding(name, tenant, s.Namespaces[name]))
		}
	}
	for name, namespace := range s.Namespaces {
		if _, marked := marks.GrantOf(namespace); marked && tenants[name] == nil {
			asks = append(asks, routes.Holding(name, nil, namespace))
		}
	}
	return asks
}

// Profiles reads the TenantProfiles, by name. Without their CRD there are none.
func (c *Client) Profiles(ctx context.Context) (map[string]*v1alpha1.TenantProfile, error) {
	all, err := orNone(list[*v1alpha1.TenantProfile](c.Tenancy.TenantProfiles().List(ctx, metav1.ListOptions{})))
	return ByName(all), err
}

// Teams is Profiles for TenantTeams.
func (c *Client) Teams(ctx context.Context) (map[string]*v1alpha1.TenantTeam, error) {
	all, err := orNone(list[*v1alpha1.TenantTeam](c.Tenancy.TenantTeams().List(ctx, metav1.ListOptions{})))
	return ByName(all), err
}

// PickedProfile returns the profile that a tenant has by its namespace's label, and that it must name
// itself once it is declared. It is empty where the label names none, or one that a label may not pick.
func (c *Client) PickedProfile(ctx context.Context, tenant *v1alpha1.TenantNamespace) (string, error) {
	switch before := plan.Carried(tenant.Status); {
	case tenant.Spec.Profile != "" || tenant.Labels[v1alpha1.LabelSource] == "":
		return "", nil
	case !marks.Enrolled(tenant) && before.ProfileSource == v1alpha1.ProfileFromLabel:
		return before.Profile, nil // A manifest has declared it, and the controller keeps it on that profile.
	case !marks.Enrolled(tenant):
		return "", nil
	}
	namespaces, err := c.Namespaces(ctx, tenant.Name)
	if err != nil {
		return "", fmt.Errorf("see whether the namespace's label picks a profile: %w", err)
	}
	choice := plan.Choose(tenant, namespaces[tenant.Name])
	if !choice.ByLabel {
		return "", nil
	}
	profiles, err := c.Profiles(ctx)
	if err != nil {
		return "", fmt.Errorf("read the profile that the namespace's label picks: %w", err)
	}
	if _, problem := choice.Accept(profiles[choice.Name]); problem != nil {
		return "", nil
	}
	return choice.Name, nil
}
