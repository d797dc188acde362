package plan

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

const fullProfile = `
members: [{kind: Group, name: platform, role: Viewer}]
quota: {pods: 5, services: 2, services.nodeports: 0}
containerDefaults: {requests: {cpu: 1}, limits: {cpu: 2}}
networkIsolation: Isolated
podSecurity: baseline
serviceAccounts: {annotations: {a: b}, imagePullSecrets: [{name: registry}]}
namespaceMetadata: {labels: {example.com/team: a}, annotations: {a: b}}
routes: {hosts: [a.example.com], pathPrefixes: [/a]}
pullSecretFrom: shared
environmentsFrom: [node]`

func TestUnsetTakesOutWhatItNamesAndNoMore(t *testing.T) {
	for unset, gone := range map[v1alpha1.ProfileEntry][]string{
		"quota.pods":                   {"quota.pods"},
		"quota.services":               {"quota.services"},
		"quota":                        {"quota.pods", "quota.services", "quota.services.nodeports"},
		"containerDefaults":            {"containerDefaults.requests.cpu", "containerDefaults.limits.cpu"},
		"containerDefaults.limits":     {"containerDefaults.limits.cpu"},
		"containerDefaults.limits.cpu": {"containerDefaults.limits.cpu"},
		"members.platform":             {"members.platform"},
		"routes.hosts":                 {"routes.hosts.a.example.com"},
		"namespaceMetadata.labels.example.com/team": {"namespaceMetadata.labels.example.com/team"},
		"namespaceMetadata.labels.example":          nil,
		"quota.pod":                                 nil,
	} {
		profile := spec(t, fullProfile)
		rest, idle := Without(profile, []v1alpha1.ProfileEntry{unset})
		want := slices.DeleteFunc(Entries(profile), func(entry Entry) bool { return slices.Contains(gone, entry.Path) })
		expect.Equal(t, len(Entries(profile))-len(gone), len(want))
		if len(Entries(rest)) != len(want) || slices.ContainsFunc(Entries(rest), func(entry Entry) bool { return !slices.Contains(want, entry) }) {
			t.Errorf("%s leaves %v", unset, Entries(rest))
		}
		expect.Equal(t, gone == nil, len(idle) == 1)
		expect.Equal(t, spec(t, fullProfile), profile) // It comes from a shared cache.
	}
}

// This fails for a field that is added to Guardrails and not to filter or Merge.
func TestEveryFieldCanBeUnset(t *testing.T) {
	var all []v1alpha1.ProfileEntry
	for field := range reflect.TypeFor[v1alpha1.Guardrails]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		all = append(all, v1alpha1.ProfileEntry(name))
	}
	rest, idle := Without(Merge(v1alpha1.Guardrails{}, spec(t, fullProfile)), all)
	expect.Equal(t, nil, idle)
	expect.Equal(t, false, AnySet(Merge(v1alpha1.Guardrails{}, rest)))
}

func TestOrigins(t *testing.T) {
	tenant := expect.YAML[v1alpha1.TenantNamespaceSpec](t, "{quota: {pods: 9, cpu: 1}, unset: [podSecurity, quota.cpu], routes: {hosts: [own]}}")
	profile := spec(t, "{quota: {pods: 5, cpu: 1, memory: 1Gi}, podSecurity: baseline, routes: {hosts: [shared]}, members: [{kind: User, name: a, role: Viewer}]}")
	team := spec(t, "members: [{kind: User, name: a, role: Viewer}, {kind: User, name: a, role: Owner}]").Members
	expect.Equal(t, []Entry{
		{"members.a", "Owner (User)", FromTeam},
		{"members.a", "Viewer (User)", FromProfile},
		{"quota.cpu", "1", FromTenant},
		{"quota.memory", "1Gi", FromProfile},
		{"quota.pods", "9", FromTenant},
		{"routes.hosts.own", "own", FromTenant},
	}, Origins(tenant, profile, team))
}
