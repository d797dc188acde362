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
)

func (e *exam) checkTenants(context.Context) error {
	for _, record := range e.records {
		tenant := inspect.Describe(record, e.setup, e.inventory)
		fix, state := "kubectl tenancy status "+tenant.Name, inspect.WithReason(tenant.Phase, tenant.Reason)
		switch faults := tenant.Faults(); {
		case tenant.Stale:
			e.add(Warning, "", "%s: the controller has not seen its latest change.", tenant.Name)
		case tenant.Phase == v1alpha1.PhaseFailed || inspect.Stalled(record):
			e.add(Problem, fix, "%s is %s: %s", tenant.Name, state, tenant.Message)
		case tenant.Phase == v1alpha1.PhasePending:
			e.add(Warning, fix, "%s is %s: %s", tenant.Name, state, tenant.Message)
		case len(faults) > 0:
			var texts []string
			for _, object := range faults {
				texts = append(texts, fmt.Sprintf("%s is %s", object, object.State))
			}
			e.add(Problem, fix, "%s is %s, but %s.", tenant.Name, tenant.Phase, inspect.Some(texts))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.namespaces)) {
		managed, err := marks.Managed(e.namespaces[name])
		if managed {
			err = e.setup.Controller.Refusal(name)
		}
		if err != nil {
			e.add(Warning, "", "Namespace %s: %v.", name, err)
		}
	}
	e.passUnlessFound("Every tenant is as its record asks (%d in all).", len(e.records))
	return nil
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
		e.add(Problem, fix, "%s has no record, but has objects that the controller made: %s.", name, inspect.Some(objects))
	}
	var unread []error
	for _, kind := range slices.Sorted(maps.Keys(e.inventory.Unread)) {
		unread = append(unread, e.inventory.Unread[kind])
	}
	if len(unread) == 0 {
		e.passUnlessFound("Every object that the controller made has a record.")
	}
	return errors.Join(unread...)
}
