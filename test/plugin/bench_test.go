package plugin

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

var fleetSize = flag.Int("tenants", 1000, "how many tenants BenchmarkFleet onboards")

// fleetLimit is the most that a command may take at 1,000 tenants.
const fleetLimit = 5 * time.Second

// BenchmarkFleet times each command that walks the fleet, from the start of its process to the end.
// Every tenant has a profile with a quota, members, routes and a pull Secret, and one of 40 teams with a budget.
func BenchmarkFleet(b *testing.B) {
	const profile = `TenantProfile fleet {quota: {pods: %d, requests.cpu: 2}, containerDefaults: {requests: {cpu: 50m}}, networkIsolation: Isolated, ` +
		`routes: {pathPrefixes: [/$(NAMESPACE)]}, serviceAccounts: {imagePullSecrets: [{name: registry}]}, members: [{kind: Group, name: auditors, role: Viewer}]}` + "\n"
	var teams, tenants strings.Builder
	for i := range 40 {
		fmt.Fprintf(&teams, "TenantTeam team-%d {budget: {pods: 1M}, members: [{kind: Group, name: team-%[1]d, role: Developer}]}\n", i)
	}
	for i := range *fleetSize {
		fmt.Fprintf(&tenants, "TenantNamespace fleet-%d {profile: fleet, team: team-%d}\n", i, i%40)
	}
	file := func(name, lines string) string {
		path := filepath.Join(b.TempDir(), name)
		testenv.Must(b, os.WriteFile(path, []byte(manifests(lines)), 0o600))
		return path
	}
	fleet := file("fleet.yaml", fmt.Sprintf(profile, 10)+teams.String()+tenants.String())
	env.Kubectl(b, "create", "--save-config", "-f", fleet)
	testenv.EventuallyWithin(b, 30*time.Minute, "every tenant to be Active", func() error {
		waiting, err := env.Tenants().List(context.Background(), metav1.ListOptions{FieldSelector: "status.phase!=Active", Limit: 1})
		if err == nil && len(waiting.Items) > 0 {
			return fmt.Errorf("%s", testenv.Describe(&waiting.Items[0]))
		}
		return err
	})

	proxy := env.Proxy(b)
	counted := "--kubeconfig=" + testenv.Kubeconfig(b, proxy.Config(env.Plane.Config()))
	for _, c := range []struct {
		name, line string
		exitCode   int
	}{
		{"status", "status", 0},
		{"status-json", "status -o json", 0},
		{"status-yaml", "status -o yaml", 0},
		{"usage", "usage", 0},
		{"access", "access", 0},
		{"import", "import", 0},
		{"doctor", "doctor", exitUnwell}, // No tenant has the pull Secret.
		{"diff-profile", "diff -f " + file("profile.yaml", fmt.Sprintf(profile, 20)), exitDiffers},
		{"diff-unchanged-fleet", "diff -f " + fleet, 0},
		{"onboard-dry-run", "onboard one-more --profile fleet --team team-1 --dry-run", 0},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				run(b, env, c.exitCode, c.line)
			}
			if took := b.Elapsed() / time.Duration(b.N); took > fleetLimit && *fleetSize <= 1000 {
				b.Errorf("it took %s, and may take %s", took, fleetLimit)
			}
			proxy.Reset()
			run(b, env, c.exitCode, c.line+" "+counted)
			b.ReportMetric(float64(len(proxy.Requests(faultproxy.Match{Verb: "list"}))), "lists")
			b.ReportMetric(float64(len(proxy.Requests(faultproxy.Match{}))), "requests")
		})
	}
}
