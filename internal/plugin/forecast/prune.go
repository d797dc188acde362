package forecast

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/cache"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

// Select keeps the manifests that a selector matches, as kubectl's -l does. A label that
// a tool adds as it applies, as Helm and Flux do, is in no manifest, and so leaves none out.
func Select(manifests []Manifest, selector labels.Selector) []Manifest {
	requirements, _ := selector.Requirements()
	requirements = slices.DeleteFunc(slices.Clone(requirements), func(r labels.Requirement) bool {
		return cluster.IsToolKey(r.Key()) || (r.Key() == v1alpha1.LabelManagedBy && r.Values().Has("Helm"))
	})
	written := labels.NewSelector().Add(requirements...)
	return slices.DeleteFunc(slices.Clone(manifests), func(m Manifest) bool { return !written.Matches(labels.Set(m.GetLabels())) })
}

// Prunes returns the deletion of each tenant, profile and team that a selector matches, that was applied, and that no manifest names.
// The API server checks each in a dry run.
func Prunes(ctx context.Context, client *cluster.Client, world *World, manifests []Manifest, selector labels.Selector) (edits []Edit, err error) {
	names := map[string][]string{
		KindProfile: slices.Sorted(maps.Keys(world.Profiles)), KindTeam: slices.Sorted(maps.Keys(world.Teams)), KindTenant: slices.Sorted(maps.Keys(world.Tenants)),
	}
	for _, kind := range []string{KindProfile, KindTeam, KindTenant} {
		for _, name := range names[kind] {
			object := world.find(kind, name)
			if !selector.Matches(labels.Set(object.GetLabels())) || !prunable(object) || isAmong(manifests, kind, object) {
				continue
			}
			refusal := client.Dynamic.Resource(resources[kind]).Delete(ctx, name, metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}})
			unchecked := apierrors.IsForbidden(refusal) && !allowed(ctx, client, "delete", kind, name)
			if tenant := world.Tenants[name]; unchecked && kind == KindTenant && tenant.Spec.DeletionProtection {
				refusal, unchecked = errors.New("it has deletionProtection"), false
			}
			if refusal != nil && !unchecked && !apierrors.IsNotFound(refusal) {
				err = errors.Join(err, fmt.Errorf("%s/%s cannot be pruned: %w", kind, name, refusal))
			}
			edits = append(edits, Edit{Before: object, Unchecked: unchecked})
		}
	}
	return edits, errors.Join(err, otherPrunes(ctx, client, world, manifests, selector))
}

func isAmong(manifests []Manifest, kind string, object metav1.Object) bool {
	return slices.ContainsFunc(manifests, func(m Manifest) bool {
		return m.GetKind() == kind && m.GetName() == object.GetName() && (object.GetNamespace() == "" || m.GetNamespace() == object.GetNamespace())
	})
}

// otherPrunes fails for each object of another kind that would be pruned too, and that some tenant depends on.
func otherPrunes(ctx context.Context, client *cluster.Client, world *World, manifests []Manifest, selector labels.Selector) (err error) {
	check := func(kind string, object metav1.Object, effect string) {
		if selector.Matches(labels.Set(object.GetLabels())) && prunable(object) && !isAmong(manifests, kind, object) {
			err = errors.Join(err, fmt.Errorf("%s %s would be pruned too, %s: keep it in the files, or delete it apart", kind, cache.MetaObjectToName(object), effect))
		}
	}
	const unknown = "and what that does to the tenants cannot be known"
	for _, name := range slices.Sorted(maps.Keys(world.Tenants)) {
		if namespace := world.Namespaces[name]; namespace != nil {
			check(kindNamespace, namespace, "with all that is in it")
		}
		for _, limits := range world.LimitRanges[name] {
			check(plan.KindLimitRange, limits, unknown)
		}
	}
	home := world.Setup.Controller.Namespace
	for kind, resource := range map[string]schema.GroupVersionResource{
		plan.KindSecret: corev1.SchemeGroupVersion.WithResource("secrets"), kindEnvironment: fission.GroupVersion.WithResource(fission.ResourceEnvironments),
	} {
		shared, unread := client.Metadata(ctx, resource, metav1.ListOptions{LabelSelector: plan.SelectShared}, home)
		for _, object := range shared[home] {
			check(kind, object, unknown)
		}
		if unread != nil && world.shares(kind) {
			err = errors.Join(err, fmt.Errorf("cannot see whether a shared %s would be pruned: %w", kind, unread))
		}
	}
	return err
}

// shares says whether some tenant has a copy of a shared Secret, or of a shared Environment.
func (w *World) shares(kind string) bool {
	for _, tenant := range w.Tenants {
		if wanted := w.Resolve(tenant).Wanted; (kind == plan.KindSecret && wanted.PullSecretFrom != "") || (kind == kindEnvironment && len(wanted.EnvironmentsFrom) > 0) {
			return true
		}
	}
	return false
}

// prunable says whether some tool has applied an object, and would delete it when it is taken out of the files.
func prunable(object metav1.Object) bool {
	notes := object.GetAnnotations()
	_, byHelm := releaseOf(object)
	switch tool := cluster.GitOpsTool(object); {
	case object.GetDeletionTimestamp() != nil:
		return false
	case byHelm:
		return notes["helm.sh/resource-policy"] != "keep"
	case tool == cluster.Flux:
		return notes[cluster.FluxPrune] != "disabled" && object.GetLabels()[cluster.FluxPrune] != "disabled"
	case tool == cluster.ArgoCD:
		return !strings.Contains(notes["argocd.argoproj.io/sync-options"], "Prune=false")
	}
	return notes[corev1.LastAppliedConfigAnnotation] != "" || len(appliers(object)) > 0
}
