package routes

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/traffic"
)

func TestShadows(t *testing.T) {
	assigned := holding("b: b.test")
	for _, c := range [][3]string{
		{`{relativeurl: "/i/{id}"}`, `{relativeurl: "/i/{name}"}`, "a takes GET /i/x"},
		{`{relativeurl: /pay}`, `{host: router, relativeurl: /pay}`, "b takes GET router/pay"},
		{`{prefix: /pay}`, `{relativeurl: /pay/cards}`, "b takes GET /pay/cards"},
		{`{prefix: /pay}`, `{prefix: /pay/cards/}`, "b takes GET /pay/cards/"},
		{`{relativeurl: "/a/{x}/c"}`, `{relativeurl: "/a/b/{y}"}`, "a takes GET /a/b/c"},
		{`{prefix: /pay/}`, `{relativeurl: "/b/{x:a)|(.*}"}`, "b takes GET /pay/"},
		{`{relativeurl: /x, corsConfig: {}}`, `{relativeurl: /x, method: OPTIONS}`, "a takes OPTIONS /x"},
		{`{relativeurl: /pay}`, `{host: b.test, relativeurl: /pay}`, ""},
		{`{prefix: /pay}`, `{prefix: /payroll}`, ""},
		{`{relativeurl: /x}`, `{relativeurl: /x, method: POST}`, ""},
		{`{host: one, relativeurl: /x}`, `{host: two, relativeurl: /x}`, ""},
		{`{relativeurl: "/i/{id:[0-9]{2}}"}`, `{relativeurl: "/i/{name:[a-z]+}"}`, ""},
		{`{relativeurl: "/i/{id:(}"}`, `{prefix: /i}`, ""},
	} {
		var got []string
		for _, shadow := range assigned.Shadows([]*fission.Trigger{trigger(t, "a/t "+c[0]), trigger(t, "b/t "+c[1])}) {
			got = append(got, shadow.Winner.Namespace+" takes "+shadow.Request)
		}
		expectAnswer(t, c[0]+" and "+c[1], c[2], strings.Join(got, ", "))
	}
}

func TestShadowsMissNoRequestThatTwoTriggersMatch(t *testing.T) {
	requests, met := traffic.Requests(), 0
	for seed := range uint64(1500) {
		source := traffic.Seed(seed)
		a, b := source.Trigger("a"), source.Trigger("b")
		if len(holding().Shadows([]*fission.Trigger{a, b})) > 0 {
			met++
			continue
		}
		first, second := traffic.Router(a.Spec), traffic.Router(b.Spec)
		if i := slices.IndexFunc(requests, func(r traffic.Request) bool { return first.Matches(r) && second.Matches(r) }); i >= 0 {
			t.Fatalf("seed %d: %+v and %+v both match %v", seed, a.Spec, b.Spec, requests[i])
		}
	}
	if met < 50 {
		t.Errorf("only %d pairs met", met)
	}
}

func TestPropose(t *testing.T) {
	var triggers []*fission.Trigger
	for _, line := range []string{
		`pay/a {relativeurl: "/api/pay/{id}"}`, `pay/b {host: pay.a.test, prefix: /shop/x}`, `pay/c {relativeurl: /cards/new}`,
		`shop/a {prefix: /api/shop/v1}`, `shop/b {host: shared.a.test, relativeurl: /shop}`,
		`blog/a {host: shared.a.test, relativeurl: /blog/new}`,
		`one/a {relativeurl: /same}`, `two/a {host: router.a.test, relativeurl: /same}`,
		`late/a {relativeurl: /held/x}`,
	} {
		triggers = append(triggers, trigger(t, line))
	}
	proposals, skipped := holding("holder: /held", "pay: /pay", "shop:", "blog:", "one:", "two:", "late:").Propose(triggers)
	got := map[string]string{}
	for namespace, routes := range proposals {
		got[namespace] = strings.Join(entriesOf(namespace, routes), " ")
	}
	expectAnswer(t, "proposals", map[string]string{"pay": "/api/pay /cards /pay pay.a.test", "shop": "/api/shop"}, got)
	expectAnswer(t, "skipped", map[string]string{
		"shop": `its relativeurl "shared.a.test/shop" has no host or prefix that is the namespace's alone`,
		"blog": `its relativeurl "shared.a.test/blog/new" has no host or prefix that is the namespace's alone`,
		"one":  `its relativeurl "/same" has no host or prefix that is the namespace's alone`,
		"two":  `its relativeurl "router.a.test/same" has no host or prefix that is the namespace's alone`,
		"late": `its relativeurl "/held/x" has no host or prefix that is the namespace's alone`,
	}, skipped)
}

func TestProposalsConflictWithNothingAndAdmitEveryTriggerOrSayWhyNot(t *testing.T) {
	proposed := 0
	for seed := range uint64(1000) {
		source := traffic.Seed(seed)
		var triggers []*fission.Trigger
		for i := range 5 {
			triggers = append(triggers, source.Trigger(string(rune('a'+i%3))))
		}
		proposals, left := holding("a:", "b:", "c:").Propose(triggers)
		var asks []Ask
		for namespace, routes := range proposals {
			asks = append(asks, Ask{tenant: namespace, wanted: entriesOf(namespace, routes)})
		}
		proposed += len(asks)
		assigned, problems := Assign(asks)
		expectAnswer(t, fmt.Sprint("problems with seed ", seed), 0, len(problems))
		for _, drawn := range triggers {
			if outside := assigned.Outside(drawn); len(outside) > 0 && left[drawn.Namespace] == "" {
				t.Fatalf("seed %d: %v refuses %s of %s", seed, assigned.held, outside, drawn.Namespace)
			}
		}
	}
	if proposed < 200 {
		t.Errorf("only %d proposals", proposed)
	}
}
