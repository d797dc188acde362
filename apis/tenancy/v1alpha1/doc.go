// Package v1alpha1 holds the types and constants of the tenancy.fission.io API.
//
// +k8s:deepcopy-gen=package
// +groupName=tenancy.fission.io
// +groupGoName=Tenancy
package v1alpha1
