package fission

import (
	"strings"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// RouterRole is the ClusterRole with which a router after 1.27.0 watches the EndpointSlices of a tenant added at run time.
const RouterRole = "fission-router-dataplane-tenant"

// Routing says how the router finds the pods of poolmgr functions.
type Routing struct {
	// StaleCopies marks the router of 1.27.0. When it asks the executor for a pod, it gives
	// that pod back under an outdated copy of the Function, so the pod stays busy for good.
	StaleCopies bool
	// WatchesSlices and MakesSlices say whether the router and the executor use EndpointSlices,
	// with which the router reuses a pod without asking.
	WatchesSlices, MakesSlices bool
	// EveryNamespace says whether the router watches them beyond its static list.
	EveryNamespace bool
}

func (r *Routing) readRouter(pod environment) {
	// The switch exists only in the routers that have the fault.
	r.StaleCopies = pod.value("ROUTER_INCREMENTAL_ROUTES") != ""
	r.WatchesSlices = pod.value("ROUTER_ENDPOINTSLICE_CACHE_MODE") == "on"
	r.EveryNamespace = strings.EqualFold(pod.value("FISSION_TENANCY_MODE"), "cluster")
}

// WastesPods says whether each call to a poolmgr function of a namespace starts a new pod.
// routerRole says whether the ClusterRole RouterRole exists.
func (i *Installation) WastesPods(namespace string, routerRole bool) bool {
	router, _ := i.Component(v1alpha1.ComponentRouter)
	watched := i.Routing.EveryNamespace || routerRole || router.Lists(namespace)
	return i.Dynamic() && i.Routing.StaleCopies && (!watched || !i.Routing.WatchesSlices || !i.Routing.MakesSlices)
}

// ReusePodsCommand gives the Helm command that ends what WastesPods reports.
func (i *Installation) ReusePodsCommand() string {
	change := "--set tenancy.mode=cluster"
	if i.OwnControllerRuns() {
		// In cluster mode it would onboard every namespace.
		change += " --set tenantController.replicas=0"
	}
	if !i.Routing.WatchesSlices || !i.Routing.MakesSlices {
		change += " --set-string router.endpointSliceCache.mode=on --set executor.functionServices.enabled=true"
	}
	return i.upgrade(change)
}
