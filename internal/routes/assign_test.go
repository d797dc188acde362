package routes

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
	"github.com/fission-tenancy/fission-tenancy/test/framework/traffic"
)

// outcome gives lines such as "a: /a" and "b: (RouteConflict)".
func outcome(assigned *Assignment, problems map[string]*status.Problem) string {
	var lines []string
	for _, tenant := range slices.Sorted(maps.Keys(assigned.held)) {
		words := append([]string{tenant + ":"}, assigned.held[tenant]...)
		if problem := problems[tenant]; problem != nil {
			words = append(words, "("+problem.Reason+")")
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return strings.Join(lines, ", ")
}

func TestAssign(t *testing.T) {
	for name, c := range map[string]struct{ held, asked, want string }{
		"the older wins a free route":     {"", "b: /x, a: /x", "a: (RouteConflict), b: /x"},
		"the holder wins over the older":  {"b: /x", "a: /x, b: /x", "a: (RouteConflict), b: /x"},
		"a prefix ends at a slash":        {"", "a: /pay, b: /payroll", "a: /pay, b: /payroll"},
		"a prefix inside another":         {"a: /x", "a: /x, b: /x/y", "a: /x, b: (RouteConflict)"},
		"a prefix around another":         {"a: /x/y", "a: /x/y, b: /x/", "a: /x/y, b: (RouteConflict)"},
		"a host inside a wildcard":        {"a: *.a.test", "a: *.a.test, b: x.y.a.test", "a: *.a.test, b: (RouteConflict)"},
		"a wildcard around a host":        {"a: x.y.a.test", "a: x.y.a.test, b: *.a.test", "a: x.y.a.test, b: (RouteConflict)"},
		"a wildcard lacks its own domain": {"", "a: *.a.test, b: a.test", "a: *.a.test, b: a.test"},
		"a tenant may overlap itself":     {"", "a: /x /x/y", "a: /x /x/y"},
		"a bad edit loses nothing":        {"a: /a, b: /b", "a: /a, b: /a /c", "a: /a, b: /b (RouteConflict)"},
		"narrowing keeps the place":       {"b: /x", "a: /x, b: /x/y", "a: (RouteConflict), b: /x/y"},
		"widening keeps the place":        {"b: /x/y", "a: /x/y, b: /x", "a: (RouteConflict), b: /x"},
		"two can swap":                    {"a: /a, b: /b", "a: /b, b: /a", "a: /b, b: /a"},
		"what is let go passes on":        {"a: /x", "a:, b: /x", "a:, b: /x"},
		"so does what a deleted one had":  {"a: /x", "b: /x", "b: /x"},
		"a name that makes a bad route":   {"", "fission-function: /$(NAMESPACE)", "fission-function: (InvalidGuardrails)"},
		"a name that makes a long label":  {"", "ab: " + strings.Repeat("x", 62) + "$(NAMESPACE).a.test", "ab: (InvalidGuardrails)"},
	} {
		expectAnswer(t, name, c.want, outcome(Assign(after(holding(strings.Split(c.held, ", ")...), asking(strings.Split(c.asked, ", ")...)))))
	}
}

func prefixes(paths ...string) plan.Resolution {
	return plan.Resolution{Wanted: v1alpha1.Guardrails{Routes: &v1alpha1.Routes{PathPrefixes: paths}}}
}

func named(name string) *v1alpha1.TenantNamespace {
	return &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: name, CreationTimestamp: metav1.Now()}}
}

func markedWith(name string, routes ...string) *corev1.Namespace {
	return marks.WithGrant(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}, marks.Grant{Routes: routes})
}

func TestATenantThatIsGivenNoRoutesHoldsItsName(t *testing.T) {
	for want, routes := range map[*v1alpha1.Routes]*v1alpha1.Routes{
		{PathPrefixes: []string{"/a"}}: nil,
		{PathPrefixes: []string{"/a"}}: {Anywhere: new(false)},
		{Hosts: []string{"a.test"}}:    {Hosts: []string{"a.test"}},
		{Anywhere: new(true)}:          {Anywhere: new(true)},
	} {
		assigned, _ := Assign([]Ask{AskOf(named("a"), nil, plan.Resolution{Wanted: v1alpha1.Guardrails{Routes: routes}})})
		expectAnswer(t, fmt.Sprint(routes), want, assigned.Of("a"))
	}
}

