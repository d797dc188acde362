package boundary_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/traffic"
)

const outside = "is outside the routes of its tenant"

func httpTrigger(namespace, name, spec string) object {
	return object{kind: "HTTPTrigger", namespace: namespace, name: name, body: "spec: " + spec}
}

// admit asks whether a member may have a trigger, and stores nothing.
func admit(t testing.TB, namespace, spec string) error {
	return member.trying().apply(t, httpTrigger(namespace, "tried", spec))
}

func TestTheSchemaRefusesMalformedRoutes(t *testing.T) {
	t.Parallel()
	const badHost, badPrefix = "must be a lower-case host name", "must be a path of 1 to 8 segments"
	for written, want := range map[string]string{
		`{hosts: [localhost, a.test, "*.a.test", "$(NAMESPACE).a.test", "*.x-$(NAMESPACE).test"]}`: "",
		`{pathPrefixes: [/a, /b/, /.well-known/x, "/teams/$(NAMESPACE)"], anywhere: true}`:         "",

		`{hosts: ["*"]}`: "too wide", `{hosts: ["*.com"]}`: "too wide", `{hosts: ["*.$(NAMESPACE)"]}`: "too wide",
		`{hosts: [""]}`: badHost, `{hosts: [A.test]}`: badHost, `{hosts: ["a.test:80"]}`: badHost, `{hosts: ["https://a.test"]}`: badHost,
		`{hosts: ["a.*.test"]}`: badHost, `{hosts: ["$(NAME).test"]}`: badHost, `{hosts: [" a.test"]}`: badHost, `{hosts: [1.2.3.4.5.6.7.8.9.a.test]}`: badHost,
		`{pathPrefixes: [""]}`: badPrefix, `{pathPrefixes: [/]}`: badPrefix, `{pathPrefixes: [pay]}`: badPrefix, `{pathPrefixes: ["/pay/*"]}`: badPrefix,
		`{pathPrefixes: [/a/../b]}`: badPrefix, `{pathPrefixes: [/a//b]}`: badPrefix, `{pathPrefixes: ["/{x}"]}`: badPrefix, `{pathPrefixes: ["/a%2fb"]}`: badPrefix,
		`{pathPrefixes: ["/a\n"]}`: badPrefix, `{pathPrefixes: [/1/2/3/4/5/6/7/8/9]}`: badPrefix, `{pathPrefixes: [/fission-function/a]}`: "the router's own",
	} {
		for _, kind := range []string{"TenantNamespace", "TenantProfile"} {
			tried := testenv.ParseManifests(t, manifest(kind, "tried", "{routes: "+written+"}"))[0]
			_, err := env.Resource(t, tried.GroupVersionKind(), "").Create(t.Context(), tried, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
			if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s with %s: want %q, got %v", kind, written, want, err)
			}
		}
	}
}

