package plan

import (
	"strconv"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

func spec(t *testing.T, text string) v1alpha1.Guardrails {
	t.Helper()
	return expect.YAML[v1alpha1.Guardrails](t, text)
}

func reasonOf(problem *status.Problem) string {
	return orZero(problem).Reason
}

func TestChoose(t *testing.T) {
	for name, test := range map[string]struct {
		source, profile, label string
		managed, applied       bool
		want                   Choice
	}{
		"nothing named":              {want: Choice{Name: "default"}},
		"spec":                       {profile: "large", want: Choice{Name: "large", Named: true}},
		"spec before label":          {source: "label", profile: "large", label: "small", want: Choice{Name: "large", Named: true}},
		"label":                      {source: "label", label: "small", want: Choice{Name: "small", Named: true, ByLabel: true}},
		"empty label":                {source: "label", want: Choice{Name: "default"}},
		"label on a declared tenant": {label: "small", want: Choice{Name: "default"}},
		"labelled and listed":        {source: "static", managed: true, label: "small", want: Choice{Name: "small", Named: true, ByLabel: true}},
		"declared since":             {source: "label", managed: true, applied: true, label: "small", want: Choice{Name: "default"}},
		"declared, and labelled":     {managed: true, label: "small", want: Choice{Name: "default"}},
		"label on a static tenant":   {source: "static", label: "small", want: Choice{Name: "default"}},
	} {
		t.Run(name, func(t *testing.T) {
			tenant, namespace := &v1alpha1.TenantNamespace{}, &corev1.Namespace{}
			tenant.Labels = map[string]string{v1alpha1.LabelSource: test.source}
			tenant.Spec.Profile = test.profile
			namespace.Labels = map[string]string{v1alpha1.LabelProfile: test.label, v1alpha1.LabelManaged: strconv.FormatBool(test.managed)}
			if test.applied {
				tenant.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: ""}
			}
			expect.Equal(t, test.want, Choose(tenant, namespace))
		})
	}
}

func TestAccept(t *testing.T) {
	closed := expect.YAML[*v1alpha1.TenantProfile](t, "spec: {podSecurity: baseline}")
	open := expect.YAML[*v1alpha1.TenantProfile](t, "spec: {podSecurity: baseline, allowLabelSelection: true}")
	byLabel := Choice{Name: "large", Named: true, ByLabel: true}
	for name, test := range map[string]struct {
		choice  Choice
		profile *v1alpha1.TenantProfile
		applies bool
		reason  string
	}{
		"no default":            {choice: Choice{Name: "default"}},
		"default":               {choice: Choice{Name: "default"}, profile: closed, applies: true},
		"default named, absent": {choice: Choice{Name: "default", Named: true}, reason: v1alpha1.ReasonProfileNotFound},
		"default by label":      {choice: Choice{Name: "default", Named: true, ByLabel: true}, profile: closed, applies: true},
		"named":                 {choice: Choice{Name: "large", Named: true}, profile: closed, applies: true},
		"by label, absent":      {choice: byLabel, reason: v1alpha1.ReasonProfileNotFound},
		"by label, not allowed": {choice: byLabel, profile: closed, reason: v1alpha1.ReasonProfileNotSelectable},
		"by label, allowed":     {choice: byLabel, profile: open, applies: true},
	} {
		t.Run(name, func(t *testing.T) {
			got, problem := test.choice.Accept(test.profile)
			expect.Equal(t, test.reason, reasonOf(problem))
			expect.Equal(t, test.applies, AnySet(got))
		})
	}
}

func TestMerge(t *testing.T) {
	for name, test := range map[string]struct{ tenant, profile, want string }{
		"empty parts set nothing": {
			tenant:  "{members: [], quota: {}, containerDefaults: {}, serviceAccounts: {imagePullSecrets: []}}",
			profile: "namespaceMetadata: {labels: {}}",
		},
		"members add up": {
			"members: [{name: a}]", "members: [{name: b}]", "members: [{name: a}, {name: b}]",
		},
		"quota by key": {
			"quota: {pods: 5}", "quota: {pods: 9, cpu: 2}", "quota: {pods: 5, cpu: 2}",
		},
		"defaults by key": {
			"containerDefaults: {limits: {cpu: 2}}",
			"containerDefaults: {limits: {cpu: 1, memory: 1Gi}, requests: {cpu: 1}}",
			"containerDefaults: {limits: {cpu: 2, memory: 1Gi}, requests: {cpu: 1}}",
		},
		"the TenantNamespace opens the network": {"networkIsolation: Open", "networkIsolation: Isolated", "networkIsolation: Open"},
		"the TenantNamespace's level wins":      {"podSecurity: baseline", "podSecurity: restricted", "podSecurity: baseline"},
		"the profile fills in": {
			"", "{podSecurity: baseline, serviceAccounts: {imagePullSecrets: [{name: p}]}}",
			"{podSecurity: baseline, serviceAccounts: {imagePullSecrets: [{name: p}]}}",
		},
		"pull secrets replace, annotations merge": {
			"serviceAccounts: {imagePullSecrets: [{name: r}], annotations: {a: r}}",
			"serviceAccounts: {imagePullSecrets: [{name: p}], annotations: {a: p, b: p}}",
			"serviceAccounts: {imagePullSecrets: [{name: r}], annotations: {a: r, b: p}}",
		},
		"routes by list": {
			"routes: {hosts: [r]}", "routes: {hosts: [p], pathPrefixes: [/p]}", "routes: {hosts: [r], pathPrefixes: [/p]}",
		},
		"a shared pull secret joins the accounts' own": {
			"serviceAccounts: {imagePullSecrets: [{name: r}]}", "pullSecretFrom: p",
			"{pullSecretFrom: p, serviceAccounts: {imagePullSecrets: [{name: r}, {name: fission-tenancy-pull}]}}",
		},
		"metadata by key": {
			"namespaceMetadata: {labels: {a: ''}}",
			"namespaceMetadata: {labels: {a: p, b: p}, annotations: {c: p}}",
			"namespaceMetadata: {labels: {a: '', b: p}, annotations: {c: p}}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			tenant, profile := spec(t, test.tenant), spec(t, test.profile)
			got := Merge(tenant, profile)
			expect.Equal(t, spec(t, test.want), got)
			expect.Equal(t, test.want != "", AnySet(got))
			// Both come from shared caches.
			expect.Equal(t, spec(t, test.tenant), tenant)
			expect.Equal(t, spec(t, test.profile), profile)
		})
	}
}
