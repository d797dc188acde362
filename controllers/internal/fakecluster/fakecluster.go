// Package fakecluster runs the controller's caches on fake clients, for the quick tests of its packages.
// Those clients check no right, schema or precondition. The tests under test/ have a real API server for that.
package fakecluster

import (
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"
	kubefake "k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/server/metrics"
	tenancyfake "github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/fake"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

// Cluster is a cluster.Cluster on fake clients.
type Cluster struct {
	*cluster.Cluster
	Kinds *apply.Kinds
	fakes []*clienttesting.Fake
}

// New makes a Cluster that has some objects. Make what is to be tested, and then call Run.
func New(settings cluster.Settings, objects ...runtime.Object) *Cluster {
	var builtIn, tenants []runtime.Object
	for _, object := range objects {
		object.(metav1.Object).SetResourceVersion("1")
		if _, isTenant := object.(*v1alpha1.TenantNamespace); isTenant {
			tenants = append(tenants, object)
		} else {
			builtIn = append(builtIn, object)
		}
	}
	kube, tenancy := kubefake.NewSimpleClientset(builtIn...), tenancyfake.NewSimpleClientset(tenants...)

	// The caches order what they see by its version.
	var version atomic.Int64
	stamp := func(action clienttesting.Action) (bool, runtime.Object, error) {
		if write, hasObject := action.(clienttesting.CreateAction); hasObject {
			write.GetObject().(metav1.Object).SetResourceVersion(strconv.FormatInt(version.Add(1)+1e6, 10))
		}
		return false, nil, nil
	}
	kube.PrependReactor("*", "*", stamp)
	tenancy.PrependReactor("*", "*", stamp)
	kube.PrependWatchReactor("*", copyingWatch(kube.Tracker()))
	tenancy.PrependWatchReactor("*", copyingWatch(tenancy.Tracker()))

	settings.Workers, settings.FissionNamespace = 1, "fission"
	apis := cluster.APIs{Kube: kube, Tenancy: tenancy}
	shared := cluster.New(settings, &cluster.Clients{APIs: apis, Watching: apis}, zap.NewNop(), metrics.New())
	return &Cluster{Cluster: shared, Kinds: apply.NewKinds(shared), fakes: []*clienttesting.Fake{&kube.Fake, &tenancy.Fake}}
}

// copyingWatch gives each event an object of its own. The caches trim what they get, and the tracker hands out some that it keeps.
func copyingWatch(tracker clienttesting.ObjectTracker) clienttesting.WatchReactionFunc {
	return func(action clienttesting.Action) (bool, watch.Interface, error) {
		events, err := tracker.Watch(action.GetResource(), action.GetNamespace(), action.(clienttesting.WatchActionImpl).ListOptions)
		if err != nil {
			return true, nil, err
		}
		return true, watch.Filter(events, func(event watch.Event) (watch.Event, bool) { return *event.DeepCopy(), true }), nil
	}
}

// Run runs the watches until the test ends, and returns once the tenants and the namespaces are known.
func (c *Cluster) Run(t *testing.T) {
	t.Helper()
	var running sync.WaitGroup
	running.Go(func() { c.Watches.Run(t.Context()) })
	t.Cleanup(running.Wait)
	if !c.Informed(t.Context()) {
		t.Fatal(c.Watches.Err())
	}
}

// Scope is that of a sync of a tenant, in a cluster without Fission or profiles.
func (c *Cluster) Scope(t *testing.T, tenant *v1alpha1.TenantNamespace) *apply.Scope {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: tenant.Name}}
	facts := plan.ProfileFacts{Tenant: tenant}
	in := plan.Input{
		Tenant: tenant, Namespace: namespace, Guardrails: plan.Resolve(facts), Fission: fission.Detect(c.FissionNamespace, nil, nil),
		Bindings: map[string]*rbacv1.RoleBinding{}, ClusterRoles: sets.New[string](),
	}
	for _, role := range plan.Roles {
		binding, _, err := c.Kinds.MemberBindings.Cache.Get(t.Context(), tenant.Name, plan.RoleName(role))
		if in.Bindings[plan.RoleName(role)] = binding; err != nil {
			t.Fatal(err)
		}
	}
	return &apply.Scope{
		Cluster: c.Cluster, Kinds: c.Kinds, Name: tenant.Name, Guardrails: in.Guardrails, Plan: in, Objects: plan.Objects(in),
		Facts: standing.Facts{Tenant: tenant, Before: tenant.Status, Namespace: namespace, Fission: in.Fission},
	}
}

// Writes returns the writes since its last call, sorted, each as "VERB RESOURCE NAME".
func (c *Cluster) Writes() []string {
	writes := sets.New[string]()
	for _, fake := range c.fakes {
		for _, action := range fake.Actions() {
			var name string
			switch write := action.(type) {
			case clienttesting.CreateAction:
				name = write.GetObject().(metav1.Object).GetName()
			case clienttesting.DeleteAction:
				name = write.GetName()
			case clienttesting.PatchAction:
				name = write.GetName()
			default:
				continue
			}
			writes.Insert(action.GetVerb() + " " + action.GetResource().Resource + " " + name)
		}
		fake.ClearActions()
	}
	return sets.List(writes)
}

// Role returns a ClusterRole that allows everything.
func Role(name string) *rbacv1.ClusterRole {
	all := []string{"*"}
	return &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: name}, Rules: []rbacv1.PolicyRule{{Verbs: all, APIGroups: all, Resources: all}}}
}
