package v1alpha1

// LabelAllowed, with the value true, opens a namespace to a controller that the chart value
// security.allowedNamespacesOnly confines. The controller sets it on the namespaces that it
// creates, and an admission policy stops it from setting it on any other.
const LabelAllowed = "tenancy.fission.io/allowed"
