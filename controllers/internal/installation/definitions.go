package installation

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/metadata"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cache"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

var crdResource = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}

// Definitions knows which CRDs exist.
type Definitions struct {
	watches *cache.Watches
	client  metadata.ResourceInterface
}

// NewDefinitions makes a Definitions.
func NewDefinitions(watches *cache.Watches, client metadata.Interface) *Definitions {
	return &Definitions{watches: watches, client: client.Resource(crdResource)}
}

// Terminating reads a CRD live, and says whether it is gone or going.
func (d *Definitions) Terminating(ctx context.Context, name string) (bool, error) {
	crd, err := d.client.Get(ctx, name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return true, nil
	case err != nil:
		return false, fmt.Errorf("cannot read CustomResourceDefinition %s: %w", name, err)
	default:
		return crd.DeletionTimestamp != nil, nil
	}
}

// FissionStore makes the Store of one of Fission's resources, which is empty while its CRD is missing.
func FissionStore[T cache.Object](d *Definitions, source cache.Source[T]) *cache.Store[T] {
	name := source.Resource + "." + fission.GroupVersion.Group
	crd := cache.New(d.watches, cache.Source[*metav1.PartialObjectMetadata]{
		Resource: crdResource.Resource, Client: cache.From(d.client), Fields: "metadata.name=" + name,
		Trim: func(crd *metav1.PartialObjectMetadata) { crd.Annotations, crd.ManagedFields = nil, nil },
	})
	source.Defined = func(ctx context.Context) (bool, error) {
		err := crd.Sync(ctx)
		_, found := crd.Named(name)
		return found, err
	}
	store := cache.New(d.watches, source)
	crd.OnChange(func(string) { store.Kick() })
	return store
}