// Scenarios 52, 53 and 57.
func TestAdmissionHoldsTriggersToTheirRoutes(t *testing.T) {
	const pay, shop, plain, auth, hosted, trusted = "route-pay", "route-shop", "route-plain", "auth", "route-hosted", "route-trusted"
	onboard(t, pay, `routes: {hosts: [pay.a.test, "*.pay.a.test"], pathPrefixes: [/pay]}`)
	onboard(t, shop, `routes: {hosts: [shop.a.test], pathPrefixes: [/api/shop/]}`)
	onboard(t, hosted, `routes: {hosts: ["*.c.test"]}`)
	onboard(t, trusted, `routes: {anywhere: true}`)
	onboard(t, plain, "")
	onboard(t, auth, "")
	await(t, "the policy to hold", func() error { return admit(t, plain, "{relativeurl: /pay}") }, outside)

	t.Run("a refusal tells of the tenant's own routes alone, with a URL that passes", func(t *testing.T) {
		for namespace, c := range map[string]struct{ want, passes string }{
			shop:   {"may use any path on shop.a.test, and the paths under /api/shop with no host. For example: relativeurl /api/shop/hello", "{relativeurl: /api/shop/hello}"},
			plain:  {"may use the paths under /route-plain with no host. For example: relativeurl /route-plain/hello", "{relativeurl: /route-plain/hello}"},
			hosted: {"may use any path on *.c.test. For example: host www.c.test and relativeurl /hello", "{host: www.c.test, relativeurl: /hello}"},
		} {
			_, got, _ := strings.Cut(fmt.Sprint(admit(t, namespace, "{host: router, relativeurl: /pay/x}")), "denied request: ")
			expect.Equal(t, `relativeurl "router/pay/x" `+outside+". Namespace "+namespace+" "+c.want, got)
			expectVerdict(t, c.passes, admit(t, namespace, c.passes), "")
		}
		expectVerdict(t, "a long path of many lines", admit(t, plain, `{relativeurl: "`+strings.Repeat(`/x\n`, 5000)+`"}`), "For example: relativeurl /route-plain/hello")
	})

	t.Run("examples", func(t *testing.T) {
		// Each spec is admitted in one namespace at most, and in the trusted one.
		for spec, admitted := range map[string]string{
			`{relativeurl: /pay}`:                                    pay,
			`{prefix: /pay/, relativeurl: "", host: ""}`:             pay,
			`{relativeurl: "/pay/{id:[0-9]{4}}/{order:(asc|desc)}"}`: pay,
			`{host: eu.pay.a.test, relativeurl: "/{rest:.*}"}`:       pay,
			`{host: "PAY.a.test.:8888", relativeurl: /x}`:            pay,
			`{host: shop.a.test, relativeurl: /pay}`:                 shop,
			`{prefix: /route-plain}`:                                 plain,
			`{relativeurl: /auth/hello}`:                             auth,
			`{relativeurl: "/auth/users/{id}"}`:                      auth,

			`{prefix: /pay/, host: router}`:               "",
			`{relativeurl: /login}`:                       "",
			`{relativeurl: "/{id}"}`:                      "",
			`{relativeurl: "/auth/{id}"}`:                 "",
			`{relativeurl: "/auth/log{rest}"}`:            "",
			`{relativeurl: /auth/login}`:                  "",
			`{prefix: /auth}`:                             "",
			`{prefix: /auth/}`:                            "",
			`{prefix: /payroll}`:                          "",
			`{prefix: /api}`:                              "",
			`{host: xpay.a.test, relativeurl: "/x/{id}"}`: "",
			`{relativeurl: "/pay{x}"}`:                    "",
			`{relativeurl: "/pay/{x:a)|(.*}"}`:            "",
			`{relativeurl: /pay/../api/shop}`:             "",
			`{relativeurl: /pay, prefix: /api/shop}`:      "",
			`{host: "{any}.pay.a.test", relativeurl: /x}`: "",

			`{relativeurl: /pay, ingressconfig: {host: shop.a.test, path: /}}`:                                                                  pay,
			`{relativeurl: /pay, createingress: true, ingressconfig: {host: "*", path: "/pay(/|$)(.*)", annotations: null}}`:                    pay,
			`{relativeurl: /pay, createingress: true, ingressconfig: {host: shop.a.test, path: /pay}}`:                                          "",
			`{relativeurl: /pay, createingress: true, ingressconfig: {host: shop.a.test, tls: certificate}}`:                                    "",
			`{relativeurl: /pay, createingress: true, ingressconfig: {host: "*.a.test", path: /pay}}`:                                           "",
			`{relativeurl: /pay, createingress: true, ingressconfig: {annotations: {nginx.ingress.kubernetes.io/server-alias: eu.pay.a.test}}}`: pay,
			`{relativeurl: /pay, createingress: true, ingressconfig: {annotations: {nginx.ingress.kubernetes.io/server-alias: shop.a.test}}}`:   "",
			`{relativeurl: /pay, routeConfig: {provider: gateway}}`:                                                                             "",
			`{relativeurl: /pay, routeConfig: {provider: gateway, hostnames: [pay.a.test]}}`:                                                    pay,
			`{relativeurl: /pay, routeConfig: {provider: gateway, hostnames: [pay.a.test, shop.a.test], path: /pay}}`:                           "",
			`{relativeurl: /pay, routeConfig: {provider: ingress, path: /api/shop}}`:                                                            "",
		} {
			for _, namespace := range []string{pay, shop, plain, auth, trusted} {
				refusal := outside + ". Namespace " + namespace
				if namespace == admitted || namespace == trusted {
					refusal = ""
				}
				expectVerdict(t, spec+" in "+namespace, admit(t, namespace, spec), refusal)
			}
		}
	})

	t.Run("annotations", func(t *testing.T) {
		const unknown, secret = "security.ingressAnnotations", "must begin with route-pay and a dot"
		for config, refusal := range map[string]string{
			`annotations: {team: a, kubernetes.io/ingress.class: nginx, nginx.ingress.kubernetes.io/ssl-redirect: "false"}`: "",
			`annotations: {cert-manager.io/cluster-issuer: acme}, tls: route-pay.tls`:                                       "",
			`annotations: {cert-manager.io/cluster-issuer: acme}, tls: fission-internal-auth`:                               secret,
			`annotations: {kubernetes.io/tls-acme: "true"}, tls: route-pay-eu.tls`:                                          secret,
			`annotations: {nginx.ingress.kubernetes.io/server-snippet: x}`:                                                  unknown,
			`annotations: {nginx.ingress.kubernetes.io/default-backend: storagesvc}`:                                        unknown,
			`annotations: {nginx.ingress.kubernetes.io/auth-secret: fission-internal-auth}`:                                 unknown,
			`annotations: {alb.ingress.kubernetes.io/group.order: "1"}`:                                                     unknown,
			`annotations: {nginx.ingress.kubernetes.io/rewrite-target: /pay/$1}`:                                            "unless the Ingress names a host",
			`annotations: {tenancy.fission.io/publishes: none}`:                                                             unknown,
		} {
			expectVerdict(t, config, admit(t, pay, "{relativeurl: /pay, createingress: true, ingressconfig: {"+config+"}}"), refusal)
			expectVerdict(t, config, admit(t, pay, "{relativeurl: /pay, routeConfig: {provider: ingress, "+config+"}}"), refusal)
		}
		expectVerdict(t, "a rewrite on its own host", admit(t, pay,
			"{host: pay.a.test, relativeurl: /x, createingress: true, ingressconfig: {annotations: {nginx.ingress.kubernetes.io/rewrite-target: /x}}}"), "")
	})

	t.Run("an administrator is held to a tenant's routes too", func(t *testing.T) {
		expectVerdict(t, "a trigger", admin.trying().apply(t, httpTrigger(plain, "tried", "{relativeurl: /pay}")), outside)
	})

	t.Run("drawn triggers", func(t *testing.T) {
		source, requests, admitted := traffic.Seed(1), traffic.Requests(), 0
		held := map[string]*v1alpha1.Routes{pay: env.Tenant(t, pay).Status.Routes, shop: env.Tenant(t, shop).Status.Routes}
		for i := range 500 {
			drawn := source.Trigger([]string{pay, shop}[i%2])
			spec, err := json.Marshal(drawn.Spec)
			testenv.Must(t, err)
			err = admit(t, drawn.Namespace, string(spec))
			if own := held[drawn.Namespace]; len(routes.Outside(drawn, routes.Union(own.Hosts, own.PathPrefixes))) > 0 {
				err = outcome(err, "fission-tenancy-routes")
			} else if admitted++; err == nil {
				err = traffic.Trespass(drawn, held, requests)
			}
			if err != nil {
				t.Errorf("%s in %s: %v", spec, drawn.Namespace, err)
			}
		}
		if admitted < 50 {
			t.Errorf("only %d were admitted", admitted)
		}
	})
}

