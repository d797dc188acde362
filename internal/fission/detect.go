package fission

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

const (
	kindDeployment = "Deployment"
	kindDaemonSet  = "DaemonSet"
)

// These values end up in a shell command that the user is told to run.
var (
	chartLabel  = regexp.MustCompile(`^fission-all-(v?[0-9][-.\w]*)$`)
	releaseName = regexp.MustCompile(`^[a-z0-9][-.a-z0-9]*$`)
)

// Detect reads an installation from the workloads in Fission's namespace. It
// goes by features, never by version. The executor stands for Fission as a whole.
func Detect(namespace string, deployments []*appsv1.Deployment, daemonSets []*appsv1.DaemonSet) *Installation {
	found := &Installation{Namespace: namespace}
	for _, deployment := range deployments {
		pod := environment{&deployment.Spec.Template.Spec}
		workload := deploymentWorkload(deployment)
		found.Workloads = append(found.Workloads, workload)
		if made := deployment.CreationTimestamp.Time; made.After(found.Newest) {
			found.Newest = made
		}
		switch deployment.Name {
		case v1alpha1.ComponentExecutor:
			found.readExecutor(pod, deployment.Labels["chart"])
		case v1alpha1.ComponentRouter:
			found.Routing.readRouter(pod)
		case Storage:
			// Fission prunes unless the variable parses as false. With no replicas it is only a restart away from that.
			enabled, err := strconv.ParseBool(pod.value("PRUNE_ENABLED"))
			found.Pruner = enabled || err != nil
		}
	}
	for _, daemonSet := range daemonSets {
		found.Workloads = append(found.Workloads, daemonSetWorkload(daemonSet))
		if daemonSet.Name == v1alpha1.ComponentRouter {
			found.Routing.readRouter(environment{&daemonSet.Spec.Template.Spec})
		}
	}
	slices.SortFunc(found.Workloads, func(a, b Workload) int {
		return cmp.Or(cmp.Compare(b.Kind, a.Kind), cmp.Compare(a.Name, b.Name))
	})
	return found
}

func (i *Installation) readExecutor(pod environment, chart string) {
	switch strings.ToLower(pod.value("FISSION_TENANCY_MODE")) {
	case "dynamic":
		i.Mode = v1alpha1.FissionModeDynamic
	case "cluster":
		i.Mode = v1alpha1.FissionModeCluster
	default:
		i.Mode = v1alpha1.FissionModeStatic
	}
	i.Release = cmp.Or(releaseName.FindString(pod.value("HELM_RELEASE_NAME")), "fission")
	if match := chartLabel.FindStringSubmatch(chart); match != nil {
		i.ChartVersion = match[1]
	}
	i.DefaultNamespace = cmp.Or(pod.value("FISSION_DEFAULT_NAMESPACE"), corev1.NamespaceDefault)
	i.FunctionNamespace = cmp.Or(pod.value("FISSION_FUNCTION_NAMESPACE"), corev1.NamespaceDefault)
	i.BuilderNamespace = cmp.Or(pod.value("FISSION_BUILDER_NAMESPACE"), corev1.NamespaceDefault)
	i.Reapers = readReapers(pod)
	i.Routing.MakesSlices = pod.value("ENABLE_FUNCTION_SERVICES") == "true"
	for _, name := range []string{"FETCHER_MINCPU", "FETCHER_MINMEM", "FETCHER_MAXCPU", "FETCHER_MAXMEM"} {
		if value := pod.value(name); value != "" {
			i.FetcherVariables = append(i.FetcherVariables, corev1.EnvVar{Name: name, Value: value})
		}
	}

	if master := pod.secret("FISSION_INTERNAL_AUTH_SECRET"); master != nil {
		i.Master = Master{Secret: master.Name, Key: master.Key, OldKey: "oldSecret", Optional: ptr.Deref(master.Optional, false)}
		if old := pod.secret("FISSION_INTERNAL_AUTH_SECRET_OLD"); old != nil {
			i.Master.OldKey = old.Key
		}
	}
}

func deploymentWorkload(deployment *appsv1.Deployment) Workload {
	wanted, status := ptr.Deref(deployment.Spec.Replicas, 1), deployment.Status
	oldPods := status.ObservedGeneration < deployment.Generation || status.Replicas > status.UpdatedReplicas
	return Workload{
		Kind:       kindDeployment,
		Name:       deployment.Name,
		Namespaces: environment{&deployment.Spec.Template.Spec}.namespaces(),
		Wanted:     wanted > 0,
		Available:  wanted > 0 && status.AvailableReplicas > 0,
		OldPods:    oldPods,
		RolledOut:  wanted > 0 && !oldPods && status.UpdatedReplicas >= wanted && status.AvailableReplicas >= wanted,
	}
}

// daemonSetWorkload does not wait for every pod to be available, since one node that is down would hold that up for good.
func daemonSetWorkload(daemonSet *appsv1.DaemonSet) Workload {
	status := daemonSet.Status
	oldPods := status.ObservedGeneration < daemonSet.Generation || status.CurrentNumberScheduled > status.UpdatedNumberScheduled
	return Workload{
		Kind:       kindDaemonSet,
		Name:       daemonSet.Name,
		Namespaces: environment{&daemonSet.Spec.Template.Spec}.namespaces(),
		Wanted:     true,
		Available:  status.NumberAvailable > 0,
		OldPods:    oldPods,
		RolledOut:  !oldPods && status.NumberAvailable > 0,
	}
}

// environment reads the variables of a pod's containers.
type environment struct{ pod *corev1.PodSpec }

// lookup finds a variable as the kubelet does: the last definition wins.
func (e environment) lookup(name string) corev1.EnvVar {
	for _, container := range e.pod.Containers {
		for _, variable := range slices.Backward(container.Env) {
			if variable.Name == name {
				return variable
			}
		}
	}
	return corev1.EnvVar{}
}

func (e environment) value(name string) string { return e.lookup(name).Value }

func (e environment) secret(name string) *corev1.SecretKeySelector {
	if from := e.lookup(name).ValueFrom; from != nil {
		return from.SecretKeyRef
	}
	return nil
}

// namespaces is the static list. Fission serves its default namespace whether or not the list has it.
func (e environment) namespaces() []string {
	names := append(strings.Split(e.value("FISSION_RESOURCE_NAMESPACES"), ","), e.value("FISSION_DEFAULT_NAMESPACE"))
	// Fission trims nothing: an entry with a space in it names no namespace.
	names = slices.DeleteFunc(names, func(name string) bool { return len(validation.IsDNS1123Label(name)) > 0 })
	slices.Sort(names)
	return slices.Compact(names)
}
