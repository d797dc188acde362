package enrollment

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/fakecluster"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

func TestWhatALabelMakesOfATenantNamespace(t *testing.T) {
	const enrolled = "metadata: {name: a, labels: {tenancy.fission.io/source: label}, annotations: {tenancy.fission.io/declared: 'false'}}, "
	const declared = "metadata: {name: a, labels: {tenancy.fission.io/source: label}, annotations: {tenancy.fission.io/declared: 'true'}}, "
	for name, c := range map[string]struct {
		label, stored string
		static        []string
		// want is the state afterwards. It is empty where there is no TenantNamespace.
		want v1alpha1.State
	}{
		"no label":                    {},
		"a label":                     {label: "true", want: "Onboarded"},
		"a label that says no":        {label: "false"},
		"the static list":             {static: []string{"a"}, want: "Onboarded"},
		"the label goes":              {stored: enrolled + "spec: {state: Onboarded}", want: "Offboarded"},
		"the label comes back":        {label: "true", stored: enrolled + "spec: {state: Offboarded}", want: "Onboarded"},
		"it goes from a protected":    {stored: enrolled + "spec: {state: Onboarded, deletionProtection: true}", want: "Onboarded"},
		"it goes from a suspended":    {stored: enrolled + "spec: {state: Suspended}", want: "Suspended"},
		"it comes to a suspended":     {label: "true", stored: enrolled + "spec: {state: Suspended}", want: "Suspended"},
		"it goes from a declared":     {stored: declared + "spec: {state: Onboarded}", want: "Onboarded"},
		"it comes to a declared":      {label: "true", stored: declared + "spec: {state: Offboarded}", want: "Offboarded"},
		"removed for long enough":     {stored: enrolled + "spec: {state: Offboarded}, status: {phase: Removed, lastTransitionTime: '2020-01-01T00:00:00Z'}"},
		"a declared is never removed": {stored: declared + "spec: {state: Offboarded}, status: {phase: Removed, lastTransitionTime: '2020-01-01T00:00:00Z'}", want: "Offboarded"},
	} {
		t.Run(name, func(t *testing.T) {
			namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "a"}}
			if c.label != "" {
				namespace.Labels = map[string]string{v1alpha1.LabelManaged: c.label}
			}
			objects := []runtime.Object{namespace}
			if c.stored != "" {
				objects = append(objects, expect.YAML[*v1alpha1.TenantNamespace](t, "{"+c.stored+"}"))
			}
			fake := fakecluster.New(cluster.Settings{StaticNamespaces: c.static}, objects...)
			e := New(fake.Cluster)
			fake.Run(t)

			expect.Equal(t, nil, e.sync(t.Context(), "a"))
			var got v1alpha1.State
			if tenant, err := e.client.Get(t.Context(), "a", metav1.GetOptions{}); err == nil {
				got = tenant.Spec.State
			}
			expect.Equal(t, c.want, got)
		})
	}
}
