package informer

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

// Object is a pointer to a Kubernetes API struct, such as *corev1.Pod.
type Object interface {
	metav1.Object
	runtime.Object
}

// Source lists and watches the objects of type T in one namespace.
type Source[T Object] func(namespace string) cache.ListerWatcher

// From makes a Source of a generated client, Kubernetes' or anybody's. An empty
// label selector picks every object. Only T has to be named:
//
//	informer.From[*corev1.Pod](kube.CoreV1().Pods, "app=web")
func From[T Object, List runtime.Object, Client interface {
	List(context.Context, metav1.ListOptions) (List, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}](client func(namespace string) Client, labelSelector string) Source[T] {
	return func(namespace string) cache.ListerWatcher {
		return &cache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
				options.LabelSelector = labelSelector
				return client(namespace).List(ctx, options)
			},
			WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
				options.LabelSelector = labelSelector
				return client(namespace).Watch(ctx, options)
			},
		}
	}
}
