package routes

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

// maxKept bounds, in bytes, the hosts and paths that are kept of one trigger, and maxClaims their number. The admission policy refuses half as much.
const maxKept, maxClaims = 8192, 200

// Trim leaves of a trigger's spec only what its claims follow from, and whether it is parked. Members write the rest at any size.
// A trigger with more than that then claims every request, which is never narrower than what it matches.
func Trim(trigger *fission.Trigger) {
	spec, parked := &trigger.Spec, standing.Parked(trigger)
	spec.Method, spec.Methods, spec.IngressConfig.TLS = "", nil, ""
	texts := []string{spec.Host, spec.RelativeURL, spec.Prefix, spec.IngressConfig.Host, spec.IngressConfig.Path}
	annotations := &spec.IngressConfig.Annotations
	if config := spec.RouteConfig; config != nil {
		texts = slices.Concat(texts, []string{config.Path}, config.Hostnames)
		spec.IngressConfig.Annotations, annotations = nil, &config.Annotations
	}

	// A map does not shrink when its entries are deleted, so this makes a new one.
	claiming := map[string]string{}
	for key, value := range *annotations {
		switch {
		case !spec.Exposed():
		case namesHosts.MatchString(key):
			claiming[key], texts = value, append(texts, key, value)
		case freeForm.MatchString(key):
			claiming[key], texts = "", append(texts, key)
		}
	}
	if *annotations = nil; len(claiming) > 0 {
		*annotations = claiming
	}

	if len(strings.Join(texts, " ")) > maxKept || len(claimsOf(*spec)) > maxClaims {
		// Its Ingress or HTTPRoute must not look like one that nobody asks for.
		provider := spec.Provider()
		if *spec = (fission.TriggerSpec{Host: anyHost, Prefix: "/"}); provider != "" {
			spec.RouteConfig = &fission.RouteConfig{Provider: provider, Hostnames: []string{anyHost}}
		}
	}
	if spec.FunctionRef = nil; parked {
		spec.FunctionRef, _ = json.Marshal(standing.Nowhere) // Strings always marshal.
	}
}
