package guardrails_test

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/podadmission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// A policy takes effect a moment after it is installed.
func waitAmountsChecked(t *testing.T) {
	t.Helper()
	testenv.Eventually(t, "amounts to be checked", func() error {
		return refused(dryRun(t, "TenantProfile", "{quota: {pod: 10}}"), "spec.quota[pod] is not among")
	})
}

func TestApplyAndTheControllerGiveTheSameAdvice(t *testing.T) {
	t.Parallel()
	waitAmountsChecked(t)
	for _, entry := range []string{"quota: {cpu: %s}", "quota: {limits.memory: %s}", "quota: {pods: %s}", "containerDefaults: {requests: {memory: %s}}"} {
		for _, amount := range []string{"0", "0Gi", "10", "0.5", "'1.5'", "2.0", "512m", "29000m", "500M", "4Gi", "4GB", "1.5 gb", "'0,5'", "-1", "1e3", "''"} {
			spec := fmt.Sprintf(entry, amount)
			var g v1alpha1.Guardrails
			testenv.Must(t, yaml.Unmarshal([]byte(spec), &g))
			problem := podadmission.Judge(podadmission.Circumstances{Input: plan.Input{
				Tenant: &v1alpha1.TenantNamespace{}, Fission: &fission.Installation{}, Guardrails: plan.Resolution{Wanted: g},
			}}).Problem

			err := dryRun(t, "TenantProfile", "{"+spec+"}")
			if problem != nil && problem.Reason == v1alpha1.ReasonInvalidGuardrails {
				advice, _, _ := strings.Cut(problem.Message, "; ")
				err = refused(err, "spec."+advice)
			}
			if err != nil {
				t.Errorf("%s: %v", spec, err)
			}
		}
	}
}

func TestFractionsAreTakenAsTyped(t *testing.T) {
	t.Parallel()
	const name = "fractions"
	applyActive(t, name, "{quota: {requests.cpu: 0.5}, containerDefaults: {requests: {cpu: 0.05}}}")
	quota, err := env.Kube.CoreV1().ResourceQuotas(name).Get(t.Context(), objectName, get)
	testenv.Must(t, err)
	expect.Equal(t, "500m", quota.Spec.Hard.Name("requests.cpu", "").String())
}

// The first release stored some of the mistakes that are refused now.
func TestStoredMistakeFailsOneTenantAndBlocksNoEdit(t *testing.T) {
	const name = "stored"
	applyActive(t, name, "{quota: {pods: 3}}")
	patch := func(spec string) error {
		_, err := env.Tenants().Patch(t.Context(), name, types.MergePatchType, []byte(`{"spec":`+spec+`}`), metav1.PatchOptions{})
		return err
	}
	env.Kubectl(t, "delete", "validatingadmissionpolicybinding", "fission-tenancy-amounts")
	testenv.Eventually(t, "the mistakes to be stored", func() error {
		return patch(`{"quota":{"memory":"1e999999999","limits.memory":512,"pods":"1.5","secrets":{"a":1}}}`)
	})
	env.Install(t)
	waitAmountsChecked(t)

	waitFailed(t, name, v1alpha1.ReasonInvalidGuardrails, `quota[pods] is "1.5": write a whole number`)
	testenv.Must(t, quotaOfPods(t, name, 3)())
	applyActive(t, "beside-stored", "{quota: {pods: 3}}")

	testenv.Must(t, patch(`{"quota":{"services":1}}`))
	testenv.Must(t, refused(patch(`{"quota":{"pods":"2.5"}}`), "whole number"))
	env.DeleteTenant(t, name)
	env.WaitTenantGone(t, name)
}