func TestANamespaceThatIsNoTenantTakesTriggersOnlyFromAdministrators(t *testing.T) {
	t.Parallel()
	const namespace = "no-tenant"
	env.CreateNamespace(t, namespace, nil)
	stranger := grant(t, "stranger", "fission-tenancy-developer", namespace, "create", "httptriggers.fission.io")
	for _, kind := range []string{"HTTPTrigger", "TimeTrigger", "KubernetesWatchTrigger", "MessageQueueTrigger"} {
		trigger := object{kind: kind, namespace: namespace, name: "t", body: "spec: {relativeurl: /no-tenant/x, functionref: {type: name, name: a}}"}
		await(t, kind, func() error { return stranger.apply(t, trigger) }, "is no tenant")
		expectVerdict(t, kind+" from an administrator", admin.apply(t, trigger), "")
		expectVerdict(t, kind+" applied again", stranger.apply(t, trigger), "")
		expectVerdict(t, kind+" for another function", stranger.patch(t, trigger, `{"spec": {"functionref": {"name": "b"}}}`), "")
	}
	expectVerdict(t, "a new path", stranger.patch(t, httpTrigger(namespace, "t", "{}"), `{"spec": {"relativeurl": "/y"}}`), "is no tenant")
}

func TestATriggerOlderThanTheRoutesCanBeEditedButNotWidened(t *testing.T) {
	t.Parallel()
	const namespace = "route-old"
	env.CreateNamespace(t, namespace, nil)
	old := httpTrigger(namespace, "old", `{relativeurl: /kept/x, methods: [GET, PUT], functionref: {type: name, name: a},
		createingress: true, ingressconfig: {annotations: {example.com/unknown: a}}}`)
	testenv.Must(t, admin.apply(t, old))
	onboard(t, namespace, "")
	await(t, "a copy", func() error { return admit(t, namespace, "{relativeurl: /kept/x}") }, outside)

	expectVerdict(t, "applied again", member.apply(t, old), "")
	for patch, refusal := range map[string]string{
		`{"metadata": {"labels": {"a": "b"}}}`:      "",
		`{"spec": {"functionref": {"name": "b"}}}`:  "",
		`{"spec": {"methods": ["GET"]}}`:            "",
		`{"spec": {"createingress": false}}`:        "",
		`{"spec": {"relativeurl": "/route-old/x"}}`: "",
		// Fission's own clients write every field back, the empty ones too.
		`{"spec": {"host": "", "method": "", "prefix": "", "ingressconfig": {"host": "", "path": "", "tls": ""}}}`: "",

		`{"spec": {"relativeurl": "/kept/y"}}`:               outside,
		`{"spec": {"host": "router"}}`:                       outside,
		`{"spec": {"method": "POST"}}`:                       outside,
		`{"spec": {"corsConfig": {}}}`:                       outside,
		`{"spec": {"routeConfig": {"provider": "gateway"}}}`: outside,

		`{"spec": {"ingressconfig": {"annotations": {"example.com/unknown": "b"}}}}`: "security.ingressAnnotations",
	} {
		expectVerdict(t, patch, member.trying().patch(t, old, patch), refusal)
	}
	expectVerdict(t, "deleted", member.delete(t, old), "")
}

