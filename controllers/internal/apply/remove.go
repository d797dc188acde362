package apply

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// remove deletes an object if one of owners has it.
func (k *Kind[T]) remove(ctx context.Context, scope *Scope, name string, owners ...marks.Owner) error {
	return k.withCurrent(ctx, scope, name, func(have T, found, live bool) error {
		switch {
		case !found && !live && scope.CacheMayLag:
			return errUnconfirmed
		case !found || !slices.Contains(owners, marks.OwnerOf(have)):
			return nil
		case have.GetDeletionTimestamp() != nil:
			return k.terminating(scope, have)
		default:
			return k.delete(ctx, scope, have)
		}
	})
}

func (k *Kind[T]) delete(ctx context.Context, scope *Scope, have T) error {
	if err := scope.Write(Change{Verb: "delete", Kind: k.Name, Name: have.GetName()}, func() error {
		return k.Client(scope.Name).Delete(ctx, have.GetName(), Unchanged(have))
	}); err != nil {
		return err
	}
	if len(have.GetFinalizers()) > 0 {
		return k.terminating(scope, have)
	}
	k.Cache.Watch(have.GetName()).Forget(have)
	return nil
}

func (k *Kind[T]) terminating(scope *Scope, have T) error {
	return Terminating(k.Name+" "+scope.Name+"/"+have.GetName(), have)
}

// Terminating is the wait for an object that is being deleted.
func Terminating(what string, object metav1.Object) error {
	return status.Wait(v1alpha1.ReasonWaitingForDeletion, "%s is being deleted, and waits for the finalizers [%s]. Check the controllers that own those.",
		what, status.Names(object.GetFinalizers()))
}
