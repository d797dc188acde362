package boundary_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// Scenario 58. The test sends what Fission's router does, under its account.
func TestTheRouterChangesOnlyWhatItsOwnTriggerAsksFor(t *testing.T) {
	t.Parallel()
	const owner, other, refusal = "publisher", "namesake", "only as the HTTPTrigger that it was made for asks"
	onboard(t, owner, "routes: {hosts: [publisher.test, second.test]}")
	onboard(t, other, "routes: {hosts: [namesake.test]}")
	env.ApplyYAML(t, `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: publishes},
  rules: [{apiGroups: [networking.k8s.io, gateway.networking.k8s.io], resources: [ingresses, httproutes], verbs: [create, patch, delete]}]}`)
	router := grant(t, testenv.ServiceAccountUser(standin.Namespace, "fission-router"), "publishes", standin.Namespace, "delete", "ingresses.networking.k8s.io")

	for kind, c := range map[string]struct{ provider, spec string }{
		"Ingress":   {"ingress", "spec: {rules: [{host: %q, http: {paths: [{path: /x, pathType: ImplementationSpecific, backend: {service: {name: router, port: {number: 80}}}}]}}]}"},
		"HTTPRoute": {"gateway", "spec: {hostnames: [%q], rules: [{matches: [{path: {type: PathPrefix, value: /x}}]}]}"},
	} {
		name := c.provider
		asking := func(namespace, host string) object {
			return httpTrigger(namespace, name, fmt.Sprintf("{host: %q, relativeurl: /x, routeConfig: {provider: %s, hostnames: [%[1]q], path: /x}}", host, c.provider))
		}
		published := func(host string) object {
			return object{kind, standin.Namespace, name, "labels: {triggerNamespace: " + owner + ", triggerName: " + name + "}", fmt.Sprintf(c.spec, host)}
		}

		platforms := object{kind, standin.Namespace, name + "-platform", "", fmt.Sprintf(c.spec, "platform.test")}
		testenv.Must(t, admin.apply(t, platforms))
		await(t, "deleting the platform's "+kind, func() error { return router.trying().delete(t, platforms) }, refusal)
		expectVerdict(t, "annotating the platform's "+kind, router.patch(t, platforms, `{"metadata": {"annotations": {"a": "b"}}}`), refusal)
		expectVerdict(t, "the controller's note on it", named(env, testenv.ServiceAccountUser(testenv.ControllerNamespace, testenv.ControllerAccount)).patch(t, platforms, `{"metadata": {"annotations": {"tenancy.fission.io/publishes": "none"}}}`), "that Fission made")

		testenv.Must(t, member.apply(t, asking(owner, "publisher.test")))
		testenv.Must(t, router.apply(t, published("publisher.test")))
		testenv.Must(t, member.apply(t, asking(other, "namesake.test")))
		testenv.Eventually(t, "the note", func() error {
			stored, err := admin.resource(t, published("")).Get(t.Context(), name, get)
			if err != nil {
				return err
			}
			return expect.Diff("publisher.test/x", stored.GetAnnotations()[v1alpha1.AnnotationPublishes])
		})
		expectVerdict(t, "deleting a tenant's "+kind, router.delete(t, published("")), refusal)
		expectVerdict(t, "replacing it", router.apply(t, published("namesake.test")), refusal)
		expectVerdict(t, "annotating it", router.patch(t, published(""), `{"metadata": {"annotations": {"a": "b"}}}`), "")
		if message := waitWarning(t, other, v1alpha1.ConditionRoutesAtRisk, v1alpha1.ReasonIngressNameTaken); !strings.Contains(message, name) || strings.Contains(message, owner) {
			t.Errorf("the other tenant is told: %s", message)
		}
		testenv.Must(t, member.delete(t, asking(other, "")))
		waitWarning(t, other, v1alpha1.ConditionRoutesAtRisk, "")

		testenv.Must(t, member.apply(t, asking(owner, "second.test")))
		await(t, "moving it as its trigger asks", func() error { return router.apply(t, published("second.test")) }, "")
		if kind == "Ingress" {
			const issued = `{"metadata": {"annotations": {"cert-manager.io/issuer": "a"}}, "spec": {"tls": [{"secretName": %q}]}}`
			expectVerdict(t, "its own certificate", router.patch(t, published(""), fmt.Sprintf(issued, owner+".tls")), "")
			expectVerdict(t, "another's, under the annotation that it kept", router.patch(t, published(""), fmt.Sprintf(issued, other+".tls")), "has kept an annotation")
		}
		testenv.Must(t, member.delete(t, asking(owner, "")))
		await(t, "deleting it with its trigger", func() error { return router.delete(t, published("")) }, "")
		expectVerdict(t, "an administrator's deletion", admin.delete(t, platforms), "")
	}
}
