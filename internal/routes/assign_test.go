package routes

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/test/framework/traffic"
)

// outcome gives lines such as "a: /a" and "b: (RouteConflict)".
func outcome(table *Table, problems map[string]*plan.Problem) string {
	var lines []string
	for _, tenant := range slices.Sorted(maps.Keys(table.held)) {
		words := append([]string{tenant + ":"}, table.held[tenant]...)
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
		"what is let go passes on":        {"a: /x", "a:, b: /x", "b: /x"},
		"so does what a deleted one had":  {"a: /x", "b: /x", "b: /x"},
		"a name that makes a bad route":   {"", "fission-function: /$(NAMESPACE)", "fission-function: (InvalidGuardrails)"},
		"a name that makes a long label":  {"", "ab: " + strings.Repeat("x", 62) + "$(NAMESPACE).a.test", "ab: (InvalidGuardrails)"},
	} {
		expect(t, name, c.want, outcome(holding(strings.Split(c.held, ", ")...).Assign(asking(strings.Split(c.asked, ", ")...))))
	}
}

func TestATenantKeepsItsRoutesWhileItsWishCannotBeKnownOrMet(t *testing.T) {
	wants := plan.Resolution{Wanted: v1alpha1.Guardrails{Routes: &v1alpha1.Routes{PathPrefixes: []string{"/new"}}}}
	tenant := v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: "a"}, Status: v1alpha1.TenantNamespaceStatus{NamespaceUID: "1"}}
	offboarded, deleted, recorded, namespace := tenant, tenant, tenant, &corev1.Namespace{}
	offboarded.Spec.State, deleted.DeletionTimestamp = v1alpha1.StateOffboarded, &metav1.Time{}
	recorded.CreationTimestamp, recorded.Status.Routes = metav1.Now(), &v1alpha1.Routes{PathPrefixes: []string{"/x"}}

	const kept = "a: /x, b: (RouteConflict)"
	for name, ask := range map[string]Ask{
		"offboarded":        AskOf(&offboarded, namespace, wants),
		"being deleted":     AskOf(&deleted, namespace, plan.Resolution{}),
		"without namespace": AskOf(&tenant, nil, plan.Resolution{}),
		"without profile":   AskOf(&tenant, namespace, plan.Resolution{Hold: &plan.Problem{}}),
	} {
		expect(t, name, kept, outcome(holding("a: /x").Assign(append(asking("b: /x"), ask))))
	}
	ask := AskOf(&recorded, namespace, plan.Resolution{Wanted: v1alpha1.Guardrails{Routes: recorded.Status.Routes}})
	expect(t, "with the table lost", kept, outcome(Read(nil).Assign(append(asking("b: /x"), ask))))
}

func TestAStoredTableThatOverlapsIsMended(t *testing.T) {
	edited := Read(&v1alpha1.TenantRouteTable{Spec: v1alpha1.TenantRouteTableSpec{Tenants: map[string]string{"a": "/x", "b": "/x/y", "c": "/c"}}})
	expect(t, "outcome", "a: /x, b: (RouteConflict), c: /c", outcome(edited.Assign(asking("a: /x", "b: /x/y", "c: /c"))))
}

func TestAnyHistoryOfEditsKeepsRoutesApartAndSettles(t *testing.T) {
	for seed := range uint64(100) {
		source, table, asks := traffic.Seed(seed), Read(nil), asking("a:", "b:", "c:", "d:")
		for range 20 {
			for range 1 + source.IntN(2) {
				edited := &asks[source.IntN(len(asks))]
				edited.wanted = entriesOf(edited.tenant, source.Routes())
			}
			next, problems := table.Assign(asks)
			for _, ask := range asks {
				if met := problems[ask.tenant] == nil; next.Met(ask) != met || (table.Met(ask) && !met) {
					t.Fatalf("seed %d: %s asked for %v, had %v, and got %s", seed, ask.tenant, ask.wanted, table.held, outcome(next, problems))
				}
				for _, entry := range next.held[ask.tenant] {
					for other, entries := range next.held {
						if other != ask.tenant && withinAny(entry, entries) {
							t.Fatalf("seed %d: routes overlap: %v", seed, next.held)
						}
					}
				}
			}
			read := Read(&v1alpha1.TenantRouteTable{Spec: next.Spec()})
			expect(t, fmt.Sprint("the index with seed ", seed), read.Spec(), next.Spec())
			expect(t, fmt.Sprint("a second round with seed ", seed), outcome(next, problems), outcome(read.Assign(asks)))
			if table = next; seed%2 == 0 {
				table = read
			}
		}
	}
}

func TestTheTableTakesTenThousandTenantsAndNeverOutgrowsEtcd(t *testing.T) {
	var lines []string
	for i := range 12_000 {
		lines = append(lines, fmt.Sprintf("a-name-of-25-letter-%05d: $(NAMESPACE).functions.example.io /$(NAMESPACE)", i))
	}
	table, problems := Read(nil).Assign(asking(lines...))
	stored, err := json.Marshal(table.Spec())
	if fit := len(lines) - len(problems); err != nil || fit <= 10_000 || len(stored) > capacity+100 {
		t.Errorf("%d tenants fit, in %d bytes: %v", fit, len(stored), err)
	}
	expect(t, "the last tenant", v1alpha1.ReasonRouteTableFull, problems["a-name-of-25-letter-11999"].Reason)
}

// BenchmarkAssignOneMore gives a newcomer its routes beside 10,000 holders.
func BenchmarkAssignOneMore(b *testing.B) {
	var lines []string
	for i := range 10_001 {
		lines = append(lines, fmt.Sprintf("tenant-%05d: $(NAMESPACE).example.com /$(NAMESPACE)", i))
	}
	table, asks := holding(lines[1:]...), asking(lines...)
	b.ReportAllocs()
	for b.Loop() {
		table.Assign(asks)
	}
}
