package soak

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// The witness judges budgets, routes and deletions by the rules here, which use none of the controller's code.

// budget is a team's pods. The controller may lag, and go by the highest since the last convergence.
type budget struct{ now, highest int }

func (w *witness) seeTeam(stored []byte) {
	var team v1alpha1.TenantTeam
	if json.Unmarshal(stored, &team) == nil {
		pods := number(team.Spec.Budget["pods"])
		w.budgets[team.Name] = budget{pods, max(pods, w.budgets[team.Name].highest)}
	}
}

// seeAllotment lets a tenant keep what it has under a lower budget, but get more only where that fits.
func (w *witness) seeAllotment(name string, stored *v1alpha1.TenantNamespace) {
	tenant, team, pods := w.of(name), stored.Status.Team, number(stored.Status.Allotted["pods"])
	grew := pods > tenant.allotted || pods > 0 && team != tenant.team
	moved := tenant.team != "" && team != tenant.team
	if tenant.team, tenant.wantedTeam, tenant.allotted = team, stored.Spec.Team, pods; !grew {
		return
	}
	w.judged.add("allotments")
	sum, shares := 0, ""
	for other, t := range w.tenants {
		// In a trade, one comes before the other has left.
		if t.team == team && t.allotted > 0 && (!moved || other == name || t.wantedTeam == team) {
			sum += t.allotted
			shares += fmt.Sprintf("\n%s has %d:\n  %s", other, t.allotted, strings.Join(t.trail[max(0, len(t.trail)-trailLength/4):], "\n  "))
		}
	}
	if most := w.budgets[team].highest; sum > most {
		w.find(name, "exceeds the budget of %s, with %d of %d pods%s\n", team, sum, most, shares)
	}
}

// seeRoutes takes the marks of a namespace, which are what admission goes by. It is nil for one that is deleted.
func (w *witness) seeRoutes(name string, namespace *corev1.Namespace) {
	held := routesOn(namespace)
	if slices.Equal(held, w.routes[name]) {
		return
	}
	w.judged.add("changes of routes")
	w.routes[name] = held
	for _, route := range held {
		if other := rival(w.routes, name, route); other != "" {
			w.find(name, "was given route %s, which overlaps %v of %s", route, w.routes[other], other)
			return
		}
	}
}

func routesOn(namespace *corev1.Namespace) []string {
	if namespace == nil {
		return nil
	}
	return strings.Fields(namespace.Annotations[v1alpha1.AnnotationRoutes])
}

// rival names another tenant that holds a path prefix, or one inside or around it.
func rival(routes map[string][]string, tenant, route string) string {
	overlaps := func(held string) bool {
		return held == route || strings.HasPrefix(held, route+"/") || strings.HasPrefix(route, held+"/")
	}
	for other, held := range routes {
		if other != tenant && slices.ContainsFunc(held, overlaps) {
			return other
		}
	}
	return ""
}

func (w *witness) seeClaim(stored []byte) (note string) {
	var claim v1alpha1.TenantClaim
	if json.Unmarshal(stored, &claim) != nil {
		return "deleted"
	}
	lifetime, _ := time.ParseDuration(string(claim.Spec.Lifetime))
	// A renewal may cross a deletion that is under way. It binds once the claim's status has answered it.
	if claim.Generation <= 1 || (claim.Status.ObservedGeneration == claim.Generation && reasonOf(&claim) == v1alpha1.ReasonProvisioned) {
		w.claims[claim.UID] = cmp.Or(claim.Spec.RenewTime, &claim.CreationTimestamp).Add(lifetime)
	}
	if claim.DeletionTimestamp != nil {
		w.claims[claim.UID] = claim.DeletionTimestamp.Time
	}
	return fmt.Sprintf("%.8s for %s, deleting %t: %s, preview %q", claim.UID, lifetime, claim.DeletionTimestamp != nil, reasonOf(&claim), claim.Status.Namespace)
}

// judgeDeletion lets the controller delete only a namespace that was made for a claim which has ended, and that nobody has kept.
func (w *witness) judgeDeletion(name string) {
	tenant := w.of(name)
	if tenant.announced[namespaceID] > 0 {
		tenant.announced[namespaceID]--
		return
	}
	w.judged.add("deletions of previews")
	switch end, claimed := w.claims[tenant.madeFor]; {
	case !claimed:
		w.find(name, "was deleted, though no claim made it")
	case end.After(time.Now()):
		w.find(name, "was deleted, though its claim lasts")
	case tenant.declared:
		w.find(name, "was deleted, though an administrator had kept it")
	}
}

func isDeclared(tenant *v1alpha1.TenantNamespace) bool {
	return slices.ContainsFunc(tenant.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == userOptions.FieldManager })
}

// contestedRoute is the path prefix that a TenantNamespace asks for beside its own, if any.
func contestedRoute(tenant *v1alpha1.TenantNamespace) string {
	if tenant.Spec.Routes == nil {
		return ""
	}
	return tenant.Spec.Routes.PathPrefixes[slices.IndexFunc(tenant.Spec.Routes.PathPrefixes, func(route string) bool { return route != ownRoute })]
}

// number reads a count of pods. It is 0 for none.
func number(pods v1alpha1.Quantity) int {
	count, _ := strconv.Atoi(string(pods))
	return count
}
