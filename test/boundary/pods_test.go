package boundary_test

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

const takes = "would let the pods take from the node or outrank other pods"

// podSpecs has a case for each field of a pod spec, and says whether it is refused.
var podSpecs = map[string]bool{
	"containers: null": false,
	"containers: [{name: a, image: a, ports: [{containerPort: 80, hostPort: 0}], livenessProbe: {httpGet: {port: 80}}}]":       false,
	"initContainers: [{name: a, securityContext: {runAsUser: 1, capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}}}]":       false,
	"volumes: [{name: a, emptyDir: {}}, {name: b, secret: {secretName: b}}, {name: c, persistentVolumeClaim: {claimName: c}}]": false,
	"securityContext: {fsGroup: 1, seccompProfile: {type: RuntimeDefault}}":                                                    false,
	"affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a}]}, nodeAffinity: {}}":      false,
	"nodeSelector: {disk: ssd}, topologySpreadConstraints: [{maxSkew: 1}], schedulingGates: [{name: a}], os: {name: linux}":    false,
	"terminationGracePeriodSeconds: 900, activeDeadlineSeconds: 1, restartPolicy: Always, preemptionPolicy: Never":             false,
	"dnsPolicy: Default, dnsConfig: {searches: [a]}, hostAliases: [{ip: 127.0.0.1}], hostname: a, hostnameOverride: a":         false,
	"subdomain: a, setHostnameAsFQDN: true, enableServiceLinks: true, automountServiceAccountToken: true, hostUsers: true":     false,
	"imagePullSecrets: [{name: a}], shareProcessNamespace: true, readinessGates: [{conditionType: a}], resources: {}":          false,
	"nodeName: '', hostPID: false, priority: 0, tolerations: [], overhead: {}, schedulerName: default-scheduler":               false,

	"priorityClassName: system-node-critical": true, "priority: 1000": true, "schedulerName: mine": true, "runtimeClassName: runc": true,
	"nodeName: a": true, "tolerations: [{operator: Exists}]": true, "overhead: {cpu: 1}": true, "resourceClaims: [{name: gpu}]": true,
	"hostNetwork: true": true, "hostPID: true": true, "hostIPC: true": true, "serviceAccountName: a": true, "serviceAccount: a": true,
	"ephemeralContainers: [{name: a}]": true, "terminationGracePeriodSeconds: 901": true,

	"volumes: [{name: a, hostPath: {path: /}}]":                                                                              true,
	"volumes: [{name: a, nfs: {server: a, path: /}}]":                                                                        true,
	"securityContext: {sysctls: [{name: a, value: b}]}":                                                                      true,
	"securityContext: {seccompProfile: {type: Unconfined}}":                                                                  true,
	"securityContext: {seLinuxOptions: {type: spc_t}}":                                                                       true,
	"securityContext: {windowsOptions: {hostProcess: true}}":                                                                 true,
	"containers: [{name: a, securityContext: {privileged: true}}]":                                                           true,
	"containers: [{name: a, securityContext: {procMount: Unmasked}}]":                                                        true,
	"containers: [{name: a, ports: [{containerPort: 80, hostPort: 80}]}]":                                                    true,
	"containers: [{name: a, readinessProbe: {tcpSocket: {host: a, port: 80}}}]":                                              true,
	"containers: [{name: a, lifecycle: {preStop: {httpGet: {host: a, port: 1}}}}]":                                           true,
	"initContainers: [{name: a, securityContext: {capabilities: {add: [NET_RAW]}}}]":                                         true,
	"initContainers: [{name: a, securityContext: {appArmorProfile: {type: Unconfined}}}]":                                    true,
	"affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{namespaceSelector: {}}]}}":               true,
	"affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {namespaces: [other]}}]}}": true,
}

// Scenario 60.
func TestAPodSpecTakesNothingFromTheNode(t *testing.T) {
	t.Parallel()
	const tenant, privileged, labelled = "pods", "pods-privileged", "pods-labelled"
	onboard(t, tenant, "")
	onboard(t, privileged, "podSecurity: privileged")
	// The namespace's other workloads need the label. That is no grant to the tenant's members.
	env.CreateNamespace(t, labelled, map[string]string{"pod-security.kubernetes.io/enforce": "privileged"})
	onboard(t, labelled, "")

	places := []struct{ kind, spec string }{
		{"Environment", "{runtime: {podspec: {%s}}}"}, {"Environment", "{builder: {podspec: {%s}}}"},
		{"Function", "{podspec: {%s}}"}, {"FunctionVersion", "{snapshot: {podspec: {%s}}}"}, {"MessageQueueTrigger", "{podspec: {%s}}"},
	}
	for podSpec, refused := range podSpecs {
		refusal := map[bool]string{true: takes}[refused]
		for _, place := range places {
			judge(t, object{kind: place.kind, namespace: tenant, name: "tried", body: "spec: " + fmt.Sprintf(place.spec, podSpec)}, refusal)
		}
		judge(t, object{kind: "Function", namespace: privileged, name: "tried", body: "spec: {podspec: {" + podSpec + "}}"}, "")
	}

	for _, o := range []object{
		{body: "spec: {runtime: {container: {name: a, ports: [{hostPort: 80}]}}}"},
		{body: "spec: {builder: {container: {name: a, securityContext: {seccompProfile: {type: Unconfined}}}}}"},
		{body: "spec: {terminationGracePeriod: 31536000}"},
		{meta: "annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}"},
		{meta: "annotations: {k8s.v1.cni.cncf.io/networks: storage}"},
		{meta: "annotations: {external-dns.alpha.kubernetes.io/internal-hostname: shop.a.test}"},
		{meta: "annotations: {sidecar.istio.io/proxyImage: mine}"},
	} {
		for namespace, refusal := range map[string]string{tenant: takes, labelled: takes, privileged: ""} {
			o.kind, o.namespace, o.name = "Environment", namespace, "tried"
			judge(t, o, refusal)
		}
	}
	judge(t, object{"Environment", tenant, "tried", "annotations: {prometheus.io/scrape: 'true', sidecar.istio.io/inject: 'false'}", "spec: {terminationGracePeriod: 360}"}, "")
	expectVerdict(t, "a field that Kubernetes adds later", member.trying().apply(t, object{"Function", tenant, "tried", "", "spec: {podspec: {hostTomorrow: true}}"}), "hostTomorrow true")

	await(t, "another workload of the namespace", func() error {
		return admin.trying().apply(t, object{"Pod", tenant, "agent", "", "spec: {hostNetwork: true, tolerations: [{operator: Exists}], containers: [{name: a, image: a}]}"})
	}, "")
}

