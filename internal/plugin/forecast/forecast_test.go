package forecast

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/resource"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

func read(t *testing.T, text string) ([]Manifest, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "manifests.yaml")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	manifests, _, err := Read(&resource.FilenameOptions{Filenames: []string{file}}, "")
	if err == nil && !HasTenancy(manifests) {
		err = ErrNoInput
	}
	return manifests, err
}

// edits reads one manifest from each line, such as "TenantProfile small {quota: {pods: 5}}".
func edits(t *testing.T, world *World, lines string) (all []Edit) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		words := strings.SplitN(strings.TrimSpace(line), " ", 3)
		manifests, err := read(t, "apiVersion: tenancy.fission.io/v1alpha1\nkind: "+words[0]+"\nmetadata: {name: "+words[1]+"}\nspec: "+words[2])
		if err != nil {
			t.Fatal(err)
		}
		edit := Edit{Before: world.find(words[0], words[1])}
		request, err := newApply(manifests[0], edit.Before, writer{manager: clientSide, last: map[string]any{}})
		if err == nil {
			edit.After, err = request.locally()
		}
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, edit)
	}
	return all
}

// converged returns a world in which the controller has served these manifests.
func converged(t *testing.T, lines string) *World {
	t.Helper()
	world := &World{
		Setup: &cluster.Setup{Controller: cluster.Controller{FissionNamespace: "fission"}, Fission: fission.Detect("fission", nil, nil)},
		Sources: cluster.Sources{
			Profiles: map[string]*v1alpha1.TenantProfile{}, Teams: map[string]*v1alpha1.TenantTeam{}, Namespaces: map[string]*corev1.Namespace{},
		},
		Tenants: map[string]*v1alpha1.TenantNamespace{},
	}
	world = world.with(edits(t, world, lines))
	outlooks, assigned := world.judge()
	for name, tenant := range world.Tenants {
		world.Namespaces[name] = &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
		if outlooks[name].failure() == nil {
			tenant.Status = v1alpha1.TenantNamespaceStatus{Phase: v1alpha1.PhaseActive, Team: tenant.Spec.Team, Allotted: outlooks[name].budget.Quota}
		}
		tenant.Status.Routes = assigned.Of(name)
	}
	return world
}

