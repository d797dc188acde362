package traffic

import (
	"math/rand/v2"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// The words are few, so that draws often meet.
var (
	hosts     = []string{"a.test", "pay.a.test", "eu.pay.a.test", "x.eu.pay.a.test", "shop.a.test", "b.test", "router.b.test", "xpay.a.test"}
	wildcards = []string{"*.a.test", "*.pay.a.test", "*.eu.pay.a.test", "*.b.test"}
	oddHosts  = []string{"*", "*.test", "PAY.a.test", "pay.a.test:8888", "shop.a.test.", "{s}.a.test", "{h:.*}", "b.test:{p:x)|(?:.*}", "1.2.3.4.5.6.7.8.9.pay.a.test"}
	segments  = []string{"pay", "payroll", "shop", "api", "v1"}
	// Some of these break out of the parentheses that the router puts around a variable.
	oddSegments = []string{
		"", ".", "..", "%70ay", "PAY", "*", "pa{x}", "{x}", "{x:.*}", "{x:[a-z]+}y", "{x:(?i)PAY}", "{x:pay|shop}", "{x:(pay|shop)}", "{x:[0-9]{2}}",
		"{x:a)|(?:.*}", "{x>a)|(?P<y}", `{x:\(a)|(?:.*}`, "{x:[(]a)|(?:.*}", `{x:\Q(\E)|(?:.*}`, "{x:[{y:(a)}]|.*}", "{x:a)?(?:b}", "a|/shop", "pay(/|$)(.*)",
	}
	annotations = []string{"nginx.ingress.kubernetes.io/ssl-redirect", "nginx.ingress.kubernetes.io/server-alias", "nginx.ingress.kubernetes.io/server-snippet"}
)

// Source draws from a seed.
type Source struct{ *rand.Rand }

// Seed makes a Source.
func Seed(seed uint64) Source { return Source{rand.New(rand.NewPCG(seed, 0))} }

func (s Source) pick(from []string) string { return from[s.IntN(len(from))] }

func (s Source) path(oddOneIn int) string {
	var path strings.Builder
	for range 1 + s.IntN(3) {
		if oddOneIn > 0 && s.IntN(oddOneIn) == 0 {
			path.WriteString("/" + s.pick(oddSegments))
		} else {
			path.WriteString("/" + s.pick(segments))
		}
	}
	return path.String()
}

func (s Source) host() string {
	return s.pick([][]string{{""}, {""}, {""}, hosts, hosts, hosts, wildcards, oddHosts}[s.IntN(8)])
}

// Routes draws what a tenant asks for, which may be nothing.
func (s Source) Routes() *v1alpha1.Routes {
	var routes v1alpha1.Routes
	for range s.IntN(3) {
		if s.IntN(2) == 0 {
			routes.PathPrefixes = append(routes.PathPrefixes, s.path(0))
		} else {
			routes.Hosts = append(routes.Hosts, s.pick([][]string{hosts, hosts, wildcards}[s.IntN(3)]))
		}
	}
	return &routes
}

// Trigger draws a trigger, often an odd one.
func (s Source) Trigger(namespace string) *fission.Trigger {
	spec := fission.TriggerSpec{Host: s.host(), Methods: []string{"GET"}, FunctionRef: []byte(`{"type":"name","name":"hello"}`)}
	switch s.IntN(12) {
	case 0:
		spec.RelativeURL = strings.TrimPrefix(s.path(2), "/")
	case 1:
		spec.RelativeURL, spec.Prefix = s.path(3), s.path(3)
	case 2, 3, 4, 5:
		spec.Prefix = s.path(3)
	default:
		spec.RelativeURL = s.path(3)
	}
	var extra map[string]string
	if s.IntN(4) == 0 {
		extra = map[string]string{s.pick(annotations): s.pick(hosts) + ", " + s.pick(hosts)}
	}
	optionalPath := func() string { return s.pick([]string{"", s.path(5), spec.RelativeURL}) }
	switch s.IntN(8) {
	case 0:
		spec.CreateIngress = s.IntN(4) > 0
		spec.IngressConfig = fission.IngressConfig{Host: s.host(), Path: optionalPath(), Annotations: extra}
	case 1:
		spec.IngressConfig = fission.IngressConfig{Host: s.pick([]string{"", s.host()}), Path: optionalPath()}
		spec.RouteConfig = &fission.RouteConfig{
			Provider: s.pick([]string{"ingress", "gateway"}), Hostnames: []string{s.host(), s.host()}[:s.IntN(3)], Path: optionalPath(), Annotations: extra,
		}
	}
	return &fission.Trigger{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "drawn"}, Spec: spec}
}

// Requests lists a request for each host that Routes can draw, and each path of up to three segments.
func Requests() (all []Request) {
	paths := []string{""}
	for i := 0; strings.Count(paths[i], "/") < 3; i++ {
		for _, segment := range segments {
			paths = append(paths, paths[i]+"/"+segment)
		}
	}
	for _, host := range append([]string{"router.elsewhere"}, hosts...) {
		for _, path := range paths[1:] {
			all = append(all, Request{host, path})
		}
	}
	return all
}
