package fission

import (
	"encoding/json"
	"fmt"
	"maps"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Environment is an Environment that is copied, or a copy.
type Environment struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              EnvironmentSpec `json:"spec,omitempty"`
}

// EnvironmentSpec holds each field as it came, so that a copy has those of any version of Fission.
type EnvironmentSpec map[string]json.RawMessage

// EnvironmentList is a list of Environments.
type EnvironmentList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Environment `json:"items"`
}

// Unshareable says why no copy of the Environment could be idle, or is empty.
func (e *Environment) Unshareable() string {
	if version := e.Spec.number("version"); version < 2 {
		return fmt.Sprintf("has version %d, whose pool cannot be empty: make it again with version 3", version)
	}
	return ""
}

// Copy returns the spec of a copy that is in use. Fission gives version 2 a pool of three
// whatever it asks for, and no Environment can change its version, so every copy has version 3.
func (s EnvironmentSpec) Copy() EnvironmentSpec {
	copied := maps.Clone(s)
	if s.number("version") == 2 {
		copied["version"], copied["poolsize"] = json.RawMessage("3"), json.RawMessage("3")
	}
	return copied
}

// IdleCopy returns the spec of a copy for which Fission runs no pod.
func (s EnvironmentSpec) IdleCopy() EnvironmentSpec {
	idle := s.Copy()
	idle["poolsize"] = json.RawMessage("0")
	delete(idle, "builder")
	// The value infinite makes for a pool of one.
	delete(idle, "allowedFunctionsPerContainer")
	return idle
}

// Idle says whether Fission runs no pod for the spec.
func (s EnvironmentSpec) Idle() bool {
	return s.number("poolsize") == 0 && s["builder"] == nil && s["allowedFunctionsPerContainer"] == nil
}

func (s EnvironmentSpec) number(field string) int {
	n, _ := strconv.Atoi(string(s[field])) // A field that is left out is zero.
	return n
}

// DeepCopyObject implements runtime.Object. The fields' bytes are shared, since nothing changes them.
func (e *Environment) DeepCopyObject() runtime.Object {
	return &Environment{TypeMeta: e.TypeMeta, ObjectMeta: *e.DeepCopy(), Spec: maps.Clone(e.Spec)}
}

// DeepCopyObject implements runtime.Object.
func (l *EnvironmentList) DeepCopyObject() runtime.Object {
	return &EnvironmentList{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy(), Items: copyItems(l.Items)}
}
