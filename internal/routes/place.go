package routes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// Place moves a trigger that names no host, and lies outside a tenant's routes, to where its status.url is.
// So one folder of specs serves every tenant. Any other trigger comes back as it is.
func Place(spec fission.TriggerSpec, held *v1alpha1.Routes, statusURL string) fission.TriggerSpec {
	host, prefix := Home(statusURL, held)
	claims := claimsOf(spec)
	outside := func(claim Claim) bool { return claim.by != byIngress && !claim.inside(held.PathPrefixes) }
	if host+prefix == "" || Anywhere(held) || slices.ContainsFunc(claims, func(claim Claim) bool { return claim.host != "" }) || !slices.ContainsFunc(claims, outside) {
		return spec
	}

	paths := []*string{&spec.RelativeURL, &spec.Prefix, &spec.IngressConfig.Path}
	if spec.RouteConfig != nil {
		spec.RouteConfig = new(*spec.RouteConfig)
		paths = append(paths, &spec.RouteConfig.Path)
	}
	if host == "" {
		for _, path := range paths {
			if *path != "" {
				*path = prefix + "/" + strings.TrimPrefix(*path, "/")
			}
		}
		return spec
	}
	if spec.Host = host; spec.IngressConfig.Host != "" {
		spec.IngressConfig.Host = host
	}
	if spec.RouteConfig != nil {
		spec.RouteConfig.Hostnames = []string{host}
	}
	return spec
}

// TriggerURL says where a trigger of a tenant answers. It is the path alone where status.url does not tell where the router is.
func TriggerURL(spec fission.TriggerSpec, held *v1alpha1.Routes, statusURL string) string {
	path := cmp.Or(spec.Prefix, spec.RelativeURL)
	scheme, _, _ := strings.Cut(cmp.Or(statusURL, "http"), "://")
	switch host, prefix := Home(statusURL, held); {
	case spec.Host != "":
		return scheme + "://" + spec.Host + path
	case host != "":
		return path
	default:
		return strings.TrimSuffix(statusURL, prefix) + path
	}
}
