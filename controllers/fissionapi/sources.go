package fissionapi

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// Sources list and watch Fission's resources, one namespace at a time.
type Sources struct {
	HTTPTriggers informer.Source[*HTTPTrigger]
	Functions    informer.Source[*Function]
	Environments informer.Source[*Environment]
	Packages     informer.Source[*Package]
}

// NewSources returns Sources that read from the API server.
func NewSources(config *rest.Config) (Sources, error) {
	scheme := runtime.NewScheme()
	metav1.AddToGroupVersion(scheme, fission.GroupVersion)
	register(scheme, "HTTPTrigger", &HTTPTrigger{})
	register(scheme, "Function", &Function{})
	register(scheme, "Environment", &Environment{})
	register(scheme, "Package", &Package{})

	config = rest.CopyConfig(config)
	config.APIPath = "/apis"
	config.ContentConfig = rest.ContentConfig{
		GroupVersion:         new(fission.GroupVersion),
		ContentType:          runtime.ContentTypeJSON,
		NegotiatedSerializer: serializer.NewCodecFactory(scheme).WithoutConversion(),
	}
	client, err := rest.RESTClientFor(config)
	if err != nil {
		return Sources{}, fmt.Errorf("making a client for %s: %w", fission.GroupVersion, err)
	}
	return Sources{
		HTTPTriggers: source[*HTTPTrigger](client, fission.ResourceTriggers),
		Functions:    source[*Function](client, fission.ResourceFunctions),
		Environments: source[*Environment](client, "environments"),
		Packages:     source[*Package](client, "packages"),
	}, nil
}

func register[T informer.Object](scheme *runtime.Scheme, kind string, object T) {
	scheme.AddKnownTypeWithName(fission.GroupVersion.WithKind(kind), object)
	scheme.AddKnownTypeWithName(fission.GroupVersion.WithKind(kind+"List"), &list[T]{})
}

func source[T informer.Object](client rest.Interface, resource string) informer.Source[T] {
	return func(namespace string) cache.ListerWatcher {
		return cache.NewListWatchFromClient(client, resource, namespace, fields.Everything())
	}
}

type list[T informer.Object] struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`
	Items           []T `json:"items"`
}

func (l *list[T]) DeepCopyObject() runtime.Object {
	out := &list[T]{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy(), Items: make([]T, len(l.Items))}
	for i, item := range l.Items {
		out.Items[i] = item.DeepCopyObject().(T)
	}
	return out
}
