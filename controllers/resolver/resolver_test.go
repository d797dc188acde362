package resolver_test

import (
	"flag"
	"slices"
	"strconv"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/fission-tenancy/fission-tenancy/controllers/resolver"
)

// The same cases run each time, unless -rapid.seed picks others.
func init() { _ = flag.Set("rapid.seed", "1") }

func TestHoldsTheStaticNamespacesAndTheTenants(t *testing.T) {
	names := []string{"", "default", "team", "team-a", "team-b"}
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom(names)
		static := rapid.SliceOf(name).Draw(t, "static")
		tenants, added := resolver.New(static...), map[string]bool{}
		t.Repeat(map[string]func(*rapid.T){
			"add":    func(t *rapid.T) { n := name.Draw(t, "name"); tenants.Add(n); added[n] = true },
			"remove": func(t *rapid.T) { n := name.Draw(t, "name"); tenants.Remove(n); added[n] = false },
			"": func(t *rapid.T) {
				var want []string
				for _, n := range names {
					member := n != "" && (added[n] || slices.Contains(static, n))
					if tenants.Has(n) != member {
						t.Fatalf("Has(%q) = %t", n, !member)
					}
					if member {
						want = append(want, n)
					}
				}
				got := tenants.Snapshot()
				if !slices.Equal(got, want) {
					t.Fatalf("Snapshot() = %q, want %q", got, want)
				}
				clear(got) // It is the caller's own.
			},
		})
	})
}

func TestConcurrentUse(t *testing.T) {
	tenants := resolver.New("default")
	var users sync.WaitGroup
	for i := range 8 {
		users.Go(func() {
			name := "team-" + strconv.Itoa(i)
			for range 200 {
				tenants.Add(name)
				if !tenants.Has(name) || !slices.Contains(tenants.Snapshot(), name) {
					t.Errorf("%s is missing after Add", name)
				}
				tenants.Remove(name)
			}
		})
	}
	users.Wait()
	if got := tenants.Snapshot(); !slices.Equal(got, []string{"default"}) {
		t.Errorf("Snapshot() = %q", got)
	}
}
