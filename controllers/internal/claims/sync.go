package claims

import (
	"context"
	"errors"
	"time"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// sync takes one claim as far as it can go now, and says in its status where it stands. Its error asks for a retry.
func (c *Controller) sync(ctx context.Context, stored *v1alpha1.TenantClaim, tombstone bool) error {
	if letGo(stored) {
		c.unfile(keyOf(stored))
		return nil
	}
	p := &preview{stored: stored, claim: stored.DeepCopy(), tombstone: tombstone, now: time.Now()}
	// It counts as waiting before anything is read, so that a change during this sync brings another.
	c.file(stored, true)
	defer func() { c.file(p.claim, p.waits()) }()

	// Observe what is, and act on the case that fits.
	var done result
	failure := c.observe(ctx, p)
	if failure == nil {
		done, failure = c.act(ctx, p)
	}
	if errors.Is(failure, watch.ErrStale) {
		return failure
	} else if failure != nil {
		done = result{ready: status.Of(failure)}
	}

	// A deleted claim goes once it has no preview to look after. Any other gets its status.
	if p.deleted() && (done.fate != previewStays || p.claim.Status.Namespace == "") {
		return c.release(ctx, p)
	}
	if err := c.writeStatus(ctx, p, done); err != nil {
		return err
	}
	return failure
}

// act returns an error only for a request that failed. A refusal, like a wait, is a result.
func (c *Controller) act(ctx context.Context, p *preview) (result, error) {
	switch situationOf(p) {
	case disabled:
		return refuseAll(p), nil
	case kept:
		return c.keep(ctx, p)
	case namespaceGoing:
		return c.awaitNamespace(ctx, p)
	case ending:
		return c.end(ctx, p)
	case namespaceLost:
		return c.doWithoutNamespace(ctx, p)
	case unserved:
		return c.grant(ctx, p)
	default:
		return c.serve(ctx, p)
	}
}

func refuseAll(p *preview) result {
	done := refusal(v1alpha1.ReasonPreviewsDisabled, "Previews are off. An administrator turns them on with the chart's value previews.enabled=true.")
	if p.deleted() {
		done.fate = previewGivenUp
	}
	return done
}

// situation is the case that a sync has to deal with. Each has one function, which act names.
type situation string

const (
	disabled       situation = "previews are off"
	kept           situation = "an administrator has made the preview an ordinary tenant"
	namespaceGoing situation = "the preview's namespace is being deleted"
	ending         situation = "the claim has expired, or is deleted"
	namespaceLost  situation = "the preview's namespace is gone"
	unserved       situation = "the claim has no preview yet, or only its namespace"
	served         situation = "the claim has its preview"
)

// situationOf picks the first case that fits. It is pure.
func situationOf(p *preview) situation {
	claim := p.claim
	switch {
	case p.takenOver() || (claim.Status.Namespace == "" && p.says(v1alpha1.ReasonKept)):
		return kept
	case p.disabled:
		return disabled
	case p.ownsNamespace() && p.namespace.DeletionTimestamp != nil:
		return namespaceGoing
	case p.deleted() || p.expired():
		return ending
	case claim.Status.NamespaceUID != "" && !p.ownsNamespace():
		return namespaceLost
	case !p.ownsTenant():
		return unserved
	default:
		return served
	}
}
