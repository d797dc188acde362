package routes

import (
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

func TestWhereATriggerIsPlaced(t *testing.T) {
	const router = "https://fn.example.com/base"
	for _, c := range []struct{ routes, trigger, want string }{
		{"{pathPrefixes: [/z/$(NAMESPACE), /a]}", "{relativeurl: /hello}", router + "/z/pay/hello"},
		{"{pathPrefixes: [/z, /a]}", "{relativeurl: /a/hello}", router + "/a/hello"},
		{"{pathPrefixes: [/pay]}", "{relativeurl: /payroll}", router + "/pay/payroll"},
		{"{pathPrefixes: [/pay]}", "{prefix: '/{any}', createingress: true, ingressconfig: {host: '*', path: /hello}}", router + "/pay/{any}"},
		{"{pathPrefixes: [/pay]}", "{relativeurl: /hello, routeConfig: {provider: gateway, path: /hello}}", router + "/pay/hello"},
		{"{hosts: ['*.a.com', z.com, b.com], pathPrefixes: [/pay]}", "{relativeurl: /hello}", "https://z.com/hello"},
		{"{hosts: [z.com]}", "{relativeurl: /hello, createingress: true, ingressconfig: {host: '*', path: /hello}}", "https://z.com/hello"},
		{"{hosts: [z.com]}", "{relativeurl: /hello, routeConfig: {provider: gateway}}", "https://z.com/hello"},
		{"{hosts: [z.com, b.com]}", "{relativeurl: /hello, host: b.com}", "https://b.com/hello"},
		{"{hosts: ['*.example.com'], pathPrefixes: [/pay]}", "{relativeurl: /hello}", router + "/pay/hello"},
		{"{hosts: ['*.a.com']}", "{relativeurl: /hello}", "https://pay.a.com/hello"},
		{"{anywhere: true}", "{relativeurl: /hello}", router + "/hello"},
	} {
		asked := expect.YAML[*v1alpha1.Routes](t, c.routes)
		held := Answer{Routes: entriesOf("pay", asked), Anywhere: Anywhere(asked)}.Status()
		url := URL("pay", held, asked, "", router)
		placed := Place(expect.YAML[fission.TriggerSpec](t, c.trigger), held, url)
		expect.Equal(t, c.want, TriggerURL(placed, held, url))
		expect.Equal(t, placed, Place(placed, held, url))
		if outside := Outside(&fission.Trigger{Spec: placed}, entriesOf("pay", held)); len(outside) > 0 && !Anywhere(held) {
			t.Errorf("%s stays outside %s: %v", c.trigger, c.routes, outside)
		}
		// A profile that goes missing moves nothing.
		expect.Equal(t, url, URL("pay", held, nil, url, router))
	}
}
