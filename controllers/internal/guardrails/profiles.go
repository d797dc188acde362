package guardrails

import (
	"context"
	"fmt"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cache"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

const profileCRD = "tenantprofiles.tenancy.fission.io"

// profiles finds the profile of a tenant, and the tenants of a profile.
type profiles struct {
	options Options
	store   *cache.Store[*v1alpha1.TenantProfile]

	// defaultUses counts the passes that used the default profile, and crdCheckedAt is
	// that count when the CRD was last found sound. While they agree, no check is due.
	defaultUses, crdCheckedAt atomic.Int64
	// lost is true from when the CRD is found deleted until there is a default profile again.
	lost atomic.Bool
}

func newProfiles(options Options) *profiles {
	s := &profiles{options: options, store: cache.New(options.Watches, cache.Source[*v1alpha1.TenantProfile]{
		Resource: "tenantprofiles", Client: cache.From(options.Tenancy.TenancyV1alpha1().TenantProfiles()),
	})}
	s.crdCheckedAt.Store(-1)
	s.store.OnChange(s.wakeTenants)
	s.store.OnWrite(s.wakeTenants) // A live read can be ahead of the watch.
	return s
}

func (s *profiles) wakeTenants(profile string) {
	for _, record := range s.options.Records.All() {
		namespace, _ := s.options.Namespaces.Named(record.Name)
		if plan.Choose(record, namespace).Name == profile {
			s.options.Bulk(record.Name)
		}
	}
}

// cached returns a tenant's merged guardrails, or only its own while its profile is not at hand.
func (s *profiles) cached(record *v1alpha1.TenantNamespace, namespace *corev1.Namespace) v1alpha1.Guardrails {
	choice := plan.Choose(record, namespace)
	profile, _ := s.store.Named(choice.Name)
	inherited, _ := choice.Accept(profile)
	return plan.Merge(record.Spec.Guardrails, inherited)
}

// resolve returns the guardrails of the chosen profile.
func (s *profiles) resolve(ctx context.Context, p *pass.Pass, choice plan.Choice) (v1alpha1.Guardrails, error) {
	if dropsLabelledProfile(p) {
		return v1alpha1.Guardrails{}, outcome.Fail(v1alpha1.ReasonProfileNotSelectable,
			"The record has been declared, so the namespace's label %s no longer picks its profile: set spec.profile, or, to name none, "+
				"remove the record's label %s. Until then the tenant keeps the guardrails that it has.", v1alpha1.LabelProfile, v1alpha1.LabelSource)
	}
	profile, err := s.find(ctx, p, choice)
	if err != nil {
		return v1alpha1.Guardrails{}, err
	}
	inherited, problem := choice.Accept(profile)
	return inherited, fail(problem)
}

// dropsLabelledProfile says whether a record that was enrolled has been declared without the
// profile that the label picked. Once that is known, no edit of the label changes the answer.
func dropsLabelledProfile(p *pass.Pass) bool {
	switch before := earlier(p); {
	case p.Record.Spec.Profile != "" || p.Record.Labels[v1alpha1.LabelSource] == "" || marks.Enrolled(p.Record):
		return false
	case saidEarlier(p, pickedByLabel) || (before != nil && before.Reason == v1alpha1.ReasonProfileNotSelectable):
		return true
	case p.Before.Phase == v1alpha1.PhaseActive:
		return false // The label came later.
	}
	name := plan.Labelled(p.Record, p.Namespace)
	return name != "" && name != v1alpha1.DefaultProfile
}

// find returns nil for a profile that does not exist.
func (s *profiles) find(ctx context.Context, p *pass.Pass, choice plan.Choice) (*v1alpha1.TenantProfile, error) {
	if err := s.store.Sync(ctx); err != nil {
		return nil, err
	}
	profile, found := s.store.Named(choice.Name)
	before := earlier(p)
	switch {
	case found && choice.Name == v1alpha1.DefaultProfile:
		s.defaultUses.Add(1)
		s.lost.Store(false)
	case !found && !choice.Named && before != nil && !saidEarlier(p, withoutProfile):
		return nil, s.checkDefault(ctx, p)
	case !found && choice.Named && (before == nil || before.ObservedGeneration != p.Record.Generation):
		// It may have come in the same apply as the record, and be on its way to the cache.
		live, _, err := s.store.Refresh(ctx, s.options.Tenancy.TenancyV1alpha1().TenantProfiles(), choice.Name, choice.Name)
		if err != nil {
			return nil, fmt.Errorf("cannot read TenantProfile %s: %w", choice.Name, err)
		}
		return live, nil
	}
	return profile, nil
}

// checkDefault fails if the default profile may have gone with its CRD, which looks like deleting
// the profile but must not lift it from every tenant. Nor must installing the CRD again.
func (s *profiles) checkDefault(ctx context.Context, p *pass.Pass) error {
	if !saidEarlier(p, crdDeleted) {
		if err := s.checkCRD(ctx); err != nil || !s.lost.Load() {
			return err
		}
	}
	return outcome.Fail(v1alpha1.ReasonProfileNotFound,
		"%s: install it and apply the profiles again. The tenant keeps the guardrails that it has until a TenantProfile default exists; an empty one will do.", crdDeleted)
}

func (s *profiles) checkCRD(ctx context.Context) error {
	uses := s.defaultUses.Load()
	if s.crdCheckedAt.Load() == uses {
		return nil
	}
	terminating, err := s.options.Definitions.Terminating(ctx, profileCRD)
	if err != nil {
		return err
	}
	if terminating {
		s.lost.Store(true)
	}
	s.crdCheckedAt.Store(uses)
	return nil
}
