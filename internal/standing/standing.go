package standing

import (
	"encoding/json"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// Current says whether a tenant's status describes its spec as it now is.
func Current(tenant *v1alpha1.TenantNamespace) bool {
	return tenant.Status.ObservedGeneration == tenant.Generation
}

// Leaving says whether a tenant is to be offboarded, because its spec says so or because it is deleted.
func Leaving(tenant *v1alpha1.TenantNamespace) bool {
	return tenant.DeletionTimestamp != nil || tenant.Spec.State == v1alpha1.StateOffboarded
}

// StoppedAs is Suspended or Offboarded for a tenant that Fission is to stop serving, and otherwise empty.
func StoppedAs(tenant *v1alpha1.TenantNamespace) v1alpha1.State {
	switch {
	case Leaving(tenant):
		return v1alpha1.StateOffboarded
	case tenant.Spec.State == v1alpha1.StateSuspended:
		return v1alpha1.StateSuspended
	}
	return ""
}

// TornDown says whether a status tells that Fission's access is revoked and the workloads are stopped.
func TornDown(status v1alpha1.TenantNamespaceStatus) bool {
	return status.Phase == v1alpha1.PhaseRemoved && (status.Reason == v1alpha1.ReasonOffboarded || status.Reason == v1alpha1.ReasonSuspended)
}

// FunctionRef is the part of a trigger's function reference that tells a parked trigger from others.
type FunctionRef struct {
	Type string `json:"type"`
	Name string `json:"name"`
}

// Nowhere names a function that does not exist, which makes the router drop a route.
var Nowhere = FunctionRef{Type: "name", Name: "fission-tenancy-parked"}

// Parked says whether a trigger is out of service. Its annotations do not tell: they outlast a user's edit of the reference.
func Parked(trigger *fission.Trigger) bool {
	var ref FunctionRef
	return json.Unmarshal(trigger.Spec.FunctionRef, &ref) == nil && ref == Nowhere
}
