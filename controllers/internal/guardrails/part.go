package guardrails

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	rules "github.com/fission-tenancy/fission-tenancy/internal/guardrails"
)

// part is the guardrails' work in one pass. Its steps run side by side, so that
// one that fails or hangs delays no other, least of all taking a member out.
type part struct {
	*Guardrails
	pass    *pass.Pass
	summary string
}

func (*part) Name() string      { return "guardrails" }
func (*part) Condition() string { return v1alpha1.ConditionGuardrailsReady }
func (w *part) Summary() string { return w.summary }

func (w *part) Resync(ctx context.Context, tenant component.Tenant) error { return w.Add(ctx, tenant) }

func (w *part) Add(ctx context.Context, _ component.Tenant) error {
	spec := w.pass.Record.Spec
	choice := rules.Choose(w.pass.Record, w.pass.Namespace)
	profile, err := w.profiles.resolve(ctx, w.pass, choice)
	if err != nil {
		return outcome.Worst(w.hold(ctx), err)
	}
	want := rules.Merge(spec.Guardrails, profile)
	limits, problems := w.limitsOf(want)
	err = pass.All(
		func() error { return w.setMembers(ctx, spec.Members, profile.Members) },
		func() error { return w.setLimits(ctx, limits) },
		func() error { return w.editNamespace(ctx, want) },
		func() error { return w.editAccounts(ctx, want) },
	)
	w.summary = summarise(spec, choice, profile)
	// A failed request comes first: a stall would end its retries.
	return outcome.Worst(err, stall(slices.Concat(problems, rules.PodsRefused(want))))
}

// hold stands in for Add while the profile cannot be had. It only tightens.
func (w *part) hold(ctx context.Context) error {
	own := w.pass.Record.Spec.Guardrails
	limits, _ := w.limitsOf(own) // The profile's absence is the problem to report.
	return pass.All(
		func() error { return w.narrowMembers(ctx, own.Members) },
		func() error { return w.addMissingLimits(ctx, limits) },
	)
}

// Remove leaves the accounts to the provisioners, which delete them.
func (w *part) Remove(ctx context.Context, _ component.Tenant) error {
	return pass.All(
		func() error { return w.setMembers(ctx, nil, nil) },
		func() error { return w.setLimits(ctx, limits{}) },
		func() error { return w.editNamespace(ctx, v1alpha1.Guardrails{}) },
	)
}

// earlier returns the stored condition, which is nil for a tenant that had no guardrails.
func earlier(p *pass.Pass) *metav1.Condition {
	return meta.FindStatusCondition(p.Before.Conditions, v1alpha1.ConditionGuardrailsReady)
}

func summarise(spec v1alpha1.TenantNamespaceSpec, choice rules.Choice, profile v1alpha1.Guardrails) string {
	var none v1alpha1.Guardrails
	switch {
	case choice.Named || rules.AnySet(rules.Merge(none, profile)):
		return "The guardrails are in place, with those of TenantProfile " + choice.Name + "."
	case spec.DeletionProtection || rules.AnySet(rules.Merge(spec.Guardrails, none)):
		return "The guardrails are in place."
	default:
		return ""
	}
}

// stall tells all the problems at once, under the reason of the first.
func stall(problems []*rules.Problem) error {
	var messages []string
	for _, problem := range problems {
		messages = append(messages, problem.Message)
	}
	if messages == nil {
		return nil
	}
	return outcome.Stall(problems[0].Reason, "%s.", strings.Join(messages, "; "))
}

// fail is for a problem that ends without an edit of the record, such as a profile that is applied later.
func fail(problem *rules.Problem) error {
	if problem == nil {
		return nil
	}
	return outcome.Fail(problem.Reason, "%s.", problem.Message)
}