func TestWhoWouldFail(t *testing.T) {
	const (
		team = `TenantTeam pay {budget: {pods: 10}}
			TenantProfile small {quota: {pods: 4}}
			TenantNamespace a {team: pay, profile: small}
			TenantNamespace b {team: pay, quota: {pods: 6}}`
		fine = "changes"
	)
	for name, c := range map[string]struct {
		cluster, applied string
		want             map[string]string
	}{
		"nothing new":             {team, team, map[string]string{}},
		"a profile grows":         {team, "TenantProfile small {quota: {pods: 5}}", map[string]string{"a": v1alpha1.ReasonOverBudget}},
		"a later tenant shrinks":  {team, "TenantProfile small {quota: {pods: 5}}\nTenantNamespace b {quota: {pods: 5}}", map[string]string{"a": fine, "b": fine}},
		"a tenant makes way":      {team, "TenantNamespace b {state: Offboarded}\nTenantNamespace c {team: pay, profile: small}", map[string]string{"b": fine, "c": fine}},
		"a suspended one cannot":  {team, "TenantNamespace b {state: Suspended, quota: {pods: 99}, podSecurity: restricted}", map[string]string{"b": fine}},
		"a suspension frees none": {team, "TenantNamespace b {state: Suspended}\nTenantNamespace c {team: pay, profile: small}", map[string]string{"b": fine, "c": v1alpha1.ReasonOverBudget}},
		"a lower budget":          {team, "TenantTeam pay {budget: {pods: 1}}", map[string]string{}},
		"a budget on a new key":   {team, "TenantTeam pay {budget: {secrets: 9}}", map[string]string{"a": v1alpha1.ReasonOverBudget, "b": v1alpha1.ReasonOverBudget}},
		"a team's members":        {team, "TenantTeam pay {members: [{kind: User, name: ada, role: Owner}]}", map[string]string{"a": fine, "b": fine}},
		"a missing team":          {team, "TenantNamespace c {team: shop}", map[string]string{"c": v1alpha1.ReasonTeamNotFound}},
		"a missing profile":       {team, "TenantNamespace a {profile: smal}", map[string]string{"a": v1alpha1.ReasonProfileNotFound}},
		"a refused namespace":     {team, "TenantNamespace fission {}", map[string]string{"fission": v1alpha1.ReasonNamespaceRefused}},
		"a first default":         {team, "TenantProfile default {podSecurity: restricted}", map[string]string{"b": v1alpha1.ReasonPodSecurityTooStrict}},
		"an overridden entry":     {"TenantProfile default {}\nTenantNamespace a {quota: {pods: 1}}", "TenantProfile default {quota: {pods: 2}}", map[string]string{}},
		"the profile comes":       {"TenantNamespace a {profile: late}", "TenantProfile late {}", map[string]string{"a": fine}},
		"members in default":      {"TenantNamespace default {}", "TenantProfile default {members: [{kind: User, name: ada, role: Viewer}]}", map[string]string{"default": v1alpha1.ReasonMembersInDefault}},
		"a name that is a route":  {"TenantNamespace z {routes: {pathPrefixes: [/api/z]}}", "TenantNamespace api {}", map[string]string{"api": v1alpha1.ReasonRouteConflict}},
		"a route that is held": {
			"TenantNamespace z {routes: {pathPrefixes: [/pay]}}", "TenantNamespace a {routes: {pathPrefixes: [/pay/v2]}}", map[string]string{"a": v1alpha1.ReasonRouteConflict},
		},
	} {
		world := converged(t, c.cluster)
		forecast, _, _ := compare(world, edits(t, world, c.applied), nil)
		got := map[string]string{}
		for _, effect := range forecast.Tenants {
			if got[effect.Name] = fine; effect.Failure != nil {
				got[effect.Name] = effect.Failure.Reason
			}
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

// Scenario 77.
func TestAStaticFissionBlocksAStop(t *testing.T) {
	for spec, want := range map[string]string{
		"{state: Offboarded}": v1alpha1.ReasonStillServed, "{state: Suspended}": v1alpha1.ReasonStillServed, "{state: Offboarded, removalStrategy: TrackOnly}": "",
	} {
		world := converged(t, "TenantNamespace a {}")
		world.Setup.Fission.Mode, world.Setup.Fission.Workloads = v1alpha1.FissionModeStatic, []fission.Workload{{Name: "executor", Namespaces: []string{"a"}}}
		forecast, _, _ := compare(world, edits(t, world, "TenantNamespace a "+spec), nil)
		got := ""
		if failure := forecast.Tenants[0].Failure; failure != nil {
			got = failure.Reason
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "apiVersion: tenancy.fission.io/v1alpha1\nkind: TenantProfile\nmetadata:\n  name: small\n"
	const asJSON = `{"apiVersion": "tenancy.fission.io/v1alpha1", "kind": "TenantProfile", "metadata": {"name": "small"}}`
	utf16 := "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"
	for _, text := range []string{
		clean, "\ufeff" + clean, utf16, strings.ReplaceAll(clean, "\n", "\r\n"), "# Source: chart\n---\n---\n" + clean + "---\n# nothing\n", asJSON,
		`{"apiVersion": "v1", "kind": "List", "items": [` + asJSON + `]}`, clean + "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n",
	} {
		if manifests, err := read(t, text); err != nil || len(manifests) != 1 || manifests[0].String() != "TenantProfile/small" {
			t.Errorf("%q gave %v, %v", text, manifests, err)
		}
	}
	for text, want := range map[string]string{
		"":                      "has no TenantNamespace",
		clean + "---\n" + clean: "a second time",
		clean + "\tspec: {}":    "error parsing",
		strings.Replace(clean, "TenantProfile", "Tenantprofile", 1): "no kind Tenantprofile",
		strings.Replace(clean, "v1alpha1", "v1", 1):                 "with apiVersion tenancy.fission.io/v1alpha1",
		strings.Replace(clean, "small", "007", 1):                   "name",
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}
