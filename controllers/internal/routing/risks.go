package routing

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

func (r *Routing) watchTriggers() {
	c := r.cluster
	r.triggers = watch.New(c.Watches, watch.Source[*fission.Trigger]{
		Resource: fission.ResourceTriggers, Definition: c.Definition(fission.ResourceTriggers + "." + fission.GroupVersion.Group),
		Lister: cluster.Lister[fission.Trigger](c, fission.GroupVersion.WithResource(fission.ResourceTriggers), c.Watching.Fission.Triggers(metav1.NamespaceAll)),
		Tenant: watch.InNamespace[*fission.Trigger],
		Trim: func(t *fission.Trigger) {
			t.ObjectMeta = watch.Essentials(t.ObjectMeta)
			t.Status = fission.TriggerStatus{}
			routes.Trim(t)
		},
		Matters: func(before, after *fission.Trigger) bool { return before.Generation != after.Generation },
	})
	r.triggers.OnChange(func(namespace string) {
		r.queue.Add(namespace)
		c.Wake.Bulk(namespace)
	})
	r.triggers.Start()
}

func (r *Routing) watchPolicy() {
	c := r.cluster
	for _, resource := range []string{"validatingadmissionpolicies", "validatingadmissionpolicybindings"} {
		part := watch.New(c.Watches, watch.Source[*metav1.PartialObjectMetadata]{
			Resource: resource, Fields: fields.OneTermEqualSelector("metadata.name", routes.PolicyName).String(),
			Lister:  c.MetadataLister(admissionv1.SchemeGroupVersion.WithResource(resource), metav1.NamespaceAll),
			Trim:    func(part *metav1.PartialObjectMetadata) { part.Annotations, part.ManagedFields = nil, nil },
			Matters: func(_, _ *metav1.PartialObjectMetadata) bool { return false },
		})
		part.OnChange(func(string) { c.Wake.All() })
		part.Start()
		r.policy = append(r.policy, part)
	}
}

// scanAll scans every namespace that has triggers, once. Without that, a new leader would clear a warning and raise it again.
func (r *Routing) scanAll(ctx context.Context) error {
	if err := r.triggers.Sync(ctx); err != nil {
		return err
	}
	r.firstScan.Lock()
	defer r.firstScan.Unlock()
	if r.scanned {
		return nil
	}
	r.refresh(ctx)
	namespaces := sets.New[string]()
	for _, trigger := range r.triggers.All() {
		namespaces.Insert(trigger.Namespace)
	}
	for namespace := range namespaces {
		r.scan(namespace)
	}
	r.scanned = true
	return nil
}

// scan notes what the triggers of a namespace claim outside its routes, and wakes the tenants that this concerns.
func (r *Routing) scan(namespace string) {
	r.mu.Lock()
	own := r.registry.Answer(namespace).Routes
	r.mu.Unlock()
	var claims []routes.Claim
	for _, trigger := range slices.DeleteFunc(r.triggers.In(namespace), standing.Parked) {
		claims = append(claims, routes.Outside(trigger, own)...)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for tenant := range r.registry.ReachedBy(r.trespasses.Set(namespace, claims)) {
		r.cluster.Wake.Bulk(tenant)
	}
}

// Intrudes says whether a trigger lies inside the routes of another tenant, while its own is confined to its routes.
func (r *Routing) Intrudes(trigger *fission.Trigger) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	own := r.registry.Answer(trigger.Namespace)
	return !own.Anywhere && r.registry.ReachedBy(routes.Outside(trigger, own.Routes)).Delete(trigger.Namespace).Len() > 0
}

// Risks says what puts a tenant's routes at risk, or what of the tenant's puts others' at risk. The warning has no reason where nothing does.
func (r *Routing) Risks(ctx context.Context, tenant string, held routes.Answer) (status.Warning, error) {
	warning := status.Warning{Condition: v1alpha1.ConditionRoutesAtRisk}
	add := func(reason, sentence string) {
		warning.Reason, warning.Message = cmp.Or(warning.Reason, reason), strings.TrimSpace(warning.Message+" "+sentence)
	}
	if err := status.Worst(r.scanAll(ctx), r.policy[0].Sync(ctx), r.policy[1].Sync(ctx), r.syncPublished(ctx)); err != nil {
		return warning, err
	}

	if len(r.policy[0].All()) == 0 || len(r.policy[1].All()) == 0 {
		add(v1alpha1.ReasonRoutesNotEnforced, "Nothing enforces the tenant's routes, because the admission policy "+routes.PolicyName+
			" or its binding is missing. Install the chart with security.admissionPolicies=true.")
	}
	var outside, unpublished []string
	for _, trigger := range slices.DeleteFunc(r.triggers.In(tenant), standing.Parked) {
		if claims := routes.Outside(trigger, held.Routes); len(claims) > 0 && !held.Anywhere {
			outside = append(outside, fmt.Sprintf("%s (%s)", trigger.Name, claims[0]))
		}
		if r.nameTaken(trigger) {
			unpublished = append(unpublished, trigger.Name)
		}
	}
	if len(outside) > 0 {
		add(v1alpha1.ReasonTriggerOutsideRoutes, "These HTTPTriggers lie outside the tenant's routes, and go on serving until you move or delete them: "+status.Names(outside)+".")
	}
	if len(unpublished) > 0 {
		add(v1alpha1.ReasonIngressNameTaken, "Fission names an Ingress or HTTPRoute after its trigger alone, and somebody else's has the name of these HTTPTriggers. "+
			"They are not published until you give them other names: "+status.Names(unpublished)+".")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.trespasses.Into(tenant, held.Routes) {
		// The tenant's members read this, so it does not say whose.
		add(v1alpha1.ReasonForeignTrigger, "An HTTPTrigger of another namespace lies inside the tenant's routes, and can take its requests. `kubectl tenancy doctor` names it.")
	}
	return warning, nil
}
