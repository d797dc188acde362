package change

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	tenancyv1alpha1 "github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/typed/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

// Claim creates a TenantClaim, or gives an existing one the lifetime unless that is empty.
func Claim(ctx context.Context, claims tenancyv1alpha1.TenantClaimInterface, name string, lifetime v1alpha1.Duration) (*v1alpha1.TenantClaim, Action, error) {
	wanted := &v1alpha1.TenantClaim{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1alpha1.TenantClaimSpec{Lifetime: lifetime}}
	claim, err := claims.Create(ctx, wanted, metav1.CreateOptions{FieldManager: marks.PluginFieldManager})
	if !apierrors.IsAlreadyExists(err) {
		return claim, Created, err
	}
	action := Unchanged
	err = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		switch claim, err = claims.Get(ctx, name, metav1.GetOptions{}); {
		case err != nil:
			return err
		case claim.DeletionTimestamp != nil:
			return fmt.Errorf("the claim %s is being deleted; claim it again once kubectl wait --for=delete tenantclaim/%[1]s -n %s returns", name, claim.Namespace)
		case lifetime == "" || lifetime == claim.Spec.Lifetime:
			return nil
		}
		age := time.Since(claim.CreationTimestamp.Time)
		if length, _ := time.ParseDuration(string(lifetime)); length <= age {
			return fmt.Errorf("a lifetime of %s has passed, since it counts from the claim's creation %s ago; give a longer one, or none to leave it as it is", lifetime, age.Round(time.Second))
		}
		action, claim.Spec.Lifetime = Updated, lifetime
		claim, err = claims.Update(ctx, claim, metav1.UpdateOptions{FieldManager: marks.PluginFieldManager})
		return err
	})
	return claim, action, err
}
