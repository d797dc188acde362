package client

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	typed "github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/typed/tenancy/v1alpha1"
)

// Tenants is the generated client for TenantNamespaces. The fake clientset has one too.
type Tenants = typed.TenantNamespaceInterface

// Connect finds the cluster as kubectl does: by $KUBECONFIG, ~/.kube/config, or the pod's ServiceAccount.
func Connect() (Tenants, error) {
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(clientcmd.NewDefaultClientConfigLoadingRules(), nil).ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("loading the kubeconfig: %w", err)
	}
	group, err := typed.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	return group.TenantNamespaces(), nil
}

// InPhase reports whether the tenant is in a phase. It is false while the
// status describes an earlier spec, as it does for a moment after every edit.
func InPhase(tenant *v1alpha1.TenantNamespace, phase v1alpha1.Phase) bool {
	return observed(tenant) && tenant.Status.Phase == phase
}

// Condition returns the tenant's condition of a type, such as v1alpha1.ConditionReady.
// One that is absent, or describes an earlier spec, reads as Unknown with no reason.
func Condition(tenant *v1alpha1.TenantNamespace, conditionType string) metav1.Condition {
	if observed(tenant) {
		if condition := meta.FindStatusCondition(tenant.Status.Conditions, conditionType); condition != nil {
			return *condition
		}
	}
	return metav1.Condition{Type: conditionType, Status: metav1.ConditionUnknown}
}

func observed(tenant *v1alpha1.TenantNamespace) bool {
	return tenant != nil && tenant.Status.ObservedGeneration == tenant.Generation
}
