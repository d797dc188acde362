package guardrails

import (
	"context"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/fakecluster"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

func TestWhoGetsAndLosesAccess(t *testing.T) {
	const owner, viewer = "fission-tenancy-owner", "fission-tenancy-viewer"
	const ann, bob, eve = "{kind: User, name: ann, role: Owner}", "{kind: User, name: bob, role: Owner}", "{kind: User, name: eve, role: Viewer}"
	for name, c := range map[string]struct {
		do func(context.Context, *apply.Scope) error
		// Each case starts with ann as an Owner, and eve as a Viewer.
		spec string
		want []string
	}{
		"nothing changes":            {enforceMembers, "members: [" + ann + "," + eve + "]", []string{"ann", "eve"}},
		"one takes another's place":  {enforceMembers, "members: [" + bob + "," + eve + "]", []string{"bob", "eve"}},
		"all are taken out":          {enforceMembers, "members: []", nil},
		"the profile is missing":     {enforceMembers, "profile: gone, members: [" + ann + "," + bob + "]", []string{"ann"}},
		"the namespace is protected": {Narrow, "members: [" + bob + "," + eve + "]", []string{"eve"}},
		"an offboarding begins":      {LockOut, "members: [" + ann + "," + eve + "]", []string{"eve"}},
		"an offboarding ends":        {RemoveMembers, "members: [" + ann + "," + eve + "]", nil},
	} {
		t.Run(name, func(t *testing.T) {
			fake := fakecluster.New(cluster.Settings{}, fakecluster.Role(owner), fakecluster.Role(viewer))
			fake.Run(t)
			scope := func(spec string) *apply.Scope {
				return fake.Scope(t, expect.YAML[*v1alpha1.TenantNamespace](t, "{metadata: {name: a}, spec: {"+spec+"}}"))
			}
			expect.Equal(t, nil, enforceMembers(t.Context(), scope("members: ["+ann+","+eve+"]")))

			expect.Equal(t, nil, c.do(t.Context(), scope(c.spec)))
			var got []string
			for _, role := range []string{owner, viewer} {
				if binding, err := fake.Kube.RbacV1().RoleBindings("a").Get(t.Context(), role, metav1.GetOptions{}); err == nil {
					for _, subject := range binding.Subjects {
						got = append(got, subject.Name)
					}
				}
			}
			expect.Equal(t, c.want, got)
		})
	}
}

func TestIsolationIsNotLoosenedWhileTheProfileIsMissing(t *testing.T) {
	fake := fakecluster.New(cluster.Settings{})
	fake.Run(t)
	enforce := func(spec string) []string {
		tenant := expect.YAML[*v1alpha1.TenantNamespace](t, "{metadata: {name: a}, spec: {"+spec+"}}")
		expect.Equal(t, nil, enforceIsolation(t.Context(), fake.Scope(t, tenant)))
		return fake.Writes()
	}
	expect.Equal(t, []string{"create networkpolicies fission-tenancy", "create networkpolicies fission-tenancy-functions"}, enforce("networkIsolation: Isolated"))
	expect.Equal(t, nil, enforce("profile: gone"))
	expect.Equal(t, []string{"delete networkpolicies fission-tenancy"}, enforce(""))
	expect.Equal(t, []string{"delete networkpolicies fission-tenancy-functions"}, enforce("networkIsolation: Open"))
}
