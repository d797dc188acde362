package app

import (
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/flowcontrol"

	"github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// Clients reach the API server over one connection pool, under one cap on requests.
type Clients struct {
	Kube     kubernetes.Interface
	Tenancy  versioned.Interface
	Metadata metadata.Interface
	Fission  *fission.Client

	// qps is the cap, or zero where there is none.
	qps    float32
	hangUp func()
}

// NewClients makes the Clients. A negative QPS sets no cap.
func NewClients(config *rest.Config) (clients Clients, err error) {
	config = rest.CopyConfig(config)
	if config.RateLimiter == nil && config.QPS > 0 {
		config.RateLimiter = flowcontrol.NewTokenBucketRateLimiter(config.QPS, config.Burst)
	}
	if config.RateLimiter != nil {
		clients.qps = config.RateLimiter.QPS()
	}
	// Gzip costs more time than it saves within a cluster.
	config.DisableCompression = true
	config.Wrap(newTransport)
	var shared *http.Client
	if shared, clients.hangUp, err = Connect(config); err != nil {
		return clients, err
	}
	builtIn := rest.CopyConfig(config)
	builtIn.ContentType, builtIn.AcceptContentTypes = runtime.ContentTypeProtobuf, runtime.ContentTypeProtobuf+","+runtime.ContentTypeJSON
	if clients.Kube, err = kubernetes.NewForConfigAndClient(builtIn, shared); err != nil {
		return clients, err
	}
	config.ContentType, config.AcceptContentTypes = runtime.ContentTypeJSON, runtime.ContentTypeJSON
	if clients.Tenancy, err = versioned.NewForConfigAndClient(config, shared); err != nil {
		return clients, err
	}
	if clients.Metadata, err = metadata.NewForConfigAndClient(config, shared); err != nil {
		return clients, err
	}
	clients.Fission, err = fission.NewClient(config, shared)
	return clients, err
}

// requestsPerSync is about the most that one sync of a tenant asks.
const requestsPerSync = 20

// pace fits the workers to the cap on requests, and says how long the cap can then make one sync take.
func (c Clients) pace(workers int) (int, time.Duration) {
	if c.qps <= 0 {
		return workers, 0
	}
	workers = max(1, int(min(float32(workers), c.qps/requestsPerSync)))
	return workers, time.Duration(float32(workers*requestsPerSync) / c.qps * float32(time.Second))
}
