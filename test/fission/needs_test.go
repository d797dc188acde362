package fission

import (
	"fmt"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// Scenarios 73 and 74.
func TestActiveNeedsTheWebhookAndTheStorage(t *testing.T) {
	install(t, standin.Options{})
	env.StartController(t)
	env.Kubectl(t, "create", "deployment", fission.Webhook, "--image=webhook", "--namespace", standin.Namespace)
	defer env.Kubectl(t, "delete", "deployment", fission.Webhook, "--namespace", standin.Namespace)
	scale := func(name string, replicas int) {
		env.Kubectl(t, "scale", "deployment", name, fmt.Sprint("--replicas=", replicas), "--namespace", standin.Namespace)
		standin.FinishRollout(t, env)
	}
	for _, name := range []string{fission.Webhook, fission.Storage} {
		scale(name, 0)
		tenant := "needs-" + name
		env.CreateTenant(t, tenant)
		waitMessage(t, tenant, v1alpha1.PhasePending, v1alpha1.ReasonFissionUnavailable, "deployment/"+name)
		env.WaitCondition(t, tenant, v1alpha1.ConditionBuilderMgrReady, metav1.ConditionUnknown)
		scale(name, 1)
		env.WaitPhase(t, tenant, v1alpha1.PhaseActive)
	}
}
