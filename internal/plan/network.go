package plan

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// Ports of the containers in Fission's pods.
const (
	fetcherPort = 8000
	builderPort = 8001
	runtimePort = 8888
)

// NetworkPolicy returns the tenant's NetworkPolicy, or nil if it should have none.
// It limits ingress only: pods must reach Fission's storage, the API server and DNS.
func NetworkPolicy(namespace, fissionNamespace string, g v1alpha1.Guardrails) *networkingv1.NetworkPolicy {
	if g.NetworkIsolation != v1alpha1.NetworkIsolated {
		return nil
	}
	return &networkingv1.NetworkPolicy{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: ObjectName},
		Spec: networkingv1.NetworkPolicySpec{
			PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
			Ingress: []networkingv1.NetworkPolicyIngressRule{
				{From: []networkingv1.NetworkPolicyPeer{{PodSelector: &metav1.LabelSelector{}}}},
				// Any port, as a container function picks its own.
				fromFission(fissionNamespace, v1alpha1.ComponentRouter),
				fromFission(fissionNamespace, v1alpha1.ComponentExecutor, fetcherPort, runtimePort),
				fromFission(fissionNamespace, v1alpha1.ComponentBuilderMgr, fetcherPort, builderPort),
			},
		},
	}
}

// fromFission admits one of Fission's components. Both selectors are in one
// peer, so that a tenant gains nothing by copying the component's label.
func fromFission(fissionNamespace, component string, ports ...int32) networkingv1.NetworkPolicyIngressRule {
	rule := networkingv1.NetworkPolicyIngressRule{From: []networkingv1.NetworkPolicyPeer{{
		NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: fissionNamespace}},
		PodSelector:       &metav1.LabelSelector{MatchLabels: map[string]string{"svc": component}},
	}}}
	for _, port := range ports {
		rule.Ports = append(rule.Ports, networkingv1.NetworkPolicyPort{
			Protocol: ptr.To(corev1.ProtocolTCP),
			Port:     ptr.To(intstr.FromInt32(port)),
		})
	}
	return rule
}
