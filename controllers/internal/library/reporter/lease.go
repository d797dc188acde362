package reporter

import (
	"context"
	"strings"
	"time"

	"go.uber.org/zap"
	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationv1ac "k8s.io/client-go/applyconfigurations/coordination/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

const (
	// renewals is how many fit in one lease duration.
	renewals = 3
	// abandonedAfter is how long past its end a Lease is taken for a killed process's.
	abandonedAfter = 10 * time.Minute
	releaseTimeout = 2 * time.Second
)

// holdLease renews the Lease until ctx ends.
func (r *Reporter) holdLease(ctx context.Context) {
	period := r.options.LeaseDuration / renewals
	for {
		pause := period
		if err := r.renew(ctx, period); err != nil && ctx.Err() == nil {
			r.options.Logger.Warn("Cannot renew the Lease; reports count only while it is held", zap.String("lease", r.options.Instance), zap.Error(err))
			pause = period / renewals
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

// renew applies the whole Lease, which also makes it again if it was deleted.
func (r *Reporter) renew(ctx context.Context, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	now := time.Now()
	lease := coordinationv1ac.Lease(r.options.Instance, r.options.LeaseNamespace).
		WithLabels(map[string]string{v1alpha1.LabelReporter: "true"}).
		WithAnnotations(map[string]string{v1alpha1.AnnotationComponents: strings.Join(r.options.Components, ",")}).
		WithSpec(coordinationv1ac.LeaseSpec().
			WithHolderIdentity(r.options.Instance).
			WithLeaseDurationSeconds(int32(r.options.LeaseDuration / time.Second)).
			WithRenewTime(metav1.NewMicroTime(now)))
	if _, err := r.leases.Apply(ctx, lease, r.applyOptions()); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.heldUntil = now.Add(r.options.LeaseDuration)
	for namespace := range r.withheld {
		r.queue.Add(namespace)
	}
	clear(r.withheld)
	return nil
}

// withhold puts a write off until the Lease is held. The controller prunes a
// report that has none, and the two would fight.
func (r *Reporter) withhold(namespace string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Now().Before(r.heldUntil) {
		return false
	}
	r.withheld.Insert(namespace)
	return true
}

// release deletes the Lease, which withdraws every report in one write.
func (r *Reporter) release(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseTimeout)
	defer cancel()
	if err := r.leases.Delete(ctx, r.options.Instance, metav1.DeleteOptions{}); err != nil && !apierrors.IsNotFound(err) {
		r.options.Logger.Warn("Cannot delete the Lease; reports count until it expires", zap.String("lease", r.options.Instance), zap.Error(err))
	}
}

// sweep deletes the Leases that killed processes left. It is a courtesy, and may fail.
func (r *Reporter) sweep(ctx context.Context) {
	leases, err := r.leases.List(ctx, metav1.ListOptions{LabelSelector: v1alpha1.LabelReporter + "=true"})
	if err != nil {
		r.options.Logger.Debug("Cannot list abandoned Leases", zap.Error(err))
		return
	}
	for _, lease := range leases.Items {
		if !abandoned(lease.Spec) {
			continue
		}
		unchanged := metav1.Preconditions{UID: &lease.UID, ResourceVersion: &lease.ResourceVersion}
		if err := r.leases.Delete(ctx, lease.Name, metav1.DeleteOptions{Preconditions: &unchanged}); err != nil {
			r.options.Logger.Debug("Cannot delete an abandoned Lease", zap.String("lease", lease.Name), zap.Error(err))
		}
	}
}

func abandoned(lease coordinationv1.LeaseSpec) bool {
	return lease.RenewTime != nil && lease.LeaseDurationSeconds != nil &&
		time.Since(lease.RenewTime.Time) > time.Duration(*lease.LeaseDurationSeconds)*time.Second+abandonedAfter
}
