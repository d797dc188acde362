package inspect

import (
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

// Object is a leaf of the tree.
type Object struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	State  State  `json:"state"`
	Detail string `json:"detail,omitempty"`
}

// State says how an object compares with what the tenant should have.
type State string

// The states of an object.
const (
	Present State = "Present"
	Missing State = "Missing"
	// Wrong objects exist and do not grant what they should.
	Wrong State = "Wrong"
	// Leftover objects should have gone with the tenant.
	Leftover State = "Leftover"
	// Unknown objects could not be read.
	Unknown State = "Unknown"
)

func (o Object) String() string { return o.Kind + "/" + o.Name }

// Faulty says whether the object is known not to be as it should.
func (o Object) Faulty() bool { return o.State != Present && o.State != Unknown }

type finder struct {
	stored *v1alpha1.TenantNamespace
	Surroundings
}

func (f finder) addObjects(tenant *Tenant) {
	switch {
	case plan.Leaving(f.stored) || f.stored.Spec.State == v1alpha1.StateSuspended:
		tenant.Objects = f.remaining()
		return
	case f.stored.Status.NamespaceUID == "" || f.stored.Status.Phase == v1alpha1.PhaseRemoved || f.stored.Status.Reason == v1alpha1.ReasonNamespaceTerminating:
		// There is no namespace to hold any, or they are going with it.
		return
	case f.stored.Status.FissionMode != "" && !f.Setup.Fission.Installed():
		// While Fission is out of sight nothing is rebound, so there is no plan to compare with.
		tenant.Objects = f.remaining()
		return
	}
	for i := range tenant.Components {
		component := &tenant.Components[i]
		if component.Name == componentGuardrails {
			component.Objects = f.guardrails()
			// Otherwise the controller may be holding them as they were, and its message says why.
			if component.Ready == metav1.ConditionTrue {
				component.Objects = f.withWantedGuardrails(component.Objects)
			}
		} else {
			component.Objects = append(f.access(f.Setup.Plan(component.Name, tenant.Name)), f.isolation(component.Name)...)
		}
	}
	// It is held back until the rest is ready, and a namespace in the static list is served without one.
	due := f.stored.Status.Served && len(f.Setup.Fission.ListedBy(tenant.Name)) == 0
	if object := f.find(cluster.KindFissionTenant, ""); f.Setup.Fission.Dynamic() && (due || object.State != Missing) {
		tenant.Objects = []Object{object}
	}
}

const watcherStays = "stays while the tenant has a KubernetesWatchTrigger, since Fission's kubewatcher exits when it loses a watch"

func (f finder) remaining() []Object {
	state := Present
	if f.stored.Status.Reason == v1alpha1.ReasonOffboarded {
		state = Leftover
	}
	var objects []Object
	for _, object := range f.Inventory.Ours(f.stored.Name) {
		found := Object{Kind: object.Kind, Name: object.GetName(), State: state}
		if state == Leftover && found.Name == plan.WatcherBinding {
			found.State, found.Detail = Present, watcherStays
		}
		objects = append(objects, found)
	}
	return objects
}

func (f finder) guardrails() []Object {
	var objects []Object
	for _, object := range f.Inventory.Ours(f.stored.Name) {
		forMembers := slices.ContainsFunc(plan.Roles, func(role v1alpha1.MemberRole) bool { return plan.RoleName(role) == object.GetName() })
		if forMembers || object.GetName() == v1alpha1.PullSecretName || (object.GetName() == plan.ObjectName && object.Kind != cluster.KindFissionTenant) {
			objects = append(objects, Object{Kind: object.Kind, Name: object.GetName(), State: Present})
		}
	}
	return objects
}

// withWantedGuardrails adds the objects that the tenant, its team and its profile ask for.
func (f finder) withWantedGuardrails(objects []Object) []Object {
	add := func(kind, name string) *Object {
		object := f.find(kind, name)
		if !slices.Contains(objects, object) {
			objects = append(objects, object)
		}
		return &objects[slices.Index(objects, object)]
	}
	name, want := f.stored.Name, f.stored.Spec.Guardrails
	if f.Sources != nil {
		want = f.Sources.Resolve(f.stored).Wanted
	}
	if want.PullSecretFrom != "" {
		add(cluster.KindSecret, v1alpha1.PullSecretName)
	}
	if defaults, _ := plan.LimitRange(name, want); defaults != nil {
		add(cluster.KindLimitRange, defaults.Name)
	}
	if want.NetworkIsolation == v1alpha1.NetworkIsolated {
		add(cluster.KindNetworkPolicy, plan.ObjectName)
	}
	if quota, _ := plan.Quota(name, want); quota != nil {
		add(cluster.KindResourceQuota, quota.Name)
	}
	for _, role := range plan.Roles {
		wanted := plan.MemberBinding(name, role, want.Members, nil)
		if wanted == nil {
			continue
		}
		object := add(cluster.KindRoleBinding, wanted.Name)
		// Without the profile and the team, there is no telling who should be bound.
		if have, found := f.Inventory.Find(name, object.Kind, object.Name).(*rbacv1.RoleBinding); found && f.Sources != nil {
			if lack := plan.MemberBindingLacks(have, wanted); lack != "" {
				object.State, object.Detail = Wrong, lack
			}
		}
	}
	return objects
}

