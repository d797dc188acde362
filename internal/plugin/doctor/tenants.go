package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/inspect"
	"github.com/fission-tenancy/fission-tenancy/internal/previews"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

func (e *exam) checkTenants(context.Context) error {
	for _, tenant := range e.tenants {
		e.checkTenant(tenant)
	}
	for _, name := range slices.Sorted(maps.Keys(e.namespaces)) {
		managed, err := marks.Managed(e.namespaces[name])
		if managed {
			err = e.setup.Controller.Refusal(name)
		}
		if err != nil {
			e.add(Warning, "", "Namespace %s: %v.", name, err)
		}
		if team, going := previews.Going(e.namespaces[name]); going && previews.Finalizers(e.namespaces[name]) != "" {
			e.add(Warning, "Check the controllers that own those finalizers, or take them off.",
				"Preview %s has ended, and takes one of team %s's places until its namespace is gone. %s.", name, team, previews.Finalizers(e.namespaces[name]))
		}
	}
	if !e.fissionDown {
		e.passUnlessFound("Every tenant is as its TenantNamespace asks (%d in all).", len(e.tenants))
	}
	return nil
}

func (e *exam) around() inspect.Surroundings {
	return inspect.Surroundings{Setup: e.setup, Inventory: e.inventory, Sources: e.sources}
}

func (e *exam) checkTenant(stored *v1alpha1.TenantNamespace) {
	tenant := inspect.Describe(stored, e.around())
	fix, state := "kubectl tenancy status "+tenant.Name, inspect.Headline(tenant.Phase, tenant.Reason)
	for _, report := range inspect.FailedReports(stored) {
		if tenant.Reason != v1alpha1.ReasonReportedFailure {
			e.add(Warning, fix, "%s: the %s in process %s reports a failure: %s", tenant.Name, report.Component, report.Instance, report.Message)
		}
	}
	for _, hazard := range tenant.Hazards {
		// The other hazards come from Fission's setup, routes or the boundary, which have checks of their own.
		if hazard.Reason == v1alpha1.ConditionWorkloadsRefused || hazard.Reason == v1alpha1.ConditionEnvironmentsDiffer {
			e.add(Warning, fix, "%s has %s: %s", tenant.Name, hazard.Reason, hazard.Message)
		}
	}
	why, _ := standing.Unhealthy(stored)
	switch faults := tenant.Faults(); {
	case why == standing.ReasonStale:
		e.add(Warning, "", "%s: the controller has not seen its latest change.", tenant.Name)
	case why == v1alpha1.ReasonFissionUnavailable && e.fissionDown:
		// The check of Fission has said that once, for all tenants.
	case why != "" && why == tenant.Reason:
		severity := Problem
		if tenant.Phase == v1alpha1.PhasePending && !inspect.Stalled(stored) && !standing.NamespaceLost(stored) {
			severity = Warning
		}
		e.add(severity, fix, "%s is %s: %s", tenant.Name, state, tenant.Message)
	case len(faults) > 0:
		var texts []string
		for _, object := range faults {
			texts = append(texts, fmt.Sprintf("%s is %s", object, object.State))
		}
		e.add(Problem, fix, "%s is %s, but %s.", tenant.Name, state, status.Names(texts))
	}
}

// checkOrphans finds access that nobody looks after. The controller never sweeps it.
func (e *exam) checkOrphans(context.Context) error {
	for _, name := range slices.Sorted(maps.Keys(e.inventory.ByNamespace)) {
		ours := e.inventory.Ours(name)
		namespace := e.namespaces[name]
		if len(ours) == 0 || e.byName[name] != nil || (namespace != nil && namespace.GetDeletionTimestamp() != nil) {
			continue
		}
		var objects []string
		for _, object := range ours {
			objects = append(objects, object.String())
		}
		fix := fmt.Sprintf("kubectl tenancy onboard %s takes them back, and kubectl tenancy offboard %[1]s then removes them.", name)
		if namespace == nil || e.setup.Controller.Refusal(name) != nil {
			fix = "Delete them with kubectl."
		}
		e.add(Problem, fix, "%s has no TenantNamespace, but has objects that the controller made: %s.", name, status.Names(objects))
	}
	var unread []error
	for _, kind := range slices.Sorted(maps.Keys(e.inventory.Unread)) {
		unread = append(unread, e.inventory.Unread[kind])
	}
	if len(unread) == 0 {
		e.passUnlessFound("Every object that the controller made has a TenantNamespace.")
	}
	return errors.Join(unread...)
}
