package plan

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// Ports of the containers in Fission's pods.
const (
	fetcherPort = 8000
	builderPort = 8001
	runtimePort = 8888
)

// Function pods and builders share no label, so each kind needs a NetworkPolicy of its own.
const (
	FunctionsPolicy = ObjectName + "-functions"
	BuildersPolicy  = ObjectName + "-builders"
)

// policies lists the tenant's NetworkPolicies.
func policies(in Input) (list List) {
	wanted := in.Guardrails.Wanted
	if in.Guardrails.Unresolved != nil && wanted.NetworkIsolation == "" {
		// What is in place, or is not, may be the profile's wish.
		wanted.NetworkIsolation = v1alpha1.NetworkOpen
	}
	byName := networkPolicies(in.Tenant.Name, in.Fission.Namespace, wanted)
	for _, name := range []string{FunctionsPolicy, BuildersPolicy, ObjectName} {
		object := guardrail(in, KindNetworkPolicy, name, byName[name])
		// Most tenants never have a builder, and a namespace that was not made for the tenant has already cost a write for its marks.
		madeForTenant := in.Tenant.Spec.NamespacePolicy != v1alpha1.NamespacePolicyExisting && (in.Namespace == nil || in.Namespace.Labels[v1alpha1.LabelAllowed] == "true")
		object.Optional = name == BuildersPolicy && !madeForTenant && !in.HasBuilder
		list = append(list, object)
	}
	return list
}

// networkPolicies returns the tenant's NetworkPolicies, by name. They limit
// ingress only: pods must reach Fission's storage, the API server and DNS.
func networkPolicies(namespace, fissionNamespace string, g v1alpha1.Guardrails) map[string]*networkingv1.NetworkPolicy {
	selectors := map[string]metav1.LabelSelector{
		FunctionsPolicy: {MatchExpressions: []metav1.LabelSelectorRequirement{{
			Key: fission.SelectExecutors, Operator: metav1.LabelSelectorOpIn, Values: []string{"container", "newdeploy", "poolmgr"},
		}}},
		BuildersPolicy: {MatchLabels: map[string]string{"owner": "buildermgr"}},
	}
	switch g.NetworkIsolation {
	case v1alpha1.NetworkOpen:
		return nil
	case v1alpha1.NetworkIsolated:
		// The others stay, so that Fission's pods are never open while this one comes or goes.
		selectors[ObjectName] = metav1.LabelSelector{}
	}

	policies := map[string]*networkingv1.NetworkPolicy{}
	for name, selector := range selectors {
		policies[name] = &networkingv1.NetworkPolicy{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
			Spec: networkingv1.NetworkPolicySpec{
				PodSelector: selector,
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
	return policies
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
