package tenant

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/panics"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// maxListed bounds the names in one line of the log.
const maxListed = 20

// logSync says which versions a sync has judged, which tells a controller that is behind from one that has seen a change and disagrees.
func (c *Controller) logSync(f facts, began time.Time) {
	c.Log.Debug("Synced", zap.String("controller", "tenants"), zap.String("key", f.Tenant.Name), zap.Time("began", began),
		zap.String("tenantVersion", f.Tenant.ResourceVersion), zap.String("namespaceVersion", cmp.Or(f.Namespace, &corev1.Namespace{}).ResourceVersion))
}

func (c *Controller) logFailure(name string, failure *status.Outcome) {
	fields := []zap.Field{zap.String("tenant", name), zap.String("reason", failure.Reason), zap.String("cause", failure.Message)}
	if panicked, ok := errors.AsType[*panics.Error](failure); ok {
		fields = append(fields, zap.ByteString("stack", panicked.Stack))
	}
	if c.Wake.Queue.Failures(name) > 0 {
		c.Log.Warn("Retried a tenant, and it still fails", fields...)
	} else {
		c.Log.Warn("A tenant failed, and will be retried", fields...)
	}
}

func (c *Controller) logRecovery(name string) {
	named := zap.String("tenant", name)
	switch tenant, found := c.Tenants.Named(name); {
	case !found:
		c.Log.Info("A failing tenant is gone, and its retries end", named)
	case tenant.Status.Phase == v1alpha1.PhaseActive || tenant.Status.Phase == v1alpha1.PhaseRemoved:
		c.Log.Info("Retried a tenant, and it succeeded in every step", named, zap.String("phase", string(tenant.Status.Phase)))
	default:
		c.Log.Info("Retried a tenant, and it now waits for a change", named, zap.String("reason", tenant.Status.Reason))
	}
}

// logTroubles names the failing tenants, and the namespaces that Fission lists and that are gone, with a TenantNamespace or without.
func (c *Controller) logTroubles(ctx context.Context) {
	var failing []string
	for _, tenant := range c.Tenants.All() {
		if tenant.Status.Phase == v1alpha1.PhaseFailed || c.Wake.Queue.Failures(tenant.Name) > 0 {
			failing = append(failing, tenant.Name)
		}
	}
	if slices.Sort(failing); len(failing) > 0 {
		c.Log.Warn("Tenants are failing", zap.Int("count", len(failing)), zap.Strings("tenants", failing[:min(len(failing), maxListed)]))
	}

	if installation, err := c.Installation.Current(ctx); err == nil && len(installation.Gone) > 0 {
		missing := installation.Gone
		c.Log.Error("Fission lists namespaces that are gone, and will not start again after its next restart",
			zap.Int("count", len(missing)), zap.Strings("namespaces", missing[:min(len(missing), maxListed)]),
			zap.String("fix", installation.UnlistCommand(missing[0])))
	}
}
