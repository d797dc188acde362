// Package status derives a record's status from what a sync found. It is pure.
package status

import (
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
)

const maxMessage = 4096

// Finding is the outcome that one condition shows.
type Finding struct { //nolint:errname // it only embeds an Outcome
	Condition string
	*outcome.Outcome
}

// Findings is all that a sync found.
type Findings struct {
	// Components is empty exactly when Removed is set.
	Components []Finding
	// Ready is the tenant's outcome where every component is True.
	Ready *outcome.Outcome
	// Removed is True after offboarding, and Stalled where the namespace was deleted.
	Removed *outcome.Outcome
	// Hazards are shown as True, and do not count toward Ready.
	Hazards []Finding

	NamespaceUID types.UID
	FissionMode  v1alpha1.FissionMode
	Served       bool
	Removing     bool
	Reports      []v1alpha1.Report
}

// ownConditions are the types that Derive writes or removes. Others are left as they are.
var ownConditions = []string{
	v1alpha1.ConditionExecutorReady, v1alpha1.ConditionRouterReady, v1alpha1.ConditionBuilderMgrReady,
	v1alpha1.ConditionGuardrailsReady, v1alpha1.ConditionReady, v1alpha1.ConditionReconciling,
	v1alpha1.ConditionStalled, v1alpha1.ConditionArchivesAtRisk, v1alpha1.ConditionFissionRestartBlocked,
}

// Derive gives the status that follows old. Findings that say the same as old give old again.
func Derive(old v1alpha1.TenantNamespaceStatus, generation int64, found Findings, now metav1.Time) v1alpha1.TenantNamespaceStatus {
	writer := conditions{generation: generation, now: now}
	if old.NamespaceUID == "" || old.NamespaceUID == found.NamespaceUID {
		writer.old = old.Conditions
	}
	components := make([]Finding, len(found.Components))
	for i, component := range found.Components {
		components[i] = writer.steady(component)
		writer.add(component.Condition, component.Status, components[i].Outcome)
	}
	phase, summary := summarise(components, found)
	writer.addSummary(phase, summary)
	for _, hazard := range found.Hazards {
		writer.add(hazard.Condition, metav1.ConditionTrue, hazard.Outcome)
	}
	for _, condition := range old.Conditions {
		if !slices.Contains(ownConditions, condition.Type) {
			writer.next = append(writer.next, condition)
		}
	}

	next := v1alpha1.TenantNamespaceStatus{
		Phase: phase, Reason: summary.Reason, Message: outcome.Bound(summary.Message, maxMessage),
		ObservedGeneration: generation, NamespaceUID: found.NamespaceUID,
		FissionMode: found.FissionMode, Served: found.Served && phase != v1alpha1.PhaseRemoved,
		LastTransitionTime: old.LastTransitionTime, Conditions: writer.next, Reports: found.Reports,
	}
	if phase != old.Phase || next.LastTransitionTime == nil {
		next.LastTransitionTime = &now
	}
	if found.Removing {
		if next.RemovalStartTime = old.RemovalStartTime; next.RemovalStartTime == nil {
			next.RemovalStartTime = &now
		}
	}
	return next
}

// summarise picks the phase and the outcome that explains it.
func summarise(components []Finding, found Findings) (v1alpha1.Phase, *outcome.Outcome) {
	if found.Removed != nil {
		return v1alpha1.PhaseRemoved, found.Removed
	}
	worst := slices.MaxFunc(components, func(a, b Finding) int { return severity(a.Outcome) - severity(b.Outcome) })
	switch worst.Status {
	case metav1.ConditionTrue:
		return v1alpha1.PhaseActive, found.Ready
	case metav1.ConditionFalse:
		return v1alpha1.PhaseFailed, worst.Outcome
	default:
		return v1alpha1.PhasePending, worst.Outcome
	}
}

func severity(o *outcome.Outcome) int {
	switch {
	case o.Stalled:
		return 4
	case o.Failed():
		return 3
	case o.Status == metav1.ConditionTrue:
		return 0
	case o.Reason == v1alpha1.ReasonWaitingForComponents:
		// It only points at another component's wait.
		return 1
	default:
		return 2
	}
}

// conditions builds the next list of conditions.
type conditions struct {
	old, next  []metav1.Condition
	generation int64
	now        metav1.Time
}

func (c *conditions) add(kind string, status metav1.ConditionStatus, why *outcome.Outcome) {
	since := c.now
	if old := meta.FindStatusCondition(c.old, kind); old != nil && old.Status == status {
		since = old.LastTransitionTime
	}
	c.next = append(c.next, metav1.Condition{
		Type: kind, Status: status, Reason: why.Reason, Message: outcome.Bound(why.Message, maxMessage),
		ObservedGeneration: c.generation, LastTransitionTime: since,
	})
}

// addSummary adds the conditions that kstatus reads. An offboarded record has none, and reads as Current.
func (c *conditions) addSummary(phase v1alpha1.Phase, summary *outcome.Outcome) {
	if phase == v1alpha1.PhaseRemoved && !summary.Stalled {
		return
	}
	c.add(v1alpha1.ConditionReady, summary.Status, summary)
	switch {
	case summary.Stalled:
		c.add(v1alpha1.ConditionStalled, metav1.ConditionTrue, summary)
	case phase != v1alpha1.PhaseActive:
		c.add(v1alpha1.ConditionReconciling, metav1.ConditionTrue, summary)
	}
}

var (
	// stamps are request IDs and times, wherever they stand.
	stamps = regexp.MustCompile(`(?i)\b[0-9a-f]{8}[-0-9a-f]*\b|\d{4}-\d\d-\d\d[T ][\d:.]+`)
	// numbers are addresses, ports, durations and counts. It also matches quoted text, which names things.
	numbers = regexp.MustCompile(`"[^"]*"|'[^' ]*'|[\w.:-]*\d[\w.:-]*`)
)

// gist is a message without what can differ between two tries of one request.
func gist(message string) string {
	return numbers.ReplaceAllStringFunc(stamps.ReplaceAllString(message, "0"), func(match string) string {
		if match[0] == '"' || match[0] == '\'' {
			return match
		}
		return ""
	})
}

// steady keeps the stored message of a failure that has only been told in other
// numbers, so that a retry writes nothing.
func (c *conditions) steady(found Finding) Finding {
	relayed := []string{v1alpha1.ReasonAPIError, v1alpha1.ReasonTimeout, v1alpha1.ReasonInternalError}
	old := meta.FindStatusCondition(c.old, found.Condition)
	if old == nil || old.Reason != found.Reason || old.ObservedGeneration != c.generation || !slices.Contains(relayed, found.Reason) ||
		gist(old.Message) != gist(found.Message) {
		return found
	}
	kept := *found.Outcome
	kept.Message = old.Message
	return Finding{found.Condition, &kept}
}
