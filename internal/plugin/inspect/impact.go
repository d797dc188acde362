package inspect

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/access"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/entries"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

// Impact is what offboarding a tenant stops, deletes and puts back.
type Impact struct {
	Routes        []string `json:"routes,omitempty"`
	Timers        []string `json:"timers,omitempty"`
	Watches       []string `json:"watches,omitempty"`
	ScaledObjects []string `json:"scaledObjects,omitempty"`
	Connectors    []string `json:"connectors,omitempty"`
	Pools         []string `json:"pools,omitempty"`
	Functions     []string `json:"functions,omitempty"`
	Services      []string `json:"services,omitempty"`
	Autoscalers   []string `json:"autoscalers,omitempty"`
	Pods          []string `json:"pods,omitempty"`
	Builders      []string `json:"builders,omitempty"`
	// Members lose their roles.
	Members []string `json:"members,omitempty"`
	// Revoked are the objects that the controller made for the tenant, and every FissionTenant that names it.
	Revoked []string `json:"revoked,omitempty"`
	// Namespace holds the labels and annotations that go, or get back the value that they had before the guardrails.
	Namespace []entries.Change `json:"namespace,omitempty"`
	Warnings  []string         `json:"warnings,omitempty"`
	// StillServedBy is what would have Fission go on serving the tenant, and so fail the offboarding.
	StillServedBy v1alpha1.ServingSource `json:"stillServedBy,omitempty"`
}

var deployments = appsv1.SchemeGroupVersion.WithResource("deployments")

// Effect is one thing that offboarding does.
type Effect struct {
	Verb, Noun string
	// Names points to the field of an Impact that lists what it is done to.
	Names func(*Impact) *[]string

	// The rest says how to find those by their metadata. Without a resource, Preview finds them otherwise.
	resource schema.GroupVersionResource
	selector string
	matches  func(metav1.Object) bool
}

// Effects are in the order in which they are shown.
var Effects = []Effect{
	{Verb: "stops", Noun: "route", Names: func(i *Impact) *[]string { return &i.Routes }},
	{"stops", "timer", func(i *Impact) *[]string { return &i.Timers }, fission.GroupVersion.WithResource(fission.ResourceTimers), "", nil},
	{"stops", "watch trigger", func(i *Impact) *[]string { return &i.Watches }, fission.GroupVersion.WithResource(fission.ResourceWatches), "", nil},
	{"pauses", "ScaledObject", func(i *Impact) *[]string { return &i.ScaledObjects }, fission.ScaledObjects, "", fission.OfQueueTrigger},
	{"scales to zero", "queue connector", func(i *Impact) *[]string { return &i.Connectors }, deployments, "", fission.OfQueueTrigger},
	{"scales to zero", "pool", func(i *Impact) *[]string { return &i.Pools }, deployments, fission.SelectPools, nil},
	{"deletes", "function Deployment", func(i *Impact) *[]string { return &i.Functions }, deployments, fission.SelectFunctionLoads, nil},
	{"deletes", "function Service", func(i *Impact) *[]string { return &i.Services }, services, fission.SelectFunctionLoads, nil},
	{"deletes", "autoscaler", func(i *Impact) *[]string { return &i.Autoscalers }, autoscalers, fission.SelectFunctionLoads, nil},
	{"deletes", "specialised pod", func(i *Impact) *[]string { return &i.Pods }, pods, fission.SelectSpecialisedPods, nil},
	{"deletes", "builder", func(i *Impact) *[]string { return &i.Builders }, deployments, fission.SelectBuilders, nil},
	{Verb: "revokes", Noun: "role", Names: func(i *Impact) *[]string { return &i.Members }},
	{Verb: "removes", Noun: "tenancy object", Names: func(i *Impact) *[]string { return &i.Revoked }},
}

var (
	services    = corev1.SchemeGroupVersion.WithResource("services")
	pods        = corev1.SchemeGroupVersion.WithResource("pods")
	autoscalers = autoscalingv2.SchemeGroupVersion.WithResource("horizontalpodautoscalers")
)

