package doctor

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/inspect"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
)

func (e *exam) checkRoutes(ctx context.Context) error {
	triggers, err := e.client.Triggers(ctx, metav1.NamespaceAll)
	if err != nil {
		return err
	}
	strangers := sets.New[string]()
	triggers = slices.DeleteFunc(triggers, func(trigger *fission.Trigger) bool {
		record := e.byName[trigger.Namespace]
		if plan.Parked(trigger) {
			return true
		}
		if e.served(trigger.Namespace) || (record != nil && record.Spec.State != v1alpha1.StateOffboarded) {
			return false
		}
		// A static router never sees the triggers of other namespaces. A dynamic one does.
		if e.setup.Fission.Dynamic() {
			strangers.Insert(trigger.Namespace)
		}
		return !e.setup.Fission.Dynamic()
	})
	table, err := e.client.RouteTable(ctx)
	if err != nil {
		return err
	}
	if err := e.checkHolders(ctx, table); err != nil {
		return err
	}
	e.checkTrespass(table, triggers)
	e.checkOverlaps(table, triggers)
	for _, clash := range ingressClashes(triggers) {
		e.add(Problem, "Give each a name of its own.",
			"HTTPTriggers %s share the Ingress name %s. Editing one replaces or deletes the Ingress of another.", inspect.Some(clash.triggers), clash.what)
	}
	if strangers.Len() > 0 {
		e.add(Warning, "Onboard the namespaces, or delete their HTTPTriggers.",
			"Fission's router picks up the HTTPTriggers of namespaces that are not tenants: %s.", inspect.Some(sets.List(strangers)))
	}
	e.passUnlessFound("No route or Ingress name clashes across tenants (%d HTTPTriggers).", len(triggers))
	return nil
}

// checkHolders tells what no tenant's status may: whose routes are in its way. It also looks for the policy.
func (e *exam) checkHolders(ctx context.Context, table *routes.Table) error {
	if table.Empty() {
		return nil
	}
	for _, record := range e.records {
		ask := routes.AskOf(record, e.namespaces[record.Name], e.sources.Resolve(record))
		if rival, route, found := table.Rival(ask); found && !plan.Leaving(record) {
			e.add(Problem, "Change the routes of either. An offboarded tenant holds its routes until its TenantNamespace is deleted.",
				"Tenant %s asks for route %s, which overlaps the routes of tenant %s.", record.Name, route, rival)
		}
	}

	admission := e.client.Kube.AdmissionregistrationV1()
	_, err := admission.ValidatingAdmissionPolicies().Get(ctx, routes.PolicyName, metav1.GetOptions{})
	if err == nil {
		_, err = admission.ValidatingAdmissionPolicyBindings().Get(ctx, routes.PolicyName, metav1.GetOptions{})
	}
	switch {
	case apierrors.IsNotFound(err):
		e.add(Problem, "Install the chart with security.admissionPolicies=true.",
			"Tenants have routes, and nothing enforces them: the admission policy %s or its binding is missing.", routes.PolicyName)
	case apierrors.IsForbidden(err):
		e.add(Warning, "", "You may not read the admission policy %s, so it was not checked that routes are enforced.", routes.PolicyName)
	default:
		return err
	}
	return nil
}

// checkTrespass names the triggers that the policy would refuse if they were made now, and those that it cannot keep off a tenant's host.
func (e *exam) checkTrespass(table *routes.Table, triggers []*fission.Trigger) {
	onEveryHost := sets.New[string]()
	for _, trigger := range triggers {
		claim, refused := table.Refused(trigger)
		if !refused {
			if trigger.Spec.Host == "" && table.Of(trigger.Namespace) == nil {
				onEveryHost.Insert(trigger.Namespace)
			}
			continue
		}
		where := "outside the routes of its tenant"
		if invaded := table.Invaded(trigger); len(invaded) > 0 {
			where = "inside the routes of " + inspect.Some(invaded)
		}
		e.add(Problem, "Move or delete the HTTPTrigger, or change the routes. It serves until then.", "HTTPTrigger %s lies %s: %s.", nameOf(trigger), where, claim)
	}
	hasHosts := func(r *v1alpha1.TenantNamespace) bool {
		return r.Status.Routes != nil && len(r.Status.Routes.Hosts) > 0
	}
	if onEveryHost.Len() > 0 && slices.ContainsFunc(e.records, hasHosts) {
		e.add(Warning, "Give those namespaces routes.pathPrefixes, or give their HTTPTriggers a host.",
			"Namespaces without routes have HTTPTriggers that name no host: %s. These also answer on the tenants' own hosts, wherever the tenant has no trigger.",
			inspect.Some(sets.List(onEveryHost)))
	}
}

