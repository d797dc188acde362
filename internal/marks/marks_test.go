package marks

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

type entries = map[string]string

func TestOwnerOf(t *testing.T) {
	for name, tc := range map[string]struct {
		labels, annotations entries
		want                Owner
	}{
		"unmarked":          {want: Foreign},
		"managed-by":        {labels: entries{v1alpha1.LabelManagedBy: v1alpha1.ManagedBy}, want: Ours},
		"tenant label":      {labels: entries{v1alpha1.LabelTenant: "a"}, want: Ours},
		"tenant annotation": {annotations: entries{v1alpha1.LabelTenant: "a"}, want: Ours},
		"taken by Helm":     {labels: entries{v1alpha1.LabelTenant: "a", v1alpha1.LabelManagedBy: "Helm"}, want: Foreign},
		"in a release":      {labels: entries{v1alpha1.LabelTenant: "a"}, annotations: entries{"meta.helm.sh/release-name": "fission"}, want: Foreign},
		"Fission's":         {labels: entries{v1alpha1.LabelManagedBy: "fission-tenant-controller"}, want: FissionController},
	} {
		if got := OwnerOf(&metav1.ObjectMeta{Labels: tc.labels, Annotations: tc.annotations}); got != tc.want {
			t.Errorf("%s: got %d, want %d", name, got, tc.want)
		}
	}
}

func TestManaged(t *testing.T) {
	for value, want := range map[string]struct{ enrolls, valid bool }{
		"true": {true, true}, "TRUE": {true, true}, "False": {false, true}, "1": {}, "yes": {}, "": {},
	} {
		if enrolls, err := Managed(&metav1.ObjectMeta{Labels: entries{v1alpha1.LabelManaged: value}}); enrolls != want.enrolls || (err == nil) != want.valid {
			t.Errorf("%q: %t, %v", value, enrolls, err)
		}
	}
}

func TestParseList(t *testing.T) {
	if got, err := ParseList("\ufeff b, a,,b ,\u00a0c\r\n,"); err != nil || !slices.Equal(got, []string{"a", "b", "c"}) {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := ParseList("a,Team-B"); err == nil || !strings.Contains(err.Error(), `"Team-B"`) || !slices.Equal(got, []string{"a"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestDeclared(t *testing.T) {
	const apply, update = metav1.ManagedFieldsOperationApply, metav1.ManagedFieldsOperationUpdate
	const state, label = `{"f:spec":{"f:state":{}}}`, `{"f:metadata":{"f:labels":{"f:spec.a":{}}}}`
	wrote := func(manager string, operation metav1.ManagedFieldsOperationType, fields string) metav1.ManagedFieldsEntry {
		return metav1.ManagedFieldsEntry{Manager: manager, Operation: operation, FieldsV1: metav1.NewFieldsV1(fields)}
	}
	made := entries{v1alpha1.AnnotationDeclared: "false"}
	for name, test := range map[string]struct {
		annotations       entries
		entry             metav1.ManagedFieldsEntry
		state             v1alpha1.State
		enrolled, preview bool
	}{
		"written by the controller":      {made, wrote(FieldManager, update, state), v1alpha1.StateOffboarded, false, false},
		"stopped by the plugin":          {made, wrote(PluginFieldManager, update, state), v1alpha1.StateSuspended, false, false},
		"reported on":                    {nil, metav1.ManagedFieldsEntry{Operation: apply, Subresource: "status"}, "", false, false},
		"labelled by an apply":           {made, wrote("flux", apply, label), "", false, false},
		"labelled under release 2c18efb": {nil, wrote("flux", apply, label), "", true, true},
		"applied by a server":            {made, wrote("flux", apply, state), "", true, true},
		"applied by a client":            {entries{corev1.LastAppliedConfigAnnotation: ""}, metav1.ManagedFieldsEntry{}, "", true, true},
		"noted":                          {entries{v1alpha1.AnnotationDeclared: "true"}, metav1.ManagedFieldsEntry{}, "", true, true},
		"suspended by an edit":           {made, wrote("kubectl", update, state), v1alpha1.StateSuspended, false, true},
		"offboarded by an edit":          {made, wrote("kubectl", update, state), v1alpha1.StateOffboarded, true, true},
	} {
		for source, want := range map[string]bool{v1alpha1.SourceLabel: test.enrolled, v1alpha1.SourceClaim: test.preview} {
			tenant := &v1alpha1.TenantNamespace{Spec: v1alpha1.TenantNamespaceSpec{State: test.state}, ObjectMeta: metav1.ObjectMeta{
				Labels: entries{v1alpha1.LabelSource: source}, Annotations: test.annotations, ManagedFields: []metav1.ManagedFieldsEntry{test.entry},
			}}
			if Declared(tenant) != want || Enrolled(tenant) != (source == v1alpha1.SourceLabel && !want) {
				t.Errorf("%s, with the source %s: declared is %t, and enrolled %t", name, source, Declared(tenant), Enrolled(tenant))
			}
		}
	}
}
