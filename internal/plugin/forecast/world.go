package forecast

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

// World is all that the controller's verdict on the tenants depends on.
type World struct {
	cluster.Sources
	Setup       *cluster.Setup
	Tenants     map[string]*v1alpha1.TenantNamespace
	Quotas      map[string][]*corev1.ResourceQuota
	LimitRanges map[string][]*corev1.LimitRange
	Bindings    map[string][]*rbacv1.RoleBinding

	extras
}

// Observe reads the world. It reads all tenants, since a budget or a route that one takes is denied to another.
func Observe(ctx context.Context, client *cluster.Client, overrides cluster.Overrides) (*World, error) {
	tenants, err := client.Tenants(ctx)
	if err != nil {
		return nil, err
	}
	w := &World{Tenants: cluster.ByName(tenants)}
	var sources *cluster.Sources
	var reads errgroup.Group
	reads.Go(func() (err error) { sources, err = client.Sources(ctx); return err })
	reads.Go(func() (err error) { w.Setup, err = client.Setup(ctx, overrides); return err })
	reads.Go(func() (err error) { w.Quotas, err = client.Quotas(ctx); return err })
	reads.Go(func() (err error) { w.LimitRanges, err = client.LimitRanges(ctx); return err })
	reads.Go(func() (err error) { w.Bindings, err = client.Bindings(ctx); return err })
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	w.Sources = *sources
	return w, nil
}

// find returns nil where there is no such object.
func (w *World) find(kind, name string) metav1.Object {
	switch {
	case kind == KindTenant && w.Tenants[name] != nil:
		return w.Tenants[name]
	case kind == KindProfile && w.Profiles[name] != nil:
		return w.Profiles[name]
	case kind == KindTeam && w.Teams[name] != nil:
		return w.Teams[name]
	}
	return nil
}

// current returns the stored object that a manifest names, or nil. Of a Secret it reads only the metadata.
func (w *World) current(ctx context.Context, client *cluster.Client, m Manifest) (metav1.Object, error) {
	namespace, name := m.GetNamespace(), m.GetName()
	switch m.GetKind() {
	case kindNamespace:
		return named(slices.Collect(maps.Values(w.Namespaces)), name), nil
	case plan.KindResourceQuota:
		return named(w.Quotas[namespace], name), nil
	case plan.KindLimitRange:
		return named(w.LimitRanges[namespace], name), nil
	case plan.KindRoleBinding:
		return named(w.Bindings[namespace], name), nil
	case plan.KindSecret, kindEnvironment:
		if namespace != w.Setup.Controller.Namespace {
			return nil, nil // It is not shared, whatever it was before.
		}
		resource, _ := meta.UnsafeGuessKindToResource(m.GroupVersionKind())
		found, err := client.Metadata(ctx, resource, cluster.Named(name), namespace)
		if apierrors.IsForbidden(err) && plan.IsShared(m) {
			err = nil // The manifest says all that matters.
		}
		return named(found[namespace], name), err
	}
	return w.find(m.GetKind(), name), nil
}

func named[T metav1.Object](objects []T, name string) metav1.Object {
	if i := slices.IndexFunc(objects, func(object T) bool { return object.GetName() == name }); i >= 0 {
		return objects[i]
	}
	return nil
}

// with returns the world just after the edits are stored and enrollment has followed them, before any tenant is synced.
func (w *World) with(edits []Edit) *World {
	next := *w
	next.Tenants, next.Profiles, next.Teams, next.Namespaces = maps.Clone(w.Tenants), maps.Clone(w.Profiles), maps.Clone(w.Teams), maps.Clone(w.Namespaces)
	next.Quotas, next.LimitRanges, next.Bindings = maps.Clone(w.Quotas), maps.Clone(w.LimitRanges), maps.Clone(w.Bindings)
	next.sharedSecrets, next.environments = maps.Clone(w.sharedSecrets), maps.Clone(w.environments)
	for _, edit := range edits {
		if edit.After != nil {
			next.store(edit.After)
		} else {
			next.prune(edit.Before)
		}
	}
	for _, edit := range edits {
		switch object := cmp.Or(edit.After, edit.Before).(type) {
		case *corev1.Namespace, *v1alpha1.TenantNamespace:
			next.enroll(object.GetName())
		}
	}
	return &next
}

