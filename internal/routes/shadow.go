package routes

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// Shadow is a request that the triggers of two namespaces both match.
type Shadow struct {
	// Winner answers it from Fission 1.26 on. An older router may pick either.
	Winner, Loser *fission.Trigger
	// Request is an example, such as GET pay.example.com/cards.
	Request string
}

// route is one pattern that the router registers for a trigger.
type route struct {
	trigger *fission.Trigger
	claim   Claim
	pattern *pattern
}

// Shadows finds the pairs of triggers in different namespaces of which one takes requests from the other.
// A trigger on its tenant's own host takes nothing from one that names no host.
func (a *Assignment) Shadows(triggers []*fission.Trigger) []Shadow {
	var all []route
	for _, trigger := range triggers {
		all = append(all, registered(trigger)...)
	}
	slices.SortStableFunc(all, byPrecedence)

	// Two routes can meet only where the plain start of one's path is that of the other's, or lies above it.
	type place struct{ host, path string }
	at := map[place][]int{}
	for i, r := range all {
		at[place{r.claim.host, r.claim.path}] = append(at[place{r.claim.host, r.claim.path}], i)
		at[place{"*", r.claim.path}] = append(at[place{"*", r.claim.path}], i)
	}

	var shadows []Shadow
	seen := map[[2]*fission.Trigger]bool{}
	for i, r := range all {
		hosts := []string{r.claim.host, "", anyHost}
		if r.claim.host == "" || r.claim.host == anyHost {
			hosts = []string{"*"}
		}
		for _, host := range hosts {
			for _, path := range above(r.claim.path) {
				for _, j := range at[place{host, path}] {
					winner, loser := all[min(i, j)], all[max(i, j)]
					pair := [2]*fission.Trigger{winner.trigger, loser.trigger}
					if request, found := a.contested(winner, loser); found && !seen[pair] {
						seen[pair], seen[[2]*fission.Trigger{loser.trigger, winner.trigger}] = true, true
						shadows = append(shadows, Shadow{winner.trigger, loser.trigger, request})
					}
				}
			}
		}
	}
	return shadows
}

// contested returns a request that both routes match, and that is not the winner's by right.
func (a *Assignment) contested(winner, loser route) (request string, found bool) {
	namespace := winner.trigger.Namespace
	if namespace == loser.trigger.Namespace || (loser.claim.host == "" && winner.claim.host != "" && withinAny(winner.claim.host, a.held[namespace])) {
		return "", false
	}
	others := methods(loser.trigger.Spec)
	for _, method := range methods(winner.trigger.Spec) {
		if slices.Contains(others, method) {
			path, found := winner.pattern.meet(loser.pattern)
			return method + " " + winner.trigger.Spec.Host + path, found
		}
	}
	return "", false
}

// registered lists a trigger's routes. A prefix with no final slash has two, so that /api has /api/v1 and not /apiary.
func registered(trigger *fission.Trigger) []route {
	spec := trigger.Spec
	of := func(by, path string) route {
		return route{trigger, newClaim(by, spec.Host, path), &pattern{text: path, exact: by == byURL}}
	}
	switch {
	case strings.HasSuffix(spec.Prefix, "/"):
		return []route{of(byPrefix, spec.Prefix)}
	case spec.Prefix != "":
		return []route{of(byURL, spec.Prefix), of(byPrefix, spec.Prefix+"/")}
	case spec.RelativeURL != "":
		return []route{of(byURL, spec.RelativeURL)}
	}
	return nil
}

func methods(spec fission.TriggerSpec) []string {
	all := strings.Fields(strings.ToUpper(strings.Join(spec.Methods, " ") + " " + spec.Method))
	if spec.CORS != nil {
		all = append(all, http.MethodOptions)
	}
	return all
}

// byPrecedence sorts as the router does: a host before none, exact before prefix, a longer prefix first, and then the older.
func byPrecedence(a, b route) int {
	rank := func(r route) (host, path int) {
		if r.trigger.Spec.Host == "" {
			host = 1
		}
		if path = -len(r.pattern.text); r.pattern.exact {
			path = math.MinInt
		}
		return host, path
	}
	hostA, pathA := rank(a)
	hostB, pathB := rank(b)
	return cmp.Or(cmp.Compare(hostA, hostB), cmp.Compare(pathA, pathB), a.trigger.CreationTimestamp.Compare(b.trigger.CreationTimestamp.Time),
		cmp.Compare(a.trigger.Namespace, b.trigger.Namespace), cmp.Compare(a.trigger.Name, b.trigger.Name))
}
