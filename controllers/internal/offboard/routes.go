package offboard

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

const (
	kindTrigger     = "HTTPTrigger"
	pathFunctionRef = "/spec/functionref"
	// routerPatience is how long a router that says nothing gets to drop a parked route.
	routerPatience = time.Second
)

type functionRef struct {
	Type string `json:"type"`
	Name string `json:"name"`
}

// nowhere names a function that does not exist, which makes the router drop a route.
var nowhere = functionRef{Type: "name", Name: "fission-tenancy-parked"}

func isParked(trigger *fission.Trigger) bool {
	var ref functionRef
	return json.Unmarshal(trigger.Spec.FunctionRef, &ref) == nil && ref == nowhere
}

func isRouted(trigger *fission.Trigger) bool { return !isParked(trigger) }

func hasNote(trigger *fission.Trigger) bool {
	return metav1.HasAnnotation(trigger.ObjectMeta, v1alpha1.AnnotationParkedFunctionRef) || metav1.HasAnnotation(trigger.ObjectMeta, v1alpha1.AnnotationParkedOwners)
}

func isTouched(trigger *fission.Trigger) bool { return isParked(trigger) || hasNote(trigger) }

// savedRef reads the note on a parked trigger. It is nil where that is no function reference.
func savedRef(trigger *fission.Trigger) json.RawMessage {
	saved := json.RawMessage(trigger.Annotations[v1alpha1.AnnotationParkedFunctionRef])
	var ref functionRef
	if json.Unmarshal(saved, &ref) != nil || ref.Type == "" || ref == nowhere {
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
	if isParked(trigger) {
		spec.FunctionRef = trigger.Spec.FunctionRef
	}
	trigger.Spec = spec
	if unseenByRouter(trigger) {
		trigger.Status.Conditions = nil
	} else {
		trigger.Status.Conditions = []metav1.Condition{{ObservedGeneration: trigger.Generation}}
	}
}

// ParkRoutes points the tenant's triggers at nothing. A dynamic router keeps the
// routes of a namespace that has left, and hears of edits only while it is a member.
func (o *Offboarder) ParkRoutes(ctx context.Context, p *pass.Pass, member bool) error {
	dynamic := p.Fission.Dynamic() || (!p.Fission.Installed() && fission.IsDynamic(p.Before.FissionMode))
	if !dynamic || !o.runs(p, v1alpha1.ComponentRouter) {
		return nil
	}
	routed, err := anyCached(ctx, p, o.triggers, func(trigger *fission.Trigger) bool { return isRouted(trigger) && o.due(p, trigger) })
	if err != nil {
		return err
	}
	if routed || underWay(p) {
		if err := o.eachTrigger(ctx, p, func(t *fission.Trigger) bool { return isRouted(t) && o.due(p, t) }, o.park); err != nil {
			return err
		}
	}
	if left := routerPatience - time.Since(o.parkings.latest(p.Name)); member && left > 0 && slices.ContainsFunc(o.triggers.In(p.Name), unseenByRouter) {
		p.AgainIn(left)
		return outcome.Wait(v1alpha1.ReasonRemoving, "The routes of namespace %s are parked. Waiting for the router to drop them.", p.Name)
	}
	return nil
}

// due holds back the parking of a trigger that somebody keeps putting back.
func (o *Offboarder) due(p *pass.Pass, trigger *fission.Trigger) bool {
	wait := o.parkings.wait(p.Name, trigger.Name)
	if wait > 0 {
		p.AgainIn(wait)
	}
	return wait <= 0
}

func (o *Offboarder) eachTrigger(ctx context.Context, p *pass.Pass, matches func(*fission.Trigger) bool,
	do func(context.Context, *pass.Pass, *fission.Trigger) error) error {
	list, err := o.options.Fission.Triggers(p.Name).List(ctx, metav1.ListOptions{})
	if err != nil {
		return listError(p, "HTTPTriggers", err)
	}
	return pass.Each(pick(list.Items, matches), func(trigger *fission.Trigger) error { return do(ctx, p, trigger) })
}

func (o *Offboarder) park(ctx context.Context, p *pass.Pass, trigger *fission.Trigger) error {
	parked, exists, err := apply.Edit(ctx, p, kindTrigger, o.options.Fission.Triggers(p.Name), trigger, func(trigger *fission.Trigger) []apply.Op {
		if isParked(trigger) {
			return nil
		}
		// One write, so that no crash can lose the reference.
		return []apply.Op{
			apply.Annotate(trigger, map[string]string{
				v1alpha1.AnnotationParkedFunctionRef: string(trigger.Spec.FunctionRef), v1alpha1.AnnotationParkedOwners: refOwners(trigger),
			}),
			apply.Set(pathFunctionRef, nowhere),
		}
	})
	if err == nil && exists {
		o.parkings.note(p.Name, parked.Name)
		o.warnOfClash(p, parked.Name)
		o.triggers.Observe(parked)
	}
	return err
}

// warnOfClash tells of an Ingress that Fission may delete, since it names those by the trigger's name alone.
func (o *Offboarder) warnOfClash(p *pass.Pass, name string) {
	for _, namespace := range o.triggers.Groups() {
		if other, found := o.triggers.Get(namespace, name); found && namespace != p.Name && other.Spec.Exposed() {
			p.Warn(v1alpha1.ReasonConflict, fmt.Sprintf(
				"HTTPTrigger %[1]s/%[3]s has the name of %[2]s/%[3]s, whose Ingress Fission may delete when the first is edited. Check Ingress %[4]s/%[3]s, and give the triggers different names.",
				p.Name, namespace, name, p.Fission.Namespace))
			return
		}
	}
}

// RestoreRoutes undoes ParkRoutes.
func (o *Offboarder) RestoreRoutes(ctx context.Context, p *pass.Pass) error {
	o.parkings.forget(p.Name)
	noted, err := anyCached(ctx, p, o.triggers, isTouched)
	if err != nil || (!noted && (p.Before.RemovalStartTime == nil || !p.Fission.Installed())) {
		return err
	}
	return o.eachTrigger(ctx, p, isTouched, o.unpark)
}

func (o *Offboarder) unpark(ctx context.Context, p *pass.Pass, trigger *fission.Trigger) error {
	client := o.options.Fission.Triggers(p.Name)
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
	if isParked(trigger) {
		return outcome.Fail(v1alpha1.ReasonConflict, "HTTPTrigger %s/%s is parked, and its annotation %s no longer holds its function reference. Set its spec.functionref again.",
			p.Name, trigger.Name, v1alpha1.AnnotationParkedFunctionRef)
	}
	trigger, exists, err = apply.Edit(ctx, p, kindTrigger, client, trigger, func(trigger *fission.Trigger) []apply.Op {
		if !hasNote(trigger) {
			return nil
		}
		return eraseTraces(trigger)
	})
	if err == nil && exists {
		o.triggers.Observe(trigger)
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
