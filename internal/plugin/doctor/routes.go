package doctor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/inspect"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

func (e *exam) checkRoutes(ctx context.Context) error {
	triggers, err := e.client.Triggers(ctx, metav1.NamespaceAll)
	if err != nil {
		return err
	}
	strangers := sets.New[string]()
	triggers = slices.DeleteFunc(triggers, func(trigger *fission.Trigger) bool {
		tenant := e.byName[trigger.Namespace]
		if standing.Parked(trigger) {
			return true
		}
		if e.served(trigger.Namespace) || (tenant != nil && tenant.Spec.State != v1alpha1.StateOffboarded) {
			return false
		}
		// A static router never sees the triggers of other namespaces. A dynamic one does.
		if e.setup.Fission.Dynamic() {
			strangers.Insert(trigger.Namespace)
		}
		return !e.setup.Fission.Dynamic()
	})
	asks := e.sources.RouteAsks(e.byName, e.setup.Controller)
	assigned, conflicts := routes.Assign(asks)
	e.checkHolders(assigned, slices.DeleteFunc(asks, func(ask routes.Ask) bool { return conflicts[ask.Tenant()] == nil }))
	e.checkTrespass(assigned, triggers)
	e.checkOverlaps(assigned, triggers)
	for _, clash := range ingressClashes(triggers) {
		e.add(Problem, "Give each a name of its own.",
			"HTTPTriggers %s share the Ingress name %s. Only the first that asked for it is published.", status.Names(clash.triggers), clash.what)
	}
	if strangers.Len() > 0 {
		e.add(Warning, "Onboard the namespaces, or delete their HTTPTriggers.",
			"Fission's router picks up the HTTPTriggers of namespaces that are not tenants: %s.", status.Names(sets.List(strangers)))
	}
	e.passUnlessFound("No route or Ingress name clashes across tenants (%d HTTPTriggers).", len(triggers))
	return nil
}

// checkHolders tells what no tenant's status may: whose routes are in the way of those that were refused.
func (e *exam) checkHolders(assigned *routes.Assignment, refused []routes.Ask) {
	slices.SortFunc(refused, func(a, b routes.Ask) int { return cmp.Compare(a.Tenant(), b.Tenant()) })
	for _, ask := range refused {
		rival, route, found := assigned.Rival(ask)
		if tenant := e.byName[ask.Tenant()]; !found || tenant == nil || standing.Leaving(tenant) {
			continue
		}
		fix := "Change the routes of either. An offboarded tenant holds its routes until its TenantNamespace is deleted."
		if e.byName[rival] == nil {
			fix = fmt.Sprintf("The TenantNamespace of %[1]s was deleted without a teardown, so its namespace kept its routes. To free them, make it again and delete it.", rival)
		}
		e.add(Problem, fix, "Tenant %s asks for route %s, which overlaps the routes of tenant %s.", ask.Tenant(), route, rival)
	}
}

// checkTrespass names the triggers that lie outside their tenant's routes or inside another's, and those that may answer on any tenant's host.
func (e *exam) checkTrespass(assigned *routes.Assignment, triggers []*fission.Trigger) {
	const fix = "Move or delete the HTTPTrigger, or change the routes, for which kubectl tenancy import has a proposal. It serves until then."
	onEveryHost := sets.New[string]()
	for _, trigger := range triggers {
		held := assigned.Of(trigger.Namespace)
		if invaded := assigned.Invaded(trigger); len(invaded) > 0 {
			e.add(Problem, fix, "HTTPTrigger %s lies inside the routes of %s: %s.", nameOf(trigger), status.Names(invaded), assigned.Outside(trigger)[0])
		} else if claim, refused := assigned.Refused(trigger); refused {
			e.add(Problem, fix, "HTTPTrigger %s lies outside the routes of its tenant: %s.", nameOf(trigger), claim)
		} else if trigger.Spec.Host == "" && (held == nil || routes.Anywhere(held)) {
			onEveryHost.Insert(trigger.Namespace)
		}
	}
	hasHosts := func(r *v1alpha1.TenantNamespace) bool {
		return r.Status.Routes != nil && len(r.Status.Routes.Hosts) > 0
	}
	if onEveryHost.Len() > 0 && slices.ContainsFunc(e.tenants, hasHosts) {
		e.add(Warning, "Give those HTTPTriggers a host.",
			"Namespaces whose routes are not checked have HTTPTriggers that name no host: %s. These also answer on the tenants' own hosts, wherever the tenant has no trigger.",
			status.Names(sets.List(onEveryHost)))
	}
}

// checkOverlaps names the triggers of different namespaces that match the same request.
func (e *exam) checkOverlaps(assigned *routes.Assignment, triggers []*fission.Trigger) {
	const fix = "Give each a path of its own, or give a tenant the host that is its alone in spec.routes.hosts."
	// One trigger stands for all that are equal, or each pair of them would be named again.
	named := sets.New[string]()
	for _, clash := range routeClashes(triggers) {
		e.add(Problem, fix, "HTTPTriggers %s all claim %s. The router serves only one of them.", status.Names(clash.triggers), clash.what)
		named.Insert(clash.triggers[1:]...)
	}

	losers, examples := map[string][]string{}, map[string]string{}
	for _, shadow := range assigned.Shadows(slices.DeleteFunc(slices.Clone(triggers), func(t *fission.Trigger) bool { return named.Has(nameOf(t)) })) {
		winner := nameOf(shadow.Winner)
		losers[winner], examples[winner] = append(losers[winner], nameOf(shadow.Loser)), cmp.Or(examples[winner], shadow.Request)
	}
	for _, winner := range slices.Sorted(maps.Keys(losers)) {
		e.add(Problem, fix, "HTTPTrigger %s shadows %s, and takes requests such as %q.", winner, status.Names(losers[winner]), examples[winner])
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

// ingressClashes finds triggers of one name that each ask for an Ingress, or each for an HTTPRoute.
func ingressClashes(triggers []*fission.Trigger) (clashes []clash) {
	for _, provider := range []string{fission.ProviderIngress, fission.ProviderGateway} {
		byName := map[string][]*fission.Trigger{}
		for _, trigger := range triggers {
			if trigger.Spec.Provider() == provider {
				byName[trigger.Name] = append(byName[trigger.Name], trigger)
			}
		}
		clashes = append(clashes, acrossNamespaces(byName)...)
	}
	return clashes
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
