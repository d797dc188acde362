package testenv

import (
	"context"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	tenancyclient "github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/typed/tenancy/v1alpha1"
)

// Tenants is the administrator's client for TenantNamespaces.
func (e *Env) Tenants() tenancyclient.TenantNamespaceInterface {
	return e.Tenancy.TenancyV1alpha1().TenantNamespaces()
}

// CreateTenant creates a TenantNamespace, after any edits to it.
func (e *Env) CreateTenant(t testing.TB, name string, edits ...func(*v1alpha1.TenantNamespace)) *v1alpha1.TenantNamespace {
	t.Helper()
	tenant := &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
	for _, edit := range edits {
		edit(tenant)
	}
	tenant, err := e.Tenants().Create(context.Background(), tenant, metav1.CreateOptions{})
	Must(t, err)
	return tenant
}

// Tenant reads a TenantNamespace.
func (e *Env) Tenant(t testing.TB, name string) *v1alpha1.TenantNamespace {
	t.Helper()
	tenant, err := e.Tenants().Get(context.Background(), name, metav1.GetOptions{})
	Must(t, err)
	return tenant
}

// SetState onboards or offboards a TenantNamespace, and does not wait for the result.
func (e *Env) SetState(t testing.TB, name string, state v1alpha1.State) {
	t.Helper()
	Update(t, e.Tenants(), name, func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.State = state })
}

// DeleteTenant deletes a TenantNamespace, and does not wait for it to go.
func (e *Env) DeleteTenant(t testing.TB, name string) {
	t.Helper()
	Must(t, e.Tenants().Delete(context.Background(), name, metav1.DeleteOptions{}))
}

// CreateNamespace creates a namespace. labels may be nil.
func (e *Env) CreateNamespace(t testing.TB, name string, labels map[string]string) *corev1.Namespace {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}}
	namespace, err := e.Kube.CoreV1().Namespaces().Create(context.Background(), namespace, metav1.CreateOptions{})
	Must(t, err)
	return namespace
}

// LabelNamespace sets a label on a namespace. An empty value takes the label off.
func (e *Env) LabelNamespace(t testing.TB, name, key, value string) {
	t.Helper()
	Update(t, e.Kube.CoreV1().Namespaces(), name, func(namespace *corev1.Namespace) {
		if value == "" {
			delete(namespace.Labels, key)
		} else {
			metav1.SetMetaDataLabel(&namespace.ObjectMeta, key, value)
		}
	})
}

// DeleteNamespace deletes a namespace, and does not wait for it to go.
func (e *Env) DeleteNamespace(t testing.TB, name string) {
	t.Helper()
	Must(t, e.Kube.CoreV1().Namespaces().Delete(context.Background(), name, metav1.DeleteOptions{}))
}

// Updater is the part of a typed client that Update needs.
type Updater[T any] interface {
	Get(ctx context.Context, name string, options metav1.GetOptions) (T, error)
	Update(ctx context.Context, object T, options metav1.UpdateOptions) (T, error)
}

// Update reads an object, edits it and writes it back, again after a conflict.
func Update[T any](t testing.TB, client Updater[T], name string, edit func(T)) (object T) {
	t.Helper()
	backoff := retry.DefaultRetry
	backoff.Steps = 50
	Must(t, retry.RetryOnConflict(backoff, func() (err error) {
		if object, err = client.Get(context.Background(), name, metav1.GetOptions{}); err != nil {
			return err
		}
		edit(object)
		object, err = client.Update(context.Background(), object, metav1.UpdateOptions{})
		return err
	}))
	return object
}
