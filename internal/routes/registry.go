package routes

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Answer is what a tenant's namespace may be marked with now.
type Answer struct {
	Routes   []string
	Anywhere bool
	// Problem says why the tenant does not get what it asks for.
	Problem *status.Problem
	// Awaited is a route that the tenant gets as soon as the namespace that gives it up has lost it.
	Awaited string
}

// Status gives the routes as status.routes has them.
func (a Answer) Status() *v1alpha1.Routes {
	routes := routesOf(a.Routes)
	if a.Anywhere {
		routes.Anywhere = new(true)
	}
	return routes
}

func (a Answer) equal(b Answer) bool {
	return slices.Equal(a.Routes, b.Routes) && a.Anywhere == b.Anywhere && ptr.Equal(a.Problem, b.Problem) && a.Awaited == b.Awaited
}

// Registry keeps Assign's answers up to date as Asks come and change. It weighs only the tenants whose
// routes overlap those that changed, so that one more tenant costs the same in a fleet of any size.
// It is not safe for concurrent use.
type Registry struct {
	asks    map[string]Ask
	answers map[string]Answer
	// involved lists each namespace under all that it has, wants or is admitted to.
	involved index
}

// NewRegistry makes an empty Registry.
func NewRegistry() *Registry {
	return &Registry{asks: map[string]Ask{}, answers: map[string]Answer{}, involved: index{}}
}

// Answer is the answer to the latest Ask of a namespace.
func (r *Registry) Answer(namespace string) Answer { return r.answers[namespace] }

// Knows says whether a namespace holds or asks for something.
func (r *Registry) Knows(namespace string) bool {
	_, known := r.asks[namespace]
	return known
}

// Namespaces lists those that hold or ask for something.
func (r *Registry) Namespaces() sets.Set[string] { return sets.KeySet(r.asks) }

// File replaces the Asks of some namespaces, and names all whose Answer that changes.
func (r *Registry) File(asks ...Ask) (changed []string) {
	var touched []string
	concerned := sets.New[string]()
	for _, ask := range asks {
		old := r.asks[ask.tenant]
		if old.equal(ask) {
			continue
		}
		before, after := old.entries(), ask.entries()
		if !slices.Equal(before, after) {
			r.involved.replace(ask.tenant, allKeys(before), allKeys(after))
		}
		r.asks[ask.tenant] = ask
		touched = slices.Concat(touched, before, after)
		concerned.Insert(ask.tenant)
	}

	contenders := r.contenders(concerned, touched)
	assigned, problems := Assign(contenders)
	admitted := index{}
	for _, ask := range contenders {
		admitted.add(ask.tenant, allKeys(ask.admitted)...)
	}
	for _, ask := range contenders {
		answer := Answer{Anywhere: ask.anywhere, Problem: problems[ask.tenant]}
		for _, entry := range assigned.held[ask.tenant] {
			if admitted.free(ask.tenant, entry) || withinAny(entry, ask.admitted) {
				answer.Routes = append(answer.Routes, entry)
			} else {
				answer.Awaited = entry
			}
		}
		if !answer.equal(r.answers[ask.tenant]) {
			changed = append(changed, ask.tenant)
		}
		if r.answers[ask.tenant] = answer; len(ask.entries()) == 0 && !ask.anywhere {
			delete(r.asks, ask.tenant)
			delete(r.answers, ask.tenant)
		}
	}
	return changed
}

// Obstacle says why a tenant that has yet to be made could not have what it asks for, and files nothing.
func (r *Registry) Obstacle(ask Ask) *status.Problem {
	others := slices.DeleteFunc(r.contenders(sets.New[string](), ask.wanted), func(other Ask) bool { return other.tenant == ask.tenant })
	_, problems := Assign(append(others, ask))
	return problems[ask.tenant]
}

// contenders returns the Asks of some namespaces, of all that overlap some entries, of all that overlap those in turn, and so on.
func (r *Registry) contenders(namespaces sets.Set[string], entries []string) (asks []Ask) {
	for searched := sets.New[string](); len(entries) > 0; entries = entries[1:] {
		for _, key := range overlapping(entries[0], true) {
			if searched.Has(key) {
				continue
			}
			searched.Insert(key)
			for _, namespace := range r.involved[key] {
				if !namespaces.Has(namespace) {
					namespaces.Insert(namespace)
					entries = append(entries, r.asks[namespace].entries()...)
				}
			}
		}
	}
	for namespace := range namespaces {
		asks = append(asks, r.asks[namespace])
	}
	return asks
}

// ReachedBy names the namespaces that have or ask for routes into which some claims reach.
func (r *Registry) ReachedBy(claims []Claim) sets.Set[string] {
	reached := sets.New[string]()
	for _, claim := range claims {
		if claim.host == anyHost {
			return r.Namespaces()
		}
		for _, key := range claim.keys() {
			reached.Insert(r.involved[key]...)
		}
	}
	return reached
}
