package soak

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// An object of a tenant is known as "<resource>/<name>". These are the controller's.
const (
	fetcherAccount = "serviceaccounts/fission-fetcher"
	builderAccount = "serviceaccounts/fission-builder"
	keys           = "secrets/fission-internal-auth-keys"
	quota          = "resourcequotas/fission-tenancy"
	viewers        = "rolebindings/fission-tenancy-viewer"
	developers     = "rolebindings/fission-tenancy-developer"
	// member is the FissionTenant, which has the tenant's name.
	member = "fissiontenants/"
)

// These are the users'. The first two take names that the controller wants.
const (
	foreignAccount = builderAccount
	squatter       = "rolebindings/fission-fetcher-websocket"
	foreignQuota   = "resourcequotas/theirs"
	userSecret     = "secrets/password"
	function       = "functions/hello"
	trigger        = "httptriggers/hello"
	pool           = "deployments/pool"
)

// grant is what a RoleBinding must say. An empty home is the tenant's namespace.
type grant struct{ role, home, account string }

var grants = map[string]grant{
	"rolebindings/fission-fetcher":             {"fission-fetcher-tenant-workload", "", "fission-fetcher"},
	"rolebindings/fission-fetcher-websocket":   {"fission-fetcher-websocket-tenant-workload", "", "fission-fetcher"},
	"rolebindings/fission-builder":             {"fission-builder-tenant-workload", "", "fission-builder"},
	"rolebindings/fission-executor-workload":   {"fission-executor-tenant-workload", standin.Namespace, "fission-executor"},
	"rolebindings/fission-buildermgr-workload": {"fission-buildermgr-tenant-workload", standin.Namespace, "fission-buildermgr"},
}

// access is what Active stands for.
var access = append([]string{fetcherAccount, builderAccount, keys, member}, slices.Sorted(maps.Keys(grants))...)

func (g grant) givenBy(binding *rbacv1.RoleBinding) bool {
	subject := rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: g.home, Name: g.account}
	if g.home == "" {
		subject.Namespace = binding.Namespace
	}
	return binding.RoleRef.Kind == "ClusterRole" && binding.RoleRef.Name == g.role && slices.Contains(binding.Subjects, subject)
}

var groups = map[string]string{
	"rolebindings": rbacv1.GroupName, "deployments": appsv1.GroupName,
	"fissiontenants": "fission.io", "functions": "fission.io", "httptriggers": "fission.io",
}

// locate returns a client and the name for one of the tenant's objects.
func (t *tenant) locate(id string) (dynamic.ResourceInterface, string) {
	resource, name, _ := strings.Cut(id, "/")
	all := t.api.dynamic.Resource(schema.GroupVersionResource{Group: groups[resource], Version: "v1", Resource: resource})
	if id == member {
		return all, t.name
	}
	return all.Namespace(t.name), name
}

// own applies an object as a user, from its fields in JSON.
func (t *tenant) own(ctx context.Context, id, apiVersion, kind, fields string) error {
	client, name := t.locate(id)
	body := fmt.Appendf(nil, `{"apiVersion":%q,"kind":%q,"metadata":{"name":%q},%s}`, apiVersion, kind, name, fields)
	object, err := client.Patch(ctx, name, types.ApplyPatchType, body, userOptions.ToPatchOptions())
	if err != nil {
		return err
	}
	return t.remember(id, object)
}

func (t *tenant) remember(id string, object metav1.Object) error {
	if t.owned == nil {
		t.owned = map[string]types.UID{}
	}
	if before := t.owned[id]; before != "" && before != object.GetUID() {
		return fmt.Errorf("the user's %s was lost", id)
	}
	t.owned[id] = object.GetUID()
	return nil
}

// deploy applies a user's objects as a GitOps tool would, parked or not.
func (t *tenant) deploy(ctx context.Context) error {
	route := pick(t.random, "hello", "hello-v2", "hello-v3")
	if err := t.needNamespace(ctx); err != nil {
		return err
	}
	err := t.own(ctx, trigger, "fission.io/v1", "HTTPTrigger", `"spec":{"relativeurl":"/`+t.name+`/hello","functionref":`+functionRef(route)+`}`)
	if err == nil {
		t.route = route
	}
	return errors.Join(
		// A tenant that lost a conflict over routes may have none, and one that is stopped takes no trigger.
		ignore(err, func(err error) bool {
			return err != nil && (strings.Contains(err.Error(), routes.PolicyName) || strings.Contains(err.Error(), "fission-tenancy-triggers"))
		}),
		t.own(ctx, userSecret, "v1", "Secret", `"stringData":{"password":"theirs"}`),
		t.own(ctx, function, "fission.io/v1", "Function", `"spec":{"environment":{"name":"`+t.sharedName()+`"}}`),
	)
}

func functionRef(name string) string { return fmt.Sprintf(`{"name":%q,"type":"name"}`, name) }

