package inspect

import (
	"cmp"
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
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
	case standing.Leaving(f.stored) || f.stored.Spec.State == v1alpha1.StateSuspended:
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
	in := f.Input(f.stored)
	objects := plan.Objects(in)
	for i := range tenant.Components {
		component := &tenant.Components[i]
		of := Components[slices.IndexFunc(Components, func(c plan.Component) bool { return c.Name == component.Name })]
		// Guardrails that have a fault may be kept as they were, and their message says why.
		component.Objects = f.compare(objects.For(of.Condition), of.Name != componentGuardrails || component.Ready == metav1.ConditionTrue)
		if of.Name != componentGuardrails {
			component.Objects = append(component.Objects, f.chartGrants(in.ChartGrants(of))...)
		}
	}
	if !slices.ContainsFunc(tenant.Components, func(c Component) bool { return c.Name == componentGuardrails }) {
		// A tenant without guardrails has its NetworkPolicies all the same.
		tenant.Objects = f.compare(objects.For(v1alpha1.ConditionGuardrailsReady), f.stored.Status.Phase == v1alpha1.PhaseActive)
	}
	// The FissionTenant waits until the rest is ready, and a namespace in the static list is served without one.
	due := f.stored.Status.Served && len(f.Setup.Fission.ListedBy(tenant.Name)) == 0
	if object := f.find(cluster.KindFissionTenant, ""); f.Setup.Fission.Dynamic() && (due || object.State != Missing) {
		tenant.Objects = append(tenant.Objects, object)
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

// compare shows the objects that are wanted or there. Unless they are due, one that is missing is no fault.
func (f finder) compare(planned plan.List, due bool) (objects []Object) {
	for _, want := range planned {
		object := f.find(want.Kind, want.Name)
		have := f.Inventory.Find(f.stored.Name, want.Kind, want.Name)
		if want.Want == nil || !due || (want.Optional && have == nil) {
			if have != nil && marks.OwnerOf(have) == marks.Ours {
				objects = append(objects, object)
			}
			continue
		}
		if binding, isBinding := have.(*rbacv1.RoleBinding); isBinding {
			if lack := cmp.Or(want.BindingLacks(binding), f.roleLacks(want)); lack != "" {
				object.State, object.Detail = Wrong, lack
			}
		}
		objects = append(objects, object)
	}
	return objects
}

// roleLacks says what is wrong with the ClusterRole of one of Fission's RoleBindings.
func (f finder) roleLacks(binding plan.Object) string {
	name := binding.Want.(*rbacv1.RoleBinding).RoleRef.Name
	switch role := f.Setup.ClusterRoles[name]; {
	case binding.IsGuardrail():
		return ""
	case role == nil || len(role.Rules) == 0:
		return fmt.Sprintf("binds ClusterRole %s, which is missing or empty", name)
	case plan.Lacks(role) != "":
		return fmt.Sprintf("binds ClusterRole %s, which no longer allows to %s", name, plan.Lacks(role))
	}
	return ""
}

func (f finder) chartGrants(grants []plan.ChartGrant) (objects []Object) {
	for _, grant := range grants {
		object := f.find(plan.KindRoleBinding, grant.Name)
		if object.State == Missing {
			if grant.Optional {
				continue
			}
			object.Detail = "Fission's chart makes it"
		}
		objects = append(objects, object)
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
