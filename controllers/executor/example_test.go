package executor_test

import (
	"context"
	"fmt"
	"log"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"
	"k8s.io/client-go/tools/cache"
	framework "k8s.io/client-go/tools/cache/testing"

	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/executor"
	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
	"github.com/fission-tenancy/fission-tenancy/controllers/resolver"
)

func Example() {
	podOf := func(function string) *corev1.Pod {
		return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
			Namespace: "team-a", Name: function,
			Labels:      map[string]string{"executorType": "poolmgr", "managed": "false", "functionUid": function},
			Annotations: map[string]string{"executorInstanceId": "previous"},
		}}
	}
	kube := fake.NewClientset(podOf("hello"), podOf("deleted-meanwhile"))
	// In a real process, these come from fissionapi.NewSources.
	functions, environments := framework.NewFakeControllerSource(), framework.NewFakeControllerSource()
	defer functions.Shutdown()
	defer environments.Shutdown()
	functions.Add(&fissionapi.Function{ObjectMeta: metav1.ObjectMeta{Namespace: "team-a", Name: "hello", UID: "hello"}})

	workloads, err := executor.New(executor.Config{
		Kube:         kube,
		Functions:    func(string) cache.ListerWatcher { return functions },
		Environments: func(string) cache.ListerWatcher { return environments },
		Resolver:     resolver.New("team-a"),
		InstanceID:   "this-one",
	})
	if err != nil {
		log.Print(err)
		return
	}
	defer workloads.Stop()

	// In a real process, a follower.Follower keeps the resolver and calls Add.
	ctx := context.Background()
	if err := workloads.Add(ctx, component.Tenant{Namespace: "team-a"}); err != nil {
		log.Print(err)
	}
	pods, _ := kube.CoreV1().Pods("team-a").List(ctx, metav1.ListOptions{})
	for _, pod := range pods.Items {
		fmt.Println(pod.Name, "belongs to", pod.Annotations["executorInstanceId"])
	}
	// Output: hello belongs to this-one
}
