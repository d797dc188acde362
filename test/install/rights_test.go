package install

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// right is one verb on one resource, written as for kubectl. An empty name or namespace means any.
type right struct{ verb, resource, name, namespace string }

func expand(verbs, resources, names []string, namespace string) (rights []right) {
	if len(names) == 0 {
		names = []string{""}
	}
	for _, verb := range verbs {
		for _, resource := range resources {
			for _, name := range names {
				rights = append(rights, right{verb, resource, name, namespace})
			}
		}
	}
	return rights
}

func rightsOf(rules []rbacv1.PolicyRule, namespace string) (rights []right) {
	for _, rule := range rules {
		resources := slices.Clone(rule.NonResourceURLs)
		for _, group := range rule.APIGroups {
			for _, path := range rule.Resources {
				plural, _, _ := strings.Cut(path, "/")
				resources = append(resources, schema.GroupResource{Group: group, Resource: plural}.String()+path[len(plural):])
			}
		}
		rights = append(rights, expand(rule.Verbs, resources, rule.ResourceNames, namespace)...)
	}
	return rights
}

// role holds what the tests read of a Role, a ClusterRole or a binding of either.
type role struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Rules             []rbacv1.PolicyRule `json:"rules"`
	RoleRef           rbacv1.RoleRef      `json:"roleRef"`
	Subjects          []rbacv1.Subject    `json:"subjects"`
}

func renderRoles(t *testing.T, flags ...string) (roles []role) {
	t.Helper()
	for _, object := range testenv.ParseManifests(t, render(t, flags...)) {
		if object.GroupVersionKind().Group == rbacv1.GroupName {
			var r role
			testenv.Must(t, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &r))
			roles = append(roles, r)
		}
	}
	return roles
}

// grantedRights follows every binding of the chart that names the controller's account.
func grantedRights(t *testing.T, flags ...string) sets.Set[right] {
	t.Helper()
	roles, granted := renderRoles(t, flags...), sets.New[right]()
	for _, binding := range roles {
		if !slices.ContainsFunc(binding.Subjects, func(s rbacv1.Subject) bool { return s.Name == testenv.ControllerAccount }) {
			continue
		}
		i := slices.IndexFunc(roles, func(r role) bool { return r.Kind == binding.RoleRef.Kind && r.Name == binding.RoleRef.Name })
		if i < 0 {
			t.Fatalf("%s binds the controller to %s, which is not the chart's", binding.Name, binding.RoleRef.Name)
		}
		granted.Insert(rightsOf(roles[i].Rules, binding.Namespace)...)
	}
	return granted
}

// documentedRights reads the table of docs/reference/security.md, with or without the rows that need previews.
func documentedRights(t *testing.T, previews bool) sets.Set[right] {
	t.Helper()
	documented := sets.New[right]()
	for row := range strings.Lines(section(t, "reference/security.md", "The controller's rights")) {
		if !strings.HasPrefix(row, "| `") || (!previews && strings.Contains(row, "Previews only")) {
			continue
		}
		cells := strings.Split(row, "|")[1:]
		if len(cells) != 6 || strings.TrimSpace(cells[4]) == "" {
			t.Fatalf("docs/reference/security.md: a row needs resources, names, namespace, verbs and a reason: %s", row)
		}
		documented.Insert(expand(codeIn(cells[3]), codeIn(cells[0]), codeIn(cells[1]), strings.Trim(cells[2], " `"))...)
	}
	return documented
}

func TestThePageListsExactlyTheControllersRights(t *testing.T) {
	t.Parallel()
	for _, previews := range []bool{false, true} {
		granted, documented := grantedRights(t, fmt.Sprint("--set=previews.enabled=", previews)), documentedRights(t, previews)
		if granted.Len() == 0 {
			t.Fatal("the controller's account has no rights")
		}
		for missing := range granted.Difference(documented) {
			t.Errorf("with previews %t, docs/reference/security.md lacks %+v", previews, missing)
		}
		for extra := range documented.Difference(granted) {
			t.Errorf("with previews %t, docs/reference/security.md lists %+v, which is not granted", previews, extra)
		}
	}
}

func TestThePageNamesEveryRoleAndPolicy(t *testing.T) {
	t.Parallel()
	named := sets.New(codeIn(readPage(t, "reference/security.md"))...).Insert("fission-tenancy-controller")
	for _, object := range testenv.ParseManifests(t, render(t, everyFeature, "--set=security.allowedNamespacesOnly=true")) {
		if kind := object.GetKind(); (kind == "ClusterRole" || kind == "ValidatingAdmissionPolicy") && !named.Has(object.GetName()) {
			t.Errorf("docs/reference/security.md does not name the %s %s", kind, object.GetName())
		}
	}
}

func TestMembersSeeTheirOwnNamespaceAlone(t *testing.T) {
	t.Parallel()
	for _, role := range []string{"viewer", "developer", "owner"} {
		env.Kubectl(t, "create", "rolebinding", role, "--namespace=foreign", "--clusterrole=fission-tenancy-"+role, "--user="+role)
		env.WaitAllowed(t, testenv.Access{User: role, Verb: "get", Resource: "namespaces", Namespace: "foreign", Name: "foreign"})
		env.Kubectl(t, "get", "namespace", "foreign", "--as="+role)
		for _, args := range [][]string{{"get", "namespace", "team"}, {"get", "namespaces"}, {"label", "namespace", "foreign", "a=b"}} {
			if result := env.TryKubectl(t, "", append(args, "--as="+role)...); !strings.Contains(result.Stderr, "Forbidden") {
				t.Errorf("as %s, kubectl %q gives %+v", role, args, result)
			}
		}
	}
}

// With no policy to tell taking a member out from adding one, RBAC must refuse both.
func TestWithoutPoliciesMemberBindingsDropsTheRight(t *testing.T) {
	t.Parallel()
	rights := grantedRights(t, "--set=security.memberBindings=false,security.admissionPolicies=false")
	for role, want := range map[string]bool{"fetcher": true, "viewer": false, "developer": false, "owner": false} {
		if got := rights.Has(right{verb: "bind", resource: "clusterroles.rbac.authorization.k8s.io", name: "fission-tenancy-" + role}); got != want {
			t.Errorf("the controller may bind the role %s: %t", role, got)
		}
	}
}

func TestNoRoleIsBroad(t *testing.T) {
	t.Parallel()
	for r := range grantedRights(t, everyFeature) {
		if r.resource == "secrets" && r.verb != "create" && r.name == "" && r.namespace != testenv.ControllerNamespace {
			t.Errorf("the controller has %+v on every Secret", r)
		}
	}

	var all []right
	for _, role := range renderRoles(t, everyFeature) {
		all = append(all, rightsOf(role.Rules, "")...)
	}
	for _, r := range all {
		if strings.Contains(r.verb+r.resource, "*") || r.verb == "escalate" || r.verb == "impersonate" || (r.verb == "bind" && r.name == "") {
			t.Errorf("a role grants %+v", r)
		}
	}
}
