package routes

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// Propose suggests wider routes for the tenants that have triggers outside their own, given the triggers of all namespaces.
// A proposal keeps what the tenant holds, overlaps no other tenant's routes, and takes in no other namespace's trigger.
// For a tenant with a trigger that no such routes would admit, left says why.
func (a *Assignment) Propose(triggers []*fission.Trigger) (proposals map[string]*v1alpha1.Routes, left map[string]string) {
	use := a.usageOf(triggers)
	proposals, left = map[string]*v1alpha1.Routes{}, map[string]string{}
	for namespace, claims := range use.outside {
		held, isTenant := a.held[namespace]
		if !isTenant || a.anywhere[namespace] {
			continue
		}
		entries := sets.New(held...)
		for _, claim := range claims {
			if entry, found := use.cover(namespace, claim); found {
				entries.Insert(entry)
			} else if left[namespace] == "" {
				left[namespace] = fmt.Sprintf("its %s has no host or prefix that is the namespace's alone", claim)
			}
		}
		if entries.Len() > maxEntries {
			left[namespace] = fmt.Sprintf("its HTTPTriggers need more than %d hosts and prefixes", maxEntries)
		} else if entries.Len() > len(held) {
			proposals[namespace] = routesOf(sets.List(entries))
		}
	}
	return proposals, left
}

// usage is what the triggers of each namespace claim outside its routes.
type usage struct {
	*Assignment
	outside      map[string][]Claim
	hosts, paths index
	// shared has the hosts on which a trigger shadows one that names no host. Each may be the name under which everybody calls the router.
	shared sets.Set[string]
}

func (a *Assignment) usageOf(triggers []*fission.Trigger) usage {
	use := usage{Assignment: a, outside: map[string][]Claim{}, hosts: index{}, paths: index{}, shared: sets.New[string]()}
	for _, shadow := range a.Shadows(triggers) {
		if shadow.Loser.Spec.Host == "" {
			use.shared.Insert(hostOf(shadow.Winner.Spec.Host))
		}
	}
	for _, trigger := range triggers {
		for _, claim := range a.Outside(trigger) {
			use.outside[trigger.Namespace] = append(use.outside[trigger.Namespace], claim)
			if claim.host != "" {
				use.hosts.add(trigger.Namespace, keys(claim.host)...)
			}
		}
	}
	// A host that one tenant alone uses becomes its own, and then its paths there are in nobody's way.
	for namespace, claims := range use.outside {
		_, isTenant := a.held[namespace]
		for _, claim := range claims {
			if !isTenant || claim.host == "" || !use.mayOwn(namespace, claim.host, use.hosts) {
				use.paths.add(namespace, claim.usedKeys()...)
			}
		}
	}
	return use
}

// mayOwn says whether a namespace could hold an entry without getting in the way of any other.
func (u usage) mayOwn(namespace, entry string, used index) bool {
	return valid(entry) && !u.shared.Has(entry) && used.free(namespace, entry) && u.index.free(namespace, entry)
}

// cover finds an entry that admits a claim: its host, or for a claim without one the shortest prefix that is free.
func (u usage) cover(namespace string, claim Claim) (entry string, found bool) {
	if claim.host != "" {
		return claim.host, u.mayOwn(namespace, claim.host, u.hosts)
	}
	for _, prefix := range slices.Backward(above(claim.path)) {
		if claim.inside([]string{prefix}) && u.mayOwn(namespace, prefix, u.paths) {
			return prefix, true
		}
	}
	return "", false
}
