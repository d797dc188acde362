package embedding

import (
	"context"
	"net/http"
	"sync"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/follower"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// No controller runs in these tests, so labelled namespaces get no TenantNamespace.

func TestPreRegistrationFillsTheResolverBeforeAnyCall(t *testing.T) {
	tenants := []component.Tenant{createNamespace(t, "pre-static", nil), createNamespace(t, "pre-declared", nil), createNamespace(t, "pre-labelled", managed)}
	env.CreateTenant(t, "pre-declared")
	createNamespace(t, "pre-plain", nil)
	createNamespace(t, "pre-offboarded", managed)
	env.CreateTenant(t, "pre-offboarded", offboarded)
	env.CreateTenant(t, "pre-missing", func(r *v1alpha1.TenantNamespace) { r.Spec.NamespacePolicy = v1alpha1.NamespacePolicyExisting })
	env.LabelNamespace(t, "kube-public", v1alpha1.LabelManaged, "true")
	defer env.LabelNamespace(t, "kube-public", v1alpha1.LabelManaged, "")

	p := newProcess(t, follower.Config{StaticNamespaces: []string{"pre-static"}})
	p.PreRegister(t.Context())
	for namespace, want := range map[string]bool{
		"pre-static": true, "pre-declared": true, "pre-labelled": true,
		"pre-plain": false, "pre-offboarded": false, "pre-missing": false, "kube-public": false,
	} {
		if p.Resolver().Has(namespace) != want {
			t.Errorf("Has(%q) = %t", namespace, !want)
		}
	}

	// The watch finds the same tenants, and a TenantNamespace for the labelled one. Neither adds one again.
	subscriber := &probe{name: "probe"}
	p.start(t, subscriber)
	env.CreateTenant(t, "pre-labelled")
	waitReports(t, "pre-labelled", "probe/"+p.Instance()+"=Ready")
	for _, tenant := range tenants {
		subscriber.waitCalls(t, tenant.Namespace, call{"add", tenant})
	}
}

func TestFailedPreRegistrationGoesOnWithTheStaticNamespaces(t *testing.T) {
	for name, fault := range map[string]faultproxy.Fault{
		"refused": faultproxy.Status(http.StatusForbidden, "not today"),
		"hung":    faultproxy.Hang(),
		"down":    faultproxy.Status(http.StatusServiceUnavailable, "not now"),
		"no-crd":  faultproxy.Status(http.StatusNotFound, "no such resource"),
	} {
		t.Run(name, func(t *testing.T) {
			static, labelled := createNamespace(t, name+"-static", nil), createNamespace(t, name+"-labelled", managed)
			p := newProcess(t, follower.Config{StaticNamespaces: []string{static.Namespace}, CallTimeout: time.Second, RetryInterval: time.Second})
			lift := p.proxy.Inject(faultproxy.Match{Resource: "tenantnamespaces"}, fault)

			p.PreRegister(t.Context())
			if got := p.Resolver().Snapshot(); len(got) != 1 || got[0] != static.Namespace {
				t.Errorf("the resolver holds %q", got)
			}
			if p.logs.FilterLevelExact(zap.WarnLevel).FilterMessageSnippet("Cannot pre-register").Len() != 1 {
				t.Error("there is no warning")
			}
			subscriber := &probe{name: "probe"}
			p.start(t, subscriber)
			unread := call{"add", component.Tenant{Namespace: static.Namespace}}
			subscriber.waitCalls(t, static.Namespace, unread)
			waitEqual(t, "a failed watch", true, func() bool { return p.logs.FilterMessageSnippet("Cannot watch").Len() > 0 })
			waitEqual(t, "Ready before any list", name == "no-crd", p.Ready)

			lift()
			subscriber.waitCalls(t, labelled.Namespace, call{"add", labelled})
			waitEqual(t, "Ready", true, p.Ready)
			subscriber.waitCalls(t, static.Namespace, unread)
		})
	}
}

func TestSubscribersRunInParallelAndAreResynced(t *testing.T) {
	tenant := createNamespace(t, "parallel", managed)
	proceed := make(chan struct{})
	release := sync.OnceFunc(func() { close(proceed) })
	defer release()
	held := func(_ context.Context, _, namespace string) error {
		if namespace == tenant.Namespace {
			<-proceed
		}
		return nil
	}
	first, second := &probe{name: "first", behave: held}, &probe{name: "second", behave: held}
	p := newProcess(t, follower.Config{ResyncInterval: 50 * time.Millisecond, CallTimeout: 2 * testenv.Timeout}).start(t, first, second)
	first.waitCalls(t, tenant.Namespace, call{"add", tenant})
	second.waitCalls(t, tenant.Namespace, call{"add", tenant})
	if p.Ready() {
		t.Error("Ready is true while a tenant is being added")
	}

	release()
	waitEqual(t, "Ready", true, p.Ready)
	waitEqual(t, "three resyncs", true, func() bool { return len(second.callsFor(tenant.Namespace)) > 3 })
}