// Fission drops the fields that it does not merge, so one that is newer than its CRDs cannot be sent. It is refused all the same.
func TestEveryFieldOfAPodSpecIsDecided(t *testing.T) {
	t.Parallel()
	var cases string
	for podSpec := range podSpecs {
		cases += " " + podSpec
	}
	onboard(t, "pods-fields", "")
	for field := range reflect.TypeFor[corev1.PodSpec]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !regexp.MustCompile(` ` + name + `:`).MatchString(cases) {
			expectVerdict(t, name, member.trying().apply(t, object{"Function", "pods-fields", "tried", "", "spec: {podspec: {" + name + ": [a]}}"}), takes)
		}
	}
}

// Scenario 59. The tests of internal/plan say which connections these policies admit.
func TestFissionsPodsAreIsolatedByDefault(t *testing.T) {
	t.Parallel()
	const tenant = "connections"
	policies := env.Kube.NetworkingV1().NetworkPolicies(tenant)
	waitPolicies := func(want ...string) {
		t.Helper()
		testenv.Eventually(t, "the NetworkPolicies", func() error {
			list, err := policies.List(t.Context(), metav1.ListOptions{})
			if err != nil {
				return err
			}
			var got []string
			for _, policy := range list.Items {
				got = append(got, policy.Name+" "+metav1.FormatLabelSelector(&policy.Spec.PodSelector))
			}
			return expect.Diff(want, got)
		})
	}
	byDefault := []string{"fission-tenancy-builders owner=buildermgr", "fission-tenancy-functions executorType in (container,newdeploy,poolmgr)"}
	onboard(t, tenant, "")
	waitPolicies(byDefault...)
	testenv.Must(t, policies.Delete(t.Context(), "fission-tenancy-functions", metav1.DeleteOptions{}))
	waitPolicies(byDefault...)
	applyTenant(t, tenant, "networkIsolation: Isolated")
	waitPolicies(append([]string{"fission-tenancy <none>"}, byDefault...)...)
	applyTenant(t, tenant, "networkIsolation: Open")
	waitPolicies()
	applyTenant(t, tenant, "")
	waitPolicies(byDefault...)
	applyTenant(t, tenant, "state: Offboarded")
	waitPolicies()
}

func TestANamespaceThatWasThereGetsThePolicyForBuildersWithItsFirst(t *testing.T) {
	t.Parallel()
	const tenant = "first-builder"
	env.CreateNamespace(t, tenant, nil)
	onboard(t, tenant, "")
	made := func() []string {
		return strings.Fields(env.Kubectl(t, "get", "networkpolicies", "--namespace", tenant, "--output=jsonpath={.items[*].metadata.name}"))
	}
	expect.Equal(t, []string{"fission-tenancy-functions"}, made())

	standin.CreateBuilder(t, env, tenant, "builder")
	testenv.Eventually(t, "the policy for builders", func() error {
		return expect.Diff([]string{"fission-tenancy-builders", "fission-tenancy-functions"}, made())
	})
}

func TestAnOldPodSpecCanBeEditedButGainsNoFault(t *testing.T) {
	t.Parallel()
	const tenant = "pods-old"
	function := func(podSpec string) object {
		return object{"Function", tenant, "old", "", "spec: {podspec: {" + podSpec + "}}"}
	}
	env.CreateNamespace(t, tenant, nil)
	testenv.Must(t, admin.apply(t, function(`tolerations: [{key: a, operator: Exists, value: "", effect: ""}, {key: b, value: c}],
		volumes: [{name: a, nfs: {server: a, path: /, readOnly: false}}], containers: [{name: a, securityContext: {privileged: true, runAsUser: 1}}]`)))
	onboard(t, tenant, "")
	for podSpec, refusal := range map[string]string{
		// Go clients drop the empty fields.
		"tolerations: [{key: a, operator: Exists}], volumes: [{name: a, nfs: {server: a, path: /}}]": "",
		"containers: [{name: a, image: b, securityContext: {privileged: true, runAsUser: 2}}]":       "",

		"tolerations: [{key: b, value: c}, {operator: Exists}]":                                        takes,
		"volumes: [{name: a, nfs: {server: b, path: /}}]":                                              takes,
		"containers: [{name: a, securityContext: {privileged: true, capabilities: {add: [NET_RAW]}}}]": takes,
	} {
		expectVerdict(t, podSpec, member.trying().apply(t, function(podSpec)), refusal)
	}
}
