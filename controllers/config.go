package controllers

import (
	"time"

	"go.uber.org/zap"
	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// Config configures Run. Only RESTConfig is required.
type Config struct {
	// RESTConfig reaches the API server. Its QPS and Burst cap the requests of the
	// whole controller. A QPS of zero sets no cap, and leaves the pace to the server.
	RESTConfig *rest.Config
	// Logger gets the log. Nil discards it.
	Logger *zap.Logger
	// HTTPAddress serves /healthz, /readyz and /metrics. Empty serves nothing.
	HTTPAddress string
	// LeaderElect makes the controller write only while it holds a Lease in Namespace.
	LeaderElect bool
	// Namespace is the controller's own. The default is fission-tenancy.
	Namespace string

	// FissionNamespace is where Fission is installed. The default is fission.
	FissionNamespace string
	// RouterURL is where callers reach Fission's router, for status.url. The default is its Service.
	RouterURL string
	// RequireFission keeps tenants Pending while no Fission is installed.
	RequireFission bool
	// AcceptArchivePruning onboards tenants whose archives Fission's pruner would delete.
	AcceptArchivePruning bool
	// AcceptSharedKey gives Owners and Developers access although Fission shares its master key with tenants, or has none.
	AcceptSharedKey bool

	// ProtectedNamespaces are never onboarded. In each name, * stands for any text.
	ProtectedNamespaces []string
	// Previews lets TenantClaims make preview namespaces, and the controller delete those when they expire.
	Previews bool

	// StaticNamespaces are enrolled without a label. Nil offboards nobody; an
	// empty list offboards every tenant that an earlier list enrolled.
	StaticNamespaces []string
	// EnrollmentRemovalStrategy goes into enrolled TenantNamespaces. The default is DispatchRemove.
	EnrollmentRemovalStrategy v1alpha1.RemovalStrategy
	// RemovedRetention is how long an enrolled TenantNamespace stays once Removed. The default is 24 hours.
	RemovedRetention time.Duration

	// ExternalComponents names the components whose reports a tenant waits for.
	ExternalComponents []string
	// ExternalRemovalTimeout is how long a removal waits for those reports. The default is 30 seconds.
	ExternalRemovalTimeout time.Duration

	// RetryInterval caps the backoff of a failing tenant. The default is 30 seconds.
	RetryInterval time.Duration
	// ResyncInterval is how often every tenant is checked against the caches. The default is 60 seconds.
	ResyncInterval time.Duration
	// Workers is how many new or edited tenants are worked on at once. Bulk work and
	// retries each have as many workers of their own. The default is 8.
	Workers int
}
