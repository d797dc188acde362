package plan

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// WatcherBinding is the RoleBinding of Fission's kubewatcher.
const WatcherBinding = "fission-tenancy-kubewatcher"

// grant is one RoleBinding that a tenant can have.
type grant struct {
	component            Component
	binding, account     string
	fissionRole, ourRole string
	// optional marks a grant whose fissionRole only later Fission versions have.
	optional bool
	// trigger names the Deployment of an optional trigger, which the chart gives no
	// access to tenants added at run time.
	trigger string
}

var grants = []grant{
	{component: executor, binding: "fission-fetcher", account: FetcherAccount,
		fissionRole: "fission-fetcher-tenant-workload", ourRole: "fission-tenancy-fetcher"},
	{component: executor, binding: "fission-fetcher-websocket", account: FetcherAccount,
		fissionRole: "fission-fetcher-websocket-tenant-workload", ourRole: "fission-tenancy-fetcher-websocket"},
	{component: executor, binding: "fission-executor-workload", account: "fission-executor",
		fissionRole: "fission-executor-tenant-workload", ourRole: "fission-tenancy-executor"},
	{component: buildermgr, binding: "fission-builder", account: BuilderAccount,
		fissionRole: "fission-builder-tenant-workload", ourRole: "fission-tenancy-builder"},
	{component: buildermgr, binding: "fission-buildermgr-workload", account: "fission-buildermgr",
		fissionRole: "fission-buildermgr-tenant-workload", ourRole: "fission-tenancy-buildermgr"},
	{component: router, binding: "fission-router-dataplane", account: "fission-router",
		fissionRole: fission.RouterRole, ourRole: "fission-tenancy-router", optional: true},
	{component: router, binding: WatcherBinding, account: "fission-kubewatcher",
		ourRole: "fission-tenancy-kubewatcher", trigger: fission.Kubewatcher},
	{component: router, binding: "fission-tenancy-keda", account: "fission-keda",
		ourRole: "fission-tenancy-keda", trigger: fission.KEDA},
}

func (g grant) forTenantPods() bool {
	return g.account == FetcherAccount || g.account == BuilderAccount
}

func (g grant) subject(in Input) rbacv1.Subject {
	if g.forTenantPods() {
		return serviceAccount(in.Tenant.Name, g.account)
	}
	return serviceAccount(in.Fission.Namespace, g.account)
}

// role picks the ClusterRole to bind, or none.
func (g grant) role(in Input) string {
	installation, external := in.Fission, slices.Contains(in.External, g.component.Name)
	if g.trigger != "" {
		if _, installed := installation.Deployment(g.trigger); installed && installation.Dynamic() {
			return g.ourRole
		}
		return ""
	}
	switch {
	case !installation.Installed():
		return g.ourRole
	case g.optional && len(installation.ListedBy(in.Tenant.Name)) > 0:
		// In a listed namespace the chart makes this binding itself, under the same name.
		return ""
	case external && !in.ClusterRoles.Has(g.fissionRole):
		return g.ourRole
	case external:
		return g.fissionRole
	case !installation.Dynamic():
		return ""
	case installation.Mode == v1alpha1.FissionModeCluster && !g.forTenantPods():
		// Fission's own accounts are bound cluster-wide.
		return ""
	case g.optional && !in.ClusterRoles.Has(g.fissionRole):
		return ""
	default:
		return g.fissionRole
	}
}
