package soak

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// written are the resources that the controller may write in a tenant's namespace.
var written = []string{"serviceaccounts", "rolebindings", "secrets", "resourcequotas", "deployments", "functions", "httptriggers"}

// observation is what the cluster holds of one tenant, and how that differs from the model.
type observation struct {
	differences

	record    *v1alpha1.TenantNamespace
	namespace *corev1.Namespace
	objects   map[string]*unstructured.Unstructured
	outcome   outcome
}

type differences []error

func (d *differences) require(holds bool, format string, args ...any) {
	if !holds {
		*d = append(*d, fmt.Errorf(format, args...))
	}
}

// check compares the tenant with its model. It reads the objects only once the phase is right.
func (t *tenant) check(ctx context.Context) (o *observation, err error) {
	o = &observation{outcome: noRecord, objects: map[string]*unstructured.Unstructured{}}
	if o.record, err = find(ctx, t.api.records, t.name); err != nil {
		return nil, err
	}
	if o.namespace, err = find(ctx, t.api.CoreV1().Namespaces(), t.name); err != nil {
		return nil, err
	}
	t.checkNamespace(o)
	if t.checkRecord(o); len(o.differences) == 0 {
		if err := t.readObjects(ctx, o); err != nil {
			return nil, err
		}
		t.checkOurObjects(o)
		t.checkUserObjects(o)
		if err := t.checkCopy(ctx, o); err != nil {
			return nil, err
		}
	}
	return o, errors.Join(o.differences...)
}

func (t *tenant) readObjects(ctx context.Context, o *observation) error {
	for _, resource := range written {
		client, _ := t.locate(resource)
		list, err := client.List(ctx, metav1.ListOptions{})
		if err != nil {
			return err
		}
		for _, object := range list.Items {
			o.objects[resource+"/"+object.GetName()] = &object
		}
	}
	client, name := t.locate(member)
	object, err := client.Get(ctx, name, metav1.GetOptions{})
	if err == nil {
		o.objects[member] = object
	}
	return ignore(err, apierrors.IsNotFound)
}

func (t *tenant) checkNamespace(o *observation) {
	if o.namespace == nil {
		o.require(t.namespace == "", "the namespace was lost")
		return
	}
	o.require(o.namespace.DeletionTimestamp == nil, "the namespace hangs in Terminating: %v", o.namespace.Status.Conditions)
	o.require(o.namespace.UID == t.namespace || t.namespace == "" && t.mayCreate, "the namespace was made unasked, or has not gone")
	o.require((o.namespace.Labels[v1alpha1.LabelManaged] == "true") == t.labelled, "the namespace's label was changed")
}

func (t *tenant) checkRecord(o *observation) {
	allowed, tenantNamespace := t.outcomes(o.namespace != nil), o.record
	if tenantNamespace == nil {
		o.require(slices.Contains(allowed, noRecord), "there is no TenantNamespace, and the phase should be one of %v", allowed)
		return
	}
	o.outcome = outcome{tenantNamespace.Status.Phase, tenantNamespace.Status.Reason}
	o.require(tenantNamespace.DeletionTimestamp == nil, "the TenantNamespace hangs on its finalizer")
	o.require(slices.Contains(allowed, o.outcome) && tenantNamespace.Status.ObservedGeneration == tenantNamespace.Generation,
		"the phase should be one of %v, but %s", allowed, testenv.Describe(tenantNamespace))
	if s := tenantNamespace.Spec; t.declared != nil {
		stored := spec{s.State, s.NamespacePolicy, s.RemovalStrategy, s.Quota["pods"], s.Profile, s.Team, contestedRoute(tenantNamespace)}
		o.require(stored == *t.declared, "the user's TenantNamespace was changed to %+v", stored)
	} else {
		o.require((s.State == v1alpha1.StateOnboarded) == t.enrolls(), "the enrolled TenantNamespace is %s", s.State)
	}
	if o.outcome == active && o.namespace != nil {
		o.require(tenantNamespace.Status.NamespaceUID == o.namespace.UID, "the status describes another namespace")
		o.require(slices.Contains(tenantNamespace.Finalizers, v1alpha1.Finalizer), "the TenantNamespace has no finalizer")
	}
}