// Scenarios 63 and 64. A policy with a parameter fails shut until the API server has found that, and open once it is deleted.
func TestRoutesHoldWithNoControllerAndThroughARestartOfTheAPIServer(t *testing.T) {
	const tenant = "route-restart"
	onboard(t, tenant, "")
	policies, err := env.Kube.AdmissionregistrationV1().ValidatingAdmissionPolicies().List(t.Context(), metav1.ListOptions{})
	testenv.Must(t, err)
	for _, policy := range policies.Items {
		if policy.Spec.ParamKind != nil {
			t.Errorf("%s has a parameter", policy.Name)
		}
	}
	whileStopped(func() {
		testenv.Must(t, env.Plane.RestartAPIServer(t.Context()))
		env.WaitAllowed(t, testenv.Access{User: "member", Verb: "create", Resource: "httptriggers.fission.io", Namespace: tenant})
		expectVerdict(t, "its own path", admit(t, tenant, "{relativeurl: /route-restart/x}"), "")
		expectVerdict(t, "another path", admit(t, tenant, "{relativeurl: /pay}"), outside)
	})
}

// Scenario 75. The controller keeps a trigger's hosts and paths in memory.
func TestATriggersHostsAndPathsHaveALimit(t *testing.T) {
	t.Parallel()
	const tenant, refusal = "lengthy", "at most 4096 bytes"
	onboard(t, tenant, `routes: {hosts: ["*.lengthy.test"], pathPrefixes: [/lengthy]}`)
	await(t, "a long path", func() error { return admit(t, tenant, "{relativeurl: /lengthy/"+strings.Repeat("x", 4000)+"}") }, "")
	long, hosts := strings.Repeat("x", 4096), strings.Repeat("a.lengthy.test,", 300)+"b.lengthy.test"
	for _, spec := range []string{
		"relativeurl: /lengthy/" + long, "prefix: /lengthy/" + long, "relativeurl: /lengthy, ingressconfig: {path: /" + long + "}",
		"relativeurl: /lengthy, routeConfig: {provider: ingress, hostnames: [" + hosts + "]}",
		"relativeurl: /lengthy, createingress: true, ingressconfig: {annotations: {a/server-alias: '" + hosts + "'}}",
	} {
		expectVerdict(t, spec[:60], admit(t, tenant, "{"+spec+"}"), refusal)
	}
	expectVerdict(t, "an annotation that names no host", admit(t, tenant, "{relativeurl: /lengthy, createingress: true, ingressconfig: {annotations: {note: "+long+"}}}"), "")
}
