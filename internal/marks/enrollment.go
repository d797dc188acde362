package marks

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// The namespaces that Fission and the controller run in unless told otherwise.
const (
	DefaultFissionNamespace = "fission"
	DefaultOwnNamespace     = "fission-tenancy"
)

// Managed reads a namespace's enrollment label. Only true, in any letter case,
// enrolls. A value that is neither true nor false is also an error.
func Managed(namespace metav1.Object) (bool, error) {
	value, set := namespace.GetLabels()[v1alpha1.LabelManaged]
	switch {
	case strings.EqualFold(value, "true"):
		return true, nil
	case !set || strings.EqualFold(value, "false"):
		return false, nil
	default:
		return false, fmt.Errorf("label %s has the value %q, which is neither true nor false, so the namespace is not enrolled; set it to true to enroll it", v1alpha1.LabelManaged, value)
	}
}

// ParseList reads namespace names separated by commas or white space, and drops
// blanks and repeats. The list is sorted and never nil. It holds the valid names
// even when the error names invalid ones.
func ParseList(text string) ([]string, error) {
	names := []string{}
	var problems []error
	separator := func(r rune) bool { return r == ',' || r == '\ufeff' || unicode.IsSpace(r) }
	for _, name := range strings.FieldsFunc(text, separator) {
		if len(validation.IsDNS1123Label(name)) > 0 {
			problems = append(problems, fmt.Errorf("%q is not a namespace name: use at most 63 lower-case letters, digits and hyphens, and separate names with commas", name))
			continue
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names), errors.Join(problems...)
}

// Refusal says why a namespace is never onboarded, or returns nil. In a protected name, * stands for any text.
func Refusal(namespace, fissionNamespace, ownNamespace string, protected ...string) error {
	var why string
	switch {
	case strings.HasPrefix(namespace, "kube-"):
		why = "is reserved for the Kubernetes system"
	case namespace == fissionNamespace:
		why = "is where Fission itself runs"
	case namespace == ownNamespace:
		why = "is where the tenant controller runs"
	case slices.ContainsFunc(protected, func(pattern string) bool {
		matches, _ := path.Match(pattern, namespace) // A malformed pattern is refused when the controller starts.
		return matches
	}):
		why = "is protected by the chart's security.protectedNamespaces"
	default:
		return nil
	}
	return fmt.Errorf("namespace %q %s and is never onboarded, since functions there could read its Secrets; use another namespace", namespace, why)
}

// Enrolled says whether enrollment made a TenantNamespace, and nobody has declared it since.
func Enrolled(tenant *v1alpha1.TenantNamespace) bool {
	source := tenant.Labels[v1alpha1.LabelSource]
	return (source == v1alpha1.SourceLabel || source == v1alpha1.SourceStatic) && !Declared(tenant)
}

// Declared says whether somebody has taken over a TenantNamespace that the controller made. The annotation holds that fact.
// Until that is stored, the managed fields tell of it: an apply that changes no value leaves no other trace, and a later edit erases that one.
func Declared(tenant *v1alpha1.TenantNamespace) bool {
	stored := tenant.Annotations[v1alpha1.AnnotationDeclared]
	if stored == "true" || metav1.HasAnnotation(tenant.ObjectMeta, corev1.LastAppliedConfigAnnotation) {
		return true
	}
	preview := tenant.Labels[v1alpha1.LabelSource] == v1alpha1.SourceClaim
	return slices.ContainsFunc(tenant.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
		switch {
		case IsApply(entry):
			// A TenantNamespace without the annotation is from a release in which any apply declared it.
			return stored == "" || Owns(entry, "spec")
		case entry.Manager == FieldManager || entry.Manager == PluginFieldManager || entry.Manager == restoreFieldManager:
			// The plugin says what it means: it declares by taking the source label off. A restore means nothing new.
			return false
		case preview:
			// An edit may have erased the trace of an apply, and in doubt a preview is kept.
			return Owns(entry, "spec")
		default:
			// Enrollment would undo this edit. It leaves every other alone.
			return tenant.Spec.State == v1alpha1.StateOffboarded && Owns(entry, "state")
		}
	})
}

// IsApply says whether an entry was left by a server-side apply outside status.
func IsApply(entry metav1.ManagedFieldsEntry) bool {
	return entry.Operation == metav1.ManagedFieldsOperationApply && entry.Subresource == ""
}

// Owns says whether an entry has a field of some name, at any depth and outside status.
func Owns(entry metav1.ManagedFieldsEntry, field string) bool {
	return entry.Subresource == "" && entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:`+field+`":`))
}

// ChoseStrategy says whether an entry was left by somebody who edited the removal strategy
// of an enrolled TenantNamespace. Their choice outranks the controller's flag.
func ChoseStrategy(entry metav1.ManagedFieldsEntry) bool {
	return entry.Manager != FieldManager && Owns(entry, "removalStrategy")
}
