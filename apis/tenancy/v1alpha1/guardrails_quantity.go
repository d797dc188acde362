package v1alpha1

import "encoding/json"

// ResourceList gives an amount for each named resource.
// +kubebuilder:validation:XValidation:rule="self.all(k, k.indexOf('/') <= 253 && k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))",message="keys must be names of at most 63 letters, digits, '-', '_' or '.', with an optional DNS prefix and '/'"
type ResourceList map[string]Quantity

// The rule below tests the type with "in": Kubernetes 1.30 prices "==" beyond its CEL budget.

// Quantity is a Kubernetes quantity that is not negative, such as 10, 500m or 20Gi.
// It is kept as text, so that one bad stored value cannot keep a list from decoding.
// +kubebuilder:validation:Type=""
// +kubebuilder:validation:XIntOrString
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:Pattern=`^[+]?([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,2})?$`
// +kubebuilder:validation:XValidation:rule="type(self) in [string] || self >= 0",message="must not be negative"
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
