package manifest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/previews"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
)

// survey is all that says which namespaces are tenants.
type survey struct {
	controller     cluster.Controller
	installation   *fission.Installation
	fissionTenants []*fission.Tenant
	namespaces     map[string]*corev1.Namespace
	tenants        map[string]*v1alpha1.TenantNamespace
	profiles       map[string]*v1alpha1.TenantProfile
	teams          map[string]*v1alpha1.TenantTeam
	notes          []string
}

// Collect returns a manifest for each tenant, sorted by name, and notes on what it
// left out. It fails where it may have missed a tenant: a partial list in Git would
// have the other tenants pruned.
func Collect(ctx context.Context, client *cluster.Client, overrides cluster.Overrides) (manifests []*v1alpha1.TenantNamespace, notes []string, err error) {
	s := &survey{}
	if err := s.read(ctx, client, overrides); err != nil {
		return nil, nil, err
	}
	for _, name := range s.candidates() {
		if why := s.obstacle(name); why != "" {
			s.notes = append(s.notes, fmt.Sprintf("%s is left out: %s.", name, why))
		} else {
			manifests = append(manifests, s.manifest(name))
		}
	}
	if triggers, err := client.Triggers(ctx); err != nil {
		s.notes = append(s.notes, fmt.Sprintf("no routes are proposed: %v.", err))
	} else {
		s.addRoutes(manifests, triggers)
	}
	return manifests, s.notes, nil
}

// addRoutes widens the routes of each tenant to those that its HTTPTriggers use today.
func (s *survey) addRoutes(manifests []*v1alpha1.TenantNamespace, triggers []*fission.Trigger) {
	// The proposals start from what each tenant would hold once its manifest is applied.
	tenants := map[string]*v1alpha1.TenantNamespace{}
	maps.Copy(tenants, s.tenants)
	for _, manifest := range manifests {
		applied := manifest.DeepCopy()
		if stored := s.tenants[manifest.Name]; stored != nil {
			applied.CreationTimestamp, applied.Status = stored.CreationTimestamp, stored.Status
		}
		tenants[manifest.Name] = applied
	}
	sources := cluster.Sources{Namespaces: s.namespaces, Profiles: s.profiles, Teams: s.teams}
	assigned, _ := routes.Assign(sources.RouteAsks(tenants, s.controller))
	proposals, left := assigned.Propose(triggers)

	var proposed bool
	var hosts []string
	for _, manifest := range manifests {
		if proposal := proposals[manifest.Name]; proposal != nil {
			held := assigned.Of(manifest.Name).Hosts
			hosts = append(hosts, slices.DeleteFunc(slices.Clone(proposal.Hosts), func(host string) bool { return slices.Contains(held, host) })...)
			manifest.Spec.Routes, proposed = proposal, true
		}
		if why := left[manifest.Name]; why != "" {
			s.notes = append(s.notes, fmt.Sprintf("%s has an HTTPTrigger that no routes would admit: %s. Move it, or trust the tenant with routes.anywhere.", manifest.Name, why))
		}
	}
	if proposed {
		s.notes = append(s.notes, "routes are proposed from today's HTTPTriggers. A tenant may route only inside its own.")
	}
	if len(hosts) > 0 {
		s.notes = append(s.notes, "take the router's shared name, which must be nobody's, out of the proposed hosts if it is among them: "+strings.Join(hosts, ", ")+".")
	}
}

func (s *survey) read(ctx context.Context, client *cluster.Client, overrides cluster.Overrides) error {
	tenants, err := client.Tenants(ctx)
	if err != nil && !errors.Is(err, cluster.ErrNotInstalled) {
		return err
	}
	s.tenants = cluster.ByName(tenants)
	if s.controller, err = client.Controller(ctx, overrides); err != nil {
		return err
	}
	if s.installation, err = client.DetectFission(ctx, s.controller.FissionNamespace); err != nil {
		return err
	}
	if !s.installation.Installed() {
		s.notes = append(s.notes, fmt.Sprintf("no Fission is installed in namespace %s; if it is in another, pass --fission-namespace.", s.installation.Namespace))
	}
	if s.installation.Dynamic() {
		if s.fissionTenants, err = client.FissionTenants(ctx); err != nil {
			return err
		}
	}
	if s.namespaces, err = client.Namespaces(ctx); err != nil {
		return err
	}
	if s.teams, err = client.Teams(ctx); err != nil {
		return err
	}
	s.profiles, err = client.Profiles(ctx)
	return err
}

