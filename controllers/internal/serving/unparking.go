package serving

import (
	"bytes"
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// RestoreTriggers undoes ParkTriggers.
// One that intrudes on another tenant's routes stays parked, since those may have changed hands meanwhile.
func (s *Serving) RestoreTriggers(ctx context.Context, scope *apply.Scope, intrudes func(*fission.Trigger) bool) error {
	var worst error
	// One after the other, since for most tenants each is only a look at a cache.
	for _, k := range s.triggerKinds() {
		worst = status.Worst(worst, k.unparkAll(ctx, scope, intrudes))
	}
	return worst
}

// returning says whether a tenant may have been stopped until its last edit, so that the caches may have yet to show what was parked.
func returning(scope *apply.Scope) bool {
	wasStopped := scope.Before.NamespaceUID != "" && scope.Before.Phase != v1alpha1.PhaseActive && !standing.Current(scope.Tenant)
	return wasStopped && scope.Fission.Installed()
}

func (k *triggerKind) unparkAll(ctx context.Context, scope *apply.Scope, intrudes func(*fission.Trigger) bool) error {
	if noted, err := anyCached(ctx, scope, k.cache, k.touched); err != nil || (!noted && !returning(scope)) {
		return err
	}
	touched, err := listLive(ctx, scope, fission.GroupVersion.WithResource(k.resource), "", k.touched)
	if err != nil {
		return err
	}
	return apply.Each(touched, func(trigger metav1.ObjectMeta) error { return k.unpark(ctx, scope, trigger.Name, intrudes) })
}

// unpark takes two writes, since one that sets the field makes us its manager.
func (k *triggerKind) unpark(ctx context.Context, scope *apply.Scope, name string, intrudes func(*fission.Trigger) bool) error {
	client := scope.Cluster.Fission.TriggersOf(k.resource, scope.Name)
	trigger, exists, err := apply.Edit(ctx, scope, k.name, client, name, func(trigger *fission.Trigger) []apply.Op {
		saved := k.saved(trigger)
		if !k.parked(trigger) || saved == nil || intrudes(trigger) {
			// A value that the user set meanwhile wins.
			return nil
		}
		return []apply.Op{apply.Set("/spec/"+k.field, saved)}
	})
	if err != nil || !exists {
		return err
	}
	if k.parked(trigger) && intrudes(trigger) {
		return status.Fail(v1alpha1.ReasonRouteConflict,
			"%s %s/%s stays parked, because it lies inside another tenant's routes. Move it into this tenant's, or delete it.", k.name, scope.Name, name)
	} else if k.parked(trigger) {
		return status.Fail(v1alpha1.ReasonConflict, "%s %s/%s is parked, and its annotation %s no longer holds what it had. Set its spec.%s again.",
			k.name, scope.Name, trigger.Name, k.note, k.field)
	}

	trigger, exists, err = apply.Edit(ctx, scope, k.name, client, name, func(trigger *fission.Trigger) []apply.Op {
		if !k.noted(trigger) {
			return nil
		}
		var owners fieldSet
		if bytes.Equal(k.saved(trigger), k.value(trigger)) {
			owners = parseFields([]byte(trigger.Annotations[v1alpha1.AnnotationParkedOwners]))
		}
		return append(handBack(trigger, k.field, owners), apply.Annotate(trigger, map[string]string{k.note: "", v1alpha1.AnnotationParkedOwners: ""}))
	})
	if err == nil && exists {
		k.cache.Observe(trigger)
	}
	return err
}
