package follower

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/dispatch"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

// assumeStaticNamespaces has them served, with no UID, even if nothing can be read.
func (f *Follower) assumeStaticNamespaces() {
	for _, name := range f.config.StaticNamespaces {
		f.observe(name, &corev1.Namespace{}, nil)
	}
}

// depart keeps the last word of a deleted TenantNamespace, which the cache has already let go.
func (f *Follower) depart(tenant *v1alpha1.TenantNamespace) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if facts, known := f.facts[tenant.Name]; known && (facts.tenant == nil || facts.tenant.UID == tenant.UID) {
		facts.tenant, facts.departed = nil, tenant
		f.facts[tenant.Name] = facts
	}
}

// observeAll observes every name that is in the lists or was known before, and returns them. The caller holds mu.
func (f *Follower) observeAll(namespaceList []*corev1.Namespace, recordList []*v1alpha1.TenantNamespace) sets.Set[string] {
	f.listed = true
	namespaces, tenants := byName(namespaceList), byName(recordList)
	names := sets.KeySet(f.facts).Union(sets.KeySet(namespaces)).Union(sets.KeySet(tenants))
	for name := range names {
		f.observe(name, namespaces[name], tenants[name])
	}
	return names
}

func byName[T metav1.Object](objects []T) map[string]T {
	named := make(map[string]T, len(objects))
	for _, object := range objects {
		named[object.GetName()] = object
	}
	return named
}

// observe takes the current state of one name. The caller holds mu.
func (f *Follower) observe(name string, namespace *corev1.Namespace, tenant *v1alpha1.TenantNamespace) {
	now := facts{
		namespace: namespace,
		tenant:    tenant,
		static:    slices.Contains(f.config.StaticNamespaces, name),
		refused:   marks.Refusal(name, f.config.FissionNamespace, f.config.ControllerNamespace) != nil,
	}
	before := f.facts[name]
	if tenant == nil && namespace != nil && before.namespace != nil && before.namespace.UID == namespace.UID {
		now.departed = cmp.Or(before.tenant, before.departed)
	}
	if namespace == nil && tenant == nil {
		delete(f.facts, name)
	} else {
		f.facts[name] = now
	}
	goal := now.goal()
	// Only a removal found under way can be an earlier process's. Later ones follow this process's own Add.
	goal.Unfinished = goal.Unfinished && before.namespace == nil
	f.pursue(name, goal)
}

func (f *Follower) pursue(name string, goal dispatch.Goal) {
	if goal.Action == dispatch.Serve {
		f.resolver.Add(name)
	} else {
		f.resolver.Remove(name)
	}
	for _, subscriber := range f.subscribers {
		// The repair of a component's access changes its goal, which ends its backoff.
		own := goal
		own.Granted = goal.Granted && !f.facts[name].blocked(subscriber.Name())
		subscriber.Set(name, own)
	}
}
