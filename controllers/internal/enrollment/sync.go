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

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/events"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pulse"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

const requestTimeout = 20 * time.Second

var pathSource = "/metadata/labels/" + strings.ReplaceAll(v1alpha1.LabelSource, "/", "~1")

func (e *Enrollment) sync(ctx context.Context, work *queue.Queue, name string) error {
	ctx, _ = pulse.New(ctx)
	ctx, cancel := context.WithTimeout(ctx, requestTimeout+e.options.Pace)
	defer cancel()
	namespace, _ := e.options.Namespaces.Named(name)
	source := e.source(name, namespace)
	if namespace != nil {
		if _, err := marks.Managed(namespace); err != nil {
			e.warn(ctx, name, namespace, v1alpha1.ReasonInvalidLabel, err)
		}
	}
	if refusal := marks.Refusal(name, e.options.FissionNamespace, e.options.OwnNamespace); refusal != nil && source != "" {
		e.warn(ctx, name, namespace, v1alpha1.ReasonNamespaceRefused, refusal)
		return nil
	}

	var err error
	switch record, found := e.options.Records.Named(name); {
	case !found:
		err = e.create(ctx, name, namespace, source)
	case record.DeletionTimestamp != nil:
	case source != "" && marks.Enrolled(record):
		err = e.onboard(ctx, record, source)
	case !e.Drops(record, namespace):
	case record.Spec.State != v1alpha1.StateOffboarded:
		err = e.offboard(ctx, record)
	default:
		err = e.prune(ctx, work, record)
	}
	return e.settle(ctx, name, namespace, err)
}

func (e *Enrollment) warn(ctx context.Context, name string, namespace *corev1.Namespace, reason string, cause error) {
	e.options.Log.Warn("A namespace is not enrolled", zap.String("namespace", name), zap.Error(cause))
	if namespace != nil {
		e.options.Events.WarnOnce(ctx, events.OnNamespace(namespace), reason, cause.Error())
	}
}

// settle deals with a write that failed. One that lost a race is followed by another sync, since the cache then changes.
func (e *Enrollment) settle(ctx context.Context, name string, namespace *corev1.Namespace, err error) error {
	if err == nil {
		return nil
	}
	if apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err) || apply.Outdated(err) {
		before := e.versionOf(name)
		_, _, readErr := e.options.Records.Refresh(ctx, e.options.RecordClient, name, name)
		e.options.Wake(name)
		if readErr == nil && (apierrors.IsAlreadyExists(err) || apierrors.IsConflict(err) || e.versionOf(name) != before) {
			e.wake(name)
			return nil
		}
	}
	if namespace != nil && ctx.Err() == nil {
		// There may be no record to show it on.
		e.options.Events.WarnOnce(ctx, events.OnNamespace(namespace), v1alpha1.ReasonAPIError, err.Error())
	}
	return err
}

func (e *Enrollment) versionOf(name string) string {
	if record, found := e.options.Records.Named(name); found {
		return record.ResourceVersion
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
	record := &v1alpha1.TenantNamespace{
		ObjectMeta: metav1.ObjectMeta{
			Name: name, Labels: map[string]string{v1alpha1.LabelSource: cmp.Or(source, v1alpha1.SourceLabel)},
			// That saves the tenant controller a write.
			Finalizers: []string{v1alpha1.Finalizer},
		},
		Spec: v1alpha1.TenantNamespaceSpec{State: v1alpha1.StateOnboarded, NamespacePolicy: v1alpha1.NamespacePolicyExisting, RemovalStrategy: e.options.Strategy},
	}
	if source == "" {
		record.Spec.State = v1alpha1.StateOffboarded
	}
	stored, err := e.options.RecordClient.Create(ctx, record, apply.CreateOptions)
	if err == nil || apierrors.IsAlreadyExists(err) {
		e.owed.Delete(name)
	}
	return e.observe("create", name, stored, err)
}

func (e *Enrollment) onboard(ctx context.Context, record *v1alpha1.TenantNamespace, source string) error {
	var ops []apply.Op
	if record.Labels[v1alpha1.LabelSource] != source {
		ops = append(ops, apply.Set(pathSource, source))
	}
	return e.update(ctx, record, v1alpha1.StateOnboarded, ops)
}

func (e *Enrollment) offboard(ctx context.Context, record *v1alpha1.TenantNamespace) error {
	// The record may be newer than the cache of namespaces.
	namespace, _, err := e.options.Namespaces.Refresh(ctx, e.options.NamespaceClient, record.Name, record.Name)
	if err != nil {
		return fmt.Errorf("cannot read namespace %s: %w", record.Name, err)
	}
	if !e.Drops(record, namespace) {
		e.options.Wake(record.Name)
		return nil
	}
	return e.update(ctx, record, v1alpha1.StateOffboarded, nil)
}

// update writes to the record as it was judged, so never to one that somebody has declared since.
func (e *Enrollment) update(ctx context.Context, record *v1alpha1.TenantNamespace, state v1alpha1.State, ops []apply.Op) error {
	if record.Spec.State != state {
		ops = append(ops, apply.Set("/spec/state", state))
	}
	if record.Spec.RemovalStrategy != e.options.Strategy && !slices.ContainsFunc(record.ManagedFields, choseStrategy) {
		ops = append(ops, apply.Set("/spec/removalStrategy", e.options.Strategy))
	}
	if len(ops) == 0 {
		return nil
	}
	stored, err := apply.Patch(ctx, e.options.RecordClient, record, ops)
	return e.observe("update", record.Name, stored, err)
}

func (e *Enrollment) observe(verb, name string, stored *v1alpha1.TenantNamespace, err error) error {
	if err != nil {
		return fmt.Errorf("cannot %s TenantNamespace %s: %w", verb, name, err)
	}
	e.options.Records.Observe(stored)
	e.options.Wake(name)
	return nil
}

func (e *Enrollment) prune(ctx context.Context, work *queue.Queue, record *v1alpha1.TenantNamespace) error {
	status := record.Status
	if status.Phase != v1alpha1.PhaseRemoved || status.ObservedGeneration != record.Generation || status.LastTransitionTime == nil {
		return nil
	}
	if left := e.options.Retention - time.Since(status.LastTransitionTime.Time); left > 0 {
		work.AddAfter(record.Name, queue.Resync, left)
		return nil
	}
	if err := e.options.RecordClient.Delete(ctx, record.Name, apply.Unchanged(record)); err != nil {
		return fmt.Errorf("cannot prune TenantNamespace %s: %w", record.Name, err)
	}
	return nil
}
