package executor

import (
	"slices"
	"testing"
	"testing/synctest"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/klog/v2"

	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/fakesource"
	"github.com/fission-tenancy/fission-tenancy/controllers/resolver"
)

const (
	team     = "team"
	current  = "current"
	previous = "previous"
)

type fixture struct {
	*Executor
	kube                    *fake.Clientset
	functions, environments *fakesource.Cluster
	writes                  fakesource.Journal
}

// withExecutor runs a test in a bubble, with a namespace team that is in the resolver and not yet added.
func withExecutor(t *testing.T, workloads []runtime.Object, test func(*testing.T, *fixture)) {
	klog.SetLogger(logr.Discard())
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{kube: fake.NewSimpleClientset(workloads...), functions: fakesource.New(t), environments: fakesource.New(t)}
		f.kube.PrependReactor("*", "*", func(action clienttesting.Action) (bool, runtime.Object, error) {
			if named, ok := action.(interface{ GetName() string }); ok && action.GetVerb() != "get" {
				f.writes.Notef("%s %s", action.GetVerb(), named.GetName())
			}
			return false, nil, nil
		})
		var err error
		f.Executor, err = New(Config{Kube: f.kube, Functions: f.functions.Source, Environments: f.environments.Source, Resolver: resolver.New(), InstanceID: current})
		if err != nil {
			t.Fatal(err)
		}
		defer f.Stop()
		f.config.Resolver.Add(team)
		test(t, f)
	})
}

// expectWrites takes the writes since the last call, sorted.
func (f *fixture) expectWrites(t *testing.T, want ...string) {
	t.Helper()
	if got := slices.Sorted(slices.Values(f.writes.Take())); !slices.Equal(got, want) {
		t.Fatalf("the writes were %q, want %q", got, want)
	}
}

func function(name string, t Type) *fissionapi.Function {
	function := &fissionapi.Function{ObjectMeta: fakesource.Meta(team, name)}
	function.Generation, function.Spec.InvokeStrategy.ExecutionStrategy.ExecutorType = 2, string(t)
	return function
}

// marked takes labels as key=value,key=value.
func marked(name, instance, marks string) metav1.ObjectMeta {
	meta := fakesource.Meta(team, name)
	var err error
	if meta.Labels, err = labels.ConvertSelectorToLabelsMap(marks); err != nil {
		panic(err)
	}
	meta.Annotations = map[string]string{keyInstanceID: instance}
	return meta
}

func specialisedPod(name, instance, marks string) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: marked(name, instance, "executorType=poolmgr,managed=false,"+marks)}
}

func deployment(name, instance, marks string) *appsv1.Deployment {
	return &appsv1.Deployment{ObjectMeta: marked(name, instance, marks), Spec: appsv1.DeploymentSpec{Replicas: new(int32(3))}}
}
