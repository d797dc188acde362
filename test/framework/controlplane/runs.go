package controlplane

import "slices"

// Runs says whether kube-controller-manager runs a controller, such as "deployment".
func (p *Plane) Runs(controller string) bool {
	return slices.Contains(p.options.Controllers, controller)
}
