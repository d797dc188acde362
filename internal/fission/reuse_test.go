package fission

import (
	"strings"
	"testing"
)

func TestWastesPods(t *testing.T) {
	const stale, slices = "ROUTER_INCREMENTAL_ROUTES=true", "ROUTER_ENDPOINTSLICE_CACHE_MODE=on"
	for name, test := range map[string]struct {
		mode   string
		router []string
		role   bool
		fix    string
	}{
		"dynamic":                          {mode: "dynamic", router: []string{stale, slices}, fix: "--reuse-values --set tenancy.mode=cluster"},
		"a listed namespace":               {mode: "dynamic", router: []string{stale, slices, "FISSION_RESOURCE_NAMESPACES=team"}},
		"the router alone in cluster mode": {mode: "dynamic", router: []string{stale, slices, "FISSION_TENANCY_MODE=cluster"}},
		"with the router's role":           {mode: "dynamic", router: []string{stale, slices}, role: true},
		"a later router":                   {mode: "dynamic", router: []string{slices}},
		"cluster":                          {mode: "cluster", router: []string{stale, slices}},
		"cluster without slices":           {mode: "cluster", router: []string{stale}, fix: "--set executor.functionServices.enabled=true"},
		"static":                           {mode: "static", router: []string{stale, slices}},
	} {
		mode := "FISSION_TENANCY_MODE=" + test.mode
		found := detect(deployment("executor", mode, "ENABLE_FUNCTION_SERVICES=true"), deployment("router", append([]string{mode}, test.router...)...))
		if got := found.WastesPods("team", test.role); got != (test.fix != "") {
			t.Errorf("%s: WastesPods = %t", name, got)
		}
		if command := found.ReusePodsCommand(); !strings.HasSuffix(command, test.fix) {
			t.Errorf("%s: the fix is %s", name, command)
		}
	}
}
