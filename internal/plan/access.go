package plan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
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

var (
	executor   = Component{v1alpha1.ComponentExecutor, v1alpha1.ConditionExecutorReady, []string{fission.Webhook, fission.Storage}}
	router     = Component{v1alpha1.ComponentRouter, v1alpha1.ConditionRouterReady, nil}
	buildermgr = Component{v1alpha1.ComponentBuilderMgr, v1alpha1.ConditionBuilderMgrReady, []string{fission.Webhook, fission.Storage}}
)

// Components lists Fission's components in the order of their conditions.
var Components = []Component{executor, router, buildermgr}

// access lists what Fission's components need in a tenant's namespace: two ServiceAccounts, their keys, and RoleBindings.
func access(in Input) List {
	keys := Object{Kind: KindSecret, Name: fission.KeysSecret, Conditions: []string{executor.Condition, buildermgr.Condition}}
	// Pods that find keys demand signed requests, which a Fission without a master never sends.
	if in.Fission.Dynamic() && in.Fission.Master.Secret != "" && !in.NoMaster {
		keys.Want = &corev1.Secret{ObjectMeta: in.meta(keys.Name), Type: corev1.SecretTypeOpaque}
	}
	list := List{account(in, executor, FetcherAccount), account(in, buildermgr, BuilderAccount)}
	for _, grant := range grants {
		binding := Object{Kind: KindRoleBinding, Name: grant.binding, Conditions: []string{grant.component.Condition}}
		if role := grant.role(in); role != "" {
			binding.Want = &rbacv1.RoleBinding{
				ObjectMeta: in.meta(grant.binding),
				RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: role},
				Subjects:   []rbacv1.Subject{grant.subject(in)},
			}
		}
		list = append(list, binding)
	}
	return append(list, keys)
}

func account(in Input, of Component, name string) Object {
	return Object{Kind: KindServiceAccount, Name: name, Conditions: []string{of.Condition}, Want: &corev1.ServiceAccount{ObjectMeta: in.meta(name)}}
}

// Static says whether Fission serves a component only after a Helm upgrade, which also makes its ChartGrants.
func (in Input) Static(component Component) bool {
	return in.Fission.Mode == v1alpha1.FissionModeStatic && !slices.Contains(in.External, component.Name)
}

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
