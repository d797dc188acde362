package serving

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/metadata"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

var functionResource = fission.GroupVersion.WithResource(fission.ResourceFunctions)

// trimFunction keeps only Fission's finalizers, since members can add any number of their own.
func trimFunction(function *metav1.PartialObjectMetadata) {
	finalizers := function.Finalizers
	function.ObjectMeta = watch.Essentials(function.ObjectMeta)
	for _, finalizer := range []string{fission.FinalizerFunction, fission.FinalizerState} {
		if slices.Contains(finalizers, finalizer) {
			function.Finalizers = append(function.Finalizers, finalizer)
		}
	}
}

// metadataClient gives the metadata client the Get of a typed one.
type metadataClient struct{ metadata.ResourceInterface }

func (c metadataClient) Get(ctx context.Context, name string, options metav1.GetOptions) (*metav1.PartialObjectMetadata, error) {
	return c.ResourceInterface.Get(ctx, name, options)
}

// FreeFunctions takes Fission's finalizer off the namespace's Functions, since an
// executor that has left never will. While it still serves them it would put the
// finalizer back, so then onlyDeleted leaves the others alone.
func (s *Serving) FreeFunctions(ctx context.Context, scope *apply.Scope, onlyDeleted bool) error {
	finalized := func(function *metav1.PartialObjectMetadata) bool {
		return slices.Contains(function.Finalizers, fission.FinalizerFunction) && (!onlyDeleted || function.DeletionTimestamp != nil)
	}
	cached, err := anyCached(ctx, scope, s.functions, finalized)
	// A TenantNamespace that is deleted gets no later chance, so it does not rely on the cache.
	lastChance := scope.Deleted() && scope.Fission.Installed()
	if err != nil || (!cached && !lastChance) {
		return err
	}
	client := metadataClient{scope.Cluster.Metadata.Resource(functionResource).Namespace(scope.Name)}
	functions, err := listLive(ctx, scope, functionResource, "", finalized)
	if err != nil {
		return err
	}
	err = apply.Each(functions, func(listed metav1.ObjectMeta) error {
		freed, exists, err := apply.Edit(ctx, scope, "Function", client, listed.Name, func(function *metav1.PartialObjectMetadata) []apply.Op {
			return apply.WithoutFinalizer(function, fission.FinalizerFunction)
		})
		if err == nil && exists {
			s.functions.Observe(freed)
		}
		return err
	})
	if err == nil && len(functions) > 0 && lastChance {
		scope.AgainIn(settleTime(scope.RemovalAge()))
		return status.Wait(v1alpha1.ReasonRemoving, "Fission's finalizer is being taken off the Functions of namespace %s.", scope.Name)
	}
	return err
}
