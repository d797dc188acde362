package executor

import (
	"errors"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/fakesource"
	"github.com/fission-tenancy/fission-tenancy/controllers/resolver"
)

func TestWhatIsAdoptedAndWhatIsStale(t *testing.T) {
	pod := func(marks string, edit func(*corev1.Pod)) *corev1.Pod {
		pod := specialisedPod("it", previous, marks)
		if edit != nil {
			edit(pod)
		}
		return pod
	}
	inPool := func(pod *corev1.Pod) { pod.OwnerReferences = []metav1.OwnerReference{{Controller: new(true)}} }
	adopted, deleted := []string{"patch it"}, []string{"delete it"}
	for name, c := range map[string]struct {
		workload runtime.Object
		writes   []string
	}{
		"pod of a function":           {pod("functionUid=pooled,environmentUid=go,fission.io/function-generation=2", nil), adopted},
		"pod of an old generation":    {pod("functionUid=pooled,fission.io/function-generation=1", nil), deleted},
		"pod of a newer generation":   {pod("functionUid=pooled,fission.io/function-generation=3", nil), adopted},
		"pod of a deleted function":   {pod("functionUid=gone", nil), deleted},
		"pod of a deleted runtime":    {pod("functionUid=pooled,environmentUid=gone", nil), deleted},
		"pod with an owner elsewhere": {pod("functionUid=gone,functionNamespace=other", nil), adopted},
		"pod that has failed":         {pod("functionUid=pooled", func(p *corev1.Pod) { p.Status.Phase = corev1.PodFailed }), deleted},
		"pod that is going":           {pod("functionUid=gone", func(p *corev1.Pod) { p.DeletionTimestamp = &metav1.Time{} }), nil},
		"pod with the ID as a label":  {pod("functionUid=pooled,executorInstanceId=previous", func(p *corev1.Pod) { p.Annotations = nil }), adopted},
		"pod of no instance":          {specialisedPod("it", "", "functionUid=gone"), nil},
		"pod of this instance":        {specialisedPod("it", current, "functionUid=gone"), nil},
		"pod in a pool":               {pod("managed=true,environmentUid=go", inPool), adopted},
		"pod in a stale pool":         {pod("managed=true,environmentUid=gone", inPool), nil},
		"pool":                        {deployment("it", previous, "executorType=poolmgr,environmentUid=go"), adopted},
		"stale pool":                  {deployment("it", previous, "executorType=poolmgr,environmentUid=gone"), deleted},
		"newdeploy":                   {deployment("it", previous, "executorType=newdeploy,functionUid=deployed"), adopted},
		"function of another type":    {deployment("it", previous, "executorType=container,functionUid=deployed"), deleted},
		"unknown type":                {deployment("it", previous, "executorType=wasm,functionUid=gone"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			withExecutor(t, []runtime.Object{c.workload}, func(t *testing.T, f *fixture) {
				f.functions.In(team).Add(function("pooled", ""))
				f.functions.In(team).Add(function("deployed", Newdeploy))
				f.environments.In(team).Add(&fissionapi.Environment{ObjectMeta: fakesource.Meta(team, "go")})
				fakesource.Must(t, f.Add, team)
				f.expectWrites(t, c.writes...)

				f.kube.ClearActions()
				fakesource.Must(t, f.Resync, team)
				if requests := f.kube.Actions(); len(requests) > 0 {
					t.Errorf("a resync made requests: %v", requests)
				}
			})
		})
	}
}

func TestALaggingCacheIsNoGroundForADeletion(t *testing.T) {
	withExecutor(t, nil, func(t *testing.T, f *fixture) {
		fakesource.Must(t, f.Add, team)
		functions := f.functions.In(team)
		functions.AddDropWatch(function("new", Poolmgr))
		if err := f.kube.Tracker().Add(specialisedPod("it", previous, "functionUid=new")); err != nil {
			t.Fatal(err)
		}
		f.expectWrites(t)

		functions.ListError = errors.New("refused")
		if err := f.Resync(t.Context(), fakesource.Tenant(team)); !errors.Is(err, functions.ListError) {
			t.Errorf("Resync: %v", err)
		}
		f.expectWrites(t)

		functions.ListError = nil
		fakesource.Must(t, f.Resync, team)
		f.expectWrites(t, "patch it")
	})
}

