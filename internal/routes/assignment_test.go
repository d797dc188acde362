package routes

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/traffic"
)

// asking reads lines such as "pay: pay.a.test /pay", oldest tenant first.
func asking(lines ...string) (asks []Ask) {
	for i, line := range lines {
		tenant, entries, _ := strings.Cut(line, ":")
		asks = append(asks, Ask{tenant: tenant, created: time.Unix(int64(i), 0), wanted: entriesOf(tenant, routesOf(strings.Fields(entries)))})
	}
	return asks
}

func holding(lines ...string) *Assignment {
	assigned, _ := Assign(asking(lines...))
	return assigned
}

// after gives some Asks what an earlier Assignment gave their tenants.
func after(before *Assignment, asks []Ask) []Ask {
	asks = slices.Clone(asks)
	for i := range asks {
		asks[i].had, asks[i].confirmed = before.held[asks[i].tenant], true
	}
	return asks
}

// trigger reads a line such as "pay/cards {relativeurl: /cards}". The method is GET unless it gives one.
func trigger(t *testing.T, line string) *fission.Trigger {
	t.Helper()
	key, spec, _ := strings.Cut(line, " ")
	namespace, name, _ := strings.Cut(key, "/")
	made := &fission.Trigger{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Spec: fission.TriggerSpec{Method: "GET"}}
	if err := yaml.UnmarshalStrict([]byte(spec), &made.Spec); err != nil {
		t.Fatal(err)
	}
	return made
}

func expectAnswer[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestOf(t *testing.T) {
	assigned := holding("a: $(NAMESPACE).a.test *.a.a.test /teams/a/", "late: /teams")
	expectAnswer(t, "a", &v1alpha1.Routes{Hosts: []string{"*.a.a.test", "a.a.test"}, PathPrefixes: []string{"/teams/a"}}, assigned.Of("a"))
	expectAnswer(t, "a tenant in conflict", &v1alpha1.Routes{}, assigned.Of("late"))
	expectAnswer(t, "a stranger", nil, assigned.Of("b"))
}

func TestInvadedNamesTheTenantsWhoseRequestsATriggerCanTake(t *testing.T) {
	assigned := holding("pay: pay.a.test /api/pay", "shop: shop.a.test /api/shop")
	for line, want := range map[string]string{
		`pay/t {host: pay.a.test, prefix: /api}`:        "",
		`pay/t {relativeurl: /free}`:                    "",
		`pay/t {prefix: /api}`:                          "shop",
		`other/t {relativeurl: /api}`:                   "",
		`other/t {relativeurl: "/api/{x}"}`:             "pay shop",
		`other/t {host: shop.a.test, relativeurl: /x}`:  "shop",
		`other/t {host: "{h:.*}", relativeurl: /x}`:     "pay shop",
		`other/t {host: router, relativeurl: /api/pay}`: "pay",
	} {
		invader := trigger(t, line)
		expectAnswer(t, line, want, strings.Join(assigned.Invaded(invader), " "))

		trespasses := NewTrespasses()
		trespasses.Set(invader.Namespace, assigned.Outside(invader))
		for tenant, held := range assigned.held {
			expectAnswer(t, line+" reaches into "+tenant, strings.Contains(want, tenant), trespasses.Into(tenant, held))
		}
	}
}

// drawnAssignment gives four tenants routes, or tries to.
func drawnAssignment(source traffic.Source) (*Assignment, map[string]*v1alpha1.Routes) {
	var asks []Ask
	for _, tenant := range []string{"a", "b", "c", "d"} {
		asks = append(asks, Ask{tenant: tenant, wanted: entriesOf(tenant, source.Routes())})
	}
	assigned, _ := Assign(asks)
	held := map[string]*v1alpha1.Routes{}
	for tenant := range assigned.held {
		held[tenant] = assigned.Of(tenant)
	}
	return assigned, held
}

func TestNoAdmittedTriggerTakesAnothersRequest(t *testing.T) {
	requests, admitted, stopped := traffic.Requests(), 0, 0
	for seed := range uint64(300) {
		source := traffic.Seed(seed)
		assigned, held := drawnAssignment(source)
		for i := range 40 {
			drawn := source.Trigger(string(rune('a' + i%4)))
			_, refused := assigned.Refused(drawn)
			if refused && stopped > 100 {
				continue
			}
			switch trespass := traffic.Trespass(drawn, held, requests); {
			case !refused && trespass != nil:
				spec, _ := json.Marshal(drawn.Spec)
				t.Fatalf("seed %d: with routes %v, namespace %s may have %s, but %v", seed, assigned.held, drawn.Namespace, spec, trespass)
			case !refused:
				admitted++
			case trespass != nil:
				stopped++
			}
		}
	}
	if admitted < 300 || stopped < 100 {
		t.Errorf("the draws test too little: %d triggers admitted, %d trespasses stopped", admitted, stopped)
	}
}