func (w *World) store(object metav1.Object) {
	namespace, name := object.GetNamespace(), object.GetName()
	switch object := object.(type) {
	case *v1alpha1.TenantNamespace:
		if w.Tenants[name] == nil {
			// The older tenant wins a free route, so a new one must not look old.
			object = object.DeepCopy()
			object.CreationTimestamp = metav1.Now()
		}
		w.Tenants[name] = object
	case *v1alpha1.TenantProfile:
		w.Profiles[name] = object
	case *v1alpha1.TenantTeam:
		w.Teams[name] = object
	case *corev1.Namespace:
		w.Namespaces[name] = object
	case *corev1.ResourceQuota:
		w.Quotas[namespace] = replacing(w.Quotas[namespace], object)
	case *corev1.LimitRange:
		w.LimitRanges[namespace] = replacing(w.LimitRanges[namespace], object)
	case *rbacv1.RoleBinding:
		w.Bindings[namespace] = replacing(w.Bindings[namespace], object)
	case *corev1.Secret:
		if namespace == w.Setup.Controller.Namespace && w.sharedSecrets != nil {
			w.sharedSecrets[name] = plan.IsShared(object) && (object.Type == corev1.SecretTypeDockerConfigJson || object.Type == corev1.SecretTypeDockercfg)
		}
	case *fission.Environment:
		if w.environments != nil {
			w.environments[cache.MetaObjectToName(object)] = object
		}
	}
}

func replacing[T metav1.Object](objects []T, object T) []T {
	return append(slices.DeleteFunc(slices.Clone(objects), func(other T) bool { return other.GetName() == object.GetName() }), object)
}

func (w *World) prune(object metav1.Object) {
	switch name := object.GetName(); object := object.(type) {
	case *v1alpha1.TenantProfile:
		delete(w.Profiles, name)
	case *v1alpha1.TenantTeam:
		delete(w.Teams, name)
	case *v1alpha1.TenantNamespace:
		deleted := object.DeepCopy()
		deleted.DeletionTimestamp = new(metav1.Now())
		w.Tenants[name] = deleted
	}
}

// enroll gives a namespace the TenantNamespace that its label or the static list asks for, or offboards one that neither does any more.
func (w *World) enroll(name string) {
	tenant, namespace := w.Tenants[name], w.Namespaces[name]
	if namespace == nil || w.Setup.Controller.Refusal(name) != nil {
		return
	}
	var source string
	managed, mistyped := marks.Managed(namespace)
	if slices.Contains(w.Setup.Controller.Static, name) {
		source = v1alpha1.SourceStatic
	} else if managed {
		source = v1alpha1.SourceLabel
	}
	switch {
	case source != "" && (tenant == nil || tenant.DeletionTimestamp != nil):
		w.Tenants[name] = &v1alpha1.TenantNamespace{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{v1alpha1.LabelSource: source}, CreationTimestamp: metav1.Now()},
			Spec:       v1alpha1.TenantNamespaceSpec{State: v1alpha1.StateOnboarded, NamespacePolicy: v1alpha1.NamespacePolicyExisting},
		}
	case tenant == nil || !marks.Enrolled(tenant) || mistyped != nil:
	case source == "" && tenant.Labels[v1alpha1.LabelSource] == v1alpha1.SourceLabel:
		w.Tenants[name] = tenant.DeepCopy()
		w.Tenants[name].Spec.State = v1alpha1.StateOffboarded
	case source != "" && tenant.Spec.State == v1alpha1.StateOffboarded:
		w.Tenants[name] = tenant.DeepCopy()
		w.Tenants[name].Spec.State = v1alpha1.StateOnboarded
	}
}
