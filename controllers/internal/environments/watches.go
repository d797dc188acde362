package environments

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// Environments holds the watches that copies need. Only that of all Environments runs before some tenant names or has a copy.
type Environments struct {
	// sources are the shared Environments. all has those of every other namespace, each with a summary in place of its spec.
	sources, all *watch.Cache[*fission.Environment]
	// builders and specialised are what Fission may leave of a copy that has gone idle.
	builders, specialised *watch.Cache[*metav1.PartialObjectMetadata]
	users                 []users
	turns                 *turns
}

// New makes Environments.
func New(c *cluster.Cluster) *Environments {
	resource := fission.GroupVersion.WithResource(fission.ResourceEnvironments)
	definition := c.Definition(resource.GroupResource().String())
	atHome := cluster.Lister[fission.Environment](c, resource, c.Watching.Fission.Environments(c.Namespace))
	atHome.Namespace = c.Namespace
	elsewhere := fields.OneTermNotEqualSelector("metadata.namespace", c.Namespace).String()
	e := &Environments{
		sources: watch.New(c.Watches, watch.Source[*fission.Environment]{
			Resource: resource.Resource, Definition: definition, Labels: plan.SelectShared, Lister: atHome,
		}),
		all: watch.New(c.Watches, watch.Source[*fission.Environment]{
			Resource: resource.Resource, Definition: definition, Fields: elsewhere, Tenant: watch.InNamespace[*fission.Environment], Trim: trim,
			Lister: cluster.Lister[fission.Environment](c, resource, c.Watching.Fission.Environments(metav1.NamespaceAll)),
		}),
		builders:    watchWorkloads(c, appsv1.SchemeGroupVersion.WithResource("deployments"), fission.SelectBuilders, fission.LabelBuilderEnvironment),
		specialised: watchWorkloads(c, corev1.SchemeGroupVersion.WithResource("pods"), fission.SelectSpecialisedPods, fission.LabelEnvironment),
		turns:       newTurns(),
	}
	for resource, read := range map[string]func(*fission.Object) (use, bool){fission.ResourceFunctions: functionUse, fission.ResourcePackages: packageUse} {
		source := watch.FilterSource[*fission.Object, use]{
			Resource: resource, Definition: c.Definition(resource + "." + fission.GroupVersion.Group), Fields: elsewhere, Keep: read,
			Lister:   cluster.Lister[fission.Object](c, fission.GroupVersion.WithResource(resource), c.Watching.Fission.Objects(resource, metav1.NamespaceAll)),
			OnChange: c.Wake.Drift,
		}
		e.users = append(e.users, users{source, sync.OnceValue(func() *watch.Filter[*fission.Object, use] { return watch.NewFilter(c.Watches, source) })})
	}
	e.sources.OnChange(func(string) { c.Wake.All() })
	e.builders.OnChange(c.Wake.Bulk)
	e.all.OnChange(c.Wake.Drift)
	e.all.Start()
	return e
}

// Of returns the essentials of each Environment that a tenant has, whoever made it.
func (e *Environments) Of(ctx context.Context, scope *apply.Scope) (all []metav1.ObjectMeta, err error) {
	err = e.all.Sync(ctx)
	for _, environment := range e.all.In(scope.Name) {
		all = append(all, environment.ObjectMeta)
	}
	return all, err
}

// copiesIn names the copies that a tenant has.
func (e *Environments) copiesIn(ctx context.Context, scope *apply.Scope) (names []string, err error) {
	err = e.all.Sync(ctx)
	for _, environment := range e.all.In(scope.Name) {
		if marks.OwnerOf(environment) == marks.Ours {
			names = append(names, environment.Name)
		}
	}
	return names, err
}

// summary is what the cache keeps of a spec, which members can make as large as they like.
type summary struct {
	Digest [sha256.Size]byte
	Idle   bool
}

// summaryField holds the summary in a spec that has been trimmed. No spec that the API server stores has a field without a name.
const summaryField = ""

func summarize(spec fission.EnvironmentSpec) summary {
	text, _ := json.Marshal(spec) // Each field is JSON already.
	return summary{sha256.Sum256(text), spec.Idle()}
}

func summaryOf(trimmed fission.EnvironmentSpec) (s summary) {
	_ = json.Unmarshal(trimmed[summaryField], &s) // trim wrote it.
	return s
}

func trim(environment *fission.Environment) {
	ours, finalizers := marks.OwnerOf(environment) == marks.Ours, environment.Finalizers
	environment.ObjectMeta = watch.Essentials(environment.ObjectMeta)
	if !ours {
		environment.Spec = nil
		return
	}
	marks.Claim(environment, environment.Namespace)
	environment.Finalizers = finalizers
	if len(environment.Spec) != 1 || environment.Spec[summaryField] == nil {
		text, _ := json.Marshal(summarize(environment.Spec)) // Numbers always marshal.
		environment.Spec = fission.EnvironmentSpec{summaryField: text}
	}
}

// watchWorkloads watches some of Fission's workloads, and keeps only the label that names the Environment of each.
func watchWorkloads(c *cluster.Cluster, resource schema.GroupVersionResource, selector, label string) *watch.Cache[*metav1.PartialObjectMetadata] {
	return watch.New(c.Watches, watch.Source[*metav1.PartialObjectMetadata]{
		Resource: resource.Resource, Labels: selector + "," + label, Lister: c.MetadataLister(resource, metav1.NamespaceAll),
		Tenant:  watch.InNamespace[*metav1.PartialObjectMetadata],
		Matters: func(before, after *metav1.PartialObjectMetadata) bool { return before.UID != after.UID },
		Trim: func(workload *metav1.PartialObjectMetadata) {
			environment := workload.Labels[label]
			workload.ObjectMeta = watch.Essentials(workload.ObjectMeta)
			workload.Labels = map[string]string{label: environment}
		},
	})
}
