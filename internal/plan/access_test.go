package plan

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

func installed(mode v1alpha1.FissionMode, workloads ...fission.Workload) *fission.Installation {
	return &fission.Installation{
		Namespace: "faas", Mode: mode, Release: "rel", Master: fission.Master{Secret: "master"}, Workloads: workloads,
		DefaultNamespace: "default", FunctionNamespace: "run", BuilderNamespace: "build",
	}
}

func named(name string) *v1alpha1.TenantNamespace {
	return &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
}

// describe puts the plans of all components into lines that a table can hold.
func describe(t *testing.T, in Input) (lines []string) {
	t.Helper()
	for _, component := range Components {
		add := func(format string, args ...any) {
			lines = append(lines, component.Name+": "+fmt.Sprintf(format, args...))
		}
		for _, object := range Objects(in).For(component.Condition) {
			switch want := object.Want.(type) {
			case *rbacv1.RoleBinding:
				add("%s binds %s to %s/%s", want.Name, want.RoleRef.Name, want.Subjects[0].Namespace, want.Subjects[0].Name)
				if !slices.Contains(ClusterRoles(), want.RoleRef.Name) {
					t.Errorf("ClusterRoles lacks %s", want.RoleRef.Name)
				}
			case *corev1.Secret:
				add("keys")
			}
			if !slices.Equal(Names.Find(object.Kind, object.Name).Conditions, object.Conditions) {
				t.Errorf("Names lacks %s %s, so nothing would watch or remove it", object.Kind, object.Name)
			}
		}
		for _, g := range in.ChartGrants(component) {
			add("the chart's %s for %s/%s optional=%t", g.Name, g.Subject.Namespace, g.Subject.Name, g.Optional)
		}
	}
	slices.Sort(lines)
	return lines
}

func TestAccess(t *testing.T) {
	keys := []string{"executor: keys", "buildermgr: keys"}
	pods := []string{
		"executor: fission-fetcher binds fission-fetcher-tenant-workload to team/fission-fetcher",
		"executor: fission-fetcher-websocket binds fission-fetcher-websocket-tenant-workload to team/fission-fetcher",
		"buildermgr: fission-builder binds fission-builder-tenant-workload to team/fission-builder",
	}
	dynamic := slices.Concat(keys, pods, []string{
		"executor: fission-executor-workload binds fission-executor-tenant-workload to faas/fission-executor",
		"buildermgr: fission-buildermgr-workload binds fission-buildermgr-tenant-workload to faas/fission-buildermgr",
	})
	chart := func(functions, builders string) []string {
		return []string{
			"executor: the chart's rel-executor for faas/fission-executor optional=false",
			"executor: the chart's rel-executor-fission-cr for faas/fission-executor optional=false",
			"executor: the chart's rel-fission-fetcher for " + functions + "/fission-fetcher optional=false",
			"executor: the chart's rel-fission-fetcher-websocket for " + functions + "/fission-fetcher optional=false",
			"buildermgr: the chart's rel-buildermgr for faas/fission-buildermgr optional=false",
			"buildermgr: the chart's rel-buildermgr-fission-cr for faas/fission-buildermgr optional=false",
			"buildermgr: the chart's rel-fission-builder for " + builders + "/fission-builder optional=false",
			"router: the chart's rel-router-fission-cr for faas/fission-router optional=false",
			"router: the chart's rel-router-dataplane for faas/fission-router optional=true",
		}
	}
	triggers := []fission.Workload{{Kind: "Deployment", Name: fission.Kubewatcher}, {Kind: "Deployment", Name: fission.KEDA}}
	noAuth := installed(v1alpha1.FissionModeDynamic)
	noAuth.Master = fission.Master{}

	for name, test := range map[string]struct {
		in         Input
		routerRole bool
		want       []string
	}{
		"no Fission": {in: Input{Fission: &fission.Installation{Namespace: "faas"}}, want: []string{
			"executor: fission-fetcher binds fission-tenancy-fetcher to team/fission-fetcher",
			"executor: fission-fetcher-websocket binds fission-tenancy-fetcher-websocket to team/fission-fetcher",
			"executor: fission-executor-workload binds fission-tenancy-executor to faas/fission-executor",
			"buildermgr: fission-builder binds fission-tenancy-builder to team/fission-builder",
			"buildermgr: fission-buildermgr-workload binds fission-tenancy-buildermgr to faas/fission-buildermgr",
			"router: fission-router-dataplane binds fission-tenancy-router to faas/fission-router",
		}},
		"dynamic":          {in: Input{Fission: installed(v1alpha1.FissionModeDynamic)}, want: dynamic},
		"no internal auth": {in: Input{Fission: noAuth}, want: dynamic[len(keys):]},
		"dynamic, with the router's role": {
			in: Input{Fission: installed(v1alpha1.FissionModeDynamic)}, routerRole: true,
			want: slices.Concat(dynamic, []string{"router: fission-router-dataplane binds fission-router-dataplane-tenant to faas/fission-router"}),
		},
		"dynamic and listed, so the chart binds the router": {
			in:         Input{Fission: installed(v1alpha1.FissionModeDynamic, fission.Workload{Name: "router", Namespaces: []string{"team"}})},
			routerRole: true, want: dynamic,
		},
		"dynamic, with triggers": {
			in: Input{Fission: installed(v1alpha1.FissionModeDynamic, triggers...)},
			want: slices.Concat(dynamic, []string{
				"router: fission-tenancy-kubewatcher binds fission-tenancy-kubewatcher to faas/fission-kubewatcher",
				"router: fission-tenancy-keda binds fission-tenancy-keda to faas/fission-keda",
			}),
		},
		"an external router that Fission has no role for": {
			in:   Input{Fission: installed(v1alpha1.FissionModeDynamic), External: []string{"router"}},
			want: slices.Concat(dynamic, []string{"router: fission-router-dataplane binds fission-tenancy-router to faas/fission-router"}),
		},
		"cluster":         {in: Input{Fission: installed(v1alpha1.FissionModeCluster)}, routerRole: true, want: slices.Concat(keys, pods)},
		"static":          {in: Input{Fission: installed(v1alpha1.FissionModeStatic, triggers...)}, want: chart("team", "team")},
		"static, default": {in: Input{Tenant: named("default"), Fission: installed(v1alpha1.FissionModeStatic)}, want: chart("run", "build")},
	} {
		t.Run(name, func(t *testing.T) {
			if test.in.Tenant == nil {
				test.in.Tenant = named("team")
			}
			if test.in.ClusterRoles = sets.New(ClusterRoles()...); !test.routerRole {
				test.in.ClusterRoles.Delete(fission.RouterRole)
			}
			if diff := cmp.Diff(slices.Sorted(slices.Values(test.want)), describe(t, test.in)); diff != "" {
				t.Error(diff)
			}
		})
	}
}
