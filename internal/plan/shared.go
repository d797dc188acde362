package plan

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// SelectShared selects the Secrets and Environments that tenants may have copies of.
const SelectShared = v1alpha1.LabelShared + " in (true,True,TRUE)"

// IsShared says whether SelectShared selects an object.
func IsShared(object metav1.Object) bool {
	return slices.Contains([]string{"true", "True", "TRUE"}, object.GetLabels()[v1alpha1.LabelShared])
}

// UnsharedEnvironment says why a name in environmentsFrom yields no copy, or returns nil. source is nil where no shared Environment has that name.
func UnsharedEnvironment(namespace, name string, source *fission.Environment) *status.Problem {
	fault := "does not exist or lacks the label " + v1alpha1.LabelShared + "=true: create it, or label it"
	if source != nil {
		fault = source.Unshareable()
	}
	if fault == "" {
		return nil
	}
	return status.Problemf(v1alpha1.ReasonEnvironmentNotShared,
		"Environment %s/%s, which environmentsFrom names, %s. Until then the tenant keeps any copy that it has", namespace, name, fault)
}
