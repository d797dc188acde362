package enrollment

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

var pathSource = "/metadata/labels/" + strings.ReplaceAll(v1alpha1.LabelSource, "/", "~1")

func (e *Enrollment) sync(ctx context.Context, name string) error {
	if !e.Namespaces.IsCurrent(ctx, e.Kube.CoreV1().Namespaces(), "", name, func() { e.queue.Add(name) }) {
		return nil
	}
	namespace, _ := e.Namespaces.Named(name)
	source := e.EnrollmentSource(name, namespace)
	if namespace != nil {
		if _, err := marks.Managed(namespace); err != nil {
			e.warn(ctx, name, namespace, v1alpha1.ReasonInvalidLabel, err)
		}
	}
	if refusal := e.Refusal(name); refusal != nil && source != "" {
		e.warn(ctx, name, namespace, v1alpha1.ReasonNamespaceRefused, refusal)
		return nil
	}

	tenant, found := e.Tenants.Named(name)
	if found && tenant.DeletionTimestamp == nil {
		// Whoever made it, no other is owed.
		e.owed.Delete(name)
	}
	var err error
	switch {
	case !found:
		err = e.create(ctx, name, namespace, source)
	case tenant.DeletionTimestamp != nil:
	case marks.Declared(tenant):
		err = e.noteDeclared(ctx, tenant)
	case source != "" && (marks.Enrolled(tenant) || (e.Previews && tenant.Labels[v1alpha1.LabelSource] == v1alpha1.SourceClaim)):
		// A preview whose namespace is enrolled becomes an enrolled tenant, and its claim lets go of it.
		err = e.onboard(ctx, tenant, source)
	case !e.Drops(tenant, namespace):
	case tenant.Spec.State != v1alpha1.StateOffboarded:
		err = e.offboard(ctx, tenant)
	default:
		err = e.prune(ctx, tenant)
	}
	return e.settle(ctx, name, namespace, err)
}

func (e *Enrollment) warn(ctx context.Context, name string, namespace *corev1.Namespace, reason string, cause error) {
	e.Log.Warn("A namespace is not enrolled", zap.String("namespace", name), zap.Error(cause))
	if namespace != nil {
		e.Events.WarnOnce(ctx, cluster.OnNamespace(namespace), reason, cause.Error())
	}
}

// settle deals with a write that failed. One that lost a race is followed by another sync, since the cache then changes.
func (e *Enrollment) settle(ctx context.Context, name string, namespace *corev1.Namespace, err error) error {
	if err == nil {
		return nil
	}
	if apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err) || apply.Outdated(err) {
		before := e.versionOf(name)
		_, _, readErr := e.Tenants.Refresh(ctx, e.client, "", name)
		e.Wake.Tenant(name)
		if readErr == nil && (apierrors.IsAlreadyExists(err) || apierrors.IsConflict(err) || e.versionOf(name) != before) {
			e.queue.Add(name)
			return nil
		}
	}
	if namespace != nil && ctx.Err() == nil {
		// There may be no TenantNamespace to show it on.
		e.Events.WarnOnce(ctx, cluster.OnNamespace(namespace), v1alpha1.ReasonAPIError, err.Error())
	}
	return err
}

func (e *Enrollment) versionOf(name string) string {
	if tenant, found := e.Tenants.Named(name); found {
		return tenant.ResourceVersion
	}
	return ""
}

func (e *Enrollment) create(ctx context.Context, name string, namespace *corev1.Namespace, source string) error {
	living := namespace != nil && namespace.DeletionTimestamp == nil
	owedTo, owed := e.owed.Load(name)
	owed = owed && living && owedTo == namespace.UID
	if !owed && source != v1alpha1.SourceStatic && (source == "" || !living) {
		e.owed.Delete(name)
		return nil
	}
	// A namespace with a tenant's marks has had a TenantNamespace. A new one would keep a restore from bringing that back, with its members or its suspension.
	if _, marked := marks.GrantOf(namespace); marked && !owed {
		if restore, err := e.restoreUnderWay(ctx); err != nil {
			return err
		} else if restore != "" {
			e.Events.WarnOnce(ctx, cluster.OnNamespace(namespace), v1alpha1.ReasonRestoreUnderWay, "The namespace is enrolled once Velero's Restore "+restore+" has ended.")
			e.queue.AddAfter(name, timing.RestoreLook)
			return nil
		}
	}
	tenant := &v1alpha1.TenantNamespace{
		ObjectMeta: metav1.ObjectMeta{
			Name: name, Labels: map[string]string{v1alpha1.LabelSource: cmp.Or(source, v1alpha1.SourceLabel)},
			Annotations: map[string]string{v1alpha1.AnnotationDeclared: "false"},
			// That saves the tenant controller a write.
			Finalizers: []string{v1alpha1.Finalizer},
		},
		Spec: v1alpha1.TenantNamespaceSpec{State: v1alpha1.StateOnboarded, NamespacePolicy: v1alpha1.NamespacePolicyExisting, RemovalStrategy: e.EnrollmentRemovalStrategy},
	}
	if source == "" {
		tenant.Spec.State = v1alpha1.StateOffboarded
	}
	stored, err := e.client.Create(ctx, tenant, apply.CreateOptions)
	if err == nil || apierrors.IsAlreadyExists(err) {
		e.owed.Delete(name)
	}
	return e.observe("create", name, stored, err)
}

