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
	// A preview is ready within a second, so the first looks come quickly.
	pause := wait.Backoff{Duration: 50 * time.Millisecond, Factor: 1.2, Cap: time.Second, Steps: 100}.DelayFunc()
	err = pause.Until(ctx, false, true, func(ctx context.Context) (bool, error) {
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
	return !passing, fmt.Errorf("%s is not Ready (%s): %s", claim.Name, ready.Reason, ready.Message)
}
