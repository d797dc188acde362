package serving

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

const (
	kindTrigger     = "HTTPTrigger"
	pathFunctionRef = "/spec/functionref"
)

func isRouted(trigger *fission.Trigger) bool { return !plan.Parked(trigger) }

func hasNote(trigger *fission.Trigger) bool {
	return metav1.HasAnnotation(trigger.ObjectMeta, v1alpha1.AnnotationParkedFunctionRef) || metav1.HasAnnotation(trigger.ObjectMeta, v1alpha1.AnnotationParkedOwners)
}

func isTouched(trigger *fission.Trigger) bool { return plan.Parked(trigger) || hasNote(trigger) }

// savedRef reads the note on a parked trigger. It is nil where that is no function reference.
func savedRef(trigger *fission.Trigger) json.RawMessage {
	saved := json.RawMessage(trigger.Annotations[v1alpha1.AnnotationParkedFunctionRef])
	var ref plan.FunctionRef
	if json.Unmarshal(saved, &ref) != nil || ref.Type == "" || ref == plan.Nowhere {
		return nil
	}
	return saved
}

func unseenByRouter(trigger *fission.Trigger) bool {
	return !slices.ContainsFunc(trigger.Status.Conditions, func(c metav1.Condition) bool { return c.ObservedGeneration >= trigger.Generation })
}

func trimTrigger(trigger *fission.Trigger) {
	trigger.ObjectMeta = essentials(trigger.ObjectMeta, v1alpha1.AnnotationParkedFunctionRef, v1alpha1.AnnotationParkedOwners)
	spec := fission.TriggerSpec{CreateIngress: trigger.Spec.Exposed()}
	if plan.Parked(trigger) {
		spec.FunctionRef = trigger.Spec.FunctionRef
	}
	trigger.Spec = spec
	if unseenByRouter(trigger) {
		trigger.Status.Conditions = nil
	} else {
		trigger.Status.Conditions = []metav1.Condition{{ObservedGeneration: trigger.Generation}}
	}
}

// ParkRoutes points the tenant's triggers at nothing. A dynamic router keeps the routes of a namespace
// that has left, and hears of edits at once only while a FissionTenant names it.
//
// It is a wait if there were more triggers than one turn could park, so that no number of them delays the revocation.
func (s *Serving) ParkRoutes(ctx context.Context, p *apply.Pass) error {
	dynamic := p.Fission.Dynamic() || (!p.Fission.Installed() && fission.IsDynamic(p.Before.FissionMode))
	if !dynamic || !runs(p, v1alpha1.ComponentRouter) {
		return nil
	}
	due := func(trigger *fission.Trigger) bool { return isRouted(trigger) && s.mayPark(p, trigger) }
	if cached, err := anyCached(ctx, p, s.triggers, due); err != nil || (!cached && p.TornDown()) {
		return err
	}
	list, err := p.Cluster.Fission.Triggers(p.Name).List(ctx, metav1.ListOptions{})
	if err != nil {
		return listError(p, "HTTPTriggers", err)
	}
	routed := pick(list.Items, due)
	if len(routed) == 0 {
		return nil
	}
	s.reparking.GC()
	s.warnOfClashes(p, list.Items)

	// In a fixed order, a few triggers that fail slowly could use up every turn.
	rand.Shuffle(len(routed), func(i, j int) { routed[i], routed[j] = routed[j], routed[i] })
	turnEnds := time.Now().Add(timing.ParkingTurn)
	var refused atomic.Pointer[error]
	err = apply.Each(routed, func(trigger *fission.Trigger) error {
		if time.Now().After(turnEnds) {
			p.AgainIn(0)
			return status.Wait(v1alpha1.ReasonRemoving, "The routes of namespace %s are being parked.", p.Name)
		}
		err := s.park(ctx, p, trigger)
		if Unparkable(err) {
			// It must not hide a failure that a retry can mend.
			refused.Store(&err)
			return nil
		}
		return err
	})

	if len(p.FissionTenants) > 0 && err == nil {
		// A router that says nothing has had its time when this ends.
		_ = wait.PollUntilContextTimeout(ctx, timing.RouterPoll, timing.RouterDrop, true, func(context.Context) (bool, error) {
			return !slices.ContainsFunc(s.triggers.In(p.Name), unseenByRouter), nil
		})
	}
	if err == nil && refused.Load() != nil {
		return *refused.Load()
	}
	return err
}

func parkingKey(p *apply.Pass, trigger *fission.Trigger) string {
	return fmt.Sprint(p.Tenant.UID, p.Tenant.Generation, "/", trigger.Name)
}

// mayPark holds back the parking of a trigger that somebody keeps putting back, unless there will be no later sync.
func (s *Serving) mayPark(p *apply.Pass, trigger *fission.Trigger) bool {
	if key := parkingKey(p, trigger); !p.Deleted() && s.reparking.IsInBackOffSinceUpdate(key, time.Now()) {
		p.AgainIn(s.reparking.Get(key))
		return false
	}
	return true
}

