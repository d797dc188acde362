// Package events records Events about records and namespaces.
//
// It writes them itself because client-go's broadcaster drops Events when many
// objects change at once, and loses those that are queued at shutdown.
package events

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pulse"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

const (
	maxMessage = 4096
	timeout    = 3 * time.Second
)

// Recorder writes Events. One that cannot be written is logged, and fails nothing.
type Recorder struct {
	client typedcorev1.EventInterface
	log    *zap.Logger
}

// NewRecorder makes a Recorder. Events about cluster-scoped objects live in the default namespace.
func NewRecorder(client typedcorev1.EventsGetter, log *zap.Logger) *Recorder {
	return &Recorder{client: client.Events(metav1.NamespaceDefault), log: log}
}

// OnRecord refers to a TenantNamespace.
func OnRecord(record *v1alpha1.TenantNamespace) corev1.ObjectReference {
	return corev1.ObjectReference{APIVersion: v1alpha1.SchemeGroupVersion.String(), Kind: "TenantNamespace", Name: record.Name, UID: record.UID}
}

// OnNamespace refers to a Namespace.
func OnNamespace(namespace *corev1.Namespace) corev1.ObjectReference {
	return corev1.ObjectReference{APIVersion: "v1", Kind: "Namespace", Name: namespace.Name, UID: namespace.UID}
}

// Record writes an Event.
func (r *Recorder) Record(ctx context.Context, about corev1.ObjectReference, eventType, reason, message string) {
	r.create(ctx, fmt.Sprintf("%s.%x", about.Name, time.Now().UnixNano()), about, eventType, reason, message)
}

// WarnOnce writes a warning unless the same one is stored, so that a restart does not repeat it.
func (r *Recorder) WarnOnce(ctx context.Context, about corev1.ObjectReference, reason, message string) {
	digest := sha256.Sum256([]byte(string(about.UID) + reason + message))
	name := fmt.Sprintf("%s.%x", about.Name, digest[:8])
	if _, err := r.client.Get(ctx, name, metav1.GetOptions{}); err != nil {
		r.create(ctx, name, about, corev1.EventTypeWarning, reason, message)
	}
}

func (r *Recorder) create(ctx context.Context, name string, about corev1.ObjectReference, eventType, reason, message string) {
	// Its own pulse gives it its own time to wait out a 429.
	ctx, _ = pulse.New(ctx)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	now := metav1.Now()
	_, err := r.client.Create(limited, &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name},
		InvolvedObject: about,
		Type:           eventType, Reason: reason, Message: outcome.Bound(message, maxMessage),
		Source:         corev1.EventSource{Component: marks.FieldManager},
		FirstTimestamp: now, LastTimestamp: now, Count: 1,
	}, metav1.CreateOptions{FieldManager: marks.FieldManager})
	if err != nil && !apierrors.IsAlreadyExists(err) && ctx.Err() == nil {
		r.log.Warn("cannot record an Event", zap.String("object", about.Name), zap.String("reason", reason), zap.Error(err))
	}
}
