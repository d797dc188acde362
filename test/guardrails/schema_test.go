package guardrails_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func dryRun(t *testing.T, kind, spec string) error {
	object := testenv.ParseManifests(t, manifest(kind, "dry-run", spec))[0]
	options := metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict}
	_, err := env.Resource(t, object.GroupVersionKind(), "").Create(t.Context(), object, options)
	return err
}

const specSchema = "/spec/versions/0/schema/openAPIV3Schema/properties/spec"

// editRecordCRD applies the operations of a JSON patch.
func editRecordCRD(t *testing.T, operations ...string) {
	env.Kubectl(t, "patch", "crd", "tenantnamespaces.tenancy.fission.io", "--type=json", "-p", "["+strings.Join(operations, ",")+"]")
}

func restoreRecordCRD(t *testing.T) {
	env.Install(t)
	testenv.Eventually(t, "the schema to be back", func() error {
		return refused(dryRun(t, "TenantNamespace", "{quota: {memory: 20gi}}"), "write 20Gi")
	})
}

// repeated joins count copies of format, each with its own number.
func repeated(count int, format string) string {
	entries := make([]string, count)
	for i := range entries {
		entries[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(entries, ", ")
}

func TestBadGuardrailsAreRefusedAtApply(t *testing.T) {
	t.Parallel()
	waitAmountsChecked(t)
	for _, test := range []struct{ spec, message string }{
		{"quota: {memory: 20gi}", "spec.quota[memory]"},
		{"quota: {pods: -1}", "spec.quota[pods]"},
		{"quota: {pods: '-1'}", "spec.quota[pods]"},
		{"quota: {pods: '" + strings.Repeat("9", 1000) + "'}", "spec.quota[pods]"},
		{"quota: {pods: '1e999999999'}", "spec.quota[pods]"},
		{"quota: {pods: true}", "spec.quota[pods]"},
		{"quota: {pods: {hard: 1}}", "spec.quota[pods]"},
		{"quota: {functions: 1}", "resources that a ResourceQuota knows"},
		{"quota: {count/a b: 1}", "keys must be names"},
		{"quota: {" + repeated(129, "count/r%d: 1") + "}", "at most 128"},
		{"containerDefaults: {limits: {cpu: fast}}", "spec.containerDefaults.limits[cpu]"},
		{"containerDefaults: {requests: {pods: 1}}", "resources of a container"},
		{"members: [{kind: User, name: a}]", "spec.members[0].role"},
		{"members: [{kind: User, name: a, role: Admin}]", "spec.members[0].role"},
		{"members: [{kind: User, name: '', role: Owner}]", "spec.members[0].name"},
		{"members: [{kind: Group, name: a, namespace: b, role: Owner}]", "only a ServiceAccount has a namespace"},
		{"members: [{kind: ServiceAccount, name: 'ci:deployer', role: Owner}]", "DNS subdomain"},
		{"members: [" + repeated(1001, "{kind: User, name: u%d, role: Owner}") + "]", "at most 1000"},
		{"members: [{kind: ServiceAccount, name: a, namespace: CI, role: Owner}]", "write the name of a namespace"},
		{"serviceAccounts: {imagePullSecrets: [{name: ci/registry}]}", "with no namespace in front"},
		{"environmentsFrom: [fission-tenancy/node]", "write the name of one Environment"},
		{"environmentsFrom: ['node, python']", "write the name of one Environment"},
		{"pullSecretFrom: Registry", "write the name of a Secret"},
		{"networkIsolation: Closed", "spec.networkIsolation"},
		{"podSecurity: strict", "spec.podSecurity"},
		{"namespaceMetadata: {labels: {fission.io/managed: 'true'}}", "fission.io/managed is refused: keys under fission.io"},
		{"namespaceMetadata: {labels: {tenancy.fission.io/profile: large}}", "keys under fission.io"},
		{"namespaceMetadata: {labels: {app.kubernetes.io/managed-by: me}}", "cannot be set"},
		{"namespaceMetadata: {labels: {" + enforce + ": privileged}}", "set podSecurity"},
		{"namespaceMetadata: {labels: {team: two words}}", "spec.namespaceMetadata.labels[team]"},
		{"namespaceMetadata: {labels: {a/b/c: d}}", "a/b/c is refused: keys must be names"},
		{"namespaceMetadata: {labels: {" + repeated(65, "k%d: v") + "}}", "at most 64"},
		{"namespaceMetadata: {annotations: {tenancy.fission.io/guardrails: '{}'}}", "keys under fission.io"},
		{"serviceAccounts: {annotations: {meta.helm.sh/release-name: a}}", "meta.helm.sh"},
		{"serviceAccounts: {annotations: {a: " + strings.Repeat("x", 4097) + "}}", "4096"},
		{"serviceAccounts: {annotations: {" + repeated(16, "k%d: "+strings.Repeat("x", 4096)) + "}}", "64 KiB in all"},
		{"namespaceMetadata: {annotations: {" + repeated(8, "k%d: "+strings.Repeat("é", 4096)) + "}}", "64 KiB in all"},
		{"serviceAccounts: {imagePullSecrets: [{name: a}, {name: a}]}", "Duplicate value"},
	} {
		for _, kind := range []string{"TenantNamespace", "TenantProfile"} {
			if err := refused(dryRun(t, kind, "{"+test.spec+"}"), test.message); err != nil {
				t.Errorf("%s with %.80s: %v", kind, test.spec, err)
			}
		}
	}
	testenv.Must(t, refused(dryRun(t, "TenantNamespace", "{unset: [spec.quota.pods]}"), "spec.quota.pods is not an entry: write a field"))
	testenv.Must(t, refused(dryRun(t, "TenantTeam", "{budget: {memory: 4GB}}"), `spec.budget[memory] is "4GB": write 4Gi`))
	testenv.Must(t, refused(dryRun(t, "TenantProfile", "{deletionProtection: true}"), "unknown field"))
	testenv.Must(t, refused(dryRun(t, "TenantNamespace", "{profile: Large}"), "spec.profile"))
}

func TestGuardrailsAtTheirLimitsAreApplied(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("x", 240)
	spec := func(prefix string) string {
		annotations := "annotations: {" + repeated(64, prefix+"%02d: "+strings.Repeat("x", 1021)) + "}"
		return "\n  members: [" + repeated(1000, "{kind: ServiceAccount, name: "+prefix+long+"%d, role: Viewer}") + "]" +
			"\n  quota: {" + repeated(128, "count/"+prefix+"%d.example.com: 1") + "}" +
			"\n  serviceAccounts: {imagePullSecrets: [" + repeated(64, "{name: s%d}") + "], " + annotations + "}" +
			"\n  namespaceMetadata: {labels: {" + repeated(64, "notfission.io/"+prefix+"%d: v") + "}, " + annotations + "}"
	}
	applyProfile(t, "full", spec("p"))
	applyActive(t, "full", spec("r")+"\n  profile: full")
	for _, last := range []string{"p" + long + "999", "r" + long + "999"} {
		env.WaitAllowed(t, readFunctions(testenv.ServiceAccountUser("full", last), "full"))
	}

	// Somebody else's annotations leave no room for more.
	applyActive(t, "full", "{profile: full}")
	testenv.Update(t, env.Kube.CoreV1().ServiceAccounts("full"), fetcher, func(account *corev1.ServiceAccount) {
		account.Annotations["theirs"] = strings.Repeat("x", 150<<10)
	})
	applyTenant(t, "full", "{profile: full, serviceAccounts: {annotations: {"+repeated(15, "k%d: "+strings.Repeat("x", 4096))+"}}}")
	waitFailed(t, "full", v1alpha1.ReasonInvalidGuardrails, "serviceAccounts.annotations do not fit")
	env.WaitCondition(t, "full", v1alpha1.ConditionExecutorReady, metav1.ConditionTrue)
}

func TestDeletionProtection(t *testing.T) {
	t.Parallel()
	const name = "protected"
	applyActive(t, name, "{deletionProtection: true}")
	testenv.Must(t, refused(dryRun(t, "TenantNamespace", "{deletionProtection: true, state: Offboarded}"), "set spec.deletionProtection to false"))
	// A policy takes effect a moment after it is installed.
	testenv.Eventually(t, "the policy to refuse a delete", func() error {
		return refused(env.Tenants().Delete(t.Context(), name, metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}}), "deletionProtection")
	})

	result := env.TryKubectl(t, "", "delete", "tns", name)
	_, advice, found := strings.Cut(result.Stderr, "run: kubectl ")
	if result.ExitCode == 0 || !found {
		t.Fatalf("kubectl delete gave %+v", result)
	}
	env.WaitPhase(t, name, v1alpha1.PhaseActive)

	env.Kubectl(t, strings.Fields(strings.ReplaceAll(advice, "'", ""))...)
	env.DeleteTenant(t, name)
	env.WaitTenantGone(t, name)
}