// noteDeclared stores that fact on a TenantNamespace that the controller made, before another edit can erase its trace.
func (e *Enrollment) noteDeclared(ctx context.Context, tenant *v1alpha1.TenantNamespace) error {
	if tenant.Labels[v1alpha1.LabelSource] == "" || tenant.Annotations[v1alpha1.AnnotationDeclared] == "true" {
		return nil
	}
	// It holds whatever has been written since, so this patch has no precondition but the UID.
	patch := fmt.Appendf(nil, `{"metadata":{"uid":%q,"annotations":{%q:"true"}}}`, tenant.UID, v1alpha1.AnnotationDeclared)
	stored, err := e.client.Patch(ctx, tenant.Name, types.MergePatchType, patch, apply.PatchOptions)
	return e.observe("update", tenant.Name, stored, err)
}

func (e *Enrollment) onboard(ctx context.Context, tenant *v1alpha1.TenantNamespace, source string) error {
	var ops []apply.Op
	if tenant.Labels[v1alpha1.LabelSource] != source {
		ops = append(ops, apply.Set(pathSource, source))
	}
	return e.update(ctx, tenant, v1alpha1.StateOnboarded, ops)
}

func (e *Enrollment) offboard(ctx context.Context, tenant *v1alpha1.TenantNamespace) error {
	// The TenantNamespace may be newer than the cache of namespaces.
	namespace, _, err := e.Namespaces.Refresh(ctx, e.Kube.CoreV1().Namespaces(), "", tenant.Name)
	if err != nil {
		return fmt.Errorf("cannot read namespace %s: %w", tenant.Name, err)
	}
	if !e.Drops(tenant, namespace) {
		e.Wake.Tenant(tenant.Name)
		return nil
	}
	return e.update(ctx, tenant, v1alpha1.StateOffboarded, nil)
}

// update writes to the TenantNamespace as it was judged, so never to one that somebody has declared since.
func (e *Enrollment) update(ctx context.Context, tenant *v1alpha1.TenantNamespace, state v1alpha1.State, ops []apply.Op) error {
	if tenant.Spec.State != state && tenant.Spec.State != v1alpha1.StateSuspended {
		ops = append(ops, apply.Set("/spec/state", state))
	}
	if tenant.Spec.RemovalStrategy != e.EnrollmentRemovalStrategy && !slices.ContainsFunc(tenant.ManagedFields, marks.ChoseStrategy) {
		ops = append(ops, apply.Set("/spec/removalStrategy", e.EnrollmentRemovalStrategy))
	}
	if len(ops) == 0 {
		return nil
	}
	stored, err := apply.Patch(ctx, e.client, tenant, ops)
	return e.observe("update", tenant.Name, stored, err)
}

func (e *Enrollment) observe(verb, name string, stored *v1alpha1.TenantNamespace, err error) error {
	if err != nil {
		return fmt.Errorf("cannot %s TenantNamespace %s: %w", verb, name, err)
	}
	e.Tenants.Observe(stored)
	e.Wake.Tenant(name)
	return nil
}

func (e *Enrollment) prune(ctx context.Context, tenant *v1alpha1.TenantNamespace) error {
	status := tenant.Status
	if status.Phase != v1alpha1.PhaseRemoved || !standing.Current(tenant) || status.LastTransitionTime == nil {
		return nil
	}
	if left := e.RemovedRetention - time.Since(status.LastTransitionTime.Time); left > 0 {
		e.queue.AddAfter(tenant.Name, left)
		return nil
	}
	if err := e.client.Delete(ctx, tenant.Name, apply.Unchanged(tenant)); err != nil {
		return fmt.Errorf("cannot prune TenantNamespace %s: %w", tenant.Name, err)
	}
	return nil
}
