package router

import (
	"context"
	"errors"
	"net/http"
	"reflect"

	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
	"github.com/fission-tenancy/fission-tenancy/internal/logging"
)

// Config configures a Router.
type Config struct {
	// Triggers is where the HTTPTriggers come from. It is required.
	Triggers informer.Source[*fissionapi.HTTPTrigger]
	// Handler makes the handler of a trigger that is new or whose spec has
	// changed. Nil leaves the trigger without a route. A handler reads the
	// variables of a path such as /users/{id} with Request.PathValue. It is required.
	Handler func(*fissionapi.HTTPTrigger) http.Handler
	// Logger is told of triggers that cannot be served. Nil discards that.
	Logger *zap.Logger
}

// Router is a component.Component named router, and an http.Handler.
type Router struct {
	config   Config
	triggers *informer.Set[*fissionapi.HTTPTrigger]
	table    *table
}

// New returns a Router with no routes.
func New(config Config) (*Router, error) {
	if config.Triggers == nil || config.Handler == nil {
		return nil, errors.New("router: Config.Triggers and Config.Handler are required")
	}
	config.Logger = logging.Escape(config.Logger)
	r := &Router{config: config, table: newTable()}
	r.triggers = informer.NewSet(v1alpha1.ComponentRouter, config.Triggers, r.update)
	return r, nil
}

// ServeHTTP hands the request to the trigger that wins it, and takes no lock.
// It answers 405 where only the method is wrong, and 404 otherwise.
func (r *Router) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	route, pathKnown := r.table.lookup(request.Method, request.Host, request.URL.Path)
	switch {
	case route != nil:
		route.setPathValues(request)
		route.handler.ServeHTTP(w, request)
	case pathKnown:
		http.Error(w, "405 method not allowed", http.StatusMethodNotAllowed)
	default:
		http.NotFound(w, request)
	}
}

// Name implements component.Component.
func (r *Router) Name() string { return v1alpha1.ComponentRouter }

// Add returns once the tenant's routes are served.
func (r *Router) Add(ctx context.Context, tenant component.Tenant) error {
	return r.triggers.Add(ctx, tenant)
}

// Resync returns the cause while the tenant's triggers cannot be watched. Its routes stay.
func (r *Router) Resync(ctx context.Context, tenant component.Tenant) error {
	return r.triggers.Resync(ctx, tenant)
}

// Remove returns once the tenant's routes are gone. Requests under way go on.
func (r *Router) Remove(ctx context.Context, tenant component.Tenant) error {
	return r.triggers.Remove(ctx, tenant)
}

// Stop ends the watches. The routes stay, so that a server can drain.
func (r *Router) Stop() { r.triggers.Stop() }

func (r *Router) update(event informer.Event[*fissionapi.HTTPTrigger]) {
	trigger := event.Object
	if event.Type == informer.Updated && sameRoute(event.Old, trigger) {
		return
	}
	var routes []*route
	// Deferred, so that a panic in Config.Handler leaves no stale route.
	defer func() { r.table.set(types.NamespacedName{Namespace: trigger.Namespace, Name: trigger.Name}, routes) }()
	if (event.Type == informer.Added || event.Type == informer.Updated) && !parked(trigger) {
		routes = r.build(trigger)
	}
}

func (r *Router) build(trigger *fissionapi.HTTPTrigger) []*route {
	routes, err := routesOf(trigger)
	if err != nil {
		r.config.Logger.Warn("HTTPTrigger is not served", zap.String("namespace", trigger.Namespace), zap.String("name", trigger.Name), zap.Error(err))
		return nil
	}
	handler := r.config.Handler(trigger)
	if handler == nil {
		return nil
	}
	for _, route := range routes {
		route.handler = handler
	}
	return routes
}

// sameRoute reports whether only status or metadata has changed. The generation
// speaks for the part of the spec that HTTPTriggerSpec leaves out.
func sameRoute(a, b *fissionapi.HTTPTrigger) bool {
	return a.Generation == b.Generation && parked(a) == parked(b) && reflect.DeepEqual(a.Spec, b.Spec)
}

// parked reports whether offboarding has pointed the trigger at no function.
func parked(trigger *fissionapi.HTTPTrigger) bool {
	_, found := trigger.Annotations[v1alpha1.AnnotationParkedFunctionRef]
	return found
}
