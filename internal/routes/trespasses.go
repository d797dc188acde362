package routes

import "slices"

// Trespasses holds, for each namespace, what its HTTPTriggers claim outside its own routes. It is not safe for concurrent use.
type Trespasses struct {
	claims map[string][]Claim
	index  index
}

// NewTrespasses makes an empty Trespasses.
func NewTrespasses() *Trespasses { return &Trespasses{claims: map[string][]Claim{}, index: index{}} }

// Set replaces the claims of a namespace. If that is a change, it returns the former claims and the new ones.
func (t *Trespasses) Set(namespace string, claims []Claim) (changed []Claim) {
	former := t.claims[namespace]
	if slices.Equal(former, claims) {
		return nil
	}
	t.index.replace(namespace, claimedKeys(former), claimedKeys(claims))
	if t.claims[namespace] = claims; len(claims) == 0 {
		delete(t.claims, namespace)
	}
	return slices.Concat(former, claims)
}

// Into says whether another namespace reaches into a tenant's routes.
func (t *Trespasses) Into(tenant string, routes []string) bool {
	_, onEveryHost := t.index.other(tenant, []string{anyHost})
	return slices.ContainsFunc(routes, func(entry string) bool { return onEveryHost || !t.index.free(tenant, entry) })
}

func claimedKeys(claims []Claim) (all []string) {
	for _, claim := range claims {
		if all = append(all, claim.usedKeys()...); claim.host != "" {
			all = append(all, keys(claim.host)...)
		}
	}
	return Union(all)
}
