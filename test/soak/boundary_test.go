package soak

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// checkBoundary tries writes in a tenant that has converged. What admission answers shows what the marks on its namespace grant.
func (t *tenant) checkBoundary(ctx context.Context, o *observation) error {
	if o.outcome != active && o.outcome != suspended {
		return nil
	}
	dryRun := metav1.PatchOptions{FieldManager: "trespasser", DryRun: []string{metav1.DryRunAll}}
	route := func(path string) error {
		triggers, _ := t.locate(trigger)
		body := fmt.Appendf(nil, `{apiVersion: fission.io/v1, kind: HTTPTrigger, metadata: {name: probe}, spec: {relativeurl: %q, functionref: %s}}`, path, functionRef("hello"))
		return errorOf(triggers.Patch(ctx, "probe", types.ApplyPatchType, body, dryRun))
	}
	widen := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:"*"}}}`, v1alpha1.AnnotationRoutes)

	var d differences
	own, other := route("/"+t.name+"/probe"), route("/"+t.prefix+"others/probe")
	d.require((own == nil) == (o.outcome == active), "a trigger inside its routes got %v, and it is %v", own, o.outcome)
	d.require(apierrors.IsForbidden(other), "a trigger outside its routes got %v", other)
	widened := errorOf(t.api.CoreV1().Namespaces().Patch(ctx, t.name, types.MergePatchType, widen, dryRun))
	d.require(apierrors.IsForbidden(widened), "an edit of its marks got %v", widened)
	return errors.Join(d...)
}
