// Package plan says which objects a tenant should have, as a pure function of
// its name and the Fission installation.
package plan

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// The ServiceAccounts that Fission runs a tenant's pods under.
const (
	FetcherAccount = "fission-fetcher"
	BuilderAccount = "fission-builder"
)

// Component is one of Fission's components, and the condition that stands for it.
type Component struct {
	Name, Condition string
	// Needs names Fission's other workloads without which the component cannot serve a new function, where Fission has them.
	Needs []string
}

// Components lists Fission's components in the order of their conditions.
var Components = []Component{
	{v1alpha1.ComponentExecutor, v1alpha1.ConditionExecutorReady, []string{fission.Webhook, fission.Storage}},
	{v1alpha1.ComponentRouter, v1alpha1.ConditionRouterReady, nil},
	{v1alpha1.ComponentBuilderMgr, v1alpha1.ConditionBuilderMgrReady, []string{fission.Webhook, fission.Storage}},
}

// Input is all that a plan depends on.
type Input struct {
	Namespace string
	Fission   *fission.Installation
	// External names the components that run in other processes.
	External []string
	// HasClusterRole says whether one of ClusterRoles exists.
	HasClusterRole func(name string) bool
}

// Access is what one component needs in a tenant's namespace.
type Access struct {
	// Account is a ServiceAccount to make, if any.
	Account string
	// Bindings are the RoleBindings to make.
	Bindings []Binding
	// Unwanted names the component's other RoleBindings, which another mode may have left.
	Unwanted []string
	// Keys says whether the namespace needs its derived keys.
	Keys bool
	// Static says whether Fission serves the component only after a Helm upgrade,
	// which also makes the ChartGrants.
	Static      bool
	ChartGrants []ChartGrant
}

// Binding is a RoleBinding of a ClusterRole to one ServiceAccount.
type Binding struct {
	Name, ClusterRole string
	Subject           rbacv1.Subject
}

// For plans one component of one tenant.
func For(component string, in Input) Access {
	external := slices.Contains(in.External, component)
	access := Access{Account: accounts[component]}
	access.Keys = access.Account != "" && in.Fission.Dynamic() && in.Fission.Master.Secret != ""
	access.Static = in.Fission.Mode == v1alpha1.FissionModeStatic && !external
	if access.Static {
		access.ChartGrants = chartGrants(component, in)
	}
	for _, grant := range grants {
		if grant.component != component {
			continue
		}
		if role := grant.role(in, external); role != "" {
			access.Bindings = append(access.Bindings, Binding{grant.binding, role, grant.subject(in)})
		} else {
			access.Unwanted = append(access.Unwanted, grant.binding)
		}
	}
	return access
}

// BindingNames lists every RoleBinding that a component has in any mode.
func BindingNames(component string) []string {
	var names []string
	for _, grant := range grants {
		if grant.component == component {
			names = append(names, grant.binding)
		}
	}
	return names
}

// AccountOf names the ServiceAccount that a component has in the tenant's namespace, if any.
func AccountOf(component string) string { return accounts[component] }

// ClusterRoles lists every ClusterRole that a plan can bind.
func ClusterRoles() []string {
	var names []string
	for _, grant := range grants {
		names = append(names, grant.ourRole)
		if grant.fissionRole != "" {
			names = append(names, grant.fissionRole)
		}
	}
	return names
}

// IsFissionRole says whether a ClusterRole is one that Fission's chart makes for tenants.
func IsFissionRole(name string) bool {
	return name != "" && slices.ContainsFunc(grants, func(g grant) bool { return g.fissionRole == name })
}

func serviceAccount(namespace, name string) rbacv1.Subject {
	return rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: name}
}
