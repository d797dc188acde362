package guardrails_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/traffic"
)

var storeNothing = []string{metav1.DryRunAll}

func triggers(namespace string) dynamic.ResourceInterface {
	return env.Dynamic.Resource(fission.GroupVersion.WithResource(fission.ResourceTriggers)).Namespace(namespace)
}

func triggerObject(t testing.TB, kind, name, spec string) *unstructured.Unstructured {
	return testenv.ParseManifests(t, fmt.Sprintf("apiVersion: fission.io/v1\nkind: %s\nmetadata: {name: %s}\nspec: %s\n", kind, name, spec))[0]
}

// admit asks whether a namespace may have a trigger, and stores nothing.
func admit(t testing.TB, namespace, spec string) error {
	_, err := triggers(namespace).Create(t.Context(), triggerObject(t, "HTTPTrigger", "tried", spec), metav1.CreateOptions{DryRun: storeNothing})
	return err
}

// waitRefused and waitAdmitted wait because the API server's copy of the table trails a write by a moment.
func waitRefused(t testing.TB, namespace, spec, text string) {
	t.Helper()
	testenv.Eventually(t, "a refusal of "+spec, func() error { return refused(admit(t, namespace, spec), text) })
}

func waitAdmitted(t testing.TB, namespace, spec string) {
	t.Helper()
	testenv.Eventually(t, "admission of "+spec, func() error { return admit(t, namespace, spec) })
}

// applyRoutes onboards a tenant until the test ends. While any tenant has routes, the policy runs for all.
func applyRoutes(t testing.TB, name, held string) {
	t.Helper()
	t.Cleanup(func() { deleteTenant(t, name) })
	applyActive(t, name, "{routes: "+held+"}")
}

func deleteTenant(t testing.TB, name string) {
	t.Helper()
	if err := env.Tenants().Delete(context.Background(), name, metav1.DeleteOptions{}); !apierrors.IsNotFound(err) {
		testenv.Must(t, err)
	}
	env.WaitTenantGone(t, name)
}

func TestTheSchemaRefusesMalformedRoutes(t *testing.T) {
	t.Parallel()
	const badHost, badPrefix = "must be a lower-case host name", "must be a path of 1 to 8 segments"
	for written, want := range map[string]string{
		`{hosts: [localhost, a.test, "*.a.test", "$(NAMESPACE).a.test", "*.x-$(NAMESPACE).test"]}`: "",
		`{pathPrefixes: [/a, /b/, /.well-known/x, "/teams/$(NAMESPACE)"]}`:                         "",

		`{hosts: ["*"]}`: "too wide", `{hosts: ["*.com"]}`: "too wide", `{hosts: ["*.$(NAMESPACE)"]}`: "too wide",
		`{hosts: [""]}`: badHost, `{hosts: [A.test]}`: badHost, `{hosts: ["a.test:80"]}`: badHost, `{hosts: ["https://a.test"]}`: badHost,
		`{hosts: ["a.*.test"]}`: badHost, `{hosts: ["$(NAME).test"]}`: badHost, `{hosts: [" a.test"]}`: badHost, `{hosts: [1.2.3.4.5.6.7.8.9.a.test]}`: badHost,
		`{pathPrefixes: [""]}`: badPrefix, `{pathPrefixes: [/]}`: badPrefix, `{pathPrefixes: [pay]}`: badPrefix, `{pathPrefixes: ["/pay/*"]}`: badPrefix,
		`{pathPrefixes: [/a/../b]}`: badPrefix, `{pathPrefixes: [/a//b]}`: badPrefix, `{pathPrefixes: ["/{x}"]}`: badPrefix, `{pathPrefixes: ["/a%2fb"]}`: badPrefix,
		`{pathPrefixes: ["/a\n"]}`: badPrefix, `{pathPrefixes: [/1/2/3/4/5/6/7/8/9]}`: badPrefix, `{pathPrefixes: [/fission-function/a]}`: "the router's own",
	} {
		for _, kind := range []string{"TenantNamespace", "TenantProfile"} {
			object := testenv.ParseManifests(t, manifest(kind, "tried", "{routes: "+written+"}"))[0]
			_, err := env.Resource(t, object.GroupVersionKind(), "").Create(t.Context(), object, metav1.CreateOptions{DryRun: storeNothing})
			if want != "" {
				err = refused(err, want)
			}
			if err != nil {
				t.Errorf("%s with %s: %v", kind, written, err)
			}
		}
	}
}

