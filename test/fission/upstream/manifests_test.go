package upstream

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// One tenant and one controller live through each of Fission's versions and modes.
func TestManifests(t *testing.T) {
	dynamic := manifests(t, "install-1.27-dynamic.yaml")
	env := testenv.Start(t, testenv.Options{Install: true})
	env.StartController(t)
	env.CreateTenant(t, "team")

	t.Run("with no Fission our roles grant what its chart does", func(t *testing.T) {
		env.WaitReason(t, "team", v1alpha1.PhaseActive, v1alpha1.ReasonNoFission)
		checkAccess(t, env, "team", dynamic, "fetcher", "builder", "executor", "buildermgr", "router")
	})

	for _, version := range []string{"1.22", "1.27"} {
		t.Run("static "+version, func(t *testing.T) {
			chart := manifests(t, "install-"+version+"-static.yaml")
			env.Apply(t, manifests(t, "crds-"+version+".yaml.gz")...)
			env.Apply(t, chart...)
			applyMaster(t, env, standin.Namespace)
			command := "--version " + version + ".0 --reuse-values --set 'additionalFissionNamespaces={team}'"
			env.WaitFor(t, "team", command, func(tenant *v1alpha1.TenantNamespace) bool {
				return tenant.Status.Reason == v1alpha1.ReasonRestartRequired && strings.Contains(tenant.Status.Message, command)
			})

			setVariable(t, env, "FISSION_RESOURCE_NAMESPACES", "default,team")
			standin.FinishRollout(t, env)
			env.WaitReason(t, "team", v1alpha1.PhaseFailed, v1alpha1.ReasonAccessMissing)

			roles := mirror(t, chart, "team")
			env.Apply(t, roles...)
			if version != "1.22" {
				applyMaster(t, env, "team")
			}
			env.WaitReason(t, "team", v1alpha1.PhaseActive, v1alpha1.ReasonProvisioned)
			for _, role := range roles {
				testenv.Must(t, env.Resource(t, role.GroupVersionKind(), "team").Delete(ctx, role.GetName(), metav1.DeleteOptions{}))
			}
		})
	}

	t.Run("dynamic 1.27", func(t *testing.T) {
		installDynamic(t, env, 0)
		waitMode(t, env, "team", v1alpha1.FissionModeDynamic)
		_, err := standin.Client(t, env).Tenants().Get(ctx, "team", metav1.GetOptions{})
		testenv.Must(t, err)
		checkAccess(t, env, "team", dynamic, "fetcher", "builder", "executor", "buildermgr", "kubewatcher", "keda")
	})

	t.Run("a parked trigger passes the real schema and comes back as it was", func(t *testing.T) {
		standin.ApplyFunction(t, env, "team", "hello")
		env.ApplyYAML(t, `{apiVersion: fission.io/v1, kind: HTTPTrigger, metadata: {namespace: team, name: canary},
  spec: {relativeurl: /team/canary, methods: [GET], functionref: {type: function-weights, name: "", functionweights: {hello: 90, next: 10}}}}`)
		spec := func() string {
			return env.Kubectl(t, "get", "-n", "team", "httptrigger/canary", "-o", "jsonpath={.metadata.annotations}{.spec}")
		}
		before := spec()

		env.SetState(t, "team", v1alpha1.StateOffboarded)
		env.WaitPhase(t, "team", v1alpha1.PhaseRemoved)
		if spec() == before {
			t.Error("the trigger is not parked")
		}
		env.SetState(t, "team", v1alpha1.StateOnboarded)
		env.WaitPhase(t, "team", v1alpha1.PhaseActive)
		if diff := cmp.Diff(before, spec()); diff != "" {
			t.Error(diff)
		}
	})
}

// mirror gives the Roles and RoleBindings that the chart would make for a listed namespace.
func mirror(t *testing.T, chart []*unstructured.Unstructured, namespace string) (mirrored []*unstructured.Unstructured) {
	t.Helper()
	for _, object := range chart {
		if object.GetNamespace() != metav1.NamespaceDefault || !strings.HasPrefix(object.GetKind(), "Role") {
			continue
		}
		text, err := object.MarshalJSON()
		testenv.Must(t, err)
		moved := strings.ReplaceAll(string(text), `"namespace":"default"`, `"namespace":"`+namespace+`"`)
		mirrored = append(mirrored, testenv.ParseManifests(t, moved)...)
	}
	return mirrored
}

// checkAccess asks whether each account may do in a namespace all that the chart lets it do in default.
func checkAccess(t *testing.T, env *testenv.Env, namespace string, chart []*unstructured.Unstructured, accounts ...string) {
	t.Helper()
	chart = mirror(t, chart, namespace)
	rules := map[string][]rbacv1.PolicyRule{}
	for _, role := range typed[rbacv1.Role](t, chart, "Role") {
		rules[role.Name] = role.Rules
	}
	var questions []testenv.Access
	for _, binding := range typed[rbacv1.RoleBinding](t, chart, "RoleBinding") {
		if subject := binding.Subjects[0]; slices.Contains(accounts, strings.TrimPrefix(subject.Name, "fission-")) {
			questions = append(questions, expand(testenv.ServiceAccountUser(subject.Namespace, subject.Name), namespace, rules[binding.RoleRef.Name])...)
		}
	}
	if len(questions) == 0 {
		t.Fatal("the chart grants nothing")
	}
	testenv.Eventually(t, "the access that the chart gives", func() error {
		questions = slices.DeleteFunc(questions, func(access testenv.Access) bool { return env.Allowed(t, access) })
		if len(questions) > 0 {
			return fmt.Errorf("denied: %v", questions)
		}
		return nil
	})
}

func expand(user, namespace string, rules []rbacv1.PolicyRule) (questions []testenv.Access) {
	for _, rule := range rules {
		if slices.Contains(rule.Resources, "customresourcedefinitions") {
			continue // They have no namespace, so a Role cannot grant them.
		}
		for _, group := range rule.APIGroups {
			for _, name := range rule.Resources {
				resource, subresource, _ := strings.Cut(name, "/")
				for _, verb := range rule.Verbs {
					questions = append(questions, testenv.Access{User: user, Namespace: namespace, Verb: verb, Resource: resource + "." + group + "/" + subresource})
				}
			}
		}
	}
	return questions
}
