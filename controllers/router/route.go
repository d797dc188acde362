package router

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
)

// route is one way for a request to reach a trigger. It never changes once it is in a table.
type route struct {
	trigger *fissionapi.HTTPTrigger
	handler http.Handler
	methods []string
	path    string
	// exact is false where the route also matches all that follows its path.
	exact bool
	// template is nil where the path has no variables.
	template *regexp.Regexp
}

// routesOf returns a trigger's routes, without their handler.
func routesOf(trigger *fissionapi.HTTPTrigger) ([]*route, error) {
	var routes []*route
	switch spec := trigger.Spec; {
	case strings.HasSuffix(spec.Prefix, "/"):
		routes = []*route{{path: spec.Prefix}}
	case spec.Prefix != "":
		// Two routes, so that /api serves /api and /api/v1, but not /apiary.
		routes = []*route{{path: spec.Prefix, exact: true}, {path: spec.Prefix + "/"}}
	case spec.RelativeURL != "":
		routes = []*route{{path: spec.RelativeURL, exact: true}}
	}
	for _, route := range routes {
		template, err := compileTemplate(route.path, route.exact)
		if err != nil {
			return nil, err
		}
		route.trigger, route.methods, route.template = trigger, methodsOf(trigger.Spec), template
	}
	return routes, nil
}

func methodsOf(spec fissionapi.HTTPTriggerSpec) []string {
	methods := slices.Clip(spec.Methods)
	if spec.Method != "" {
		methods = append(methods, spec.Method)
	}
	if spec.CORS != nil {
		methods = append(methods, http.MethodOptions) // for the preflight
	}
	return methods
}

// byPrecedence sorts the route that wins a request first.
func byPrecedence(a, b *route) int {
	return cmp.Or(
		trueFirst(a.trigger.Spec.Host != "", b.trigger.Spec.Host != ""),
		trueFirst(a.exact, b.exact),
		cmp.Compare(b.prefixLength(), a.prefixLength()),
		a.trigger.CreationTimestamp.Compare(b.trigger.CreationTimestamp.Time),
		cmp.Compare(a.trigger.Namespace, b.trigger.Namespace),
		cmp.Compare(a.trigger.Name, b.trigger.Name),
	)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// prefixLength ranks prefixes. Exact paths do not rank by length, nor a literal one above a template.
func (r *route) prefixLength() int {
	if r.exact {
		return 0
	}
	return len(r.path)
}

func (r *route) matchesPath(path string) bool {
	switch {
	case r.template != nil:
		return r.template.MatchString(path)
	case r.exact:
		return path == r.path
	}
	return strings.HasPrefix(path, r.path)
}

func (r *route) allows(method string) bool {
	return slices.ContainsFunc(r.methods, func(allowed string) bool { return strings.EqualFold(allowed, method) })
}

func (r *route) setPathValues(request *http.Request) {
	if r.template == nil {
		return
	}
	names := r.template.SubexpNames()
	for i, value := range r.template.FindStringSubmatch(request.URL.Path) {
		if names[i] != "" {
			request.SetPathValue(names[i], value)
		}
	}
}
