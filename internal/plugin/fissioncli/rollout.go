package fissioncli

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// longestRollout is how long a function's new pods get to take over from those with the former code.
const longestRollout = 3 * time.Minute

// running is the code that a tenant's functions name, and the pods that serve them.
type running struct {
	// code has each Function's reference to its Package, by the Function's name.
	code map[string]string
	// pods has the name of each pod's Function.
	pods map[types.UID]string
}

func (p *proxy) readRunning(ctx context.Context) (running, error) {
	now := running{map[string]string{}, map[types.UID]string{}}
	functions, err := p.client.Fission.Objects(fission.ResourceFunctions, p.Tenant).List(ctx, metav1.ListOptions{})
	if err != nil {
		return now, err
	}
	for _, function := range functions.Items {
		var spec struct {
			Package struct{ PackageRef json.RawMessage }
		}
		_ = json.Unmarshal(function.Spec, &spec) // A container has no Package.
		now.code[function.Name] = string(spec.Package.PackageRef)
	}
	pods, err := p.client.Kube.CoreV1().Pods(p.Tenant).List(ctx, metav1.ListOptions{LabelSelector: fission.LabelFunction})
	for _, pod := range pods.Items {
		if pod.DeletionTimestamp == nil && pod.Status.Phase == corev1.PodRunning {
			now.pods[pod.UID] = pod.Labels[fission.LabelFunction]
		}
	}
	return now, err
}

// noteRunning notes what runs, just before the CLI's first write of a Package or a Function.
func (p *proxy) noteRunning(ctx context.Context) {
	if p.before.Load() == nil {
		// Where this cannot be read, the write is about to fail and say why.
		before, _ := p.readRunning(ctx)
		p.before.CompareAndSwap(nil, &before)
	}
}

// awaitRollout waits until Fission has retired each pod whose function has had its code changed. Those answer until then.
func (p *proxy) awaitRollout(ctx context.Context) error {
	before := p.before.Load()
	if before == nil || len(before.pods) == 0 {
		return nil
	}
	behind := "a function"
	err := wait.PollUntilContextTimeout(ctx, time.Second/4, longestRollout, true, func(ctx context.Context) (bool, error) {
		now, err := p.readRunning(ctx)
		for pod, function := range before.pods {
			if now.pods[pod] != "" && now.code[function] != "" && now.code[function] != before.code[function] {
				behind = "function " + function
				return false, nil
			}
		}
		return err == nil, nil
	})
	if err != nil {
		return fmt.Errorf("the change is stored, but pods of %s still serve the former code: see `kubectl get pods -n %s`", behind, p.Tenant)
	}
	return nil
}