func TestCleanupWaitsForRequests(t *testing.T) {
	withExecutor(t, nil, func(t *testing.T, f *fixture) {
		fakesource.Must(t, f.Add, team)
		pod := specialisedPod("it", previous, "functionUid=gone")
		if err := f.kube.Tracker().Add(pod); err != nil {
			t.Fatal(err)
		}
		done, _ := f.Use(pod)
		f.expectWrites(t)
		fakesource.Must(t, f.Resync, team)
		f.expectWrites(t)

		done()
		fakesource.Must(t, f.Resync, team)
		f.expectWrites(t, "delete it")
		if _, ok := f.Use(pod); ok {
			t.Error("Use took the deleted pod")
		}
	})
}

func TestWritesStopWhenTheNamespaceLeavesTheResolver(t *testing.T) {
	workloads := []runtime.Object{specialisedPod("wanted", previous, "functionUid=hello"), specialisedPod("stale", previous, "functionUid=gone")}
	withExecutor(t, workloads, func(t *testing.T, f *fixture) {
		f.functions.In(team).Add(function("hello", Poolmgr))
		f.kube.PrependReactor("patch", "pods", func(clienttesting.Action) (bool, runtime.Object, error) {
			f.config.Resolver.Remove(team)
			return false, nil, nil
		})
		for _, writes := range [][]string{{"patch wanted"}, nil} {
			if err := f.Add(t.Context(), fakesource.Tenant(team)); err == nil || !strings.Contains(err.Error(), "not in the tenant set") {
				t.Errorf("Add: %v", err)
			}
			f.expectWrites(t, writes...)
		}
	})
}

func TestEachTypeListsItsOwnUntilRemoval(t *testing.T) {
	workloads := []runtime.Object{specialisedPod("pod", current, "functionUid=poolmgr")}
	types := []Type{Poolmgr, Newdeploy, Container}
	for _, kind := range types {
		workloads = append(workloads, deployment(string(kind), current, "executorType="+string(kind)))
	}
	withExecutor(t, workloads, func(t *testing.T, f *fixture) {
		count := func(kind Type) [4]int {
			l := f.Listers(kind)
			return [4]int{len(l.Functions.List("", nil)), len(l.Deployments.List("", nil)), len(l.Pods.List("", nil)), len(l.Environments.List("", nil))}
		}
		for _, kind := range types {
			f.functions.In(team).Add(function(string(kind), kind))
		}
		f.environments.In(team).Add(&fissionapi.Environment{ObjectMeta: fakesource.Meta(team, "go")})
		fakesource.Must(t, f.Add, team)
		for kind, want := range map[Type][4]int{Poolmgr: {1, 1, 1, 1}, Newdeploy: {1, 1}, Container: {1, 1}} {
			_, found := f.Listers(kind).Deployments.Get(team, string(Container))
			if got := count(kind); got != want || found != (kind == Container) {
				t.Errorf("%s lists %v, want %v; it finds the container's Deployment: %t", kind, got, want, found)
			}
		}

		fakesource.Must(t, f.Remove, team)
		for _, kind := range types {
			if got := count(kind); got != [4]int{} {
				t.Errorf("%s lists %v after Remove", kind, got)
			}
		}
		f.expectWrites(t)
	})
}

func TestNewNamesWhatIsWrong(t *testing.T) {
	for want, edit := range map[string]func(*Config){
		"required": func(c *Config) { c.InstanceID = "" },
		"negative": func(c *Config) { c.IdleTimeout = -1 },
		`"Pool"`:   func(c *Config) { c.Types = []Type{"Pool"} },
	} {
		source := fakesource.New(t).Source
		config := Config{Kube: fake.NewSimpleClientset(), Functions: source, Environments: source, Resolver: resolver.New(), InstanceID: current}
		edit(&config)
		if _, err := New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %s", err, want)
		}
	}
}
