package soak

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"sync"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/client"
	"github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned"
	tenancyclient "github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/typed/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// api has the users' clients. Their requests wait out a restart of the API
// server, so that the model always knows whether a write happened.
type api struct {
	kubernetes.Interface
	tenancy tenancyclient.TenancyV1alpha1Interface
	records client.Tenants
	dynamic dynamic.Interface

	serving sync.RWMutex
	next    http.RoundTripper
}

func newAPI(t *testing.T) *api {
	config := env.Plane.Config()
	transport, err := rest.TransportFor(config)
	testenv.Must(t, err)
	a := &api{next: transport}
	httpClient := &http.Client{Transport: a}

	a.Interface, err = kubernetes.NewForConfigAndClient(config, httpClient)
	testenv.Must(t, err)
	a.dynamic, err = dynamic.NewForConfigAndClient(config, httpClient)
	testenv.Must(t, err)
	tenancy, err := versioned.NewForConfigAndClient(config, httpClient)
	testenv.Must(t, err)
	a.tenancy = tenancy.TenancyV1alpha1()
	a.records = a.tenancy.TenantNamespaces()
	return a
}

func (a *api) RoundTrip(request *http.Request) (*http.Response, error) {
	a.serving.RLock()
	defer a.serving.RUnlock()
	response, err := a.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

// interrupt holds the users back while the API server is down. The end of ctx does not cut it short, since later tests need the server.
func (a *api) interrupt(ctx context.Context, outage func(context.Context) error) error {
	a.serving.Lock()
	defer a.serving.Unlock()
	return outage(context.WithoutCancel(ctx))
}

type getter[T any] interface {
	Get(ctx context.Context, name string, options metav1.GetOptions) (*T, error)
}

// find returns nil for an object that does not exist.
func find[T any](ctx context.Context, from getter[T], name string) (*T, error) {
	object, err := from.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, ignore(err, apierrors.IsNotFound)
	}
	return object, nil
}

func ignore(err error, harmless ...func(error) bool) error {
	for _, is := range harmless {
		if is(err) {
			return nil
		}
	}
	return err
}

// errorOf drops the object that a write returns.
func errorOf[T any](_ T, err error) error { return err }
