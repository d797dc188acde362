package tenant

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"go.uber.org/zap"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cache"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/fanout"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
)

const maxListed = 20

// failures knows which tenants are being retried, and tells the log.
type failures struct {
	log     *zap.Logger
	records *cache.Store[*v1alpha1.TenantNamespace]

	mu sync.Mutex
	// doubtful has every tenant that is being retried, and says whether a request of its last sync failed.
	doubtful map[string]bool
}

func (f *failures) has(name string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	_, failing := f.doubtful[name]
	return failing
}

func (f *failures) isDoubtful(name string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.doubtful[name]
}

// requestFailed says whether err is that of a request, which may have been carried out all the same.
func requestFailed(err error) bool {
	return outcome.Is(err, v1alpha1.ReasonAPIError) || outcome.Is(err, v1alpha1.ReasonTimeout)
}

// note takes the result of a sync.
func (f *failures) note(name string, err error) {
	f.mu.Lock()
	_, retried := f.doubtful[name]
	if delete(f.doubtful, name); err != nil {
		f.doubtful[name] = requestFailed(err)
	}
	f.mu.Unlock()

	if err != nil {
		f.logFailure(name, outcome.Of(err), retried)
	} else if retried {
		f.logRecovery(name)
	}
}

func (f *failures) logFailure(name string, failure *outcome.Outcome, retried bool) {
	fields := []zap.Field{zap.String("tenant", name), zap.String("reason", failure.Reason), zap.String("cause", failure.Message)}
	if panicked, ok := errors.AsType[*fanout.PanicError](failure); ok {
		fields = append(fields, zap.ByteString("stack", panicked.Stack))
	}
	if retried {
		f.log.Warn("Retried a tenant, and it still fails", fields...)
	} else {
		f.log.Warn("A tenant failed, and will be retried", fields...)
	}
}

func (f *failures) logRecovery(name string) {
	tenant := zap.String("tenant", name)
	record, found := f.records.Named(name)
	switch {
	case !found:
		f.log.Info("A failing tenant is gone, and its retries end", tenant)
	case record.Status.Phase == v1alpha1.PhaseActive || record.Status.Phase == v1alpha1.PhaseRemoved:
		f.log.Info("Retried a tenant, and it succeeded in every step", tenant, zap.String("phase", string(record.Status.Phase)))
	default:
		f.log.Info("Retried a tenant, and it now waits for a change", tenant, zap.String("reason", record.Status.Reason))
	}
}

// summarise logs the failing tenants, if there are any. Those that are Stalled count, though they are not retried.
func (f *failures) summarise() {
	f.mu.Lock()
	names := slices.Collect(maps.Keys(f.doubtful))
	f.mu.Unlock()
	for _, record := range f.records.All() {
		if record.Status.Phase == v1alpha1.PhaseFailed {
			names = append(names, record.Name)
		}
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > 0 {
		f.log.Warn("Tenants are failing", zap.Int("count", len(names)), zap.Strings("tenants", names[:min(len(names), maxListed)]))
	}
}
