package standin

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// The names here are spelled out, not taken from the code under test, so that a wrong name there fails a test.

// Each role grants one thing that a test can ask about.
var (
	readPackages   = rbacv1.PolicyRule{APIGroups: []string{"fission.io"}, Resources: []string{"packages"}, Verbs: []string{"get"}}
	listFunctions  = rbacv1.PolicyRule{APIGroups: []string{"fission.io"}, Resources: []string{"functions"}, Verbs: []string{"list"}}
	createEvents   = rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"events"}, Verbs: []string{"create"}}
	createWorkload = rbacv1.PolicyRule{APIGroups: []string{"apps"}, Resources: []string{"deployments"}, Verbs: []string{"create"}}
	listEndpoints  = rbacv1.PolicyRule{APIGroups: []string{"discovery.k8s.io"}, Resources: []string{"endpointslices"}, Verbs: []string{"list"}}
)

// render lists the objects of a release, in the order in which Helm applies them.
func render(t testing.TB, options Options) (rendered []*unstructured.Unstructured) {
	t.Helper()
	listed := append([]string{metav1.NamespaceDefault}, options.Listed...)
	objects := []runtime.Object{
		&corev1.ServiceAccount{ObjectMeta: chartMeta(metav1.NamespaceDefault, "fission-fetcher")},
		&corev1.ServiceAccount{ObjectMeta: chartMeta(metav1.NamespaceDefault, "fission-builder")},
	}
	objects = append(objects, masters(options, listed)...)
	objects = append(objects, clusterRoles(options)...)
	for _, namespace := range listed {
		objects = append(objects, roles(namespace)...)
	}
	objects = append(objects, deployments(options, listed)...)

	for _, object := range objects {
		kinds, _, err := scheme.Scheme.ObjectKinds(object)
		testenv.Must(t, err)
		object.GetObjectKind().SetGroupVersionKind(kinds[0])
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
		testenv.Must(t, err)
		rendered = append(rendered, &unstructured.Unstructured{Object: fields})
	}
	return rendered
}

func chartMeta(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace:   namespace,
		Name:        name,
		Labels:      map[string]string{"app.kubernetes.io/managed-by": "Helm", "chart": "fission-all-1.27.0"},
		Annotations: map[string]string{"meta.helm.sh/release-name": Release, "meta.helm.sh/release-namespace": Namespace},
	}
}

func masters(options Options, listed []string) (objects []runtime.Object) {
	if options.NoInternalAuth {
		return nil
	}
	data := map[string][]byte{"secret": []byte(cmp.Or(options.Master, Master))}
	if options.OldMaster != "" {
		data["oldSecret"] = []byte(options.OldMaster)
	}
	namespaces := []string{Namespace}
	if options.Mode == v1alpha1.FissionModeStatic {
		namespaces = append(namespaces, listed...)
	}
	for _, namespace := range namespaces {
		objects = append(objects, &corev1.Secret{ObjectMeta: chartMeta(namespace, MasterSecret), Data: data})
	}
	return objects
}

func clusterRoles(options Options) (objects []runtime.Object) {
	if options.Mode == v1alpha1.FissionModeStatic {
		return nil
	}
	add := func(name string, rule rbacv1.PolicyRule) {
		objects = append(objects, &rbacv1.ClusterRole{ObjectMeta: chartMeta("", name), Rules: []rbacv1.PolicyRule{rule}})
	}
	add("fission-fetcher-tenant-workload", readPackages)
	add("fission-fetcher-websocket-tenant-workload", createEvents)
	add("fission-builder-tenant-workload", readPackages)
	add("fission-executor-tenant-workload", createWorkload)
	add("fission-buildermgr-tenant-workload", createWorkload)
	if options.RouterRole {
		add("fission-router-dataplane-tenant", listEndpoints)
	}
	if options.Mode == v1alpha1.FissionModeCluster {
		for _, account := range []string{"fission-executor", "fission-buildermgr"} {
			objects = append(objects, &rbacv1.ClusterRoleBinding{
				ObjectMeta: chartMeta("", Release+"-"+account+"-cluster-workload"),
				RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: account + "-tenant-workload"},
				Subjects:   subjects(Namespace, account),
			})
		}
	}
	return objects
}

