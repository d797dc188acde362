package embedding

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/follower"
	"github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

var (
	env     *testenv.Env
	managed = map[string]string{v1alpha1.LabelManaged: "true"}
)

func TestMain(m *testing.M) {
	testenv.Main(m, &env, testenv.Options{Install: true, Setup: func(t testing.TB, env *testenv.Env) {
		env.ApplyFile(t, "examples/embedded/crds.yaml")
		env.ApplyFile(t, "examples/embedded/rbac.yaml")
		env.WaitAllowed(t, testenv.Access{User: testenv.ServiceAccountUser(standin.Namespace, "embedded"), Verb: "list", Resource: "namespaces"})
	}})
}

// embeddedConfig has the rights that the guide asks for, and no more.
func embeddedConfig(t testing.TB) *rest.Config {
	config := env.ServiceAccountConfig(t, standin.Namespace, "embedded")
	config.QPS = -1
	return config
}

// process stands for a process that embeds a Follower.
type process struct {
	*follower.Follower
	proxy *faultproxy.Proxy
	logs  *observer.ObservedLogs
	stop  func()
}

func newProcess(t testing.TB, config follower.Config) *process {
	t.Helper()
	core, logs := observer.New(zap.InfoLevel)
	p := &process{proxy: env.Proxy(t), logs: logs}
	proxied := p.proxy.Config(embeddedConfig(t))
	config.Kube, config.Tenancy = kubernetes.NewForConfigOrDie(proxied), versioned.NewForConfigOrDie(proxied)
	config.Logger, config.LeaseNamespace = zap.New(core), standin.Namespace
	var err error
	p.Follower, err = follower.New(config)
	testenv.Must(t, err)
	return p
}

// start runs the Follower until stop, or the end of the test.
func (p *process) start(t testing.TB, subscribers ...component.Component) *process {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := p.Run(ctx, subscribers...); err != nil {
			t.Error(err)
		}
	})
	p.stop = func() { cancel(); running.Wait() }
	t.Cleanup(func() {
		if p.stop(); t.Failed() {
			for _, line := range p.logs.All() {
				t.Log(p.Instance(), line.Message, line.ContextMap())
			}
		}
	})
	return p
}

func (p *process) waitMember(t testing.TB, namespace string, want bool) {
	t.Helper()
	waitEqual(t, "the resolver to hold "+namespace, want, func() bool { return p.Resolver().Has(namespace) })
}

func waitEqual[T comparable](t testing.TB, what string, want T, get func() T) {
	t.Helper()
	testenv.Eventually(t, what, func() error {
		if got := get(); got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
		return nil
	})
}

// probe is a subscriber that notes its calls.
type probe struct {
	name string
	// behave gives the result of a call. Nil succeeds.
	behave func(ctx context.Context, method, namespace string) error

	mu    sync.Mutex
	calls []call
}

type call struct {
	method string
	tenant component.Tenant
}

func (p *probe) Name() string { return p.name }

func (p *probe) Add(ctx context.Context, tenant component.Tenant) error {
	return p.called(ctx, call{"add", tenant})
}

func (p *probe) Resync(ctx context.Context, tenant component.Tenant) error {
	return p.called(ctx, call{"resync", tenant})
}

func (p *probe) Remove(ctx context.Context, tenant component.Tenant) error {
	return p.called(ctx, call{"remove", tenant})
}

func (p *probe) called(ctx context.Context, c call) error {
	p.mu.Lock()
	p.calls = append(p.calls, c)
	p.mu.Unlock()
	if p.behave == nil {
		return nil
	}
	return p.behave(ctx, c.method, c.tenant.Namespace)
}

func (p *probe) callsFor(namespace string) []call {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.calls), func(c call) bool { return c.tenant.Namespace != namespace })
}

// waitCalls waits until the adds and removes for a namespace are exactly these.
func (p *probe) waitCalls(t testing.TB, namespace string, want ...call) {
	t.Helper()
	waitEqual(t, "the calls to "+p.name, fmt.Sprint(want), func() string {
		return fmt.Sprint(slices.DeleteFunc(p.callsFor(namespace), func(c call) bool { return c.method == "resync" }))
	})
}

// createNamespace makes a namespace, and returns it as a tenant.
func createNamespace(t testing.TB, name string, labels map[string]string) component.Tenant {
	t.Helper()
	return component.Tenant{Namespace: name, UID: env.CreateNamespace(t, name, labels).UID}
}

func offboarded(tenant *v1alpha1.TenantNamespace) { tenant.Spec.State = v1alpha1.StateOffboarded }
