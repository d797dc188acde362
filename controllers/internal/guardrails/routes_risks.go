package guardrails

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
)

// triggersNamed is how many triggers a message names.
const triggersNamed = 10

// routeRisks finds where requests can go elsewhere than the table says. Its watches start only once there is a table.
type routeRisks struct {
	cluster  *cluster.Cluster
	triggers *watch.Cache[*fission.Trigger]
	// policy has the watches of the admission policy and of its binding.
	policy []*watch.Cache[*metav1.PartialObjectMetadata]
	// edited has the namespaces whose triggers have changed since they were scanned.
	edited sync.Map

	// scanning is held for a whole scan, and mu, which every sync takes, only to file one result.
	scanning sync.Mutex

	mu        sync.Mutex
	scannedBy *routes.Table
	trespass  map[string]trespass
	// invaders counts, for each tenant, the namespaces with a trigger inside its routes.
	invaders map[string]int
}

// trespass tells of one namespace's triggers that the policy would refuse now.
type trespass struct{ triggers, invaded []string }

func newRouteRisks(c *cluster.Cluster, askForScan func()) *routeRisks {
	r := &routeRisks{cluster: c, trespass: map[string]trespass{}, invaders: map[string]int{}}
	r.triggers = watch.New(c.Watches, watch.Source[*fission.Trigger]{
		Resource: fission.ResourceTriggers, Definition: c.Definition(fission.ResourceTriggers + "." + fission.GroupVersion.Group),
		Informer: watch.Ungenerated(c.Watching.Fission.Triggers(metav1.NamespaceAll), &fission.Trigger{}),
		Tenant:   watch.InNamespace[*fission.Trigger],
		Trim: func(t *fission.Trigger) {
			t.ObjectMeta = metav1.ObjectMeta{Namespace: t.Namespace, Name: t.Name, ResourceVersion: t.ResourceVersion, Generation: t.Generation}
			t.Status = fission.TriggerStatus{}
		},
		Matters: func(before, after *fission.Trigger) bool { return before.Generation != after.Generation },
	})
	r.triggers.OnChange(func(namespace string) {
		r.edited.Store(namespace, true)
		askForScan()
	})
	for _, resource := range []string{"validatingadmissionpolicies", "validatingadmissionpolicybindings"} {
		part := watch.New(c.Watches, watch.Source[*metav1.PartialObjectMetadata]{
			Resource: resource, Fields: fields.OneTermEqualSelector("metadata.name", routes.PolicyName).String(),
			Informer: watch.Ungenerated(c.Watching.Metadata.Resource(admissionv1.SchemeGroupVersion.WithResource(resource)), &metav1.PartialObjectMetadata{}),
			Matters:  func(_, _ *metav1.PartialObjectMetadata) bool { return false },
		})
		part.OnChange(func(string) { c.Wake.All() })
		r.policy = append(r.policy, part)
	}
	return r
}

// watch starts the watches. A standby calls it too, so that it has no triggers to list when it takes over.
func (r *routeRisks) watch() {
	r.triggers.Start()
	for _, part := range r.policy {
		part.Start()
	}
}

// scan judges the triggers that have changed, or all if the table has, and wakes the tenants that this concerns.
func (r *routeRisks) scan(ctx context.Context, source *routeTable) error {
	hadRoutes := !source.current().Empty()
	if hadRoutes {
		if err := r.triggers.Sync(ctx); err != nil {
			return err
		}
	}
	r.scanning.Lock()
	defer r.scanning.Unlock()
	table, namespaces := source.current().Table, sets.New[string]()
	if !hadRoutes && !table.Empty() {
		return nil // The triggers may not be listed yet. The new table has asked for a scan of its own.
	}
	for namespace := range r.edited.Range {
		r.edited.Delete(namespace)
		namespaces.Insert(namespace.(string))
	}
	if table != r.scannedBy {
		namespaces.Insert(slices.Collect(maps.Keys(r.trespass))...)
		for _, trigger := range r.triggers.All() {
			namespaces.Insert(trigger.Namespace)
		}
	}

	for namespace := range namespaces {
		var now trespass
		invaded := sets.New[string]()
		for _, trigger := range r.triggers.In(namespace) {
			if claim, refused := table.Refused(trigger); refused && !plan.Parked(trigger) {
				now.triggers = append(now.triggers, fmt.Sprintf("%s (%s)", trigger.Name, claim))
				invaded.Insert(table.Invaded(trigger)...)
			}
		}
		now.invaded = sets.List(invaded)
		r.mu.Lock()
		was := r.trespass[namespace]
		if r.trespass[namespace] = now; len(now.triggers) == 0 {
			delete(r.trespass, namespace)
		}
		if !slices.Equal(was.triggers, now.triggers) {
			r.cluster.Wake.Bulk(namespace)
		}
		for tenant := range invaded.SymmetricDifference(sets.New(was.invaded...)) {
			if invaded.Has(tenant) {
				r.invaders[tenant]++
			} else if r.invaders[tenant]--; r.invaders[tenant] == 0 {
				delete(r.invaders, tenant)
			}
			r.cluster.Wake.Bulk(tenant)
		}
		r.mu.Unlock()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.scannedBy = table
	return nil
}

// of says what puts a tenant's routes at risk, or what of the tenant's puts others' at risk. The reason is empty where nothing does.
func (r *routeRisks) of(ctx context.Context, table *routeTable, tenant string) (reason, message string, err error) {
	r.mu.Lock()
	scannedBy := r.scannedBy
	r.mu.Unlock()
	// Later scans are a chore, which wakes whom they concern. Without the first, a restart would clear a warning and raise it again.
	if scannedBy == nil || (scannedBy.Empty() && !table.current().Empty()) {
		if err := r.scan(ctx, table); err != nil {
			return "", "", err
		}
	}
	r.mu.Lock()
	own, invaded := r.trespass[tenant].triggers, r.invaders[tenant] > 0
	r.mu.Unlock()

	var sentences []string
	add := func(why, sentence string) { reason, sentences = cmp.Or(reason, why), append(sentences, sentence) }
	if table.current().Of(tenant) != nil {
		for _, part := range r.policy {
			if err := part.Sync(ctx); err != nil {
				return "", "", err
			}
			if _, installed := part.Named(routes.PolicyName); !installed {
				add(v1alpha1.ReasonRoutesNotEnforced, "Nothing enforces the tenant's routes, because the admission policy "+routes.PolicyName+
					" or its binding is missing. Install the chart with security.admissionPolicies=true.")
				break
			}
		}
	}
	if len(own) > 0 {
		named := strings.Join(own[:min(len(own), triggersNamed)], ", ")
		if more := len(own) - triggersNamed; more > 0 {
			named += fmt.Sprintf(" and %d more", more)
		}
		add(v1alpha1.ReasonTriggerOutsideRoutes, "These HTTPTriggers lie outside the tenant's routes, or inside another's, and go on serving until you move or delete them: "+named+".")
	}
	if invaded {
		// The tenant's members read this, so it does not say whose.
		add(v1alpha1.ReasonForeignTrigger, "An HTTPTrigger of another namespace lies inside the tenant's routes, and can take its requests. `kubectl tenancy doctor` names it.")
	}
	return reason, strings.Join(sentences, " "), nil
}
