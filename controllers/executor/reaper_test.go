package executor

import (
	"errors"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clienttesting "k8s.io/client-go/testing"

	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/fakesource"
)

// slack is more than two rounds of the reaper.
const slack = 12 * time.Second

func TestEachWorkloadIsReapedAtItsTimeout(t *testing.T) {
	workloads := []runtime.Object{
		specialisedPod("pod", current, "functionUid=pooled"),
		specialisedPod("impatient", current, "functionUid=impatient"),
		specialisedPod("retained-1", current, "functionUid=retains"),
		specialisedPod("retained-2", current, "functionUid=retains"),
		specialisedPod("shared", current, "functionUid=pooled,environmentUid=infinite"),
		specialisedPod("warm", current, "managed=true"),
		specialisedPod("unmarked", "", "functionUid=pooled"),
		deployment("pool", current, "executorType=poolmgr"),
		deployment("newdeploy", current, "executorType=newdeploy,functionUid=deployed"),
		deployment("container", current, "executorType=container,functionUid=contained"),
	}
	withExecutor(t, workloads, func(t *testing.T, f *fixture) {
		impatient, retains, deployed := function("impatient", Poolmgr), function("retains", Poolmgr), function("deployed", Newdeploy)
		impatient.Spec.IdleTimeout, retains.Spec.RetainPods, deployed.Spec.InvokeStrategy.ExecutionStrategy.MinScale = new(20), 1, 1
		for _, function := range []*fissionapi.Function{impatient, retains, deployed, function("pooled", Poolmgr), function("contained", Container)} {
			f.functions.In(team).Add(function)
		}
		f.environments.In(team).Add(&fissionapi.Environment{
			ObjectMeta: fakesource.Meta(team, "infinite"), Spec: fissionapi.EnvironmentSpec{AllowedFunctionsPerContainer: "infinite"},
		})
		fakesource.Must(t, f.Add, team)

		start := time.Now()
		for _, step := range []struct {
			at     time.Duration
			writes []string
		}{
			{20 * time.Second, []string{"delete impatient"}},
			{time.Minute, []string{"patch container"}},
			{2 * time.Minute, []string{"delete pod", "delete retained-1", "patch newdeploy"}},
			{time.Hour, nil},
		} {
			time.Sleep(time.Until(start.Add(step.at - time.Second)))
			f.expectWrites(t)
			time.Sleep(slack)
			f.expectWrites(t, step.writes...)
		}
		for kind, want := range map[Type]int32{Newdeploy: 1, Container: 0} {
			if scaled, _ := f.Listers(kind).Deployments.Get(team, string(kind)); *scaled.Spec.Replicas != want {
				t.Errorf("%s has %d replicas, want %d", kind, *scaled.Spec.Replicas, want)
			}
		}
	})
}

func TestAWorkloadInUseIsNotIdle(t *testing.T) {
	pod := specialisedPod("pod", current, "functionUid=hello")
	withExecutor(t, []runtime.Object{pod}, func(t *testing.T, f *fixture) {
		if _, ok := f.Use(pod); ok {
			t.Error("Use took a pod of a namespace that is not followed")
		}
		fakesource.Must(t, f.Add, team)
		first, _ := f.Use(pod)
		second, ok := f.Use(pod)
		if !ok {
			t.Fatal("Use refused the pod")
		}
		first()
		first()
		time.Sleep(time.Hour)
		second()
		time.Sleep(2*time.Minute - time.Second)
		f.expectWrites(t)
		time.Sleep(slack)
		f.expectWrites(t, "delete pod")
	})
}

func TestAReapedPodTakesNoMoreRequests(t *testing.T) {
	pod := specialisedPod("pod", current, "functionUid=hello")
	withExecutor(t, []runtime.Object{pod}, func(t *testing.T, f *fixture) {
		// The first delete fails. The second starts the pod's grace period.
		deletes := 0
		f.kube.PrependReactor("delete", "pods", func(action clienttesting.Action) (bool, runtime.Object, error) {
			if deletes++; deletes == 1 {
				return true, nil, errors.New("refused")
			}
			terminating := pod.DeepCopy()
			terminating.DeletionTimestamp = &metav1.Time{}
			return true, nil, f.kube.Tracker().Update(action.GetResource(), terminating, team)
		})
		fakesource.Must(t, f.Add, team)
		for _, usable := range []bool{true, false, false} {
			time.Sleep(2*time.Minute + slack)
			done, ok := f.Use(pod)
			if done(); ok != usable {
				t.Fatalf("Use returned %t", ok)
			}
		}
		if f.Stop(); deletes != 2 {
			t.Errorf("the pod was deleted %d times, want 2", deletes)
		}
	})
}

func TestOnlyTenantsAreReaped(t *testing.T) {
	withExecutor(t, []runtime.Object{specialisedPod("pod", current, "functionUid=hello")}, func(t *testing.T, f *fixture) {
		fakesource.Must(t, f.Add, team)
		f.config.Resolver.Remove(team) // as under TrackOnly
		time.Sleep(time.Hour)
		f.config.Resolver.Add(team)
		time.Sleep(time.Minute)
		fakesource.Must(t, f.Remove, team)
		time.Sleep(time.Hour)
		f.expectWrites(t)

		fakesource.Must(t, f.Add, team)
		time.Sleep(2*time.Minute + slack)
		f.expectWrites(t, "delete pod")
	})
}
