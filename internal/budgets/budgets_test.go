package budgets

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// amounts reads a list such as "pods=10 cpu=500m".
func amounts(text string) v1alpha1.ResourceList {
	list := v1alpha1.ResourceList{}
	for entry := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(entry, "=")
		list[key] = v1alpha1.Quantity(value)
	}
	return list
}

func teamPay(budget string) *v1alpha1.TenantTeam {
	return &v1alpha1.TenantTeam{ObjectMeta: metav1.ObjectMeta{Name: "pay"}, Spec: v1alpha1.TenantTeamSpec{Budget: amounts(budget)}}
}

func allottedTenant(team, allotted string) *v1alpha1.TenantNamespace {
	return &v1alpha1.TenantNamespace{Status: v1alpha1.TenantNamespaceStatus{Team: team, Allotted: amounts(allotted)}}
}

func TestAllot(t *testing.T) {
	for name, c := range map[string]struct{ budget, others, had, hadFrom, quota, refusal string }{
		"no budget":                      {others: "pods=99"},
		"an exact fit":                   {budget: "pods=10", others: "pods=6", quota: "pods=4"},
		"one too many":                   {budget: "pods=10", others: "pods=6", quota: "pods=5", refusal: "pods is 5, and 4 of 10 is left"},
		"mixed units":                    {budget: "requests.cpu=1.5", others: "requests.cpu=1", quota: "requests.cpu=501m", refusal: "500m of 1500m is left"},
		"a key without a quota":          {budget: "pods=10 limits.cpu=2", quota: "pods=1 cpu=1", refusal: "needs a quota on limits.cpu"},
		"the short spelling":             {budget: "requests.cpu=2", others: "cpu=1", quota: "cpu=2", refusal: "1 of 2 is left"},
		"the long spelling":              {budget: "memory=2Gi pods=3", quota: "requests.memory=2Gi count/pods=3"},
		"the lower of two spellings":     {budget: "cpu=2", quota: "cpu=9 requests.cpu=2"},
		"kept under a lowered budget":    {budget: "pods=1", others: "pods=6", had: "pods=4", hadFrom: "pay", quota: "pods=4"},
		"lowered under a lowered budget": {budget: "pods=1", others: "pods=6", had: "pods=4", hadFrom: "pay", quota: "pods=3"},
		"raised under a lowered budget":  {budget: "pods=1", others: "pods=6", had: "pods=4", hadFrom: "pay", quota: "pods=5", refusal: "0 of 1 is left"},
		"another key is raised":          {budget: "pods=1 cpu=4", had: "pods=4 cpu=1", hadFrom: "pay", quota: "pods=4 cpu=2"},
		"allotted by another team":       {budget: "pods=1", had: "pods=4", hadFrom: "ads", quota: "pods=4", refusal: "1 of 1 is left"},
		"the quota is taken out":         {budget: "pods=9", had: "pods=4", hadFrom: "pay", refusal: "needs a quota on pods"},
		"nothing, of nothing left":       {budget: "pods=1", others: "pods=6", quota: "pods=0"},
		"a sum beyond 64 bits":           {budget: "memory=7Ei", others: "memory=7Ei", quota: "memory=7Ei", refusal: "0 of 7Ei is left"},
		"a budget that is no quantity":   {budget: "pods=1e99", quota: "pods=1", refusal: `budget[pods] of TenantTeam "pay" is "1e99"`},
	} {
		problem := allot(teamPay(c.budget), allottedTenant(c.hadFrom, c.had), amounts(c.quota), []v1alpha1.ResourceList{amounts(c.others)})
		if (problem == nil) != (c.refusal == "") || (problem != nil && !strings.Contains(problem.Message, c.refusal)) {
			t.Errorf("%s: got %v, want %q", name, problem, c.refusal)
		}
	}
}

func TestNoOrderOfEditsRaisesATeamBeyondItsBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	held := make([]v1alpha1.ResourceList, 5)
	budget := 20
	for range 2000 {
		if random.IntN(20) == 0 {
			budget = random.IntN(40)
		}
		i, quota := random.IntN(len(held)), amounts("pods="+strconv.Itoa(random.IntN(12)))
		tenant := &v1alpha1.TenantNamespace{Status: v1alpha1.TenantNamespaceStatus{Team: "pay", Allotted: held[i]}}
		before := total("pods", held)
		others := append(append([]v1alpha1.ResourceList{}, held[:i]...), held[i+1:]...)
		if allot(teamPay("pods="+strconv.Itoa(budget)), tenant, quota, others) == nil {
			held[i] = quota
		}
		if after := total("pods", held); after.Value() > int64(budget) && after.Cmp(before) > 0 {
			t.Fatalf("the sum rose from %s to %s under a budget of %d", &before, &after, budget)
		}
	}
}

func TestAHoldingCountsAQuotaThatTheStatusDoesNotShowYet(t *testing.T) {
	inPlace := &corev1.ResourceQuota{Spec: corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{"pods": resource.MustParse("8"), "requests.cpu": resource.MustParse("1")}}}
	got := Taken(allottedTenant("pay", "pods=4 cpu=2"), "pay", inPlace)
	if diff := cmp.Diff(amounts("pods=8 cpu=2 requests.cpu=2"), got); diff != "" {
		t.Error(diff)
	}
}

func TestInTeam(t *testing.T) {
	for name, c := range map[string]struct {
		spec   string
		status v1alpha1.TenantNamespaceStatus
		want   string
	}{
		"no team":         {},
		"new":             {spec: "pay", want: "pay"},
		"settled":         {spec: "pay", status: v1alpha1.TenantNamespaceStatus{Team: "pay"}, want: "pay"},
		"moving":          {spec: "ads", status: v1alpha1.TenantNamespaceStatus{Team: "pay"}, want: "ads pay"},
		"suspended":       {spec: "pay", status: v1alpha1.TenantNamespaceStatus{Phase: v1alpha1.PhaseRemoved, Reason: v1alpha1.ReasonSuspended}, want: "pay"},
		"offboarded":      {spec: "pay", status: v1alpha1.TenantNamespaceStatus{Phase: v1alpha1.PhaseRemoved, Reason: v1alpha1.ReasonOffboarded}},
		"onboarded again": {spec: "pay", status: v1alpha1.TenantNamespaceStatus{Phase: v1alpha1.PhaseRemoved, ObservedGeneration: -1}, want: "pay"},
	} {
		if got := strings.Join(InTeam(&v1alpha1.TenantNamespace{Spec: v1alpha1.TenantNamespaceSpec{Team: c.spec}, Status: c.status}), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTeamStatusSetsTheSumAgainstTheBudget(t *testing.T) {
	status := TeamStatus(teamPay("pods=10 requests.cpu=2"), []v1alpha1.ResourceList{amounts("pods=6 cpu=500m secrets=3"), amounts("pods=5 requests.cpu=1"), nil})
	if status.Tenants != 3 || status.Summary != "pods 11/10, requests.cpu 1500m/2" || !cmp.Equal(status.Allotted, amounts("pods=11 requests.cpu=1500m")) {
		t.Errorf("got %+v", status)
	}
	within := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionWithinBudget)
	if within.Status != metav1.ConditionFalse || !strings.Contains(within.Message, "exceeded: pods 11/10.") {
		t.Errorf("got %+v", within)
	}
}
