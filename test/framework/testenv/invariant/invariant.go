// Package invariant checks what must hold for every status that the controller
// writes. It is written from the API's documentation and shares no code with the controller.
package invariant

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

var (
	requiredComponents = []string{v1alpha1.ConditionExecutorReady, v1alpha1.ConditionRouterReady, v1alpha1.ConditionBuilderMgrReady}
	components         = append([]string{v1alpha1.ConditionGuardrailsReady}, requiredComponents...)
	presentOnlyIfTrue  = []string{
		v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled,
		v1alpha1.ConditionArchivesAtRisk, v1alpha1.ConditionFissionRestartBlocked, v1alpha1.ConditionPodsNotReused,
		v1alpha1.ConditionKeyRotationPending, v1alpha1.ConditionWorkloadsRefused, v1alpha1.ConditionRoutesAtRisk,
	}
	readyInPhase = map[v1alpha1.Phase]metav1.ConditionStatus{
		v1alpha1.PhaseActive:  metav1.ConditionTrue,
		v1alpha1.PhasePending: metav1.ConditionUnknown,
		v1alpha1.PhaseFailed:  metav1.ConditionFalse,
		v1alpha1.PhaseRemoved: metav1.ConditionFalse,
	}
)

// Check returns every rule that the TenantNamespace's status breaks, or nil.
func Check(tenant *v1alpha1.TenantNamespace) error {
	c := &check{TenantNamespaceStatus: tenant.Status}
	c.require(c.ObservedGeneration <= tenant.Generation, "observedGeneration is ahead of generation %d", tenant.Generation)
	c.conditions()
	switch {
	case c.ObservedGeneration == -1:
		c.require(c.Phase == v1alpha1.PhasePending && len(c.Conditions) == 0, "an unseen TenantNamespace must be Pending, with no conditions")
	case c.Phase == v1alpha1.PhaseRemoved:
		c.removed()
	default:
		c.ready()
		c.derivation()
	}
	c.kstatus(tenant)
	return errors.Join(c.broken...)
}

type check struct {
	v1alpha1.TenantNamespaceStatus
	broken []error
}

func (c *check) require(holds bool, format string, args ...any) {
	if !holds {
		c.broken = append(c.broken, fmt.Errorf(format, args...))
	}
}

func (c *check) has(conditionType string) bool {
	return meta.FindStatusCondition(c.Conditions, conditionType) != nil
}

func (c *check) conditions() {
	invalid := metavalidation.ValidateConditions(c.Conditions, field.NewPath("conditions"))
	c.require(len(invalid) == 0, "%v", invalid.ToAggregate())
	for _, condition := range c.Conditions {
		if condition.Status != metav1.ConditionTrue {
			c.require(!slices.Contains(presentOnlyIfTrue, condition.Type), "%s is present and not True", condition.Type)
			c.require(condition.Message != "", "%s is %s and gives no message", condition.Type, condition.Status)
		}
	}
	c.require(!c.has(v1alpha1.ConditionStalled) || !c.has(v1alpha1.ConditionReconciling), "Stalled stands beside Reconciling")
}

func (c *check) removed() {
	c.require(!slices.ContainsFunc(components, c.has), "a Removed TenantNamespace has a component's condition")
	if c.Reason == v1alpha1.ReasonNamespaceDeleted {
		c.ready()
		c.require(c.has(v1alpha1.ConditionStalled), "a TenantNamespace whose namespace was deleted is not Stalled")
		return
	}
	c.require(slices.Contains([]string{v1alpha1.ReasonOffboarded, v1alpha1.ReasonReleased, v1alpha1.ReasonSuspended}, c.Reason),
		"%q is no reason to be Removed", c.Reason)
	for _, conditionType := range []string{v1alpha1.ConditionReady, v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled} {
		c.require(!c.has(conditionType), "an offboarded TenantNamespace has the condition %s", conditionType)
	}
}

func (c *check) ready() {
	ready := meta.FindStatusCondition(c.Conditions, v1alpha1.ConditionReady)
	if ready == nil {
		c.require(false, "Ready is missing")
		return
	}
	c.require(ready.Status == readyInPhase[c.Phase], "Ready is %s in phase %s", ready.Status, c.Phase)
	c.require(ready.Reason == c.Reason && ready.Message == c.Message, "reason and message differ from Ready's")
	c.require(ready.ObservedGeneration == c.ObservedGeneration, "Ready's observedGeneration differs from the status's")
}

// derivation checks the phase against the components: False outranks Unknown, which outranks True.
func (c *check) derivation() {
	present := func(status metav1.ConditionStatus) bool {
		return slices.ContainsFunc(components, func(name string) bool {
			return meta.IsStatusConditionPresentAndEqual(c.Conditions, name, status)
		})
	}
	switch {
	case present(metav1.ConditionFalse):
		c.require(c.Phase == v1alpha1.PhaseFailed, "a component is False in phase %s", c.Phase)
	case present(metav1.ConditionUnknown):
		c.require(c.Phase == v1alpha1.PhasePending, "a component waits and none has failed, in phase %s", c.Phase)
	case present(metav1.ConditionTrue):
		c.require(c.Phase == v1alpha1.PhaseActive, "every component is True in phase %s", c.Phase)
	}
	if c.Phase == v1alpha1.PhaseActive {
		c.require(c.NamespaceUID != "", "an Active TenantNamespace has no namespaceUID")
		for _, name := range requiredComponents {
			c.require(c.has(name), "an Active TenantNamespace lacks %s", name)
		}
	}
}

// kstatus checks how Flux and Helm read the TenantNamespace.
func (c *check) kstatus(tenant *v1alpha1.TenantNamespace) {
	want := kstatus.InProgressStatus
	switch {
	case tenant.DeletionTimestamp != nil:
		want = kstatus.TerminatingStatus
	case c.ObservedGeneration != tenant.Generation:
	case c.Phase == v1alpha1.PhaseActive, c.Phase == v1alpha1.PhaseRemoved && c.Reason != v1alpha1.ReasonNamespaceDeleted:
		want = kstatus.CurrentStatus
	case c.has(v1alpha1.ConditionStalled):
		want = kstatus.FailedStatus
	}
	got, err := readByKstatus(tenant)
	c.require(err == nil, "kstatus cannot read the TenantNamespace: %v", err)
	c.require(err != nil || got.Status == want, "kstatus reads %v, not %s", got, want)
}

func readByKstatus(tenant *v1alpha1.TenantNamespace) (*kstatus.Result, error) {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(tenant)
	if err != nil {
		return nil, err
	}
	return kstatus.Compute(&unstructured.Unstructured{Object: content})
}
