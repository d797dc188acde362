package routes

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// An entry is one host (pay.example.com), wildcard (*.example.com) or path prefix (/pay).
// The empty entry is the prefix of every path. A trigger can reach for it, and no tenant can hold it.

// maxEntries and these patterns repeat the schema of v1alpha1.Routes, which cannot see a tenant's name filled in.
const maxEntries = 100

var (
	validHost   = regexp.MustCompile(fmt.Sprintf(`^([*][.]%[1]s[.])?%[1]s([.]%[1]s)*$`, `[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?`))
	validPrefix = regexp.MustCompile(`^(/[.]*[-\w~:@][-\w~:@.]*){1,8}$`)
)

func isPath(entry string) bool { return entry == "" || entry[0] == '/' }

func valid(entry string) bool {
	switch {
	case len(entry) > 253:
		return false
	case isPath(entry):
		return validPrefix.MatchString(entry) && !within(entry, "/fission-function")
	}
	return validHost.MatchString(entry) && strings.Count(entry, ".") < 10
}

// entriesOf lists a tenant's routes, sorted and with its name filled in.
func entriesOf(tenant string, routes *v1alpha1.Routes) []string {
	return Union(inOrder(tenant, routes))
}

// inOrder is entriesOf in the order in which the routes were written.
func inOrder(tenant string, routes *v1alpha1.Routes) []string {
	if routes == nil {
		return nil
	}
	entries := slices.Concat(routes.Hosts, routes.PathPrefixes)
	for i, entry := range entries {
		entries[i] = strings.TrimSuffix(strings.ReplaceAll(entry, "$(NAMESPACE)", tenant), "/")
	}
	return entries
}

// routesOf is the reverse of entriesOf.
func routesOf(entries []string) *v1alpha1.Routes {
	var routes v1alpha1.Routes
	for _, entry := range entries {
		if isPath(entry) {
			routes.PathPrefixes = append(routes.PathPrefixes, entry)
		} else {
			routes.Hosts = append(routes.Hosts, entry)
		}
	}
	return &routes
}

// above lists the entries that contain one, from itself to the widest.
func above(entry string) []string {
	all := []string{entry}
	if isPath(entry) {
		for entry != "" {
			entry = entry[:strings.LastIndexByte(entry, '/')]
			all = append(all, entry)
		}
		return all
	}
	for _, domain, found := strings.Cut(strings.TrimPrefix(entry, "*."), "."); found; _, domain, found = strings.Cut(domain, ".") {
		all = append(all, "*."+domain)
	}
	return all
}

func within(inner, outer string) bool { return slices.Contains(above(inner), outer) }

func withinAny(inner string, outers []string) bool {
	return slices.ContainsFunc(above(inner), func(entry string) bool { return slices.Contains(outers, entry) })
}

// below is the key under which an index lists what lies inside a prefix or wildcard.
func below(entry string) string {
	if isPath(entry) {
		return entry + "/"
	}
	return strings.TrimPrefix(entry, "*")
}

// keys lists where an index keeps an entry: under itself, and below each entry that contains it.
func keys(entry string) []string {
	all := above(entry)
	for i := 1; i < len(all); i++ {
		all[i] = below(all[i])
	}
	return all
}

func allKeys(entries []string) (all []string) {
	for _, entry := range entries {
		all = append(all, keys(entry)...)
	}
	return all
}

// index finds the namespaces whose entries overlap a given one, in time that does not grow with their number.
type index map[string][]string

func (x index) add(namespace string, keys ...string) {
	for _, key := range keys {
		x[key] = append(x[key], namespace)
	}
}

// replace takes a namespace from under some keys, and lists it under others.
func (x index) replace(namespace string, former, next []string) {
	for _, key := range former {
		if x[key] = slices.DeleteFunc(x[key], func(listed string) bool { return listed == namespace }); len(x[key]) == 0 {
			delete(x, key)
		}
	}
	x.add(namespace, next...)
}

// overlapping lists the keys of the entries that contain one. With whole, it adds the key of those that it contains.
func overlapping(entry string, whole bool) []string {
	if whole {
		return append(above(entry), below(entry))
	}
	return above(entry)
}

// other returns a namespace, other than the one given, that is listed under one of the keys.
func (x index) other(than string, keys []string) (namespace string, found bool) {
	for _, key := range keys {
		for _, namespace := range x[key] {
			if namespace != than {
				return namespace, true
			}
		}
	}
	return "", false
}

// free says whether an entry overlaps none of another namespace's.
func (x index) free(namespace, entry string) bool {
	_, taken := x.other(namespace, overlapping(entry, true))
	return !taken
}
