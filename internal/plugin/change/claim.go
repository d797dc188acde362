package change

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	tenancyv1alpha1 "github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/typed/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/previews"
)

// Renewed is the Action of a claim whose lifetime begins again.
const Renewed Action = "renewed"

// Branch reaches the claim of one branch in one tenant.
type Branch struct {
	Claims tenancyv1alpha1.TenantClaimInterface
	Name   string
}

// Existing returns the branch's claims, in the order of previews.ClaimNames.
func (b Branch) Existing(ctx context.Context) (claims []*v1alpha1.TenantClaim, err error) {
	for _, name := range previews.ClaimNames(b.Name) {
		claim, err := b.Claims.Get(ctx, name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		if other := claim.Annotations[v1alpha1.AnnotationBranch]; other != "" && other != b.Name {
			return nil, fmt.Errorf("the claim %s is that of branch %.200q: delete it, or rename your branch", name, other)
		}
		claims = append(claims, claim)
	}
	return claims, nil
}

// Renew creates a claim, or has the lifetime of an existing one begin now. An empty lifetime leaves that as it is.
func (b Branch) Renew(ctx context.Context, name string, lifetime v1alpha1.Duration) (*v1alpha1.TenantClaim, Action, error) {
	wanted := &v1alpha1.TenantClaim{
		ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{v1alpha1.AnnotationBranch: b.Name}},
		Spec:       v1alpha1.TenantClaimSpec{Lifetime: lifetime},
	}
	claim, err := b.Claims.Create(ctx, wanted, metav1.CreateOptions{FieldManager: marks.PluginFieldManager})
	if !apierrors.IsAlreadyExists(err) {
		return claim, Created, err
	}

	// A renewal in the future does not count, so the time is the API server's and not this machine's. A dry run tells it.
	wanted.Name, wanted.GenerateName = "", "clock-"
	clock, err := b.Claims.Create(ctx, wanted, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	if apierrors.IsForbidden(err) {
		clock.CreationTimestamp = metav1.Now() // A quota on claims is full.
	} else if err != nil {
		return nil, "", err
	}
	err = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		if claim, err = b.Claims.Get(ctx, name, metav1.GetOptions{}); err != nil {
			return err
		}
		if claim.Spec.RenewTime = &clock.CreationTimestamp; lifetime != "" {
			claim.Spec.Lifetime = lifetime
		}
		claim, err = b.Claims.Update(ctx, claim, metav1.UpdateOptions{FieldManager: marks.PluginFieldManager})
		return err
	})
	return claim, Renewed, err
}

// Delete deletes a claim, and no later one of its name.
func (b Branch) Delete(ctx context.Context, claim *v1alpha1.TenantClaim) error {
	err := b.Claims.Delete(ctx, claim.Name, *metav1.NewPreconditionDeleteOptions(string(claim.UID)))
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return nil
	}
	return err
}

// NameRefused says whether a claim has no preview because of its name, so that another name may do.
func NameRefused(claim *v1alpha1.TenantClaim) bool {
	return claim.Status.Namespace == "" && says(claim, v1alpha1.ReasonNameTaken, v1alpha1.ReasonInvalidName)
}

// Spent says whether no renewal can give a claim a preview, so that it must be made again.
func Spent(claim *v1alpha1.TenantClaim) bool {
	return claim.DeletionTimestamp != nil || says(claim, v1alpha1.ReasonNamespaceDeleted)
}

func says(claim *v1alpha1.TenantClaim, reasons ...string) bool {
	ready := meta.FindStatusCondition(claim.Status.Conditions, v1alpha1.ConditionReady)
	return ready != nil && slices.Contains(reasons, ready.Reason)
}
