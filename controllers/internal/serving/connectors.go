package serving

import (
	"context"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// A connector is a Deployment that takes messages from a queue, whether or not Fission serves its namespace.
// It is parked like a pool. KEDA would scale it up again, so its ScaledObject is paused as well.

type scaler = *metav1.PartialObjectMetadata

func trimScaler(s scaler) {
	owners, paused := s.OwnerReferences, s.Annotations[fission.AnnotationPausedReplicas]
	s.ObjectMeta = watch.Essentials(s.ObjectMeta, v1alpha1.AnnotationParkedPause)
	s.OwnerReferences = owners
	metav1.SetMetaDataAnnotation(&s.ObjectMeta, fission.AnnotationPausedReplicas, paused)
}

func isPaused(s scaler) bool     { return s.Annotations[fission.AnnotationPausedReplicas] == "0" }
func needsPausing(s scaler) bool { return fission.OfQueueTrigger(s) && !isPaused(s) }
func hasPauseNote(s scaler) bool {
	return fission.OfQueueTrigger(s) && metav1.HasAnnotation(s.ObjectMeta, v1alpha1.AnnotationParkedPause)
}

func pause(s scaler) []apply.Op {
	// As JSON, since an empty value would remove the note.
	was, _ := json.Marshal(s.Annotations[fission.AnnotationPausedReplicas])
	return []apply.Op{apply.Annotate(s, map[string]string{v1alpha1.AnnotationParkedPause: string(was), fission.AnnotationPausedReplicas: "0"})}
}

func resume(s scaler) []apply.Op {
	changes := map[string]string{v1alpha1.AnnotationParkedPause: ""}
	// A pause that somebody set meanwhile wins. A damaged note counts as no pause, or the queue would be left unread.
	if isPaused(s) {
		var was string
		_ = json.Unmarshal([]byte(s.Annotations[v1alpha1.AnnotationParkedPause]), &was)
		changes[fission.AnnotationPausedReplicas] = was
	}
	return []apply.Op{apply.Annotate(s, changes)}
}

// editScalers edits the tenant's ScaledObjects that are due for it.
func (s *Serving) editScalers(ctx context.Context, scope *apply.Scope, due func(scaler) bool, edit func(scaler) []apply.Op) error {
	if cached, err := anyCached(ctx, scope, s.scalers, due); err != nil || !cached {
		return err
	}
	client := metadataClient{scope.Cluster.Metadata.Resource(fission.ScaledObjects).Namespace(scope.Name)}
	found, err := listLive(ctx, scope, fission.ScaledObjects, "", due)
	if err != nil {
		return err
	}
	return apply.Each(found, func(listed metav1.ObjectMeta) error {
		edited, exists, err := apply.Edit(ctx, scope, "ScaledObject", client, listed.Name, func(object scaler) []apply.Op {
			if !due(object) {
				return nil
			}
			return edit(object)
		})
		if err == nil && exists {
			s.scalers.Observe(edited)
		}
		return err
	})
}
