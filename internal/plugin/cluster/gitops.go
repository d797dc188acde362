package cluster

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The tools that GitOpsTool names.
const (
	Flux   = "Flux"
	ArgoCD = "Argo CD"
)

// FluxPrune is the label or annotation that keeps Flux from pruning an object.
const FluxPrune = "kustomize.toolkit.fluxcd.io/prune"

// trackingKeys are the labels and annotations by which GitOps tools know their objects.
var trackingKeys = map[string]string{
	"kustomize.toolkit.fluxcd.io/name":      Flux,
	"kustomize.toolkit.fluxcd.io/namespace": Flux,
	"helm.toolkit.fluxcd.io/name":           Flux,
	"helm.toolkit.fluxcd.io/namespace":      Flux,
	"argocd.argoproj.io/tracking-id":        ArgoCD,
	"argocd.argoproj.io/instance":           ArgoCD,
}

// GitOpsTool names the tool that applies an object, if there is one.
func GitOpsTool(object metav1.Object) string {
	keys := slices.AppendSeq(slices.Sorted(maps.Keys(object.GetLabels())), maps.Keys(object.GetAnnotations()))
	for _, key := range keys {
		if tool := trackingKeys[key]; tool != "" {
			return tool
		}
	}
	return ""
}

// IsToolKey says whether a label or annotation is the bookkeeping of a tool that applies objects.
func IsToolKey(key string) bool {
	return trackingKeys[key] != "" || strings.HasPrefix(key, "kubectl.kubernetes.io/") || strings.HasPrefix(key, "meta.helm.sh/")
}
