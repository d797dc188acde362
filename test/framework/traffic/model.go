package traffic

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// Request is a GET.
type Request struct{ Host, Path string }

// Owner says whose request it is: the tenant's that holds its host, or else the tenant's that holds its path.
func (r Request) Owner(held map[string]*v1alpha1.Routes) (tenant string, byHost bool) {
	for name, routes := range held {
		for _, host := range routes.Hosts {
			if hostMatches(host, r.Host) {
				return name, true
			}
		}
		for _, prefix := range routes.PathPrefixes {
			if strings.HasPrefix(r.Path+"/", prefix+"/") {
				tenant = name
			}
		}
	}
	return tenant, false
}

// Rule is one way in which a trigger matches requests.
type Rule struct {
	// Hosted says that the rule names a host. Where two rules match, such a one wins.
	Hosted  bool
	Matches func(Request) bool
}

// Router gives the rule that the router makes of a trigger. It takes the host for a template, as
// Fission 1.22 does, and pastes variables into one expression unchecked, as every version does.
func Router(spec fission.TriggerSpec) Rule {
	host, paths := template(spec.Host, "[^.]+", "$"), []*regexp.Regexp{template(spec.RelativeURL, "[^/]+", "$")}
	if strings.HasSuffix(spec.Prefix, "/") {
		paths = []*regexp.Regexp{template(spec.Prefix, "[^/]+", "")}
	} else if spec.Prefix != "" {
		paths = []*regexp.Regexp{template(spec.Prefix, "[^/]+", "$"), template(spec.Prefix+"/", "[^/]+", "")}
	}
	return Rule{spec.Host != "", func(r Request) bool {
		return (spec.Host == "" || host.MatchString(r.Host)) && (paths[0].MatchString(r.Path) || paths[len(paths)-1].MatchString(r.Path))
	}}
}

// published gives the rules of the Ingress or Gateway route that Fission makes for a trigger.
func published(spec fission.TriggerSpec) (rules []Rule) {
	hosts, path, config := []string{spec.Host}, cmp.Or(spec.Prefix, spec.RelativeURL), spec.RouteConfig
	if ingress := spec.IngressConfig; ingress.Host != "" && ingress.Path != "" {
		hosts, path = []string{ingress.Host}, ingress.Path
	}
	switch {
	case config == nil && !spec.CreateIngress:
		return nil
	case config != nil && config.Provider == "gateway":
		hosts, path = []string{""}, cmp.Or(config.Path, "/")
	case config != nil:
		path = cmp.Or(config.Path, path)
	}
	if config != nil && len(config.Hostnames) > 0 {
		hosts = config.Hostnames
	}
	for _, host := range hosts {
		hosted := host != "" && host != "*"
		rules = append(rules, Rule{hosted, func(r Request) bool {
			return (!hosted || hostMatches(host, r.Host)) && strings.HasPrefix(r.Path+"/", strings.TrimSuffix(path, "/")+"/")
		}})
	}
	return rules
}

// Trespass returns an error if a trigger can take a request that is another tenant's, or,
// where its own tenant has routes, one that is not that tenant's.
//
// A rule with no host matches on every host, and no admission can change that. On a host that
// a tenant holds it loses to each of the tenant's rules for that host, and so takes nothing.
func Trespass(trigger *fission.Trigger, held map[string]*v1alpha1.Routes, requests []Request) error {
	for _, rule := range append(published(trigger.Spec), Router(trigger.Spec)) {
		for _, request := range requests {
			if !rule.Matches(request) {
				continue
			}
			owner, byHost := request.Owner(held)
			if owner != trigger.Namespace && (owner != "" || held[trigger.Namespace] != nil) && (rule.Hosted || !byHost) {
				return fmt.Errorf("it matches %s%s, which belongs to %q", request.Host, request.Path, owner)
			}
		}
	}
	return nil
}

func hostMatches(pattern, host string) bool {
	domain, wild := strings.CutPrefix(pattern, "*")
	return pattern == host || (wild && strings.HasSuffix(host, domain))
}

var never = regexp.MustCompile(`^\b$`)

func template(text, plain, end string) *regexp.Regexp {
	expression, depth, start := "^", 0, 0
	for i, char := range text {
		if char == '{' {
			if depth++; depth == 1 {
				expression, start = expression+regexp.QuoteMeta(text[start:i]), i+1
			}
		} else if char == '}' && depth > 0 {
			if depth--; depth == 0 {
				name, pattern, _ := strings.Cut(text[start:i], ":")
				expression, start = expression+"(?P<"+name+">"+cmp.Or(pattern, plain)+")", i+1
			}
		}
	}
	compiled, err := regexp.Compile(expression + regexp.QuoteMeta(text[start:]) + end)
	if err != nil {
		return never
	}
	return compiled
}