func (s *Serving) park(ctx context.Context, p *apply.Pass, trigger *fission.Trigger) error {
	parked, exists, err := apply.Edit(ctx, p, kindTrigger, p.Cluster.Fission.Triggers(p.Name), trigger, func(trigger *fission.Trigger) []apply.Op {
		if plan.Parked(trigger) {
			return nil
		}
		// One write, so that no crash can lose the reference.
		return []apply.Op{
			apply.Annotate(trigger, map[string]string{
				v1alpha1.AnnotationParkedFunctionRef: string(trigger.Spec.FunctionRef), v1alpha1.AnnotationParkedOwners: refOwners(trigger),
			}),
			apply.Set(pathFunctionRef, plan.Nowhere),
		}
	})
	if err == nil && exists {
		s.reparking.Next(parkingKey(p, parked), time.Now())
		s.triggers.Observe(parked)
	}
	return err
}

// warnOfClashes tells of Ingresses that Fission may delete, since it names those by the trigger's name alone.
// It goes by all of the tenant's triggers, so that every turn of parking gives the same Event.
func (s *Serving) warnOfClashes(p *apply.Pass, triggers []fission.Trigger) {
	own := sets.New[string]()
	for _, trigger := range triggers {
		own.Insert(trigger.Name)
	}
	var clashing []string
	for _, other := range s.triggers.All() {
		if other.Namespace != p.Name && own.Has(other.Name) && other.Spec.Exposed() {
			clashing = append(clashing, other.Namespace+"/"+other.Name)
		}
	}
	if slices.Sort(clashing); len(clashing) > 0 {
		p.Warn(v1alpha1.ReasonConflict, fmt.Sprintf(
			"HTTPTriggers of namespace %s have the names of %s, whose Ingresses Fission may delete when the first are edited. "+
				"Check the Ingresses in namespace %s, and give the triggers different names.", p.Name, status.Names(clashing), p.Fission.Namespace))
	}
}

// RestoreRoutes undoes ParkRoutes.
func (s *Serving) RestoreRoutes(ctx context.Context, p *apply.Pass) error {
	noted, err := anyCached(ctx, p, s.triggers, isTouched)
	if err != nil || (!noted && (p.Before.RemovalStartTime == nil || !p.Fission.Installed())) {
		return err
	}
	list, err := p.Cluster.Fission.Triggers(p.Name).List(ctx, metav1.ListOptions{})
	if err != nil {
		return listError(p, "HTTPTriggers", err)
	}
	return apply.Each(pick(list.Items, isTouched), func(trigger *fission.Trigger) error { return s.unpark(ctx, p, trigger) })
}

func (s *Serving) unpark(ctx context.Context, p *apply.Pass, trigger *fission.Trigger) error {
	client := p.Cluster.Fission.Triggers(p.Name)
	trigger, exists, err := apply.Edit(ctx, p, kindTrigger, client, trigger, func(trigger *fission.Trigger) []apply.Op {
		saved := savedRef(trigger)
		if isRouted(trigger) || saved == nil {
			// A reference that the user set meanwhile wins.
			return nil
		}
		return []apply.Op{apply.Set(pathFunctionRef, saved)}
	})
	if err != nil || !exists {
		return err
	}
	if plan.Parked(trigger) {
		return status.Fail(v1alpha1.ReasonConflict, "HTTPTrigger %s/%s is parked, and its annotation %s no longer holds its function reference. Set its spec.functionref again.",
			p.Name, trigger.Name, v1alpha1.AnnotationParkedFunctionRef)
	}
	trigger, exists, err = apply.Edit(ctx, p, kindTrigger, client, trigger, func(trigger *fission.Trigger) []apply.Op {
		if !hasNote(trigger) {
			return nil
		}
		return eraseTraces(trigger)
	})
	if err == nil && exists {
		s.triggers.Observe(trigger)
	}
	return err
}

func eraseTraces(trigger *fission.Trigger) []apply.Op {
	var owners fieldSet
	if bytes.Equal(savedRef(trigger), trigger.Spec.FunctionRef) {
		owners = parseFields([]byte(trigger.Annotations[v1alpha1.AnnotationParkedOwners]))
	}
	return append(handBack(trigger, owners),
		apply.Annotate(trigger, map[string]string{v1alpha1.AnnotationParkedFunctionRef: "", v1alpha1.AnnotationParkedOwners: ""}))
}

// Unparkable says whether ParkRoutes failed on a trigger that its CRD no longer admits, which no retry can change.
func Unparkable(err error) bool {
	refusal, refused := errors.AsType[*apierrors.StatusError](err)
	return refused && apierrors.IsInvalid(err) && refusal.ErrStatus.Details != nil &&
		slices.ContainsFunc(refusal.ErrStatus.Details.Causes, func(cause metav1.StatusCause) bool { return cause.Field != "" })
}
