package routes

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// Claim is a set of requests that a trigger has the router answer, or has an Ingress or a Gateway accept.
// It may be wider than what the trigger matches, and is never narrower.
type Claim struct {
	// by names the part of the trigger, and text is the host and path as written there.
	by, text string
	// host is an entry, anyHost, or empty where the trigger names none.
	host string
	// path is the entry made of the path's leading segments that are plain text.
	path string
	// open says that requests below path match too.
	open bool
	// overRouter says that it may match one of the router's own paths.
	overRouter bool
}

func (c Claim) String() string { return fmt.Sprintf("%s %.200q", c.by, c.text) }

// anyHost stands for a host that cannot be read. Unlike none at all, it can outrank a tenant's triggers on their own host.
const anyHost = "?"

const (
	byURL     = "relativeurl"
	byPrefix  = "prefix"
	byIngress = "published route"
)

// routerPaths are those that the router answers itself. It registers them after all triggers, which therefore win.
var routerPaths = []string{"/router-healthz", "/readyz", "/_version", "/auth/login"}

var (
	// Fission 1.22 takes a host for a template, and checks nothing about it.
	plainHost = regexp.MustCompile(`^([*][.])?[-\w][-\w.]*(:[0-9]+)?$`)
	hostName  = regexp.MustCompile(`^[^:]*[^:.]`)

	// The router sees a variable in {, and may decode a %. An Ingress controller may take the whole path for a regular expression.
	routerHead  = regexp.MustCompile(`^(/[.]*[^./{%][^/{%]*)*/`)
	ingressHead = regexp.MustCompile(`^(/[.]*[^./{%*+?(\[\\^$][^/{%*+?(\[\\^$]*)*/`)
	plainStart  = regexp.MustCompile(`^[^{%]*`)
	climbs      = regexp.MustCompile(`(^|/)[.][.](/|$)`)
	// The router pastes a variable's pattern between parentheses unchecked, so /b/{x:a)|(.*} matches every path.
	// That takes a | and a parenthesis. A variable that is one list of words, such as {order:(asc|desc)}, is safe.
	staysInside = regexp.MustCompile(`^([^()]|[{]\w+:[(]([?]:)?[-\w.|]+[)][}])*$`)

	// These annotations have a controller serve or announce further hosts, or take configuration that can do anything.
	namesHosts = regexp.MustCompile(`(/server-alias|^external-dns.*/hostname)$`)
	freeForm   = regexp.MustCompile(`/.*snippets?$|/conditions[.]|/server-alias-regex$`)
	hostInList = regexp.MustCompile(`[^,\s]+`)
)

// Outside lists what a trigger claims beyond some routes, which is what the admission policy refuses.
func Outside(trigger *fission.Trigger, routes []string) []Claim {
	return slices.DeleteFunc(claimsOf(trigger.Spec), func(claim Claim) bool { return claim.inside(routes) })
}

// inside needs no other tenant's routes. So a claim may name only a host of its own: any other could be somebody else's.
func (c Claim) inside(routes []string) bool {
	if c.host != "" {
		return withinAny(c.host, routes)
	}
	return withinAny(c.path, routes) && !c.overRouter
}

// keys lists the keys of the entries that a claim overlaps.
func (c Claim) keys() []string {
	if c.host == "" {
		return overlapping(c.path, c.open)
	}
	return append(overlapping(c.host, true), overlapping(c.path, c.open)...)
}

// usedKeys lists where to index a claim's path, so that no prefix counts as free that overlaps it.
func (c Claim) usedKeys() []string {
	all := keys(c.path)
	if !c.open {
		all[0] = below(c.path) // What lies below an exact path stays free.
	}
	return all
}

// claimsOf lists all that a trigger claims, in any version of Fission.
func claimsOf(spec fission.TriggerSpec) []Claim {
	var claims []Claim
	if spec.RelativeURL != "" || spec.Prefix == "" {
		claims = append(claims, newClaim(byURL, spec.Host, spec.RelativeURL))
	}
	if spec.Prefix != "" {
		claims = append(claims, newClaim(byPrefix, spec.Host, spec.Prefix))
	}
	if !spec.Exposed() {
		return claims
	}

	hosts, path := spec.Published()
	annotations := spec.IngressConfig.Annotations
	if spec.RouteConfig != nil {
		annotations = spec.RouteConfig.Annotations
	}
	if host := spec.IngressConfig.Host; hostOf(host) != "" && !slices.Contains(hosts, host) {
		hosts = append(hosts, host) // A certificate may be served for it.
	}
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if namesHosts.MatchString(key) {
			hosts = append(hosts, hostInList.FindAllString(annotations[key], -1)...)
		} else if freeForm.MatchString(key) {
			claims = append(claims, Claim{by: "annotation", text: key, host: anyHost})
		}
	}
	for _, host := range hosts {
		claims = append(claims, newClaim(byIngress, host, path))
	}
	return claims
}

func newClaim(by, host, path string) Claim {
	claim := Claim{by: by, text: fmt.Sprintf("%.200s", host+path), host: hostOf(host)}
	head, unbounded := routerHead, escapes(path)
	if by == byIngress {
		path = strings.ReplaceAll(path, "(/|$)", "/")
		head, unbounded = ingressHead, strings.Contains(path, "|")
	}
	if !unbounded && !climbs.MatchString(path) {
		claim.path = strings.TrimSuffix(head.FindString(path+"/"), "/")
	}
	start := strings.ReplaceAll(plainStart.FindString(path+"/"), "//", "/")
	claim.overRouter = slices.ContainsFunc(routerPaths, func(own string) bool { return strings.HasPrefix(own+"/", start) })
	claim.open = by != byURL || claim.path != strings.TrimSuffix(path, "/")

	// An index has a key for each ancestor of a path or a host. No route is this deep or this long, so the rest tells none from another.
	claim.path, claim.host = deepestPath.FindString(claim.path), deepestHost.FindString(claim.host)
	claim.path, claim.host = claim.path[:min(len(claim.path), longest)], claim.host[max(len(claim.host)-longest, 0):]
	return claim
}

const longest = 400

var deepestPath, deepestHost = regexp.MustCompile(`^(/[^/]*){0,9}`), regexp.MustCompile(`([^.]*[.]){0,11}[^.]*$`)

// hostOf drops what does not make a host another one: case, a port and a final dot.
func hostOf(written string) string {
	switch {
	case written == "" || written == "*":
		return ""
	case plainHost.MatchString(written):
		return hostName.FindString(strings.ToLower(written))
	}
	return anyHost
}

// escapes says whether a path's variables may match requests that do not begin as the path does.
func escapes(path string) bool {
	return strings.Contains(path, "|") && strings.Contains(path, "{") && !staysInside.MatchString(path)
}
