package fission

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

const developers = `members: [{kind: Group, name: developers, role: Developer}, {kind: Group, name: auditors, role: Viewer}]`

func applyTenantSpec(t *testing.T, tenant, spec string) {
	t.Helper()
	env.ApplyYAML(t, fmt.Sprintf("{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: %s}, spec: {%s}}", tenant, spec))
}

var memberAccess = []string{"RoleBinding fission-tenancy-developer to fission-tenancy-developer", "RoleBinding fission-tenancy-viewer to fission-tenancy-viewer"}

func TestSuspension(t *testing.T) {
	install(t, standin.Options{})
	c := env.StartController(t)
	suspend := func(t *testing.T, tenant string) {
		env.SetState(t, tenant, v1alpha1.StateSuspended)
		env.WaitReason(t, tenant, v1alpha1.PhaseRemoved, v1alpha1.ReasonSuspended)
	}
	quota := func(t *testing.T, tenant string) []string {
		return strings.Fields(env.Kubectl(t, "get", "resourcequotas", "--namespace", tenant, "-o", "jsonpath={.items[*].spec.hard.pods}"))
	}

	parallel(t, "unpaid", "everything stops, members and guardrails stay, and all comes back", func(t *testing.T, tenant string) {
		applyTenantSpec(t, tenant, developers+", quota: {pods: 50}, removalStrategy: TrackOnly")
		env.WaitPhase(t, tenant, v1alpha1.PhaseActive)
		populate(t, tenant)
		suspend(t, tenant)
		expect(t, access(t, tenant), memberAccess...)
		expect(t, routes(t, tenant), parked)
		expect(t, workloads(t, tenant), stopped...)
		expect(t, quota(t, tenant), "50")
		expectQuiet(t, c, tenant)

		// Guardrails are still repaired.
		env.Kubectl(t, "delete", "resourcequota", "--namespace", tenant, "fission-tenancy", "--wait=false")
		await(t, func() []string { return quota(t, tenant) }, "50")

		onboardAgain(t, tenant)
		expect(t, access(t, tenant), slices.Concat(dynamicAccess, memberAccess)...)
		expect(t, routes(t, tenant), routed)
		expect(t, workloads(t, tenant), restored...)
	})

	parallel(t, "held-and-unpaid", "a tenant that was served despite a fault is served again", func(t *testing.T, tenant string) {
		onboard(t, tenant)
		applyTenantSpec(t, tenant, "profile: missing")
		env.WaitReason(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonProfileNotFound)
		suspend(t, tenant)
		env.SetState(t, tenant, v1alpha1.StateOnboarded)
		env.WaitReason(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonProfileNotFound)
		expect(t, access(t, tenant), dynamicAccess...)
	})

	parallel(t, "born-suspended", "a new tenant gets its guardrails and no access, and loses those when offboarded", func(t *testing.T, tenant string) {
		applyTenantSpec(t, tenant, developers+", quota: {pods: 50}, state: Suspended")
		env.WaitReason(t, tenant, v1alpha1.PhaseRemoved, v1alpha1.ReasonSuspended)
		expect(t, access(t, tenant), memberAccess...)
		env.SetState(t, tenant, v1alpha1.StateOffboarded)
		env.WaitReason(t, tenant, v1alpha1.PhaseRemoved, v1alpha1.ReasonOffboarded)
		expect(t, access(t, tenant))
		expect(t, quota(t, tenant))
	})

	parallel(t, "labelled-abuser", "no edit of the namespace's label ends it", func(t *testing.T, tenant string) {
		env.CreateNamespace(t, tenant, map[string]string{v1alpha1.LabelManaged: "true"})
		env.WaitPhase(t, tenant, v1alpha1.PhaseActive)
		suspend(t, tenant)
		for _, value := range []string{"false", "true"} {
			env.LabelNamespace(t, tenant, v1alpha1.LabelManaged, value)
			c.AwaitLook(t, tenant)
			expect(t, []string{string(env.Tenant(t, tenant).Spec.State)}, string(v1alpha1.StateSuspended))
		}
	})
}