func TestATenantKeepsItsRoutesWhileItsWishCannotBeKnownOrMet(t *testing.T) {
	tenant, namespace := *named("a"), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "a"}}
	tenant.Status = v1alpha1.TenantNamespaceStatus{NamespaceUID: "1", Routes: &v1alpha1.Routes{PathPrefixes: []string{"/x"}}}
	offboarded, deleted := tenant, tenant
	offboarded.Spec.State, deleted.DeletionTimestamp = v1alpha1.StateOffboarded, &metav1.Time{}

	for name, ask := range map[string]Ask{
		"offboarded":                AskOf(&offboarded, namespace, prefixes("/new")),
		"being deleted":             AskOf(&deleted, namespace, plan.Resolution{}),
		"without namespace":         AskOf(&tenant, nil, plan.Resolution{}),
		"without profile":           AskOf(&tenant, namespace, plan.Resolution{Unresolved: &status.Problem{}}),
		"with its status alone":     AskOf(&tenant, namespace, prefixes("/x")),
		"with its marks alone":      AskOf(named("a"), markedWith("a", "/x"), prefixes("/x")),
		"without a TenantNamespace": Holding("a", nil, markedWith("a", "/x")),
	} {
		expectAnswer(t, name, "a: /x, b: (RouteConflict)", outcome(Assign(append(asking("b: /x"), ask))))
	}
}

func TestMarksThatARestoreBringsBackLoseToThePresentHolder(t *testing.T) {
	restored, holder := named("a"), named("b")
	restored.CreationTimestamp, holder.Status.Routes = metav1.Time{}, &v1alpha1.Routes{PathPrefixes: []string{"/x"}}
	expectAnswer(t, "outcome", "a: (RouteConflict), b: /x", outcome(Assign([]Ask{
		AskOf(restored, markedWith("a", "/x"), prefixes("/x")), AskOf(holder, markedWith("b", "/x"), prefixes("/x")),
	})))

	copied := markedWith("b", "/x")
	copied.Name = "copy"
	expectAnswer(t, "a copy under another name", nil, Holding("copy", nil, copied).entries())
}

func TestAnyHistoryOfEditsKeepsRoutesApartAndSettles(t *testing.T) {
	for seed := range uint64(100) {
		source, assigned, asks := traffic.Seed(seed), holding(), asking("a:", "b:", "c:", "d:")
		for range 20 {
			for range 1 + source.IntN(2) {
				edited := &asks[source.IntN(len(asks))]
				edited.wanted = entriesOf(edited.tenant, source.Routes())
			}
			next, problems := Assign(after(assigned, asks))
			for _, ask := range asks {
				hadIt := slices.Equal(assigned.held[ask.tenant], ask.wanted)
				if met := problems[ask.tenant] == nil; slices.Equal(next.held[ask.tenant], ask.wanted) != met || (hadIt && !met) {
					t.Fatalf("seed %d: %s asked for %v, had %v, and got %s", seed, ask.tenant, ask.wanted, assigned.held, outcome(next, problems))
				}
			}
			expectApart(t, seed, next.held)
			expectAnswer(t, fmt.Sprint("a second round with seed ", seed), outcome(next, problems), outcome(Assign(after(next, asks))))
			assigned = next
		}
	}
}

func expectApart(t *testing.T, seed uint64, held map[string][]string) {
	t.Helper()
	for tenant, own := range held {
		for other, entries := range held {
			if other != tenant && slices.ContainsFunc(own, func(entry string) bool { return withinAny(entry, entries) }) {
				t.Fatalf("seed %d: routes overlap: %v", seed, held)
			}
		}
	}
}
