package apply

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// anyKind is a Kind of whichever type, so that a plan.List can be worked through.
type anyKind interface {
	start(name string)
	cached(ctx context.Context, namespace, name string) (metav1.Object, error)
	ensure(ctx context.Context, scope *Scope, want metav1.Object) error
	remove(ctx context.Context, scope *Scope, name string, owners ...marks.Owner) error
}

func (k *Kinds) of(object plan.Object) anyKind {
	switch object.Kind {
	case plan.KindServiceAccount:
		return k.Accounts
	case plan.KindRoleBinding:
		if object.IsGuardrail() {
			return k.MemberBindings
		}
		return k.Bindings
	case plan.KindSecret:
		if object.Name == v1alpha1.PullSecretName {
			return k.PullSecrets
		}
		return k.Keys
	case plan.KindResourceQuota:
		return k.Quotas
	case plan.KindLimitRange:
		return k.LimitRanges
	case plan.KindNetworkPolicy:
		return k.Policies
	}
	panic("no row in Kinds for " + object.Kind)
}

// Apply makes an object exist as the plan wants it, or deletes ours of that name if the plan wants none.
func (scope *Scope) Apply(ctx context.Context, object plan.Object) error {
	kind := scope.Kinds.of(object)
	have, err := kind.cached(ctx, scope.Name, object.Name)
	switch {
	case err != nil || object.Unknown || (object.Optional && object.Want != nil && have == nil):
		return err
	case object.Want != nil:
		return kind.ensure(ctx, scope, object.Want)
	case have == nil && object.IsGuardrail() && object.Kind != plan.KindNetworkPolicy && !scope.HadGuardrails():
		// A removal may read live. A tenant that never had guardrails, and so has only NetworkPolicies of them, must not pay for that.
		return nil
	default:
		return kind.remove(ctx, scope, object.Name, marks.Ours)
	}
}

// Remove deletes an object of a tenant that is stopping, also where Fission's own tenant controller made it.
func (scope *Scope) Remove(ctx context.Context, object plan.Object) error {
	return scope.Kinds.of(object).remove(ctx, scope, object.Name, marks.Ours, marks.FissionController)
}

// Owned returns those of some objects that the caches show with one owner.
func (scope *Scope) Owned(ctx context.Context, owner marks.Owner, objects plan.List) (owned plan.List, err error) {
	for _, object := range objects {
		have, err := scope.Kinds.of(object).cached(ctx, scope.Name, object.Name)
		if err != nil {
			return nil, err
		}
		if have != nil && marks.OwnerOf(have) == owner {
			owned = append(owned, object)
		}
	}
	return owned, nil
}

func (k *Kind[T]) start(name string) { k.Cache.Watch(name) }

func (k *Kind[T]) cached(ctx context.Context, namespace, name string) (metav1.Object, error) {
	have, found, err := k.Cache.Get(ctx, namespace, name)
	if !found {
		return nil, err
	}
	return have, nil
}

func (k *Kind[T]) ensure(ctx context.Context, scope *Scope, want metav1.Object) error {
	return k.Ensure(ctx, scope, want.(T))
}
