package marks

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

const anywhere = "*"

// Grant is what the marks on a tenant's namespace let the admission policies admit there.
type Grant struct {
	// Routes are the tenant's hosts and path prefixes, sorted. With Anywhere, its HTTPTriggers need not lie inside them.
	Routes   []string
	Anywhere bool
	// Privileged lifts the rule on pod specs.
	Privileged bool
	// Stopped is empty, Suspended or Offboarded.
	Stopped v1alpha1.State
	// Team is no matter to the policies, but cost tools must be able to trust it as those trust the rest.
	Team string
}

// GrantOf reads the marks of a namespace, which may be nil. Marks that were copied from a namespace of another name do not count.
func GrantOf(namespace *corev1.Namespace) (grant Grant, marked bool) {
	if namespace == nil || namespace.Labels[v1alpha1.LabelTenant] != namespace.Name {
		return Grant{}, false
	}
	for _, route := range slices.Sorted(strings.FieldsSeq(namespace.Annotations[v1alpha1.AnnotationRoutes])) {
		if route == anywhere {
			grant.Anywhere = true
		} else {
			grant.Routes = append(grant.Routes, route)
		}
	}
	grant.Privileged = namespace.Annotations[v1alpha1.AnnotationPodSecurity] == string(v1alpha1.PodSecurityPrivileged)
	grant.Stopped = v1alpha1.State(namespace.Annotations[v1alpha1.AnnotationStopped])
	grant.Team = namespace.Labels[v1alpha1.LabelTeam]
	return grant, true
}

// WithGrant returns a copy of a namespace that has the marks of a Grant.
func WithGrant(namespace *corev1.Namespace, grant Grant) *corev1.Namespace {
	marked := WithoutGrant(namespace)
	metav1.SetMetaDataLabel(&marked.ObjectMeta, v1alpha1.LabelTenant, namespace.Name)
	routes := grant.Routes
	if grant.Anywhere {
		routes = append([]string{anywhere}, routes...)
	}
	metav1.SetMetaDataAnnotation(&marked.ObjectMeta, v1alpha1.AnnotationRoutes, strings.Join(routes, " "))
	if grant.Privileged {
		marked.Annotations[v1alpha1.AnnotationPodSecurity] = string(v1alpha1.PodSecurityPrivileged)
	}
	if grant.Stopped != "" {
		marked.Annotations[v1alpha1.AnnotationStopped] = string(grant.Stopped)
	}
	if grant.Team != "" {
		marked.Labels[v1alpha1.LabelTeam] = grant.Team
	}
	return marked
}

// WithoutGrant returns a copy of a namespace that is no tenant to the admission policies.
func WithoutGrant(namespace *corev1.Namespace) *corev1.Namespace {
	bare := namespace.DeepCopy()
	delete(bare.Labels, v1alpha1.LabelTenant)
	delete(bare.Labels, v1alpha1.LabelTeam)
	for _, key := range []string{v1alpha1.AnnotationRoutes, v1alpha1.AnnotationPodSecurity, v1alpha1.AnnotationStopped} {
		delete(bare.Annotations, key)
	}
	return bare
}
