package forecast

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/entries"
	"github.com/fission-tenancy/fission-tenancy/internal/previews"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
)

// Forecast is the output of kubectl tenancy diff.
type Forecast struct {
	// Objects are the manifests that differ from the cluster.
	Objects []Object `json:"objects"`
	// Tenants are those that they would change, fail or mend.
	Tenants  []Effect `json:"tenants"`
	Warnings []string `json:"warnings,omitempty"`
}

// Object is how one manifest differs from the cluster.
type Object struct {
	Kind    string           `json:"kind"`
	Name    string           `json:"name"`
	New     bool             `json:"new,omitempty"`
	Pruned  bool             `json:"pruned,omitempty"`
	Changes []entries.Change `json:"changes,omitempty"`
}

// Effect is what would become of one tenant.
type Effect struct {
	Name string `json:"name"`
	// Changes are those of its state, its profile and team, and its merged guardrails.
	Changes []entries.Change `json:"changes,omitempty"`
	// Failure is why it would be Failed afterwards, and FailureBefore is why it is now.
	Failure       *Failure `json:"failure,omitempty"`
	FailureBefore *Failure `json:"failureBefore,omitempty"`
	Notes         []string `json:"notes,omitempty"`
}

// Failure is a tenant's status.reason and status.message.
type Failure struct {
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// ReasonUnknown is the Reason of a tenant whose verdict cannot be known. It counts as a Failure, so that no gate lets it pass.
const ReasonUnknown = "Unknown"

// Compare says what the edits would do to the world. The tenants that are named get an Effect even if nothing changes for them.
func Compare(ctx context.Context, client *cluster.Client, world *World, edits []Edit, named ...string) (Forecast, error) {
	world.readExtras(ctx, client, edits)
	forecast, before, after := compare(world, edits, named)
	if before.Equal(after) {
		return forecast, nil
	}
	triggers, err := client.Triggers(ctx)
	if err != nil {
		forecast.Warnings = append(forecast.Warnings, fmt.Sprintf("Existing HTTPTriggers are not checked against the new routes: %v", err))
	}
	for _, trigger := range triggers {
		_, already := before.Refused(trigger)
		if claim, refused := after.Refused(trigger); refused && !already {
			forecast.Warnings = append(forecast.Warnings, fmt.Sprintf(
				"HTTPTrigger %s/%s would break the rules for routes with its %s. It stays, but could not be created again.", trigger.Namespace, trigger.Name, claim))
		}
	}
	return forecast, nil
}

// compare is pure. It also returns who holds which routes, before and after.
func compare(world *World, edits []Edit, named []string) (forecast Forecast, routesBefore, routesAfter *routes.Assignment) {
	forecast = Forecast{Objects: []Object{}, Tenants: []Effect{}}
	for _, edit := range edits {
		object := cmp.Or(edit.After, edit.Before)
		kind, _ := describe(object)
		if changes := edit.changes(); edit.After == nil {
			forecast.Objects = append(forecast.Objects, Object{Kind: kind, Name: object.GetName(), Pruned: true})
		} else if resources[kind].Resource != "" && (len(changes) > 0 || edit.Before == nil) {
			forecast.Objects = append(forecast.Objects, Object{Kind: kind, Name: object.GetName(), New: edit.Before == nil, Changes: changes})
		}
	}

	next := world.with(edits)
	before, routesBefore := world.judge()
	after, routesAfter := next.judge()
	races := next.races(world, before, after, len(forecast.Objects) > 1)
	for _, name := range slices.Sorted(maps.Keys(after)) {
		was, will := cmp.Or(before[name], &outlook{}), after[name]
		effect := Effect{Name: name, Changes: entries.Compare(was.entries, will.entries), Failure: will.failure(), FailureBefore: was.failure()}
		if will.unresolved {
			// Such a tenant loses nothing, however little is known of what it should have.
			effect.Changes = slices.DeleteFunc(effect.Changes, func(change entries.Change) bool { return change.To == "" })
		}
		effect.Notes = slices.DeleteFunc(will.notes, func(note string) bool { return slices.Contains(was.notes, note) })
		if len(effect.Changes) > 0 || effect.Failure.reason() != effect.FailureBefore.reason() || slices.Contains(named, name) || races[name] != "" {
			next.doubt(&effect, world.Tenants[name], was, will, races[name])
			forecast.Tenants = append(forecast.Tenants, effect)
		}
	}
	return forecast, routesBefore, routesAfter
}

func (f *Failure) reason() string {
	if f == nil {
		return ""
	}
	return f.Reason
}

func (e Edit) changes() []entries.Change {
	_, before := describe(e.Before)
	_, after := describe(e.After)
	return entries.Compare(before, after)
}

// describe gives the kind of an object, which may be nil, and all that a manifest can set on it.
func describe(object metav1.Object) (kind string, all entries.Entries) {
	all = entries.Entries{}
	var guardrails v1alpha1.Guardrails
	switch object := object.(type) {
	case *v1alpha1.TenantNamespace:
		spec := object.Spec
		kind, guardrails, spec.Guardrails = KindTenant, spec.Guardrails, v1alpha1.Guardrails{}
		all.Add("", spec)
		// Applying a manifest takes a tenant from whatever made it, even if the manifest changes no field.
		if _, preview := previews.Of(object); preview {
			all["expires with its claim"] = "true"
		} else if marks.Enrolled(object) {
			all["enrolled by"] = object.Labels[v1alpha1.LabelSource]
		}
	case *v1alpha1.TenantProfile:
		spec := object.Spec
		kind, guardrails, spec.Guardrails = KindProfile, spec.Guardrails, v1alpha1.Guardrails{}
		all.Add("", spec)
	case *v1alpha1.TenantTeam:
		spec := object.Spec
		kind, guardrails.Members, spec.Members = KindTeam, spec.Members, nil
		all.Add("", spec)
	case *corev1.Namespace:
		kind = kindNamespace
	default:
		return "", all
	}
	for field, values := range map[string]map[string]string{"metadata.labels": object.GetLabels(), "metadata.annotations": object.GetAnnotations()} {
		values = maps.Clone(values)
		maps.DeleteFunc(values, func(key, _ string) bool { return cluster.IsToolKey(key) })
		all.Add(field, values)
	}
	return kind, all.AddGuardrails(plan.Origins(v1alpha1.TenantNamespaceSpec{Guardrails: guardrails}, v1alpha1.Guardrails{}, nil))
}
