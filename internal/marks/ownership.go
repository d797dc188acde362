// Package marks reads and writes the labels and annotations that say who owns
// an object and who asked for a tenant. Everything in it is a pure function.
package marks

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// FieldManager is the field manager of every write of the controller.
const FieldManager = "tenant-controller"

// PluginFieldManager is that of kubectl tenancy.
const PluginFieldManager = "kubectl-tenancy"

const (
	managedByFission      = "fission-tenant-controller"
	managedByHelm         = "Helm"
	annotationHelmRelease = "meta.helm.sh/release-name"
)

// Owner says who may change an object.
type Owner int

// The owners that the controller tells apart.
const (
	// Foreign objects are never changed or deleted.
	Foreign Owner = iota
	// Ours were made or taken over by the controller.
	Ours
	// FissionController objects were made by Fission's own tenant controller, and may be taken over.
	FissionController
)

// OwnerOf reads an object's marks. Any one of ours is enough, so that an edit of
// the others is repaired; Helm's outrank them, since Helm keeps the labels that it finds.
// A copy that another manager made of another tenant's object is that manager's.
func OwnerOf(object metav1.Object) Owner {
	labels, annotations := object.GetLabels(), object.GetAnnotations()
	manager := labels[v1alpha1.LabelManagedBy]
	switch {
	case Copied(object) && manager != "" && manager != v1alpha1.ManagedBy:
		return Foreign
	case manager == managedByHelm || annotations[annotationHelmRelease] != "":
		return Foreign
	case manager == v1alpha1.ManagedBy || marked(object):
		return Ours
	case manager == managedByFission:
		return FissionController
	default:
		return Foreign
	}
}

// Copied says whether an object's marks name another tenant than the one whose namespace it is in, as after a restore under another name.
func Copied(object metav1.Object) bool {
	home := object.GetNamespace()
	return marked(object) && home != "" && object.GetLabels()[v1alpha1.LabelTenant] != home && object.GetAnnotations()[v1alpha1.LabelTenant] != home
}

func marked(object metav1.Object) bool {
	return object.GetLabels()[v1alpha1.LabelTenant] != "" || object.GetAnnotations()[v1alpha1.LabelTenant] != ""
}

// Meta is the metadata of an object made for a tenant in its namespace.
func Meta(tenant, name string) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{Namespace: tenant, Name: name}
	Claim(&meta, tenant)
	return meta
}

// Claim puts our marks on an object, and says whether that changed it. It drops
// references to a FissionTenant, whose deletion would take the tenant's access with it.
func Claim(object metav1.Object, tenant string) bool {
	labels, managed := with(object.GetLabels(), v1alpha1.LabelManagedBy, v1alpha1.ManagedBy)
	labels, labelled := with(labels, v1alpha1.LabelTenant, tenant)
	annotations, annotated := with(object.GetAnnotations(), v1alpha1.LabelTenant, tenant)
	object.SetLabels(labels)
	object.SetAnnotations(annotations)

	owners := object.GetOwnerReferences()
	kept := slices.DeleteFunc(owners, func(ref metav1.OwnerReference) bool { return ref.Kind == "FissionTenant" })
	object.SetOwnerReferences(kept)
	return managed || labelled || annotated || len(kept) != len(owners)
}

func with(entries map[string]string, key, value string) (map[string]string, bool) {
	if entries[key] == value {
		return entries, false
	}
	if entries == nil {
		entries = map[string]string{}
	}
	entries[key] = value
	return entries, true
}
