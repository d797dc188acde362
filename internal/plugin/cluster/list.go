package cluster

import (
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
)

// few is the number of tenants up to which it is cheaper to ask about each than about the whole cluster.
const few = 5

// list returns the items of a list as T. Lists are not read in pages: the API server answers a
// whole list from its cache, while pages grow in number with the tenants and may each go to etcd.
func list[T any](all runtime.Object, err error) ([]T, error) {
	if err != nil {
		return nil, err
	}
	var items []T
	err = meta.EachListItem(all, func(item runtime.Object) error {
		items = append(items, item.(T))
		return nil
	})
	return items, err
}

// among reads what belongs to some tenants, or to all where none is named. read is given one
// tenant's name, or "" for the whole cluster. A user who may not read that is served tenant by tenant.
func among[T any](tenants []string, tenantOf func(T) string, read func(tenant string) ([]T, error)) ([]T, error) {
	if len(tenants) == 0 {
		return read("")
	}
	if len(tenants) > few {
		if all, err := read(""); !apierrors.IsForbidden(err) {
			wanted := sets.New(tenants...)
			return slices.DeleteFunc(all, func(item T) bool { return !wanted.Has(tenantOf(item)) }), err
		}
	}
	var all []T
	for _, tenant := range tenants {
		items, err := read(tenant)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
	}
	return all, nil
}

// byNamespace is among for objects that live in their tenant's namespace.
func byNamespace[T metav1.Object](namespaces []string, read func(namespace string) ([]T, error)) (map[string][]T, error) {
	objects, err := among(namespaces, T.GetNamespace, read)
	return ByNamespace(objects), err
}

func orNone[T any](items []T, err error) ([]T, error) {
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return items, err
}

// Named selects the objects of one name.
func Named(name string) metav1.ListOptions {
	return metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector(metav1.ObjectNameField, name).String()}
}

// ByName indexes cluster-scoped objects.
func ByName[T metav1.Object](objects []T) map[string]T {
	named := make(map[string]T, len(objects))
	for _, object := range objects {
		named[object.GetName()] = object
	}
	return named
}

// ByNamespace groups objects by their namespace.
func ByNamespace[T metav1.Object](objects []T) map[string][]T { return group(objects, T.GetNamespace) }

func group[T any](items []T, key func(T) string) map[string][]T {
	groups := map[string][]T{}
	for _, item := range items {
		groups[key(item)] = append(groups[key(item)], item)
	}
	return groups
}

// Names returns the names of objects.
func Names[T metav1.Object](objects []T) []string {
	var names []string
	for _, object := range objects {
		names = append(names, object.GetName())
	}
	return names
}
