package routes

import (
	"fmt"
	"slices"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/traffic"
)

// The tenants mark their namespaces one at a time and in any order, as their syncs do.
func TestMarksNeverOverlapWhileRoutesChangeHands(t *testing.T) {
	handOvers := 0
	for seed := range uint64(200) {
		source, registry, asks := traffic.Seed(seed), NewRegistry(), asking("a:", "b:", "c:", "d:")
		marked := map[string][]string{}
		for range 10 {
			var woken []string
			for range 1 + source.IntN(3) {
				edited := &asks[source.IntN(len(asks))]
				edited.wanted = entriesOf(edited.tenant, source.Routes())
				woken = Union(woken, registry.File(*edited), []string{edited.tenant})
			}
			for syncs := 0; len(woken) > 0; syncs++ {
				at := source.IntN(len(woken))
				ask := &asks[woken[at][0]-'a']
				answer := registry.Answer(ask.tenant)
				if answer.Awaited != "" {
					handOvers++
				}
				marked[ask.tenant], ask.had, ask.admitted = answer.Routes, answer.Routes, answer.Routes
				expectApart(t, seed, marked)
				if woken = Union(slices.Delete(woken, at, at+1), registry.File(*ask)); syncs > 100 {
					t.Fatalf("seed %d: the tenants keep waking each other: %+v", seed, asks)
				}
			}

			assigned, problems := Assign(asks)
			for _, ask := range asks {
				expectAnswer(t, fmt.Sprintf("the answer to %s with seed %d", ask.tenant, seed),
					Answer{Routes: assigned.held[ask.tenant], Problem: problems[ask.tenant]}, registry.Answer(ask.tenant))
				expectAnswer(t, fmt.Sprintf("the marks of %s with seed %d", ask.tenant, seed), assigned.held[ask.tenant], marked[ask.tenant])
			}
		}
	}
	if handOvers < 20 {
		t.Errorf("only %d tenants had to wait for a route", handOvers)
	}
}

// BenchmarkOneMore gives a newcomer its routes beside 10,000 holders.
func BenchmarkOneMore(b *testing.B) {
	ask := func(i int) Ask {
		return asking(fmt.Sprintf("tenant-%d: $(NAMESPACE).example.com /$(NAMESPACE)", i))[0]
	}
	registry, tenants := NewRegistry(), 0
	for ; tenants < 10_000; tenants++ {
		registry.File(ask(tenants))
	}
	b.ReportAllocs()
	for ; b.Loop(); tenants++ {
		registry.File(ask(tenants))
	}
}
