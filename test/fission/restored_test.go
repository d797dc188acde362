package fission

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// TestRestoredWorkloadsGo is scenario 96.
func TestRestoredWorkloadsGo(t *testing.T) {
	install(t, standin.Options{})
	const tenant = "restored"
	env.CreateNamespace(t, tenant, nil)
	env.ApplyYAML(t, "{apiVersion: fission.io/v1, kind: Environment, metadata: {name: node, namespace: restored}, spec: {version: 3}}")
	standin.ApplyFunction(t, env, tenant, "hello")
	field := func(object, name string) string {
		return strconv.Quote(env.Kubectl(t, "get", object, "--namespace", tenant, "--output=jsonpath={.metadata."+name+"}"))
	}
	liveEnvironment := "executorType: poolmgr, environmentUid: " + field("environment/node", "uid")
	for name, madeFor := range map[string]string{
		"old-pool":     "executorType: poolmgr, environmentUid: former",
		"old-function": liveEnvironment + ", functionUid: former",
		"old-builder":  `owner: buildermgr, envName: node, envResourceVersion: "1"`,
		// Fission copies the label from a restored Environment or Function to what it makes for those.
		"pool":     liveEnvironment,
		"function": liveEnvironment + ", functionUid: " + field("function.fission.io/hello", "uid"),
		"builder":  "owner: buildermgr, envName: node, envResourceVersion: " + field("environment/node", "resourceVersion"),
		"guest":    "executorType: poolmgr, environmentUid: elsewhere, environmentNamespace: default",
		"mine":     "functionUid: former",
	} {
		standin.RestoreWorkloads(t, env, tenant, name, madeFor)
	}
	// left counts the objects of each name.
	left := func() (counts []string) {
		names := strings.Fields(env.Kubectl(t, "get", "pods,replicasets,services,deployments,endpointslices,hpa", "--namespace", tenant,
			"--selector", marks.LabelRestore, "--output=jsonpath={.items[*].metadata.name}"))
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			counts = append(counts, fmt.Sprint(name, "=", len(slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other != name }))))
		}
		return counts
	}
	// A restored pod or EndpointSlice goes even if its Function has never been away. Those that Kubernetes makes have generated names.
	env.ApplyYAML(t, "{apiVersion: v1, kind: Pod, metadata: {namespace: restored, name: warm-x, generateName: warm-, labels: {"+marks.LabelRestore+": monday, "+liveEnvironment+"}}, spec: {containers: [{name: a, image: a}]}}")
	kept := []string{"builder=4", "function=4", "guest=6", "mine=6", "pool=4", "warm-x=1"}

	c := env.StartController(t)
	onboard(t, tenant)
	expect(t, left(), kept...)

	standin.RestoreWorkloads(t, env, tenant, "while-active", "executorType: newdeploy, functionUid: former")
	await(t, left, kept...)
	expectQuiet(t, c, tenant)
}

func TestEnrollmentWaitsForARestore(t *testing.T) {
	install(t, standin.Options{})
	env.StartController(t)
	endFirst, endSecond := standin.BeginRestore(t, env, "was-suspended"), standin.BeginRestore(t, env, "was-enrolled")
	// Any other namespace does not wait.
	env.CreateNamespace(t, "meanwhile", map[string]string{v1alpha1.LabelManaged: "true"})
	env.WaitPhase(t, "meanwhile", v1alpha1.PhaseActive)
	testenv.Eventually(t, "both to say that they wait", func() error {
		if waiting := env.Kubectl(t, "get", "events", "--all-namespaces", "--field-selector=reason="+v1alpha1.ReasonRestoreUnderWay, "--output=name"); len(strings.Fields(waiting)) < 2 {
			return fmt.Errorf("there are only the Events %q", waiting)
		}
		return nil
	})

	env.CreateTenant(t, "was-suspended", func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.State = v1alpha1.StateSuspended })
	endFirst()
	endSecond()
	env.WaitPhase(t, "was-enrolled", v1alpha1.PhaseActive)
	env.WaitReason(t, "was-suspended", v1alpha1.PhaseRemoved, v1alpha1.ReasonSuspended)
}
