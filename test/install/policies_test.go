package install

import (
	"fmt"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

const (
	protected = "may not write to a protected namespace"
	notOurs   = "may change or delete only objects that it"

	newOwner      = "metadata: {ownerReferences: [{apiVersion: v1, kind: Namespace, name: gone, uid: gone}]}"
	newLabel      = "metadata: {labels: {a: b}}"
	allowedLabel  = "metadata: {labels: {tenancy.fission.io/allowed: 'true'}}"
	newAnnotation = "metadata: {annotations: {a: b}}"
	newFinalizer  = "metadata: {finalizers: [example.com/other]}"

	preview = "metadata: {labels: {tenancy.fission.io/source: claim}}, spec: {team: pay, profile: preview}"
)

func TestPolicyOnTenantObjects(t *testing.T) {
	t.Parallel()
	w := asController(t)
	w.refused("only under its fixed names",
		create("ServiceAccount", "empty/deployer", ""),
		create("ServiceAccount", "empty/", "metadata: {generateName: fission-fetcher}"),
		create("Secret", "empty/fission-internal-auth", ""),
		create("ResourceQuota", "empty/other", ""),
		create("LimitRange", "empty/other", ""),
		create("NetworkPolicy", "empty/other", ""),
	)
	w.refused("only Secrets of type Opaque", create("Secret", "empty/fission-internal-auth-keys",
		"type: kubernetes.io/service-account-token, metadata: {annotations: {kubernetes.io/service-account.name: default}}"))
	for _, namespace := range []string{"kube-system", "kube-public", "fission", "fission-tenancy"} {
		w.refused(protected,
			create("ServiceAccount", namespace+"/fission-fetcher", ""),
			create("Secret", namespace+"/fission-internal-auth-keys", ""),
			create("NetworkPolicy", namespace+"/fission-tenancy", ""),
		)
	}
	w.refused(notOurs,
		update("ServiceAccount", "foreign/fission-fetcher", "imagePullSecrets: [{name: a}]"),
		remove("ServiceAccount", "foreign/fission-fetcher"),
	)
	w.allowed(
		create("ServiceAccount", "empty/fission-fetcher", ""),
		create("ServiceAccount", "default/fission-builder", ""),
		create("Secret", "empty/fission-internal-auth-keys", "stringData: {fetcherKey: a}"),
		create("ResourceQuota", "empty/fission-tenancy", ""),
		create("LimitRange", "empty/fission-tenancy", ""),
		create("NetworkPolicy", "empty/fission-tenancy", ""),
		update("ServiceAccount", "team/fission-fetcher", "imagePullSecrets: [{name: a}]"),
		update("Secret", "team/fission-internal-auth-keys", "stringData: {fetcherKey: b}"),
		update("ResourceQuota", "team/fission-tenancy", "spec: {hard: {pods: 1}}"),
		remove("ServiceAccount", "team/fission-builder"),
		remove("Secret", "team/fission-internal-auth-keys"),
	)
}

func TestPolicyOnPullSecrets(t *testing.T) {
	t.Parallel()
	w := asController(t)
	const (
		credentials = "type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '{}'}"
		lend        = "imagePullSecrets: [{name: theirs}, {name: fission-tenancy-pull}]"
	)
	w.refused("only Secrets of type Opaque",
		create("Secret", "empty/fission-internal-auth-keys", credentials),
		create("Secret", "empty/fission-tenancy-pull", "type: kubernetes.io/service-account-token, metadata: {annotations: {kubernetes.io/service-account.name: default}}"),
	)
	w.refused("only under its fixed names", create("ServiceAccount", "empty/default", ""))
	w.refused("only to add its pull Secret",
		patch("ServiceAccount", "team/default", "imagePullSecrets: [{name: fission-tenancy-pull}]"),
		patch("ServiceAccount", "team/default", lend+", secrets: [{name: a}]"),
		patch("ServiceAccount", "team/default", lend+", automountServiceAccountToken: true"),
		patch("ServiceAccount", "team/default", newAnnotation),
		patch("ServiceAccount", "team/default", lend+", "+newOwner),
		patch("ServiceAccount", "kube-system/default", "automountServiceAccountToken: false"),
	)
	w.refused(protected, patch("ServiceAccount", "kube-system/default", lend))
	w.allowed(
		create("Secret", "empty/fission-tenancy-pull", credentials),
		patch("ServiceAccount", "team/default", lend),
		patch("ServiceAccount", "kube-system/default", "imagePullSecrets: null"),
	)
}

func TestPolicyOnClaims(t *testing.T) {
	t.Parallel()
	w := asController(t)
	const kind, path = "TenantClaim", "team/pr-7"
	w.refused("only its own finalizer", patch(kind, path, "spec: {lifetime: 100h}"), patch(kind, path, newFinalizer), patch(kind, path, newOwner))
	w.allowed(patch(kind, path, "metadata: {finalizers: [tenancy.fission.io/preview]}"))
}

func bind(path, role, subjects string) write {
	return create("RoleBinding", path, fmt.Sprintf("roleRef: {kind: ClusterRole, name: %s}, subjects: [%s]", role, subjects))
}

func account(namespace, name string) string {
	return fmt.Sprintf("{kind: ServiceAccount, namespace: %s, name: %s}", namespace, name)
}

func TestPolicyOnBindings(t *testing.T) {
	t.Parallel()
	w := asController(t)
	fetcher, builder := account("empty", "fission-fetcher"), account("empty", "fission-builder")
	const user = "{kind: User, name: dev}"

	w.refused("only its fixed RoleBindings",
		bind("empty/other", "fission-tenancy-fetcher", fetcher),
		bind("empty/fission-fetcher", "fission-tenancy-executor", fetcher),
		bind("empty/fission-tenancy-viewer", "fission-tenancy-executor", user),
	)
	w.refused("only to that component's ServiceAccount",
		bind("empty/fission-fetcher", "fission-tenancy-fetcher", "{kind: User, name: fission-fetcher}"),
		bind("empty/fission-fetcher", "fission-tenancy-fetcher", builder),
		bind("empty/fission-fetcher", "fission-tenancy-fetcher", account("team", "fission-fetcher")),
		bind("empty/fission-executor-workload", "fission-tenancy-executor", account("empty", "fission-executor")),
		bind("empty/fission-executor-workload", "fission-tenancy-executor", account("fission-tenancy", "tenant-controller")),
		update("RoleBinding", "team/fission-fetcher", "subjects: [{kind: ServiceAccount, name: fission-fetcher}, "+user+"]"),
	)
	w.refused("attempting to grant RBAC permissions not currently held", bind("empty/fission-tenancy-owner", "cluster-admin", user))
	w.refused(protected, bind("fission/fission-tenancy-owner", "fission-tenancy-owner", user))
	w.refused(notOurs, remove("RoleBinding", "foreign/fission-fetcher"))

	w.allowed(
		bind("empty/fission-fetcher", "fission-tenancy-fetcher", fetcher),
		bind("empty/fission-fetcher", "fission-fetcher-tenant-workload", fetcher),
		bind("empty/fission-fetcher-websocket", "fission-tenancy-fetcher-websocket", fetcher),
		bind("empty/fission-fetcher-websocket", "fission-fetcher-websocket-tenant-workload", fetcher),
		bind("empty/fission-builder", "fission-tenancy-builder", builder),
		bind("empty/fission-builder", "fission-builder-tenant-workload", builder),
		bind("empty/fission-executor-workload", "fission-tenancy-executor", account("fission", "fission-executor")),
		bind("empty/fission-executor-workload", "fission-tenancy-executor", account("serverless", "fission-executor")),
		bind("empty/fission-executor-workload", "fission-executor-tenant-workload", account("fission", "fission-executor")),
		bind("empty/fission-buildermgr-workload", "fission-tenancy-buildermgr", account("fission", "fission-buildermgr")),
		bind("empty/fission-buildermgr-workload", "fission-buildermgr-tenant-workload", account("fission", "fission-buildermgr")),
		bind("empty/fission-router-dataplane", "fission-tenancy-router", account("fission", "fission-router")),
		bind("empty/fission-router-dataplane", "fission-router-dataplane-tenant", account("fission", "fission-router")),
		bind("empty/fission-tenancy-kubewatcher", "fission-tenancy-kubewatcher", account("fission", "fission-kubewatcher")),
		bind("empty/fission-tenancy-keda", "fission-tenancy-keda", account("fission", "fission-keda")),
		bind("empty/fission-tenancy-owner", "fission-tenancy-owner", user),
		bind("empty/fission-tenancy-developer", "fission-tenancy-developer", "{kind: Group, name: devs}, "+account("ci", "deployer")),
		bind("empty/fission-tenancy-viewer", "fission-tenancy-viewer", user),
		update("RoleBinding", "team/fission-fetcher", "subjects: ["+account("team", "fission-fetcher")+"]"),
		remove("RoleBinding", "team/fission-fetcher"),
	)
}

func TestAccessToAProtectedNamespaceCanBeRevoked(t *testing.T) {
	t.Parallel()
	w := asController(t)
	w.refused(protected,
		update("ServiceAccount", "kube-system/fission-builder", "imagePullSecrets: [{name: a}]"),
		update("RoleBinding", "kube-system/fission-tenancy-owner", "subjects: [{kind: User, name: dev}]"),
	)
	w.allowed(
		remove("ServiceAccount", "kube-system/fission-builder"),
		remove("RoleBinding", "kube-system/fission-tenancy-owner"),
		remove("FissionTenant", "protected"),
	)
}

func TestPolicyOnNamespaces(t *testing.T) {
	t.Parallel()
	w := asController(t)
	w.refused(protected, create("Namespace", "kube-new", ""), patch("Namespace", "kube-system", newLabel), patch("Namespace", "fission", newLabel))
	w.refused("only the labels and annotations", patch("Namespace", "team", newOwner), patch("Namespace", "team", newFinalizer))
	w.refused("the labels that enroll",
		create("Namespace", "new", "metadata: {labels: {fission.io/managed: 'true'}}"),
		patch("Namespace", "empty", "metadata: {labels: {fission.io/enabled: 'true'}}"),
		patch("Namespace", "team", "metadata: {labels: {fission.io/managed: null}}"),
		patch("Namespace", "team", "metadata: {labels: {tenancy.fission.io/profile: large}}"),
	)
	w.refused("only on a namespace that it creates", patch("Namespace", "empty", allowedLabel))
	w.allowed(create("Namespace", "new", allowedLabel))
	w.refused("cannot delete", remove("Namespace", "team"))
	w.allowed(create("Namespace", "new", newLabel), patch("Namespace", "team", newLabel), patch("Namespace", "empty", newAnnotation))
}

func TestPolicyOnRecords(t *testing.T) {
	t.Parallel()
	w := asController(t)
	const kind, enrolled = "TenantNamespace", "metadata: {labels: {tenancy.fission.io/source: static}}"
	const members = "spec: {members: [{kind: User, name: dev, role: Owner}]}"
	// Objects in testdata are applied, which would declare these.
	for _, tenant := range []string{
		"metadata: {name: enrolled, labels: {tenancy.fission.io/source: label}}, spec: {members: [{kind: User, name: dev, role: Viewer}]}",
		"metadata: {name: annotated, labels: {tenancy.fission.io/source: label}, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{}'}}",
	} {
		var object v1alpha1.TenantNamespace
		testenv.Must(t, yaml.UnmarshalStrict([]byte("{"+tenant+"}"), &object))
		_, err := env.Tenants().Create(t.Context(), &object, metav1.CreateOptions{})
		testenv.Must(t, err)
		defer env.DeleteTenant(t, object.Name)
	}
	w.refused("only enrolled TenantNamespaces",
		remove(kind, "applied"),
		remove(kind, "annotated"),
		patch(kind, "applied", "spec: {state: Offboarded}"),
		patch(kind, "applied", "metadata: {managedFields: [{}]}"),
		patch(kind, "applied", "metadata: {annotations: {tenancy.fission.io/declared: 'false'}}"),
		create(kind, "new", ""),
		create(kind, "new", preview),
		patch(kind, "declared", "spec: {state: Offboarded}"),
		patch(kind, "declared", enrolled),
		remove(kind, "declared"),
	)
	w.refused("may set only state",
		create(kind, "new", enrolled+", "+members),
		create(kind, "new", enrolled+", spec: {team: pay}"),
		patch(kind, "enrolled", members),
		patch(kind, "enrolled", "spec: {profile: large}"),
		patch(kind, "enrolled", "spec: {members: null}"),
	)
	w.refused("nor the finalizers of others", patch(kind, "declared", newOwner), patch(kind, "declared", "metadata: {finalizers: null}"))
	w.allowed(
		create(kind, "new", enrolled+", spec: {namespacePolicy: Existing, removalStrategy: TrackOnly}"),
		patch(kind, "enrolled", enrolled+", spec: {state: Offboarded}"),
		patch(kind, "declared", "metadata: {finalizers: [example.com/hold, tenancy.fission.io/teardown]}"),
		patch(kind, "applied", "metadata: {finalizers: [tenancy.fission.io/teardown]}"),
		patch(kind, "annotated", "metadata: {finalizers: [tenancy.fission.io/teardown]}"),
		patchStatus("declared", "status: {phase: Active}"),
		remove(kind, "enrolled"),
	)
}

func TestPolicyOnWorkloads(t *testing.T) {
	t.Parallel()
	w := asController(t)
	const hpa, stop = "HorizontalPodAutoscaler", "spec: {replicas: 0}"
	w.refused("may delete only Fission's",
		remove("Deployment", "team/shop"), remove("Deployment", "team/pool"),
		remove("Pod", "team/shop"), remove("Pod", "team/warm"),
		remove("Service", "team/shop"), remove(hpa, "team/shop"),
	)
	standin.RestoreWorkloads(t, env, "team", "restored", "executorType: poolmgr")
	standin.RestoreWorkloads(t, env, "team", "restored-shop", "app: shop")
	env.ApplyYAML(t, "{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4, metadata: {namespace: team, name: live, labels: {executorType: newdeploy}}}")
	w.refused("may delete only Fission's", remove("EndpointSlice", "team/live"))
	for _, kind := range []string{"Pod", "ReplicaSet", "Deployment", "Service", "EndpointSlice", hpa} {
		w.refused("may delete only Fission's", remove(kind, "team/restored-shop"))
		w.allowed(remove(kind, "team/restored"))
	}
	w.refused("only the replicas",
		patch("Deployment", "team/shop", stop),
		patch("Deployment", "team/newdeploy", stop),
		patch("Deployment", "team/shop", "metadata: {labels: {executorType: poolmgr}}"),
		patch("Deployment", "team/pool", "metadata: {labels: {executorType: newdeploy}}"),
		patch("Deployment", "team/pool", "spec: {template: {spec: {containers: [{name: a, image: other}]}}}"),
		patch("Deployment", "team/pool", "spec: {paused: true}"),
		patch("Deployment", "team/pool", newAnnotation),
		patch("Deployment", "team/pool", newOwner),
	)
	w.refused(protected, patch("Deployment", "kube-system/pool", stop))
	w.allowed(
		patch("Deployment", "team/pool", stop+", metadata: {annotations: {tenancy.fission.io/parked-replicas: '1'}}"),
		remove("Deployment", "team/newdeploy"), remove("Deployment", "team/container"), remove("Deployment", "team/builder"),
		remove("Pod", "team/specialised"), remove("Service", "team/newdeploy"), remove(hpa, "team/newdeploy"),
	)
}

func TestPolicyOnFissionResources(t *testing.T) {
	t.Parallel()
	w := asController(t)
	const park = "spec: {functionref: {name: parked}}, metadata: {annotations: {tenancy.fission.io/parked-functionref: a}}"
	w.refused(protected,
		create("FissionTenant", "new", "spec: {namespace: kube-system}"),
		remove("FissionTenant", "system"),
		patch("HTTPTrigger", "fission/hello", park),
	)
	w.refused("name one namespace", create("FissionTenant", "new", "spec: {namespace: empty, functionNamespace: kube-system}"))
	w.refused("only Fission's own finalizer",
		patch("FissionTenant", "team", newAnnotation),
		patch("FissionTenant", "team", newFinalizer),
		patch("Function", "team/hello", "spec: {environment: {name: other}}"),
		patch("Function", "team/hello", "metadata: {finalizers: null}"),
		patch("Function", "team/hello", newOwner),
	)
	w.refused("only spec.functionref",
		patch("HTTPTrigger", "team/hello", "spec: {relativeurl: /other}"),
		patch("HTTPTrigger", "team/hello", "spec: {relativeurl: null}"),
		patch("HTTPTrigger", "team/hello", "spec: {host: example.com}"),
		patch("HTTPTrigger", "team/hello", "metadata: {annotations: null}"),
		patch("HTTPTrigger", "team/hello", newLabel),
		patch("HTTPTrigger", "team/hello", newOwner),
	)
	w.allowed(
		create("FissionTenant", "new", "spec: {namespace: empty}"),
		patch("FissionTenant", "team", "metadata: {finalizers: null}"),
		remove("FissionTenant", "team"),
		patch("Function", "team/hello", "metadata: {finalizers: [example.com/hold]}"),
		patch("HTTPTrigger", "team/hello", park),
	)
}

func TestPoliciesOnTimersWatchesAndQueues(t *testing.T) {
	t.Parallel()
	w := asController(t)
	const (
		reroute = "spec: {functionref: {name: other}}"
		pause   = "metadata: {annotations: {autoscaling.keda.sh/paused-replicas: '0', tenancy.fission.io/parked-replicas: '1'}}"
	)
	w.refused("only spec.functionref",
		patch("TimeTrigger", "team/hello", reroute),
		patch("TimeTrigger", "team/hello", newAnnotation),
		patch("KubernetesWatchTrigger", "team/hello", "spec: {type: secret}"),
		patch("HTTPTrigger", "team/hello", "spec: {cron: never}"),
	)
	w.refused("only pause and resume",
		patch("ScaledObject", "team/shop", pause),
		patch("ScaledObject", "team/queue", "spec: {scaleTargetRef: {name: shop}}"),
		patch("ScaledObject", "team/queue", newAnnotation),
	)
	w.refused("only the replicas", patch("Deployment", "team/queue", "spec: {template: {spec: {serviceAccountName: other}}}"))
	w.refused("may delete only Fission's", remove("Deployment", "team/queue"))
	w.allowed(
		patch("TimeTrigger", "team/hello", "spec: {cron: never}, metadata: {annotations: {tenancy.fission.io/parked-cron: a}}"),
		patch("KubernetesWatchTrigger", "team/hello", reroute),
		patch("ScaledObject", "team/queue", pause),
		patch("Deployment", "team/queue", "spec: {replicas: 0}"),
	)
}

func TestPolicyOnReports(t *testing.T) {
	t.Parallel()
	w := newWriter(t, env, env.ServiceAccountConfig(t, "team", "router"))
	w.refused("may write only status.reports",
		patchStatus("declared", "status: {phase: Active}"),
		patchStatus("declared", "status: {namespaceUID: a}"),
	)
	w.refused("cannot patch", patch("TenantNamespace", "declared", newLabel))
	w.allowed(patchStatus("declared",
		"status: {reports: [{component: router, instance: a, state: Ready, observedGeneration: 1, namespaceUID: a}]}"))
}

func TestPoliciesLeaveOthersAlone(t *testing.T) {
	t.Parallel()
	secret := create("Secret", "kube-system/other", "")
	asController(t).refused(protected, secret)
	newWriter(t, env, env.Plane.Config()).allowed(
		secret,
		bind("empty/other", "cluster-admin", "{kind: User, name: dev}"),
		patch("Namespace", "kube-system", newLabel),
		patch("TenantNamespace", "declared", "spec: {state: Offboarded}"),
		patchStatus("declared", "status: {phase: Active}"),
		patch("HTTPTrigger", "team/hello", newLabel),
		remove("Deployment", "team/shop"),
	)
}

func TestTheOrphanFinalizerWaitsForOurs(t *testing.T) {
	t.Parallel()
	w := newWriter(t, env, env.Plane.Config())
	keep := func(name, finalizers string) write {
		return patch("TenantNamespace", name, "metadata: {finalizers: ["+finalizers+"]}")
	}
	env.CreateTenant(t, "orphaned", func(tenant *v1alpha1.TenantNamespace) { tenant.Finalizers = []string{v1alpha1.Finalizer} })
	env.Kubectl(t, "delete", "tns", "orphaned", "--cascade=orphan", "--wait=false")
	env.CreateTenant(t, "living", func(tenant *v1alpha1.TenantNamespace) { tenant.Finalizers = []string{v1alpha1.Finalizer, "orphan"} })

	w.refused("must stay until", keep("orphaned", v1alpha1.Finalizer))
	w.allowed(keep("orphaned", ""), patch("TenantNamespace", "orphaned", newLabel), keep("living", v1alpha1.Finalizer))
	asController(t).allowed(keep("orphaned", "orphan"))
}
