package watch

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apiwatch "k8s.io/apimachinery/pkg/watch"
)

type namespacedServer struct {
	objects []corev1.ConfigMap
	events  chan apiwatch.Event
	// during runs in the middle of a list of one namespace.
	during func()
	reads  int
}

func (*namespacedServer) New() *corev1.ConfigMap { return &corev1.ConfigMap{} }

func (s *namespacedServer) Each(_ context.Context, namespace string, _ metav1.ListOptions, do func(*corev1.ConfigMap)) (metav1.ListMeta, error) {
	for _, object := range s.objects {
		if namespace == metav1.NamespaceAll || object.Namespace == namespace {
			do(&object)
		}
	}
	if namespace != metav1.NamespaceAll {
		if s.reads++; s.during != nil {
			s.during()
		}
	}
	return metav1.ListMeta{}, nil
}

func (s *namespacedServer) Watch(ctx context.Context, _ metav1.ListOptions) (apiwatch.Interface, error) {
	context.AfterFunc(ctx, func() { close(s.events) })
	return apiwatch.NewProxyWatcher(s.events), nil
}

func TestFilterKeepsOnlyWhatConcernsATenant(t *testing.T) {
	object := func(namespace, name, value string) corev1.ConfigMap {
		return corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Data: map[string]string{"value": value}}
	}
	server := &namespacedServer{
		objects: []corev1.ConfigMap{object("tenant", "a", "1"), object("later", "a", "2"), object("tenant", "b", "3"), object("other", "a", "4")},
		events:  make(chan apiwatch.Event),
	}
	var laterIsTenant atomic.Bool
	woken, set := make(chan string, 100), &Set{}
	filter := NewFilter(set, FilterSource[*corev1.ConfigMap, string]{
		Resource: "configmaps", Lister: server,
		Keep: func(o *corev1.ConfigMap) (string, bool) { return o.Data["value"], o.Data["value"] != "" },
		Wanted: func(namespace string) bool {
			return namespace == "tenant" || (namespace == "later" && laterIsTenant.Load())
		},
		OnChange: func(namespace string) { woken <- namespace },
	})
	var running sync.WaitGroup
	running.Go(func() { set.Run(t.Context()) })
	t.Cleanup(running.Wait)

	expect := func(namespace string, reads int, want ...string) {
		t.Helper()
		if got, err := filter.In(t.Context(), namespace); err != nil || !slices.Equal(got, want) || server.reads != reads {
			t.Fatalf("%s has %v, %v after %d reads; want %v after %d", namespace, got, err, server.reads, want, reads)
		}
	}
	send := func(event apiwatch.EventType, o corev1.ConfigMap) {
		server.events <- apiwatch.Event{Type: event, Object: &o}
	}
	change := func(event apiwatch.EventType, o corev1.ConfigMap) {
		t.Helper()
		if send(event, o); <-woken != o.Namespace {
			t.Fatalf("another namespace than %s was woken", o.Namespace)
		}
	}
	expect("tenant", 0, "1", "3")
	expect("empty", 0)

	// An event that changes nothing of what is kept wakes nobody, or the next change would see it.
	send(apiwatch.Modified, object("tenant", "a", "1"))
	change(apiwatch.Deleted, object("other", "a", "4"))
	change(apiwatch.Modified, object("tenant", "b", ""))
	expect("tenant", 0, "1")
	filter.mu.Lock()
	if len(filter.current) != 2 || filter.current["later"].kept != nil || len(filter.informer.All()) > 0 {
		t.Errorf("too much is kept: %+v", filter.current)
	}
	filter.mu.Unlock()

	// A namespace that becomes a tenant is read, and again only if an event overtook that read.
	laterIsTenant.Store(true)
	server.during = func() {
		server.objects[1], server.during = object("later", "a", "5"), nil
		change(apiwatch.Modified, server.objects[1])
	}
	expect("later", 1, "2")
	expect("later", 2, "5")
	change(apiwatch.Added, object("later", "b", "6"))
	expect("later", 2, "5", "6")

	// A new list tells of what the watch missed.
	server.objects = server.objects[:1]
	if _, err := filter.informer.source.Lister.Each(t.Context(), "", metav1.ListOptions{}, nil); err != nil || <-woken != "later" || len(woken) > 0 {
		t.Fatalf("the list gave %v, or woke the wrong namespaces", err)
	}
	expect("later", 2)
}