func (s *survey) candidates() []string {
	names := sets.New(s.installation.Listed()...)
	for _, tenant := range s.fissionTenants {
		if tenant.DeletionTimestamp == nil {
			names.Insert(tenant.Spec.Namespace)
		}
	}
	for name, namespace := range s.namespaces {
		if managed, _ := marks.Managed(namespace); managed {
			names.Insert(name)
		}
	}
	for name, stored := range s.tenants {
		// A declared TenantNamespace that is Offboarded counts too: it is what keeps a label from onboarding.
		if stored.Spec.State != v1alpha1.StateOffboarded || !marks.Enrolled(stored) {
			names.Insert(name)
		}
	}
	return sets.List(names)
}

// obstacle says why a namespace gets no manifest. It is empty where it gets one.
func (s *survey) obstacle(name string) string {
	tenant, namespace := s.tenants[name], s.namespaces[name]
	if tenant != nil {
		if _, preview := previews.Of(tenant); preview {
			return "it is a preview, which a manifest would keep for good"
		}
	}
	switch refusal := s.controller.Refusal(name); {
	case refusal != nil:
		return refusal.Error()
	case tenant != nil && tenant.DeletionTimestamp != nil:
		return "its TenantNamespace is being deleted"
	case tenant != nil && !marks.Enrolled(tenant):
		return ""
	case namespace == nil || namespace.GetDeletionTimestamp() != nil:
		return "the namespace does not exist, or is being deleted"
	case tenant != nil && tenant.Spec.State == v1alpha1.StateOffboarded:
		return "it was offboarded, though Fission may still serve it"
	}
	return ""
}

// manifest keeps the spec of a TenantNamespace that exists, so that applying it changes nothing about the tenant.
func (s *survey) manifest(name string) *v1alpha1.TenantNamespace {
	tenant := s.tenants[name].DeepCopy()
	if tenant == nil {
		tenant = &v1alpha1.TenantNamespace{Spec: v1alpha1.TenantNamespaceSpec{NamespacePolicy: v1alpha1.NamespacePolicyExisting}}
		if managed, _ := marks.Managed(s.namespaces[name]); managed {
			tenant.Labels = map[string]string{v1alpha1.LabelSource: v1alpha1.SourceLabel}
		}
	}
	// A declared TenantNamespace does not follow the namespace's label, so it must name the profile itself.
	if choice := plan.Choose(tenant, s.namespaces[name]); choice.ByLabel {
		if _, problem := choice.Accept(s.profiles[choice.Name]); problem == nil {
			tenant.Spec.Profile = choice.Name
		} else {
			s.notes = append(s.notes, fmt.Sprintf("%s is given no profile: its label names %s, which does not exist or cannot be picked by label.", name, choice.Name))
		}
	}
	bookkeeping := func(key, _ string) bool { return key == v1alpha1.LabelSource || cluster.IsToolKey(key) }
	maps.DeleteFunc(tenant.Labels, bookkeeping)
	maps.DeleteFunc(tenant.Annotations, bookkeeping)

	spec := tenant.Spec
	omit(&spec.State, v1alpha1.StateOnboarded)
	omit(&spec.NamespacePolicy, v1alpha1.NamespacePolicyCreate)
	omit(&spec.RemovalStrategy, v1alpha1.RemovalStrategyDispatchRemove)
	return &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: tenant.Labels, Annotations: tenant.Annotations}, Spec: spec}
}

// omit leaves out a field that has its default.
func omit[T ~string](field *T, byDefault T) {
	if *field == byDefault {
		*field = ""
	}
}
