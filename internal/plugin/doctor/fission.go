package doctor

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/inspect"
)

func (e *exam) checkFission(context.Context) error {
	installation := e.setup.Fission
	if !installation.Installed() {
		e.add(Warning, "Install Fission, or give the controller the right --fission-namespace.",
			"No Fission is installed in namespace %s.", installation.Namespace)
		return nil
	}
	e.add(OK, "", "Fission runs in namespace %s, in %s mode.", installation.Namespace, strings.ToLower(string(installation.Mode)))
	for _, component := range plan.Components {
		if _, found := installation.Deployment(component.Name); !found {
			e.add(Problem, "Upgrade Fission's Helm release again.", "Fission has no Deployment %s.", component.Name)
		}
	}
	if !installation.Dynamic() && installation.Master.Secret != "" {
		e.add(Warning, "Switch Fission to dynamic mode, where each tenant has keys of its own.",
			"In static mode every tenant's namespace holds a copy of Fission's master key.")
	}
	installation.FindGone(func(name string) bool {
		return e.namespaces[name] != nil && e.namespaces[name].GetDeletionTimestamp() == nil
	})
	for _, name := range installation.Gone {
		e.add(Problem, installation.UnlistCommand(name),
			"Fission lists namespace %s, which is gone. Fission will not become ready after its next restart.", name)
	}
	e.checkPruner()
	e.checkUnrecorded()
	return nil
}

func (e *exam) checkPruner() {
	installation := e.setup.Fission
	if !installation.Pruner || !installation.Dynamic() {
		return
	}
	var atRisk []string
	for _, name := range slices.Sorted(maps.Keys(e.namespaces)) {
		record := e.byName[name]
		wanted := record != nil && record.Spec.State != v1alpha1.StateOffboarded
		if (wanted || e.served(name)) && installation.Prunes(name) {
			atRisk = append(atRisk, name)
		}
	}
	fix := installation.StopPrunerCommand()
	switch {
	case len(atRisk) == 0:
		e.add(Warning, fix, "Fission's archive pruner is on, and would delete the archives of any tenant that is added.")
	case e.setup.Controller.AcceptArchivePruning:
		e.add(Warning, fix, "Fission's archive pruner deletes the archives of %s. The controller has --accept-archive-pruning.", inspect.Some(atRisk))
	default:
		e.add(Problem, fix, "Fission's archive pruner deletes the archives of %s.", inspect.Some(atRisk))
	}
}

// checkUnrecorded leaves out Fission's default namespace, which every installation has.
func (e *exam) checkUnrecorded() {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(e.namespaces)) {
		if e.byName[name] == nil && e.served(name) && name != e.setup.Fission.DefaultNamespace && e.setup.Controller.Refusal(name) == nil {
			names = append(names, name)
		}
	}
	if len(names) > 0 {
		e.add(Warning, "kubectl tenancy import", "Fission serves namespaces that have no record: %s.", inspect.Some(names))
	}
}