// Preview works out, by tenant, what offboarding would do, and writes nothing. What it
// cannot read becomes a warning. A nil installation shows no hazards.
func Preview(ctx context.Context, client *cluster.Client, installation *fission.Installation, tenants []*v1alpha1.TenantNamespace) map[string]*Impact {
	impacts, torn := map[string]*Impact{}, map[string]*Impact{}
	for _, tenant := range tenants {
		impacts[tenant.Name] = &Impact{}
		if tenant.Spec.RemovalStrategy == v1alpha1.RemovalStrategyTrackOnly {
			impacts[tenant.Name].warn("removalStrategy is TrackOnly: every object stays, and Fission may go on serving the namespace.")
		} else {
			torn[tenant.Name] = impacts[tenant.Name]
		}
	}
	names := slices.Sorted(maps.Keys(torn))
	if len(names) == 0 {
		return impacts
	}
	unread := func(what string, err error) {
		for _, impact := range torn {
			if err != nil {
				impact.warn(fmt.Sprintf("Its %s could not be read, and may be affected too: %v", what, err))
			}
		}
	}

	triggers, err := client.Triggers(ctx, names...)
	unread("routes", err)
	for _, trigger := range slices.DeleteFunc(triggers, standing.Parked) {
		impact := torn[trigger.Namespace]
		impact.Routes = append(impact.Routes, fmt.Sprintf("%s (%s)", trigger.Name, Route(trigger.Spec)))
	}
	for _, effect := range Effects {
		if effect.resource.Empty() {
			continue
		}
		found, err := client.Metadata(ctx, effect.resource, metav1.ListOptions{LabelSelector: effect.selector}, names...)
		unread(effect.Noun+"s", err)
		for name, objects := range found {
			*effect.Names(torn[name]) = cluster.Names(slices.DeleteFunc(objects, func(object metav1.Object) bool {
				return effect.matches != nil && !effect.matches(object)
			}))
		}
	}
	inventory := client.Inventory(ctx, names...)
	unread("RoleBindings", inventory.Unread[plan.KindRoleBinding])
	namespaces, err := client.Namespaces(ctx, names...)
	unread("namespace", err)
	for _, tenant := range tenants {
		if impact := torn[tenant.Name]; impact != nil {
			impact.addTenancy(tenant, namespaces[tenant.Name], inventory)
			impact.addHazards(inventory.Standing(tenant, namespaces[tenant.Name], installation))
		}
	}
	return impacts
}

// addTenancy adds what the controller itself gave the tenant. The namespace may be nil.
func (i *Impact) addTenancy(tenant *v1alpha1.TenantNamespace, namespace *corev1.Namespace, inventory *cluster.Inventory) {
	var bindings []*rbacv1.RoleBinding
	for _, object := range inventory.ByNamespace[tenant.Name] {
		if marks.OwnerOf(object) != marks.Ours && object.Kind != cluster.KindFissionTenant {
			continue
		}
		if object.GetName() == plan.WatcherBinding && len(i.Watches) > 0 {
			i.warn(object.String() + " " + watcherStays + ".")
			continue
		}
		i.Revoked = append(i.Revoked, object.String())
		if binding, ok := object.Object.(*rbacv1.RoleBinding); ok {
			bindings = append(bindings, binding)
		}
	}
	slices.Sort(i.Revoked)
	for _, grant := range access.Of(tenant, nil, bindings) {
		i.Members = append(i.Members, fmt.Sprintf("%s of %s %s", grant.Role, grant.Kind, grant.Subject()))
	}
	if namespace == nil {
		return
	}
	restored, _ := plan.EditNamespace(namespace, v1alpha1.Guardrails{}, tenant.Status.Additions...) // Taking entries off always fits.
	i.Namespace = entries.Compare(metadataOf(namespace), metadataOf(restored))
}

// metadataOf leaves out the controller's own notes.
func metadataOf(namespace *corev1.Namespace) entries.Entries {
	annotations := maps.Clone(namespace.Annotations)
	delete(annotations, v1alpha1.AnnotationGuardrails)
	return entries.Entries{}.Add("labels", namespace.Labels).Add("annotations", annotations)
}

func (i *Impact) addHazards(facts standing.Facts) {
	if facts.Fission == nil {
		return
	}
	if source, message := facts.StillServed(); source != "" {
		i.StillServedBy = source
		i.warn("None of this happens yet. " + message)
	}
	for _, hazard := range facts.Hazards(true) {
		i.warn(hazard.Message)
	}
}

func (i *Impact) warn(text string) { i.Warnings = append(i.Warnings, text) }

// Methods returns the HTTP methods of a trigger, in upper case and sorted.
func Methods(spec fission.TriggerSpec) []string {
	methods := strings.Fields(strings.ToUpper(spec.Method + " " + strings.Join(spec.Methods, " ")))
	slices.Sort(methods)
	return slices.Compact(methods)
}

// Route describes the requests that a trigger serves.
func Route(spec fission.TriggerSpec) string {
	path := spec.RelativeURL
	if spec.Prefix != "" {
		path = spec.Prefix + "*"
	}
	return cmp.Or(strings.Join(Methods(spec), ","), "no method") + " " + spec.Host + path
}
