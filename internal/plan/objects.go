package plan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// The kinds of object that the controller keeps in a tenant's namespace.
const (
	KindServiceAccount = "ServiceAccount"
	KindRoleBinding    = "RoleBinding"
	KindSecret         = "Secret"
	KindResourceQuota  = "ResourceQuota"
	KindLimitRange     = "LimitRange"
	KindNetworkPolicy  = "NetworkPolicy"
)

// Input is all that a tenant's objects depend on.
type Input struct {
	Tenant *v1alpha1.TenantNamespace
	// Namespace is nil where it does not exist.
	Namespace  *corev1.Namespace
	Guardrails Resolution
	// Bindings are the namespace's RoleBindings, by name. Only those of members are read.
	Bindings map[string]*rbacv1.RoleBinding
	// HasBuilder says whether Fission runs a builder in the namespace.
	HasBuilder bool

	Fission *fission.Installation
	// NoMaster says that Fission's master key is optional, and is not there.
	NoMaster bool
	// ClusterRoles names those of the function ClusterRoles that exist.
	ClusterRoles sets.Set[string]
	// External and AcceptSharedKey are the controller's settings of those names.
	External        []string
	AcceptSharedKey bool
}

// Object is one of the names that the controller looks after in a tenant's namespace, and what is to be there.
type Object struct {
	Kind, Name string
	// Conditions are those of the tenant's that stand for the object.
	Conditions []string
	// Want is nil where the tenant is not to have the object. That of a Secret has no data, which the plugin must not read.
	Want metav1.Object
	// Optional means that the object is not needed yet. It is kept right if it is there, and is not made.
	Optional bool
	// Unknown means that there is no telling what the tenant should have, so that whatever is there stays.
	Unknown bool
	// Problem says why Want gives less than the guardrails ask for.
	Problem *status.Problem
}

// List has one Object for each name.
type List []Object

// Objects lists every object that a tenant can have, and says of each whether this one should.
// The controller makes and prunes by this list, and the plugin's diff, status and doctor compare with it.
func Objects(in Input) List {
	return slices.Concat(access(in), members(in), limits(in), policies(in), List{pullSecret(in)})
}

// Names is the List of a tenant that is to have nothing. Its kinds, names and conditions are the same for every tenant.
var Names = func() (names List) {
	for _, object := range Objects(Input{Tenant: &v1alpha1.TenantNamespace{}, Fission: &fission.Installation{}}) {
		names = append(names, Object{Kind: object.Kind, Name: object.Name, Conditions: object.Conditions})
	}
	return names
}()

// For returns the objects that one condition stands for.
func (l List) For(condition string) List {
	return slices.DeleteFunc(slices.Clone(l), func(object Object) bool { return !slices.Contains(object.Conditions, condition) })
}

// Of returns the objects of one kind.
func (l List) Of(kind string) List {
	return slices.DeleteFunc(slices.Clone(l), func(object Object) bool { return object.Kind != kind })
}

// Find returns one object. Its Want is nil if the list has no such name.
func (l List) Find(kind, name string) Object {
	if at := slices.IndexFunc(l, func(object Object) bool { return object.Kind == kind && object.Name == name }); at >= 0 {
		return l[at]
	}
	return Object{Kind: kind, Name: name}
}

var ofGuardrails = []string{v1alpha1.ConditionGuardrailsReady}

// IsGuardrail tells the objects of members and limits from those that give Fission its access.
func (o Object) IsGuardrail() bool { return slices.Equal(o.Conditions, ofGuardrails) }

// guardrail makes an Object of the guardrails. If want is nil because the profile cannot be had, the profile may still ask for one.
func guardrail[T interface {
	comparable
	metav1.Object
}](in Input, kind, name string, want T) Object {
	object := Object{Kind: kind, Name: name, Conditions: ofGuardrails}
	if want != *new(T) {
		object.Want = want
	} else {
		object.Unknown = in.Guardrails.Unresolved != nil
	}
	return object
}

// pullSecret is the tenant's copy of the Secret that pullSecretFrom names.
func pullSecret(in Input) Object {
	var want *corev1.Secret
	if in.Guardrails.Wanted.PullSecretFrom != "" {
		want = &corev1.Secret{ObjectMeta: in.meta(v1alpha1.PullSecretName)}
	}
	return guardrail(in, KindSecret, v1alpha1.PullSecretName, want)
}

func (in Input) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: in.Tenant.Name, Name: name}
}
