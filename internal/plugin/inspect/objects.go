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
	record    *v1alpha1.TenantNamespace
	setup     *cluster.Setup
	inventory *cluster.Inventory
}

func (f finder) addObjects(tenant *Tenant) {
	switch {
	case f.record.Spec.State == v1alpha1.StateOffboarded || f.record.DeletionTimestamp != nil:
		tenant.Objects = f.remaining()
		return
	case f.record.Status.NamespaceUID == "" || f.record.Status.Phase == v1alpha1.PhaseRemoved:
		// There is no namespace to hold any.
		return
	case f.record.Status.FissionMode != "" && !f.setup.Fission.Installed():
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
			component.Objects = f.access(f.setup.Plan(component.Name, tenant.Name))
		}
	}
	// It is held back until the rest is ready, and a namespace in the static list is served without one.
	due := f.record.Status.Served && len(f.setup.Fission.ListedBy(tenant.Name)) == 0
	if object := f.find(cluster.KindFissionTenant, ""); f.setup.Fission.Dynamic() && (due || object.State != Missing) {
		tenant.Objects = []Object{object}
	}
}

func (f finder) remaining() []Object {
	state := Present
	if f.record.Status.Reason == v1alpha1.ReasonOffboarded {
		state = Leftover
	}
	var objects []Object
	for _, object := range f.inventory.Ours(f.record.Name) {
		objects = append(objects, Object{Kind: object.Kind, Name: object.GetName(), State: state})
	}
	return objects
}

func (f finder) guardrails() []Object {
	var objects []Object
	for _, object := range f.inventory.Ours(f.record.Name) {
		forMembers := slices.ContainsFunc(plan.Roles, func(role v1alpha1.MemberRole) bool { return plan.RoleName(role) == object.GetName() })
		if forMembers || (object.GetName() == plan.ObjectName && object.Kind != cluster.KindFissionTenant) {
			objects = append(objects, Object{Kind: object.Kind, Name: object.GetName(), State: Present})
		}
	}
	return objects
}

// withWantedGuardrails adds the objects that the record and its profile ask for.
func (f finder) withWantedGuardrails(objects []Object) []Object {
	add := func(kind, name string) {
		if object := f.find(kind, name); !slices.Contains(objects, object) {
			objects = append(objects, object)
		}
	}
	name, own, profile := f.record.Name, f.record.Spec.Guardrails, f.setup.Profile(f.record)
	want := plan.Merge(own, profile)
	if defaults, _ := plan.LimitRange(name, want); defaults != nil {
		add(cluster.KindLimitRange, defaults.Name)
	}
	if policy := plan.NetworkPolicy(name, f.setup.Fission.Namespace, want); policy != nil {
		add(cluster.KindNetworkPolicy, policy.Name)
	}
	if quota, _ := plan.Quota(name, want); quota != nil {
		add(cluster.KindResourceQuota, quota.Name)
	}
	for _, role := range plan.Roles {
		if binding := plan.MemberBinding(name, role, own.Members, profile.Members); binding != nil {
			add(cluster.KindRoleBinding, binding.Name)
		}
	}
	return objects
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
		if keys := f.find(cluster.KindSecret, fission.KeysSecret); keys.State != Missing || !f.setup.Fission.Master.Optional {
			objects = append(objects, keys)
		}
	}
	return objects
}

// find looks for an object of the tenant. An empty name matches any.
func (f finder) find(kind, name string) Object {
	object := Object{Kind: kind, Name: name, State: Present}
	found := f.inventory.Find(f.record.Name, kind, name)
	if name == "" {
		object.Name = f.record.Name
	}
	switch {
	case f.inventory.Unread[kind] != nil:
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
	binding, found := f.inventory.Find(f.record.Name, cluster.KindRoleBinding, want.Name).(*rbacv1.RoleBinding)
	if !found {
		return object
	}
	bindsSubject := slices.ContainsFunc(binding.Subjects, func(s rbacv1.Subject) bool {
		if s.Namespace == "" {
			s.Namespace = binding.Namespace
		}
		return s == want.Subject
	})
	switch role := f.setup.ClusterRoles[want.ClusterRole]; {
	case binding.RoleRef.Kind != "ClusterRole" || binding.RoleRef.Name != want.ClusterRole:
		object.Detail = fmt.Sprintf("binds %s %s, not ClusterRole %s", binding.RoleRef.Kind, binding.RoleRef.Name, want.ClusterRole)
	case !bindsSubject:
		object.Detail = fmt.Sprintf("does not bind ServiceAccount %s/%s", want.Subject.Namespace, want.Subject.Name)
	case role == nil || len(role.Rules) == 0:
		object.Detail = fmt.Sprintf("binds ClusterRole %s, which is missing or empty", want.ClusterRole)
	default:
		return object
	}
	object.State = Wrong
	return object
}
