package v1alpha1

// LabelAllowed opens a namespace to a controller that security.allowedNamespacesOnly confines, when
// its value is true.
const LabelAllowed = "tenancy.fission.io/allowed"
