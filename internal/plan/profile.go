package plan

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Choice is the profile that a tenant asks for.
type Choice struct {
	Name string
	// Named is false where nothing names a profile, so that Name is the default, which need not exist.
	Named bool
	// ByLabel is true where the namespace's label names the profile.
	ByLabel bool
}

// Choose says which profile a tenant asks for. The namespace may be nil.
func Choose(tenant *v1alpha1.TenantNamespace, namespace *corev1.Namespace) Choice {
	if tenant.Spec.Profile != "" {
		return Choice{Name: tenant.Spec.Profile, Named: true}
	}
	if name := Labelled(tenant, namespace); name != "" && marks.Enrolled(tenant) {
		return Choice{Name: name, Named: true, ByLabel: true}
	}
	return Choice{Name: v1alpha1.DefaultProfile}
}

// Labelled returns the profile that a namespace's label names, if the namespace is enrolled by
// label. A TenantNamespace's source says static where the static list has the namespace too, and
// says label for as long as the TenantNamespace outlasts the label. The namespace may be nil.
func Labelled(tenant *v1alpha1.TenantNamespace, namespace *corev1.Namespace) string {
	if namespace == nil {
		return ""
	}
	if managed, _ := marks.Managed(namespace); !managed && tenant.Labels[v1alpha1.LabelSource] != v1alpha1.SourceLabel {
		return ""
	}
	return namespace.Labels[v1alpha1.LabelProfile]
}

// Accept returns the guardrails of the chosen profile, which is nil if it does not exist.
func (c Choice) Accept(profile *v1alpha1.TenantProfile) (v1alpha1.Guardrails, *status.Problem) {
	switch {
	case profile == nil && !c.Named:
		return v1alpha1.Guardrails{}, nil
	case profile == nil:
		return v1alpha1.Guardrails{}, status.Problemf(v1alpha1.ReasonProfileNotFound,
			"TenantProfile %q does not exist: create it, or change %s. Until then the tenant keeps the guardrails that it has", c.Name, c.source())
	// Naming the default picks nothing that leaving the label off would not.
	case c.ByLabel && !profile.Spec.AllowLabelSelection && c.Name != v1alpha1.DefaultProfile:
		return v1alpha1.Guardrails{}, status.Problemf(v1alpha1.ReasonProfileNotSelectable,
			"TenantProfile %q cannot be picked by label: set its allowLabelSelection, or change %s. Until then the tenant keeps the guardrails that it has", c.Name, c.source())
	}
	return profile.Spec.Guardrails, nil
}

func (c Choice) source() string {
	if c.ByLabel {
		return "the namespace's label " + v1alpha1.LabelProfile
	}
	return "spec.profile"
}

// Merge lays a TenantNamespace's guardrails over its profile's: members and Environments add up,
// maps merge by key, and otherwise the TenantNamespace wins. A part with no entries comes out nil.
func Merge(tenant, profile v1alpha1.Guardrails) v1alpha1.Guardrails {
	pullSecretFrom := cmp.Or(tenant.PullSecretFrom, profile.PullSecretFrom)
	return v1alpha1.Guardrails{
		Members:           slices.Concat(tenant.Members, profile.Members),
		Quota:             Overlay(tenant.Quota, profile.Quota),
		ContainerDefaults: mergeDefaults(orZero(tenant.ContainerDefaults), orZero(profile.ContainerDefaults)),
		NetworkIsolation:  cmp.Or(tenant.NetworkIsolation, profile.NetworkIsolation),
		PodSecurity:       cmp.Or(tenant.PodSecurity, profile.PodSecurity),
		ServiceAccounts:   mergeAccounts(orZero(tenant.ServiceAccounts), orZero(profile.ServiceAccounts), pullSecretFrom != ""),
		NamespaceMetadata: mergeMetadata(orZero(tenant.NamespaceMetadata), orZero(profile.NamespaceMetadata)),
		Routes:            mergeRoutes(orZero(tenant.Routes), orZero(profile.Routes)),
		PullSecretFrom:    pullSecretFrom,
		EnvironmentsFrom:  slices.Compact(slices.Sorted(slices.Values(slices.Concat(tenant.EnvironmentsFrom, profile.EnvironmentsFrom)))),
	}
}

// AnySet reports whether a result of Merge sets anything.
func AnySet(g v1alpha1.Guardrails) bool {
	return len(g.Members) > 0 || g.Quota != nil || g.ContainerDefaults != nil || g.NetworkIsolation != "" ||
		g.PodSecurity != "" || g.ServiceAccounts != nil || g.NamespaceMetadata != nil || g.Routes != nil || len(g.EnvironmentsFrom) > 0
}

func mergeDefaults(tenant, profile v1alpha1.ContainerDefaults) *v1alpha1.ContainerDefaults {
	requests, limits := Overlay(tenant.Requests, profile.Requests), Overlay(tenant.Limits, profile.Limits)
	if requests == nil && limits == nil {
		return nil
	}
	return &v1alpha1.ContainerDefaults{Requests: requests, Limits: limits}
}

// mergeAccounts adds the copy of a shared pull Secret to the accounts' own, if the tenant gets one.
func mergeAccounts(tenant, profile v1alpha1.ServiceAccounts, shared bool) *v1alpha1.ServiceAccounts {
	annotations, secrets := Overlay(tenant.Annotations, profile.Annotations), replace(tenant.ImagePullSecrets, profile.ImagePullSecrets)
	if copied := (v1alpha1.SecretReference{Name: v1alpha1.PullSecretName}); shared && !slices.Contains(secrets, copied) {
		secrets = append(slices.Clip(secrets), copied)
	}
	if annotations == nil && len(secrets) == 0 {
		return nil
	}
	return &v1alpha1.ServiceAccounts{Annotations: annotations, ImagePullSecrets: secrets}
}

func mergeMetadata(tenant, profile v1alpha1.NamespaceMetadata) *v1alpha1.NamespaceMetadata {
	labels, annotations := Overlay(tenant.Labels, profile.Labels), Overlay(tenant.Annotations, profile.Annotations)
	if labels == nil && annotations == nil {
		return nil
	}
	return &v1alpha1.NamespaceMetadata{Labels: labels, Annotations: annotations}
}

func mergeRoutes(tenant, profile v1alpha1.Routes) *v1alpha1.Routes {
	hosts, prefixes := replace(tenant.Hosts, profile.Hosts), replace(tenant.PathPrefixes, profile.PathPrefixes)
	anywhere := cmp.Or(tenant.Anywhere, profile.Anywhere)
	if len(hosts)+len(prefixes) == 0 && anywhere == nil {
		return nil
	}
	return &v1alpha1.Routes{Hosts: hosts, PathPrefixes: prefixes, Anywhere: anywhere}
}

// replace returns the top list, or the bottom one where that is empty.
func replace[T any](top, bottom []T) []T {
	if len(top) > 0 {
		return top
	}
	return bottom
}

// Overlay returns a new map with the entries of both, or nil if there are none.
func Overlay[M ~map[K]V, K comparable, V any](top, bottom M) M {
	if len(top)+len(bottom) == 0 {
		return nil
	}
	merged := make(M, len(top)+len(bottom))
	maps.Copy(merged, bottom)
	maps.Copy(merged, top)
	return merged
}

func orZero[T any](p *T) T {
	var zero T
	return ptr.Deref(p, zero)
}
