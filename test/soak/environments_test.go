package soak

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// sharedName is that of the Environment which the standard profile shares, and which every Function uses.
func (r *run) sharedName() string { return r.prefix + "runtime" }

var environments = fission.GroupVersion.WithResource(fission.ResourceEnvironments)

func (r *run) share(ctx context.Context, image string) error {
	body := fmt.Appendf(nil, `{apiVersion: fission.io/v1, kind: Environment, metadata: {name: %s, labels: {%s: "true"}}, spec: {version: 3, poolsize: 2, runtime: {image: %s}}}`,
		r.sharedName(), v1alpha1.LabelShared, image)
	return errorOf(r.api.dynamic.Resource(environments).Namespace(testenv.ControllerNamespace).Patch(ctx, r.sharedName(), types.ApplyPatchType, body, userOptions.ToPatchOptions()))
}

// deleteCopy does what only an administrator may.
func (t *tenant) deleteCopy(ctx context.Context) error {
	return ignore(t.api.dynamic.Resource(environments).Namespace(t.name).Delete(ctx, t.sharedName(), metav1.DeleteOptions{}), apierrors.IsNotFound)
}

// checkCopy requires that an Active tenant has the shared Environment as its source now is, with a pool only while a Function uses it.
func (t *tenant) checkCopy(ctx context.Context, o *observation) error {
	if o.outcome != active {
		return nil
	}
	stored, err := t.api.dynamic.Resource(environments).Namespace(t.name).Get(ctx, t.sharedName(), metav1.GetOptions{})
	if err := ignore(err, apierrors.IsNotFound); err != nil {
		return err
	}
	asked, inUse := t.spec().profile != "", o.objects[function] != nil
	if err != nil || !asked {
		o.require((err == nil) == asked || (!asked && inUse), "the copy of the shared Environment got %v, and it is asked for: %t", err, asked)
		return nil
	}
	image, _, _ := unstructured.NestedString(stored.Object, "spec", "runtime", "image")
	pool, _, _ := unstructured.NestedInt64(stored.Object, "spec", "poolsize")
	o.require(image == t.settings.Load().image && (pool > 0) == inUse, "the copy of the shared Environment is %v, and it is in use: %t", stored.Object["spec"], inUse)
	return nil
}
