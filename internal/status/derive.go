package status

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

const maxMessage = 4096

// Finding is the outcome that one condition shows.
type Finding struct { //nolint:errname // it only embeds an Outcome
	Condition string
	*Outcome
}

// Findings is all that a sync found.
type Findings struct {
	// Components is empty exactly when Removed is set.
	Components []Finding
	// Ready is the tenant's outcome where every component is True.
	Ready *Outcome
	// Removed is True after offboarding, and Stalled where the namespace was deleted.
	Removed *Outcome
	// Warnings are shown as True, and do not count toward Ready.
	Warnings []Warning
	// Removing is true while the tenant is being stopped, and after that.
	Removing bool
	// Fields holds the rest of the status, such as the namespace's UID and the profile in force.
	Fields v1alpha1.TenantNamespaceStatus
}

// Counted are the conditions that count toward Ready: one for each of Fission's components, and last the guardrails'.
var Counted = []string{v1alpha1.ConditionExecutorReady, v1alpha1.ConditionRouterReady, v1alpha1.ConditionBuilderMgrReady, v1alpha1.ConditionGuardrailsReady}

// warningConditions are those that a Warning can have.
var warningConditions = []string{
	v1alpha1.ConditionArchivesAtRisk, v1alpha1.ConditionFissionRestartBlocked, v1alpha1.ConditionPodsNotReused,
	v1alpha1.ConditionKeyRotationPending, v1alpha1.ConditionWorkloadsRefused, v1alpha1.ConditionRoutesAtRisk, v1alpha1.ConditionIsolationAtRisk,
	v1alpha1.ConditionEnvironmentsDiffer,
}

// ownConditions are the types that Derive writes or removes. Others are left as they are.
var ownConditions = slices.Concat(Counted, warningConditions, []string{v1alpha1.ConditionReady, v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled})

// WarningsOf returns the warnings of a stored status, for a sync that could not judge them anew.
func WarningsOf(stored v1alpha1.TenantNamespaceStatus) (warnings []Warning) {
	for _, condition := range stored.Conditions {
		if slices.Contains(warningConditions, condition.Type) {
			warnings = append(warnings, Warning{Condition: condition.Type, Reason: condition.Reason, Message: condition.Message})
		}
	}
	return warnings
}

// Derive gives the status that follows old. Findings that say the same as old give old again.
func Derive(old v1alpha1.TenantNamespaceStatus, generation int64, found Findings, now metav1.Time) v1alpha1.TenantNamespaceStatus {
	writer := conditions{generation: generation, now: now}
	if old.NamespaceUID == "" || old.NamespaceUID == found.Fields.NamespaceUID {
		writer.old = old.Conditions
	}
	components := make([]Finding, len(found.Components))
	for i, component := range found.Components {
		components[i] = writer.steady(component)
		writer.add(component.Condition, component.Status, components[i].Outcome)
	}
	phase, summary := summarise(components, found)
	writer.addSummary(phase, summary)
	// Steps raise warnings side by side, so the list gives them their order, and only one of each counts.
	var warnings []string
	for _, condition := range warningConditions {
		if at := slices.IndexFunc(found.Warnings, func(w Warning) bool { return w.Condition == condition }); at >= 0 {
			writer.add(condition, metav1.ConditionTrue, Done(found.Warnings[at].Reason, found.Warnings[at].Message))
			warnings = append(warnings, condition)
		}
	}
	for _, condition := range old.Conditions {
		if !slices.Contains(ownConditions, condition.Type) {
			writer.next = append(writer.next, condition)
		}
	}

	next := found.Fields
	next.Phase, next.Reason, next.Message = phase, summary.Reason, Bound(summary.Message, maxMessage)
	next.ObservedGeneration, next.Conditions, next.Warnings = generation, writer.next, strings.Join(warnings, ",")
	next.Served = next.Served && phase != v1alpha1.PhaseRemoved
	next.LastTransitionTime, next.RemovalStartTime = old.LastTransitionTime, nil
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
func summarise(components []Finding, found Findings) (v1alpha1.Phase, *Outcome) {
	if found.Removed != nil {
		return v1alpha1.PhaseRemoved, found.Removed
	}
	worst := Cause(components)
	switch worst.Status {
	case metav1.ConditionTrue:
		return v1alpha1.PhaseActive, found.Ready
	case metav1.ConditionFalse:
		return v1alpha1.PhaseFailed, worst.Outcome
	default:
		return v1alpha1.PhasePending, worst.Outcome
	}
}

// Cause picks the condition that gives a tenant its reason. They must be in the order of Counted.
func Cause(conditions []Finding) Finding {
	return slices.MaxFunc(conditions, func(a, b Finding) int { return severity(a.Outcome) - severity(b.Outcome) })
}

func severity(o *Outcome) int {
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

func (c *conditions) add(kind string, status metav1.ConditionStatus, why *Outcome) {
	since := c.now
	if old := meta.FindStatusCondition(c.old, kind); old != nil && old.Status == status {
		since = old.LastTransitionTime
	}
	c.next = append(c.next, metav1.Condition{
		Type: kind, Status: status, Reason: why.Reason, Message: Bound(why.Message, maxMessage),
		ObservedGeneration: c.generation, LastTransitionTime: since,
	})
}

// addSummary adds the conditions that kstatus reads. An offboarded or suspended tenant has none, and reads as Current.
func (c *conditions) addSummary(phase v1alpha1.Phase, summary *Outcome) {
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
