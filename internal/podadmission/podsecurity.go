package podadmission

import (
	"sync"

	corev1 "k8s.io/api/core/v1"
	podsecurity "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// A mesh without its CNI plugin adds an init container that rewrites the pod's routes, which only the level privileged allows.
const meshAdvice = "install the mesh's CNI plugin, or set podSecurity to privileged"

var podSecurity = sync.OnceValue(func() policy.Evaluator {
	evaluator, _ := policy.NewEvaluator(policy.DefaultChecks(), nil) // Kubernetes' own checks are valid.
	return evaluator
})

// levelRefuses judges a function pod by the labels of its namespace. ours says whether the guardrails set the level.
func levelRefuses(labels map[string]string, ours bool) *status.Problem {
	level, pod := enforced(labels), functionPod(corev1.ResourceRequirements{})
	result := policy.AggregateCheckResults(podSecurity().EvaluatePod(level, &pod.ObjectMeta, &pod.Spec))
	if result.Allowed {
		return nil
	}
	fix := "set podSecurity to baseline"
	if !ours {
		fix += ", or change the namespace's label " + plan.LabelPodSecurity
	}
	return status.Problemf(v1alpha1.ReasonPodSecurityTooStrict,
		"Pod Security level %s refuses Fission's function and builder pods (%s): %s", level.Level, result.ForbiddenReason(), fix)
}

// enforced reads a namespace's level as the API server does. The cluster's own default cannot be read, so it counts as none.
func enforced(labels map[string]string) podsecurity.LevelVersion {
	none := podsecurity.LevelVersion{Level: podsecurity.LevelPrivileged, Version: podsecurity.LatestVersion()}
	levels, _ := podsecurity.PolicyToEvaluate(labels, podsecurity.Policy{Enforce: none}) // A label that does not parse counts as restricted.
	return levels.Enforce
}

// meshNote warns where a namespace asks for a mesh's sidecars and enforces baseline. It is no
// problem, since only the mesh's webhook knows whether it would add the init container.
func meshNote(namespace *corev1.Namespace) string {
	var mesh string
	switch injection := namespace.Labels["istio-injection"]; {
	case enforced(namespace.Labels).Level != podsecurity.LevelBaseline:
		return ""
	case injection == "enabled", injection == "" && namespace.Labels["istio.io/rev"] != "":
		mesh = "Istio"
	case namespace.Annotations["linkerd.io/inject"] == "enabled":
		mesh = "Linkerd"
	default:
		return ""
	}
	return "Pod Security level baseline refuses " + mesh + "'s init container, which needs NET_ADMIN and NET_RAW: if your mesh adds one, " + meshAdvice + "."
}
