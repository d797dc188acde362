package serving

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// ParkTriggers takes the tenant's triggers out of service. A dynamic Fission keeps those of a
// namespace that has left, and hears of edits only while a FissionTenant names it.
//
// It is a wait if there were more triggers than one turn could park, so that no number of them delays the revocation.
func (s *Serving) ParkTriggers(ctx context.Context, scope *apply.Scope) error {
	if dynamic := scope.Fission.Dynamic() || (!scope.Fission.Installed() && fission.IsDynamic(scope.Before.FissionMode)); !dynamic {
		return nil
	}
	// A refusal that lasts must not hide a failure that a retry can mend, so it is told last.
	var refused atomic.Pointer[error]
	err := apply.Each(s.triggerKinds(), func(k *triggerKind) error { return k.parkAll(ctx, scope, &refused) })
	if err == nil && refused.Load() != nil {
		return *refused.Load()
	}
	return err
}

func (k *triggerKind) parkAll(ctx context.Context, scope *apply.Scope, refused *atomic.Pointer[error]) error {
	if !runs(scope, k.caller) {
		return nil
	}
	due := func(trigger *fission.Trigger) bool { return !k.parked(trigger) }
	if cached, err := anyCached(ctx, scope, k.cache, due); err != nil || (!cached && scope.TornDown()) {
		return err
	}
	triggers, err := listLive(ctx, scope, fission.GroupVersion.WithResource(k.resource), "", due)
	if len(triggers) == 0 {
		return err
	}

	// In a fixed order, a few triggers that fail slowly could use up every turn.
	rand.Shuffle(len(triggers), func(i, j int) { triggers[i], triggers[j] = triggers[j], triggers[i] })
	turnEnds := time.Now().Add(timing.ParkingTurn)
	err = apply.Each(triggers, func(trigger metav1.ObjectMeta) error {
		if time.Now().After(turnEnds) {
			scope.AgainIn(0)
			return status.Wait(v1alpha1.ReasonRemoving, "The triggers of namespace %s are being parked.", scope.Name)
		}
		err := k.park(ctx, scope, trigger.Name)
		if Unparkable(err) {
			refused.Store(&err)
			return nil
		}
		return err
	})

	if len(scope.FissionTenants) > 0 && err == nil {
		// A Fission that says nothing has had its time when this ends.
		_ = wait.PollUntilContextTimeout(ctx, timing.RouterPoll, timing.RouterDrop, true, func(context.Context) (bool, error) {
			return !slices.ContainsFunc(k.cache.In(scope.Name), unseen), nil
		})
	}
	return err
}

func (k *triggerKind) park(ctx context.Context, scope *apply.Scope, name string) error {
	parked, exists, err := apply.Edit(ctx, scope, k.name, scope.Cluster.Fission.TriggersOf(k.resource, scope.Name), name, func(trigger *fission.Trigger) []apply.Op {
		if k.parked(trigger) {
			return nil
		}
		// One write, so that no crash can lose the value.
		return []apply.Op{
			apply.Annotate(trigger, map[string]string{k.note: string(k.value(trigger)), v1alpha1.AnnotationParkedOwners: ownersOf(trigger, k.field)}),
			apply.Set("/spec/"+k.field, k.off),
		}
	})
	if err == nil && exists {
		k.cache.Observe(parked)
	}
	return err
}

// Unparkable says whether ParkTriggers failed on a trigger that its CRD no longer admits, which no retry can change.
func Unparkable(err error) bool {
	refusal, refused := errors.AsType[*apierrors.StatusError](err)
	return refused && apierrors.IsInvalid(err) && refusal.ErrStatus.Details != nil &&
		slices.ContainsFunc(refusal.ErrStatus.Details.Causes, func(cause metav1.StatusCause) bool { return cause.Field != "" })
}

// Watched says whether kubewatcher may still have a watch open in the namespace. It keeps even
// a parked one, and exits when that is refused, which interrupts the watches of every tenant.
func (s *Serving) Watched(scope *apply.Scope) bool { return len(s.watches.cache.In(scope.Name)) > 0 }
