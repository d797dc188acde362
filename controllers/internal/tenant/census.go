package tenant

import (
	"context"

	"go.uber.org/zap"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/server/metrics"
)

// Census counts the tenants in the caches. It never waits for those.
func (c *Controller) Census() metrics.Census {
	census := metrics.Census{Tenants: c.Records.All()}
	now, cancel := context.WithCancel(context.Background())
	cancel()
	if installation, err := c.Installation.Current(now); err == nil {
		census.ListedNamespacesMissing = len(installation.Gone)
	}
	return census
}

// logListedMissing names the namespaces that Fission lists and that are gone or going, with a record or without.
func (c *Controller) logListedMissing(ctx context.Context) {
	if installation, err := c.Installation.Current(ctx); err == nil && len(installation.Gone) > 0 {
		missing := installation.Gone
		c.Log.Error("Fission lists namespaces that are gone, and will not start again after its next restart",
			zap.Int("count", len(missing)), zap.Strings("namespaces", missing[:min(len(missing), maxListed)]),
			zap.String("fix", installation.UnlistCommand(missing[0])))
	}
}
