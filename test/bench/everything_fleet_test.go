//go:build linux

package bench

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const (
	tenantsPerTeam    = 20
	tenantsPerPreview = 10

	previewProfile = "preview"
	// sampledLabel is on the tenants that get edited, so that a watch can leave out the rest.
	sampledLabel = "sampled"
)

var tenantProfiles = []string{"small", "medium", "large"}

// fleet is a trial whose tenants have teams, profiles, members, routes and previews.
type fleet struct {
	*trial
	teams []string
	// claimants are the tenants that have a claim before the controller starts.
	claimants []string
	// number is each tenant's place in line, which picks its team and its profile.
	number map[string]int
}

// newFleet turns previews on, and makes all but the TenantNamespaces.
func newFleet(t *trial) *fleet {
	f := &fleet{
		trial: t, teams: numbered("team", max(1, t.tenants/tenantsPerTeam)),
		claimants: t.waiting[:max(1, t.tenants/tenantsPerPreview)], number: map[string]int{},
	}
	for i, name := range slices.Concat(t.waiting, t.spare) {
		f.number[name] = i
	}
	t.env.ApplyYAML(t, t.env.Helm(t, "template", "fission-tenancy", testenv.Path("deploy/chart"), "--namespace="+testenv.ControllerNamespace, "--set=previews.enabled=true"))
	for i, name := range append([]string{previewProfile}, tenantProfiles...) {
		t.env.ApplyYAML(t, fmt.Sprintf(`{apiVersion: %s, kind: TenantProfile, metadata: {name: %s}, spec: {
			quota: {pods: %d, requests.cpu: %d}, containerDefaults: {requests: {cpu: 50m}, limits: {memory: 128Mi}}, networkIsolation: Isolated,
			routes: {hosts: ["$(NAMESPACE).example.com"], pathPrefixes: ["/$(NAMESPACE)"]}}}`, v1alpha1.SchemeGroupVersion, name, 10*(i+1), i+1))
	}
	t.each(f.teams, f.createTeam)
	t.each(f.claimants, func(ctx context.Context, tenant string) error { return f.createClaim(ctx, tenant, "pr-") })
	return f
}

func (f *fleet) createTeam(ctx context.Context, name string) error {
	_, err := f.env.Tenancy.TenancyV1alpha1().TenantTeams().Create(ctx, &v1alpha1.TenantTeam{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: v1alpha1.TenantTeamSpec{
			Members:  []v1alpha1.Member{{Kind: "Group", Name: name + "-developers", Role: v1alpha1.RoleDeveloper}},
			Budget:   v1alpha1.ResourceList{"pods": "5000", "requests.cpu": "500"},
			Previews: &v1alpha1.Previews{Profile: previewProfile, Max: new(int32(50))},
		},
	}, metav1.CreateOptions{})
	return err
}

func (f *fleet) createTenant(ctx context.Context, name string) error {
	i := f.number[name]
	profile := tenantProfiles[i%len(tenantProfiles)]
	tenant := &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
	tenant.Spec.Team, tenant.Spec.Profile = f.teams[i%len(f.teams)], profile
	tenant.Spec.Members = []v1alpha1.Member{{Kind: "User", Name: name + "-owner", Role: v1alpha1.RoleOwner}}
	if i < f.samples {
		tenant.Labels = map[string]string{sampledLabel: "true"}
	}
	_, err := f.env.Tenants().Create(ctx, tenant, metav1.CreateOptions{})
	return err
}

// createClaim makes a claim in a tenant. Its name is the prefix and the tenant's number.
func (f *fleet) createClaim(ctx context.Context, tenant, prefix string) error {
	claim := &v1alpha1.TenantClaim{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint(prefix, f.number[tenant])}, Spec: v1alpha1.TenantClaimSpec{Lifetime: "24h"}}
	_, err := f.env.Tenancy.TenancyV1alpha1().TenantClaims(tenant).Create(ctx, claim, metav1.CreateOptions{})
	return err
}
