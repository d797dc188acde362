package cluster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

const maxEventMessage = 4096

// Events writes Events. One that cannot be written is logged, and fails nothing.
//
// client-go's broadcaster would drop Events when more than 1,000 are waiting, and lose those that wait at shutdown.
type Events struct {
	client corev1client.EventsGetter
	log    *zap.Logger
}

// OnTenant refers to a TenantNamespace.
func OnTenant(tenant *v1alpha1.TenantNamespace) corev1.ObjectReference {
	return corev1.ObjectReference{APIVersion: v1alpha1.SchemeGroupVersion.String(), Kind: "TenantNamespace", Name: tenant.Name, UID: tenant.UID}
}

// OnNamespace refers to a Namespace.
func OnNamespace(namespace *corev1.Namespace) corev1.ObjectReference {
	return corev1.ObjectReference{APIVersion: "v1", Kind: "Namespace", Name: namespace.Name, UID: namespace.UID}
}

// Record writes an Event.
func (e *Events) Record(ctx context.Context, about corev1.ObjectReference, eventType, reason, message string) {
	e.create(ctx, fmt.Sprintf("%s.%x", about.Name, time.Now().UnixNano()), about, eventType, reason, message)
}

// WarnOnce writes a warning unless the same one is stored, so that a restart does not repeat it.
func (e *Events) WarnOnce(ctx context.Context, about corev1.ObjectReference, reason, message string) {
	digest := sha256.Sum256([]byte(string(about.UID) + reason + message))
	name := fmt.Sprintf("%s.%x", about.Name, digest[:8])
	limited, cancel := context.WithTimeout(ctx, timing.Event)
	defer cancel()
	if _, err := e.client.Events(eventNamespace(about)).Get(limited, name, metav1.GetOptions{}); err != nil {
		e.create(ctx, name, about, corev1.EventTypeWarning, reason, message)
	}
}

// eventNamespace is where Kubernetes expects an Event. That is the default namespace for a cluster-scoped object.
func eventNamespace(about corev1.ObjectReference) string {
	return cmp.Or(about.Namespace, metav1.NamespaceDefault)
}

func (e *Events) create(ctx context.Context, name string, about corev1.ObjectReference, eventType, reason, message string) {
	limited, cancel := context.WithTimeout(ctx, timing.Event)
	defer cancel()
	now := metav1.Now()
	_, err := e.client.Events(eventNamespace(about)).Create(limited, &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Namespace: eventNamespace(about), Name: name},
		InvolvedObject: about,
		Type:           eventType, Reason: reason, Message: status.Bound(message, maxEventMessage),
		Source:         corev1.EventSource{Component: marks.FieldManager},
		FirstTimestamp: now, LastTimestamp: now, Count: 1,
	}, metav1.CreateOptions{FieldManager: marks.FieldManager})
	if err != nil && !apierrors.IsAlreadyExists(err) && ctx.Err() == nil {
		e.log.Warn("cannot record an Event", zap.String("object", about.Name), zap.String("reason", reason), zap.Error(err))
	}
}
