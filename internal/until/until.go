// Package until waits for TenantNamespaces to change. The client package and the plugin share it.
package until

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"
	watchtools "k8s.io/client-go/tools/watch"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// Client is the part of the typed client that a wait needs.
type Client interface {
	List(context.Context, metav1.ListOptions) (*v1alpha1.TenantNamespaceList, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

// Done calls seen with each state of some TenantNamespaces, or with nil for one that does not exist, until seen returns true.
// It outlasts a restart of the API server. If ctx ends first, finished is false, and err is nil unless the last request failed.
func Done(ctx context.Context, client Client, names []string, seen func(name string, tenant *v1alpha1.TenantNamespace) bool) (finished bool, err error) {
	// The informer would log each failure to standard error. The caller gets the last one.
	waiting, giveUp := context.WithCancel(logr.NewContext(ctx, logr.Discard()))
	defer giveUp()
	source := &source{ctx: waiting, client: client, giveUp: giveUp}
	if len(names) == 1 {
		// RBAC may let the user see this TenantNamespace alone.
		source.selector = fields.OneTermEqualSelector(metav1.ObjectNameField, names[0]).String()
	}

	// A precondition could tell of those that are absent too, but only after client-go's poll of 100 ms.
	source.first = func(list *v1alpha1.TenantNamespaceList) {
		absent := sets.New(names...)
		for _, tenant := range list.Items {
			absent.Delete(tenant.Name)
		}
		if finished = slices.ContainsFunc(sets.List(absent), func(name string) bool { return seen(name, nil) }); finished {
			giveUp()
			list.Items = nil // Nothing more is to be seen.
		}
	}
	changed := func(event watch.Event) (bool, error) {
		tenant := event.Object.(*v1alpha1.TenantNamespace)
		name := tenant.Name
		if event.Type == watch.Deleted {
			tenant = nil
		}
		return slices.Contains(names, name) && seen(name, tenant), nil
	}
	_, err = watchtools.UntilWithSync(waiting, source, &v1alpha1.TenantNamespace{}, nil, changed)

	// A list may still be under way, and must not call seen once this has returned.
	source.mu.Lock()
	defer source.mu.Unlock()
	if source.first = nil; err == nil || finished {
		return true, nil
	}
	if source.failure != nil && ctx.Err() != nil {
		return false, fmt.Errorf("%w, after: %w", ctx.Err(), source.failure)
	}
	return false, source.failure
}

// source lists and watches for the informer, which would retry even a refusal for ever.
type source struct {
	ctx      context.Context // The informer passes none.
	client   Client
	selector string
	giveUp   func()

	mu sync.Mutex
	// first is called with the first list that succeeds, before there is any event.
	first func(*v1alpha1.TenantNamespaceList)
	// failure is that of the last request.
	failure error
}

func (s *source) List(metav1.ListOptions) (runtime.Object, error) {
	// The informer would accept a list from a server that lags, and so lacks a TenantNamespace that was just made.
	list, err := s.client.List(s.ctx, metav1.ListOptions{FieldSelector: s.selector})
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() == nil {
		s.failure = err
	}
	if apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err) || apierrors.IsNotFound(err) || apierrors.IsBadRequest(err) {
		s.giveUp()
	}
	if err == nil && s.first != nil {
		s.first(list)
		s.first = nil
	}
	return list, err
}

// Watch may fail, as it does for a user who may only list. The informer then lists again.
func (s *source) Watch(options metav1.ListOptions) (watch.Interface, error) {
	options.FieldSelector = s.selector
	watcher, err := s.client.Watch(s.ctx, options)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() == nil && !apierrors.IsForbidden(err) {
		s.failure = err
	}
	return watcher, err
}

// IsWatchListSemanticsUnSupported has the informer list and then watch. A streaming list fails on etcd 3.4.
func (*source) IsWatchListSemanticsUnSupported() bool { return true }
