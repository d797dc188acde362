package tenant

import (
	"context"
	"slices"

	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/metrics"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// Census counts the tenants in the caches. It never waits for those.
func (c *Controller) Census() metrics.Census {
	census := metrics.Census{Phases: map[v1alpha1.Phase]int{}}
	for _, record := range c.Records.All() {
		census.Phases[record.Status.Phase]++
		if meta.IsStatusConditionTrue(record.Status.Conditions, v1alpha1.ConditionArchivesAtRisk) {
			census.ArchivesAtRisk++
		}
	}
	now, cancel := context.WithCancel(context.Background())
	cancel()
	_, missing := c.listedMissing(now)
	census.ListedNamespacesMissing = len(missing)
	return census
}

// listedMissing names the namespaces that Fission lists and that are gone or going, with a record or without.
func (c *Controller) listedMissing(ctx context.Context) (*fission.Installation, []string) {
	installation, err := c.Installation.Current(ctx)
	if err != nil || c.Namespaces.Sync(ctx) != nil {
		return nil, nil
	}
	return installation, slices.DeleteFunc(installation.Listed(), func(name string) bool {
		namespace, found := c.Namespaces.Named(name)
		return found && namespace.DeletionTimestamp == nil
	})
}

func (c *Controller) logListedMissing(ctx context.Context) {
	if installation, missing := c.listedMissing(ctx); len(missing) > 0 {
		c.Log.Error("Fission lists namespaces that are gone, and will not start again after its next restart",
			zap.Int("count", len(missing)), zap.Strings("namespaces", missing[:min(len(missing), maxListed)]),
			zap.String("fix", installation.UnlistCommand(missing[0])))
	}
}