// checkOverlaps names the triggers of different namespaces that match the same request.
func (e *exam) checkOverlaps(table *routes.Table, triggers []*fission.Trigger) {
	const fix = "Give each a path of its own, or give a tenant the host that is its alone in spec.routes.hosts."
	// One trigger stands for all that are equal, or each pair of them would be named again.
	named := sets.New[string]()
	for _, clash := range routeClashes(triggers) {
		e.add(Problem, fix, "HTTPTriggers %s all claim %s. The router serves only one of them.", inspect.Some(clash.triggers), clash.what)
		named.Insert(clash.triggers[1:]...)
	}

	losers, examples := map[string][]string{}, map[string]string{}
	for _, shadow := range table.Shadows(slices.DeleteFunc(slices.Clone(triggers), func(t *fission.Trigger) bool { return named.Has(nameOf(t)) })) {
		winner := nameOf(shadow.Winner)
		losers[winner], examples[winner] = append(losers[winner], nameOf(shadow.Loser)), cmp.Or(examples[winner], shadow.Request)
	}
	for _, winner := range slices.Sorted(maps.Keys(losers)) {
		e.add(Problem, fix, "HTTPTrigger %s shadows %s, and takes requests such as %q.", winner, inspect.Some(losers[winner]), examples[winner])
	}
}

func nameOf(trigger *fission.Trigger) string { return trigger.Namespace + "/" + trigger.Name }

// clash is something that triggers of several namespaces claim.
type clash struct {
	what     string
	triggers []string
}

// variableName matches the name in a path variable: /{id} and /{name} match the same requests.
var variableName = regexp.MustCompile(`\{[A-Za-z_][^:{}]*`)

// claims lists the methods and paths that Fission's router registers for a trigger.
func claims(spec fission.TriggerSpec) []string {
	paths := []string{spec.RelativeURL}
	switch {
	case strings.HasSuffix(spec.Prefix, "/"):
		paths = []string{spec.Prefix + "*"}
	case spec.Prefix != "":
		paths = []string{spec.Prefix, spec.Prefix + "/*"}
	case spec.RelativeURL == "":
		return nil
	}
	var all []string
	for _, path := range paths {
		for _, method := range inspect.Methods(spec) {
			all = append(all, method+" "+strings.ToLower(spec.Host)+variableName.ReplaceAllString(path, "{"))
		}
	}
	return all
}

// routeClashes gives one clash for each set of triggers, however many methods and paths they share.
func routeClashes(triggers []*fission.Trigger) []clash {
	claimants := map[string][]*fission.Trigger{}
	for _, trigger := range triggers {
		for _, claim := range claims(trigger.Spec) {
			claimants[claim] = append(claimants[claim], trigger)
		}
	}
	var merged []clash
	index := map[string]int{}
	for _, found := range acrossNamespaces(claimants) {
		key := strings.Join(found.triggers, " ")
		if i, seen := index[key]; seen {
			merged[i].what += ", " + found.what
		} else {
			index[key] = len(merged)
			merged = append(merged, found)
		}
	}
	return merged
}

// ingressClashes needs only one trigger of a name to have an Ingress: Fission
// deletes the Ingress of that name whenever it sees one that asks for none.
func ingressClashes(triggers []*fission.Trigger) []clash {
	byName := map[string][]*fission.Trigger{}
	for _, trigger := range triggers {
		byName[trigger.Name] = append(byName[trigger.Name], trigger)
	}
	maps.DeleteFunc(byName, func(_ string, group []*fission.Trigger) bool {
		return !slices.ContainsFunc(group, func(trigger *fission.Trigger) bool { return trigger.Spec.Exposed() })
	})
	return acrossNamespaces(byName)
}

func acrossNamespaces(groups map[string][]*fission.Trigger) []clash {
	var clashes []clash
	for _, what := range slices.Sorted(maps.Keys(groups)) {
		namespaces, names := sets.New[string](), sets.New[string]()
		for _, trigger := range groups[what] {
			namespaces.Insert(trigger.Namespace)
			names.Insert(nameOf(trigger))
		}
		if namespaces.Len() > 1 {
			clashes = append(clashes, clash{what, sets.List(names)})
		}
	}
	return clashes
}
