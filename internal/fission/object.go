package fission

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Object is a Function, a Package, an Environment or a trigger that is only read.
type Object struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	// Spec is an ObjectSpec. It stays raw, since a member's object that does not decode would fail the list of all.
	Spec json.RawMessage `json:"spec,omitempty"`
	// Status is a PackageStatus, where the Object is a Package.
	Status json.RawMessage `json:"status,omitempty"`
}

// ObjectList is a list of Objects of one kind.
type ObjectList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Object `json:"items"`
}

// ObjectSpec has the fields, of all those kinds, that can lead out of a namespace.
type ObjectSpec struct {
	// A Function has these.
	Environment Reference `json:"environment"`
	Package     struct {
		PackageRef Reference `json:"packageref"`
	} `json:"package"`
	Secrets    []Reference    `json:"secrets"`
	ConfigMaps []Reference    `json:"configmaps"`
	PodSpec    corev1.PodSpec `json:"podspec"`
	Tool       struct {
		ToolName string `json:"toolName"`
	} `json:"tool"`
	Invocation struct {
		OnSuccess Destination `json:"onSuccess"`
		OnFailure Destination `json:"onFailure"`
	} `json:"invocation"`

	// An Environment has these.
	Runtime                Image `json:"runtime"`
	Builder                Image `json:"builder"`
	TerminationGracePeriod int64 `json:"terminationGracePeriod"`

	// Triggers have these. The Reference is what a KubernetesWatchTrigger watches.
	Reference
	Queue
	FunctionRef   Reference         `json:"functionref"`
	Subpath       string            `json:"subpath"`
	QueueKind     string            `json:"mqtkind"`
	ResponseTopic string            `json:"respTopic"`
	ErrorTopic    string            `json:"errorTopic"`
	Metadata      map[string]string `json:"metadata"`
}

// Reference names another object.
type Reference struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// Image is the runtime or the builder of an Environment.
type Image struct {
	Container corev1.Container `json:"container"`
	PodSpec   corev1.PodSpec   `json:"podspec"`
}

// Queue is a topic of a message broker.
type Queue struct {
	QueueType string `json:"messageQueueType"`
	Topic     string `json:"topic"`
}

// Destination is where the result of a call goes, after Fission 1.27.0.
type Destination struct {
	Topic Queue `json:"topic"`
}

// Fission reaches Kafka with its own credentials, unless a trigger is of the kind that KEDA serves.
const (
	QueueKafka    = "kafka"
	QueueKindKEDA = "keda"
)

// DeepCopyObject implements runtime.Object.
func (o *Object) DeepCopyObject() runtime.Object {
	return &Object{TypeMeta: o.TypeMeta, ObjectMeta: *o.DeepCopy(), Spec: slices.Clone(o.Spec), Status: slices.Clone(o.Status)}
}

// DeepCopyObject implements runtime.Object.
func (l *ObjectList) DeepCopyObject() runtime.Object {
	return &ObjectList{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy(), Items: copyItems(l.Items)}
}
