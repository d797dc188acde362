package executor

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// parallelWrites bounds the writes under way for one tenant.
const parallelWrites = 8

// adoption is the proof that a namespace's wanted workloads are all adopted.
// Cleanup takes one, and so cannot run before adoption or after its failure.
type adoption struct {
	// passedOver are the workloads of other instances that nothing wants.
	passedOver []workload
}

// adopt puts this instance's ID on each workload of another that is still wanted.
func (e *Executor) adopt(ctx context.Context, namespace string) (adoption, error) {
	owners := e.cachedOwners(namespace)
	foreign := slices.DeleteFunc(e.workloads(namespace), func(w workload) bool {
		return going(w) || instanceOf(w) == "" || instanceOf(w) == e.config.InstanceID || (replicated(w) && owners.stale(w))
	})
	if slices.ContainsFunc(foreign, owners.stale) {
		// A cache that lags is no ground for a deletion.
		var err error
		if owners, err = e.liveOwners(ctx, namespace); err != nil {
			return adoption{}, err
		}
	}
	var wanted, passedOver []workload
	for _, w := range foreign {
		if owners.stale(w) && !replicated(w) {
			passedOver = append(passedOver, w)
		} else {
			wanted = append(wanted, w)
		}
	}
	if err := forEach(wanted, func(w workload) error { return w.stamp(ctx, e.config.InstanceID) }); err != nil {
		return adoption{}, err
	}
	return adoption{passedOver: passedOver}, nil
}

// cleanUp leaves a workload with requests under way to a later resync.
func (e *Executor) cleanUp(ctx context.Context, adopted adoption) error {
	return forEach(adopted.passedOver, func(w workload) error {
		reaper := e.reaperOf(w.GetNamespace())
		if reaper == nil || !reaper.claimUnused(w) {
			return nil
		}
		return reaper.deleteClaimed(ctx, w)
	})
}

// replicated reports whether a workload is a pod that goes with its Deployment. Deleted alone, it would be made again.
func replicated(w workload) bool {
	return w.kind == "Pod" && metav1.GetControllerOfNoCopy(w) != nil
}

// forEach tries every workload, whatever becomes of the others.
func forEach(workloads []workload, do func(workload) error) error {
	results := make([]error, len(workloads))
	var writes errgroup.Group
	writes.SetLimit(parallelWrites)
	for i, w := range workloads {
		writes.Go(func() error {
			results[i] = do(w)
			return nil
		})
	}
	_ = writes.Wait() // The errors are in results, in an order that retries keep.
	return errors.Join(results...)
}
