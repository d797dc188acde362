package access

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

func TestTheBindingsAreTheTruth(t *testing.T) {
	var given struct {
		Tenant   *v1alpha1.TenantNamespace
		Bindings []*rbacv1.RoleBinding
	}
	if err := yaml.UnmarshalStrict([]byte(`
tenant:
  metadata: {name: a}
  spec: {profile: gone, members: [{kind: ServiceAccount, name: ci, role: Developer}, {kind: User, name: late, role: Owner}]}
bindings:
- metadata: {name: fission-tenancy-developer, labels: {tenancy.fission.io/tenant: a, app.kubernetes.io/managed-by: fission-tenancy}}
  roleRef: {kind: ClusterRole, name: fission-tenancy-developer}
  subjects: [{kind: ServiceAccount, namespace: a, name: ci}, {kind: Group, name: held}]
- metadata: {name: by-hand}
  roleRef: {kind: ClusterRole, name: fission-tenancy-developer}
  subjects: [{kind: ServiceAccount, name: ci}]
- metadata: {name: a-namesake}
  roleRef: {kind: Role, name: fission-tenancy-owner}
  subjects: [{kind: User, name: nobody}]`), &given); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, grant := range Of(given.Tenant, &cluster.Sources{}, given.Bindings) {
		got = append(got, fmt.Sprintln(grant.Role, grant.Subject(), grant.From, grant.Bound))
	}
	want := []string{
		"Owner late [tenant] false\n",
		"Developer held [RoleBinding fission-tenancy-developer] true\n",
		"Developer system:serviceaccount:a:ci [tenant RoleBinding by-hand] true\n",
		"Role/fission-tenancy-owner nobody [RoleBinding a-namesake] true\n",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
