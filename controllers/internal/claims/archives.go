package claims

import (
	"context"
	"errors"
	"fmt"

	"go.uber.org/zap"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/internal/archives"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// errStorageDown means that no pod of storagesvc runs.
var errStorageDown = errors.New("storagesvc has no pod")

// storeOf reaches what a preview has in Fission's storagesvc. It is nil without a key for each tenant, since nothing then tells whose an archive is.
func (c *Controller) storeOf(ctx context.Context, preview string) (*archives.Store, error) {
	installation, err := c.Installation.Current(ctx)
	if err != nil || !installation.Installed() || installation.SharesKey() {
		return nil, err
	}
	masters, err := c.Processes.Masters(ctx, installation.Master)
	if err != nil || len(masters.Current) == 0 {
		return nil, err
	}
	if since, _ := c.Processes.Since(ctx, fission.Storage); since.IsZero() {
		return nil, errStorageDown
	}
	keys, _, err := masters.Keys(preview, nil)
	if err != nil {
		return nil, err
	}
	return archives.NewStore(c.Watching.Kube.CoreV1().RESTClient(), c.FissionNamespace, preview, keys)
}

// hasArchives says whether an earlier namespace has left archives under a name. A preview of that name could read them, and its end would delete them.
// A storagesvc that does not answer keeps nobody from a preview.
func (c *Controller) hasArchives(ctx context.Context, name string) bool {
	store, _ := c.storeOf(ctx, name)
	if store == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, timing.StorageLook)
	defer cancel()
	ids, _ := store.List(ctx)
	return len(ids) > 0
}

// deleteArchives deletes what a preview had stored, once its namespace is being deleted.
// It has a queue of its own, so that a storagesvc that is down keeps no preview alive.
func (c *Controller) deleteArchives(ctx context.Context, preview string) error {
	store, err := c.storeOf(ctx, preview)
	if errors.Is(err, errStorageDown) {
		c.archives.AddAfter(preview, c.RetryInterval)
		return nil
	} else if store == nil {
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