// serve does what Fission does for an Active tenant: it starts a pool, and puts its finalizer on the Function.
func (t *tenant) serve(ctx context.Context) error {
	replicas := pick[int32](t.random, 1, 3, 5)
	// An enrolled TenantNamespace can look Active while a removal is on its way.
	if !t.servable() || t.pool > 0 || t.declared == nil && len(t.history) > 1 {
		return nil
	}
	if err := t.deploy(ctx); err != nil {
		return err
	}
	if err := t.settle(ctx); err != nil {
		return err
	}
	labels := map[string]string{"executorType": "poolmgr"}
	deployment, err := t.api.AppsV1().Deployments(t.name).Create(ctx, &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Name: "pool", Labels: labels},
		Spec: appsv1.DeploymentSpec{Replicas: &replicas, Selector: &metav1.LabelSelector{MatchLabels: labels}, Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "registry.invalid/pool"}}},
		}},
	}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	t.pool = replicas
	return errors.Join(t.remember(pool, deployment), t.patch(ctx, function, `{"metadata":{"finalizers":["`+fission.FinalizerFunction+`"]}}`))
}

func (t *tenant) patch(ctx context.Context, id, patch string) error {
	client, name := t.locate(id)
	return errorOf(client.Patch(ctx, name, types.MergePatchType, []byte(patch), metav1.PatchOptions{}))
}

func (t *tenant) deleteObject(ctx context.Context) error {
	return t.deleteOurs(ctx, pick(t.random, append([]string{quota}, access...)...))
}

func (t *tenant) deleteOurs(ctx context.Context, id string) error {
	return t.tamper(id, func() error {
		client, name := t.locate(id)
		return client.Delete(ctx, name, metav1.DeleteOptions{})
	})
}

// tamper takes away a piece of access, unless that is a user's or is not there.
func (t *tenant) tamper(id string, do func() error) error {
	if t.owned[id] != "" {
		return nil
	}
	t.history[len(t.history)-1] += " " + id
	retract := t.witness.expectLoss(t.name, id)
	err := do()
	if err != nil {
		retract()
	}
	return ignore(err, apierrors.IsNotFound)
}

func (t *tenant) editObject(ctx context.Context) error {
	edit := pick(t.random,
		[2]string{"rolebindings/fission-fetcher", `{"subjects":[{"kind":"User","name":"stranger"}]}`},
		[2]string{"rolebindings/fission-executor-workload", `{"subjects":null}`},
		[2]string{keys, `{"data":{"fetcherKey":"d3Jvbmc=","storageKey":null}}`},
		[2]string{fetcherAccount, `{"metadata":{"labels":null}}`},
		[2]string{quota, `{"spec":{"hard":{"pods":"999"}}}`},
	)
	if _, revokes := grants[edit[0]]; revokes {
		return t.tamper(edit[0], func() error { return t.patch(ctx, edit[0], edit[1]) })
	}
	t.history[len(t.history)-1] += " " + edit[0]
	return ignore(t.patch(ctx, edit[0], edit[1]), apierrors.IsNotFound)
}

// applyForeignQuota sets the user's own quota. One on CPU refuses Fission's pods, since nothing gives them default resources.
func (t *tenant) applyForeignQuota(ctx context.Context) error {
	resource := pick(t.random, "pods", "pods", "requests.cpu")
	if t.namespace == "" {
		return nil
	}
	t.choked = resource != "pods"
	return t.own(ctx, foreignQuota, "v1", "ResourceQuota", fmt.Sprintf(`"spec":{"hard":{%q:"50"}}`, resource))
}

func (t *tenant) addForeignAccount(ctx context.Context) error {
	return t.replace(ctx, foreignAccount, `{"apiVersion":"v1","kind":"ServiceAccount"}`)
}

// toggleSquatter makes or deletes a user's RoleBinding that has one of our names and grants something else.
func (t *tenant) toggleSquatter(ctx context.Context) error {
	if t.squatted() {
		delete(t.owned, squatter)
		client, name := t.locate(squatter)
		return client.Delete(ctx, name, metav1.DeleteOptions{})
	}
	return t.replace(ctx, squatter, `{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"RoleBinding","roleRef":{"kind":"ClusterRole","name":"view"}}`)
}

// replace puts a user's object in the place of the controller's, unless the controller is quicker.
func (t *tenant) replace(ctx context.Context, id, manifest string) error {
	if t.namespace == "" || t.owned[id] != "" {
		return nil
	}
	client, name := t.locate(id)
	object := &unstructured.Unstructured{}
	if err := errors.Join(object.UnmarshalJSON([]byte(manifest)), t.deleteOurs(ctx, id)); err != nil {
		return err
	}
	object.SetName(name)
	object, err := client.Create(ctx, object, metav1.CreateOptions{})
	if err != nil {
		return ignore(err, apierrors.IsAlreadyExists)
	}
	return t.remember(id, object)
}

func isMarked(object metav1.Object, tenant string) bool {
	labels := object.GetLabels()
	return labels[v1alpha1.LabelManagedBy] == v1alpha1.ManagedBy && labels[v1alpha1.LabelTenant] == tenant &&
		object.GetAnnotations()[v1alpha1.LabelTenant] == tenant && len(object.GetOwnerReferences()) == 0
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }
