// Package provision gives Fission's executor, router and buildermgr their access to a tenant's namespace.
package provision

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cache"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// Options configures a Provisioner.
type Options struct {
	Kube             kubernetes.Interface
	Watches          *cache.Watches
	FissionNamespace string
	RequireFission   bool
	// External names the components that run in other processes.
	External []string
	// Drift hears of a change to one tenant's objects, and All of one that concerns every tenant.
	Drift func(tenant string)
	All   func()
}

// Provisioner makes the Parts of Fission's components.
type Provisioner struct {
	Accounts     *apply.Kind[*corev1.ServiceAccount]
	Bindings     *apply.Kind[*rbacv1.RoleBinding]
	ClusterRoles *cache.ByName[*rbacv1.ClusterRole]
	// DecorateAccount may add to a ServiceAccount that is about to be made. Set it before the first pass.
	DecorateAccount func(*pass.Pass, *corev1.ServiceAccount)

	options  Options
	secrets  *apply.Kind[*corev1.Secret]
	roles    *apply.Kind[*rbacv1.Role]
	settling *settling
}

// New makes a Provisioner, and starts the watches that every mode needs.
func New(options Options) *Provisioner {
	settling := &settling{}
	v := &Provisioner{
		options: options, settling: settling,
		Accounts: accountKind(options), Bindings: bindingKind(options), secrets: secretKind(options), roles: roleKind(options),
		ClusterRoles: cache.NewByName(options.Watches, cache.Source[*rbacv1.ClusterRole]{
			Resource: "clusterroles", Client: cache.From(options.Kube.RbacV1().ClusterRoles()), BuiltIn: true,
			Trim: trimRole,
		}, func(string) {
			settling.reset()
			options.All()
		}),
		DecorateAccount: func(*pass.Pass, *corev1.ServiceAccount) {},
	}
	v.Accounts.Cache.Watch(plan.FetcherAccount)
	v.Accounts.Cache.Watch(plan.BuilderAccount)
	v.secrets.Cache.Watch(fission.KeysSecret)
	for _, name := range allBindingNames {
		v.Bindings.Cache.Watch(name)
	}
	for _, name := range plan.ClusterRoles() {
		v.ClusterRoles.Watch(name)
	}
	return v
}

// annotationLacks is only ever on a cached role, and names a right that it should give.
const annotationLacks = "lacks"

// trimRole judges a role once, since every sync would otherwise decode its rules.
func trimRole(role *rbacv1.ClusterRole) {
	role.Labels, role.Annotations, role.ManagedFields = nil, map[string]string{annotationLacks: plan.Lacks(role)}, nil
	role.Rules = make([]rbacv1.PolicyRule, min(len(role.Rules), 1))
}

var allBindingNames = slices.Concat(
	plan.BindingNames(v1alpha1.ComponentExecutor), plan.BindingNames(v1alpha1.ComponentRouter), plan.BindingNames(v1alpha1.ComponentBuilderMgr))

// Parts returns the executor, the router and the buildermgr of one pass.
func (v *Provisioner) Parts(p *pass.Pass) []pass.Part {
	parts := make([]pass.Part, len(plan.Components))
	for i, component := range plan.Components {
		parts[i] = &part{Provisioner: v, p: p, component: component}
	}
	return parts
}

// Account ensures one of the tenant's ServiceAccounts, once per pass.
func (v *Provisioner) Account(ctx context.Context, p *pass.Pass, name string) error {
	if err := v.awaitFission(ctx, p); err != nil {
		return err
	}
	account := &corev1.ServiceAccount{ObjectMeta: marks.Meta(p.Name, name)}
	v.DecorateAccount(p, account)
	return v.Accounts.Ensure(ctx, p, account)
}

// Present says whether the namespace holds an account or a binding of ours.
func (v *Provisioner) Present(ctx context.Context, p *pass.Pass) (bool, error) {
	for _, name := range []string{plan.FetcherAccount, plan.BuilderAccount} {
		if account, found, err := v.Accounts.Cache.Get(ctx, p.Name, name); err != nil || (found && marks.OwnerOf(account) == marks.Ours) {
			return found, err
		}
	}
	return v.hasBinding(ctx, p, func(binding *rbacv1.RoleBinding) bool { return marks.OwnerOf(binding) == marks.Ours })
}

// Foreign names the RoleBindings of others that have one of our names, and that a removal therefore leaves.
func (v *Provisioner) Foreign(ctx context.Context, p *pass.Pass) (names []string) {
	for _, name := range allBindingNames {
		if binding, found, _ := v.Bindings.Cache.Get(ctx, p.Name, name); found && marks.OwnerOf(binding) == marks.Foreign {
			names = append(names, name)
		}
	}
	return names
}

func (v *Provisioner) hasBinding(ctx context.Context, p *pass.Pass, matches func(*rbacv1.RoleBinding) bool) (bool, error) {
	for _, name := range allBindingNames {
		if binding, found, err := v.Bindings.Cache.Get(ctx, p.Name, name); err != nil || (found && matches(binding)) {
			return found, err
		}
	}
	return false, nil
}

// awaitFission holds back a tenant that needs a Fission and has none, so that
// an uninstall or a reinstall rebinds nothing.
func (v *Provisioner) awaitFission(ctx context.Context, p *pass.Pass) error {
	if p.Fission.Installed() {
		return nil
	}
	return p.Once("awaitFission", func() error {
		// The bindings tell where a record has lost its status, as in a restore.
		hadFission, err := v.hasBinding(ctx, p, func(binding *rbacv1.RoleBinding) bool { return plan.IsFissionRole(binding.RoleRef.Name) })
		if err == nil && (hadFission || p.Before.FissionMode != "" || v.options.RequireFission) {
			return notFound(p, v1alpha1.ComponentExecutor)
		}
		return err
	})
}

func notFound(p *pass.Pass, deployment string) error {
	return outcome.Wait(v1alpha1.ReasonFissionNotFound,
		"Fission's Deployment %s/%s does not exist. Install Fission there, or name its namespace in --fission-namespace. Nothing is removed meanwhile.",
		p.Fission.Namespace, deployment)
}
