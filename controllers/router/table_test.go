package router

import (
	"flag"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
)

// The same cases run each time, unless -rapid.seed picks others.
func init() { _ = flag.Set("rapid.seed", "1") }

// scan answers as a router would that tried every trigger in turn. It shares no code with the table.
func scan(triggers map[string]*fissionapi.HTTPTrigger, method, host, path string) string {
	matches := func(pattern, end string) bool {
		return regexp.MustCompile("^" + strings.ReplaceAll(pattern, "{x}", "[^/]+") + end).MatchString(path)
	}
	var ranked []string
	answer := "404"
	for _, trigger := range triggers {
		exact, subtree := trigger.Spec.RelativeURL, ""
		if prefix := trigger.Spec.Prefix; prefix != "" {
			exact, subtree = prefix, strings.TrimSuffix(prefix, "/")+"/"
		}
		rank := 0
		switch {
		case trigger.Spec.Host != "" && trigger.Spec.Host != host:
			continue
		case exact != subtree && matches(exact, "$"):
		case subtree != "" && matches(subtree, ""):
			rank = 99 - len(subtree)
		default:
			continue
		}
		answer = "405"
		if slices.Contains(trigger.Spec.Methods, method) {
			ranked = append(ranked, fmt.Sprintf("%t %02d %d %s=%s", trigger.Spec.Host == "", rank, trigger.CreationTimestamp.Unix(), trigger.Namespace, trigger.Name))
		}
	}
	if len(ranked) > 0 {
		_, answer, _ = strings.Cut(slices.Min(ranked), "=")
	}
	return answer
}

func TestTheTableAgreesWithAScan(t *testing.T) {
	methods := rapid.SampledFrom([]string{http.MethodGet, http.MethodPost})
	patterns := rapid.StringMatching(`(/(a|ab|\{x\})){1,2}/?|/`)
	f := newFixture(t)
	rapid.Check(t, func(t *rapid.T) {
		f.table = newTable()
		triggers := map[string]*fissionapi.HTTPTrigger{}
		names := rapid.StringMatching(`[pq][123]`)
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				name := names.Draw(t, "name")
				triggers[name] = trigger(name[:1], name, rapid.Int64Range(1, 3).Draw(t, "created"), spec{
					Host:        rapid.SampledFrom([]string{"", "", "h", "hh"}).Draw(t, "host"),
					RelativeURL: patterns.Draw(t, "url"),
					Prefix:      rapid.OneOf(rapid.Just(""), patterns).Draw(t, "prefix"),
					Methods:     rapid.SliceOfN(methods, 0, 2).Draw(t, "methods"),
				})
				f.put(triggers[name])
			},
			"request": func(t *rapid.T) {
				method, host := methods.Draw(t, "method"), rapid.SampledFrom([]string{"h", "hh", "other"}).Draw(t, "host")
				path := rapid.StringMatching(`(/(a|ab|c)){1,3}/?|/`).Draw(t, "path")
				if got, want := f.answer(method+" http://"+host+path), scan(triggers, method, host, path); got != want {
					t.Fatalf("got %s, want %s", got, want)
				}
			},
		})
		for _, trigger := range triggers {
			f.update(informer.Event[*fissionapi.HTTPTrigger]{Type: informer.Dropped, Object: trigger})
		}
		if keys, known := f.table.tree.Load().Len(), len(f.table.byTrigger); keys+known > 0 {
			t.Fatalf("an empty table holds %d keys and %d triggers", keys, known)
		}
	})
}

// filled returns a Router with ten triggers to a namespace: exact paths, prefixes and templates in turn.
func filled(t testing.TB, count int) (r *Router, triggers []*fissionapi.HTTPTrigger, paths []string) {
	r = newFixture(t).Router
	r.config.Handler = func(*fissionapi.HTTPTrigger) http.Handler { return http.NotFoundHandler() }
	for i := range count {
		namespace, name := fmt.Sprint("team-", i/10), fmt.Sprint("function-", i%10)
		base := "/" + namespace + "/" + name
		shape := []spec{{RelativeURL: base + "/7"}, {Prefix: base}, {RelativeURL: base + "/{id}"}}[i%3]
		shape.Methods = get
		triggers, paths = append(triggers, trigger(namespace, name, 1, shape)), append(paths, base+"/7")
		r.put(triggers[i])
	}
	return r, triggers, paths
}

func TestAChangeDoesNotRebuildTheTable(t *testing.T) {
	allocations := func(routes int) float64 {
		r, triggers, _ := filled(t, routes)
		return testing.AllocsPerRun(10, func() { r.put(triggers[0]) })
	}
	if few, many := allocations(100), allocations(3000); many > 2*few {
		t.Errorf("a change allocates %.0f times among 100 routes, and %.0f among 3,000", few, many)
	}
}

func BenchmarkLookup(b *testing.B) {
	for _, routes := range []int{100, 10_000} {
		b.Run(fmt.Sprint("routes=", routes), func(b *testing.B) {
			r, triggers, paths := filled(b, routes)
			b.ReportAllocs()
			for i := 0; b.Loop(); i = (i + 7919) % routes { // A prime step visits them all, out of order.
				if route, _ := r.table.lookup(http.MethodGet, "example.com", paths[i]); route == nil || route.trigger != triggers[i] {
					b.Fatalf("%s found %v", paths[i], route)
				}
			}
		})
	}
}

func BenchmarkUpdate(b *testing.B) {
	for _, routes := range []int{100, 10_000} {
		b.Run(fmt.Sprint("routes=", routes), func(b *testing.B) {
			r, triggers, _ := filled(b, routes)
			b.ReportAllocs()
			for i := 0; b.Loop(); i = (i + 7919) % routes {
				r.put(triggers[i])
			}
		})
	}
}
