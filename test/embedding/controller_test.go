package embedding

import (
	"fmt"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/internal/testenv"
	"github.com/fission-tenancy/fission-tenancy/internal/testenv/standin"
)

// waitReports waits until a record's reports, as component/instance=State, include these.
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
	// The controller would wait for the Leases of earlier tests to run out.
	testenv.Must(t, env.Kube.CoordinationV1().Leases(standin.Namespace).DeleteCollection(t.Context(), metav1.DeleteOptions{}, metav1.ListOptions{}))
	env.StartController(t, func(config *controllers.Config) {
		config.ExternalComponents, config.ExternalRemovalTimeout = external, removalTimeout
	})
}