// checkOurObjects requires exactly the model's objects.
func (t *tenant) checkOurObjects(o *observation) {
	var wanted []string
	if !t.stopped(o) {
		wanted = slices.Clone(access)
	}
	s := t.spec()
	if t.released != nil {
		s = *t.released
	}
	pods := t.podsOf(s.pods, s.profile)
	if s.team != "" && o.outcome != active {
		// It keeps what the budget last allowed, which checkShared compares with its status.
		pods = ""
		if have := o.objects[quota]; have != nil {
			pods = v1alpha1.Quantity(as[corev1.ResourceQuota](have).Spec.Hard.Pods().String())
		}
	}
	for id, asked := range map[string]bool{quota: pods != "", viewers: s.profile != "", developers: s.team != ""} {
		if asked && (!t.stopped(o) || o.outcome == suspended) {
			wanted = append(wanted, id)
		}
	}
	for _, id := range wanted {
		object := o.objects[id]
		switch {
		case t.owned[id] != "":
		case object == nil:
			// Fission is told of a tenant only once its access and its guardrails are whole.
			o.require(id == member && o.failed(), "%s is missing", id)
		default:
			o.require(isMarked(object, t.name) && t.isRight(id, object, pods), "%s is wrong: %v", id, object.Object)
		}
	}
	for id := range o.objects {
		o.require(slices.Contains(wanted, id) || t.owned[id] != "", "%s is left over", id)
	}
}

func (t *tenant) isRight(id string, object *unstructured.Unstructured, pods v1alpha1.Quantity) bool {
	switch {
	case id == viewers || id == developers:
		subjects := as[rbacv1.RoleBinding](object).Subjects
		return len(subjects) == 1 && subjects[0].Name == t.settings.Load().group
	case strings.HasPrefix(id, "rolebindings/"):
		binding := as[rbacv1.RoleBinding](object)
		return grants[id].givenBy(binding) && len(binding.Subjects) == 1
	case id == keys && t.released == nil:
		want, err := fission.DeriveKeys([]byte(t.settings.Load().master), nil, t.name)
		return err == nil && maps.EqualFunc(as[corev1.Secret](object).Data, want, slices.Equal)
	case id == quota:
		return as[corev1.ResourceQuota](object).Spec.Hard.Pods().String() == string(pods)
	case id == member:
		return as[fission.Tenant](object).Spec.Namespace == t.name
	}
	return true
}

// checkUserObjects requires that none is lost, and that each is as its user left it or can be put back so.
func (t *tenant) checkUserObjects(o *observation) {
	for id, uid := range t.owned {
		switch object := o.objects[id]; {
		case object == nil || object.GetUID() != uid || object.GetDeletionTimestamp() != nil:
			o.require(false, "the user's %s was lost", id)
		case id == trigger:
			t.checkTrigger(o, as[fission.Trigger](object))
		case id == pool:
			t.checkPool(o, as[appsv1.Deployment](object))
		case id == function:
			o.require(!t.stopped(o) || len(object.GetFinalizers()) == 0, "%s would hang on its finalizer", id)
			o.require(object.GetGeneration() == 1, "the user's %s was left changed", id)
		default:
			untouched := len(object.GetLabels())+len(object.GetAnnotations()) == 0 && len(object.GetManagedFields()) <= 1
			o.require(untouched, "the user's %s was left changed: %v", id, object.Object)
		}
	}
}

// A tenant that failed is neither served nor stopped for certain: that depends on what came first.
func (t *tenant) served(o *observation) bool  { return o.outcome == active || t.released != nil }
func (t *tenant) stopped(o *observation) bool { return !t.served(o) && !o.failed() }
func (o *observation) failed() bool           { return o.outcome.phase == v1alpha1.PhaseFailed }

func (t *tenant) checkTrigger(o *observation, object *fission.Trigger) {
	ref, saved := string(object.Spec.FunctionRef), object.Annotations[v1alpha1.AnnotationParkedFunctionRef]
	intact := ref == functionRef(t.route)
	for key := range object.Annotations {
		o.require(!t.served(o) || !strings.HasPrefix(key, v1alpha1.GroupName+"/"), "the user's %s was left changed: it has %s", trigger, key)
	}
	parked := !intact && saved == functionRef(t.route)
	o.require(intact && saved == "" || !t.served(o) && (intact || parked), "the user's %s was left changed: %s, saved %s", trigger, ref, saved)
	o.require(parked || o.outcome != suspended, "%s still routes", trigger)
	if o.outcome == offboarded && o.namespace != nil {
		// A namespace that only took the name of the tenant's deleted one is left alone.
		stranger := t.lost != no && o.record.Status.NamespaceUID != o.namespace.UID
		o.require(parked || stranger, "%s still routes", trigger)
	}
}

func (t *tenant) checkPool(o *observation, object *appsv1.Deployment) {
	replicas, saved := *object.Spec.Replicas, object.Annotations[v1alpha1.AnnotationParkedReplicas]
	intact, parked := replicas == t.pool && saved == "", replicas == 0 && saved == strconv.Itoa(int(t.pool))
	o.require(intact && !t.stopped(o) || parked && !t.served(o), "%s has %d replicas, saved %q", pool, replicas, saved)
}

// as reads an object that the API server has validated.
func as[T any](object *unstructured.Unstructured) *T {
	typed := new(T)
	encoded, err := object.MarshalJSON()
	if err := errors.Join(err, json.Unmarshal(encoded, typed)); err != nil {
		panic(err)
	}
	return typed
}