// isolation finds the NetworkPolicy that a component's pods have by default.
func (f finder) isolation(component string) []Object {
	name := map[string]string{v1alpha1.ComponentExecutor: plan.FunctionsPolicy, v1alpha1.ComponentBuilderMgr: plan.BuildersPolicy}[component]
	if name == "" {
		return nil
	}
	// Only the profile could tell whether one that is missing is wanted.
	wanted := false
	if f.Sources != nil {
		resolved := f.Sources.Resolve(f.stored)
		wanted = resolved.Hold == nil && resolved.Wanted.NetworkIsolation != v1alpha1.NetworkOpen &&
			(name != plan.BuildersPolicy || !plan.AwaitsBuilder(f.stored, f.Sources.Namespaces[f.stored.Name]))
	}
	if object := f.find(cluster.KindNetworkPolicy, name); wanted || object.State == Present {
		return []Object{object}
	}
	return nil
}

func (f finder) access(access plan.Access) []Object {
	var objects []Object
	if access.Account != "" {
		objects = append(objects, f.find(cluster.KindServiceAccount, access.Account))
	}
	for _, binding := range access.Bindings {
		objects = append(objects, f.binding(binding))
	}
	for _, grant := range access.ChartGrants {
		object := f.find(cluster.KindRoleBinding, grant.Name)
		if object.State == Missing {
			if grant.Optional {
				continue
			}
			object.Detail = "Fission's chart makes it"
		}
		objects = append(objects, object)
	}
	if access.Keys {
		// Without its optional master key Fission runs with internal auth off, and there are no keys.
		if keys := f.find(cluster.KindSecret, fission.KeysSecret); keys.State != Missing || !f.Setup.Fission.Master.Optional {
			objects = append(objects, keys)
		}
	}
	return objects
}

// find looks for an object of the tenant. An empty name matches any.
func (f finder) find(kind, name string) Object {
	object := Object{Kind: kind, Name: name, State: Present}
	found := f.Inventory.Find(f.stored.Name, kind, name)
	if name == "" {
		object.Name = f.stored.Name
	}
	switch {
	case f.Inventory.Unread[kind] != nil:
		object.State, object.Detail = Unknown, "could not be read"
	case found == nil:
		object.State = Missing
	case marks.OwnerOf(found) == marks.Foreign:
		object.Name, object.Detail = found.GetName(), "managed by somebody else"
	default:
		object.Name = found.GetName()
	}
	return object
}

func (f finder) binding(want plan.Binding) Object {
	object := f.find(cluster.KindRoleBinding, want.Name)
	binding, found := f.Inventory.Find(f.stored.Name, cluster.KindRoleBinding, want.Name).(*rbacv1.RoleBinding)
	if !found {
		return object
	}
	switch lack, role := BindingLacks(binding, want), f.Setup.ClusterRoles[want.ClusterRole]; {
	case lack != "":
		object.Detail = lack
	case role == nil || len(role.Rules) == 0:
		object.Detail = fmt.Sprintf("binds ClusterRole %s, which is missing or empty", want.ClusterRole)
	case plan.Lacks(role) != "":
		object.Detail = fmt.Sprintf("binds ClusterRole %s, which no longer allows to %s", want.ClusterRole, plan.Lacks(role))
	default:
		return object
	}
	object.State = Wrong
	return object
}

// BindingLacks says what keeps a RoleBinding from being the one that a plan asks for. It is empty for a sound one.
func BindingLacks(have *rbacv1.RoleBinding, want plan.Binding) string {
	return plan.BindingLacks(have, &rbacv1.RoleBinding{RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: want.ClusterRole}, Subjects: []rbacv1.Subject{want.Subject}})
}
