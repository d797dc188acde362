package doctor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

func (e *exam) checkFission(ctx context.Context) error {
	installation := e.setup.Fission
	if !installation.Installed() {
		e.add(Warning, "Install Fission, or give the controller the right --fission-namespace.",
			"No Fission is installed in namespace %s.", installation.Namespace)
		return nil
	}
	e.add(OK, "", "Fission runs in namespace %s, in %s mode.", installation.Namespace, strings.ToLower(string(installation.Mode)))
	e.checkComponents()
	if installation.SharesKey() {
		fault := "In static mode every tenant's namespace holds a copy of Fission's master key."
		if installation.Master.Secret == "" {
			fault = "Fission has no master key, so any function can call its components."
		}
		if !e.setup.Controller.AcceptSharedKey {
			fault += " No tenant gets a new Owner or Developer."
		}
		e.add(Warning, "Run Fission 1.27 or later in cluster or dynamic mode with internalAuth, where each tenant has keys of its own.", "%s", fault)
	}
	installation.FindGone(e.living)
	for _, name := range installation.Gone {
		e.add(Problem, installation.UnlistCommand(name),
			"Fission lists namespace %s, which is gone. Fission will not become ready after its next restart.", name)
	}
	e.checkPruner()
	e.checkPodReuse()
	e.checkSize()
	e.checkRotation()
	e.checkUnmanaged()
	return e.checkConnectors(ctx)
}

func (e *exam) checkComponents() {
	installation := e.setup.Fission
	for _, component := range plan.Components {
		if _, found := installation.Component(component.Name); !found && !slices.Contains(e.setup.Controller.External, component.Name) {
			e.add(Problem, "Upgrade Fission's Helm release again.", "Fission has no Deployment %s.", component.Name)
		}
	}
	for _, workload := range installation.Workloads {
		// While a component moves from one kind of workload to another, one of the two is enough.
		if best, _ := installation.Component(workload.Name); best.Available || slices.Contains(e.setup.Controller.External, workload.Name) {
			continue
		}
		name := strings.ToLower(workload.Kind) + "/" + workload.Name
		fix := fmt.Sprintf("kubectl --namespace %s describe %s", installation.Namespace, name)
		if !workload.Wanted && workload.Kind == "Deployment" {
			fix = fmt.Sprintf("kubectl --namespace %s scale %s --replicas=1", installation.Namespace, name)
		}
		switch {
		case slices.ContainsFunc(plan.Components, func(c plan.Component) bool { return c.Name == workload.Name || slices.Contains(c.Needs, workload.Name) }):
			e.fissionDown = true
			e.add(Problem, fix, "Fission's %s is unavailable: %s has no available pod. Every tenant waits for it (%s).", workload.Name, name, v1alpha1.ReasonFissionUnavailable)
		case fission.Serves[workload.Name] != "":
			e.add(Problem, fix, "Fission's %s is unavailable: %s has no available pod. No tenant's %s work.", workload.Name, name, fission.Serves[workload.Name])
		case workload.Wanted:
			e.add(Warning, fix, "Fission's %s is unavailable: %s has no available pod.", workload.Name, name)
		}
	}
}

// checkPodReuse goes by the installation, so that it warns before the first tenant is added.
func (e *exam) checkPodReuse() {
	installation, routerRole := e.setup.Fission, e.setup.ClusterRoles[fission.RouterRole] != nil
	var affected []string
	for _, tenant := range e.tenants {
		if !standing.Leaving(tenant) && installation.WastesPods(tenant.Name, routerRole) {
			affected = append(affected, tenant.Name)
		}
	}
	if len(affected) > 0 || installation.WastesPods("", routerRole) {
		e.add(Warning, installation.ReusePodsCommand(), "Fission starts a new pod for each call to a poolmgr function of %s (%s).",
			cmp.Or(status.Names(affected), "any tenant that is added"), v1alpha1.ConditionPodsNotReused)
	}
}

// checkSize finds a fleet that has outgrown Fission's settings.
func (e *exam) checkSize() {
	var served int
	for name := range e.namespaces {
		if e.served(name) {
			served++
		}
	}
	if installation := e.setup.Fission; installation.Polls(served) > fission.MostPolls {
		e.add(Warning, installation.PollLessCommand(served),
			"The fleet has outgrown Fission's objectReaperInterval: to find idle pods in %d tenants, the executor asks the API server for up to %.0f lists a second.", served, installation.Polls(served))
	}
}

// checkRotation goes by the tenants' conditions, since the plugin reads no key.
func (e *exam) checkRotation() {
	var waiting []string
	var message string
	for _, tenant := range e.tenants {
		if c := meta.FindStatusCondition(tenant.Status.Conditions, v1alpha1.ConditionKeyRotationPending); c != nil && c.Status == metav1.ConditionTrue {
			waiting, message = append(waiting, tenant.Name), c.Message
		}
	}
	if len(waiting) > 0 {
		e.add(Warning, message, "The rotation of Fission's master key has not reached %s (%s).", status.Names(waiting), v1alpha1.ConditionKeyRotationPending)
	}
}

// checkConnectors finds queue triggers that can deliver no message.
func (e *exam) checkConnectors(ctx context.Context) error {
	if !e.setup.Fission.RefusesConnectors() {
		return nil
	}
	byNamespace, err := e.client.Metadata(ctx, fission.ScaledObjects, metav1.ListOptions{})
	var affected []string
	for _, name := range slices.Sorted(maps.Keys(byNamespace)) {
		if e.served(name) && slices.ContainsFunc(byNamespace[name], fission.OfQueueTrigger) {
			affected = append(affected, name)
		}
	}
	if len(affected) > 0 {
		e.add(Warning, "Set Fission's Helm values internalAuth.enabled=false and networkPolicy.enabled=true.",
			"Fission's router refuses the KEDA connectors of %s, since they do not sign their calls.", status.Names(affected))
	}
	return err
}

func (e *exam) checkPruner() {
	installation := e.setup.Fission
	if !installation.Pruner || !installation.Dynamic() {
		return
	}
	var atRisk []string
	for _, name := range slices.Sorted(maps.Keys(e.namespaces)) {
		tenant := e.byName[name]
		wanted := tenant != nil && tenant.Spec.State != v1alpha1.StateOffboarded
		if (wanted || e.served(name)) && installation.Prunes(name) {
			atRisk = append(atRisk, name)
		}
	}
	fix := installation.StopPrunerCommand()
	switch {
	case len(atRisk) == 0:
		e.add(Warning, fix, "Fission's archive pruner is on, and would delete the archives of any tenant that is added.")
	case e.setup.Controller.AcceptArchivePruning:
		e.add(Warning, fix, "Fission's archive pruner deletes the archives of %s. The controller has --accept-archive-pruning.", status.Names(atRisk))
	default:
		e.add(Problem, fix, "Fission's archive pruner deletes the archives of %s.", status.Names(atRisk))
	}
}

// checkUnmanaged leaves out Fission's default namespace, which every installation has.
func (e *exam) checkUnmanaged() {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(e.namespaces)) {
		if e.byName[name] == nil && e.served(name) && name != e.setup.Fission.DefaultNamespace && e.setup.Controller.Refusal(name) == nil {
			names = append(names, name)
		}
	}
	if len(names) > 0 {
		e.add(Warning, "kubectl tenancy import", "Fission serves namespaces that have no TenantNamespace: %s.", status.Names(names))
	}
}
