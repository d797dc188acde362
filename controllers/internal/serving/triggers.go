package serving

import (
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

const fieldFunctionRef, fieldCron = "functionref", "cron"

// triggerKind is one kind of Fission's triggers, and the way to park one:
// a field of its spec gets a value with which nothing is called.
type triggerKind struct {
	name, resource string
	// caller is the part of Fission that calls the functions.
	caller string
	// field is the one that parking sets, and note the annotation that keeps its value as JSON.
	field, note string
	off         setting
	cache       *watch.Cache[*fission.Trigger]
}

// setting is the value of a parked field: a function reference or a schedule.
type setting struct {
	ref  standing.FunctionRef
	cron string
}

// MarshalJSON gives the value as the field holds it.
func (s setting) MarshalJSON() ([]byte, error) {
	if s.cron != "" {
		return json.Marshal(s.cron)
	}
	return json.Marshal(s.ref)
}

// watchTriggers fills the table of kinds, and starts their watches.
func watchTriggers(c *cluster.Cluster) (routes, timers, watches *triggerKind) {
	routes = &triggerKind{
		name: "HTTPTrigger", resource: fission.ResourceTriggers, caller: v1alpha1.ComponentRouter,
		field: fieldFunctionRef, note: v1alpha1.AnnotationParkedFunctionRef, off: setting{ref: standing.Nowhere},
	}
	// A timer goes on calling a function that does not exist, so it gets a day that never comes.
	// The odd time tells it from a timer that a user has turned off in the same way.
	timers = &triggerKind{
		name: "TimeTrigger", resource: fission.ResourceTimers, caller: "timer",
		field: fieldCron, note: v1alpha1.AnnotationParkedCron, off: setting{cron: "7 7 31 2 *"},
	}
	// So does a watch, but it makes no call for a reference by weights.
	watches = &triggerKind{
		name: "KubernetesWatchTrigger", resource: fission.ResourceWatches, caller: fission.Kubewatcher,
		field: fieldFunctionRef, note: v1alpha1.AnnotationParkedFunctionRef, off: setting{ref: standing.FunctionRef{Type: "function-weights", Name: standing.Nowhere.Name}},
	}
	for _, k := range []*triggerKind{routes, timers, watches} {
		k.cache = watch.New(c.Watches, watch.Source[*fission.Trigger]{
			Resource: k.resource, Definition: c.Definition(k.resource + "." + fission.GroupVersion.Group),
			Lister: cluster.Lister[fission.Trigger](c, fission.GroupVersion.WithResource(k.resource), c.Watching.Fission.TriggersOf(k.resource, metav1.NamespaceAll)),
			Tenant: watch.InNamespace[*fission.Trigger], Trim: k.trim,
		})
		k.cache.OnChange(c.Wake.Bulk)
		k.cache.Start()
	}
	return routes, timers, watches
}

func (s *Serving) triggerKinds() []*triggerKind { return []*triggerKind{s.routes, s.timers, s.watches} }

// value is the JSON that a trigger's field holds.
func (k *triggerKind) value(trigger *fission.Trigger) json.RawMessage {
	if k.field == fieldCron {
		text, _ := json.Marshal(trigger.Spec.Cron) // Any string will do.
		return text
	}
	return trigger.Spec.FunctionRef
}

func (k *triggerKind) parse(value json.RawMessage) (s setting, valid bool) {
	if k.field == fieldCron {
		valid = json.Unmarshal(value, &s.cron) == nil && string(value) != "null"
	} else {
		valid = json.Unmarshal(value, &s.ref) == nil && s.ref.Type != ""
	}
	return s, valid
}

// parked goes by the field. The annotations do not tell: they outlast a user's edit of it.
func (k *triggerKind) parked(trigger *fission.Trigger) bool {
	s, _ := k.parse(k.value(trigger))
	return s == k.off
}

func (k *triggerKind) noted(trigger *fission.Trigger) bool {
	return metav1.HasAnnotation(trigger.ObjectMeta, k.note) || metav1.HasAnnotation(trigger.ObjectMeta, v1alpha1.AnnotationParkedOwners)
}

func (k *triggerKind) touched(trigger *fission.Trigger) bool {
	return k.parked(trigger) || k.noted(trigger)
}

// saved reads the note on a parked trigger. It is nil where that is no value for the field.
func (k *triggerKind) saved(trigger *fission.Trigger) json.RawMessage {
	note := json.RawMessage(trigger.Annotations[k.note])
	if s, valid := k.parse(note); !valid || s == k.off {
		return nil
	}
	return note
}

func (k *triggerKind) trim(trigger *fission.Trigger) {
	trigger.ObjectMeta = watch.Essentials(trigger.ObjectMeta, k.note, v1alpha1.AnnotationParkedOwners)
	var spec fission.TriggerSpec
	if k.parked(trigger) && k.field == fieldCron {
		spec.Cron = k.off.cron
	} else if k.parked(trigger) {
		spec.FunctionRef, _ = json.Marshal(k.off) // Strings always marshal.
	}
	trigger.Spec = spec
	if unseen(trigger) {
		trigger.Status.Conditions = nil
	} else {
		trigger.Status.Conditions = []metav1.Condition{{ObservedGeneration: trigger.Generation}}
	}
}

// unseen says whether Fission has yet to say that it has read the trigger as it now is.
func unseen(trigger *fission.Trigger) bool {
	return !slices.ContainsFunc(trigger.Status.Conditions, func(c metav1.Condition) bool { return c.ObservedGeneration >= trigger.Generation })
}
