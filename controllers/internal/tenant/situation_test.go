package tenant

import (
	"errors"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

// active are the facts of an Active tenant of a dynamic Fission.
func active() facts {
	tenant := &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: "team", Finalizers: []string{v1alpha1.Finalizer}}}
	tenant.Status = v1alpha1.TenantNamespaceStatus{Phase: v1alpha1.PhaseActive, NamespaceUID: "uid", Served: true, FissionMode: v1alpha1.FissionModeDynamic}
	return facts{Facts: &standing.Facts{
		Tenant: tenant, Namespace: &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "team", UID: "uid"}},
		Fission: &fission.Installation{Mode: v1alpha1.FissionModeDynamic},
	}}
}

func TestSituation(t *testing.T) {
	type edit = func(*facts)
	deleted := func(f *facts) { f.Tenant.DeletionTimestamp = new(metav1.Now()) }
	offboard := func(f *facts) { f.Tenant.Spec.State = v1alpha1.StateOffboarded }
	suspend := func(f *facts) { f.Tenant.Spec.State = v1alpha1.StateSuspended }
	trackOnly := func(f *facts) { f.Tenant.Spec.RemovalStrategy = v1alpha1.RemovalStrategyTrackOnly }
	noNamespace := func(f *facts) { f.Namespace = nil }
	terminating := func(f *facts) { f.Namespace.DeletionTimestamp = new(metav1.Now()) }
	unseen := func(f *facts) { f.Tenant.Finalizers, f.Tenant.Status = nil, v1alpha1.TenantNamespaceStatus{} }
	existing := func(f *facts) { f.Tenant.Spec.NamespacePolicy = v1alpha1.NamespacePolicyExisting }
	orphaned := func(f *facts) { f.Tenant.Finalizers = append(f.Tenant.Finalizers, metav1.FinalizerOrphanDependents) }
	protected := func(f *facts) { f.Tenant.Spec.DeletionProtection = true }
	refuse := func(f *facts) { f.refusal = errors.New("refused") }
	withCRD := func(f *facts) { f.uninstalling = true }
	askedFor := func(f *facts) { f.askedFor = true }
	replaced := func(f *facts) { f.replaced = true }

	for name, test := range map[string]struct {
		edits []edit
		want  situation
	}{
		"converged":                     {nil, onboarding},
		"new":                           {[]edit{unseen, noNamespace}, onboarding},
		"new and suspended":             {[]edit{unseen, noNamespace, suspend}, stopping},
		"new and offboarded":            {[]edit{unseen, noNamespace, offboard}, namespaceMissing},
		"waits for its namespace":       {[]edit{unseen, noNamespace, existing}, namespaceMissing},
		"namespace is never made again": {[]edit{noNamespace}, namespaceMissing},
		"nor for a suspended tenant":    {[]edit{noNamespace, suspend}, namespaceMissing},
		"namespace is going":            {[]edit{terminating, deleted}, namespaceTerminating},
		"refused":                       {[]edit{refuse, deleted}, refused},
		"offboarded":                    {[]edit{offboard}, stopping},
		"deleted":                       {[]edit{deleted}, stopping},
		"deleted under TrackOnly":       {[]edit{deleted, trackOnly}, released},
		"orphaned":                      {[]edit{deleted, orphaned}, released},
		"deleted, but protected":        {[]edit{deleted, protected, askedFor}, deletionProtected},
		"deleted with its CRD":          {[]edit{deleted, protected, withCRD}, uninstalling},
		"deleted, but still enrolled":   {[]edit{deleted, askedFor}, stillEnrolled},
		"offboarded, and enrolled":      {[]edit{offboard, askedFor}, stopping},
		"leaves a stranger's namespace": {[]edit{offboard, replaced}, namespaceReplaced},
		"starts afresh in a new one":    {[]edit{replaced}, onboarding},
		"TrackOnly still suspends":      {[]edit{suspend, trackOnly}, stopping},
	} {
		f := active()
		for _, edit := range test.edits {
			edit(&f)
		}
		if got := situationOf(f); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
