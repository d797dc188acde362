package cluster

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
)

var definitionResource = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}

// Definition returns the watch of one CRD, such as httptriggers.fission.io. Call it before the Watches run.
func (c *Cluster) Definition(name string) *watch.Cache[*metav1.PartialObjectMetadata] {
	if c.definitions[name] == nil {
		c.definitions[name] = watch.New(c.Watches, watch.Source[*metav1.PartialObjectMetadata]{
			Resource: definitionResource.Resource, Fields: fields.OneTermEqualSelector("metadata.name", name).String(),
			Lister: c.MetadataLister(definitionResource, metav1.NamespaceAll),
			Trim:   func(crd *metav1.PartialObjectMetadata) { crd.Annotations, crd.ManagedFields = nil, nil },
		})
	}
	return c.definitions[name]
}

// LiveDefinition reads the UID of a CRD from the API server. It is empty where the CRD is gone or going.
// No cache will do for that: the deletions of a CRD's objects can arrive before the news of its own.
func (c *Cluster) LiveDefinition(ctx context.Context, name string) (types.UID, error) {
	crd, err := c.Metadata.Resource(definitionResource).Get(ctx, name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return "", nil
	case err != nil:
		return "", fmt.Errorf("cannot read CustomResourceDefinition %s: %w", name, err)
	case crd.DeletionTimestamp != nil:
		return "", nil
	}
	return crd.UID, nil
}
