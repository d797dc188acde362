package cache

import (
	"fmt"
	"reflect"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// entry is one stored object. It never changes once stored.
type entry struct {
	group, name string
	// version is the resource version, or zero where a fake client sets none.
	version uint64
	// gone marks a deletion that the watch has yet to report.
	gone bool
	// One of these holds the object.
	encoded stencil
	object  runtime.Object
}

// GetObjectKind and DeepCopyObject let entries travel through a Reflector as list items.
func (e *entry) GetObjectKind() schema.ObjectKind { return schema.EmptyObjectKind }
func (e *entry) DeepCopyObject() runtime.Object   { return e }

func (s *Store[T]) pack(object T) *entry {
	if s.source.Trim != nil {
		s.source.Trim(object)
	} else {
		object.SetManagedFields(nil)
	}
	packed := &entry{group: s.source.groupOf(object), name: object.GetName(), version: versionOf(object)}
	// A custom resource inherits Marshal from its ObjectMeta, which would encode that alone.
	if builtIn, ok := runtime.Object(object).(message); ok && s.source.BuiltIn {
		if encoded, err := cut(builtIn, packed.group, packed.version); err == nil {
			packed.encoded = encoded
			return packed
		}
	}
	packed.object = object
	return packed
}

func unpack[T Object](held *entry) T {
	if held.object != nil {
		return held.object.(T)
	}
	object := reflect.New(reflect.TypeFor[T]().Elem()).Interface()
	if err := held.encoded.fill(object.(message), held.group, held.version); err != nil {
		panic(fmt.Sprintf("cache: %s does not decode from its own encoding: %v", held.name, err))
	}
	return object.(T)
}

func versionOf(object metav1.Object) uint64 { return parseVersion(object.GetResourceVersion()) }

// parseVersion relies on the resource versions of one resource being ordered
// integers, which Kubernetes guarantees for built-in kinds and custom resources.
func parseVersion(text string) uint64 {
	version, _ := strconv.ParseUint(text, 10, 64)
	return version
}
