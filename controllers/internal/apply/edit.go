package apply

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
)

// Op is one operation of a JSON patch.
type Op struct {
	Op   string `json:"op"`
	Path string `json:"path"`
	// Value is whatever the path holds.
	Value any `json:"value,omitempty"`
}

// Set adds or replaces the value at a path.
func Set[V any](path string, value V) Op { return Op{Op: "add", Path: path, Value: value} }

// Unset removes the value at a path.
func Unset(path string) Op { return Op{Op: "remove", Path: path} }

// Annotate sets annotations of an object that was read live. An empty value removes one.
func Annotate(object metav1.Object, changes map[string]string) Op {
	annotations := map[string]string{}
	maps.Copy(annotations, object.GetAnnotations())
	for key, value := range changes {
		if annotations[key] = value; value == "" {
			delete(annotations, key)
		}
	}
	return Set("/metadata/annotations", annotations)
}

// WithoutFinalizer takes one finalizer off an object, if it is there.
func WithoutFinalizer(object metav1.Object, finalizer string) []Op {
	for i, name := range object.GetFinalizers() {
		if name == finalizer {
			return []Op{Unset(fmt.Sprintf("/metadata/finalizers/%d", i))}
		}
	}
	return nil
}

// Patcher is the part of a typed client that patches.
type Patcher[T watch.Object] interface {
	Patch(ctx context.Context, name string, kind types.PatchType, data []byte, options metav1.PatchOptions, subresources ...string) (T, error)
}

// Patch applies ops to an object as it was read. If it has changed since, the error is a conflict.
func Patch[T watch.Object](ctx context.Context, client Patcher[T], object T, ops []Op, subresources ...string) (patched T, err error) {
	data, err := json.Marshal(append(ops, Set("/metadata/resourceVersion", object.GetResourceVersion())))
	if err != nil {
		return patched, err
	}
	return client.Patch(ctx, object.GetName(), types.JSONPatchType, data, PatchOptions, subresources...)
}

// PatchCached patches a cached object on which the whole sync rests, and updates the cache.
// If the object has changed since it was read, the error is watch.ErrStale.
func PatchCached[T watch.Object](ctx context.Context, cache *watch.Cache[T], client Editor[T], object T, ops []Op, subresources ...string) (T, error) {
	stored, err := Patch(ctx, client, object, ops, subresources...)
	if err == nil {
		cache.Observe(stored)
		return stored, nil
	}
	if Outdated(err) || apierrors.IsNotFound(err) {
		live, found, readErr := cache.Refresh(ctx, client, object.GetNamespace(), object.GetName())
		if readErr == nil && (!found || live.GetResourceVersion() != object.GetResourceVersion()) {
			return object, watch.ErrStale
		}
	}
	return object, err
}

// Editor is the part of a typed client that Edit needs.
type Editor[T watch.Object] interface {
	watch.Getter[T]
	Patcher[T]
}

// Edit reads an object live, and patches it with what opsFor gives, which is nothing once
// the edit is made. It returns the object as it now is, and whether it still exists.
func Edit[T watch.Object](ctx context.Context, scope *Scope, kind string, client Editor[T], name string, opsFor func(T) []Op) (object T, exists bool, err error) {
	var refused string // It is the version that the last patch was for.
	for range attempts {
		live, readErr := client.Get(ctx, name, metav1.GetOptions{})
		switch {
		case apierrors.IsNotFound(readErr):
			return object, false, nil
		case readErr != nil:
			return object, true, fmt.Errorf("cannot read %s %s of tenant %s: %w", kind, name, scope.Name, readErr)
		case live.GetResourceVersion() == refused:
			return live, true, err
		}
		ops := opsFor(live)
		if len(ops) == 0 {
			return live, true, nil
		}
		err = scope.Write(Change{Verb: "patch", Kind: kind, Name: name}, func() (err error) {
			object, err = Patch(ctx, client, live, ops)
			return err
		})
		if apierrors.IsNotFound(err) {
			return live, false, nil
		} else if !Outdated(err) {
			break
		}
		refused = live.GetResourceVersion()
	}
	return object, true, err
}

// Outdated says whether a Patch may have failed because the object has changed.
// The server applies the operations first, and calls one with no target invalid.
func Outdated(err error) bool { return apierrors.IsConflict(err) || apierrors.IsInvalid(err) }
