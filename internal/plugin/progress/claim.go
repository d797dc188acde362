package progress

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	tenancyv1alpha1 "github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/typed/tenancy/v1alpha1"
)

// FollowClaim waits until a claim is Ready or refused, or ctx ends, and returns it as last seen.
// missed says why it is not Ready. err means that it could not be read.
func FollowClaim(ctx context.Context, claims tenancyv1alpha1.TenantClaimInterface, claim *v1alpha1.TenantClaim) (last *v1alpha1.TenantClaim, missed, err error) {
	err = pauses().Until(ctx, false, true, func(ctx context.Context) (bool, error) {
		switch latest, err := claims.Get(ctx, claim.Name, metav1.GetOptions{}); {
		case apierrors.IsNotFound(err):
			missed = fmt.Errorf("the claim %s has expired, or somebody has deleted it", claim.Name)
			return true, nil
		case apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err):
			return false, fmt.Errorf("the claim is written, but cannot be followed: %w", err)
		case err == nil:
			claim = latest
		}
		var settled bool
		settled, missed = judge(claim)
		return settled, nil
	})
	if wait.Interrupted(err) {
		_, missed = judge(claim)
		return claim, fmt.Errorf("timed out, and the claim stays: %w", missed), nil
	}
	return claim, missed, err
}

// AwaitDeletion waits until a claim is gone. missed says what it waits for when ctx ends first.
func AwaitDeletion(ctx context.Context, claims tenancyv1alpha1.TenantClaimInterface, claim *v1alpha1.TenantClaim) (missed, err error) {
	err = pauses().Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		switch latest, err := claims.Get(ctx, claim.Name, metav1.GetOptions{}); {
		case apierrors.IsNotFound(err) || (err == nil && latest.UID != claim.UID):
			return true, nil
		case apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err):
			return false, fmt.Errorf("the claim is deleted, but cannot be followed: %w", err)
		case err == nil:
			claim = latest
		}
		return false, nil
	})
	if !wait.Interrupted(err) {
		return nil, err
	}
	missed = fmt.Errorf("timed out, and the claim %s is still being deleted", claim.Name)
	if ready := meta.FindStatusCondition(claim.Status.Conditions, v1alpha1.ConditionReady); ready != nil && ready.Status != metav1.ConditionTrue {
		missed = fmt.Errorf("%w: %s", missed, ready.Message)
	}
	return missed, nil
}

// pauses begin short, since a preview is ready within a second.
func pauses() wait.DelayFunc {
	return wait.Backoff{Duration: 50 * time.Millisecond, Factor: 1.2, Cap: time.Second, Steps: 100}.DelayFunc()
}

// judge says whether there is anything left to wait for, and why the claim is not Ready.
func judge(claim *v1alpha1.TenantClaim) (settled bool, missed error) {
	ready := meta.FindStatusCondition(claim.Status.Conditions, v1alpha1.ConditionReady)
	switch {
	case ready == nil || claim.Status.ObservedGeneration != claim.Generation:
		return false, fmt.Errorf("the controller has not seen the claim %s", claim.Name)
	case ready.Status == metav1.ConditionTrue:
		return true, nil
	}
	// A failed request is retried at once. Any other failure waits for somebody to act.
	passing := ready.Status == metav1.ConditionUnknown || ready.Reason == v1alpha1.ReasonAPIError || ready.Reason == v1alpha1.ReasonTimeout
	// The controller's clock may have yet to reach a renewal.
	if renewed := claim.Spec.RenewTime; ready.Reason == v1alpha1.ReasonExpired && renewed != nil && claim.Status.ExpiresAt != nil {
		passing = !renewed.Before(claim.Status.ExpiresAt)
	}
	return !passing, fmt.Errorf("%s is not Ready (%s): %s", claim.Name, ready.Reason, ready.Message)
}
