package plan

import (
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

// pod is one end of a flow. One with no namespace is outside the pod network.
type pod struct {
	namespace string
	labels    labels.Set
}

type flow struct {
	from, to pod
	port     int
}

// network decides TCP flows as a network plugin would. It knows no address
// blocks, named ports or port ranges, and fails the test if it meets one.
type network struct {
	t        *testing.T
	policies []*networkingv1.NetworkPolicy
}

func (n network) allows(f flow) bool {
	return n.passes(networkingv1.PolicyTypeEgress, f.from, f.to, f.port) && n.passes(networkingv1.PolicyTypeIngress, f.to, f.from, f.port)
}

// passes applies the policies of one end: with none the flow passes, otherwise one rule must match.
func (n network) passes(direction networkingv1.PolicyType, self, other pod, port int) bool {
	isolated := false
	for _, policy := range n.policies {
		if policy.Namespace != self.namespace || !slices.Contains(policy.Spec.PolicyTypes, direction) || !n.selects(&policy.Spec.PodSelector, self.labels) {
			continue
		}
		isolated = true
		for _, rule := range rulesOf(policy, direction) {
			if n.hasPeer(rule.From, policy.Namespace, other) && n.hasPort(rule.Ports, port) {
				return true
			}
		}
	}
	return !isolated
}

func rulesOf(policy *networkingv1.NetworkPolicy, direction networkingv1.PolicyType) []networkingv1.NetworkPolicyIngressRule {
	if direction == networkingv1.PolicyTypeIngress {
		return policy.Spec.Ingress
	}
	var rules []networkingv1.NetworkPolicyIngressRule
	for _, rule := range policy.Spec.Egress {
		rules = append(rules, networkingv1.NetworkPolicyIngressRule{From: rule.To, Ports: rule.Ports})
	}
	return rules
}

func (n network) hasPeer(peers []networkingv1.NetworkPolicyPeer, home string, p pod) bool {
	return len(peers) == 0 || slices.ContainsFunc(peers, func(peer networkingv1.NetworkPolicyPeer) bool {
		if peer.IPBlock != nil {
			n.t.Fatalf("cannot evaluate %v", peer)
		}
		inNamespace := p.namespace == home
		if peer.NamespaceSelector != nil {
			inNamespace = p.namespace != "" && n.selects(peer.NamespaceSelector, labels.Set{corev1.LabelMetadataName: p.namespace})
		}
		return inNamespace && (peer.PodSelector == nil || n.selects(peer.PodSelector, p.labels))
	})
}

func (n network) hasPort(ports []networkingv1.NetworkPolicyPort, port int) bool {
	return len(ports) == 0 || slices.ContainsFunc(ports, func(p networkingv1.NetworkPolicyPort) bool {
		if p.EndPort != nil || orZero(p.Port).StrVal != "" {
			n.t.Fatalf("cannot evaluate %v", p)
		}
		return (p.Protocol == nil || *p.Protocol == corev1.ProtocolTCP) && (p.Port == nil || p.Port.IntValue() == port)
	})
}

func (n network) selects(selector *metav1.LabelSelector, set labels.Set) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		n.t.Fatal(err)
	}
	return parsed.Matches(set)
}

func TestFlowsUnderIsolation(t *testing.T) {
	isolated := spec(t, "networkIsolation: Isolated")
	net := network{t, slices.Concat(policiesOf("a", isolated), policiesOf("b", isolated))}
	fission := func(component string) pod { return pod{"faas", labels.Set{"svc": component}} }
	function := func(namespace string) pod { return pod{namespace, labels.Set{"executorType": "poolmgr"}} }
	container, builder := pod{"a", labels.Set{"executorType": "container"}}, pod{"a", labels.Set{"owner": "buildermgr"}}

	for name, f := range map[string]flow{
		"router to function":           {fission("router"), function("a"), 8888},
		"router to container function": {fission("router"), container, 3000},
		"executor to fetcher":          {fission("executor"), function("a"), 8000},
		"executor to runtime":          {fission("executor"), function("a"), 8888},
		"buildermgr to fetcher":        {fission("buildermgr"), builder, 8000},
		"buildermgr to builder":        {fission("buildermgr"), builder, 8001},
		"function to storage":          {function("a"), fission("storagesvc"), 8000},
		"builder to storage":           {builder, fission("storagesvc"), 8000},
		"function to API server":       {function("a"), pod{}, 443},
		"function to DNS":              {function("a"), pod{namespace: "kube-system"}, 53},
		"within the namespace":         {function("a"), pod{namespace: "a"}, 5432},
		"to an open tenant":            {function("a"), function("open"), 8888},
		"other tenant to the router":   {function("b"), fission("router"), 8888},
	} {
		if !net.allows(f) {
			t.Errorf("%s is blocked", name)
		}
	}
	for name, f := range map[string]flow{
		"isolated tenant to function":     {function("b"), function("a"), 8888},
		"open tenant to fetcher":          {function("open"), function("a"), 8000},
		"other tenant to builder":         {function("b"), builder, 8001},
		"other tenant to a plain pod":     {function("b"), pod{namespace: "a"}, 5432},
		"tenant with the router's label":  {pod{"b", labels.Set{"svc": "router"}}, function("a"), 8888},
		"function in Fission's namespace": {function("faas"), function("a"), 8888},
		"executor to another port":        {fission("executor"), function("a"), 5432},
		"buildermgr to runtime":           {fission("buildermgr"), function("a"), 8888},
		"outside to function":             {pod{}, function("a"), 8888},
	} {
		if net.allows(f) {
			t.Errorf("%s is allowed", name)
		}
	}
}

func policiesOf(namespace string, g v1alpha1.Guardrails) []*networkingv1.NetworkPolicy {
	return slices.Collect(maps.Values(networkPolicies(namespace, "faas", g)))
}

func TestByDefaultOnlyFissionsPodsAreClosed(t *testing.T) {
	net, stranger := network{t, policiesOf("a", spec(t, ""))}, pod{"b", labels.Set{"executorType": "poolmgr"}}
	for label, closed := range map[string]bool{
		"executorType=poolmgr": true, "executorType=container": true, "executorType=newdeploy": true, "owner=buildermgr": true,
		"executorType=spark": false, "owner=ada": false, "app=database": false,
	} {
		key, value, _ := strings.Cut(label, "=")
		target := pod{"a", labels.Set{key: value}}
		if net.allows(flow{stranger, target, 8000}) == closed {
			t.Errorf("a pod with %s should be closed to other namespaces: %t", label, closed)
		}
		if !net.allows(flow{pod{namespace: "a"}, target, 8000}) || !net.allows(flow{pod{"faas", labels.Set{"svc": "router"}}, target, 8888}) {
			t.Errorf("a pod with %s is closed to its own namespace or to the router", label)
		}
	}
}

func TestOpenMakesNoPolicy(t *testing.T) {
	expect.Equal(t, 0, len(policiesOf("a", spec(t, "networkIsolation: Open"))))
}
