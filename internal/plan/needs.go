package plan

import (
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/component-helpers/auth/rbac/validation"
)

type need struct{ verb, group, resource string }

// needs are what the holder of each of our roles cannot work without. Fission's
// own roles change with its versions, and are taken as they come.
var needs = map[string][]need{
	"fission-tenancy-fetcher":           {{"get", "fission.io", "packages"}, {"get", "", "secrets"}},
	"fission-tenancy-fetcher-websocket": {{"create", "", "events"}},
	"fission-tenancy-builder":           {{"get", "fission.io", "packages"}},
	"fission-tenancy-executor":          {{"watch", "fission.io", "functions"}, {"create", "apps", "deployments"}, {"watch", "", "pods"}},
	"fission-tenancy-buildermgr":        {{"watch", "fission.io", "packages"}, {"create", "apps", "deployments"}},
	"fission-tenancy-router":            {{"watch", "fission.io", "httptriggers"}, {"watch", "discovery.k8s.io", "endpointslices"}},
	"fission-tenancy-kubewatcher":       {{"watch", "", "pods"}},
	"fission-tenancy-keda":              {{"create", "apps", "deployments"}},
}

// Lacks names a right that a ClusterRole must give and does not, if there is one.
func Lacks(role *rbacv1.ClusterRole) string {
	for _, n := range needs[role.Name] {
		if covered, _ := validation.Covers(role.Rules, []rbacv1.PolicyRule{{Verbs: []string{n.verb}, APIGroups: []string{n.group}, Resources: []string{n.resource}}}); !covered {
			return n.verb + " " + n.resource
		}
	}
	return ""
}
