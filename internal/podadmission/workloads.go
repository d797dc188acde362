package podadmission

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Refused is one of Fission's workloads whose pods the cluster refuses.
type Refused struct {
	// Of names what the pods are for, such as "Environment node".
	Of string
	// Cause is the API server's answer.
	Cause string
}

// RefusedPods reads a Deployment of Fission's. Kubernetes notes there why it could make no ReplicaSet, or that one no pod.
func RefusedPods(deployment *appsv1.Deployment) (Refused, bool) {
	failed := slices.IndexFunc(deployment.Status.Conditions, func(condition appsv1.DeploymentCondition) bool {
		return condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue && condition.Reason == "FailedCreate" ||
			condition.Type == appsv1.DeploymentProgressing && condition.Status == corev1.ConditionFalse && condition.Reason == "ReplicaSetCreateError"
	})
	if failed < 0 || ptr.Deref(deployment.Spec.Replicas, 1) == 0 || deployment.DeletionTimestamp != nil {
		return Refused{}, false
	}
	refused := Refused{Of: "Deployment " + deployment.Name, Cause: fmt.Sprintf("%.700s", deployment.Status.Conditions[failed].Message)}
	switch labels := deployment.Labels; {
	case labels["functionName"] != "":
		refused.Of = "Function " + labels["functionName"]
	case labels["environmentName"] != "":
		refused.Of = "Environment " + labels["environmentName"]
	case labels["envName"] != "":
		refused.Of = "the builder of Environment " + labels["envName"]
	}
	return refused, true
}

// WorkloadsRefused returns the warning about a tenant's refused workloads. It has no reason where there are none.
func WorkloadsRefused(refused []Refused) status.Warning {
	if len(refused) == 0 {
		return status.Warning{Condition: v1alpha1.ConditionWorkloadsRefused}
	}
	// An Environment can have several pools. One cause for each is enough.
	refused = slices.SortedFunc(slices.Values(refused), func(a, b Refused) int { return cmp.Or(cmp.Compare(a.Of, b.Of), cmp.Compare(a.Cause, b.Cause)) })
	refused = slices.CompactFunc(refused, func(a, b Refused) bool { return a.Of == b.Of })

	const quoted = 3
	var sentences, rest []string
	for _, workload := range refused[:min(quoted, len(refused))] {
		sentences = append(sentences, fmt.Sprintf("The cluster refuses the pods of %s: %s.", workload.Of, strings.TrimRight(workload.Cause, ". \n")))
	}
	for _, workload := range refused[min(quoted, len(refused)):] {
		rest = append(rest, workload.Of)
	}
	if len(rest) > 0 {
		sentences = append(sentences, "It also refuses those of "+status.Names(rest)+".")
	}
	if slices.ContainsFunc(refused, func(workload Refused) bool {
		return strings.Contains(workload.Cause, "violates PodSecurity") && (strings.Contains(workload.Cause, `"istio-init"`) || strings.Contains(workload.Cause, `"linkerd-init"`))
	}) {
		sentences = append(sentences, "A service mesh adds that init container: "+meshAdvice+".")
	}
	return status.Warning{Condition: v1alpha1.ConditionWorkloadsRefused, Reason: v1alpha1.ReasonFailedCreate, Message: strings.Join(sentences, " ")}
}
