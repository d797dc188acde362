package v1alpha1

import "encoding/json"

// ResourceList gives an amount for each named resource.
type ResourceList map[string]Quantity

// No type of a schema takes 0.5 as well as "500m", so Quantity has none, and a CRD's rules cannot see a ResourceList.
// The ValidatingAdmissionPolicy fission-tenancy-amounts checks keys and amounts instead, and the controller does so again.
// A Quantity is kept as text, so that one bad stored value cannot keep a list from decoding.

// Quantity is a Kubernetes quantity that is not negative, such as 10, 0.5, 500m or 20Gi.
// +kubebuilder:validation:Type=""
// +kubebuilder:pruning:PreserveUnknownFields
type Quantity string

// UnmarshalJSON reads a string's content, and any other value as it is written.
func (q *Quantity) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		text = string(data)
	}
	*q = Quantity(text)
	return nil
}
