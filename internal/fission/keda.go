package fission

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// ScaledObjects is the resource by which KEDA scales the connector of a MessageQueueTrigger.
var ScaledObjects = schema.GroupVersionResource{Group: "keda.sh", Version: "v1alpha1", Resource: "scaledobjects"}

// AnnotationPausedReplicas on a ScaledObject has KEDA hold its Deployment at that many replicas.
const AnnotationPausedReplicas = "autoscaling.keda.sh/paused-replicas"

// OfQueueTrigger says whether Fission made a Deployment or a ScaledObject for a
// MessageQueueTrigger. It gives them no label that would tell.
func OfQueueTrigger(object metav1.Object) bool {
	return slices.ContainsFunc(object.GetOwnerReferences(), func(owner metav1.OwnerReference) bool { return owner.Kind == "MessageQueueTrigger" })
}

// RefusesConnectors says whether the router answers 401 to KEDA's connectors, which do not sign their calls.
func (i *Installation) RefusesConnectors() bool {
	_, installed := i.Deployment(KEDA)
	return installed && i.Master.Secret != ""
}
