package boundary

import (
	"maps"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// longestGracePeriod bounds, in seconds, how long a pod outlasts its tenant's suspension or holds up a node's drain.
const longestGracePeriod = 900

var platformAnnotation = regexp.MustCompile(`^([^/]*[.])?(apparmor[.]security[.]beta[.]kubernetes[.]io|(seccomp[.]security|scheduler|external-dns)[.]alpha[.]kubernetes[.]io|` +
	`cncf[.]io|projectcalico[.]org|ovn[.]org|iam[.]amazonaws[.]com)/|^io[.](kubernetes[.]cri|katacontainers)|^sidecar[.]istio[.]io/(userVolume|interceptionMode|enableCoreDump|.*Image)`)

func podAnnotations(annotations map[string]string) (fields []string) {
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if platformAnnotation.MatchString(key) {
			fields = append(fields, "annotation "+key)
		}
	}
	return fields
}

// podFields lists the fields of an object's pod specs that take from the node or outrank other pods.
func podFields(spec fission.ObjectSpec) (fields []string) {
	pods := []corev1.PodSpec{spec.PodSpec, spec.Runtime.PodSpec, spec.Builder.PodSpec, {
		Containers: []corev1.Container{spec.Runtime.Container, spec.Builder.Container}, TerminationGracePeriodSeconds: &spec.TerminationGracePeriod,
	}}
	for _, pod := range pods {
		context := ptr.Deref(pod.SecurityContext, corev1.PodSecurityContext{})
		unsafe := map[string]bool{
			"nodeName":                      pod.NodeName != "",
			"tolerations":                   len(pod.Tolerations) > 0,
			"schedulerName":                 pod.SchedulerName != "" && pod.SchedulerName != corev1.DefaultSchedulerName,
			"priorityClassName":             pod.PriorityClassName != "",
			"priority":                      ptr.Deref(pod.Priority, 0) != 0,
			"runtimeClassName":              ptr.Deref(pod.RuntimeClassName, "") != "",
			"overhead":                      len(pod.Overhead) > 0,
			"resourceClaims":                len(pod.ResourceClaims) > 0,
			"ephemeralContainers":           len(pod.EphemeralContainers) > 0,
			"hostNetwork":                   pod.HostNetwork,
			"hostPID":                       pod.HostPID,
			"hostIPC":                       pod.HostIPC,
			"serviceAccountName":            pod.ServiceAccountName+pod.DeprecatedServiceAccount != "",
			"terminationGracePeriodSeconds": ptr.Deref(pod.TerminationGracePeriodSeconds, 0) > longestGracePeriod,
			"affinity":                      pod.Affinity != nil && reachesOtherNamespaces(pod.Affinity),
			"volumes":                       slices.ContainsFunc(pod.Volumes, takesFromNode),
			"securityContext": len(context.Sysctls) > 0 || unconfined(corev1.SecurityContext{
				SELinuxOptions: context.SELinuxOptions, WindowsOptions: context.WindowsOptions, SeccompProfile: context.SeccompProfile, AppArmorProfile: context.AppArmorProfile,
			}),
		}
		for _, container := range slices.Concat(pod.Containers, pod.InitContainers) {
			unsafe["securityContext"] = unsafe["securityContext"] || unconfined(ptr.Deref(container.SecurityContext, corev1.SecurityContext{}))
			unsafe["hostPort"] = unsafe["hostPort"] || slices.ContainsFunc(container.Ports, func(port corev1.ContainerPort) bool { return port.HostPort != 0 })
			unsafe["the host of a probe or hook"] = unsafe["the host of a probe or hook"] || callsAnotherHost(container)
		}
		maps.DeleteFunc(unsafe, func(_ string, isUnsafe bool) bool { return !isUnsafe })
		fields = append(fields, slices.Sorted(maps.Keys(unsafe))...)
	}
	return fields
}

func reachesOtherNamespaces(affinity *corev1.Affinity) bool {
	near, far := ptr.Deref(affinity.PodAffinity, corev1.PodAffinity{}), ptr.Deref(affinity.PodAntiAffinity, corev1.PodAntiAffinity{})
	terms := slices.Concat(near.RequiredDuringSchedulingIgnoredDuringExecution, far.RequiredDuringSchedulingIgnoredDuringExecution)
	for _, weighted := range slices.Concat(near.PreferredDuringSchedulingIgnoredDuringExecution, far.PreferredDuringSchedulingIgnoredDuringExecution) {
		terms = append(terms, weighted.PodAffinityTerm)
	}
	return slices.ContainsFunc(terms, func(term corev1.PodAffinityTerm) bool {
		return len(term.Namespaces) > 0 || term.NamespaceSelector != nil
	})
}

func takesFromNode(volume corev1.Volume) bool {
	rest := volume.VolumeSource
	rest.ConfigMap, rest.Secret, rest.EmptyDir, rest.DownwardAPI, rest.Projected = nil, nil, nil, nil, nil
	rest.PersistentVolumeClaim, rest.Ephemeral, rest.CSI, rest.Image = nil, nil, nil, nil
	return rest != corev1.VolumeSource{}
}

func unconfined(context corev1.SecurityContext) bool {
	added := ptr.Deref(context.Capabilities, corev1.Capabilities{}).Add
	return ptr.Deref(context.Privileged, false) ||
		slices.ContainsFunc(added, func(capability corev1.Capability) bool { return capability != "NET_BIND_SERVICE" }) ||
		ptr.Deref(context.ProcMount, corev1.DefaultProcMount) != corev1.DefaultProcMount ||
		ptr.Deref(context.SELinuxOptions, corev1.SELinuxOptions{}) != corev1.SELinuxOptions{} ||
		(context.WindowsOptions != nil && ptr.Deref(context.WindowsOptions.HostProcess, false)) ||
		(context.SeccompProfile != nil && context.SeccompProfile.Type == corev1.SeccompProfileTypeUnconfined) ||
		(context.AppArmorProfile != nil && context.AppArmorProfile.Type == corev1.AppArmorProfileTypeUnconfined)
}

func callsAnotherHost(container corev1.Container) bool {
	var handlers []corev1.LifecycleHandler
	for _, probe := range []*corev1.Probe{container.LivenessProbe, container.ReadinessProbe, container.StartupProbe} {
		if probe != nil {
			handlers = append(handlers, corev1.LifecycleHandler{HTTPGet: probe.HTTPGet, TCPSocket: probe.TCPSocket})
		}
	}
	if hooks := container.Lifecycle; hooks != nil {
		handlers = append(handlers, ptr.Deref(hooks.PostStart, corev1.LifecycleHandler{}), ptr.Deref(hooks.PreStop, corev1.LifecycleHandler{}))
	}
	return slices.ContainsFunc(handlers, func(handler corev1.LifecycleHandler) bool {
		return (handler.HTTPGet != nil && handler.HTTPGet.Host != "") || (handler.TCPSocket != nil && handler.TCPSocket.Host != "")
	})
}
