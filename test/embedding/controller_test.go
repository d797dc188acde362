package embedding

import (
	"fmt"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// waitReports waits until a TenantNamespace's reports, as component/instance=State, include these.
func waitReports(t testing.TB, name string, want ...string) {
	t.Helper()
	testenv.Eventually(t, "the reports on "+name, func() error {
		var got []string
		for _, report := range env.Tenant(t, name).Status.Reports {
			got = append(got, fmt.Sprintf("%s/%s=%s", report.Component, report.Instance, report.State))
		}
		if slices.ContainsFunc(want, func(report string) bool { return !slices.Contains(got, report) }) {
			return fmt.Errorf("got %q, want %q", got, want)
		}
		return nil
	})
}

// startController starts a controller that waits for the reports of some components.
func startController(t testing.TB, removalTimeout time.Duration, external ...string) {
	t.Helper()
	forgetEarlierTests(t)
	env.StartController(t, func(config *controllers.Config) {
		config.ExternalComponents, config.ExternalRemovalTimeout = external, removalTimeout
	})
}

// forgetEarlierTests spares the controller their tenants, and the wait for their Leases to run out.
func forgetEarlierTests(t testing.TB) {
	t.Helper()
	ctx := t.Context()
	testenv.Must(t, env.Kube.CoordinationV1().Leases(standin.Namespace).DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{}))
	namespaces, err := env.Kube.CoreV1().Namespaces().List(ctx, metav1.ListOptions{LabelSelector: v1alpha1.LabelManaged})
	testenv.Must(t, err)
	for _, namespace := range namespaces.Items {
		env.LabelNamespace(t, namespace.Name, v1alpha1.LabelManaged, "")
	}
	tenants, err := env.Tenants().List(ctx, metav1.ListOptions{})
	testenv.Must(t, err)
	for _, tenant := range tenants.Items {
		testenv.Update(t, env.Tenants(), tenant.Name, func(tenant *v1alpha1.TenantNamespace) { tenant.Finalizers = nil })
	}
	testenv.Must(t, env.Tenants().DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{}))
}
