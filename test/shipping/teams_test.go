package shipping_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// Scenario 79.
func TestTheExampleCompany(t *testing.T) {
	t.Parallel()
	env.Kubectl(t, "apply", "--filename", testenv.Path("examples/company"))
	for name, url := range map[string]string{"pay-dev": router + "/pay-dev", "pay-prod": "https://pay.example.com", "tax-dev": router + "/tax-dev", "tax-prod": router + "/tax"} {
		expect.Equal(t, url, env.WaitPhase(t, name, v1alpha1.PhaseActive).Status.URL)
	}
	ci := testenv.ServiceAccountUser("ci", "pay")
	env.WaitAllowed(t, deploys(ci, "pay-dev"))
	expect.Equal(t, "pay-fix\n", plugin(t, 0, "preview fix -n pay-dev --as="+ci).Stdout)
	expect.Equal(t, "node python", env.Kubectl(t, "get", "environments", "-n", "pay-fix", "-o", "jsonpath={.items[*].metadata.name}"))

	env.WaitAllowed(t, testenv.Access{User: ci, Verb: "create", Resource: "secrets", Namespace: "pay-fix"})
	env.WaitDenied(t, testenv.Access{User: ci, Verb: "create", Resource: "secrets", Namespace: "pay-dev"})
	for _, namespace := range []string{"pay-prod", "tax-dev"} {
		env.WaitDenied(t, testenv.Access{User: ci, Verb: "get", Resource: "secrets", Namespace: namespace})
	}
	awaitOutput(t, "pay-dev pay-fix pay-prod", "get namespaces -l "+v1alpha1.LabelTeam+"=pay -o jsonpath={.items[*].metadata.name}")

	// A preview that becomes an ordinary tenant loses the members of previews.
	plugin(t, 0, "onboard pay-fix")
	env.WaitDenied(t, deploys(ci, "pay-fix"))
}

func TestTheTeamsLabelCanBeTrusted(t *testing.T) {
	t.Parallel()
	apply(t, "TenantTeam", "billed", "{}")
	apply(t, "TenantTeam", "billed-next", "{}")
	onboard(t, "billed", "team: billed")
	const label = `get namespace billed -o jsonpath={.metadata.labels.tenancy\.fission\.io/team}`
	expectRefusal(t, "only the tenant controller", "", "label namespace billed --overwrite "+v1alpha1.LabelTeam+"=billed-next")
	onboard(t, "billed", "team: billed-next")
	awaitOutput(t, "billed-next", label)
	env.DeleteTenant(t, "billed")
	awaitOutput(t, "", label)
}

// Scenario 87.
func TestAMemberOfTheTeamCanBeUnset(t *testing.T) {
	t.Parallel()
	apply(t, "TenantTeam", "crew", "{members: [{kind: User, name: ada@example.com, role: Developer}, {kind: User, name: bob, role: Developer}]}")
	onboard(t, "crew-prod", "team: crew, unset: [members]")
	env.WaitAllowed(t, deploys("ada@example.com", "crew-prod"))
	tenant := onboard(t, "crew-prod", "team: crew, unset: [members.ada@example.com]")
	env.WaitDenied(t, deploys("ada@example.com", "crew-prod"))
	env.WaitAllowed(t, deploys("bob", "crew-prod"))
	if told := fmt.Sprint(tenant.Status.Conditions) + plugin(t, 0, "access crew-prod").Stdout; strings.Contains(told, "ada@") {
		t.Errorf("the member is still named: %s", told)
	}
}

// Scenario 88.
func TestAPrintedManifestResumesNothing(t *testing.T) {
	t.Parallel()
	manifest := plugin(t, 0, "onboard printed --dry-run=client -o yaml").Stdout
	plugin(t, 0, "onboard printed")
	manifests := []string{manifest, plugin(t, 0, "onboard printed --dry-run=client -o yaml").Stdout, plugin(t, 0, "onboard printed --dry-run -o yaml").Stdout}
	plugin(t, 0, "suspend printed")
	for _, manifest := range manifests {
		env.TryKubectl(t, manifest, "apply", "-f", "-")
		expect.Equal(t, v1alpha1.StateSuspended, env.Tenant(t, "printed").Spec.State)
	}
}

func TestUnusedArchivesAreListedAndDeleted(t *testing.T) {
	t.Parallel()
	onboard(t, "hoard", "")
	used, unused, others := storage.Put("hoard", 1), storage.Put("hoard", 1), storage.Put("hoard-other", 1)
	env.ApplyYAML(t, object("Package", "hoard", "code", "{source: {url: 'http://storagesvc.fission/v1/archive?id="+strings.ReplaceAll(used, "/", "%2F")+"'}}"))
	expect.Equal(t, []string{"TENANT", "ARCHIVE", "STATE", "hoard", unused, "unused"}, strings.Fields(plugin(t, 0, "archives hoard").Stdout))

	build := func(status string) {
		env.Kubectl(t, "patch", "package", "code", "-n", "hoard", "--subresource=status", "--type=merge", "--patch=status: {buildstatus: "+status+"}")
	}
	build(fission.BuildRunning)
	expectText(t, plugin(t, 1, "archives hoard --delete").Stderr, "is being built")
	expect.Equal(t, 2, len(storage.Of("hoard")))
	build(fission.BuildSucceeded)

	// An offboarded tenant has no keys.
	plugin(t, 0, "offboard hoard --yes")
	expectText(t, plugin(t, 0, "archives hoard --delete -o json").Stdout, unused, `"deleted": true`)
	expect.Equal(t, []map[string]int64{{used: 1}, {others: 1}}, []map[string]int64{storage.Of("hoard"), storage.Of("hoard-other")})
}

func TestMembersReachStorageOnlyWhereItChecksSignatures(t *testing.T) {
	reaches := func(user, service string) testenv.Access {
		return testenv.Access{User: user, Verb: "create", Resource: "services/proxy", Namespace: standin.Namespace, Name: service}
	}
	const members = "{members: [{kind: User, name: uploader, role: Developer}, {kind: User, name: reader, role: Viewer}%s]}"
	apply(t, "TenantNamespace", "uploads", fmt.Sprintf(members, ", {kind: User, name: leaver, role: Owner}"))
	env.WaitAllowed(t, reaches("uploader", fission.StorageService))
	env.WaitAllowed(t, reaches("leaver", fission.StorageService))
	for _, access := range []testenv.Access{reaches("reader", fission.StorageService), reaches("stranger", fission.StorageService), reaches("uploader", "executor:80")} {
		env.WaitDenied(t, access)
	}
	apply(t, "TenantNamespace", "uploads", fmt.Sprintf(members, ""))
	env.WaitDenied(t, reaches("leaver", fission.StorageService))

	for _, unchecked := range []standin.Options{{NoInternalAuth: true}, {Mode: v1alpha1.FissionModeStatic}} {
		installed.Upgrade(t, func(options *standin.Options) { *options = unchecked })
		env.WaitDenied(t, reaches("uploader", fission.StorageService))
		installed.Upgrade(t, func(options *standin.Options) { *options = standin.Options{Mode: v1alpha1.FissionModeDynamic} })
		standin.Restart(t, env, fission.Storage)
		standin.FinishRollout(t, env)
		env.WaitAllowed(t, reaches("uploader", fission.StorageService))
	}
}
