package integration

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const othersFinalizer = "example.com/hold"

var tenantObjects = []string{
	"RoleBinding/fission-builder", "RoleBinding/fission-buildermgr-workload", "RoleBinding/fission-executor-workload",
	"RoleBinding/fission-fetcher", "RoleBinding/fission-fetcher-websocket", "RoleBinding/fission-router-dataplane",
	"ServiceAccount/fission-builder", "ServiceAccount/fission-fetcher",
}

// ours returns the UIDs of the objects in a namespace that have our labels.
func ours(t *testing.T, env *testenv.Env, namespace string) map[string]types.UID {
	t.Helper()
	options := metav1.ListOptions{LabelSelector: "app.kubernetes.io/managed-by=fission-tenancy,tenancy.fission.io/tenant=" + namespace}
	accounts, err := env.Kube.CoreV1().ServiceAccounts(namespace).List(t.Context(), options)
	testenv.Must(t, err)
	bindings, err := env.Kube.RbacV1().RoleBindings(namespace).List(t.Context(), options)
	testenv.Must(t, err)
	found := map[string]types.UID{}
	for _, account := range accounts.Items {
		found["ServiceAccount/"+account.Name] = account.UID
	}
	for _, binding := range bindings.Items {
		found["RoleBinding/"+binding.Name] = binding.UID
	}
	return found
}

func provisioned(t *testing.T, name string) error {
	t.Helper()
	if diff := cmp.Diff(tenantObjects, slices.Sorted(maps.Keys(ours(t, env, name)))); diff != "" {
		return fmt.Errorf("the objects of %s (-want +got):\n%s", name, diff)
	}
	return nil
}

func wantObjects(t *testing.T, name string, want map[string]types.UID) {
	t.Helper()
	if got := ours(t, env, name); !maps.Equal(got, want) {
		t.Errorf("%s has the objects %v, want %v", name, got, want)
	}
}

// grants has one right that each of a tenant's RoleBindings gives.
func grants(namespace string) []testenv.Access {
	fetcher, builder := testenv.ServiceAccountUser(namespace, "fission-fetcher"), testenv.ServiceAccountUser(namespace, "fission-builder")
	return []testenv.Access{
		{User: fetcher, Verb: "get", Resource: "packages.fission.io", Namespace: namespace},
		{User: fetcher, Verb: "create", Resource: "events", Namespace: namespace},
		{User: builder, Verb: "get", Resource: "packages.fission.io", Namespace: namespace},
		{User: testenv.ServiceAccountUser("fission", "fission-executor"), Verb: "create", Resource: "deployments.apps", Namespace: namespace},
		{User: testenv.ServiceAccountUser("fission", "fission-buildermgr"), Verb: "create", Resource: "deployments.apps", Namespace: namespace},
		{User: testenv.ServiceAccountUser("fission", "fission-router"), Verb: "watch", Resource: "endpointslices.discovery.k8s.io", Namespace: namespace},
	}
}

func waitGranted(t *testing.T, name string) {
	t.Helper()
	for _, grant := range grants(name) {
		env.WaitAllowed(t, grant)
	}
}

func waitRevoked(t *testing.T, name string) {
	t.Helper()
	wantObjects(t, name, nil)
	for _, grant := range grants(name) {
		env.WaitDenied(t, grant)
	}
}

// waitEvent waits for an Event about a TenantNamespace or a namespace.
func waitEvent(t *testing.T, kind, name, reason string) (event corev1.Event) {
	t.Helper()
	testenv.Eventually(t, "an Event "+reason+" about "+name, func() error {
		events, err := env.Kube.CoreV1().Events(metav1.NamespaceDefault).List(t.Context(), metav1.ListOptions{
			FieldSelector: "involvedObject.kind=" + kind + ",involvedObject.name=" + name + ",reason=" + reason,
		})
		if err != nil || len(events.Items) == 0 {
			return fmt.Errorf("there is none (%w)", err)
		}
		event = events.Items[0]
		return nil
	})
	return event
}

func wantNeverActive(t *testing.T, name string) {
	t.Helper()
	if slices.ContainsFunc(env.History(name), func(s v1alpha1.TenantNamespaceStatus) bool { return s.Phase == v1alpha1.PhaseActive }) {
		t.Errorf("%s was Active", name)
	}
}

func namespaceUID(t *testing.T, name string) types.UID {
	t.Helper()
	namespace, err := env.Kube.CoreV1().Namespaces().Get(t.Context(), name, metav1.GetOptions{})
	testenv.Must(t, err)
	return namespace.UID
}
