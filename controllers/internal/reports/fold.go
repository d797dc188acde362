package reports

import (
	"context"
	"maps"
	"slices"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

const maxReportedCause = 1024

// Serving is nil if a component's processes report that they serve the tenant.
// Once that has held, neither a replica that is just starting nor an edit of the spec undoes it.
func (i *Instances) Serving(ctx context.Context, scope *apply.Scope, component string, wasServing bool) error {
	return i.await(ctx, scope, component, v1alpha1.ReportReady, wasServing)
}

// Stopped is nil if a component's processes report that they have dropped the tenant.
func (i *Instances) Stopped(ctx context.Context, scope *apply.Scope, component string) error {
	return i.await(ctx, scope, component, v1alpha1.ReportRemoved, false)
}

func (i *Instances) await(ctx context.Context, scope *apply.Scope, component string, state v1alpha1.ReportState, wasServing bool) error {
	alive, err := i.current(ctx)
	if err != nil {
		return err
	}
	reported := map[string]bool{}
	for _, report := range scope.Tenant.Status.Reports {
		if _, counts := alive[report.Instance]; !counts || report.Component != component || !speaksFor(scope, report, wasServing) {
			continue
		}
		if report.State == v1alpha1.ReportFailed {
			return status.Fail(v1alpha1.ReasonReportedFailure, "The %s in process %q reports a failure, and retries: %s",
				component, report.Instance, status.Bound(report.Message, maxReportedCause))
		}
		if report.State == state {
			reported[report.Instance] = true
		}
	}
	silent := slices.DeleteFunc(slices.Sorted(maps.Keys(alive)), func(instance string) bool {
		return reported[instance] || !slices.Contains(alive[instance], component)
	})
	switch {
	case len(reported) > 0 && (wasServing || len(silent) == 0):
		return nil
	case len(silent) > 0:
		return status.Wait(v1alpha1.ReasonWaitingForReport, "The %s has not reported %s from: %s. Check the log of that process.", component, state, status.Names(silent))
	default:
		return status.Wait(v1alpha1.ReasonWaitingForReport, "No process that reports as %s is running. Start one, or take %[1]s out of --external-components.", component)
	}
}

func speaksFor(scope *apply.Scope, report v1alpha1.Report, wasServing bool) bool {
	// A process that never added the tenant knows no UID for it.
	sameNamespace := report.NamespaceUID == scope.Namespace.UID || report.State == v1alpha1.ReportRemoved
	behind := scope.Tenant.Generation - report.ObservedGeneration
	// The tenant was served one generation ago and is to be served now, which leaves no room for an offboarding.
	stillServed := wasServing && behind == 1 && report.State == v1alpha1.ReportReady && scope.Before.ObservedGeneration >= report.ObservedGeneration
	return sameNamespace && (behind == 0 || stillServed)
}

// Kept returns the TenantNamespace's reports without those of processes that are gone.
func (i *Instances) Kept(ctx context.Context, scope *apply.Scope, reports []v1alpha1.Report) []v1alpha1.Report {
	if len(reports) == 0 {
		return nil
	}
	alive, err := i.current(ctx)
	if err != nil {
		return reports
	}
	return slices.DeleteFunc(slices.Clone(reports), func(report v1alpha1.Report) bool {
		if _, found := alive[report.Instance]; found {
			return false
		}
		left := i.graceLeft(report.Instance)
		if left > 0 {
			scope.AgainIn(left)
		}
		return left <= 0
	})
}
