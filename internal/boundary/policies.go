package boundary

// Policies are the admission policies in the chart's folder templates/boundary.
var Policies = []string{
	"fission-tenancy-marks", "fission-tenancy-routes", "fission-tenancy-ingresses",
	"fission-tenancy-triggers", "fission-tenancy-stopped-pods",
	"fission-tenancy-labels", "fission-tenancy-endpoints", "fission-tenancy-pools",
	"fission-tenancy-pods", "fission-tenancy-references", "fission-tenancy-tokens",
}
