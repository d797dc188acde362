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

func TestEnrolled(t *testing.T) {
	labels := entries{v1alpha1.LabelSource: v1alpha1.SourceLabel}
	applied := func(subresource string) []metav1.ManagedFieldsEntry {
		return []metav1.ManagedFieldsEntry{{Operation: metav1.ManagedFieldsOperationApply, Subresource: subresource}}
	}
	for name, tc := range map[string]struct {
		meta metav1.ObjectMeta
		want bool
	}{
		"made by enrollment":  {metav1.ObjectMeta{Labels: labels}, true},
		"reported on":         {metav1.ObjectMeta{Labels: labels, ManagedFields: applied("status")}, true},
		"declared":            {metav1.ObjectMeta{}, false},
		"applied by a client": {metav1.ObjectMeta{Labels: labels, Annotations: entries{corev1.LastAppliedConfigAnnotation: ""}}, false},
		"applied by a server": {metav1.ObjectMeta{Labels: labels, ManagedFields: applied("")}, false},
	} {
		if got := Enrolled(&tc.meta); got != tc.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
