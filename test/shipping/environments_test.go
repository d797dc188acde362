package shipping_test

import (
	"fmt"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

const withBuilder = "{version: 3, poolsize: 2, runtime: {image: one}, builder: {image: builder}, later: [field]}"

func share(t *testing.T, name, spec string) {
	t.Helper()
	env.ApplyYAML(t, fmt.Sprintf(`{apiVersion: fission.io/v1, kind: Environment, metadata: {namespace: %s, name: %s, labels: {%s: "true"}}, spec: %s}`,
		testenv.ControllerNamespace, name, v1alpha1.LabelShared, spec))
}

// awaitCopy waits for a copy's image, poolsize and builder, with slashes between them.
func awaitCopy(t *testing.T, tenant, name, want string) {
	t.Helper()
	awaitOutput(t, want, "get environment "+name+" -n "+tenant+" -o jsonpath={.spec.runtime.image}/{.spec.poolsize}/{.spec.builder.image}")
}

func awaitEnvironments(t *testing.T, tenant, want string) {
	t.Helper()
	awaitOutput(t, want, "get environments -n "+tenant+" -o jsonpath={.items[*].metadata.name}")
}

func TestACopyHasPodsOnlyWhileItIsUsed(t *testing.T) {
	t.Parallel()
	share(t, "lazy", withBuilder)
	onboard(t, "lazy", "environmentsFrom: [lazy]")
	expect.Equal(t, `{"later":["field"],"poolsize":0,"runtime":{"image":"one"},"version":3}`, env.Kubectl(t, "get", "environment", "lazy", "-n", "lazy", "-o", "jsonpath={.spec}"))

	env.ApplyYAML(t, object("Package", "lazy", "code", "{environment: {name: lazy}, source: {literal: eA==}}"))
	awaitCopy(t, "lazy", "lazy", "one/2/builder")
	standin.CreateBuilder(t, env, "lazy", "lazy-7")
	env.Kubectl(t, "label", "deployment", "lazy-7", "-n", "lazy", "envName=lazy")
	standin.CreateSpecialisedPod(t, env, "lazy", "warm")
	env.Kubectl(t, "label", "pod", "warm", "-n", "lazy", "environmentName=lazy")
	env.ApplyYAML(t, object("Function", "lazy", "hello", "{environment: {name: lazy, namespace: lazy}}"))
	env.Kubectl(t, "patch", "package", "code", "-n", "lazy", "--subresource=status", "--type=merge", `--patch={"status": {"buildstatus": "succeeded"}}`)
	controller.AwaitSilence(t, "lazy")
	awaitCopy(t, "lazy", "lazy", "one/2/builder")

	// Fission's CLI leaves the Package, and Fission the builder and the warm pod.
	env.Kubectl(t, "delete", "function", "hello", "-n", "lazy")
	awaitCopy(t, "lazy", "lazy", "one/0/")
	awaitOutput(t, "", "get deployments,services,pods -n lazy -o name")
}

func TestOlderVersionsOfEnvironment(t *testing.T) {
	t.Parallel()
	share(t, "second", "{version: 2, runtime: {image: one}, allowedFunctionsPerContainer: infinite}")
	share(t, "first", "{version: 1, runtime: {image: one}}")
	onboard(t, "versions", "environmentsFrom: [second]")
	const shown = "get environment second -n versions -o jsonpath={.spec.version}/{.spec.poolsize}/{.spec.allowedFunctionsPerContainer}"
	awaitOutput(t, "3/0/", shown)
	env.ApplyYAML(t, object("Function", "versions", "hello", "{environment: {name: second}}"))
	awaitOutput(t, "3/3/infinite", shown)

	apply(t, "TenantNamespace", "versions", "{environmentsFrom: [first, second]}")
	expectText(t, env.WaitReason(t, "versions", v1alpha1.PhaseFailed, v1alpha1.ReasonEnvironmentNotShared).Status.Message, "first", "version 3")
}

func TestNoCopyThatIsUsedIsDeleted(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"used", "unused", "extra"} {
		share(t, name, withBuilder)
	}
	apply(t, "TenantProfile", "keeping", "{environmentsFrom: [used, unused]}")
	onboard(t, "keeping", "profile: keeping, environmentsFrom: [extra]")
	awaitEnvironments(t, "keeping", "extra unused used")
	env.ApplyYAML(t, object("Function", "keeping", "hello", "{environment: {name: used}}"))
	awaitCopy(t, "keeping", "used", "one/2/builder")

	env.Kubectl(t, "label", "environment", "extra", "-n", testenv.ControllerNamespace, v1alpha1.LabelShared+"-")
	env.WaitReason(t, "keeping", v1alpha1.PhaseFailed, v1alpha1.ReasonEnvironmentNotShared)
	awaitEnvironments(t, "keeping", "extra unused used")
	apply(t, "TenantNamespace", "keeping", "{profile: missing}")
	env.WaitReason(t, "keeping", v1alpha1.PhaseFailed, v1alpha1.ReasonProfileNotFound)
	awaitEnvironments(t, "keeping", "extra unused used")

	onboard(t, "keeping", "profile: keeping, unset: [environmentsFrom.used]")
	awaitEnvironments(t, "keeping", "unused used")
	share(t, "used", "{version: 3, poolsize: 1, runtime: {image: two}}")
	awaitCopy(t, "keeping", "used", "two/1/")
	env.SetState(t, "keeping", v1alpha1.StateOffboarded)
	env.WaitPhase(t, "keeping", v1alpha1.PhaseRemoved)
	awaitEnvironments(t, "keeping", "used")

	env.SetState(t, "keeping", v1alpha1.StateOnboarded)
	env.Kubectl(t, "delete", "function", "hello", "-n", "keeping")
	awaitEnvironments(t, "keeping", "unused")
	env.DeleteNamespace(t, "keeping")
	env.WaitNamespaceGone(t, "keeping")
}

