package install

import (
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

// grantedRights follows every binding that names the controller's account.
func grantedRights(t *testing.T, env *testenv.Env) sets.Set[right] {
	t.Helper()
	rbac, granted := env.Kube.RbacV1(), sets.New[right]()
	add := func(subjects []rbacv1.Subject, ref rbacv1.RoleRef, namespace string) {
		switch {
		case !slices.ContainsFunc(subjects, func(s rbacv1.Subject) bool { return s.Name == testenv.ControllerAccount }):
		case ref.Kind == "Role":
			role, err := rbac.Roles(namespace).Get(t.Context(), ref.Name, metav1.GetOptions{})
			testenv.Must(t, err)
			granted.Insert(rightsOf(role.Rules, namespace)...)
		default:
			role, err := rbac.ClusterRoles().Get(t.Context(), ref.Name, metav1.GetOptions{})
			testenv.Must(t, err)
			granted.Insert(rightsOf(role.Rules, namespace)...)
		}
	}
	clusterWide, err := rbac.ClusterRoleBindings().List(t.Context(), metav1.ListOptions{})
	testenv.Must(t, err)
	for _, binding := range clusterWide.Items {
		add(binding.Subjects, binding.RoleRef, "")
	}
	local, err := rbac.RoleBindings("").List(t.Context(), metav1.ListOptions{})
	testenv.Must(t, err)
	for _, binding := range local.Items {
		add(binding.Subjects, binding.RoleRef, binding.Namespace)
	}
	return granted
}

func documentedRights(t *testing.T) sets.Set[right] {
	t.Helper()
	documented := sets.New[right]()
	for row := range strings.Lines(section(t, "security.md", "The controller's rights")) {
		if !strings.HasPrefix(row, "| `") {
			continue
		}
		cells := strings.Split(row, "|")[1:]
		if len(cells) != 6 || strings.TrimSpace(cells[4]) == "" {
			t.Fatalf("docs/security.md: a row needs resources, names, namespace, verbs and a reason: %s", row)
		}
		documented.Insert(expand(codeIn(cells[3]), codeIn(cells[0]), codeIn(cells[1]), strings.Trim(cells[2], " `"))...)
	}
	return documented
}

func TestThePageListsExactlyTheControllersRights(t *testing.T) {
	t.Parallel()
	granted, documented := grantedRights(t, env), documentedRights(t)
	if granted.Len() == 0 {
		t.Fatal("the controller's account has no rights")
	}
	for missing := range granted.Difference(documented) {
		t.Errorf("docs/security.md lacks %+v", missing)
	}
	for extra := range documented.Difference(granted) {
		t.Errorf("docs/security.md lists %+v, which is not granted", extra)
	}
}

func TestThePageNamesEveryRoleAndPolicy(t *testing.T) {
	t.Parallel()
	named := sets.New(codeIn(readPage(t, "security.md"))...).Insert("fission-tenancy-controller")
	for _, object := range testenv.ParseManifests(t, env.Helm(t, slices.Concat(template, []string{everyFeature, "--set=security.allowedNamespacesOnly=true"})...)) {
		if kind := object.GetKind(); (kind == "ClusterRole" || kind == "ValidatingAdmissionPolicy") && !named.Has(object.GetName()) {
			t.Errorf("docs/security.md does not name the %s %s", kind, object.GetName())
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
	rendered := env.Helm(t, slices.Concat(template, []string{"--set=security.memberBindings=false,security.admissionPolicies=false"})...)
	var rights []right
	for _, object := range testenv.ParseManifests(t, rendered) {
		if object.GetKind() == "ClusterRole" && object.GetName() == "fission-tenancy-controller" {
			var role rbacv1.ClusterRole
			testenv.Must(t, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &role))
			rights = rightsOf(role.Rules, "")
		}
	}
	for role, want := range map[string]bool{"fetcher": true, "viewer": false, "developer": false, "owner": false} {
		if got := slices.Contains(rights, right{verb: "bind", resource: "clusterroles.rbac.authorization.k8s.io", name: "fission-tenancy-" + role}); got != want {
			t.Errorf("the controller may bind the role %s: %t", role, got)
		}
	}
}

func TestNoRoleIsBroad(t *testing.T) {
	t.Parallel()
	controller := grantedRights(t, env).UnsortedList()
	for _, r := range controller {
		if r.resource == "secrets" && r.verb != "create" && r.name == "" {
			t.Errorf("the controller has %+v on every Secret", r)
		}
	}

	roles, err := env.Kube.RbacV1().ClusterRoles().List(t.Context(), metav1.ListOptions{LabelSelector: "app.kubernetes.io/name=fission-tenancy"})
	testenv.Must(t, err)
	all := controller
	for _, role := range roles.Items {
		all = append(all, rightsOf(role.Rules, "")...)
	}
	for _, r := range all {
		if strings.Contains(r.verb+r.resource, "*") || r.verb == "escalate" || r.verb == "impersonate" || (r.verb == "bind" && r.name == "") {
			t.Errorf("a role grants %+v", r)
		}
	}
}
