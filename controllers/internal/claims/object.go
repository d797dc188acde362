package claims

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
)

// The cache keeps only our own finalizer of a claim, since members can add any number. So an edit of the finalizers reads the claim live.

func trim(claim *v1alpha1.TenantClaim) {
	ours, restore := slices.Contains(claim.Finalizers, v1alpha1.FinalizerPreview), claim.Labels[marks.LabelRestore]
	claim.ObjectMeta = watch.Essentials(claim.ObjectMeta)
	if restore != "" {
		claim.Labels = map[string]string{marks.LabelRestore: restore}
	}
	if ours {
		claim.Finalizers = []string{v1alpha1.FinalizerPreview}
	}
}

func (c *Controller) addFinalizer(ctx context.Context, p *preview) error {
	if slices.Contains(p.stored.Finalizers, v1alpha1.FinalizerPreview) {
		return nil
	}
	return c.editFinalizers(ctx, p, func(live *v1alpha1.TenantClaim) []apply.Op {
		return []apply.Op{apply.Set("/metadata/finalizers", append(live.Finalizers, v1alpha1.FinalizerPreview))}
	})
}

// release lets a deleted claim go.
func (c *Controller) release(ctx context.Context, p *preview) error {
	if p.tombstone {
		c.forgetTombstone(p.stored)
		return nil
	}
	return c.editFinalizers(ctx, p, func(live *v1alpha1.TenantClaim) []apply.Op {
		return apply.WithoutFinalizer(live, v1alpha1.FinalizerPreview)
	})
}

func (c *Controller) editFinalizers(ctx context.Context, p *preview, edit func(live *v1alpha1.TenantClaim) []apply.Op) error {
	// If the claim has changed since it was cached, the patch is refused. If it is gone, the patch finds that out too.
	live, err := c.Tenancy.TenancyV1alpha1().TenantClaims(p.claim.Namespace).Get(ctx, p.claim.Name, metav1.GetOptions{})
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("cannot read TenantClaim %s: %w", keyOf(p.claim), err)
	}
	return c.patch(ctx, p, edit(live))
}

func (c *Controller) patch(ctx context.Context, p *preview, ops []apply.Op, subresources ...string) (err error) {
	if p.stored, err = apply.PatchCached(ctx, c.claims, c.Tenancy.TenancyV1alpha1().TenantClaims(p.claim.Namespace), p.stored, ops, subresources...); err != nil {
		return fmt.Errorf("cannot update TenantClaim %s: %w", keyOf(p.claim), err)
	}
	return nil
}
