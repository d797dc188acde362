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
	use := t.usageOf(triggers)
	// A host that one namespace alone uses becomes its own, and then its paths there are in nobody's way. That
	// no longer holds once the namespace is skipped, so the proposals are made again until no more are skipped.
	skipped = map[string]string{}
	for settled := false; !settled; {
		paths := use.paths(skipped)
		proposals, settled = map[string]*v1alpha1.Routes{}, true
		for namespace, claims := range use.claims {
			if _, confined := t.held[namespace]; confined || skipped[namespace] != "" {
				continue
			}
			if entries, why := use.cover(namespace, claims, paths); why != "" {
				skipped[namespace], settled = why, false
			} else {
				proposals[namespace] = routesOf(entries)
			}
		}
	}
	return proposals, skipped
}

// usage is what the triggers of each namespace claim today.
type usage struct {
	table  *Table
	claims map[string][]Claim
	hosts  index
	// shared has the hosts on which a trigger shadows one that names no host. Each may be the name under which everybody calls the router.
	shared sets.Set[string]
}

func (t *Table) usageOf(triggers []*fission.Trigger) usage {
	use := usage{table: t, claims: map[string][]Claim{}, hosts: index{}, shared: sets.New[string]()}
	for _, shadow := range t.Shadows(triggers) {
		if shadow.Loser.Spec.Host == "" {
			use.shared.Insert(hostOf(shadow.Winner.Spec.Host))
		}
	}
	for _, trigger := range triggers {
		for _, claim := range claimsOf(trigger.Spec) {
			use.claims[trigger.Namespace] = append(use.claims[trigger.Namespace], claim)
			if claim.host != "" {
				use.hosts.add(trigger.Namespace, keys(claim.host)...)
			}
		}
	}
	return use
}

// paths indexes the paths that are claimed on hosts that are not, and will not be, the claimant's own.
func (u usage) paths(skipped map[string]string) index {
	paths := index{}
	for namespace, claims := range u.claims {
		own, confined := u.table.held[namespace]
		for _, claim := range claims {
			proposed := !confined && skipped[namespace] == "" && u.mayOwnHost(namespace, claim.host)
			if claim.host == anyHost {
				paths.add(namespace, anyHost)
			} else if !proposed && (claim.host == "" || !withinAny(claim.host, own)) {
				paths.add(namespace, claim.usedKeys()...)
			}
		}
	}
	return paths
}

// mayOwn says whether a namespace could hold an entry without getting in the way of any other.
func (u usage) mayOwn(namespace, entry string, used index) bool {
	// Once any tenant has routes, a trigger whose host cannot be read is refused.
	_, unreadable := used.other(namespace, []string{anyHost})
	return valid(entry) && !unreadable && !u.shared.Has(entry) && used.free(namespace, entry) && u.table.index.free(namespace, entry)
}

// mayOwnHost also looks at the wildcards in use above a host. One that cannot be had would reach into it, even from the same namespace.
func (u usage) mayOwnHost(namespace, host string) bool {
	return host != "" && !slices.ContainsFunc(above(host), func(entry string) bool { return len(u.hosts[entry]) > 0 && !u.mayOwn(namespace, entry, u.hosts) })
}

// cover finds entries that contain all claims: for each its host, or else the shortest prefix. Where there are none, it says why.
func (u usage) cover(namespace string, claims []Claim, paths index) (entries []string, why string) {
	found := sets.New[string]()
	for _, claim := range claims {
		if u.mayOwnHost(namespace, claim.host) {
			found.Insert(claim.host)
			continue
		}
		prefixes := above(claim.path)
		slices.Reverse(prefixes)
		shortest := slices.IndexFunc(prefixes, func(prefix string) bool { return u.mayOwn(namespace, prefix, paths) })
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
