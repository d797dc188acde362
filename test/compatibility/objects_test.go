package compatibility

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/yaml"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const tenantKind = "TenantNamespace"

// kinds are those that the release wrote, in an order in which they can be created.
var kinds = []schema.GroupVersionKind{
	{Version: "v1", Kind: "Namespace"},
	{Version: "v1", Kind: "ServiceAccount"},
	{Version: "v1", Kind: "Secret"},
	{Group: "rbac.authorization.k8s.io", Version: "v1", Kind: "RoleBinding"},
	{Group: "networking.k8s.io", Version: "v1", Kind: "NetworkPolicy"},
	{Group: "apps", Version: "v1", Kind: "Deployment"},
	{Group: "fission.io", Version: "v1", Kind: "FissionTenant"},
	{Group: "fission.io", Version: "v1", Kind: "Function"},
	{Group: "fission.io", Version: "v1", Kind: "HTTPTrigger"},
	{Version: "v1", Kind: "LimitRange"},
	{Version: "v1", Kind: "ResourceQuota"},
	v1alpha1.SchemeGroupVersion.WithKind("TenantProfile"),
	v1alpha1.SchemeGroupVersion.WithKind("TenantTeam"),
	v1alpha1.SchemeGroupVersion.WithKind(tenantKind),
}

// stored lists the objects of those kinds, but for what Kubernetes, Helm or the manifests made.
func stored(t *testing.T, env *testenv.Env) (objects []*unstructured.Unstructured) {
	t.Helper()
	system := func(namespace string) bool {
		return namespace == metav1.NamespaceDefault || strings.HasPrefix(namespace, "kube-") || strings.HasPrefix(namespace, "fission")
	}
	for _, kind := range kinds {
		resource, _ := meta.UnsafeGuessKindToResource(kind)
		list, err := env.Dynamic.Resource(resource).List(t.Context(), metav1.ListOptions{LabelSelector: v1alpha1.LabelManagedBy + "!=Helm"})
		testenv.Must(t, err)
		for _, object := range list.Items {
			namedDefault := kind.Kind == "ServiceAccount" && object.GetName() == "default"
			if !system(object.GetNamespace()) && !namedDefault && (kind.Kind != "Namespace" || !system(object.GetName())) {
				objects = append(objects, &object)
			}
		}
	}
	return objects
}

// dump prints one object to a line. It keeps the managedFields, since they say who declared a tenant and who owns a route.
func dump(t *testing.T, env *testenv.Env) (documents []byte) {
	t.Helper()
	for _, object := range stored(t, env) {
		object.SetResourceVersion("")
		if object.GetKind() != tenantKind {
			delete(object.Object, "status")
		}
		if kind := object.GetKind(); kind != tenantKind && kind != "HTTPTrigger" {
			object.SetManagedFields(nil)
		}
		line, err := json.Marshal(object)
		testenv.Must(t, err)
		documents = slices.Concat(documents, []byte("---\n"), line, []byte("\n"))
	}
	return documents
}

// restore stores recorded objects again, in their order. installFission runs once the namespaces exist.
func restore(t *testing.T, env *testenv.Env, file string, installFission func()) (objects []*unstructured.Unstructured) {
	t.Helper()
	recorded := testenv.ReadManifests(t, "test/compatibility/testdata/"+file)
	for i, object := range recorded {
		if i > 0 && recorded[i-1].GetKind() == "Namespace" && object.GetKind() != "Namespace" {
			installFission()
		}
		client := env.Resource(t, object.GroupVersionKind(), object.GetNamespace())
		fresh := object.DeepCopy()
		fresh.SetUID("")
		unstructured.RemoveNestedField(fresh.Object, "spec", "deletionProtection") // It would refuse the deletion below.
		created, err := client.Create(t.Context(), fresh, metav1.CreateOptions{})
		testenv.Must(t, err)
		if object.GetKind() == tenantKind {
			restoreTenant(t, env, asTenant(t, object))
		}
		if owners := object.GetManagedFields(); owners != nil {
			// Creating an object makes the creator the owner of every field.
			testenv.Must(t, retry.RetryOnConflict(retry.DefaultRetry, func() error {
				if created, err = client.Get(t.Context(), object.GetName(), metav1.GetOptions{}); err == nil {
					created.SetManagedFields(owners)
					created, err = client.Update(t.Context(), created, metav1.UpdateOptions{})
				}
				return err
			}))
		}
		objects = append(objects, created)
	}
	return objects
}

// restoreTenant adds what no create can set. Of the status it changes only what the API server assigns anew.
func restoreTenant(t *testing.T, env *testenv.Env, recorded *v1alpha1.TenantNamespace) {
	t.Helper()
	if recorded.DeletionTimestamp != nil {
		env.DeleteTenant(t, recorded.Name)
	}
	tenant := testenv.Update(t, env.Tenants(), recorded.Name, func(tenant *v1alpha1.TenantNamespace) { tenant.Spec = recorded.Spec })
	tenant.Status = recorded.Status
	tenant.Status.ObservedGeneration = tenant.Generation
	for i := range tenant.Status.Conditions {
		tenant.Status.Conditions[i].ObservedGeneration = tenant.Generation
	}
	if namespace, err := env.Kube.CoreV1().Namespaces().Get(t.Context(), tenant.Name, metav1.GetOptions{}); !apierrors.IsNotFound(err) {
		testenv.Must(t, err)
		tenant.Status.NamespaceUID = namespace.UID
	}
	_, err := env.Tenants().UpdateStatus(t.Context(), tenant, metav1.UpdateOptions{})
	testenv.Must(t, err)
}

func asTenant(t *testing.T, object *unstructured.Unstructured) *v1alpha1.TenantNamespace {
	t.Helper()
	tenant := &v1alpha1.TenantNamespace{}
	stored, err := object.MarshalJSON()
	testenv.Must(t, err)
	testenv.Must(t, yaml.UnmarshalStrict(stored, tenant))
	return tenant
}