func TestAdmissionHoldsTriggersToTheirRoutes(t *testing.T) {
	const pay, shop, free, stranger = "route-pay", "route-shop", "route-free", "route-stranger"
	env.CreateNamespace(t, stranger, nil)
	applyActive(t, free, "{}")
	applyRoutes(t, pay, `{hosts: [pay.a.test, "*.pay.a.test"], pathPrefixes: [/pay]}`)
	applyRoutes(t, shop, `{hosts: [shop.a.test], pathPrefixes: [/api/shop/]}`)
	waitRefused(t, stranger, "{relativeurl: /api/shop}", "has no routes of its own")

	t.Run("the message tells of the tenant's own routes alone", func(t *testing.T) {
		for namespace, want := range map[string]string{
			shop: `relativeurl "router/pay/x" is outside the routes of its tenant. Namespace route-shop may use any path on shop.a.test; and the paths under /api/shop on any host that no other tenant holds`,
			free: `relativeurl "router/pay/x" reaches into routes that a tenant holds. Namespace route-free has no routes of its own, and may use any host and path that no tenant holds. A variable counts as every path from its segment on`,
		} {
			_, got, _ := strings.Cut(fmt.Sprint(admit(t, namespace, "{host: router, relativeurl: /pay/x}")), "denied request: ")
			expectEqual(t, want, got)
		}
	})

	t.Run("examples", func(t *testing.T) {
		for _, c := range []struct {
			spec string
			// admitted lists the namespaces that may have it.
			admitted string
		}{
			{`{relativeurl: /pay}`, pay},
			{`{prefix: /pay/, host: router}`, pay},
			{`{relativeurl: "/pay/{id:[0-9]{4}}/{order:(asc|desc)}"}`, pay},
			{`{host: eu.pay.a.test, relativeurl: "/{rest:.*}"}`, pay},
			{`{host: "PAY.a.test.:8888", relativeurl: /x}`, pay},
			{`{host: shop.a.test, relativeurl: /pay}`, shop},
			{`{prefix: /payroll}`, stranger},
			{`{relativeurl: /api}`, stranger},
			{`{host: xpay.a.test, relativeurl: "/x/{id}"}`, stranger},
			{`{prefix: /api}`, ""},
			{`{relativeurl: "/pay{x}"}`, ""},
			{`{relativeurl: "/{x}/y"}`, ""},
			{`{relativeurl: "/pay/{x:a)|(.*}"}`, ""},
			{`{relativeurl: /pay/../api/shop}`, ""},
			{`{relativeurl: /pay, prefix: /api/shop}`, ""},
			{`{host: "{any}.a.test", relativeurl: /x}`, ""},
			{`{relativeurl: /pay, ingressconfig: {host: shop.a.test, path: /}}`, pay},
			{`{relativeurl: /pay, createingress: true, ingressconfig: {host: "*", path: "/pay(/|$)(.*)", annotations: null}}`, pay},
			{`{relativeurl: /pay, createingress: true, ingressconfig: {host: shop.a.test, path: /pay}}`, ""},
			{`{relativeurl: /pay, createingress: true, ingressconfig: {host: shop.a.test, tls: certificate}}`, ""},
			{`{relativeurl: /pay, createingress: true, ingressconfig: {host: "*.a.test", path: /pay}}`, ""},
			{`{relativeurl: /pay, createingress: true, ingressconfig: {annotations: {nginx.ingress.kubernetes.io/server-alias: shop.a.test}}}`, ""},
			{`{relativeurl: /pay, createingress: true, ingressconfig: {annotations: {nginx.ingress.kubernetes.io/server-snippet: x}}}`, ""},
			{`{relativeurl: /pay, routeConfig: {provider: gateway}}`, ""},
			{`{relativeurl: /pay, routeConfig: {provider: gateway, hostnames: [pay.a.test]}}`, pay},
			{`{relativeurl: /pay, routeConfig: {provider: gateway, hostnames: [pay.a.test, shop.a.test], path: /pay}}`, ""},
			{`{relativeurl: /x, routeConfig: {provider: ingress, path: /api/shop}}`, ""},
		} {
			for _, namespace := range []string{pay, shop, stranger} {
				err := admit(t, namespace, c.spec)
				if namespace != c.admitted {
					err = refused(err, ". Namespace "+namespace)
				}
				if err != nil {
					t.Errorf("%s in %s: %v", c.spec, namespace, err)
				}
			}
		}
	})

	t.Run("drawn triggers", func(t *testing.T) {
		stored, err := env.Tenancy.TenancyV1alpha1().TenantRouteTables().Get(t.Context(), v1alpha1.RouteTableName, get)
		testenv.Must(t, err)
		table, source, requests := routes.Read(stored), traffic.Seed(1), traffic.Requests()
		held, admitted := map[string]*v1alpha1.Routes{pay: table.Of(pay), shop: table.Of(shop)}, 0
		for i := range 400 {
			drawn := source.Trigger([]string{pay, shop, free, stranger}[i%4])
			spec, err := json.Marshal(drawn.Spec)
			testenv.Must(t, err)
			err = admit(t, drawn.Namespace, string(spec))
			if _, foreseen := table.Refused(drawn); foreseen {
				err = refused(err, ". Namespace "+drawn.Namespace)
			} else if admitted++; err == nil {
				err = traffic.Trespass(drawn, held, requests)
			}
			if err != nil {
				t.Errorf("%s in %s: %v", spec, drawn.Namespace, err)
			}
		}
		if admitted < 60 {
			t.Errorf("only %d were admitted", admitted)
		}
	})
}

