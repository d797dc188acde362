package enrollment

import (
	"bytes"
	"unique"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

var strategyField = []byte(`"f:removalStrategy"`)

// choseStrategy says whether somebody edited the removal strategy of an enrolled record, which then outranks the flag.
func choseStrategy(entry metav1.ManagedFieldsEntry) bool {
	return entry.Manager != marks.FieldManager && entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), strategyField)
}

// TrimRecord makes a record small enough to cache. Of its metadata, what tells who asked for it stays.
func TrimRecord(record *v1alpha1.TenantNamespace) {
	var kept []metav1.ManagedFieldsEntry
	if record.Labels[v1alpha1.LabelSource] != "" {
		for _, entry := range record.ManagedFields {
			if marks.IsSpecApply(entry) || choseStrategy(entry) {
				kept = append(kept, entry)
			}
		}
	}
	record.ManagedFields = kept
	// Most records say the same, and so can share their text.
	for i := range record.Status.Conditions {
		condition := &record.Status.Conditions[i]
		for _, text := range []*string{&condition.Type, &condition.Reason, &condition.Message} {
			*text = unique.Make(*text).Value()
		}
	}
	if metav1.HasAnnotation(record.ObjectMeta, corev1.LastAppliedConfigAnnotation) {
		record.Annotations[corev1.LastAppliedConfigAnnotation] = ""
	}
}