// roles are those that the chart makes in a listed namespace.
func roles(namespace string) (objects []runtime.Object) {
	add := func(suffix, home, account string, rule rbacv1.PolicyRule) {
		meta := chartMeta(namespace, Release+"-"+suffix)
		objects = append(objects,
			&rbacv1.Role{ObjectMeta: meta, Rules: []rbacv1.PolicyRule{rule}},
			&rbacv1.RoleBinding{
				ObjectMeta: meta,
				RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: meta.Name},
				Subjects:   subjects(home, account),
			})
	}
	add("executor", Namespace, "fission-executor", createWorkload)
	add("executor-fission-cr", Namespace, "fission-executor", listFunctions)
	add("buildermgr", Namespace, "fission-buildermgr", createWorkload)
	add("buildermgr-fission-cr", Namespace, "fission-buildermgr", listFunctions)
	add("router-fission-cr", Namespace, "fission-router", listFunctions)
	add("router-dataplane", Namespace, "fission-router", listEndpoints)
	add("fission-fetcher", namespace, "fission-fetcher", readPackages)
	add("fission-fetcher-websocket", namespace, "fission-fetcher", createEvents)
	add("fission-builder", namespace, "fission-builder", readPackages)
	return objects
}

func subjects(namespace, account string) []rbacv1.Subject {
	return []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: account}}
}

func deployments(options Options, listed []string) (objects []runtime.Object) {
	shared := []corev1.EnvVar{
		{Name: "HELM_RELEASE_NAME", Value: Release},
		{Name: "FISSION_DEFAULT_NAMESPACE", Value: metav1.NamespaceDefault},
		{Name: "FISSION_RESOURCE_NAMESPACES", Value: strings.Join(listed, ",")},
		{Name: "FISSION_TENANCY_MODE", Value: strings.ToLower(string(options.Mode))},
	}
	if options.PodNamespace != "" {
		shared = append(shared,
			corev1.EnvVar{Name: "FISSION_FUNCTION_NAMESPACE", Value: options.PodNamespace}, corev1.EnvVar{Name: "FISSION_BUILDER_NAMESPACE", Value: options.PodNamespace})
	}
	if !options.NoInternalAuth {
		shared = append(shared, fromMaster("FISSION_INTERNAL_AUTH_SECRET", "secret", false), fromMaster("FISSION_INTERNAL_AUTH_SECRET_OLD", "oldSecret", true))
	}
	add := func(name string, replicas int32, env ...corev1.EnvVar) {
		meta := chartMeta(Namespace, name)
		if slices.Contains(options.Down, name) {
			replicas = 0
		}
		d := deployment(meta, map[string]string{"svc": name}, replicas, append(env, shared...))
		if name == "router" && options.RouterDaemonSet {
			objects = append(objects, &appsv1.DaemonSet{ObjectMeta: meta, Spec: appsv1.DaemonSetSpec{Selector: d.Spec.Selector, Template: d.Spec.Template}})
		} else {
			objects = append(objects, d)
		}
	}
	add("buildermgr", 1)
	add("executor", 1, corev1.EnvVar{Name: "ENABLE_FUNCTION_SERVICES", Value: "true"})
	routing := []corev1.EnvVar{{Name: "ROUTER_ENDPOINTSLICE_CACHE_MODE", Value: "on"}}
	if options.WastefulRouter {
		routing = append(routing, corev1.EnvVar{Name: "ROUTER_INCREMENTAL_ROUTES", Value: "true"})
	}
	add("router", 1, routing...)
	add("storagesvc", 1, corev1.EnvVar{Name: "PRUNE_ENABLED", Value: strconv.FormatBool(options.Pruner)})
	if options.Triggers {
		add("kubewatcher", 1)
		add("mqtrigger-keda", 1)
	}
	switch {
	case options.Mode == v1alpha1.FissionModeStatic:
	case options.OwnController:
		add("tenantcontroller", 1)
	default:
		add("tenantcontroller", 0)
	}
	return objects
}

func fromMaster(name, key string, optional bool) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
		LocalObjectReference: corev1.LocalObjectReference{Name: MasterSecret}, Key: key, Optional: &optional,
	}}}
}

func deployment(meta metav1.ObjectMeta, podLabels map[string]string, replicas int32, env []corev1.EnvVar) *appsv1.Deployment {
	return &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{
		Replicas: &replicas,
		Selector: &metav1.LabelSelector{MatchLabels: podLabels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: podLabels}, Spec: podSpec(env)},
	}}
}

func podSpec(env []corev1.EnvVar) corev1.PodSpec {
	return corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "registry.invalid/stand-in", Env: env}}}
}
