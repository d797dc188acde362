package tenant

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// active are the facts of an Active tenant of a dynamic Fission.
func active() facts {
	tenant := &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: "team", Finalizers: []string{v1alpha1.Finalizer}}}
	tenant.Status = v1alpha1.TenantNamespaceStatus{Phase: v1alpha1.PhaseActive, NamespaceUID: "uid", Served: true, FissionMode: v1alpha1.FissionModeDynamic}
	return facts{Standing: plan.Standing{
		Tenant: tenant, Namespace: &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "team", UID: "uid"}},
		Fission: &fission.Installation{Mode: v1alpha1.FissionModeDynamic},
	}}
}

func TestDecide(t *testing.T) {
	type edit = func(*facts)
	deleted := func(f *facts) { f.Tenant.DeletionTimestamp = new(metav1.Now()) }
	offboard := func(f *facts) { f.Tenant.Spec.State = v1alpha1.StateOffboarded }
	suspend := func(f *facts) { f.Tenant.Spec.State = v1alpha1.StateSuspended }
	trackOnly := func(f *facts) { f.Tenant.Spec.RemovalStrategy = v1alpha1.RemovalStrategyTrackOnly }
	noNamespace := func(f *facts) { f.Namespace = nil }
	terminating := func(f *facts) { f.Namespace.DeletionTimestamp = new(metav1.Now()) }
	unseen := func(f *facts) { f.Tenant.Finalizers, f.Tenant.Status = nil, v1alpha1.TenantNamespaceStatus{} }
	existing := func(f *facts) { f.Tenant.Spec.NamespacePolicy = v1alpha1.NamespacePolicyExisting }
	listed := func(f *facts) {
		f.Fission.Workloads = []fission.Workload{{Name: "executor", Namespaces: []string{"team"}}}
	}
	orphaned := func(f *facts) { f.Tenant.Finalizers = append(f.Tenant.Finalizers, metav1.FinalizerOrphanDependents) }
	protected := func(f *facts) { f.Tenant.Spec.DeletionProtection = true }
	refused := func(f *facts) { f.refusal = errors.New("refused") }
	uninstalling := func(f *facts) { f.uninstalling = true }
	askedFor := func(f *facts) { f.askedFor = true }
	replaced := func(f *facts) { f.replaced = true }

	onboarding := []step{grantAccess, serve, checkComponents, confirm}
	teardown := []step{lockOutMembers, markStopped, parkTriggers, leaveFission, awaitReports, revokeAll, stopWorkloads}
	suspension := []step{markStopped, parkTriggers, leaveFission, awaitReports, revokeAccess, stopWorkloads, keepGuardrails}
	type outcome struct {
		Steps   []step
		Reason  string
		Release bool
	}
	for name, test := range map[string]struct {
		edits []edit
		want  outcome
	}{
		"converged":                     {nil, outcome{Steps: onboarding}},
		"new":                           {[]edit{unseen, noNamespace}, outcome{Steps: append([]step{addFinalizer, createNamespace}, onboarding...)}},
		"waits for its namespace":       {[]edit{unseen, noNamespace, existing}, outcome{[]step{withdraw}, v1alpha1.ReasonWaitingForNamespace, false}},
		"namespace is never made again": {[]edit{noNamespace}, outcome{[]step{leaveFission}, v1alpha1.ReasonNamespaceDeleted, true}},
		"nor for a suspended tenant":    {[]edit{noNamespace, suspend}, outcome{[]step{leaveFission}, v1alpha1.ReasonNamespaceDeleted, true}},
		"namespace is going":            {[]edit{terminating}, outcome{[]step{seeOut, leaveFission, freeFunctions}, v1alpha1.ReasonNamespaceTerminating, false}},
		"refused":                       {[]edit{unseen, refused}, outcome{nil, v1alpha1.ReasonNamespaceRefused, false}},
		"protected since":               {[]edit{refused}, outcome{[]step{narrowMembers}, v1alpha1.ReasonNamespaceRefused, false}},
		"offboarded":                    {[]edit{offboard}, outcome{teardown, v1alpha1.ReasonOffboarded, false}},
		"deleted":                       {[]edit{deleted}, outcome{teardown, v1alpha1.ReasonOffboarded, true}},
		"deleted under TrackOnly":       {[]edit{deleted, trackOnly}, outcome{nil, v1alpha1.ReasonReleased, true}},
		"orphaned":                      {[]edit{deleted, orphaned}, outcome{nil, v1alpha1.ReasonReleased, true}},
		"deleted, but protected":        {[]edit{deleted, protected}, outcome{nil, v1alpha1.ReasonDeletionProtected, false}},
		"deleted with its CRD":          {[]edit{deleted, protected, uninstalling}, outcome{nil, "", true}},
		"deleted, but still enrolled":   {[]edit{deleted, askedFor}, outcome{[]step{promiseReturn}, "", true}},
		"leaves a stranger's namespace": {[]edit{offboard, replaced}, outcome{[]step{withdraw}, v1alpha1.ReasonOffboarded, false}},
		"offboarded, but listed":        {[]edit{offboard, listed}, outcome{[]step{keepGuardrails}, v1alpha1.ReasonStillServed, false}},
		"deleted, but listed":           {[]edit{deleted, listed}, outcome{nil, "", true}},
		"suspended":                     {[]edit{suspend, trackOnly}, outcome{suspension, v1alpha1.ReasonSuspended, false}},
		"suspended, but listed":         {[]edit{suspend, listed}, outcome{[]step{keepGuardrails}, v1alpha1.ReasonStillServed, false}},
	} {
		f := active()
		for _, edit := range test.edits {
			edit(&f)
		}
		f.Before = f.Tenant.Status
		d := decide(f)
		got := outcome{Steps: d.steps, Release: d.release}
		if d.verdict != nil {
			got.Reason = status.Of(d.verdict).Reason
		} else if d.ending != nil {
			got.Reason = d.ending.Reason
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
