package routes

import (
	"net/url"
	"slices"
	"strings"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// URL says where the routes are that a tenant holds: at its first host, or else at the router's URL and its first
// prefix. A wildcard is no address, so it serves only where there is nothing else, with the tenant's name for the *.
// asked gives the order. Where it names nothing that is held, as while a profile is missing, the former URL stays if it can.
func URL(tenant string, held, asked *v1alpha1.Routes, former, router string) string {
	entries := entriesOf(tenant, held)
	ordered := slices.DeleteFunc(inOrder(tenant, asked), func(entry string) bool { return !slices.Contains(entries, entry) })
	if host, prefix := Home(former, held); len(ordered) == 0 && host+prefix != "" {
		ordered = []string{host + prefix}
	}
	ordered = append(ordered, entries...)

	scheme, _, _ := strings.Cut(router, "://")
	switch first := slices.IndexFunc(ordered, func(entry string) bool { return !isPath(entry) && entry[0] != '*' }); {
	case first >= 0:
		return scheme + "://" + ordered[first]
	case slices.ContainsFunc(ordered, isPath):
		return router + ordered[slices.IndexFunc(ordered, isPath)]
	case len(ordered) > 0:
		return scheme + "://" + strings.Replace(ordered[0], "*", tenant, 1)
	case Anywhere(held):
		return router
	}
	return ""
}

// Home reads back, from a tenant's status.url and status.routes, either the host or the prefix that the URL stands for.
func Home(statusURL string, held *v1alpha1.Routes) (host, prefix string) {
	parsed, err := url.Parse(statusURL)
	if err != nil || held == nil {
		return "", ""
	}
	for _, entry := range held.PathPrefixes {
		if strings.HasSuffix(parsed.Path, entry) && len(entry) > len(prefix) {
			prefix = entry
		}
	}
	if parsed.Path == "" && parsed.Host != "" && withinAny(parsed.Host, held.Hosts) {
		return parsed.Host, ""
	}
	return "", prefix
}
