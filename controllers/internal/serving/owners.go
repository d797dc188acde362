package serving

import (
	"encoding/json"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

// Parking takes a field from its managers. Unless they get it back, their
// next server-side apply cannot drop a function that it no longer names.

const keySpec = "f:spec"

// fieldSet is one level of the fields of a managedFields entry.
type fieldSet map[string]json.RawMessage

func parseFields(raw []byte) fieldSet {
	set := fieldSet{}
	if json.Unmarshal(raw, &set) != nil || set == nil {
		return fieldSet{}
	}
	return set
}

func ownerKey(entry metav1.ManagedFieldsEntry) string {
	return string(entry.Operation) + "/" + entry.Subresource + "/" + entry.Manager
}

// ownersOf gives, as JSON, each manager's part of a field of a trigger's spec.
func ownersOf(trigger metav1.Object, field string) string {
	owners := fieldSet{}
	for _, entry := range trigger.GetManagedFields() {
		if entry.FieldsV1 == nil || entry.Manager == marks.FieldManager {
			continue
		}
		if owned := parseFields(parseFields(entry.FieldsV1.GetRawBytes())[keySpec])["f:"+field]; owned != nil {
			owners[ownerKey(entry)] = owned
		}
	}
	// It was all read from JSON.
	text, _ := json.Marshal(owners)
	return string(text)
}

// handBack gives the owners their parts again, and drops our own claim, over which their next apply would conflict.
func handBack(trigger metav1.Object, field string, owners fieldSet) (ops []apply.Op) {
	for i, entry := range slices.Backward(trigger.GetManagedFields()) {
		path := fmt.Sprintf("/metadata/managedFields/%d", i)
		if entry.Manager == marks.FieldManager {
			ops = append(ops, apply.Unset(path))
		} else if owned := owners[ownerKey(entry)]; owned != nil && entry.FieldsV1 != nil {
			spec := parseFields(parseFields(entry.FieldsV1.GetRawBytes())[keySpec])
			spec["f:"+field] = owned
			ops = append(ops, apply.Set(path+"/fieldsV1/"+keySpec, spec))
		}
	}
	return ops
}
