package budgets

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Counted says whether a tenant counts toward its team and its profile, as all do that are not offboarded.
func Counted(tenant *v1alpha1.TenantNamespace) bool {
	status := tenant.Status
	return status.Phase != v1alpha1.PhaseRemoved || status.Reason == v1alpha1.ReasonSuspended || status.ObservedGeneration != tenant.Generation
}

// InTeam names the teams that a tenant counts toward. There are two while it moves from one to another.
func InTeam(tenant *v1alpha1.TenantNamespace) []string {
	if !Counted(tenant) {
		return nil
	}
	return slices.DeleteFunc(slices.Compact([]string{tenant.Spec.Team, tenant.Status.Team}), func(team string) bool { return team == "" })
}

// Taken is what a tenant takes of a team's budget: what it was allotted, or the quota that is
// in place, whichever is more. The quota, which may be nil, is written before the status, so
// only the quota tells of an allotment that a crash cut short.
func Taken(tenant *v1alpha1.TenantNamespace, team string, inPlace *corev1.ResourceQuota) v1alpha1.ResourceList {
	return Larger(allottedBy(team, tenant), plan.FormatList(cmp.Or(inPlace, &corev1.ResourceQuota{}).Spec.Hard))
}

// Larger returns, for each resource that either quota limits, the larger limit.
func Larger(a, b v1alpha1.ResourceList) v1alpha1.ResourceList {
	larger := corev1.ResourceList{}
	for key := range plan.Overlay(a, b) {
		first, _ := limitOn(key, a)
		second, _ := limitOn(key, b)
		if second.Cmp(first) > 0 {
			first = second
		}
		larger[corev1.ResourceName(key)] = first
	}
	return plan.FormatList(larger)
}

// allot says why a tenant may not have a quota beside what the rest of its team takes, or is nil.
// A tenant may always keep what it was allotted, so a lower budget takes nothing away.
func allot(team *v1alpha1.TenantTeam, tenant *v1alpha1.TenantNamespace, quota v1alpha1.ResourceList, others []v1alpha1.ResourceList) *status.Problem {
	var lacking, excess []string
	for _, key := range slices.Sorted(maps.Keys(team.Spec.Budget)) {
		budget, valid := plan.ParseQuantity(string(team.Spec.Budget[key]))
		if !valid {
			return status.Problemf(v1alpha1.ReasonInvalidGuardrails,
				"budget[%s] of TenantTeam %q is %.40q: give a quantity from 0 to below 8Ei, such as 500m or 20Gi", key, team.Name, team.Spec.Budget[key])
		}
		wanted, limited := limitOn(key, quota)
		if !limited {
			lacking = append(lacking, key)
			continue
		}
		if had, allotted := limitOn(key, allottedBy(team.Name, tenant)); allotted && wanted.Cmp(had) <= 0 {
			continue
		}
		left := budget.DeepCopy()
		if left.Sub(total(key, others)); left.Sign() < 0 {
			left = resource.Quantity{}
		}
		if wanted.Cmp(left) > 0 {
			excess = append(excess, fmt.Sprintf("%s is %s, and %s of %s is left", key, &wanted, &left, &budget))
		}
	}
	switch {
	case len(lacking) > 0:
		return status.Problemf(v1alpha1.ReasonOverBudget,
			"TenantTeam %q has a budget, so the tenant needs a quota on %s: set that in the TenantNamespace or its profile", team.Name, strings.Join(lacking, ", "))
	case len(excess) > 0:
		return status.Problemf(v1alpha1.ReasonOverBudget,
			"the quota does not fit the budget of TenantTeam %q (%s): lower it, free some in another of the team's tenants, or raise the budget", team.Name, strings.Join(excess, "; "))
	}
	return nil
}

// TeamStatus returns the status of a team whose tenants take so much each. It leaves the count of previews at zero.
func TeamStatus(team *v1alpha1.TenantTeam, taken []v1alpha1.ResourceList) v1alpha1.TenantTeamStatus {
	status := v1alpha1.TenantTeamStatus{
		ObservedGeneration: team.Generation, Tenants: int32(len(taken)), Conditions: slices.Clone(team.Status.Conditions),
	}
	var shares, exceeded []string
	for _, key := range slices.Sorted(maps.Keys(team.Spec.Budget)) {
		sum := total(key, taken)
		status.Allotted = plan.Overlay(status.Allotted, v1alpha1.ResourceList{key: v1alpha1.Quantity(sum.String())})
		share := fmt.Sprintf("%s %s/%s", key, &sum, team.Spec.Budget[key])
		shares = append(shares, share)
		if budget, valid := plan.ParseQuantity(string(team.Spec.Budget[key])); !valid || sum.Cmp(budget) > 0 {
			exceeded = append(exceeded, share)
		}
	}
	status.Summary = strings.Join(shares, ", ")

	within := metav1.Condition{
		Type: v1alpha1.ConditionWithinBudget, Status: metav1.ConditionTrue, Reason: v1alpha1.ReasonWithinBudget, ObservedGeneration: team.Generation,
	}
	if len(exceeded) > 0 {
		within.Status, within.Reason = metav1.ConditionFalse, v1alpha1.ReasonBudgetExceeded
		within.Message = fmt.Sprintf("The budget is exceeded: %s. Tenants keep their quotas, and none gets more until some are lowered or the budget is raised.", strings.Join(exceeded, ", "))
	}
	meta.SetStatusCondition(&status.Conditions, within)
	return status
}

func allottedBy(team string, tenant *v1alpha1.TenantNamespace) v1alpha1.ResourceList {
	if tenant.Status.Team != team {
		return nil
	}
	return tenant.Status.Allotted
}

func total(key string, quotas []v1alpha1.ResourceList) (sum resource.Quantity) {
	for _, quota := range quotas {
		if amount, limited := limitOn(key, quota); limited {
			sum.Add(amount)
		}
	}
	return sum
}

// Spellings lists the keys of a quota that mean the same as one, such as cpu and requests.cpu, or pods and count/pods.
func Spellings(key string) []string {
	bare := strings.TrimPrefix(strings.TrimPrefix(key, "requests."), "count/")
	return []string{bare, "requests." + bare, "count/" + bare}
}

// limitOn finds what a quota allows of one resource. Of two spellings, Kubernetes enforces the lower.
func limitOn(key string, quota v1alpha1.ResourceList) (least resource.Quantity, limited bool) {
	for _, spelling := range Spellings(key) {
		if amount, valid := plan.ParseQuantity(string(quota[spelling])); valid && (!limited || amount.Cmp(least) < 0) {
			least, limited = amount, true
		}
	}
	return least, limited
}
