package inspect

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

// Impact is what offboarding a tenant stops.
type Impact struct {
	Routes    []string `json:"routes,omitempty"`
	Pools     []string `json:"pools,omitempty"`
	Functions []string `json:"functions,omitempty"`
	Pods      []string `json:"pods,omitempty"`
	Builders  []string `json:"builders,omitempty"`
	// Revoked are the objects that the controller made for the tenant.
	Revoked  []string `json:"revoked,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Preview works out what offboarding would do, and writes nothing. What it
// cannot read becomes a warning. A nil installation shows no hazards.
func Preview(ctx context.Context, client *cluster.Client, installation *fission.Installation, record *v1alpha1.TenantNamespace) Impact {
	var impact Impact
	if record.Spec.RemovalStrategy == v1alpha1.RemovalStrategyTrackOnly {
		impact.warn("removalStrategy is TrackOnly: every object stays, and Fission may go on serving the namespace.")
		return impact
	}
	name := record.Name
	triggers, err := client.Triggers(ctx, name)
	impact.unread("routes", err)
	for _, trigger := range triggers {
		if !Parked(trigger) {
			impact.Routes = append(impact.Routes, fmt.Sprintf("%s (%s)", trigger.Name, Route(trigger.Spec)))
		}
	}
	workloads := func(what string, resource schema.GroupVersionResource, selector string) []string {
		names, err := client.Names(ctx, resource, name, selector)
		impact.unread(what, err)
		return names
	}
	impact.Pools = workloads("pools", cluster.Deployments, fission.SelectPools)
	impact.Functions = workloads("function workloads", cluster.Deployments, fission.SelectFunctionLoads)
	impact.Pods = workloads("specialised pods", cluster.Pods, fission.SelectSpecialisedPods)
	impact.Builders = workloads("builders", cluster.Deployments, fission.SelectBuilders)

	inventory := client.Inventory(ctx, name)
	impact.unread("RoleBindings", inventory.Unread[cluster.KindRoleBinding])
	for _, object := range inventory.Ours(name) {
		impact.Revoked = append(impact.Revoked, object.String())
	}
	if installation != nil {
		impact.addHazards(ctx, client, installation, name)
	}
	return impact
}

func (i *Impact) addHazards(ctx context.Context, client *cluster.Client, installation *fission.Installation, name string) {
	if len(installation.ListedBy(name)) > 0 {
		i.warn("Fission lists this namespace, so none of this happens until you run: " + installation.UnlistCommand(name))
	} else if namespace, err := client.Kube.CoreV1().Namespaces().Get(ctx, name, metav1.GetOptions{}); err == nil && installation.Enrolls(namespace) {
		i.warn(fmt.Sprintf("Fission's own tenant controller enrolls this namespace, so none of this happens until you run: kubectl label namespace %s %s=false --overwrite", name, fission.LabelEnabled))
	}
	if installation.Pruner {
		i.warn("Fission's archive pruner deletes the stored archives of a namespace that it does not list. To keep them, first run: " + installation.StopPrunerCommand())
	}
}

func (i *Impact) warn(text string) { i.Warnings = append(i.Warnings, text) }

func (i *Impact) unread(what string, err error) {
	if err != nil {
		i.warn(fmt.Sprintf("Its %s go too, but could not be listed: %v", what, err))
	}
}

// Parked says whether offboarding has taken a trigger out of service.
func Parked(trigger *fission.Trigger) bool {
	_, parked := trigger.Annotations[v1alpha1.AnnotationParkedFunctionRef]
	return parked
}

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