func TestAMembersOwnEnvironmentIsReportedAndLeftAlone(t *testing.T) {
	t.Parallel()
	share(t, "own", withBuilder)
	onboard(t, "own", "")
	env.ApplyYAML(t, object("Environment", "own", "own", "{poolsize: 5, runtime: {image: theirs}}"))
	onboard(t, "own", "environmentsFrom: [own]")
	expectText(t, env.WaitCondition(t, "own", v1alpha1.ConditionEnvironmentsDiffer, metav1.ConditionTrue).Message, ": own.")
	awaitCopy(t, "own", "own", "theirs/5/")

	env.Kubectl(t, "delete", "environment", "own", "-n", "own", "--as=dev", "--wait=false")
	awaitCopy(t, "own", "own", "one/0/")
}

func TestWhoMayWriteACopy(t *testing.T) {
	t.Parallel()
	share(t, "fixed", withBuilder)
	onboard(t, "fixed", "environmentsFrom: [fixed]")
	env.ApplyYAML(t, object("Environment", "fixed", "theirs", "{}"))
	marked := func(namespace string) string {
		return fmt.Sprintf("{apiVersion: fission.io/v1, kind: Environment, metadata: {namespace: %[1]s, name: other, labels: {%s: %[1]s}}}", namespace, v1alpha1.LabelTenant)
	}
	const patch = ` -n fixed --type=merge --patch={"spec":{"poolsize":9}}`
	expectRefusal(t, "is a copy", "", "patch environment fixed --as=dev"+patch)
	expectRefusal(t, "is a copy", "", "delete environment fixed -n fixed --as=dev")
	expectRefusal(t, "is a copy", "", "label environment fixed -n fixed --as=dev "+v1alpha1.LabelTenant+"-")
	expectRefusal(t, "mark the copies", marked("fixed"), "create -f - --as=dev")

	asController := " --as=" + testenv.ServiceAccountUser(testenv.ControllerNamespace, testenv.ControllerAccount)
	expectRefusal(t, "marked as its copies", object("Environment", "fixed", "other", "{}"), "create -f -"+asController)
	expectRefusal(t, "marked as its copies", "", "patch environment theirs"+patch+asController)
	expectRefusal(t, "marked as its copies", "", "delete environment theirs -n fixed"+asController)
	expectRefusal(t, "protected namespace", marked("kube-system"), "create -f -"+asController)
	expectRefusal(t, "protected namespace", "", "delete environment fixed -n "+testenv.ControllerNamespace+asController)

	// An administrator's edit is undone.
	env.Kubectl(t, "patch", "environment", "fixed", "-n", "fixed", "--type=merge", `--patch={"spec":{"poolsize":9}}`)
	awaitCopy(t, "fixed", "fixed", "one/0/")
}

func TestAnEditReachesAFewTenantsAtATime(t *testing.T) {
	const tenants, burst, turn = 15, 5, 200 * time.Millisecond
	share(t, "paced", withBuilder)
	for i := range tenants {
		apply(t, "TenantNamespace", fmt.Sprint("paced-", i), "{environmentsFrom: [paced]}")
	}
	for i := range tenants {
		env.WaitPhase(t, fmt.Sprint("paced-", i), v1alpha1.PhaseActive)
	}
	edited := time.Now()
	share(t, "paced", "{version: 3, runtime: {image: two}}")
	for i := range tenants {
		awaitCopy(t, fmt.Sprint("paced-", i), "paced", "two/0/")
	}
	// A slow machine only makes these later.
	patches := front.Requests(faultproxy.Match{Verb: "patch", Resource: "environments", Name: "paced"})
	expect.Equal(t, tenants, len(patches))
	for i, patch := range patches {
		if after := patch.Time.Sub(edited); after < time.Duration(i-burst)*turn {
			t.Errorf("copy %d was edited after %s", i, after)
		}
	}
	controller.AwaitSilence(t, "paced-0")
}
