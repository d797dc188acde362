//go:build linux

package bench

import (
	"slices"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/client"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/test/framework/controlplane"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const leaseName = "tenant-controller"

func measureEverything(t *trial) {
	t.startPlane(installManifest)
	f := newFleet(t)
	t.installFission()
	leader := &controller{trial: t, user: controllerUser, create: f.createTenant, ready: t.trackPhase(v1alpha1.PhaseActive)}
	standby := new(*leader)
	flags := []string{"--leader-elect", "--previews"}
	leader.prepareOurs(flags...)
	if f.onboard(leader); t.onboardingOnly {
		return
	}

	address := standby.prepareOurs(flags...)
	standby.process = standby.start()
	testenv.EventuallyWithin(t, t.patience(), "the standby to be ready", func() error {
		_, err := (&testenv.Controller{Address: address}).Get(t.Context(), "/readyz")
		return err
	})
	t.record(standbyMemory, standby.peakBytes())
	for _, step := range []struct {
		name    string
		measure func()
	}{
		{"standby-start", func() {}},
		{"edits", f.editTenants},
		{"repairs", leader.repairBindings},
		{"team-edit", func() { f.editTeam(leader) }},
		{"claims", f.claimPreviews},
	} {
		step.measure()
		leader.rest()
		leader.afterStep(step.name)
	}
	t.record(leaderMemory, leader.peakBytes())
	f.takeOver(standby, leader)
}

func (f *fleet) onboard(c *controller) {
	f.record(teamCount, float64(len(f.teams)))
	f.record(previewCount, float64(len(f.claimants)))
	f.each(f.waiting, c.create)
	claims := f.trackClaims("pr-")
	defer claims.stop()

	start := time.Now()
	c.process = c.start()
	f.awaited = c.process
	f.record(allReady, max(c.ready.since(start, f.waiting...), claims.since(start, f.claimants...)).Seconds())
	f.countRequests(c.rest())
	f.record(controllerCPU, f.cpuSeconds(c.proc()))
	if *onboardingOnly {
		// Otherwise the first round gives the peak of a whole run.
		f.record(leaderMemory, c.peakBytes())
	}
	c.afterStep("onboarding")
}

// trackClaims sees the claims whose names have a prefix become Ready.
func (f *fleet) trackClaims(prefix string) *tracker {
	claims := cache.NewListWatchFromClient(f.env.Tenancy.TenancyV1alpha1().RESTClient(), "tenantclaims", metav1.NamespaceAll, fields.Everything())
	return track(f.trial, claims, func(claim *v1alpha1.TenantClaim) bool {
		return strings.HasPrefix(claim.Name, prefix) && meta.IsStatusConditionTrue(claim.Status.Conditions, v1alpha1.ConditionReady)
	})
}

func (f *fleet) editTenants() {
	sampled := cache.NewFilteredListWatchFromClient(f.env.Tenancy.TenancyV1alpha1().RESTClient(), "tenantnamespaces", "",
		func(options *metav1.ListOptions) { options.LabelSelector = sampledLabel })
	edited := track(f.trial, sampled, func(tenant *v1alpha1.TenantNamespace) bool {
		return tenant.Spec.Quota != nil && client.InPhase(tenant, v1alpha1.PhaseActive)
	})
	f.sample(tenantEdit, edited, func(tenant string) error {
		// A higher quota has the team's budget added up.
		_, err := f.env.Tenants().Patch(f.Context(), tenant, types.MergePatchType, []byte(`{"spec":{"quota":{"pods":50}}}`), metav1.PatchOptions{})
		return err
	})
}

func (f *fleet) claimPreviews() {
	const prefix = "new-"
	f.sample(claimReady, f.trackClaims(prefix), func(tenant string) error { return f.createClaim(f.Context(), tenant, prefix) })
}

// sample makes a request for one tenant after another, and records the median time until done sees the result.
func (f *fleet) sample(m *measure, done *tracker, request func(tenant string) error) {
	f.Helper()
	defer done.stop()
	var took []time.Duration
	for _, tenant := range f.waiting[:f.samples] {
		start := time.Now()
		testenv.Must(f, request(tenant))
		took = append(took, done.since(start, tenant))
	}
	f.record(m, median(took).Seconds())
}

// editTeam adds a member to a team. The controller must be at rest.
func (f *fleet) editTeam(c *controller) {
	team, member := f.teams[0], v1alpha1.Member{Kind: "User", Name: "newcomer", Role: v1alpha1.RoleViewer}
	listed, err := f.env.Tenants().List(f.Context(), metav1.ListOptions{FieldSelector: "status.team=" + team, ResourceVersion: "0"})
	testenv.Must(f, err)
	var tenants []string
	for _, tenant := range listed.Items {
		tenants = append(tenants, tenant.Name)
	}
	// Nobody else is a Viewer.
	bound := track(f.trial, named(f.env.Kube.RbacV1().RESTClient(), "rolebindings", plan.RoleName(member.Role)), func(*rbacv1.RoleBinding) bool { return true })
	defer bound.stop()

	start := time.Now()
	testenv.Update(f, f.env.Tenancy.TenancyV1alpha1().TenantTeams(), team, func(edited *v1alpha1.TenantTeam) {
		edited.Spec.Members = append(edited.Spec.Members, member)
	})
	f.record(teamEdit, bound.since(start, tenants...).Seconds())
	outside := slices.DeleteFunc(c.rest(), func(e controlplane.AuditEvent) bool {
		name, _, _ := strings.Cut(e.Object.Name, ".") // An Event is named after its object.
		return !e.IsWrite() || name == team || slices.Contains(tenants, name) || slices.Contains(tenants, e.Object.Namespace)
	})
	f.record(writesOutsideTeam, float64(len(outside)))
}

// takeOver stops the leader, and asks for a tenant once that can no longer serve it.
func (f *fleet) takeOver(c, leader *controller) {
	leases := c.env.Kube.CoordinationV1()
	before, err := leases.Leases(testenv.ControllerNamespace).Get(c.Context(), leaseName, metav1.GetOptions{})
	testenv.Must(c, err)
	taken := track(c.trial, named(leases.RESTClient(), "leases", leaseName), func(lease *coordinationv1.Lease) bool {
		holder := ptr.Deref(lease.Spec.HolderIdentity, "")
		return holder != "" && holder != *before.Spec.HolderIdentity
	})
	defer taken.stop()
	c.afterStep("standing-by")
	c.awaited = c.process

	start := time.Now()
	leader.process.Stop(testenv.Timeout)
	first := f.spare[0]
	testenv.Must(c, f.createTenant(c.Context(), first))
	handedOver := taken.await(testenv.ControllerNamespace)[0]
	c.record(firstAfterSignal, c.ready.since(start, first).Seconds())
	c.record(firstAfterLease, c.ready.since(handedOver, first).Seconds())
	c.rest()
	c.record(standbyMemory, c.peakBytes())
	c.afterStep("takeover")
}