func TestATriggerOlderThanTheRoutesCanBeEditedButNotWidened(t *testing.T) {
	const old = "route-old"
	env.CreateNamespace(t, old, nil)
	_, err := triggers(old).Create(t.Context(), triggerObject(t, "HTTPTrigger", "old",
		"{relativeurl: /kept/x, methods: [GET, PUT], createingress: true, functionref: {type: name, name: a}}"), metav1.CreateOptions{})
	testenv.Must(t, err)
	applyRoutes(t, "route-keeper", "{pathPrefixes: [/kept]}")
	waitRefused(t, old, "{relativeurl: /kept/x}", "that a tenant holds")

	for patch, want := range map[string]bool{
		`{"metadata": {"labels": {"a": "b"}}}`:     true,
		`{"spec": {"functionref": {"name": "b"}}}`: true,
		`{"spec": {"methods": ["GET"]}}`:           true,
		`{"spec": {"createingress": false}}`:       true,
		`{"spec": {"relativeurl": "/free"}}`:       true,
		// Fission's own clients write every field back, the empty ones too.
		`{"spec": {"host": "", "method": "", "prefix": "", "ingressconfig": {"host": "", "path": "", "tls": "", "annotations": {}}}}`: true,

		`{"spec": {"relativeurl": "/kept/y"}}`:                     false,
		`{"spec": {"host": "router"}}`:                             false,
		`{"spec": {"method": "POST"}}`:                             false,
		`{"spec": {"corsConfig": {}}}`:                             false,
		`{"spec": {"ingressconfig": {"annotations": {"a": "b"}}}}`: false,
		`{"spec": {"routeConfig": {"provider": "gateway"}}}`:       false,
	} {
		_, err := triggers(old).Patch(t.Context(), "old", types.MergePatchType, []byte(patch), metav1.PatchOptions{DryRun: storeNothing})
		if (want && err != nil) || (!want && !apierrors.IsForbidden(err)) {
			t.Errorf("%s: admitted should be %t: %v", patch, want, err)
		}
	}
	testenv.Must(t, triggers(old).Delete(t.Context(), "old", metav1.DeleteOptions{}))
}
