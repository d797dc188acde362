package apply

import (
	"context"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Ensure makes want exist in the tenant's namespace, with our marks on it.
func (k *Kind[T]) Ensure(ctx context.Context, scope *Scope, want T) error {
	marks.Claim(want, scope.Name)
	return k.withCurrent(ctx, scope, want.GetName(), func(have T, found, live bool) error {
		if !found {
			return k.create(ctx, scope, want)
		}
		settled, err := k.converge(ctx, scope, have, want)
		if settled && !live {
			k.trust(scope, have)
		}
		return err
	})
}

// converge brings an existing object to want. It is settled if that took no write.
func (k *Kind[T]) converge(ctx context.Context, scope *Scope, have, want T) (settled bool, err error) {
	switch {
	case have.GetDeletionTimestamp() != nil:
		return false, k.terminating(scope, have)
	case marks.OwnerOf(have) == marks.Foreign:
		err := k.standIn(have, want)
		return err == nil, err
	case k.Recreate != nil && k.Recreate(have, want):
		if err := k.delete(ctx, scope, have); err != nil {
			return false, err
		}
		return false, k.create(ctx, scope, want)
	}
	next := have.DeepCopyObject().(T)
	if claimed, merged := marks.Claim(next, scope.Name), k.Merge != nil && k.Merge(next, want); !claimed && !merged {
		return true, nil
	}
	return false, k.write(scope, "update", want, func() (T, error) { return k.Client(scope.Name).Update(ctx, next, UpdateOptions) })
}

func (k *Kind[T]) standIn(have, want T) error {
	if k.Lacks == nil {
		return nil
	}
	return plan.Conflict(k.Name, have, k.Lacks(have, want)).Fail()
}

func (k *Kind[T]) create(ctx context.Context, scope *Scope, want T) error {
	return k.write(scope, "create", want, func() (T, error) { return k.Client(scope.Name).Create(ctx, want, CreateOptions) })
}

func (k *Kind[T]) write(scope *Scope, verb string, want T, send func() (T, error)) error {
	var stored T
	if err := scope.Write(Change{Verb: verb, Kind: k.Name, Name: want.GetName()}, func() (err error) {
		stored, err = send()
		return err
	}); err != nil {
		return err
	}
	k.Cache.Watch(want.GetName()).Observe(stored)
	// A mutating webhook has the last word on what is stored.
	if (k.Recreate != nil && k.Recreate(stored, want)) || (k.Merge != nil && k.Merge(stored.DeepCopyObject().(T), want)) {
		return status.Fail(v1alpha1.ReasonConflict, "%s %s/%s is changed by an admission webhook or policy each time that it is written. Exempt it from that.",
			k.Name, scope.Name, want.GetName())
	}
	return nil
}
