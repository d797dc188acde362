package fission

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// deployment has one replica, and variables written NAME=value or NAME<secret/key.
func deployment(name string, variables ...string) *appsv1.Deployment {
	var container corev1.Container
	for _, variable := range variables {
		name, value, literal := strings.Cut(variable, "=")
		env := corev1.EnvVar{Name: name, Value: value}
		if !literal {
			name, reference, _ := strings.Cut(variable, "<")
			secret, key, _ := strings.Cut(reference, "/")
			selector := &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Key: key}
			env = corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: selector}}
		}
		container.Env = append(container.Env, env)
	}
	d := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: name}}
	d.Spec.Template.Spec.Containers = []corev1.Container{container}
	return d
}

func scaledToZero(d *appsv1.Deployment) *appsv1.Deployment {
	d.Spec.Replicas = new(int32(0))
	return d
}

func detect(deployments ...*appsv1.Deployment) *Installation {
	return Detect("fission", deployments, nil)
}

func TestDetectReadsTheExecutor(t *testing.T) {
	for name, test := range map[string]struct {
		variables []string
		chart     string
		edit      func(*Installation)
	}{
		"no variables":    {edit: func(*Installation) {}},
		"an unknown mode": {variables: []string{"FISSION_TENANCY_MODE=elastic"}, edit: func(*Installation) {}},
		"a mode with a space, which Fission reads as static": {
			variables: []string{"FISSION_TENANCY_MODE=dynamic "}, edit: func(*Installation) {},
		},
		"dynamic, in any case": {
			variables: []string{"FISSION_TENANCY_MODE=Dynamic"},
			edit:      func(i *Installation) { i.Mode = v1alpha1.FissionModeDynamic },
		},
		"the last definition": {
			variables: []string{"FISSION_TENANCY_MODE=dynamic", "FISSION_TENANCY_MODE=cluster"},
			edit:      func(i *Installation) { i.Mode = v1alpha1.FissionModeCluster },
		},
		"a release": {
			variables: []string{"HELM_RELEASE_NAME=faas"}, chart: "fission-all-1.27.0-rc1",
			edit: func(i *Installation) { i.Release, i.ChartVersion = "faas", "1.27.0-rc1" },
		},
		"a release that a shell would run": {
			variables: []string{"HELM_RELEASE_NAME=a;reboot"}, chart: "fission-all-1 $(reboot)", edit: func(*Installation) {},
		},
		"another default namespace": {
			variables: []string{"FISSION_DEFAULT_NAMESPACE=apps"},
			edit:      func(i *Installation) { i.DefaultNamespace = "apps" },
		},
		"namespaces for pods": {
			variables: []string{"FISSION_FUNCTION_NAMESPACE=run", "FISSION_BUILDER_NAMESPACE=build"},
			edit:      func(i *Installation) { i.FunctionNamespace, i.BuilderNamespace = "run", "build" },
		},
		"a master": {
			variables: []string{"FISSION_INTERNAL_AUTH_SECRET<auth/new", "FISSION_INTERNAL_AUTH_SECRET_OLD<auth/old"},
			edit:      func(i *Installation) { i.Master = Master{Secret: "auth", Key: "new", OldKey: "old"} },
		},
	} {
		t.Run(name, func(t *testing.T) {
			want := &Installation{
				Namespace: "fission", Mode: v1alpha1.FissionModeStatic, Release: "fission",
				DefaultNamespace: "default", FunctionNamespace: "default", BuilderNamespace: "default", Reapers: Reapers{Poolmgr: 5, Newdeploy: 5},
			}
			test.edit(want)
			executor := deployment("executor", test.variables...)
			executor.Labels = map[string]string{"chart": test.chart}
			if diff := cmp.Diff(want, detect(executor), cmpopts.IgnoreFields(Installation{}, "Workloads")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestWithNoExecutorThereIsNoFission(t *testing.T) {
	if found := detect(deployment("router", "FISSION_TENANCY_MODE=dynamic")); found.Installed() || found.Dynamic() {
		t.Errorf("found %+v", found)
	}
}

func TestOnlyTheNamespaceCalledDefaultHasItsPodsElsewhere(t *testing.T) {
	found := detect(deployment("executor", "FISSION_DEFAULT_NAMESPACE=apps", "FISSION_FUNCTION_NAMESPACE=run"))
	for namespace, want := range map[string][2]string{"default": {"run", "default"}, "apps": {"apps", "apps"}} {
		if functions, builders := found.PodNamespaces(namespace); want != [2]string{functions, builders} {
			t.Errorf("the pods of %s are in %s and %s, want %v", namespace, functions, builders, want)
		}
	}
}

func TestPrunes(t *testing.T) {
	for name, test := range map[string]struct {
		storage *appsv1.Deployment
		want    bool
	}{
		"unset":         {deployment(Storage), true},
		"on":            {deployment(Storage, "PRUNE_ENABLED=true"), true},
		"unreadable":    {deployment(Storage, "PRUNE_ENABLED=no"), true},
		"off":           {deployment(Storage, "PRUNE_ENABLED=false"), false},
		"listed":        {deployment(Storage, "FISSION_RESOURCE_NAMESPACES=default,team"), false},
		"prefix listed": {deployment(Storage, "FISSION_RESOURCE_NAMESPACES=team-a"), true},
		"no replicas":   {scaledToZero(deployment(Storage)), true},
		"no storagesvc": {deployment("timer"), false},
	} {
		if got := detect(deployment("executor"), test.storage).Prunes("team"); got != test.want {
			t.Errorf("%s: Prunes = %t", name, got)
		}
	}
}

func TestEnrolls(t *testing.T) {
	on, off := deployment(TenantController), scaledToZero(deployment(TenantController))
	for _, test := range []struct {
		mode, label string
		controller  *appsv1.Deployment
		want        bool
	}{
		{"dynamic", "true", on, true},
		{"dynamic", "True", on, false},
		{"dynamic", "", on, false},
		{"dynamic", "true", off, false},
		{"cluster", "", on, true},
		{"cluster", "false", on, false},
		{"cluster", "", off, false},
		{"static", "true", on, false},
	} {
		found := detect(deployment("executor", "FISSION_TENANCY_MODE="+test.mode), test.controller)
		if got := found.Enrolls(&metav1.ObjectMeta{Labels: map[string]string{LabelEnabled: test.label}}); got != test.want {
			t.Errorf("mode %s, label %q, controller on=%t: Enrolls = %t", test.mode, test.label, test.controller == on, got)
		}
	}
}

func TestTheStaticListIsFoundOnEveryWorkload(t *testing.T) {
	logger := &appsv1.DaemonSet{ObjectMeta: metav1.ObjectMeta{Name: "logger"}}
	logger.Spec.Template = deployment("", "FISSION_RESOURCE_NAMESPACES=c,a").Spec.Template
	found := Detect("fission", []*appsv1.Deployment{
		deployment("router", "FISSION_DEFAULT_NAMESPACE=default", "FISSION_RESOURCE_NAMESPACES=b,,a,b,"),
		deployment("executor", "FISSION_RESOURCE_NAMESPACES=a"),
		deployment("webhook"),
	}, []*appsv1.DaemonSet{logger})

	if diff := cmp.Diff([]string{"a", "b", "c", "default"}, found.Listed()); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"executor", "router", "logger"}, found.ListedBy("a")); diff != "" {
		t.Error(diff)
	}
}

func TestRollouts(t *testing.T) {
	status := func(observed int64, all, updated, available int32) appsv1.DeploymentStatus {
		return appsv1.DeploymentStatus{ObservedGeneration: observed, Replicas: all, UpdatedReplicas: updated, AvailableReplicas: available}
	}
	for name, test := range map[string]struct {
		status             appsv1.DeploymentStatus
		oldPods, rolledOut bool
	}{
		"not yet seen":          {status(1, 1, 1, 1), true, false},
		"an old pod still runs": {status(2, 2, 1, 1), true, false},
		"the new pod not ready": {status(2, 1, 1, 0), false, false},
		"done":                  {status(2, 1, 1, 1), false, true},
	} {
		executor := deployment("executor")
		executor.Generation, executor.Status = 2, test.status
		if got, _ := detect(executor).Deployment("executor"); got.OldPods != test.oldPods || got.RolledOut != test.rolledOut {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAComponentIsAvailableWhileOnePodIs(t *testing.T) {
	for name, test := range map[string]struct {
		replicas, available int32
		want                bool
	}{
		"one of three":        {3, 1, true},
		"none":                {1, 0, false},
		"just scaled to zero": {0, 1, false},
	} {
		router := deployment("router")
		router.Spec.Replicas, router.Status.AvailableReplicas = &test.replicas, test.available
		if got, _ := detect(router).Component("router"); got.Available != test.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestTheRouterCanBeADaemonSet(t *testing.T) {
	status := func(observed int64, all, updated, available int32) appsv1.DaemonSetStatus {
		return appsv1.DaemonSetStatus{ObservedGeneration: observed, CurrentNumberScheduled: all, UpdatedNumberScheduled: updated, NumberAvailable: available}
	}
	for name, test := range map[string]struct {
		status                        appsv1.DaemonSetStatus
		available, oldPods, rolledOut bool
	}{
		"not yet seen":          {status(1, 2, 2, 2), true, true, false},
		"an old pod still runs": {status(2, 2, 1, 2), true, true, false},
		"no node takes it":      {status(2, 0, 0, 0), false, false, false},
		"one node is down":      {status(2, 2, 2, 1), true, false, true},
	} {
		router := &appsv1.DaemonSet{ObjectMeta: metav1.ObjectMeta{Name: "router", Generation: 2}, Status: test.status}
		leftOver := scaledToZero(deployment("router"))
		got, found := Detect("fission", []*appsv1.Deployment{leftOver}, []*appsv1.DaemonSet{router}).Component("router")
		if !found || got.Available != test.available || got.OldPods != test.oldPods || got.RolledOut != test.rolledOut {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
