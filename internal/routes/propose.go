package routes

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// Propose suggests routes for the namespaces that have triggers and no routes, given the triggers of
// all namespaces. Under the proposals every trigger is admitted that is now, and no two tenants overlap.
// For a namespace that can have no such routes, skipped says why.
func (t *Table) Propose(triggers []*fission.Trigger) (proposals map[string]*v1alpha1.Routes, skipped map[string]string) {
	// A host on which a trigger takes the requests of one with no host may be the router's shared name, so it is nobody's.
	contested := sets.New[string]()
	for _, shadow := range t.Shadows(triggers) {
		if shadow.Loser.Spec.Host == "" {
			contested.Insert(hostOf(shadow.Winner.Spec.Host))
		}
	}
	claims, hosts := map[string][]Claim{}, index{}
	for _, trigger := range triggers {
		for _, claim := range claimsOf(trigger.Spec) {
			claims[trigger.Namespace] = append(claims[trigger.Namespace], claim)
			if claim.host != "" {
				hosts.add(trigger.Namespace, keys(claim.host)...)
			}
		}
	}
	available := func(used index, namespace, entry string) bool {
		// A host that cannot be read may be any.
		_, doubtful := used.other(namespace, []string{anyHost})
		return valid(entry) && !doubtful && !contested.Has(entry) && used.free(namespace, entry) && t.index.free(namespace, entry)
	}
	// A wildcard that cannot be had would reach into a host below it, even one of the same namespace.
	ownHost := func(namespace, host string) bool {
		return host != "" && !slices.ContainsFunc(above(host), func(entry string) bool { return len(hosts[entry]) > 0 && !available(hosts, namespace, entry) })
	}

	// A host that one namespace alone uses becomes its own, and then its paths there are in nobody's way. That
	// no longer holds once the namespace is skipped, so the proposals are made again until no more are skipped.
	skipped = map[string]string{}
	for settled := false; !settled; {
		paths := index{}
		for namespace, all := range claims {
			own, confined := t.held[namespace]
			for _, claim := range all {
				proposed := !confined && skipped[namespace] == "" && ownHost(namespace, claim.host)
				if claim.host == anyHost {
					paths.add(namespace, anyHost)
				} else if !proposed && (claim.host == "" || !withinAny(claim.host, own)) {
					paths.add(namespace, claim.usedKeys()...)
				}
			}
		}

		proposals, settled = map[string]*v1alpha1.Routes{}, true
		for namespace, all := range claims {
			if _, confined := t.held[namespace]; confined || skipped[namespace] != "" {
				continue
			}
			entries, why := cover(all,
				func(host string) bool { return ownHost(namespace, host) },
				func(prefix string) bool { return available(paths, namespace, prefix) })
			if why != "" {
				skipped[namespace], settled = why, false
			} else {
				proposals[namespace] = routesOf(entries)
			}
		}
	}
	return proposals, skipped
}

// cover finds entries that contain all claims: for each its host, or else the shortest prefix. Where there are none, it says why.
func cover(claims []Claim, hostIsFree, prefixIsFree func(string) bool) (entries []string, why string) {
	found := sets.New[string]()
	for _, claim := range claims {
		if hostIsFree(claim.host) {
			found.Insert(claim.host)
			continue
		}
		prefixes := above(claim.path)
		slices.Reverse(prefixes)
		shortest := slices.IndexFunc(prefixes, prefixIsFree)
		if shortest < 0 || claim.host == anyHost {
			return nil, fmt.Sprintf("its %s has no host or prefix that is the namespace's alone", claim)
		}
		found.Insert(prefixes[shortest])
	}
	if found.Len() > maxEntries {
		return nil, fmt.Sprintf("its HTTPTriggers need more than %d hosts and prefixes", maxEntries)
	}
	return sets.List(found), ""
}

// usedKeys lists where to index a claim's path, so that no prefix counts as free that overlaps it.
func (c Claim) usedKeys() []string {
	all := keys(c.path)
	if !c.open {
		all[0] = below(c.path) // What lies below an exact path stays free.
	}
	return all
}
