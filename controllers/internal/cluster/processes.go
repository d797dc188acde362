package cluster

import (
	"context"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	coreinformers "k8s.io/client-go/informers/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// Processes tells what Fission's running processes know, which is only what was so when they started.
// Its watches are of Fission's namespace alone, and start when they are first read.
type Processes struct {
	namespace string
	pods      *watch.Cache[*corev1.Pod]
	masters   *watch.ByName[*corev1.Secret]

	mu sync.Mutex
	// started is what the tenants were last woken for.
	started [3]time.Time
}

func newProcesses(c *Cluster) *Processes {
	p := &Processes{
		namespace: c.FissionNamespace,
		pods: watch.New(c.Watches, watch.Source[*corev1.Pod]{
			Resource: "pods", Labels: fission.SelectOwnPods, Trim: fission.TrimOwnPod,
			Informer: watch.Namespaced(coreinformers.NewFilteredPodInformer, c.Watching.Kube, c.FissionNamespace),
		}),
		masters: watch.NewByName(c.Watches, watch.Source[*corev1.Secret]{
			Resource: "secrets", Informer: watch.Namespaced(coreinformers.NewFilteredSecretInformer, c.Watching.Kube, c.FissionNamespace),
			// The managed fields stay, since they say when the master was written.
			Trim: func(*corev1.Secret) {},
		}, func(string) { c.Wake.All() }),
	}
	p.pods.OnChange(func(string) {
		p.mu.Lock()
		defer p.mu.Unlock()
		pods := p.pods.All()
		started := [3]time.Time{
			fission.RunsSince(pods, fission.Storage), fission.RunsSince(pods, v1alpha1.ComponentExecutor), fission.RunsSince(pods, v1alpha1.ComponentBuilderMgr),
		}
		if !slices.EqualFunc(started[:], p.started[:], time.Time.Equal) {
			p.started = started
			c.Wake.All()
		}
	})
	return p
}

// Since is when the oldest process of a component that fission.SelectOwnPods selects started. It is zero where none runs.
func (p *Processes) Since(ctx context.Context, component string) (time.Time, error) {
	err := p.pods.Sync(ctx)
	return fission.RunsSince(p.pods.All(), component), err
}

// Masters reads the master keys. They are empty where their Secret is missing.
func (p *Processes) Masters(ctx context.Context, at fission.Master) (fission.Masters, error) {
	secret, found, err := p.masters.Get(ctx, p.namespace, at.Secret)
	if err != nil || !found {
		return fission.Masters{}, err
	}
	err = p.pods.Sync(ctx)
	return at.Read(secret, p.pods.All()), err
}
