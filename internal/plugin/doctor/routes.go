package doctor

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/inspect"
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
	for _, clash := range routeClashes(triggers) {
		e.add(Problem, "Give each a host or a path of its own.",
			"HTTPTriggers %s all claim %s. The router serves only one of them.", inspect.Some(clash.triggers), clash.what)
	}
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
			names.Insert(trigger.Namespace + "/" + trigger.Name)
		}
		if namespaces.Len() > 1 {
			clashes = append(clashes, clash{what, sets.List(names)})
		}
	}
	return clashes
}
