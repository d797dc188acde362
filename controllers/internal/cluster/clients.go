package cluster

import (
	"errors"
	"net/http"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	networkingv1client "k8s.io/client-go/kubernetes/typed/networking/v1"
	rbacv1client "k8s.io/client-go/kubernetes/typed/rbac/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/flowcontrol"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// APIs holds a client for each API that the controller uses.
type APIs struct {
	Kube     kubernetes.Interface
	Tenancy  versioned.Interface
	Metadata metadata.Interface
	Fission  *fission.Client
}

// Clients reach the API server over one pool of connections, under one cap on requests.
type Clients struct {
	// APIs are for single requests, each of which ends after timing.Request.
	APIs
	// Watching is for informers, whose requests have no such end.
	Watching APIs
	// HangUp closes the connections.
	HangUp func()

	events corev1client.EventsGetter
	// qps is the cap, or zero where there is none.
	qps float32
}

// NewClients makes the Clients. A negative QPS sets no cap.
func NewClients(config *rest.Config) (*Clients, error) {
	c := &Clients{}
	config = rest.CopyConfig(config)
	if config.RateLimiter == nil && config.QPS > 0 {
		config.RateLimiter = flowcontrol.NewTokenBucketRateLimiter(config.QPS, config.Burst)
	}
	if config.RateLimiter != nil {
		c.qps = config.RateLimiter.QPS()
	}
	// Gzip costs more time than it saves within a cluster.
	config.DisableCompression = true
	shared, hangUp, err := Connect(config)
	if err != nil {
		return nil, err
	}
	c.HangUp = hangUp

	if c.Watching, err = newAPIs(config, &http.Client{Transport: shared.Transport}); err != nil {
		return nil, err
	}
	c.Watching.Kube, c.Watching.Tenancy = listingKube{Interface: c.Watching.Kube}, listingTenancy{Interface: c.Watching.Tenancy}

	if c.APIs, err = newAPIs(config, &http.Client{Transport: shared.Transport, Timeout: timing.Request}); err != nil {
		return nil, err
	}
	// Nothing retries an Event, so client-go may.
	c.events = c.Kube.CoreV1()
	c.Kube, c.Tenancy = impatientKube{c.Kube}, versioned.New(impatient{c.Tenancy.TenancyV1alpha1().RESTClient()})
	return c, nil
}

func newAPIs(config *rest.Config, client *http.Client) (apis APIs, err error) {
	builtIn, custom := rest.CopyConfig(config), rest.CopyConfig(config)
	builtIn.ContentType, builtIn.AcceptContentTypes = runtime.ContentTypeProtobuf, runtime.ContentTypeProtobuf+","+runtime.ContentTypeJSON
	custom.ContentType, custom.AcceptContentTypes = runtime.ContentTypeJSON, runtime.ContentTypeJSON
	var errs [4]error
	apis.Kube, errs[0] = kubernetes.NewForConfigAndClient(builtIn, client)
	apis.Tenancy, errs[1] = versioned.NewForConfigAndClient(custom, client)
	apis.Metadata, errs[2] = metadata.NewForConfigAndClient(custom, client)
	apis.Fission, errs[3] = fission.NewClient(custom, client)
	return apis, errors.Join(errs[:]...)
}

// requestsPerSync is about the most that one sync of a tenant asks.
const requestsPerSync = 20

// workersUnderCap lowers the number of workers until the cap on requests lets each finish a sync in a second.
func (c *Clients) workersUnderCap(workers int) int {
	if c.qps <= 0 {
		return workers
	}
	return max(1, int(min(float32(workers), c.qps/requestsPerSync)))
}

type listingKube struct {
	kubernetes.Interface
	watch.PlainLists
}

type listingTenancy struct {
	versioned.Interface
	watch.PlainLists
}

// impatient leaves a Retry-After to the work queue. client-go would sit out ten of them, and hide the cause from the status for as long.
type impatient struct{ rest.Interface }

func (c impatient) Get() *rest.Request    { return c.Interface.Get().MaxRetries(0) }
func (c impatient) Post() *rest.Request   { return c.Interface.Post().MaxRetries(0) }
func (c impatient) Put() *rest.Request    { return c.Interface.Put().MaxRetries(0) }
func (c impatient) Delete() *rest.Request { return c.Interface.Delete().MaxRetries(0) }
func (c impatient) Patch(kind types.PatchType) *rest.Request {
	return c.Interface.Patch(kind).MaxRetries(0)
}

// impatientKube is impatient in the API groups that a tenant's objects belong to.
type impatientKube struct{ kubernetes.Interface }

func (c impatientKube) CoreV1() corev1client.CoreV1Interface {
	return corev1client.New(impatient{c.Interface.CoreV1().RESTClient()})
}

func (c impatientKube) RbacV1() rbacv1client.RbacV1Interface {
	return rbacv1client.New(impatient{c.Interface.RbacV1().RESTClient()})
}

func (c impatientKube) NetworkingV1() networkingv1client.NetworkingV1Interface {
	return networkingv1client.New(impatient{c.Interface.NetworkingV1().RESTClient()})
}
