package enrollment

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
)

var restoreResource = schema.GroupVersionResource{Group: "velero.io", Version: "v1", Resource: "restores"}

// restore is what we read of Velero's kind Restore.
type restore struct {
	metav1.ObjectMeta `json:"metadata"`
	Status            struct {
		Phase string `json:"phase"`
	} `json:"status"`
}

// restoreUnderWay names a restore that is creating objects now, or is empty. Velero restores namespaces
// first and TenantNamespaces nearly last, and skips what exists by then. All who wait for one restore share each look at it.
func (e *Enrollment) restoreUnderWay(ctx context.Context) (name string, err error) {
	if seen, recent := e.restoreSeen.Get(restoreResource); recent {
		return seen.(string), nil
	}
	restores := watch.Remote[restore]{Client: e.Kube.CoreV1().RESTClient(), Resource: restoreResource}
	_, err = restores.Each(ctx, metav1.NamespaceAll, metav1.ListOptions{}, func(r *restore) {
		if r.Status.Phase == "InProgress" {
			name = r.Namespace + "/" + r.Name
			e.restoreSeen.Set(restoreResource, name, timing.RestoreLook)
		}
	})
	if err != nil && !apierrors.IsNotFound(err) {
		return "", fmt.Errorf("cannot see whether Velero is restoring: %w", err)
	}
	return name, nil
}
