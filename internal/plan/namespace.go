package plan

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// NewNamespace returns a tenant's namespace as the controller creates it: with the labels
// and annotations of its guardrails, and the mark that lets a confined controller act in it.
func NewNamespace(name string, g v1alpha1.Guardrails) *corev1.Namespace {
	bare := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{v1alpha1.LabelAllowed: "true"}}}
	// Annotations that do not fit are left out here, and reported when the guardrails are enforced.
	born, _ := EditNamespace(bare, g)
	return born
}
