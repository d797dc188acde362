package serving

import (
	"strings"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Available is a wait while one of Fission's components, or a workload that it needs, has no available pod. No new function would run then.
func Available(scope *apply.Scope, component plan.Component) error {
	for _, name := range append([]string{component.Name}, component.Needs...) {
		workload, found := scope.Fission.Component(name)
		if !found || workload.Available || !scope.Fission.Installed() {
			continue
		}
		// A restart of its only pod is no reason to wake the owners of every tenant.
		if left := timing.FissionOutage - scope.Cluster.Installation.DownFor(name); left > 0 && scope.WasTrue(component.Condition) && scope.Before.FissionMode != "" {
			scope.AgainIn(left)
			continue
		}
		return status.Wait(v1alpha1.ReasonFissionUnavailable,
			"Fission's %[1]s has no available pod. Nothing is removed meanwhile. See why: kubectl describe --namespace %[2]s %[3]s/%[1]s",
			name, scope.Fission.Namespace, strings.ToLower(workload.Kind))
	}
	return nil
}
