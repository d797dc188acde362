package claims

import (
	"context"
	"fmt"

	"go.uber.org/zap"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/internal/archives"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// deleteArchives deletes what a preview had stored in Fission's storagesvc, once its namespace is being deleted.
// It has a queue of its own, so that a storagesvc that is down keeps no preview alive.
func (c *Controller) deleteArchives(ctx context.Context, preview string) error {
	installation, err := c.Installation.Current(ctx)
	if err != nil || !installation.Installed() || installation.SharesKey() {
		return err // Without a key for each tenant, nothing tells whose an archive is.
	}
	masters, err := c.Processes.Masters(ctx, installation.Master)
	if err != nil || len(masters.Current) == 0 {
		return err
	}
	if since, _ := c.Processes.Since(ctx, fission.Storage); since.IsZero() {
		c.archives.AddAfter(preview, c.RetryInterval)
		return nil
	}
	keys, _, err := masters.Keys(preview, nil)
	if err != nil {
		return err
	}
	store, err := archives.NewStore(c.Watching.Kube.CoreV1().RESTClient(), c.FissionNamespace, preview, keys)
	if err != nil {
		return err
	}

	ctx, cancel := context.WithTimeout(ctx, timing.Request)
	defer cancel()
	ids, err := store.List(ctx)
	if err != nil || len(ids) == 0 {
		return err
	}
	// This is read after the list, which therefore has nothing of a later namespace of the same name.
	switch namespace, err := c.Kube.CoreV1().Namespaces().Get(ctx, preview, metav1.GetOptions{}); {
	case err == nil && namespace.DeletionTimestamp == nil:
		c.Log.Warn("The archives of a preview stay, since its name is in use again", zap.String("tenant", preview))
		return nil
	case err != nil && !apierrors.IsNotFound(err):
		return fmt.Errorf("cannot read namespace %s: %w", preview, err)
	}
	for _, id := range ids {
		if err := store.Delete(ctx, id); err != nil {
			return err
		}
	}
	c.Log.Info("Deleted the archives of a preview", zap.String("tenant", preview), zap.Int("archives", len(ids)))
	return nil
}
